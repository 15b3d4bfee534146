"""Everything written in a draft, gathered once for all the checks."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar

from bookc.compiler.board.draft import Draft, DraftPage, is_story_card
from bookc.dsl.diagnostic import Diagnostic
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row

_T = TypeVar("_T")
Holder = DraftPage | m.Card | None
"""None stands for the headers and the shared entries."""


class Survey:
    def __init__(self, draft: Draft, is_allowed: Callable[[Diagnostic], bool] = lambda _: False) -> None:
        self.draft, self.is_allowed = draft, is_allowed
        self.is_draft = draft.feature(v.properties.DRAFT) is not None
        self.map_pages = [(page, page.map) for page in draft.pages if page.map]
        self.entries = {entry.id: entry for entry in draft.shared}
        self.entries |= {entry.id: entry for page in draft.pages for entry in page.entries}
        self.under: dict[Holder, list[object]] = {
            None: self.nodes(*draft.features, *draft.shared, *(trigger for _, trigger in draft.triggers)),
            **{page: self.nodes(*page.features, *page.entries, *page.triggers) for page in draft.pages},
            **{card: self.nodes(card) for card in draft.cards.values()},
        }

    def nodes(self, *roots: object) -> list[object]:
        """These and all that they hold, in written order, with the triggers of the encounters among them."""
        found, pending = [], list(reversed(roots))
        while pending:
            node = pending.pop()
            if type(node) is tuple:
                pending += reversed(node)
            elif fields := getattr(node, "__dataclass_fields__", None):
                found.append(node)
                if isinstance(node, m.Do):
                    pending += reversed(self.draft.encounter_triggers.get(node, ()))
                pending += [getattr(node, name) for name in reversed(fields)]
        return found

    def with_entries_read(self, nodes: list[object]) -> list[object]:
        """Adds the entries that these lead to by `read` and `goto`."""
        found, followed = list(nodes), set[str]()
        for node in found:
            if isinstance(node, m.Link) and node.verb != "turn" and node.entry not in followed:
                followed.add(node.entry)
                found += self.nodes(self.entries[node.entry])
        return found

    @cached_property
    def everything(self) -> list[object]:
        return [node for nodes in self.under.values() for node in nodes]

    @cached_property
    def _phrases(self) -> list[m.Phrase]:
        return only(m.Phrase, self.everything)

    def phrases(self, *rows: Row) -> list[m.Phrase]:
        return [phrase for phrase in self._phrases if phrase.row in rows]

    def visiting_triggers(self, page: DraftPage | None) -> list[m.Trigger]:
        """Those of the headers and the story's cards that could listen on this page, or for None on any."""
        near = [card for card in self._listening if page is None or card.kind != "comazone" or card.id == page.comazone]
        return [trigger for _, trigger in self.draft.triggers] + [trigger for card in near for trigger in card.triggers]

    @cached_property
    def _listening(self) -> list[m.Card]:
        return [card for card in self.draft.cards.values() if card.triggers and is_story_card(card)]

    def changes(self, counter: str) -> Iterator[tuple[str, m.Value]]:
        """Each `set`, `raise` or `lower` of a built-in counter, however it is spelt, with its amount."""
        id = self.draft.builtins[counter].id
        return (change for node in self.everything if (change := change_to(id, node)))


def only(kind: type[_T], nodes: Iterable[object]) -> list[_T]:
    return [node for node in nodes if isinstance(node, kind)]


def phrases_in(nodes: Iterable[object], *rows: Row) -> list[m.Phrase]:
    return [node for node in nodes if isinstance(node, m.Phrase) and node.row in rows]


def amount_of(phrase: m.Phrase) -> m.Value:
    amount = phrase.get("amount")
    return amount if isinstance(amount, m.Value) else m.Number(1)


def change_to(counter: str, node: object) -> tuple[str, m.Value] | None:
    if isinstance(node, m.Store) and node.variable == counter:
        return node.verb, node.value
    if isinstance(node, m.Do) and node.effect.name("thing") == counter:
        return "raise" if node.effect.row in v.effects.GAINING else "lower", amount_of(node.effect)
    return None


def tags_of(card: m.Card) -> list[str]:
    return tags.names("tags") if (tags := card.its(v.properties.TAGS)) else []


def moves_enemies(draft: Draft, move: m.Phrase) -> bool:
    who = move.phrases("who")[0].name("what")
    return who == "enemies" or any(who in (card.id, *tags_of(card)) for card in draft.of_kind("enemy", "demon"))


def default_statuses(draft: Draft) -> set[str]:
    listed = (its.names("cards") for sheet in draft.of_kind("sheet") if (its := sheet.its(v.properties.STARTS_WITH)))
    return {id for ids in listed for id in ids if id in draft.cards and draft.cards[id].kind == "status"}
