"""What play must keep in hand of a own that only once-only actions can replenish.

To pass a gate that every way out lies behind, the own, plus all that can still be gained first, less all that must
still be paid first, has to come to what the gate asks. A state that falls short of that is lost for good.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from math import inf

from bookc.compiler.proof.bdd.state_space import Assignment, States
from bookc.compiler.proof.bdd.symbolic_steps import SymbolicStep
from bookc.compiler.proof.estimate.counter_bounds import CounterBound, Reserve, credited
from bookc.compiler.proof.estimate.counter_effects import CounterEffects, SignedCounter
from bookc.compiler.proof.liveness.landmarks import Landmarks

WAY_OUT = 0
"""As a gate: leaving the loop. Any other gate is the mask of a milestone."""


class Reserves:
    def __init__(
        self, counting: CounterEffects, landmarks: Landmarks, exits: Mapping[int, States], steps: Sequence[SymbolicStep]
    ) -> None:
        """`steps` are those that stay in the loop."""
        self.counting, self.landmarks, self.space = counting, landmarks, counting.space
        self._exits, self._steps = exits, steps
        self.kept: list[Reserve] = []
        self.states: dict[int, States] = {}
        """For each own, the states that keep all its reserves."""
        self.only_if: dict[Assignment, States] = {}
        """When each change that can break into a reserve surely doesn't."""
        self.scarce = [
            counter for counter in counting.counters if self._gains(counter, steps) is not None and self._falls(counter)
        ]
        self._reserve = cache(self._worked_out)

    def keep_for(self, gate: int, counter: SignedCounter) -> list[Assignment] | None:
        """Adds a reserve that may let play pass the gate, and returns the changes that it restricts. None if none does.

        What the whole loop costs comes first, as it mostly covers each gate on the way.
        """
        if counter in self.scarce and self._is_needed(gate, WAY_OUT):
            for reserve in (self._reserve(each, counter) for each in (WAY_OUT, gate)):
                if reserve and reserve not in self.kept:
                    return self._keep(reserve)
        return None

    def _falls(self, counter: SignedCounter) -> bool:
        return any(new < old for step in self._steps for old, new in self.counting.shifts(counter, step))

    def _gains(self, counter: SignedCounter, steps: Sequence[SymbolicStep]) -> dict[int, int] | None:
        """The most that each mark's steps gain. None if there is a gain that can be had again."""
        gains = defaultdict[int, int](int)
        for step in steps:
            if shifts := self.counting.shifts(counter, step):
                self.space.budget.spend(4 + len(shifts) // 8)
                if (most := max(new - old for old, new in shifts)) > 0:
                    mark = next(self.counting.marks_of(step), None)
                    if mark is None:
                        return None
                    gains[mark] = max(gains[mark], most)
        return gains

    def _is_needed(self, milestone: int, gate: int) -> bool:
        without = self.landmarks.without(milestone)
        if gate != WAY_OUT:
            return not without.loose & gate
        return milestone == WAY_OUT or not any(without.allows(*exit) for exit in self._exits.items())

    def _worked_out(self, gate: int, counter: SignedCounter) -> Reserve | None:
        """None if every state would keep it."""
        counting, passing = self.counting, [step for step in self._steps if step.change.mask & gate]
        guards = [step.guard for step in passing] if gate != WAY_OUT else self._exits.values()
        asked = min((counting.least_level(counter, guard) for guard in guards), default=counting.levels(counter).stop)
        gains, payments = self._gains(counter, list(filter(self.landmarks.without(gate).takes, self._steps))), []
        assert gains is not None
        for step in self._steps:
            shifts = frozenset() if step.change.mask & gate else counting.shifts(counter, step)
            marks = sum(1 << mark for mark in counting.marks_of(step)) if shifts else 0
            paid = min((old - new for old, new in shifts), default=0)
            payments.append((step.change.mask & counting.graph.lasting, marks, paid))
        losses = {bit: paid for bit, paid in credited(payments).items() if self._is_needed(1 << bit, gate)}
        if not losses and asked == counting.levels(counter)[0]:
            return None
        return Reserve(
            gate, CounterBound(counter, asked - sum(gains.values()) + sum(losses.values()), inf, gains, losses)
        )

    def _keep(self, reserve: Reserve) -> list[Assignment]:
        space, counter = self.space, reserve.bound.counter
        own = self.counting.bits(counter)
        if self.states.keys() - {counter.slot}:
            # Sums over marks that lie among each other multiply in size, where sums that lie apart only add.
            groups = defaultdict[int, int](int)
            for _, bound in (*self.kept, reserve):
                groups[self.counting.bits(bound.counter)] |= sum(1 << bit for bit in {*bound.gains, *bound.losses})
            space.put_first([mask for group in groups.items() for mask in group])
        passed = space.union(space.bit(bit) for bit in space.in_order(reserve.gate))
        states = self.states.get(counter.slot, space.true) & (passed | self._holding(reserve.bound))
        named, cost = space.support(states), space.cost(states)
        only_if = dict(self.only_if)
        for step in self._steps:
            if step.change.mask & named:
                space.budget.spend(3 * cost)
                guard = space.simplified(step.guard, space.support(step.guard) & ~named, 0)
                breaking = (states & guard & ~step.change.before(states)).exists(space.cube(named & ~own))
                if breaking.satisfiable():
                    only_if[step.change] = only_if.get(step.change, space.true) & ~breaking
        restricted = [change for change, safe in only_if.items() if self.only_if.get(change) != safe]
        # Only now, as the budget may run out above.
        self.states[counter.slot], self.only_if = states, only_if
        self.kept.append(reserve)
        return restricted

    def _holding(self, bound: CounterBound) -> States:
        """The states in which the gains less the losses, of the bits that are set, are at most `level - start`."""
        space, levels = self.space, self.counting.levels(bound.counter)
        weights = {bit: bound.gains.get(bit, 0) - bound.losses.get(bit, 0) for bit in {*bound.gains, *bound.losses}}
        bits = space.in_order(sum(1 << bit for bit in weights))
        least, most = (sum(extreme(0, weight) for weight in weights.values()) for extreme in (min, max))
        # Top down, each bound that the rest of the sum may have to keep; then bottom up, the diagram for each.
        layers, bounds = [], {level - bound.start for level in levels}
        for bit in bits:
            bounds = {bound for bound in bounds if least <= bound < most}
            space.budget.spend(5 * len(bounds))
            layers.append((bit, bounds, most))
            bounds = bounds | {bound - weights[bit] for bound in bounds}
            least, most = least - min(0, weights[bit]), most - max(0, weights[bit])
        below: dict[int, States] = {}

        def within(bound: int) -> States:
            return below.get(bound, space.true if bound >= most else space.false)

        for bit, bounds, most_from_here in reversed(layers):
            variable = space.bit(bit)
            below = {bound: variable.ite(within(bound - weights[bit]), within(bound)) for bound in bounds}
            most = most_from_here
        holding = space.false
        for level in levels:
            holding = self.counting.at_least(bound.counter, level).ite(within(level - bound.start), holding)
        return holding
