"""How each entry and action can be left, with conditions ignored."""

from collections import defaultdict
from dataclasses import dataclass, field
from heapq import heappop, heappush

from bookc.compiler.graph import StoryGraph
from bookc.runtime import model as m
from bookc.runtime import tree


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
    """With `whatever_holds`, a way through an `if` counts only when every arm has one."""

    def __init__(self, graph: StoryGraph, whatever_holds: bool = False) -> None:
        self._whatever_holds = whatever_holds
        self.exits: dict[tree.Routine, Exits] = {}
        self.returning: set[str] = set()
        """The entries that can run out, themselves or in one that they `goto`."""
        callers = defaultdict(list)
        for routine, links in graph.links_from.items():
            for link in links:
                if link.verb != "turn":
                    callers[link.entry].append(routine)
        # Those with the fewest links go first, or one that reads many entries is walked again for each.
        routines = sorted(graph.links_from, key=lambda routine: len(graph.links_from[routine]))
        rank = {routine: index for index, routine in enumerate(routines)}
        pending, waiting = list(rank.values()), set(routines)
        while pending:
            routine = routines[heappop(pending)]
            waiting.remove(routine)
            exits = self.exits[routine] = Exits()
            if self._falls_through(routine.body, exits):
                exits.runs_out = True
            if isinstance(routine, m.Entry) and routine.id not in self.returning and self._returns(exits):
                self.returning.add(routine.id)
                for caller in set(callers[routine.id]) - waiting:
                    waiting.add(caller)
                    heappush(pending, rank[caller])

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
