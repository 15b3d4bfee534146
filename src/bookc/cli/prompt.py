"""Plays a game with a person at the terminal."""

import re
import sys
from contextlib import suppress

from bookc.cli.screen import Choice, Screen
from bookc.cli.session import Session
from bookc.runtime.errors import IllegalAnswer
from bookc.runtime.events import Question
from bookc.runtime.text import fold

_OTHER_NAMES = {"h": "help", "?": "help", "help": "help", "exit": "quit"}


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
    screen.say(screen.hint, "dim")
    _show(session, screen)
    while (game.question or sys.stdin.isatty()) and (line := ask(screen)) is not None:
        command, name = _command(line, game.question, screen)
        if command == "quit":
            break
        if command == "help":
            screen.say(_help(screen))
        elif command and command not in ("undo", "look"):
            screen.look_up(game, command, name)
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
        screen.question(session.game, session.game.question)
    elif sys.stdin.isatty():
        screen.say("Press Enter to leave, or type `undo` to go back.", "dim")


def _help(screen: Screen) -> str:
    spellings = {f"{command} ({command[0]})": meaning for command, meaning in screen.commands.items()}
    width = max(map(len, spellings)) + 3
    lines = (f"  {spelling:<{width}}{meaning}" for spelling, meaning in spellings.items())
    return "\n".join(["Answer with a number, or with the first words of an option. At any time:", *lines])


def _command(line: str, question: Question | None, screen: Screen) -> tuple[str | None, str]:
    """A riddle's answer or an option's label might be `quit`, and then only `/quit` is the command."""
    typed = fold(line)
    if question is None and not typed:
        return "quit", ""
    if question and (question.kind == "riddle" or typed in map(fold, map(str, question.answers))) and typed[:1] != "/":
        return None, ""
    word, _, name = typed.removeprefix("/").partition(" ")
    for spelling in screen.commands:
        command, _, takes_name = spelling.partition(" ")
        if word in (command, command[0]) and (takes_name or not name):
            return command, name
    return None if name else _OTHER_NAMES.get(word), ""


def _answered(session: Session, screen: Screen, line: str) -> bool:
    question = session.game.question
    try:
        session.answer(_meant(question, screen.choices(session.game, question), line) if question else None)
    except IllegalAnswer as refusal:
        screen.say(f"{str(refusal)[0].upper()}{str(refusal)[1:]}.", "yellow")
        return False
    return True


def _meant(question: Question, choices: list[Choice], line: str) -> str | int | None:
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
    if question.kind == "table" and isinstance(question.answers[0], int):
        return typed
    if question.kind == "setup":
        counts = {str(answer).split()[0]: answer for answer in question.answers}
        if (count := typed.partition(" ")[0]) in counts:
            return counts[count]
        raise IllegalAnswer(f"type the number of players, from {min(counts)} to {max(counts)}")
    # An event answers to its words, and to its header too.
    labels = {fold(text): str(answer) for answer, words, _ in choices for text in (words, str(answer))}
    numbered = {str(number): str(choice.answer) for number, choice in enumerate(choices, 1)}
    if answer := numbered.get(typed) or labels.get(typed):
        return answer
    begun = list(dict.fromkeys(answer for label, answer in labels.items() if label.startswith(typed)))
    if len(begun) == 1:
        return begun[0]
    if typed and begun:
        raise IllegalAnswer("several answers begin like that, so type its number")
    numbers = "1" if len(numbered) == 1 else f"a number from 1 to {len(numbered)}"
    raise IllegalAnswer(f"type {numbers}, or `help`")
