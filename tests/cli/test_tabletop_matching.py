"""Which option a player's words mean, and how options are listed."""

import pytest

from bookc.cli.play.option_matching import match, spelt_out, words_of
from bookc.cli.render.menu import percentage
from bookc.runtime.errors import IllegalAnswer
from bookc.runtime.table.state.decisions import Decision, Option


def asking(id, *options, kind="decision"):
    return Decision(kind, id, "", tuple(Option(each) if isinstance(each, str) else each for each in options), 0)


ACTION = asking(
    "action",
    *("Move the statue", "Move", "Melee attack", "Open the door to smoker", "Open the door to blinds down"),
    *(Option("Lead the party out", "exit"), "Encourage", "End turn", "End turn, and nest", "Don’t look"),
)
DICE = asking(
    "dice",
    Option("red", "roll", pay=("red",)),
    Option("purple (stored)", "roll", pay=("purple",)),
    Option("1 red + 1 purple", "roll", pay=("red", "purple")),
    Option("2 red", "roll", pay=("red", "red")),
)
CARDS = asking(
    "cards",
    Option("Add nothing", "play", pay=("red 1",)),
    Option("Add green 1", "play", pay=("red 1", "green 1")),
    Option("Add green 1, red 2", "play", pay=("red 1", "green 1", "red 2")),
    Option("Add green 2, red 1", "play", pay=("red 1", "green 2", "red 1")),
)
MOVE = asking("move", Option("gallery", "move", "hall.gallery"))
SETUP = asking("@players", *(Option(f"{count} players", number=count) for count in (2, 3, 4)), kind="setup")


@pytest.mark.parametrize(
    ("question", "typed", "label", "rest"),
    [
        (ACTION, "2", "Move", ""),
        (ACTION, "2 1 1", "Move", "1 1"),
        (ACTION, "MOVE gallery red", "Move", "gallery red"),
        (ACTION, "mo gallery", "Move", "gallery"),
        (ACTION, "move the st", "Move the statue", ""),
        (ACTION, "statue", "Move the statue", ""),
        (ACTION, "attack wasps 2", "Melee attack", "wasps 2"),
        (ACTION, "open smoker red", "Open the door to smoker", "red"),
        (ACTION, "end", "End turn", ""),
        (ACTION, "end nest", "End turn, and nest", ""),
        (ACTION, "exit", "Lead the party out", ""),
        (ACTION, "dont", "Don’t look", ""),
        (DICE, "red", "red", ""),
        (DICE, "p", "purple (stored)", ""),
        (DICE, "purple red", "1 red + 1 purple", ""),
        (DICE, "r r", "2 red", ""),
        (DICE, "2 red", "2 red", ""),
        (DICE, "2", "purple (stored)", ""),
        (CARDS, "nothing", "Add nothing", ""),
        (CARDS, "g1", "Add green 1", ""),
        (CARDS, "r2 g1", "Add green 1, red 2", ""),
        (CARDS, "red 1, green 2", "Add green 2, red 1", ""),
        (SETUP, "2", "2 players", ""),
        (SETUP, "4", "4 players", ""),
    ],
)
def test_words_pick_an_option_and_leave_the_rest(question, typed, label, rest):
    option, left = match(question, words_of(typed))
    assert (option.label, " ".join(left)) == (label, rest)


@pytest.mark.parametrize(
    ("question", "typed", "complaint"),
    [
        (ACTION, "", "type a number from 1 to 10"),
        (ACTION, "11", "no option fits `11`"),
        (ACTION, "fly", "no option fits `fly`"),
        (ACTION, "open", "fits Open the door to smoker and Open the door to blinds down"),
        (ACTION, "en", "fits Encourage, End turn and End turn, and nest"),
        (MOVE, "move attic", "no option fits `move attic`; type 1, or `undo`"),
        (SETUP, "1", "from 2 to 4"),
    ],
)
def test_words_that_fit_none_or_several_are_refused(question, typed, complaint):
    with pytest.raises(IllegalAnswer, match=complaint):
        match(question, words_of(typed))


def test_a_label_can_always_be_spelt_out_but_a_number_means_the_menus():
    question = asking("choose", "3", "1", "Yes!", "Yes?", "Wait; then run", "…")
    found = [spelt_out(question, line) for line in ("1", "yes?", "wait; then run", "…", "yes")]
    assert found == [None, "Yes?", "Wait; then run", "…", None]


def test_only_a_certainty_is_shown_as_one():
    assert [percentage(odds) for odds in (0.0, 0.001, 7 / 12, 0.999, 1.0)] == ["0%", "1%", "58%", "99%", "100%"]
