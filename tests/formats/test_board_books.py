"""Compiled board books fit the schema and load back. Damaged ones are refused, or else play without an exception."""

import json
import random
from collections import Counter
from functools import cache

import pytest

from bookc import FormatError, Game, schemas
from bookc.project import find_book
from bookc.runtime import limits
from bookc.runtime.persistence import book_json
from tests.formats.samples import BOARD_ANSWERS, board_game
from tests.formats.test_damage import BOOK as STORY
from tests.formats.test_damage import mutated, slots
from tests.runtime.playing import random_answer, standing
from tests.support import ROOT

BOOKS = {name: book_json.dumps(board_game(name).book) for name in BOARD_ANSWERS}
TOLD_APART = {"op", "row", "name", "kind", "verb", "lasts", "per", "lifetime"}
LISTS = {"body", "actions", "options", "features"}
AT = ["comazone.book", 1, 1, 2]


def one_of_each_shape(text):
    """`jsonschema` is slow, so statements and offers that differ from an earlier one only in names and numbers go."""
    seen = set()

    def shape(node):
        if isinstance(node, dict):
            return tuple((key, value if key in TOLD_APART else shape(value)) for key, value in node.items())
        return frozenset(map(shape, node)) if isinstance(node, list) else type(node)

    def thinned(node):
        for key in node.keys() & LISTS:
            shapes = {(key, shape(item)): item for item in node[key]}
            node[key] = [item for kind, item in shapes.items() if kind not in seen]
            seen.update(shapes)
        return node

    return json.loads(text, object_hook=thinned)


@cache
def sound_parts(name):
    document = json.loads(BOOKS[name])
    assert schemas.first_problem("book", document) is None
    return {(key, json.dumps(item)) for holder, key in slots(document) if key in LISTS for item in holder[key]}


def only_the_changes(name, text):
    """Without the statements and offers that are just as in the sound book, which the schema has already passed."""

    def thinned(node):
        if isinstance(node, list):
            return [thinned(item) for item in node]
        if not isinstance(node, dict):
            return node
        changed = {
            key: [item for item in node[key] if (key, json.dumps(item)) not in sound_parts(name)]
            for key in node.keys() & LISTS
            if isinstance(node[key], list)
        }
        return {key: thinned(value) for key, value in (node | changed).items()}

    return thinned(json.loads(text))


@pytest.mark.parametrize("rules", ["comanauts", "aftermath"])
def test_a_shipped_book_and_its_packs_fit_the_schema_load_back_and_play_alike(rules):
    book = find_book(ROOT / "books" / rules).with_packs([ROOT / "books" / f"{rules}_packs"]).check().book
    text = book_json.dumps(book)
    assert schemas.first_problem("book", one_of_each_shape(text)) is None
    loaded = book_json.loads(text)
    assert book_json.dumps(loaded) == text
    chance, pages = random.Random(3), set()
    for seed in range(8):
        game, twin = Game(book, seed=seed), Game(loaded, seed=seed)
        for _ in range(60):
            if game.question:
                answer = random_answer(game, chance)
                assert game.answer(answer) == twin.answer(answer)
                pages.add(game.page)
        assert standing(game) == standing(twin)
    assert len(pages) > 4


def nodes(document, **fields):
    inner = (holder[key] for holder, key in slots(document))
    return [node for node in inner if isinstance(node, dict) and fields.items() <= node.items()]


def change(find, **fields):
    return lambda document: nodes(document, **find)[0].update(fields)


def phrase(row, **arguments):
    filled = [{"name": name, "value": value} for name, value in arguments.items()]
    return {"op": "phrase", "row": row, "arguments": filled, "text": "", "at": AT}


def drop_variable(id):
    return lambda document: document["variables"].remove(nodes(document["variables"], id=id)[0])


def change_a_guess(**fields):
    return lambda document: change({"id": nodes(document, op="ask", key="count sock")[0]["variable"]}, **fields)(
        document
    )


def add_to_arrival(statement):
    return lambda document: document["pages"][0].setdefault("arrival", []).append(statement | {"at": AT})


ONE, NO_COUNTER = {"op": "number", "value": 1}, {"op": "count", "variable": "nothing"}
PLACE, GROUP = {"row": "effect place"}, phrase("group group", what="sock")
OUT_OF_SHAPE = {
    "an unknown row": change(PLACE, row="effect juggle"),
    "a row that is never compiled": change(PLACE, row="move given", arguments=[]),
    "another row's slot": change(PLACE, **phrase("effect place", strength=ONE)),
    "a slot on a row with none": change(PLACE, **phrase("effect cancel", amount=ONE)),
    "`rules` outside an encounter": change(PLACE, **phrase("effect place", rules={"op": "list", "items": []})),
    "`cost` outside an action": change({"row": "event threat"}, **phrase("event threat", cost=ONE)),
    "a number for a name": change(PLACE, **phrase("effect place", token=ONE)),
    "a name for a value": change(PLACE, **phrase("effect place", amount="two")),
    "an effect for a group": change(PLACE, **phrase("effect place", at=phrase("effect cancel"))),
    "one thing for a list": change(PLACE, **phrase("effect encounter", forces=phrase("force named"))),
    "a list of the wrong things": change(PLACE, **phrase("effect encounter", forces={"op": "list", "items": [GROUP]})),
    "a word that is no choice": change(PLACE, **phrase("effect set border", kind="purple")),
    "false for an optional word": change(PLACE, **phrase("effect attack", toxic=False)),
    "an unknown setting": change({"name": "threat_limit"}, name="luck"),
    "a word for a ruled number": change({"name": "threat_limit"}, value="four"),
    "an unknown kind of card": change({"kind": "avatar"}, kind="wizard"),
    "an unknown kind of border": change({"kind": "wall"}, kind="moat"),
    "an unknown marker": change({"letter": "a"}, markers=["finish"]),
}
OUT_OF_JOINT = {
    "a phrase in the story's condition": lambda document: nodes(document, op="if")[0]["branches"][0].update(
        condition=phrase("query any", group=GROUP)
    ),
    "a phrase in an offer's condition": change({"label": "Unlock"}, condition=phrase("query any", group=GROUP)),
    "a phrase in the story's value": change({"op": "test"}, difficulty=phrase("value count", group=GROUP)),
    "a missing counter in a phrase": change(PLACE, **phrase("effect place", amount=NO_COUNTER)),
    "a missing counter on a card": change({"op": "store", "variable": "maid/favors"}, variable="nothing"),
    "the other game's row": change(PLACE, **phrase("effect banish", thing="soap")),
    "an event for an effect": change(PLACE, **phrase("event threat")),
    "an effect for an event": change({"row": "event threat"}, **phrase("effect cancel")),
    "an `each` over something else": change({"op": "each"}, over=phrase("effect cancel")),
    "a guess with no variable": change({"op": "ask"}, variable="nothing"),
    "a guess kept in a flag": change({"op": "ask"}, variable="laundry/drained"),
    "a guess with no answers": change_a_guess(high=-1),
    "a question about a word": change({"op": "ask"}, query="sock"),
    "arrival sets nothing": add_to_arrival({"op": "put", "variable": "nothing", "value": True}),
    "upkeep is missing": change({"defers": True, "id": "wash"}, upkeep="wash.nothing"),
    "upkeep is another page's": change({"defers": True, "id": "wash"}, upkeep="@setup.start"),
    "`then` leads nowhere": change({"op": "end"}, then="nothing"),
    "no destination": drop_variable("@destination"),
    "a destination that can't be recorded": change({"id": "@destination"}, values=["@nowhere"]),
    "a destination from the outset": lambda document: nodes(document, id="@destination")[0]["values"].pop(0),
    "the table keeps nothing": lambda document: document["board"]["table_keeps"].append("nothing"),
    "a secret of nothing": lambda document: document["board"]["secrets"].append("nothing"),
    "a missing setting": lambda document: document["board"]["settings"].pop(0),
    "two cards with one id": change({"kind": "token"}, id="soap"),
    "a border with nowhere": change({"kind": "wall"}, one="nothing"),
    "a cell of no space": change({"letter": "a"}, letter="z"),
    "no board": lambda document: document.pop("board"),
    "a board under story rules": lambda document: document.update(rules="story"),
}


@pytest.mark.parametrize("damage", OUT_OF_SHAPE | OUT_OF_JOINT)
def test_damage_is_refused(damage):
    document = json.loads(BOOKS["comazone"])
    (OUT_OF_SHAPE | OUT_OF_JOINT)[damage](document)
    with pytest.raises(FormatError, match="damaged at /" if damage in OUT_OF_SHAPE else "damaged: "):
        book_json.loads(json.dumps(document))
    if damage in OUT_OF_SHAPE:
        assert schemas.first_problem("book", only_the_changes("comazone", json.dumps(document))) is not None


@pytest.mark.parametrize(
    "damage",
    [
        add_to_arrival({"op": "depart"}),
        add_to_arrival({"op": "do", "effect": phrase("effect cancel")}),
        lambda document: document["pages"][0].update(defers=True),
    ],
)
def test_a_story_book_holds_nothing_of_the_boards(damage):
    document = json.loads(STORY)
    damage(document)
    with pytest.raises(FormatError, match="doesn't fit the rest"):
        book_json.loads(json.dumps(document))


def play_mutants(name, seed, count):
    chance, outcomes = random.Random(seed), Counter()
    for _ in range(count):
        text = mutated(BOOKS[name], chance)
        try:
            book = book_json.loads(text)
        except FormatError:
            outcomes["refused"] += 1
            continue
        outcomes["accepted"] += 1
        if outcomes["accepted"] % 20 == 0:
            assert schemas.first_problem("book", only_the_changes(name, text)) is None
        game = Game(book, seed=0)
        for _ in range(30):
            if game.question:
                game.answer(random_answer(game, chance))
        Game.resume(book, game.save())
        game.undo()
    return outcomes


@pytest.mark.parametrize("name", BOOKS)
def test_mutated_books(name, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_WITHOUT_A_QUESTION", 2_000)
    outcomes = play_mutants(name, seed=1, count=150)
    assert min(outcomes["refused"], outcomes["accepted"]) > 20
