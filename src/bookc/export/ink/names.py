"""Ink identifiers for a book's names, as near to the writer's as ink allows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable
from itertools import chain, count

_INKS_OWN = """
    true false not and or mod has hasnt return else temp function ref once cycle shuffle stopping
    VAR CONST LIST EXTERNAL INCLUDE TODO END DONE CEILING CHOICE_COUNT FLOAT FLOOR INT MAX MIN POW RANDOM READ_COUNT
    SEED_RANDOM TURNS TURNS_SINCE LIST_ALL LIST_COUNT LIST_INVERT LIST_MAX LIST_MIN LIST_RANDOM LIST_RANGE LIST_VALUE
"""
_MACHINERY = """
    answered ask_number at_the_table candidates chosen_by_chance clamp consider dead_end depart draws_by_hand
    endless_loop expire_campaign expire_comazone expire_game expire_guess expire_turn expire_visit first_time
    half_down half_up lap_limit laps laps_turn leading_option leaving looping next_entry next_page no_upkeep
    offer_number page_defers riddle_matches riddle_verdict roll_dice rolled standing_rules turn_later turn_to turning
    visit_page
"""
RESERVED = frozenset(_INKS_OWN.split() + _MACHINERY.split())
"""The machinery's parameters and labels begin with `_`, which no name from here does."""

# The scripts that ink takes in a name: Latin, Greek, Cyrillic, Armenian, Hebrew, Arabic and Korean.
_ALLOWED = re.compile(
    "[A-Za-z0-9\u0100-\u024f\u0386\u0388-\u03ff\u0400-\u0481\u048a-\u04ff\u0531-\u0556\u0561-\u0587"
    "\u05d0-\u05ea\u0620-\u06d3\uac00-\ud7a3]"
)
_SPELT_OUT = {"ß": "ss", "æ": "ae", "Æ": "Ae", "ø": "o", "Ø": "O", "ð": "d", "Ð": "D", "þ": "th", "Þ": "Th"}
_LONGEST = 60


def identifier(text: str, kind: str) -> str:
    """`kind` is put first where the text alone won't do, as in `page_3`."""
    words = re.findall("[^ ]+", "".join(map(_spelt, unicodedata.normalize("NFC", text))))
    name = "_".join(words)[:_LONGEST].rstrip("_")
    if not name:
        return kind
    # ink takes a stitch named `functional` for a function named `al`.
    return f"{kind}_{name}" if name[0].isdigit() or name.startswith("function") else name


def _spelt(character: str) -> str:
    if not character.isalnum():
        return "" if character in "'’" or unicodedata.category(character)[0] == "M" else " "
    for spelling in (character, _SPELT_OUT.get(character, ""), unicodedata.normalize("NFKD", character)[0]):
        if _ALLOWED.match(spelling):
            return spelling
    return f"u{ord(character):x}"


class Names:
    """Ink lets two knots use one name inside them, but nothing may share the name of a knot or a variable."""

    def __init__(self) -> None:
        self._given: dict[Hashable, str] = {}
        self._global = set(RESERVED)
        self._inside: defaultdict[str, set[str]] = defaultdict(set)
        self._inside_any: set[str] = set()

    def of(self, thing: Hashable, text: str, kind: str, knot: str | None = None) -> str:
        """The same for a thing each time. It is global unless a `knot` is to hold it."""
        if thing not in self._given:
            self._given[thing] = self.fresh(text, kind, knot)
        return self._given[thing]

    def fresh(self, text: str, kind: str, knot: str | None = None) -> str:
        wanted = identifier(text, kind)
        near = self._inside_any if knot is None else self._inside[knot]
        qualified = [] if wanted.startswith(kind) else [f"{wanted}_{kind}"]
        spellings = chain([wanted], qualified, (f"{wanted}_{number}" for number in count(2)))
        name = next(name for name in spellings if name not in self._global and name not in near)
        if knot is None:
            self._global.add(name)
        else:
            near.add(name)
            self._inside_any.add(name)
        return name
