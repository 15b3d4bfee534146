"""Ways of running the proof. Walks and plain fixpoints settle small books, so the other methods must be forced."""

from collections import Counter
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from bookc.compiler.proof import engine, milestones, relaxed, search, tallies, ways_out

_NO_WALKS = [(engine, "_FIRST_WALKS", 0)]
_REDUCED = [(engine, "_REDUCING_AN_EDGE", 0), (ways_out, "_PLAIN_ATTEMPT", 0)]
_HASTY = [(engine, "_FIRST_REFINEMENTS", 1), (milestones, "_REFINEMENTS", 1)]

MODES = {
    "usual": [],
    "unreduced": [*_NO_WALKS, (engine, "_REDUCING_AN_EDGE", 10_000)],
    "reduced": [*_NO_WALKS, *_REDUCED, *_HASTY],
    "walked": [*_REDUCED, *_HASTY],
}
"""`reduced` leaves everything to the methods meant for large books; `walked` gives them walks to go by."""

_WATCHED = [
    (search.Search, "find", lambda self, way: f"{type(self.graph).__name__} search: {_outcome(way)}"),
    (relaxed.Relaxed, "allows", lambda _, allowed: f"estimate: {'possible' if allowed else 'impossible'}"),
    (tallies.Tallies, "bounds", lambda _, bounds: f"tally: {'no bound' if bounds.valid() else 'bounded'}"),
    (milestones.Milestones, "ways_out", lambda _, sets: f"milestones: {'settled' if sets else 'unsure'}"),
    (milestones.Milestones, "_narrow", lambda _, narrowed: f"hope: {'narrowed' if narrowed else 'unchanged'}"),
]


@contextmanager
def running(mode):
    """Yields a count of what each method came to."""
    outcomes = Counter()
    with ExitStack() as patches:
        for module, name, value in MODES[mode]:
            patches.enter_context(patch.object(module, name, value))
        for owner, name, describe in _WATCHED:
            patches.enter_context(patch.object(owner, name, _counted(getattr(owner, name), describe, outcomes)))
        yield outcomes


def _counted(method, describe, outcomes):
    def counting(self, *arguments):
        result = method(self, *arguments)
        outcomes[describe(self, result)] += 1
        return result

    return counting


def _outcome(way):
    return way if isinstance(way, str) else "found"
