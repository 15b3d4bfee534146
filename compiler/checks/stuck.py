"""The dead ends and soft-locks that show with conditions ignored. A complete proof replaces these."""

from collections.abc import Iterator

from bookc.compiler.flow import Flow, may_offer_nothing
from bookc.compiler.graph import StoryGraph, reachable
from bookc.dsl.diagnostic import Code, Diagnostic
from bookc.runtime import model as m
from bookc.runtime import tree
from bookc.runtime.interpreter import name_of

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
    suspects = [
        routine
        for routine in _read_from_the_table(book, flow)
        if isinstance(routine, m.Entry) and flow.exits[routine].runs_out and not book.page_of[routine.id].actions
    ]
    if suspects:
        certain = Flow(graph, whatever_holds=True)
        yield from (ran_out(entry, book.page_of[entry.id]) for entry in suspects if certain.exits[entry].runs_out)


def ran_out(routine: tree.Routine, page: m.Page, witness: tuple[str, ...] | None = None) -> Diagnostic:
    if page.actions:
        message = f"play can stop here, with no action left on page `{page.id}`"
        help = "An action fires once unless it says `repeat`. Let one repeat, or finish with `turn to` or `end`."
    else:
        message = f"play stops when {name_of(routine)} runs out, as its page has no actions"
        help = "Finish it with `goto`, `turn to` or `end`, or give the page an action."
    return DEAD_END.at(routine.at, message, label="nothing can happen after this", help=help, witness=witness)


def _read_from_the_table(book: m.Book, flow: Flow) -> list[tree.Routine]:
    """The entries and actions that can be under way with no `read` pending."""
    start = book.entry_by_id[book.start]
    found: dict[tuple[tree.Routine, bool], None] = {(start, True): None}
    pending: list[tuple[tree.Routine, bool]] = [(start, True)]
    opened = set()
    while pending:
        routine, outermost = pending.pop()
        exits = flow.exits[routine]
        following: list[tuple[tree.Routine, bool]] = [
            (book.entry_by_id[link.entry], link.verb == "turn" or (link.verb == "goto" and outermost))
            for link in exits.links
        ]
        if outermost and exits.runs_out and isinstance(routine, m.Entry) and book.page_of[routine.id] not in opened:
            opened.add(book.page_of[routine.id])
            following += [(action, True) for action in book.page_of[routine.id].actions]
        for step in following:
            if step not in found:
                found[step] = None
                pending.append(step)
    return [routine for routine, outermost in found if outermost]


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
        edges: list[tuple[object, object]] = []
        for routine, exits in flow.exits.items():
            if exits.finishes:
                edges.append((routine, book))
            for link in exits.links:
                edges.append((routine, book.entry_by_id[link.entry]))
                if link.verb == "turn" and link.entry in flow.returning:
                    edges.append((routine, book.page_of[link.entry]))
        for page in book.pages:
            edges += [(page, action) for action in page.actions]
            if not any(map(tree.always_offered, page.actions)):
                edges.append((page, book))
        self.finishing: set[object] = reachable([(target, source) for source, target in edges], book)
        """The entries and actions that can finish without running out, and the pages whose tables can."""
        self._visited: set[tuple[tree.Routine, bool]] = set()
        self._pending: list[tuple[tree.Routine, bool]] = []

    def everything_has_one(self) -> bool:
        entries = self.book.entry_by_id
        return all(self._from_entry(id, back=True) for id in entries) and self.finishing.issuperset(self.book.pages)

    def after_turning_to(self, entry: str) -> bool:
        return self._from_entry(entry, back=self.book.page_of[entry] in self.finishing)

    def points_of_no_return(self, start: m.Entry) -> list[m.Place]:
        places: dict[m.Place, None] = {}
        self._turn_to(start.id)
        while self._pending:
            routine, back = self._pending.pop()
            if self._from_block(routine.body, back, back):
                places.update(dict.fromkeys(self._crossings(routine.body, back, back)))
            else:
                places[routine.at] = None
        return list(places)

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
