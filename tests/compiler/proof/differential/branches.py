"""Which of the arms that no playthrough takes get a `dead-branch` of their own."""

from bookc.runtime.model import book as m
from tests.compiler.proof.differential.written import everything_in, targets_in


def dead_branches(book, entered, dead_entries, cut_off_lines):
    """`cut_off_lines` are those with an `unreachable-statement`, which speaks for the rest of its block."""
    written = {node.variable for node in everything_in(book) if isinstance(node, m.Put) and node.value is True}

    def in_block(block):
        for statement in block:
            if isinstance(statement, m.Statement) and statement.at.line in cut_off_lines:
                return
            if isinstance(statement, m.Prose | m.Styled):
                yield from in_block(statement.parts)
            else:
                yield from among(_arms(statement))

    def among(arms):
        for arm, must_hold, must_fail in arms:
            if arm in entered:
                yield from in_block(arm.parts if isinstance(arm, m.Alternative) else arm.body)
                continue
            never_set_says_so = any(_truth(condition, written) is False for condition in must_hold) or any(
                _truth(condition, written) is True for condition in must_fail
            )
            if not never_set_says_so and not targets_in(book, arm) & dead_entries:
                yield arm

    for entry in book.entry_by_id.values():
        if entry in entered:
            yield from in_block(entry.body)
    for page in book.pages:
        if entered.intersection(page.entries):
            yield from among(_offers(page.actions))


def _arms(statement):
    """Each written arm, with the conditions that must hold and those that must fail for it to be taken."""
    match statement:
        case m.If():
            conditions = [branch.condition for branch in statement.branches]
            arms = [(branch, [branch.condition], conditions[:n]) for n, branch in enumerate(statement.branches)]
            arms.append((statement.otherwise, [], conditions))
        case m.Either():
            arms = [(statement.then, [statement.condition], []), (statement.otherwise, [], [statement.condition])]
        case m.Choose():
            arms = [*_offers(statement.options), (statement.otherwise, [], [])]
        case m.Test():
            arms = [(statement.passed, [], []), (statement.failed, [], [])]
        case m.Roll():
            arms = [(arm, [], []) for arm in statement.arms]
        case m.Riddle():
            arms = [(arm, [], []) for arm in (*statement.answers, statement.otherwise)]
        case _:
            arms = []
    return [arm for arm in arms if arm[0] is not None]


def _offers(offers):
    return [(offer, [offer.condition] if offer.condition else [], []) for offer in offers]


def _truth(condition, written):
    """True, False or None for unknown, knowing only that the flags and items outside `written` stay false."""
    match condition:
        case m.IsSet() | m.Has():
            return None if condition.variable in written else False
        case m.Not():
            return {True: False, False: True, None: None}[_truth(condition.condition, written)]
        case m.All():
            parts = {_truth(part, written) for part in condition.conditions}
            return False if False in parts else None if None in parts else True
        case m.AnyOf():
            parts = {_truth(part, written) for part in condition.conditions}
            return True if True in parts else None if None in parts else False
    return None
