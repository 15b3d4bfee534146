"""Whether an event that fits one header fits another: subsumption and disjointness, by the cards that each can name.

It mirrors `_fits` in runtime/table/scripting/triggers.py, and says `MAYBE` whenever only the table knows.
"""

from enum import Enum
from functools import cache

from bookc.compiler.board.draft import Draft, named
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.text import fold

Cards = frozenset[str]

_OWN_DEEDS = (
    v.events.TURN_START,
    v.events.TURN_END,
    v.events.ACT,
    v.events.SCAVENGE,
    v.events.TEST,
    v.events.ROLL,
    v.events.CLARITY_ROLL,
    v.events.DRAW,
    v.events.SPEND,
)
"""Whom these befall is who does them."""
_OF_SEVERAL = (v.events.NEST, v.events.SEARCH)
_MAY_HAVE_NO_DOER = (v.events.MOVE, v.events.ATTACK, v.events.HIT, v.events.WOUND, v.events.DEFEAT, v.events.LOSE)
_BETWEEN_SIDES = (v.events.ATTACK, v.events.HIT)
_OF_THINGS = (v.events.GAIN, v.events.LOSE, v.events.REPAIR)
_ANY_OTHER = "@any other"


class Fit(Enum):
    NEVER, MAYBE, SURELY = range(3)


class Overlap:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.party = frozenset(card.id for card in draft.of_kind(draft.game.figures.removesuffix("s"))) | {"@stand-in"}
        self.enemies = frozenset(card.id for card in draft.of_kind("enemy", "demon"))
        self.others = frozenset(card.id for card in draft.of_kind("figure"))
        self._figures = self.party | self.enemies | self.others
        self._things = frozenset(draft.cards).difference(self._figures) | {_ANY_OTHER}
        self._spaces = {space.id for page in draft.pages if page.map for space in page.map.spaces}
        self._tagged: dict[str, set[str]] = {}
        for card in draft.cards.values():
            for tag in (card.id, *(tags.names("tags") if (tags := card.its(v.properties.TAGS)) else ())):
                self._tagged.setdefault(tag, set()).add(card.id)
        self.fit = cache(self._fit)
        self.surely_named, self.maybe_named = cache(self._surely_named), cache(self._maybe_named)

    def _surely_named(self, name: str) -> Cards:
        side = self.enemies if name == "enemies" else self.party if name in self._party_words else frozenset()
        return side | self._tagged.get(name, set())

    def _maybe_named(self, name: str) -> Cards:
        """A figure also answers to the name of a card that it carries."""
        card, sure = self._draft.cards.get(name), self.surely_named(name)
        if not sure or name in ("this", "bearer", "target", *self._draft.game.statuses):
            return sure | (self.party if name in ("active", "bookkeeper") else self._figures | self._things)
        return sure | self._figures if card and name in self._things else sure

    @property
    def _party_words(self) -> tuple[str, str]:
        return "everyone", self._draft.game.figures

    def is_a_place(self, name: str) -> bool:
        return name in self._spaces or name == "spaces" or self.surely_named(name) <= self._things

    def cards_in(self, event: m.Phrase, slot: str) -> Cards:
        """Those that may be the event's `whom` or `by`."""
        found = self._named_in(event, slot)
        other = "by" if slot == "whom" else "whom"
        if event.row in _BETWEEN_SIDES and event.get("by") and not self._draft.prefers:
            for side in (self.party, self.enemies):
                found -= side if self._named_in(event, other) <= side else set()
        return found

    def _named_in(self, event: m.Phrase, slot: str) -> Cards:
        found = self._universe(event.row, slot)
        for group in _groups(event, slot):
            found &= self.maybe_named(group.name("what"))
        return found

    def _universe(self, row: Row, slot: str) -> Cards:
        if row == v.events.ACT or (row, slot) == (v.events.COMMUNICATE, "whom"):
            return self.enemies
        if slot == "whom" and row in (*_OF_THINGS, v.events.SEARCH):
            return self._things if row in _OF_THINGS else self._things | self.party
        return self._figures if row in (*_MAY_HAVE_NO_DOER, v.events.GAIN) else self.party

    def _fit(self, known: m.Phrase, other: m.Phrase, same_moment: bool = True) -> Fit:
        """Between two moments, figures may have moved, and what they carry may have changed."""
        if known.row != other.row:
            return Fit.NEVER
        if known.row == v.events.CALAMITY:
            return Fit.SURELY if (known.number("number") or 0) >= (other.number("number") or 0) else Fit.MAYBE
        if self._are_apart(known, other, same_moment):
            return Fit.NEVER
        slots = ("whom", "by", "at")
        holds = all(self._holds(known, slot, group, same_moment) for slot in slots for group in other.phrases(slot))
        return Fit.SURELY if holds else Fit.MAYBE

    def _are_apart(self, one: m.Phrase, other: m.Phrase, same_moment: bool) -> bool:
        for slot in ("whom", "by") if one.row not in _OF_SEVERAL else ():
            if (one.get(slot) or other.get(slot)) and self.cards_in(one, slot).isdisjoint(self.cards_in(other, slot)):
                return True
            if same_moment and _exclude_each_other(_filters(one, slot), _filters(other, slot), self._spaces):
                return True
        places = {named(event.get("at")) for event in (one, other)}
        return len(places) == 2 and places <= self._spaces

    def _holds(self, known: m.Phrase, slot: str, group: m.Phrase, same_moment: bool) -> bool:
        name, own = group.name("what"), _groups(known, slot)
        if _narrowing(group) and not (same_moment and any(_narrowing(group) <= _narrowing(each) for each in own)):
            return False
        if any(each.name("what") == name and _narrowing(group) <= _narrowing(each) for each in own):
            return same_moment or name in self._spaces or self.surely_named(name) == self.maybe_named(name)
        if slot == "at" or (slot == "by" and not own and known.row in _MAY_HAVE_NO_DOER):
            return False
        is_their_turn = name == "active" and known.row in (v.events.TURN_START, v.events.TURN_END)
        return is_their_turn or self.cards_in(known, slot) <= self.surely_named(name)


def _groups(event: m.Phrase, slot: str) -> list[m.Phrase]:
    is_either = event.row in _OWN_DEEDS and slot != "at"
    return [*event.phrases("whom"), *event.phrases("by")] if is_either else event.phrases(slot)


def _narrowing(group: m.Phrase) -> set[str]:
    return {fold(each.text) for each in group.phrases("narrowed")} | ({"other"} if group.get("other") else set())


def _filters(event: m.Phrase, slot: str) -> set[tuple[Row, str, bool]]:
    """Each `at` and `with` as its row, what it names, and whether it is denied."""
    return {
        (
            v.groups.AT if each.row is v.groups.AT else v.groups.WITH,
            each.name("of"),
            bool(each.get("not")) or each.row == v.groups.WITHOUT,
        )
        for group in _groups(event, slot)
        for each in group.phrases("narrowed")
        if each.row in (v.groups.AT, v.groups.WITH, v.groups.WITHOUT)
    }


def _exclude_each_other(one: set[tuple[Row, str, bool]], other: set[tuple[Row, str, bool]], spaces: set[str]) -> bool:
    standing_at = {of for row, of, denied in one | other if row == v.groups.AT and of in spaces and not denied}
    return len(standing_at) > 1 or any((row, of, not denied) in other for row, of, denied in one)
