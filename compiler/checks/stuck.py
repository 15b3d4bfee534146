"""The dead ends and soft-locks that show with conditions ignored. A complete proof replaces these."""

from collections import defaultdict
from collections.abc import Iterator

from bookc.compiler.checks.flow import Flow, may_offer_nothing
from bookc.compiler.checks.graph import StoryGraph, closure
from bookc.dsl.diagnostic import Code, Diagnostic
from bookc.runtime.model import book as m
from bookc.runtime.model import tree

DEAD_END = Code(
    "dead-end",
    "error",
    meaning="""
        A playthrough stops short of an ending: a `choose` has nothing to offer and no `otherwise`, or an
        entry or action runs out and its page has no action to offer.
    """,
    example="""
        page hall
          entry start
            > It is dark.
    """,
    fix="""
        Finish with `goto`, `turn to` or `end`, give the `choose` an `otherwise`, or give the page an action
        that says `repeat`.
    """,
)


def dead_ends(graph: StoryGraph, flow: Flow) -> Iterator[Diagnostic]:
    """Only where no condition could prevent it: `if lit: ...` and then `if not lit: ...` may cover everything."""
    book = graph.book
    with_no_table = (entry for page in book.pages if not page.actions for entry in page.entries)
    suspects = [entry for entry in with_no_table if flow.exits[entry].runs_out]
    if suspects:
        outermost = _read_from_the_table(book, flow)
        suspects = [entry for entry in suspects if entry in outermost]
        certain = Flow(graph, whatever_holds=True, only=graph.within_visit(suspects))
        yield from (ran_out(entry, book.page_of[entry.id]) for entry in suspects if certain.exits[entry].runs_out)


def ran_out(routine: tree.Routine, page: m.Page, witness: tuple[str, ...] | None = None) -> Diagnostic:
    if page.actions:
        message = f"play can stop here, with no action left on page `{page.id}`"
        help = "An action fires once unless it says `repeat`. Let one repeat, or finish with `turn to` or `end`."
    else:
        message = f"play stops when {tree.name_of(routine)} runs out, as its page has no actions"
        help = "Finish it with `goto`, `turn to` or `end`, or give the page an action."
    return DEAD_END.at(routine.at, message, label="nothing can happen after this", help=help, witness=witness)


def _read_from_the_table(book: m.Book, flow: Flow) -> set[tree.Routine]:
    """The entries and actions that can be under way with no `read` pending."""
    entries = book.entry_by_id
    outermost, pending = set[tree.Routine](), list[tree.Routine]([entries[book.start]])
    within_a_read, reading = set[tree.Routine](), list[tree.Routine]()
    opened = set()
    while pending or reading:
        queue, found = (pending, outermost) if pending else (reading, within_a_read)
        routine = queue.pop()
        if routine in found:
            continue
        found.add(routine)
        exits = flow.exits[routine]
        for link in exits.links:
            (pending if link.verb == "turn" else queue if link.verb == "goto" else reading).append(entries[link.entry])
        if exits.runs_out and queue is pending and isinstance(routine, m.Entry):
            page = book.page_of[routine.id]
            if page not in opened:
                opened.add(page)
                pending += page.actions
    return outermost


SOFT_LOCK = Code(
    "soft-lock",
    "error",
    meaning="""
        After this answer the book can never be finished. Play may go on for ever, but it can reach no
        ending. The message stands on the point of no return.
    """,
    example="""
        page hall
          entry start
          on action "Leave": end win
          on action "Pull the lever": goto alarm
          entry alarm: goto panic
          entry panic: goto alarm
    """,
    fix="Give the players a way to get back what they lost, or another way to an ending.",
)
NO_RETURN = "after this, the book can never be finished"
NO_WAY_FROM_START = "this book can never be finished"


def soft_locks(graph: StoryGraph, flow: Flow) -> Iterator[Diagnostic]:
    ways = _WaysOut(graph.book, flow)
    if ways.everything_has_one():
        return
    help = "Every way on from here goes round in circles. Add a way to an ending."
    start = graph.book.entry_by_id[graph.book.start]
    if not ways.after_turning_to(start.id):
        yield SOFT_LOCK.at(start.at, NO_WAY_FROM_START, help=help)
    else:
        yield from (SOFT_LOCK.at(at, NO_RETURN, help=help) for at in ways.points_of_no_return(start))


class _WaysOut:
    """Whether play can still finish from each place. A possible dead end counts, as that is another fault."""

    def __init__(self, book: m.Book, flow: Flow) -> None:
        self.book, self.flow = book, flow
        entries, ends = book.entry_by_id, list[tree.Routine | m.Page]()
        leading_to: dict[tree.Routine | m.Page, list[tree.Routine | m.Page]] = defaultdict(list)
        for routine, exits in flow.exits.items():
            if exits.finishes:
                ends.append(routine)
            for link in exits.links:
                leading_to[entries[link.entry]].append(routine)
                if link.verb == "turn" and link.entry in flow.returning:
                    leading_to[book.page_of[link.entry]].append(routine)
        for page in book.pages:
            for action in page.actions:
                leading_to[action].append(page)
            if not any(map(tree.always_offered, page.actions)):
                ends.append(page)
        self.finishing = closure(ends, leading_to.__getitem__)
        """The entries and actions that can finish without running out, and the pages whose tables can."""
        self._visited: set[tuple[tree.Routine, bool]] = set()
        self._pending: list[tuple[tree.Routine, bool]] = []

    def everything_has_one(self) -> bool:
        others = set(self.book.entry_by_id.values()) - self.finishing
        return all(entry.id in self.flow.returning for entry in others) and self.finishing.issuperset(self.book.pages)

    def after_turning_to(self, entry: str) -> bool:
        return self._from_entry(entry, back=self.book.page_of[entry] in self.finishing)

    def points_of_no_return(self, start: m.Entry) -> list[m.Place]:
        places: dict[m.Place, None] = {}
        self._turn_to(start.id)
        while self._pending:
            routine, back = self._pending.pop()
            if (onward := self._safe_ways_on(routine)) is not None:
                for link, entry in onward:
                    if link.verb == "turn":
                        self._turn_to(link.entry)
                    else:
                        self._visit(entry, back)
            elif self._from_block(routine.body, back, back):
                places.update(dict.fromkeys(self._crossings(routine.body, back, back)))
            else:
                places[routine.at] = None
        return list(places)

    def _safe_ways_on(self, routine: tree.Routine) -> list[tuple[m.Link, m.Entry]] | None:
        """Its links, if every way through it ends the book or jumps to where play can finish. Most need no walk."""
        exits = self.flow.exits[routine]
        onward = [(link, self.book.entry_by_id[link.entry]) for link in exits.links]
        unsafe = exits.runs_out or any(link.verb == "read" or entry not in self.finishing for link, entry in onward)
        return None if unsafe else onward

    # `after`: play can finish from below this statement. `back`: it can once this entry runs out.

    def _from_entry(self, entry: str, back: bool) -> bool:
        return self.book.entry_by_id[entry] in self.finishing or (back and entry in self.flow.returning)

    def _from_block(self, block: m.Block, after: bool, back: bool) -> bool:
        for statement in reversed(block):
            after = self._from_statement(statement, after, back)
        return after

    def _from_statement(self, statement: m.Statement, after: bool, back: bool) -> bool:
        if isinstance(statement, m.Link):
            if statement.verb == "turn":
                return self.after_turning_to(statement.entry)
            return self._from_entry(statement.entry, after if statement.verb == "read" else back)
        if isinstance(statement, m.Stop):
            return back
        if isinstance(statement, m.End) or may_offer_nothing(statement):
            return True
        arms = tree.arms(statement)
        skips = not arms or tree.can_skip_arms(statement)
        return (skips and after) or any(self._from_block(arm.body, after, back) for arm in arms)

    def _crossings(self, block: m.Block, after: bool, back: bool) -> Iterator[m.Place]:
        """Walks a block from which play can finish, to the arms from which it can't."""
        afters = [after]
        for statement in reversed(block[1:]):
            afters.append(self._from_statement(statement, afters[-1], back))
        for statement, below in zip(block, reversed(afters), strict=False):
            if isinstance(statement, m.Link) and statement.verb == "turn":
                self._turn_to(statement.entry)
            elif isinstance(statement, m.Link):
                self._visit(self.book.entry_by_id[statement.entry], below if statement.verb == "read" else back)
            for arm in tree.arms(statement):
                if self._from_block(arm.body, below, back):
                    yield from self._crossings(arm.body, below, back)
                else:
                    yield arm.at
            if not below and tree.can_skip_arms(statement):
                yield statement.at
            if not below or not self.flow.gets_past(statement):
                return

    def _turn_to(self, entry: str) -> None:
        page = self.book.page_of[entry]
        self._visit(self.book.entry_by_id[entry], page in self.finishing)
        if page in self.finishing and entry in self.flow.returning:
            for action in page.actions:
                self._visit(action, back=True)

    def _visit(self, routine: tree.Routine, back: bool) -> None:
        if (routine, back) not in self._visited:
            self._visited.add((routine, back))
            self._pending.append((routine, back))
