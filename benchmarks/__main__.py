"""The command line: `python -m benchmarks --help`."""

import argparse
import compileall
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import bookc
from benchmarks import ablation, compiling, desk, editing, games, growth, inkjs, playing, printing, proof, strewn
from benchmarks.campaigns import CAMPAIGNS
from benchmarks.shapes import SHAPES
from benchmarks.table import Table
from benchmarks.timing import BenchmarkError, Settings
from bookc.compiler.proof.schedule import SCHEDULE


class Suite(NamedTuple):
    measure: Callable[[Settings], Table]
    cases: Sequence[str] = ()
    """What `--only` can choose among."""
    is_timed: bool = True


def _proof(settings: Settings) -> Table:
    return proof.measure(settings.cases, settings.seeds, settings.repeats, settings.timeout, settings.folder)


SUITES = {
    "build": Suite(compiling.building, [*map(str, compiling.BUILD_TARGETS)]),
    "check": Suite(compiling.checking, [*map(str, compiling.CHECK_TARGETS)]),
    "scale": Suite(compiling.scaling, compiling.SCALED),
    "proof": Suite(_proof, [*SHAPES, *proof.SHIPPED]),
    "hard": Suite(proof.measure_hard),
    "strewn": Suite(strewn.measure, [*strewn.KINDS]),
    "campaigns": Suite(growth.measure, [*CAMPAIGNS, growth.STARTERS]),
    "ablation": Suite(ablation.measure, [*SCHEDULE.methods()], is_timed=False),
    "editing": Suite(editing.measure),
    "desk": Suite(desk.measure),
    "play": Suite(playing.measure, [*map(str, playing.SIZES)]),
    "games": Suite(games.measure, games.BOOKS),
    "print": Suite(printing.measure, [*map(str, printing.SIZES)], is_timed=False),
}


def main() -> int:
    parser = _parser()
    call = parser.parse_args()
    if strays := set(call.suites) - set(SUITES):
        parser.error(f"there is no suite `{min(strays)}`; there are {', '.join(SUITES)}")
    suites = [SUITES[name] for name in call.suites or SUITES]
    known = dict.fromkeys(case for suite in suites for case in suite.cases)
    if strays := set(call.only) - set(known):
        parser.error(f"there is no case `{min(strays)}` here; there are {', '.join(known) or 'none'}")
    if any(suite.is_timed for suite in suites):
        _prepare_to_time(call.repeats)
    all_met = True
    with tempfile.TemporaryDirectory() as folder:
        for suite in suites:
            cases = [case for case in suite.cases if case in (call.only or suite.cases)]
            if cases or not call.only:
                table = suite.measure(Settings(call.seeds, call.repeats, call.timeout, Path(folder), cases))
                print(f"\n{table.as_markdown()}", flush=True)
                all_met &= table.all_met
    return 0 if all_met else 1


def _prepare_to_time(repeats: int) -> None:
    if not hasattr(os, "wait4"):
        raise BenchmarkError("measuring peak memory needs Linux or macOS")
    version = inkjs.install()
    _compile_to_bytecode()
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"Median of {repeats}; inkjs {version}; {machine}.")


def _compile_to_bytecode() -> None:
    """Installing bookc does this, but a checkout may have none."""
    package = Path(bookc.__file__).parent
    for folder in (package, *(link.resolve() for link in package.iterdir() if link.is_symlink())):
        compileall.compile_dir(folder, quiet=1)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Times bookc beside inkjs, and prints Markdown tables.",
        epilog="Exit status: 0 if every target is met, 1 for a miss or a wrong verdict, 2 if nothing can be compared.",
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)}; all unless told")
    parser.add_argument("--repeats", type=_positive, default=5, metavar="N", help="runs of each command (5)")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1], metavar="SEED", help="one book for each (1)")
    parser.add_argument("--only", nargs="+", default=[], metavar="CASE", help="some of a suite's rows")
    parser.add_argument("--timeout", type=_positive, default=300, metavar="SECONDS", help="for one run (300)")
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number above 0")
    return int(text)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
