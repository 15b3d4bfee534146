"""Reads the moves of a walkthrough that stands apart from its book."""

from bookc.compiler.symbols import Scope, Symbols
from bookc.compiler.walkthroughs import lower_steps
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.parser import parse
from bookc.dsl.source import Source
from bookc.runtime.walkthrough import Move


def moves_in(source: Source) -> tuple[list[Move], list[Diagnostic]]:
    """Those of the file's last walkthrough, or of the whole file if it is only moves, as a witness is."""
    file, problems = parse(source)
    walkthroughs = [node for node in file.nodes if isinstance(node.head, s.Walkthrough)]
    if walkthroughs:
        nodes = walkthroughs[-1].children
    else:
        file, problems = parse(source, "walkthrough")
        nodes = file.nodes
    symbols = Symbols()
    steps = lower_steps(Scope(symbols, source.name, symbols.top), nodes)
    return [step for step in steps if isinstance(step, Move)], problems
