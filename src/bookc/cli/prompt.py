"""Plays a game with a person at the terminal."""

import re
import sys
from contextlib import suppress

from bookc.cli.screen import Screen
from bookc.cli.session import Session
from bookc.runtime.errors import IllegalAnswer
from bookc.runtime.events import Question
from bookc.runtime.text import fold

_COMMANDS = {"u": "undo", "s": "state", "l": "look", "h": "help", "?": "help", "q": "quit", "exit": "quit"}
_HELP = """Answer with a number, or with the first words of an option. At any time:
  undo (u)    take back the last move
  state (s)   see the items, flags and counters
  look (l)    read the last passage again
  quit (q)    stop playing"""


def ask(screen: Screen) -> str | None:
    """A typed line, or None at the end of input."""
    try:
        line = input("> ")
    except (EOFError, KeyboardInterrupt):
        screen.print()
        return None
    if not sys.stdin.isatty():
        # Nobody's typing was echoed, and a transcript should show the answers.
        screen.say(line)
    else:
        screen.print()
    return line


def agrees(screen: Screen, question: str) -> bool | None:
    """None at the end of input."""
    screen.say(f"{question} (Y/n)", "bold")
    reply = ask(screen)
    return None if reply is None else not fold(reply).startswith("n")


def converse(session: Session, screen: Screen) -> None:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` line editing)
    game = session.game
    screen.say(game.book.title, "bold")
    screen.say("Type `help` for undo, state and quit.", "dim")
    _show(session, screen)
    while (game.question or sys.stdin.isatty()) and (line := ask(screen)) is not None:
        command = _command(line, game.question)
        if command == "quit":
            break
        if command == "help":
            screen.say(_HELP)
        elif command == "state":
            screen.state(game)
        elif command == "undo" and not session.undo():
            screen.say("There is nothing to undo.", "yellow")
        elif command or _answered(session, screen, line):
            _show(session, screen)
    session.close()


def _show(session: Session, screen: Screen) -> None:
    for notice in session.take_notices():
        screen.say(notice, "yellow")
    screen.events(session.game)
    if session.game.question:
        screen.question(session.game.question)
    elif sys.stdin.isatty():
        screen.say("Press Enter to leave, or type `undo` to go back.", "dim")


def _command(line: str, question: Question | None) -> str | None:
    """A riddle's answer or an option's label might be `quit`, and then only `/quit` is the command."""
    typed = fold(line)
    if question is None and not typed:
        return "quit"
    if question and (question.kind == "riddle" or typed in map(fold, map(str, question.answers))) and typed[:1] != "/":
        return None
    word = typed.removeprefix("/")
    return word if word in _COMMANDS.values() else _COMMANDS.get(word)


def _answered(session: Session, screen: Screen, line: str) -> bool:
    question = session.game.question
    try:
        session.answer(_meant(question, line) if question else None)
    except IllegalAnswer as refusal:
        screen.say(f"{str(refusal)[0].upper()}{str(refusal)[1:]}.", "yellow")
        return False
    return True


def _meant(question: Question, line: str) -> str | int | None:
    typed = fold(line)
    if question.kind == "riddle":
        # A wrong answer can cost dearly, so a slip of the finger isn't taken for one.
        if re.fullmatch(r"/[a-z]*", typed):
            raise IllegalAnswer("the commands are /undo, /state, /look, /help and /quit")
        if not typed and sys.stdin.isatty():
            raise IllegalAnswer("type an answer; if you don't know it, guess")
        return line.strip()
    if question.kind == "roll":
        return None if typed in ("", "roll") else typed.removeprefix("roll ")
    labels = {fold(str(answer)): str(answer) for answer in question.answers}
    numbered = {str(number): str(answer) for number, answer in enumerate(question.answers, 1)}
    if answer := numbered.get(typed) or labels.get(typed):
        return answer
    begun = [answer for label, answer in labels.items() if label.startswith(typed)]
    if len(begun) == 1:
        return begun[0]
    if typed and begun:
        raise IllegalAnswer("several answers begin like that, so type its number")
    choices = "1" if len(numbered) == 1 else f"a number from 1 to {len(numbered)}"
    raise IllegalAnswer(f"type {choices}, or `help`")
