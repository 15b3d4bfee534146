"""Draws a board book's game, for people who have the box."""

from typing import ClassVar

from rich.padding import Padding
from rich.text import Text

from bookc.cli import layout, maps
from bookc.cli.cards import CardReader, find_cards
from bookc.cli.screen import Choice, Screen, plain, spoken
from bookc.runtime import events as e
from bookc.runtime import model as m
from bookc.runtime.board import wording
from bookc.runtime.errors import BookcError
from bookc.runtime.game import Game
from bookc.runtime.lookup import builtin, is_open
from bookc.runtime.walkthrough import TURN_END

_TRAVEL = "@travel"
_FRAME_ASKS = {
    "@mission": "Choose the main mission. `card NAME` reads one.",
    "@mission side": "Choose a side mission. `card NAME` reads one.",
    _TRAVEL: "Where does the party go?",
    "@nexus": "Which comazone do you enter?",
    "@totem": "Which totem?",
    "@losing": "The colony can't go on.",
}
_OF_THE_PAGE = ("reach", "insight", "objective", "inner child", "task", "exit")


class Narrator(Screen):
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
            self.event(game, event)
            if opened and event is opened[-1] and opened[-1].page == game.page and _page(game).map:
                self._map(game)

    def event(self, game: Game, event: e.Event) -> None:
        if isinstance(event, e.Effect):
            self._aside(event.text)
        elif isinstance(event, e.Ending) and event.goes_on and event.result is None:
            self.say(f"{event.title or 'The game is over'}.", "bold")
        elif not isinstance(event, e.Changed):
            super().event(game, event)
        # An item's gain has an effect of its own. A counter has none, and players can't see it on the table.
        elif isinstance(counter := game.book.variable_by_id[event.variable], m.Counter) and _in_view(game, counter):
            self._aside(f"{spoken(counter.id).capitalize()} is now {event.value}.")

    def choices(self, game: Game, question: e.Question) -> list[Choice]:
        choices = super().choices(game, question)
        if question.id.startswith("@mission"):
            facts = {
                card.title: _errand(card, game.book) for card in game.book.card_by_id.values() if card.kind == "mission"
            }
            return [choice._replace(aside=facts.get(choice.words, "")) for choice in choices]
        if question.kind == "table":
            return [choice._replace(words=spoken(choice.words)) for choice in choices]
        if not question.happenings:
            return choices
        rows = {offer.label: offer.event.row for offer in _page(game).actions if offer.event}

        def rank(index: int) -> tuple[bool, ...]:
            label = str(question.answers[index])
            elsewhere = rows.get(label, "").removeprefix("event ") not in _OF_THE_PAGE
            return question.last_resorts[index], question.reports[index], elsewhere, label == TURN_END

        worded = [choice._replace(words=words) for choice, words in zip(choices, question.happenings, strict=True)]
        if _is_leaving(game):
            worded = [each._replace(aside="turns the page") if each.answer == TURN_END else each for each in worded]
        return [worded[index] for index in sorted(range(len(worded)), key=rank)]

    def question(self, game: Game, question: e.Question) -> None:
        if question.kind == "setup":
            counts = [str(answer).split()[0] for answer in question.answers]
            self.say(f"How many are playing? ({counts[0]} to {counts[-1]})", "bold")
        elif question.kind == "table" and isinstance(question.answers[0], int):
            self.say(f"{question.prompt} ({question.answers[0]} to {question.answers[-1]})", "bold")
        else:
            if question.id == _TRAVEL:
                self._travel(game, everywhere=False)
            if question.kind == "action" and _is_leaving(game):
                self.print(plain("The page will turn when this turn ends.", "yellow"))
            if heading := _heading_of(game, question):
                self.print(plain(heading, "bold"))
            super().question(game, question)

    def look_up(self, game: Game, command: str, name: str) -> None:
        if command == "state":
            self.state(game)
        elif command == "card":
            self._cards(game, name)
        elif command == "travel":
            self._travel(game, everywhere=True)
        elif _page(game).map:
            self._map(game)
        else:
            self.say("This page has no map.", "yellow")

    def state(self, game: Game) -> None:
        book, values, page = game.book, game.open_values, _page(game)
        here = [variable for variable in book.variables if _in_view(game, variable)]
        rows = [("Page", page.title or spoken(page.id))] if page.title or not page.at.made else []
        for variable in here:
            if isinstance(variable, m.Counter | m.State):
                value = str(values[variable.id])
                if variable.at.made and value in book.card_by_id:
                    value = book.card_by_id[value].title
                elif isinstance(variable, m.State):
                    value = spoken(value).removeprefix("@")
                rows.append((spoken(variable.id).removeprefix("@").capitalize(), value))
        held = [variable.title for variable in here if isinstance(variable, m.Item) and values[variable.id]]
        flags = [spoken(variable.id) for variable in here if isinstance(variable, m.Flag) and values[variable.id]]
        self._rows([*rows, ("The party has", ", ".join(held) or "nothing"), ("Flags set", ", ".join(flags) or "none")])
        for clue in _clues_revealed(game):
            self.say("Clue: " + " ".join(text for _, text in CardReader(book).block(clue.body)), "italic")

    def _draw(self, drawn: layout.Layout) -> None:
        for line in maps.draw(drawn, self.console.width):
            self.print(line)
        self.print()

    def _map(self, game: Game) -> None:
        page, book = _page(game), game.book
        assert page.map is not None and book.board is not None
        self._draw(layout.of_page(game, page, page.map))
        cards = layout.cards_in_force(game)
        lines = [f"Mission: {card.title}. {goal.name('goal')}" for card in cards if (goal := card.its("goal"))]
        header = next((setting.value for setting in book.board.settings if setting.name == "header"), None)
        standing = [
            *(header.items if isinstance(header, m.Listed) else ()),
            *(feature.phrase for card in cards for feature in card.features),
        ]
        rules = [phrase for phrase in standing if isinstance(phrase, m.Phrase) and phrase.row.startswith("rule ")]
        for phrase in sorted((*page.features, *rules), key=lambda phrase: phrase.row.startswith("rule ")):
            if said := wording.sentence(phrase, book):
                lines.append(f"Rule: {said}" if phrase.row.startswith("rule ") else said)
        if lines:
            self.say("\n".join(lines), "green")

    def _travel(self, game: Game, everywhere: bool) -> None:
        travel = game.book.board.travel if game.book.board else ()
        if not travel:
            self.say("This book has no travel map.", "yellow")
        for map in travel:
            if everywhere or layout.party_is_on(game, map):
                self.print(plain(map.title or spoken(map.id).capitalize(), "bold"))
                self._draw(layout.of_travel(game, map))

    def _cards(self, game: Game, name: str) -> None:
        try:
            cards = find_cards(game.book, name)
        except BookcError as refusal:
            self.say(wording.capitalized(str(refusal)) + "." * (not str(refusal).endswith("?")), "yellow")
            return
        reader = CardReader(game.book)
        for card in cards:
            self.print(Text.assemble(plain(card.title, "bold"), plain(f"  ({card.kind})", "dim")))
            for lines, style in ((reader.block(card.text), "italic"), (reader.rules(card), "")):
                for depth, text in lines:
                    self.print(Padding(plain(text, style), (0, 0, 0, 2 + 2 * depth), expand=False))
            self.print()


def _page(game: Game) -> m.Page:
    return next(page for page in game.book.pages if page.id == game.page)


def _is_leaving(game: Game) -> bool:
    return game.values.get(m.DESTINATION) in game.book.page_of


def _in_view(game: Game, variable: m.Variable) -> bool:
    """Another page's or comazone's own variables would give its story away."""
    book = game.book
    page, owner = variable.id.rpartition(".")[0], book.card_by_id.get(variable.id.rpartition("/")[0])
    if owner and owner.kind in ("comazone", "mission") and owner not in layout.cards_in_force(game):
        return False
    if variable.id == builtin(book, "players") and game.question and game.question.kind == "setup":
        return False
    return page in ("", game.page) and is_open(book, variable.id)


def _clues_revealed(game: Game) -> list[m.Feature]:
    """Players have no clue cards to keep, so they are read again from here."""
    values = game.values
    prime = game.book.card_by_id.get(str(values.get(builtin(game.book, "prime") or "")))
    clues = prime.having("clue") if prime else []
    return [clue for number, clue in enumerate(clues, 1) if values.get(f"clue {number} revealed")]


def _errand(mission: m.Card, book: m.Book) -> str:
    facts = (mission.its(name) for name in ("at", "allowance"))
    return ", ".join(wording.uncapitalized(wording.word(fact, book)).removesuffix(".") for fact in facts if fact)


def _heading_of(game: Game, question: e.Question) -> str:
    if question.kind == "table":
        return question.prompt
    if question.kind != "action":
        return _FRAME_ASKS.get(question.id, "")
    if game.page in m.BETWEEN_GAMES:
        return "The campaign goes on. To stop for now and keep it open, type `quit`."
    return "What happens?" if any(question.reports) else ""
