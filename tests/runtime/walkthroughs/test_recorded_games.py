"""A game by the full rules, written as a walkthrough, plays again just as it did."""

from functools import cache

import pytest

import bookc
from bookc.runtime.bots import make_bot
from bookc.runtime.walkthroughs import recorded_game, runner
from bookc.runtime.walkthroughs import script as walkthrough
from tests.support import ROOT, check

every_game = pytest.mark.parametrize("name", ["dream", "colony"])


def source(name):
    return (ROOT / "tests" / "formats" / f"{name}.book").read_text(encoding="utf-8")


@cache
def played(name, seed, players=2):
    book = check(source(name)).book
    game, bot = bookc.Engine(book, seed=seed, players=players), make_bot("random", book, seed)
    for _ in range(150):
        if game.question:
            game.answer(bot.answer(game))
    return game


def replayed(text, lines, seed=99):
    report = check("\n  ".join([f'{text}\nwalkthrough "again"', *lines]))
    assert report.book is not None, report.errors
    return recorded_game.run(report.walkthroughs[-1], report.book, seed)


@every_game
@pytest.mark.parametrize("seed", range(4))
def test_a_record_brings_about_the_same_game_with_any_seed(name, seed):
    game = played(name, seed, [None, 2, 3, 4][seed])
    again, failure = replayed(source(name), game.record)
    assert (failure, again.view(), again.values, again.record) == (None, game.view(), game.values, game.record)


@every_game
def test_the_narrator_follows_the_same_lines(name):
    game = played(name, 1)
    report = check("\n  ".join([f'{source(name)}\nwalkthrough "again"', *game.record]))
    narrated = bookc.Game(report.book, draws_by_hand=True)
    assert (walkthrough.run(report.walkthroughs[-1], narrated), narrated.moves) == (None, game.moves)


def test_a_record_outlives_a_new_card_in_a_shuffled_deck():
    text = source("colony") + "".join(f"item trinket_{number}\n" for number in range(9))
    game = bookc.Engine(check(text).book, seed=1, players=2)
    while game.question.id != "action":
        game.answer(game.question.answers[0])
    again, failure = replayed(f"item thimble\n{text}", game.record)
    # Starting items go back under the deck after the shuffle.
    shuffled = [item for item in game.table.secrets.items if item.startswith("trinket")]
    assert len(shuffled) > 5
    assert (failure, again.table.secrets.items[: len(shuffled) + 1]) == (None, [*shuffled, "thimble"])


@every_game
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('decide "Dance"', 'to be able to decide "Dance"'),
        ('do "Dance"', 'these decisions to bring about `do "Dance"`'),
        ('expect text "Dance"', 'to read "Dance"'),
        ("given players is 2", "no `given` here"),
    ],
)
def test_a_line_that_does_not_hold_fails_there(name, line, expected):
    lines = [*played(name, 1).record[:12], line]
    _, failure = replayed(source(name), lines)
    assert (failure.expected, failure.at.line) == (expected, source(name).count("\n") + 2 + len(lines))


@every_game
def test_a_replayed_game_can_be_undone_and_saved(name):
    game, _ = replayed(source(name), played(name, 1).record[:40])
    before = game.view(), game.record
    game.answer(game.question.answers[0])
    assert game.undo() and (game.view(), game.record) == before
    for _ in range(2):
        resumed = bookc.Engine.resume(game.book, game.save())
        assert (resumed.notices, resumed.view(), resumed.question) == ((), game.view(), game.question)
        assert resumed.record is None
        game = resumed


@every_game
def test_a_resumed_game_takes_its_record_from_the_same_game_alone(name):
    book = played(name, 1).book
    game, bot = bookc.Engine(book, seed=1, players=2), make_bot("random", book, 1)
    for count in range(60):
        game.answer(bot.answer(game))
        if count % 12 == 11:
            resumed = bookc.Engine.resume(book, game.save())
            assert not resumed.take_record_from(played(name, 2))
            assert resumed.take_record_from(recorded_game.reseeded(played(name, 1), 7))
            assert resumed.record == game.record


@every_game
def test_a_record_follows_undo(name):
    game, records = recorded_game.reseeded(played(name, 1), 1), []
    while len(records) < 40:
        records.append(game.record)
        assert game.undo()
    again, failure = replayed(source(name), game.record)
    assert (failure, again.view(), len(set(records))) == (None, game.view(), 40)


@every_game
def test_a_recorded_game_reads_the_entries_that_the_narrator_does(name):
    lines = played(name, 1).record
    story = [line for line in lines if not line.startswith(("decide", "chance"))]
    report = check(
        "\n  ".join([f'{source(name)}\nwalkthrough "a"', *lines]) + "\n  ".join(['\nwalkthrough "b"', *story])
    )
    whole, narrated = (runner.run(script, report.book) for script in report.walkthroughs)
    assert (type(whole.game), type(narrated.game) is bookc.Engine) == (bookc.Engine, False)
    assert whole.read == narrated.read != set()


@pytest.mark.parametrize(
    ("name", "old", "new", "line"),
    [
        ("dream", "shallows", "paddling_end", "space pool.shallows to pool.paddling_end"),
        ("dream", "diver", "plunger", "card diver to plunger"),
        ("colony", "shelf", "ledge", "space shed.shelf to shed.ledge"),
        ("colony", "wasp", "hornet", "card wasp to hornet"),
    ],
)
def test_a_record_follows_renamed_lines(name, old, new, line):
    game = played(name, 1)
    assert old in " ".join(game.record)
    again, failure = replayed(f"{source(name).replace(old, new)}\nrenamed {line}\n", game.record)
    assert failure is None
    assert [each[0] for each in again.table.record] == [
        each[0].replace(old, new.replace("_", " ")) for each in game.table.record
    ]
