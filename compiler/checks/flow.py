"""How each entry and action can be left, with conditions ignored."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count

from bookc.compiler.checks.graph import StoryGraph
from bookc.runtime.model import book as m
from bookc.runtime.model import tree


@dataclass(slots=True)
class Exits:
    runs_out: bool = False
    """Play can come to its own last line, or to a `stop`."""
    finishes: bool = False
    """Play can come to an ending in it, or to a `choose` that might offer nothing."""
    links: list[m.Link] = field(default_factory=list)
    """Those that play can come to."""
    cut_off: list[tuple[m.Statement, m.Statement]] = field(default_factory=list)
    """Each statement that play never gets past, with the one that follows it."""


def may_offer_nothing(statement: m.Statement) -> bool:
    return (
        isinstance(statement, m.Choose)
        and statement.otherwise is None
        and not any(map(tree.always_offered, statement.options))
    )


class Flow:
    """With `whatever_holds`, a way through an `if` counts only when every arm has one.

    It can be kept to `only` some entries, which must include all that they `goto` or `read`.
    An `earlier` flow spares walking the entries and actions that its book shares with this one.
    """

    def __init__(
        self,
        graph: StoryGraph,
        whatever_holds: bool = False,
        only: Iterable[tree.Routine] | None = None,
        earlier: "Flow | None" = None,
    ) -> None:
        self._whatever_holds = whatever_holds
        self.returning: set[str] = set()
        """The entries that can run out, themselves or in one that they `goto`."""
        known = earlier._unaided if earlier else {}
        self._unaided: dict[tree.Routine, Exits] = {
            routine: known.get(routine) or self._exits_of(routine)
            for routine in (graph.links_from if only is None else only)
        }
        """The exits of each if no `read` came back, which depend on nothing else in the book."""
        self.exits = self._unaided.copy()
        if seeds := [entry for entry, exits in self.exits.items() if exits.runs_out and isinstance(entry, m.Entry)]:
            self._spread_returning(graph, seeds)

    def _spread_returning(self, graph: StoryGraph, seeds: list[m.Entry]) -> None:
        callers = defaultdict(list)
        for routine in self.exits:
            for link in graph.links_from[routine]:
                if link.verb != "turn":
                    callers[link.entry].append(routine)
        # Those with the fewest links go first, or one that reads many entries is walked again for each.
        pending: list[tuple[int, int, tree.Routine]] = []
        waiting, turns = set[tree.Routine](), count()

        def returns(entry: m.Entry) -> None:
            self.returning.add(entry.id)
            for caller in callers[entry.id]:
                if caller not in waiting:
                    waiting.add(caller)
                    heappush(pending, (len(graph.links_from[caller]), next(turns), caller))

        for entry in seeds:
            returns(entry)
        while pending:
            routine = heappop(pending)[-1]
            waiting.remove(routine)
            exits = self.exits[routine]
            if any(link.verb == "read" for link in graph.links_from[routine]):
                exits = self.exits[routine] = self._exits_of(routine)
            if isinstance(routine, m.Entry) and routine.id not in self.returning and self._returns(exits):
                returns(routine)

    def _exits_of(self, routine: tree.Routine) -> Exits:
        exits = Exits()
        if self._falls_through(routine.body, exits):
            exits.runs_out = True
        return exits

    def _returns(self, exits: Exits) -> bool:
        return exits.runs_out or any(link.verb == "goto" and link.entry in self.returning for link in exits.links)

    def gets_past(self, statement: m.Statement) -> bool:
        return self._gets_past(statement, Exits())

    def _falls_through(self, block: m.Block, exits: Exits) -> bool:
        for index, statement in enumerate(block, 1):
            if not self._gets_past(statement, exits):
                if index < len(block):
                    exits.cut_off.append((statement, block[index]))
                return False
        return True

    def _gets_past(self, statement: m.Statement, exits: Exits) -> bool:
        if isinstance(statement, m.Link):
            exits.links.append(statement)
            return statement.verb == "read" and statement.entry in self.returning
        if isinstance(statement, m.End):
            exits.finishes = True
            return False
        if isinstance(statement, m.Stop):
            exits.runs_out = True
            return False
        if isinstance(statement, m.Scene):
            inside = Exits(links=exits.links, cut_off=exits.cut_off)
            self._falls_through(statement.arm.body, inside)
            return True
        arms = tree.arms(statement)
        if not arms:
            return True
        exits.finishes |= may_offer_nothing(statement)
        if self._whatever_holds and isinstance(statement, m.If):
            return all(self._falls_through(arm.body, Exits()) for arm in arms)
        ways_through = [self._falls_through(arm.body, exits) for arm in arms]
        return any(ways_through) or tree.can_skip_arms(statement)
