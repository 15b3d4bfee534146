"""Vital signs, the Morass and the three ways to lose."""

from bookc.runtime import vocabulary as v
from bookc.runtime.games.comanauts.pieces import CRITICAL, FLATLINE, STABLE, Avatar, DreamTable
from bookc.runtime.table.rules import copies, equipment, inventory
from bookc.runtime.table.state.context import Context, Happening
from bookc.runtime.table.state.decisions import Play

_STABLE_AT_THE_BOTTOM = 2
LOSSES = {
    "flatline": "The vital signs are flat.",
    "last avatar": "A player has lost their last avatar.",
    "morass": "Every avatar is in the Morass.",
}


class Lost(Exception):
    """Stops whatever was happening: a loss takes effect at once."""


def stack_signs(table: DreamTable) -> list[str]:
    stable = table.setting("stable_signs")
    low = min(stable, _STABLE_AT_THE_BOTTOM)
    bottom = [FLATLINE] * table.setting("flatline_signs") + [STABLE] * low
    top = [CRITICAL] * table.setting("critical_signs") + [STABLE] * (stable - low)
    table.shuffle(bottom, "sign")
    table.shuffle(top, "sign")
    return top + bottom


def reveal_sign(table: DreamTable) -> None:
    state = table.state
    if not table.secrets.signs:
        return
    sign = table.secrets.signs.pop(0)
    state.signs.append(sign)
    table.say("sign", f"Vital sign {len(state.signs)}: {sign}.", None, sign, len(state.signs))
    if sign == FLATLINE:
        lose(table, "flatline")
    elif sign == CRITICAL:
        # Only a trigger that says `repeat` hears of any but the first.
        table.happen(Happening("critical", number=1 + state.critical_here))
        state.critical_here = True


def lose(table: DreamTable, cause: str) -> None:
    """The story can hear of a loss only on a map. If it hasn't been on one lately, `attend` tells it at the next."""
    if table.state.loss is None:
        table.state.loss = cause
        table.say("loss", LOSSES[cause], None, cause)
    if table.last_table:
        raise Lost


def enter_morass(table: DreamTable, avatar: Avatar) -> Play[None]:
    avatar.down, avatar.space, avatar.suspicious = True, None, False
    table.state.discards += [*avatar.hand, *([avatar.stored] if avatar.stored else [])]
    avatar.hand, avatar.stored = [], None
    for held in [held for held in avatar.held if held.starting or table.index.kind(held.card) == "status"]:
        avatar.held.remove(held)
        copies.release(table, held)
    reveal_sign(table)
    reserves = table.secrets.reserves[avatar.serial]
    if not reserves:
        lose(table, "last avatar")
        return
    if not table.standing:
        lose(table, "morass")
    avatar.card = reserves.pop(0)
    table.say("avatar", f"{table.name(avatar)} waits in the Morass.", avatar, avatar.card)
    yield from outfit(table, avatar)


def outfit(table: DreamTable, avatar: Avatar) -> Play[None]:
    avatar.wounds = 0
    for card in table.facts(avatar).names(v.properties.STARTS_WITH, "cards"):
        if table.index.is_the_storys(card):
            continue
        if card in table.index.facts:
            yield from equipment.start_with(table, avatar, card)
        elif card in table.index.table_keeps:
            yield from inventory.gain(table, avatar, card, 1, Context())
    yield from equipment.shed(table, avatar)


def update_suspicion(table: DreamTable, avatar: Avatar) -> None:
    here = table.story.memory.values[table.index.builtins["comazone"]]
    avatar.suspicious = here in table.facts(avatar).names(v.properties.SUSPICIOUS, "comazones")
    if avatar.suspicious:
        table.say("suspicious", f"{table.name(avatar)} is suspicious here.", avatar)
