"""Every method of the proof, in the order that they are tried, with the share of the budget that each may spend.

A method is a function `(context, question, **options)`. It spends `context.budget`, and is cut short when its share
runs out. Its question is a list of open claims: it shows one by giving a playthrough to `context.playthroughs`, refutes
it with `refutation.refute`, or leaves it open. At the stages that are about liveness, the question is a `LiveStates`.

Functions are named and not imported, so that a book that walks can settle never loads OxiDD or networkx.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from bookc.compiler.proof.model.control_flow import ControlFlow
from bookc.compiler.proof.model.program import Claim, Kind

WORTH_OF_A_CLAIM = 30_000
"""In work: about what a search for it would cost."""

Stage = Literal["pruning", "claims", "new graph", "batches", "live states", "waste", "lost play", "within"]
Condition = Callable[[ControlFlow, Sequence[Claim]], bool]


def worth(work_an_edge: int) -> Condition:
    """Whether so much work costs less than searching for the claims. In a long book a search may have far to go."""
    return lambda flow, claims: len(claims) * max(WORTH_OF_A_CLAIM, flow.edge_count) > work_an_edge * flow.edge_count


def _always(_flow: ControlFlow, _claims: Sequence[Claim]) -> bool:
    return True


def _runs_one_way(flow: ControlFlow, _claims: Sequence[Claim]) -> bool:
    return flow.runs_one_way


def _worth_roaming(flow: ControlFlow, claims: Sequence[Claim]) -> bool:
    return not flow.runs_one_way or worth(400)(flow, claims)


@dataclass(frozen=True, eq=False)
class Try:
    """One try of a method."""

    method: str
    function: str = ""
    """Its path within this package. A method of the stage "within" has none, as another calls it by name."""
    share: float = 1
    work_an_edge: int = 0
    """If set, the allowance is this for each edge of the program, and not a share."""
    when: Condition = _always
    each: bool = False
    """Each claim of a batch has a try of its own."""
    backs_off: bool = False
    """Where a method fails it mostly goes on failing, so its share halves until it next settles a claim."""
    options: Mapping[str, Any] = field(default_factory=dict)


class Phase(NamedTuple):
    stage: Stage
    tries: Sequence[Try]
    books: Literal["all", "stories", "campaigns"] = "all"
    share: float = 1
    """For all its tries together; at the stage "batches", for one batch."""
    when: Condition = _always
    kinds: Sequence[Kind] = ()
    """If any, it is given only claims of these kinds."""
    once: bool = False
    """It is only for the first claims that a proof decides."""
    repeats: bool = False
    """It goes round again while that is cheaper than searching for the claims would be."""


class Schedule(NamedTuple):
    phases: Sequence[Phase]

    def at(self, stage: Stage, is_campaign: bool) -> list[Phase]:
        books = ("all", "campaigns" if is_campaign else "stories")
        return [phase for phase in self.phases if phase.stage == stage and phase.books in books]

    def methods(self) -> dict[str, Try]:
        """Each with its last try."""
        return {each.method: each for phase in self.phases for each in phase.tries}

    def without(self, *methods: str) -> "Schedule":
        return self._rewritten(methods, lambda _: ())

    def changing(self, method: str, **changes: Any) -> "Schedule":
        """With these fields changed in each of the method's tries."""
        return self._rewritten([method], lambda each: [replace(each, **changes)])

    def with_options(self, **options: object) -> "Schedule":
        """With these values, in each try that has the option."""
        methods = [each.method for phase in self.phases for each in phase.tries if each.options.keys() & options]
        return self._rewritten(
            methods, lambda each: [replace(each, options={k: options.get(k, v) for k, v in each.options.items()})]
        )

    def _rewritten(self, methods: Sequence[str], rewrite: Callable[[Try], Sequence[Try]]) -> "Schedule":
        if unknown := set(methods) - self.methods().keys():
            raise ValueError(f"the schedule has no method `{min(unknown)}`")

        def tries(phase: Phase) -> list[Try]:
            return [new for each in phase.tries for new in (rewrite(each) if each.method in methods else [each])]

        return Schedule([phase._replace(tries=tries(phase)) for phase in self.phases])


_READING: Sequence[Kind] = ("entry", "arm")

# fmt: off
SCHEDULE = Schedule([
    Phase("pruning", [Try("value-analysis", "campaign.methods.prune_by_values")], "campaigns"),

    # From here on, any playthrough that meets a claim shows it. They are decided on the program as it stands.
    Phase("claims", books="campaigns", once=True, tries=[
        Try("subgoal-play", "campaign.methods.play_by_subgoals", 0.3),
        Try("random-play", "explore.policies.play_at_random", 0.3),
    ]),
    Phase("claims", books="campaigns", tries=[
        Try("localization", "campaign.methods.localize", options={"share_of_each": 0.01, "few_slots": 6}),
        Try("localization", "campaign.methods.localize", options={"share_of_each": 0.06, "few_slots": 6}),
    ]),
    Phase("claims", books="stories", share=0.15, when=_runs_one_way, kinds=_READING, once=True, tries=[
        Try("read-through", "explore.policies.read_through"),
        # Even for a few claims, as a search that meets a varied crowd nearby needn't go far.
        Try("beam-sweep", "explore.beam_sweep.sweep"),
        Try("value-analysis", "refute.value_analysis.refute_by_values", work_an_edge=400, when=worth(40)),
        Try("beam-sweep", "explore.beam_sweep.sweep_again"),
    ]),
    Phase("claims", books="stories", share=0.15, when=_worth_roaming, kinds=_READING, once=True, repeats=True, tries=[
        Try("greedy-play", "explore.greedy_play.play"),
        Try("beam-sweep", "explore.beam_sweep.sweep", when=worth(400)),
        Try("value-analysis", "refute.value_analysis.refute_by_values", work_an_edge=400, when=worth(400)),
        Try("beam-sweep", "explore.beam_sweep.sweep_again", when=worth(400)),
    ]),
    Phase("claims", [
        Try("unreduced-cegar", "refute.cegar.search_unreduced", work_an_edge=300, options={"work_of_each": 50}),
    ]),

    # The rest are decided on a reduced graph. Each phase is tried on every batch before the next is tried on any, so
    # that one hard claim can't starve the easy ones.
    Phase("new graph", [Try("delete-relaxation", "refute.relaxations.refute_by_delete_relaxation")]),
    Phase("batches", share=0.25, tries=[
        Try("cegar", "refute.cegar.search_reduced", 0.005, options={"refinements": 3}),
        Try("mutexes", "refute.mutexes.refute_by_mutexes", 0.04),
        Try("delete-relaxation", "refute.relaxations.refute_by_avoided_flags"),
        Try("delete-relaxation", "refute.relaxations.refute_flow_sensitively", 0.005, each=True),
        Try("planning", "explore.guided_play.plan", 0.012, each=True, backs_off=True),
        Try("guided-play", "explore.guided_play.play", 0.04, each=True, backs_off=True),
    ]),
    Phase("batches", share=0.25, tries=[
        Try("cegar", "refute.cegar.search_reduced", 0.005),
        Try("planning", "explore.guided_play.plan", 0.012, each=True),
        Try("guided-play", "explore.guided_play.play", each=True),
    ]),
    Phase("batches", share=0.25, tries=[
        Try("cegar", "refute.cegar.search_reduced", 0.04),
        Try("planning", "explore.guided_play.plan", 0.04, each=True),
        Try("guided-play", "explore.guided_play.play", 0.04, each=True, options={"again": True}),
    ]),
    Phase("batches", [Try("cegar", "refute.cegar.search_reduced")], share=0.25),

    # The live states are sought until they are exact. Before the costliest method, what is surely lost is shown.
    Phase("live states", [Try("summaries", "campaign.methods.find_live_states")], "campaigns"),
    Phase("live states", books="stories", tries=[
        Try("unreduced-fixpoint", "liveness.live_states.by_unreduced_fixpoint", work_an_edge=50),
        Try("components", "liveness.coreachability.by_components"),
        Try("known-losses", "liveness.known_losses.show_below_reserves", 0.15),
        Try("known-losses", "liveness.known_losses.show_ignoring_counters", 0.05),
        Try("full-fixpoint", "liveness.coreachability.by_full_fixpoint"),
    ]),
    # Claims to leave the live states meet this before the methods for all claims.
    Phase("waste", [Try("wasteful-play", "explore.wasteful_play.play", 0.1)]),
    # If it is still open whether play can be lost, this shows what it can.
    Phase("lost play", books="stories", tries=[
        Try("trap-play", "liveness.softlock_search.play_into_traps"),
        Try("counter-draining", "liveness.softlock_search.drain_counters"),
    ]),

    # "components" calls these for each loop, and the lemmas call the last three.
    Phase("within", books="stories", tries=[
        Try("loop-fixpoint", share=0.004),
        Try("milestone-lemmas", share=0.25, options={"refinements": 3}),
        Try("round-trips", share=0.15),
        Try("gain-matching"),
        Try("reserves"),
    ]),
    # "summaries" calls these.
    Phase("within", [Try("subgoal-lemmas", share=0.25), Try("invariants", share=0.05)], "campaigns"),
])
# fmt: on
