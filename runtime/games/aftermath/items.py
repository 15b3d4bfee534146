"""Powering items with batteries, and breaking them."""

from collections.abc import Iterator
from functools import partial

from bookc.runtime import vocabulary as v
from bookc.runtime.games.aftermath import colony
from bookc.runtime.games.aftermath.pieces import Character, ColonyTable
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import carrying, equipment
from bookc.runtime.table.scripting import item_rows
from bookc.runtime.table.scripting.item_effects import heroes_meant
from bookc.runtime.table.state import groups
from bookc.runtime.table.state.book_index import PoweredBlock
from bookc.runtime.table.state.context import ActiveScript, Context, Happening
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Held
from bookc.runtime.table.state.table import Action


def lacking(item: Held, blocks: tuple[PoweredBlock, ...], index: int) -> int:
    """The batteries that one of an item's `powered` blocks still needs."""
    needed = blocks[index].batteries
    if len(blocks) == 1 or not item.powered:
        # Batteries that were put in while the item had one block are the first's.
        return max(0, needed - item.batteries * (index == 0))
    return 0 if item.powered >> index & 1 else needed


def batteries(table: ColonyTable, character: Character) -> Iterator[Action]:
    for item in equipment.items(table, character, True):
        blocks = table.facts(item).powered_blocks
        for index, block in enumerate(blocks):
            if 0 < (needed := lacking(item, blocks, index)) <= colony.level(table, "batteries"):
                which = f": {block.phrase.name('title') or f'power {index + 1}'}" if len(blocks) > 1 else ""
                label = f"Put batteries in {table.name(item)}{which}"
                option = Option(label, "power", None, item.serial, item.card, note=f"takes {needed}")
                yield Action(option, partial(_power, table, character, item, index))


def _power(table: ColonyTable, character: Character, item: Held, index: int) -> Play[None]:
    blocks = table.facts(item).powered_blocks
    needed = lacking(item, blocks, index)
    colony.turn(table, "batteries", -needed)
    if len(blocks) > 1:
        item.powered |= 1 << index | (lacking(item, blocks, 0) == 0)
    item.batteries += needed
    table.say("power", f"{table.name(character)} powers {table.name(item)}.", character, item.card)
    yield from ()


def break_cards(table: ColonyTable, effect: m.Phrase, context: Context) -> Play[None]:
    """With nobody named, a card is broken whoever has it."""
    name, state = effect.name("thing"), table.state
    piles = [*(hero.held for hero in state.heroes), *table.party_cards()]
    piles += [figure.held for figure in (*state.foes, *state.others)]
    named = [*heroes_meant(table, effect, context), *item_rows.holders(table, effect, "who", context)]
    meant = [figure for figure in groups.figures(table) if figure in named]
    if name == "this" and name not in table.index.facts:
        cards = [context.this] if isinstance(context.this, Held) else []
    elif name not in table.index.facts:
        fragile = ([held for held in holder.held if _can_be_repaired(table, held)] for holder in meant)
        cards = [table.draw_from(pile, "loss") for pile in fragile if pile]
    elif effect.get("who"):
        cards = [held for holder in meant for held in [held for held in holder.held if held.card == name][:1]]
    else:
        cards = [held for pile in (*(each.held for each in meant), *piles) for held in pile if held.card == name][:1]
    for held in cards:
        yield from _break(table, held)


def break_items(table: ColonyTable, effect: m.Phrase, context: Context) -> Play[None]:
    for holder in item_rows.holders(table, effect, "who", context):
        for held in item_rows.fitting(table, holder, effect):
            if _can_be_repaired(table, held) and held in holder.held:
                yield from _break(table, held)


def _can_be_repaired(table: ColonyTable, held: Held) -> bool:
    return v.properties.REPAIR in table.facts(held).properties


def _break(table: ColonyTable, held: Held) -> Play[None]:
    holder = next((figure for figure in groups.figures(table) if held in figure.held), None)
    happening = Happening("lose", (held,), (holder,) if holder else (), holder.space if holder else None)
    itself = ActiveScript(table.facts(held).script, holder, held)
    piles = [holder.held] if holder else table.party_cards()
    if not any(held in pile for pile in piles) or not (yield from table.allowed(happening, itself)):
        return
    for pile in (pile for pile in piles if held in pile):
        table.happen(happening, itself)
        pile.remove(held)
        if owner := carrying.owner_of(table, held):
            # A stolen starting item must still go back in the box, or the next game would have two.
            own = table.facts(owner).names(v.properties.STARTS_WITH, "cards").count(held.card)
            left = (each for each in (*owner.held, *table.state.broken) if each.card == held.card and each.starting)
            held.starting = own > len(list(left))
        held.equipped, held.batteries, held.powered, held.taken_from = True, 0, 0, None
        table.state.broken.append(held)
        table.say("lose", f"{table.name(held)} breaks.", holder, held.card)
