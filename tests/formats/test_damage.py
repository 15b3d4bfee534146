"""Damaged books and saves are refused with a message, or else play without an exception."""

import copy
import json
import random
from collections import Counter

import pytest

from bookc import FormatError, Game, schemas
from bookc.dsl import limits as source_limits
from bookc.runtime import limits
from bookc.runtime.persistence import book_json
from tests.formats.samples import sample_game
from tests.runtime.playing import random_answer
from tests.support import check, in_entry

GAME = sample_game()
BOOK, SAVE = book_json.dumps(GAME.book), GAME.save()
ODD = [None, True, 0, -1, 7, 7.0, 1e400, 10**30, "", "\ud800", "x", [], [[]], {}, {"op": []}, {"op": "stop"}]


def slots(node):
    """Every container and key in a document, leaving out the insides of places."""
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list) and key != "at":
            yield from slots(node[key])


def mutated(text, chance):
    document = json.loads(text)
    everywhere = list(slots(document))
    holder, key = chance.choice(everywhere)
    kind = chance.random()
    if kind < 0.15:
        del holder[key]
    elif kind < 0.45:
        holder[key] = chance.choice(ODD)
    else:
        # A value of the same type from elsewhere passes the shape checks, and so tests the deeper ones.
        alike = [other[name] for other, name in everywhere if type(other[name]) is type(holder[key])]
        holder[key] = copy.deepcopy(chance.choice(alike))
    return json.dumps(document)


def play_on(game, chance):
    for _ in range(12):
        if game.question:
            game.answer(random_answer(game, chance))
    Game.resume(game.book, game.save())
    game.undo()


def test_mutated_books(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_WITHOUT_A_QUESTION", 2_000)
    chance, outcomes = random.Random(1), Counter()
    for _ in range(300):
        text = mutated(BOOK, chance)
        try:
            book = book_json.loads(text)
        except FormatError:
            outcomes["refused"] += 1
            continue
        outcomes["accepted"] += 1
        assert schemas.first_problem("book", json.loads(text)) is None
        play_on(Game(book, seed=0), chance)
    assert min(outcomes["refused"], outcomes["accepted"]) > 50


def test_mutated_saves():
    chance, outcomes = random.Random(2), Counter()
    for _ in range(600):
        try:
            game = Game.resume(GAME.book, mutated(SAVE, chance))
        except FormatError:
            outcomes["refused"] += 1
            continue
        outcomes["accepted"] += 1
        play_on(game, chance)
    assert min(outcomes["refused"], outcomes["accepted"]) > 50


@pytest.mark.parametrize(
    ("text", "load"), [(BOOK, book_json.loads), (SAVE, lambda text: Game.resume(GAME.book, text))], ids=["book", "save"]
)
def test_refusals_name_the_cause(text, load):
    document = json.loads(text)
    for damaged, cause in [
        (text[:100], "breaks at line"),
        (b"\x80\x81", "can't be read as JSON"),
        ("[" * 100_000, "can't be read as JSON"),
        (SAVE if text is BOOK else BOOK, 'its "format"'),
        (json.dumps(document | {"version": document["version"] + 1}), "newer bookc"),
        (json.dumps(document | {"version": True}), "no version"),
        (json.dumps(document | {"extra": 1}), "extra"),
    ]:
        with pytest.raises(FormatError, match=cause):
            load(damaged)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"sides":6', '"sides":"6"', "/pages/1/entries/0/body/0/options/0/body/0/sides: expected a whole number"),
        ('"sides":6', '"sides":8', "sample.book, line 33"),
        ('"amount":1', '"amount":-1', "sample.book, line 23"),
    ],
)
def test_damage_to_a_book_is_located(old, new, cause):
    with pytest.raises(FormatError, match=cause):
        book_json.loads(BOOK.replace(old, new))


def test_a_book_that_reads_itself_stops_at_the_step_limit(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_WITHOUT_A_QUESTION", 50_000)
    text = book_json.dumps(check(in_entry("read a", "entry a: goto b\nentry b: read c\nentry c")).book)
    assert Game(book_json.loads(text.replace('"entry":"c"', '"entry":"a"'))).stuck.reason == "loop"


@pytest.mark.parametrize(("opening", "closing"), [("f or f and (", ")"), ("f or not (", ")")])
def test_the_deepest_source_compiles_to_a_book_that_loads(opening, closing):
    blocks = source_limits.BLOCK_DEPTH - 3
    nest = "".join(" " * depth + "if not f\n" for depth in range(blocks)) + " " * blocks
    books = (
        check(in_entry(f"{nest}if {opening * depth}not f{closing * depth}: end loss", "flag f")).book
        for depth in range(source_limits.EXPRESSION_DEPTH, 0, -1)
    )
    assert Game(book_json.loads(book_json.dumps(next(filter(None, books))))).ending is not None
