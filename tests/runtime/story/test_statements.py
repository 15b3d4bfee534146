import pytest

from bookc import IllegalAnswer
from bookc.runtime.messages import events as e
from tests.runtime.playing import book, entry, played, read, standing
from tests.support import FERRY

VARIABLES = 'flag lit\ncounter n -5..9 starts 3\nstate gate: shut, open\nitem key "Iron Key"'


@pytest.mark.parametrize(
    ("body", "name", "value"),
    [
        ("set lit", "lit", True),
        ("set lit\nclear lit", "lit", False),
        ("gain key", "key", True),
        ("gain key\ngain key\nlose key", "key", False),
        ("set gate to open", "gate", "open"),
        ("raise n", "n", 4),
        ("lower n", "n", 2),
        ("raise n by 100", "n", 9),
        ("lower n by 100", "n", -5),
        ("raise n by 100\nlower n", "n", 8),
        ("set n to n + 100 - 99", "n", 4),
        ("set n to 10 - n - 2 * (n - 1)", "n", 3),
        ("set n to half of n rounded up", "n", 2),
        ("set n to half of n rounded down", "n", 1),
        ("set n to half of -n rounded up", "n", -1),
        ("set n to half of -n rounded down", "n", -2),
    ],
)
def test_assignment(body, name, value):
    assert entry(body, VARIABLES).values[name] == value


@pytest.mark.parametrize(
    ("condition", "holds"),
    {
        "lit": False,
        "has key": False,
        "gate is shut": True,
        "gate is not shut": False,
        "n is 3 and n == 3 and n = 3 and n <= 3 and n >= 3": True,
        "n != 3 or n < 3 or n > 3 or n is not 3": False,
        "not lit or lit and has key": True,
        "not lit and lit": False,
        "(not lit or lit) and has key": False,
        "seen start and first time": True,
    }.items(),
)
def test_condition(condition, holds):
    assert read(entry(f"if {condition}: > yes\nelse: > no", VARIABLES)) == ["yes" if holds else "no"]


def test_only_the_first_true_branch_runs_and_play_goes_on_below():
    game = entry("if n > 5: > a\nelse if n > 1: > b\nelse if n > 0: > c\nelse: > d\n\n> after", VARIABLES)
    assert read(game) == ["b", "after"]


@pytest.mark.parametrize(
    ("prose", "paragraphs"),
    [
        ("> a\n> b\n>\n> c\n\n> d\nset lit\n> e", ["a b", "c", "d", "e"]),
        ("> {n}, {gate}, {key}", ["3, shut, Iron Key"]),
        ("> a {if lit: b} c {if lit: d | e}", ["a c e"]),
        ("> {if lit: b}", []),
        ("> a \\\n> b \\{n\\} \\* # c", ["a\nb {n} * # c"]),
    ],
)
def test_prose(prose, paragraphs):
    assert read(entry(prose, VARIABLES)) == paragraphs


def test_styles_become_runs():
    (paragraph,) = (event for event in entry("> a *b* **c**").events if isinstance(event, e.Paragraph))
    assert paragraph.runs == (e.Run("a "), e.Run("b", emphasis=True), e.Run(" "), e.Run("c", strong=True))


def test_directions_are_events_and_play_ignores_a_false_assert():
    game = entry('note "Whisper"\npicture "a.png" "A door"\ncue thunder\nassert lit', VARIABLES)
    assert game.events[2:] == (e.Direction("Whisper"), e.Image("a.png", "A door"), e.Signal("thunder"), game.ending)


@pytest.mark.parametrize(
    ("line", "ending"), [("end", (None, None)), ('end "T"', (None, "T")), ('end loss "T"', ("loss", "T"))]
)
def test_ending(line, ending):
    game = entry(f"{line}\n> never")
    assert (game.ending, game.question, read(game)) == (e.Ending(*ending), None, [])


def test_a_lone_option_is_still_asked_and_otherwise_runs_only_with_none():
    body = 'choose\n  option "A" if {}\n  otherwise: > nothing'
    assert entry(body.format("not lit"), VARIABLES).question.answers == ("A",)
    assert read(entry(body.format("lit"), VARIABLES)) == ["nothing"]


def test_a_cost_is_paid_first_and_only_down_to_the_low_end():
    body = 'choose\n  option "A" costs 8 n: > {n}\n  option "B" costs 9 n'
    assert entry(body, VARIABLES).question.answers == ("A",)
    assert read(entry(body, VARIABLES, "A")) == ["-5"]


@pytest.mark.parametrize(("answer", "text"), [("pass", ["yes", "on"]), ("fail", ["on"])])
def test_test(answer, text):
    body = "test opposed agility n + 1\n  pass: > yes\n\n> on"
    assert entry(body, VARIABLES).question.prompt == "opposed agility 4"
    assert read(entry(body, VARIABLES, answer)) == text


@pytest.mark.parametrize(("total", "text"), [(2, "low"), (6, "low"), (7, "seven"), ("8", "high"), (12, "high")])
def test_roll(total, text):
    assert read(entry("roll 2d6\n  2..6: > low\n  7: > seven\n  8..12: > high", "", total)) == [text]


@pytest.mark.parametrize(("said", "text"), [(" CAFE\u0301noir", "yes"), ("cafe noir", "no"), ("", "no")])
def test_riddle(said, text):
    assert read(entry('riddle "?"\n  answer "Café noir": > yes\n  otherwise: > no', "", said)) == [text]


def test_a_read_comes_back_through_goto_and_stop_but_not_through_a_turn():
    game = book("""
        entry shared: > shared
        page hall
          entry start
            read a
            > back
            read leave
            > dropped
          entry a
            goto b
            > replaced
          entry b
            read shared
            stop
            > stopped
          entry leave: turn to yard.gate
        page yard
          entry start: > skipped
          entry gate: > gate
          on action "Sit": end
    """)
    assert (read(game), game.page, game.question.answers) == (["shared", "back", "gate"], "yard", ("Sit",))


def test_first_time_belongs_to_the_reading_it_stands_in():
    game = book("""
        entry inner: > inner {if first time: new | old}
        page hall
          entry start
            read inner
            read inner
            > outer {if first time: new | old}
          on action "Again": goto start
    """)
    assert read(game) == ["inner new", "inner old", "outer new"]
    game.answer("Again")
    assert read(game) == ["inner old", "inner old", "outer old"]


def test_actions_fire_once_and_a_turn_renews_only_what_lasts_a_visit():
    text = """
        flag brief lasts visit
        flag kept
        page hall
          entry start
          on action "Plain": set kept
          on action "Visit" once per visit: set brief
          on action "Turn" repeat: turn to hall
    """
    assert book(text, "Plain", "Visit").question.answers == ("Turn",)
    game = book(text, "Plain", "Visit", "Turn")
    assert (game.question.answers, dict(game.values)) == (("Visit", "Turn"), {"brief": False, "kept": True})


def test_options_repeat_and_once_is_spent_as_the_body_begins():
    game = entry('choose\n  option "A" once: goto start\n  option "B": goto start', "", "B", "A")
    assert game.question.answers == ("B",)


def test_dead_ends_name_their_place():
    stuck = entry('choose\n  option "A" if lit', VARIABLES).stuck
    assert (stuck.reason, stuck.at.line) == ("dead-end", 5)
    stuck = book('page hall\n  entry start\n  on action "Wait"', "Wait").stuck
    assert stuck.message == 'the action "Wait" ran out, and page `hall` has no action left to offer'


@pytest.mark.parametrize("answer", ["Fly", "", None, 1, True, 2.5, ["pass"]])
@pytest.mark.parametrize("moves", [[], ["Ring the ferry bell"], ["Go to the chandlery", "Dice with the apprentice"]])
def test_an_illegal_answer_changes_nothing(moves, answer):
    game = played(FERRY, *moves)
    before = standing(game)
    with pytest.raises(IllegalAnswer):
        game.answer(13 if answer is None and game.question.kind == "roll" else answer)
    assert standing(game) == before


CROSSING = ["Leave", "Ring the ferry bell", "pass", "Go down to the water gate", "river"]


@pytest.mark.parametrize(
    ("moves", "ending"),
    [
        (["Go to the chandlery", "Buy a lantern", *CROSSING], ("win", "Paid Passage")),
        (
            ["Go to the chandlery", "Dice with the apprentice", 3, "Ask for charity", *CROSSING[1:]],
            ("win", "Working Passage"),
        ),
        (["Ring the ferry bell", "fail"] * 3, ("loss", "High Water")),
    ],
)
def test_the_ferry_plays_to_each_ending(moves, ending):
    assert played(FERRY, *moves).ending == e.Ending(*ending)
