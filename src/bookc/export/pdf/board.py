"""The chapters of a board book: what both games share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from bookc.compiler.board.draft import (
    Draft,
    DraftPage,
    event_of,
    is_story_card,
    named,
)
from bookc.export.job import Job, Loss
from bookc.export.pdf.manuscript import (
    Chapter,
    Json,
    Line,
    Panel,
    Passage,
    Spans,
    case,
    do,
    indented,
    plain,
    read,
    row,
    strong,
    term,
    way,
)
from bookc.export.pdf.map_setup import MapSetup, overruled_sight, sheet_aspect
from bookc.export.pdf.maps import PrintedSpace, drawing
from bookc.export.pdf.story import SHARED, WIPE, endings, page_chapter
from bookc.export.pdf.words import without
from bookc.export.pdf.writer import GO_BACK, Setting, Turning, Writer, with_terms
from bookc.export.pieces.kit import Kit
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.row import Row

_WIDEST_TRAVEL_MAP = 36
NOTING = do("Wipe “This visit”. For now, if an entry says to turn to a page, only note it as your next page.")
DEPARTING = case(["If you have noted a next page:"], [way("Turn to it.")])
_OF_AN_ACTION: dict[Row, str] = {
    v.events.HIT: "If it hits",
    v.events.ACT: "As it acts",
    v.events.ATTACK: "As it attacks",
}
_MAYBE_BACK = Line("way", ("Go back, if you were told to come back.",))


class Standing(NamedTuple):
    """A trigger of the book, of a pack, or of a card that the story runs."""

    card: m.Card | None
    trigger: m.Trigger
    passage: Passage


class OwnCard(NamedTuple):
    """A card of one of the rules' own decks."""

    kind: str
    title: str
    copies: int
    sign: str
    suit: str
    says: str = ""
    tags: str = ""
    glyph: str = "star"


class BoardBook(Writer, ABC):
    def __init__(self, job: Job, draft: Draft) -> None:
        super().__init__(job, draft.variables)
        self.draft = draft
        self.frame = Chapter("R", "Running the Game", "From setting up to the end of the campaign", shuffled="never")
        self.shared = Chapter(*SHARED)
        self.pages = {
            page: page_chapter(page.id, self.page_numbers[page.id], self.words.plain_label(page.title, page.parts))
            for page in draft.pages
        }
        self._grounds = {page.id: MapSetup(self.book, draft, page) for page in draft.pages}
        self.standing: list[Standing] = []

    @abstractmethod
    def write_frame(self) -> list[Chapter]:
        """Returns the chapters that go after the pages."""

    @abstractmethod
    def arrival(self, page: DraftPage) -> list[Line]: ...

    @abstractmethod
    def frame_rows(self, page: DraftPage) -> list[Line]:
        """What the rules themselves let happen on a map page."""

    def own_cards(self) -> Iterator[OwnCard]:
        """Those that no book writes."""
        yield from ()

    def seal_cards(self) -> Iterator[Json]:
        yield from ()

    def kit(self) -> Kit:
        return Kit()

    def opening(self) -> Passage:
        return self.frame.passages[0]

    def settings(self) -> Json:
        return {**self.draft.settings, "players": [self.draft.game.players[0], self.draft.game.players[-1]]}

    def start_of(self, page: str) -> Passage:
        return self.passage_of[f"{page}.start"]

    def direction(self, effect: Row, **slots: m.Given | None) -> Line:
        """One of the frame's own directions, in the narrator's words."""
        arguments = tuple(m.Argument(slot, value) for slot, value in slots.items() if value is not None)
        return do(wording.sentence(m.Phrase(effect, arguments, "", self.draft.at), self.book))

    def chapters(self) -> list[Chapter]:
        draft = self.draft
        homes = [(self.shared, draft.shared), *((chapter, page.entries) for page, chapter in self.pages.items())]
        for chapter, entries in homes:
            for entry in entries:
                self.claim(chapter, entry)
        self._write_standing()
        turning: dict[Chapter, Turning] = {c: "turn end" if page.map else "now" for page, c in self.pages.items()}
        every_entry = [entry for _, entries in homes for entry in entries]
        ways = endings(every_entry, self.statements_outside_entries(), draft.start)
        for entry in every_entry:
            passage, back = self.passage_of[entry.id], ways[entry.id]
            done = GO_BACK if back == {True} else _MAYBE_BACK if True in back else None
            self.write(entry.body, Setting(passage, done, turning.get(passage.chapter, "depends"), entry))
        after = self.write_frame()
        for page, chapter in self.pages.items():
            self._write_page(page, chapter, turning[chapter])
        self._keep_variables()
        self.finish()
        for chapter in self.pages.values():
            if self.record.must_be_wiped_on(chapter.page) and not chapter.maps:
                chapter.lead.append(WIPE)
        pages = sorted(self.pages.values(), key=lambda chapter: int(chapter.key))
        return [self.frame, *pages, self.shared, *after, self.verdicts]

    def statements_outside_entries(self) -> Iterator[m.Statement]:
        draft = self.draft
        triggers = [t for page in draft.pages for t in page.triggers] + [t for _, t in draft.triggers]
        triggers += [t for own in draft.encounter_triggers.values() for t in own]
        cards = (block for card in draft.cards.values() for block in tree.blocks_of(card))
        return draft.statements([*(trigger.body for trigger in triggers), *cards])

    def _keep_variables(self) -> None:
        built_in = {variable.id for variable in self.draft.builtins.values()}
        self.record.keep(self.draft.builtins["players"])
        self.record.keep(self.draft.builtins["situation"])
        for variable in self.draft.variables:
            card = self.draft.cards.get(variable.id.rpartition("/")[0])
            is_a_card = isinstance(variable, m.Item) and variable.id in self.draft.table_keeps
            if variable.id not in built_in and not is_a_card and (card is None or is_story_card(card)):
                self.record.keep(variable)
        self.record.add_blank("visit", "next page", "only the first that you are given counts")

    # Triggers

    def happening(self, trigger: m.Trigger) -> str:
        event = event_of(trigger)
        if trigger.header.get("before"):
            return f"Just before {wording.clause(event, self.book)}"
        return wording.word(event, self.book)

    def terms(self, trigger: m.Trigger, setting: Setting) -> list[Spans]:
        header, terms = trigger.header, list[Spans]()
        if isinstance(condition := header.get("if"), m.Condition):
            terms.append(["if ", *self.words.condition(condition)])
        is_action = event_of(trigger).row == v.events.ACTION
        if paid := header.name("paid"):
            cost, pay = header.number("cost") or 0, "pay" if is_action else "if you choose to pay"
            if paid in self.book.variable_by_id:
                terms.append([f"{pay} {cost} ", self.words.name(paid)])
            else:
                terms.append([f"{pay} ", wording.amount_of(cost, paid, self.book)])
        elif header.get("optional") and not is_action:
            terms.append(["if you wish"])
        if trigger.per:
            terms.append(self.once(trigger, trigger.per, setting))
        return terms

    def trigger_row(self, trigger: m.Trigger, passage: Passage, *first: Spans) -> Line:
        event, terms = event_of(trigger), [*first, *self.terms(trigger, Setting(passage))]
        if event.row != v.events.ACTION:
            return row(with_terms([self.happening(trigger)], terms), passage)
        where: list[Spans] = [[f"at {wording.word(at, self.book)}"] for at in event.phrases("at")]
        return row(with_terms(self.words.label(event.name("label"), trigger.parts, "strong"), where + terms), passage)

    def _trigger_passage(
        self, trigger: m.Trigger, chapter: Chapter, turning: Turning, owner: str = "", done: Line | None = None
    ) -> Passage:
        heading = self.words.plain_label(event_of(trigger).name("label"), trigger.parts) or self.happening(trigger)
        passage = chapter.add(f"{owner}: {heading}" if owner else heading, origin=trigger.at)
        return self.write(self.draft.told(trigger), Setting(passage, done, turning))

    def _write_standing(self) -> None:
        cards = [(card, t) for card in self.draft.cards.values() if is_story_card(card) for t in card.triggers]
        for card, trigger in (*cards, *((None, trigger) for _, trigger in self.draft.triggers)):
            framed = event_of(trigger).row in v.events.OF_THE_FRAME
            turning: Turning = (
                "noted" if framed and not (card and is_side(card) and _is_outcome(trigger)) else "depends"
            )
            done = GO_BACK if framed or self._item_awaited(card, trigger) else None
            passage = self._trigger_passage(trigger, self.shared, turning, card.title if card else "", done)
            self.standing.append(Standing(card, trigger, passage))

    def in_play(self, card: m.Card | None) -> list[Spans]:
        if card is None or card.kind == "comazone":
            return []
        return [["on the mission " if card.kind == "mission" else "while you have ", term(card.title)]]

    def heard(self, event: Row, cards: Iterable[m.Card | None], sure: bool = False) -> list[Line]:
        """Directions to read the triggers of these cards, None being the book. If `sure`, the cards are in play."""
        lines, cards = [], list(cards)
        for card, trigger, passage in self.standing:
            if event_of(trigger).row is event and card in cards:
                lines.append(self._reading(trigger, passage, [] if sure else self.in_play(card)))
        return lines

    def _reading(self, trigger: m.Trigger, passage: Passage, first: list[Spans]) -> Line:
        terms = [*first, *self.terms(trigger, Setting(passage))]
        return do(*with_terms(["Read ", passage, " and come back"], terms), ".") if terms else read(passage)

    def _item_awaited(self, card: m.Card | None, trigger: m.Trigger) -> str:
        """The quest item or discovery whose gain or loss the trigger waits for, if it does."""
        event, subject = event_of(trigger), named(event_of(trigger).get("whom"))
        subject = card.id if card and subject == "this" else subject
        is_kept = isinstance(self.book.variable_by_id.get(subject), m.Item) and subject not in self.draft.table_keeps
        awaits = event.row in (v.events.GAIN, v.events.LOSE) and not trigger.header.get("before")
        return subject if awaits and is_kept else ""

    # Effects

    def effect(self, statement: m.Do, setting: Setting) -> list[Line]:
        effect = statement.effect
        thing = effect.name("thing") or effect.name("discovery")
        variable = self.book.variable_by_id.get(thing) if thing not in self.draft.table_keeps else None
        if isinstance(variable, m.Counter):
            amount = effect.get("amount") or m.Number(1)
            assert isinstance(amount, m.Value)
            return self.change(
                m.Store("lower" if effect.row in v.effects.LOSING else "raise", thing, amount, effect.at), setting
            )
        if effect.row in v.effects.ENCOUNTERS:
            return self.encounter(statement, setting)
        if isinstance(variable, m.Item):
            gained = effect.row not in v.effects.LOSING
            verb = "Retrieve the discovery " if effect.row == v.effects.DISCOVER else "Gain " if gained else "Lose "
            return [do(verb, self.words.name(thing), "."), *self._news(thing, gained)]
        if effect.row == v.effects.OPEN_TASK and (map_setup := self._grounds.get(setting.page)):
            return [do(f"A group task opens, in place of any other: {map_setup.task(effect.name('task'))}.")]
        return super().effect(statement, setting)

    def change(self, statement: m.Put | m.Store, setting: Setting) -> list[Line]:
        return [*super().change(statement, setting), *self._news(statement.variable, statement.value is True)]

    def _news(self, item: str, gained: bool) -> list[Line]:
        news = [
            self._reading(trigger, passage, [] if card and card.id == item else self.in_play(card))
            for card, trigger, passage in self.standing
            if self._item_awaited(card, trigger) == item and (event_of(trigger).row == v.events.GAIN) == gained
        ]
        head = f"If you {'did not have' if gained else 'had'} it until now, then once this entry is over:"
        return case([head], news) if news else []

    def encounter(self, statement: m.Do, setting: Setting) -> list[Line]:
        effect, triggers = statement.effect, self.draft.encounter_triggers.get(statement, [])
        rules = [do(*said) for rule in effect.phrases("rules") if (said := self.words.feature(rule))]
        if setting.passage is None:
            rules += [line for trigger in triggers for line in self.trigger_on_a_card(trigger)]
        else:
            chapter = setting.passage.chapter
            turning: Turning = "turn end" if setting.turning == "turn end" else "depends"
            for trigger in triggers:
                passage = self._trigger_passage(trigger, chapter, turning)
                passage.parent = setting.passage.parent or setting.passage
                rules.append(self.trigger_row(trigger, passage))
        lines = [do(wording.sentence(without(effect, "rules"), self.book)), *self.unmasking(effect.name("demon"))]
        return lines + ([Line("case", ["While this encounter lasts:"]), *indented(rules)] if rules else [])

    def unmasking(self, demon: str) -> list[Line]:
        return []

    def trigger_on_a_card(self, trigger: m.Trigger, of_an_action: bool = False) -> list[Line]:
        event, setting = event_of(trigger), Setting(None)
        said = f"{'Before' if trigger.header.get('before') else 'When'} {wording.clause(event, self.book)}"
        if of_an_action and not event.arguments and not trigger.header.get("before"):
            said = _OF_AN_ACTION.get(event.row, said)
        head: Spans = [said]
        if event.row == v.events.ACTION:
            label = event.name("label")
            where = wording.word(event, self.book).removeprefix(label)
            head = [strong(self.words.plain_label(label, trigger.parts) + where)]
        return case(
            [*with_terms(head, self.terms(trigger, setting)), ":"], self.lines(self.draft.told(trigger), setting)
        )

    # Pages

    def _write_page(self, page: DraftPage, chapter: Chapter, turning: Turning) -> None:
        goals = [feature for feature in page.features if feature.row == v.properties.GOAL]
        chapter.lead += [Line("ask", [strong("Goal: "), goal.name("goal")]) for goal in goals]
        rows = []
        for trigger in page.triggers:
            first: list[Spans] = [] if self.draft.waits_for_a_revisit(page, trigger) else [["first visit only"]]
            rows.append(self.trigger_row(trigger, self._trigger_passage(trigger, chapter, turning), *first))
        rules = [plain(*said) for f in page.features if f not in goals and (said := self.words.feature(f))]
        if page.map is None:
            chapter.lead += self.arrival(page)
        else:
            map_setup = self._grounds[page.id]
            self.draw(chapter, page.map, map_setup.spots(page.map))
            chapter.panels.append(Panel("Setup", [*self.arrival(page), WIPE, *map_setup.setup(page.map)]))
            rules += [plain(*self.words.feature(f)) for f in self.draft.features if f.row.kind == "rule"]
            rules += overruled_sight(page.map)
            rows += [*self._standing_rows(page), *self.frame_rows(page)]
        chapter.panels += [Panel(title, lines) for title, lines in (("Rules", rules), ("When…", rows)) if lines]

    def draw(self, chapter: Chapter, map: m.Map, spots: dict[str, PrintedSpace]) -> None:
        if chapter.page:
            chapter.maps.append(cache(partial(drawing, map, spots, self.book, sheet_aspect(map))))
            return
        chapter.maps.append(partial(drawing, map, spots, self.book))
        if (side := max(len(map.cells), len(map.cells[0]))) > _WIDEST_TRAVEL_MAP:
            self.losses.append(Loss(map.at, f"a map {side} cells across is printed too small to play on"))

    def _standing_rows(self, page: DraftPage) -> Iterator[Line]:
        for card, trigger, passage in self.standing:
            elsewhere = card is not None and card.kind == "comazone" and card.id != page.comazone
            if (
                not elsewhere
                and event_of(trigger).row not in v.events.OF_THE_FRAME
                and not self._item_awaited(card, trigger)
            ):
                yield self.trigger_row(trigger, passage, *self.in_play(card))


def is_side(card: m.Card) -> bool:
    return (rank := card.its(v.properties.RANK)) is not None and rank.name("rank") == "side"


def _is_outcome(trigger: m.Trigger) -> bool:
    return event_of(trigger).row in (v.events.SUCCESS, v.events.FAILURE)
