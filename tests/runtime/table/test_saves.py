"""Saves of both games by the full rules. `BOOKC_DAMAGE=10000` tries every damage, and many more edits."""

import json
import os
import random
import re
from functools import cache

import pytest

from bookc import schemas
from bookc.runtime.errors import FormatError
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.table.persistence import audit
from tests.formats.table_samples import FOLDER, NAMES, sample_game
from tests.runtime.games.aftermath.test_random_play import AWKWARD
from tests.support import check, compiled

DAMAGES = int(os.environ.get("BOOKC_DAMAGE", "50"))
each_game = pytest.mark.parametrize("name", NAMES)


def text_of(name):
    return (FOLDER / f"{name}.book").read_text(encoding="utf-8")


@cache
def book_of(name):
    return compiled(text_of(name))


@cache
def save_of(name):
    return sample_game(book_of(name)).save()


def any_answer(engine, chance):
    return chance.choice([answer for answer in engine.question.answers if answer != "end campaign"])


def play_on(engine, answers):
    chance = random.Random(0)
    for _ in range(answers):
        if engine.question:
            engine.answer(any_answer(engine, chance))
    assert audit.faults(engine.table) == []
    json.dumps(engine.view())
    return engine


def standing(engine):
    return engine.question, engine.view(), engine.moves, dict(engine.values)


@each_game
def test_a_save_at_any_question_goes_on_identically(name):
    steady, chance, asked = Engine(book_of(name), seed=8), random.Random(8), set()
    for _ in range(45):
        resumed = Engine.resume(book_of(name), steady.save())
        assert (standing(resumed), resumed.notices, resumed.save()) == (standing(steady), (), steady.save())
        asked.add(steady.question.id)
        answer = any_answer(steady, chance)
        assert resumed.answer(answer) == steady.answer(answer)
    assert len(asked) > 5


@each_game
def test_every_version_still_opens_and_plays_on(name):
    saves = [path.read_bytes() for path in FOLDER.glob(f"{name}-table-save-v*.json")]
    assert saves
    for save in saves:
        engine = Engine.resume(book_of(name), save)
        view = engine.view()
        assert (engine.notices, view["turns"] > 4, view["values"]["racket"]) == ((), True, 3)
        later = play_on(engine, 40).view()
        assert (later["games"], later["turns"]) > (view["games"], view["turns"])


@each_game
def test_a_save_fits_its_schema(name):
    document = json.loads(save_of(name))
    assert (schemas.first_problem("table-save", document), schemas.first_problem("save", document["story"])) == (
        None,
        None,
    )


@each_game
def test_the_narrator_and_the_engine_refuse_each_others_saves_and_say_what_to_do(name):
    with pytest.raises(FormatError, match="play it with --narrator"):
        Engine.resume(book_of(name), Game(book_of(name)).save())
    with pytest.raises(FormatError, match="play it without --narrator"):
        Game.resume(book_of(name), save_of(name))


def test_a_save_of_another_book_or_game_is_refused():
    with pytest.raises(FormatError, match='from the book "Colony", not "Hive"'):
        Engine.resume(compiled(text_of("colony").replace('"Colony"', '"Hive"')), save_of("colony"))
    with pytest.raises(FormatError, match="`rules aftermath`, and the book has `rules comanauts`"):
        Engine.resume(book_of("dream"), save_of("colony"))


def renamed(word):
    """To a save, that is one thing removed and another added."""
    return rf"\b{word}\b", f"{word}_2", word


def setting(line, notice):
    return "  draft", f"  draft\n  setting {line}", notice


# A pattern, what replaces it, and words of the notice.
EDITS = {
    "colony": [
        *map(renamed, ["burr", "pin", "dibber", "muddy", "drizzle", "dew", "knack", "slug", "wasp", "seeds"]),
        *map(renamed, ["racket", "wind", "furrow", "bed"]),
        (r"\bedge\b", "rim", "goes back to its start"),
        ("gusty", "wild", "starts afresh"),
        ("racket 0..5", "racket 0..2", "is now 2"),
        ("  copies 2\n", "", "fewer copies of `slug`"),
        ("  slot head", "  slot paws", "no longer has a slot"),
        ("  slot head", "  quest", "`cap`"),
        ("loot scrap", "loot food", "without its own rules"),
        (
            r"(?s)(page bed .The Bed.).*?\ndiscovery",
            r'\1\n  entry start\n  on action "Go" repeat: travel\ndiscovery',
            "a map",
        ),
        setting("enemy_slots 1", "fewer enemy slots"),
        setting("card_values: 1, 2, 3", "action cards"),
        setting("population_cap 4", "is now 4"),
    ],
    "dream": [
        *map(renamed, ["goggles", "chilled", "steam", "foam", "eel", "racket", "shallows", "pool"]),
        (r"avatar (\w+)", r"avatar \1_2", "no longer has the card"),
        (r"  copies \d\n", "", "fewer copies of `goggles`"),
        setting("attribute_dice 4", "dice"),
        setting("stable_signs 3", "vital signs"),
    ],
}


@pytest.mark.parametrize(("name", "old", "new", "notice"), [(name, *edit) for name in NAMES for edit in EDITS[name]])
def test_after_an_edit_a_save_resumes_with_a_notice(name, old, new, notice):
    book = compiled(re.sub(old, new, text_of(name)))
    engine = Engine.resume(book, save_of(name))
    assert notice in " ".join(engine.notices)
    assert Engine.resume(book, engine.save()).notices == ()
    assert play_on(engine, 40).stuck is None


@each_game
def test_an_edit_that_touches_nothing_in_play_costs_nothing(name):
    edited = compiled(text_of(name).replace("  entry start\n", "  entry start\n    > New words.\n") + "token chalk\n")
    engine = Engine.resume(edited, save_of(name))
    assert (engine.notices, engine.view()) == ((), Engine.resume(book_of(name), save_of(name)).view())


def edited_at_random(text, chance):
    """A name changed, a number changed or a line removed, in a way that still compiles."""
    while True:
        word = chance.choice(re.findall(r"^ *(?:space \w|[a-z]+) (\w+)", text, re.MULTILINE))
        number = chance.choice(list(re.finditer(r"\d+", text)))
        line = chance.choice(list(re.finditer(r"^ +.*\n", text, re.MULTILINE)))
        edits = [
            re.sub(*renamed(word)[:2], text),
            text[: number.start()] + str(chance.randrange(4)) + text[number.end() :],
            text[: line.start()] + text[line.end() :],
        ]
        if book := check(chance.choice(edits)).book:
            return book


@pytest.mark.parametrize("seed", range(DAMAGES // 8))
def test_a_save_from_any_point_resumes_after_any_edit(seed):
    chance, text = random.Random(seed), (text_of("colony"), text_of("dream"), AWKWARD)[seed % 3]
    engine = play_on(Engine(compiled(text), seed=seed, players=2), chance.randrange(120))
    play_on(Engine.resume(edited_at_random(text, chance), engine.save()), 40)


def test_the_campaign_outlives_the_page_that_it_was_saved_on():
    engine = Engine.resume(compiled(re.sub(*renamed("bed")[:2], text_of("colony"))), save_of("colony"))
    for answer in ("next game", "Burr"):
        engine.answer(answer)
    view = engine.view()
    assert [held["card"] for held in view["heroes"][0]["held"]] == ["pin", "cap", "knack"]
    assert ([held["card"] for held in view["stores"]], view["party_has"], view["hunt"]) == (["dibber"], ["seeds"], [])


GONE, TWICE = object(), object()
JUNK = (GONE, TWICE, None, True, False, -7, 0, 1, 99, 2**31, 10**30, 1.5, "", "junk", [], ["junk"], {}, {"junk": 1})


def places(node, path=()):
    keys = node if isinstance(node, dict) else range(min(2, len(node))) if isinstance(node, list) else ()
    for key in keys:
        yield (*path, key)
        yield from places(node[key], (*path, key))


def damaged(save, path, junk):
    node = document = json.loads(save)
    for key in path[:-1]:
        node = node[key]
    if junk is GONE:
        del node[path[-1]]
    else:
        node[path[-1]] = [node[path[-1]]] * 2 if junk is TWICE else junk
    return json.dumps(document)


def damages(save):
    """Junk, and also words of the save that belong somewhere else in it."""
    chance, words = random.Random(0), sorted(set(re.findall(r'": "([^"]+)"', save)))
    every = [(path, junk) for path in places(json.loads(save)) for junk in (*JUNK, *chance.sample(words, 4))]
    return chance.sample(every, min(DAMAGES, len(every)))


@each_game
def test_a_damaged_save_is_refused_or_mended_and_never_raises_later(name):
    refused = played = 0
    for path, junk in damages(save_of(name)):
        try:
            engine = Engine.resume(book_of(name), damaged(save_of(name), path, junk))
        except FormatError:
            refused += 1
            continue
        try:
            play_on(engine, 25).save()
        except Exception as error:
            error.add_note(f"with {junk!r} at {path}")
            raise
        played += 1
    assert refused > played > 0


@pytest.mark.parametrize(
    ("path", "junk", "message"),
    [
        (("table", "heroes", 0, "wounds"), "two", r"at /table\.heroes\[0\]\.wounds"),
        (("table", "threat"), "black 1", r"at /table\.threat"),
        (("secrets", "chance"), 10**30, r"at /secrets\.chance"),
        (("table", "heroes"), [], "seats"),
        (("table", "games"), 0, "never set up"),
        (("table", "foes", 0, "slot"), -7, "below 0"),
        (("table", "hunt", 0, "figures"), 2**31, "Hunt"),
        (("answers", 0), 3, "at /answers/0"),
    ],
)
def test_damage_is_named(path, junk, message):
    with pytest.raises(FormatError, match=f"damaged.*{message}"):
        Engine.resume(book_of("colony"), damaged(save_of("colony"), path, junk))


def test_a_border_of_a_kind_that_the_book_has_dropped_is_as_drawn():
    save = damaged(save_of("colony"), ("table", "borders", "bed.edge bed.furrow"), "thorns")
    assert "no border of the kind `thorns`" in " ".join(Engine.resume(book_of("colony"), save).notices)
