"""A compiled trigger tests again the condition that it was offered on. A reader of the ink is spared that."""

from bookc.export.ink.context import Context
from bookc.runtime.model import book as m
from bookc.runtime.model import tree


def without_retest(action: m.Offer, context: Context) -> m.Block:
    """The action's body, with its first `if` opened up when the offer has already settled it."""

    def written(condition: m.Condition) -> set[str]:
        return {context.expressions.condition(each, "false") for each in _conjuncts(condition)}

    if action.condition is None or action.event is None or action.cost:
        return action.body
    changed = set()
    for index, statement in enumerate(action.body):
        if isinstance(statement, m.Put):
            changed.add(statement.variable)
            continue
        if isinstance(statement, m.If):
            first = statement.branches[0]
            tested = [context.book.variable_by_id[id] for id in tree.variables_in(first.condition)]
            # Taking an action forgets the table's answers.
            stands = not any(variable.id in changed or variable.lasts == "guess" for variable in tested)
            if stands and written(first.condition) <= written(action.condition):
                return (*action.body[:index], *first.body, *action.body[index + 1 :])
        break
    return action.body


def _conjuncts(condition: m.Condition) -> list[m.Condition]:
    if isinstance(condition, m.All):
        return [conjunct for inner in condition.conditions for conjunct in _conjuncts(inner)]
    return [condition]
