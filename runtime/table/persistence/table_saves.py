"""A game by the full rules as JSON text: the story and the table at the last snapshot, and the answers since."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, get_origin

from bookc import schemas
from bookc.runtime.errors import FormatError
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held
from bookc.runtime.model.renames import Renames
from bookc.runtime.persistence import saves
from bookc.runtime.persistence.envelope import open_envelope
from bookc.runtime.story.checkpoints import Checkpoint
from bookc.runtime.table.persistence import renaming
from bookc.runtime.table.state.decisions import T
from bookc.runtime.table.state.pieces import Secrets, State, as_json
from bookc.runtime.table.state.table import AnyTable, Opening

if TYPE_CHECKING:
    import cattrs

FORMAT = "bookc-table-save"
VERSION = 2
_LARGEST_NUMBER = 2**32


class SavedDecision(NamedTuple):
    question: str
    answer: str


class TableSave(NamedTuple):
    story: Checkpoint
    moves: tuple[str, ...] | None
    state: State[Any]
    secrets: Secrets
    opening: Opening
    answers: tuple[SavedDecision, ...]
    waiting_at: str
    values: Mapping[str, Held]
    """The story's, as they stood when the game was saved, to notice a replay that comes out differently."""


def dumps(book: m.Book, save: TableSave) -> str:
    story = saves.Save(save.story, 0, save.moves, (), save.waiting_at, save.values, frozenset())
    document = {
        "format": FORMAT,
        "version": VERSION,
        "rules": book.rules,
        "story": json.loads(saves.dumps(book, story)),
        "table": as_json(save.state),
        "secrets": as_json(save.secrets),
        "opening": {**save.opening._asdict(), "values": dict(save.opening.values)},
        "answers": [answered._asdict() for answered in save.answers],
        "waiting_at": save.waiting_at,
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def loads(book: m.Book, rules: type[AnyTable], text: str | bytes) -> tuple[TableSave, Renames, list[str]]:
    """Raises FormatError."""
    document = open_envelope(text, FORMAT, VERSION, "save of a game by the full rules")
    if problem := schemas.first_problem("table-save", document):
        raise FormatError(f"this save is damaged {problem}")
    if document.get("rules", book.rules) != book.rules:
        raise FormatError(f"this save is of `rules {document['rules']}`, and the book has `rules {book.rules}`")
    story, renames, abandoned, notices = loaded = saves.loads(book, json.dumps(document["story"]))
    state, secrets = _structured(document, "table", rules.STATE), _structured(document, "secrets", rules.SECRETS)
    if not state.games and not state.heroes:
        state, secrets = rules.STATE(), rules.SECRETS(chance=secrets.chance)
    notices += renaming.carry_over(loaded, state, secrets)
    answers = () if abandoned else tuple(SavedDecision(**answered) for answered in document["answers"])
    waiting_at = story.waiting_at if abandoned else document["waiting_at"]
    # A story that waits nowhere has no record of what the turn changed.
    values = story.values if story.waiting_at else {}
    opening = _renamed(renames, Opening(**document["opening"]))
    save = TableSave(story.checkpoint, story.earlier_moves, state, secrets, opening, answers, waiting_at, values)
    return save, renames, notices


def _renamed(renames: Renames, opening: Opening) -> Opening:
    values = {}
    for id, value in opening.values.items():
        variable = renames.variable(id)
        values[variable.id if variable else id] = renames.value(variable, value) if variable else value
    return Opening(opening.players, opening.start and renames.entry(opening.start), values)


def _structured(document: dict[str, Any], part: str, kind: type[T]) -> T:
    import cattrs

    try:
        return _converter().structure(document[part], kind)
    except (cattrs.BaseValidationError, cattrs.ForbiddenExtraKeysError) as error:
        problem, _, place = cattrs.transform_error(error, f"/{part}")[0].rpartition(" @ ")
        raise FormatError(f"this save is damaged at {place}: {problem}") from None


@cache
def _converter() -> "cattrs.Converter":
    """Left to itself, cattrs would make text of anything, and a list of anything that it can go through."""
    import cattrs
    from cattrs.cols import list_structure_factory

    def only_a_list(kind: Any) -> Callable[[object, Any], Any]:
        structure = list_structure_factory(kind, converter)
        return lambda value, _: structure(_exactly(value, list), kind)

    converter = cattrs.Converter(forbid_extra_keys=True)
    for kind in (bool, int, str):
        converter.register_structure_hook(kind, _exactly)
    converter.register_structure_hook(bool | int | str, lambda value, _: _exactly(value, bool, int, str))
    converter.register_structure_hook_factory(_is_a_list, only_a_list)
    return converter


def _is_a_list(kind: Any) -> bool:
    return get_origin(kind) is list


def _exactly(value: Any, *kinds: type) -> Any:
    if type(value) not in kinds or (type(value) is int and abs(value) > _LARGEST_NUMBER):
        raise ValueError(value)
    return value
