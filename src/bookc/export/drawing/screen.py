"""The drawing in parts, for look/map.mjs, which shows a map whose borders and markers change in play."""

from base64 import b64encode
from typing import Any

from bookc.export.drawing.borders import LADDER, OWN_SIGNS, SIGN_SIZE, SIGNS, STYLES, border_sample, signs_of
from bookc.export.drawing.icons import ICONS, icon_svg
from bookc.export.drawing.layout import lay_out, own_signs
from bookc.export.drawing.palettes import palette_of
from bookc.export.drawing.picture import LANDSCAPE, ground_svg
from bookc.export.drawing.svg import document, polygons
from bookc.runtime.model import book as m


def kit() -> dict[str, Any]:
    """What all maps share."""
    corner = -SIGN_SIZE / 2
    return {
        "kinds": {
            kind: {"strokes": style.strokes, "signs": style.signs, "ladderSigns": signs_of(kind, True)}
            for kind, style in STYLES.items()
        },
        "ladder": LADDER,
        "signs": {
            name: {
                "url": _url(document(markup, SIGN_SIZE, SIGN_SIZE, corner, corner)),
                "size": SIGN_SIZE,
                "turns": turns,
            }
            for name, (markup, turns) in SIGNS.items()
        },
        "samples": {name: _url(border_sample(name)) for name in (*STYLES, *OWN_SIGNS, "one way")},
        "icons": {name: _url(icon_svg(name)) for name in ICONS},
    }


def ground(map: m.Map) -> str:
    return ground_svg(map, lay_out(map, LANDSCAPE))


def drawing(map: m.Map, book: m.Book) -> dict[str, Any]:
    """Where things lie on the `ground`."""
    layout, palette = lay_out(map, LANDSCAPE), palette_of(map.palette)
    owns = own_signs(map, (card.id for card in book.card_by_id.values() if card.kind == "border"))
    return {
        "width": layout.width,
        "height": layout.height,
        "paper": palette.paper,
        "ink": palette.ink,
        "owns": [{"id": id, "sign": sign, "title": book.card_by_id[id].title} for id, sign in owns.items()],
        "spaces": [
            {"id": id, "path": polygons(space.rings), "point": space.label_point, "room": space.room}
            for id, space in layout.spaces.items()
        ],
        "borders": [
            {"one": border.one, "other": border.other, "kind": border.kind}
            | {"own": border.own, "oneWay": border.one_way}
            | {"path": path, "ladder": is_ladder, "places": [place._asdict() for place in places]}
            for border, path, is_ladder, places in layout.borders
        ],
    }


def _url(svg: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
