"""Sets of states as binary decision diagrams, and terms as operations on them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from oxidd.bcdd import BCDDFunction, BCDDSubstitution
from oxidd.util import BooleanOperator

from bookc.compiler.proof.bdd.manager import BddManager
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.memory import OutOfMemory
from bookc.compiler.proof.model.bit_layout import BitLayout
from bookc.compiler.proof.model.program import Edge, StateSet
from bookc.compiler.proof.model.terms import Effect, Term

States = BCDDFunction

_NODES_IN_CACHE = 3_000
"""Each node of a larger diagram takes several times as long."""
_ROOM_TO_REORDER = 4


def bits_in(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class _Number(NamedTuple):
    """`least` plus an unsigned binary number, lowest bit first, so that adding a constant is free."""

    least: int
    bits: Sequence[States]


class Relation(NamedTuple):
    """Between a state and the next values of some of its bits, which copies of them stand for."""

    pairs: States
    same: States
    """Each of those bits equals its copy."""
    bits: States
    primed: States

    def before(self, states: States) -> States:
        primed = states.apply_exists(BooleanOperator.AND, self.same, self.bits)
        return primed.apply_exists(BooleanOperator.AND, self.pairs, self.primed)


class Assignment:
    """A simultaneous assignment to some of the state's bits."""

    def __init__(self, space: "StateSpace", values: Mapping[int, States]) -> None:
        self.space = space
        self.values = {bit: value for bit, value in values.items() if value != space.bit(bit)}
        self.mask = sum(1 << bit for bit in self.values)
        self.key = frozenset(self.values.items())

    def before(self, states: States) -> States:
        """The states that this change turns into one of `states`."""
        if not self.mask:
            return states
        cube, fixed, substitution = self._parts
        if fixed is not None:
            states = states.apply_exists(BooleanOperator.AND, cube, fixed)
        if substitution is None:
            return states
        if isinstance(substitution, Relation):
            return substitution.before(states)
        self.space.budget.spend(self._substitution_cost)
        return states.substitute(substitution)

    def then(self, later: "Assignment") -> "Assignment":
        if not self.mask or not later.mask:
            return self if self.mask else later
        return Assignment(self.space, self.values | {bit: self.before(value) for bit, value in later.values.items()})

    def only(self, mask: int) -> "Assignment":
        if not self.mask & ~mask:
            return self
        return Assignment(self.space, {bit: value for bit, value in self.values.items() if mask >> bit & 1})

    def applied(self, state: int) -> int:
        values = (self.space.contains(value, state) << bit for bit, value in self.values.items())
        return state & ~self.mask | sum(values)

    def reads(self, for_bits: int) -> int:
        mask = 0
        for bit, support in self._supports:
            if for_bits >> bit & 1:
                mask |= support
        return mask

    @cached_property
    def loosens(self) -> int:
        """The bits that it may leave otherwise than they started."""
        space, start = self.space, self.space.layout.start
        as_at_start = {bit: space.true if start >> bit & 1 else space.false for bit in self.values}
        return sum(1 << bit for bit, value in self.values.items() if value != as_at_start[bit])

    @cached_property
    def _substitution_cost(self) -> int:
        return sum(self.values[bit].node_count() for bit, _ in self._supports) // 4

    @cached_property
    def _supports(self) -> list[tuple[int, int]]:
        return [(bit, support) for bit, value in self.values.items() if (support := self.space.support(value))]

    @cached_property
    def _parts(self) -> tuple[States, States | None, BCDDSubstitution | Relation | None]:
        # Constants are far cheaper to quantify away than to substitute.
        space, cube, computed = self.space, self.space.true, []
        for bit, value in self.values.items():
            if space.support(value):
                computed.append((space.variable_of[bit], value))
            else:
                cube &= space.bit(bit).equiv(value)
        fixed = sum(1 << bit for bit, value in self.values.items() if not space.support(value))
        mask, shift = self.mask & ~fixed, 2 * space.layout.width
        if computed and all(bit + shift in space.variable_of for bit in bits_in(mask)):
            # The library's substitution takes time for every variable of the book, however few it replaces.
            pairs = space.all_of(space.bit(bit + shift).equiv(self.values[bit]) for bit in bits_in(mask))
            return cube, space.cube(fixed) if fixed else None, space.relation(pairs, mask, copy=2)
        return cube, space.cube(fixed) if fixed else None, States.make_substitution(computed) if computed else None


class StateSpace:
    """All the states of one book. Bits beyond the layout's in `bit_order` are copies, for relations."""

    def __init__(self, layout: BitLayout, bit_order: Sequence[int], budget: Budget) -> None:
        self.layout, self.budget = layout, budget
        self._owner = BddManager(len(bit_order), budget)
        self._manager, self._capacity = self._owner.diagrams, self._owner.capacity
        self._collect_at = self._capacity // 4
        self._bit_at = list(bit_order)
        self.variable_of = {bit: variable for variable, bit in enumerate(bit_order)}
        self._level_of = dict(self.variable_of)
        self.true, self.false = self._manager.true(), self._manager.false()
        self._cubes: dict[tuple[int, int], States] = {}
        self._conditions: dict[Term, States] = {}
        self._numbers: dict[Term, _Number] = {}
        self._changes: dict[tuple[Effect, ...], Assignment] = {(): Assignment(self, {})}
        self._simplified: dict[tuple[States, int, int], States] = {}
        self._awaited: dict[tuple[States, int], tuple[int, ...] | None] = {}
        self._supports: dict[States, int] = {self.true: 0, self.false: 0}

    def bit(self, bit: int) -> States:
        return self._manager.var(self.variable_of[bit])

    def unchanged(self, mask: int, copy: int = 1) -> States:
        """Each of these bits equals that copy of it."""
        shift = copy * self.layout.width
        return self.all_of(self.bit(bit).equiv(self.bit(bit + shift)) for bit in reversed(self.in_order(mask)))

    def relation(self, pairs: States, mask: int, copy: int = 1) -> Relation:
        return Relation(pairs, self.unchanged(mask, copy), self.cube(mask), self.cube(mask << copy * self.layout.width))

    def all_of(self, sets: Iterable[States]) -> States:
        return ~self.union(~states for states in sets)

    def cube(self, mask: int, state: int = -1) -> States:
        """The states in which these bits are set, or are as in `state`."""
        if (key := (mask, state & mask)) not in self._cubes:
            cube = self.true
            for bit in reversed(self.in_order(mask)):
                cube &= self.bit(bit) if state >> bit & 1 else ~self.bit(bit)
            self._cubes[key] = cube
        return self._cubes[key]

    def given(self, states: States, mask: int, state: int) -> States:
        """The set as it is where these bits are as they are in `state`."""
        if not mask:
            return states
        self.budget.spend(3)
        return states.apply_exists(BooleanOperator.AND, self.cube(mask, state), self.cube(mask))

    def just(self, state: int) -> States:
        return self.cube((1 << self.layout.width) - 1, state)

    def in_order(self, mask: int) -> list[int]:
        """Topmost first."""
        return sorted(bits_in(mask), key=self._level_of.__getitem__)

    def put_first(self, masks: Iterable[int]) -> None:
        """Moves these bits to the top of every diagram, one mask after another, unless the diagrams would swell."""
        everything = (1 << self.layout.width) - 1
        order = list(dict.fromkeys(bit for mask in (*masks, everything) for bit in self.in_order(mask)))
        orders, placed = [self.in_order(everything)], 0
        self.budget.spend(len(order) ** 2 if order != orders[0] else 0)
        # The library aborts if it runs out of nodes here. Lifting one bit at most doubles a diagram.
        while orders[-1] != order:
            self._manager.gc()
            lifted = (self._capacity // (_ROOM_TO_REORDER * (self._manager.num_inner_nodes() + 1))).bit_length() - 1
            if lifted < 1:
                if self._capacity < self._owner.allowed:
                    raise OutOfMemory
                for earlier in reversed(orders[:-1]):
                    self._reorder(earlier)
                return
            while order[placed] == orders[-1][placed]:
                placed += 1
            placed += lifted
            orders.append(list(dict.fromkeys([*order[:placed], *orders[-1]])))
            self._reorder(orders[-1])

    def _reorder(self, order: list[int]) -> None:
        self._manager.set_var_order([self.variable_of[bit] for bit in order])
        self._level_of = {bit: level for level, bit in enumerate(order)}

    def simplified(self, states: States, hidden: int, assumed: int) -> States:
        """Takes the `assumed` bits to be set, and the `hidden` bits to be whatever suits."""
        key = (states, hidden, assumed)
        if key not in self._simplified:
            self._simplified[key] = states.apply_exists(
                BooleanOperator.AND, self.cube(assumed), self.cube(hidden | assumed)
            )
            self.budget.spend(2 * self.cost(states))
        return self._simplified[key]

    def awaited(self, states: States, loose: int) -> tuple[int, ...] | None:
        """None if one of the states differs from the start only in `loose` bits. Otherwise, their other bits."""
        named = self._supports.get(states) or self.support(states)
        key = (states, loose := loose & named)
        try:
            return self._awaited[key]
        except KeyError:
            met = self.contains(self.simplified(states, loose, 0) if loose else states, self.layout.start)
            bits = self._awaited[key] = None if met else tuple(bits_in(named & ~loose))
            return bits

    def cost(self, states: States) -> int:
        """The work of one operation on a set. Measuring it is about one such operation, and is charged."""
        nodes = states.node_count()
        cost = 4 + nodes // 6 + max(0, nodes - _NODES_IN_CACHE) // 3
        self.budget.spend(cost)
        if self._manager.approx_num_inner_nodes() > self._collect_at:
            self._manager.gc()
            kept = self._manager.num_inner_nodes()
            self._collect_at = kept + (self._capacity - kept) // 4
        return cost

    def contains(self, states: States, state: int) -> bool:
        while (level := states.node_var()) is not None:
            states = _cofactor(states, state >> self._bit_at[level] & 1)
        return states.valid()

    def deciding_bits(self, states: States, state: int) -> int:
        """The bits that settle whether `state` is among `states`."""
        mask = 0
        while (level := states.node_var()) is not None:
            mask |= 1 << self._bit_at[level]
            states = _cofactor(states, state >> self._bit_at[level] & 1)
        return mask

    def paths(self, states: States) -> Iterator[tuple[int, int]]:
        """Cases that together make up the set: each is some bits' values, and the mask of those bits."""
        pending = [(states, 0, 0)]
        while pending:
            states, values, mask = pending.pop()
            if (level := states.node_var()) is not None:
                bit = 1 << self._bit_at[level]
                pending += [(_cofactor(states, value), values | value, mask | bit) for value in (0, bit)]
            elif states.valid():
                yield values, mask

    def support(self, states: States) -> int:
        """The bits that membership depends on."""
        if states not in self._supports:
            self.budget.spend(6 * states.node_count())
            levels, visited, pending = set(), {states}, [states]
            while pending:
                node = pending.pop()
                levels.add(node.node_var())
                for child in node.cofactors() or ():
                    if child not in visited:
                        visited.add(child)
                        pending.append(child)
            self._supports[states] = sum(1 << self._bit_at[level] for level in levels if level is not None)
        return self._supports[states]

    def before(self, edge: Edge, states: States) -> States:
        return self.change(edge.effects).before(states) & self.condition(edge.guard)

    def change(self, effects: tuple[Effect, ...]) -> Assignment:
        if effects not in self._changes:
            if len(effects) == 1:
                change = self._store(*effects[0])
            else:
                half = len(effects) // 2
                change = self.change(effects[:half]).then(self.change(effects[half:]))
            self.budget.spend(sum(map(self.cost, change.values.values())))
            self._changes[effects] = change
        return self._changes[effects]

    def condition(self, term: Term | StateSet) -> States:
        if not isinstance(term, Term):
            assert isinstance(term, States)
            return term
        if term not in self._conditions:
            self._conditions[term] = self._condition(term)
        return self._conditions[term]

    def union(self, sets: Iterable[States]) -> States:
        united = self.false
        for states in sets:
            united |= states
            self.cost(united)
        return united

    def _condition(self, term: Term) -> States:
        if term.operator == "not":
            return ~self.condition(term.operands[0])
        if term.operator == "or":
            return self.union(map(self.condition, term.operands))
        if term.operator == "and":
            return self.all_of(map(self.condition, term.operands))
        left, right = map(self._number, term.operands)
        difference = self._add(left, self._scale(right, -1))
        at_least, above = self._at_least(difference, 0), self._at_least(difference, 1)
        equal = at_least & ~above
        return {">=": at_least, ">": above, "<": ~at_least, "<=": ~above, "==": equal, "!=": ~equal}[term.operator]

    def _number(self, term: Term) -> _Number:
        if term not in self._numbers:
            operands = [self._number(operand) for operand in term.operands]
            if term.operator == "slot":
                slot = self.layout.slots[term.number]
                stored = _Number(slot.low, [self.bit(bit) for bit in self.layout.bits(term.number)])
                # Spare bit patterns read as the high end, so that they add nothing of their own to any set.
                number = _Number(slot.low, self._clamped(stored, slot.low, slot.high))
            elif term.operator == "times":
                number = self._scale(operands[0], term.number)
            elif term.operator == "half":
                least, bits = operands[0]
                number = _Number(least >> 1, self._add(_Number(0, bits), self._literal(least & 1, 1)).bits[1:])
            else:
                number = _Number(term.number, [])
                for operand in operands:
                    number = self._add(number, operand)
            self._numbers[term] = number
        return self._numbers[term]

    def _store(self, index: int, value: Term) -> Assignment:
        slot = self.layout.slots[index]
        stored = self._clamped(self._number(value), slot.low, slot.high)
        return Assignment(self, dict(zip(self.layout.bits(index), stored, strict=True)))

    def _clamped(self, number: _Number, low: int, high: int) -> list[States]:
        """The bits of the clamped number's distance above `low`."""
        width = (high - low).bit_length()
        wrapped = self._add(_Number(0, number.bits), self._literal(number.least - low, width)).bits
        too_high, high_enough = self._at_least(number, high + 1), self._at_least(number, low)
        bits = [*wrapped, *[self.false] * width]
        return [
            too_high.ite(top, high_enough & bit)
            for top, bit in zip(self._literal(high - low, width).bits, bits, strict=False)
        ]

    def _literal(self, value: int, width: int) -> _Number:
        return _Number(0, [self.true if value >> index & 1 else self.false for index in range(width)])

    def _add(self, left: _Number, right: _Number) -> _Number:
        if not left.bits or not right.bits:
            return _Number(left.least + right.least, left.bits or right.bits)
        bits, carry = [], self.false
        for one, other in zip_longest(left.bits, right.bits, fillvalue=self.false):
            differ = one ^ other
            bits.append(differ ^ carry)
            carry = differ.ite(carry, one)
            self.budget.spend(3 * self.cost(carry))
        return _Number(left.least + right.least, [*bits, carry] if carry.satisfiable() else bits)

    def _scale(self, number: _Number, factor: int) -> _Number:
        if factor < 0:
            most = number.least + (1 << len(number.bits)) - 1
            number, factor = _Number(-most, [~bit for bit in number.bits]), -factor
        product = _Number(number.least * factor, [])
        for shift in bits_in(factor if number.bits else 0):
            product = self._add(product, _Number(0, [*[self.false] * shift, *number.bits]))
        return product

    def _at_least(self, number: _Number, bound: int) -> States:
        excess = bound - number.least
        if excess <= 0 or excess >> len(number.bits):
            return self.true if excess <= 0 else self.false
        enough = self.true
        for index, bit in enumerate(number.bits):
            enough = bit & enough if excess >> index & 1 else bit | enough
        return enough


def _cofactor(states: States, value: int) -> States:
    half = states.cofactor_true() if value else states.cofactor_false()
    assert half is not None
    return half
