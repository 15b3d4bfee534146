"""Words a line of a board book that the grammar rejected, trying small repairs to learn what the writer meant."""

import re
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice

from bookc.dsl import syntax as s
from bookc.dsl.errors.expected_phrases import Rejection, rejection, unfinished_operand
from bookc.dsl.errors.rejected_lines import BAD_CONDITION, HOMES, Complaint, complain, prose_without_its_mark
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.grammar import CONTEXTS, story_context
from bookc.dsl.parsing.lines import Parsed, Unexpected, commands, parses
from bookc.dsl.parsing.phrases import parse_phrase, parse_story_line
from bookc.dsl.patterns import KINDS_IN, Dialect
from bookc.dsl.wording import LOOK_UP, nearest

_BELONGS = {
    "top": "at the left margin",
    "card": "directly under a card, a page or the header",
    "block": "inside an entry or a trigger",
}
_HERE = {
    "card": "directly under a card or an encounter",
    "map": "directly under a `map`",
    "use": "directly under a `use`",
    "block": "inside an entry or a trigger",
}
_SYNONYMS = {"lose": "discard", "loses": "discards", "play": "spend", "spends": "rolls", "show": "reveal"}
_WORD = re.compile(r"\w+")
_WORD_OR_LABEL = re.compile(r'["“][^"”]*["”]?|\w+')
# Each repair parses the line again, so only so much of it is tried.
_LONGEST_REPAIRED, _MOST_REPAIRED_WORDS = 200, 12


def here(context: str) -> str:
    return _HERE.get(context) or HOMES[story_context(context)]


class BoardComplaints:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def about(self, context: str, text: str, start: int, error: Mistake | Unexpected, has_block: bool) -> Complaint:
        """`error` is why it is no line of the story language."""
        try:
            parse_phrase(self.dialect, context, text, start)
            closest = rejection(self.dialect, context, text, start)
        except Mistake as mistake:
            closest = Rejection(len(text) + 2, mistake)
        return self._chosen(context, text, start, error, closest, has_block)

    def is_a_board_line(self, line: str) -> bool:
        """Whether only a board book could hold this line, and it is no story's near miss, such as `gain 3 coins`."""
        text = line.strip()
        if not text[:1].islower() or len(text) > _LONGEST_REPAIRED or text.startswith(("gain ", "lose ")):
            return False
        return not any(parses(context, text, 0) for context in CONTEXTS) and any(
            self._parsed(context, text, 0) for context in _BELONGS
        )

    def _parsed(self, context: str, text: str, start: int) -> Parsed | None:
        with suppress(Mistake):
            if parsed := parse_phrase(self.dialect, context, text, start):
                return parsed
        with suppress(Mistake, Unexpected):
            return parse_story_line(self.dialect, story_context(context), text, start)
        return None

    def _chosen(
        self, context: str, text: str, start: int, error: Mistake | Unexpected, closest: Rejection, has_block: bool
    ) -> Complaint:
        story, words = story_context(context), declared_words(text, start)
        complaint = complain(story, text, start, error, here(context), has_block)
        first = words[0].lower() if words and text.startswith(words[0], start) else ""
        own = first in self.dialect.first_words(context)
        broken = s.Broken("on" if first == "on" else "", words)
        if text[start : start + 2].istitle() and complaint.repeats == "prose":
            return complaint
        if isinstance(error, Mistake):
            return Complaint(error, broken) if own and first not in commands(story) else complaint
        repaired = self._other_verb(context, text, start) or self._misspelt(context, text, start)
        if repaired := repaired or self._colon_missing(context, text, start):
            return repaired
        reached = error.found.span[0] if error.found else len(text) + 1
        operand = unfinished_operand(self.dialect, context, text, start)
        if operand.mistake and operand.column > max(reached, closest.column):
            return Complaint(operand.mistake, s.Broken(first if first in (*commands(story), "on") else "", words))
        story_came_further = error.before and first not in ("on", "item") and reached >= closest.column
        if closest.mistake and not story_came_further:
            return Complaint(closest.mistake, broken)
        if complaint.mistake.message.startswith(BAD_CONDITION):
            complaint.mistake.help += f" {LOOK_UP}"
        if not first or first in commands(story) or complaint.repeats.startswith("misplaced"):
            return complaint
        return self._unknown_command(context, text, start, complaint)

    def _unknown_command(self, context: str, text: str, start: int, complaint: Complaint) -> Complaint:
        words = declared_words(text, start)
        span, broken = (start + 1, start + 1 + len(words[0])), s.Broken("", words)
        if context == "map" and all(len(cell) == 1 for cell in text[start:].split()):
            whole = (start + 1, len(text.rstrip()) + 1)
            return Complaint(Mistake(whole, "this row's `|` is missing", "Begin each row with `|`."), broken, "row")
        if context == "card" and text[start : start + 2].istitle():
            return prose_without_its_mark((start + 1, len(text.rstrip()) + 1))
        elsewhere = (home for home in _BELONGS if KINDS_IN[home] != KINDS_IN.get(context))
        if homes := [home for home in elsewhere if self._parsed(home, text, start)]:
            help = f"It belongs {'; or '.join(_BELONGS[home] for home in reversed(homes))}."
            if context == "choose" and words[0].lower() == "use":
                help = "Put it under an `option`, or move the whole `choose` into the rule."
            mistake = Mistake(span, f"`{words[0]}` can't stand {here(context)}", help)
            return Complaint(mistake, broken, f"misplaced {homes[0]}")
        for rest in (text[start:], text[span[1] - 1 :]) if "trigger" in KINDS_IN.get(context, ()) else ():
            if self._parsed(context, f"on {rest}", 0):
                help = f"A trigger begins with `on`, as in `on {rest.split()[0].rstrip(':')}`."
                return Complaint(Mistake(span, f"`{words[0]}` isn't a command", help), s.Broken("on", words))
        if meant := nearest(words[0], self.dialect.first_words(context) - {words[0].lower()}, 0.8):
            return Complaint(Mistake(span, f"`{words[0]}` isn't a command", f"Did you mean `{meant}`?"), broken)
        # With so many words to mistake it for, a story's command is suggested only if it is close or would do.
        guess = complaint.broken.keyword
        likely = guess and (nearest(words[0], [guess], 0.75) or self._parsed(context, guess + text[span[1] - 1 :], 0))
        if likely or complaint.repeats == "prose" or (guess and context == "block"):
            return complaint
        mistake = Mistake(span, f"`{words[0]}` isn't a command that can stand {here(context)}", LOOK_UP)
        return Complaint(mistake, broken, "unknown")

    def _other_verb(self, context: str, text: str, start: int) -> Complaint | None:
        """A word that means much the same as one of the vocabulary's, with which the line would parse."""
        for word in _repairable(text, start):
            meant = _SYNONYMS.get(word[0].lower())
            if meant and self._parsed(context, text[: word.start()] + meant + text[word.end() :], start):
                mistake = Mistake(
                    (word.start() + 1, word.end() + 1), f"`{word[0]}` can't say this", f"Write `{meant}`."
                )
                words = declared_words(text, start)
                return Complaint(mistake, s.Broken("on" if words[0].lower() == "on" else "", words))
        return None

    def _misspelt(self, context: str, text: str, start: int) -> Complaint | None:
        """A word that is close to one of the vocabulary's, with which the line would parse."""
        for word in _repairable(text, start):
            key = word[0].lower()
            if not key.isalpha() or key in self.dialect.keywords or key in commands(story_context(context)):
                continue
            for meant in get_close_matches(key, self.dialect.keywords, n=3, cutoff=0.65):
                if self._parsed(context, text[: word.start()] + meant + text[word.end() :], start):
                    opens = word.start() == start
                    message = f"`{word[0]}` isn't {'a command' if opens else 'a word that can stand here'}"
                    mistake = Mistake((word.start() + 1, word.end() + 1), message, f"Did you mean `{meant}`?")
                    words = declared_words(text, start)
                    keyword = meant if opens else words[0].lower()
                    known = keyword in ("on", "if", "else", "option")
                    return Complaint(mistake, s.Broken(keyword if known else "", words))
        return None

    def _colon_missing(self, context: str, text: str, start: int) -> Complaint | None:
        for word in _repairable(text, start):
            mended = f"{text[: word.end()]}:{text[word.end() :]}"
            parsed = self._parsed(context, mended, start)
            if parsed is None or not isinstance(parsed.head, s.Phrase):
                continue
            rest = mended[parsed.after_colon :].strip() if parsed.after_colon else ""
            if not rest or (
                self.dialect.patterns[parsed.head.row].opens == "block"
                and (rest[0] == ">" or self._parsed("block", rest, 0))
            ):
                shown = f"`{word[0]}`" if word[0][0].isalnum() else "the label"
                mistake = Mistake((word.start() + 1, word.end() + 1), f"a colon is missing after {shown}", "Add `:`.")
                return Complaint(mistake, s.Broken("", declared_words(text, start)))
        return None


def declared_words(text: str, start: int) -> tuple[str, ...]:
    """What a broken line may have declared. `item tap key` is as likely to be used as `tap_key`."""
    words = _WORD.findall(text[start : start + 500])
    return (*words, "_".join(words[1:3])) if len(words) > 2 else tuple(words)


def _repairable(text: str, start: int) -> list[re.Match[str]]:
    if len(text) > _LONGEST_REPAIRED:
        return []
    return list(islice(_WORD_OR_LABEL.finditer(text, start), _MOST_REPAIRED_WORDS))
