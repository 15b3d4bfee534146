"""The command line: `python -m benchmarks --help`."""

import argparse
import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

import bookc
from benchmarks import build, inkjs, proof
from benchmarks.shapes import SHAPES
from benchmarks.timing import BenchmarkError

CASES = {"build": [str(size) for size in build.TARGETS], "proof": [*SHAPES, *proof.SHIPPED]}


def main() -> int:
    parser = _parser()
    call = parser.parse_args()
    chosen = {
        suite: [case for case in cases if call.suite in (None, suite) and case in (call.only or cases)]
        for suite, cases in CASES.items()
    }
    if call.suite and (strays := set(call.only or ()) - set(CASES[call.suite])):
        parser.error(f"`{call.suite}` has no {', '.join(sorted(strays))}; it has {', '.join(CASES[call.suite])}")
    if not hasattr(os, "wait4"):
        raise BenchmarkError("measuring peak memory needs Linux or macOS")
    version = inkjs.install()
    # Installing bookc compiles it to bytecode, but a checkout may have none.
    compileall.compile_dir(Path(bookc.__file__).parent, quiet=1)
    for package in (link.resolve() for link in Path(bookc.__file__).parent.iterdir() if link.is_symlink()):
        compileall.compile_dir(package, quiet=1)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"Cold processes, median of {call.repeats}; inkjs {version}; {machine}.")
    all_met = True
    with tempfile.TemporaryDirectory() as folder:
        settings = call.seeds, call.repeats, call.timeout, Path(folder)
        for suite, cases in chosen.items():
            if cases:
                is_build = suite == "build"
                table = build.measure([*map(int, cases)], *settings) if is_build else proof.measure(cases, *settings)
                print(f"\n{table.as_markdown()}", flush=True)
                all_met &= table.all_met
    return 0 if all_met else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Times bookc beside the inkjs compiler, and prints Markdown tables.",
        epilog="Exit status: 0 if every target is met, 1 for a miss or a wrong verdict, 2 if nothing can be compared.",
    )
    everything = [case for cases in CASES.values() for case in cases]
    parser.add_argument("suite", nargs="?", choices=list(CASES), help="both unless told")
    parser.add_argument("--repeats", type=_positive, default=5, metavar="N", help="runs of each command (5)")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1], metavar="SEED", help="one book for each (1)")
    parser.add_argument(
        "--only", nargs="+", choices=everything, help="sizes of `build`, or shapes and books of `proof`"
    )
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
