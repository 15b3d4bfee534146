"""A map as the templates see it: its picture, its labels and its legend."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bookc.export.drawing import ICONS, border_sample, icon_svg, map_svg, palette_of
from bookc.export.drawing.borders import STYLES
from bookc.export.drawing.layout import own_signs
from bookc.export.drawing.picture import LANDSCAPE
from bookc.export.pdf.manuscript import Json, Line, Span
from bookc.runtime.model import book as m
from bookc.runtime.text import spoken
from bookc.runtime.vocabulary.art import art_of


class PrintedSpace(NamedTuple):
    name: str
    markers: Sequence[str]
    link: Span | None = None


def drawing(
    map: m.Map, spots: Mapping[str, PrintedSpace], book: m.Book | None = None, aspect: float = LANDSCAPE
) -> Json:
    """`spots` is by the space's id. The book has the titles of its own kinds of border."""
    picture, kinds = map_svg(map, aspect), {border.kind for border in map.borders}
    titles = {id: card.title for id, card in book.card_by_id.items()} if book else {}
    signs = [(kind, style.meaning) for kind, style in STYLES.items() if kind in kinds]
    signs += [(sign, titles.get(own) or spoken(own)) for own, sign in own_signs(map).items()]
    signs += [("one way", "one way")] * any(border.one_way for border in map.borders)
    marked = {marker for spot in spots.values() for marker in spot.markers}
    return {
        "title": map.title or "",
        "columns": len(map.cells[0]),
        "rows": len(map.cells),
        "svg": picture.svg,
        "width": picture.width,
        "height": picture.height,
        "art": Line("picture", [], picture=art) if (art := art_of(map)) else None,
        "palette": palette_of(map.palette)._asdict(),
        "spaces": [
            {"letter": space.letter, "point": drawn.label_point, "room": drawn.room, **spots[space.id]._asdict()}
            for space, drawn in zip(map.spaces, picture.spaces.values(), strict=True)
        ],
        "borders": [{"svg": border_sample(name), "meaning": meaning} for name, meaning in signs],
        "icons": {name: {"svg": icon_svg(name), "meaning": ICONS[name].meaning} for name in ICONS if name in marked},
    }
