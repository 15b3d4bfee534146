"""Compares the proof with the oracle on any range of seeds."""

import argparse
import re
import sys
import traceback
from collections import Counter

from tests.compiler.proof.differential import board_books, board_compare, books, compare, hubs, purses
from tests.compiler.proof.differential.modes import BOARD_MODES, MODES, PARTIAL_MODES, running
from tests.compiler.proof.differential.shrink import shrunk


def _least_book(text, judge, mode):
    def kinds_of_problem(text):
        try:
            with running(mode):
                return {re.sub(r"\d+|\W [\[(`].*", "", problem) for problem in judge.trial(text)[0]}
        except Exception as error:
            return {type(error), str(error)}

    wanted = kinds_of_problem(text)
    return shrunk(text, lambda smaller: kinds_of_problem(smaller) == wanted)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.compiler.proof.differential", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many books")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--board", action="store_true", help="Comanauts (even seeds) and Aftermath (odd) books")
    kinds.add_argument("--purses", action="store_true", help="books of counters that can be wasted")
    kinds.add_argument("--hubs", action="store_true", help="small hubs of triggers strewn at random")
    parser.add_argument("--shrink", action="store_true", help="like --show, but first cut each book down")
    parser.add_argument("--show", action="store_true", help="print each book that they disagree on")
    parser.add_argument(
        "--mode",
        choices=MODES | BOARD_MODES | PARTIAL_MODES,
        default="usual",
        help="which of the proof's methods to force",
    )
    arguments = parser.parse_args()
    if arguments.count < 1:
        parser.error("count must be at least 1")
    if arguments.mode in PARTIAL_MODES and arguments.board:
        parser.error(f"--mode {arguments.mode} leaves proofs partial, which --board doesn't allow")

    generator, judge = (board_books, board_compare) if arguments.board else (books, compare)
    if arguments.purses or arguments.hubs:
        generator = purses if arguments.purses else hubs
    if arguments.purses or arguments.hubs or arguments.mode in PARTIAL_MODES:
        judge = purses
    having, places, failures, most_states = Counter(), Counter(), 0, 0
    methods = Counter()
    for seed in range(arguments.first, arguments.first + arguments.count):
        text = generator.generate(seed, packs=True) if generator is board_books else generator.generate(seed)
        try:
            with running(arguments.mode) as outcomes:
                problems, oracle = judge.trial(text)
        except Exception:  # One crash mustn't lose a long run, or the seed that caused it.
            problems = [traceback.format_exc()]
        else:
            codes = [fault.code for fault in oracle.faults]
            places.update(codes)
            methods.update(outcomes.keys())
            having.update(set(codes) | ({"no errors"} if set(codes) <= {"dead-branch"} else set()))
            most_states = max(most_states, len(oracle.halts))
        failures += bool(problems)
        for problem in problems:
            print(f"seed {seed}: {problem}", flush=True)
        if problems and arguments.shrink:
            print(_least_book(text, judge, arguments.mode))
        elif problems and arguments.show:
            print(text)

    for code in judge.CODES:
        print(f"{code:18}{having[code]:7} books{places[code]:8} places")
    print(f"{'no errors':18}{having['no errors']:7} books")
    for outcome, count in sorted(methods.items()):
        print(f"{outcome:28}{count:7} books")
    print(f"{failures} of {arguments.count} books disagree; the largest has {most_states} states")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
