"""Tries a witness on the real interpreter, so that no fault is reported on the proof's word alone."""

from collections.abc import Sequence

from bookc.compiler.proof.model.program import Claim, MoveLabel
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Memory


def confirms(book: m.Book, claim: Claim, moves: Sequence[MoveLabel]) -> bool:
    # A clean book has no witness, and is spared loading the interpreter.
    from bookc.runtime.messages import events as e
    from bookc.runtime.story.checkpoints import Checkpoint
    from bookc.runtime.story.interpreter import Interpreter

    start = book.entry_by_id[book.start]
    play = Interpreter(book, Checkpoint(book.page_of[start.id], start, Memory.fresh(book)))
    for move in moves:
        question, asking = play.question(), play.asking
        if question is None or asking is None or question.kind != {"event": "action"}.get(move.kind, move.kind):
            return False
        if move.kind != "riddle" and move.answer not in question.answers:
            return False
        arm = play.arm_for(move.answer)
        if (arm or asking).at != move.at:
            return False
        play.take(arm)
    about, last = claim.about, play.events[-1] if play.events else None
    if claim.kind == "dead-end":
        assert isinstance(about, m.Choose | m.Entry | m.Offer)
        return isinstance(last, e.Stuck) and (last.reason, last.at) == ("dead-end", about.at)
    if isinstance(about, m.Assert):
        return about in play.false_assertions
    if isinstance(about, m.Promise) and about.never:
        moments = [play.at_the_ending, None if isinstance(last, e.Stuck) else play.memory]
        return any(memory.holds(about.never) for memory in moments if memory)
    if isinstance(about, m.Entry):
        return about.id in play.memory.seen
    # That no ending can follow is more than one play can show; it can only show that none just did.
    return claim.kind == "winnable" or play.asking is not None or (isinstance(last, e.Stuck) and last.reason == "loop")
