"""Whether a bot is getting anywhere. When it isn't, its losses say nothing of the book."""

from collections.abc import Hashable, Iterable


class Progress:
    """Of one game. Time is in turns, or a story's answers."""

    def __init__(self) -> None:
        self._known = set[Hashable]()
        self._latest_news = 0
        self.idle = 0
        """For how long nothing has been new."""

    def note(self, facts: Iterable[Hashable], now: int) -> None:
        before = len(self._known)
        self._known.update(facts)
        if len(self._known) > before:
            self._latest_news = now
        self.idle = now - self._latest_news
