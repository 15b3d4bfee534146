"""Some claims on the graph that was reduced for them, with the estimates that several methods go by."""

from collections.abc import Mapping
from functools import cache, cached_property, partial
from typing import Any

from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
from bookc.compiler.proof.estimate.delete_relaxation import DeleteRelaxation, reached_flow_sensitively, ways_to_avoid
from bookc.compiler.proof.estimate.ground_actions import GroundActions
from bookc.compiler.proof.estimate.numeric_relaxation import NumericRelaxation
from bookc.compiler.proof.model.program import Claim


class ReducedClaims:
    def __init__(self, graph: ReducedGraph, targets: Mapping[Claim, int]) -> None:
        self.graph = graph
        self.reached = cache(lambda avoided: DeleteRelaxation(graph, avoided).vertices)
        """The vertices that play may come to without setting a bit of a mask."""
        self.reached_flow_sensitively = cache(partial(reached_flow_sensitively, graph))
        order = self.reached(0)
        self.targets = dict(sorted(targets.items(), key=lambda item: order.get(item[1], len(order))))
        """The vertex that stands for each claim, causes before their effects."""
        self.ways_to_avoid = cache(self._ways_to_avoid)
        self.kept: dict[object, Any] = {}

    @cached_property
    def relaxation(self) -> NumericRelaxation:
        return NumericRelaxation(GroundActions(self.graph))

    def _ways_to_avoid(self, claim: Claim) -> list[int]:
        """Masks of lasting bits. Only a playthrough that sets no bit of one of them can show the claim."""
        target = self.targets[claim]
        cases = ways_to_avoid(self.graph, [step.guard for step in self.graph.steps_into[target].values()])
        return [avoided for avoided in cases if target in self.reached(avoided)]
