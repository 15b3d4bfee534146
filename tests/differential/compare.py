"""Holds the compiler's report on a book against the oracle's."""

from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from tests.differential.oracle import CODES, WITNESSED, Fault, IllegalMove, Oracle


def check(text):
    """The compiler's report on a book, and the oracle's."""
    report = compile_sources([from_text("b.book", text)])
    assert report.book is not None, [f"line {found.at.line}: {found.message}" for found in report.errors]
    cut_off_lines = {found.at.line for found in report.diagnostics if found.code == "unreachable-statement"}
    return report, Oracle(report.book, cut_off_lines)


def disagreements(report, oracle):
    if report.proof != "complete":
        yield f"the proof is {report.proof}"
        return
    verdicts = [found for found in report.diagnostics if found.code in CODES]
    reported = {Fault(found.code, found.at.line) for found in verdicts}
    for fault in sorted(reported - oracle.faults):
        yield f"false alarm: {fault.code} on line {fault.line}"
    for fault in sorted(oracle.faults - reported):
        yield f"missed: {fault.code} on line {fault.line}"
    if len({(found.code, found.at) for found in verdicts}) < len(verdicts):
        yield "one place has the same code twice"
    if sorted(report.never_read) != sorted(oracle.never_read):
        yield f"never_read is {sorted(report.never_read)}, not {sorted(oracle.never_read)}"
    for found in verdicts:
        fault = Fault(found.code, found.at.line)
        if found.code in WITNESSED and fault in oracle.faults and (flaw := _flaw(found.witness, fault, oracle)):
            yield f"the witness of {fault.code} on line {fault.line} {flaw}"


def _flaw(witness, fault, oracle):
    if witness is None:
        return "is missing"
    try:
        if fault not in oracle.replay(witness):
            return f"doesn't bring it about: {list(witness)}"
    except IllegalMove as error:
        return f"can't be played: {error}"
    if len(witness) != len(oracle.shortest[fault]):
        return f"isn't the shortest: {list(witness)} against {list(oracle.shortest[fault])}"
    return None
