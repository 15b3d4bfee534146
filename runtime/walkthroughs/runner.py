"""Runs any walkthrough as `bookc test` does: a recorded game by the full rules, and any other with a `Game`."""

from typing import TYPE_CHECKING, NamedTuple

from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.session.game import Game
from bookc.runtime.table.state.decisions import Decision
from bookc.runtime.walkthroughs import script as w
from bookc.runtime.walkthroughs import script_steps

if TYPE_CHECKING:
    from bookc.runtime.session.engine import Engine

SEED = 0
TO_MEND_A_RECORDED_GAME = (
    "The game went another way at this line. Record it again (the studio can play on from here), "
    "or delete its `decide` and `chance` lines to keep only the story's moves."
)


class AnsweredLine(NamedTuple):
    page: str
    question: e.Question | Decision | None
    answer: str | int | None
    outcomes: tuple[str, ...] = ()
    """Those that `chance` lines settled."""


class Made(NamedTuple):
    """A step that held, or that left play stuck."""

    step: script_steps.Step
    answers: int
    """How many had been given by its end."""
    page: str
    """Where play stood afterwards."""
    told: int = 0
    """In a recorded game, how many of the story's moves had been accounted for."""


class WalkthroughRun(NamedTuple):
    game: "Game | Engine"
    failure: w.Failure | None
    answers: list[AnsweredLine]
    made: list[Made]
    read: frozenset[str]
    advice: str = ""
    """What to do about the failure, if there is more to say than it does."""


def run(walkthrough: script_steps.Walkthrough, book: m.Book) -> WalkthroughRun:
    return _by_the_rules(walkthrough, book) if walkthrough.by_the_rules else _narrated(walkthrough, book)


class _Listener(Game):
    """One line may give several answers, as it settles a setup or ends a turn."""

    def __init__(self, book: m.Book) -> None:
        super().__init__(book, seed=SEED, draws_by_hand=True)
        self.answered: list[AnsweredLine] = []

    def answer(self, answer: str | int | None = None) -> tuple[e.Event, ...]:
        self.answered.append(AnsweredLine(self.page, self.question, answer))
        return super().answer(answer)


def _narrated(walkthrough: script_steps.Walkthrough, book: m.Book) -> WalkthroughRun:
    game, made = _Listener(book), list[Made]()
    failure = w.run(walkthrough, game, lambda step: made.append(Made(step, len(game.answered), game.page)))
    return WalkthroughRun(game, failure, game.answered, made, game.read)


def _by_the_rules(walkthrough: script_steps.Walkthrough, book: m.Book) -> WalkthroughRun:
    from bookc.runtime.walkthroughs.recorded_game import Replay

    replay, answers, made, read = Replay(walkthrough, book, SEED), list[AnsweredLine](), list[Made](), set[str]()
    game = replay.game
    page, question = game.page, game.question
    for step in replay:
        if isinstance(step, script_steps.Decide):
            answers.append(AnsweredLine(page, question, replay.answer, tuple(replay.fate.given)))
            page, question = game.page, game.question
        if step:
            made.append(Made(step, len(answers), page, replay.told))
        read.update(event.entry for event in game.events if isinstance(event, e.EntryBegun))
    lines = {step.at for step in walkthrough.steps if isinstance(step, script_steps.Decide | script_steps.ScriptedMove)}
    strayed = replay.failure is not None and replay.failure.at in lines and not game.stuck
    return WalkthroughRun(
        game, replay.failure, answers, made, frozenset(read), TO_MEND_A_RECORDED_GAME if strayed else ""
    )
