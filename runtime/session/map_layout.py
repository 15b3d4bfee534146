"""How a map stands now: its markers and borders, as far as the story keeps them."""

from typing import TYPE_CHECKING, NamedTuple

from bookc.runtime import vocabulary as v
from bookc.runtime.messages.wording import title_of
from bookc.runtime.model import book as m
from bookc.runtime.model import titles
from bookc.runtime.model.lookup import builtin
from bookc.runtime.session.game import Game
from bookc.runtime.text import bare
from bookc.runtime.vocabulary.markers import STORY_TOKENS, drawn_on, is_there

if TYPE_CHECKING:
    from bookc.runtime.session.engine import Engine

_LOCATION, _SIDE_MISSION = "@location", "side mission"


class SpaceLabel(NamedTuple):
    name: str
    markers: tuple[str, ...]


class Layout(NamedTuple):
    cells: tuple[tuple[str, ...], ...]
    spots: dict[str, SpaceLabel]
    """By letter."""
    borders: dict[frozenset[str], str]
    """The kind, by two letters."""


def of_page(game: Game, page: m.Page, map: m.Map) -> Layout:
    values, markers = game.values, {space.id: list(space.markers) for space in map.spaces}
    for marker, space in drawn_on(page):
        shown = marker not in STORY_TOKENS or is_there(game.book, page, marker, space, values)
        if shown and marker not in markers[space]:
            markers[space].append(marker)
    spots = {
        space.id: SpaceLabel(titles.of_space(game.book, space.id), tuple(markers[space.id])) for space in map.spaces
    }
    kinds = [str(values.get(f"{page.id}.border {bare(b.one)} {bare(b.other)}", b.kind)) for b in map.borders]
    return _layout(map, spots, kinds)


def party_is_on(game: "Game | Engine", map: m.Map) -> bool:
    return any(space.id == game.values.get(_LOCATION) for space in map.spaces)


def of_travel(game: "Game | Engine", map: m.Map) -> Layout:
    values = game.values
    aims = {at.name("page") for card in cards_in_force(game) if (at := card.its(v.properties.AT))}
    spots = {
        space.id: SpaceLabel(
            title_of(space.id, game.book),
            (*space.markers, *["party"] * (space.id == values.get(_LOCATION)), *["mission"] * (space.id in aims)),
        )
        for space in map.spaces
    }
    return _layout(map, spots, [border.kind for border in map.borders])


def cards_in_force(game: "Game | Engine") -> list[m.Card]:
    """The comazone that the party is in, or the missions that it is on."""
    book, values = game.book, game.values
    named = (values.get(id or "") for id in (builtin(book, "comazone"), builtin(book, "mission"), _SIDE_MISSION))
    return [book.card_by_id[id] for id in named if isinstance(id, str) and id in book.card_by_id]


def _layout(map: m.Map, spots: dict[str, SpaceLabel], kinds: list[str]) -> Layout:
    letter = {space.id: space.letter for space in map.spaces}
    pairs = (frozenset((letter[border.one], letter[border.other])) for border in map.borders)
    return Layout(map.cells, {letter[id]: spot for id, spot in spots.items()}, dict(zip(pairs, kinds, strict=True)))
