"""`bookc check` on each shape, clean and faulty, and on the shipped books, beside inkjs compiling the long story."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks import inkjs, story
from benchmarks.shapes import SHAPES
from benchmarks.source import expected_errors
from benchmarks.table import Table, Target
from benchmarks.timing import BOOKC, Job, Run, Settings, interleaved, last_line

BOOKS = Path(__file__).resolve().parent.parent / "books"
SHIPPED = ("comanauts", "aftermath")
YARDSTICK_ENTRIES = 10_000
STORY_TARGET = Target(time_ratio=1.5, under_megabytes=500)
SHAPE_TARGET = Target(time_ratio=2, under_megabytes=500)
HARD = {
    ("rations", 11): "many moves that waste a dial",
    ("rivals", 3): "many quests that can be missed",
    ("rivals", 84): "a key behind a door that opens late",
    ("rivals", 304): "a quest that its own sequel would bar",
    ("rivals", 509): "an epilogue that recalls many missable quests",
    ("standing", 23): "a long dial that play can always afford",
    ("standing", 38): "a choice behind a gate on a long dial",
    ("standing", 221): "a key that takes a key",
    ("world", 104): "a needed key that is stale at one vertex",
    ("purse", 106): "chests that are nearer than the well",
}
"""Faulty books, by shape and seed, that each strain one method of the proof."""


def measure(shapes: Sequence[str], seeds: Sequence[int], repeats: int, timeout: float, folder: Path) -> Table:
    table = Table("bookc check")
    for seed in seeds:
        books = list(product((shape for shape in shapes if shape in SHAPES), (False, True)))
        jobs = [_job(shape, seed, faulty, folder) for shape, faulty in books]
        for name, with_packs in product((name for name in shapes if name in SHIPPED), (False, True)):
            books.append((name, False))
            jobs.append(_shipped_job(name, with_packs))
        yardstick = inkjs.job(story.generate(seed, YARDSTICK_ENTRIES), folder)
        theirs, *results = interleaved([yardstick, *jobs], repeats, timeout)
        for (shape, _), job, ours in zip(books, jobs, results, strict=True):
            table.add(job.name, ours, theirs, STORY_TARGET if shape in ("story", "scattered") else SHAPE_TARGET)
    return table


def measure_hard(settings: Settings) -> Table:
    table = Table("Hard books")
    jobs = [_job(shape, seed, True, settings.folder) for shape, seed in HARD]
    yardstick = inkjs.job(story.generate(1, YARDSTICK_ENTRIES), settings.folder)
    theirs, *results = interleaved([yardstick, *jobs], settings.repeats, settings.timeout)
    for ((shape, seed), why), ours in zip(HARD.items(), results, strict=True):
        table.add(f"{shape} {seed}: {why}", ours, theirs, SHAPE_TARGET)
    return table


def _job(shape: str, seed: int, faulty: bool, folder: Path) -> Job:
    variant = "faulty" if faulty else "clean"
    book, path = SHAPES[shape](seed, faulty), folder / f"{shape}-{variant}-{seed}.book"
    path.write_text(book, encoding="utf-8")
    command = (*BOOKC, "check", path, "--format", "json")
    return Job(f"{shape}, {variant}, seed {seed}", command, partial(judge, expected_errors(book)))


def _shipped_job(name: str, with_packs: bool) -> Job:
    packs = ["--with", str(BOOKS / f"{name}_packs")] if with_packs else []
    command = (*BOOKC, "check", str(BOOKS / name), *packs, "--format", "json")
    return Job(f"books/{name}{', with its packs' * with_packs}", command, partial(judge, []))


def judge(expected: list[tuple[int, str]], run: Run) -> str:
    """What is wrong with the verdict of `bookc check --format json`, or nothing."""
    try:
        report = json.loads(run.stdout)
    except ValueError:
        return f"no report (exit status {run.status}): {last_line(run.stderr)}"
    if report["proof"] != "complete":
        return f"the proof is {report['proof']}"
    wanted = Counter(expected)
    found = Counter((each["line"], each["code"]) for each in report["diagnostics"] if each["severity"] == "error")
    wrong = [f"no {code} on line {line}" for line, code in wanted - found]
    wrong += [f"a false {code} on line {line}" for line, code in found - wanted]
    if not wrong and run.status != (1 if expected else 0):
        return f"exit status {run.status}"
    return ", ".join(wrong)
