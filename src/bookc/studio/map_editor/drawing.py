"""A map as the editor holds it. A space is known by its letter, which lasts through a rename."""

import unicodedata
from typing import Any, NamedTuple

from bookc.dsl import limits
from bookc.dsl.parsing.grammar import RESERVED
from bookc.dsl.parsing.tokens import is_name_character
from bookc.runtime.errors import BookcError
from bookc.runtime.text import fold
from bookc.studio.builds import Json
from bookc.studio.commands import field

Point = tuple[int, int]
Outline = tuple[Point, ...]

MOST_ITEMS = 2_000
"""In any one list of a request."""
_PAIRS = ("borders", "sight", "touch")


class Space(NamedTuple):
    letter: str
    name: str
    title: str = ""
    markers: tuple[str, ...] = ()
    terrain: str = ""
    outline: Outline = ()


class Between(NamedTuple):
    """What a `border`, `sight` or `touch` line says of two spaces, by their letters."""

    one: str
    other: str
    kind: str
    one_way: bool = False


class Drawing(NamedTuple):
    art: str = ""
    canvas: Point = (1200, 800)
    spaces: tuple[Space, ...] = ()
    borders: tuple[Between, ...] = ()
    sight: tuple[Between, ...] = ()
    touch: tuple[Between, ...] = ()


def as_json(drawing: Drawing) -> Json:
    lists = {name: getattr(drawing, name) for name in ("spaces", *_PAIRS)}
    return drawing._asdict() | {name: [each._asdict() for each in items] for name, items in lists.items()}


def drawing_in(asked: Json) -> Drawing:
    """Raises BookcError for anything that couldn't be written as a map's lines."""
    spaces = tuple(map(_space, items_in(asked, "spaces", dict)))
    letters = {space.letter for space in spaces}
    if len(letters) < len(spaces):
        raise BookcError("two spaces have the same letter")
    names = set()
    for space in spaces:
        if fold(space.name) in names:
            raise BookcError(f"two spaces are named `{space.name}`; give one another name")
        names.add(fold(space.name))
    pairs = (tuple(_between(each, letters) for each in items_in(asked, name, dict)) for name in _PAIRS)
    return Drawing(_text(asked, "art"), _point(asked.get("canvas")), spaces, *pairs)


def items_in(asked: Json, name: str, kind: type) -> list[Any]:
    items: list[Any] = field(asked, name, list)
    if len(items) > MOST_ITEMS or any(type(item) is not kind for item in items):
        raise BookcError(f"the request's `{name}` has over {MOST_ITEMS:,} items, or one of the wrong type")
    return items


def outline_in(asked: Json, name: str = "outline") -> Outline:
    return tuple(map(_point, items_in(asked, name, list)))


def _point(pair: object) -> Point:
    match pair:
        case [int(x), int(y)] if type(x) is type(y) is int and max(abs(x), abs(y)) <= limits.NUMBER:
            return x, y
    raise BookcError(f"a point is two whole numbers, of at most {limits.NUMBER:,}")


def _space(asked: Json) -> Space:
    name, terrain = _word(_text(asked, "name")), _text(asked, "terrain")
    if name.isdecimal() or fold(name) in RESERVED:
        why = "a number" if name.isdecimal() else "a word of the language"
        raise BookcError(f"`{name}` is {why}, so a space can't have it as its name; it may be its title")
    markers = tuple(map(_word, items_in(asked, "markers", str)))
    letter, outline = _text(asked, "letter"), outline_in(asked)
    return Space(_word(letter), name, _text(asked, "title"), markers, terrain and _word(terrain), outline)


def _between(asked: Json, letters: set[str]) -> Between:
    one, other = _text(asked, "one"), _text(asked, "other")
    if not {one, other} <= letters:
        raise BookcError("a border or a line of sight names a space that isn't on the map")
    return Between(one, other, _word(_text(asked, "kind")), field(asked, "one_way", bool))


def _text(asked: Json, name: str) -> str:
    text: str = field(asked, name, str)
    if len(text) > limits.COMMAND_CHARACTERS:
        raise BookcError(f"a {name} is limited to {limits.COMMAND_CHARACTERS:,} characters")
    return unicodedata.normalize("NFC", " ".join(text.replace("\ufeff", "").splitlines()))


def _word(text: str) -> str:
    if not text or not all(map(is_name_character, text)):
        raise BookcError(f"`{text}` can't be a name: a name is made of letters, digits and `_`")
    return text
