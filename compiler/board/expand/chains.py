"""Makes one report run every trigger that fits its event, in the order of the full rules.

An offer's own triggers stay at the top level of its body, and those of other headers are nested in conditions. The
engine reports the first header that fits, and answers the chain's questions, so a question stands wherever the engine
could do otherwise than go on. That is what keeps the proof true of every game by the full rules.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bookc.compiler.board.draft import DraftPage, event_of, is_story_card, named
from bookc.compiler.board.expand.builder import Builder, is_true
from bookc.compiler.board.expand.causes import cancels, effects_of, is_before, kind_of
from bookc.compiler.board.expand.listeners import Listener
from bookc.compiler.board.expand.overlap import Fit
from bookc.compiler.board.expand.story import Story
from bookc.compiler.board.expand.turn_order import TurnOrder, kind_reported_by
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import bare, fold
from bookc.runtime.vocabulary import chains as c
from bookc.runtime.vocabulary.kinds import ChainQuestion

_ANSWERS = ("@unasked", "no", "yes")
_TURNS = (c.TURN_START, c.TURN_END)
_TESTED = ("search", "scavenge", "communicate")
_PUT_INTO_PLAY = (*v.effects.ENCOUNTERS, v.effects.GAIN, v.effects.GAINS, v.effects.DISCOVER, v.effects.CHOOSE_MISSION)


@dataclass(eq=False)
class ReportedEvent:
    """An offer that runs only the triggers with its own header."""

    offer: m.Offer
    listeners: Sequence[Listener] = ()
    once_fallen: m.Condition | None = None
    """For a narrowed defeat: its condition, but for the enemy's being in play."""

    @property
    def label(self) -> str:
        return self.offer.label

    @property
    def before(self) -> bool:
        return self.offer.event is not None and self.offer.event.row == v.directions.BEFORE

    @cached_property
    def event(self) -> m.Phrase:
        assert self.offer.event is not None
        return self.offer.event.phrases("event")[0] if self.before else self.offer.event

    @cached_property
    def kind(self) -> str:
        return kind_reported_by(self.offer)

    @property
    def condition(self) -> m.Condition:
        return self.offer.condition or m.All((), self.offer.at._replace(end=0))

    @property
    def enemy(self) -> str:
        """Whom it reports the defeat of, if it says no more than that."""
        whom = named(self.event.get("whom"))
        return whom if self.label == f"defeat {fold(bare(whom))}" else ""

    @cached_property
    def could_fire(self) -> m.Condition | None:
        """None if the story has to hear of it whatever its triggers say."""
        return None if self.enemy else Builder(self.offer.at).any_of(each.could_fire for each in self.listeners)

    @cached_property
    def matters(self) -> m.Condition:
        return Builder(self.offer.at).all_of([self.condition, self.could_fire])


class Chains:
    """Those of one page."""

    def __init__(self, story: Story, page: DraftPage, reports: list[ReportedEvent], upkeep: str | None) -> None:
        self.story, self.page, self.make = story, page, Builder(page.at)
        self.reports, self.turns = reports, TurnOrder(story, page, reports)
        self.between_steps = [m.Expire("guess", self.make.at), *([self.make.read(upkeep)] if upkeep else [])]
        self.by_kind: dict[str, list[ReportedEvent]] = defaultdict(list)
        for report in sorted(reports, key=lambda each: (each.label == c.TURN_END, each.offer.at.made)):
            if report.kind == "calamity" or "whom" in report.event.row.slots:
                self.by_kind[report.kind].append(report)
        self._pausing = set[tuple[str, bool]]()

    def offers(self) -> list[m.Offer]:
        bodies = {each: _Chain(self, each).body() for of_a_kind in self.by_kind.values() for each in of_a_kind}
        offers = []
        for report in self.reports:
            is_paused = self.make.is_set(self.paused(report)) if (report.kind, report.before) in self._pausing else None
            offer = replace(report.offer, body=bodies[report]) if report in bodies else report.offer
            offers.append(self.turns.gated(offer, report.kind, is_paused))
        return offers

    def upkeep(self) -> list[m.Statement]:
        is_announced = any(each.before for each in self.by_kind.get(c.TURN_START, ()))
        return self.turns.upkeep(self.make.compare(self.announced(c.TURN_START), ">", 0) if is_announced else None)

    def overlapping(self, report: ReportedEvent, before: bool, same_moment: bool = True) -> list[ReportedEvent]:
        fit = self.story.overlap.fit
        return [
            other
            for other in self.by_kind[report.kind]
            if other is report or fit(report.event, other.event, same_moment) is not Fit.NEVER
            if other.before == before
        ]

    def others_in_step_with(self, report: ReportedEvent) -> list[ReportedEvent]:
        """A plain `turn end` is always reported apart, since the rules settle everything else ahead of it."""
        others = self.overlapping(report, report.before) if report.label != c.TURN_END else []
        return [other for other in others if other is not report and other.label != c.TURN_END]

    def covered(self, report: ReportedEvent) -> str:
        id = c.covered_id(report.label, self.page.id)
        return self.story.hidden.variables.setdefault(id, m.Flag(id, "visit", self.story.hidden.at)).id

    def announced(self, kind: str) -> str:
        """Which `before` header, counted from 1, was reported for an event that is yet to be."""
        return self.story.hidden.counter(f"{kind} announced ?", 0, len(self.ahead(kind)), "visit", self.page.id)

    def ahead(self, kind: str) -> list[ReportedEvent]:
        return [each for each in self.by_kind[kind] if each.before]

    def paused(self, report: ReportedEvent) -> str:
        self._pausing.add((report.kind, report.before))
        return self.story.hidden.flag(f"{'before ' * report.before}{report.kind} paused ?", "visit", self.page.id)

    def card_triggers(self, report: ReportedEvent, before: bool) -> list[m.Trigger]:
        """Those of ordinary cards that may hear of the same event."""
        return [
            trigger
            for trigger in self.story.causes.card_triggers
            if is_before(trigger) == before and kind_of(event_of(trigger)) == report.kind
            if self.story.overlap.fit(report.event, event_of(trigger), False) is not Fit.NEVER
        ]

    def needs_the_story_at_rest(self, trigger: m.Trigger) -> bool:
        """For a card's trigger: whether it may cancel the event, lose the game, or set off a `before` of the story."""
        causes = self.story.causes
        caused = causes.of_trigger(trigger)
        may_lose = any(each.event == "defeat" for each in caused) or any(
            effect.row == v.effects.REVEAL_VITAL_SIGN for effect in effects_of(trigger)
        )
        heard = (each for report in self.reports if report.before for each in causes.heard_by(report.event))
        return (
            cancels(trigger.body)
            or (may_lose and self.story.draft.game.has(v.directions.GAME_LOST))
            or not caused.isdisjoint(heard)
        )


class _Chain:
    """The body of one offer."""

    def __init__(self, chains: Chains, report: ReportedEvent) -> None:
        self.chains, self.report, self.story, self.make = chains, report, chains.story, chains.make
        self.causes, self.fit, self.turns = self.story.causes, self.story.overlap.fit, chains.turns
        self.others = chains.others_in_step_with(report)
        self._asked: dict[str, ReportedEvent] = {}
        """The headers that the table is asked about, by the variable that holds its answer."""

    def body(self) -> m.Block:
        report, turns = self.report, self.turns
        if report.label == c.TURN_END:
            return tuple(self._end_of_turn())
        opening = [*self._resuming(), *self._repeating(), *self._undefeated(), *self._covering(), *self._late_comers()]
        if report.before:
            return (*opening, *self._announcing(), *self._in_order(), *self._closing())
        if report.kind in _TURNS:
            opening += (
                [*turns.calm(), *turns.enter(c.UNDER_WAY)] if report.kind == c.TURN_START else turns.enter(c.ENDING)
            )
            is_plain = report.label == c.TURN_START
            unheard = [*self._forget_announcement(), m.Stop(self.make.at)]
            opening += (
                [self._if_told(v.directions.CANCELLED, *unheard)] if is_plain and self._a_card_may_cancel() else []
            )
        if ahead := self._before_phase():
            opening += [*ahead, *self._if_cancelled(*self._tidying(), m.Stop(self.make.at))]
        return (*opening, *self._the_primes_fall(), *self._in_order(), *self._tidying(False))

    def _end_of_turn(self) -> list[m.Statement]:
        """No `cancel` stops its own triggers."""
        make, chains = self.make, self.chains
        narrowed = [each for each in chains.overlapping(self.report, False) if each is not self.report]
        ahead = self._before_phase()
        earlier = [*ahead, *self._steps(narrowed, self._goes_on() if ahead else None), *self._tidying(bool(ahead))]
        if earlier and self._a_card_may_cancel():
            earlier = [self._if_told(v.directions.CANCELLED, *self._forget_announcement(), otherwise=earlier)]
        earlier = [make.when(make.differs(c.TURN, c.ENDING), *earlier)] if earlier else []
        of_turns = (each for kind in _TURNS for each in chains.by_kind.get(kind, ()))
        afresh = [make.put(chains.covered(each), False) for each in of_turns if chains.others_in_step_with(each)]
        *own, depart = self.report.offer.body
        return [*self.turns.calm(), *earlier, *own, *afresh, *self.turns.next_turn(), depart]

    # Steps

    def _in_order(self, resumed: bool = False) -> list[m.Statement]:
        """The page's headers, then the ordinary cards, then the headers from elsewhere."""
        make, report = self.make, self.report
        here, elsewhere = self._parts
        only_if = self._goes_on() if report.before else None
        if resumed:
            return self._steps(elsewhere, only_if)
        statements = []
        for each in (*here, *elsewhere):
            if here and elsewhere[:1] == [each] and self._cards:
                could_go_on = make.all_of([only_if, make.any_of(later.matters for later in elsewhere)])
                statements.append(make.when(could_go_on, self._turn_of_the_cards()))
            if each is not report:
                statements += self._if_cancelled(make.put(self.chains.covered(each), False)) if only_if else []
                statements += self._steps([each], only_if)
                continue
            if only_if and statements:
                unreached = (*here, *elsewhere)[(*here, *elsewhere).index(report) + 1 :]
                uncovered = (make.put(self.chains.covered(later), False) for later in unreached)
                statements += self._if_cancelled(*uncovered, *self._closing(), m.Stop(make.at))
            statements += report.offer.body
            statements += self.chains.between_steps if (*here, *elsewhere)[-1] is not report else []
        return statements

    @cached_property
    def _parts(self) -> tuple[list[ReportedEvent], list[ReportedEvent]]:
        members = [each for each in self.chains.by_kind[self.report.kind] if each is self.report or each in self.others]
        members = [each for each in members if each.offer.body or each is self.report]
        return [each for each in members if not each.offer.at.made], [each for each in members if each.offer.at.made]

    @cached_property
    def _cards(self) -> list[m.Trigger]:
        here, elsewhere = self._parts
        is_between = here and any(each.offer.body for each in elsewhere)
        return self.chains.card_triggers(self.report, self.report.before) if is_between else []

    @cached_property
    def _pauses(self) -> bool:
        return any(map(self.chains.needs_the_story_at_rest, self._cards))

    def _turn_of_the_cards(self) -> m.Statement:
        make = self.make
        if not self._pauses:
            return make.direct(v.directions.CARDS_NOW)
        return self._if_told(
            v.directions.CARD_FIRST, make.put(self.chains.paused(self.report)), *self._closing(), m.Stop(make.at)
        )

    def _steps(self, reports: Iterable[ReportedEvent], only_if: m.Condition | None = None) -> list[m.Statement]:
        return [self._step(each, only_if, *each.offer.body, *self.chains.between_steps) for each in reports]

    def _step(self, other: ReportedEvent, only_if: m.Condition | None, *body: m.Statement) -> m.Statement:
        make, matters = self.make, other.matters
        enemy = named(other.event.get("whom"))
        plain = next((each for each in (self.report, *self.others) if enemy and each.enemy == enemy), None)
        if other.once_fallen and plain and not other.before:
            # A boss is out of play once its plain header has had its turn.
            has_fallen = make.all_of([other.once_fallen, other.could_fire, self._known_to_fit(plain)])
            matters = make.any_of([matters, has_fallen])
        asks, fits = self._asking_about(other)
        return make.when(make.all_of([only_if, matters]), *asks, *([make.when(fits, *body)] if asks else body))

    def _relation(self, known: ReportedEvent, other: ReportedEvent) -> Fit:
        """Only a move changes, by happening, which headers fit it."""
        if known is other:
            return Fit.SURELY
        return self.fit(known.event, other.event, known.before == other.before or known.kind != "move")

    def _known_to_fit(self, other: ReportedEvent) -> m.Condition:
        if self._relation(self.report, other) is Fit.SURELY:
            return self.make.all_of([])
        implying = (id for id, known in self._asked.items() if self._relation(known, other) is Fit.SURELY)
        return self.make.any_of(self.make.equals(id, "yes") for id in implying)

    def _asking_about(self, other: ReportedEvent) -> tuple[list[m.Statement], m.Condition]:
        """The table is asked only what doesn't follow from the report and from its earlier answers."""
        make, fits = self.make, self._known_to_fit(other)
        if is_true(fits):
            return [], fits
        settled = [fits]
        for id, known in self._asked.items():
            settled += [make.equals(id, "yes")] if self._relation(known, other) is Fit.NEVER else []
            is_narrower = self.fit(other.event, known.event, known.before == other.before) is Fit.SURELY
            settled += [make.equals(id, "no")] if is_narrower else []
        key = f"{v.directions.ALSO.name} {other.label}"
        answer = self.story.hidden.state(f"{key} ?", _ANSWERS, "visit", self.chains.page.id)
        self._asked[answer] = other
        ask = m.Ask(key, answer, make.phrase(v.directions.ALSO, event=other.event), make.at)
        asks = [make.when(make.negation(make.any_of(settled)), ask) if len(self._asked) > 1 else ask]
        fits = self._known_to_fit(other)
        if other in self.others:
            asks.append(make.when(make.negation(fits), make.put(self.chains.covered(other), False)))
        return asks, fits

    def _the_primes_fall(self) -> list[m.Statement]:
        """It wins the game ahead of every trigger."""
        make, steps = self.make, []
        for each in [each for part in self._parts for each in part][1:]:
            card = self.story.draft.cards.get(each.enemy)
            for fall in self.story.frame.defeat(card) if card else ():
                assert isinstance(fall, m.If)
                (branch,) = fall.branches
                steps.append(self._step(each, make.all_of([branch.condition]), *branch.body))
        return steps

    def _tidying(self, may_be_cancelled: bool = True) -> list[m.Statement]:
        flag = self.causes.cancelled if may_be_cancelled else None
        return [
            *(self.make.put(id, _ANSWERS[0]) for id in self._asked),
            *([self.make.put(flag, False)] if flag else []),
        ]

    # `before` and `cancel`

    def _goes_on(self) -> m.Condition | None:
        return self.make.is_clear(self.causes.cancelled) if self.causes.cancelled else None

    def _if_cancelled(self, *body: m.Statement) -> list[m.Statement]:
        return (
            [self.make.when(self.make.is_set(self.causes.cancelled), *body)] if self.causes.cancelled and body else []
        )

    def _a_card_may_cancel(self) -> bool:
        """Players would report no other cancelled event, but the turn goes on."""
        return any(cancels(trigger.body) for trigger in self.chains.card_triggers(self.report, True))

    @cached_property
    def _other_phase(self) -> list[ReportedEvent]:
        if c.is_mid_test(self.report.kind, True):
            return []  # The table runs what comes before a test, and the story needn't hear of it.
        return self.chains.overlapping(self.report, not self.report.before, False)

    def _doubts(self, reports: Iterable[ReportedEvent]) -> list[str]:
        """Only one turn starts or ends at a time, and no effect causes that."""
        heard = (each for report in reports if report.kind not in _TURNS for each in self.causes.heard_by(report.event))
        return list(dict.fromkeys(map(self.causes.doubt, heard)))

    def _announcing(self) -> list[m.Statement]:
        if not self._other_phase:
            return []
        make, chains, kind = self.make, self.chains, self.report.kind
        announced, doubts = chains.announced(kind), self._doubts(chains.ahead(kind))
        two_at_once = [make.when(make.compare(announced, ">", 0), *map(make.put, doubts))] if doubts else []
        return [*two_at_once, make.store(announced, chains.ahead(kind).index(self.report) + 1)]

    def _forget_announcement(self) -> list[m.Statement]:
        return [self.make.store(self.chains.announced(self.report.kind), 0)] if self._other_phase else []

    def _closing(self) -> list[m.Statement]:
        kind, turns = self.report.kind, self.turns
        if not self.report.before:
            return self._tidying(False)
        goes_on = turns.enter(c.UNDER_WAY if kind == c.TURN_START else c.ENDING) if kind in _TURNS else []
        owed = turns.enter(c.DUE) if kind == c.TURN_START else []
        return [*owed, *self._if_cancelled(*self._forget_announcement(), *goes_on), *self._tidying()]

    def _before_phase(self) -> list[m.Statement]:
        """Passed over if it has been reported for this event."""
        if not self._other_phase:
            return []
        make, chains, kind = self.make, self.chains, self.report.kind
        announced, steps = chains.announced(kind), []
        for other in self._other_phase:
            if self._relation(self.report, other) is not Fit.NEVER:
                body = [*other.offer.body, *chains.between_steps]
                steps.append(self._step(other, self._goes_on(), *self._unless_too_late(other, body)))
        checks, branches = [], []
        for other in self._other_phase:
            is_this_one = self.fit(self.report.event, other.event, False) is Fit.SURELY
            doubts = [] if is_this_one else map(make.put, self._doubts(chains.ahead(kind)))
            was_reported = make.compare(announced, "==", chains.ahead(kind).index(other) + 1)
            branches.append(m.Branch(was_reported, (make.store(announced, 0), *doubts), make.at))
            if not self._must_follow(other):
                checks.append(was_reported)
        stale = self._if_told(v.directions.READ_AHEAD, otherwise=[make.store(announced, 0)])
        return [
            *([make.when(make.any_of(checks), stale)] if checks else []),
            m.If(tuple(branches), make.arm(*steps), make.at),
        ]

    def _must_follow(self, ahead: ReportedEvent) -> bool:
        """Whether an event that was reported with this `before` header, and not cancelled, is now being reported."""
        if self.report.kind in _TURNS:
            return True
        may_not_happen = self.report.kind in _TESTED or self._a_card_may_cancel()
        return not may_not_happen and self.fit(ahead.event, self.report.event, False) is Fit.SURELY

    def _unless_too_late(self, other: ReportedEvent, body: list[m.Statement]) -> list[m.Statement]:
        make, draft = self.make, self.story.draft
        doubts = [each for each in self._doubts([other]) if each in self._doubts([self.report])]
        if not doubts:
            return body
        # The rules hand these out as a page opens, while the story can't listen.
        cards = (draft.cards.get(id) for id in self.story.overlap.cards_in(other.event, "whom"))
        fallen = fold(str(draft.settings.get("defeat_status", "")))
        is_always = any(card and (card.kind == "discovery" or fold(bare(card.id)) == fallen) for card in cards)
        in_doubt = make.all_of([]) if is_always else make.any_of(map(make.is_set, doubts))
        ask, says_so = self._question(
            v.directions.TOO_LATE if c.changes_the_story(other.offer.body) else v.directions.READ_AHEAD
        )
        return [make.when(in_doubt, ask), make.when(make.negation(says_so), *body)]

    def _late_comers(self) -> list[m.Statement]:
        """A `before` trigger that this report puts into play has missed the events that wait behind it."""
        if self.report.kind in (*_TURNS, "calamity") or not any(map(_may_put_into_play, self._own_and_others)):
            return []
        make, statements = self.make, []
        for other in (each for each in self.chains.reports if each.before and each.kind not in _TURNS):
            is_of_a_newcomer = named(other.event.get("whom")) in self.story.overlap.enemies
            asleep = [make.negation(each.active) for each in other.listeners if each.active]
            if asleep and not is_of_a_newcomer and self.chains.overlapping(other, False, False):
                statements.append(make.when(make.any_of(asleep), *map(make.put, self._doubts([other]))))
        return statements

    @property
    def _own_and_others(self) -> list[m.Trigger]:
        return [listener.trigger for each in (self.report, *self.others) for listener in each.listeners]

    # Which event is being reported

    def _resuming(self) -> list[m.Statement]:
        if not self._pauses:
            return []
        make, rest = self.make, _Chain(self.chains, self.report)
        going_on = [*rest._in_order(resumed=True), *rest._closing(), m.Stop(make.at)]
        return [
            make.when(make.is_set(self.chains.paused(self.report)), self._if_told(v.directions.AFTER_A_CARD, *going_on))
        ]

    def _repeating(self) -> list[m.Statement]:
        """For players, and older recordings, that report each header in turn."""
        if not self.others:
            return []
        make, covered = self.make, self.chains.covered(self.report)
        asking = self._if_told(v.directions.ANOTHER_EVENT, otherwise=[m.Stop(make.at)])
        return [make.when(make.is_set(covered), make.put(covered, False), asking)]

    def _covering(self) -> list[m.Statement]:
        chains, report = self.chains, self.report
        alike = (each for each in chains.by_kind[report.kind] if each.before == report.before and each is not report)
        chained = (each for each in alike if chains.others_in_step_with(each))
        return [self.make.put(chains.covered(each), each in self.others) for each in chained]

    def _undefeated(self) -> list[m.Statement]:
        """The rules also report the defeat of an enemy that the page waits for in vain, to its own header alone."""
        report, draft = self.report, self.story.draft
        card = draft.cards.get(named(report.event.get("whom")))
        if report.kind != "defeat" or report.before or not card or card.kind != "enemy":
            return []
        if not (self.others or self._other_phase) or not self._may_leave_undefeated(card):
            return []
        return [self._if_told(v.directions.UNDEFEATED, *report.offer.body, m.Stop(self.make.at))]

    def _may_leave_undefeated(self, enemy: m.Card) -> bool:
        story, here = self.story, [each.effect for each in self.story.draft.effects_on(self.chains.page)]
        effects = [*here, *(each.effect for each in story.effects_anywhere)]
        removed = {each.name("what") for each in (*effects, *self.causes.card_effects) if each.row == v.effects.REMOVE}
        own = [] if is_story_card(enemy) else [e for trigger in tree.triggers_of(enemy) for e in effects_of(trigger)]
        if enemy.its(v.properties.COMMUNICATE) or any(
            "this" in (each.name("what"), each.name("thing")) for each in own
        ):
            return True
        picked = removed.difference(story.draft.cards, ["this"])
        if any(enemy.id in story.overlap.maybe_named(name) for name in picked) or enemy.id in removed:
            return True
        # One that finds no slot counts as defeated, unless a `cancel` could then keep the encounter from ever ending.
        forces = sum(len(each.phrases("forces")) or 1 for each in effects if each.row in v.effects.ENCOUNTERS)
        may_cancel = any(cancels(each.offer.body) for each in self._other_phase)
        return may_cancel and forces > 1 and not enemy.its(v.properties.BOSS)

    def _question(self, row: ChainQuestion) -> tuple[m.Statement, m.Condition]:
        answer = self.story.hidden.state(f"chain: {row.name} ?", _ANSWERS, "guess")
        return m.Ask(row.name, answer, self.make.phrase(row), self.make.at), self.make.equals(answer, "yes")

    def _if_told(self, row: ChainQuestion, *body: m.Statement, otherwise: Sequence[m.Statement] = ()) -> m.Statement:
        """Nested, so that no trigger in it is taken for the offer's own."""
        make, (ask, says_so) = self.make, self._question(row)
        return make.when(make.all_of([]), ask, make.when(says_so, *body, otherwise=otherwise))


def _may_put_into_play(trigger: m.Trigger) -> bool:
    return any(
        (isinstance(each, m.Link) and each.verb != "turn")
        or (isinstance(each, m.Do) and each.effect.row in _PUT_INTO_PLAY)
        for each in tree.statements(trigger.body)
    )
