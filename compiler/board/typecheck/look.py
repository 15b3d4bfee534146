"""Lowers how maps look: the terrain of each space, and the palette of each map."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bookc.compiler.board.draft import Draft
from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import syntax as s
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import fold


def with_terrain(
    scope: Scope, map: m.Map, lines: Sequence[tuple[int, s.Phrase]], by_name: Mapping[str, m.Space]
) -> m.Map:
    said: dict[str, tuple[str, m.Place]] = {}
    for line, phrase in lines:
        for word in phrase.get("spaces").items:
            space, at = by_name.get(fold(word.text)), scope.place(line, word.span)
            if space is None:
                scope.unknown(line, word, f"this map has no space `{word.text}`", by_name)
            elif space.id in said:
                message = f"`{word.text}` already has a terrain"
                scope.symbols.duplicate(message, at, said[space.id][1], "Keep one of the two.")
            elif space.id:
                said[space.id] = phrase.get("terrain").text, at
    spaces = (replace(space, terrain=said[space.id][0]) if space.id in said else space for space in map.spaces)
    return replace(map, spaces=tuple(spaces))


def choose_palettes(draft: Draft) -> None:
    """A map takes its own, or else its page's, its comazone's or the book's."""

    def named(phrases: Iterable[m.Phrase]) -> str:
        return next((phrase.name("palette") for phrase in phrases if phrase.row is v.properties.PALETTE), "")

    of_the_book = named(draft.features)
    for page in draft.pages:
        if page.map:
            comazone = draft.cards.get(page.comazone or "")
            of_the_comazone = named(feature.phrase for feature in comazone.features) if comazone else ""
            palette = page.map.palette or named(page.features) or of_the_comazone or of_the_book
            page.map = replace(page.map, palette=palette)
    draft.travel[:] = [replace(map, palette=map.palette or of_the_book) for map in draft.travel]
