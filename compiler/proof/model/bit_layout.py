"""Single states, each packed into one integer, and terms compiled to run on them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, repeat
from typing import Any

from bookc.compiler.proof.model.program import Edge, Trace
from bookc.compiler.proof.model.terms import FALSE, TRUE, Effect, StateSlot, Term

# Several times faster than calling a NamedTuple, whose constructor is written in Python.
_trace_from = partial(tuple.__new__, Trace)


class BitLayout:
    def __init__(self, slots: Sequence[StateSlot]) -> None:
        self.slots = slots
        *self.offsets, self.width = accumulate((slot.width for slot in slots), initial=0)
        self.start = sum((slot.start - slot.low) << offset for slot, offset in zip(slots, self.offsets, strict=True))
        self.slot_of_bit = [index for index, slot in enumerate(slots) for _ in range(slot.width)]
        self._functions: dict[Term, Callable[[int], Any]] = {}
        self._stores: dict[Effect, Callable[[int], int]] = {}

    def bits(self, slot: int) -> range:
        return range(self.offsets[slot], self.offsets[slot] + self.slots[slot].width)

    def mask(self, slots: Iterable[int]) -> int:
        mask = 0
        for slot in slots:
            mask |= ((1 << self.slots[slot].width) - 1) << self.offsets[slot]
        return mask

    def read(self, state: int, slot: int) -> int:
        return ((state & self.mask([slot])) >> self.offsets[slot]) + self.slots[slot].low

    def written(self, state: int, slot: int, value: int) -> int:
        return state & ~self.mask([slot]) | (value - self.slots[slot].low) << self.offsets[slot]

    def function(self, term: Term) -> Callable[[int], Any]:
        function = self._functions.get(term)
        if function is None:
            function = self._functions[term] = _compiled(self._source(term))
        return function

    def is_open(self, edge: Edge, state: int) -> bool:
        return edge.guard is TRUE or bool(self.function(edge.guard)(state))

    def with_tests(self, edges: Iterable[Edge]) -> list[tuple[Edge, Callable[[int], Any] | None]]:
        """Each edge with its compiled guard, if it has one, for a loop that is too hot for `is_open`."""
        return [(edge, None if edge.guard is TRUE else self.function(edge.guard)) for edge in edges]

    def after(self, edge: Edge, state: int) -> int:
        for effect in edge.effects:
            state = (self._stores.get(effect) or self._store(effect))(state)
        return state

    def extended(self, trace: Trace, edge: Edge) -> Trace:
        return _trace_from((edge.target, self.after(edge, trace.state) if edge.effects else trace.state, edge, trace))

    def all_extended(self, traces: Sequence[Trace], edge: Edge) -> list[Trace]:
        states: Iterable[int] = [trace.state for trace in traces]
        for effect in edge.effects:
            states = map(self.store(effect), states)
        return list(map(_trace_from, zip(repeat(edge.target), states, repeat(edge), traces)))

    def store(self, effect: Effect) -> Callable[[int], int]:
        return self._stores.get(effect) or self._store(effect)

    def _store(self, effect: Effect) -> Callable[[int], int]:
        index, value = effect
        slot, offset = self.slots[index], self.offsets[index]
        number = f"(v := {self._source(value)})"
        stored = f"(0 if {number} < {slot.low} else {slot.high - slot.low} if v > {slot.high} else v - {slot.low})"
        if value.operator == "number":
            stored = str(max(slot.low, min(slot.high, value.number)) - slot.low)
        self._stores[effect] = _compiled(f"s ^ ((s >> {offset} & {(1 << slot.width) - 1}) ^ {stored}) << {offset}")
        return self._stores[effect]

    def _source(self, term: Term) -> str:
        """Python for a term. Only numbers and operators go into it, never a writer's text."""
        operands = [self._source(operand) for operand in term.operands]
        match term.operator:
            case "number":
                return f"({term.number})"
            case "slot":
                slot = self.slots[term.number]
                stored = f"(s >> {self.offsets[term.number]} & {(1 << slot.width) - 1})"
                return f"({stored} + {slot.low})" if slot.low else stored
            case "sum":
                return f"({' + '.join(operands)})" if len(operands) < 10 else f"sum([{', '.join(operands)}])"
            case "times":
                return f"({operands[0]} * {term.number})"
            case "half":
                return f"({operands[0]} >> 1)"
            case "not":
                return f"(not {operands[0]})"
        return f"({f' {term.operator} '.join(operands)})" if operands else str(term is not FALSE)


def _compiled(source: str) -> Callable[[int], Any]:
    function: Callable[[int], Any] = eval(f"lambda s: {source}")
    return function
