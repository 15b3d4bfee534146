"""Items that an enemy or a figure has taken from a player, and tokens that a figure has picked up."""

from bookc.runtime import vocabulary as v
from bookc.runtime.table.rules import equipment, inventory
from bookc.runtime.table.state import groups
from bookc.runtime.table.state.context import ActiveScript, Context, Happening
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.pieces import Figure, Held, Hero, Token
from bookc.runtime.table.state.table import AnyTable


def steal(table: AnyTable, thief: Figure, owner: Hero, item: Held) -> Play[None]:
    """It is packed, so that its rules don't work for the thief."""
    happening = Happening("lose", (item,), (owner,), owner.space)
    itself = ActiveScript(table.facts(item).script, owner, item)
    if (yield from table.allowed(happening, itself)) and item in owner.held and thief in groups.figures(table):
        table.happen(happening, itself)
        owner.held.remove(item)
        equipment.pack(item)
        item.taken_from, item.starting = owner.serial, False
        thief.held.append(item)
        table.say("lose", f"{table.name(thief)} takes {table.name(item)} from {table.name(owner)}.", owner, item.card)


def give_back(table: AnyTable, holder: Figure, items: list[Held], to: Hero | None = None) -> Play[int]:
    """Gives how many. An item that was taken from nobody goes only to someone named."""
    given = 0
    for item in items:
        if (receiver := to or owner_of(table, item)) and item in holder.held:
            holder.held.remove(item)
            item.taken_from = None
            given += 1
            yield from inventory.receive(table, receiver, item)
    return given


def owner_of(table: AnyTable, item: Held) -> Hero | None:
    """Of a stolen item."""
    return next((hero for hero in table.state.heroes if hero.serial == item.taken_from), None)


def pick_up(table: AnyTable, figure: Figure, name: str, context: Context) -> int:
    """Gives how many. The story's own tokens stay where the story put them."""
    there = [token for token in table.state.tokens if token.space == figure.space]
    tokens = [token for token in there if groups.is_called(table, token, name, context)]
    for token in tokens:
        table.state.tokens.remove(token)
        figure.carried.append(token)
        table.say("remove", f"{table.name(figure)} picks up {table.name(token)} at {table.place(token.space)}.", figure)
    return len(tokens)


def picks_up(table: AnyTable, piece: Figure | Token) -> bool:
    return isinstance(piece, Figure) and v.hands.PICKS_UP in table.facts(piece).properties


def pick_up_on_entering(table: AnyTable, figure: Figure) -> None:
    if said := table.facts(figure).properties.get(v.hands.PICKS_UP):
        pick_up(table, figure, said.name("tokens"), Context(figure, figure))


def drop(table: AnyTable, figure: Figure, tokens: list[Token]) -> None:
    """A figure that is off the map keeps them."""
    for token in list(tokens) if figure.space else ():
        figure.carried.remove(token)
        token.space = figure.space or token.space
        table.state.tokens.append(token)
        table.say("place", f"{table.name(figure)} drops {table.name(token)} at {table.place(token.space)}.", figure)


def let_go(table: AnyTable, figure: Figure) -> Play[None]:
    """As it is defeated."""
    drop(table, figure, figure.carried)
    if not isinstance(figure, Hero):
        yield from give_back(table, figure, equipment.items(table, figure))
