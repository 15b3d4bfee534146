"""What the campaign hands out or takes away for good: discoveries, abilities, influence and banished cards."""

from bookc.runtime import vocabulary as v
from bookc.runtime.games.aftermath import encounters
from bookc.runtime.games.aftermath.pieces import Character, ColonyTable
from bookc.runtime.messages import events as e
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import copies, equipment, inventory
from bookc.runtime.table.scripting import effects
from bookc.runtime.table.state import evaluate
from bookc.runtime.table.state.context import Context, Happening
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.pieces import Figure, Held

PERSONAL = ("ability", "influence")
"""The kinds of card that belong to a character, whoever gains them."""


def gain(table: ColonyTable, effect: m.Phrase, context: Context) -> Play[None]:
    if table.index.kind(effect.name("thing")) == "discovery":
        yield from discover(table, effect, context)
    else:
        yield from effects.EFFECTS[effect.row](table, effect, context) or ()


def lose(table: ColonyTable, effect: m.Phrase, context: Context) -> Play[None]:
    card, state = effect.name("thing"), table.state
    if table.index.kind(card) in PERSONAL and not effect.get("who"):
        yield from _revoke(table, card)
    elif table.index.kind(card) != "discovery" or card in state.discovered:
        state.discovered = [other for other in state.discovered if other != card]
        yield from effects.EFFECTS[effect.row](table, effect, context) or ()


def discover(table: ColonyTable, effect: m.Phrase, context: Context) -> Play[None]:
    yield from _retrieve(table, effect.name("discovery") or effect.name("thing"), context)


def catch_up(table: ColonyTable) -> Play[None]:
    """Retrieves the discoveries that the story has without having made them, as when play starts in the middle."""
    for id in table.index.of_kind("discovery"):
        if table.story.memory.values[id]:
            yield from _retrieve(table, id, Context())


def _retrieve(table: ColonyTable, id: str, context: Context) -> Play[None]:
    state, index = table.state, table.index
    if id in state.discovered:
        return
    state.discovered.append(id)
    state.banished = [card for card in state.banished if card != id]
    table.say("discover", f"Discovered: {index.title_of(id)}.", None, id)
    for paragraph in index.facts[id].card.text:
        if isinstance(paragraph, m.Prose):
            evaluate.read_aloud(table, paragraph, context)
    _tell_cards(table, "gain", id)
    if id in state.unpacked:
        return
    deck = encounters.all_encounter_cards(table)
    state.unpacked.append(id)
    state.added_encounters += (encounters.all_encounter_cards(table) - deck).elements()
    for adds in (v.properties.ADDS_ENEMIES, v.properties.ADDS_ENCOUNTERS):
        if said := index.facts[id].properties.get(adds):
            table.say("discover", wording.sentence(said, table.book), None, id)
    for thing in index.facts[id].names(v.properties.GIVES, "cards"):
        if index.is_the_storys(thing):
            continue
        if index.kind(thing) == "item":
            set_aside, table.secrets.supply[thing] = table.secrets.supply[thing], 0
            table.secrets.items += [thing] * set_aside
            table.say("gain", f"{index.title_of(thing)} goes under the item deck.", None, thing)
        else:
            yield from inventory.gain(table, table.active, thing, 1, context)


def _tell_cards(table: ColonyTable, event: str, card: str) -> None:
    table.happen(Happening(event, (Held(card, 0),), (table.active,), table.active.space))


def owners(table: ColonyTable, card: str) -> list[Character] | None:
    """Those in play whom an ability or an influence card is for; None if it is for anyone."""
    index, heroes = table.index, table.state.heroes
    if index.kind(card) == "influence":
        is_owned = any(
            index.facts[id].name(v.properties.INFLUENCE, "card") == card for id in index.of_kind("character")
        )
        return (
            [hero for hero in heroes if table.facts(hero).name(v.properties.INFLUENCE, "card") == card]
            if is_owned
            else None
        )
    wanted = index.facts[card].name(v.properties.CLASS)
    return [hero for hero in heroes if table.facts(hero).name(v.properties.CLASS) == wanted] if wanted else None


def _copies(table: ColonyTable, card: str) -> list[tuple[Character, Held]]:
    return [(hero, held) for hero in table.state.heroes for held in hero.held if held.card == card]


def _are_all_out(table: ColonyTable, card: str) -> bool:
    return len(_copies(table, card)) >= table.index.facts[card].number(v.properties.COPIES, otherwise=1)


def has_run_out(table: ColonyTable, card: str) -> bool:
    """For the kinds of card whose copies the supply doesn't count."""
    state, kind = table.state, table.index.kind(card)
    if kind in PERSONAL and (card in state.granted or _are_all_out(table, card)):
        return True
    return card in state.banished or (kind == "vehicle" and any(held.card == card for held in state.broken))


def grant(table: ColonyTable, held: Held) -> bool:
    """Gives a card to its owners, if it has any. It stays granted while they sit a game out."""
    heroes = owners(table, held.card)
    if heroes is None:
        return False
    if held.card not in table.state.granted:
        table.state.granted.append(held.card)
    for hero in heroes:
        if not any(own.card == held.card for own in hero.held) and not _are_all_out(table, held.card):
            hero.held.append(held)
            held = Held(held.card, table.serial(), counted=False)
    return True


def remember(table: ColonyTable) -> None:
    """As a game ends, notes the cards that have no owner but whoever gained them."""
    for hero in table.state.heroes:
        gained = [held.card for held in hero.held if table.index.kind(held.card) in PERSONAL and not held.starting]
        if own := [card for card in gained if owners(table, card) is None]:
            table.state.learned[hero.card] = own


def hand_back(table: ColonyTable, granted: list[str]) -> None:
    """As a game begins, gives the characters what earlier games did."""
    for hero in table.state.heroes:
        cards = table.state.learned.pop(hero.card, [])
        hero.held += [Held(card, table.serial(), counted=False) for card in cards]
    for card in granted:
        grant(table, Held(card, table.serial(), counted=False))


def _revoke(table: ColonyTable, card: str) -> Play[None]:
    """Also from the characters who are sitting this game out."""
    state = table.state
    for hero, held in _copies(table, card):
        yield from inventory.lose_card(table, hero, held)
    if not _copies(table, card):
        state.granted = [other for other in state.granted if other != card]
        state.learned = {hero: [other for other in cards if other != card] for hero, cards in state.learned.items()}


def banish(table: ColonyTable, effect: m.Phrase, context: Context) -> Play[None]:
    state, index, card = table.state, table.index, effect.name("thing")
    if card == "this" and card not in index.facts and isinstance(context.this, Held):
        card = context.this.card
    if card == "random_item" and card not in index.facts and (items := equipment.items(table, table.active)):
        card = table.draw_from(items, "loss").card
    if card not in index.facts:
        if not index.is_the_storys(card):
            yield from inventory.lose(table, table.active, card, 1, context)
        return
    was_had = table.events[-1:] == [e.Changed(card, False)]  # The story has just taken away one of its own.
    table.say("banish", f"{index.title_of(card)} is banished.", None, card)
    if index.kind(card) in PERSONAL:
        yield from _revoke(table, card)
    elif index.is_the_storys(card):
        state.discovered = [other for other in state.discovered if other != card]
        if was_had:
            _tell_cards(table, "lose", card)
    elif not (yield from _give_up_a_copy(table, card, context)):
        return
    if table.take_card(card) if card in index.copies else card not in state.banished:
        state.banished.append(card)


def _give_up_a_copy(table: ColonyTable, card: str, context: Context) -> Play[bool]:
    """The one that is nearest to hand, if any is out. False if a trigger keeps it."""
    piles: list[tuple[Figure | None, list[Held]]] = [(hero, hero.held) for hero in table.state.heroes]
    piles += [(None, pile) for pile in table.party_cards()]
    piles += [(figure, figure.held) for figure in (*table.state.foes, *table.state.others)]
    out = [(holder, pile, held) for holder, pile in piles for held in pile if held.card == card]
    if out:
        holder, pile, held = min(out, key=lambda copy: (copy[2] is not context.this, copy[0] is not table.active))
        yield from inventory.lose_card(table, holder, held)
        return held not in pile
    for held in [held for held in table.state.broken if held.card == card][:1]:
        table.state.broken.remove(held)
        copies.release(table, held)
    return True
