"""How near each part of a story is to a win, by its links alone, whatever their conditions."""

import math
from collections import defaultdict

from bookc.runtime.model import book as m
from bookc.runtime.model import tree


class LinkDistances:
    def __init__(self, book: m.Book) -> None:
        self._book, self._by_offer = book, dict[tuple[m.Offer, object], float]()
        sources, endings = defaultdict[object, list[object]](list), defaultdict[str | None, list[object]](list)
        for routine, page in tree.routines(book):
            for table in [page] if page else book.pages:
                sources[table] += [routine] * (not _always_leaves(routine.body))
            if isinstance(routine, m.Offer):
                sources[routine].append(page)
            for statement in tree.statements(routine.body):
                if isinstance(statement, m.Link):
                    sources[book.entry_by_id[statement.entry]].append(routine)
                    sources[routine] += [book.entry_by_id[statement.entry]] * (statement.verb == "read")
                elif isinstance(statement, m.End):
                    endings[statement.result].append(routine)
        self.best_result = next((result for result in ("win", None) if result in endings), "loss")
        """What stands for a win in a book that has none."""
        order = endings[self.best_result]
        self._links = dict.fromkeys(order, 0)
        for reached in order:
            for source in sources[reached]:
                if source not in self._links:
                    self._links[source] = self._links[reached] + 1
                    order.append(source)

    def links_from(self, place: object) -> float:
        """From an entry, an action or a page."""
        return self._links.get(place, math.inf)

    def links_by(self, offer: m.Offer, place: object) -> float:
        """By an option or action that is offered there."""
        if (offer, place) not in self._by_offer:
            self._by_offer[offer, place] = self._links_by(offer, place)
        return self._by_offer[offer, place]

    def _links_by(self, offer: m.Offer, place: object) -> float:
        ways = [] if _always_leaves(offer.body) else [self.links_from(place)]
        for statement in tree.statements(offer.body):
            if isinstance(statement, m.Link):
                ways.append(self.links_from(self._book.entry_by_id[statement.entry]))
            elif isinstance(statement, m.End) and statement.result == self.best_result:
                ways.append(-1)
        return min(ways, default=math.inf)


def _always_leaves(block: m.Block) -> bool:
    return any(
        isinstance(statement, m.End)
        or (isinstance(statement, m.Link) and statement.verb != "read")
        or (not tree.can_skip_arms(statement) and _all_leave(tree.arms(statement)))
        for statement in block
    )


def _all_leave(arms: tuple[tree.AnyArm, ...]) -> bool:
    return bool(arms) and all(_always_leaves(arm.body) for arm in arms)
