"""What play can come to if nothing is ever undone: delete-relaxed reachability, by forward chaining on Horn rules.

It allows too much and never too little, so what it can't reach without some step surely needs that step.
Totems, fast travel and the other last resorts are no way onward, as in the proof.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from typing import NamedTuple

from bookc.compiler.board.analysis.journeys import roads_of
from bookc.compiler.board.analysis.supply import GIVING, HANDING_OUT, Supply
from bookc.compiler.board.analysis.survey import Survey, only, phrases_in, tags_of
from bookc.compiler.board.draft import DraftPage, event_of, named
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.memory import Memory, starting_value
from bookc.runtime.vocabulary.markers import STORY_TOKENS

Fact = Hashable
"""An entry, a trigger or a statement stands for play coming to it. The rest are `Goal`s and tuples."""
Outcome = tree.AnyArm | m.Test
"""A test stands for its own passing if it has no `pass` arm."""
_TRAVELS, _GAME_ENDS = ("travels",), ("game ends",)
_OF_A_FIGHT = (v.events.CLEARED, v.events.HOSTILE, v.events.ACT, v.events.COMMUNICATE)


class Milestone(NamedTuple):
    """Meeting a `demon`, leaving a comazone for the `nexus`, completing a `mission`, or a `win`."""

    kind: str
    of: str = ""
    """The demon, the comazone, or the mission or else its location."""


class _Routine(NamedTuple):
    page: DraftPage | None
    ends: Fact


def standing_on(space: str) -> Fact:
    return ("space", space)


def falling(outcome: Outcome) -> Fact:
    """That the dice fall for one of the `withheld` outcomes."""
    return ("dice", outcome)


class HornRules:
    """Forward chaining, in time linear in the rules."""

    def __init__(self) -> None:
        self.known = set[Fact]()
        self._needing: dict[Fact, list[tuple[tuple[Fact, ...], Fact]]] = defaultdict(list)

    def add(self, needs: Iterable[Fact], fact: Fact) -> None:
        rule = tuple(needs), fact
        for need in rule[0]:
            self._needing[need].append(rule)
        if self.known.issuperset(rule[0]):
            self.assume(fact)

    def assume(self, *facts: Fact) -> list[Fact]:
        """Gives what is newly known."""
        new, pending = [], list(facts)
        while pending:
            if (fact := pending.pop()) not in self.known:
                self.known.add(fact)
                new.append(fact)
                pending += [then for needs, then in self._needing.get(fact, ()) if self.known.issuperset(needs)]
        return new

    def would_follow(self, fact: Fact) -> list[Fact]:
        new = self.assume(fact)
        self.known.difference_update(new)
        return new


class Reachability(HornRules):
    def __init__(self, survey: Survey, withheld: Collection[Outcome] = ()) -> None:
        super().__init__()
        self._survey, self._draft, self._withheld = survey, survey.draft, withheld
        self._variables = {each.id: each for each in self._draft.variables if not each.at.made}
        self._at_first = Memory({id: starting_value(each) for id, each in self._variables.items()}, set())
        self._page_of = {entry.id: page for page in self._draft.pages for entry in page.entries}
        self._roads = roads_of(self._draft)
        self._nexus = f"{self._draft.nexus}.start"
        self._frame()
        for entry in survey.entries.values():
            self._routine(entry, [entry], self._page_of.get(entry.id))
        for page in self._draft.pages:
            self._page(page)
        for _, trigger in self._draft.triggers:
            self._trigger(trigger, [], None)
        for card in self._draft.cards.values():
            had: list[Fact] = [("has", card.id)] if card.id in self._variables else []
            for trigger in tree.triggers_of(card):
                self._trigger(trigger, had, None)
            for feature in card.features:
                self._block(feature.body, had, _Routine(None, ("ends", feature)))

    def _frame(self) -> None:
        draft, survey = self._draft, self._survey
        for start in (draft.start, *(f"{each.name('page')}.start" for each in survey.phrases(v.properties.START))):
            self._turn([], start or "")
        if later := draft.feature(v.properties.LATER_GAMES):
            self._turn([_GAME_ENDS], f"{later.name('page')}.start")
        else:
            self.add([_GAME_ENDS], _TRAVELS)
        self.assume(*(("location", s.id) for map in draft.travel for s in map.spaces if "start" in s.markers))
        for location, neighbours in self._roads.items():
            for neighbour in neighbours:
                self._turn([_TRAVELS, ("location", location)], f"{neighbour}.start")
        handed_out = [id for each in survey.phrases(*HANDING_OUT) for id in each.names(HANDING_OUT[each.row])]
        self.assume(*(("has", id) for id in (*handed_out, *Supply(survey).by_the_rules)))

    def _turn(self, needs: list[Fact], entry: str) -> None:
        if page := self._page_of.get(entry):
            target = self._survey.entries[entry]
            self.add(needs, target)
            self.add(needs, ("location", page.id))
            self.add([*needs, ("ends", target)], page)

    def _page(self, page: DraftPage) -> None:
        """A page stands for play waiting at its table."""
        self.add([("fight", None)], ("fight", page))
        if page.map:
            starts = [space for space in page.map.spaces if "start" in space.markers] or page.map.spaces
            self.assume(*(standing_on(space.id) for space in starts))
            impassable = self._draft.impassable_on(page)
            for border in page.map.borders:
                opened = [("opened", frozenset((border.one, border.other)))] if border.kind in impassable else []
                self.add([standing_on(border.one), *opened], standing_on(border.other))
                self.add([standing_on(border.other), *opened], standing_on(border.one))
        written = self._survey.under[page]
        placed = {(each.name("token"), named(each.get("at"))) for each in phrases_in(written, v.effects.PLACE)}
        opened_tasks = {each.name("task") for each in phrases_in(written, v.effects.OPEN_TASK)}
        for event in only(m.Phrase, written):
            token, space = event.row.name, event.name("space")
            if token in STORY_TOKENS:
                self.add([("token", token, page)] if (token, space) in placed else [], ("token", token, space))
            elif event.row == v.events.TASK and event.name("task") not in opened_tasks:
                self.assume(("task", page, event.name("task")))
        for trigger in page.triggers:
            self._trigger(trigger, [page], page)

    def _trigger(self, trigger: m.Trigger, needs: list[Fact], page: DraftPage | None) -> None:
        event, condition = event_of(trigger), trigger.header.get("if")
        needs = [*needs, *(self._needs(condition) if isinstance(condition, m.Condition) else ())]
        needs += self._price(trigger.header.name("paid"), trigger.header.number("cost") or 0)
        space = event.name("space") or (named(event.get("at")) if event.row in (v.events.ACTION, v.events.TASK) else "")
        subject = self._draft.cards.get(named(event.get("whom")))
        if page and page.space(space):
            needs.append(standing_on(space))
        if page and (token := event.row.name) in STORY_TOKENS:
            needs.append(("token", token, space))
        elif page and event.row == v.events.TASK:
            needs.append(("task", page, event.name("task")))
        elif page and (event.row in _OF_A_FIGHT or (subject and subject.kind in ("enemy", "demon"))):
            needs.append(("fight", page))
        elif subject and event.row in (v.events.GAIN, v.events.LOSE):
            needs.append(("has", subject.id))
        self.add(needs, trigger)
        self._routine(trigger, [trigger], page)

    def _routine(self, routine: m.Entry | m.Trigger, needs: list[Fact], page: DraftPage | None) -> None:
        self.add(self._block(routine.body, needs, _Routine(page, ("ends", routine))), ("ends", routine))

    def _block(self, block: m.Block, needs: list[Fact], routine: _Routine) -> list[Fact]:
        """Gives what it takes to run out at the end."""
        for statement in block:
            self.add(needs, statement)
            needs = [self._statement(statement, routine)]
        return needs

    def _statement(self, statement: m.Statement, routine: _Routine) -> Fact:
        past = ("past", statement)
        match statement:
            case m.Link(verb="turn"):
                self._turn([statement], statement.entry)
                if statement.entry == self._nexus:
                    self.add([statement], Milestone("nexus", routine.page.comazone if routine.page else ""))
                if routine.page is None or routine.page.map:
                    self.add([statement], routine.ends)
            case m.Link():
                target = self._survey.entries[statement.entry]
                self.add([statement], target)
                self.add([statement, ("ends", target)], past if statement.verb == "read" else routine.ends)
            case m.Stop():
                self.add([statement], routine.ends)
            case m.End():
                self.add([statement], _GAME_ENDS if statement.result == "loss" else Milestone("win"))
            case _ if tree.arms(statement):
                self._arms(statement, past, routine)
            case _:
                for fact in self._outcomes(statement, routine.page):
                    self.add([statement], fact)
                return statement
        return past

    def _arms(self, statement: m.Statement, past: Fact, routine: _Routine) -> None:
        considered: Fact = statement
        for arm in tree.arms(statement):
            needs = [considered, *([falling(arm)] if arm in self._withheld else [])]
            if isinstance(arm, m.Branch | m.Offer) and arm.condition:
                needs += self._needs(arm.condition)
            if isinstance(arm, m.Offer) and arm.cost:
                needs += self._price(arm.cost.variable, arm.cost.amount)
            self.add(self._block(arm.body, needs, routine), past)
            if isinstance(arm, m.Branch):
                self.add([considered, *self._needs(arm.condition, holds=False)], ("skipped", arm))
                considered = ("skipped", arm)
        if isinstance(statement, m.Test) and statement.passed is None and statement in self._withheld:
            self.add([statement, falling(statement)], past)
        elif tree.can_skip_arms(statement):
            self.add([considered], past)

    def _outcomes(self, statement: m.Statement, page: DraftPage | None) -> Iterable[Fact]:
        if isinstance(statement, m.Put) and statement.value is True:
            return [("has", statement.variable)]
        if isinstance(statement, m.Put) and isinstance(statement.value, str):
            return [("is", statement.variable, statement.value), ("changed", statement.variable)]
        if isinstance(statement, m.Put | m.Store):
            return [("changed", statement.variable)]
        if not isinstance(statement, m.Do):
            return []
        for trigger in self._draft.encounter_triggers.get(statement, ()):
            self._trigger(trigger, [statement], page)
        return self._effects(statement.effect, page)

    def _effects(self, effect: m.Phrase, page: DraftPage | None) -> Iterable[Fact]:
        row = effect.row
        if row in GIVING:
            yield ("has", effect.name(GIVING[row]))
        if thing := effect.name("thing"):
            yield ("changed", thing)
        elif row in v.effects.ENCOUNTERS:
            yield ("fight", page)
            yield from [Milestone("demon", demon), Milestone("win")] if (demon := effect.name("demon")) else []
        elif row is v.effects.DRAW:
            yield from (("has", card.id) for card in self._draft.cards.values() if effect.name("deck") in tags_of(card))
        elif row == v.effects.SET_BORDER and page and effect.name("kind") not in self._draft.impassable_on(page):
            yield ("opened", frozenset((effect.name("one"), effect.name("other"))))
        elif row == v.effects.MOVE:
            yield standing_on(named(effect.get("to")))
        elif row == v.effects.PLACE:
            space = named(effect.get("at"))
            yield ("token", effect.name("token"), space if page and page.space(space) else page)
        elif row == v.effects.OPEN_TASK:
            yield ("task", page, effect.name("task"))
        elif row == v.effects.TRAVEL:
            yield _TRAVELS
        elif row == v.effects.MISSION_SUCCEEDS:
            location = page.id if page and page.id in self._roads else ""
            yield from (Milestone("mission", effect.name("mission") or location), Milestone("win"), _GAME_ENDS)
        elif row in (v.effects.MISSION_FAILS, v.effects.END_GAME):
            yield _GAME_ENDS

    def _price(self, thing: str, amount: int) -> list[Fact]:
        if isinstance(counter := self._variables.get(thing), m.Counter):
            return [("changed", thing)] if counter.starts - amount < counter.low else []
        return [("has", thing)] if thing in self._draft.cards else []

    def _needs(self, condition: m.Condition, holds: bool = True) -> list[Fact]:
        """What must have happened for the condition to hold, or else to fail."""
        match condition:
            case m.Not():
                return self._needs(condition.condition, not holds)
            case m.All() | m.AnyOf():
                parts = [self._needs(part, holds) for part in condition.conditions]
                if isinstance(condition, m.All) == holds:
                    return [fact for part in parts for fact in part]
                for part in parts:
                    self.add(part, (condition, holds))
                return [(condition, holds)]
            case m.IsSet() | m.Has() if holds:
                return [("has", condition.variable)]
            case m.Seen() if holds:
                return [self._survey.entries[condition.entry]]
            case m.Is() | m.Compare() if self._at_first_gives(condition) is (not holds):
                if isinstance(condition, m.Is) and holds:
                    return [("is", condition.variable, condition.value)]
                for variable in tree.variables_in(condition):
                    self.add([("changed", variable)], (condition, holds))
                return [(condition, holds)]
            case m.Phrase(row=v.queries.HAS) if holds and condition.name("card") in self._variables:
                return [("has", condition.name("card"))]
        return []

    def _at_first_gives(self, atom: m.Is | m.Compare) -> bool | None:
        """None if the rules or the table have a say in it."""
        is_the_writers = all(variable in self._variables for variable in tree.variables_in(atom))
        return self._at_first.holds(atom) if is_the_writers and not only(m.Phrase, self._survey.nodes(atom)) else None
