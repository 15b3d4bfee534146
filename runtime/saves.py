"""A game as JSON text: a checkpoint and the answers since, all by name, so that it outlives edits."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from bookc import schemas
from bookc.runtime import lookup, tree
from bookc.runtime import model as m
from bookc.runtime.envelope import open_envelope
from bookc.runtime.errors import FormatError
from bookc.runtime.interpreter import Checkpoint
from bookc.runtime.state import Held, Memory, clamped
from bookc.runtime.text import fold, quoted

FORMAT = "bookc-save"
VERSION = 1
_HIDDEN_CHANGE = "The book has changed since this save, and so has something that bookc keeps out of sight."


class Answered(NamedTuple):
    kind: str
    question: str
    answer: str | int
    arm: str
    chance: int
    """The dice generator's state afterwards."""


class Save(NamedTuple):
    checkpoint: Checkpoint
    chance: int
    earlier_moves: tuple[str, ...] | None
    answers: tuple[Answered, ...]
    waiting_at: str
    values: Mapping[str, Held]
    """As they stood when the game was saved, to notice a replay that comes out differently."""
    begun: frozenset[str]
    """The entries first begun since the checkpoint, for the same purpose."""


def dumps(book: m.Book, save: Save) -> str:
    page, entry, memory = save.checkpoint
    document = {
        "format": FORMAT,
        "version": VERSION,
        "book": book.title,
        **({"packs": book.board.packs} if book.board else {}),
        "checkpoint": {
            "page": page.id,
            "entry": entry.id if entry else None,
            "values": memory.values,
            "seen": sorted(memory.seen),
            "spent": sorted(memory.spent),
            "chance": save.chance,
            "moves": save.earlier_moves,
        },
        "answers": [answered._asdict() for answered in save.answers],
        "waiting_at": save.waiting_at,
        "changed": {name: value for name, value in save.values.items() if memory.values[name] != value},
        "begun": sorted(save.begun),
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def loads(book: m.Book, text: str | bytes) -> tuple[Save, list[str]]:
    """The save in terms of the book as it now is, and notices of what no longer fits. Raises FormatError."""
    document = open_envelope(text, FORMAT, VERSION, "save")
    if problem := schemas.first_problem("save", document):
        raise FormatError(f"this save is damaged {problem}")
    if fold(document["book"]) != fold(book.title):
        raise FormatError(
            f"this save is from the book {quoted(document['book'])}, not {quoted(book.title)} "
            '(if the book was only retitled, change "book" in the save to match)'
        )
    stored, notices = document["checkpoint"], list[str]()
    # First, as the page may be one of a missing pack's.
    _check_packs(book, document.get("packs", []), stored["page"])
    page, entry = _position(book, stored, notices)
    memory = Memory.fresh(book)
    restored = _values(book, stored["values"], notices)
    memory.values |= restored
    entries = lookup.by_fold(book.entry_by_id)
    memory.seen = {entries[fold(name)] for name in stored["seen"] if fold(name) in entries}
    memory.spent = _marks(book, stored["spent"], notices)
    save = Save(
        Checkpoint(page, entry, memory),
        int(stored["chance"]),
        None if stored["moves"] is None else tuple(stored["moves"]),
        tuple(Answered(**answered | {"chance": int(answered["chance"])}) for answered in document["answers"]),
        document["waiting_at"],
        restored | _values(book, document["changed"], []),
        frozenset(entries.get(fold(name), name) for name in document["begun"]),
    )
    return save, notices


def drift(book: m.Book, save: Save, replayed: Memory) -> list[str]:
    """Notices for what the same answers now do differently."""
    begun = replayed.seen - save.checkpoint.memory.seen
    changed = [name for name, value in save.values.items() if replayed.values[name] != value]
    differences = [
        f"leave `{name}` at {_shown(replayed.values[name])}, not {_shown(save.values[name])}"
        for name in changed
        if lookup.is_open(book, name)
    ]
    differences += [
        f"{'read' if name in begun else 'skip'} `{name}`" for name in sorted(begun ^ save.begun) if not _is_made(name)
    ]
    notices = [f"The book has changed since this save: the same moves now {change}." for change in differences]
    return notices or [_HIDDEN_CHANGE] * bool(changed)


def _is_made(id: str) -> bool:
    """For an id that the book may no longer have. No writer can spell the compiler's own."""
    return "@" in id or " " in id


def _shown(value: Held) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _check_packs(book: m.Book, played_with: list[str], page: str) -> None:
    packs = book.board.packs if book.board else ()
    for pack in sorted(set(map(fold, played_with)).difference(map(fold, packs))):
        raise FormatError(f"this campaign is played with the pack `{pack}`; name it with --with")
    for pack in sorted(set(map(fold, packs)).difference(map(fold, played_with))):
        if page not in m.BETWEEN_GAMES:
            raise FormatError(f"the pack `{pack}` can join only between games; finish this game without it first")


def _position(book: m.Book, stored: dict[str, Any], notices: list[str]) -> tuple[m.Page, m.Entry | None]:
    page = next((page for page in book.pages if fold(page.id) == fold(stored["page"])), None)
    if page is None:
        raise FormatError(f"this save is on page `{stored['page']}`, which the book no longer has")
    if stored["entry"] is None:
        return page, None
    entries = {fold(entry.id): entry for entry in page.entries}
    if entry := entries.get(fold(stored["entry"])):
        return page, entry
    if start := entries.get(fold(f"{page.id}.start")):
        notices.append(
            f"The book no longer has the entry `{stored['entry']}`. Play resumes from the start of its page."
        )
        return page, start
    raise FormatError(f"this save is at the entry `{stored['entry']}`, which the book no longer has")


def _values(book: m.Book, stored: dict[str, Held], notices: list[str]) -> dict[str, Held]:
    ids, values = lookup.by_fold(book.variable_by_id), {}
    for name, value in stored.items():
        if fold(name) not in ids:
            if value is True and _is_made(name):
                notices += [_HIDDEN_CHANGE] * (_HIDDEN_CHANGE not in notices)
            elif value and not _is_made(name):
                notices.append(f"The book no longer declares `{name}`, which was {_shown(value)} in this save.")
            continue
        variable = book.variable_by_id[ids[fold(name)]]
        kept = _nearest_value(variable, value)
        if kept is not None:
            values[variable.id] = kept
        if kept is not None and not (isinstance(variable, m.Counter) and kept != value):
            continue
        if not lookup.is_open(book, variable.id):
            notices += [_HIDDEN_CHANGE] * (_HIDDEN_CHANGE not in notices)
        else:
            outcome = "starts afresh" if kept is None else f"is now {kept}"
            notices.append(f"The book no longer lets `{name}` be {_shown(value)}, so it {outcome}.")
    return values


def _nearest_value(variable: m.Variable, value: Held) -> Held | None:
    if isinstance(variable, m.Counter):
        return clamped(variable, value) if type(value) is int else None
    if isinstance(variable, m.State):
        return lookup.by_fold(variable.values).get(fold(value)) if isinstance(value, str) else None
    return value if isinstance(value, bool) else None


def _marks(book: m.Book, stored: list[str], notices: list[str]) -> dict[str, m.Lifetime]:
    lifetimes = {}
    for routine, _ in tree.routines(book) if stored else ():
        for arm in (
            routine,
            *(arm for statement in tree.statements(routine.body) for arm in tree.arms(statement)),
        ):
            if isinstance(arm, m.Offer) and arm.once:
                lifetimes[arm.once.key] = arm.once.per
    notices += [
        f"The book no longer has the once-only `{key}`, which this save had used. "
        "If it was reworded, it is on offer again."
        for key in stored
        if key not in lifetimes
    ]
    return {key: lifetimes[key] for key in stored if key in lifetimes}
