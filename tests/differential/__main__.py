"""Compares the proof with the oracle on any range of seeds."""

import argparse
import sys
import traceback
from collections import Counter

from tests.differential.books import generate
from tests.differential.compare import check, disagreements
from tests.differential.modes import MODES, running
from tests.differential.oracle import CODES


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many books")
    parser.add_argument("--show", action="store_true", help="print each book that they disagree on")
    parser.add_argument("--mode", choices=MODES, default="usual", help="which of the proof's methods to force")
    arguments = parser.parse_args()
    if arguments.count < 1:
        parser.error("count must be at least 1")

    books, places, failures, most_states = Counter(), Counter(), 0, 0
    methods = Counter()
    for seed in range(arguments.first, arguments.first + arguments.count):
        text = generate(seed)
        try:
            with running(arguments.mode) as outcomes:
                report, oracle = check(text)
        except Exception:  # One crash mustn't lose a long run, or the seed that caused it.
            problems = [traceback.format_exc()]
        else:
            problems = list(disagreements(report, oracle))
            codes = [fault.code for fault in oracle.faults]
            places.update(codes)
            methods.update(outcomes.keys())
            books.update(set(codes) | ({"no errors"} if set(codes) <= {"dead-branch"} else set()))
            most_states = max(most_states, len(oracle.ways))
        failures += bool(problems)
        for problem in problems:
            print(f"seed {seed}: {problem}", flush=True)
        if problems and arguments.show:
            print(text)

    for code in CODES:
        print(f"{code:18}{books[code]:7} books{places[code]:8} places")
    print(f"{'no errors':18}{books['no errors']:7} books")
    for outcome, count in sorted(methods.items()):
        print(f"{outcome:28}{count:7} books")
    print(f"{failures} of {arguments.count} books disagree; the largest has {most_states} states")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
