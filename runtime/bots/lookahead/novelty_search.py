"""Best-first width search on the sandbox: what brings a new fact is tried first, and the likeliest of those.

If that doesn't soon succeed, it alternates with a uniform-cost search, as there may be no end of new facts.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import count
from typing import NamedTuple

from bookc.runtime.bots.aims import Tolls
from bookc.runtime.bots.lookahead.sandbox import (
    AWAIT_THREAT,
    CHANCE,
    END_TURN,
    Answer,
    Position,
    Sandbox,
    Trial,
)
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.decisions import Option
from bookc.runtime.table.state.table import AnyTable

MOST_TRIALS, _TRIALS_BEFORE_ALTERNATING = 2_000, 200
_MOST_VARIANTS = 40
"""Of the answers to one action's decisions."""
_COSTS = {END_TURN.verb: 3.0, AWAIT_THREAT.verb: 12.0, "task": 6.0}
_A_TEST, _A_WISH, _A_WOUND, _A_UNIT_OF_DISTANCE, _AN_EVENT = 2.0, 2.0, 4.0, 4.0, 10.0
"""In steps, as every cost here is."""
_NEW_FACT, _NEW_POST, _NOTHING_NEW = range(3)


class Deed(NamedTuple):
    """One thing for whichever figure's turn it is to do."""

    space: str | None
    """Where to go first, if anywhere."""
    option: Option | None
    """None if to arrive is all."""
    answers: tuple[Answer, ...] = ()
    tolls: Tolls = ()
    """Spaces where something else would happen on the way."""
    brings: frozenset[str] = frozenset()
    """The cards that the party gains by it."""


class Target(NamedTuple):
    is_met: Callable[[Position], bool]
    distance: Callable[[AnyTable], float]
    """A guess at how much has yet to change."""


class _Node(NamedTuple):
    position: Position
    deeds: tuple[Deed, ...]
    walked: tuple[str, ...]
    """Since the last deed."""
    cost: float
    distance: float
    novelty: int


class _Move(NamedTuple):
    """A step to a space, or an option."""

    space: str | None
    option: Option | None
    answers: tuple[Answer, ...] = ()


def search(sandbox: Sandbox, start: Position, target: Target) -> tuple[Deed, ...] | None:
    return _Search(sandbox, target).run(start)


class _Search:
    def __init__(self, sandbox: Sandbox, target: Target) -> None:
        self._sandbox, self._target, self._order = sandbox, target, count()
        self._untried: dict[int, tuple[_Node, _Move]] = {}
        self._by_promise: list[tuple[int, float, int]] = []
        self._by_cost: list[tuple[int, float, int]] = []
        """Each is a heap, whose entries end with a key of `_untried`."""
        self._met = set[Hashable]()
        self._known = defaultdict[float, set[Hashable]](set)
        """The facts that have been seen at each distance."""
        self._eventful = set[str]()
        self._variants = Counter[Hashable]()

    def run(self, start: Position) -> tuple[Deed, ...] | None:
        self._met.add(_identity(start))
        self._expand(self._judged(start, (), 0.0))
        first = self._sandbox.trials
        while self._untried and (trials := self._sandbox.trials - first) < MOST_TRIALS:
            heap = self._by_cost if trials > _TRIALS_BEFORE_ALTERNATING and trials % 2 else self._by_promise
            if (key := heapq.heappop(heap)[-1]) not in self._untried:
                continue
            node, move = self._untried.pop(key)
            if move.space and move.space not in self._eventful and _identity(node.position, move.space) in self._met:
                continue
            if deeds := self._try(node, move):
                return deeds
        return None

    def _try(self, node: _Node, move: _Move) -> tuple[Deed, ...] | None:
        before, path = node.position, (move.space,) if move.space else ()
        trial = self._sandbox.attempt(before, path, move.option, move.answers)
        self._vary(node, move, trial)
        after, walked = trial.position, (*node.walked, *path)
        is_a_plain_step = bool(after and path and after.facts == before.facts and after.table.active.space == path[0])
        if not is_a_plain_step:
            self._eventful.update(path)
        stays = not walked and move.option in (END_TURN, AWAIT_THREAT)
        space = move.space or (None if stays else before.table.active.space)
        tolls = tuple([(each, _AN_EVENT) for each in sorted(self._eventful.difference(walked))])
        brings = _cards(after) - _cards(before) if after and not is_a_plain_step else frozenset()
        deeds = (*node.deeds, Deed(space, move.option, trial.answers, tolls, brings))
        if trial.result == "win":
            return deeds
        if after is None or _identity(after) in self._met:
            return None
        self._met.add(_identity(after))
        cost = node.cost + _cost(move) + _A_WOUND * max(0, _wounds(after) - _wounds(before))
        if is_a_plain_step:
            self._expand(node._replace(position=after, walked=walked, cost=cost))
        elif self._target.is_met(after):
            return deeds
        elif not after.table.story.leaving:
            self._expand(self._judged(after, deeds, cost))
        return None

    def _vary(self, node: _Node, move: _Move, trial: Trial) -> None:
        """Queues the same move with each other answer to the decisions that it hadn't settled."""
        same = id(node), move.space, move.option
        for index in range(len(move.answers), len(trial.answers)):
            for label in trial.others[index][: max(0, _MOST_VARIANTS - self._variants[same])]:
                self._variants[same] += 1
                self._queue(node, move._replace(answers=(*trial.answers[:index], (trial.answers[index][0], label))))

    def _judged(self, position: Position, deeds: tuple[Deed, ...], cost: float) -> _Node:
        table = position.table
        distance = self._target.distance(table)
        others = Counter(hero.space for hero in table.standing if hero is not table.active)
        known, posts = self._known[distance], {*others.items(), table.state.active}
        novelty = _NEW_FACT if not known or position.facts - known else _NEW_POST if posts - known else _NOTHING_NEW
        known.update(position.facts, posts)
        return _Node(position, deeds, (), cost, distance, novelty)

    def _expand(self, node: _Node) -> None:
        for move in self._moves(node):
            self._queue(node, move)

    def _moves(self, node: _Node) -> Iterator[_Move]:
        table, options = node.position.table, node.position.options
        for option in options:
            if option.verb == "move":
                yield from (
                    _Move(space, None) for space in modifiers.terrain_for(table, table.active).ways[table.active.space]
                )
            elif option.verb not in (END_TURN.verb, *self._sandbox.rules.idle_verbs):
                yield _Move(None, option)
        yield _Move(None, END_TURN)
        if not node.walked and reporting.offered(table, "threat"):
            yield _Move(None, AWAIT_THREAT)

    def _queue(self, node: _Node, move: _Move) -> None:
        key, cost = next(self._order), node.cost + _cost(move)
        self._untried[key] = node, move
        heapq.heappush(self._by_promise, (node.novelty, cost + _A_UNIT_OF_DISTANCE * node.distance, key))
        heapq.heappush(self._by_cost, (0, cost, key))


def _identity(position: Position, going_to: str | None = None) -> Hashable:
    table = position.table
    spaces = [going_to if going_to and hero is table.active else hero.space for hero in table.state.heroes]
    return position.facts, table.state.active, *spaces


def _cost(move: _Move) -> float:
    wishes = _A_WISH * sum(topic == CHANCE for topic, _ in move.answers)
    if move.option is None:
        return 1.0 + wishes
    return _COSTS.get(move.option.verb, 1.0 + _A_TEST * bool(move.option.attribute)) + wishes


def _cards(position: Position) -> frozenset[str]:
    return frozenset([held.card for hero in position.table.state.heroes for held in hero.held])


def _wounds(position: Position) -> int:
    return sum(map(position.table.wounds, position.table.state.heroes))
