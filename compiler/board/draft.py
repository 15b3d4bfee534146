"""A board book with its names resolved, before its triggers and frame are expanded."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bookc.dsl.diagnostic import Diagnostic
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.row import Row
from bookc.runtime.registry import GAMES, GameSpec, Setting
from bookc.runtime.text import bare, fold
from bookc.runtime.vocabulary.chains import is_mid_test
from bookc.runtime.vocabulary.geometry import IMPASSABLE
from bookc.runtime.vocabulary.kinds import event_row

_STORY_CARDS = ("comazone", "mission", "discovery")
_NOT_THE_PARTY = ("enemy", "demon", "token", "figure")


def made(at: m.Place) -> m.Place:
    return at._replace(end=0)


def event_of(trigger: m.Trigger) -> m.Phrase:
    return trigger.header.phrases("event")[0]


def label_of(trigger: m.Trigger) -> str:
    """What players report for it, and what a walkthrough writes."""
    event = event_of(trigger)
    if event.row == v.events.ACTION:
        return event.name("label")
    header = f"task {event.name('task')}" if event.row == v.events.TASK else event.text
    return fold(f"before {header}" if trigger.header.get("before") else header)


def runs_mid_test(trigger: m.Trigger) -> bool:
    return is_mid_test(event_of(trigger).row.name, bool(trigger.header.get("before")))


def named(group: m.Given | None) -> str:
    """The one card, token or space that a group names outright; else nothing."""
    plain = isinstance(group, m.Phrase) and not group.get("narrowed") and not group.get("other")
    return group.name("what") if plain and isinstance(group, m.Phrase) else ""


def is_story_card(card: m.Card) -> bool:
    return card.kind in _STORY_CARDS or card.its(v.properties.QUEST) is not None


class Crossing(NamedTuple):
    """Somewhere on a page, or with no `page` anywhere, one kind of border may be crossed as another."""

    page: str
    kind: str
    taken_as: str


@dataclass(eq=False)
class DraftPage:
    id: str
    number: int
    title: str | None
    at: m.Place
    map: m.Map | None
    entries: list[m.Entry] = field(default_factory=list)
    triggers: list[m.Trigger] = field(default_factory=list)
    features: list[m.Phrase] = field(default_factory=list)
    parts: m.LabelParts = ()

    @property
    def comazone(self) -> str:
        return next((feature.name("comazone") for feature in self.features if feature.row == v.properties.IN), "")

    def space(self, id: str) -> m.Space | None:
        return next((space for space in self.map.spaces if space.id == id), None) if self.map else None


@dataclass(eq=False)
class Draft:
    rules: str
    at: m.Place
    """The header's."""
    title: str = ""
    start: str | None = None
    settings: dict[str, Setting] = field(default_factory=dict)
    features: list[m.Phrase] = field(default_factory=list)
    """The properties and standing rules of the header and of packs' headers."""
    triggers: list[tuple[str, m.Trigger]] = field(default_factory=list)
    """Their triggers, each with its pack's name, or `book`."""
    variables: list[m.Variable] = field(default_factory=list)
    builtins: dict[str, m.Variable] = field(default_factory=dict)
    nexus: str = "nexus"
    shared: list[m.Entry] = field(default_factory=list)
    pages: list[DraftPage] = field(default_factory=list)
    cards: dict[str, m.Card] = field(default_factory=dict)
    travel: list[m.Map] = field(default_factory=list)
    border_lines: list[m.Phrase] = field(default_factory=list)
    """As written, with their `kind` alone."""
    near_misses: list[Diagnostic] = field(default_factory=list)
    """Warnings about the maps' shapes. Unlike the other diagnostics of typing, they don't stop the book compiling."""
    promises: list[m.Promise] = field(default_factory=list)
    renames: tuple[m.Rename, ...] = ()
    packs: list[str] = field(default_factory=list)
    encounter_triggers: dict[m.Do, list[m.Trigger]] = field(default_factory=dict)
    in_own_words: dict[m.Trigger, m.Block] = field(default_factory=dict)
    """The body of each trigger that has a `says`, with the steps that it stands for folded into it."""
    table_keeps: dict[str, None] = field(default_factory=dict)
    mentioned: set[str] = field(default_factory=set)
    crossings: list[Crossing] = field(default_factory=list)
    prefers: bool = False
    """A `prefer` may turn one enemy on another."""
    shifting: set[str] = field(default_factory=set)
    """The pages whose borders the table may change unknown to the story. An empty id stands for them all."""
    rows_used: set[Row] = field(default_factory=set)

    @property
    def game(self) -> GameSpec:
        return GAMES[self.rules]

    def feature(self, property: Row) -> m.Phrase | None:
        return next((feature for feature in self.features if feature.row is property), None)

    def setting(self, name: str) -> int:
        value = self.settings[name]
        assert isinstance(value, int)
        return value

    @property
    def numbers(self) -> dict[str, int]:
        """The settings that are one number."""
        return {name: value for name, value in self.settings.items() if isinstance(value, int)}

    def of_kind(self, *kinds: str) -> list[m.Card]:
        return [card for card in self.cards.values() if card.kind in kinds]

    def like(self, kind: str) -> str:
        """The rules' own kind of border that this one is, or is like."""
        if (card := self.cards.get(kind)) is None or card.kind != "border":
            return kind
        return like.name("like") if (like := card.its(v.properties.LIKE)) else "open"

    def impassable_on(self, page: DraftPage) -> set[str]:
        """The kinds of border that nobody crosses there, unless the story changes one."""
        shut = set(IMPASSABLE)
        pairs = [(self.like(kind), self.like(taken_as)) for on, kind, taken_as in self.crossings if on in ("", page.id)]
        # One change may lead to another, as when a wall becomes a gap, and a gap is leapt.
        for _ in IMPASSABLE:
            shut -= {kind for kind, taken_as in pairs if taken_as not in shut}
        return shut

    def told(self, trigger: m.Trigger) -> m.Block:
        """Its body, as players are told it."""
        return self.in_own_words.get(trigger, trigger.body)

    def may_move_the_party(self, move: m.Phrase) -> bool:
        who = move.phrases("who")[0].name("what")
        is_apart = who == "enemies" or (who in self.cards and self.cards[who].kind in _NOT_THE_PARTY)
        return not is_apart or any(each.its(v.properties.CARRIES) for each in self.cards.values())

    def title_of_page(self, id: str) -> str:
        return next((page.title for page in self.pages if page.id == id and page.title), bare(id))

    def statements(self, blocks: Iterable[m.Block]) -> Iterator[m.Statement]:
        """At any depth, and in the triggers of the encounters among them."""
        for block in blocks:
            for statement in tree.statements(block):
                yield statement
                if isinstance(statement, m.Do):
                    yield from self.statements(trigger.body for trigger in self.encounter_triggers.get(statement, ()))

    def effects_on(self, page: DraftPage | None) -> list[m.Do]:
        """Those written on a page or, for None, those of the story that are written on none."""
        if page is not None:
            blocks = [entry.body for entry in page.entries] + [trigger.body for trigger in page.triggers]
        else:
            cards = [card for card in self.cards.values() if is_story_card(card)]
            blocks = [entry.body for entry in self.shared] + [trigger.body for _, trigger in self.triggers]
            blocks += [block for card in cards for block in tree.blocks_of(card)]
        return [statement for statement in self.statements(blocks) if isinstance(statement, m.Do)]

    def story_triggers(self) -> Iterator[m.Trigger]:
        """All but those of ordinary cards."""
        yield from (trigger for page in self.pages for trigger in page.triggers)
        yield from (trigger for triggers in self.encounter_triggers.values() for trigger in triggers)
        yield from (trigger for card in self.cards.values() if is_story_card(card) for trigger in card.triggers)
        yield from (trigger for _, trigger in self.triggers)

    def cards_hear(self, event: Row) -> bool:
        """Whether an ordinary card has a trigger for it."""
        ordinary = (card for card in self.cards.values() if not is_story_card(card))
        return any(event_of(trigger).row is event for card in ordinary for trigger in tree.triggers_of(card))

    def waits_for_a_revisit(self, page: DraftPage, trigger: m.Trigger) -> bool:
        """Whether one of a page's own triggers still listens when the party comes back in the same game."""
        event = event_of(trigger)
        is_unmarked = event_row(event).usually == "page" and trigger.per and not trigger.header.get("once")
        if not (self.game.ignores_unmarked_on_a_revisit and page.map and is_unmarked):
            return True
        # What a line puts out or opens is there because that line has just been read.
        effects = [statement.effect for statement in self.effects_on(page)]
        if event.row is v.events.TASK:
            return any(each.row is v.effects.OPEN_TASK and each.name("task") == event.name("task") for each in effects)
        placed = ((each.name("token"), named(each.get("at"))) for each in effects if each.row is v.effects.PLACE)
        return (event.row.name, event.name("space")) in placed

    def triggers_on(self, page: DraftPage) -> list[m.Trigger]:
        """The page's own, and those of its encounters."""
        return page.triggers + [t for effect in self.effects_on(page) for t in self.encounter_triggers.get(effect, ())]
