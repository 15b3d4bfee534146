"""The rows of the vocabulary that Comanauts plays in its own way."""

from bookc.runtime import vocabulary as v
from bookc.runtime.games.comanauts import bag, encounters, vitals
from bookc.runtime.games.comanauts.pieces import Avatar, DreamTable
from bookc.runtime.model import book as m
from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.model.row import Row
from bookc.runtime.table.rules import inventory
from bookc.runtime.table.scripting import hand_rows, item_effects, roll_rows
from bookc.runtime.table.scripting.effects import announce
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.book_index import STAND_IN
from bookc.runtime.table.state.context import Context, Effect, Query
from bookc.runtime.table.state.decisions import Option, Play


def _set_up(table: DreamTable, effect: m.Phrase, context: Context) -> Play[None]:
    index, secrets, seats = table.index, table.secrets, range(table.players)
    table.clear()
    secrets.bag = list(bag.all_dice(table).elements())
    secrets.signs = vitals.stack_signs(table)
    avatars, sheets, reserve = index.of_kind("avatar"), index.of_kind("sheet"), table.setting("reserve_avatars")
    avatars += [STAND_IN] * (len(seats) * (reserve + 1) - len(avatars))
    table.shuffle(sheets, "sheet")
    table.shuffle(avatars, "avatar")
    # With too few to go round, the real ones are played first.
    avatars.sort(key=lambda card: card != STAND_IN)
    secrets.reserves = [[avatars.pop(0) for _ in range(reserve)][::-1] for _ in seats]
    for seat in seats:
        choices = [(Option(index.title_of(card), "avatar", card=card), card) for card in sorted(set(avatars))]
        card = yield from table.ask("avatar", f"Player {seat + 1}: who will you be?", choices)
        avatars.remove(card)
        sheet = sheets[seat % len(sheets)] if sheets else None
        avatar = Avatar(card=card, serial=seat, sheet=sheet, clarity=table.setting("starting_clarity"))
        table.state.heroes.append(avatar)
        role = f", as {index.title_of(sheet)}," if sheet else ""
        table.say("avatar", f"Player {seat + 1}{role} is {table.name(avatar)}.", avatar, card)
        yield from vitals.outfit(table, avatar)


def _enter(table: DreamTable, effect: m.Phrase, context: Context) -> None:
    state, zone = table.state, effect.name("comazone")
    table.say("comazone", f"You enter {table.index.title_of(zone)}.", None, zone)
    evaluate.expire(table, "comazone")
    bag.rebag_all_but_stored(table)
    for avatar in state.heroes:
        vitals.update_suspicion(table, avatar)
    if state.turns:
        state.bookkeeper = (state.bookkeeper + 1) % len(state.heroes)


def nexus(table: DreamTable) -> list[str]:
    values = table.story.memory.values
    return [zone for zone in table.index.of_kind("comazone") if values.get(hidden_id(f"{zone} in the Nexus"))]


def _reveal_clue(table: DreamTable, effect: m.Phrase, context: Context) -> None:
    table.state.clues += 1
    table.say("clue", "A clue is revealed.", None, number=table.state.clues)
    table.state.totems_owed += 1


def grant_totem(table: DreamTable) -> Play[None]:
    """After the clue has been read, as the clue is what the choice goes by."""
    index = table.index
    table.state.totems_owed -= 1
    zones = {index.facts[zone].name(v.properties.TOTEM): zone for zone in nexus(table)}
    choices = [
        (Option(index.title_of(totem), "totem", card=totem, note=f"of {index.title_of(zone)}"), totem)
        for totem, zone in zones.items()
        if table.secrets.supply.get(totem)
    ]
    if choices and table.standing:
        taker = table.standing[0] if table.active.down else table.active
        yield from inventory.gain_card(
            table, taker, (yield from table.ask("totem", "Take which totem?", choices, taker))
        )


def _is_suspicious(table: DreamTable, query: m.Phrase, context: Context) -> bool:
    return any(
        isinstance(who, Avatar) and who.suspicious for who in groups.select(table, query.phrases("who")[0], context)
    )


def _default_statuses(table: DreamTable, effect: m.Phrase, context: Context) -> list[tuple[Avatar, str]]:
    meant, index = item_effects.heroes_meant(table, effect, context), table.index
    return [
        (avatar, card)
        for avatar in table.standing
        if avatar in meant and avatar.sheet
        for card in index.facts[avatar.sheet].names(v.properties.STARTS_WITH, "cards")
        if index.kind(card) == "status"
    ]


def _switch_default_status(table: DreamTable, effect: m.Phrase, context: Context) -> Play[None]:
    switch = inventory.gain if effect.row is v.effects.ACTIVATE else inventory.lose
    for avatar, status in _default_statuses(table, effect, context):
        if not avatar.down:
            yield from switch(table, avatar, status, 1, context)


def _has_default_status(table: DreamTable, query: m.Phrase, context: Context) -> bool:
    return any(groups.carries(table, avatar, status) for avatar, status in _default_statuses(table, query, context))


EFFECTS: dict[Row, Effect] = {
    **roll_rows.EFFECTS,
    **hand_rows.EFFECTS,
    **item_effects.EFFECTS,
    v.effects.ACTIVATE: _switch_default_status,
    v.effects.DEACTIVATE: _switch_default_status,
    v.directions.SET_UP: _set_up,
    v.directions.ENTER: _enter,
    v.effects.ENCOUNTER: encounters.encounter,
    v.effects.ENCOUNTER_DEMON: encounters.encounter,
    v.effects.REVEAL_CLUE: _reveal_clue,
    v.effects.REVEAL_VITAL_SIGN: lambda table, effect, context: vitals.reveal_sign(table),
    **dict.fromkeys(
        (
            v.directions.SPEND_INSIGHT,
            v.directions.IN_NEXUS,
            v.directions.PRIME,
            v.directions.NOT_PRIME,
            v.directions.STICKER,
        ),
        announce,
    ),
}
QUERIES: dict[Row, Query] = {
    **roll_rows.QUERIES,
    **hand_rows.QUERIES,
    v.queries.DEFAULT_STATUS: _has_default_status,
    v.queries.SUSPICIOUS: _is_suspicious,
    v.queries.INNER_CHILD_DIE: lambda table, query, context: table.state.child_die,
}
