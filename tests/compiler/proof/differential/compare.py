"""Holds the compiler's report on a book against the oracle's."""

from bookc.compiler.pipeline import Stages, compile_sources
from bookc.dsl.source import from_text
from tests.compiler.proof.differential.branches import dead_branches
from tests.compiler.proof.differential.oracle import CODES, WITNESSED, Fault, IllegalMove, Oracle


class Recompiler(Stages):
    """Proves one book again and again, but parses and lowers it only once."""

    def __init__(self, text):
        super().__init__()
        self._sources, self._parsed, self._lowered = [from_text("b.book", text)], None, None

    def report(self, effort=1):
        return self.run(self._sources, (), effort)

    def parse(self, sources, dialect):
        self._parsed = self._parsed or super().parse(sources, dialect)
        return self._parsed

    def lower(self, files, damaged):
        self._lowered = self._lowered or super().lower(files, damaged)
        return self._lowered


def check(text):
    """The compiler's report on a book, and the oracle's."""
    report = compile_sources([from_text("b.book", text)])
    return report, oracle_for(report)


def oracle_for(report):
    """It takes nothing from the proof, so one serves for every report on the book."""
    assert report.book is not None, [f"line {found.at.line}: {found.message}" for found in report.errors]
    cut_off_lines = {found.at.line for found in report.diagnostics if found.code == "unreachable-statement"}
    return Oracle(report.book, cut_off_lines)


def trial(text):
    """Everything that is wrong with the compiler's report on a book, and the oracle that says so."""
    report, oracle = check(text)
    return list(disagreements(report, oracle)), oracle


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


def falsehoods(report, oracle, quick=()):
    """What a proof that may have been cut short says wrongly. Its witnesses need not be the shortest.

    The `quick` diagnostics, which ignore conditions, stay in a partial report but are not the proof's.
    """
    stand_ins = quick if report.proof == "partial" else ()
    verdicts = [found for found in report.diagnostics if found.code in CODES and found not in stand_ins]
    true = set(oracle.faults)
    if report.proof == "partial":
        # Which of the things that are never read speaks for the rest depends on how much is known.
        true |= {Fault("dead-entry", oracle.book.entry_by_id[entry].at.line) for entry in oracle.never_read}
        true |= {Fault("dead-branch", arm.at.line) for arm in dead_branches(oracle.book, oracle.entered, set(), ())}
    for found in verdicts:
        fault = Fault(found.code, found.at.line)
        if fault not in true:
            yield f"false alarm: {fault.code} on line {fault.line}"
        elif found.witness is not None and fault not in oracle.replay(found.witness):
            yield f"the witness of {fault.code} on line {fault.line} doesn't bring it about"
    if read := set(report.never_read) - oracle.never_read:
        yield f"never_read holds {sorted(read)}"
    if report.proof == "complete":
        missed = oracle.faults - {Fault(found.code, found.at.line) for found in verdicts}
        if missed or set(report.never_read) != oracle.never_read:
            yield f"complete, but missed {sorted(missed) or 'an unread entry'}"
    elif not report.undecided:
        yield "partial, but nothing is undecided"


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
