"""Steps through a witness, a walkthrough or a way to an entry: on the board if it is a recorded game."""

from collections.abc import Sequence
from typing import NamedTuple

from bookc.compiler.fragments import script_in
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.source import from_text
from bookc.runtime.errors import BookcError
from bookc.runtime.walkthroughs import runner, script_steps
from bookc.studio.builds import Build, Json
from bookc.studio.plays import Play, PlayedAnswer, PlayOptions


class Witness(NamedTuple):
    problem: Diagnostic
    at: Json


class Way(NamedTuple):
    """As `bookc why` gives."""

    entry: str
    lines: tuple[str, ...]


class Tour:
    """`about` may be the key of one of the build's walkthroughs."""

    def __init__(self, build: Build, about: Witness | Way | str, made: int = 0) -> None:
        self.about = about
        lines, script, is_understood = _script(build, about)
        run = runner.run(script, build.book)
        self.by_the_rules = script.by_the_rules
        rows = rows_of(list(lines.values()))
        self.lines = ["\n".join(row) for row in rows]
        row_of = dict(zip(lines, (index for index, row in enumerate(rows) for _ in row), strict=True))
        self._steps = [
            PlayedAnswer(()),
            *(PlayedAnswer((), *answered[:3], outcomes=answered.outcomes) for answered in run.answers),
        ]
        answers = {row_of[each.step.at.line]: each.answers for each in run.made}

        failure = run.failure
        possible = row_of.get(failure.at.line, 0) if failure else max(answers, default=-1) + 1
        if failure and run.game.stuck:
            possible += possible in answers
            # A witness of a dead end is meant to leave play stuck.
            failure = None if isinstance(about, Witness) and possible == len(rows) else failure
        self._steps_after = [1]
        for row in range(possible):
            self._steps_after.append(1 + answers[row] if row in answers else self._steps_after[-1])
        self.failure = f"Expected {failure.expected}, but {failure.happened}" if failure else None
        if failure is None and not is_understood:
            self.failure = "The book no longer has what this line names"

        narrator = not self.by_the_rules
        self.play = Play(build.book, PlayOptions(runner.SEED, narrator=narrator, draws_by_hand=narrator))
        self.made = 0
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
        if made >= self.made and not self.strayed:
            self.play.follow(self._steps[len(self.play.steps) - 1 : self._steps_after[made]])
        else:
            self.play.replay(self._steps[: self._steps_after[made]])
        self.made = made

    def rewind(self, kept: int) -> None:
        if kept >= self._steps_after[self.made]:
            self.play.rewind(kept)
        else:
            self.go(sum(steps <= kept for steps in self._steps_after) - 1)

    def carried_over(self, build: Build) -> "Tour":
        """With the writer's own moves, as far as they can still be made."""
        tour = Tour(build, self.about, self.made)
        own = self.play.steps[self._steps_after[self.made] - 1 :]
        if self.strayed and not (tour.made == self.made and tour.play.follow(own)):
            tour.play.notices = ("After that edit, some of your own moves can't be made again.",)
        return tour


def rows_of(lines: Sequence[str]) -> list[list[str]]:
    """What one step plays: a line or, in a recorded game, a `decide` line with the outcomes and moves that follow."""
    verbs = [next(iter(line.lower().replace('"', " ").split()), "") for line in lines]
    if "decide" not in verbs:
        return [[line] for line in lines]
    rows: list[list[str]] = []
    for line, verb in zip(lines, verbs, strict=True):
        if not rows or verb in ("decide", "expect"):
            rows.append([])
        rows[-1].append(line)
    return rows


def _script(build: Build, about: Witness | Way | str) -> tuple[dict[int, str], script_steps.Walkthrough, bool]:
    """The lines by their numbers, their steps as far as they can be understood, and whether that is to the end."""
    if isinstance(about, str):
        script = build.walkthroughs.get(about)
        if script is None:
            raise BookcError("the book no longer has that walkthrough")
        source = build.lines[build.place(script.at)["file"]]
        return {step.at.line: source[step.at.line - 1].strip() for step in script.steps}, script, True
    lines = dict(enumerate(about.lines if isinstance(about, Way) else about.problem.witness or (), 1))
    script, _ = script_in(from_text("witness", "\n".join(lines.values())), build.book)
    unread = min(lines.keys() - {step.at.line for step in script.steps}, default=len(lines) + 1)
    steps = tuple(step for step in script.steps if step.at.line < unread)
    return lines, script._replace(steps=steps), unread > len(lines)
