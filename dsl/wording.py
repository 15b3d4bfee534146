"""Small pieces of English that many messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from heapq import nsmallest

LOOK_UP = "The vocabulary, in bookc's docs, lists what these rules allow."

# A full comparison is slow, so it is kept for short words, and the candidates that have most letters in common.
_LONGEST_WORD = 80
_SHORTLIST = 200


def nearest(word: str, candidates: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The candidate that `word` is most likely a misspelling of."""
    return _nearest(word, tuple(candidates), cutoff) if len(word) <= _LONGEST_WORD else None


# When a declaration is renamed, each of its uses asks the same thing.
@lru_cache(maxsize=32)
def _nearest(word: str, candidates: tuple[str, ...], cutoff: float) -> str | None:
    key = word.casefold()
    spellings = {candidate.casefold(): candidate for candidate in candidates if abs(len(candidate) - len(key)) < 10}
    letters = set(key)
    shortlist = nsmallest(_SHORTLIST, spellings, key=lambda spelling: len(letters.symmetric_difference(spelling)))
    matches = get_close_matches(key, shortlist, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def listing(phrases: Sequence[str], conjunction: str = "and", most: int = 8) -> str:
    """`a, b and c`, cut short after `most`."""
    if len(phrases) > most:
        phrases = [*phrases[: most - 1], f"{len(phrases) - most + 1:,} more"]
    if len(phrases) < 2:
        return "".join(phrases)
    return f"{', '.join(phrases[:-1])} {conjunction} {phrases[-1]}"


def names(words: Iterable[str], conjunction: str = "and", most: int = 8) -> str:
    return listing([f"`{word}`" for word in words], conjunction, most)


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
