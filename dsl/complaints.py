"""Words a line that the grammar rejected, guessing at what the writer meant."""

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

from bookc.dsl.lines import CONTEXTS, RESERVED, Context, Unexpected, commands, parse_line
from bookc.dsl.mistake import Mistake
from bookc.dsl.syntax import Broken
from bookc.dsl.tokens import is_name_character
from bookc.dsl.wording import listing, names, nearest

_EXAMPLES = {
    "book": 'book "The Night Ferry"',
    "rules": "rules story",
    "start": "start quay",
    "attributes": "attributes strength, wits",
    "flag": "flag bell_rung",
    "counter": "counter coins 0..5 starts 2",
    "state": "state gate: shut, ajar, open",
    "item": 'item lantern "Storm Lantern"',
    "page": 'page quay "The Quay"',
    "entry": "entry haggle",
    "promise": "promise never gate is open and not has key",
    "allow": 'allow dead-entry "Kept for the sequel"',
    "on": 'on action "Ring the bell" costs 1 coins repeat if not bell_rung',
    "option": 'option "Pay" costs 3 coins once if has purse',
    "answer": 'answer "river"',
    "set": "set coins to 3",
    "clear": "clear bell_rung",
    "raise": "raise coins by 2",
    "lower": "lower coins by 2",
    "gain": "gain lantern",
    "lose": "lose lantern",
    "if": "if has lantern and coins >= 2",
    "else": "else if coins is 0",
    "test": "test agility 5",
    "roll": "roll 2d6",
    "riddle": 'riddle "What has a bed and never sleeps?"',
    "goto": "goto haggle",
    "read": "read toll",
    "turn": "turn to quay",
    "end": 'end win "Safe Across"',
    "assert": "assert has lantern",
    "note": 'note "Pass the book to your left."',
    "picture": 'picture "art/quay.png" "The quay at night"',
    "cue": "cue thunder",
    "walkthrough": 'walkthrough "paying the toll"',
    "do": 'do "Ring the bell"',
    "expect": "expect coins is 1",
}
_WALKTHROUGH_EXAMPLES = {"choose": 'choose "Pay"', "roll": "roll 7"}
_HOMES: dict[Context, str] = {
    "top": "at the left margin",
    "header": "under the `book` line",
    "page": "directly under a `page`",
    "choose": "directly under a `choose`",
    "test": "directly under a `test`",
    "roll": "directly under a `roll`",
    "riddle": "directly under a `riddle`",
    "block": "inside an entry, an action or an option",
    "walkthrough": "under a `walkthrough`",
}
# What writers bring from other languages, or from plain English.
_HABITS = {
    "go": "goto", "jump": "goto", "->": "goto", "elif": "else if", "elseif": "else if", "unset": "clear",
    "action": "on action", "choice": "choose", "give": "gain", "take": "gain", "drop": "lose",
    "add": "raise", "increase": "raise", "decrease": "lower", "return": "stop", "var": "counter",
}  # fmt: skip
_TERMINALS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "LABEL": "text in double quotes",
    "DICE": "dice, such as `2d6`",
    "$END": "the end of the line",
}
_OPERATORS = {"and", "or", "is", "=", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "."}
_OPERAND_OPENERS = {"not", "has", "seen", "first", "half", "(", "-"}


class Complaint(NamedTuple):
    mistake: Mistake
    broken: Broken
    repeats: str = ""
    """Neighbouring lines with the same value here are one mistake, such as a paragraph with no `>`."""


def complain(context: Context, text: str, start: int, error: Mistake | Unexpected) -> Complaint:
    line = text[start:].rstrip()
    words = _words(line)
    first = _key(words[0]) if words and line.startswith(words[0]) else ""
    whole = (start + 1, start + len(line) + 1)
    opening = (start + 1, start + len(words[0]) + 1) if first else whole
    allowed = commands(context)
    known = first in allowed or ("NUMBER" in allowed and first.isdecimal())

    if not known:
        homes = [home for home in CONTEXTS if first in commands(home) or (home == "roll" and first.isdecimal())]
        if fitting := [home for home in homes if _parses(home, text, start)]:
            mistake = Mistake(
                opening,
                f"`{words[0]}` can't stand {_HOMES[context]}",
                "Write `otherwise` here."
                if first == "else" and "otherwise" in allowed
                else f"It belongs {listing([_HOMES[home] for home in fitting], 'or')}. Check its indentation.",
            )
            return Complaint(mistake, Broken(first, words), "misplaced")
        if meant := _meant(context, line, first, words):
            mistake = Mistake(
                opening, f"`{words[0] if first else line[:2]}` isn't a command", f"Did you mean `{meant}`?"
            )
            return Complaint(mistake, Broken(meant.split()[0], words))

    if context == "block" and _reads_as_prose(line, words, known):
        mistake = Mistake(whole, "this looks like prose, but its `>` is missing", "Begin each line of prose with `>`.")
        return Complaint(mistake, Broken("", ()), "prose")
    if not known:
        beginnings = "a total, such as `7` or `2..6`" if context == "roll" else names(sorted(allowed), "or", 25)
        mistake = Mistake(
            opening,
            f"`{words[0]}` isn't a command that can stand {_HOMES[context]}" if first else "this line isn't a command",
            f"A line here begins with {beginnings}. "
            + ("Prose begins with `>`." if context == "block" else "A comment begins with `#`."),
        )
        return Complaint(mistake, Broken("", words), "unknown")

    mistake = error if isinstance(error, Mistake) else unexpected(error, whole[1])
    examples = _EXAMPLES | _WALKTHROUGH_EXAMPLES if context == "walkthrough" else _EXAMPLES
    if not mistake.help and (example := "2..6" if first.isdecimal() else examples.get(first)):
        mistake.help = f"For example: `{example}`"
    return Complaint(mistake, Broken("totals" if first.isdecimal() else first, words))


def misplaced_prose(context: Context, text: str, start: int) -> Complaint:
    mistake = Mistake(
        (start + 1, len(text.rstrip()) + 1),
        f"prose can't stand {_HOMES[context]}",
        f"It belongs {_HOMES['block']}. Check its indentation.",
    )
    return Complaint(mistake, Broken("", ()), "misplaced")


def unexpected(error: Unexpected, line_end: int) -> Mistake:
    found, expected = error.found, error.expected
    previous = error.before[-1] if error.before else None
    after = "" if previous is None else " after the label" if previous.kind == "label" else f" after `{previous.text}`"
    if found is None:
        end = previous.span[1] if previous else line_end
        return Mistake((end, end + 1), f"{_described(expected)} is missing{after}")
    if found.key in RESERVED and "NAME" in expected and not expected & _OPERAND_OPENERS:
        return Mistake(found.span, f"`{found.text}` can't be a name, as conditions use it", "Choose another name.")
    shown = "a label" if found.kind == "label" else f"`{found.text}`"
    return Mistake(found.span, f"expected {_described(expected)}{after}, but found {shown}", _advice(error))


def _advice(error: Unexpected) -> str:
    found, expected = error.found, error.expected
    assert found is not None
    keywords = [word for word in expected if word.isalpha() and word.islower()]
    if found.kind == "word" and (meant := nearest(found.text, keywords)):
        return f"Did you mean `{meant}`?"
    said = {lexeme.key for lexeme in error.before}
    if found.key in {"costs", "once", "repeat"} and said & {"option", "action"}:
        return "The order is: `costs`, then `once` or `repeat`, then `if`."
    if found.key == ">" and "$END" in expected:
        return "Put a colon before prose on the same line."
    if found.key in commands("block") and "$END" in expected and len(error.before) > 1:
        return "Put a colon before a statement on the same line."
    if len(error.before) == 2 and error.before[1].kind == "word":
        joined = found.kind == "word" or found.key == "-"
        if joined and error.before[0].key in {
            "entry",
            "flag",
            "goto",
            "read",
            "clear",
            "gain",
            "lose",
            "cue",
        }:
            return "A name is one word: join its parts with `_`."
    return ""


def _described(expected: set[str]) -> str:
    if "(" in expected:
        return "a condition" if "not" in expected and "has" in expected else "a value"
    # Any name or number could go on with an operator, so listing those only buries the rest.
    wanted = expected - _OPERATORS or expected
    phrases = [f"`{word}`" for word in sorted(wanted - _TERMINALS.keys())]
    return listing(phrases + [phrase for name, phrase in _TERMINALS.items() if name in wanted], "or")


def _words(line: str) -> tuple[str, ...]:
    return tuple("".join(run) for is_name, run in groupby(line[:500], is_name_character) if is_name)


def _key(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


def _parses(context: Context, text: str, start: int) -> bool:
    try:
        parse_line(context, text, start)
    except (Mistake, Unexpected):
        return False
    return True


def _meant(context: Context, line: str, first: str, words: tuple[str, ...]) -> str | None:
    """The command that the line's first word is a slip for."""
    allowed = commands(context)
    if line.startswith("->"):
        first, rest = "->", line[2:]
    elif first:
        rest = line[len(words[0]) :]
    else:
        return None
    if first == "go":
        rest = re.sub(r"(?i)^\s+to\b", "", rest)
    meant = _HABITS.get(first) or nearest(first, allowed - _TERMINALS.keys(), 0.6)
    if meant is None or meant.split()[0] not in allowed:
        return None
    # Where prose could stand, a first word that merely resembles a command isn't evidence enough.
    return meant if context != "block" or _parses(context, f"{meant} {rest}", 0) else None


def _reads_as_prose(line: str, words: tuple[str, ...], begins_with_command: bool) -> bool:
    if not begins_with_command:
        return not re.match(r"\w+\s*[-+]?=|//", line)
    return (
        len(words) > 2 and line[0].isupper() and not line.isupper() and bool(re.search(r"[.!?…,][\"”’]?$|\w, ", line))
    )
