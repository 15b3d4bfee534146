"""Applies a book's renames to a saved table, and names whatever on it the book no longer has."""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from bookc.runtime.messages import notices
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup, tree
from bookc.runtime.model.memory import Memory
from bookc.runtime.model.renames import Renames
from bookc.runtime.persistence.restoring import once_marks
from bookc.runtime.persistence.saves import Loaded
from bookc.runtime.table.state.book_index import BookIndex
from bookc.runtime.table.state.pieces import Secrets, State
from bookc.runtime.table.state.terrain import Terrain
from bookc.runtime.text import fold

IDS_IN = {
    **dict.fromkeys(("card", "sheet", "fallen", "reserves", "supply", "items", "encounters", "thing"), "card"),
    **dict.fromkeys(("banished", "discovered", "unpacked", "granted", "learned", "drawn"), "card"),
    **dict.fromkeys(("encounter_discards", "added_encounters"), "card"),
    **dict.fromkeys(("space", "child", "exit"), "space"),
    "visited": "page",
}
"""The kind of id that each field holds, in both games' pieces."""
KEYS_IN = ("borders", "values", "spent", "excused", "key", "label", "waypoints")
"""The fields whose text has names within it."""
_RESERVE = f"The book no longer has an avatar that was in a reserve, so a stand-in is there. {notices.ANY_RENAME}"


def carry_over(loaded: Loaded, state: State[Any], secrets: Secrets) -> list[str]:
    """audit.py then takes off the table what is named here."""
    renames, (page, _, memory) = loaded.renames, loaded.save.checkpoint
    book, index, said = renames.book, BookIndex.of(renames.book), list[str]()
    was_in_a_game = loaded.abandoned or page.id not in m.BETWEEN_GAMES
    rules = (*index.game.tokens, *index.game.supplies, *index.game.statuses, *index.builtins)
    known = {
        "card": lookup.by_fold((*rules, *index.variables, *index.facts)),
        "space": lookup.by_fold(space.id for space in (page.map.spaces if page.map else ())),
        "page": lookup.by_fold(each.id for each in book.pages),
    }
    rename = {"card": renames.variable_id, "space": renames.space, "page": renames.page}

    def today(kind: str, id: str, pile: str) -> str:
        id = rename[kind](id)
        if found := known[kind].get(fold(id)):
            return found
        matters = was_in_a_game or pile in state.KEPT_BETWEEN_GAMES
        if matters and pile != "supply" and (kind != "space" or page.map):
            said.append(_RESERVE if pile == "reserves" else notices.gone(kind, id))
        return id

    for part in (state, secrets):
        for field in fields(part):
            setattr(part, field.name, _mapped(getattr(part, field.name), field.name, field.name, today))
    borders = {key.partition(" "): kind for key, kind in state.borders.items()}
    state.borders = {
        Terrain.key(today("space", one, "borders"), today("space", other, "borders")): renames.card(kind)
        for (one, _, other), kind in borders.items()
    }
    _rename_values(renames, state)
    return [*said, *_take_over_values(index, memory, state), *_rename_keys(renames, index, page, state)]


def _mapped(value: Any, field: str, pile: str, today: Callable[[str, str, str], str]) -> Any:
    if isinstance(value, str):
        return today(IDS_IN[field], value, pile) if field in IDS_IN else value
    if isinstance(value, list):
        return [_mapped(each, field, pile, today) for each in value]
    if isinstance(value, dict):
        # A character that has learned nothing has nothing to lose.
        pairs = ((key, each) for key, each in value.items() if each != [])
        return {_mapped(key, field, pile, today): _mapped(each, field, pile, today) for key, each in pairs}
    for inner in fields(value) if is_dataclass(value) else ():
        setattr(value, inner.name, _mapped(getattr(value, inner.name), inner.name, pile, today))
    return value


def _rename_values(renames: Renames, state: State[Any]) -> None:
    values = {}
    for key, value in state.values.items():
        id, mark, serial = key.partition("#")
        variable = renames.variable(id)
        id = variable.id if variable else renames.variable_id(id)
        values[id + mark + serial] = renames.value(variable, value) if variable else value
    state.values = values


def _take_over_values(index: BookIndex, story: Memory, state: State[Any]) -> Iterator[str]:
    """The story's copy of a variable leaves its start only if the story kept it when the game was saved."""
    for id in index.board.table_keeps:
        value, story.values[id] = story.values[id], index.starts[id]
        if value != index.starts[id] and (id in index.facts or "/" in id):
            yield notices.afresh(id, value)
        elif value != index.starts[id]:
            state.values.setdefault(id, value)


def _rename_keys(renames: Renames, index: BookIndex, page: m.Page, state: State[Any]) -> Iterator[str]:
    labels = [offer.label for offer in page.actions]
    state.excused = [renames.text(label, labels, page.id) for label in state.excused]
    for encounter in state.encounters:
        card = renames.card(encounter.key)
        encounter.key = card if card in index.encounters else renames.text(card, index.encounters, page.id)
    if state.task and page.map and state.task.label not in labels:
        yield f"The book no longer has the `{state.task.label}`, so its total of {state.task.total} is lost."
        state.discards += state.task.committed
        state.task = None
    known, spent = lookup.by_fold((*_once_keys(index), *once_marks(renames.book)) if state.spent else ()), {}
    for stored, lifetime in state.spent.items():
        key, mark, serial = stored.rpartition("#")
        key, copy = (key, mark + serial) if mark and serial.isdecimal() else (stored, "")
        key = renames.key(key, known)
        if fold(key) in known:
            spent[key + copy] = lifetime
        else:
            yield notices.once_only(key)
    state.spent = spent


def _once_keys(index: BookIndex) -> Iterator[str]:
    """Of the triggers and options that the table runs."""
    yield from index.marks
    for facts in index.facts.values():
        for script in filter(None, (facts.script, facts.powered, *(action.script for action in facts.actions))):
            yield from (listener.key for listeners in script.listeners.values() for listener in listeners)
    blocks = (block for card in index.board.cards for block in tree.blocks_of(card))
    chooses = (each for block in blocks for each in tree.with_steps(block) if isinstance(each, m.Choose))
    yield from (option.once.key for choose in chooses for option in choose.options if option.once)
