"""What can't be read or altered where it stands is an error, and the new words leave a book's own names alone."""

import pytest

from bookc.runtime.messages import wording
from bookc.runtime.messages.cards import CardReader
from tests.runtime.games.aftermath.harness import card, source
from tests.runtime.games.comanauts.harness import book_text
from tests.support import check, compiled

MISUSES = {
    book_text: {
        "on hit: reroll dice": "the roll has been counted",
        "on turn end: pass the test": "there is no roll here",
        "on before test: double a die": "nothing is rolled yet",
        "on before test if rolled doubles": "nothing is rolled yet",
        "on before attack if testing melee": "there is no roll here",
        "on test if testing a task": "never true",
        "on before test: cancel": "can't be cancelled",
        "on before roll": "nothing can run `before`",
        "on roll: gain insight": "in the middle of a test",
        "on roll costs 1 insight": "in the middle of a test",
        "on before test: turn to nexus": "in the middle of a test",
        "bonus +1 melee if spent red": "before anything is rolled",
        "forbid move if testing melee": "there is no roll here",
        "on roll: take back a card": "no cards are spent",
        "on roll if rolled a white 1": "no white dice",
        "on roll if testing instinct": "no test of `instinct`",
        "forbid dice over 3": "no value until",
        "on turn end: activate default status": "no sheet has",
        "on turn end: open a door": "no unlocked `door` on this page",
    },
    source: {
        "on roll: take back a die": "no dice are spent",
        "on roll: reroll red dice": "no red dice",
        "on turn end: break rag": "has no `repair`",
        "on turn end: break food": "only an ordinary item",
        "on turn end: break key": "only an ordinary item",
        "on turn end: break random_item": "none can break",
        "on mission end": "a card that the party keeps",
    },
}


@pytest.mark.parametrize(("write", "line"), [(write, line) for write in MISUSES for line in MISUSES[write]])
def test_a_misuse_is_one_error_on_its_line(write, line):
    text = write(line, cards=card("item rag") + card("item key", "quest"))
    (error,) = check(text).errors
    assert MISUSES[write][line] in error.message and text.splitlines()[error.at.line - 1].strip() == line


def test_the_new_words_are_still_a_books_own_names():
    names = "flag testing\nflag rolled\ncounter spent 0..9\ncounter the 0..9\ncounter die 0..9\nitem red\nitem total"
    start = """
        if testing and rolled or half of spent rounded up > the: set die to 6
        gain spent red
        gain the total
        roll 1d6
          1..6: set testing
    """
    report = check(book_text(cards=f'{names}\nwalkthrough "w"\n  roll 4\n  roll by ann', start=start))
    assert [step.kind for step in report.walkthroughs[0].steps] == ["roll", "event"]
    assert report.book and not [each for each in report.diagnostics if each.code in ("syntax", "type-mismatch")]


def test_a_test_that_a_book_can_alter_isnt_called_impossible():
    start = "test strength 90\n  pass: end win"
    codes = [
        {each.code for each in check(source(page, start=start)).diagnostics} for page in ("", "on roll: double cards")
    ]
    assert ["impossible-test" in each for each in codes] == [True, False]


def test_a_pages_roll_trigger_is_shown_as_a_rule_and_a_cards_reads_plainly():
    trigger = "on roll by avatars once per turn if not testing defense and not spent red\n  if rolled a 1: reroll dice"
    book = compiled(book_text(trigger + "\n  add 1 to the roll", ann="on before test by bearer: pass the test"))
    assert [wording.sentence(each, book) for each in book.pages[0].features if each.row.kind == "rule"] == [
        "When an avatar has rolled, once per turn, if the roll is not for defense and red is not spent on the roll: "
        "If the roll has a die showing 1: (Reroll dice.) Add 1 to the roll."
    ]
    assert list(CardReader(book).rules(book.card_by_id["ann"])) == [
        (0, "Before its bearer takes a test:"),
        (1, "The test is passed."),
    ]
