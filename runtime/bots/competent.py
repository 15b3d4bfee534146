"""What the competent bot does alike in both games: it follows a plan through the story."""

import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from typing import ClassVar

from bookc.runtime.bots import aims, preconditions, visible_game
from bookc.runtime.bots.aims import Aim
from bookc.runtime.bots.item_choices import WORTHWHILE, Judgement, best, with_verb
from bookc.runtime.bots.planning.plan_following import PlanFollower
from bookc.runtime.bots.planning.question_graph import QuestionGraph, Transition
from bookc.runtime.bots.random_bot import settled
from bookc.runtime.model import book as m
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.table.rules import equipment
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.decisions import Option
from bookc.runtime.table.state.pieces import Foe

_PATIENCE = 24
"""Turns at one step of a plan, before the bot looks for another way."""
_HOPELESS = 8
"""Turns at a step that doesn't work as things stand, with nothing in sight that would change them."""
_FIGHTS_TAKE = 3
"""Times as long as other steps."""
_MOST_ATTEMPTS = 3
"""At one step in a game, after which it is no longer tried afresh on each visit."""
_MOST_ACTIONS = 25
_ROUNDS_AT_A_STRAY_AIM = 2
LOW_LIFE = 2
_FATAL = 30.0
"""The steps that it is worth to go round a space where the game would be lost."""
_TESTING = ("dice", "open", "cards", "reroll")
_DONE_BY_NAME = ("exit", "search", "scavenge", "communicate", "nest")
_DONE_AT_A_SPACE = ("action", "task", "reach", "objective", "insight", "exit")


class Competent(Judgement, ABC):
    SLOW: ClassVar[float]
    """The effort of a colored border."""

    def __init__(self, graph: QuestionGraph, seed: int) -> None:
        self.graph, self.route, self.chance = graph, PlanFollower(graph), random.Random(seed)
        self.aim, self.togo = Aim(), {}
        self.avoiding = frozenset[m.Offer]()
        self.intent: dict[str, Callable[[Option], float]] = {}
        """How the questions that follow the chosen action are to be answered, by their id."""
        self.used = []
        self._game, self._turn, self._visit, self._aim_since = -1, -1, -1, 0
        self._planned: m.Offer | None = None
        self._abandoned = Counter[m.Offer]()
        self.tolls: aims.Tolls = ()

    def answer(self, game: Engine | Game) -> str:
        assert isinstance(game, Engine) and game.asked is not None
        self.table, self.question = visible_game.table_of(game), game.asked
        return game.as_shown(self._written_answer())

    def _written_answer(self) -> str:
        self._keep_time()
        self.notice()
        if self.question.kind != "decision":
            return self._tell_the_story()
        if self.question.id in ("action", "refill"):
            self._take_aim()
        if self.question.id == "action":
            self.intent = {}
            option = self.act() if len(self.used) < _MOST_ACTIONS else with_verb(self.question.options, "end")[0]
            self.used.append(option.label)
            return option.label
        if self.aim.to_fail and self.question.id in _TESTING and isinstance(self.table.story.asking, m.Test):
            return best(self.question.options, lambda option: -(option.odds or 0.0)).label
        score = self.intent.get(self.question.id) or getattr(self, f"score_{self.question.id}", None)
        return best(self.question.options, score).label if score else self.question.options[0].label

    def begin_game(self) -> None:
        return

    def notice(self) -> None:
        """Remembers what players would."""
        return

    @abstractmethod
    def next_step(self) -> Transition | None: ...

    @abstractmethod
    def act(self) -> Option: ...

    def choose_for_the_frame(self) -> str | None:
        return None

    def _keep_time(self) -> None:
        state = self.table.state
        if state.turns != self._turn:
            self._turn, self.used = state.turns, []
        if state.games != self._game:
            self._game, self._abandoned = state.games, Counter()
            self.begin_game()
        if self.table.visits != self._visit:
            self._visit, self._planned, self.togo = self.table.visits, None, {}
            self.avoiding = frozenset(offer for offer, times in self._abandoned.items() if times >= _MOST_ATTEMPTS)

    # The story

    def _tell_the_story(self) -> str:
        story, question = self.table.story, self.question
        if question.kind == "setup":
            return question.options[0].label
        if answer := settled(story) or self.choose_for_the_frame():
            return answer
        if self.graph.matters(story) and (step := self.next_step()):
            planned = str(step.answer)
            if question.kind == "riddle" or planned in question.answers:
                return planned
        if question.kind == "riddle":
            return story.asking.answers[0].text if isinstance(story.asking, m.Riddle) else ""
        offers = {offer.label: offer for offer in story.offers}
        judge, context, vary = self.judge, Context(), self.chance.random
        return best(question.options, lambda option: judge.block(offers[option.label].body, context) + vary()).label

    def _take_aim(self) -> None:
        table = self.table
        self.tolls = self._hazards()
        self.head_for(Aim() if table.story.leaving else self._planned_aim() or self._stray())

    def head_for(self, aim: Aim) -> None:
        self.aim, self.togo = aim, aims.togo(self.table.terrain, aim.spaces, self.SLOW, self.tolls)

    def _hazards(self) -> aims.Tolls:
        """The spaces that hurt every time, and those whose entry loses the game."""
        table, tolls = self.table, dict[str, float]()
        for offer, header in (*reporting.offered(table, "reach"), *reporting.offered(table, "objective")):
            if offer.once is None and (harm := -self.judge.block(offer.body, Context())) > WORTHWHILE:
                tolls[header.name("space")] = harm
            if offer in self.graph.relevant.routines:
                steps = self.graph.steps(self.graph.stop_at(table.story))
                if any(step.offer is offer and step.to.outcome in ("loss", "failure") for step in steps):
                    tolls[header.name("space")] = _FATAL
        return tuple(tolls.items())

    def _planned_aim(self) -> Aim | None:
        table = self.table
        while (step := self.next_step()) and (offer := step.offer):
            if offer is not self._planned:
                self._planned, self._aim_since = offer, table.state.turns
            aim = aims.aim_of(table, offer)
            if not aims.can_reach(table, aim):
                return None
            ready = preconditions.prepared(table, self.route, step, aim)
            patience = _HOPELESS if ready is None else _PATIENCE * (_FIGHTS_TAKE if ready.event == "fight" else 1)
            if table.state.turns - self._aim_since <= patience:
                return ready or aim
            self.avoiding |= {offer}
            self._abandoned[offer] += 1
        if table.state.turns % _PATIENCE == 0:
            self.avoiding, self._planned = frozenset(), None
        return None

    def _stray(self) -> Aim:
        """With no plan that can be walked, it tries whatever the page offers, one thing each round or two."""
        table, hero = self.table, self.hero
        offers = [offer for event in _DONE_AT_A_SPACE for offer, _ in reporting.offered(table, event)]
        possible: list[Aim] = [
            aim
            for aim in (aims.aim_of(table, offer) for offer in offers if reporting.would_fire(table, offer))
            if hero.space in aims.togo(table.terrain, aim.spaces, self.SLOW)
            and aim.offer
            and aim.offer.label not in self.used
        ]
        if possible:
            return possible[
                int(table.state.turns) // (_ROUNDS_AT_A_STRAY_AIM * len(table.state.heroes)) % len(possible)
            ]
        return aims.fight(table, table.state.foes)

    def planned_option(self) -> Option | None:
        """The action, exit or task that the aim calls for, if it can be taken here."""
        aim, options = self.aim, self.question.options
        if aim.spaces and self.hero.space not in aim.spaces:
            return None
        if aim.event == "action" and aim.offer:
            return next((option for option in with_verb(options, "story") if option.label == aim.offer.label), None)
        if aim.event == "task" and aim.offer and aim.offer.event:
            return next((o for o in with_verb(options, "task") if o.label == aim.offer.event.name("label")), None)
        return next(iter(with_verb(options, aim.event)), None) if aim.event in _DONE_BY_NAME else None

    def curiosities(self, *events: str) -> dict[str, float]:
        """The spaces whose entries look worth a visit, and how much."""
        table, judge, found = self.table, self.judge, {}
        for event in events:
            for offer, header in reporting.offered(table, event):
                if offer not in self.graph.relevant.routines:
                    found[header.name("space")] = judge.block(offer.body, Context())
        return found

    def best_attack(self, foes: Sequence[Foe], least: float) -> Option | None:
        """The attack likeliest to succeed, if it is likely enough."""
        table, hero, chances = self.table, self.hero, list[tuple[float, Option, Foe]]()
        for option in with_verb(self.question.options, "melee", "ranged"):
            reach = equipment.reach(table, hero) if option.verb == "ranged" else 0
            for foe in foes:
                if table.terrain.in_range(hero.space, foe.space, reach):
                    chances.append((self.odds_of_hitting(option, modifiers.defense(table, foe)), option, foe))
        if not chances:
            return None
        chance, option, target = max(chances, key=lambda each: each[0])
        self.intent["target"] = lambda choice: choice.piece == target.serial
        return option if chance >= least else None

    @abstractmethod
    def odds_of_hitting(self, attack: Option, defense: int) -> float: ...
