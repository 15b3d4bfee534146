"""The part of a story that bears on where it goes. A planner can ignore the rest."""

from collections.abc import Collection, Iterable

from bookc.runtime.model import book as m
from bookc.runtime.model import tree


class Relevance:
    """The least sets that are closed under: what guards something that matters, matters."""

    def __init__(self, book: m.Book, wanted: Iterable[str], unread_pages: Collection[str]) -> None:
        self.variables = set(wanted)
        self.seen: set[str] = set()
        self.marks: set[str] = set()
        self.routines: set[tree.Routine] = set()
        self.statements: set[m.Statement] = set()
        self.equated: dict[str, dict[m.Value, None]] = {}
        """What each counter is tested for being equal to, in the order of the book."""
        self._book = book
        routines = [
            routine
            for routine, page in tree.routines(book)
            if not (page and page.id in unread_pages) and not (isinstance(routine, m.Offer) and routine.last_resort)
        ]
        known = None
        while known != (known := (len(self.variables), len(self.seen), len(self.routines), len(self.statements))):
            for routine in reversed(routines):
                if self._block(routine.body, routine) or (isinstance(routine, m.Entry) and routine.id in self.seen):
                    self.routines.add(routine)
                    self._guard(routine, routine)

    def _block(self, block: m.Block, routine: tree.Routine) -> bool:
        matters = False
        for statement in block:
            arms = tree.arms(statement)
            if any([self._block(arm.body, routine) for arm in arms]) or self._matters(statement, routine):  # noqa: C419
                matters = True
                self.statements.add(statement)
                for arm in arms:
                    self._guard(arm, routine)
                if isinstance(statement, m.Store):
                    self.variables.update(tree.counters_in(statement.value))
        return matters

    def _matters(self, statement: m.Statement, routine: tree.Routine) -> bool:
        match statement:
            case m.Put() | m.Store() | m.Ask():
                return statement.variable in self.variables
            case m.Link():
                skips_something = statement.verb == "goto" and routine in self.routines
                return (
                    statement.verb == "turn"
                    or skips_something
                    or self._book.entry_by_id[statement.entry] in self.routines
                )
            case m.Stop():
                return routine in self.routines
            case m.Choose():
                return any(option.cost and option.cost.variable in self.variables for option in statement.options)
            case m.Depart():
                self.variables.add(m.DESTINATION)
        return isinstance(statement, m.End | m.Depart)

    def _guard(self, arm: tree.AnyArm | m.Entry, routine: tree.Routine) -> None:
        if isinstance(arm, m.Offer):
            self.variables.update([arm.cost.variable] if arm.cost else [])
            self.marks.update([arm.once.key] if arm.once else [])
        if isinstance(arm, m.Offer | m.Branch) and arm.condition:
            self.variables.update(tree.variables_in(arm.condition))
            for atom in tree.atoms(arm.condition):
                if isinstance(atom, m.Seen):
                    self.seen.add(atom.entry)
                elif isinstance(atom, m.FirstTime) and isinstance(routine, m.Entry):
                    self.seen.add(routine.id)
                elif isinstance(atom, m.Compare) and atom.comparator in ("==", "!="):
                    for one, other in ((atom.left, atom.right), (atom.right, atom.left)):
                        if isinstance(one, m.Count):
                            self.equated.setdefault(one.variable, {})[other] = None
