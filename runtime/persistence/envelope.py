"""What every stored file begins with: its format and its version."""

import json
from typing import Any

from bookc.runtime.errors import FormatError

_MIXED_UP = {
    ("bookc-save", "bookc-table-save"): "this save is of a game by the full rules, which the narrator can't take "
    "over; play it without --narrator (in Python, with `Engine.resume`)",
    ("bookc-table-save", "bookc-save"): "this save is the narrator's, so it doesn't hold the table that the full "
    "rules need; play it with --narrator (in Python, with `Game.resume`)",
}
"""What to say, by the format that was wanted and the one that was found."""


def open_envelope(text: str | bytes, format: str, version: int, noun: str) -> dict[str, Any]:
    try:
        document = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except json.JSONDecodeError as error:
        raise FormatError(
            f"this isn't a {noun}, or is a damaged one: its JSON breaks at line {error.lineno}, column {error.colno}"
        ) from None
    except (ValueError, RecursionError):
        raise FormatError(f"this isn't a {noun}, or is a damaged one: it can't be read as JSON") from None
    if isinstance(document, dict) and (advice := _MIXED_UP.get((format, str(document.get("format"))))):
        raise FormatError(advice)
    if not isinstance(document, dict) or document.get("format") != format:
        raise FormatError(f'this isn\'t a {noun}: its "format" isn\'t "{format}"')
    found = document.get("version")
    if type(found) is not int or found < 1:
        raise FormatError(f"this {noun} is damaged: it has no version")
    if found > version:
        raise FormatError(
            f"this {noun} is from a newer bookc (its format is version {found}, and this bookc reads up to "
            f"{version}); upgrade bookc to open it"
        )
    return document
