"""How the competent bot goes through a story when it has no plan: it tries what it hasn't tried."""

import math
import random
from collections import Counter, deque

from bookc.runtime import model as m
from bookc.runtime.bots.scout import routine_of
from bookc.runtime.bots.signposts import Signposts
from bookc.runtime.interpreter import Interpreter

_TRIES_BEFORE_LOSING = 200
"""Of every other answer, before one that can't lead to a win."""
_ANSWERS_BETWEEN_LOOKS = 10
"""Once nothing new was to be found on any page."""


class Explorer:
    def __init__(self, signposts: Signposts, chance: random.Random) -> None:
        self.signposts, self.chance = signposts, chance
        self._tries = Counter[m.Offer]()
        self._led_to: dict[tuple[m.Page, m.Offer], m.Page] = {}
        self._latest: tuple[m.Page, m.Offer] | None = None
        self._way: list[m.Offer] = []
        self._next_look = 0

    def choose(self, story: Interpreter) -> m.Offer:
        at_a_page = story.asking is story.page
        if at_a_page and self._latest:
            self._led_to[self._latest] = story.page
        offer = min(story.offers, key=lambda each: self._rank(each, routine_of(story)))
        if at_a_page:
            offer = offer if self._is_new(offer, story.page) else self._toward_something_new(story) or offer
            self._latest = story.page, offer
        self._tries[offer] += 1
        return offer

    def _rank(self, offer: m.Offer, place: object) -> tuple[float, ...]:
        """The least tried first, loosely, or it would go round in step; then the nearest to a win."""
        links = self.signposts.links_by(offer, place)
        tries = self._tries[offer] * (1 + self.chance.random())
        return tries + _TRIES_BEFORE_LOSING * math.isinf(links), links, self.chance.random()

    def _is_new(self, offer: m.Offer, page: m.Page) -> bool:
        return not self._tries[offer] and self.signposts.links_by(offer, page) < math.inf

    def _toward_something_new(self, story: Interpreter) -> m.Offer | None:
        if not (self._way and self._way[0] in story.offers):
            self._next_look -= 1
            if self._next_look > 0:
                return None
            self._way = self._way_to_something_new(story)
            self._next_look = 0 if self._way else _ANSWERS_BETWEEN_LOOKS
        return self._way.pop(0) if self._way else None

    def _way_to_something_new(self, story: Interpreter) -> list[m.Offer]:
        ways, pending = {story.page: list[m.Offer]()}, deque([story.page])
        while pending:
            page = pending.popleft()
            for offer in story.on_offer(page.actions, False):
                if self._is_new(offer, page):
                    return ways[page]
                if (there := self._led_to.get((page, offer), page)) not in ways:
                    ways[there] = [*ways[page], offer]
                    pending.append(there)
        return []
