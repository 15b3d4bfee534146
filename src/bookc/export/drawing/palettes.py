"""The colours of a map."""

from typing import NamedTuple


class Palette(NamedTuple):
    """Each colour is `#rrggbb`."""

    paper: str
    """Light, for labels and for spaces with no terrain."""
    ink: str
    accent: str
    """Dark enough for words on `paper`."""
    backdrop: str
    """Behind the spaces."""
    light: str
    """What falls on every terrain."""
    strength: float
    """How much of a terrain's colour is the light's, from 0 to 1."""
    motif: str
    """What the backdrop is strewn with."""

    def lit(self, colour: str) -> str:
        return mix(colour, self.light, self.strength)


PALETTES = {
    "parchment": Palette("#f8f0dc", "#33261c", "#8a4420", "#b9a47c", "#ecd9ac", 0.16, "hatching"),
    "meadow": Palette("#f8f6e2", "#22301f", "#3c6a2b", "#587a50", "#f1eeb0", 0.12, "tufts"),
    "forest": Palette("#f0f1dc", "#18261e", "#2c5f42", "#27453a", "#a8c496", 0.18, "tufts"),
    "autumn": Palette("#fbf0da", "#35200f", "#9a4715", "#80502e", "#f2bb6b", 0.18, "tufts"),
    "desert": Palette("#fdf3dc", "#3d2616", "#a1501c", "#cf9a5c", "#fadb9c", 0.22, "hatching"),
    "sea": Palette("#f1f6ee", "#132b36", "#17627a", "#2b6273", "#b4e0db", 0.16, "waves"),
    "frost": Palette("#f6fafd", "#1e2d42", "#34618f", "#839fba", "#dcebfa", 0.26, "stars"),
    "dusk": Palette("#fbeee6", "#2c1c33", "#853c6b", "#5b4268", "#eeb2a5", 0.2, "curls"),
    "night": Palette("#eceff8", "#141830", "#3e4a99", "#1f274b", "#8f9fdd", 0.24, "stars"),
    "ember": Palette("#fbecdc", "#2a1412", "#a3321c", "#4c2320", "#f19b62", 0.2, "curls"),
    "rust": Palette("#f3ede0", "#25211e", "#92461f", "#504c47", "#cdb08c", 0.18, "hatching"),
    "candy": Palette("#fff5f4", "#43223d", "#ad3170", "#d68fab", "#ffd6e2", 0.24, "curls"),
}


def palette_of(name: str) -> Palette:
    return PALETTES.get(name, PALETTES["parchment"])


def mix(colour: str, other: str, share: float) -> str:
    """With that share of the other."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()
