"""The story as a graph of its questions, drawn as it is needed, and the search for a way through it.

A stop holds only what is relevant, so most games pass through the same few, and share the work. Nothing here depends
on what has been asked before: a plan is the same however many others were made first.
"""

import heapq
import math
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from bookc.runtime.bots.planning.forking_interpreter import ForkingInterpreter
from bookc.runtime.bots.planning.slicing import Relevance
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held, Memory
from bookc.runtime.story.interpreter import Interpreter
from bookc.runtime.story.questions import table_answers
from bookc.runtime.vocabulary.chains import DUE, ENDING, TURN, TURN_END, TURN_START

MOST_SEARCHED = 2_000
_MOST_KEPT = 20_000
"""Both in stops."""
_MOST_SKIPPED = 50
"""Questions in a row that don't matter, after which a step is taken to go round for ever."""
WORTH_LOOKING_PAST = 12.0
"""In turns, as every cost is: how much dearer than the cheapest a way may be, and still be considered."""
_NEW_MAP = 2.0
_EVENT_COSTS = {
    **dict.fromkeys(("action", "reach", "objective", "insight"), 1.0),
    **dict.fromkeys(("exit", "task", "hostile"), 2.0),
    **dict.fromkeys(("defeat", "cleared", "search", "scavenge", "communicate"), 4.0),
    "turn end": 0.5,
    "threat": 7.0,
}
_RARE_EVENT = 12.0
_A_CHOICE, _A_WRONG_GUESS, _A_FAILED_TEST, _A_LUCKY_ANSWER, _NONE_LEFT = 0.1, 0.2, 3.0, 1.5, 0.5
"""The last two are the table's: one that has to be as hoped, and `no` to a `pick` or an `each`."""
_TEST_POINTS_A_TURN, _TASK_POINTS_A_TURN = 4, 5
_TOO_MANY_ANSWERS = 8
"""To try each, so the least, the middle, the greatest and any that a condition asks for exactly stand for them."""

Atom = tuple[str, Held]


@dataclass(eq=False, slots=True)
class QuestionNode:
    """A question that matters, or an outcome."""

    place: Hashable
    atoms: frozenset[Atom]
    """Where the relevant variables differ from how they start."""
    news: frozenset[Atom] = frozenset()
    """The atoms that can be seen from this page."""
    interpreter: ForkingInterpreter | None = None
    outcome: str = ""
    distance: float = 0.0
    asking: object = None
    steps: "list[Transition]" = field(default_factory=list)
    """Filled in when the interpreter is first sent on."""
    told: "dict[str | int, QuestionNode]" = field(default_factory=dict)
    """Where each answer leads that the table has really given, if this is a question for it."""
    plans: "dict[Hashable, Plan | None]" = field(default_factory=dict)
    beyond_sight: set[Hashable] = field(default_factory=set)
    """The searches that ran out, and so don't show that there is no plan."""
    is_perilous: bool | None = None
    """Kept here by the look-ahead, once it has worked that out."""

    @property
    def is_a_loss(self) -> bool:
        return self.outcome in ("loss", "failure")


class Transition(NamedTuple):
    answer: str | int
    offer: m.Offer | None
    cost: float
    reward: float
    to: QuestionNode


class Plan(NamedTuple):
    steps: tuple[Transition, ...]
    cost: float


class PlanGoal(NamedTuple):
    """Any of these outcomes, or a stop short of any outcome at which one of these atoms holds."""

    outcomes: tuple[str, ...] = ()
    atoms: frozenset[Atom] = frozenset()
    avoiding: frozenset[m.Offer] = frozenset()
    within: float = math.inf
    """With a limit on its cost, the search is also a quick one."""

    def is_met(self, stop: QuestionNode) -> bool:
        return stop.outcome in self.outcomes if stop.outcome else not self.atoms.isdisjoint(stop.atoms)


def ending_of(interpreter: ForkingInterpreter) -> str:
    ending = next((event for event in interpreter.events if isinstance(event, e.Ending)), None)
    return (ending.result or "end") if ending else "" if interpreter.asking else "stuck"


class QuestionGraph:
    def __init__(
        self,
        book: m.Book,
        outcome_of: Callable[[ForkingInterpreter], str] = ending_of,
        wanted: Collection[str] = (),
        unread_pages: Collection[str] = (),
        distance: Callable[[ForkingInterpreter], float] = lambda interpreter: 0.0,
    ) -> None:
        self.relevant = Relevance(book, wanted, unread_pages)
        self._book, self._wanted, self._unread_pages = book, wanted, unread_pages
        self._outcome_of, self._distance = outcome_of, distance
        self._starts = Memory.fresh(book).values
        self._watched = [(id, value) for id, value in self._starts.items() if id in self.relevant.variables]
        self._homes = {id: page for id, _ in self._watched if (page := id.rpartition(".")[0])}
        self._stops: dict[Hashable, QuestionNode] = {}

    def with_outcomes(
        self, judge: Callable[[ForkingInterpreter, str], str], wanted: Collection[str]
    ) -> "QuestionGraph":
        """Another graph of the story. `judge` is given the outcome that this one would see, and reads `wanted`."""
        return QuestionGraph(
            self._book, lambda at: judge(at, self._outcome_of(at)), [*self._wanted, *wanted], self._unread_pages
        )

    def stop_at(self, story: Interpreter, supposing: Mapping[str, Held] | None = None) -> QuestionNode:
        if len(self._stops) > _MOST_KEPT:
            self._stops = {}
        return self._stop(story, story.memory.values | dict(supposing) if supposing else story.memory.values)

    def matters(self, story: Interpreter) -> bool:
        return story.asking is story.page or story.asking in self.relevant.statements

    def plan(self, start: QuestionNode, goal: PlanGoal, most: int = MOST_SEARCHED) -> Plan | None:
        """`most` is how many stops may be searched."""
        if (goal, most) not in start.plans:
            start.plans[goal, most] = self._search(start, goal, most)
        return start.plans[goal, most]

    def steps(self, stop: QuestionNode) -> list[Transition]:
        if (interpreter := stop.interpreter) and not stop.steps:
            stop.steps = [self._step(interpreter, *answer) for answer in self._answers(interpreter)]
            stop.interpreter = interpreter if isinstance(stop.asking, m.Ask) else None
        return stop.steps

    def past_the_table(self, stop: QuestionNode, answer_to: Callable[[m.Ask], str | int]) -> QuestionNode:
        """Where the story comes to, once it has these answers to the questions that it has for the table."""
        for _ in range(_MOST_SKIPPED):
            if not isinstance(stop.asking, m.Ask) or stop.interpreter is None:
                break
            if (answer := answer_to(stop.asking)) not in stop.told:
                stop.told[answer] = self._step(stop.interpreter, answer, None, 0.0).to
            stop = stop.told[answer]
        return stop

    def _stop(self, story: Interpreter, values: Mapping[str, Held]) -> QuestionNode:
        atoms = frozenset([(id, values[id]) for id, start in self._watched if values[id] != start])
        seen, marks = self.relevant.seen & story.memory.seen, self.relevant.marks.intersection(story.memory.spent)
        place = ForkingInterpreter.position(story)
        key = place, atoms, frozenset(seen), frozenset(marks)
        if key not in self._stops:
            memory = Memory(self._starts | dict(atoms), seen, {mark: story.memory.spent[mark] for mark in marks})
            interpreter = ForkingInterpreter.at(story, memory)
            marked = atoms | {(name, True) for name in (*seen, *marks)}
            news = frozenset(atom for atom in marked if self._homes.get(atom[0], story.page.id) == story.page.id)
            self._stops[key] = QuestionNode(
                place, marked, news, interpreter, distance=self._distance(interpreter), asking=story.asking
            )
        return self._stops[key]

    def _answers(self, interpreter: ForkingInterpreter) -> Iterator[tuple[str | int, m.Offer | None, float]]:
        """Each answer that is worth telling from the others, with what it takes to bring about."""
        match asking := interpreter.asking:
            case m.Page():
                relevant = tuple([offer for offer in asking.actions if offer in self.relevant.routines])
                yield from ((offer.label, offer, _cost(offer)) for offer in interpreter.on_offer(relevant, False))
            case m.Choose():
                offers = [offer for offer in interpreter.offers if not (offer.last_resort and offer.at.made)]
                yield from ((offer.label, offer, _A_CHOICE) for offer in offers[: 1 if asking.kind == "draw" else None])
            case m.Test():
                yield from (
                    ("pass", None, max(0, interpreter.memory.number(asking.difficulty)) / _TEST_POINTS_A_TURN),
                    ("fail", None, _A_FAILED_TEST),
                )
            case m.Roll():
                yield from ((arm.low, None, asking.sides / (arm.high - arm.low + 1)) for arm in asking.arms)
            case m.Riddle():
                yield from (*((answer.text, None, _A_CHOICE) for answer in asking.answers), ("", None, _A_WRONG_GUESS))
            case m.Ask():
                answers = table_answers(interpreter.book.variable_by_id[asking.variable])
                some = (
                    answers
                    if len(answers) < _TOO_MANY_ANSWERS
                    else (answers[0], answers[len(answers) // 2], answers[-1])
                )
                exact = [interpreter.memory.number(each) for each in self.relevant.equated.get(asking.variable, ())]
                some = tuple(dict.fromkeys([*some, *(number for number in exact if number in answers)]))
                yield from ((answer, None, _A_LUCKY_ANSWER) for answer in some)
            case m.Each():
                yield from (("no", None, _NONE_LEFT), ("yes", None, _A_LUCKY_ANSWER))

    def _step(self, origin: ForkingInterpreter, answer: str | int, offer: m.Offer | None, cost: float) -> Transition:
        interpreter = ForkingInterpreter.at(origin, origin.memory.copy())
        interpreter.take(offer or interpreter.arm_for(answer))
        for _ in range(_MOST_SKIPPED):
            if outcome := self._outcome_of(interpreter):
                break
            if interpreter.asking is interpreter.page and (forced := _forced(interpreter)):
                interpreter.take(next(offer for offer in interpreter.offers if offer.label == forced))
                continue
            if self.matters(interpreter):
                break
            reward, (anything, option, _) = interpreter.reward, next(self._answers(interpreter), ("", None, 0))
            interpreter.take(
                option or (interpreter.arm_for(anything) if not isinstance(interpreter.asking, m.Choose) else None)
            )
            interpreter.reward = reward
        else:
            outcome = "stuck"
        to = (
            QuestionNode(outcome, frozenset(), outcome=outcome)
            if outcome
            else self._stop(interpreter, interpreter.memory.values)
        )
        cost += max(0.0, -interpreter.reward) + _NEW_MAP * (
            interpreter.page is not origin.page and interpreter.page.map is not None
        )
        return Transition(answer, offer, cost, max(0.0, interpreter.reward), to)

    def _search(self, start: QuestionNode, goal: PlanGoal, most: int) -> Plan | None:
        """Cheapest first, but a stop with no news for its question waits until those with some are spent."""
        order, best, best_score, limit = count(), None, math.inf, goal.within
        pending: list[tuple[bool, float, int, float, QuestionNode, tuple[Transition, ...]]] = [
            (False, 0, 0, 0, start, ())
        ]
        met, shown = set[Hashable](), dict[Hashable, set[Atom]]()
        while pending and len(met) < most:
            stale, _, _, cost, stop, steps = heapq.heappop(pending)
            if cost > limit or (stale and (best or goal.within < math.inf)):
                break
            if steps and goal.is_met(stop):
                # An outcome a little further on may bring more.
                limit = min(limit, cost + WORTH_LOOKING_PAST * bool(steps[-1].reward))
                if cost - steps[-1].reward < best_score:
                    best, best_score = Plan(steps, cost), cost - steps[-1].reward
            elif (identity := (stop.place, stop.atoms)) not in met:
                known = shown.get(stop.place)
                if not stale and known is not None and stop.news <= known:
                    heapq.heappush(pending, (True, cost + stop.distance, next(order), cost, stop, steps))
                    continue
                met.add(identity)
                shown.setdefault(stop.place, set()).update(stop.news)
                for step in self.steps(stop):
                    if step.offer not in goal.avoiding:
                        total = cost + step.cost
                        entry = False, total + step.to.distance, next(order), total, step.to, (*steps, step)
                        heapq.heappush(pending, entry)
        if len(met) == most and best is None:
            start.beyond_sight.add((goal, most))
        return best


def _forced(interpreter: ForkingInterpreter) -> str | None:
    """The event that the rules bring about next, whatever the party does."""
    values = interpreter.memory.values
    if values.get(TURN) == DUE:
        return TURN_START
    return TURN_END if values.get(TURN) == ENDING or values.get(m.DESTINATION) in interpreter.book.page_of else None


def _cost(offer: m.Offer) -> float:
    if offer.event is None:
        return 1.0
    cost = _EVENT_COSTS.get(offer.event.row.name, _RARE_EVENT)
    return cost + (offer.event.number("difficulty") or 0) / _TASK_POINTS_A_TURN
