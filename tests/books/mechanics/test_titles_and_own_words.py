"""The examples of titles and of `says`, played by the full rules and by the narrator."""

import re

import pytest

from bookc import Engine, Game
from bookc.runtime.bots import make_bot
from bookc.runtime.messages.cards import CardReader
from tests.runtime.bots.soak import assert_the_narrator_agrees
from tests.support import ROOT, compiled

TITLES, OWN_WORDS = (
    (ROOT / "books" / "mechanics" / f"{name}.book").read_text(encoding="utf-8")
    for name in ("25_titles", "26_own_words")
)
TIDE = "The tide rises one space toward the jetty. Anyone in seawater then takes a wound."


def told(events):
    return [event.text for event in events if hasattr(event, "text")]


def won(book, seed=1):
    """With all that was told and offered."""
    engine, bot = Engine(book, seed=seed, players=2), make_bot("competent", book, seed)
    said, offered = told(engine.events), set()
    while not engine.ending:
        offered.update(engine.question.answers)
        said += told(engine.answer(bot.answer(engine)))
    assert engine.ending.result == "win"
    assert_the_narrator_agrees(engine)
    return engine, said, offered


def test_25_the_full_rules_give_titles():
    _, said, offered = won(compiled(TITLES))
    assert "The Weighing Hall" in offered
    assert {"The board by the door reads: Low water.", "A bell rings, and the board now reads: High water."} < set(said)
    assert any(line.endswith("is moved to The Bonded Store.") for line in said)


def test_a_recorded_game_has_names_and_is_the_same_without_titles():
    untitled = re.sub(r"(?m)^(counter|flag|state|    space) .*", lambda line: re.sub(' "[^"]*"', "", line[0]), TITLES)
    record = won(compiled(TITLES))[0].record
    assert record == won(compiled(untitled))[0].record
    assert any('"hall"' in line for line in record)


def test_the_narrator_gives_titles_and_takes_names():
    game = Game(compiled(TITLES))
    game.answer("2 players")
    assert {"Someone reaches The Weighing Hall", "Light the lamp (at The Grand Steps)"} < set(game.question.happenings)
    assert told(game.answer("reach hall"))[-1] == "Move everyone to The Bonded Store."
    assert game.values["tide"] == "high"


def test_26_the_full_rules_tell_the_sentence_and_carry_out_the_steps():
    engine = Engine(compiled(OWN_WORDS), seed=1, players=2)
    while "End turn" not in engine.question.answers:
        engine.answer(engine.question.answers[0])
    said = told(engine.answer("End turn"))
    while TIDE not in said:
        said += told(engine.answer(engine.question.answers[-1]))
    view = engine.view()
    assert [token["space"] for token in view["tokens"] if token["card"] == "water"] == ["shore.mud", "shore.weed"]
    assert all(hero["wounds"] >= 1 for hero in view["heroes"])
    assert (engine.values["hour"], view["page_rules"]) == (1, ["Nobody can hide on the open mud."])
    assert_the_narrator_agrees(engine)


def test_the_narrator_tells_the_sentence_alone_and_still_ends_the_game():
    game = Game(compiled(OWN_WORDS))
    game.answer("2 players")
    assert [told(game.answer("turn end"))[:1] for _ in range(6)] == [[TIDE]] * 6
    assert game.ending.title == "Missed the Boat"


@pytest.mark.parametrize(
    ("card", "lines"),
    [
        (
            "waders",
            [
                (0, "Slot: accessory."),
                (0, "You defend at +1 while you stand in seawater."),
                (0, "Action: Splash, once per game:"),
                (1, "Drive each enemy in your space one space toward the sea."),
            ],
        ),
        (
            "crab",
            [
                (0, "Defense 3. Life 1."),
                (0, "1–3 Pinch: speed 1, strength 2."),
                (1, "Whoever it hits is dragged one space toward the sea."),
            ],
        ),
    ],
)
def test_a_card_reads_in_the_writers_words(card, lines):
    book = compiled(OWN_WORDS)
    assert list(CardReader(book).rules(book.card_by_id[card])) == lines
