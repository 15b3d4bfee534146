"""The small drawings of `static/glyphs.toml`, as SVG."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_CIRCLE = re.compile(r"\(([\d.]+) ([\d.]+) ([\d.]+)\)")


class Glyph(NamedTuple):
    layers: list[str]
    words: str = ""


class Paints(NamedTuple):
    main: str
    accent: str
    dark: str
    eye: str
    white: str = "#fffaf0"


@cache
def glyphs() -> dict[str, dict[str, Glyph]]:
    """By group, and then by name."""
    groups = tomllib.loads(files(__package__).joinpath("static", "glyphs.toml").read_text(encoding="utf-8"))
    return {group: {name: Glyph(**glyph) for name, glyph in members.items()} for group, members in groups.items()}


def called_up(group: str, phrases: Iterable[str]) -> Glyph | None:
    """The first phrase that names a glyph decides, by its last such word: in "Goat Bell", the bell."""
    by_word = {word: glyph for glyph in glyphs()[group].values() for word in glyph.words.split()}
    for phrase in phrases:
        # What follows "of" or "to" only qualifies the noun.
        for part in re.split(r" (?:of|to|for|in|with) ", phrase.lower()):
            for word in reversed(re.findall(r"\w+", part)):
                if glyph := by_word.get(word) or by_word.get(word.removesuffix("s")):
                    return glyph
    return None


def svg(body: str, width: int = 100, height: int = 100) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">{body}</svg>'


def painted(parts: Iterable[Glyph], paints: Paints) -> str:
    layers = "".join(_layer(layer, paints) for glyph in parts for layer in glyph.layers)
    outline = f'stroke="{paints.dark}" stroke-width="2.4" stroke-linejoin="round" stroke-linecap="round"'
    return svg(f'<g fill="none" {outline}>{layers}</g>')


def _layer(layer: str, paints: Paints) -> str:
    paint, _, path = layer.partition(" ")
    path = _CIRCLE.sub(_circle, path)
    fills = {"m": paints.main, "a": paints.accent, "w": paints.white, "d": paints.dark, "e": paints.eye}
    if paint[0] == "t":
        drawn = f'<path d="{path}" stroke-width="9.5"/><path d="{path}" stroke-width="5" stroke="{paints.main}"/>'
    else:
        drawn = f'<path d="{path}" fill="{fills.get(paint[0], "none")}"/>'
    return drawn + (f'<g transform="matrix(-1 0 0 1 100 0)">{drawn}</g>' if paint.endswith("*") else "")


def _circle(found: re.Match[str]) -> str:
    x, y, r = map(float, found.groups())
    return f"M{x - r:g} {y:g}a{r:g} {r:g} 0 1 0 {2 * r:g} 0a{r:g} {r:g} 0 1 0 {-2 * r:g} 0Z"
