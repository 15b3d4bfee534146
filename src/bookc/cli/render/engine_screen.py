"""Draws a game by the full rules: its log, the table once a turn, and each decision."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text

from bookc.cli.render import board, engine_map
from bookc.cli.render.menu import menu
from bookc.cli.render.panels import Detail, panels_of
from bookc.cli.render.piece_signs import View, marks_by_space, tinted
from bookc.cli.render.screen import flowed, plain
from bookc.runtime.messages import events as e
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.map_layout import Layout
from bookc.runtime.table.state.decisions import Decision, Played

_STYLES = {
    **dict.fromkeys(("enemy turn", "situation", "loss", "calamity", "sign"), "bold"),
    **dict.fromkeys(("enter", "act", "attack", "wound", "threat"), "red"),
    **dict.fromkeys(("gain", "heal", "clue", "discover"), "green"),
}
_OF_DICE_OR_CARDS = ("draw", "roll", "reserve", "focus", "encourage")
_WHERE_FIGURES_BEGIN = ("start", "enemies")
_LOG_INDENT = "  "
_SETTING_UP = m.BETWEEN_GAMES[1]


class TableScreen(board.BoardPrinter):
    commands: ClassVar[Mapping[str, str]] = {
        "map": "see the whole table, with the map's key and the rules",
        "travel": "see the travel map",
        "card NAME": "read a card",
        "state": "see all that the party has, and any clues revealed",
        "look": "read the last passage again",
        "undo": "take back the last line that you typed",
        "bot": "have a bot finish this turn",
        "quit": "stop playing",
    }
    hint: ClassVar[str] = "bookc rolls the dice and moves the enemies. Type `help` for the commands."

    def __init__(self) -> None:
        super().__init__()
        self._in_log = False
        self._passage: list[e.Event] = []
        self._page_announced = ""
        self.forget()

    def forget(self) -> None:
        """Has the table drawn afresh at the next question."""
        self._page_drawn: str | None = None
        self._keys_shown: set[str] = set()
        self._table_drawn: object = None
        self._hero_drawn: object = None

    def print(self, drawing: RenderableType = "", end: str = "\n") -> None:
        """The log's lines stand together, and apart from all else."""
        if self._in_log:
            self._in_log = False
            super().print()
        super().print(drawing, end)

    def events(self, game: Engine) -> None:
        if passage := [event for event in game.events if isinstance(event, e.Paragraph | e.Direction | e.Image)]:
            self._passage = [*passage]
        for event in game.events:
            if isinstance(event, Played):
                self._played(event)
            elif isinstance(event, e.Effect):
                self._log(plain(event.text, "cyan"))
            elif not isinstance(event, e.Changed):
                self.event(game.book, event)
            elif news := board.counter_news(game, event):
                self._log(plain(news, "cyan"))
            if isinstance(event, e.PageOpened):
                self.forget()
                self._page_announced = event.page

    def reread(self, game: Engine) -> None:
        for event in self._passage:
            self.event(game.book, event)

    def question(self, game: Engine) -> None:
        question, view = game.question, game.view()
        assert question is not None
        if question.kind == "riddle":
            self._riddle(question.prompt)
            return
        self._set_the_scene(game, question, view)
        if view["leaving"] and question.id == "action":
            self.print(plain("The page will turn when this turn ends.", "yellow"))
        if heading := _heading_of(game, question):
            self.print(plain(heading, "bold"))
        self._paragraph(menu(question, _asides(game.book, question, view), self.console.width))

    def bots_answer(self, game: Engine, answer: str) -> None:
        """Most answers go unsaid, as the log tells what came of them. Each page's table is drawn once."""
        question = game.question
        assert question is not None
        if question.id == "action" and self._page_drawn != game.page:
            self._table(game, game.view())
        chosen = next((option for option in question.options if option.label == answer), None)
        if question.kind == "riddle":
            self.say(question.prompt, "bold")
        if chosen is None or question.kind != "decision" or chosen.verb in ("story", "card", "choose"):
            self._log(plain(f"> {answer}", "dim"))

    def look_up(self, game: Engine, command: str, name: str) -> None:
        view = game.view()
        if command == "card":
            self._cards(game, name)
        elif command == "travel":
            self._travel(game, everywhere=True)
        elif command == "state":
            panels = panels_of(game.book, view, self.console.width)
            self._paragraph([*panels.figures(), *panels.tracks(Detail.ALL)] if view["heroes"] else [])
            self.state(game)
        elif view["map"]:
            self.forget()
            self._table(game, view)
        else:
            self.say("This page has no map.", "yellow")

    def _set_the_scene(self, game: Engine, question: Decision, view: View) -> None:
        """The whole table when a turn or a fight begins, and otherwise only the figure that is to decide."""
        panels = panels_of(game.book, view, self.console.width)
        needs_the_map = question.id == "action" or any(option.space for option in question.options)
        if view["map"] and needs_the_map and self._table_drawn != _moment(view):
            self._table(game, view)
        elif question.id == board.TRAVEL:
            self._travel(game, everywhere=False)
            self._paragraph(panels.tracks(Detail.PAGE))
        elif question.seat is not None and question.seat < len(view["heroes"]):
            hero = view["heroes"][question.seat]
            if hero != self._hero_drawn:
                self._paragraph(panels.hero(hero))
                self._hero_drawn = hero
        elif game.page != _SETTING_UP and view["heroes"] and not view["map"] and self._table_drawn != game.page:
            self._paragraph(panels.tracks(Detail.PAGE))
            self._table_drawn = game.page

    def _table(self, game: Engine, view: View) -> None:
        is_new, panels = self._page_drawn != game.page, panels_of(game.book, view, self.console.width)
        title = view["title"] or wording.title_of(game.page, game.book)
        orders = board.orders(game) if is_new else [": ".join(filter(None, (title, view["goal"])))]
        if self._page_announced != game.page:
            # A resumed game, or an undo, has come here without a heading.
            self.event(game.book, e.PageOpened(game.page, view["title"]))
            self._page_announced = game.page
        width, keys = self.console.width, [key for key in engine_map.legend(view) if key.plain not in self._keys_shown]
        self._keys_shown.update(key.plain for key in keys)
        self._paragraph(
            [*engine_map.draw(view, width), *flowed(keys, width), *(plain(line, "green") for line in orders)]
        )
        self._paragraph([*panels.figures(), *panels.tracks(Detail.PAGE if is_new else Detail.TURN)])
        self._page_drawn, self._table_drawn = game.page, _moment(view)
        self._hero_drawn = view["heroes"][view["active"]]

    def _draw(self, drawn: Layout) -> None:
        self._paragraph(engine_map.draw_travel(drawn, self.console.width))

    def _played(self, event: Played) -> None:
        if event.what == "turn":
            self._heading(plain(f"Turn {event.number}: " + event.text.removesuffix("'s turn."), "cyan"))
        elif event.what == "test":
            self._log(plain(event.text, "green" if event.number else "yellow"))
        elif event.what in _OF_DICE_OR_CARDS:
            self._log(tinted(event.text))
        else:
            self._log(plain(event.text, _STYLES.get(event.what, "")))

    def _log(self, text: Text) -> None:
        self._in_log = False
        for index, line in enumerate(text.wrap(self.console, max(1, self.console.width - 2 * len(_LOG_INDENT)))):
            line.rstrip()
            self.print(Text.assemble(_LOG_INDENT * (2 if index else 1), line))
        self._in_log = True

    def _paragraph(self, lines: Iterable[RenderableType]) -> None:
        lines = list(lines)
        for line in lines:
            self.print(line)
        if lines:
            self.print()


def _moment(view: View) -> object:
    """The table is drawn again when this changes."""
    return view["page"], view["turns"], view["hostile"], max((foe["serial"] for foe in view["foes"]), default=0)


def _heading_of(game: Engine, question: Decision) -> str:
    if question.kind == "action" and game.page in m.BETWEEN_GAMES:
        return board.BETWEEN_GAMES_ASKS
    if question.options[0].verb in ("avatar", "character"):
        return f"{question.prompt} `card NAME` reads one."
    return question.prompt or board.FRAME_ASKS.get(question.id, "")


def _asides(book: m.Book, question: Decision, view: View) -> dict[str, str]:
    if question.id.startswith("@mission"):
        return board.errands(book)
    if question.id == "action":
        of_cards = (option for option in question.options if option.verb == "card" and option.card)
        return {option.label: wording.title_of(option.card or "", book) for option in of_cards}
    if question.id != "move":
        return {}
    marks = marks_by_space(view)
    return {
        option.label: ", ".join(
            mark.meaning or mark.sign for mark in marks[option.space or ""] if mark.meaning not in _WHERE_FIGURES_BEGIN
        )
        for option in question.options
    }
