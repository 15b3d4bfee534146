"""Gaining and losing things: cards, statuses, counters and each game's supplies."""

from bookc.runtime.messages.wording import capitalized
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import copies, enemies, equipment
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.context import ActiveScript, Context, Happening
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.pieces import Figure, Foe, Held, Hero, Other, Token
from bookc.runtime.table.state.table import AnyTable, PageTurned

_MANY_MAY_BE_HELD = ("item", "token")
_MOST_AT_ONCE = 40
"""Of a card whose copies don't run out."""


def gain(table: AnyTable, who: Figure, thing: str, amount: int, context: Context) -> Play[None]:
    index = table.index
    if thing == "this" and thing not in index.facts and context.this:
        thing = context.this.card
    if amount < 1:
        return
    if thing in index.facts:
        for _ in range(min(amount, index.copies.get(thing, _MOST_AT_ONCE))):
            yield from gain_card(table, who, thing)
    else:
        yield from _change(table, who, thing, amount, context)


def lose(table: AnyTable, who: Figure, thing: str, amount: int, context: Context) -> Play[None]:
    this = context.this
    if amount < 1:
        return
    if thing == "this" and thing not in table.index.facts:
        if isinstance(this, Held):
            holder = next((figure for figure in groups.figures(table) if this in figure.held), None)
            yield from lose_card(table, holder, this)
        elif isinstance(this, Token) and this in table.state.tokens:
            table.state.tokens.remove(this)
            table.say("remove", f"{capitalized(table.name(this))} is gone from {table.place(this.space)}.")
        elif isinstance(this, Foe) and this in table.state.foes and table.may_remove(this):
            table.say("remove", f"{table.name(this)} is gone.")
            enemies.remove(table, this)
        elif isinstance(this, Other) and this in table.state.others:
            table.say("remove", f"{table.name(this)} is gone.")
            enemies.dismiss(table, this)
    elif thing in table.index.facts:
        own = [(who, held) for held in who.held if held.card == thing]
        common = [(None, held) for pile in table.party_cards() for held in pile if held.card == thing]
        for holder, held in [*own, *common][:amount]:
            yield from lose_card(table, holder, held)
    else:
        yield from _change(table, who, thing, -amount, context)


def _change(table: AnyTable, who: Figure, thing: str, amount: int, context: Context) -> Play[None]:
    index = table.index
    is_a_counter = isinstance(index.variables.get(thing), m.Counter)
    if is_a_counter and (isinstance(who, Hero) or thing not in map(index.builtins.get, index.game.own_purses)):
        evaluate.change(table, "raise", thing, amount, Context(who, context.this))
    elif isinstance(who, Hero):
        yield from table.change_supply(who, thing, amount)
    else:
        table.say("none left", f"{table.name(who)} is no player, and can't gain or lose {index.title_of(thing)}.")


def gain_card(table: AnyTable, who: Figure, card: str) -> Play[None]:
    kind = table.index.kind(card)
    piles = (who.held, *table.party_cards())
    if kind not in _MANY_MAY_BE_HELD and any(held.card == card for pile in piles for held in pile):
        return
    if held := copies.new_copy(table, card, who):
        yield from receive(table, who, held)
    else:
        table.say("none left", f"There is no {table.index.title_of(card)} left.", who, card)


def receive(table: AnyTable, who: Figure, held: Held) -> Play[None]:
    """For a copy that has left its supply or deck."""
    happening = Happening("gain", (held,), (who,), who.space)
    table.state.loose.append(held)
    try:
        allowed = yield from table.allowed(happening, ActiveScript(table.facts(held).script, who, held))
    except PageTurned:
        table.state.loose.remove(held)
        copies.release(table, held)
        raise
    table.state.loose.remove(held)
    if not allowed or who not in groups.figures(table):
        copies.release(table, held)
        return
    holder: Figure | None = who
    if table.stow(held):
        owner = next((hero for hero in table.state.heroes if held in hero.held), None)
        table.say("gain", f"{table.name(owner) if owner else 'The party'} gains {table.name(held)}.", owner, held.card)
        holder = owner or who
    elif equipment.is_item(table, held) and isinstance(who, Hero):
        table.say("gain", f"{table.name(who)} gains {table.name(held)}.", who, held.card)
        holder = yield from equipment.place_gained(table, who, held)
    else:
        who.held.append(held)
        verb = "is now" if table.index.kind(held.card) == "status" else "gains"
        table.say("gain", f"{table.name(who)} {verb} {table.name(held)}.", who, held.card)
    if holder:
        happening.by = (holder,)
        # A card that is now in play as the party's hears of it there, and mustn't hear twice.
        is_heard = any(source.this is held and source.bearer is None for source in _party_sources(table))
        table.happen(happening, *([] if is_heard else [ActiveScript(table.facts(held).script, holder, held)]))


def _party_sources(table: AnyTable) -> list[ActiveScript]:
    return [*table.sources(), *(ActiveScript(table.facts(held).script, None, held) for held in table.state.shared)]


def lose_card(table: AnyTable, holder: Figure | None, held: Held) -> Play[None]:
    happening = Happening("lose", (held,), (holder,) if holder else (), holder.space if holder else None)
    itself = ActiveScript(table.facts(held).script, holder, held)
    piles = [holder.held] if holder else table.party_cards()
    if not any(held in pile for pile in piles) or not (yield from table.allowed(happening, itself)):
        return
    for pile in (pile for pile in piles if held in pile):
        table.happen(happening, itself)
        pile.remove(held)
        copies.release(table, held)
        table.released(held)
        verb = "is no longer" if table.index.kind(held.card) == "status" else "loses"
        table.say(
            "lose", f"{table.name(holder) if holder else 'The party'} {verb} {table.name(held)}.", holder, held.card
        )
