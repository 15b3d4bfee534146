"""Delete relaxation, a quick over-approximation of play: once a bit could have changed, it may be either."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
from bookc.compiler.proof.bdd.state_space import States, StateSpace, bits_in
from bookc.compiler.proof.bdd.symbolic_steps import SymbolicStep

_MOST_CASES = 60


class DeleteRelaxation:
    """Covers every playthrough that never sets a bit in `avoided`.

    In time linear in the book, it follows chains of any length: "no summons without the seal, no seal without
    the key". A decision diagram of the same chain must also describe every state in which it is broken.
    """

    def __init__(self, graph: ReducedGraph, avoided: int, already: int = 0) -> None:
        """With `already`, it is a guess at what can still be done once those bits have changed."""
        self.space = graph.space
        self.loose = already
        """The bits that may differ from how they started."""
        self.vertices = {graph.start_vertex: 0}
        """Each with its place in the order in which they were come to."""
        pending = deque(graph.steps_from[graph.start_vertex].values())
        # Keyed, or a step that waits for many bits would be queued twice as often after each.
        waiting_for: dict[int, dict[int, SymbolicStep]] = defaultdict(dict)
        taken = self._taken = set[int]()
        spend, support, awaited = self.space.budget.spend, self.space.support, self.space.awaited
        done = already & graph.lasting
        while pending:
            step = pending.popleft()
            spend(4)
            if step.change.mask & avoided or id(step) in taken:
                continue
            settled = support(step.guard) & done if done else 0
            guard = self.space.simplified(step.guard, 0, settled) if settled else step.guard
            if (bits := awaited(guard, self.loose)) is not None:
                for bit in bits:
                    waiting_for[bit][id(step)] = step
                continue
            taken.add(id(step))
            for bit in bits_in(step.change.loosens & ~self.loose):
                self.loose |= 1 << bit
                pending += waiting_for.pop(bit, {}).values()
            if step.target not in self.vertices:
                self.vertices[step.target] = len(self.vertices)
                pending += graph.steps_from[step.target].values()

    def takes(self, step: SymbolicStep) -> bool:
        return id(step) in self._taken

    def allows(self, vertex: int, states: States) -> bool:
        return vertex in self.vertices and _possible(self.space, states, self.loose)


def is_spoilt(graph: ReducedGraph, target: int, avoided: int, state: int) -> bool:
    """A guess, fit to steer a walk but not to refute a claim."""
    return target not in DeleteRelaxation(graph, avoided, state ^ graph.space.layout.start).vertices


def reached_flow_sensitively(graph: ReducedGraph, avoided: int) -> set[int]:
    """A closer and costlier estimate, in which what is gained at a vertex helps only at those that it leads to."""
    space, loose_at = graph.space, {graph.start_vertex: 0}
    pending = dict.fromkeys(loose_at)
    while pending:
        batch, pending = pending, {}
        for vertex in batch:
            space.budget.spend(2 * len(graph.steps_from[vertex]))
            for step in graph.steps_from[vertex].values():
                known = loose_at.get(step.target)
                loose = (known or 0) | loose_at[vertex] | step.change.loosens
                if loose != known and not step.change.mask & avoided and _possible(space, step.guard, loose_at[vertex]):
                    loose_at[step.target], pending[step.target] = loose, None
    return set(loose_at)


def _possible(space: StateSpace, states: States, loose: int) -> bool:
    return space.awaited(states, loose) is None


def ways_to_avoid(graph: ReducedGraph, sets: Iterable[States]) -> list[int]:
    """Masks of lasting bits. Each of these states has all of some mask clear, and so had all the way there."""
    space, states = graph.space, graph.space.union(dict.fromkeys(sets))
    named = space.support(states)
    lasting = space.simplified(states, named & ~graph.lasting, 0)
    masks = list(islice(masks_kept_clear(space, lasting), _MOST_CASES + 1))
    if len(masks) <= _MOST_CASES:
        return masks
    return [sum(1 << bit for bit in bits_in(space.support(lasting)) if not (lasting & space.bit(bit)).satisfiable())]


def masks_kept_clear(space: StateSpace, states: States) -> Iterator[int]:
    """The clear bits of each state that has as many set as can be. Every state has all of one of these clear."""
    bits = list(bits_in(space.support(states)))
    while states.satisfiable():
        case, mask = states, 0
        for bit in bits:
            if (case & space.bit(bit)).satisfiable():
                case &= space.bit(bit)
            else:
                mask |= 1 << bit
        space.budget.spend(len(bits) * space.cost(states))
        yield mask
        states &= space.union(map(space.bit, bits_in(mask)))
