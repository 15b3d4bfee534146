"""Each name is renamed, and removed, under saves of every kind. `BOOKC_RENAMES=40` tries that many saves for each."""

import json
import os
import random
import re
from functools import cache

import pytest

from bookc import FormatError, Game
from conformance.generate import FOLDER
from conformance.recorder import Recorder, trace
from tests.export.web import node
from tests.runtime.persistence.renaming import (
    BOOKS,
    SAVES,
    book_of,
    declared,
    names_in,
    removed,
    renamed,
    saves_of,
    standing,
)

TRIES = int(os.environ.get("BOOKC_RENAMES", "2"))
each_kind_of_save = pytest.mark.parametrize(("book", "player"), SAVES, ids=lambda each: getattr(each, "__name__", each))


@cache
def saves(book, player):
    plays = range(max(2, TRIES // 2))
    return [save for seed in plays for save in saves_of(book_of(BOOKS[book]), player, seed, 70)]


def some_saves(book, player, name):
    """Those that mention the name most are likeliest to hold something of it."""
    chance = random.Random(name.path)
    drawn = [chance.sample(saves(book, player), 6) for _ in range(TRIES)]
    return [max(few[: 1 + 5 * (n % 2)], key=lambda save: save.count(name.word)) for n, few in enumerate(drawn)]


@each_kind_of_save
def test_with_the_old_names_declared_a_resume_is_whole(book, player):
    text, chance = BOOKS[book], random.Random(0)
    names = names_in(book_of(text))
    for chosen in (names, *(chance.sample(names, len(names) // 2) for _ in range(2))):
        edited = book_of(declared(text, chosen))
        for save in chance.sample(saves(book, player), 3 * TRIES):
            before, after = player.resume(book_of(text), save), player.resume(edited, save)
            assert (before.notices, after.notices) == ((), ())
            assert standing(after) == standing(before)


def held(game):
    """What bears on play to come. The record of moves, and what the table was asked, don't."""
    save, values, seen, _ = standing(game)
    story = save.get("story", save)
    values = {id: value for id, value in values.items() if not id.endswith(" ?")}
    place = save["waiting_at"], story["checkpoint"]["page"], len(save["answers"])
    if story["checkpoint"]["page"] == "@between":
        kept = ("stores", "broken", "banished", "discovered", "unpacked", "granted", "learned", "values", "spent")
        save = {"table": {pile: save.get("table", {}).get(pile) for pile in kept}}
    if game.page == "@between":
        lasting = {re.sub("(zz|aa)_", "", each.id) for each in game.book.variables if each.lasts == "campaign"}
        values, seen = {id: value for id, value in values.items() if id in lasting}, []
    return place, values, seen, story["checkpoint"]["spent"], save.get("table")


def names_it(notices, name):
    said = " ".join(notices)
    assert "@" not in said
    is_a_secret = name.kind == "card" and re.search("out of sight|in a reserve", said)
    # Play that goes back to the start of a turn has lost only that turn.
    return bool(re.search(rf"\b{name.word}\b|Play resumes from|start of that turn", said) or is_a_secret)


def resumed(player, book, save, name):
    """Only a story can be left with nowhere to resume."""
    try:
        return player.resume(book, save)
    except FormatError as refusal:
        assert book.board is None and f"`renamed page {name.word} to" in str(refusal)
        return None


@each_kind_of_save
def test_with_nothing_declared_a_resume_is_whole_or_names_the_loss(book, player):
    original, outcomes = book_of(BOOKS[book]), set()
    for name in names_in(original):
        edited = book_of(renamed(BOOKS[book], [name]))
        for save in some_saves(book, player, name):
            if after := resumed(player, edited, save, name):
                outcomes.add((name.kind, bool(after.notices)))
                if after.notices:
                    assert names_it(after.notices, name) and "`renamed" in " ".join(after.notices), (
                        name,
                        after.notices,
                    )
                    assert player.resume(edited, after.save()).notices == ()
                else:
                    assert held(after) == held(player.resume(original, save)), name
    assert {kind for kind, noticed in outcomes if noticed} >= {"page", "entry", "variable"}
    assert not all(noticed for _, noticed in outcomes)


def traces(game, name):
    """What a game holds of a name that it wouldn't if nothing had touched it."""
    _, values, seen, spent, table = held(game)
    kept = game.book.board.table_keeps if game.book.board else ()
    # A trigger that is removed can't fire again, so its mark is no loss.
    touched = [id for id, value in values.items() if value is True and id not in kept and "fired " not in id]
    return re.search(rf"\b{name.word}\b", json.dumps([touched, seen, spent, table]))


@each_kind_of_save
def test_what_is_removed_is_named_if_the_save_held_it(book, player):
    original, kinds = book_of(BOOKS[book]), set()
    for name in names_in(original):
        edited = removed(BOOKS[book], name)
        for save in some_saves(book, player, name) if edited else ():
            after = resumed(player, edited, save, name)
            kinds.add(name.kind)
            assert after is None or "@" not in " ".join(after.notices)
            if after and traces(player.resume(original, save), name):
                assert names_it(after.notices, name), (name, after.notices)
    assert kinds >= {name.kind for name in names_in(original)}


@pytest.mark.parametrize("book", BOOKS)
def test_javascript_agrees(book, tmp_path):
    text, chance, paths = BOOKS[book], random.Random(1), []
    names = names_in(book_of(text))
    edits = [(book_of(declared(text, names)), chance.sample(saves(book, Game), 3 * TRIES))]
    for name in chance.sample(names, min(len(names), 5 * TRIES)):
        edits += [
            (each, some_saves(book, Game, name)) for each in (book_of(renamed(text, [name])), removed(text, name))
        ]
    for edited, chosen in (edit for edit in edits if edit[0]):
        recorder = Recorder(edited)
        for save in chosen:
            recorder.resume(json.loads(save))
            if "refused" not in recorder.steps[-1]:
                recorder.save()
        paths.append(tmp_path / f"{len(paths)}.json")
        paths[-1].write_text(trace(edited, recorder.steps), encoding="utf-8")
    result = node(FOLDER / "run.mjs", *paths)
    assert result.returncode == 0, result.stdout[result.stdout.find("FAILED") :][:3000] + result.stderr
    assert result.stdout.count("ok ") == len(paths) > 8
