"""A compiled board book, indexed for the engines."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup, titles, tree
from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.model.memory import starting_value
from bookc.runtime.model.row import Row
from bookc.runtime.registry import GAMES, Setting
from bookc.runtime.text import fold, spoken

COUNTED = ("item", "totem", "status", "environment", "enemy")
"""The kinds of card whose copies can run out."""
STAND_IN = "@stand-in"
"""Plays when a draft has too few avatars or characters."""
_THE_STORYS_BUILTINS = ("players", "situation", "prime", "comazone", "insight", "mission", "allowance", "clue")


class CardTrigger(NamedTuple):
    """A trigger of an ordinary card."""

    trigger: m.Trigger
    event: m.Phrase
    key: str


@dataclass(eq=False)
class Script:
    """The standing rules and triggers of a card, a page, an encounter or an enemy's action."""

    rules: dict[str, list[m.Phrase]] = field(default_factory=dict)
    """By the row's name, or for a bonus by `bonus ROLL`."""
    listeners: dict[str, list[CardTrigger]] = field(default_factory=dict)
    """By `heard_as`."""
    loot: tuple[str, ...] = ()


class EnemyAction(NamedTuple):
    phrase: m.Phrase
    text: m.Block
    script: Script


class PoweredBlock(NamedTuple):
    phrase: m.Phrase
    script: Script

    @property
    def batteries(self) -> int:
        return self.phrase.number("batteries") or 0


@dataclass(eq=False)
class CardFacts:
    """A card, with what the rules look up often."""

    card: m.Card
    script: Script
    tags: frozenset[str]
    slot: str
    powered_blocks: tuple[PoweredBlock, ...]
    actions: tuple[EnemyAction, ...]
    properties: dict[Row, m.Phrase]

    @cached_property
    def powered(self) -> Script | None:
        """All that batteries could add."""
        whole = Script()
        for _, script in self.powered_blocks:
            for key, rules in script.rules.items():
                whole.rules.setdefault(key, []).extend(rules)
            for key, listeners in script.listeners.items():
                whole.listeners.setdefault(key, []).extend(listeners)
        return whole if self.powered_blocks else None

    def number(self, property: Row, slot: str = "", otherwise: int = 0) -> int:
        said = self.properties.get(property)
        found = said.number(slot or property.name) if said else None
        return otherwise if found is None else found

    def names(self, property: Row, slot: str) -> list[str]:
        return said.names(slot) if (said := self.properties.get(property)) else []

    def name(self, property: Row, slot: str = "") -> str:
        return said.name(slot or property.name) if (said := self.properties.get(property)) else ""


def heard_as(event: str, before: bool) -> str:
    return f"before {event}" if before else event


def encounter_key(effect: m.Phrase) -> str:
    return "; ".join([fold(phrase.text) for phrase in (effect, *effect.phrases("rules"))])


class BookIndex:
    def __init__(self, book: m.Book) -> None:
        assert book.board is not None and book.rules != "story"
        self.title, self.board, self.game = book.title, book.board, GAMES[book.rules]
        self.variables, self.table_keeps = book.variable_by_id, frozenset(book.board.table_keeps)
        self.starts = {id: starting_value(self.variables[id]) for id in self.table_keeps}
        names = (*_THE_STORYS_BUILTINS, *self.game.dials, *self.game.purses)
        self.builtins = {name: id for name in names if (id := lookup.builtin(book, name))}
        self.ruled: set[str] = set()
        """Every key of any script's rules or listeners, so that most questions about them are answered at once."""
        given = {argument.name: argument.value for argument in book.board.settings}
        self.settings = {name: _setting(given.get(name), usual) for name, usual in self.game.settings.items()}
        header = given.get("header")
        self.header = (
            [item for item in header.items if isinstance(item, m.Phrase)] if isinstance(header, m.Listed) else []
        )
        self.book_script = self._script("", self.header)
        stand_in = m.Card(self.game.figures.removesuffix("s"), STAND_IN, "Stand-in", (), (), (), m.Place("", 1, 1, 0))
        self.facts = {card.id: self._facts(card) for card in (*book.board.cards, stand_in)}
        self.page_scripts = {page.id: self._script("", page.features) for page in book.pages}
        self.offers = {page.id: _by_event(page) for page in book.pages}
        self.ruled.update(event for offers in self.offers.values() for event in offers)
        self.asks: dict[str, m.Ask] = {}
        """By the variable that holds the answer."""
        self.marks: set[str] = set()
        """The `once` marks that the table keeps for the story's triggers."""
        self.left_to_the_table: set[m.Statement] = set()
        """What stands in a `pick` or an `each` that the story words once, and the table runs for each member."""
        self.encounters = {id: facts.script for id, facts in self.facts.items() if facts.card.kind == "encounter"}
        self.encounters[""] = Script()
        blocks = [routine.body for routine, _ in tree.routines(book)]
        for block in (*blocks, *(block for card in book.board.cards for block in tree.blocks_of(card))):
            for statement in tree.statements(block):
                self._index(statement)

    @staticmethod
    def of(book: m.Book) -> "BookIndex":
        if book not in _INDEXES:
            _INDEXES[book] = BookIndex(book)
        return _INDEXES[book]

    def setting(self, name: str) -> int:
        value = self.settings[name]
        assert isinstance(value, int)
        return value

    def numbers(self, setting: str) -> tuple[int, ...]:
        value = self.settings[setting]
        assert isinstance(value, tuple)
        return value

    def of_kind(self, kind: str) -> list[str]:
        return [card.id for card in self.board.cards if card.kind == kind]

    def kind(self, id: str) -> str:
        return facts.card.kind if (facts := self.facts.get(id)) else ""

    def title_of(self, id: str) -> str:
        if facts := self.facts.get(id):
            return facts.card.title
        return titles.of_variable(self.variables[id]) if id in self.variables else spoken(id)

    def is_the_storys(self, thing: str) -> bool:
        return thing in self.variables and thing not in self.table_keeps

    @cached_property
    def copies(self) -> dict[str, int]:
        counted = (card.id for card in self.board.cards if card.kind in COUNTED and not self.is_the_storys(card.id))
        return {id: self.facts[id].number(v.properties.COPIES, otherwise=1) for id in counted}

    @cached_property
    def likes(self) -> tuple[tuple[str, str], ...]:
        """Each of the book's own kinds of border, with the kind that it is like."""
        return tuple((id, self.facts[id].name(v.properties.LIKE) or "open") for id in self.of_kind("border"))

    @cached_property
    def opaque(self) -> frozenset[str]:
        return frozenset(id for id, facts in self.facts.items() if v.properties.BLOCKS_SIGHT in facts.properties)

    @cached_property
    def tags_of_held_cards(self) -> frozenset[str]:
        figures = ("enemy", "demon", "figure", self.kind(STAND_IN))
        return frozenset(tag for facts in self.facts.values() if facts.card.kind not in figures for tag in facts.tags)

    @cached_property
    def story_cards(self) -> list[str]:
        """The quest items and discoveries that have standing rules."""
        return [id for id, facts in self.facts.items() if self.is_the_storys(id) and facts.script.rules]

    @cached_property
    def run_by_the_story(self) -> frozenset[str]:
        """The cards that are no pieces, so that their variables belong to no copy."""
        return frozenset((*self.of_kind("comazone"), *self.of_kind("mission"), *filter(self.is_the_storys, self.facts)))

    @cached_property
    def playable(self) -> dict[str, str]:
        """The cards that say `plays as`, each as it is called among action cards."""
        return {
            id: f"{said.name('color')} {said.number('value')} ({facts.card.title})"
            for id, facts in self.facts.items()
            if (said := facts.properties.get(v.properties.PLAYS_AS))
        }

    @cached_property
    def missions(self) -> list[str]:
        """The states that name the comazone, or the main and the side mission."""
        named = (self.builtins.get("comazone"), self.builtins.get("mission"), hidden_id("side mission"))
        return [id for id in named if id in self.variables]

    def _index(self, statement: m.Statement) -> None:
        if isinstance(statement, m.Ask):
            self.asks[statement.variable] = statement
        elif isinstance(statement, m.Each) and not statement.asks:
            self.left_to_the_table.update(tree.statements(statement.arm.body))
        elif isinstance(statement, m.Do) and statement.effect.row == v.directions.USE_UP:
            self.marks.add(statement.effect.name("mark"))
        elif isinstance(statement, m.Do) and statement.effect.row in v.effects.ENCOUNTERS:
            self.encounters[encounter_key(statement.effect)] = self._script("", statement.effect.phrases("rules"))

    def _facts(self, card: m.Card) -> CardFacts:
        names = set[str]()

        def script_under(feature: m.Feature) -> Script:
            name = f"{card.id}/{fold(feature.phrase.text)}"
            while name in names:
                name += "'"
            names.add(name)
            return self._script(name, (inner.phrase for inner in feature.features), feature.triggers)

        properties = {feature.phrase.row: feature.phrase for feature in reversed(card.features)}
        return CardFacts(
            card,
            self._script(card.id, (feature.phrase for feature in card.features), card.triggers),
            frozenset(properties[v.properties.TAGS].names("tags") if v.properties.TAGS in properties else ()),
            properties[v.properties.SLOT].name("slot") if v.properties.SLOT in properties else "",
            tuple(PoweredBlock(each.phrase, script_under(each)) for each in card.having(v.properties.POWERED)),
            tuple(
                EnemyAction(action.phrase, action.body, script_under(action))
                for action in card.having(v.properties.ACTION)
            ),
            properties,
        )

    def _script(self, owner: str, phrases: Iterable[m.Phrase], triggers: Iterable[m.Trigger] = ()) -> Script:
        script, keys = Script(), set[str]()
        for phrase in phrases:
            if phrase.row == v.properties.LOOT:
                script.loot = tuple(phrase.names("loot"))
            elif phrase.row.kind == "rule":
                key = f"bonus {phrase.name('to')}" if phrase.row == v.standing_rules.BONUS else phrase.row.name
                script.rules.setdefault(key, []).append(phrase)
        for trigger in triggers:
            event, key = trigger.header.phrases("event")[0], f"{owner}/{fold(trigger.header.text)}"
            while key in keys:
                key += "'"
            keys.add(key)
            name = heard_as(event.row.name, bool(trigger.header.get("before")))
            script.listeners.setdefault(name, []).append(CardTrigger(trigger, event, key))
        self.ruled.update(script.rules, script.listeners)
        return script


_INDEXES: "WeakKeyDictionary[m.Book, BookIndex]" = WeakKeyDictionary()


def _by_event(page: m.Page) -> dict[str, list[tuple[m.Offer, m.Phrase]]]:
    offers = defaultdict(list)
    for offer in page.actions:
        if offer.event:
            before = offer.event.row == v.directions.BEFORE
            event = offer.event.phrases("event")[0] if before else offer.event
            offers[heard_as(event.row.name, before)].append((offer, event))
    return dict(offers)


def _setting(given: m.Given | None, usual: Setting) -> Setting:
    """A book that was built before a setting existed has the rules' own value."""
    if isinstance(usual, tuple) and isinstance(given, m.Listed):
        return tuple(item.value for item in given.items if isinstance(item, m.Number)) or usual
    if isinstance(usual, int) and isinstance(given, m.Number):
        return given.value
    return given if isinstance(usual, str) and isinstance(given, str) else usual
