"""Draws a game in the terminal."""

from rich.console import Console
from rich.padding import Padding
from rich.rule import Rule
from rich.text import Text

from bookc.cli.terminal import printable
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

    def say(self, text: str, style: str = "") -> None:
        self.console.print(_text(text, style), end="\n\n")

    def events(self, game: Game) -> None:
        for event in game.events:
            match event:
                case e.PageOpened():
                    title = event.title or (f"Page {event.page}" if event.page.isdecimal() else _spoken(event.page))
                    self.console.print(Rule(_text(title, "bold"), align="left", style="dim"))
                    self.console.print()
                case e.Paragraph():
                    runs = (_text(run.text, "italic " * run.emphasis + "bold" * run.strong) for run in event.runs)
                    self.console.print(Text.assemble(*runs), end="\n\n")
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

    def _aside(self, text: str) -> None:
        self.console.print(Padding(_text(text, "cyan"), (0, 0, 0, 4), expand=False))
        self.console.print()

    def question(self, question: e.Question) -> None:
        if question.kind == "roll":
            self.say(f"Roll {question.prompt}. Press Enter to roll, or type your own total.", "bold")
            return
        if question.kind == "riddle":
            self.say(question.prompt, "bold")
            self.say("Type your answer. Here commands begin with a slash, as in /undo.", "dim")
            return
        if question.kind == "test":
            self.console.print(_text(f"Test {question.prompt}. How did it go?", "bold"))
        for number, answer in enumerate(question.answers, 1):
            cost = question.costs[number - 1] if question.costs else None
            price = f"  (costs {cost.amount} {_spoken(cost.variable)})" if cost else ""
            self.console.print(Text.assemble((f"{number:>3}. ", "bold cyan"), _text(str(answer)), _text(price, "dim")))
        self.console.print()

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
            self.console.print(Text.assemble(_text(f"  {name:<{width}}  ", "dim"), _text(value)))
        self.console.print()
