"""Carries a save's checkpoint over to the book as it now is, and names whatever can't be."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from bookc.runtime import vocabulary as v
from bookc.runtime.errors import FormatError
from bookc.runtime.messages import notices
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup, tree
from bookc.runtime.model.hidden_ids import hidden_id, is_hidden
from bookc.runtime.model.memory import Held, Memory, clamped
from bookc.runtime.model.renames import Renames
from bookc.runtime.persistence.dropped_variables import Dropped, lost_with
from bookc.runtime.story.checkpoints import Checkpoint
from bookc.runtime.text import bare, fold

_NONE, _IN_THE_NEXUS = "@none", " in the Nexus"


class Restored(NamedTuple):
    checkpoint: Checkpoint
    values: dict[str, Held]
    """Those that came from the save."""
    abandoned: bool
    """The game couldn't go on, so the checkpoint is now between games."""
    notices: list[str]


class _Nowhere(NamedTuple):
    kind: str
    id: str


def restore(renames: Renames, stored: dict[str, Any]) -> Restored:
    """Raises FormatError if there is nowhere to resume, and no campaign to go on with."""
    book, said = renames.book, list[str]()
    values = carried_values(renames, stored["values"])
    position = _position(renames, stored, said)
    between = _page(book, m.BETWEEN_GAMES[0])
    if isinstance(position, _Nowhere):
        if between is None:
            where = f"{'on page' if position.kind == 'page' else 'at the entry'} `{position.id}`"
            raise FormatError(f"this save is {where}, which the book no longer has. {notices.hint(*position)}")
        ending: str | None = notices.gone(*position, notices.GAME_OVER)
    else:
        page, entry = position
        ending = None if page.id in m.BETWEEN_GAMES else _unwinnable(renames, stored["values"], values)
    if ending and between:
        page, entry, said = between, None, [ending]
    said += _lost_values(renames, page, stored["values"], values)
    memory = Memory.fresh(book)
    memory.values |= values
    entries = lookup.by_fold(book.entry_by_id)
    for id in map(renames.entry, stored["seen"]):
        if fold(id) in entries:
            memory.seen.add(entries[fold(id)])
        elif not is_hidden(id) and page.id not in m.BETWEEN_GAMES:
            said.append(lost_with(book, id, notices.gone("entry", id, "which this save had seen")))
    lifetimes = once_marks(book) if stored["spent"] else {}
    known = lookup.by_fold(lifetimes)
    for key in (renames.key(key, known) for key in stored["spent"]):
        if key in lifetimes:
            memory.spent[key] = lifetimes[key]
        else:
            said.append(notices.once_only(key))
    return Restored(Checkpoint(page, entry, memory), values, bool(ending and between), said)


def once_marks(book: m.Book) -> dict[str, m.Lifetime]:
    """The story's own."""
    lifetimes = {}
    for routine, _ in tree.routines(book):
        for arm in (routine, *(arm for statement in tree.statements(routine.body) for arm in tree.arms(statement))):
            if isinstance(arm, m.Offer) and arm.once:
                lifetimes[arm.once.key] = arm.once.per
    return lifetimes


def _page(book: m.Book, id: str) -> m.Page | None:
    return next((page for page in book.pages if fold(page.id) == fold(id)), None)


def _position(renames: Renames, stored: dict[str, Any], said: list[str]) -> tuple[m.Page, m.Entry | None] | _Nowhere:
    book, entries = renames.book, lookup.by_fold(renames.book.page_of)
    id = None if stored["entry"] is None else renames.entry(stored["entry"])
    if id is not None and (found := entries.get(fold(id))):
        return book.page_of[found], book.entry_by_id[found]
    page = _page(book, renames.page(stored["page"]))
    if page is None:
        return _Nowhere("page", stored["page"])
    if id is None:
        return page, None
    if start := entries.get(fold(f"{page.id}.start")):
        said.append(notices.gone("entry", id, "so play resumes from the start of its page"))
        return page, book.entry_by_id[start]
    return _Nowhere("entry", id)


def _unwinnable(renames: Renames, stored: Mapping[str, Held], values: Mapping[str, Held]) -> str | None:
    """A notice, if the game has lost its Prime, the Prime's comazone, or its main mission."""
    book = renames.book
    prime, mission = (lookup.builtin(book, name) for name in ("prime", "mission"))
    then = {variable.id: value for id, value in stored.items() if (variable := renames.variable(id))}
    if prime and then.get(prime, _NONE) != _NONE:
        was_dealt = any(value is True and id.endswith(_IN_THE_NEXUS) for id, value in stored.items())
        if prime not in values or (was_dealt and not _can_be_met(book, str(values[prime]), values)):
            return notices.NO_PRIME
    if mission and mission in then and mission not in values and not values.get(hidden_id("mission over")):
        return notices.gone("card", str(then[mission]), notices.GAME_OVER)
    return None


def _can_be_met(book: m.Book, demon: str, values: Mapping[str, Held]) -> bool:
    homes = [
        id
        for id, card in book.card_by_id.items()
        if (its := card.its(v.properties.DEMON)) and its.name("demon") == demon
    ]
    if homes:
        return any(values.get(hidden_id(id + _IN_THE_NEXUS)) for id in homes)
    return any(offer.label == f"defeat {fold(bare(demon))}" for page in book.pages for offer in page.actions)


def carried_values(renames: Renames, stored: Mapping[str, Held]) -> dict[str, Held]:
    """Where a variable was renamed to the name of another that is gone, the renamed one wins."""
    values: dict[str, Held] = {}
    for id, value in stored.items():
        if (variable := renames.variable(id)) and (variable.id not in values or fold(id) != fold(variable.id)):
            kept = nearest_value(variable, renames.value(variable, value))
            if kept is not None:
                values[variable.id] = kept
    return values


def nearest_value(variable: m.Variable, value: Held) -> Held | None:
    if isinstance(variable, m.Counter):
        return clamped(variable, value) if type(value) is int else None
    if isinstance(variable, m.State):
        return value if value in variable.values else None
    return value if isinstance(value, bool) else None


def _lost_values(renames: Renames, page: m.Page, stored: Mapping[str, Held], kept: Mapping[str, Held]) -> Iterator[str]:
    book, dropped, found = renames.book, dict[str, Held](), set[str]()
    for id, value in stored.items():
        if (variable := renames.variable(id)) is None:
            dropped[renames.variable_id(id)] = value
            continue
        found.add(variable.id)
        value = renames.value(variable, value)
        nearest = nearest_value(variable, value)
        if variable.lasts == "guess" or (page.id in m.BETWEEN_GAMES and variable.lasts != "campaign"):
            continue
        if book.board and variable.id in book.board.table_keeps:
            continue
        if nearest is None or nearest != value:
            yield _misfit(book, variable, value, nearest)
        elif kept[variable.id] != value:
            is_open = lookup.is_open(book, variable.id)
            yield notices.merged(variable.id, value, kept[variable.id]) if is_open else notices.HIDDEN_CHANGE
    added = [variable for variable in book.variables if variable.id not in found]
    yield from Dropped(book, page, dropped, added).notices()


def _misfit(book: m.Book, variable: m.Variable, value: Held, nearest: Held | None) -> str:
    if isinstance(value, str) and not is_hidden(value) and variable.at.made:
        name = variable.id.removeprefix("@")
        if variable.id == m.DESTINATION:
            notice = f"The book no longer leads to `{notices.written(value)}`, where play was about to turn."
            return lost_with(book, value, f"{notice} {notices.hint('entry', value)}")
        if name in ("location", "comazone", "mission", "side mission"):
            return notices.gone("page" if name == "location" else "card", value)
    return (
        notices.disallowed(variable.id, value, nearest) if lookup.is_open(book, variable.id) else notices.HIDDEN_CHANGE
    )
