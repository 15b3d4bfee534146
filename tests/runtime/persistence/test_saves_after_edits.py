import pytest

from bookc import FormatError, Game
from tests.runtime.playing import played, read
from tests.support import compiled, with_header

FORK = """  entry fork
    choose
      option "Left" once
        raise coins
        goto cave
      option "Right": end loss
"""
CAVE = """  entry cave
    roll 1d6
      1..3: > Low.
      4..6: > High.
    riddle "Who?"
      answer "me": read echo
    choose
      option "Back": goto fork
      option "On": end win
"""
BOOK = with_header(f"""counter coins 0..9 starts 4
state mood: calm, cross
entry echo: > Me.
page hall
  entry start
  on action "Shout": set mood to cross
  on action "Go" repeat: turn to maze.fork
page maze
  entry start: goto fork
{FORK}{CAVE}""")
MOVES = ("Shout", "Go", "Left", 3, "me")


def resumed_after(old, new):
    assert old in BOOK
    return Game.resume(compiled(BOOK.replace(old, new)), played(BOOK, *MOVES).save())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('      option "Left"', '      option "Up" once: end\n      option "Left"'),
        ('  on action "Shout"', '  on action "Sit"\n  on action "Shout"'),
        ("> Me.", "> Myself, reworded."),
        (FORK + CAVE, CAVE + FORK),
        ("counter coins", "flag added\ncounter coins"),
        ("calm, cross", "glad, cross, calm"),
        ('"Left"', '"LEFT"'),
        ("cave", "Cave"),
        ("coins", "Coins"),
        ('"Who?"', '"Who goes there?"'),
        ("  entry cave\n", "  entry cave\n    if coins is 0\n      test luck 3\n        pass\n"),
    ],
)
def test_a_save_survives(old, new):
    game = resumed_after(old, new)
    assert (game.notices, game.question.answers) == ((), ("Back", "On"))
    assert {name.lower(): value for name, value in game.values.items()}.items() >= {"coins": 5, "mood": "cross"}.items()
    game.answer("Back")
    assert "left" not in map(str.lower, game.question.answers)


def test_a_resumed_game_reads_the_new_prose():
    assert read(resumed_after("> Me.", "> Myself.")) == ["Myself."]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Left"', '"Port"', '`choose "Left"` is no longer on offer'),
        ('"Left" once', '"Left" once if coins is 0', '`choose "Left"` is no longer on offer'),
        ("goto cave", "goto fork", "the question that `roll 3` answered is no longer asked there"),
        ("1..3: > Low.\n      4..6", "1..2: > Low.\n      3..6", "`roll 3` now leads elsewhere"),
        ('answer "me"', 'answer "you"', '`answer "me"` now leads elsewhere'),
        ("read echo", "end loss", "play no longer comes to the place where it was saved"),
    ],
)
def test_a_save_that_cannot_replay_resumes_from_its_checkpoint_and_says_so(old, new, cause):
    game = resumed_after(old, new)
    assert game.notices == (
        f"The book has changed since this save: {cause}. Play resumes from its checkpoint, at `maze.fork`. "
        "If something was renamed, a `renamed` line in the book would keep it.",
    )
    assert (game.moves, dict(game.values)) == (('do "Shout"', 'do "Go"'), {"coins": 4, "mood": "cross"})


@pytest.mark.parametrize(
    ("old", "new", "notice"),
    [
        ("raise coins", "raise coins by 2", "now leave `coins` at 6, not 5"),
        ('"me": read echo', '"me"\n        if coins is 0: read echo', "now skip `echo`"),
        ("0..9 starts 4", "0..2", "no longer lets `coins` be 4, so it is now 2"),
        ("cross", "angry", "no longer lets `mood` be cross, so it starts afresh"),
        ("coins", "pence", "no longer declares `coins`, which was 4"),
        ('"Shout"', '"Yell"', 'no longer has the once-only `hall/"shout"`'),
        ("fork", "junction", "no longer has the entry `maze.fork`"),
    ],
)
def test_any_other_difference_earns_a_notice(old, new, notice):
    assert notice in resumed_after(old, new).notices[0]


def test_a_variable_that_changes_kind_is_not_reinterpreted():
    text = with_header('{}\npage hall\n  entry start\n  on action "A"')
    game = Game.resume(compiled(text.format("flag lamp")), played(text.format("counter lamp 1..2")).save())
    assert (game.values["lamp"], len(game.notices)) == (False, 1)


@pytest.mark.parametrize(("old", "new", "refusal"), [("maze", "wood", "page `maze`"), ('"X"', '"Y"', 'the book "X"')])
def test_a_save_with_nowhere_to_resume_is_refused(old, new, refusal):
    with pytest.raises(FormatError, match=refusal):
        resumed_after(old, new)
