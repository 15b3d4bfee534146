"""Reads a map's `canvas` and `shape` lines, and says what is wrong with them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from bookc.compiler.board.analysis.shape_codes import BAD_SHAPE, NEAR_MISS
from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic, label
from bookc.runtime import limits
from bookc.runtime.model import book as m
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.geometry import CANVAS_SIDES

if TYPE_CHECKING:
    from bookc.compiler.board.polygons.plan import Fault, Pair, Plan

Lines = Sequence[tuple[int, s.Phrase]]
Said = Mapping[frozenset[str], tuple[int, s.Phrase]]
"""The line about each pair of spaces."""
_WIDEST_JOIN = 4
"""How far apart `touch` may join two shapes, in lengths of the shortest border."""
_GEOMETRY = Lock()
"""Plans are cached, and GEOS crashes if two threads use one prepared shape."""


class Shapes(NamedTuple):
    canvas: tuple[int, int]
    spaces: tuple[m.Space, ...]
    touching: set[frozenset[str]]
    cells: tuple[tuple[str, ...], ...]
    crossings: list[tuple[str, str, list[frozenset[str]]]]
    """Two spaces, and the borders that a line between them crosses."""
    near_misses: list[Diagnostic]

    def sightlines(self, borders: Sequence[m.Border]) -> tuple[m.Sightline, ...]:
        index = {frozenset((border.one, border.other)): number for number, border in enumerate(borders)}
        return tuple(
            m.Sightline(one, other, tuple(sorted(index[pair] for pair in crossed)))
            for one, other, crossed in self.crossings
        )


def lower_shapes(
    scope: Scope, at: m.Place, canvases: Lines, shapes: Lines, touches: Said, spaces: Mapping[str, m.Space], whole: bool
) -> Shapes | None:
    """None if a mistake leaves the map with no geometry. Unless it is `whole`, one was reported already."""
    earlier = len(scope.symbols.diagnostics)
    canvas = _canvas(scope, at, canvases, whole)
    lines = _shape_lines(scope, shapes, spaces, whole)
    outlines = [_outline(scope, *lines[key], canvas) for key in spaces if key in lines]
    if len(spaces) > limits.SHAPES or (whole and not spaces):
        _refuse(scope, at, f"a map with a canvas needs from 1 to {limits.SHAPES} spaces")
    if not (whole and canvas) or len(scope.symbols.diagnostics) > earlier or len(outlines) < len(spaces):
        return None
    with _GEOMETRY:
        return _measured(scope, canvas, outlines, [lines[key] for key in spaces], touches, spaces)


def _measured(
    scope: Scope,
    canvas: tuple[int, int],
    outlines: list[list[tuple[int, int]]],
    written: Lines,
    touches: Said,
    spaces: Mapping[str, m.Space],
) -> Shapes | None:
    from bookc.compiler.board.polygons import raster, sightlines
    from bookc.compiler.board.polygons.plan import plan_of

    plan = plan_of(tuple(map(tuple, outlines)), canvas)
    if plan.errors:
        scope.symbols.diagnostics += (_worded(scope, plan, fault, written) for fault in plan.errors)
        return None
    ids = [space.id for space in spaces.values()]
    said = {_indices(ids, pair): line for pair, line in touches.items()}
    borders = _overridden(scope, plan, said)
    letters = [space.letter for space in spaces.values()]
    return Shapes(
        canvas,
        tuple(
            replace(space, outline=tuple(number for corner in outline for number in corner), label_point=point)
            for space, outline, point in zip(spaces.values(), outlines, plan.label_points, strict=True)
        ),
        {frozenset((ids[one], ids[other])) for one, other in borders},
        tuple(tuple("." if cell is None else letters[cell] for cell in row) for row in raster.rasterise(plan, borders)),
        [
            (ids[one], ids[other], [frozenset((ids[a], ids[b])) for a, b in crossed])
            for (one, other), crossed in (sightlines.sightlines(plan, borders) if scope.home.page else ())
        ],
        [_worded(scope, plan, fault, written) for fault in plan.doubts if fault.shapes[::-1] not in said],
    )


def _indices(ids: list[str], pair: frozenset[str]) -> "Pair":
    one, other = sorted(map(ids.index, pair))
    return one, other


def _refuse(scope: Scope, at: m.Place, message: str, help: str = "") -> None:
    scope.symbols.diagnostics.append(BAD_SHAPE.at(at, message, help=help))


def _canvas(scope: Scope, at: m.Place, lines: Lines, whole: bool) -> tuple[int, int] | None:
    if not lines:
        if whole:
            _refuse(scope, at, "a map with shapes needs a canvas", "Add its size, as in `canvas 1200 by 800`.")
        return None
    line, phrase = lines[0]
    sides = phrase.get("width"), phrase.get("height")
    for side in sides:
        if side.value not in CANVAS_SIDES:
            message = f"each side of a canvas must be from {CANVAS_SIDES[0]} to {CANVAS_SIDES[-1]}"
            _refuse(scope, scope.place(line, side.span), message, "Only its proportions need match the picture's.")
            return None
    return sides[0].value, sides[1].value


def _shape_lines(
    scope: Scope, shapes: Lines, spaces: Mapping[str, m.Space], whole: bool
) -> dict[str, tuple[int, s.Phrase]]:
    lines: dict[str, tuple[int, s.Phrase]] = {}
    for line, phrase in shapes:
        name = phrase.get("space")
        if (key := fold(name.text)) not in spaces:
            scope.unknown(line, name, f"this map has no space `{name.text}`", spaces, "Give it a `space` line.")
            whole = False
        elif key in lines:
            first = scope.place(lines[key][0], lines[key][1].get("space").span)
            message, help = f"`{name.text}` already has a shape", "A space is one shape. Keep one of the two."
            scope.symbols.duplicate(message, scope.place(line, name.span), first, help)
            whole = False
        else:
            lines[key] = line, phrase
    for key in (key for key in spaces if whole and key not in lines):
        help = f"List its corners, as in `shape {key}: 0 0, 100 0, 100 100, 0 100`."
        _refuse(scope, spaces[key].at, f"`{key}` has no shape", help)
    return lines


def _outline(scope: Scope, line: int, shape: s.Phrase, canvas: tuple[int, int] | None) -> list[tuple[int, int]]:
    """A corner given twice running counts once, so the first may be repeated at the end."""
    points: tuple[s.Point, ...] = shape.get("corners").items
    for point in points:
        if canvas and not (0 <= point.x <= canvas[0] and 0 <= point.y <= canvas[1]):
            help = f"A corner is from 0 to {canvas[0]} across, and then from 0 to {canvas[1]} down."
            _refuse(scope, scope.place(line, point.span), f"the corner {point.x} {point.y} is off the canvas", help)
            break
    corners = [(point.x, point.y) for point in points]
    corners = [
        corner for corner, following in zip(corners, corners[1:] + corners[:1], strict=True) if corner != following
    ]
    if len(corners) < 3:
        name = shape.get("space")
        _refuse(scope, scope.place(line, name.span), f"the shape of `{name.text}` needs at least three corners")
    return corners


def _overridden(scope: Scope, plan: "Plan", said: Mapping["Pair", tuple[int, s.Phrase]]) -> frozenset["Pair"]:
    borders, widest = set(plan.touching), _WIDEST_JOIN * plan.tolerance.least
    for pair, (line, phrase) in said.items():
        (borders.add if phrase.get("touch").text == "yes" else borders.discard)(pair)
        if pair in borders and (distance := round(plan.distance(pair))) > widest:
            ends = " and ".join(f"`{phrase.get(end).text}`" for end in ("one", "other"))
            message = f"{ends} are {distance} apart, and `touch` joins only shapes within {widest} of each other"
            help = "Move them closer" + (
                ", or join them with a kind of your own, as in `border ladder`." if scope.home.page else "."
            )
            _refuse(scope, scope.place(line, phrase.span), message, help)
    return frozenset(borders)


def _worded(scope: Scope, plan: "Plan", fault: "Fault", written: Lines) -> Diagnostic:
    names = [written[index][1].get("space") for index in fault.shapes]
    places = [scope.place(written[index][0], name.span) for index, name in zip(fault.shapes, names, strict=True)]
    one, other, near = names[0].text, names[-1].text, "near {} {}".format(*fault.near)
    touch, _, least = plan.tolerance
    settle = f"Or write `touch {one} {other}: yes`, or `: no`."
    code, message, help = {
        "crossing": (
            BAD_SHAPE,
            f"the outline of `{one}` crosses or touches itself {near}",
            "List the corners in order, going once round the space.",
        ),
        "thin": (BAD_SHAPE, f"`{one}` is a sliver, too thin to stand in", f"Make it at least {least} wide somewhere."),
        "overlap": (
            BAD_SHAPE,
            f"`{one}` overlaps `{other}` {near}",
            f"Give them the same corners along their edge. On this canvas, edges may be out by {touch}.",
        ),
        "inside": (
            BAD_SHAPE,
            f"`{one}` lies inside `{other}`",
            f"A shape can't have a hole. Split `{other}` into two spaces that go round `{one}`.",
        ),
        "gap": (
            NEAR_MISS,
            f"`{one}` and `{other}` aren't neighbours: a gap of {fault.size} parts them {near}",
            f"On this canvas, edges touch if they are within {touch}. Close the gap. {settle}",
        ),
        "short": (
            NEAR_MISS,
            f"`{one}` and `{other}` aren't neighbours: they share only {fault.size} of edge {near}",
            f"On this canvas, a border is at least {least} long. Lengthen it. {settle}",
        ),
        "corner": (
            NEAR_MISS,
            f"`{one}` and `{other}` aren't neighbours: they meet only at a corner {near}",
            f"Give them an edge in common, at least {least} long. {settle}",
        ),
        "crack": (
            NEAR_MISS,
            f"a thin crack between `{one}` and `{other}` {near} belongs to no space, and blocks sight",
            f"Give them the same corners along their edge. On this canvas, edges may be out by {touch}.",
        ),
    }[fault.kind]
    related = tuple(label(place, "the other shape") for place in places[1:])
    return code.at(places[0], message, related=related, help=help)
