"""Checks what a schema can't about a compiled book from outside: that every name in it fits its use."""

from collections.abc import Iterator
from itertools import pairwise

from bookc.runtime import limits, tree
from bookc.runtime import model as m
from bookc.runtime.errors import FormatError


def verify(book: m.Book) -> None:
    for fault in _faults(book):
        raise FormatError(f"this compiled book is damaged: {fault}")


def _faults(book: m.Book) -> Iterator[str]:
    if book.start not in book.page_of:
        yield f"it starts at `{book.start}`, which is no page's entry"
    entries = len(book.shared) + sum(len(page.entries) for page in book.pages)
    pages = {page.id for page in book.pages}
    if (len(book.entry_by_id), len(book.variable_by_id), len(pages)) != (
        entries,
        len(book.variables),
        len(book.pages),
    ):
        yield "two pages, entries or variables share an id"
    for variable in book.variables:
        empty_state = isinstance(variable, m.State) and not variable.values
        if empty_state or (isinstance(variable, m.Counter) and not variable.low <= variable.starts <= variable.high):
            yield f"`{variable.id}` has no starting value"
    for promise in book.promises:
        if not _condition_fits(book, promise.never):
            yield _at(promise.at)
    for routine, page in tree.routines(book):
        if isinstance(routine, m.Offer) and not _offer_fits(book, routine):
            yield _at(routine.at)
        for statement in tree.statements(routine.body):
            if not _statement_fits(book, page, statement):
                yield _at(statement.at)


def _at(place: m.Place) -> str:
    return f"what came from {place.file}, line {place.line}, doesn't fit the rest"


def _statement_fits(book: m.Book, page: m.Page | None, statement: m.Statement) -> bool:
    match statement:
        case m.Prose():
            return all(
                isinstance(book.variable_by_id.get(part.variable), m.Counter | m.State | m.Item)
                if isinstance(part, m.Show)
                else _condition_fits(book, part.condition)
                for part in tree.prose_parts(statement.parts)
            )
        case m.Put(value=str(value)):
            return _is_state_value(book, statement.variable, value)
        case m.Put():
            return isinstance(book.variable_by_id.get(statement.variable), m.Flag | m.Item)
        case m.Store():
            return _value_fits(book, m.Count(statement.variable)) and _value_fits(book, statement.value)
        case m.If():
            return all(_condition_fits(book, branch.condition) for branch in statement.branches)
        case m.Choose():
            return all(_offer_fits(book, option) for option in statement.options)
        case m.Test():
            return _value_fits(book, statement.difficulty)
        case m.Roll():
            return _roll_fits(statement)
        case m.Link(verb="turn"):
            return statement.entry in book.page_of
        case m.Link():
            return statement.entry in book.entry_by_id and book.page_of.get(statement.entry) in (page, None)
        case m.Assert():
            return _condition_fits(book, statement.condition)
    return True


def _roll_fits(roll: m.Roll) -> bool:
    ranges = [
        (0, roll.dice - 1),
        *sorted((arm.low, arm.high) for arm in roll.arms),
        (roll.dice * roll.sides + 1, 0),
    ]
    seamless = all(below[1] + 1 == above[0] for below, above in pairwise(ranges))
    return seamless and 1 <= roll.dice <= limits.DICE and 1 <= roll.sides <= limits.SIDES


def _offer_fits(book: m.Book, offer: m.Offer) -> bool:
    payable = offer.cost is None or (offer.cost.amount >= 0 and _value_fits(book, m.Count(offer.cost.variable)))
    return payable and _condition_fits(book, offer.condition)


def _condition_fits(book: m.Book, condition: m.Condition | None) -> bool:
    return condition is None or all(_atom_fits(book, atom) for atom in tree.atoms(condition))


def _atom_fits(book: m.Book, atom: m.Condition) -> bool:
    match atom:
        case m.IsSet():
            return isinstance(book.variable_by_id.get(atom.variable), m.Flag)
        case m.Has():
            return isinstance(book.variable_by_id.get(atom.variable), m.Item)
        case m.Is():
            return _is_state_value(book, atom.variable, atom.value)
        case m.Seen():
            return atom.entry in book.entry_by_id
        case m.Compare():
            return _value_fits(book, atom.left) and _value_fits(book, atom.right)
    return True


def _is_state_value(book: m.Book, variable: str, value: str) -> bool:
    state = book.variable_by_id.get(variable)
    return isinstance(state, m.State) and value in state.values


def _value_fits(book: m.Book, value: m.Value) -> bool:
    return all(isinstance(book.variable_by_id.get(name), m.Counter) for name in tree.counters_in(value))
