"""The compiled book as JSON text."""

import json
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import GenericAlias, NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from bookc.runtime import limits
from bookc.runtime.errors import FormatError
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.persistence import slots
from bookc.runtime.persistence.book_validation import verify
from bookc.runtime.persistence.envelope import open_envelope
from bookc.runtime.registry import GAMES
from bookc.runtime.vocabulary.rows import ROWS

FORMAT = "bookc-book"
VERSION = 2

_Decoder = Callable[[Any, int], Any]


def dumps(book: m.Book) -> str:
    document = {"format": FORMAT, "version": VERSION, **_encode(book)}
    return json.dumps(document, default=_encode, ensure_ascii=False, check_circular=False, separators=(",", ":")) + "\n"


def loads(text: str | bytes) -> m.Book:
    """Raises FormatError. Accepts no more than the schema does, and far faster than `jsonschema` can."""
    document = open_envelope(text, FORMAT, VERSION, "compiled book")
    del document["format"], document["version"]
    try:
        book: m.Book = _decoder(m.Book)(document, 0)
    except _Malformed as error:
        where = "/".join(reversed(error.path))
        raise FormatError(f"this compiled book is damaged at /{where}: {error.problem}") from None
    verify(book)
    return book


def field_types(cls: type, choices: Mapping[tuple[type, str], tuple[str, ...]]) -> dict[str, Any]:
    """As the JSON has them."""
    hints = get_type_hints(cls)
    for (owner, name), words in choices.items():
        if owner is cls:
            choice: Any = Literal[words]
            hints[name] = choice if hints[name] in (str, Row) else GenericAlias(tuple, (choice, ...))
    return {field.name: hints[field.name] for field in fields(cls)}


@cache
def defaults(cls: type) -> dict[str, Any]:
    """The fields that not every book uses. They are left out of the JSON while at their defaults."""
    return {field.name: field.default for field in fields(cls) if field.default is not MISSING}


def is_union(annotation: Any) -> bool:
    return get_origin(annotation) in (Union, UnionType)


@cache
def _keys(cls: type) -> tuple[str, ...]:
    return (*(["op"] if hasattr(cls, "op") else []), *(field.name for field in fields(cls)))


def _encode(node: Any) -> Any:
    if isinstance(node, Row):
        return node.id
    kind: type = type(node)
    encoded = {key: getattr(node, key) for key in _keys(kind)}
    for key, default in defaults(kind).items():
        if encoded[key] == default:
            del encoded[key]
    return encoded


class _Malformed(Exception):
    def __init__(self, problem: str) -> None:
        self.problem = problem
        self.path: list[str] = []


@cache
def _decoder(annotation: Any) -> _Decoder:
    if annotation is m.Place:
        return _place
    if is_dataclass(annotation):
        return lambda value, depth: _node(annotation, value, depth)  # type: ignore[arg-type]
    if get_origin(annotation) is tuple:
        return lambda value, depth: _list(get_args(annotation)[0], value, depth)
    if get_origin(annotation) is Literal:
        return _scalar(str, get_args(annotation))
    return _union(get_args(annotation)) if is_union(annotation) else _scalar(annotation)


def _scalar(kind: type, choices: tuple[str, ...] = ()) -> _Decoder:
    def decode(value: Any, depth: int) -> Any:
        if type(value) is not kind or (choices and value not in choices):
            wanted = {str: "text", int: "a whole number", bool: "true or false"}[kind]
            listed = " or ".join(map(json.dumps, choices)) if len(choices) < 20 else "a row of the vocabulary"
            raise _Malformed(f"expected {listed or wanted}")
        if isinstance(value, int) and abs(value) > limits.NUMBER:
            raise _Malformed(f"the number is past the limit of {limits.NUMBER:,}")
        return value

    return decode


def _union(members: tuple[Any, ...]) -> _Decoder:
    scalars = [member for member in members if member in (str, bool, NoneType)]
    others = [member for member in members if member not in scalars]
    by_op = {getattr(member, "op", None): member for member in others}

    def decode(value: Any, depth: int) -> Any:
        if type(value) in scalars:
            return value
        if None in by_op:  # The only member, and it has no `op`.
            return _decoder(others[0])(value, depth)
        op = value.get("op") if isinstance(value, dict) else None
        if not isinstance(op, str) or op not in by_op:
            raise _Malformed("this isn't something that can stand here")
        return _node(by_op[op], value, depth)

    return decode


def _place(value: Any, depth: int) -> m.Place:
    if type(value) is not list or [type(part) for part in value] != [str, int, int, int]:
        raise _Malformed("expected a file, a line and two columns")
    return m.Place(*value)


def _list(member: Any, value: Any, depth: int) -> tuple[Any, ...]:
    if type(value) is not list:
        raise _Malformed("expected a list")
    decode, items = _decoder(member), list[Any]()
    try:
        for item in value:
            items.append(decode(item, depth + 1))
    except _Malformed as error:
        error.path.append(str(len(items)))
        raise
    return tuple(items)


@cache
def _field_decoders(cls: type, games: int) -> dict[str, _Decoder]:
    """Each game that is registered may bring more choices."""
    return {name: _decoder(annotation) for name, annotation in field_types(cls, slots.choices()).items()}


def _node(cls: type, value: Any, depth: int) -> Any:
    if type(value) is not dict:
        raise _Malformed("expected an object")
    if depth > limits.JSON_DEPTH:
        raise _Malformed(f"nested past the limit of {limits.JSON_DEPTH} levels")
    if odd := (value.keys() | defaults(cls).keys()) ^ set(_keys(cls)):
        raise _Malformed(f"{json.dumps(min(odd))} is {'not expected' if min(odd) in value else 'missing'}")
    arguments = []
    for name, decode in _field_decoders(cls, len(GAMES)).items():
        try:
            arguments.append(decode(value[name], depth + 1) if name in value else defaults(cls)[name])
        except _Malformed as error:
            error.path.append(name)
            raise
    node: Any = m.Phrase(ROWS[arguments[0]], *arguments[1:]) if cls is m.Phrase else cls(*arguments)
    if cls is m.Phrase and (problem := slots.misfit(node.arguments, slots.slots_of(node.row))):
        raise _Malformed(problem)
    if cls is m.Board and (problem := slots.misfit(node.settings, slots.settings())):
        raise _Malformed(problem)
    return node
