"""What a page offers: its actions, and each event that players could report there."""

from collections import defaultdict
from dataclasses import replace

from bookc.compiler.board.draft import named
from bookc.compiler.board.expand.builder import Builder
from bookc.compiler.board.expand.chains import ReportedEvent
from bookc.compiler.board.expand.listeners import Listener
from bookc.compiler.board.expand.map_state import MapState
from bookc.compiler.board.expand.story import NOWHERE, Story
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare, fold
from bookc.runtime.vocabulary.chains import TURN_END, TURN_START
from bookc.runtime.vocabulary.markers import STORY_TOKENS

_FRAMED = ("cleared", TURN_END)
_ONLY_THE_PARTY_DOES = (
    *(v.events.TASK, v.events.TURN_START, v.events.SEARCH, v.events.SCAVENGE, v.events.COMMUNICATE),
    *(v.events.REPAIR, v.events.NEST, v.events.GAIN, v.events.LOSE, v.events.TEST, v.events.ROLL),
    *(v.events.DRAW, v.events.SPEND, v.events.CLARITY_ROLL),
)


class PageOffers:
    def __init__(self, story: Story, map_state: MapState, listeners: list[Listener]) -> None:
        self.story, self.map_state, self.encounters = story, map_state, story.encounters
        self.page, self.make = map_state.page, Builder(map_state.page.at)
        self._fights = [
            do
            for do in story.draft.effects_on(self.page) + story.effects_anywhere
            if do.effect.row in v.effects.ENCOUNTERS
        ]
        self._by_label: dict[str, list[Listener]] = defaultdict(list)
        for listener in listeners:
            if story.raised_by_the_story(listener) is None and listener.event.row not in v.events.OF_THE_FRAME:
                self._by_label[fold(listener.label)].append(listener)
        self._defeats: dict[str, m.Condition] = {}
        """For each enemy whose defeat can be reported here: when anything listens for that."""
        self._once_fallen: dict[str, m.Condition] = {}

    def reports(self) -> list[ReportedEvent]:
        return [
            ReportedEvent(offer, self._by_label.get(fold(offer.label), []), self._once_fallen.get(offer.label))
            for offer in self._offers()
        ]

    def _offers(self) -> list[m.Offer]:
        for demon in (fight.effect.name("demon") for fight in self._fights if self.page.map):
            if demon:
                self._by_label.setdefault(f"defeat {fold(bare(demon))}", [])
        offers = [
            offer
            for label, listeners in self._by_label.items()
            if label not in _FRAMED and (offer := self._offer(label, listeners))
        ]
        if self.page.map is None:
            return offers
        return [
            *offers,
            *self._start_of_turn(),
            *self._end_of_fight(),
            self._end_of_turn(),
            *self.story.frame.offers(self.map_state),
        ]

    def _offer(self, label: str, listeners: list[Listener]) -> m.Offer | None:
        make, map_state = self.make, self.map_state
        event = listeners[0].event if listeners else self._demon_defeat(label)
        within_reach = map_state.walkable(event.name("space") or self._where_the_party_must_be(event))
        if event.row == v.events.ACTION:
            offers = [listener.action(map_state.walkable(named(listener.event.get("at")))) for listener in listeners]
            possible = make.any_of(offer.condition or make.all_of([]) for offer in offers)
            return replace(
                offers[0], condition=possible, body=tuple(statement for offer in offers for statement in offer.body)
            )
        listening = make.any_of(listener.listening for listener in listeners)
        needs, first = [within_reach, listening], list[m.Statement]()
        token = event.row.name
        if token in STORY_TOKENS:
            needs.append(map_state.token_is_there(token, event.name("space")))
            first.append(make.put(map_state.token(token, event.name("space")), "gone"))
        elif event.row == v.events.TASK:
            needs.append(make.equals(map_state.task(event.name("task")), "open"))
            # One that may fire again stays open for it.
            first += (
                [make.put(map_state.task(event.name("task")), "shut")]
                if all(each.trigger.per for each in listeners)
                else []
            )
        elif event.row == v.events.EXIT and self.story.draft.game.leaves_one_by_one:
            # The first exit used binds everyone.
            needs.append(make.equals(m.DESTINATION, NOWHERE))
        elif flag := next(filter(None, (each.earlier_critical for each in listeners)), None):
            # The story must hear of the first, even if nothing is listening yet.
            return self._report(
                label, event, listeners, make.any_of([listening, make.is_clear(flag)]), [], make.put(flag)
            )
        elif event.row == v.events.THREAT:
            needs.append(make.equals(self.encounters.situation, "safe"))
        elif event.row == v.events.DEFEAT and (enemy := named(event.get("whom"))) in self.encounters.watched:
            if not any(
                enemy in self.encounters.maybe_in(fight.effect) for fight in self._fights
            ) and not self._is_written_here(listeners):
                return None
            needs, first = self._defeat(label, enemy, within_reach, listening)
        return self._report(label, event, listeners, make.all_of(needs), first)

    def _where_the_party_must_be(self, event: m.Phrase) -> str:
        """An enemy can be hit, or can act, at a space that nobody can walk to."""
        subject = next((group.name("what") for group in event.phrases("whom")), "")
        party = ("active", "everyone", self.story.draft.game.figures)
        of_the_party = event.row in _ONLY_THE_PARTY_DOES or subject in party
        return named(event.get("at")) if of_the_party else ""

    def _demon_defeat(self, label: str) -> m.Phrase:
        demon = next(id for fight in self._fights if f"defeat {fold(bare(id := fight.effect.name('demon')))}" == label)
        return self.make.phrase(v.events.DEFEAT, whom=self.make.phrase(v.groups.GROUP, what=demon))

    def _defeat(
        self, label: str, enemy: str, within_reach: m.Condition, listening: m.Condition
    ) -> tuple[list[m.Condition], list[m.Statement]]:
        make, present = self.make, self.encounters.present(enemy)
        if label != f"defeat {fold(bare(enemy))}":
            self._once_fallen[label] = make.all_of([within_reach, listening])
            return [within_reach, listening, make.is_set(present)], []
        card, falls = self.story.draft.cards[enemy], [make.put(self.encounters.standing(enemy), False)]
        if card.kind == "demon" or card.its(v.properties.BOSS):
            falls.append(make.put(present, False))
        self._defeats[enemy] = make.all_of([]) if card.kind == "demon" else listening
        return [self._defeats[enemy], make.is_set(present)], falls + self.story.frame.defeat(card)

    def _is_written_here(self, listeners: list[Listener]) -> bool:
        return bool(listeners) and listeners[0].rewriter.map_state is self.map_state

    def _report(
        self,
        label: str,
        event: m.Phrase,
        listeners: list[Listener],
        condition: m.Condition,
        first: list[m.Statement],
        *last: m.Statement,
    ) -> m.Offer:
        body = (*first, *(statement for listener in listeners for statement in listener.statements), *last)
        at = listeners[0].trigger.at if self._is_written_here(listeners) else self.make.at
        if label.startswith("before "):
            event = self.make.phrase(v.directions.BEFORE, event=event)
        return m.Offer(label, None, None, condition, body, at, event)

    def _end_of_fight(self) -> list[m.Offer]:
        make, encounters, listeners = self.make, self.encounters, self._by_label.get("cleared", [])
        if not self._fights and not self._is_written_here(listeners):
            return []
        running = make.is_set(encounters.running)
        removed = {effect.name("what") for effect in self.map_state.effects if effect.row == v.effects.REMOVE}
        owed = [
            make.negation(make.all_of([make.is_set(encounters.standing(enemy)), listening]))
            for enemy, listening in self._defeats.items()
            if not removed & {enemy, "enemies"}
        ]
        enemies = dict.fromkeys(enemy for fight in self._fights for enemy in encounters.maybe_in(fight.effect))
        flags = [encounters.running, *map(encounters.present, enemies), *map(encounters.standing, enemies)]
        over = [*(make.put(flag, False) for flag in flags), make.put(encounters.situation, "safe")]
        # An encounter's own `cleared` must still find it listening, and may begin another.
        sites = [encounters.site(fight) for fight in self._fights if fight in self.story.draft.encounter_triggers]
        for site in sites:
            over += [make.when(make.is_set(site), make.put(self.story.just_ended(site))), make.put(site, False)]
        forget = [make.put(self.story.just_ended(site), False) for site in sites]
        offers = [
            self._report(
                "cleared", make.phrase(v.events.CLEARED), listeners, make.all_of([running, *owed]), over, *forget
            )
        ]
        if any(fight.effect.get("safe") or fight.effect.row == v.effects.ENCOUNTER_CARD for fight in self._fights):
            peaceful = make.all_of([running, make.equals(encounters.situation, "safe")])
            offers.append(make.report(v.events.HOSTILE, peaceful, *encounters.turn_hostile(make)))
        return offers

    def _start_of_turn(self) -> list[m.Offer]:
        """For a turn that fits none of the written headers. It is offered only while a start is due."""
        is_heard = any(
            listeners[0].event.row == v.events.TURN_START for listeners in self._by_label.values() if listeners
        )
        return (
            [self.make.report(v.events.TURN_START, self.make.any_of([]))]
            if is_heard and TURN_START not in self._by_label
            else []
        )

    def _end_of_turn(self) -> m.Offer:
        make, listeners = self.make, self._by_label.get(TURN_END, [])
        leaving = make.differs(m.DESTINATION, NOWHERE)
        reasons = [leaving, *(listener.listening for listener in listeners)]
        last: list[m.Statement] = [m.Depart(make.at)]
        if self.map_state.left_before:
            last.insert(0, make.when(leaving, make.put(self.map_state.left_before)))
        if self.story.counts_turns(self.page):
            reasons, last = [make.all_of([])], [m.Expire("turn", make.at), *last]
        return self._report(TURN_END, make.phrase(v.events.TURN_END), listeners, make.any_of(reasons), [], *last)
