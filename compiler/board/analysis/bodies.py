"""What a body does whichever way it is read."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.survey import Survey
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.vocabulary.kinds import effect_row


def is_a_turn(node: object) -> bool:
    if isinstance(node, m.Do):
        return node.effect.row in (v.effects.TRAVEL, v.effects.END_GAME)
    return isinstance(node, m.Link) and node.verb == "turn"


def may_leave(statement: m.Statement) -> bool:
    """Whether play might not go on below it."""
    return any(
        isinstance(each, m.Link | m.End | m.Stop) or (isinstance(each, m.Do) and effect_row(each.effect).leaves)
        for each in tree.statements((statement,))
    )


def sure_statements(survey: Survey, block: m.Block) -> Iterator[m.Statement]:
    """Those that run every time, in order, here and in the entries that it reads or goes to."""
    pending, followed = list(reversed(block)), set[str]()
    while pending:
        yield (statement := pending.pop())
        if isinstance(statement, m.Link) and statement.verb != "turn" and statement.entry not in followed:
            followed.add(statement.entry)
            pending = [*(pending if statement.verb == "read" else ()), *reversed(survey.entries[statement.entry].body)]
        elif may_leave(statement):
            return


def sure_turns(survey: Survey, block: m.Block) -> list[m.Statement]:
    """If every way through the block comes to a page change, those changes."""
    turns: list[m.Statement] = []
    blocks, split = [block], set[m.Statement]()
    for each in blocks:
        *_, last = None, *sure_statements(survey, each)
        if last is not None and is_a_turn(last):
            turns.append(last)
        elif last is None or isinstance(last, m.Each) or tree.can_skip_arms(last) or not tree.arms(last):
            return []
        elif last not in split:
            split.add(last)
            blocks += [arm.body for arm in tree.arms(last)]
    return turns
