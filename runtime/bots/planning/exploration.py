"""How the competent bot goes through a story when it has no plan: it tries what it hasn't tried, or got to work."""

import math
import random
from collections import Counter, deque
from collections.abc import Iterator

from bookc.runtime.bots.planning.best_outcomes import BestOutcomes
from bookc.runtime.bots.planning.forking_interpreter import routine_of
from bookc.runtime.bots.planning.link_distances import LinkDistances
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held, Memory
from bookc.runtime.story.interpreter import Interpreter

_TRIES_BEFORE_LOSING = 200
"""Of every other answer, before one that can't lead to a win."""
_MOST_RETRIES = 20
"""Of an action that could bring something new, and keeps not doing so."""
_ANSWERS_BETWEEN_LOOKS = 10
"""Once nothing new was to be found on any page."""

_Way = list[m.Offer]


class Exploration:
    def __init__(self, distances: LinkDistances, best_outcomes: BestOutcomes, chance: random.Random) -> None:
        self.distances, self.best_outcomes, self.chance = distances, best_outcomes, chance
        self._tries = Counter[m.Offer]()
        self._held: set[tuple[str, Held]] = set()
        """Each value that a variable has had."""
        self._led_to: dict[tuple[m.Page, m.Offer], m.Page] = {}
        self._latest: tuple[m.Page, m.Offer] | None = None
        self._way: _Way = []
        self._levers: list[m.Offer] = []
        """The actions that it means to take, wherever they are, to open one that is shut."""
        self._next_look = 0

    def choose(self, story: Interpreter) -> m.Offer:
        at_a_page = story.asking is story.page
        if at_a_page and self._latest:
            self._led_to[self._latest] = story.page
        ranked = sorted(story.offers, key=lambda each: self._rank(each, routine_of(story)))
        offer = ranked[0]
        if at_a_page:
            self._held.update(story.memory.values.items())
            new = (each for each in ranked if self._is_new(each, story.page, story.memory))
            offer = next(new, None) or self._toward_something_new(story) or offer
            self._latest = story.page, offer
        self._tries[offer] += 1
        return offer

    def _rank(self, offer: m.Offer, place: object) -> tuple[float, ...]:
        """The least tried first, loosely, or it would go round in step; then the nearest to a win."""
        links = self.distances.links_by(offer, place)
        tries = self._tries[offer] * (1 + self.chance.random())
        return tries + _TRIES_BEFORE_LOSING * math.isinf(links), links, self.chance.random()

    def _may_be_new(self, offer: m.Offer, page: m.Page) -> bool:
        tries = self._tries.get(offer, 0)
        worth_a_try = not tries or (tries < _MOST_RETRIES and any(self._unheld(offer)))
        return worth_a_try and self.distances.links_by(offer, page) < math.inf

    def _is_new(self, offer: m.Offer, page: m.Page, memory: Memory) -> bool:
        if not self._may_be_new(offer, page):
            return False
        hoped = self._tries.get(offer) and self.best_outcomes.after(offer, memory).values
        return not hoped or any(hoped[put.variable] == put.value for put in self._unheld(offer))

    def _unheld(self, offer: m.Offer) -> Iterator[m.Put]:
        changes = self.best_outcomes.writes(offer)
        return (put for put in changes if isinstance(put, m.Put) and (put.variable, put.value) not in self._held)

    def _toward_something_new(self, story: Interpreter) -> m.Offer | None:
        if not (self._way and self._way[0] in story.offers):
            self._next_look -= 1
            if self._next_look > 0:
                return None
            self._way = self._way_to_a_lever(story) or self._way_to_something_new(story)
            self._next_look = 0 if self._way else _ANSWERS_BETWEEN_LOOKS
        return self._way.pop(0) if self._way else None

    def _way_to_something_new(self, story: Interpreter) -> _Way:
        memory, shut, levers = story.memory, [], []
        for page, way in self._within_reach(story):
            for offer in page.actions:
                if not self.best_outcomes.is_open(offer, memory):
                    shut += [offer] * self._may_be_new(offer, page)
                elif self._is_new(offer, page, memory):
                    return way
                elif not offer.once and self._led_to.get((page, offer)) is page and self.best_outcomes.writes(offer):
                    levers.append(offer)
        self._levers = self.best_outcomes.levers_to_open(shut, levers, memory)
        return self._way_to_a_lever(story)

    def _way_to_a_lever(self, story: Interpreter) -> _Way:
        for page, way in self._within_reach(story) if self._levers else ():
            if self._levers[0] in page.actions and self.best_outcomes.is_open(self._levers[0], story.memory):
                return [*way, self._levers.pop(0)]
        self._levers = []
        return []

    def _within_reach(self, story: Interpreter) -> Iterator[tuple[m.Page, _Way]]:
        """The pages that it knows a way to, nearest first."""
        ways, pending = {story.page: _Way()}, deque([story.page])
        while pending:
            page = pending.popleft()
            yield page, ways[page]
            for offer in page.actions:
                there = self._led_to.get((page, offer), page)
                if there not in ways and self.best_outcomes.is_open(offer, story.memory):
                    ways[there] = [*ways[page], offer]
                    pending.append(there)
