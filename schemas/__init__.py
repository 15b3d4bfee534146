"""JSON Schemas of the compiled book, saves, the play protocol and `bookc check`'s report."""

import json
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

Name = Literal["book", "save", "table-save", "play-request", "play-message", "report"]


@cache
def validator(name: Name) -> "Validator":
    # Imported here because it is slow to import, and most commands never validate.
    from jsonschema import Draft202012Validator

    return Draft202012Validator(json.loads(files(__name__).joinpath(f"{name}.schema.json").read_bytes()))


def first_problem(name: Name, document: Any) -> str | None:
    """Where and how a document breaks the schema, if it does."""
    try:
        error = next(iter(validator(name).iter_errors(document)), None)
    except RecursionError:
        return "at /: it is nested too deeply"
    if error is None:
        return None
    message = error.message if len(error.message) < 200 else f"this fails the schema's `{error.validator}` rule"
    return f"at /{'/'.join(map(str, error.absolute_path))}: {message}"
