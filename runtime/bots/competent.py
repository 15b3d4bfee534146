"""What the competent bot does alike in both games: it follows a plan through the story."""

import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar

from bookc.runtime.bots import aims, page_goals, preconditions, visible_game
from bookc.runtime.bots.aims import Aim
from bookc.runtime.bots.item_choices import WORTHWHILE, Judgement, best, with_verb
from bookc.runtime.bots.lookahead import perils
from bookc.runtime.bots.lookahead.deed_following import DeedFollower
from bookc.runtime.bots.lookahead.sandbox import Answer, Sandbox, SandboxRules, take_answer
from bookc.runtime.bots.planning import page_trials
from bookc.runtime.bots.planning.plan_following import PlanFollower
from bookc.runtime.bots.planning.question_graph import PlanGoal, QuestionGraph, Transition
from bookc.runtime.bots.progress import Progress
from bookc.runtime.bots.random_bot import settled
from bookc.runtime.bots.table_facts import facts_of
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.story.interpreter import Interpreter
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
_STALLED = 8
"""Turns with nothing new, after which it doubts a step that ought to work, and looks ahead."""
_LOST_AFTER, _LOST_WITH_NO_WAY_AFTER = 40, 8
"""Turns with nothing new."""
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
_UNDERSTOOD = (*_DONE_BY_NAME, *_DONE_AT_A_SPACE, "fight", "post", "threat", "inner child", "calamity", "critical")
"""The aims that it knows how to bring about, or to wait for, without looking ahead."""


class Competent(Judgement, ABC):
    SLOW: ClassVar[float]
    """The effort of a colored border."""
    SANDBOX: ClassVar[SandboxRules]

    page_on_trial: m.Page | None = None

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
        self.is_exacting = False
        """The aim comes of looking ahead, and a detour could undo it."""
        self._whole_story, self._has_planned = graph, False
        self.page_goal: page_goals.PageGoal | None = None
        self._guesses = Counter[str]()
        """In this turn, by topic."""
        self._followers: dict[m.Offer, DeedFollower] = {}
        """In this visit."""
        self._follower: DeedFollower | None = None
        self._answers: list[Answer] = []
        """What the look-ahead answered to the decisions of the deed in hand."""
        self._progress = Progress()
        self._lost_on: str | None = None
        self._no_way_on: str | None = None
        """The page, while the story has a way on and nothing on the table is known to work."""

    @property
    def lost_on(self) -> str | None:
        return self._lost_on or self._no_way_on

    def admit_being_lost(self) -> None:
        self._lost_on = self._lost_on or self.table.story.page.id

    def answer(self, game: Engine | Game) -> str:
        assert isinstance(game, Engine) and game.asked is not None
        self.table, self.question = visible_game.table_of(game), game.asked
        return game.as_shown(self._written_answer())

    def _written_answer(self) -> str:
        self._keep_time()
        self.notice()
        if answer := take_answer(self._answers, self.question.id, self.question.answers):
            return answer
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
        return best(self.question.options, score).label if score else self._guess()

    def _guess(self) -> str:
        """One that keeps being asked may be waiting for some other answer than the best."""
        question = self.question
        self._guesses[question.id] += 1
        if not question.options:
            return ""
        if self._guesses[question.id] > _MOST_ACTIONS:
            return self.chance.choice(question.options).label
        return best(question.options, self.score_unknown).label

    def begin_game(self) -> None:
        return

    def notice(self) -> None:
        """Remembers what players would."""
        return

    @abstractmethod
    def next_step_of_the_game(self) -> Transition | None: ...

    def hoped_secrets(self) -> Mapping[str, Held]:
        """What the story's secrets would have to be, for the game to be won here."""
        return {}

    @abstractmethod
    def spaces_in_reach(self) -> Iterable[str]:
        """Where the active figure could still get to in this turn."""

    @abstractmethod
    def act(self) -> Option: ...

    def choose_for_the_frame(self) -> str | None:
        return None

    def _keep_time(self) -> None:
        state = self.table.state
        if state.games != self._game:
            self._game, self._abandoned = state.games, Counter()
            self._progress, self._lost_on, self._no_way_on = Progress(), None, None
            self.begin_game()
        if state.turns != self._turn:
            self._turn, self.used = state.turns, []
            self._guesses.clear()
            self._keep_track()
        if self.table.visits != self._visit:
            self._visit, self._planned, self.togo = self.table.visits, None, {}
            self.avoiding = frozenset(offer for offer, times in self._abandoned.items() if times >= _MOST_ATTEMPTS)
            self._answers, self._followers, self._no_way_on = [], {}, None
            self._keep_to_the_page()

    def _keep_track(self) -> None:
        state, story = self.table.state, self.table.story
        task = state.task and (state.task.label, state.task.total)
        deeds = self._follower and (self._planned, len(self._follower.deeds))
        self._progress.note((*facts_of(self.table), story.page, task, deeds), state.turns)
        if self._progress.idle >= (_LOST_WITH_NO_WAY_AFTER if self._no_way_on else _LOST_AFTER):
            self.admit_being_lost()

    def _keep_to_the_page(self) -> None:
        story: Interpreter = self.table.story
        if story.page is self.page_on_trial and not self.page_goal:
            self.page_goal = page_goals.goal_of(story.book, story.page, story.memory.values)
            self.graph = page_trials.graph_for(self._whole_story, self.page_goal, "win")
            self.route, self._has_planned = PlanFollower(self.graph), False
        elif self.page_goal and story.page is not self.page_on_trial:
            self._end_the_trial()

    def _end_the_trial(self) -> None:
        self.page_on_trial = self.page_goal = None
        self.graph, self.route = self._whole_story, PlanFollower(self._whole_story)

    # The story

    def next_step(self) -> Transition | None:
        if self.page_goal:
            stop = self.graph.stop_at(self.table.story, self.hoped_secrets())
            goal = PlanGoal((page_trials.MET,), avoiding=self.avoiding | self.page_goal.retreats)
            if step := self.route.next_step(stop, goal):
                self._has_planned = True
                return step
            if self.avoiding or not self._has_planned:
                self.admit_being_lost()
            self._end_the_trial()
        return self.next_step_of_the_game()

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
        if not question.options or not offers.keys() >= set(question.answers):
            return self._guess()
        judge, context, vary = self.judge, Context(), self.chance.random
        return best(question.options, lambda option: judge.block(offers[option.label].body, context) + vary()).label

    def _take_aim(self) -> None:
        table = self.table
        self.tolls, self._answers, self.is_exacting = self._hazards(), [], False
        self.head_for(Aim() if table.story.leaving else self._planned_aim() or self._stray())
        if self.question.id == "action" and not table.story.leaving:
            self._keep_safe()

    def _keep_safe(self) -> None:
        table, here = self.table, self.hero.space
        if not perils.is_perilous(self.graph, self.graph.stop_at(table.story)):
            return
        if (planned := self.planned_option()) and not planned.attribute:
            return  # It leaves the dice or cards to get away with.
        sandbox, self.is_exacting = Sandbox(table, self.SANDBOX, {}), True
        space = perils.safest(sandbox, self.graph, [here, *self.spaces_in_reach()], self.aim, self.togo)
        if space not in self.aim.spaces:
            self.head_for(self.aim if space == here and not self.aim.spaces else Aim("post", None, (space,)))
        elif space != here:
            self.head_for(self.aim._replace(spaces=(space,)))

    def head_for(self, aim: Aim) -> None:
        self.aim, self.togo = aim, aims.togo(self.terrain, aim.spaces, self.SLOW, self.tolls)

    def _hazards(self) -> aims.Tolls:
        """The spaces that hurt every time, and those whose entry loses the game."""
        table, tolls = self.table, dict[str, float]()
        for offer, header in (*reporting.offered(table, "reach"), *reporting.offered(table, "objective")):
            if offer.once is None and (harm := -self.judge.block(offer.body, Context())) > WORTHWHILE:
                tolls[header.name("space")] = harm
            if offer in self.graph.relevant.routines:
                steps = self.graph.steps(self.graph.stop_at(table.story))
                if any(step.offer is offer and step.to.is_a_loss for step in steps):
                    tolls[header.name("space")] = _FATAL
        return tuple(tolls.items())

    def _planned_aim(self) -> Aim | None:
        table = self.table
        while (step := self.next_step()) and (offer := step.offer):
            if offer is not self._planned:
                self._planned, self._aim_since, self._follower = offer, table.state.turns, None
            aim = aims.aim_of(table, offer)
            can_reach = aims.can_reach(table, aim)
            ready = preconditions.prepared(table, self.route, step, aim) if can_reach else None
            waited = min(self._progress.idle, table.state.turns - self._aim_since)
            if waited <= _PATIENCE and (found := self._look_ahead(offer, ready, waited)):
                self._no_way_on = None
                return found
            self._no_way_on = None if ready else table.story.page.id
            if not can_reach:
                return None
            patience = _HOPELESS if ready is None else _PATIENCE * (_FIGHTS_TAKE if ready.event == "fight" else 1)
            if table.state.turns - self._aim_since <= patience:
                return ready or aim
            self.avoiding |= {offer}
            self._abandoned[offer] += 1
        self._no_way_on = table.story.page.id if self.avoiding else None
        if table.state.turns % _PATIENCE == 0:
            self.avoiding, self._planned = frozenset(), None
        return None

    def _look_ahead(self, offer: m.Offer, ready: Aim | None, waited: int) -> Aim | None:
        """Unless the step is plain enough without. `ready` is what the step itself says to do."""
        is_plain = ready and ready.event in _UNDERSTOOD and not ready.sought and waited < _STALLED
        is_doubtful = preconditions.asks_later(self.route) or (self._follower and self._follower.has_more_to_tell)
        if (ready and ready.to_fail) or (is_plain and not is_doubtful):
            self._follower = None
            return None
        self._follower = self._followers.setdefault(offer, DeedFollower(self.SANDBOX, offer))
        if (deed := self._follower.next_deed(self.table, self.route)) is None:
            return None
        self._answers, self.is_exacting = list(deed.answers), True
        self.tolls = (*deed.tolls, *(toll for toll in self.tolls if toll[0] != deed.space))
        return self._follower.aim(self.table, self.hero)

    def _stray(self) -> Aim:
        """With no plan that can be walked, it tries whatever the page offers, one thing each round or two."""
        table, hero = self.table, self.hero
        offers = [offer for event in _DONE_AT_A_SPACE for offer, _ in reporting.offered(table, event)]
        possible: list[Aim] = [
            aim
            for aim in (aims.aim_of(table, offer) for offer in offers if reporting.would_fire(table, offer))
            if hero.space in aims.togo(self.terrain, aim.spaces, self.SLOW)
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
        if aim.label:
            return next((option for option in options if option.label == aim.label), None)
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
                if foe.space and table.terrain.in_range(hero.space, foe.space, reach):
                    chances.append((self.odds_of_hitting(option, modifiers.defense(table, foe)), option, foe))
        if not chances:
            return None
        chance, option, target = max(chances, key=lambda each: each[0])
        self.intent["target"] = lambda choice: choice.piece == target.serial
        return option if chance >= least else None

    @abstractmethod
    def odds_of_hitting(self, attack: Option, defense: int) -> float: ...
