"""Draws a game in the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from bookc.cli.render.terminal import printable, writing_to
from bookc.runtime.messages import events as e
from bookc.runtime.messages.labels import page_title, value_text
from bookc.runtime.model import book as m
from bookc.runtime.model import titles
from bookc.runtime.session.game import Game
from bookc.runtime.text import spoken

_READING_WIDTH = 80
_RESULTS = {"win": ("You win", "bold green"), "loss": ("You lose", "bold red"), None: ("The end", "bold")}


def plain(text: str, style: str = "") -> Text:
    # Text objects bypass rich's markup, so a writer's `[bold]` stays as typed.
    return Text(printable(text), style)


def flowed(pieces: Iterable[Text], width: int, gap: str = "   ") -> list[Text]:
    """As many to a line as fit, with none split across two."""
    lines: list[Text] = []
    for piece in pieces:
        if lines and lines[-1].cell_len + len(gap) + piece.cell_len <= width:
            lines[-1].append(gap).append(piece)
        else:
            lines.append(Text.assemble(piece))
    return lines


def _price(cost: m.Cost, book: m.Book) -> str:
    return f"costs {cost.amount} {titles.of_variable(book.variable_by_id[cost.variable])}"


class Choice(NamedTuple):
    answer: str | int
    words: str
    aside: str = ""


class Printer:
    """What every kind of play prints alike."""

    def __init__(self) -> None:
        self.console = Console(highlight=False)
        self.console.width = min(self.console.width, _READING_WIDTH)

    def print(self, drawing: RenderableType = "", end: str = "\n") -> None:
        with writing_to(self.console.file):
            self.console.print(drawing, end=end)

    def say(self, text: str, style: str = "") -> None:
        self.print(plain(text, style), end="\n\n")

    def event(self, book: m.Book, event: e.Event) -> None:
        match event:
            case e.PageOpened():
                untitled = f"Page {event.page}" if event.page.isdecimal() else spoken(event.page).capitalize()
                self._heading(plain(event.title or untitled, "bold"))
            case e.Paragraph():
                runs = (plain(run.text, "italic " * run.emphasis + "bold" * run.strong) for run in event.runs)
                self.print(Text.assemble(*runs), end="\n\n")
            case e.Direction():
                self._aside(event.text)
            case e.Image():
                self._aside(f"Picture: {event.description}")
            case e.Changed() if isinstance(item := book.variable_by_id[event.variable], m.Item):
                self._aside(f"{'Gained' if event.value else 'Lost'}: {item.title}")
            case e.Rolled():
                faces = " + ".join(map(str, event.faces))
                self._aside(f"Rolled {faces}" + (f" = {event.total}" if len(event.faces) > 1 else ""))
            case e.Ending():
                verdict, style = _RESULTS[event.result]
                self.say(f"{verdict}: {event.title}" if event.title else f"{verdict}.", style)
            case e.Stuck():
                self.say(f"Play can't go on: {event.message} ({event.at.file}:{event.at.line}).", "bold red")

    def _heading(self, title: Text) -> None:
        # A rule would cut a long title short.
        self.print(Rule(title, align="left", style="dim") if title.cell_len < self.console.width - 4 else title)
        self.print()

    def _aside(self, text: str) -> None:
        self.print(Padding(plain(text, "cyan"), (0, 0, 0, 4), expand=False))
        self.print()

    def _rows(self, rows: list[tuple[str, str]]) -> None:
        width = max(len(name) for name, _ in rows)
        for name, value in rows:
            self.print(Text.assemble(plain(f"  {name:<{width}}  ", "dim"), plain(value)))
        self.print()

    def _riddle(self, prompt: str) -> None:
        self.say(prompt, "bold")
        self.say("Type your answer. Here commands begin with a slash, as in /undo.", "dim")


class Screen(Printer):
    """A story book's."""

    commands: ClassVar[Mapping[str, str]] = {
        "undo": "take back the last move",
        "state": "see the items, flags and counters",
        "look": "read the last passage again",
        "quit": "stop playing",
    }
    hint: ClassVar[str] = "Type `help` for undo, state and quit."

    def events(self, game: Game) -> None:
        for event in game.events:
            self.event(game.book, event)

    def choices(self, game: Game, question: e.Question) -> list[Choice]:
        """In the order that they are numbered."""
        answers: Sequence[str | int] = question.answers
        costs = question.costs or [None] * len(answers)
        return [
            Choice(answer, str(answer), _price(cost, game.book) if cost else "")
            for answer, cost in zip(answers, costs, strict=True)
        ]

    def question(self, game: Game) -> None:
        question = game.question
        assert question is not None
        if question.kind == "roll":
            self.say(f"Roll {question.prompt}. Press Enter to roll, or type your own total.", "bold")
            return
        if question.kind == "riddle":
            self._riddle(question.prompt)
            return
        if question.kind == "test":
            self.print(plain(f"Test {question.prompt}. How did it go?", "bold"))
        menu = Table.grid(padding=(0, 1))
        menu.add_column(justify="right", min_width=4, style="bold cyan")
        menu.add_column(overflow="fold")
        for number, (_, words, aside) in enumerate(self.choices(game, question), 1):
            menu.add_row(f"{number}.", Text.assemble(plain(words), plain(aside and f"  ({aside})", "dim")))
        self.print(menu)
        self.print()

    def look_up(self, game: Game, command: str, name: str) -> None:
        """Obeys one of the `commands` that only show something."""
        self.state(game)

    def state(self, game: Game) -> None:
        """Everything but secrets, and other pages' own variables."""
        values = game.values
        here = [v for v in game.book.variables if v.id.rpartition(".")[0] in ("", game.page) and not v.secret]
        rows = {
            "Page": page_title(game.story.page, game.book, values) or game.page,
            "Items": ", ".join(v.title for v in here if isinstance(v, m.Item) and values[v.id]) or "none",
            "Flags set": ", ".join(v.title or v.id for v in here if isinstance(v, m.Flag) and values[v.id]) or "none",
        }
        others = [
            (v.title or v.id, value_text(game.book, v.id, values)) for v in here if isinstance(v, m.Counter | m.State)
        ]
        self._rows([*rows.items(), *others])
