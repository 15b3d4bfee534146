"""The JSON Schema of the compiled book, read off the classes in runtime/model.py."""

from dataclasses import is_dataclass
from inspect import cleandoc
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from bookc.runtime import codec, limits
from bookc.runtime import model as m

Schema = dict[str, Any]

_SCALARS = {str: "string", bool: "boolean", NoneType: "null"}
_FAMILIES = {
    tuple(member for member in get_args(union) if is_dataclass(member)): name
    for name, union in vars(m).items()
    if codec.is_union(union)
}


def book_schema() -> Schema:
    definitions: dict[str, Schema] = {}
    book = _object(m.Book, {"format": codec.FORMAT, "version": codec.VERSION}, definitions)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": "Generated from runtime/model.py by `python -m scripts.generate`.",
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
    if codec.is_union(annotation):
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
    name = _FAMILIES[members]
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
    properties = {name: {"const": value} for name, value in constants.items()}
    properties |= {name: _schema(annotation, definitions) for name, annotation in codec.field_types(cls).items()}
    return {
        "description": cleandoc(cls.__doc__ or ""),
        "type": "object",
        "additionalProperties": False,
        "required": [name for name in properties if name not in codec.defaults(cls)],
        "properties": properties,
    }


def _place() -> Schema:
    parts = [{"type": "string"}, *[{"type": "integer"}] * 3]
    return {"description": m.Place.__doc__, "type": "array", "prefixItems": parts, "minItems": 4, "items": False}
