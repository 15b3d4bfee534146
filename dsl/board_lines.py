"""One line of a board book: a phrase of the vocabulary, a row of a map, or a line of the story language."""

import re

from bookc.dsl import syntax as s
from bookc.dsl.complaints import Complaint, complain
from bookc.dsl.lines import CONTEXTS, Context, Parsed, Unexpected, commands, parse_line, parses
from bookc.dsl.mistake import Mistake
from bookc.dsl.patterns import Dialect
from bookc.dsl.phrases import KINDS_IN, NoMatch, Operands, first_words, parse_phrase
from bookc.dsl.wording import nearest

_PLACES = {
    "top": "at the left margin",
    "card": "directly under a card, a page or the header",
    "block": "inside an entry or a trigger",
}
_LOOK_UP = "The vocabulary, in bookc's docs, lists what these rules allow."


def story_context(context: str) -> Context:
    """Under a card or a map, the story's lines are those of a page."""
    return next((known for known in CONTEXTS if known == context), "page")


class BoardLines:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect, self.operands = dialect, Operands(dialect)

    def opens(self, phrase: s.Phrase) -> str | None:
        return self.dialect.opens[phrase.row] or None

    def parse(self, context: str, text: str, start: int) -> Parsed | Complaint:
        if context == "map" and text[start] == "|":
            return _cells(text, start)
        if context == "header" and parses("header", text, start):
            return parse_line("header", text, start)  # Its `start` is the book's, and no comazone's.
        closest = NoMatch(0, None)
        try:
            return parse_phrase(self.dialect, context, text, start)
        except NoMatch as failure:
            closest = failure
        except Mistake as mistake:
            closest = NoMatch(len(text) + 2, mistake)
        try:
            return parse_line(story_context(context), text, start, self.operands)
        except Mistake as error:
            return complain(story_context(context), text, start, error)
        except Unexpected as error:
            reached = error.found.span[0] if error.found else len(text) + 1
            further = error.before and error.before[0].key != "on" and reached >= closest.column
            return self._complain(context, text, start, error, None if further else closest.mistake)

    def _complain(self, context: str, text: str, start: int, error: Unexpected, closest: Mistake | None) -> Complaint:
        story, words = story_context(context), tuple(re.findall(r"\w+", text[start : start + 500]))
        complaint = complain(story, text, start, error)
        first = words[0].lower() if words else ""
        broken = s.Broken("on" if first == "on" else "", words)
        if text[start : start + 2].istitle() and complaint.repeats == "prose":
            return complaint
        if closest:
            return Complaint(closest, broken)
        if not first or first in commands(story):
            return complaint
        span = (start + 1, start + 1 + len(words[0]))
        for home, place in _PLACES.items():
            if KINDS_IN[home] != KINDS_IN.get(context) and self._fits(home, text, start):
                return Complaint(
                    Mistake(span, f"`{words[0]}` can't stand here", f"It belongs {place}."), broken, "elsewhere"
                )
        if meant := nearest(first, first_words(self.dialect, context) - {first}, 0.8):
            return Complaint(Mistake(span, f"`{words[0]}` isn't a command", f"Did you mean `{meant}`?"), broken)
        if complaint.repeats == "unknown":
            return Complaint(
                Mistake(span, f"`{words[0]}` isn't a command that can stand here", _LOOK_UP), broken, "unknown"
            )
        return complaint

    def _fits(self, context: str, text: str, start: int) -> bool:
        try:
            parse_phrase(self.dialect, context, text, start)
        except (NoMatch, Mistake):
            return False
        return True


def _cells(text: str, start: int) -> Parsed:
    written = text[: text.find("#", start)] if "#" in text[start:] else text
    cells = re.compile(r"[^\s|]").finditer(written, start)
    letters = tuple(s.Word(cell[0], (cell.start() + 1, cell.end() + 1)) for cell in cells)
    return Parsed(s.Cells(letters), (start + 1, len(written.rstrip()) + 1), None)
