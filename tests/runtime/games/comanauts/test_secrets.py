"""What is hidden can be changed, and players are shown just the same."""

from random import Random

import pytest

from bookc.runtime.session.engine import Engine
from tests.runtime.games.comanauts.harness import nexus_book

UNVEILING = ("Fight", "Learn", "Notice")


def other_prime(table):
    values = table.story.memory.values
    values["prime"] = next(f"d{n}" for n in range(1, 7) if f"d{n}" != values["prime"] and values[f"z{n} in the Nexus"])


def other_reserves(table):
    table.secrets.reserves = [pile[::-1] for pile in reversed(table.secrets.reserves)]


def other_signs(table):
    unseen = table.secrets.signs[4:]
    table.secrets.signs[4:] = unseen[1:] + unseen[:1]


def other_bag(table):
    table.secrets.bag.reverse()


def shown(seed, change):
    """All that is shown in a stretch of play that unveils none of them, and the secrets at its start."""
    engine, random, told = Engine(nexus_book(), seed=seed, players=2), Random(seed), []
    table = engine.table
    draw_from = table.draw_from

    def draw_whatever_the_order(pile, what):
        die = draw_from(sorted(pile), what)
        return pile.pop(pile.index(die))

    table.draw_from = draw_whatever_the_order
    change(table)
    secrets = repr((table.secrets, table.story.memory.values["prime"]))
    while len(told) < 60 and len(table.state.signs) < 4:
        told.append((engine.view(), engine.events, engine.question, dict(engine.open_values), engine.seen))
        engine.answer(random.choice([answer for answer in engine.question.answers if answer not in UNVEILING]))
    return told, secrets


@pytest.mark.parametrize("change", [other_prime, other_reserves, other_signs, other_bag])
def test_a_secret_is_in_no_view_event_or_question(change):
    (told, secrets), (told_again, changed) = shown(1, lambda table: None), shown(1, change)
    assert changed != secrets and len(told) > 30
    assert told_again == told


def test_drawing_the_prime_tells_nothing():
    openings = {}
    for seed in range(60):
        engine = Engine(nexus_book(3), seed=seed, players=2, values={"comazone": "z1"})
        told = list(engine.events)
        while engine.question.id == "avatar":
            told += engine.answer(engine.question.answers[0])
        story = [event for event in told if event.type != "played"]
        openings[engine.table.story.memory.values["prime"]] = (story, dict(engine.open_values), engine.seen)
        if len(openings) == 2:
            break
    assert openings["d2"] == openings["d3"]
