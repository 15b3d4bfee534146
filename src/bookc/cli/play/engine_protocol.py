"""A game by the full rules, as the lines of the play protocol."""

from dataclasses import asdict
from typing import Any

from bookc import schemas
from bookc.cli.play.protocol import Message
from bookc.runtime.session.engine import Engine
from bookc.runtime.table.state.decisions import Decision, Option


def table_messages(game: Engine) -> list[Message]:
    """The table comes last but one, since a reply's last line is what tells a frontend that it is whole."""
    messages: list[Message] = [{"type": event.type, **asdict(event)} for event in game.events]
    if game.question:
        messages.append(_question(game.question))
    messages.insert(-1, {"type": "table", "view": _as_promised(game.view(), _definitions()["view"])})
    return messages


def _question(question: Decision) -> Message:
    return {
        "type": "question",
        "kind": question.kind,
        "id": question.id,
        "prompt": question.prompt,
        "answers": question.answers,
        **dict.fromkeys(("costs", "happenings", "reports", "last_resorts"), ()),
        "options": [_option(option) for option in question.options],
        "seat": question.seat,
        "about": question.about and _option(question.about),
    }


def _option(option: Option) -> Any:
    return _as_promised(option._asdict(), _definitions()["option"])


def _definitions() -> dict[str, Any]:
    schema: Any = schemas.validator("play-message").schema
    return dict(schema["$defs"])


def _as_promised(value: Any, schema: dict[str, Any]) -> Any:
    """Only the fields that the schema names, so that the rules' own bookkeeping never becomes part of the protocol."""
    if "$ref" in schema:
        schema = _definitions()[schema["$ref"].rpartition("/")[2]]
    if isinstance(value, dict) and "properties" in schema:
        return {name: _as_promised(value[name], part) for name, part in schema["properties"].items() if name in value}
    if isinstance(value, list):
        return [_as_promised(each, schema["items"]) for each in value]
    return value
