"""Draws a board book's game, for people who have the box."""

from typing import ClassVar

from bookc.cli.render.board import (
    BETWEEN_GAMES_ASKS,
    FRAME_ASKS,
    TRAVEL,
    BoardPrinter,
    counter_news,
    errands,
    orders,
    page_of,
)
from bookc.cli.render.screen import Choice, Screen, plain
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.session import map_layout
from bookc.runtime.session.game import Game
from bookc.runtime.text import spoken
from bookc.runtime.vocabulary.chains import TURN_END

_OF_THE_PAGE = ("reach", "insight", "objective", "inner child", "task", "exit")


class Narrator(BoardPrinter, Screen):
    commands: ClassVar = {
        "map": "see the map as it stands, with the goal and the rules",
        "travel": "see the travel map",
        "card NAME": "read a card",
        **Screen.commands,
        "state": "see what the story keeps, and any clues revealed",
    }
    hint = "You roll and move; tell the narrator what happens. Type `help` for the commands."

    def events(self, game: Game) -> None:
        opened = [event for event in game.events if isinstance(event, e.PageOpened)]
        for event in game.events:
            self._tell(game, event)
            if opened and event is opened[-1] and opened[-1].page == game.page and page_of(game).map:
                self._map(game)

    def _tell(self, game: Game, event: e.Event) -> None:
        if isinstance(event, e.Effect):
            self._aside(event.text)
        elif not isinstance(event, e.Changed):
            self.event(game.book, event)
        elif news := counter_news(game, event):
            self._aside(news)

    def choices(self, game: Game, question: e.Question) -> list[Choice]:
        choices = super().choices(game, question)
        if question.id.startswith("@mission"):
            facts = errands(game.book)
            return [choice._replace(aside=facts.get(choice.words, "")) for choice in choices]
        if question.kind == "table":
            assert game.asked is not None
            names = game.asked.answers  # Any other answer is a title.
            return [each._replace(words=spoken(each.words)) if each.answer in names else each for each in choices]
        if not question.happenings:
            return choices
        rows = {offer.label: offer.event.row.name for offer in page_of(game).actions if offer.event}

        def rank(index: int) -> tuple[bool, ...]:
            label = game.as_written(str(question.answers[index]))
            elsewhere = rows.get(label, "") not in _OF_THE_PAGE
            return question.last_resorts[index], question.reports[index], elsewhere, label == TURN_END

        worded = [choice._replace(words=words) for choice, words in zip(choices, question.happenings, strict=True)]
        if _is_leaving(game):
            worded = [each._replace(aside="turns the page") if each.answer == TURN_END else each for each in worded]
        return [worded[index] for index in sorted(range(len(worded)), key=rank)]

    def question(self, game: Game) -> None:
        question = game.question
        assert question is not None
        if question.kind == "setup":
            counts = [str(answer).split()[0] for answer in question.answers]
            self.say(f"How many are playing? ({counts[0]} to {counts[-1]})", "bold")
        elif question.kind == "table" and isinstance(question.answers[0], int):
            self.say(f"{question.prompt} ({question.answers[0]} to {question.answers[-1]})", "bold")
        else:
            if question.id == TRAVEL:
                self._travel(game, everywhere=False)
            if question.kind == "action" and _is_leaving(game):
                self.print(plain("The page will turn when this turn ends.", "yellow"))
            if heading := _heading_of(game, question):
                self.print(plain(heading, "bold"))
            super().question(game)

    def look_up(self, game: Game, command: str, name: str) -> None:
        if command == "state":
            self.state(game)
        elif command == "card":
            self._cards(game, name)
        elif command == "travel":
            self._travel(game, everywhere=True)
        elif page_of(game).map:
            self._map(game)
        else:
            self.say("This page has no map.", "yellow")

    def _map(self, game: Game) -> None:
        page = page_of(game)
        assert page.map is not None
        self._draw(map_layout.of_page(game, page, page.map))
        if lines := orders(game):
            self.say("\n".join(lines), "green")


def _is_leaving(game: Game) -> bool:
    return game.values.get(m.DESTINATION) in game.book.page_of


def _heading_of(game: Game, question: e.Question) -> str:
    if question.kind == "table":
        return question.prompt
    if question.kind != "action":
        return FRAME_ASKS.get(question.id, "")
    if game.page in m.BETWEEN_GAMES:
        return BETWEEN_GAMES_ASKS
    return "What happens?" if any(question.reports) else ""
