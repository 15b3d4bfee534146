"""The competent bot for a story book: it makes for a winning ending, and takes its luck as it comes."""

import random
from functools import lru_cache

from bookc.runtime.bots import page_goals, visible_game
from bookc.runtime.bots.planning import page_trials
from bookc.runtime.bots.planning.best_outcomes import BestOutcomes
from bookc.runtime.bots.planning.exploration import Exploration
from bookc.runtime.bots.planning.forking_interpreter import routine_of
from bookc.runtime.bots.planning.link_distances import LinkDistances
from bookc.runtime.bots.planning.plan_following import PlanFollower
from bookc.runtime.bots.planning.question_graph import MOST_SEARCHED, PlanGoal, QuestionGraph, Transition
from bookc.runtime.bots.progress import Progress
from bookc.runtime.model import book as m
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.story.interpreter import Interpreter

_OUTCOMES = ("win", "end", "loss")
"""The best first."""
_MOST_SEARCHED_AGAIN = 150
"""Every game shares its first search with the others, but each pays for its own later ones."""
_COST_OF_A_LINK, _NO_WAY = 3.0, 1e6
_FIRST_PAUSE, _LONGER_EACH_TIME = 2, 4
"""In answers, between searches that run out."""
_LOST_AFTER = 200
"""Answers given while exploring, with no new question or value."""


class StoryBot:
    """It follows a plan if it can find one, and otherwise explores. It passes half of the tests, having no dice."""

    page_on_trial: m.Page | None = None
    lost_on: str | None = None

    def __init__(self, book: m.Book, seed: int) -> None:
        self.graph, distances, best_outcomes = _maps(book)
        self.route, self.chance = PlanFollower(self.graph), random.Random(seed)
        self._outcomes = list(_OUTCOMES[_OUTCOMES.index(distances.best_result or "end") :])
        """Those that may still be within reach."""
        self._explorer = Exploration(distances, best_outcomes, self.chance)
        self._most_searched, self._exploring_for, self._last_explored_for = MOST_SEARCHED, 0, _FIRST_PAUSE
        self._win = distances.best_result or "end"
        self._trial: PlanFollower | None = None
        self._progress, self._explored = Progress(), 0

    def answer(self, game: Engine | Game) -> str | int | None:
        answer = self._written_answer(game)
        return game.as_shown(answer) if isinstance(answer, str) else answer

    def _written_answer(self, game: Engine | Game) -> str | int | None:
        question, story = game.question, visible_game.story_of(game)
        assert question is not None
        if question.kind == "roll":
            return None
        step = self._for_the_page(story)
        if question.kind != "test" and (step or (self.graph.matters(story) and (step := self._planned(story)))):
            return step.answer
        if self._exploring_for:
            self._keep_track(story)
        if isinstance(story.asking, m.Riddle):
            return story.asking.answers[0].text
        if isinstance(story.asking, m.Choose | m.Page):
            return self._explorer.choose(story).label
        return question.answers[self.chance.randrange(len(question.answers))]

    def _for_the_page(self, story: Interpreter) -> Transition | None:
        if story.page is not self.page_on_trial:
            self.page_on_trial = None
            return None
        is_new = self._trial is None
        if self._trial is None:
            goal = page_goals.goal_of(story.book, story.page, story.memory.values)
            self._trial = PlanFollower(page_trials.graph_for(self.graph, goal, self._win))
        graph = self._trial.graph
        step = self._trial.next_step(graph.stop_at(story), PlanGoal((page_trials.MET,)))
        if is_new and step is None:
            self.lost_on = story.page.id
        return step if graph.matters(story) else None

    def _keep_track(self, story: Interpreter) -> None:
        self._explored += 1
        self._progress.note((*story.memory.values.items(), story.page, story.asking), self._explored)
        if self._progress.idle >= _LOST_AFTER:
            self.lost_on = self.lost_on or story.page.id

    def _planned(self, story: Interpreter) -> Transition | None:
        """After each search that runs out, it explores for several times as long as after the last."""
        if self._exploring_for:
            self._exploring_for -= 1
            return None
        stop, most = self.graph.stop_at(story), self._most_searched
        self._most_searched = _MOST_SEARCHED_AGAIN
        while self._outcomes:
            goal = PlanGoal((self._outcomes[0],))
            if step := self.route.next_step(stop, goal, most):
                return step
            if (goal, most) in stop.beyond_sight:
                self._exploring_for = self._last_explored_for = _LONGER_EACH_TIME * self._last_explored_for
                break
            del self._outcomes[0]
        return None


@lru_cache(maxsize=4)
def _maps(book: m.Book) -> tuple[QuestionGraph, LinkDistances, BestOutcomes]:
    distances = LinkDistances(book)
    graph = QuestionGraph(
        book, distance=lambda interpreter: min(_COST_OF_A_LINK * distances.links_from(routine_of(interpreter)), _NO_WAY)
    )
    return graph, distances, BestOutcomes(book)
