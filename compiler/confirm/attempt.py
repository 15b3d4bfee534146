"""One attempt on one goal: it follows the route while that works, and explores by novelty where it doesn't.

This is Go-Explore with width-1 novelty. Positions are filed under the step of the route that they have come to.
"""

import math
import random
from collections import Counter
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from bookc.compiler.confirm.archive import Archive
from bookc.compiler.confirm.games import GameScript, PlayedTurn, Position, play_turn
from bookc.compiler.confirm.planning.errands import Want, wants_of_step
from bookc.compiler.confirm.planning.marks import Mark
from bookc.compiler.confirm.planning.routes import Route, Router, Waypoint
from bookc.compiler.confirm.player import Mood, Player
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.tree import AnyArm
from bookc.runtime.table.state.decisions import Played as Told
from bookc.runtime.table.state.paused_story import ArmTaken
from bookc.runtime.table.state.table import AnyTable

_ROUTING_A_TURN = 150
"""This many steps of a route's search take about as long as one."""
_STEPS_A_TURN, _RECORD_A_TURN = 50, 150
_SETBACK = 45
"""A position is given up if its route costs this much more than the one before it."""
_MENDING = 14
"""The most that a way back to the route may cost, before a new route is made."""
_ELSEWHERE = 0.1
_MOODS = (
    Mood(0.02),
    Mood(0.15),
    Mood(0.15),
    Mood(0.05, True),
    Mood(0.1, True),
    Mood(0.2, True),
    Mood(0.5),
    Mood(0.1, lucky=False),
)
_MOST_POSITIONS = 1_500
"""For one step, beyond the novel ones."""
_LEAST_STALE = 200
"""In turns without a new position. A page with little to do is soon played out."""


@dataclass(slots=True, eq=False)
class SearchNode:
    position: Position
    route: Route
    story: int
    """A hash of all that the story keeps."""
    turns_here: int
    depth: int = 0
    """How many steps of a route its game has made, less those that it has lost."""
    campaigns: tuple[Hashable, ...] = ()
    """What the campaign kept after each of its games."""
    tries: int = 0


@dataclass(eq=False)
class Stage:
    """The positions that have the same step before them, and what came of playing on."""

    route: Route
    depth: int
    """Both are those of the first to come."""
    turns: int = 0
    novel: list[SearchNode] = field(default_factory=list)
    others: list[SearchNode] = field(default_factory=list)
    facts: set[int] = field(default_factory=set)
    endings: Counter[m.Place | str] = field(default_factory=Counter)
    """The triggers, and the losses by the rules, that cut games short."""
    cancels: Counter[m.Place | None] = field(default_factory=Counter)

    @property
    def distance(self) -> int:
        return len(self.route.waypoints)

    @property
    def step(self) -> Waypoint | None:
        return self.route.waypoints[0] if self.route.waypoints else None


@dataclass
class Work:
    most: int
    turns: int = 0
    routing: int = 0

    @property
    def total(self) -> int:
        """In turns."""
        return self.turns + self.routing // _ROUTING_A_TURN

    @property
    def is_spent(self) -> bool:
        return self.total > self.most

    def route(self, router: Router, goals: Container[Mark | Waypoint], most_cost: float = math.inf) -> Route | None:
        before, route = router.work, router.route(goals, most_cost)
        self.routing += router.work - before
        return route


class Attempt:
    def __init__(
        self,
        book: m.Book,
        archive: Archive,
        goal: Mark,
        tolls: Mapping[AnyArm, int],
        work: Work,
        chance: random.Random,
        gathering: bool = False,
    ) -> None:
        self.book, self.archive, self.goal, self._tolls = book, archive, goal, tolls
        self._work, self._chance, self._gathering = work, chance, gathering
        self._stages: dict[Hashable, Stage] = {}
        self._lasting = _lasting_flags(book)
        self._routes: dict[int, Route | None] = {}
        self._progressed_at = self._novel_at = work.turns
        self.reached = False
        self.end: Position | None = None
        """Where the game stood after reaching the goal, if it could go on."""
        self._hints: set[str] = set()

    def run(self, start: Position, route: Route, patience: int) -> "Attempt":
        """Until the goal is reached, or so many turns have been played without getting further."""
        stale = max(_LEAST_STALE, patience // 10)
        self._tolls = route.waived(self._tolls)
        table = start.table(self.book)
        node = SearchNode(start, route, _story_hash(table), 0 if start.game is None or start.game.turned else 1)
        stage, _ = self._file(node, table)
        self._roll_out(node, stage, table)
        while not self.reached and self._work.turns - self._progressed_at < patience and not self._work.is_spent:
            if self._work.turns - self._novel_at > stale:
                break
            stage = self._promising_stage()
            node = self._promising_node(stage)
            self._roll_out(node, stage, node.position.table(self.book))
        return self

    def also_want(self, wants: Sequence[Want]) -> None:
        self._hints.update(want.name for want in wants if want.sign > 0)

    @property
    def furthest(self) -> Stage:
        return max(self._stages.values(), key=lambda stage: (stage.depth, -stage.turns))

    # Choosing where to go back to

    def _promising_stage(self) -> Stage:
        if self._chance.random() < 0.65:
            return self.furthest
        return min(self._stages.values(), key=lambda stage: (1 + stage.turns) * (1 + self._chance.random()))

    def _promising_node(self, stage: Stage) -> SearchNode:
        nodes = stage.others if stage.others and self._chance.random() < 0.4 else stage.novel
        # The first is where the step began, before anything could be wasted.
        if self._chance.random() < 0.15:
            return stage.novel[0]
        return min((self._chance.choice(nodes) for _ in range(3)), key=lambda node: node.tries)

    def _file(self, node: SearchNode, table: AnyTable) -> tuple[Stage, bool]:
        """Its stage, and whether it has any fact that is new there."""
        values = node.position.story.memory.values
        key = node.route.waypoints[:1] or node.position.story.page, *[values[id] for id in self._lasting]
        if key not in self._stages:
            if all(node.depth > stage.depth for stage in self._stages.values()):
                self._progressed_at = self._work.turns
            self._stages[key] = Stage(node.route, node.depth)
            self.also_want(
                (*node.route.wants, *wants_of_step(self.book, self._stages[key].step and node.route.waypoints[0].arm))
            )
        stage = self._stages[key]
        facts = [hash((node.story, fact)) for fact in _facts_of(table)]
        known = len(stage.facts)
        stage.facts.update(facts)
        is_novel = len(stage.facts) > known
        layout = hash((node.story, *_layout_of(table)))
        standing = [hero.space for hero in table.state.heroes]
        # A puzzle turns on where things lie together, which no one fact tells.
        pairs = {hash((layout, space)) for space in (*standing, frozenset(self._hints.intersection(standing)))}
        if is_novel:
            stage.novel.append(node)
        elif not pairs <= stage.facts and len(stage.others) < _MOST_POSITIONS:
            stage.others.append(node)
        else:
            return stage, False
        stage.facts |= pairs
        self._novel_at = self._work.turns
        return stage, is_novel

    # Playing on

    def _roll_out(self, node: SearchNode, stage: Stage, table: AnyTable) -> None:
        """Plays for as long as that brings anything new."""
        players = node.position.players
        is_straight = node.tries == 0 and stage.turns == 0
        mood, moody_turns = Mood() if is_straight else self._chance.choice(_MOODS), self._chance.randint(1, players + 1)
        node.tries += 1
        # A route that is only mended may have steps that are needless by now, or lack one that must be done again.
        script, idle, replans = None, 0, not is_straight and self._chance.random() < 0.25
        while idle <= players:
            if node.turns_here == 0:
                script = self._known_way(node, is_straight)
            gathering = self._gathering and node.turns_here < 3 * players
            played, ahead = self._turn(node, table, mood._replace(gathering=gathering), script)
            stage.turns += 1
            position = None if played.over else Position.of(table, played.turn)
            self.archive.note(played, table, position)
            if self.goal in played.marks:
                self.reached, self.end = True, position
                self._note_passing(stage, played)
                return
            following = self._node_at(position, node, table, () if replans else ahead) if position else None
            is_between_games = played.turn.turned and table.story.page.id == m.BETWEEN_GAMES[0]
            if following is None or (is_between_games and ahead and not _ends_a_game(node)):
                stage.endings[_ending(played, table)] += 1
                if following is None or not table.index.game.dials:
                    return
            following.campaigns = node.campaigns
            if is_between_games:
                # Games that change nothing for the campaign would go round for ever.
                following.campaigns += (tuple([table.story.memory.values[id] for id in _of_the_campaign(self.book)]),)
                if following.campaigns.count(following.campaigns[-1]) > 1 + _ends_a_game(node):
                    return
            stage.cancels.update(_cancels(played, table))
            moved_on = following.route.waypoints[:1] != node.route.waypoints[:1]
            on_route = moved_on and _took(stage, played)
            following.depth = node.depth + (
                on_route or min(0, stage.distance - len(following.route.waypoints)) * moved_on
            )
            onward, is_novel = self._file(following, table)
            if on_route:
                self._note_passing(stage, played)
            moody_turns -= 1
            if moody_turns <= 0 or onward is not stage:
                mood = Mood() if onward.turns < 2 * players else Mood(0.02)
            idle = 0 if is_novel or (script and not script.is_done) else idle + 1
            node, stage = following, onward
            if self._work.turns - self._progressed_at > 40 * players and self._chance.random() < 0.1:
                return

    def _known_way(self, node: SearchNode, is_straight: bool) -> GameScript | None:
        visits = self.archive.visits.get(node.position.story.page)
        if not visits or is_straight or self._chance.random() < 0.5:
            return None
        return GameScript.of(each for turn in self._chance.choice(visits) for each in turn.record)

    def _turn(
        self, node: SearchNode, table: AnyTable, mood: Mood, script: GameScript | None
    ) -> tuple[PlayedTurn, Sequence[Waypoint]]:
        """With what is left of the route."""

        def replan(ahead: Sequence[Waypoint]) -> Sequence[Waypoint]:
            route = ahead and (self._mended(node.route, ahead, table) or self._route(table, node.route, ahead))
            return route.waypoints if route else ()

        player = Player(table, self.archive, node.route.waypoints, replan, mood, self._hints, self._chance)
        if script:
            script.understudy = player
        steps, played = table.steps, play_turn(table, node.position.game, script or player)
        # Triggers that go round make one turn cost as much as hundreds.
        self._work.turns += 1 + (table.steps - steps) // _STEPS_A_TURN + len(played.turn.record) // _RECORD_A_TURN
        return played, player.ahead()

    def _node_at(
        self, position: Position, before: SearchNode, table: AnyTable, ahead: Sequence[Waypoint]
    ) -> SearchNode | None:
        assert position.game is not None
        story = _story_hash(table)
        if story == before.story and before.position.game:
            route: Route | None = before.route
        elif (route := self._mended(before.route, ahead, table)) is None:
            if story not in self._routes:
                self._routes[story] = self._route(table, before.route, ahead)
            route = self._routes[story]
        return route and SearchNode(position, route, story, 0 if position.game.turned else before.turns_here + 1)

    def _mended(self, route: Route, ahead: Sequence[Waypoint], table: AnyTable) -> Route | None:
        """The way back to a route costs far less to find than a new route does."""
        if not ahead:
            return None
        if ahead[0].asking is table.story.asking and ahead[0].arm in table.story.offers:
            return route._replace(waypoints=tuple(ahead))
        way = self._work.route(self._router(table, route.pages), {ahead[0]}, _MENDING)
        return way and route._replace(
            waypoints=(*way.waypoints, *ahead[1:]), wants=tuple(dict.fromkeys((*way.wants, *route.wants)))
        )

    def _route(self, table: AnyTable, before: Route, ahead: Sequence[Waypoint]) -> Route | None:
        """By the pages that it has kept to so far, if they will do. Mostly, no others will either."""
        most_cost = before.cost + _SETBACK
        if route := self._work.route(self._router(table, before.pages), {self.goal}, most_cost):
            return route._replace(pages=route.pages | before.pages)
        if before.shortfall or not ahead or self._chance.random() < _ELSEWHERE:
            return self._work.route(self._router(table, None), {self.goal}, most_cost)
        return None

    def _router(self, table: AnyTable, within: Container[m.Page] | None) -> Router:
        return Router(table, self._tolls, self.archive.players, within)

    def _note_passing(self, stage: Stage, played: PlayedTurn) -> None:
        if stage.step and _took(stage, played):
            self.archive.passed.add(stage.step.arm)


def _took(stage: Stage, played: PlayedTurn) -> bool:
    return stage.step is not None and ArmTaken(stage.step.asking, stage.step.arm) in played.log


@lru_cache(maxsize=1)
def _lasting_flags(book: m.Book) -> list[str]:
    """A step that is come to again with others of these is another step."""
    flags = (each for each in book.variables if isinstance(each, m.Flag | m.Item))
    return [flag.id for flag in flags if flag.lasts == "campaign" or (flag.lasts == "game" and not flag.at.made)]


@lru_cache(maxsize=1)
def _of_the_campaign(book: m.Book) -> list[str]:
    return [variable.id for variable in book.variables if variable.lasts == "campaign"]


def _ends_a_game(node: SearchNode) -> bool:
    return any(waypoint.page.id == m.BETWEEN_GAMES[0] for waypoint in node.route.waypoints)


def _story_hash(table: AnyTable) -> int:
    memory = table.story.memory
    # Python hashes -1 as it does -2, and a search must not depend on which hashes collide.
    return hash((table.story.page.id, repr(tuple(memory.values.values())), frozenset(memory.spent), len(memory.seen)))


def _facts_of(table: AnyTable) -> Iterator[Hashable]:
    state = table.state
    yield "threat", len(state.threat), state.task.total if state.task else 0
    yield "rules", len(getattr(state, "signs", ())), getattr(state, "child", None), len(state.foes)
    for hero in state.heroes:
        yield "hero", hero.serial, hero.space
        yield "wounds", hero.serial, hero.wounds
        yield from (("held", held.card, held.equipped) for held in hero.held)
    for foe in (*state.foes, *state.others):
        yield "foe", foe.card, foe.space
        yield "foe's wounds", foe.card, foe.wounds
    yield from _layout_of(table)


def _layout_of(table: AnyTable) -> Iterator[Hashable]:
    state = table.state
    yield from sorted(("token", token.card, token.space) for token in state.tokens)
    yield "tokens", len(state.tokens)
    yield from (("shared", held.card) for held in state.shared)
    yield from state.borders.items()
    yield from ((name, str(value)) for name, value in state.values.items())


def _ending(played: PlayedTurn, table: AnyTable) -> m.Place | str:
    losses = (event.text for event in table.events if isinstance(event, Told) and event.what == "loss")
    scenes = (heard.at for heard in reversed(played.log) if isinstance(heard, m.Scene))
    return next(losses, None) or next(scenes, "")


def _cancels(played: PlayedTurn, table: AnyTable) -> Iterator[m.Place | None]:
    """None for one by an ordinary card, which the story doesn't hear of."""
    own = [heard.at for heard in played.log if isinstance(heard, m.Do) and heard.effect.row == v.effects.CANCEL]
    cancelled = any(isinstance(event, Told) and event.what == "cancel" for event in table.events)
    yield from own
    if cancelled and not own:
        yield None
