"""What an action would do to the story if all went well, worked out without playing it."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.memory import Held, Memory, clamped

_MOST_ARRANGEMENTS = 400
"""Of the levers, that are tried in one search."""


class BestOutcomes:
    def __init__(self, book: m.Book) -> None:
        self._book = book
        self.writes = cache(self._writes)

    def _writes(self, offer: m.Offer) -> tuple[m.Put | m.Store, ...]:
        """Every change that it could make before the page turns."""
        found, blocks, entered = list[m.Put | m.Store](), [offer.body], set[str]()
        for statement in (statement for block in blocks for statement in tree.statements(block)):
            if isinstance(statement, m.Put | m.Store):
                found.append(statement)
            elif isinstance(statement, m.Link) and statement.verb != "turn" and statement.entry not in entered:
                entered.add(statement.entry)
                blocks.append(self._book.entry_by_id[statement.entry].body)
        return tuple(found)

    def is_open(self, offer: m.Offer, memory: Memory) -> bool:
        if offer.once and offer.once.key in memory.spent:
            return False
        if offer.cost and int(memory.values[offer.cost.variable]) - offer.cost.amount < self._counter(offer.cost).low:
            return False
        return offer.condition is None or memory.holds(offer.condition)

    def after(self, offer: m.Offer, memory: Memory) -> Memory:
        """With every test passed and every riddle solved. It stops at a choice, a roll or a page turn."""
        hoped = Memory(memory.values.copy(), memory.seen, memory.spent)
        if offer.cost:
            hoped.values[offer.cost.variable] = int(hoped.values[offer.cost.variable]) - offer.cost.amount
        self._run(offer.body, hoped, set())
        return hoped

    def levers_to_open(self, shut: Collection[m.Offer], levers: Sequence[m.Offer], memory: Memory) -> list[m.Offer]:
        """The fewest uses of actions that repeat, after which one of those that are shut is on offer."""
        moved = sorted({change.variable for lever in levers for change in self.writes(lever)})
        hopeful = [offer for offer in shut if not set(moved).isdisjoint(_guarded_by(offer))]
        pending = deque([(memory, list[m.Offer]())] if hopeful else [])
        met: set[tuple[Held, ...]] = {tuple([memory.values[variable] for variable in moved])}
        while pending and len(met) < _MOST_ARRANGEMENTS:
            before, used = pending.popleft()
            for lever in (lever for lever in levers if self.is_open(lever, before)):
                then = self.after(lever, before)
                if (arrangement := tuple([then.values[variable] for variable in moved])) not in met:
                    if any(self.is_open(offer, then) for offer in hopeful):
                        return [*used, lever]
                    met.add(arrangement)
                    pending.append((then, [*used, lever]))
        return []

    def _counter(self, about: m.Cost | m.Store) -> m.Counter:
        counter = self._book.variable_by_id[about.variable]
        assert isinstance(counter, m.Counter)
        return counter

    def _run(self, block: m.Block, memory: Memory, entered: set[str]) -> bool:
        """Whether it ran to its end."""
        for statement in block:
            arm: tree.AnyArm | None = None
            match statement:
                case m.Put():
                    memory.values[statement.variable] = statement.value
                case m.Store():
                    base = 0 if statement.verb == "set" else int(memory.values[statement.variable])
                    amount = memory.number(statement.value) * (-1 if statement.verb == "lower" else 1)
                    memory.values[statement.variable] = clamped(self._counter(statement), base + amount)
                case m.If():
                    holding = (branch for branch in statement.branches if memory.holds(branch.condition))
                    arm = next(holding, statement.otherwise)
                case m.Test():
                    arm = statement.passed
                case m.Riddle():
                    arm = statement.answers[0]
                case m.Link() if statement.verb != "turn" and statement.entry not in entered:
                    entered.add(statement.entry)
                    self._run(self._book.entry_by_id[statement.entry].body, memory, entered)
                    if statement.verb == "goto":
                        return False
                case m.Link() | m.Choose() | m.Roll() | m.Stop() | m.End():
                    return False
            if arm and not self._run(arm.body, memory, entered):
                return False
        return True


def _guarded_by(offer: m.Offer) -> Iterator[str]:
    yield from tree.variables_in(offer.condition) if offer.condition else ()
    yield from [offer.cost.variable] if offer.cost else ()
