"""Checks that a table is sound, and mends one that was saved before its book was edited."""

from collections import Counter
from collections.abc import Iterator

from bookc.runtime.errors import FormatError
from bookc.runtime.messages import notices
from bookc.runtime.model import book as m
from bookc.runtime.persistence.dropped_variables import lost_with
from bookc.runtime.persistence.restoring import nearest_value
from bookc.runtime.table.rules import equipment, movement
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.book_index import STAND_IN
from bookc.runtime.table.state.pieces import Encounter, Held
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.vocabulary.geometry import BORDERS

_BORDERS = tuple(BORDERS.split("|"))
_NEVER_HELD = ("", "enemy", "demon", "avatar", "character", "mission", "comazone", "encounter", "figure", "border")
_BETWEEN_GAMES, _SETUP = m.BETWEEN_GAMES


def faults(table: AnyTable) -> list[str]:
    """Empty at every decision of every game."""
    state, found = table.state, [*_damage(table), *table.miscounts()]
    if state.games:
        counted = _out_of_the_supply(table) + Counter(table.secrets.supply)
        cards = sorted((counted - Counter(table.index.copies)) | (Counter(table.index.copies) - counted))
        found += [f"the copies of `{card}` don't add up" for card in cards]
    if any(equipment.overfull(table, equipment.items(table, hero, True)) for hero in state.heroes):
        found.append("more is equipped than fits")
    if table.enemy_cards > table.setting("enemy_slots"):
        found.append("there are more enemies than slots")
    return found


def _damage(table: AnyTable) -> Iterator[str]:
    """What no edit to a book can bring about."""
    state = table.state
    seats = range(len(state.heroes))
    if [hero.serial for hero in state.heroes] != list(seats) or not {state.active, state.bookkeeper} <= {0, *seats}:
        yield "the seats are out of order"
    if len(seats) > table.index.game.players[-1]:
        yield "there are too many seats"
    if state.games < 0 or (seats and not state.games) or (not seats and table.story.page.id != _SETUP):
        yield "the game was never set up"
    if any(figure.wounds < 0 for figure in groups.figures(table)) or any(foe.slot < 0 for foe in state.foes):
        yield "a figure's wounds or slot are below 0"


def _piles(table: AnyTable) -> tuple[list[Held], ...]:
    return (*(figure.held for figure in groups.figures(table)), *table.party_cards(), table.state.loose)


def _out_of_the_supply(table: AnyTable) -> Counter[str]:
    in_slots = {(foe.slot, foe.card) for foe in table.state.foes if foe.card in table.index.copies}
    held = (held.card for pile in _piles(table) for held in pile if held.counted)
    return Counter([*held, *(card for _, card in in_slots), *table.cards_elsewhere()])


def mend(table: AnyTable) -> Iterator[str]:
    """Says what edits have cost, beyond what renaming.py has said. Raises FormatError for what they can't explain."""
    for damage in _damage(table):
        raise FormatError(f"this save is damaged: {damage}")
    yield from _drop_unknown_cards(table)
    yield from _fit_slots(table)
    yield from _fit_variables(table)
    yield from table.mend()
    if table.state.games:
        yield from _recount(table)
        yield from _fit_map(table) if table.terrain.map else _clear_map(table)


def _drop_unknown_cards(table: AnyTable) -> Iterator[str]:
    state, index, kind = table.state, table.index, table.index.kind
    gone = {hero.card for hero in state.heroes if kind(hero.card) != kind(STAND_IN)}
    for hero in state.heroes:
        hero.card = STAND_IN if hero.card in gone else hero.card
    strangers = {foe.card for foe in state.foes if kind(foe.card) not in ("enemy", "demon")}
    state.foes = [foe for foe in state.foes if foe.card not in strangers]
    strangers |= {other.card for other in state.others if kind(other.card) != "figure"}
    state.others = [other for other in state.others if other.card not in strangers]
    for pile in _piles(table):
        lost = {held.card for held in pile if kind(held.card) in _NEVER_HELD or index.is_the_storys(held.card)}
        pile[:], gone = [held for held in pile if held.card not in lost], gone | lost
        for held in pile:
            held.counted &= held.card in index.copies
            held.equipped |= not equipment.is_item(table, held)
    heaps = (state.tokens, *(figure.carried for figure in groups.figures(table)))
    tokens = {t.card for heap in heaps for t in heap if kind(t.card) != "token" and t.card not in index.game.tokens}
    for heap in heaps:
        heap[:] = [token for token in heap if token.card not in tokens]
    yield from changed_cards(table, gone | strangers | tokens)
    for encounter in [encounter for encounter in state.encounters if encounter.key not in index.encounters]:
        encounter.key = ""
        yield f"The encounter has been rewritten, so it goes on without its own rules and loot. {notices.ANY_RENAME}"


def changed_cards(table: AnyTable, removed: set[str]) -> Iterator[str]:
    for card in sorted(removed & table.index.facts.keys()):
        yield f"The book has made another kind of card of `{notices.written(card)}`, so it has left play."


def _fit_slots(table: AnyTable) -> Iterator[str]:
    state = table.state
    for foe in [foe for foe in state.foes if foe.slot >= table.setting("enemy_slots")]:
        state.foes.remove(foe)
        yield f"The book has fewer enemy slots than this save, so {table.name(foe)} is gone."
    for hero in state.heroes:
        while equipment.overfull(table, worn := equipment.items(table, hero, True)):
            equipment.pack(worn[-1])
            yield f"{table.name(hero)} no longer has a slot for {table.name(worn[-1])}, and takes it off."


def _fit_variables(table: AnyTable) -> Iterator[str]:
    index, kept = table.index, dict[str, bool | int | str]()
    for key, value in table.state.values.items():
        id = key.partition("#")[0]
        if id not in index.variables:
            yield lost_with(table.book, id, notices.undeclared(id, value))
        elif id not in index.table_keeps or id in index.facts:
            yield notices.afresh(id, value)
        else:
            nearest = nearest_value(index.variables[id], value)
            if nearest is not None:
                kept[key] = nearest
            if nearest != value:
                yield notices.disallowed(id, value, nearest)
    table.state.values = kept


def _fit_map(table: AnyTable) -> Iterator[str]:
    state, spaces, start = table.state, table.terrain.spaces, movement.starts(table)[0]
    state.borders = {key: kind for key, kind in state.borders.items() if set(key.split(" ")) <= spaces.keys()}
    for key, kind in list(state.borders.items()):
        if kind not in _BORDERS and table.index.kind(kind) != "border":
            del state.borders[key]
            yield f"The book has no border of the kind `{notices.written(kind)}`, so one is as it was drawn."
    table.refresh_terrain()
    state.tokens = [token for token in state.tokens if token.space in spaces]
    for figure in groups.figures(table):
        if table.is_off_the_map(figure) if figure in state.heroes else figure.serial in state.lifted:
            figure.space = None
        elif figure.space not in spaces:
            figure.space = start
            yield f"The map has changed under {table.name(figure)}, who goes back to its start."
    if (table.story.hostile or state.foes) and not state.encounters:
        state.encounters.append(Encounter(table.serial(), ""))


def _clear_map(table: AnyTable) -> Iterator[str]:
    """For a page that had a map when the game was saved, or that stands in for one that is gone."""
    state = table.state
    if state.heroes and (state.foes or any(hero.space for hero in state.heroes)):
        table.leave_page(False)
        if table.story.page.id != _BETWEEN_GAMES:
            yield "This page no longer has a map, so what was on it has been put away."
    state.foes, state.others = [], []
    state.clear_the_map()
    if table.story.page.id == _BETWEEN_GAMES:
        table.game_over()
        evaluate.expire(table, "game")


def _recount(table: AnyTable) -> Iterator[str]:
    """The supply is whatever isn't out. If too many are, those that can best be spared stop being counted."""
    copies = table.index.copies
    for card, extra in (_out_of_the_supply(table) - Counter(copies)).items():
        yield f"The book has fewer copies of `{card}` than this save has out."
        for _ in range(extra):
            _forget_a_copy(table, card)
    out = _out_of_the_supply(table)
    table.secrets.supply = {card: count - out[card] for card, count in copies.items()}


def _forget_a_copy(table: AnyTable, card: str) -> None:
    if table.forget_elsewhere(card):
        return
    if held := next((held for pile in _piles(table) for held in pile if held.card == card and held.counted), None):
        held.counted = False
    else:
        slot = max(foe.slot for foe in table.state.foes if foe.card == card)
        table.state.foes = [foe for foe in table.state.foes if (foe.card, foe.slot) != (card, slot)]
