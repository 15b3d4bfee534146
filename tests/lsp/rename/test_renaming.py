"""Renaming any name leaves the book the same, but for the name.

The board books are slow to compile, so their names are changed all at once. BOOKC_RENAMES=N also tries N singly.
"""

import json
import os
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from random import Random

import pytest

from bookc.compiler.incremental import Checker
from bookc.dsl.source import Source
from bookc.lsp import workspace
from bookc.lsp.names.playback import played
from bookc.lsp.rename.renaming import Refused, rename
from bookc.runtime.persistence import book_json
from bookc.runtime.registry import GAMES, GROUPS
from bookc.runtime.vocabulary.geometry import BORDERS
from tests.lsp.shipped import HEADERS, opened, shipped
from tests.support import FERRY

NEW = "zqrenamed"
BOARD_NAMES = int(os.environ.get("BOOKC_RENAMES", "0"))


def declarations(names):
    return [name for name in names.declarations() if names.declaration(name) == name]


def renamed_sources(book, edits):
    sources = {}
    for path, own in edits.items():
        lines = book.documents[path].source.text.split("\n")
        for line, (start, end), text in reversed(own):
            lines[line - 1] = lines[line - 1][: start - 1] + text + lines[line - 1][end - 1 :]
        sources[path] = Source(path.name, "\n".join(lines))
    return sources


def with_every_pack(book, sources):
    whole = replace(book.family[0], packs=tuple(project.packs[-1] for project in book.family[1:]))
    return workspace.with_sources(whole, sources)


@cache
def as_shipped(book):
    return book_json.dumps(with_every_pack(book, {}).check().book)


def assert_same_book(book, sources, restored, ignored):
    """`restored` puts the old names back in a compiled book's text."""

    def tree(text):
        return json.loads(text, object_hook=lambda node: node | dict.fromkeys(["at", *ignored]))

    report, pages = played(with_every_pack(book, sources), Checker())
    assert report.book is not None, report.errors
    assert book_json.dumps(report.book) != as_shipped(book)
    is_same = tree(restored(book_json.dumps(report.book))) == tree(as_shipped(book))
    assert is_same
    assert len(pages) == sum(len(script.steps) for script in report.walkthroughs) > 0


def can_be_renamed(name):
    return name.kind != "letter" and (name.kind, name.key) != ("entry", "start")


@pytest.mark.parametrize("title", HEADERS if BOARD_NAMES else ["ferry"])
def test_each_name_can_be_renamed(title):
    book = shipped(title)
    every = list(filter(can_be_renamed, declarations(book.names)))
    assert {name.kind for name in every} >= {"flag", "item", "page", "entry"}
    for name in every if title == "ferry" else Random(1).sample(every, min(BOARD_NAMES, len(every))):
        old, sources = name.mention.text, renamed_sources(book, rename(book.names, name, NEW))
        # A printed number is the name if that is a number, and a demon's secret code is made from its name.
        ignored = ["number"] * old.isdecimal() + ["code"] * (name.kind == "demon")
        assert_same_book(book, sources, partial(re.compile(NEW).sub, old), ignored)


@pytest.mark.parametrize("game", ["comanauts", "aftermath"])
def test_all_names_of_a_board_book_can_be_renamed_at_once(game):
    """Each gets a name of its own, so a use that is missed, or given to a namesake, breaks the book or its play."""
    book, edits = shipped(game), defaultdict(list)
    numbers = {name: number for number, name in enumerate(declarations(book.names)) if can_be_renamed(name)}
    for use in book.names.all_mentions():
        assert len(book.names.meanings(use)) < 2
        if (declared := book.names.declaration(use)) in numbers:
            edits[use.path].append((use.line, use.span, f"{use.mention.text}qq{numbers[declared]}qq"))
    sources = renamed_sources(book, {path: sorted(own) for path, own in edits.items()})
    assert_same_book(book, sources, lambda text: re.sub(r"qq\d+qq", "", text), ["code"])


STORY_WORDS = {
    "comanauts": "players situation safe hostile insight prime comazone nexus",
    "aftermath": "players situation safe hostile allowance clue mission",
}


@pytest.mark.parametrize("title", HEADERS)
def test_every_name_in_a_shipped_book_is_found_or_is_the_rules_own(title):
    names = shipped(title).names
    own = set()
    if game := GAMES.get(names.rules):
        own = {*GROUPS, *BORDERS.split("|"), game.figures, *STORY_WORDS[title].split()}.union(
            game.attributes, game.rolls, game.deeds, game.supplies, game.tokens, game.statuses, game.dials, game.purses
        )
    lost = {
        name.mention.text
        for name in names.all_mentions()
        if not names.meanings(name) and not name.mention.text.isdecimal()
    }
    assert lost - own == ({"strength"} if title == "ferry" else set())


@pytest.fixture
def renaming(tmp_path):
    def renamed(text, marked, new):
        book, path = opened(tmp_path / "story.book", text), tmp_path / "story.book"
        above = text[: text.index(marked.replace("|", "")) + marked.index("|")].split("\n")
        name = book.names.at(path, len(above), len(above[-1]) + 1)
        return renamed_sources(book, rename(book.names, name, new))[path].text

    return renamed


NUMBERED = 'book "X"\n  start 1-2\nstate dial: 1, 2\npage 1\n  entry 2\n    if dial is (2): turn to 1 - 2\n    end\n'
TWO_SHEDS = """\
book "Sheds"
  rules aftermath
  start yard
token mud
page yard
  map
    | a b
    space a gate: start
    space b shed
  entry start: > The yard.
  on reach shed: turn to lane
page lane
  state tap: dry, wet
  map
    | a b
    space a stile: start
    space b shed
  entry start: > The lane.
  on reach shed
    each walker in characters
      if any mud at walker: set tap to wet
walkthrough "both"
  reach shed
  expect at lane
  reach shed  # the lane's
  table another walker is yes
  table any mud at walker is yes
  expect tap is wet
"""


@pytest.mark.parametrize(
    ("text", "marked", "new", "changes"),
    [
        (NUMBERED, "page |1", "quay", {"page 1": "page quay", "1-2": "quay.2", "1 - 2": "quay.2"}),
        (NUMBERED, "entry |2", "end", {"entry 2": "entry end", "1-2": "1.end", "1 - 2": "1.end"}),
        (NUMBERED, "entry |2", "7", {"entry 2": "entry 7", "1-2": "1-7", "1 - 2": "1 - 7"}),
        (NUMBERED, "1, |2", "two", {"1, 2": "1, two", "(2)": "(two)"}),
        (FERRY, "flag |hinted", "Hinted", {"hinted": "Hinted"}),
        (FERRY, "flag |hinted", "暗示", {"hinted": "暗示"}),
        (FERRY + "page ?\n", "flag |hinted", "told", {"hinted": "told"}),
        (FERRY.replace("set hinted", "set hinted to bell_rung"), "flag |bell_rung", "rung", {"bell_rung": "rung"}),
        (TWO_SHEDS.replace("set tap to wet", "assert wet is tap"), "dry, |wet", "damp", {"wet": "damp"}),
        (TWO_SHEDS.replace('"Sheds"', '"Sheds'), "token |mud", "mire", {"mud": "mire"}),
        (TWO_SHEDS, "each |walker", "who", {"walker": "who"}),
        (TWO_SHEDS, "token |mud", "mire", {"mud": "mire"}),
        (TWO_SHEDS, "dry, |wet", "damp", {"wet": "damp"}),
        (
            TWO_SHEDS,
            "reach |shed  #",
            "barn",
            {
                "shed  #": "barn  #",
                "shed\n    each": "barn\n    each",
                "shed\n  entry start: > The l": "barn\n  entry start: > The l",
            },
        ),
    ],
    ids=lambda text: text if isinstance(text, str) and len(text) < 30 else "",
)
def test_what_a_rename_changes(renaming, text, marked, new, changes):
    expected = text
    for old, now in changes.items():
        expected = expected.replace(old, now)
    assert renaming(text, marked, new) == expected


SHOWN = FERRY.replace("> Only the weir", "> The gate is {gate}. Only the weir").replace(
    '  do "Shout across the water"\n', '  do "Shout across the water"\n  expect text "is shut"\n'
)


@pytest.mark.parametrize(
    ("text", "marked", "new", "reason"),
    [
        (FERRY, "flag |bell_rung", "COINS", "`COINS` is taken by the counter at story.book:8."),
        (FERRY, "flag |hinted", "tide", "`tide` is taken by the counter at story.book:9."),
        (FERRY, "flag |bell_rung", "hinted", "hinted"),
        (FERRY, "entry |tide_rises", "counter", "counter"),
        (FERRY, "|ajar, open", "open", "`open` is taken by the value at story.book:10."),
        (FERRY, "flag |hinted", "has", "`has` is a reserved word."),
        (FERRY, "flag |hinted", "two words", "can't be a name"),
        (FERRY, "flag |hinted", "", "can't be a name"),
        (FERRY, "flag |hinted", "12", "Only a page, an entry or a state's value"),
        (FERRY, "entry |start", "begin", "A page opens at the entry called `start`"),
        (FERRY, "test |strength", "might", "`strength` isn't declared"),
        (FERRY.replace("set hinted", "set hinted!"), "flag |hinted", "told", "may use `hinted`; mend its syntax error"),
        (FERRY.replace("past your boots.}", "past"), "flag |hinted", "told", "may use `hinted`; mend its syntax error"),
        (TWO_SHEDS + "enemy rat\n  gives mud\n", "token |mud", "mire", "story.book:30 may use `mud`; mend its error"),
        (SHOWN, "gate: |shut", "closed", "the walkthrough would fail at story.book:"),
        (TWO_SHEDS, "token |mud", "food", "`food` is a word of these rules already."),
        (TWO_SHEDS, "token |mud", "stile", "`stile` is taken by the space at story.book:16."),
        (TWO_SHEDS, "each |walker", "mud", "`mud` is taken by the token at story.book:4."),
        (TWO_SHEDS, "in |characters", "folk", "`characters` is a word of the rules"),
        (TWO_SHEDS, "space |a gate", "c", "This is a letter of the grid"),
        (TWO_SHEDS.replace("at lane", "at yard\n  pass"), "b |shed", "barn", "playing doesn't tell which"),
    ],
    ids=lambda text: text if len(text) < 20 else "",
)
def test_a_rename_is_refused(renaming, text, marked, new, reason):
    with pytest.raises(Refused, match=re.escape(reason)):
        renaming(text, marked, new)
