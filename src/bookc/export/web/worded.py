"""The compiled book as the JavaScript player takes it: with the narrator's wording beside each phrase it says."""

import json
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from bookc.export.web.blanks import Part, Say, with_blanks
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.persistence import book_json

Json = dict[str, Any]


def worded(book: m.Book) -> Json:
    """A story book has no phrases, and is just as `bookc build` writes it."""
    document: Json = json.loads(book_json.dumps(book))
    if book.board is None:
        return document
    played = list(paired((book.shared, book.pages), [document["shared"], document["pages"]]))
    encoded = dict(played)
    for node, written in played:
        for field, say in _sayings(node, book).items():
            written[field] = [_encoded(part, encoded) for part in with_blanks(say)]
    return document | {"worded": True}


def paired(node: object, written: Any) -> Iterator[tuple[object, Json]]:
    """Each node of the model, at any depth, with its JSON."""
    pending = [(node, written)]
    while pending:
        node, written = pending.pop()
        if type(node) is tuple:
            pending += reversed(list(zip(node, written, strict=True)))
        elif is_dataclass(node):
            yield node, written
            inner = [field.name for field in fields(node) if type(written.get(field.name)) in (dict, list)]
            pending += [(getattr(node, name), written[name]) for name in reversed(inner)]


def _sayings(node: object, book: m.Book) -> dict[str, Say]:
    match node:
        case m.Do(effect=phrase) | m.Each(over=phrase, asks=False):
            return {"said": lambda memory: wording.sentence(phrase, book, memory)}
        case m.Offer(event=m.Phrase() as phrase):
            return {"said": lambda memory: wording.word(phrase, book, memory)}
        case m.Test(by=m.Phrase() as phrase):
            return {"asked": lambda memory: wording.word(phrase, book, memory)}
        case m.Each(over=phrase):
            which = "another" if phrase.row is v.effects.EACH else "one"
            return {"asked": lambda memory: f"{wording.word(phrase, book, memory)} Is there {which}?"}
        case m.Ask():
            return {"asked": lambda memory: wording.question(node, book)}
    return {}


def _encoded(part: Part, encoded: dict[object, Json]) -> Part:
    return part if isinstance(part, str) else part | {"value": encoded[part["value"]]}
