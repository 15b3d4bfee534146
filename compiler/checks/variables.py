"""Warnings about variables that can't be doing what the writer meant."""

from collections.abc import Iterator

from bookc.compiler.checks.usage import Usage, Write
from bookc.dsl.diagnostic import Code, Diagnostic, Location, label
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

UNUSED_NAME = Code(
    "unused-name",
    "warning",
    meaning="This flag, counter, state or item is declared, but the story never mentions it.",
    example="""
        flag lit
        page hall
          entry start: end win
    """,
    fix="Use it, or remove the declaration.",
)


def unused_names(book: m.Book, usage: Usage) -> Iterator[Diagnostic]:
    for variable in book.variables:
        if variable.id not in usage.mentioned:
            message = f"the {variable.op} `{bare(variable.id)}` is never used"
            yield UNUSED_NAME.at(variable.at, message, help=UNUSED_NAME.fix)


NEVER_SET = Code(
    "never-set",
    "warning",
    meaning="""
        A condition tests this flag or item, but no line sets the flag or gains the item, so the condition
        always comes out the same way.
    """,
    example="""
        flag lit
        page hall
          entry start
            if lit: > You can see.
            end win
    """,
    fix="Add the `set` or `gain` where it should happen, or remove the condition.",
)


def never_set(book: m.Book, usage: Usage) -> list[m.Flag | m.Item]:
    return [
        variable
        for variable in book.variables
        if isinstance(variable, m.Flag | m.Item)
        and not variable.at.made
        and variable.id in usage.tests
        and not (book.board and variable.id in book.board.table_keeps)
        and not any(isinstance(write, m.Put) and write.value for write in usage.writes.get(variable.id, ()))
    ]


def report_never_set(book: m.Book, usage: Usage) -> Iterator[Diagnostic]:
    for variable in never_set(book, usage):
        name, verb = bare(variable.id), "gain" if isinstance(variable, m.Item) else "set"
        if variable.id in book.card_by_id and book.card_by_id[variable.id].kind == "discovery":
            verb = "discover"
        yield NEVER_SET.at(
            min(usage.tests[variable.id]),
            f"`{name}` is tested here, but nothing ever {verb}s it",
            related=(label(variable.at, "declared here"),),
            help=f"Add `{verb} {name}` where it should happen.",
            covers=tuple(Location(*at) for at in usage.tests[variable.id]),
        )


STARTS_EMPTY = Code(
    "starts-empty",
    "warning",
    meaning="""
        A counter starts at its low end unless it says `starts`. This one is only ever lowered, so it never
        moves.
    """,
    example="""
        counter lives 0..3
        page hall
          entry start
            lower lives
            end win
    """,
    fix="Say where it starts, as in `counter lives 0..3 starts 3`.",
)


def counters_starting_empty(book: m.Book, usage: Usage) -> Iterator[Diagnostic]:
    for counter in book.variables:
        if isinstance(counter, m.Counter) and counter.starts == counter.low < counter.high:
            writes = usage.writes.get(counter.id)
            if writes and all(_only_lowers(book, write) for write in writes):
                name = bare(counter.id)
                yield STARTS_EMPTY.at(
                    counter.at,
                    f"`{name}` starts at {counter.low}, its low end, and is only ever lowered",
                    related=(label(writes[0].at, "lowered here"),),
                    help=f"Say where it starts: `counter {name} {counter.low}..{counter.high} starts {counter.high}`.",
                )


def _only_lowers(book: m.Book, write: Write) -> bool:
    if isinstance(write, m.Store) and write.verb == "lower":
        amount = write.value
        by = book.variable_by_id[amount.variable] if isinstance(amount, m.Count) else None
        return (isinstance(amount, m.Number) and amount.value >= 0) or (isinstance(by, m.Counter) and by.low >= 0)
    return isinstance(write, m.Offer)
