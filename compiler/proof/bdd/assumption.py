"""Milestones that are taken to have been reached."""

from bookc.compiler.proof.bdd.state_space import States, StateSpace, bits_in


class Assumption:
    """Each milestone is a mask of lasting bits, at least one of which is set."""

    def __init__(self, space: StateSpace, milestones: frozenset[int]) -> None:
        self.space, self.milestones = space, milestones
        self.certain = sum(mask for mask in milestones if mask.bit_count() == 1)
        self._either = [mask for mask in sorted(milestones) if mask.bit_count() > 1]
        self.bits = self.certain
        for mask in self._either:
            self.bits |= mask
        self._simplified: dict[States, States] = {}

    def simplified(self, states: States) -> States:
        """A set that agrees with this one wherever the assumption holds, and names fewer bits."""
        if states not in self._simplified:
            self._simplified[states] = self._simplify(states)
        return self._simplified[states]

    def _simplify(self, states: States) -> States:
        space = self.space
        named = space.support(states)
        if named & self.certain:
            states = space.simplified(states, 0, named & self.certain)
        for mask in self._either if named & self.bits & ~self.certain else ():
            if named & mask:
                whichever = space.simplified(states, 0, mask)
                if not ((whichever ^ states) & reached(space, mask)).satisfiable():
                    states = whichever
        return states

    def about(self, bits: int) -> States:
        """The part of the assumption that names any of these bits."""
        holds = self.space.cube(self.certain & bits)
        for mask in self._either:
            if mask & bits:
                holds &= reached(self.space, mask)
        return holds


def reached(space: StateSpace, milestone: int) -> States:
    return space.union(map(space.bit, bits_in(milestone)))
