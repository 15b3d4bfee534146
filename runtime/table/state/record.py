"""All that was decided and drawn in a game, by name, so that it can be played again in a book that has been edited."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from bookc.runtime.text import fold, quoted

_LINE_WIDTH = 100


class Decided(NamedTuple):
    answer: str
    topic: str
    told: int
    """How many moves the story had been told by then."""


class Drawn(NamedTuple):
    outcome: str
    told: int
    forced: bool = False
    """The game's own generator would have given something else."""


Record = Sequence[Decided | Drawn]


class Fate(Protocol):
    """Stands in for the generator. It can only pick among what chance could have given."""

    def pick(self, what: str, outcomes: Sequence[str]) -> int | None:
        """An index, or None to leave it to the generator."""


class Outcomes:
    """A fate that gives these, in order. One that isn't possible is passed over, and waits for where it is."""

    def __init__(self, names: Iterable[str] = (), renamed: Callable[[str, Sequence[str]], str] | None = None) -> None:
        """`renamed` gives the outcome that a name has become, or else the name."""
        self.names, self._renamed = list(names), renamed
        self.given: list[str] = []
        self.respelt: dict[str, str] = {}

    def pick(self, what: str, outcomes: Sequence[str]) -> int | None:
        for place, name in enumerate(self.names):
            today = name if name in outcomes else _spelling(name, outcomes)
            if not today and self._renamed and (today := self._renamed(name, outcomes)) in outcomes:
                self.respelt[name] = today
            if today in outcomes:
                del self.names[place]
                self.given.append(today)
                return outcomes.index(today)
        return None


def _spelling(name: str, outcomes: Sequence[str]) -> str:
    return next((outcome for outcome in outcomes if fold(outcome) == fold(name)), "")


def lines_of(record: Record, moves: Sequence[str]) -> Iterator[str]:
    """As a walkthrough, with the story's own moves in their places."""
    told, group = 0, list[Decided | Drawn]()
    for each in record:
        joins = bool(group) and type(each) is type(group[0]) and each.told <= told
        begins_an_action = isinstance(each, Decided) and each.topic == "action"
        if not joins or begins_an_action or len(_line([*group, each])) > _LINE_WIDTH:
            yield from [_line(group)] if group else ()
            yield from moves[told : each.told]
            told, group = max(told, each.told), []
        group.append(each)
    yield from [_line(group)] if group else ()
    yield from moves[told:]


def _line(group: Record) -> str:
    if isinstance(group[0], Decided):
        return "decide " + ", ".join(quoted(each[0]) for each in group)
    return "chance " + quoted(", ".join(each[0] for each in group))
