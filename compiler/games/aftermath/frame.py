"""The Aftermath frame: missions, travel, goals and the end of a campaign."""

from dataclasses import replace

from bookc.compiler.board.draft import Draft, DraftPage
from bookc.compiler.board.expand.builder import Builder, distinct_titles
from bookc.compiler.board.expand.frame import FRAME, Frame
from bookc.compiler.board.expand.map_state import MapState
from bookc.compiler.board.expand.story import NOWHERE, Story
from bookc.compiler.board.typecheck.builtins import NONE
from bookc.compiler.demands import Demand, Demands
from bookc.compiler.proof.explain.codes import IMPOSSIBLE_MISSION
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.text import bare
from bookc.runtime.vocabulary.geometry import IMPASSABLE

CHOOSE_MISSION = "@mission"
_LOSING = "@losing"
TRAVEL, _SUCCESS, _FAILURE, _ENDED, _END_GAME, _WON, _LOST = (
    f"{FRAME}.{name}" for name in ("travel", "success", "failure", "mission_end", "end_game", "won", "lost")
)


def outlasts_the_win(draft: Draft) -> bool:
    """Whether a game may follow the campaign's win."""
    goals = [card for card in draft.of_kind("character") if card.its(v.properties.GOAL)]
    by_goals = len(goals) >= draft.setting("goal_target") and not draft.feature(v.properties.ENDS_WHEN_WON)
    return by_goals or draft.feature(v.properties.PLAY_ON) is not None


class AftermathFrame(Frame):
    def __init__(self, story: Story) -> None:
        super().__init__(story)
        draft, hidden = self.draft, self.hidden
        self.mission, self.allowance, self.clue = (draft.builtins[name].id for name in ("mission", "allowance", "clue"))
        self.sides = [card for card in draft.of_kind("mission") if self.is_side(card)]
        self.mains = [card for card in draft.of_kind("mission") if not self.is_side(card)]
        self.side = hidden.state("side mission", (NONE, *(card.id for card in self.sides)), "game")
        self.done = {card.id: hidden.flag(f"{card.id} complete", "campaign") for card in draft.of_kind("mission")}
        self._done_this_game = {id: hidden.flag(f"{id} completed this game", "game") for id in self.done}
        self.over = hidden.flag("mission over", "game")
        self.plays_on = draft.feature(v.properties.PLAY_ON) is not None
        self.heroes = [card for card in draft.of_kind("character") if card.its(v.properties.GOAL)]
        self.outlasts_the_win = outlasts_the_win(draft)
        if self.outlasts_the_win:
            self.won = hidden.flag("campaign won", "campaign")
        self.lost = hidden.flag("campaign lost", "campaign")
        self.colony = {
            space.id: next(s.id for s in map.spaces if "start" in s.markers)
            for map in draft.travel
            for space in map.spaces
        }
        """The start of the travel map that each location is on."""
        self.location = hidden.state("location", (*list(self.colony.values())[:1], *self.colony, NONE), "game")

    def atom(self, atom: m.Condition) -> m.Condition | None:
        of_side = (
            isinstance(atom, m.Is) and atom.variable == self.mission and self.is_side(self.draft.cards[atom.value])
        )
        return replace(atom, variable=self.side) if of_side and isinstance(atom, m.Is) else None

    def in_play(self, card: m.Card) -> m.Condition | None:
        if card.kind == "mission":
            return self.make.equals(self.side if self.is_side(card) else self.mission, card.id)
        return super().in_play(card)

    def store(self, statement: m.Store) -> list[m.Statement]:
        if statement.variable != self.clue or statement.verb != "raise":
            return [statement]
        make, risen = Builder(statement.at), self.hidden.flag("clue has risen", "game")
        return [make.when(make.is_clear(risen), make.put(risen), statement)]

    def ending(self, statement: m.End) -> list[m.Statement]:
        if not (self.outlasts_the_win and statement.result == "win"):
            return [statement]
        # The writer's own win ends the campaign, unless the goals have won it too.
        final = [] if self.plays_on else [self.make.when(self.make.negation(self._enough_goals()), statement)]
        return [*final, *self.end_of_game("win", statement.title, statement.at)]

    def _goals(self) -> str:
        return self.hidden.counter("goals complete", 0, max(1, len(self.heroes)), "campaign")

    def _enough_goals(self) -> m.Condition:
        return self.make.compare(self._goals(), ">=", self.draft.setting("goal_target"))

    def arrival(self, page: DraftPage) -> list[m.Statement]:
        return [Builder(page.at).put(self.location, page.id)] if page.id in self.colony else []

    def offers(self, map_state: MapState) -> list[m.Offer]:
        make = Builder(map_state.page.at)
        return [
            make.report(v.events.FAILURE, self._under_way(), make.turn(_FAILURE), last_resort=True),
            make.report(v.events.CAMPAIGN_LOST, None, make.read(self._losing()), last_resort=True),
        ]

    def _under_way(self) -> m.Condition:
        return self.make.all_of([self.make.differs(self.mission, NONE), self.make.is_clear(self.over)])

    def effect(self, statement: m.Do) -> list[m.Statement]:
        make, row = Builder(statement.at), statement.effect.row
        if row == v.effects.CHOOSE_MISSION:
            return [make.read(self._choosing(make))]
        if row in (v.effects.TRAVEL, v.effects.END_GAME):
            return [m.Link("turn", TRAVEL if row == v.effects.TRAVEL else _END_GAME, statement.at)]
        if row not in (v.effects.MISSION_SUCCEEDS, v.effects.MISSION_FAILS):
            return [statement]
        succeeds, card = row is v.effects.MISSION_SUCCEEDS, self.draft.cards.get(statement.effect.name("mission"))
        missions = [card] if card else self.mains
        ends = make.any_of(
            make.all_of([self.in_play(each), self._is_there(each) if succeeds else None]) for each in missions
        )
        if card and self.is_side(card):
            raised = self.story.raise_event(f"{'success' if succeeds else 'failure'} {card.id}", make)
            return [make.when(ends, make.put(self.side, NONE), *(self._complete(card) if succeeds else []), *raised)]
        # Another page change that is waiting would swallow the outcome, and its trigger may not fire again.
        decided = self.hidden.flag("mission decided", "visit")
        return [
            make.when(
                make.all_of([ends, make.is_clear(self.over)]),
                make.when(make.is_clear(decided), make.put(decided), make.put(m.DESTINATION, NOWHERE)),
                make.turn(_SUCCESS if succeeds else _FAILURE, at_once=False),
            )
        ]

    def _is_there(self, mission: m.Card) -> m.Condition | None:
        at = mission.its(v.properties.AT)
        return self.make.equals(self.location, at.name("page")) if at and at.name("page") in self.colony else None

    def _complete(self, mission: m.Card) -> list[m.Statement]:
        return [
            self.make.put(self.done[mission.id]),
            self.make.put(self._done_this_game[mission.id]),
            self.make.direct(v.directions.MISSION_DONE, mission=mission.id),
        ]

    def _choosing(self, make: Builder) -> str:
        if CHOOSE_MISSION not in self.shared:
            self.shared[CHOOSE_MISSION] = make.entry(CHOOSE_MISSION)  # Claimed first: a `setup` might choose again.
            steps = self._choice(make, CHOOSE_MISSION, self.mains, None)
            steps += self._choice(make, f"{CHOOSE_MISSION} side", self.sides, make.arm()) if self.sides else []
            self.shared[CHOOSE_MISSION] = make.entry(CHOOSE_MISSION, *steps)
        return CHOOSE_MISSION

    def _choice(self, make: Builder, key: str, missions: list[m.Card], otherwise: m.Arm | None) -> list[m.Statement]:
        asks, options = list[m.Statement](), []
        labels = distinct_titles({card.id: card.title for card in missions})
        for card in missions:
            written = (available := card.its(v.properties.AVAILABLE)) and available.get("if")
            more, condition = self.story.anywhere.asked(written) if isinstance(written, m.Condition) else ([], None)
            asks += more
            undone = None if card.its(v.properties.REPEAT) else make.is_clear(self.done[card.id])
            options.append(
                Builder(card.at).offer(
                    labels[card.id], make.all_of([undone, self._is_near(card), condition]), *self._begin(card)
                )
            )
        if otherwise is None and self.outlasts_the_win:
            none_left = make.negation(make.any_of(option.condition or make.all_of([]) for option in options))
            last = m.End("win", "The campaign is won, and no mission is left", make.at)
            asks.append(make.when(make.all_of([make.is_set(self.won), none_left]), last))
        return [*asks, make.choose(key, options, otherwise)]

    def _is_near(self, mission: m.Card) -> m.Condition | None:
        """A side mission is offered only on the main mission's travel map."""
        page = at.name("page") if (at := mission.its(v.properties.AT)) else ""
        if not self.is_side(mission) or page not in self.colony or len(self.draft.travel) == 1:
            return None
        same_map = (other for other, colony in self.colony.items() if colony == self.colony[page])
        return self.make.any_of(self.make.equals(self.location, other) for other in same_map)

    def _begin(self, mission: m.Card) -> list[m.Statement]:
        make, at, allowance, goal = (
            Builder(mission.at),
            mission.its(v.properties.AT),
            mission.its(v.properties.ALLOWANCE),
            mission.its(v.properties.GOAL),
        )
        page = at.name("page") if at else ""
        steps = [make.put(self.side, mission.id)]
        if not self.is_side(mission):
            days = (allowance and allowance.number("allowance")) or 0
            steps = [make.put(self.mission, mission.id), make.put(self.over, False), make.store(self.allowance, days)]
            if page in self.colony:
                away = [
                    make.equals(self.location, other)
                    for other, colony in self.colony.items()
                    if colony != self.colony[page]
                ]
                steps += [make.when(make.any_of(away), make.put(self.location, self.colony[page]))] if away else []
        steps.append(
            make.direct(
                v.directions.BEGIN_MISSION,
                mission=mission.id,
                at=page,
                allowance=allowance and allowance.get("allowance"),
                goal=goal and goal.get("goal"),
            )
        )
        setup = [statement for feature in mission.having(v.properties.SETUP) for statement in feature.body]
        return [*steps, m.Scene(make.arm(*self.story.anywhere.block((*mission.text, *setup))), make.at)]

    def _losing(self) -> str:
        make = self.make
        refill = make.direct(v.directions.INFINITE_LIVES, level=m.Number(self.draft.setting("infinite_lives")))
        options = [
            make.offer("Accept the loss", None, make.put(self.lost), make.turn(_LOST), last_resort=True),
            make.offer("Use infinite lives", None, refill),
        ]
        return self.shared.setdefault(_LOSING, make.entry(_LOSING, make.choose(_LOSING, options))).id

    def pages(self) -> list[m.Page]:
        make, draft, story = self.make, self.draft, self.story
        begun, later = self.hidden.flag("campaign begun", "campaign"), draft.feature(v.properties.LATER_GAMES)
        opening = (
            [make.turn(f"{later.name('page')}.start")]
            if later
            else [make.read(self._choosing(make)), make.turn(TRAVEL)]
        )
        setup = self.setup_page(
            make.direct(v.directions.SET_UP),
            make.when(make.is_clear(begun), make.put(begun), make.turn(draft.start or "")),
            *opening,
        )
        depart, owners = m.Depart(make.at), ["", *self.done]
        colony_phase = make.direct(v.directions.COLONY_PHASE, allowance=m.Count(self.allowance))
        entries = [
            make.entry(TRAVEL, make.choose("@travel", self._journeys())),
            self._outcome(_SUCCESS, v.events.SUCCESS),
            self._outcome(_FAILURE, v.events.FAILURE),
            make.entry(
                _ENDED,
                *([make.direct(v.directions.MISSION_CARDS)] if draft.cards_hear(v.events.MISSION_END) else []),
                *story.heard_by(v.events.MISSION_END, ["", *draft.cards]),
                depart,
                colony_phase,
                make.turn(_END_GAME),
            ),
            self._end_of_sitting(),
            make.entry(
                _WON,
                *story.heard_by(v.events.CAMPAIGN_WON, owners),
                depart,
                *self.ending(m.End("win", "The campaign is won", make.at)),
            ),
            make.entry(
                _LOST,
                *story.heard_by(v.events.CAMPAIGN_LOST, owners),
                depart,
                m.End("loss", "The campaign is lost", make.at),
            ),
        ]
        return [setup, self.page(FRAME, None, *entries), self.between_page()]

    def _outcome(self, id: str, event: Row) -> m.Entry:
        make, story, steps = self.make, self.story, []
        for card in self.mains:
            complete = self._complete(card) if event is v.events.SUCCESS else []
            steps.append(make.when(make.equals(self.mission, card.id), *complete, *story.heard_by(event, [card.id])))
        return make.entry(
            id,
            make.put(self.over),
            *steps,
            *story.heard_by(event, [""]),
            *story.catching_up(None, make),
            make.goto(_ENDED),
        )

    def _journeys(self) -> list[m.Offer]:
        make, draft, options = self.make, self.draft, []
        labels = distinct_titles({page: draft.title_of_page(page) for page in self.colony})
        roads = [(b.one, b.other) for map in draft.travel for b in map.borders if b.kind not in IMPASSABLE]
        for space in (space for map in draft.travel for space in map.spaces):
            near = [
                make.equals(self.location, one if other == space.id else other)
                for one, other in roads
                if space.id in (one, other)
            ]
            options.append(Builder(space.at).offer(labels[space.id], make.any_of(near), make.turn(f"{space.id}.start")))
        for card in self.mains:
            at, fast, vehicle = (
                card.its(v.properties.AT),
                card.its(v.properties.FAST_TRAVEL),
                card.its(v.properties.VEHICLE_TRAVEL),
            )
            going = make.all_of([self.in_play(card), make.is_clear(self.over)])
            batteries = m.Number(draft.setting("travel_batteries"))
            if at and fast:
                pay = make.direct(v.directions.RIDE, batteries=batteries, time=fast.get("time"))
                options.append(
                    make.offer(
                        f"Fast travel: {card.title}",
                        going,
                        pay,
                        make.turn(f"{at.name('page')}.start"),
                        last_resort=True,
                    )
                )
            if vehicle:
                pay = make.direct(v.directions.RIDE, batteries=batteries)
                options.append(
                    make.offer(
                        f"Vehicle travel: {card.title}",
                        going,
                        pay,
                        make.turn(f"{vehicle.name('page')}.start"),
                        last_resort=True,
                    )
                )
        return options

    def _end_of_sitting(self) -> m.Entry:
        make, rewriter = self.make, self.story.anywhere
        goals = self._goals()
        asks, starved = rewriter.asked(make.phrase(v.directions.COLONY_LOST))
        steps = [*self.story.catching_up(None, make), *asks, make.when(starved, make.read(self._losing()))]
        for hero in self.heroes:
            goal, done = (
                hero.having(v.properties.GOAL)[0].phrase,
                self.hidden.flag(f"goal of {hero.id} complete", "campaign"),
            )
            written = goal.get("if")
            assert isinstance(written, m.Condition)
            asks, met = rewriter.asked(written, make.is_clear(done))
            credit = (make.put(done), make.add(goals, 1), make.direct(v.directions.GOAL_DONE, character=hero.id))
            steps += [*asks, m.If((m.Branch(make.all_of([make.is_clear(done), met]), credit, goal.at),), None, make.at)]
        is_news = make.is_clear(self.won) if self.outlasts_the_win else None
        won = make.when(make.all_of([self._enough_goals(), is_news]), make.turn(_WON))
        return make.entry(_END_GAME, *steps, won, *self.end_of_game(None, "The game is over", make.at))

    def demands(self) -> Demands:
        demands = [
            Demand(
                None,
                self.make.is_set(self._done_this_game[card.id]),
                IMPOSSIBLE_MISSION.at(
                    card.at, f"the mission `{bare(card.id)}` can't be completed", help=IMPOSSIBLE_MISSION.fix
                ),
            )
            for card in self.draft.of_kind("mission")
        ]
        enough_goals = len(self.heroes) >= self.draft.setting("goal_target")
        return Demands(
            tuple(demands), self.players, self.make.is_clear(self.lost) if enough_goals else None, self.draft.at
        )
