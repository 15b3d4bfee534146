"""Draws a game in the terminal."""

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from bookc.cli.terminal import printable, writing_to
from bookc.runtime import events as e
from bookc.runtime import model as m
from bookc.runtime.game import Game

_READING_WIDTH = 80
_RESULTS = {"win": ("You win", "bold green"), "loss": ("You lose", "bold red"), None: ("The end", "bold")}


def _text(text: str, style: str = "") -> Text:
    # Text objects bypass rich's markup, so a writer's `[bold]` stays as typed.
    return Text(printable(text), style)


def _spoken(id: str) -> str:
    return id.rpartition(".")[2].replace("_", " ")


class Screen:
    def __init__(self) -> None:
        self.console = Console(highlight=False)
        self.console.width = min(self.console.width, _READING_WIDTH)

    def print(self, drawing: RenderableType = "", end: str = "\n") -> None:
        with writing_to(self.console.file):
            self.console.print(drawing, end=end)

    def say(self, text: str, style: str = "") -> None:
        self.print(_text(text, style), end="\n\n")

    def events(self, game: Game) -> None:
        for event in game.events:
            match event:
                case e.PageOpened():
                    untitled = f"Page {event.page}" if event.page.isdecimal() else _spoken(event.page).capitalize()
                    self._heading(_text(event.title or untitled, "bold"))
                case e.Paragraph():
                    runs = (_text(run.text, "italic " * run.emphasis + "bold" * run.strong) for run in event.runs)
                    self.print(Text.assemble(*runs), end="\n\n")
                case e.Direction():
                    self._aside(event.text)
                case e.Image():
                    self._aside(f"Picture: {event.description}")
                case e.Changed() if isinstance(item := game.book.variable_by_id[event.variable], m.Item):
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
        self.print(Padding(_text(text, "cyan"), (0, 0, 0, 4), expand=False))
        self.print()

    def question(self, question: e.Question) -> None:
        if question.kind == "roll":
            self.say(f"Roll {question.prompt}. Press Enter to roll, or type your own total.", "bold")
            return
        if question.kind == "riddle":
            self.say(question.prompt, "bold")
            self.say("Type your answer. Here commands begin with a slash, as in /undo.", "dim")
            return
        if question.kind == "test":
            self.print(_text(f"Test {question.prompt}. How did it go?", "bold"))
        menu = Table.grid(padding=(0, 1))
        menu.add_column(justify="right", min_width=4, style="bold cyan")
        menu.add_column(overflow="fold")
        for number, answer in enumerate(question.answers, 1):
            cost = question.costs[number - 1] if question.costs else None
            price = f"  (costs {cost.amount} {_spoken(cost.variable)})" if cost else ""
            menu.add_row(f"{number}.", Text.assemble(_text(str(answer)), _text(price, "dim")))
        self.print(menu)
        self.print()

    def state(self, game: Game) -> None:
        """Everything but other pages' own variables."""
        values = game.values
        here = [v for v in game.book.variables if v.id.rpartition(".")[0] in ("", game.page)]
        rows = {
            "Page": game.page,
            "Items": ", ".join(v.title for v in here if isinstance(v, m.Item) and values[v.id]) or "none",
            "Flags set": ", ".join(v.id for v in here if isinstance(v, m.Flag) and values[v.id]) or "none",
        }
        others = [(v.id, str(values[v.id])) for v in here if isinstance(v, m.Counter | m.State)]
        width = max(len(name) for name in (*rows, *dict(others)))
        for name, value in (*rows.items(), *others):
            self.print(Text.assemble(_text(f"  {name:<{width}}  ", "dim"), _text(value)))
        self.print()
