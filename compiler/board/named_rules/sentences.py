"""The words and `{blanks}` after a rule's name, and what a `use` puts in each blank."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.tokens import Lexeme
from bookc.runtime.text import fold

MOST_BLANKS = 20
Argument = tuple[Lexeme, ...]


class Part(NamedTuple):
    """A blank with the words that lead up to it. The last part also has those after it."""

    before: tuple[str, ...]
    blank: s.Word
    default: Argument | None
    after: tuple[str, ...] = ()


class Sentence(NamedTuple):
    parts: tuple[Part, ...]
    words: tuple[str, ...] = ()
    """All of it, if it has no blank."""

    @property
    def all_words(self) -> tuple[str, ...]:
        return (*self.words, *(word for part in self.parts for word in (*part.before, *part.after)))

    def shown(self, name: str) -> str:
        """As the manual spells a command."""
        spelt = (" ".join((*part.before, part.blank.text.upper(), *part.after)) for part in self.parts)
        parts = (f"[{text}]" if part.default else text for part, text in zip(self.parts, spelt, strict=True))
        return " ".join(("use", name, *self.words, *parts)).replace(" ,", ",")

    def arguments(self, given: Sequence[Lexeme]) -> dict[str, Argument] | None:
        """Each blank takes as little as lets the rest fit. None if nothing does."""
        keys = tuple(lexeme.key if lexeme.kind != "label" else "" for lexeme in given)
        if not self.parts:
            return {} if keys == self.words else None

        @cache
        def rest(index: int, position: int) -> tuple[Argument, ...] | None:
            if index == len(self.parts):
                return () if position == len(keys) else None
            before, _, default, after = self.parts[index]
            start = position + len(before)
            for end in range(start + 1, len(keys) + 1) if keys[position:start] == before else ():
                if keys[end : end + len(after)] == after and (others := rest(index + 1, end + len(after))) is not None:
                    return tuple(given[start:end]), *others
            return (default, *others) if default and (others := rest(index + 1, position)) is not None else None

        found = rest(0, 0)
        return (
            found and {fold(part.blank.text): argument for part, argument in zip(self.parts, found, strict=True)}
        ) or None


def lexemes_of(phrase: s.Phrase) -> Argument:
    given: s.Several | None = phrase.get("sentence")
    return given.items if given else ()


def sentence_of(header: s.Phrase) -> Sentence:
    """Raises Mistake."""
    parts, words, lexemes = list[Part](), list[str](), iter(lexemes_of(header))
    for lexeme in lexemes:
        if lexeme.kind == "label" or lexeme.key == "}":
            raise Mistake(lexeme.span, "only words and `{blanks}` can follow a rule's name", _BLANK_HELP)
        if lexeme.key != "{":
            words.append(lexeme.key)
            continue
        inside: list[Lexeme] = []
        while (following := next(lexemes, None)) and following.key not in ("{", "}"):
            inside.append(following)
        part = _part(tuple(words), inside, is_closed=bool(following and following.key == "}"), at=lexeme.span)
        if any(fold(other.blank.text) == fold(part.blank.text) for other in parts):
            raise Mistake(part.blank.span, f"this rule already has a blank `{part.blank.text}`", "Rename one.")
        if len(parts) == MOST_BLANKS:
            raise Mistake(part.blank.span, f"a rule has at most {MOST_BLANKS} blanks", "Split it into several.")
        parts.append(part)
        words = []
    return Sentence((*parts[:-1], parts[-1]._replace(after=tuple(words)))) if parts else Sentence((), tuple(words))


_BLANK_HELP = "A blank is a name in braces, such as `{who}`, or `{pace or 1}` for one that may be left out."


def _part(before: tuple[str, ...], inside: list[Lexeme], is_closed: bool, at: s.Span) -> Part:
    has_default = len(inside) > 2 and inside[1].key == "or"
    if not (is_closed and inside and inside[0].kind == "word" and (has_default or len(inside) == 1)):
        raise Mistake(at, "this `{` needs a name and then `}`", _BLANK_HELP)
    return Part(before, s.Word(inside[0].text, inside[0].span), tuple(inside[2:]) or None)
