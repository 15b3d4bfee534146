"""A game as JSON text: a checkpoint and the answers since, all by name, so that it outlives edits."""

import json
from collections.abc import Mapping, Set
from typing import NamedTuple

from bookc import schemas
from bookc.runtime.errors import FormatError
from bookc.runtime.messages import notices
from bookc.runtime.messages.notices import shown, written
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup
from bookc.runtime.model.hidden_ids import is_hidden
from bookc.runtime.model.memory import Held, Memory
from bookc.runtime.model.renames import Renames
from bookc.runtime.persistence import restoring
from bookc.runtime.persistence.envelope import open_envelope
from bookc.runtime.story.checkpoints import Checkpoint
from bookc.runtime.story.moves import renamed_moves
from bookc.runtime.text import fold, quoted

FORMAT = "bookc-save"
VERSION = 1


class SavedAnswer(NamedTuple):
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
    answers: tuple[SavedAnswer, ...]
    waiting_at: str
    values: Mapping[str, Held]
    """As they stood when the game was saved, to notice a replay that comes out differently."""
    begun: frozenset[str]
    """The entries first begun since the checkpoint, for the same purpose."""


class Loaded(NamedTuple):
    save: Save
    """In terms of the book as it now is, but for its answers, which are renamed as they are replayed."""
    renames: Renames
    abandoned: bool
    """The game couldn't go on, so the save is now between games."""
    notices: list[str]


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


def loads(book: m.Book, text: str | bytes) -> Loaded:
    """Raises FormatError."""
    document = open_envelope(text, FORMAT, VERSION, "save")
    if problem := schemas.first_problem("save", document):
        raise FormatError(f"this save is damaged {problem}")
    if fold(document["book"]) != fold(book.title):
        raise FormatError(
            f"this save is from the book {quoted(document['book'])}, not {quoted(book.title)} "
            '(if the book was only retitled, change "book" in the save to match)'
        )
    stored, played_with = document["checkpoint"], set(map(fold, document.get("packs", [])))
    packs = set(map(fold, book.board.packs if book.board else ()))
    # First, as the page may be one of a missing pack's.
    for pack in sorted(played_with - packs):
        raise FormatError(f"this campaign is played with the pack `{pack}`; name it with --with")
    renames, chance = Renames(book, stored["values"]), int(stored["chance"])
    checkpoint, values, abandoned, said = restoring.restore(renames, stored)
    for pack in sorted(packs - played_with) if checkpoint.page.id not in m.BETWEEN_GAMES else ():
        raise FormatError(f"the pack `{pack}` can join only between games; finish this game without it first")
    if abandoned:
        return Loaded(Save(checkpoint, chance, None, (), checkpoint.page.id, values, frozenset()), renames, True, said)
    entries = lookup.by_fold(book.entry_by_id)
    save = Save(
        checkpoint,
        chance,
        None if stored["moves"] is None else renamed_moves(renames, tuple(stored["moves"])),
        tuple(SavedAnswer(**answered | {"chance": int(answered["chance"])}) for answered in document["answers"]),
        document["waiting_at"],
        _as_saved(renames, values, document["changed"]),
        frozenset(entries.get(fold(id), id) for id in map(renames.entry, document["begun"])),
    )
    return Loaded(save, renames, False, said)


def _as_saved(renames: Renames, at_the_checkpoint: dict[str, Held], changed: dict[str, Held]) -> dict[str, Held]:
    """What the book can no longer hold is kept too, for `drift` to name, unless only the compiler knew of it."""
    book, carried = renames.book, restoring.carried_values(renames, changed)
    values = at_the_checkpoint | carried
    for id, value in changed.items():
        variable = renames.variable(id)
        if variable is None and not is_hidden(id) and (today := renames.variable_id(id)) not in book.variable_by_id:
            values[today] = value
        elif variable and variable.id not in carried:
            values.pop(variable.id, None)
            if lookup.is_open(book, variable.id) or variable.id in book.secrets:
                values[variable.id] = value
    return values


def drift(book: m.Book, values: Mapping[str, Held], replayed: Memory, entries: Set[str] = frozenset()) -> list[str]:
    """Notices for what the same answers now do differently. `entries` were begun either then or now, but not both."""
    kept, known = book.board.table_keeps if book.board else (), book.variable_by_id
    changed = [
        id
        for id, value in values.items()
        if id in known and replayed.values[id] != value and known[id].lasts != "guess" and id not in kept
    ]
    differences = []
    for id in (id for id in changed if lookup.is_open(book, id)):
        hint = f" {notices.ANY_RENAME}" if restoring.nearest_value(known[id], values[id]) is None else ""
        differences.append(f"leave `{written(id)}` at {shown(replayed.values[id])}, not {shown(values[id])}.{hint}")
    for id in sorted(id for id in entries if not is_hidden(id)):
        hint = "" if id in book.entry_by_id else f" {notices.hint('entry', id)}"
        differences.append(f"{'read' if id in replayed.seen else 'skip'} `{written(id)}`.{hint}")
    said = [f"The book has changed since this save: the same moves now {change}" for change in differences]
    # A variable that was renamed has been given its value again, under the new name.
    added = {(type(now), now) for id, now in replayed.values.items() if id not in values and not known[id].at.made}
    undeclared = [
        notices.undeclared(id, value)
        for id, value in values.items()
        if id not in known and value is not False and (type(value), value) not in added
    ]
    return undeclared + (said or [notices.HIDDEN_CHANGE] * bool(changed))
