"""Which cards can come into play: those that the rules bring, and those that lines and cards in play give."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from bookc.compiler.board.analysis.survey import Holder, Survey, only, phrases_in, tags_of
from bookc.compiler.board.draft import DraftPage
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row, rows_in
from bookc.runtime.text import bare, fold
from bookc.runtime.vocabulary.kinds import Effect

GIVING: dict[Row, str] = {row: row.gives for row in rows_in(v.effects) if isinstance(row, Effect) and row.gives}
"""The effects that give a card, each with the slot that names it."""
HANDING_OUT: dict[Row, str] = {
    v.properties.STARTS_WITH: "cards",
    v.properties.GIVES: "cards",
    v.properties.LOOT: "loot",
    v.properties.SEARCH: "items",
    v.properties.TOTEM: "totem",
}
_BRINGING = GIVING | HANDING_OUT | {v.groups.NAMED_FORCE: "enemy", v.effects.ENCOUNTER_DEMON: "demon"}
_DEALT_BY_THE_RULES = ("avatar", "character", "sheet", "comazone", "mission", "border")
_FROM_THE_ITEM_DECK = ("random_item", "broken_item")
_ENCOUNTER_DECK, _SCAVENGE = "@encounter deck", "scavenge"


class Supply:
    """Conditions are ignored, so it errs toward a card being there."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.draft = survey, survey.draft
        self._drawn_by_tag: dict[str, list[str]] = defaultdict(list)
        for enemy in self.draft.of_kind("enemy"):
            for tag in tags_of(enemy):
                self._drawn_by_tag[tag].append(enemy.id)
        self.by_the_rules = {card.id for card in self.draft.of_kind(*_DEALT_BY_THE_RULES)}
        """What comes into play though no line names it there."""
        fallen = fold(str(self.draft.settings.get("defeat_status", "")))
        self.by_the_rules |= {card.id for card in self.draft.of_kind("status") if fold(bare(card.id)) == fallen}
        self._names = set[str]()
        pending = [
            *self.by_the_rules,
            *(name for holder in (None, *self.draft.pages) for name in self._brought(survey.under[holder])),
            *(_SCAVENGE for _, map in survey.map_pages for space in map.spaces if _SCAVENGE in space.markers),
        ]
        while pending:
            if (name := pending.pop()) not in self._names:
                self._names.add(name)
                pending += self._following(name)
        self.cards = frozenset(self._names.intersection(self.draft.cards))

    def in_play(self) -> list[Holder]:
        return [holder for holder in self.survey.under if not isinstance(holder, m.Card) or holder.id in self.cards]

    def enemies_on(self, page: DraftPage) -> set[str] | None:
        """Those that the page's own lines bring. None if the Hunt comes here, which may hold any."""
        return self._enemies(self.survey.under[page])

    @cached_property
    def enemies_anywhere(self) -> set[str] | None:
        """The same, for the lines that may be read on any page."""
        holders = (holder for holder in self.in_play() if not isinstance(holder, DraftPage))
        roaming = (holder for holder in holders if holder is None or holder.kind != "encounter")
        return self._enemies([node for holder in roaming for node in self.survey.under[holder]])

    @cached_property
    def _encounter_deck(self) -> set[str] | None:
        return self._enemies([node for card in self.draft.of_kind("encounter") for node in self.survey.under[card]])

    def _enemies(self, nodes: list[object]) -> set[str] | None:
        names = set(self._brought(nodes))
        drawn = self._encounter_deck if _ENCOUNTER_DECK in names else set[str]()
        return None if drawn is None or phrases_in(nodes, v.effects.ENCOUNTER_HUNT) else names | drawn

    def _brought(self, nodes: list[object]) -> Iterator[str]:
        for phrase in only(m.Phrase, nodes):
            if slot := _BRINGING.get(phrase.row):
                yield from phrase.names(slot)
            elif phrase.row == v.groups.RANDOM_FORCE:
                yield from self._drawn_by_tag[phrase.name("tag")]
            elif phrase.row is v.effects.DRAW:
                yield from (card.id for card in self.draft.cards.values() if phrase.name("deck") in tags_of(card))
            elif phrase.row == v.effects.ENCOUNTER_CARD:
                yield _ENCOUNTER_DECK
        yield from (put.variable for put in only(m.Put, nodes) if put.value is True)

    def _following(self, name: str) -> Iterable[str]:
        draft = self.draft
        if card := draft.cards.get(name):
            return self._brought(self.survey.under[card])
        if name == _ENCOUNTER_DECK:
            return [card.id for card in draft.of_kind("encounter")]
        if name == _SCAVENGE and _SCAVENGE in draft.game.tokens:
            prizes = [prize for each in self.survey.phrases(v.properties.PRIZES) for prize in each.names("prizes")]
            more = [each.name("prize") for each in self.survey.phrases(v.properties.PRIZE)]
            self.by_the_rules.update(prizes, more)
            return [*(prizes or _FROM_THE_ITEM_DECK), *more]
        if name in _FROM_THE_ITEM_DECK:
            held_back = {id for each in self.survey.phrases(v.properties.GIVES) for id in each.names("cards")}
            deck = [
                item.id
                for item in draft.of_kind("item")
                if not item.its(v.properties.QUEST) and item.id not in held_back
            ]
            self.by_the_rules.update(deck)
            return deck
        return ()
