"""Random play of the long story through the public `Game`, beside the inkjs runtime on the same story.

Each player is a process of its own, which loads its compiled story, makes some choices to warm up, and is then timed
over as many again. It gathers all the prose, and starts a new game at each ending.
"""

import json
import sys
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks import inkjs, story
from benchmarks.table import Table, figure
from benchmarks.timing import BOOKC, BenchmarkError, Settings, last_line, run

SIZES = (1_000, 10_000)
_TARGET_RATIO = 10
_CHOICES = 50_000
"""A count and not a time, as on a busy machine a timed warm-up leaves inkjs short of its full speed."""
_PLAYERS = Path(__file__).with_name("players")


def measure(settings: Settings) -> Table:
    table = Table("Random story play", ("Book", "bookc choices a second", "inkjs choices a second", "Ratio"))
    for size, seed in product(map(int, settings.cases), settings.seeds):
        players, rates = _players(story.generate(seed, size), settings), list[list[float]]()
        for repeat in range(1, settings.repeats + 1):
            print(f"{repeat}/{settings.repeats} play {size:,}", file=sys.stderr)
            rates.append([_rate(player, settings) for player in players])
        ours, theirs = map(median, zip(*rates, strict=True))
        target = f"ratio ≥ {_TARGET_RATIO}"
        table.add_row(
            settings.named(f"{size:,} entries", seed),
            *(figure(ours, 0), figure(theirs, 0), figure(ours / theirs, 1)),
            target=target,
            failure="" if ours >= _TARGET_RATIO * theirs else target,
        )
    return table


def _players(tale: story.Story, settings: Settings) -> list[list[str | Path]]:
    book, ink = settings.folder / "play.book", settings.folder / "play.ink"
    book.write_text(story.as_book(tale), encoding="utf-8")
    ink.write_text(story.as_ink(tale), encoding="utf-8")
    _output([*BOOKC, "build", book, "-o", f"{book}.json"], settings)
    _output([*inkjs.COMPILER, "-o", f"{ink}.json", ink], settings)
    return [[sys.executable, _PLAYERS / "game.py", f"{book}.json"], ["node", _PLAYERS / "ink.js", f"{ink}.json"]]


def _rate(player: list[str | Path], settings: Settings) -> float:
    played = json.loads(_output([*player, str(_CHOICES)], settings))
    # Every entry has at least this much prose, so a player that skipped any work would show.
    if played["characters"] < 2 * story.WORDS_PER_ENTRY * played["choices"]:
        raise BenchmarkError(f"{player[1]} made its choices without reading the story")
    return float(played["choices"] / played["seconds"])


def _output(command: list[str | Path], settings: Settings) -> str:
    done = run(command, settings.timeout)
    if done is None or done.status:
        reason = last_line(done.stderr) if done else f"no result in {settings.timeout:g} s"
        raise BenchmarkError(f"`{' '.join(map(str, command))}` failed: {reason}")
    return done.stdout
