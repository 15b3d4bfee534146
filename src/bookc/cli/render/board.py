"""What is printed alike for a board book, whether it is narrated or played by the full rules."""

from typing import TYPE_CHECKING

from rich.padding import Padding
from rich.text import Text

from bookc.cli.render import maps
from bookc.cli.render.card_lookup import find_cards
from bookc.cli.render.screen import Printer, plain
from bookc.runtime import vocabulary as v
from bookc.runtime.errors import BookcError
from bookc.runtime.messages import events as e
from bookc.runtime.messages import wording
from bookc.runtime.messages.cards import CardReader
from bookc.runtime.messages.labels import page_title
from bookc.runtime.model import book as m
from bookc.runtime.model import titles
from bookc.runtime.model.lookup import builtin, is_open
from bookc.runtime.session import map_layout
from bookc.runtime.session.game import Game
from bookc.runtime.text import spoken

if TYPE_CHECKING:
    from bookc.runtime.session.engine import Engine

TRAVEL = "@travel"
FRAME_ASKS = {
    "@mission": "Choose the main mission. `card NAME` reads one.",
    "@mission side": "Choose a side mission. `card NAME` reads one.",
    TRAVEL: "Where does the party go?",
    "@nexus": "Which comazone do you enter?",
    "@totem": "Which totem?",
    "@losing": "The colony can't go on.",
}
BETWEEN_GAMES_ASKS = "The campaign goes on. To stop for now and keep it open, type `quit`."


class BoardPrinter(Printer):
    def event(self, book: m.Book, event: e.Event) -> None:
        if isinstance(event, e.Ending) and event.goes_on and event.result is None:
            self.say(f"{event.title or 'The game is over'}.", "bold")
        else:
            super().event(book, event)

    def state(self, game: "Game | Engine") -> None:
        book, values, page = game.book, game.open_values, page_of(game)
        here = [variable for variable in book.variables if _in_view(game, variable)]
        rows = (
            [("Page", page_title(page, book, game.values) or spoken(page.id))] if page.title or not page.at.made else []
        )
        for variable in here:
            if isinstance(variable, m.Counter | m.State):
                value = str(values[variable.id])
                if variable.at.made and value in book.card_by_id:
                    value = book.card_by_id[value].title
                elif isinstance(variable, m.State):
                    value = titles.given_to_value(variable, value) or spoken(value)
                rows.append((titles.as_heading(variable), value))
        held = [variable.title for variable in here if isinstance(variable, m.Item) and values[variable.id]]
        flags = [titles.of_variable(each) for each in here if isinstance(each, m.Flag) and values[each.id]]
        self._rows([*rows, ("The party has", ", ".join(held) or "nothing"), ("Flags set", ", ".join(flags) or "none")])
        for clue in _clues_revealed(game):
            self.say("Clue: " + " ".join(text for _, text in CardReader(book).block(clue.body)), "italic")

    def _draw(self, drawn: map_layout.Layout) -> None:
        for line in maps.draw(drawn, self.console.width):
            self.print(line)
        self.print()

    def _travel(self, game: "Game | Engine", everywhere: bool) -> None:
        travel = game.book.board.travel if game.book.board else ()
        if not travel:
            self.say("This book has no travel map.", "yellow")
        for map in travel:
            if everywhere or map_layout.party_is_on(game, map):
                self.print(plain(map.title or spoken(map.id).capitalize(), "bold"))
                self._draw(map_layout.of_travel(game, map))

    def _cards(self, game: "Game | Engine", name: str) -> None:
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


def page_of(game: "Game | Engine") -> m.Page:
    return next(page for page in game.book.pages if page.id == game.page)


def _rules_in_force(game: "Game | Engine") -> list[m.Phrase]:
    """The standing rules of the book, and of its comazone or missions."""
    assert game.book.board is not None
    header = next((setting.value for setting in game.book.board.settings if setting.name == "header"), None)
    standing = [
        *(header.items if isinstance(header, m.Listed) else ()),
        *(feature.phrase for card in map_layout.cards_in_force(game) for feature in card.features),
    ]
    return [phrase for phrase in standing if isinstance(phrase, m.Phrase) and phrase.row.kind == "rule"]


def orders(game: "Game | Engine") -> list[str]:
    """The missions' goals, the page's properties, and every standing rule."""
    cards = map_layout.cards_in_force(game)
    lines = [f"Mission: {card.title}. {goal.name('goal')}" for card in cards if (goal := card.its(v.properties.GOAL))]
    phrases = (*page_of(game).features, *_rules_in_force(game))
    for phrase in sorted(phrases, key=lambda phrase: phrase.row.kind == "rule"):
        if said := wording.sentence(phrase, game.book):
            lines.append(f"Rule: {said}" if phrase.row.kind == "rule" else said)
    return lines


def counter_news(game: "Game | Engine", change: e.Changed) -> str | None:
    """An item's gain has an effect of its own. A counter has none, and players can't see it on the table."""
    counter = game.book.variable_by_id[change.variable]
    if isinstance(counter, m.Counter) and _in_view(game, counter):
        return f"{titles.as_heading(counter)} is now {change.value}."
    return None


def errands(book: m.Book) -> dict[str, str]:
    """Where each mission is, and how long it allows, by its title."""
    return {card.title: _errand(card, book) for card in book.card_by_id.values() if card.kind == "mission"}


def _in_view(game: "Game | Engine", variable: m.Variable) -> bool:
    """Another page's or comazone's own variables would give its story away."""
    book = game.book
    page, owner = variable.id.rpartition(".")[0], book.card_by_id.get(variable.id.rpartition("/")[0])
    if owner and owner.kind in ("comazone", "mission") and owner not in map_layout.cards_in_force(game):
        return False
    if variable.id == builtin(book, "players") and game.question and game.question.kind == "setup":
        return False
    return page in ("", game.page) and is_open(book, variable.id)


def _clues_revealed(game: "Game | Engine") -> list[m.Feature]:
    """Players have no clue cards to keep, so they are read again from here."""
    values = game.values
    prime = game.book.card_by_id.get(str(values.get(builtin(game.book, "prime") or "")))
    clues = prime.having(v.properties.CLUE) if prime else []
    return [clue for number, clue in enumerate(clues, 1) if values.get(f"clue {number} revealed")]


def _errand(mission: m.Card, book: m.Book) -> str:
    facts = (mission.its(row) for row in (v.properties.AT, v.properties.ALLOWANCE))
    return ", ".join(wording.uncapitalized(wording.word(fact, book)).removesuffix(".") for fact in facts if fact)
