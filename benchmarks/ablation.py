"""Switches each method of the proof off in turn, to show what it is for. It counts work, and times nothing.

Every book is proved once with the whole schedule. A method is then left out on the books where it settled something,
the likeliest first, until one shows that it is needed. Partial proofs are used only if it helps no complete one.
"""

import gc
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product
from typing import NamedTuple

from benchmarks.campaigns import CAMPAIGNS
from benchmarks.maze import maze
from benchmarks.proof import HARD
from benchmarks.shapes import SHAPES
from benchmarks.strewn import BOOKS_OF_A_KIND, KINDS, strewn
from benchmarks.table import Table
from benchmarks.timing import Settings
from bookc.compiler.checks.graph import StoryGraph
from bookc.compiler.demands import Demands
from bookc.compiler.pipeline import Stages, collector_paused
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.explain.demands import claims_for
from bookc.compiler.proof.prover import Prover
from bookc.compiler.proof.schedule import SCHEDULE, Schedule
from bookc.dsl.source import from_text

_BOOKS_BY_EACH_ORDER = 3
_TARGET_WORK = 10_000_000
"""About what the time target of the suite `proof` allows."""
_GROWTH = 1.5
_LEAST_WORTH = 1.2


class Book(NamedTuple):
    graph: StoryGraph
    demands: Demands


class Trial(NamedTuple):
    work: int
    is_complete: bool
    open_claims: int
    soft_locks: int
    settled_by: Counter[str]
    spent_by: Counter[str]


class _OverTheLimit(Exception):
    pass


class _Lowering(Stages):
    def book(self, text: str) -> Book:
        lowered = self._read([from_text("b.book", text)], ())[0]
        assert lowered is not None
        return Book(StoryGraph(lowered.book), lowered.demands or Demands())


def lowered(text: str) -> Book:
    return _Lowering().book(text)


def texts() -> Iterator[tuple[str, Callable[[], str]]]:
    for shape, faulty in product(SHAPES, (False, True)):
        yield f"{shape}, {'faulty' if faulty else 'clean'}", partial(SHAPES[shape], 1, faulty)
    for shape, seed in HARD:
        yield f"{shape} {seed}", partial(SHAPES[shape], seed, True)
    for kind, seed in product(KINDS, range(1, 1 + BOOKS_OF_A_KIND)):
        yield f"{kind} {seed}", partial(strewn, KINDS[kind], seed)
    yield "maze 2", partial(maze, 2)
    yield "11 comazones", lambda: CAMPAIGNS["long"].build(11, "soft-lock").book
    yield "12 missions", lambda: CAMPAIGNS["chained"].build(12, "missable-goal").book


@collector_paused()
def trial(book: Book, schedule: Schedule, most_work: float = float("inf")) -> Trial | None:
    """None if it takes more than the most work."""

    def stop_at_the_limit(_doing: str, _share: float) -> None:
        if budget.spent > most_work:
            raise _OverTheLimit

    gc.collect()
    budget = Budget(1, stop_at_the_limit)
    proof = Prover.prepare(book.graph, budget, schedule)
    assert proof is not None
    demanded = [claim for by_count in claims_for(proof, book.demands).values() for claim in by_count.values()]
    try:
        proof.decide_everything(demanded, book.demands.winnable_while)
    except _OverTheLimit:
        return None
    asked = [(proof.unwinnable, any(promise.never is None for promise in proof.book.promises))]
    asked.append((proof.goals_missed, book.demands.winnable_while is not None))
    locks = [*(proof.soft_locks or ()), *proof.certain.claims]
    claims = [claim for claim in proof.context.program.claims.values() if claim.kind != "skip"]
    claims += [*demanded, *locks, *(claim for claim, _ in asked if claim)]
    left_open = sum(claim.is_open for claim in claims) + sum(wanted and not claim for claim, wanted in asked)
    return Trial(
        budget.spent,
        not left_open and proof.soft_locks is not None,
        left_open,
        len({claim.about for claim in locks if claim.shown_by}),
        Counter(claim.settled_by for claim in claims) + proof.context.successes,
        budget.spent_by,
    )


def measure(settings: Settings) -> Table:
    books, whole = {}, {}
    for name, text in texts():
        books[name] = lowered(text())
        gc.collect()
        gc.freeze()  # Or every collection would go through all the books.
        result = trial(books[name], SCHEDULE)
        assert result is not None
        whole[name] = result
    table = Table("Ablation", ("Method", "Books that it helps", "Without it"))
    for method in settings.cases:
        helped = {name: result for name, result in whole.items() if result.settled_by[method]}
        table.add_row(method, str(len(helped)), without(method, books, helped))
    return table


def without(method: str, books: Mapping[str, Book], helped: Mapping[str, Trial]) -> str:
    """The worst that is found to happen, in words."""
    worst, effect = 0.0, "It settles nothing"
    names = [name for name in helped if helped[name].is_complete] or list(helped)
    likeliest = _likeliest_to_need(method, {name: helped[name] for name in names})
    for name in dict.fromkeys([*likeliest, *names]):
        if worst >= _LEAST_WORTH and name not in likeliest:
            break
        whole = helped[name]
        limit = max(_TARGET_WORK, _GROWTH * whole.work)
        if (result := trial(books[name], SCHEDULE.without(method), limit)) is None:
            return f"{name}: over {limit / 1e6:.0f} M of work, not {whole.work / 1e6:.1f} M"
        if result.open_claims > whole.open_claims or result.is_complete < whole.is_complete:
            return f"{name}: more is left undecided"
        if result.soft_locks < whole.soft_locks:
            return f"{name}: {result.soft_locks} soft-locks shown, not {whole.soft_locks}"
        if (growth := result.work / whole.work) > worst:
            worst, effect = growth, f"{name}: {growth:.1f} times the work"
    return effect


def _likeliest_to_need(method: str, helped: Mapping[str, Trial]) -> list[str]:
    """Where it settled most for the work done, and where it worked hardest."""
    most = sorted(helped, key=lambda name: -helped[name].settled_by[method] / helped[name].work)
    hardest = sorted(helped, key=lambda name: -helped[name].spent_by[method])
    return [*most[:_BOOKS_BY_EACH_ORDER], *hardest[:_BOOKS_BY_EACH_ORDER]]
