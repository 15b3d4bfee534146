"""Which goal to try next, and for how long."""

import gc
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from bookc.compiler.confirm.attempt import Stage, Work
from bookc.compiler.confirm.bot_games import bot_games
from bookc.compiler.confirm.explorer import NO_TOLLS, Explorer
from bookc.compiler.confirm.games import GameScript, Position, SearchTurn, play_turn
from bookc.compiler.confirm.goals import Goal, player_counts
from bookc.compiler.confirm.hill_climbing import Climb
from bookc.compiler.confirm.planning.errands import Want, sources_in
from bookc.compiler.confirm.planning.marks import WON, Mark
from bookc.compiler.confirm.planning.routes import Route
from bookc.compiler.confirm.player import Mood, Player
from bookc.runtime.model import book as m
from bookc.runtime.model.tree import AnyArm
from bookc.runtime.walkthroughs import recorded_game
from bookc.runtime.walkthroughs.script_steps import Walkthrough

# In turns: how long an attempt goes on without getting further, in each round.
PATIENCE = (30, 250, 2_000)
PATIENCE_IF_OPTIONAL = (20, 150, 600)
TURNS, TURNS_A_GOAL = 30_000, 150
_WINS = ("sticker", "mission done", "won")
_WAYS_TRIED = 3
_TOLL = 40
_NEARBY = 20


class FailedGoal(NamedTuple):
    explorer: Explorer
    stage: Stage

    @property
    def line(self) -> tuple[str, int] | None:
        step = self.explorer.failed_step(self.stage)
        return step and (step.arm or step.asking).at[:2]


class Search:
    def __init__(self, book: m.Book, effort: int, report: Callable[[float], None] = lambda _: None) -> None:
        """`report` is told now and then what share of the work is spent."""
        self.book, self._effort, self._report, self.work = book, effort, report, Work(TURNS * effort)
        self.explorers = {count: Explorer(book, count, self.work) for count in player_counts(book)}
        self.stuck: dict[Goal, FailedGoal] = {}
        self.tried_out: set[Goal] = set()
        """Those that have had every round, so that a failure isn't for want of budget."""
        self._blocked: dict[tuple[int, AnyArm | None], Stage] = {}
        """The steps that this round has given up on."""
        self._characters_goals: Sequence[Goal] = ()

    def game_for(self, goal: Goal) -> SearchTurn | None:
        return next(filter(None, (self.explorers[count].archive.shown.get(goal.mark) for count in goal.counts)), None)

    def take_in(self, walkthroughs: Iterable[Walkthrough]) -> None:
        """The games that the writer has recorded, each for as far as it still plays."""
        for walkthrough in (each for each in walkthroughs if each.by_the_rules):
            strides = recorded_game.strides(walkthrough.steps)
            self._follow(GameScript((decide and decide.answer, outcomes) for decide, outcomes, _ in strides))

    def _follow(self, script: GameScript) -> None:
        explorer = next(iter(self.explorers.values()))
        table, game = explorer.opening.table(self.book), None
        while not script.is_done:
            script.understudy = Player(
                table, explorer.archive, (), lambda _: (), Mood(idle=True), set(), explorer.chance
            )
            played = play_turn(table, game, script)
            game, explorer = played.turn, self.explorers.get(len(table.state.heroes), explorer)
            explorer.latest = None if played.over else Position.of(table, game)
            explorer.archive.note(played, table, explorer.latest)
            if played.over:
                break
        if game:
            explorer.archive.keep_visits(game, None)

    def run(self, goals: Sequence[Goal], hopeless: Container[tuple[str, int]] = ()) -> None:
        """A step on one of the `hopeless` lines is known to be at fault, so it is tried only once."""
        self.work.most += TURNS_A_GOAL * len(goals) * self._effort
        for count, explorer in self.explorers.items():
            self._tour([goal for goal in goals if goal.counts == (count,)], explorer)
        self._characters_goals = [goal for goal in goals if goal.mark.kind == "goal done"]
        for round in range(len(PATIENCE)):
            if round == len(PATIENCE) - 1:
                self._ask_the_bot([goal for goal in goals if goal.mark.kind in _WINS and goal not in self.tried_out])
            for goal in goals:
                if self.work.is_spent:
                    return
                if self.game_for(goal) or goal in self.tried_out or (not round and goal in self.stuck):
                    continue
                if round and goal in self.stuck and self.stuck[goal].line in hopeless:
                    self.tried_out.add(goal)
                    continue
                self._attempt(goal, round)
                self.tried_out.update([goal] * (round == len(PATIENCE) - 1 and not self.work.is_spent))
            self._blocked.clear()

    def _tour(self, goals: Sequence[Goal], explorer: Explorer) -> None:
        """Takes the nearest goal each time, so that one game serves for as many as it can."""
        left = {goal.mark: goal for goal in goals}
        while not self.work.is_spent:
            left = {mark: goal for mark, goal in left.items() if not self.game_for(goal)}
            route = explorer.route(explorer.opening, left) if left else None
            if route is None:
                return
            if explorer.latest:
                route = explorer.route(explorer.latest, left, most_cost=min(route.cost, _NEARBY)) or route
            assert isinstance(route.goal, Mark)
            self._attempt(left.pop(route.goal), 0)

    def _attempt(self, goal: Goal, round: int) -> None:
        patience = (PATIENCE if goal.needed else PATIENCE_IF_OPTIONAL)[round] * (self._effort if round else 1)
        explorers = [self.explorers[count] for count in goal.counts]
        fewest, *more = [each for each in explorers if each.route(each.opening, {goal.mark})] or explorers[:1]
        stuck = self.stuck.get(goal)
        others = [each for each in self.explorers.values() if each not in explorers]
        if round and stuck and any(self._blockage(stuck.stage.route, each) for each in others):
            patience //= 4  # The step is reported in any case.
        route = stuck.stage.route if stuck else fewest.route(fewest.opening, {goal.mark})
        if round and goal.mark == WON:
            self._win_after_a_hard_goal(fewest, round, patience)
        if round and route and not self._blockage(route, fewest):
            step = stuck and fewest.failed_step(stuck.stage)
            Climb(fewest, self._sources, route, step and step.arm).reaches(goal.mark, patience)
        if route and route.ride:
            # Nobody has a vehicle by chance, so that is left to the climb.
            if round < len(PATIENCE) - 1:
                return
            patience = PATIENCE[0]  # Only to see how far a party gets on foot.
        # The fewest are the quickest to play, but a puzzle may take more hands.
        for explorer in [fewest, *reversed(more)][: round + 1]:
            if self.game_for(goal):
                break
            stage = self._try_each_way(goal.mark, explorer, patience // (1 if explorer is fewest else 2))
            if stage and explorer is fewest:
                self.stuck[goal] = FailedGoal(explorer, stage)
        gc.collect(0)  # It is off during a check, and each table that was played on is a cycle.
        self._report(min(1.0, self.work.total / self.work.most))

    def _win_after_a_hard_goal(self, explorer: Explorer, round: int, patience: int) -> None:
        """A goal that rests on a dial is best met first, as the story's can wait."""
        archive = explorer.archive
        for goal in self._characters_goals:
            route = explorer.route(explorer.opening, {goal.mark})
            if WON in archive.shown or not (route and any(want.sign > 0 for want in route.wants)):
                continue
            if goal.mark not in archive.shown:
                self._attempt(replace(goal, counts=(explorer.players,)), round)
            for start in archive.after(goal.mark):
                if WON not in archive.shown and (onward := explorer.route(start, {WON})):
                    explorer.pursue(WON, start, onward, NO_TOLLS, patience // 2)

    def _ask_the_bot(self, wins: Sequence[Goal]) -> None:
        asked, lost = set[tuple[Mark | None, int]](), set[Mark | None]()
        for goal in wins:
            # One campaign serves for every mission.
            key = goal.mark if goal.mark.kind == "sticker" else None, goal.counts[0]
            if key in asked or key[0] in lost or self.game_for(goal):
                continue
            asked.add(key)
            for game in bot_games(self.book, goal.mark, goal.counts[0], self.work):
                self._follow(game)
                if self.game_for(goal):
                    break
            else:
                lost.add(key[0])

    def _try_each_way(self, mark: Mark, explorer: Explorer, patience: int) -> Stage | None:
        """First the way that looks best, then whichever avoids the steps that failed. Gives as far as any got."""
        tolls, stages = Counter[AnyArm](), list[Stage]()
        for _ in range(_WAYS_TRIED):
            start = explorer.best_start(mark, tolls)
            if start is None or any(
                waypoint.arm is failed for waypoint in start[1].waypoints for failed in list(tolls)[-1:]
            ):
                break
            stage = self._blockage(start[1], explorer) or explorer.pursue(
                mark, *start, tolls, patience // (1 + len(tolls))
            )
            if stage is None or mark in explorer.archive.shown:
                return None
            stages.append(stage)
            if (step := explorer.failed_step(stage)) is None or step.arm is None:
                break
            self._blocked.setdefault((explorer.players, step.arm), stage)
            tolls[step.arm] += _TOLL
        return min(stages, key=lambda stage: stage.distance, default=None)

    def _blockage(self, route: Route, explorer: Explorer) -> Stage | None:
        """What lies behind a step that has just failed needn't be tried again."""
        arms = (each.arm for each in route.waypoints if each.arm and each.arm not in explorer.archive.passed)
        return next(filter(None, (self._blocked.get((explorer.players, arm)) for arm in arms)), None)

    @cached_property
    def _sources(self) -> dict[Want, list[Mark]]:
        return sources_in(self.book)
