"""Plays books on the Python runtime, and writes down what happens as the steps of a trace."""

import json
import random
from typing import Any

from bookc.export.web.worded import worded
from bookc.runtime.errors import FormatError, IllegalAnswer
from bookc.runtime.messages.events import as_json
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.session.game import Game

Step = dict[str, Any]

_WRONG_GUESSES = ("", "  no\tidea ", "bell\a", 'a "b" \\')


class Recorder:
    """Each method makes one step."""

    game: Game

    def __init__(self, book: m.Book) -> None:
        self.book = book
        self.steps: list[Step] = []

    def start(self, seed: int) -> None:
        self.game = Game(self.book, seed=seed)
        self._note({"start": seed})

    def answer(self, answer: str | int | None) -> None:
        try:
            self.game.answer(answer)
        except IllegalAnswer:
            self.steps.append({"answer": answer, "refused": True})
        else:
            self._note({"answer": answer})

    def undo(self) -> None:
        if self.game.undo():
            self._note({"undo": True})
        else:
            self.steps.append({"undo": True, "refused": True})

    def save(self) -> Any:
        self.steps.append({"save": json.loads(self.game.save())})
        return self.steps[-1]["save"]

    def resume(self, save: Any) -> None:
        try:
            self.game = Game.resume(self.book, json.dumps(save))
        except FormatError:
            self.steps.append({"resume": save, "refused": True})
        else:
            self._note({"resume": save, "notices": self.game.notices})

    def _note(self, step: Step) -> None:
        game = self.game
        told = {"events": list(map(as_json, game.events)), "question": game.question and as_json(game.question)}
        self.steps.append(json.loads(json.dumps(step | told)))


def random_play(book: m.Book, seed: int, length: int) -> list[Step]:
    """Mostly legal answers, with an undo, a save and resume, or a refused answer now and then."""
    chance, recorder = random.Random(seed), Recorder(book)
    recorder.start(seed)
    for _ in range(length):
        whim = chance.random()
        if whim < 0.06:
            recorder.undo()
        elif whim < 0.1:
            recorder.resume(recorder.save())
        elif whim < 0.13:
            recorder.answer(chance.choice((None, -99, "no such answer")))
        elif recorder.game.question is None:
            break
        else:
            recorder.answer(_any_answer(recorder.game, chance))
    recorder.save()
    return recorder.steps


def _any_answer(game: Game, chance: random.Random) -> str | int | None:
    question = game.question
    assert question is not None
    if question.kind == "riddle":
        lines = (line for routine, _ in tree.routines(game.book) for line in tree.statements(routine.body))
        right = [
            a.text for line in lines if isinstance(line, m.Riddle) and line.key == question.id for a in line.answers
        ]
        return chance.choice([*_WRONG_GUESSES, *right, *(" ".join(text.upper()) for text in right)])
    if question.kind == "roll" and chance.random() < 0.6:
        return None
    # A loss is always on offer at a table, and would cut most plays short.
    weights = [0.15 if last_resort else 1 for last_resort in question.last_resorts] or None
    answers: list[str | int] = list(question.answers)
    (answer,) = chance.choices(answers, weights)
    return f" {str(answer).upper()}" if chance.random() < 0.1 else answer


def trace(book: m.Book, steps: list[Step]) -> str:
    return document("bookc-trace", "steps", steps, book=worded(book))


def document(format: str, name: str, items: list[Any], **more: Any) -> str:
    """One item a line, so that a change shows well in a diff."""

    def compact(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    head = "".join(
        f"{compact(key)}:{compact(value)},\n" for key, value in {"format": format, "version": 1, **more}.items()
    )
    return "{\n" + head + f"{compact(name)}:[\n" + ",\n".join(map(compact, items)) + "\n]}\n"
