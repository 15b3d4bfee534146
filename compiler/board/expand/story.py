"""What the parts of an expansion share: hidden variables, listeners, and the events that the story raises itself."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from bookc.compiler.board.draft import Draft, DraftPage, event_of, is_story_card, label_of, named, runs_mid_test
from bookc.compiler.board.expand.builder import Builder, Hidden
from bookc.compiler.board.expand.causes import Causes
from bookc.compiler.board.expand.encounters import Encounters
from bookc.compiler.board.expand.giving_up import GivingUp
from bookc.compiler.board.expand.listeners import Listener
from bookc.compiler.board.expand.map_state import MapState
from bookc.compiler.board.expand.overlap import Overlap
from bookc.compiler.board.expand.rewrite import Rewriter
from bookc.dsl.diagnostic import Diagnostic
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.row import Row
from bookc.runtime.text import fold

if TYPE_CHECKING:
    from bookc.compiler.board.expand.frame import Frame

NOWHERE = "@nowhere"


class Story:
    def __init__(self, draft: Draft, frame: Callable[["Story"], "Frame"]) -> None:
        self.draft, self.hidden = draft, Hidden(draft.at)
        self.variables = {variable.id: variable for variable in draft.variables}
        self.diagnostics: list[Diagnostic] = []
        self.effects_anywhere = draft.effects_on(None)
        self._keys: Counter[tuple[str, str]] = Counter()
        self.encounters = Encounters(self)
        self.overlap = Overlap(draft)
        self.causes = Causes(self)
        self.giving_up = GivingUp(draft)
        self.anywhere = Rewriter(self, None)
        self.frame = frame(self)
        self.map_states = {page: MapState(draft, page, self.hidden) for page in draft.pages}
        self.rewriters = {page: Rewriter(self, map_state) for page, map_state in self.map_states.items()}
        self.on_page = {page: list(self._page_listeners(page)) for page in draft.pages}
        self.everywhere = list(self._other_listeners())

    def _listener(
        self, trigger: m.Trigger, rewriter: Rewriter, name: str, active: m.Condition | None = None, card: str = ""
    ) -> Listener:
        key = f"{name} {fold(label_of(trigger))}".strip()
        self._keys[rewriter.page, key] += 1
        return Listener(trigger, rewriter, key + "'" * (self._keys[rewriter.page, key] - 1), active, card)

    def _of_encounters(self, effects: list[m.Do], rewriter: Rewriter) -> Iterator[Listener]:
        for effect in effects:
            for trigger in self.draft.encounter_triggers.get(effect, ()):
                site = self.encounters.site(effect)
                flag = self.just_ended(site) if event_of(trigger).row == v.events.CLEARED else site
                yield self._listener(trigger, rewriter, fold(effect.effect.text), Builder(trigger.at).is_set(flag))

    def just_ended(self, site: str) -> str:
        return self.hidden.flag(f"{site} no more", "visit")

    def _page_listeners(self, page: DraftPage) -> Iterator[Listener]:
        for trigger in page.triggers:
            waits = self.draft.waits_for_a_revisit(page, trigger)
            active = None if waits else self.map_states[page].is_the_first_visit(Builder(trigger.at))
            yield self._listener(trigger, self.rewriters[page], "", active)
        yield from self._of_encounters(self.draft.effects_on(page), self.rewriters[page])

    def _other_listeners(self) -> Iterator[Listener]:
        yield from self._of_encounters(self.effects_anywhere, self.anywhere)
        for card in filter(is_story_card, self.draft.cards.values()):
            for trigger in card.triggers:
                subject = named(event_of(trigger).get("whom"))
                # A card hears of its own loss or failure, though it is out of play by then.
                about_itself = subject in ("this", card.id) or event_of(trigger).row in (
                    v.events.SUCCESS,
                    v.events.FAILURE,
                )
                active = None if about_itself else self.frame.in_play(card)
                yield self._listener(trigger, self.anywhere, card.id, active, card.id)
        yield from (self._listener(trigger, self.anywhere, owner) for owner, trigger in self.draft.triggers)

    def listeners_on(self, page: DraftPage) -> list[Listener]:
        """In the order that they run."""
        elsewhere = {card.id for card in self.draft.of_kind("comazone")} - {page.comazone}
        return self.on_page[page] + [each for each in self.everywhere if page.map and each.owner not in elsewhere]

    def raised_by_the_story(self, listener: Listener) -> str | None:
        """The name of the event, if it is one that falls due by itself."""
        event, owner = listener.event, self.draft.cards.get(listener.owner)
        if event.row == v.events.HOSTILE:
            return "hostile"
        if event.row in (v.events.SUCCESS, v.events.FAILURE) and owner and self.frame.is_side(owner):
            return f"{event.row.name} {owner.id}"
        if event.row in (v.events.GAIN, v.events.LOSE) and not listener.trigger.header.get("before"):
            subject = listener.owner if named(event.get("whom")) == "this" else named(event.get("whom"))
            if isinstance(self.variables.get(subject), m.Item) and subject not in self.draft.table_keeps:
                return f"{event.row.name} {subject}"
        return None

    @cached_property
    def _heard(self) -> set[tuple[str | None, bool]]:
        on_pages = {(self.raised_by_the_story(each), True) for listeners in self.on_page.values() for each in listeners}
        return on_pages | {(self.raised_by_the_story(each), False) for each in self.everywhere}

    def _due(self, event: str, on_page: bool) -> str:
        # What a page's triggers missed is gone with the visit; a card's or the book's hear of it on the next page.
        return self.hidden.flag(f"{event} due{' here' * on_page}", "visit" if on_page else "game")

    def raise_event(self, event: str, make: Builder) -> list[m.Statement]:
        return [make.put(self._due(event, on_page)) for on_page in (True, False) if (event, on_page) in self._heard]

    def catching_up(self, page: DraftPage | None, make: Builder, *then: m.Statement) -> list[m.Statement]:
        """Runs the triggers of the events that have fallen due."""
        due: dict[str, list[m.Statement]] = {}
        for on_page, listeners in ((True, self.on_page[page] if page else []), (False, self.everywhere)):
            for listener in listeners:
                if event := self.raised_by_the_story(listener):
                    due.setdefault(self._due(event, on_page), []).extend(listener.statements)
        return [make.when(make.is_set(flag), make.put(flag, False), *body, *then) for flag, body in due.items()]

    def heard_by(self, event: Row, owners: list[str]) -> list[m.Statement]:
        """The triggers for one of the frame's events: those of these cards, and then the book's and the packs'."""
        listeners = (each for each in self.everywhere if each.event.row is event and each.owner in owners)
        return [statement for listener in listeners for statement in listener.statements]

    def counts_turns(self, page: DraftPage) -> bool:
        """Whether anything that can be seen from the page lasts a turn."""
        draft = self.draft
        listeners = self.listeners_on(page)
        blocks = [entry.body for entry in (*page.entries, *draft.shared)] + [each.trigger.body for each in listeners]
        blocks += [block for card in draft.of_kind("mission") for block in tree.blocks_of(card)]
        options = [option for s in draft.statements(blocks) if isinstance(s, m.Choose) for option in s.options]
        variables = [
            each
            for each in draft.variables
            if each.id not in draft.table_keeps and each.id.rpartition(".")[0] in ("", page.id)
        ]
        return (
            any(variable.lasts == "turn" for variable in variables)
            or any(each.trigger.per == "turn" and not runs_mid_test(each.trigger) for each in listeners)
            or any(option.once and option.once.per == "turn" for option in options)
        )
