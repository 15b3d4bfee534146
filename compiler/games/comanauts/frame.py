"""The Comanauts frame: the draw, the Nexus, clues, totems and stickers."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from bookc.compiler.board.draft import DraftPage, event_of
from bookc.compiler.board.expand.builder import Builder, distinct_titles
from bookc.compiler.board.expand.frame import FRAME, Frame
from bookc.compiler.board.expand.map_state import MapState
from bookc.compiler.board.expand.story import Story
from bookc.compiler.board.typecheck.builtins import NONE
from bookc.compiler.demands import Demand, Demands
from bookc.compiler.proof.explain.codes import NO_WAY_OUT, UNWINNABLE_COMAZONE
from bookc.runtime import vocabulary as v
from bookc.runtime.games.comanauts.spec import campaign_target
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

_VICTORY, _CLUE, _INSIGHT = f"{FRAME}.victory", "@clue", "@insight"


class _Totem(NamedTuple):
    marker: str | None
    """Of the spaces where it is used, if those aren't the Inner Child's."""
    in_nexus: m.Condition
    jump: m.Offer


class ComanautsFrame(Frame):
    def __init__(self, story: Story) -> None:
        super().__init__(story)
        draft, hidden = self.draft, self.hidden
        self.prime, self.here, self.insight = (draft.builtins[name].id for name in ("prime", "comazone", "insight"))
        self.zones = draft.of_kind("comazone")
        self.demon = {zone.id: its.name("demon") for zone in self.zones if (its := zone.its(v.properties.DEMON))}
        self.in_nexus = {zone.id: hidden.flag(f"{zone.id} in the Nexus", "game") for zone in self.zones}
        self.stickered = {zone.id: hidden.flag(f"{zone.id} stickered", "campaign") for zone in self.zones}
        self.stickers = hidden.counter("stickers", 0, max(1, len(self.zones)), "campaign")
        self.dreaming = hidden.flag("in the dream", "game")
        self.clues = [
            hidden.flag(f"clue {number} revealed", "game") for number in range(1, draft.setting("clues_per_demon") + 1)
        ]
        self.target = campaign_target(draft.numbers, len(self.zones))

    def effect(self, statement: m.Do) -> list[m.Statement]:
        make, effect = Builder(statement.at), statement.effect
        if effect.row == v.effects.REVEAL_CLUE:
            return [make.read(self._clue_entry())]
        if demon := effect.name("demon"):
            unmasked = make.when(
                make.equals(self.prime, demon),
                make.direct(v.directions.PRIME, demon=demon),
                otherwise=[make.direct(v.directions.NOT_PRIME, demon=demon)],
            )
            return [statement, unmasked]
        return [statement]

    def store(self, statement: m.Store) -> list[m.Statement]:
        if statement.variable != self.insight:
            return [statement]
        make, price = self.make, self.draft.setting("insight_per_clue")
        if _INSIGHT not in self.shared:
            spend = (
                make.add(self.insight, -price),
                make.direct(v.directions.SPEND_INSIGHT, amount=m.Number(price)),
                make.read(self._clue_entry()),
            )
            self.shared[_INSIGHT] = make.entry(
                _INSIGHT, make.when(make.compare(self.insight, ">=", price), *spend, make.goto(_INSIGHT))
            )
        return [statement, Builder(statement.at).read(_INSIGHT)]

    def _clue_entry(self) -> str:
        if _CLUE not in self.shared:
            make, options = self.make, []
            for index, flag in enumerate(self.clues):
                held = [
                    (demon.id, demon.having(v.properties.CLUE)[index : index + 1])
                    for demon in self.draft.of_kind("demon")
                ]
                texts = [
                    make.when(make.equals(self.prime, id), *self.story.anywhere.block(clue.body))
                    for id, clues in held
                    for clue in clues
                ]
                options.append(
                    make.offer(
                        str(index + 1), make.is_clear(flag), make.put(flag), make.direct(v.effects.REVEAL_CLUE), *texts
                    )
                )
            self.shared[_CLUE] = make.entry(_CLUE, make.draw(_CLUE, options))
        return _CLUE

    def ending(self, statement: m.End) -> list[m.Statement]:
        return self.end_of_game(statement.result, statement.title, statement.at)

    def defeat(self, enemy: m.Card) -> list[m.Statement]:
        is_prime = self.make.equals(self.prime, enemy.id)
        return [self.make.when(is_prime, self.make.turn(_VICTORY))] if enemy.kind == "demon" else []

    def arrival(self, page: DraftPage) -> list[m.Statement]:
        make, zone = Builder(page.at), page.comazone
        if not zone:
            return []
        entering = (
            make.put(self.here, zone),
            m.Expire("comazone", make.at),
            make.direct(v.directions.ENTER, comazone=zone),
        )
        return [make.when(make.differs(self.here, zone), *entering)]

    def offers(self, map_state: MapState) -> list[m.Offer]:
        make = Builder(map_state.page.at)
        lost = make.report(v.directions.GAME_LOST, None, *self.end_of_game("loss", None, make.at), last_resort=True)
        markers = dict.fromkeys(totem.marker for totem in self._totems)
        spaces = {marker: found for marker in markers if (found := self._spaces_for(marker, map_state.page))}
        if not spaces:
            return [lost]
        in_reach = {marker: make.any_of(map(map_state.walkable, found)) for marker, found in spaces.items()}
        totems = [totem for totem in self._totems if totem.marker in spaces]
        usable = (
            make.all_of([make.any_of(t.in_nexus for t in totems if t.marker == marker), in_reach[marker]])
            for marker in spaces
        )
        possible = make.all_of([make.any_of(map(make.is_set, self.clues)), make.any_of(usable)])
        # Where all are used at the same spaces, the event has tested the way there, and pages can share the options.
        jumps = [
            totem.jump
            if len(spaces) == 1
            else replace(totem.jump, condition=make.all_of([totem.in_nexus, in_reach[totem.marker]]))
            for totem in totems
        ]
        return [make.report(v.directions.TOTEM, possible, make.choose("@totem", jumps), last_resort=True), lost]

    @cached_property
    def _totems(self) -> list[_Totem]:
        cards = {
            zone.id: self.draft.cards[its.name("totem")] for zone in self.zones if (its := zone.its(v.properties.TOTEM))
        }
        labels, totems = distinct_titles({zone: card.title for zone, card in cards.items()}), []
        for zone, card in cards.items():
            make, marked = Builder(card.at), card.its(v.properties.USED_AT)
            page = (
                card.its(v.properties.LEADS_TO) or self.draft.cards[zone].having(v.properties.START)[0].phrase
            ).name("page")
            in_nexus = make.is_set(self.in_nexus[zone])
            jump = make.offer(labels[zone], in_nexus, make.turn(f"{page}.start", at_once=False))
            totems.append(_Totem(marked.name("marker") if marked else None, in_nexus, jump))
        return totems

    def _spaces_for(self, marker: str | None, page: DraftPage) -> list[str]:
        if page.map and marker:
            return [space.id for space in page.map.spaces if marker in space.markers]
        return [
            event.name("space")
            for event in map(event_of, self.draft.triggers_on(page))
            if event.row == v.events.INNER_CHILD
        ]

    def pages(self) -> list[m.Page]:
        return [self._setup(), self._nexus(), self.page(FRAME, None, self._victory()), self.between_page()]

    def _campaign_is_won(self, *first: m.Statement) -> m.Statement:
        make = self.make
        return make.when(
            make.compare(self.stickers, ">=", self.target), *first, m.End("win", "The campaign is won", make.at)
        )

    def _setup(self) -> m.Page:
        make, draft = self.make, self.draft

        def draw(key: str, zones: list[m.Card], also: dict[str, m.Statement], *otherwise: m.Statement) -> m.Statement:
            options = []
            for zone in zones:
                free = make.all_of([make.is_clear(self.in_nexus[zone.id]), make.is_clear(self.stickered[zone.id])])
                options.append(
                    Builder(zone.at).offer(
                        bare(zone.id), free, make.put(self.in_nexus[zone.id]), *([also[zone.id]] if also else [])
                    )
                )
            return make.draw(key, options, *otherwise)

        primes = {zone: make.put(self.prime, demon) for zone, demon in self.demon.items()}
        alone = [make.when(make.equals(self.here, zone), put) for zone, put in primes.items()]
        steps = [
            self._campaign_is_won(),
            draw("@start", self.zones, {zone.id: make.put(self.here, zone.id) for zone in self.zones}),
            draw("@prime", [zone for zone in self.zones if zone.id in primes], primes, *alone),
            *(
                draw(f"@nexus {number}", self.zones, {})
                for number in range(2, min(draft.setting("nexus_size"), len(self.zones)))
            ),
            make.direct(v.directions.SET_UP),
        ]
        if draft.start:
            begun = self.hidden.flag("campaign begun", "campaign")
            steps.append(make.when(make.is_clear(begun), make.put(begun), make.turn(draft.start)))
        return self.setup_page(*steps, make.turn(f"{draft.nexus}.start"))

    def _nexus(self) -> m.Page:
        make, labels = self.make, distinct_titles({zone.id: zone.title for zone in self.zones})

        def enter(zone: m.Card) -> tuple[m.Statement, ...]:
            return make.put(self.here, NONE), make.turn(
                f"{zone.having(v.properties.START)[0].phrase.name('page')}.start"
            )

        drawn = [make.when(make.equals(self.here, zone.id), *enter(zone)) for zone in self.zones]
        options = [
            Builder(zone.at).offer(labels[zone.id], make.is_set(self.in_nexus[zone.id]), *enter(zone))
            for zone in self.zones
        ]
        # Clues are matched against these, so they are read whenever players must think about where to go.
        cards = [
            make.when(
                make.is_set(self.in_nexus[zone.id]),
                make.direct(v.directions.IN_NEXUS, comazone=zone.id),
                *self.story.anywhere.block(zone.text),
            )
            for zone in self.zones
        ]
        first = make.when(make.is_clear(self.dreaming), make.put(self.dreaming), *drawn)
        return self.page(
            self.draft.nexus,
            "The Nexus",
            make.entry(f"{self.draft.nexus}.start", *cards, first, make.choose("@nexus", options)),
        )

    def _victory(self) -> m.Entry:
        make, story, steps, counted = self.make, self.story, [], set[str]()
        for zone, demon in self.demon.items():
            prose = [
                statement
                for ending in self.draft.cards[demon].having(v.properties.ENDING)
                for statement in story.anywhere.block(ending.body)
            ]
            sticker = make.put(self.stickered[zone])
            if demon not in counted:
                counted.add(demon)
                sticker = make.when(make.is_clear(self.stickered[zone]), sticker, make.add(self.stickers, 1))
            steps.append(
                make.when(
                    make.equals(self.prime, demon), *prose, sticker, make.direct(v.directions.STICKER, demon=demon)
                )
            )
        won = self._campaign_is_won(*story.heard_by(v.events.CAMPAIGN_WON, [""]), m.Depart(make.at))
        return make.entry(
            _VICTORY,
            *steps,
            won,
            *self.end_of_game("win", "The Prime is defeated", make.at),
        )

    def demands(self) -> Demands:
        make, demands = self.make, []
        for zone in self.zones:
            if demon := self.demon.get(zone.id):
                is_prime, name = make.equals(self.prime, demon), bare(zone.id)
                won = UNWINNABLE_COMAZONE.at(
                    zone.at, f"`{name}` can't be won when it holds the Prime", help=UNWINNABLE_COMAZONE.fix
                )
                demands.append(Demand(_VICTORY, is_prime, won))
                if len(self.demon) > 1:
                    leaving = make.all_of(
                        [make.negation(is_prime), make.is_set(self.dreaming), make.equals(self.here, zone.id)]
                    )
                    left = NO_WAY_OUT.at(
                        zone.at, f"`{name}` can't be left when it doesn't hold the Prime", help=NO_WAY_OUT.fix
                    )
                    demands.append(Demand(f"{self.draft.nexus}.start", leaving, left))
        return Demands(tuple(demands), self.players)
