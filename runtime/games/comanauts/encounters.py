"""Hostiles and inner demons coming into play, and the Prime's fall."""

from bookc.runtime import vocabulary as v
from bookc.runtime.games.comanauts.pieces import Avatar, DreamTable
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.table.rules import enemies
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state.book_index import encounter_key
from bookc.runtime.table.state.context import Context, Happening
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.occurrences import Occurrence
from bookc.runtime.table.state.pieces import Foe
from bookc.runtime.text import bare, fold


def is_prime(table: DreamTable, card: str) -> bool:
    return card == table.story.memory.values[table.index.builtins["prime"]]


def encounter(table: DreamTable, effect: m.Phrase, context: Context) -> None:
    if table.terrain.map is None:
        return
    serial, foes, cards = enemies.begin(table, encounter_key(effect), context), table.state.foes, list[str]()
    for enemy, tag, count in enemies.forces(table, effect, context):
        for _ in range(count):
            pool = enemies.of_type(table, tag) if tag else [enemy]
            if pool and table.take_card(card := table.draw_from(pool, "enemy")):
                cards.append(card)
    if (demon := effect.name("demon")) and not any(foe.card == demon for foe in foes):
        cards.append(demon)
    table.shuffle(cards, "slot")
    for card in cards:
        slot = enemies.free_slot(table)
        if slot is None and card == demon:
            slot = enemies.displace(table, [foe for foe in foes if table.index.kind(foe.card) == "enemy"])
        if slot is not None:
            _enter(table, card, slot, serial)
        elif card != demon:
            table.put_back(card)
    enemies.deploy(table, effect, context)


def _enter(table: DreamTable, card: str, slot: int, encounter: int) -> Foe:
    life = table.players if is_prime(table, card) else table.index.facts[card].number(v.properties.LIFE, otherwise=1)
    return enemies.enter(table, card, slot, encounter, life)


def return_a_hostile(table: DreamTable) -> Play[None]:
    state = table.state
    if not state.fallen or not state.foes or state.returned_in == state.turns or not table.story.hostile:
        return
    cards, slot = [card for card in dict.fromkeys(state.fallen) if table.secrets.supply[card]], enemies.free_slot(table)
    if cards and slot is not None and len(state.threat) > table.enemy_cards:
        choices = [(Option(table.index.title_of(card), "return", card=card), card) for card in cards]
        card = yield from table.ask("returning", "Which hostile returns?", choices)
        space = yield from _where_it_returns(table, card)
        state.fallen.remove(card)
        state.returned_in = state.turns
        table.take_card(card)
        foe = _enter(table, card, slot, 0)
        if space:
            foe.space = space
            table.say("enter", f"{table.name(foe)} appears at {table.place(space)}.", None, card)
        enemies.deploy(table)


def _where_it_returns(table: DreamTable, card: str) -> Play[str | None]:
    """The emptiest enemy start is offered first. None if the map has none."""
    starts = sorted(table.terrain.marked("enemies"), key=[foe.space for foe in table.state.foes].count)
    if not starts:
        return None
    choices, title = [(table.option_at(space, "return"), space) for space in starts], table.index.title_of(card)
    about = Option(title, "return", card=card)
    return (yield from table.ask("enemy_start", f"Where does {title} return?", choices, None, about))


def must_be_defeated(table: DreamTable, card: str) -> bool:
    """The story won't end a demon's encounter before its defeat, unless the page has a `remove` for it."""
    undefeated = hidden_id(f"{card} undefeated")
    if table.index.kind(card) != "demon" or not table.story.memory.values.get(undefeated):
        return False
    cleared = table.index.offers[table.story.page.id].get("cleared", ())
    return any(offer.condition and undefeated in tree.variables_in(offer.condition) for offer, _ in cleared)


def admit_a_waiting_demon(table: DreamTable) -> bool:
    """One that found every slot taken by other demons comes when they are gone."""
    state = table.state
    if state.foes or not state.encounters:
        return False
    demon = next((card for card in table.index.of_kind("demon") if must_be_defeated(table, card)), None)
    if demon:
        _enter(table, demon, 0, state.encounters[-1].serial)
        enemies.deploy(table)
    return demon is not None


def win(table: DreamTable, prime: Foe, victor: Avatar) -> Play[None]:
    """Nothing that the last blow set off can still lose the game."""
    defeat, label = Happening("defeat", (prime,), (victor,), prime.space), f"defeat {fold(bare(prime.card))}"

    def report() -> Play[None]:
        for offer, _ in reporting.offered(table, "defeat"):
            if offer.label == label:
                yield from reporting.report(table, offer, Occurrence(defeat))

    table.due.clear()
    table.due.append(report)
    if table.story.at_the_table:
        yield from table.run_due()
