"""Renames or removes a name in a book's text, and compares games across that edit."""

import json
import random
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.text import bare
from tests.support import check, compiled

BOOKS = {
    name: (Path(__file__).parent / "books" / f"{name}.book").read_text(encoding="utf-8")
    for name in ("story", "comanauts", "aftermath")
}
"""Each name in these is a word that nothing else in its book is, so that renaming is replacing."""
SAVES = [("story", Game), *((name, player) for name in ("comanauts", "aftermath") for player in (Game, Engine))]


class Name(NamedTuple):
    kind: str
    path: str

    @property
    def word(self):
        return bare(self.path)


@cache
def book_of(text):
    return compiled(text)


def names_in(book):
    variables = [each for each in book.variables if not each.at.made and each.id not in book.card_by_id]
    ids = {
        "page": [page.id for page in book.pages if not page.at.made],
        "entry": [entry.id for entry in book.written_entries if bare(entry.id) != "start"],
        "space": [space.id for page in book.pages if page.map for space in page.map.spaces],
        "variable": [each.id for each in variables],
        "value": [f"{each.id}.{value}" for each in variables for value in getattr(each, "values", ())],
        "card": list(book.card_by_id),
    }
    return [Name(kind, id.replace("/", ".")) for kind in ids for id in ids[kind]]


def new_word(word):
    """It sorts elsewhere, and is spoken as two words."""
    return f"{'zz' if word < 'm' else 'aa'}_{word}"


def renamed(text, names):
    words = "|".join(name.word for name in names)
    return re.sub(rf'"[^"]*"|\b({words})\b', lambda found: new_word(found[1]) if found[1] else found[0], text)


def declared(text, names):
    return renamed(text, names) + "".join(f"renamed {kind} {path} to {renamed(path, names)}\n" for kind, path in names)


@cache
def removed(text, name):
    """The book without each line that holds the name, and the block under it; None if that is no book."""
    if name.kind == "value":
        text = re.sub(rf"\b{name.word}, |, {name.word}\b", "", text)
    if space := re.search(rf"space (\w) {name.word}\b", text):
        cell = text.index(space[1], text.rindex("|", 0, space.start()))
        text = f"{text[:cell]}.{text[cell + 1 :]}"
    text = re.sub(rf"^( *)(?! ).*\b{name.word}\b.*\n(?:\1 +.*\n)*", "", text, flags=re.MULTILINE)
    return check(text).book


def saves_of(book, player, seed, answers):
    """One at each question of a random play."""
    game, chance = player(book, seed=seed), random.Random(seed)
    for _ in range(answers):
        if game.question is None:
            return
        yield game.save()
        open_ = [each for each in game.question.answers if each not in ("end campaign", "Accept the loss")] or ["echo"]
        game.answer(chance.choices(open_, [0.1 if str(each).endswith(" lost") else 1 for each in open_])[0])


def standing(game):
    """All that a game holds, with every name as it was before `renamed`."""
    text = json.dumps([json.loads(game.save()), dict(game.values), sorted(game.seen), game.moves], ensure_ascii=False)
    document = json.loads(re.sub("(?i)(zz|aa)[_ ]", "", text))
    save = document[0]
    for holder, key in ((save.get("story", save)["checkpoint"], "seen"), (save.get("story", save), "begun")):
        holder[key].sort()
    save.get("story", save)["checkpoint"]["spent"].sort()
    if "table" in save:
        save["table"]["borders"] = {
            " ".join(sorted(key.split())): kind for key, kind in save["table"]["borders"].items()
        }
    document[2].sort()
    return document
