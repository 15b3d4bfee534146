"""Counters that only repeat what some flags say, such as the number of stickers.

A test of one is read as a test of the flags' sum. Otherwise every search would have to consider the states in which
the two differ, and would go round the campaign once for each flag to find that play never comes to them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from bookc.compiler.checks.graph import StoryGraph
from bookc.runtime.model import book as m
from bookc.runtime.model import tree


def redundant_counters(graph: StoryGraph) -> dict[str, list[str]]:
    """Each counter of the compiler's that always equals the number of some flags that are set, with those flags."""
    book = graph.book
    if not book.board:
        return {}
    arrivals = [statement for page in book.pages for statement in tree.statements(page.arrival)]
    statements = dict.fromkeys([*arrivals, *(each for listed in graph.statements.values() for each in listed)])
    writes = Counter(each.variable for each in statements if isinstance(each, m.Put | m.Store))
    counted: dict[str, list[str]] = defaultdict(list)
    for statement in statements:
        for branch in statement.branches if isinstance(statement, m.If) else ():
            for counter, flag in _counted_in(branch):
                counted[counter].append(flag)

    def is_exact(counter: m.Variable, flags: list[str]) -> bool:
        return (
            isinstance(counter, m.Counter)
            and counter.at.made
            and counter.low == counter.starts == 0
            and writes[counter.id] == len(flags) <= counter.high
            and all(writes[flag] == 1 and book.variable_by_id[flag].lasts == counter.lasts for flag in flags)
            and counter.lasts == "campaign"
        )

    return {id: flags for id, flags in counted.items() if is_exact(book.variable_by_id[id], flags)}


def _counted_in(branch: m.Branch) -> Iterator[tuple[str, str]]:
    """A branch that needs a flag clear, sets it, and adds 1 to a counter."""
    needs = branch.condition.conditions if isinstance(branch.condition, m.All) else (branch.condition,)
    clear = [
        need.condition.variable for need in needs if isinstance(need, m.Not) and isinstance(need.condition, m.IsSet)
    ]
    match branch.body:
        case (m.Put(value=True) as put, m.Store(verb="raise", value=m.Number(value=1)) as store, *_):
            if put.variable in clear:
                yield store.variable, put.variable
