"""A phrase's wording with blanks for the story's numbers, so that no other player need know the vocabulary.

The narrator's own wording is run with stand-ins for the numbers, and the results are compared.
"""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.memory import Memory

Say = Callable[[Memory | None], str]
Part = str | dict[str, object]
"""Text; a value's digits, without a sign; or text that depends on whether a value `is` one, or negative."""
_Token = str | m.Value
"""A character, or where a value's digits stand."""


class _Change(NamedTuple):
    start: int
    end: int
    part: Part


class _StandIns(Memory):
    """Gives each of the story's values a number that can't be mistaken for any of the writer's text."""

    def __init__(self, text: str) -> None:
        super().__init__({})
        self._first = 10 ** (max(map(len, re.findall(r"\d+", text)), default=0) + 30)
        self.numbers: dict[m.Value, int] = {}
        self._instead: dict[m.Value, int] = {}

    def number(self, value: m.Value) -> int:
        if not any(tree.counters_in(value)):
            return Memory({}).number(value)
        return self._instead.get(value) or self.numbers.setdefault(value, self._first + len(self.numbers))

    def tokens(self, say: Say, instead: dict[m.Value, int]) -> list[_Token]:
        self._instead = instead
        said = say(self)
        values = {str(number): value for value, number in self.numbers.items()}
        pieces = re.split(f"({'|'.join(values)})", said) if values else [said]
        return [token for piece in pieces for token in ([values[piece]] if piece in values else piece)]


def with_blanks(say: Say) -> list[Part]:
    stand_ins = _StandIns(say(None))
    usual = stand_ins.tokens(say, {})
    changes = [_Change(at, at + 1, {"value": token}) for at, token in enumerate(usual) if not isinstance(token, str)]
    for value, number in stand_ins.numbers.items():
        with_one = ["1" if token is value else token for token in usual]
        changes += _changes(with_one, stand_ins.tokens(say, {value: 1}), value, "one")
        changes += _changes(usual, stand_ins.tokens(say, {value: -number}), value, "negative")
    parts, done = list[Part](), 0
    for start, end, part in sorted(changes, key=lambda change: change[:2]):
        parts += [_text(usual[done:start]), part]
        done = end
    return [part for part in (*parts, _text(usual[done:])) if part]


def _changes(usual: list[_Token], special: list[_Token], value: m.Value, case: str) -> Iterator[_Change]:
    for tag, start, end, new_start, new_end in SequenceMatcher(None, usual, special, autojunk=False).get_opcodes():
        if tag != "equal":
            then, otherwise = _text(special[new_start:new_end]), _text(usual[start:end])
            yield _Change(start, end, {"value": value, "is": case, "then": then, "otherwise": otherwise})


def _text(tokens: list[_Token]) -> str:
    characters = [token for token in tokens if isinstance(token, str)]
    assert len(characters) == len(tokens), "a number's size or sign may change only the words around it"
    return "".join(characters)
