"""One table: its state, the story that it answers, its chance and its way of asking."""

from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from bookc.runtime import dice
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model import titles
from bookc.runtime.model.lookup import without_pack
from bookc.runtime.model.memory import Held as Value
from bookc.runtime.story.checkpoints import Checkpoint
from bookc.runtime.table.state.attempts import Attempt, Part
from bookc.runtime.table.state.book_index import STAND_IN, BookIndex, CardFacts
from bookc.runtime.table.state.context import ActiveScript, Happening
from bookc.runtime.table.state.decisions import Decision, Option, Play, Played, T
from bookc.runtime.table.state.hooks import Hooks
from bookc.runtime.table.state.paused_story import PausedStory
from bookc.runtime.table.state.pieces import Figure, Foe, H, Held, Hero, Other, Piece, Secrets, State, Token
from bookc.runtime.table.state.record import Decided, Drawn, Fate
from bookc.runtime.table.state.terrain import Terrain
from bookc.runtime.text import spoken

MOST_STEPS_UNASKED = 5_000
_Item = TypeVar("_Item")
_NAMING_PARTS = ("card", "number", "space", "thing", "difficulty")
"""Whatever chance picks among has some of these."""
_DESCRIPTIONS = {
    "turn start": "{whom}'s turn starts",
    "turn end": "{whom}'s turn ends",
    "move": "{whom} moves",
    "act": "{whom} acts",
    "attack": "{whom} is attacked",
    "hit": "{whom} is hit",
    "wound": "{whom} is wounded",
    "threat placed": "threat is placed",
    "clarity roll": "{whom} rolls for clarity",
    "defeat": "{whom} is defeated",
    "gain": "{by} gains {whom}",
    "lose": "{by} loses {whom}",
    "search": "{by} searches",
    "scavenge": "{by} scavenges",
    "communicate": "{by} communicates",
    "repair": "{by} repairs {whom}",
    "nest": "the party nests",
    "threat": "the threat track fills",
    "critical": "a Critical vital sign is revealed",
    "calamity": "a calamity strikes",
    "hostile": "the situation turns hostile",
    "cleared": "the last enemy goes",
    "test": "{whom} takes a test",
    "roll": "{whom} rolls",
    "draw": "{whom} draws",
    "spend": "{whom} spends",
    "round end": "the round ends",
    "mission end": "the mission ends",
}


class PageTurned(Exception):
    """Abandons what the rules were doing on a page that the story has left."""


class GoesRound(Exception):
    """The book's triggers keep one another going, and nobody is asked anything."""

    def __init__(self, at: m.Place) -> None:
        self.at = at


class Action(NamedTuple):
    option: Option
    perform: Callable[[], Play[None]]


class StoryAnswer(NamedTuple):
    """What the story was told: one line of a walkthrough."""

    kind: str
    answer: str | int
    question: str = ""


class Opening(NamedTuple):
    """How a new game is to begin."""

    players: int | None = None
    start: str | None = None
    values: Mapping[str, Value] = {}


class Table(Hooks[H]):
    def __init__(self, book: m.Book, story: Checkpoint, state: State[H], secrets: Secrets, opening: Opening) -> None:
        self.book, self.index, self.opening = book, BookIndex.of(book), opening
        self.state, self.secrets = state, secrets
        self.story = PausedStory(book, story)
        self.terrain = Terrain.of(self.story.page.map, state.borders, self.index.likes)
        self.events: list[e.Event | Played] = []
        self.moves: list[StoryAnswer] = []
        self.record: list[Decided | Drawn] = []
        self.fate: Fate | None = None
        self.reported: list[m.Offer] = []
        """The actions and events that the story has been told of, for statistics."""
        self.due: deque[Callable[[], Play[None]]] = deque()
        """Triggers that wait for a body to run to its end."""
        self.visits = 0
        """So that what fell due on one page isn't reported on the next."""
        self.running: list[object] = []
        self.passing: list[ActiveScript] = []
        """In play only for now, such as the action that an enemy is taking."""
        self.weighing: set[tuple[Figure | Token, str]] = set()
        """The standing rules that are being worked out, which mustn't depend on themselves."""
        self.attempt: Attempt | None = None
        """The test that is being taken."""
        self.is_hearing_a_test = False
        self.spending: dict[int, list[Part]] = {}
        """By seat: what has been spent on the action that is under way."""
        self.old_threat = 0
        """How much of the track was there as Check Threat began. What is added meanwhile outlasts that step."""
        self.last_table: tuple[Checkpoint, int] | None = None
        """Where the story last waited on a map, and how many moves it had had."""
        self.steps = self._steps_unasked = 0
        """Of the rules: in all, and since the last question."""

    @property
    def active(self) -> H:
        return self.state.heroes[self.state.active]

    @property
    def standing(self) -> list[H]:
        return [hero for hero in self.state.heroes if not hero.down]

    @property
    def players(self) -> int:
        return int(self.story.memory.values[self.index.builtins["players"]])

    @property
    def enemy_cards(self) -> int:
        return len({foe.slot for foe in self.state.foes})

    def facts(self, piece: Figure | Held) -> CardFacts:
        return self.index.facts[piece.card]

    def setting(self, name: str) -> int:
        return self.index.setting(name)

    def clear(self) -> None:
        """For a game that keeps nothing of the table from the last but the campaign's variables."""
        state = self.state
        fresh = self.STATE(values=state.values, spent=state.spent, games=state.games + 1)
        vars(state).update(vars(fresh))
        self.secrets.supply = dict(self.index.copies)

    def serial(self) -> int:
        self.state.last_serial += 1
        return self.state.last_serial

    def random(self, count: int) -> int:
        """From 0 up to, but not including, `count`."""
        self.secrets.chance, output = dice.next_random(self.secrets.chance)
        return output * count >> 32

    def pick(self, what: str, outcomes: Sequence[object]) -> int:
        """The index of the one that chance gives."""
        return self._settle(what, outcomes, self.random(len(outcomes)))

    def _settle(self, what: str, outcomes: Sequence[object], rolled: int) -> int:
        """All chance comes through here, so that it can be recorded and given again."""
        fated = self.fate.pick(what, list(map(_name_of, outcomes))) if self.fate else None
        # Among outcomes of one name the generator's stands, so that undo leaves a pile in the same order.
        index = rolled if fated is None or _name_of(outcomes[fated]) == _name_of(outcomes[rolled]) else fated
        self.record.append(Drawn(_name_of(outcomes[index]), len(self.moves), index != rolled))
        return index

    def roll(self, what: str, sides: int = 6) -> int:
        return self.pick(what, range(1, sides + 1)) + 1

    def draw_from(self, pile: list[_Item], what: str) -> _Item:
        return pile.pop(self.pick(what, pile))

    def shuffle(self, pile: list[Any], what: str) -> None:
        for last in range(len(pile) - 1, 0, -1):
            other = self.random(last + 1)
            pile[last], pile[other] = pile[other], pile[last]
        # From the top, so that a card which was added after a game was recorded sinks to the bottom.
        for top in range(len(pile)):
            pile.insert(top, pile.pop(top + self._settle(what, pile[top:], 0)))

    def run_due(self) -> Play[None]:
        while self.due:
            yield from self.due.popleft()()

    def abandon_task(self) -> None:
        if self.state.task:
            self.state.discards += self.state.task.committed
            self.state.task = None

    def set_aside(self) -> list[str]:
        """The dice or cards that are out of play, as a pile names them: a die there has no value."""
        return [each.partition(" ")[0] if self.index.game.hand == "dice" else each for each in self.state.aside]

    def discard_aside(self) -> None:
        self.state.discards += self.set_aside()
        self.state.aside = []

    def remove_threat(self, count: int) -> None:
        """From the bottom of the track."""
        track = self.state.threat
        for _ in range(min(count, len(track))):
            self.state.discards.append(track.pop())
        self.old_threat = min(self.old_threat, len(track))

    def discard_old_threat(self) -> None:
        self.state.discards += self.state.threat[: self.old_threat]
        del self.state.threat[: self.old_threat]
        self.old_threat = 0

    def set_border(self, one: str, other: str, kind: str) -> None:
        self.state.borders[Terrain.key(one, other)] = kind
        self.refresh_terrain()

    def refresh_terrain(self) -> None:
        """After the page or its borders have changed."""
        self.terrain = Terrain.of(self.story.page.map, self.state.borders, self.index.likes)

    @property
    def sight(self) -> Terrain:
        """The terrain, with whatever stands in the way of seeing."""
        if not self.index.opaque:
            return self.terrain
        pieces: list[Figure | Token] = [*self.state.tokens, *self.state.others, *self.state.foes]
        return self.terrain.obscured(frozenset(p.space for p in pieces if p.space and p.card in self.index.opaque))

    def place(self, space: str) -> str:
        """As players know it."""
        return titles.of_space(self.book, space)

    def option_at(self, space: str, verb: str, opening: str = "") -> Option:
        """Its label has the space's name, so that a save or a recorded game outlasts a change of title."""
        title = self.book.space_titles.get(space)
        return Option(opening + spoken(space), verb, space, shown=opening + title if title else "")

    def name(self, piece: Piece) -> str:
        if not isinstance(piece, Figure | Held | Token):
            return self.place(piece.space)
        title = self.index.title_of(piece.card)
        if isinstance(piece, Foe | Other) and piece.number:
            return f"{title} {piece.number}"
        return f"{title} {piece.serial + 1}" if piece.card == STAND_IN else title

    def described(self, happening: Happening) -> str:
        whom, by = (self.name(pieces[0]) if pieces else "someone" for pieces in (happening.whom, happening.by))
        return _DESCRIPTIONS.get(happening.event, f"the {happening.event} happens").format(whom=whom, by=by)

    def say(self, what: str, text: str, who: Piece | None = None, key: str = "", number: int = 0) -> None:
        self.events.append(Played(what, text, who.serial if isinstance(who, Hero) else None, key, int(number)))

    def count_step(self, at: m.Place, steps: int = 1) -> None:
        self.steps += steps
        self._steps_unasked += steps
        if self._steps_unasked > MOST_STEPS_UNASKED:
            raise GoesRound(at)

    def put(self, decision: Decision) -> Play[str]:
        self._steps_unasked = 0
        answer = yield decision
        self.record.append(Decided(answer, decision.id, len(self.moves)))
        return answer

    def ask(
        self,
        topic: str,
        prompt: str,
        choices: Sequence[tuple[Option, T]],
        who: Piece | None = None,
        about: Option | None = None,
        always: bool = False,
    ) -> Play[T]:
        """Nobody is asked when there is only one choice, unless `always`."""
        if len(choices) == 1 and not always:
            return choices[0][1]
        options = _distinct([option for option, _ in choices])
        seat = who.serial if isinstance(who, Hero) else None
        answer = yield from self.put(Decision("decision", topic, prompt, options, seat, about))
        return next(value for option, (_, value) in zip(options, choices, strict=True) if option.label == answer)

    def option_for(self, piece: Piece, verb: str = "") -> Option:
        if isinstance(piece, Held):
            return Option(self.name(piece), verb, None, piece.serial, piece.card)
        if not isinstance(piece, Figure | Token):
            return self.option_at(piece.space, verb)
        note = f"at {self.place(piece.space)}" if piece.space else ""
        return Option(self.name(piece), verb, piece.space, piece.serial, piece.card, note=note)


def _name_of(outcome: object) -> str:
    if isinstance(outcome, str | int):
        return _plain(outcome)
    if isinstance(outcome, Hero):
        return f"player {outcome.serial + 1}"
    return " ".join(_plain(getattr(outcome, part)) for part in _NAMING_PARTS if getattr(outcome, part, None))


@lru_cache(maxsize=4096)
def _plain(name: str | int) -> str:
    return without_pack(str(name)).removeprefix("@")


def _distinct(options: list[Option]) -> tuple[Option, ...]:
    """An answer is a label, so no two may be alike."""
    if len({option.label.casefold() for option in options}) == len(options):
        return tuple(options)
    met, distinct = Counter[str](), []
    for option in options:
        met[option.label.casefold()] += 1
        count = met[option.label.casefold()]
        distinct.append(option._replace(label=f"{option.label} ({count})") if count > 1 else option)
    return tuple(distinct)


AnyTable = Table[Any]
