"""Ways of running the proof. Walks and plain fixpoints settle small books, so the other methods must be forced."""

from collections import Counter
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from bookc.compiler.proof import context, prover, scheduler
from bookc.compiler.proof.bdd import reduced_graph
from bookc.compiler.proof.budget import Exhausted
from bookc.compiler.proof.campaign import invariants, localization, methods, regression, subgoals
from bookc.compiler.proof.estimate import counter_bounds, delete_relaxation
from bookc.compiler.proof.explore import planner, trap_play, wasteful_play
from bookc.compiler.proof.liveness import (
    coreachability,
    dead_states,
    gain_matching,
    landmarks,
    lemmas,
    loops,
    milestones,
    reserves,
    softlock_search,
    stale_bits,
)
from bookc.compiler.proof.refute import cegar, mutexes

_NO_WALKS = [(context, "_FIRST_WALKS", 0), (methods, "_PLAYING", 0)]
_WHOLE = [(methods, "_ONE_SEARCH", ())]
_REDUCED = [(context, "_REDUCING_AN_EDGE", 0), (coreachability, "_PLAIN_ATTEMPT", 0)]
_HASTY = [(scheduler, "_FIRST_REFINEMENTS", 1), (lemmas, "_REFINEMENTS", 1)]


def _give_up(*_):
    raise Exhausted


def _all_stale_at_odd_vertices(graph, loop, really=reduced_graph.ReducedGraph.stale_in):
    return {vertex: -1 if vertex % 2 else bits for vertex, bits in really(graph, loop).items()}


MODES = {
    "usual": [],
    "unreduced": [*_NO_WALKS, *_WHOLE, (context, "_REDUCING_AN_EDGE", 10_000)],
    "reduced": [
        *_NO_WALKS,
        *_WHOLE,
        *_REDUCED,
        *_HASTY,
        (reduced_graph.ReducedGraph, "stale_in", _all_stale_at_odd_vertices),
    ],
    "walked": [*_WHOLE, *_REDUCED, *_HASTY],
}
"""`reduced` leaves everything to the methods meant for large books; `walked` gives them walks to go by."""
BOARD_MODES = {
    "localized": [*_NO_WALKS, (localization, "_FEW_SLOTS", 0)],
    "exact": [(invariants, "_ONE_QUESTION", 0)],
}
"""`localized` leaves every claim to a search that starts by seeing nothing. `exact` finds no set to be simpler."""
_ROUGH = [*MODES["walked"], (coreachability.Coreachability, "_plainly", _give_up)]
PARTIAL_MODES = {
    "rough": _ROUGH,
    "unsettled": [*_ROUGH, (milestones.MilestoneLemmas, "ways_out", lambda _: None)],
    "sabotaged": [*MODES["walked"], (coreachability.Coreachability, "quickly", _give_up)],
    "planned": [*MODES["reduced"], (context.ProofContext, "search", lambda *_: None)],
}
"""`rough` has no fixpoint to fall back on, so what the lemmas don't settle is left partial. `unsettled` has neither.

`sabotaged` finds soft-locks only by playing to lose. `planned` settles claims with no search: by estimates and plans.
"""

_WATCHED = [
    (cegar.CegarSearch, "find", lambda self, way: f"{type(self.graph).__name__} search: {_outcome(way)}"),
    (
        delete_relaxation.DeleteRelaxation,
        "allows",
        lambda _, allowed: f"estimate: {'possible' if allowed else 'impossible'}",
    ),
    (counter_bounds.CounterBounds, "bounds", lambda _, bounds: f"tally: {'no bound' if bounds.valid() else 'bounded'}"),
    (milestones.MilestoneLemmas, "ways_out", lambda _, sets: f"milestones: {'settled' if sets else 'unsure'}"),
    (dead_states.DeadStatePruning, "_narrow", lambda _, narrowed: f"hope: {'narrowed' if narrowed else 'unchanged'}"),
    (
        dead_states.DeadStatePruning,
        "give_up_on_corridor",
        lambda _, narrowed: f"corridor: {'a trap' if narrowed else 'safe'}",
    ),
    (lemmas.Lemmas, "can_be_left", lambda _, can: f"milestone: {'can be lost' if can else 'safe'}"),
    (reserves.Reserves, "keep_for", lambda _, restricted: f"reserve: {'none' if restricted is None else 'kept'}"),
    (gain_matching.GainMatching, "affords", lambda _, affords: f"gate: {'afforded' if affords else 'too dear'}"),
    (gain_matching.GainMatching, "_made_up", lambda _, amount: f"losses: {'made up' if amount else 'not made up'}"),
    (wasteful_play.WastefulPlayer, "can_finish", lambda _, can: f"waste: {'confirmed' if can else 'unconfirmed'}"),
    (loops.Loop, "_can_be_spoilt", lambda _, can: f"quest: {'can be spoilt' if can else 'safe'}"),
    (stale_bits, "_afresh", lambda _, sets: f"hope: {'stale somewhere' if sets else 'all fresh'}"),
    (landmarks.Landmarks, "met", lambda _, met: f"needs: {'none' if met.valid() else 'rule out states'}"),
    (trap_play._TrapPlayer, "ruin", lambda _, ruin: f"trap: {'sprung' if ruin else 'missed'}"),
    (mutexes.Mutexes, "__init__", lambda self, _: "pairs: worked out"),
    (planner.PlanSearch, "found", lambda _, way: f"plan: {'found' if way else 'none'}"),
    (
        softlock_search.SoftLockSearch,
        "_surely_gets_out",
        lambda _, can: f"sabotage: {'confirmed' if can else 'unconfirmed'}",
    ),
    (
        softlock_search.SoftLockSearch,
        "hopeless_wait",
        lambda _, trace: f"sabotage: {'unwinnable' if trace else 'harmless'}",
    ),
    (prover.Prover, "_sabotage_finishing", lambda *_: "sabotage: played out"),
    (softlock_search.SoftLockSearch, "shortfall", lambda _, found: f"shortfall: {'named' if found else 'none'}"),
    (regression.Regression, "_summary", lambda _, summary: f"part: {'summarised' if summary else 'walked through'}"),
    (localization.Localization, "find", lambda _, way: f"localization: {'found' if way else 'none'}"),
    (localization.Localization, "excluding", lambda *_: "localization: refined"),
    (invariants.Invariants, "never", lambda _, never: f"subgoal: {'always achievable' if never else 'can be missed'}"),
    (invariants.Invariants, "simplified", lambda _, states: f"simpler set: {_extent(states)}"),
    (subgoals.Subgoals, "winning", lambda _, states: f"winning by subgoals: {_extent(states)}"),
]


@contextmanager
def running(mode):
    """Yields a count of what each method came to."""
    outcomes = Counter()
    with ExitStack() as patches:
        for module, name, value in (MODES | BOARD_MODES | PARTIAL_MODES)[mode]:
            patches.enter_context(patch.object(module, name, value))
        for owner, name, describe in _WATCHED:
            patches.enter_context(patch.object(owner, name, _counted(getattr(owner, name), describe, outcomes)))
        yield outcomes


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
