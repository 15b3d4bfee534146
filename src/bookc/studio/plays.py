"""A play that remembers how it went, so that it can be wound back, or carried over to an edited book."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bookc.runtime import events as e
from bookc.runtime import model as m
from bookc.runtime.bots import make_bot
from bookc.runtime.engine import Engine
from bookc.runtime.errors import BookcError, IllegalAnswer
from bookc.runtime.game import Game
from bookc.runtime.state import Held
from bookc.runtime.table.asking import Decision, Played

Answer = str | int | None
"""None has the game roll."""
Event = e.Event | Played
_MOST_FOR_A_BOT = 200
_RESUMED = "After that edit the earlier moves would go differently, so play goes on from how things stood."


class Step(NamedTuple):
    """An answer and what came of it. The first step of a play has only events."""

    events: tuple[Event, ...]
    page: str = ""
    question: e.Question | Decision | None = None
    answer: Answer = None
    follows_on: bool = False
    """The same click gave the answer before it, so one undo takes both back."""


class Opening(NamedTuple):
    seed: int
    players: int | None = None
    start: str | None = None
    values: Mapping[str, Held] = {}
    narrator: bool = False
    draws_by_hand: bool = False

    def begin(self, book: m.Book) -> Game | Engine:
        if book.board is None:
            return Game(book, seed=self.seed, start=self.start, values=self.values)
        if not self.narrator:
            return Engine(book, seed=self.seed, players=self.players, start=self.start, values=self.values)
        if self.start or self.values:
            raise BookcError("the narrator begins with a game's setup; to start elsewhere, play by the full rules")
        return Game(book, seed=self.seed, draws_by_hand=self.draws_by_hand)


class Saved(NamedTuple):
    """Where a play goes on from, once an edit has made its earlier moves impossible."""

    text: str
    by_the_rules: bool
    steps: tuple[Step, ...]
    """Those that led to it, from `before` or else from the opening."""
    before: "Saved | None"

    @property
    def history(self) -> list[Step]:
        steps, saved = list[Step](), self
        while True:
            steps[:0] = saved.steps
            if saved.before is None:
                return steps
            saved = saved.before

    def begin(self, book: m.Book) -> Game | Engine:
        return Engine.resume(book, self.text) if self.by_the_rules else Game.resume(book, self.text)


class Play:
    def __init__(self, book: m.Book, opening: Opening, saved: Saved | None = None) -> None:
        self.book, self.opening, self.saved = book, opening, saved
        self._begin()
        self.notices = self.game.notices

    def _begin(self) -> None:
        self.game = (self.saved or self.opening).begin(self.book)
        self.steps = [Step(self.game.events)]

    def answer(self, answer: Answer, follows_on: bool = False) -> None:
        page, question = self.game.page, self.game.question
        self.steps.append(Step(_answered(self.game, answer), page, question, answer, follows_on))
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

    def replay(self, steps: Sequence[Step]) -> bool:
        """Starts again and gives the same answers, for as long as the same questions are asked."""
        self._begin()
        return self._follow(steps)

    def _follow(self, steps: Sequence[Step]) -> bool:
        for step in steps[1:]:
            if _identity(self.game.page, self.game.question) != _identity(step.page, step.question):
                return False
            try:
                self.answer(step.answer, step.follows_on)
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
        steps: Sequence[Step] = self.steps
        saved = self.saved
        while (opened := _page_opened(steps, saved)) is None:
            if saved is None:
                return None
            steps, saved = saved.steps, saved.before
        play = _begun(self.book, self.opening, saved)
        return play if play and play._follow(steps[:opened]) and play.game.page == self.game.page else None

    def carried_over(self, book: m.Book) -> "Play":
        """The same moves if they can still be made, so that all that was read is read anew; otherwise a save."""
        replayed = _begun(book, self.opening, self.saved)
        if replayed and replayed._follow(self.steps):
            replayed.notices = ()
            return replayed
        resumed, reason = self._resumed(book)
        if replayed and (resumed is None or self._is_nearer(replayed, resumed)):
            lost = len(self.steps) - len(replayed.steps)
            moves = "move" if lost == 1 else f"{lost} moves"
            replayed.notices = (f"After that edit the last {moves} can't be made, so play goes on from here.",)
            return replayed
        if resumed:
            resumed.notices = resumed.notices or (_RESUMED,)
            return resumed
        fresh = Play(book, Opening(self.opening.seed, narrator=self.opening.narrator))
        fresh.notices = (f"After that edit the game can't go on, so this is a new one: {reason}.",)
        return fresh

    def _resumed(self, book: m.Book) -> "tuple[Play | None, str]":
        if all(page.id != self.game.page for page in book.pages):
            return None, f"there is no page `{self.game.page}` now"
        try:
            saved = Saved(self.game.save(), isinstance(self.game, Engine), tuple(self.steps), self.saved)
            return Play(book, self.opening, saved), ""
        except BookcError as error:
            return None, str(error)

    def _is_nearer(self, replayed: "Play", resumed: "Play") -> bool:
        """A story's save falls back to its checkpoint, and a replay that reached this page gets at least that far."""
        if isinstance(self.game, Engine) or len(replayed.steps) < (self.page_opened or 0):
            return False
        was, now = self.game, resumed.game
        return _identity(now.page, now.question) != _identity(was.page, was.question) or bool(now.notices)


def _begun(book: m.Book, opening: Opening, saved: Saved | None) -> Play | None:
    try:
        return Play(book, opening, saved)
    except BookcError:
        return None


def _page_opened(steps: Sequence[Step], saved: Saved | None) -> int | None:
    """How many steps there were on coming to the last page. A save may name its page without having just opened it."""
    opened = (n for n, step in enumerate(steps, 1) if any(isinstance(event, e.PageOpened) for event in step.events))
    return max((count for count in opened if count > 1 or saved is None), default=None)


def _answered(game: Game | Engine, answer: Answer) -> tuple[Event, ...]:
    """Gives only the new events: after a draw, a game repeats those that came before it."""
    told = len(game.events) if game.question and game.question.kind == "draw" else 0
    if isinstance(game, Game):
        return game.answer(answer)[told:]
    if not isinstance(answer, str):
        raise IllegalAnswer("an answer is an option's label")
    return game.answer(answer)


def _ends_a_turn(event: Event) -> bool:
    return isinstance(event, e.PageOpened | e.Ending) or (isinstance(event, Played) and event.what == "turn")


def _identity(page: str, question: e.Question | Decision | None) -> tuple[object, ...]:
    return (page, question.kind, question.id, getattr(question, "seat", None)) if question else (page,)
