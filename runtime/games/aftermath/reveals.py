"""The effects that turn up an action card or an item, or roll a die, outside a test."""

from bookc.runtime import vocabulary as v
from bookc.runtime.games.aftermath import deck, skill_tests
from bookc.runtime.games.aftermath.pieces import CALAMITY, ColonyTable, parts_of
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.table.scripting.hand_rows import show
from bookc.runtime.table.state.attempts import Part
from bookc.runtime.table.state.context import Context, Effect


def _reveal_card(table: ColonyTable, effect: m.Phrase, context: Context) -> None:
    cards = deck.take_from_deck(table, 1)
    table.state.discards += cards
    table.say("reveal", f"The top card is {cards[0]}." if cards else "The action deck is empty.")
    show(context, [Part(CALAMITY, 0, False)] if CALAMITY in cards else parts_of(cards))


def _throw(table: ColonyTable, effect: m.Phrase, context: Context) -> None:
    die = skill_tests.throw(table, effect.name("color"))
    table.say("reveal", f"The {die.color} die shows {die.value}.", number=die.value)
    show(context, [Part(die.color, die.value)])


def _reveal_item(table: ColonyTable, effect: m.Phrase, context: Context) -> None:
    if top := next(iter(table.secrets.items), None):
        table.say("reveal", f"The top item is {table.index.title_of(top)}.", None, top)
    else:
        table.say("none left", "The item deck is empty.")


EFFECTS: dict[Row, Effect] = {
    v.hands.REVEAL_CARD: _reveal_card,
    v.hands.THROW: _throw,
    v.hands.REVEAL_ITEM: _reveal_item,
}
