"""Compiled phrases as sentences for the players, worded from the vocabulary."""

import re

from bookc.runtime import model as m
from bookc.runtime.board.games import GAMES
from bookc.runtime.board.vocabulary import ROWS
from bookc.runtime.spelling import spell, spell_value
from bookc.runtime.state import Memory
from bookc.runtime.text import bare

_OPTIONAL_PART = re.compile(r"\[([^\[\]]*)\]")
_SLOT = re.compile(r"\{(\w+)\}")
_GROUPS = {"active": "the active player", "bearer": "its bearer", "target": "the target", "this": "this card"}
_PRICE = {"cost": "number", "paid": "thing"}
"""An action's event carries its trigger's cost."""
_AS_TYPED = ("label", "text")


def word(phrase: m.Phrase, book: m.Book, memory: Memory | None = None) -> str:
    """With a `memory`, the story's own numbers are filled in."""
    row = ROWS[phrase.row]
    slots = row.slots | _PRICE
    filled = {
        argument.name: _argument(argument.value, argument.name, slots[argument.name], book, memory)
        for argument in phrase.arguments
        if argument.name in slots
    }
    kept = _OPTIONAL_PART.sub(lambda part: part[1] if filled.keys() >= set(_SLOT.findall(part[1])) else "", row.says)
    said = _SLOT.sub(lambda slot: filled.get(slot[1], ""), kept)
    own_rules = [word(rule, book, memory) for rule in phrase.phrases("rules")]
    return " ".join([said, *own_rules])


def sentence(phrase: m.Phrase, book: m.Book, memory: Memory | None = None) -> str:
    said = word(phrase, book, memory)
    return said[:1].upper() + said[1:]


def question(ask: m.Ask, book: m.Book) -> str:
    about = word(ask.query, book) if isinstance(ask.query, m.Phrase) else _about_variable(ask.query, book)
    return (
        f"What is {about}?" if isinstance(book.variable_by_id[ask.variable], m.Counter) else f"Is it so that {about}?"
    )


def title_of(id: str, book: m.Book) -> str:
    named: m.Card | m.Page | None = book.card_by_id.get(id) or next(
        (page for page in book.pages if page.id == id), None
    )
    return (named and named.title) or bare(id).replace("_", " ")


def _about_variable(query: m.Given, book: m.Book) -> str:
    if isinstance(query, m.Has):
        return f"someone has {title_of(query.variable, book)}"
    if isinstance(query, m.Count):
        dial = book.rules != "story" and query.variable in GAMES[book.rules].dials
        return f"the {query.variable} dial" if dial else f"the count of {title_of(query.variable, book)}"
    return spell(query).replace("_", " ") if isinstance(query, m.Condition) else str(query)


def _argument(value: m.Given, name: str, kind: str, book: m.Book, memory: Memory | None) -> str:
    if isinstance(value, m.Listed):
        items = [_argument(item, name, kind, book, memory) for item in value.items]
        return (" " if kind.endswith("*") else ", ").join(items)
    if isinstance(value, bool):
        return name
    if isinstance(value, str):
        if kind in _AS_TYPED or (kind == "word" and name == "title"):
            return value
        spoken = bare(value).replace("_", " ")
        return spoken if kind.startswith("space") or "|" in kind else _GROUPS.get(value) or title_of(value, book)
    if isinstance(value, m.Phrase):
        return word(value, book, memory)
    if isinstance(value, m.Number):
        return f"{value.value:+}" if kind == "number" and name == "amount" else str(value.value)
    if isinstance(value, m.Value):
        if memory is not None and not book.needs_the_table(value):
            return str(memory.number(value))
        return spell_value(value, lambda phrase: word(phrase, book, memory)).replace("_", " ")
    return spell(value, lambda phrase: word(phrase, book, memory)).replace("_", " ")
