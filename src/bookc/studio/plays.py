"""A play that remembers how it went, so that it can be wound back, or carried over to an edited book."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bookc.runtime.bots import make_bot
from bookc.runtime.errors import BookcError, IllegalAnswer
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.table.state.decisions import Decision, Played
from bookc.runtime.table.state.record import Outcomes
from bookc.studio.respelling import Respelling

Answer = str | int | None
"""None has the game roll."""
Event = e.Event | Played
_MOST_FOR_A_BOT = 200


class PlayedAnswer(NamedTuple):
    """An answer and what came of it. The first step of a play has only events."""

    events: tuple[Event, ...]
    page: str = ""
    question: e.Question | Decision | None = None
    answer: Answer = None
    follows_on: bool = False
    """The same click gave the answer before it, so one undo takes both back."""
    outcomes: tuple[str, ...] = ()
    """What a recorded game says that chance gave."""
    written: Answer = None
    """The answer with `{names}` in place of any values, which an edit may change."""


class PlayOptions(NamedTuple):
    seed: int
    players: int | None = None
    start: str | None = None
    values: Mapping[str, Held] = {}
    narrator: bool = False
    draws_by_hand: bool = False

    def respelt(self, book: m.Book) -> "PlayOptions":
        """In the names that the book has now."""
        respelling, values = Respelling(book), {}
        for name, value in self.values.items():
            id = respelling.among(name, book.variable_by_id)
            state = book.variable_by_id.get(id)
            values[id] = respelling.among(str(value), state.values) if isinstance(state, m.State) else value
        start = self.start and respelling.among(self.start, [*(page.id for page in book.pages), *book.entry_by_id])
        return self._replace(start=start, values=values)

    def begin(self, book: m.Book) -> Game | Engine:
        if book.board is None:
            return Game(book, seed=self.seed, start=self.start, values=self.values)
        if not self.narrator:
            return Engine(book, seed=self.seed, players=self.players, start=self.start, values=self.values)
        if self.start or self.values:
            raise BookcError("the narrator begins with a game's setup; to start elsewhere, play by the full rules")
        return Game(book, seed=self.seed, draws_by_hand=self.draws_by_hand)


class SavedPlay(NamedTuple):
    """Where a play goes on from, once an edit has made its earlier moves impossible."""

    text: str
    by_the_rules: bool
    steps: tuple[PlayedAnswer, ...]
    """Those that led to it, from `before` or else from the opening."""
    before: "SavedPlay | None"

    @property
    def history(self) -> list[PlayedAnswer]:
        steps, saved = list[PlayedAnswer](), self
        while True:
            steps[:0] = saved.steps
            if saved.before is None:
                return steps
            saved = saved.before

    def begin(self, book: m.Book) -> Game | Engine:
        return Engine.resume(book, self.text) if self.by_the_rules else Game.resume(book, self.text)


class Play:
    def __init__(self, book: m.Book, opening: PlayOptions, saved: SavedPlay | None = None) -> None:
        self.book, self.opening, self.saved = book, opening.respelt(book), saved
        self._respelling = Respelling(book)
        self._begin()
        self.opening_notices = self.game.notices
        """What its save lost in being resumed."""
        self.notices = self.opening_notices

    def _begin(self) -> None:
        self.game = (self.saved or self.opening).begin(self.book)
        self.steps = [PlayedAnswer(self.game.events)]

    def answer(self, answer: Answer, follows_on: bool = False, outcomes: tuple[str, ...] = ()) -> None:
        page, question = self.game.page, self.game.question
        written = self.game.as_written(answer) if isinstance(answer, str) else answer
        shown = self.game.as_shown(answer) if isinstance(answer, str) else answer
        events = _answered(self.game, answer, outcomes)
        self.steps.append(PlayedAnswer(events, page, question, shown, follows_on, outcomes, written))
        self.notices = ()

    def leave_the_turn_to_a_bot(self) -> None:
        """It stops as the next turn begins, or at anything else that the writer should be left to read."""
        if not isinstance(self.game, Engine):
            raise BookcError("the bot plays only by the full rules")
        bot = make_bot("competent", self.book, self.opening.seed + len(self.steps))
        for given in range(_MOST_FOR_A_BOT):
            if self.game.question is None:
                return
            self.answer(bot.answer(self.game), follows_on=given > 0)
            if any(map(_ends_a_turn, self.steps[-1].events)):
                return

    def rewind(self, kept: int) -> None:
        """Goes back to where it stood with so many steps."""
        if not 0 < kept <= len(self.steps):
            raise BookcError("there is no such move to go back to")
        if kept == len(self.steps) - 1 and self.game.undo():
            del self.steps[kept:]
        else:
            self.replay(self.steps[:kept])
        self.notices = ()

    def replay(self, steps: Sequence[PlayedAnswer]) -> bool:
        """Starts again and gives the same answers, for as long as the same questions are asked."""
        self._begin()
        return self.follow(steps)

    def follow(self, steps: Sequence[PlayedAnswer]) -> bool:
        """Gives their answers, which may be from before a rename, for as long as the same questions are asked."""
        for step in steps[1:]:
            question, answer = self.game.asked, step.answer if step.written is None else step.written
            then, now = _identity(step.page, step.question), _identity(self.game.page, question)
            if question is None or not self._respelling.is_same(then, now):
                return False
            if isinstance(answer, str) and answer not in question.answers and question.kind != "riddle":
                answer = self._respelling.among(answer, question.answers)
            try:
                self.answer(answer, step.follows_on, step.outcomes)
            except IllegalAnswer:
                return False
        return True

    @property
    def undo_keeps(self) -> int:
        """How many steps an undo leaves; 0 if there is nothing to take back."""
        return max(number for number, step in enumerate(self.steps) if not step.follows_on)

    @property
    def page_opened(self) -> int | None:
        return _page_opened(self.steps, self.saved)

    def at_the_top_of_the_page(self) -> "Play | None":
        """An edit that spoils the moves made on a page mostly leaves those that led to it as they were."""
        steps: Sequence[PlayedAnswer] = self.steps
        saved = self.saved
        while (opened := _page_opened(steps, saved)) is None:
            if saved is None:
                return None
            steps, saved = saved.steps, saved.before
        play = begun(self.book, self.opening, saved)
        return play if play and play.follow(steps[:opened]) and play.game.page == self.game.page else None


def begun(book: m.Book, opening: PlayOptions, saved: SavedPlay | None) -> Play | None:
    try:
        return Play(book, opening, saved)
    except BookcError:
        return None


def _page_opened(steps: Sequence[PlayedAnswer], saved: SavedPlay | None) -> int | None:
    """How many steps there were on coming to the last page. A save may name its page without having just opened it."""
    opened = (n for n, step in enumerate(steps, 1) if any(isinstance(event, e.PageOpened) for event in step.events))
    return max((count for count in opened if count > 1 or saved is None), default=None)


def _answered(game: Game | Engine, answer: Answer, outcomes: tuple[str, ...]) -> tuple[Event, ...]:
    """Gives only the new events: after a draw, a game repeats those that came before it."""
    told = len(game.events) if game.question and game.question.kind == "draw" else 0
    if isinstance(game, Game):
        return game.answer(answer)[told:]
    if not isinstance(answer, str):
        raise IllegalAnswer("an answer is an option's label")
    return game.answer(answer, Outcomes(outcomes) if outcomes else None)


def _ends_a_turn(event: Event) -> bool:
    return isinstance(event, e.PageOpened | e.Ending) or (isinstance(event, Played) and event.what == "turn")


def _identity(page: str, question: e.Question | Decision | None) -> str:
    return f"{page}|{question.kind}|{question.id}|{getattr(question, 'seat', None)}" if question else page
