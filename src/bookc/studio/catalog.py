"""What the page looks up in a good build: its pages, maps, cards and variables."""

from bookc.export.drawing import screen
from bookc.export.graph.sources import Sources
from bookc.runtime.errors import BookcError
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup, tree
from bookc.runtime.registry import GAMES
from bookc.runtime.vocabulary.art import all_maps, art_of
from bookc.studio.builds import Build, Json

MOST_LINES = 1_000
_LINES_ABOVE = 200
_OF_THE_RULES = ("prime", "comazone", "insight", "mission", "allowance", "clue")
"""With its dials and purses, the values of a game's own that a writer may choose."""


def catalog_of(build: Build) -> Json:
    book, narrated = build.book, {page["id"]: page for page in build.narration["pages"]}
    game = GAMES.get(book.rules)
    return {
        "build": build.number,
        "rules": book.rules,
        "players": list(game.players) if game else [],
        "game": game and {"hand": game.hand, "fallen": game.fallen, "in_force": game.in_force},
        "pages": [_page(page, narrated.get(page.id, {}), build) for page in book.pages if not page.at.made],
        "travel": [_map(map, build) for map in book.board.travel] if book.board else [],
        "kit": screen.kit() if book.board else None,
        "cards": [_card(card, build) for card in build.narration["cards"]],
        "variables": _variables(book),
    }


def _page(page: m.Page, narrated: Json, build: Build) -> Json:
    return {
        "id": page.id,
        "title": page.title,
        "at": build.place(page.at),
        "entries": [{"id": entry.id, "at": build.place(entry.at)} for entry in page.entries if not entry.at.made],
        "map": page.map and _map(page.map, build, narrated["signs"]),
        "facts": narrated.get("facts", []),
        "rules": narrated.get("rules", []),
    }


def _map(map: m.Map, build: Build, signs: list[Json] | None = None) -> Json:
    markers = {space.id: dict.fromkeys(space.markers) for space in map.spaces}
    for sign in signs or ():
        markers[sign["space"]][sign["marker"]] = None
    return {
        "id": map.id,
        "title": map.title,
        "cells": map.cells,
        "spaces": [
            {"id": each.id, "letter": each.letter, "markers": list(markers[each.id])}
            | ({"title": each.title} if each.title else {})
            for each in map.spaces
        ],
        "borders": [{"one": border.one, "other": border.other, "kind": border.kind} for border in map.borders],
        "sight": [{"space": sight.space, "sees": sight.sees} for sight in map.sight],
        "drawing": screen.drawing(map, build.book),
        "number": all_maps(build.book).index(map),
        "art": [each.at for each in build.pictures].index(art.at) if (art := art_of(map)) else None,
    }


def _card(narrated: Json, build: Build) -> Json:
    card = build.book.card_by_id[narrated["id"]]
    pictures = (each for each in tree.statements(card.text) if isinstance(each, m.Picture))
    return {name: narrated[name] for name in ("id", "kind", "title", "text", "rules", "goal", "clues")} | {
        "aims_at": narrated["at"],
        "at": build.place(card.at),
        "pictures": [
            {"number": build.pictures.index(each), "path": each.path, "description": each.description}
            for each in pictures
        ],
    }


def _variables(book: m.Book) -> list[Json]:
    """Those that a writer may watch and choose. A card's own belong to each copy of it, and so are left out."""
    own: set[str | None] = set()
    if book.rules != "story":
        game = GAMES[book.rules]
        own = {lookup.builtin(book, name) for name in (*_OF_THE_RULES, *game.dials, *game.purses)}
    tables = set(book.board.table_keeps if book.board else ())
    return [
        _variable(variable) | {"secret": variable.id in book.secrets, "of_the_table": variable.id in tables}
        for variable in book.variables
        if variable.id in own or not (variable.at.made or (variable.id in tables and "/" in variable.id))
    ]


def _variable(variable: m.Variable) -> Json:
    shown: Json = {"id": variable.id, "kind": variable.op, "of_the_rules": variable.at.made, "starts": False}
    match variable:
        case m.Counter():
            shown |= {"low": variable.low, "high": variable.high, "starts": variable.starts}
        case m.State():
            shown |= {"values": variable.values, "starts": variable.values[0]}
    if variable.title:
        shown["title"] = variable.title
    return shown


def source_around(build: Build, file: str, line: int) -> Json:
    """Only a file that the compiler read, and as it read it."""
    paths = [path for path, name in build.names.items() if name == file]
    if not paths:
        raise BookcError(f"`{file}` isn't one of the book's files")
    lines = build.lines[file]
    first = max(1, min(line, len(lines)) - _LINES_ABOVE)
    return {"path": paths[0], "first": first, "lines": lines[first - 1 :][:MOST_LINES], "total": len(lines)}


def source_of_page(build: Build, id: str) -> Json:
    page = build.pages.get(id)
    if page is None or page.at.made:
        raise BookcError(f"the book has no page `{id}`")
    lines = Sources(build.project).block(build.project.locate(page.at))
    return {"first": page.at.line, "lines": lines[:MOST_LINES], "total": len(lines)}
