"""Turns whatever the story would need to know about the table into questions, whose answers it holds as guesses."""

from collections.abc import Callable
from dataclasses import replace

from bookc.compiler.board.draft import Draft, made
from bookc.compiler.board.expand.builder import Builder, Hidden, is_true
from bookc.compiler.board.expand.map_state import Door, MapState
from bookc.runtime import vocabulary as v
from bookc.runtime.messages.spelling import spell
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import bare, fold
from bookc.runtime.vocabulary.kinds import Quantity

_UNASKED = "@unasked"
_SIX_SIDED = (1, 2, 3, 4, 5, 6)

StoryAtom = Callable[[m.Condition], m.Condition | None]
"""The story's own form of an atom that it keeps in its own way, such as a border."""


class Guesses:
    """Rewrites one statement's expressions. `take` then gives the questions to ask ahead of it."""

    def __init__(self, draft: Draft, hidden: Hidden, page: str, story_atom: StoryAtom, doors: MapState | None) -> None:
        self.draft, self.hidden, self.page, self.story_atom = draft, hidden, page, story_atom
        self._doors = doors
        self._variables = {variable.id: variable for variable in draft.variables}
        self._asks: dict[str, m.Statement] = {}

    def take(self, only_if: m.Condition | None = None) -> list[m.Statement]:
        asks, self._asks = list(self._asks.values()), {}
        if not asks or only_if is None or is_true(only_if) or self.reads_a_secret(only_if):
            return asks
        return [Builder(asks[0].at).when(only_if, *asks)]

    def reads_a_secret(self, condition: m.Condition) -> bool:
        """No question may wait on such a condition, since being asked would tell players that it holds."""
        return any(id in self._variables and self._variables[id].secret for id in tree.variables_in(condition))

    def condition(self, condition: m.Condition) -> m.Condition:
        match condition:
            case m.Not():
                return replace(condition, condition=self.condition(condition.condition))
            case m.All() | m.AnyOf():
                return replace(condition, conditions=tuple(map(self.condition, condition.conditions)))
            case m.Compare():
                return replace(
                    condition,
                    left=self.value(condition.left, condition.at),
                    right=self.value(condition.right, condition.at),
                )
        if door := self._door_in(condition):
            earlier = set(self._asks)
            rewritten = self.condition(door.condition)
            for variable in self._asks.keys() - earlier:
                self._asks[variable] = Builder(condition.at).when(door.worth_asking, self._asks[variable])
            return rewritten
        if own := self.story_atom(condition):
            return own
        if not self.needs_the_table(condition):
            return condition
        if isinstance(condition, m.Is):
            return replace(condition, variable=self.state(condition.variable, condition.at))
        key = fold(spell(condition))
        return m.Is(
            self._ask(
                key, self.hidden.state(f"{key} ?", (_UNASKED, "no", "yes"), "guess", self.page), condition, condition.at
            ),
            "yes",
            condition.at,
        )

    def value(self, value: m.Value, at: m.Place) -> m.Value:
        match value:
            case m.Sum():
                return m.Sum(tuple(self.value(term, at) for term in value.terms))
            case m.Times() | m.Half():
                return replace(value, value=self.value(value.value, at))
            case m.Phrase():
                assert isinstance(value.row, Quantity)
                return self._number(fold(value.text), *self._span(value, value.row), value, at)
            case m.Count() if value.variable in self.draft.table_keeps:
                counter = self._variables[value.variable]
                assert isinstance(counter, m.Counter)
                return self._number(fold(bare(counter.id)), counter.low, counter.high, value, at, counter.id)
        return value

    def _span(self, value: m.Phrase, row: Quantity) -> tuple[int, int]:
        """A die or a card shows only its own faces, unless the book sets or doubles one."""
        draft = self.draft
        is_unaltered = row is v.rolls.SHOWN and draft.rows_used.isdisjoint((v.rolls.SET, v.rolls.DOUBLE))
        if not (is_unaltered or row in (v.hands.CARD_IN_HAND, v.hands.PREVIOUS, v.hands.LAST_ASIDE, v.rolls.FIRST)):
            return row.smallest, row.largest
        is_a_die = value.name("what") == "die"
        faces = draft.settings.get("resolution_die" if is_a_die else "card_values", _SIX_SIDED)
        assert isinstance(faces, tuple)
        stand_ins = (card.its(v.properties.PLAYS_AS) for card in draft.cards.values() if not is_a_die)
        values = [0, *faces, *(said.number("value") or 0 for said in stand_ins if said)]
        return min(values), max(values)

    def shown(self, variable: str, at: m.Place) -> str:
        declared = self._variables[variable]
        if variable not in self.draft.table_keeps or isinstance(declared, m.Item):
            return variable
        if isinstance(declared, m.State):
            return self.state(variable, at)
        return next(tree.counters_in(self.value(m.Count(variable), at)))

    def state(self, variable: str, at: m.Place) -> str:
        declared = self._variables[variable]
        assert isinstance(declared, m.State)
        titles = ("", *declared.value_titles) if declared.value_titles else ()
        guess = self.hidden.state(f"{variable} ?", (_UNASKED, *declared.values), "guess", self.page, titles)
        return self._ask(fold(bare(variable)), guess, variable, at)

    def needs_the_table(self, condition: m.Condition) -> bool:
        for atom in tree.atoms(condition):
            if isinstance(atom, m.Compare) and (_has_phrase(atom.left) or _has_phrase(atom.right)):
                return True
            if isinstance(atom, m.Phrase) and (not self.is_the_storys_border(atom) or self._door_in(atom)):
                return True
        return any(variable in self.draft.table_keeps for variable in tree.variables_in(condition))

    def at_best(self, condition: m.Condition, wanted: bool = True) -> m.Condition:
        """The story's part of a condition, with every answer from the table as favourable as can be."""
        if not self.needs_the_table(condition):
            return self.condition(condition)
        if door := self._door_in(condition):
            return self.at_best(door.condition, wanted)
        if isinstance(condition, m.Not):
            inner = self.at_best(condition.condition, not wanted)
            return (
                m.All((), condition.at)
                if isinstance(inner, m.AnyOf) and not inner.conditions
                else replace(condition, condition=inner)
            )
        make = Builder(condition.at)
        if isinstance(condition, m.All | m.AnyOf):
            parts = [self.at_best(inner, wanted) for inner in condition.conditions]
            return make.all_of(parts) if isinstance(condition, m.All) else make.any_of(parts)
        return make.all_of([]) if wanted else make.any_of([])

    def is_the_storys_border(self, atom: m.Phrase) -> bool:
        """The story knows only the rules' kinds, and only where the table changes none."""
        is_written = atom.row is v.queries.BORDER and not atom.at.made and not atom.get("own")
        return is_written and self.draft.shifting.isdisjoint(("", self.page))

    def _door_in(self, atom: m.Condition) -> Door | None:
        if self._doors and isinstance(atom, m.Phrase) and self.is_the_storys_border(atom):
            return self._doors.door_in(atom)
        return None

    def _number(self, key: str, low: int, high: int, query: m.Value, at: m.Place, id: str = "") -> m.Value:
        return m.Count(
            self._ask(key, self.hidden.counter(f"{id or key} ?", low - 1, high, "guess", self.page), query, at)
        )

    def _ask(self, key: str, variable: str, query: m.Given, at: m.Place) -> str:
        self._asks.setdefault(variable, m.Ask(key, variable, query, made(at)))
        return variable


def _has_phrase(value: m.Value) -> bool:
    if isinstance(value, m.Sum):
        return any(map(_has_phrase, value.terms))
    return _has_phrase(value.value) if isinstance(value, m.Times | m.Half) else isinstance(value, m.Phrase)
