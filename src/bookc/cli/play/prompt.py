"""Plays a game with a person at the terminal."""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from bookc.cli.play.session import G, Session
from bookc.cli.render.screen import Choice, Screen
from bookc.runtime.errors import IllegalAnswer
from bookc.runtime.messages.events import Question
from bookc.runtime.messages.wording import capitalized
from bookc.runtime.session.game import Game
from bookc.runtime.text import fold

HELP_WORDS = dict.fromkeys(("h", "?", "help"), "help")
_Shown = TypeVar("_Shown", contravariant=True)


class Display(Protocol[_Shown]):
    commands: ClassVar[Mapping[str, str]]
    """What each does, by how it is typed."""
    hint: ClassVar[str]

    def print(self) -> None: ...
    def say(self, text: str, style: str = "") -> None: ...
    def events(self, game: _Shown) -> None: ...
    def question(self, game: _Shown) -> None: ...
    def look_up(self, game: _Shown, command: str, name: str) -> None: ...


def ask(screen: Display[Any]) -> str | None:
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


def agrees(screen: Display[Any], question: str) -> bool | None:
    """None at the end of input."""
    screen.say(f"{question} (Y/n)", "bold")
    reply = ask(screen)
    return None if reply is None else not fold(reply).startswith("n")


class Conversation(ABC, Generic[G]):
    how_to_answer: ClassVar = "Answer with a number, or with the first words of an option."
    never_shortened: ClassVar[tuple[str, ...]] = ()
    other_names: ClassVar[Mapping[str, str]] = {**HELP_WORDS, "exit": "quit"}

    def __init__(self, session: Session[G], screen: Display[G]) -> None:
        self.session: Session[G] = session
        self.display: Display[G] = screen

    @abstractmethod
    def answer(self, line: str) -> None:
        """Raises IllegalAnswer, with the game unchanged."""

    def log(self, answer: str | int | None) -> None:
        """Shows what a bot answers."""
        if (question := self.session.game.question) and question.kind in ("test", "riddle"):
            self.display.say(f"Test {question.prompt}." if question.kind == "test" else question.prompt, "bold")
        self.display.say(f"> {'roll' if answer is None else answer}", "dim")

    def undo(self) -> bool:
        return self.session.undo()

    def obey(self, command: str, name: str) -> None:
        if command == "help":
            self.display.say(self._help())
        elif command not in ("undo", "look"):
            self.display.look_up(self.session.game, command, name)
        elif command == "undo" and not self.undo():
            self.display.say("There is nothing to undo.", "yellow")
        else:
            self.show()

    def run(self) -> None:
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 (importing it gives `input` line editing)
        game, screen = self.session.game, self.display
        screen.say(game.book.title, "bold")
        screen.say(screen.hint, "dim")
        self.show()
        while (game.question or sys.stdin.isatty()) and (line := ask(screen)) is not None:
            command, name = self._command(line)
            if command == "quit":
                break
            try:
                self.obey(command, name) if command else self.answer(line)
            except IllegalAnswer as refusal:
                self.refuse(refusal)
        self.session.close()

    def refuse(self, refusal: IllegalAnswer) -> None:
        self.display.say(f"{capitalized(str(refusal))}.", "yellow")

    def show(self) -> None:
        self.tell()
        self.put_question()

    def tell(self) -> None:
        self.give_notices()
        self.display.events(self.session.game)

    def give_notices(self) -> None:
        for notice in self.session.take_notices():
            self.display.say(notice, "yellow")

    def put_question(self) -> None:
        if self.session.game.question:
            self.display.question(self.session.game)
        elif sys.stdin.isatty():
            self.display.say("Press Enter to leave, or type `undo` to go back.", "dim")

    def riddle_answer(self, line: str) -> str:
        """A wrong answer can cost dearly, so a slip of the finger isn't taken for one."""
        if re.fullmatch(r"/[a-z]*", fold(line)):
            raise IllegalAnswer("the commands are /undo, /state, /look, /help and /quit")
        if not fold(line) and sys.stdin.isatty():
            raise IllegalAnswer("type an answer; if you don't know it, guess")
        return line.strip()

    def _help(self) -> str:
        spellings = {
            command if command in self.never_shortened else f"{command} ({command[0]})": meaning
            for command, meaning in self.display.commands.items()
        }
        width = max(map(len, spellings)) + 3
        lines = (f"  {spelling:<{width}}{meaning}" for spelling, meaning in spellings.items())
        return "\n".join([f"{self.how_to_answer} At any time:", *lines])

    def _command(self, line: str) -> tuple[str | None, str]:
        """A riddle's answer or an option's label might be `quit`, and then only `/quit` is the command."""
        typed, question = fold(line), self.session.game.question
        if question is None and not typed:
            return "quit", ""
        answers = question and (question.kind == "riddle" or typed in map(fold, map(str, question.answers)))
        if answers and typed[:1] != "/":
            return None, ""
        word, _, name = typed.removeprefix("/").partition(" ")
        for spelling in self.display.commands:
            command, _, takes_name = spelling.partition(" ")
            shortest = command if command in self.never_shortened else command[0]
            if word in (command, shortest) and (takes_name or not name):
                return command, name
        return None if name else self.other_names.get(word), ""


class StoryConversation(Conversation[Game]):
    """Of a story book, or with the narrator."""

    def __init__(self, session: Session[Game], screen: Screen) -> None:
        super().__init__(session, screen)
        self.screen = screen

    def answer(self, line: str) -> None:
        game = self.session.game
        question = game.question
        if question is None:
            raise IllegalAnswer("the game is over")
        if question.kind == "riddle":
            self.session.answer(self.riddle_answer(line))
        else:
            self.session.answer(_meant(question, self.screen.choices(game, question), line))
        self.show()


def _meant(question: Question, choices: list[Choice], line: str) -> str | int | None:
    typed = fold(line)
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
