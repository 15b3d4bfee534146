"""The picture of a card or a piece that has no `art`: a subject before a backdrop, both seeded by its title."""

import colorsys
import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from bookc.export.pdf.chance import drawn
from bookc.export.pdf.manuscript import Json
from bookc.export.pieces.glyphs import Glyph, Paints, called_up, glyphs, painted, svg

_Dice = Callable[..., int]
_FOES = ("enemy", "demon")
_PEOPLE = ("avatar", "figure")
_USUAL = {
    "status": "spiral bolt hourglass plaster weight drop eye", "environment": "cloud moon leaf",
    "comazone": "moon door eye hourglass house key", "totem": "medal gem ring", "sheet": "badge",
    "mission": "flag compass paper", "ability": "bolt star shield feather", "influence": "heart speech star medal",
    "encounter": "claws eye", "discovery": "compass magnifier gem", "vehicle": "wagon", "structure": "house",
    "border": "door",
}  # fmt: skip
"""What a card of each kind may show when none of its words calls up a drawing."""
_WIDTH, _HEIGHT = 160, 120
_ATTEMPTS = 24
# Hue and saturation.
_FURS = ((28, 0.4), (18, 0.5), (38, 0.3), (220, 0.1), (30, 0.08))
_SUITS = {
    "red": (4, 0.66), "green": (130, 0.42), "blue": (213, 0.6), "yellow": (45, 0.85), "purple": (278, 0.42),
    "orange": (25, 0.8), "teal": (180, 0.45), "white": (40, 0.12), "black": (250, 0.08),
}  # fmt: skip


def _colour(hue: float, saturation: float, lightness: float) -> str:
    channels = colorsys.hls_to_rgb(hue % 360 / 360, lightness, saturation)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


class Illustrator:
    """Draws a book's cards in turn. One that would look like an earlier one of its kind is seeded again."""

    def __init__(self) -> None:
        self._hues: dict[tuple[object, ...], list[int]] = defaultdict(list)
        """By kind, and by kind and subject."""

    def draw(self, kind: str, title: str, hints: Sequence[str] = (), prose: str = "") -> Json:
        """`hints` are more words for what it is, such as its species, its tags and its slot. Prose comes last."""
        tries = []
        for attempt in range(_ATTEMPTS):
            dice: _Dice = partial(_roll, title, attempt)
            hue, (parts, stands) = dice(360, "hue"), _subject(kind, [title, *hints], prose, dice)
            subject = (kind, *(layer for part in parts for layer in part.layers))
            apart = min(_apart(hue, self._hues[subject]) / 90, _apart(hue, self._hues[kind,][-8:]) / 20, 1)
            tries.append(((not self._hues[subject], apart), dice, parts, stands, subject))
            if tries[-1][0] == (True, 1):
                break
        _, dice, parts, stands, subject = max(tries, key=lambda each: each[0])
        hue = dice(360, "hue")
        self._hues[subject].append(hue)
        self._hues[kind,].append(hue)
        return {
            "backdrop": _backdrop(hue, 0.42, 0.4 if kind in _FOES else 0.62, dice),
            "subject": painted(parts, _paints(kind, parts[0] in glyphs()["animals"].values(), hue, dice)),
            "stands": stands,
            "tint": _colour(hue, 0.45, 0.34),
        }


def _apart(hue: int, others: Sequence[int]) -> int:
    return min((abs((hue - other + 180) % 360 - 180) for other in others), default=180)


def _paints(kind: str, is_animal: bool, hue: int, dice: _Dice) -> Paints:
    other, dark = hue + 140 + dice(80, "other"), _colour(hue, 0.4, 0.11)
    eye = "#ffe36e" if kind in _FOES else dark
    if is_animal:
        fur = _colour(*_FURS[dice(len(_FURS), "fur")], (0.34 if kind in _FOES else 0.56) + dice(20, "shade") / 100)
        return Paints(fur, _colour(10 + dice(35, "skin"), 0.6, 0.62), dark, eye)
    if kind in _FOES:
        return Paints(_colour(other, 0.24, 0.36), _colour(hue + 40, 0.62, 0.6), dark, eye)
    if kind in _PEOPLE:
        skin = _colour(26, 0.5, 0.52 + dice(36, "skin") / 100)
        return Paints(_colour(other, 0.45, 0.48), _colour(other + 60, 0.58, 0.58), dark, eye, skin)
    return Paints(_colour(26 + dice(22, "brass"), 0.62, 0.66), _colour(other, 0.58, 0.58), dark, eye)


def symbol(glyph: str, suit: str) -> Json:
    """For a card or a token of the rules' own, whose colour means something."""
    hue, saturation = _SUITS[suit]
    lightness = {"black": 0.24, "white": 0.8}.get(suit, 0.52)
    dark = _colour(hue, saturation, 0.12)
    paints = Paints(_colour(hue, saturation, 0.86), _colour(hue, saturation, 0.6), dark, dark)
    groups = glyphs()
    parts = [groups["things"][glyph]] if glyph != "child" else _person("scarf", "calm", "knitted")
    return {
        "backdrop": _backdrop(hue, saturation, lightness, partial(_roll, suit, 0), _rays),
        "subject": painted(parts, paints),
        "stands": glyph == "child",
        "tint": _colour(hue, saturation, min(lightness, 0.36)),
    }


def _roll(title: str, attempt: int, below: int, *purpose: object) -> int:
    return drawn(below, title, attempt, *purpose)


def _person(coat: str, face: str, hat: str) -> list[Glyph]:
    return [glyphs()["coats"][coat], glyphs()["faces"][face], glyphs()["hats"][hat]]


def _subject(kind: str, phrases: Sequence[str], prose: str, dice: _Dice) -> tuple[list[Glyph], bool]:
    """Its parts, and whether it stands on the picture's foot."""

    def any_of(*groups: str) -> list[Glyph]:
        return [list(glyphs()[group].values())[dice(len(glyphs()[group]), group)] for group in groups]

    if kind in (*_FOES, *_PEOPLE, "character"):
        if animal := called_up("animals", phrases):
            return [animal], True
        if kind == "figure" and (thing := called_up("things", phrases)):
            return [thing], False
        if kind == "character":
            return [glyphs()["animals"]["mouse"]], True
        return any_of("crests", "bodies", "stares") if kind in _FOES else any_of("coats", "faces", "hats"), True
    if kind == "encounter" and (animal := called_up("animals", [*phrases, prose])):
        return [animal], True
    if thing := called_up("things", [*phrases, *re.split(r"[.!?]", prose)]):
        return [thing], False
    usual = _USUAL.get(kind, "").split()
    return [glyphs()["things"][usual[dice(len(usual), "thing")]] if usual else _sigil(dice)], False


def _sigil(dice: _Dice) -> Glyph:
    """A badge for what no word explains."""

    def star(points: int, outer: int, inner: int) -> str:
        corners = (_polar(50, 50, (outer, inner)[n % 2], 180 * n / points) for n in range(2 * points))
        return "M" + "L".join(corners) + "Z"

    points = 3 + dice(6, "points")
    return Glyph(
        [f"m {star(points, 46, 22 + dice(14, 'waist'))}", f"a {star(points, 17, 24 - dice(14, 'core'))}", "w (50 50 6)"]
    )


def _polar(x: float, y: float, radius: float, degrees: float) -> str:
    return f"{x + radius * math.sin(math.radians(degrees)):.1f} {y - radius * math.cos(math.radians(degrees)):.1f}"


def _backdrop(
    hue: int, saturation: float, lightness: float, dice: _Dice, sky: Callable[[_Dice], str] | None = None
) -> str:
    def shade(turn: int, lighter: float) -> str:
        return _colour(hue + turn, saturation, min(0.95, max(0.08, lightness + lighter)))

    skies, grounds = (_rays, _rings, _stars, _stripes), (_hills, _peaks, _roofs, _waves, _pines)
    pattern, ground = (sky or skies[dice(len(skies), "sky")])(dice), grounds[dice(len(grounds), "ground")]
    layers = [
        (f"M0 0H{_WIDTH}V{_HEIGHT}H0Z", shade(0, 0)),
        (pattern, shade(8, 0.08)),
        (_disc(80, 60, 40), shade(16, 0.24)),
    ]
    if sky is None:
        layers += [
            (f"M0 {_HEIGHT}{ground(dice, level)}V{_HEIGHT}Z", shade(-turn, -darker))
            for level, turn, darker in ((80, 10, 0.12), (98, 20, 0.23))
        ]
    return svg(
        "".join(f'<path d="{path}" fill="{fill}" fill-rule="evenodd"/>' for path, fill in layers), _WIDTH, _HEIGHT
    )


def _disc(x: int, y: int, radius: int) -> str:
    half = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius} {y}{half} {2 * radius} 0{half} {-2 * radius} 0Z"


def _rays(dice: _Dice) -> str:
    count = 10 + 2 * dice(4, "rays")
    edges = [_polar(80, 60, 110, 180 * (n - 0.5) / count) for n in range(2 * count)]
    return "".join(f"M80 60L{one}L{other}Z" for one, other in zip(edges[::2], edges[1::2], strict=True))


def _rings(dice: _Dice) -> str:
    step = 8 + dice(5, "rings")
    return "".join(_disc(80, 60, radius) for radius in range(40 + step, 110, step))


def _stars(dice: _Dice) -> str:
    places = ((dice(_WIDTH, "x", n), dice(84, "y", n), 2 + dice(4, "size", n)) for n in range(26))
    return "".join(f"M{x} {y - r}q0 {r} {r} {r}q{-r} 0 {-r} {r}q0 {-r} {-r} {-r}q{r} 0 {r} {-r}Z" for x, y, r in places)


def _stripes(dice: _Dice) -> str:
    step, lean = 14 + dice(10, "stripes"), 60 * (dice(3, "lean") - 1)
    return "".join(f"M{x} 0h{step // 2}l{lean} {_HEIGHT}h{-step // 2}Z" for x in range(-60, _WIDTH + 60, step))


def _hills(dice: _Dice, level: int) -> str:
    return f"V{level}" + "".join(
        f"Q{x + 27} {level + (-1) ** n * -dice(26, level, x)} {x + 54} {level}"
        for n, x in enumerate(range(0, _WIDTH, 54))
    )


def _peaks(dice: _Dice, level: int) -> str:
    return f"V{level}" + "".join(
        f"L{x + 8 + dice(16, x, level)} {level - 6 - dice(20, level, x)}L{x + 32} {level + 4}"
        for x in range(0, _WIDTH, 32)
    )


def _roofs(dice: _Dice, level: int) -> str:
    return "".join(
        f"V{level + 6 - dice(24, level, x)}l8 {-(pitch := 7 * dice(2, x, level))}l8 {pitch}"
        for x in range(0, _WIDTH, 16)
    )


def _waves(dice: _Dice, level: int) -> str:
    width = 16 + dice(12, level)
    return f"V{level - 4}" + f"q{width / 2:g} 12 {width} 0" * (_WIDTH // width + 1)


def _pines(dice: _Dice, level: int) -> str:
    return f"V{level + 4}" + "".join(
        f"h2l6 {-(tall := 10 + dice(20, level, x))}l6 {tall}" for x in range(0, _WIDTH, 14)
    )
