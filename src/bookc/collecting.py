"""Python's cycle collector, in a server that keeps a compiled book from edit to edit."""

import gc


def collect_seldom() -> None:
    """At the usual thresholds, a full pass over a large book falls in most edits, and takes longer than the edit."""
    gc.set_threshold(200_000, 5, 10)
