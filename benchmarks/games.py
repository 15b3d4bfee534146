"""Whole games by the full rules: one cold `bookc simulate` of each shipped book, on two processes."""

import json
import sys
from pathlib import Path

from benchmarks.table import Table, figure
from benchmarks.timing import BOOKC, BenchmarkError, Settings, last_line, run

BOOKS = ("comanauts", "aftermath")
_GAMES, _MOST_SECONDS = 1_000, 300
_SHELF = Path(__file__).parent.parent / "books"


def measure(settings: Settings) -> Table:
    table = Table("Games by the competent bot", ("Book", "Games", "Seconds", "Won"))
    for name in settings.cases:
        for seed in settings.seeds:
            print(f"simulate {name}", file=sys.stderr)
            options = ["--games", str(_GAMES), "--seed", str(seed), "--jobs", "2", "--format", "json"]
            done = run([*BOOKC, "simulate", _SHELF / name, *options], 2 * _MOST_SECONDS)
            if done is None or not done.stdout:
                raise BenchmarkError(
                    f"simulating {name} failed: {last_line(done.stderr) if done else 'it took too long'}"
                )
            summary, target = json.loads(done.stdout), f"under {_MOST_SECONDS} s"
            table.add_row(
                settings.named(f"books/{name}", seed),
                *(figure(summary["games"], 0), figure(done.seconds, 0), f"{summary['wins']['rate']:.0%}"),
                target=target,
                failure="games stalled or broke" if summary["faults"] else target * (done.seconds >= _MOST_SECONDS),
            )
    return table
