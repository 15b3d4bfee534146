"""Answers as the lines of a walkthrough."""

import re

from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Memory
from bookc.runtime.model.renames import Renames
from bookc.runtime.story.checkpoints import Checkpoint
from bookc.runtime.story.interpreter import Interpreter
from bookc.runtime.text import quoted

VERBS = {"choose": "choose", "action": "do", "riddle": "answer", "roll": "roll", "setup": "choose"}
"""The walkthrough move that answers each kind of question. A test's answer is its own move."""


def move_line(kind: str, answer: str | int, question: str = "") -> str:
    """An answer as a line of a walkthrough."""
    if kind in ("test", "event"):
        return str(answer)
    if kind == "draw" and isinstance(answer, int):  # A secret roll.
        return f"roll {answer}"
    if kind in ("table", "draw"):
        return f"table {question} is {answer}" if kind == "table" else f"draw {answer}"
    return f"{VERBS[kind]} {answer if kind == 'roll' else quoted(str(answer))}"


def holds_names(kind: str, question: str, answer: str = "") -> bool:
    """Whether the answer is made from names, or is a label with names in braces."""
    if "{" in answer:
        return kind != "riddle"
    return kind in ("event", "table", "draw") or (kind == "choose" and question.startswith("@"))


def renamed_moves(renames: Renames, lines: tuple[str, ...]) -> tuple[str, ...]:
    """Only a replay shows which page a line was on. From a line that no longer plays, the rest stay as they were."""
    book, renamed = renames.book, list[str]()
    if not (book.renames and any(renames.mentioned_in(line) for line in lines if book.board or "{" in line)):
        return lines
    story = Interpreter(book, Checkpoint(book.page_of[book.start], book.entry_by_id[book.start], Memory.fresh(book)))
    for line in lines:
        question = story.question()
        move = _move(renames, story, question, line) if question else None
        if move is None:
            break
        renamed.append(move[0])
        story.take(story.arm_for(move[1]))
    return (*renamed, *lines[len(renamed) :])


def _move(renames: Renames, story: Interpreter, question: e.Question, line: str) -> tuple[str, str | int] | None:
    """Today's line, and its answer."""
    if question.kind == "riddle":
        return (line, re.sub(r"\\(.)", r"\1", line[len('answer "') : -1])) if line.startswith('answer "') else None
    named: dict[str, tuple[str, str | int]] = {}
    answers: tuple[str | int, ...] = question.answers
    for index, answer in enumerate(answers):
        kind = "event" if isinstance(story.asking, m.Page) and story.offers[index].reports else question.kind
        today = move_line(kind, answer, question.id)
        if today == line:
            return line, answer
        if holds_names(kind, question.id, str(answer)):
            named[today.replace('"', "'")] = today, answer  # In quotes, a title would be matched whole.
    return named.get(renames.text(line.replace('"', "'"), named, story.page.id))
