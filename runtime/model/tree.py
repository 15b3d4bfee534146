"""Ways of walking a compiled book."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from typing import Any

from bookc.runtime.model import book as m
from bookc.runtime.text import quoted

AnyArm = m.Arm | m.Branch | m.Offer | m.Totals | m.Answer
Routine = m.Entry | m.Offer
"""What play begins, and what can run out: an entry, or an action."""
TABLE_STEPS = (m.Do, m.Put, m.Store, m.Each, m.If, m.Test, m.Roll, m.Choose, m.Stop)
"""The kinds of statement that a writer's sentence can stand for."""


_ARMS: dict[type, Callable[[Any], tuple[AnyArm | None, ...]]] = {
    m.Choose: lambda choose: (*choose.options, choose.otherwise),
    m.If: lambda branching: (*branching.branches, branching.otherwise),
    m.Test: lambda test: (test.passed, test.failed),
    m.Roll: lambda roll: roll.arms,
    m.Riddle: lambda riddle: (*riddle.answers, riddle.otherwise),
    m.Scene: lambda scene: (scene.arm,),
    m.Each: lambda each: (each.arm,),
}


def routines(book: m.Book) -> Iterator[tuple[Routine, m.Page | None]]:
    for entry in book.shared:
        yield entry, None
    for page in book.pages:
        for entry in page.entries:
            yield entry, page
        for action in page.actions:
            yield action, page


def arms(statement: m.Statement) -> tuple[AnyArm, ...]:
    """The written arms of a statement; most statements have none."""
    written_in = _ARMS.get(type(statement))
    return tuple([arm for arm in written_in(statement) if arm is not None]) if written_in else ()


def with_bodies(statement: m.Statement, rewritten: Callable[[m.Block], m.Block]) -> m.Statement:
    """The statement with the body of each of its arms rewritten."""

    def part(old: Any) -> Any:
        if type(old) is tuple:
            return tuple(map(part, old))
        return replace(old, body=rewritten(old.body)) if isinstance(old, AnyArm) else old

    if not arms(statement):
        return statement
    return replace(statement, **{field.name: part(getattr(statement, field.name)) for field in fields(statement)})


def can_skip_arms(statement: m.Statement) -> bool:
    """Whether some outcome has no written arm, so that play simply goes on below."""
    if isinstance(statement, m.Test):
        return statement.passed is None or statement.failed is None
    if isinstance(statement, m.Each):
        return statement.asks
    return isinstance(statement, (m.If, m.Riddle)) and statement.otherwise is None


def statements(block: m.Block) -> Iterator[m.Statement]:
    """Every statement in a block, at any depth, in written order."""
    for statement in block:
        yield statement
        if type(statement) in _ARMS:
            for arm in arms(statement):
                yield from statements(arm.body)


def with_steps(block: m.Block) -> Iterator[m.Statement]:
    """As `statements`, and with those that a writer's sentence stands for."""
    for statement in statements(block):
        yield statement
        if isinstance(statement, m.Do) and statement.steps:
            yield from with_steps(statement.steps)


def prose_parts(parts: tuple[m.Part, ...]) -> Iterator[m.Show | m.Either]:
    """The parts of a paragraph that depend on the state, at any depth."""
    for part in parts:
        if isinstance(part, m.Styled):
            yield from prose_parts(part.parts)
        elif not isinstance(part, str):
            yield part
            if isinstance(part, m.Either):
                yield from prose_parts(part.then.parts + (part.otherwise.parts if part.otherwise else ()))


def atoms(condition: m.Condition) -> Iterator[m.IsSet | m.Has | m.Is | m.Seen | m.FirstTime | m.Compare | m.Phrase]:
    if isinstance(condition, m.Not):
        yield from atoms(condition.condition)
    elif isinstance(condition, (m.All, m.AnyOf)):
        for inner in condition.conditions:
            yield from atoms(inner)
    else:
        yield condition


def counters_in(value: m.Value) -> Iterator[str]:
    if isinstance(value, m.Count):
        yield value.variable
    elif isinstance(value, m.Sum):
        for term in value.terms:
            yield from counters_in(term)
    elif isinstance(value, (m.Times, m.Half)):
        yield from counters_in(value.value)


def variables_in(condition: m.Condition) -> Iterator[str]:
    for atom in atoms(condition):
        if isinstance(atom, m.Compare):
            yield from counters_in(atom.left)
            yield from counters_in(atom.right)
        elif isinstance(atom, (m.IsSet, m.Has, m.Is)):
            yield atom.variable


def name_of(routine: Routine) -> str:
    if isinstance(routine, m.Entry):
        return "a trigger" if "@" in routine.id else f"entry `{routine.id}`"
    return f"the action {quoted(routine.label)}"


def always_offered(offer: m.Offer) -> bool:
    return offer.condition is None and offer.once is None and offer.cost is None


def triggers_of(holder: m.Card | m.Feature) -> Iterator[m.Trigger]:
    yield from holder.triggers
    for feature in holder.features:
        yield from triggers_of(feature)


def blocks_of(card: m.Card) -> list[m.Block]:
    return [card.text, *(feature.body for feature in card.features), *(trigger.body for trigger in triggers_of(card))]
