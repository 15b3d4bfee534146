"""The editor sees through a `use`."""

import pytest
from lsprotocol import types

from bookc.lsp import hover
from bookc.lsp.completion import completion_list
from bookc.lsp.rename.renaming import Refused, rename
from tests.lsp.rename.test_renaming import renamed_sources
from tests.lsp.shipped import opened
from tests.runtime.table.either_game import source

RULE = """figure gran
counter dins 0..3
rule bell at {where}
  flag rung
  on reach {where} if not rung
    set rung
    raise dins
"""
TEXT = source("aftermath", "use bell at yard\nuse bell at well\nuse escort gran along hall, yard", RULE)


def cursor(text, before):
    above = text[: text.index(before) + len(before)].split("\n")
    return len(above), len(above[-1])


@pytest.mark.parametrize("before", ["bell at yard", "along hall, yard", "raise dins", "use bell"])
def test_a_name_in_a_use_or_a_rule_is_renamed_everywhere(tmp_path, before):
    book = opened(path := tmp_path / "story.book", TEXT)
    edits = rename(book.names, book.names.at(path, *cursor(TEXT, before)), "other")
    assert renamed_sources(book, edits)[path].text == TEXT.replace(before.split()[-1], "other")


def test_a_name_that_means_something_else_in_each_use_isnt_renamed(tmp_path):
    text = source(
        "aftermath", "counter n 0..3\nuse up", "rule up\n  on turn end: raise n", charm="counter n 0..3\nuse up"
    )
    book = opened(path := tmp_path / "story.book", text)
    with pytest.raises(Refused, match="Make that name a blank"):
        rename(book.names, book.names.at(path, *cursor(text, "counter n")), "other")


@pytest.mark.parametrize(
    ("typed", "some", "never"),
    [
        ("use ", {"bell", "escort"}, "yard"),
        ("use escort gran ", {"along", "yard"}, "bell"),
        ("use bell at ", {"well"}, "at"),
    ],
)
def test_completion_offers_rules_and_their_words(tmp_path, typed, some, never):
    text = TEXT.replace("use bell at yard", f"{typed}@")
    book, (line, column) = opened(path := tmp_path / "story.book", text.replace("@", "")), cursor(text, "@")
    items = completion_list.completions(book, path, types.Position(line - 1, column - 1), False).items
    assert some <= (labels := {item.label for item in items}) and never not in labels


@pytest.mark.parametrize(("before", "told"), [("use esc", "move {who} {pace} spaces"), ("use be", "set rung")])
def test_hover_shows_the_rule(tmp_path, before, told):
    book, (line, column) = opened(path := tmp_path / "story.book", TEXT), cursor(TEXT, before)
    assert told in hover.hover(book, path, types.Position(line - 1, column)).contents.value
