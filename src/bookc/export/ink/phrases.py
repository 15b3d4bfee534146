"""The board's phrases in the narrator's words, with the story's numbers left for ink to fill in."""

import re
from collections.abc import Callable
from typing import cast

from bookc.export.ink.escaping import Ink, escaped
from bookc.export.ink.expressions import Expressions, is_constant
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Memory

Wording = Callable[[Memory], str]

# Lone surrogates stand for the numbers, since no source can hold one.
_FIRST_BLANK = 0xD800
_BLANK = re.compile("([\ud800-\udbff])")


class _Blanks(Memory):
    """Answers the wording with text in place of each number that only play can know."""

    def __init__(self, settled: dict[m.Value, str]) -> None:
        super().__init__({})
        self.blanks = dict(settled)

    def number(self, value: m.Value) -> int:
        if is_constant(value):
            return super().number(value)
        return cast(int, self.blanks.setdefault(value, chr(_FIRST_BLANK + len(self.blanks))))


def worded(wording: Wording, expressions: Expressions, at: m.Place, in_choice: bool = False) -> list[str]:
    """Pieces of text and of ink. Where 1 or a negative number changes the words, ink picks between them."""
    memory = _Blanks({})
    wording(memory)
    values = list(memory.blanks)

    def pieces(blanks: dict[m.Value, str], shown: list[str], index: int) -> list[str]:
        text = wording(_Blanks(blanks))
        if index == len(values):
            return [
                Ink(f"{{{shown[ord(piece) - _FIRST_BLANK]}}}") if _BLANK.fullmatch(piece) else piece
                for piece in _BLANK.split(text)
            ]
        value, found = values[index], pieces(blanks, shown, index + 1)
        number, blank = shown[index], blanks[value]
        negated = f"0 - ({number})" if " " in number else f"0 - {number}"
        for special, test, instead in (("1", "== 1", number), (f"-{blank}", "< 0", negated)):
            if wording(_Blanks(blanks | {value: special})) != text.replace(blank, special):
                then = pieces(blanks | {value: special}, [*shown[:index], instead, *shown[index + 1 :]], index + 1)
                found = [Ink(f"{{{number} {test}:{escaped(then, in_choice)}|{escaped(found, in_choice)}}}")]
        return found

    return pieces(memory.blanks, [expressions.value(value, at) for value in values], 0)
