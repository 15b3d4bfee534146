"""Runs a walkthrough that holds a whole game by the full rules: every decision, and all that chance gave."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from bookc.runtime.errors import IllegalAnswer
from bookc.runtime.model import book as m
from bookc.runtime.model.renames import Renames
from bookc.runtime.session.engine import Engine
from bookc.runtime.story.moves import holds_names, move_line
from bookc.runtime.table.state.record import Decided, Outcomes
from bookc.runtime.text import quoted, squeeze
from bookc.runtime.walkthroughs import script as w
from bookc.runtime.walkthroughs import script_steps


class Stride(NamedTuple):
    """One answer, with the outcomes and the other lines that follow it."""

    decide: script_steps.Decide | None
    """None for what comes before the first."""
    outcomes: list[str]
    checks: list[script_steps.Step]


def strides(steps: Sequence[script_steps.Step]) -> list[Stride]:
    found = [Stride(None, [], [])]
    for step in steps:
        if isinstance(step, script_steps.Decide):
            found.append(Stride(step, [], []))
        elif isinstance(step, script_steps.Chance):
            found[-1].outcomes.extend(step.outcomes)
        else:
            found[-1].checks.append(step)
    return found


def run(
    walkthrough: script_steps.Walkthrough,
    book: m.Book,
    seed: int = 0,
    on_answer: Callable[[Engine], object] = lambda _: None,
) -> tuple[Engine, w.Failure | None]:
    """The game as far as it could be played. The `seed` settles whatever the walkthrough leaves to chance."""
    replay = Replay(walkthrough, book, seed)
    for step in replay:
        if step is None or isinstance(step, script_steps.Decide):
            on_answer(replay.game)
    return replay.game, replay.failure


def reseeded(game: Engine, seed: int | None) -> Engine:
    """The same game so far, which must have begun with no options, with other dice to come."""
    answers, outcomes = list[str](), [list[str]()]
    for each in game.table.record:
        if isinstance(each, Decided):
            answers.append(each.answer)
            outcomes.append([])
        else:
            outcomes[-1].append(each.outcome)
    again = Engine(game.book, seed=seed, fate=Outcomes(outcomes[0]))
    again.table.fate = None
    for answer, drawn in zip(answers, outcomes[1:], strict=True):
        again.answer(answer, Outcomes(drawn))
    return again


class Replay:
    """Iterate to play it: that gives None as the game opens, and then each step once it is made, but for `chance`."""

    def __init__(self, walkthrough: script_steps.Walkthrough, book: m.Book, seed: int = 0) -> None:
        self._at, self._strides = walkthrough.at, strides(walkthrough.steps)
        self._renames = Renames(book, ())
        self.game = Engine(book, seed=seed, fate=Outcomes(self._strides[0].outcomes))
        self.game.table.fate = None
        self.failure: w.Failure | None = None
        self.answer = ""
        """The latest, in today's names."""
        self.fate = Outcomes()
        """The latest answer's."""
        self.told = 0
        """How many of the game's moves the lines have accounted for."""
        self._pages = {self.game.page}
        self._written: dict[str, str] = {}
        """Each label that was picked, by how it was shown."""

    def __iter__(self) -> Iterator[script_steps.Step | None]:
        for decide, outcomes, checks in self._strides:
            self.failure = decide and self._decide(decide, outcomes)
            if self.failure:
                return
            yield decide
            if self.game.stuck:
                self.failure = w.Failure(decide.at if decide else self._at, "play to go on", self.game.stuck.message)
                return
            for step in checks:
                self.failure = self._check(step)
                if self.failure:
                    return
                yield step

    def _decide(self, decide: script_steps.Decide, outcomes: list[str]) -> w.Failure | None:
        game, question = self.game, self.game.asked
        self.answer = decide.answer
        if (
            question
            and game.book.renames
            and (question.kind == "decision" or holds_names(question.kind, question.id, decide.answer))
        ):
            self.answer = self._renames.text(decide.answer, question.answers, game.page)
        self._written[squeeze(game.as_shown(self.answer))] = game.as_written(self.answer)
        self.fate = Outcomes(outcomes, self._renamed if game.book.renames else None)
        try:
            game.answer(self.answer, self.fate)
        except IllegalAnswer as refusal:
            where = f"on page `{game.page}`, " if question and not game.table.story.page.at.made else ""
            return w.Failure(decide.at, f"to be able to decide {quoted(decide.answer)}", f"{where}{refusal}")
        self._pages.add(game.page)
        return None

    def _renamed(self, name: str, outcomes: Sequence[str]) -> str:
        return self._renames.text(name, outcomes, self.game.page)

    def _check(self, step: script_steps.Step) -> w.Failure | None:
        if isinstance(step, script_steps.ScriptedMove):
            return self._find(step)
        if isinstance(step, script_steps.Given):
            return w.Failure(step.at, "no `given` here", "`decide` and `chance` set this game up")
        return None if isinstance(step, script_steps.Decide | script_steps.Chance) else w.check(self.game, step)

    def _find(self, move: script_steps.ScriptedMove) -> w.Failure | None:
        """Each move is looked for after the one before it, so a writer may leave any out."""
        line = move_line(move.kind, move.answer, move.about)
        written = move_line(move.kind, self._written.get(squeeze(str(move.answer)), move.answer), move.about)
        told = [move_line(*each) for each in self.game.table.moves[self.told :]]
        for count, each in enumerate(told, 1):
            if squeeze(each) in (squeeze(line), squeeze(written)) or self._is_renamed(line, each):
                self.told += count
                return None
        instead = f"the story heard `{told[-1]}`" if told else "the story heard nothing"
        return w.Failure(move.at, f"these decisions to bring about `{line}`", instead)

    def _is_renamed(self, line: str, today: str) -> bool:
        # In quotes, a title would be matched whole.
        line, today = line.replace('"', "'"), today.replace('"', "'")
        return self._renames.mentioned_in(line) and any(
            self._renames.text(line, [today], page) == today for page in self._pages
        )
