"""Steps through a witness or a walkthrough on the narrator, a line at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from bookc.compiler.script import moves_in
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.source import from_text
from bookc.runtime import events as e
from bookc.runtime import model as m
from bookc.runtime import walkthrough
from bookc.runtime.errors import BookcError
from bookc.runtime.game import Game
from bookc.studio.builds import Build, Json
from bookc.studio.plays import Answer, Opening, Play, Step

_OPENING = Opening(seed=0, narrator=True, draws_by_hand=True)


class Witness(NamedTuple):
    problem: Diagnostic
    at: Json


class _Listener(Game):
    """One line may give several answers, as it settles a setup or ends a turn."""

    def __init__(self, book: m.Book) -> None:
        super().__init__(book, seed=_OPENING.seed, draws_by_hand=True)
        self.steps = [Step(())]

    def answer(self, answer: Answer = None) -> tuple[e.Event, ...]:
        self.steps.append(Step((), self.page, self.question, answer))
        return super().answer(answer)


class Tour:
    """`about` is a witness, or the key of one of the build's walkthroughs."""

    def __init__(self, build: Build, about: Witness | str, made: int = 0) -> None:
        self.about = about
        self.lines, script = _script(build, about)
        listener = _Listener(build.book)
        self._steps, self._steps_after = listener.steps, [1]
        self.failure: str | None = None
        for step in script:
            failure = walkthrough.run(walkthrough.Walkthrough("", (step,), step.at), listener)
            # A witness of a dead end is meant to leave play stuck.
            is_the_point = isinstance(about, Witness) and step is script[-1]
            got_stuck = listener.stuck is not None and len(listener.steps) > self._steps_after[-1]
            if failure is None or got_stuck:
                self._steps_after.append(len(listener.steps))
            if failure and not (got_stuck and is_the_point):
                self.failure = f"Expected {failure.expected}, but {failure.happened}"
                break
        if self.failure is None and len(script) < len(self.lines):
            self.failure = "The book no longer has what this line names"
        self.play = Play(build.book, _OPENING)
        self.go(min(made, self.possible))

    @property
    def possible(self) -> int:
        """How many of the lines can be followed."""
        return len(self._steps_after) - 1

    @property
    def strayed(self) -> bool:
        """The writer has made moves of their own since."""
        return len(self.play.steps) != self._steps_after[self.made]

    def go(self, made: int) -> None:
        if not 0 <= made <= self.possible:
            raise BookcError("there is no such step")
        self.made = made
        self.play.replay(self._steps[: self._steps_after[made]])

    def rewind(self, kept: int) -> None:
        if kept >= self._steps_after[self.made]:
            self.play.rewind(kept)
        else:
            self.go(sum(steps <= kept for steps in self._steps_after) - 1)


def _script(build: Build, about: Witness | str) -> tuple[Sequence[str], Sequence[walkthrough.Step]]:
    """The lines, and a step for each as far as they can be understood."""
    if isinstance(about, Witness):
        lines = about.problem.witness or ()
        moves, _ = moves_in(from_text("witness", "\n".join(lines)), build.book)
        return lines, [move for number, move in enumerate(moves, 1) if move.at.line == number]
    script = build.walkthroughs.get(about)
    if script is None:
        raise BookcError("the book no longer has that walkthrough")
    places = (build.place(step.at) for step in script.steps)
    return [build.lines[at["file"]][at["line"] - 1].strip() for at in places], script.steps
