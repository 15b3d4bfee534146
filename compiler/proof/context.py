"""What the methods of one proof share: the program, the budget, the playthroughs found and the edges ruled out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar, cast

from bookc.compiler.checks.graph import closure
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.model.bit_layout import BitLayout
from bookc.compiler.proof.model.control_flow import ControlFlow
from bookc.compiler.proof.model.playthroughs import Playthroughs
from bookc.compiler.proof.model.program import Claim, Edge, Program, StateSet, Trace
from bookc.compiler.proof.model.terms import Term
from bookc.compiler.proof.schedule import Schedule, Try

if TYPE_CHECKING:
    from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
    from bookc.compiler.proof.bdd.state_space import StateSpace
    from bookc.compiler.proof.bdd.step_graph import Targets
    from bookc.compiler.proof.estimate.reduced_claims import ReducedClaims

_T = TypeVar("_T")


class ProofContext:
    reduced: "ReducedClaims"
    """What the scheduler has reduced for the stages "new graph" and "batches"."""

    def __init__(self, program: Program, budget: Budget, schedule: Schedule) -> None:
        self.program, self.budget, self.schedule = program, budget, schedule
        self.methods = schedule.methods()
        self.layout = BitLayout(program.slots)
        self.playthroughs = Playthroughs(program, self.layout, budget)
        self.flow = ControlFlow(program)
        self.dead_edges: set[Edge] = set()
        """Play never takes these. Only `refutation` adds to them."""
        self.has_decided = False
        self.successes = Counter[str]()
        """For each method that gives something other than a claim's verdict: how often it has."""
        self._possible: dict[int, set[int]] = {}
        self._shared: dict[object, Any] = {}

    def run(self, attempt: Try, question: object, failures: int = 0) -> None:
        module, _, name = attempt.function.rpartition(".")
        method = getattr(import_module(f"{__package__}.{module}"), name)
        with self._allowing(attempt, failures):
            method(self, question, **attempt.options)

    def call(self, method: str, function: Callable[[], _T]) -> _T | None:
        """Runs a method of the stage "within". None if the schedule leaves it out, or if its share runs out."""
        result = None
        if method in self.methods:
            with self._allowing(self.methods[method]):
                result = function()
            self.budget.spend(0)  # If it was the caller's share that ran out, the caller stops too.
            self.successes[method] += result is not None and result is not False
        return result

    @contextmanager
    def _allowing(self, attempt: Try, failures: int = 0) -> Iterator[None]:
        work = (
            attempt.work_an_edge * self.flow.edge_count if attempt.work_an_edge else self.budget.total * attempt.share
        )
        with self.budget.charging(attempt.method), self.budget.at_most_work(int(work) >> failures):
            yield

    def shared(self, make: Callable[["ProofContext"], _T], per_graph: bool = False) -> _T:
        """What a method keeps between its tries: for the whole proof, or for as long as the reduced graph lasts."""
        kept = self.reduced.kept if per_graph else self._shared
        if make not in kept:
            kept[make] = make(self)
        return cast(_T, kept[make])

    @cached_property
    def space(self) -> "StateSpace":
        # Many books are settled by walks alone, and never load the decision diagrams.
        from bookc.compiler.proof.bdd.state_space import StateSpace
        from bookc.compiler.proof.bdd.variable_order import bit_order

        return StateSpace(self.layout, bit_order(self.program, self.layout), self.budget)

    def holds(self, condition: Term | StateSet, state: int) -> bool:
        if isinstance(condition, Term):
            return bool(self.layout.function(condition)(state))
        self.budget.spend(10)
        return self.space.contains(self.space.condition(condition), state)

    def first_to_show(self, claim: Claim, trace: Trace) -> Trace | None:
        """The earliest step of a playthrough that meets one of the claim's goals."""
        goals = defaultdict(list)
        for point, condition in claim.goals:
            goals[point].append(condition)
        steps = trace.steps()
        return next((s for s in steps if any(self.holds(goal, s.state) for goal in goals.get(s.point, ()))), None)

    def possible_points(self) -> set[int]:
        """Those that no dead edge has cut off from the start."""
        edges_from, dead = self.program.edges_from, self.dead_edges
        if len(dead) not in self._possible:
            self.budget.spend(len(edges_from))
            points = closure([self.program.start], lambda at: [e.target for e in edges_from[at] if e not in dead])
            self._possible = {len(dead): points}
        return self._possible[len(dead)]

    def reduced_for(self, targets: "Targets") -> "ReducedGraph":
        from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph

        possible, edges_from = self.possible_points(), self.program.edges_from
        cut_off = {edge for point, edges in enumerate(edges_from) if point not in possible for edge in edges}
        kept = {target: [goal for goal in goals if goal[0] in possible] for target, goals in targets.items()}
        return ReducedGraph(self.flow, self.space, kept, self.dead_edges | cut_off)
