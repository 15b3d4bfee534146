"""The JSON Schema of the compiled book, read off the classes in runtime/model/book.py and the board's vocabulary."""

from collections import defaultdict
from dataclasses import is_dataclass
from inspect import cleandoc
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from bookc.runtime import limits
from bookc.runtime.model import book as m
from bookc.runtime.persistence import book_json, slots

Schema = dict[str, Any]

_SCALARS = {str: "string", bool: "boolean", NoneType: "null"}
_FAMILIES = {
    frozenset(member for member in get_args(union) if is_dataclass(member)): name
    for name, union in vars(m).items()
    if book_json.is_union(union)
}


def book_schema() -> Schema:
    definitions: dict[str, Schema] = {}
    book = _object(m.Book, {"format": book_json.FORMAT, "version": book_json.VERSION}, definitions)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": "Generated from runtime/model/book.py and runtime/vocabulary/ by `python -m scripts.generate`.",
        "title": "A compiled bookc book",
        **book,
        "$defs": dict(sorted(definitions.items())),
    }


def _schema(annotation: Any, definitions: dict[str, Schema]) -> Schema:
    if annotation is int:
        return {"type": "integer", "minimum": -limits.NUMBER, "maximum": limits.NUMBER}
    if annotation in _SCALARS:
        return {"type": _SCALARS[annotation]}
    if get_origin(annotation) is Literal:
        return {"enum": list(get_args(annotation))}
    if get_origin(annotation) is tuple:
        return {"type": "array", "items": _schema(get_args(annotation)[0], definitions)}
    if book_json.is_union(annotation):
        return _union(get_args(annotation), definitions)
    name = annotation.__name__
    if name not in definitions:
        definitions[name] = {}  # Claimed first, since a node may hold its own kind.
        tag = {"op": annotation.op} if hasattr(annotation, "op") else {}
        definitions[name] = _place() if annotation is m.Place else _object(annotation, tag, definitions)
    return {"$ref": f"#/$defs/{name}"}


def _union(members: tuple[Any, ...], definitions: dict[str, Schema]) -> Schema:
    scalars = {"type": [_SCALARS[member] for member in members if member in _SCALARS]}
    others = tuple(member for member in members if member not in _SCALARS)
    if not others:
        return scalars
    rest = _schema(others[0], definitions) if len(others) == 1 else _family(others, definitions)
    return {"if": scalars, "else": rest} if scalars["type"] else rest


def _family(members: tuple[Any, ...], definitions: dict[str, Schema]) -> Schema:
    """Dispatches on `op`: a `oneOf` would have validators try every member at every depth."""
    name = _FAMILIES[frozenset(members)]
    if name not in definitions:
        definitions[name] = {}
        definitions[name] = {
            "type": "object",
            "required": ["op"],
            "properties": {"op": {"enum": [member.op for member in members]}},
            "allOf": [
                {"if": {"properties": {"op": {"const": member.op}}}, "then": _schema(member, definitions)}
                for member in members
            ],
        }
    return {"$ref": f"#/$defs/{name}"}


def _object(cls: type, constants: dict[str, Any], definitions: dict[str, Schema]) -> Schema:
    properties: dict[str, Schema] = {name: {"const": value} for name, value in constants.items()}
    for name, annotation in book_json.field_types(cls, slots.choices()).items():
        if (cls, name) == (m.Board, "settings"):
            properties[name] = _arguments(slots.settings(), definitions)
        elif (cls, name) == (m.Phrase, "arguments"):
            properties[name] = {"type": "array"}  # Its row says the rest.
        else:
            properties[name] = _schema(annotation, definitions)
    return {
        "description": cleandoc(cls.__doc__ or ""),
        "type": "object",
        "additionalProperties": False,
        "required": [name for name in properties if name not in book_json.defaults(cls)],
        "properties": properties,
        **({"allOf": _rows(definitions)} if cls is m.Phrase else {}),
    }


def _rows(definitions: dict[str, Schema]) -> list[Schema]:
    """Dispatches on the row's kind first, and takes rows with the same slots together, to keep validators quick."""
    kinds: dict[str, dict[tuple[tuple[str, slots.Slot], ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in slots.compiled_rows():
        kinds[row.kind][tuple(slots.slots_of(row).items())].append(row.id)
    return [
        {
            "if": _of_kind(kind),
            "then": {
                "allOf": [
                    _case("row", ids, "arguments", _arguments(dict(shared), definitions))
                    for shared, ids in alike.items()
                ]
            },
        }
        for kind, alike in kinds.items()
    ]


def _of_kind(*kinds: str) -> Schema:
    return {"properties": {"row": {"pattern": f"^({'|'.join(kinds)}) "}}}


def _case(key: str, words: list[str], field: str, schema: Schema) -> Schema:
    return {"if": {"properties": {key: {"enum": words}}}, "then": {"properties": {field: schema}}}


def _arguments(allowed: slots.Slots, definitions: dict[str, Schema]) -> Schema:
    if not allowed:
        return {"maxItems": 0}
    alike: dict[slots.Slot, list[str]] = defaultdict(list)
    for name, slot in allowed.items():
        alike[slot].append(name)
    definitions["Argument"] = {
        "description": m.Argument.__doc__,
        "type": "object",
        "additionalProperties": False,
        "required": ["name", "value"],
        "properties": {"name": {"type": "string"}, "value": {"description": "The slot says what it holds."}},
    }
    argument = {
        "$ref": "#/$defs/Argument",
        "properties": {"name": {"enum": list(allowed)}},
        "allOf": [_case("name", names, "value", _filling(slot, definitions)) for slot, names in alike.items()],
    }
    return {"type": "array", "items": argument}


def _filling(slot: slots.Slot, definitions: dict[str, Schema]) -> Schema:
    if slot.listed:
        definitions["Listed"] = {
            "description": m.Listed.__doc__,
            "type": "object",
            "additionalProperties": False,
            "required": ["op", "items"],
            "properties": {"op": {"const": m.Listed.op}, "items": {"type": "array"}},
        }
        items = {"items": _filling(slot._replace(listed=False), definitions)}
        return {"$ref": "#/$defs/Listed", "properties": {"items": items}}
    if slot.holds == "phrase":
        return _schema(m.Phrase, definitions) | _of_kind(*slot.among)
    if slot.holds in ("true", "choice"):
        return {"enum": list(slot.among) or [True]}
    return _schema(
        {"text": str, "number": m.Number, "value": m.Value, "condition": m.Condition}[slot.holds], definitions
    )


def _place() -> Schema:
    parts = [{"type": "string"}, *[{"type": "integer"}] * 3]
    return {"description": m.Place.__doc__, "type": "array", "prefixItems": parts, "minItems": 4, "items": False}
