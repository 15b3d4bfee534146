"""Checks an answer on paper without printing it: by the sum of its letters, and then by their order."""

import unicodedata
from collections.abc import Iterable, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from bookc.export.pdf.chance import drawn, shuffled
from bookc.export.pdf.manuscript import Line, strong
from bookc.runtime.text import squeeze

_DIGITS = "0123456789"
_DIGIT_VALUES = (1, 2, 4, 8, 13, 21, 31, 45, 66, 81)
"""No two pairs of these have the same sum. At face value, 415 would have both its sums in common with 334."""
_ALPHABETS = (
    ascii_lowercase,
    "αβγδεζηθικλμνξοπρστυφχψω",
    "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
    "".join(map(chr, range(ord("א"), ord("ת") + 1))),
)
_DECOY_LETTERS = 20
_DECOY_SUMS = 5


class Check(NamedTuple):
    """What a right answer comes to."""

    total: int
    ordered: int
    """The sum of each letter's value times its position, which tells anagrams apart."""
    marks: tuple[tuple[int, str], ...]
    """Positions and characters that part it from other answers with both sums. An empty character is its end."""

    @property
    def wording(self) -> str:
        """The second look, for an answer that has the right total."""
        marks = (
            f", and its character {place} is “{_capital(letter)}”" if letter else f", and it has {place - 1} characters"
            for place, letter in self.marks
        )
        return f"1 × your answer's first value + 2 × its second, and so on, comes to {self.ordered}{''.join(marks)}"


class Cipher:
    def __init__(self, answers: Sequence[str], prose: str, seed: int) -> None:
        """`prose` supplies decoy characters for a script whose alphabet is too large to print."""
        self._answers, self._seed = [squeeze(answer) for answer in answers], seed
        needed = {letter for answer in self._answers for letter in _telling(_unaccented(answer))}
        alphabets = [alphabet for alphabet in _ALPHABETS if needed & set(alphabet)]
        others = sorted(needed - set("".join(alphabets)) - set(_DIGITS))
        letters = "".join(alphabets) + "".join(sorted({*others, *self._decoy_letters(others, prose)}))
        self.values = {letter: value for value, letter in enumerate(letters, 1)}
        if needed & set(_DIGITS):
            self.values |= dict(zip(_DIGITS, _DIGIT_VALUES, strict=True))

    def _decoy_letters(self, letters: Sequence[str], prose: str) -> list[str]:
        if not letters:
            return []
        scripts, taken = set(map(_script, letters)), {*letters, *_DIGITS, *"".join(_ALPHABETS)}

        def alike(candidates: Iterable[str]) -> list[str]:
            usable = (c for c in set(candidates) - taken if _script(c) in scripts and c == _unaccented(squeeze(c)))
            return shuffled(sorted(usable), self._seed, *letters)

        nearby = (chr(code) for c in letters for code in range(max(33, ord(c) - 24), min(0x110000, ord(c) + 25)))
        return list(dict.fromkeys(alike(prose) + alike(nearby)))[:_DECOY_LETTERS]

    def instructions(self) -> list[Line]:
        return [
            Line("ask", [strong("Answer the riddle."), " Add up your answer, skipping whatever isn't listed here."]),
            Line(
                "table",
                cells=[
                    [strong(_capital(letter)), f"\u00a0=\u00a0{value}" if letter in _DIGITS else f"\u00a0{value}"]
                    for letter, value in self.values.items()
                ],
            ),
        ]

    def _sums(self, answer: str) -> tuple[int, int]:
        values = [self.values[letter] for letter in _unaccented(answer) if letter in self.values]
        return sum(values), sum(position * value for position, value in enumerate(values, 1))

    def checks(self) -> list[Check]:
        """One for each answer, in order."""
        checks = []
        for answer in self._answers:
            rivals = (other for other in self._answers if other != answer and self._sums(other) == self._sums(answer))
            places = {next(i for i in range(len(answer) + 1) if answer[i : i + 1] != r[i : i + 1]) for r in rivals}
            checks.append(Check(*self._sums(answer), tuple((i + 1, answer[i : i + 1]) for i in sorted(places))))
        return checks

    def totals(self) -> list[int]:
        """The right ones among decoys, in rising order. A right one is as likely to be at either end as any other."""
        right = sorted({check.total for check in self.checks()})
        totals = set(right)
        width = max(4 * _DECOY_SUMS, right[0] // 2)
        low = max(1, right[0] - drawn(width, self._seed, "window", *self._answers))
        decoys = (total for total in range(low, max(low + width, right[-1])) if total not in totals)
        return sorted([*totals, *shuffled(decoys, self._seed, *self._answers)[: _DECOY_SUMS + len(right) - 1]])


def _capital(letter: str) -> str:
    return letter.upper() if letter.upper().casefold() == letter and len(letter.upper()) == 1 else letter


def _script(letter: str) -> str:
    """Such as `CJK`, with whether it is a letter, a mark or a sign."""
    kind = unicodedata.category(letter)[0]
    return kind + unicodedata.name(letter, " ").partition(" ")[0] * (kind in "LMN")


def _unaccented(text: str) -> str:
    """Only Latin and Greek letters lose their accents: elsewhere a mark makes another letter."""
    bases = (unicodedata.normalize("NFD", letter)[0] for letter in text)
    return "".join(base if base in _ALPHABETS[0] + _ALPHABETS[1] else c for base, c in zip(bases, text, strict=True))


def _telling(answer: str) -> str:
    """Without its punctuation, unless it has nothing else."""
    return "".join(letter for letter in answer if unicodedata.category(letter)[0] != "P") or answer
