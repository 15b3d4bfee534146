"""Board books of the boxed games' size and beyond, made of renamed copies of the shipped comazones and missions.

The shipped books are clean, and a copy shares with the rest only what its shape says, which never shuts a way for
good. So the planted fault, marked with `# expect:`, is a faulty book's only error.
"""

import re
import string
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.source import block, expect, expected_errors, require_at_least, text_of

Fault = Literal["soft-lock", "missable-goal"]

_BOOKS = Path(__file__).resolve().parent.parent / "books"
_ZONES = ("sugar_ward", "quiet_carriage", "glass_academy", "long_table", "first_person", "under_sarv")
_MISSIONS_A_COPY = 6
_LETTERS = string.ascii_lowercase + string.ascii_uppercase + string.digits + "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþ"


class Campaign(NamedTuple):
    book: str
    packs: tuple[str, ...] = ()

    @property
    def errors(self) -> list[tuple[int, str]]:
        """The line and code of each that it holds."""
        return [error for text in (self.book, *self.packs) for error in expected_errors(text)]

    def write(self, folder: Path) -> list[str]:
        """Returns the arguments that name it to a command."""
        folder.mkdir(parents=True, exist_ok=True)
        arguments: list[str] = []
        for number, text in enumerate((self.book, *self.packs)):
            path = folder / (f"pack_{number}.book" if number else "book.book")
            path.write_text(text, encoding="utf-8")
            arguments += ["--with", str(path)] if number else [str(path)]
        return arguments


def comanauts(
    comazones: int, fault: Fault | None = None, *, target: int | None = 2, sharing: bool = False, packs: bool = False
) -> Campaign:
    """With no `target`, the campaign is as long as the rules make it. The soft-lock is in the last Sugar Ward.

    With `sharing`, each comazone tests a flag and a quest item that the one before it gives, and all move one counter.
    """
    require_at_least(len(_ZONES), comazones=comazones)
    if fault == "missable-goal":
        raise ValueError("a Comanauts book has no goals to miss")
    header = _shipped("comanauts", "book")
    header = _swapped(header, "  setting campaign_target 2\n", f"  setting campaign_target {target}\n" * bool(target))
    cards = _shipped("comanauts", "avatars", "enemies", "items", "sheets", "statuses")
    for number, zone in enumerate(_ZONES):
        cards = _renamed(cards, _declared_in(_shipped("comanauts", zone)), number)
    common = [header, cards]
    if sharing:
        common.append(text_of(["counter unease 0..3", *(line for n in range(comazones) for line in _keepsake(n))]))
    zones = []
    for number in range(comazones):
        text = _shipped("comanauts", _ZONES[number % len(_ZONES)])
        if fault and number == (comazones - 1) // len(_ZONES) * len(_ZONES):
            # The last page has no exit, and only the word brings out its demon.
            swallow = expect('  on action "Swallow the word" at screens if has bitter_word', fault)
            text += text_of([swallow, "    lose bitter_word"])
        if sharing:
            text = _swapped(text, "\n  on threat\n", f"\n{text_of(_errand(number, comazones))}  on threat\n")
        zones.append(_renamed(text, _declared_in(text), number))
    return _bound(common, zones, len(_ZONES) if packs else comazones, "The Rest of the Sentence")


def _keepsake(number: int) -> list[str]:
    return [f"flag rumour_{number} lasts campaign", *block(f'item keepsake_{number} "Keepsake {number}"', "quest")]


def _errand(number: int, comazones: int) -> list[str]:
    before = (number - 1) % comazones
    lines = [
        *block('on action "Look about"', f"set rumour_{number}", f"gain keepsake_{number}", "raise unease"),
        *block(
            f'on action "Hand it over" if has keepsake_{before} and rumour_{before}',
            f"lose keepsake_{before}",
            *block("if unease >= 2", "gain insight"),
            "lower unease",
        ),
    ]
    return [f"  {line}" for line in lines]


def aftermath(
    missions: int,
    fault: Fault | None = None,
    *,
    one_map: bool = False,
    chained: bool = False,
    spread: bool = False,
    packs: bool = False,
) -> Campaign:
    """Each copy has six missions and ten locations, on a travel map of its own or beside the last on `one_map`.

    A `chained` copy opens with the discovery that ends the one before. The goals are the first copy's, or are `spread`
    over all. The soft-lock is in the last copy, and the missable goal in the last that has goals.
    """
    copies, left = divmod(missions, _MISSIONS_A_COPY)
    if left or not 0 < copies <= (len(_LETTERS) // 10 if one_map else copies) or (one_map and packs):
        raise ValueError(f"{missions} missions don't make a book of this shape")
    header, travel, opening = re.split(r"(?m)^(?=travel |# Every exit)", _shipped("aftermath", "book"))
    header, flags = re.split(r"(?m)^(?=# These two)", header)
    home, colony = re.split(r"(?m)^(?=page colony_phase)", _shipped("aftermath", "colony"))
    colony = re.sub(r"(?s)    # Quest items last.*lose old_penny\n", "", colony)
    cards = _shipped("aftermath", "cards/discoveries", "cards/characters")
    places = _shipped("aftermath", *sorted(f"places/{path.stem}" for path in _BOOKS.glob("aftermath/places/*.book")))
    own = flags + home + _shipped("aftermath", "missions") + places + _only(cards, "discovery")
    heroes = _only(cards, "character")
    names = _declared_in(own + travel + heroes)
    if spread:
        header += f"  setting goal_target {4 * copies}\n"
    # The colony's page can't name a pack's quest items, so each copy puts away its own.
    own = _swapped(
        own, "  on failure\n    > You ring", "  on mission end: lose bicycle_lamp\n  on failure\n    > You ring"
    )
    common = [
        header + _renamed(opening + colony, names, 0),
        _only(cards, "structure", "vehicle", "ability", "influence"),
        _shipped("aftermath", "cards/encounters", "cards/enemies", "cards/items", "cards/statuses"),
        _side_by_side(travel, copies) if one_map else "",
    ]
    parts = []
    for number in range(copies):
        text = own + travel * (not one_map) + heroes * (spread or not number)
        if fault and number == (copies - 1 if spread or fault == "soft-lock" else 0):
            text = _with_bolted_hatch(text) if fault == "soft-lock" else _with_lost_suitcase(text)
        text = _renamed(text, names, number)
        if chained and number:
            text = _swapped(text, "  allowance 4\n", f"  allowance 4\n  available if has the_marl_voles_{number - 1}\n")
        if one_map:
            text = re.sub(r"(?m)^  allowance \d+$", f"  allowance {8 + 5 * number}", text)
        parts.append(text)
    return _bound(common, parts, 1 if packs else copies, "Till Called For")


def _with_bolted_hatch(text: str) -> str:
    """The hatch is the buffet's only exit."""
    bolt = expect('  on action "Bolt the hatch" at hatch', "soft-lock")
    trap = text_of(["  flag bolted lasts visit", bolt, "    set bolted", "  on exit hatch if not bolted: read move_on"])
    return _swapped(text, "  on exit hatch: read move_on\n", trap)


def _with_lost_suitcase(text: str) -> str:
    """A goal needs the engine that is in it."""
    drop = expect('  on action "Push the case over the edge" at suitcase', "missable-goal")
    lock = '  on action "Try the lock" at suitcase repeat if not has tin_engine'
    lines = ["  flag case_lost lasts campaign", drop, "    set case_lost", f"{lock} and not case_lost"]
    return _swapped(text, f"{lock}\n", text_of(lines))


def _side_by_side(travel: str, copies: int) -> str:
    rows = [row.split() for row in re.findall(r"(?m)^  \| (.*)$", travel)]
    spaces = re.findall(r"(?m)^  space (\w) (\w+)", travel)

    def letter(cell: str, number: int) -> str:
        return cell if cell == "." else _LETTERS[number * len(spaces) + _LETTERS.index(cell)]

    grid = ["| " + " ".join(letter(cell, number) for number in range(copies) for cell in row) for row in rows]
    named = [f"space {letter(cell, number)} {page}_{number}" for number in range(copies) for cell, page in spaces]
    return text_of(block('travel the_line "The Line"', *grid, f"{named[0]}: start", *named[1:]))


def _bound(common: list[str], parts: list[str], in_the_book: int, title: str) -> Campaign:
    """The parts that aren't in the book are a pack each."""
    packs = (
        text_of(block(f'pack extra_{number} "Extra {number}"', f'for "{title}"')) + part
        for number, part in enumerate(parts[in_the_book:], 1)
    )
    return Campaign("\n".join([*common, *parts[:in_the_book]]), tuple(packs))


def _shipped(book: str, *files: str) -> str:
    text = "".join((_BOOKS / book / f"{name}.book").read_text(encoding="utf-8") + "\n" for name in files)
    # A generated book is one file, with no pictures beside it.
    return re.sub(r'(?m)^ +art ".*"\n', "", text)


def _only(text: str, *kinds: str) -> str:
    return "".join(part for part in re.split(r"(?m)^(?=\w)", text) if part.partition(" ")[0] in kinds)


def _declared_in(text: str) -> list[str]:
    """At the top level."""
    return re.findall(r"(?m)^(?!promise)[a-z]+ (\w+)", text)


def _renamed(text: str, names: Iterable[str], number: int) -> str:
    """Prose, comments and quotations are left alone, but for the titles that players choose among."""
    word = re.compile(rf'(?m)"[^"\n]*"|(?:^ *[>#]|: >).*|\b({"|".join(names)})\b')
    text = word.sub(lambda found: f"{found[1]}_{number}" if found[1] else found[0], text)
    return re.sub(r'(?m)^((?:comazone|totem|mission|page|character) \w+ "[^"]*)"', rf'\1 {number}"', text)


def _swapped(text: str, old: str, new: str) -> str:
    if old not in text:
        raise ValueError(f"the shipped book no longer has {old!r}")
    return text.replace(old, new, 1)


class Shape(NamedTuple):
    build: Callable[[int, Fault | None], Campaign]
    unit: str
    sizes: tuple[int, ...]
    faults: tuple[Fault, ...]


def _of_comazones(build: Callable[[int, Fault | None], Campaign]) -> Shape:
    return Shape(build, "comazones", (11, 33, 60), ("soft-lock",))


def _of_missions(build: Callable[[int, Fault | None], Campaign]) -> Shape:
    return Shape(build, "missions", (12, 24, 42), ("soft-lock", "missable-goal"))


CAMPAIGNS = {
    "short": _of_comazones(comanauts),
    "long": _of_comazones(partial(comanauts, target=None)),
    "sharing": _of_comazones(partial(comanauts, target=None, sharing=True)),
    "dream-packs": _of_comazones(partial(comanauts, packs=True)),
    "apart": _of_missions(aftermath),
    "one-map": _of_missions(partial(aftermath, one_map=True)),
    "spread": _of_missions(partial(aftermath, spread=True)),
    "chained": _of_missions(partial(aftermath, chained=True, spread=True)),
    "one-map-chained": _of_missions(partial(aftermath, one_map=True, chained=True, spread=True)),
    "mission-packs": _of_missions(partial(aftermath, packs=True)),
}
