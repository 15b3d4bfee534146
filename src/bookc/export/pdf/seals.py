"""Keeps the Prime secret on paper.

Each demon has a seal, with its name on one side and a code on the other, and players see only the Prime's code. A
table gives each code one digit for each *key*. A key stands for one demon, whose code alone has a certain digit
there. So a book can ask "is key 3 a 7?" without saying what it asks, and no column has an odd one out.
"""

from collections.abc import Container, Sequence

from bookc.export.pdf.chance import drawn, shuffled
from bookc.runtime.model import book as m


class Seals:
    def __init__(self, demons: Sequence[m.Card], seed: int, book_files: Container[str]) -> None:
        """The book's demons take their codes and keys before any pack's."""
        own = [demon for demon in demons if demon.at.file in book_files]
        added = [demon for demon in demons if demon.at.file not in book_files]
        self._seed = seed
        self.codes: dict[str, str] = {}
        for demon in (*own, *added):
            code = drawn(9_000_000, seed, demon.code) if seed else int(demon.code or 0) - 1_000_000
            while str(1_000_000 + code % 9_000_000) in self.codes.values():
                code += 1
            self.codes[demon.id] = str(1_000_000 + code % 9_000_000)
        self.keys = [demon.id for group in (own, added) for demon in shuffled(group, seed, "keys")]

    def question(self, demon: str) -> tuple[int, int]:
        """The key to look at, and the digit that it shows if this demon is the Prime."""
        return self.keys.index(demon) + 1, drawn(10, self._seed, "key", self.codes[demon])

    def digits(self, prime: str) -> list[int]:
        """What each key shows for this demon's code."""
        return [
            (self.question(asked)[1] + (asked != prime) * (1 + drawn(9, self._seed, asked, prime))) % 10
            for asked in self.keys
        ]
