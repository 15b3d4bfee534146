"""Matches lines against the board's patterns. Conditions and values inside them are handed back to Lark."""

from collections.abc import Iterator, Sequence
from typing import Any

from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.grammar import RESERVED
from bookc.dsl.parsing.labels import label_word
from bookc.dsl.parsing.lines import Parsed, Unexpected, parse_lexemes
from bookc.dsl.parsing.tokens import Lexeme, scan
from bookc.dsl.parsing.tree_builder import number
from bookc.dsl.patterns import Blank, Dialect, Optional, Pattern, Piece, Words
from bookc.dsl.wording import listing, nearest

KINDS_IN = {
    "top": ("declaration",),
    "header": ("property", "rule", "trigger"),
    "page": ("property", "rule", "trigger"),
    "card": ("property", "rule", "trigger"),
    "map": ("property",),
    "block": ("effect",),
    "walkthrough": ("move",),
}
_MODIFIERS = {"costs", "optional", "once", "repeat"}
_NEVER_A_MEMBER = RESERVED | _MODIFIERS | {"at", "by", "for"}
_REST_OF_A_CONDITION = "the rest of a condition"
_WANTED = {"number": "a number", "label": "text in double quotes", "value": "a value", "condition": "a condition"}
_NESTED = {"event": "an event", "group": "a group", "filter": "a filter", "force": "an enemy"}
_MOST_TRIES = 20_000
LOOK_UP = "The vocabulary, in bookc's docs, lists what these rules allow."

_Filled = tuple[tuple[str, Any], ...]


class NoMatch(Exception):
    """No pattern fits. `mistake` is about the one that came closest, which matched as far as `column`."""

    def __init__(self, column: int, mistake: Mistake | None) -> None:
        self.column, self.mistake = column, mistake


def parse_phrase(dialect: Dialect, context: str, text: str, start: int) -> Parsed:
    """Raises NoMatch or Mistake."""
    if parsed := fitting_phrase(dialect, context, text, start):
        return parsed
    raise closest_phrase(dialect, context, text, start)


def fitting_phrase(dialect: Dialect, context: str, text: str, start: int) -> Parsed | None:
    """None if no pattern fits. Raises Mistake."""
    lexemes, through_colon, after_colon = _scanned(text, start)
    matchers = _Matcher(dialect, lexemes), _Matcher(dialect, through_colon)
    for kind in KINDS_IN.get(context, ()):
        for pattern in dialect.opening_with(kind, through_colon[0].key if through_colon else ""):
            if phrase := matchers[pattern.has_colon].whole(pattern):
                return Parsed(phrase, phrase.span, None if pattern.has_colon else after_colon)
    return None


def closest_phrase(dialect: Dialect, context: str, text: str, start: int) -> NoMatch:
    """Why no pattern fits. Raises Mistake."""
    lexemes, through_colon, _ = _scanned(text, start)
    matchers = _Matcher(dialect, lexemes, explaining=True), _Matcher(dialect, through_colon, explaining=True)
    for kind in KINDS_IN.get(context, ()):
        for pattern in dialect.patterns[kind]:
            matchers[pattern.has_colon].whole(pattern)
    return max((matcher.no_match() for matcher in matchers), key=lambda failure: failure.column)


def _scanned(text: str, start: int) -> tuple[list[Lexeme], list[Lexeme], int | None]:
    """The lexemes before any colon, those through it, and the index just past it."""
    lexemes = scan(text, start)
    if not lexemes or lexemes[-1].key != ":":
        return lexemes, lexemes, None
    after_colon = lexemes[-1].span[1] - 1
    return lexemes[:-1], lexemes + _scanned_if_it_can_be(text, after_colon), after_colon


def first_words(dialect: Dialect, context: str) -> set[str]:
    patterns = (pattern for kind in KINDS_IN.get(context, ()) for pattern in dialect.patterns[kind])
    return {word for pattern in patterns if isinstance(pattern.pieces[0], Words) for word in pattern.pieces[0].choices}


class Operands:
    """Finds the board's conditions and values, such as `any usher`, where Lark expects an operand."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def __call__(self, lexemes: Sequence[Lexeme], index: int) -> tuple[s.Phrase, int] | None:
        if index + 1 >= len(lexemes) or lexemes[index + 1].kind != "word":
            return None
        matcher = _Matcher(self.dialect, lexemes)
        found = [match for kind in ("query", "value") for match in matcher.rows(kind, index)]
        return max(found, key=lambda match: match[1], default=None)


def _scanned_if_it_can_be(text: str, position: int) -> list[Lexeme]:
    try:
        return scan(text, position)
    except Mistake:
        return []  # It is prose, which no pattern takes.


class _Matcher:
    def __init__(self, dialect: Dialect, lexemes: Sequence[Lexeme], explaining: bool = False) -> None:
        """One that is `explaining` tries even the hopeless patterns, to learn what could have stood at each place."""
        self.dialect, self.lexemes, self._explaining = dialect, lexemes, explaining
        self._furthest, self._wanted, self._closest = 0, dict[str, None](), dict[str, None]()
        self._trying: list[Pattern] = []
        self._tries = 0

    def whole(self, pattern: Pattern) -> s.Phrase | None:
        for phrase, end in self._row(pattern, 0):
            if end == len(self.lexemes):
                return phrase
            self._trying.append(pattern)
            self._failed(end, "the end of the line")
            self._trying.pop()
        return None

    def rows(self, kind: str, index: int) -> Iterator[tuple[s.Phrase, int]]:
        dialect = self.dialect
        for pattern in dialect.patterns[kind] if self._explaining else dialect.opening_with(kind, self._key(index)):
            yield from self._row(pattern, index)

    def no_match(self) -> NoMatch:
        if not self._furthest:
            return NoMatch(0, None)
        previous = self.lexemes[self._furthest - 1]
        found = self.lexemes[self._furthest] if self._furthest < len(self.lexemes) else None
        after = "the label" if previous.kind == "label" else f"`{previous.text}`"
        wanted, forms = listing(list(self._wanted), "or", 10), listing([f"`{form}`" for form in self._closest], "or", 3)
        advice = LOOK_UP if _NESTED["event"] in self._wanted else f"Write {forms}."
        if found is None:
            end = previous.span[1]
            return NoMatch(end, Mistake((end, end + 1), f"{wanted} is missing after {after}", advice))
        if found.key in _MODIFIERS and _REST_OF_A_CONDITION in self._wanted:
            return NoMatch(found.span[0], Mistake(found.span, f"`{found.text}` must come before the `if`", advice))
        meant = nearest(found.text, (word.strip("`") for word in self._wanted if word[0] == "`"))
        shown = "a label" if found.kind == "label" else f"`{found.text}`"
        help = f"Did you mean `{meant}`?" if meant else advice
        return NoMatch(found.span[0], Mistake(found.span, f"expected {wanted} after {after}, but found {shown}", help))

    def _failed(self, index: int, *wanted: str) -> None:
        outermost = self._trying[0].pieces[0]
        # Any word can begin a group, so a line's first word alone is no sign that such a pattern was meant.
        if index >= self._furthest and index > isinstance(outermost, Blank):
            if index > self._furthest:
                self._furthest, self._wanted, self._closest = index, {}, {}
            self._wanted.update(dict.fromkeys(wanted))
            own = [pattern for pattern in self._trying if pattern.kind == "event"] or self._trying
            self._closest[("on " if own[0].kind == "event" else "") + own[0].shown] = None

    def _row(self, pattern: Pattern, start: int) -> Iterator[tuple[s.Phrase, int]]:
        self._trying.append(pattern)
        for filled, end in self._pieces(pattern.pieces, start):
            used = self.lexemes[start:end]
            self._trying.pop()
            yield s.Phrase(pattern.row, filled, text_of(used), (used[0].span[0], used[-1].span[1])), end
            self._trying.append(pattern)
        self._trying.pop()

    def _pieces(self, pieces: tuple[Piece, ...], index: int) -> Iterator[tuple[_Filled, int]]:
        self._tries += 1
        if self._tries > _MOST_TRIES:
            raise Mistake(self.lexemes[0].span, "this line is too involved to read", "Split it into several.")
        if not pieces:
            yield (), index
            return
        for filled, middle in self._piece(pieces[0], index):
            for more, end in self._pieces(pieces[1:], middle):
                yield filled + more, end

    def _piece(self, piece: Piece, index: int) -> Iterator[tuple[_Filled, int]]:
        if isinstance(piece, Optional):
            opening = piece.pieces[0]
            is_amount = isinstance(opening, Blank) and opening.kind == "value"
            # `place fire on pit` gets furthest with `fire` as an amount, but that is seldom what was meant.
            if not (self._explaining and is_amount and not self._key(index).isdecimal()):
                yield from self._pieces(piece.pieces, index)
            yield (), index
        elif isinstance(piece, Words):
            if self._key(index) in piece.choices:
                yield (), index + 1
            else:
                self._failed(index, f"`{piece.choices[0]}`")
        elif piece.listing:
            for items, end in self._list(piece, index, ()):
                yield ((piece.slot, s.Several(items)),) if items else (), end
        else:
            for value, end in self._blank(piece.kind, index):
                yield ((piece.slot, value),), end

    def _list(self, blank: Blank, index: int, items: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], int]]:
        """Shortest first, so that `on hit avatars at pit` leaves its `at` to the trigger."""
        if items or blank.listing == "*":
            yield items, index
        if items and blank.listing == ",":
            if self._key(index) != ",":
                return
            if len(items) == limits.LIST_LENGTH:
                raise Mistake(self.lexemes[index].span, f"a list holds at most {limits.LIST_LENGTH} items")
            index += 1
        for item, end in self._blank(blank.kind, index) if len(items) < limits.LIST_LENGTH else ():
            yield from self._list(blank, end, (*items, item))

    def _key(self, index: int) -> str:
        return self.lexemes[index].key if index < len(self.lexemes) else ""

    def _blank(self, kind: str, index: int) -> Iterator[tuple[Any, int]]:
        if kind in _NESTED:
            yield from self._nested(kind, index)
            return
        matched = False
        for match in self._simple(kind, index) if index < len(self.lexemes) else ():
            matched = True
            yield match
        if not matched:
            choices = kind.lstrip("=").split("|") if "|" in kind or kind[0] == "=" else []
            self._failed(index, *([f"`{word}`" for word in choices] or [_WANTED.get(kind, "a name")]))

    def _nested(self, kind: str, index: int) -> Iterator[tuple[s.Phrase, int]]:
        """If none of the rows can even begin, the kind is what is wanted, and not each of their first words."""
        earlier = self._furthest, dict(self._wanted), dict(self._closest)
        matched = False
        for match in self.rows(kind, index):
            matched = True
            yield match
        if not matched and self._furthest <= index:
            self._furthest, self._wanted, self._closest = earlier
            self._failed(index, _NESTED[kind])

    def _simple(self, kind: str, index: int) -> Iterator[tuple[Any, int]]:
        lexemes, first = self.lexemes, self.lexemes[index]
        if kind in ("value", "condition"):
            yield from self._expressions(index, to_the_end=kind == "condition")
        elif kind == "text":
            for end in range(len(lexemes), index, -1):
                yield s.Word(text_of(lexemes[index:end]), (first.span[0], lexemes[end - 1].span[1])), end
        elif kind == "number":
            at = index + (first.key in ("+", "-"))
            if at < len(lexemes) and lexemes[at].kind == "number":
                size = number(lexemes[at].text, lexemes[at].span).value
                yield s.Number(-size if first.key == "-" else size, (first.span[0], lexemes[at].span[1])), at + 1
        elif "|" in kind or kind[0] == "=":
            if first.key in kind.lstrip("=").split("|"):
                yield s.Word(first.key, first.span), index + 1
        elif kind == "label":
            if first.kind == "label":
                yield label_word(first), index + 1
        elif first.kind == "word":
            if first.key not in (_NEVER_A_MEMBER if kind == "member" else RESERVED):
                yield s.Word(first.text, first.span), index + 1
        elif first.kind == "number" and kind in ("word", "page"):
            yield s.Word(str(number(first.text, first.span).value), first.span), index + 1

    def _expressions(self, index: int, to_the_end: bool) -> Iterator[tuple[s.Expression, int]]:
        end = len(self.lexemes)
        while end > index:
            self._tries += end - index
            try:
                yield parse_lexemes(list(self.lexemes[index:end]), Operands(self.dialect)).head, end
            except Unexpected as error:
                if to_the_end:
                    self._failed(index + len(error.before), _REST_OF_A_CONDITION if error.before else "a condition")
                end = min(end, index + len(error.before) + 1)
            if to_the_end:
                return
            end -= 1


def text_of(lexemes: Sequence[Lexeme]) -> str:
    """As written, but evenly spaced."""
    spelt = " ".join(f'"{lexeme.text}"' if lexeme.kind == "label" else lexeme.text for lexeme in lexemes)
    return spelt if any(lexeme.kind == "label" for lexeme in lexemes) else spelt.replace(" ,", ",")
