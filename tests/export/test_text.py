"""`bookc export text` holds each of the writer's texts once, with its place."""

import dataclasses
import re
from pathlib import Path

import pytest

from bookc.export.folder import folder_of
from bookc.export.job import Job
from bookc.export.text import export
from bookc.runtime.model import book as m
from tests.cli.conftest import bookc, desk, write  # noqa: F401
from tests.export.books import SHIPPED, shipped

STORY = r"""book "A {{ Title }}"
  start hall
flag lit
counter coins 0..3
item key "Iron Key"
page hall "The Hall"
  entry start
    > One *line*, and
    > its **second**, with {coins}.\
    > </script> -> <> [a] // # ~ $x @x \{% raw %\}
    >
    > It is {if lit and coins > 1: bright {if has key: indeed} | dark}.
    note "Swap readers."
    picture "art/door.png" "A door"
    riddle "Who?"
      answer "me": end win "Known"
      otherwise: set lit
  on action "Wait"  # a comment
    choose
      option "Longer": end loss
walkthrough "not for players"
  answer "me"
"""
WORDS = """\
== book ==

story.book:1: (title) A {{ Title }}

== item key ==

story.book:5: (title) Iron Key

== page hall ==

story.book:6: (title) The Hall

== page hall, entry start ==

story.book:8: One *line*, and its **second**, with {coins}.
    </script> -> <> [a] // # ~ $x @x {% raw %}
story.book:12: It is {if lit and coins > 1: bright {if has key: indeed} | dark}.
story.book:13: (note) Swap readers.
story.book:14: (picture) A door
story.book:15: (riddle) Who?
story.book:16: (answer) me
story.book:16: (ending) Known

== page hall ==

story.book:18: (action) Wait
story.book:20: (option) Longer
"""


def test_every_kind_of_text(bookc, write):  # noqa: F811
    bookc("export", "text", str(Path(write("tale/story.book", STORY)).absolute()))
    words, _, stamp = Path("book.txt").read_text(encoding="utf-8").partition("== Written by bookc")
    assert (words, stamp.count("\n")) == (WORDS, 1)


def test_a_book_can_restyle_a_passage(bookc, write):  # noqa: F811
    write("tale/story.book", STORY)
    write(
        "tale/templates/text/book.txt",
        '{% extends "bookc/text/book.txt" %}{% block passage %}{{ passage.kind }}={{ passage.text }}\n{% endblock %}',
    )
    bookc("export", "text", "tale")
    assert "\nnote=Swap readers.\npicture=A door\n" in Path("book.txt").read_text(encoding="utf-8")


def written_prose(node, found):
    """The places of the paragraphs anywhere in a compiled book, cards included."""
    if isinstance(node, m.Prose) and not node.at.made:
        found.add(node.at)
    elif dataclasses.is_dataclass(node):
        written_prose(tuple(getattr(node, field.name) for field in dataclasses.fields(node)), found)
    elif isinstance(node, tuple):
        for item in node:
            written_prose(item, found)
    return found


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_books_lose_nothing_and_repeat_nothing(name):
    project, book = shipped(name)[0], shipped(name)[1].book
    text = export(Job(project, book)).content
    found = re.findall(r"^(.+?\.book):(\d+): (\([a-z ]+\) )?(.*)", text, re.MULTILINE)
    passages = [((folder_of(project) / file).resolve().as_posix(), *rest) for file, *rest in found]
    paragraphs = [(file, int(line)) for file, line, kind, _ in passages if not kind]
    assert len(paragraphs) == len(set(paragraphs))
    assert set(paragraphs) >= {project.locate(at)[:2] for at in written_prose(book, set())}

    labels = {(file, int(line), words) for file, line, kind, words in passages if kind}
    for file, source in project.texts.items():
        for number, line in enumerate(source.partition("\nwalkthrough ")[0].split("\n"), 1):
            command = line.partition(">")[0] if re.match(r"\s*>|.*: >", line) else line
            if not re.match(r"\s*(#|for |allow |art |walkthrough )", command) and "walkthroughs" not in file:
                assert {(file, number, label) for label in re.findall(r'"([^"\\]+)"', command)} <= labels
