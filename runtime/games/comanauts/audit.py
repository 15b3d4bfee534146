"""Counts the dice, vital signs and avatars, and makes a save's fit a book that has been edited since."""

from collections import Counter
from collections.abc import Iterator

from bookc.runtime.games.comanauts import bag, vitals
from bookc.runtime.games.comanauts.pieces import ATTRIBUTE_OF, CRITICAL, FLATLINE, STABLE, DreamTable
from bookc.runtime.table.state.book_index import STAND_IN

_SETTING_OF = {FLATLINE: "flatline_signs", STABLE: "stable_signs", CRITICAL: "critical_signs"}
_FACES = tuple("123456")


def miscounts(table: DreamTable) -> Iterator[str]:
    if not table.state.heroes:
        return
    for what, add_up in (("dice", _dice_add_up), ("vital signs", _signs_add_up), ("avatars", _avatars_add_up)):
        if not add_up(table):
            yield f"the {what} don't add up"


def _dice_add_up(table: DreamTable) -> bool:
    can_be_stored = all(avatar.stored is None or avatar.stored in ATTRIBUTE_OF for avatar in table.state.heroes)
    were_rolled = all(each.partition(" ")[2] in _FACES for each in table.state.aside)
    return can_be_stored and were_rolled and Counter(bag.dice_in_play(table)) == +bag.all_dice(table)


def _signs_add_up(table: DreamTable) -> bool:
    dealt = Counter({sign: table.setting(setting) for sign, setting in _SETTING_OF.items()})
    return Counter([*table.state.signs, *table.secrets.signs]) == +dealt


def _avatars_add_up(table: DreamTable) -> bool:
    heroes, reserves = table.state.heroes, table.secrets.reserves
    cards = [*(avatar.card for avatar in heroes), *(card for pile in reserves for card in pile)]
    real = [card for card in cards if card != STAND_IN]
    return len(reserves) >= len(heroes) and len(set(real)) == len(real)


def mend(table: DreamTable) -> Iterator[str]:
    state, secrets, kind = table.state, table.secrets, table.index.kind
    for avatar in state.heroes:
        avatar.sheet = avatar.sheet if kind(avatar.sheet or "") == "sheet" else None
    secrets.reserves = [[card if kind(card) == "avatar" else STAND_IN for card in pile] for pile in secrets.reserves]
    state.fallen = [card for card in state.fallen if kind(card) == "enemy"]
    state.child = state.child if state.child in table.terrain.spaces else None
    if state.heroes and not _dice_add_up(table):
        for avatar in state.heroes:
            avatar.hand, avatar.stored = [], None
        state.discards, state.threat, state.rolling, state.task, state.child_die = [], [], [], None, 0
        state.aside = []
        secrets.bag = list(bag.all_dice(table).elements())
        yield "The book's dice aren't those of this save, so they are all back in the bag."
    if state.heroes and not _signs_add_up(table):
        stacked = vitals.stack_signs(table)
        shown = min(len(state.signs), stacked.index(FLATLINE) if FLATLINE in stacked else len(stacked))
        state.signs, secrets.signs = stacked[:shown], stacked[shown:]
        yield "The book's vital signs aren't those of this save, so they have been dealt again."
