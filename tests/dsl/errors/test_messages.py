"""The wording of messages, kept in messages.txt. To rewrite it, set UPDATE_SNAPSHOTS=1, and read the diff as prose."""

import os
from inspect import cleandoc
from pathlib import Path

import pytest

from bookc.compiler.catalog import CODES
from bookc.compiler.checks import unchecked
from bookc.compiler.pipeline import compile_sources
from tests.support import HEADER, check, in_entry, rendered, source_of, with_header

SNAPSHOT = Path(__file__).with_name("messages.txt")
DECLARED = "flag lit\ncounter coins 0..5\nstate gate: shut, ajar, open\nitem key\n"
STATEMENTS = {
    "prose without its mark": "The hall is cold.",
    "a paragraph without its marks": "The hall is cold.\nIf you wait, it warms.\nRead on\n\nand so it ends.",
    "prose that begins like a command": "Turn to the left.",
    "lower-case prose that begins like a command": "if you wait it gets warmer",
    "a command with a full stop": "goto start.",
    "a misspelt command": "gotto start",
    "a misspelt command with a block": 'chose\n  option "Stay"\n  option "Go"',
    "a misspelt modifier": 'choose\n  option "Stay" repaet',
    "a label without quotes": "choose\n  option Leave the hall once",
    "a label in single quotes": "choose\n  option 'Leave'",
    "a label never closed": 'choose\n  option "Leave: stop',
    "quotes inside a label": 'note "Say "when" aloud."',
    "no colon before prose": "if lit > It is bright.",
    "no colon before one word of prose": "if lit > Daylight",
    "no colon before a statement": 'choose\n  option "Leave" turn to hall',
    "a block after a colon": 'if lit: choose\n  option "Stay"',
    "modifiers out of order": 'choose\n  option "Pay" if lit once',
    "an empty if": "if lit\n> It is bright.",
    "an else one space too deep": "if lit\n  > Bright.\n else\n  > Dark.",
    "options level with their choose": 'choose\noption "Stay"\n  > You stay.\noption "Go"\n  > You go.',
    "a missing choose": '> What now?\n  option "Stay"\n  option "Go"',
    "options with no choose": 'option "Stay"\n  > You stay.\noption "Go"\n  > You go.',
    "else in a choose": 'choose\n  option "Stay"\n  else: stop',
    "otherwise before an option": 'choose\n  option "Stay"\n  otherwise\n  option "Go"',
    "a question on the choose": 'choose "What now?"\n  option "Stay"',
    "a declaration in an entry": "flag asked\nset asked",
    "an action in an entry": 'on action "Wait"\n  > Time passes.',
    "a tab among spaces": "if lit\n  > Bright.\n  > Very.\n\t\t\t> Too much.",
    "a value with no comparison": "if gate is open or ajar: stop",
    "two values with no comparison": "if gate is not open or ajar or shut: stop",
    "a number with no comparison": "if coins is 1 or 2: stop",
    "a chain of comparisons": "if 1 < coins < 3: stop",
    "has not": "if has not key: stop",
    "then": "if lit then\n  stop",
    "an assignment": "coins += 2",
    "turn to page": "turn to page 3",
    "gaining a number": "gain 3 coins",
    "a reserved word as a name": "set seen",
    "a misspelt name": "raise coin",
    "a misspelt value": "set gate to opn",
    "goto a page": "goto hall",
    "an item tested as a flag": "if key: stop",
    "a flag given a value": "set lit to true",
    "a flag shown in prose": "> The lamp is {lit}.",
    "a condition in prose with no colon": "> {if lit bright}",
    "a condition in prose never closed": "> {if lit: bright\n> and warm.",
    "two words in braces": "> You have {gold coins}.",
    "a roll with a gap": "roll 2d6\n  2..6\n  8..12",
    "a roll with an overlap": "roll 2d6\n  2..7\n  7..12",
    "wide characters before the fault": "> 硬貨は {coin} 枚。",
    "a control character": "set \x1b[31mlit",
}
BOOKS = {
    **{title: in_entry(body, DECLARED) for title, body in STATEMENTS.items()},
    "a name of two words": in_entry("set door_open", "flag door open"),
    "a page with no entry": HEADER + "page hall\n  > It is cold.\n  end win\n",
    "a page with no start": with_header("page hall\n  entry begin: end win"),
    "no header": "page hall\n  entry start: end win\n",
    "start at the margin": 'book "X"\nstart hall\npage hall\n  entry start: end win\n',
}


@pytest.mark.parametrize("title", BOOKS)
def test_one_mistake_earns_one_message(title):
    assert len(check(BOOKS[title]).errors) == 1


def test_wording():
    text = "".join(f"=== {title}\n{rendered(book)}" for title, book in BOOKS.items())
    if os.environ.get("UPDATE_SNAPSHOTS"):
        SNAPSHOT.write_text(text, encoding="utf-8")
    assert text == SNAPSHOT.read_text(encoding="utf-8")


def test_the_same_unknown_name_is_shown_once():
    book = in_entry("set lit\nclear lit\nset lit")
    assert [error.at.line for error in check(book).errors] == [5, 6, 7]
    assert rendered(book).count("error[") == 1
    assert "story.book:6 and story.book:7" in rendered(book)


# tests/cli/test_unchecked.py tries those that need files, or a budget to run out.
@pytest.mark.parametrize("name", [name for name, code in CODES.items() if code not in vars(unchecked).values()])
def test_example_gives_its_code(name):
    example = cleandoc(CODES[name].example)
    report = compile_sources([source_of(example if example.startswith("book ") else with_header(example))])
    assert (name, CODES[name].severity) in [(found.code, found.severity) for found in report.diagnostics]
