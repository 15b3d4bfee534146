"""Schedules for the proof. Walks and plain fixpoints settle small books, so the other methods must be forced."""

from collections import Counter
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from bookc.compiler.proof import schedule
from bookc.compiler.proof.bdd.reduced_graph import ReducedGraph
from bookc.compiler.proof.campaign.invariants import Invariants
from bookc.compiler.proof.campaign.localization import Localization
from bookc.compiler.proof.campaign.regression import Regression
from bookc.compiler.proof.campaign.subgoals import Subgoals
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.estimate.delete_relaxation import DeleteRelaxation
from bookc.compiler.proof.explore.planner import PlanSearch
from bookc.compiler.proof.explore.wasteful_play import WastefulPlayer
from bookc.compiler.proof.liveness import stale_bits
from bookc.compiler.proof.liveness.dead_states import DeadStatePruning
from bookc.compiler.proof.liveness.gain_matching import GainMatching
from bookc.compiler.proof.liveness.live_states import CertainLosses
from bookc.compiler.proof.liveness.loops import Loop
from bookc.compiler.proof.liveness.milestones import MilestoneLemmas
from bookc.compiler.proof.refute.cegar import CegarSearch
from bookc.compiler.proof.refute.value_analysis import ValueAnalysis
from bookc.compiler.proof.schedule import SCHEDULE

_UNREDUCED = ("unreduced-cegar", "unreduced-fixpoint", "loop-fixpoint")


def _unwalked(methods):
    """The walks are the phases that run only once."""
    return schedule.Schedule([phase for phase in methods.phases if not phase.once])


_WALKED = SCHEDULE.with_options(refinements=1).without("localization", *_UNREDUCED)
MODES = {
    "usual": SCHEDULE,
    "unreduced": _unwalked(SCHEDULE)
    .without("localization")
    .with_options(work_of_each=10_000)
    .changing("unreduced-cegar", work_an_edge=60_000)
    .changing("unreduced-fixpoint", work_an_edge=10_000),
    "reduced": _unwalked(_WALKED),
    "walked": _WALKED,
}
"""`reduced` leaves everything to the methods meant for large books; `walked` gives them walks to go by."""
BOARD_MODES = {
    "localized": _unwalked(SCHEDULE).with_options(few_slots=0),
    "exact": SCHEDULE.without("invariants"),
}
"""`localized` leaves every claim to a search that starts by seeing nothing. `exact` finds no set to be simpler."""
PARTIAL_MODES = {
    "rough": _WALKED.without("full-fixpoint"),
    "unsettled": _WALKED.without("full-fixpoint", "milestone-lemmas"),
    "losing": _WALKED.without("components"),
    "trapped": _WALKED.without("components", "counter-draining"),
    "planned": MODES["reduced"].without("cegar"),
}
"""`rough` has no fixpoint to fall back on, so what the lemmas don't settle is left partial. `unsettled` has neither.

`losing` finds soft-locks only by playing to lose, and `trapped` only by playing into traps. `planned` settles claims
with no search: by estimates and plans.
"""

_WATCHED = [
    (CegarSearch, "find", lambda self, way: f"{type(self.graph).__name__} search: {_outcome(way)}"),
    (DeleteRelaxation, "allows", lambda _, allowed: f"estimate: {'possible' if allowed else 'impossible'}"),
    (ValueAnalysis, "allow", lambda _, allowed: f"values: {'possible' if allowed else 'impossible'}"),
    (MilestoneLemmas, "ways_out", lambda _, sets: f"milestones: {'settled' if sets else 'unsure'}"),
    (DeadStatePruning, "_narrow", lambda _, narrowed: f"candidates: {'narrowed' if narrowed else 'unchanged'}"),
    (GainMatching, "_made_up", lambda _, amount: f"losses: {'made up' if amount else 'not made up'}"),
    (WastefulPlayer, "finished", lambda _, game: f"waste: {'confirmed' if game else 'unconfirmed'}"),
    (Loop, "_can_be_spoilt", lambda _, can: f"quest: {'can be spoilt' if can else 'safe'}"),
    (stale_bits, "_afresh", lambda _, sets: f"candidates: {'stale somewhere' if sets else 'all fresh'}"),
    (PlanSearch, "found", lambda _, way: f"plan: {'found' if way else 'none'}"),
    (CertainLosses, "add", lambda self, claim: f"{claim.settled_by}: {self.kind}"),
    (Regression, "_summary", lambda _, summary: f"part: {'summarised' if summary else 'walked through'}"),
    (Localization, "find", lambda _, way: f"localization: {'found' if way else 'none'}"),
    (Localization, "excluding", lambda *_: "localization: refined"),
    (Invariants, "never", lambda _, never: f"subgoal: {'always achievable' if never else 'can be missed'}"),
    (Invariants, "simplified", lambda _, states: f"simpler set: {_extent(states)}"),
    (Subgoals, "winning", lambda _, states: f"winning by subgoals: {_extent(states)}"),
]
"""These are only counted, to show that the books come to each branch of a method."""


@contextmanager
def running(mode, without=()):
    """Yields a count of what each method came to."""
    outcomes, methods = Counter(), (MODES | BOARD_MODES | PARTIAL_MODES)[mode].without(*without)

    def call(context, method, function, really=ProofContext.call):
        result = really(context, method, function)
        if method in context.methods:
            outcomes[f"{method}: {'fails' if result is None or result is False else 'works'}"] += 1
        return result

    with ExitStack() as patches:
        patches.enter_context(patch.object(schedule, "SCHEDULE", methods))
        patches.enter_context(patch.object(ProofContext, "call", call))
        if mode in ("reduced", "planned"):
            patches.enter_context(patch.object(ReducedGraph, "stale_in", _all_stale_at_odd_vertices))
        for owner, name, describe in _WATCHED:
            patches.enter_context(patch.object(owner, name, _counted(getattr(owner, name), describe, outcomes)))
        yield outcomes


def _all_stale_at_odd_vertices(graph, loop, really=ReducedGraph.stale_in):
    """Small books seldom have a stale bit, and it is always safe to say that one is."""
    return {vertex: -1 if vertex % 2 else bits for vertex, bits in really(graph, loop).items()}


def _counted(method, describe, outcomes):
    def counting(self, *arguments, **named):
        result = method(self, *arguments, **named)
        outcomes[describe(self, result)] += 1
        return result

    return counting


def _extent(states):
    return "none" if states is None or not states.satisfiable() else "everything" if states.valid() else "some"


def _outcome(way):
    return way if isinstance(way, str) else "found"
