"""Ways of walking a compiled book."""

from collections.abc import Iterator

from bookc.runtime import model as m

AnyArm = m.Arm | m.Branch | m.Offer | m.Totals | m.Answer
Routine = m.Entry | m.Offer
"""What play begins, and what can run out: an entry, or an action."""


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
    written: tuple[AnyArm | None, ...]
    if isinstance(statement, m.Choose):
        written = (*statement.options, statement.otherwise)
    elif isinstance(statement, m.If):
        written = (*statement.branches, statement.otherwise)
    elif isinstance(statement, m.Test):
        written = (statement.passed, statement.failed)
    elif isinstance(statement, m.Roll):
        return statement.arms
    elif isinstance(statement, m.Riddle):
        written = (*statement.answers, statement.otherwise)
    elif isinstance(statement, m.Scene | m.Each):
        return (statement.arm,)
    else:
        return ()
    return tuple([arm for arm in written if arm is not None])


def can_skip_arms(statement: m.Statement) -> bool:
    """Whether some outcome has no written arm, so that play simply goes on below."""
    if isinstance(statement, m.Test):
        return statement.passed is None or statement.failed is None
    if isinstance(statement, m.Each):
        return statement.asks
    return isinstance(statement, m.If | m.Riddle) and statement.otherwise is None


def statements(block: m.Block) -> Iterator[m.Statement]:
    """Every statement in a block, at any depth, in written order."""
    for statement in block:
        yield statement
        for arm in arms(statement):
            yield from statements(arm.body)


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
    elif isinstance(condition, m.All | m.AnyOf):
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
    elif isinstance(value, m.Times | m.Half):
        yield from counters_in(value.value)


def variables_in(condition: m.Condition) -> Iterator[str]:
    for atom in atoms(condition):
        if isinstance(atom, m.Compare):
            yield from counters_in(atom.left)
            yield from counters_in(atom.right)
        elif isinstance(atom, m.IsSet | m.Has | m.Is):
            yield atom.variable


def always_offered(offer: m.Offer) -> bool:
    return offer.condition is None and offer.once is None and offer.cost is None
