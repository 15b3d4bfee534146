"""Holds the compiler's report on a board book against the oracle's."""

import re
from dataclasses import replace

from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from bookc.runtime.model import book as m
from bookc.runtime.session.game import Game
from bookc.runtime.walkthroughs import script as walkthrough
from tests.compiler.proof.differential.board_oracle import CODES, DEMANDED, MISSABLE_GOAL, BoardOracle
from tests.compiler.proof.differential.oracle import Fault, IllegalMove


def check(text):
    """The compiler's report on a book, and the oracle's."""
    report = compiled(text)
    assert report.book is not None, [f"line {found.at.line}: {found.message}" for found in report.errors]
    return report, BoardOracle(report.book)


def trial(text):
    """Everything that is wrong with the compiler's report on a book, and the oracle that says so."""
    report, oracle = check(text)
    return [*disagreements(report, oracle), *unplayable_witnesses(text, report)], oracle


def disagreements(report, oracle):
    if report.proof != "complete":
        yield f"the proof is {report.proof}"
        return
    reported = set()
    for found in report.diagnostics:
        name = f"{found.code} on line {found.at.line}"
        try:
            shown = oracle.replay(found.witness) if found.witness is not None else set()
        except IllegalMove as error:
            shown = None
            yield f"the witness of {name} can't be played: {error}"
        if found.code in CODES:
            fault = MISSABLE_GOAL if found.code == MISSABLE_GOAL.code else Fault(found.code, found.at.line)
            reported.add(fault)
            if found.severity != "error":
                yield f"{name} isn't an error"
            if fault in oracle.faults and found.code not in DEMANDED and shown is not None and fault not in shown:
                yield f"the witness of {name} doesn't bring it about: {found.witness}"
        elif found.code == "table-dependent" and found.message.startswith("depending on the table"):
            meant = {fault for fault in shown or () if _could_stand_for(found, fault)}
            reported |= meant
            if shown is not None and not meant:
                yield f"the witness of {name} brings about no fault there: {found.witness}"
            if not any(move.startswith("table ") for move in found.witness or ()):
                yield f"the witness of {name} holds no answer from the table: {found.witness}"
    for fault in sorted(reported - oracle.faults):
        yield f"false alarm: {fault.code} on line {fault.line}"
    for fault in sorted(oracle.faults - oracle.echoes - reported):
        yield f"missed: {fault.code} on line {fault.line}"
    verdicts = [(found.code, found.at, found.message) for found in report.diagnostics if found.code in CODES]
    if len(set(verdicts)) < len(verdicts):
        yield "one place has the same message twice"
    if sorted(report.never_read) != sorted(oracle.never_read):
        yield f"never_read is {sorted(report.never_read)}, not {sorted(oracle.never_read)}"
    yield from _wrongly_called_dead(report, oracle)


def falsehoods(report, oracle):
    """What a proof that may have been cut short says wrongly."""
    if report.proof == "complete":
        yield from disagreements(report, oracle)
        return
    if read := set(report.never_read) - oracle.never_read:
        yield f"never_read holds {sorted(read)}"
    as_if_whole = replace(report, proof="complete", never_read=tuple(oracle.never_read))
    yield from (problem for problem in disagreements(as_if_whole, oracle) if not problem.startswith("missed"))


def _could_stand_for(warning, fault):
    if fault == MISSABLE_GOAL:
        return "campaign" in warning.message
    return fault.line == warning.at.line


def _wrongly_called_dead(report, oracle):
    # To report an event isn't yet to take its trigger, which is a branch inside the offer.
    taken = {
        (node.at.line, node.at.column)
        for node in oracle.entered
        if not node.at.made and not (isinstance(node, m.Offer) and node.event)
    }
    for found in report.diagnostics:
        if found.code in ("dead-branch", "dead-entry") and (found.at.line, found.at.column) in taken:
            yield f"false alarm: {found.code} on line {found.at.line}"


def unplayable_witnesses(text, report):
    """Pastes each witness under a `walkthrough` header, as a writer would, and runs it on the real interpreter."""
    witnessed = [found for found in report.diagnostics if found.witness]
    if not witnessed:
        return
    pasted = ("\n  ".join([f'walkthrough "{number}"', *found.witness]) for number, found in enumerate(witnessed))
    again = compiled("\n".join([text, *pasted]), effort=0)
    if again.book is None:
        yield f"the witnesses don't compile: {[found.message for found in again.errors]}"
        return
    for found, script in zip(witnessed, again.walkthroughs, strict=True):
        game = Game(again.book, draws_by_hand=True)
        failure = walkthrough.run(script, game)
        if failure and not (game.stuck and game.moves == found.witness):
            yield f"the witness of {found.code} on line {found.at.line} fails as a walkthrough: {failure.happened}"


def compiled(text, effort=1):
    """A pack keeps the line numbers that it has after its book, so that a line names one place."""
    book, *packs = re.split(r"(?m)^(?=pack )", text)
    units = [[from_text("pack.book", "\n" * book.count("\n") + pack)] for pack in packs]
    return compile_sources([from_text("b.book", book)], effort, packs=units, confirm=False)
