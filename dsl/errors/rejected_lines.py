"""Words a line that the grammar rejected, guessing at what the writer meant."""

import re
import unicodedata
from itertools import groupby, islice
from typing import NamedTuple

from bookc.dsl import limits
from bookc.dsl.errors.expected_tokens import TERMINALS, unexpected
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.block_rules import BLOCKS_BY_KEYWORD
from bookc.dsl.parsing.grammar import CONTEXTS, RESERVED, Context
from bookc.dsl.parsing.lines import Unexpected, commands, parse_line, parses
from bookc.dsl.parsing.tokens import is_name_character
from bookc.dsl.syntax import Broken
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
    "renamed": "renamed variable coins to gold",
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
HOMES: dict[Context, str] = {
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
    "success": "pass", "failure": "fail",
}  # fmt: skip
_SENTENCE = re.compile(r"[.!?…,][\"”’]?$|\w, ")
_PROSE_AFTER_SPACE = re.compile(r"\s>\s*(?=\S)")
_COMMENT = re.compile(r'(?<=\s)#(?: [^"“”]*+)?$')
_LEXEMES_OF_A_COMMAND = 4
"""A small-lettered line that is sound this far, as in `set coins to the`, was meant as a command."""
BAD_CONDITION = "this condition can't be read"
_AS_PROSE = "If this is prose, begin it with `>`."


class Complaint(NamedTuple):
    mistake: Mistake
    broken: Broken
    repeats: str = ""
    """Neighbouring lines with the same value here are one mistake, such as a paragraph with no `>`."""


def complain(
    context: Context, text: str, start: int, error: Mistake | Unexpected, here: str = "", has_block: bool = False
) -> Complaint:
    """`here` says where the line stands, if its context doesn't. `has_block` is for lines indented under it."""
    line, here = text[start:].rstrip(), here or HOMES[context]
    if len(line) <= limits.COMMAND_CHARACTERS:
        line = _COMMENT.sub("", line).rstrip()
    words = _words(line)
    first = _key(words[0]) if words and line.startswith(words[0]) else ""
    whole = (start + 1, start + len(line) + 1)
    opening = (start + 1, start + len(words[0]) + 1) if first else whole
    allowed = commands(context)
    known = first in allowed or ("NUMBER" in allowed and first.isdecimal())

    if not known:
        homes = [home for home in CONTEXTS if first in commands(home) or (home == "roll" and first.isdecimal())]
        if fitting := [home for home in homes if parses(home, text, start)]:
            advice = f"It belongs {listing([HOMES[home] for home in fitting], 'or')}."
            if first == "else" and "otherwise" in allowed:
                advice = "Write `otherwise` here."
            elif first == "otherwise" and "else" in allowed:
                advice += " After an `if`, write `else`."
            what = "an action" if first == "on" else "a roll's total" if first.isdecimal() else f"`{words[0]}`"
            mistake = Mistake(opening, f"{what} can't stand {here}", advice)
            return Complaint(
                mistake, Broken("totals" if first.isdecimal() else first, words), f"misplaced {fitting[0]}"
            )
        if meant := _meant(context, line, first, words):
            advice = f"Did you mean `{meant}`?" + f" {_AS_PROSE}" * (context == "block" and line[:2].istitle())
            mistake = Mistake(opening, f"`{words[0] if first else line[:2]}` isn't a command", advice)
            return Complaint(mistake, Broken(meant.split()[0], words))
        if advice := _foreign_advice(line):
            return Complaint(Mistake(whole, "this line isn't a command", advice), Broken("", ()))
    elif colon := colon_missing(context, text, start):
        return Complaint(colon, Broken(first, words))
    elif line[-1] in ".!?;" and parses(context, line[:-1], 0):
        advice = "Remove it." + f" {_AS_PROSE}" * (context == "block")
        mistake = Mistake((whole[1] - 1, whole[1]), f"a command doesn't end with `{line[-1]}`", advice)
        return Complaint(mistake, Broken(first, words))

    if context == "block" and (not known or _reads_as_prose(line, error)):
        # Prose has no block under it, and no sentence begins with `assert`.
        is_a_command = (has_block and first in BLOCKS_BY_KEYWORD) or line.startswith("assert ")
        if not known or not is_a_command or isinstance(error, Mistake) or _SENTENCE.search(line):
            return prose_without_its_mark(whole)
        if first in ("if", "assert"):
            return Complaint(_bad_condition(error, whole[1]), Broken(first, words))
    if not known and isinstance(error, Mistake) and not line[0].isprintable():
        return Complaint(error, Broken("", words), "unknown")
    if not known:
        beginnings = "a total, such as `7` or `2..6`" if context == "roll" else names(sorted(allowed), "or", 25)
        mistake = Mistake(
            opening,
            f"`{words[0]}` isn't a command that can stand {here}" if first else "this line isn't a command",
            f"A line here begins with {beginnings}. A comment begins with `#`.",
        )
        return Complaint(mistake, Broken("", words), "unknown")

    mistake = error if isinstance(error, Mistake) else unexpected(error, whole[1])
    examples = _EXAMPLES | _WALKTHROUGH_EXAMPLES if context == "walkthrough" else _EXAMPLES
    if not mistake.help and (example := "2..6" if first.isdecimal() else examples.get(first)):
        mistake.help = f"For example: `{example}`"
    return Complaint(mistake, Broken("totals" if first.isdecimal() else first, words))


def _bad_condition(error: Unexpected, line_end: int) -> Mistake:
    if error.found is None:
        return unexpected(error, line_end)
    rest = " ".join(lexeme.text for lexeme in error.rest)
    help = f"Join its parts with `and` or `or`, as in `{_EXAMPLES['if']}`."
    return Mistake((error.found.span[0], line_end), f"{BAD_CONDITION} from `{rest}` on", help)


def colon_missing(context: Context, text: str, start: int) -> Mistake | None:
    """Catches `if lit > It is bright.`, where the grammar takes the `>` for a comparison."""
    if BLOCKS_BY_KEYWORD.get(_key("".join(text[start:].split()[:1]))) != "block":
        return None
    for mark in islice(_PROSE_AFTER_SPACE.finditer(text, start), 3):
        opening = text[mark.end() : mark.end() + 2]
        if opening.istitle() or opening[0] in '"“*{':
            try:
                parsed = parse_line(context, text[: mark.start()], start)
            except (Mistake, Unexpected):
                continue
            if parsed.after_colon is None and not text[parsed.span[1] - 1 : mark.start()].strip():
                span = (mark.start() + 2, mark.start() + 3)
                return Mistake(span, "a colon is missing before this prose", "Write `: >`, or indent the prose below.")
    return None


def prose_without_its_mark(span: tuple[int, int]) -> Complaint:
    mistake = Mistake(span, "this looks like prose, but its `>` is missing", "Begin each line of prose with `>`.")
    return Complaint(mistake, Broken("", ()), "prose")


def misplaced_prose(context: Context, text: str, start: int, here: str = "") -> Complaint:
    mistake = Mistake(
        (start + 1, len(text.rstrip()) + 1),
        f"prose can't stand {here or HOMES[context]}",
        f"It belongs {HOMES['block']}.",
    )
    return Complaint(mistake, Broken("", ()), "misplaced block")


def _words(line: str) -> tuple[str, ...]:
    return tuple("".join(run) for is_name, run in groupby(line[:500], is_name_character) if is_name)


def _key(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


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
    meant = _HABITS.get(first) or nearest(first, allowed - TERMINALS.keys(), 0.6)
    if meant is None or meant.split()[0] not in allowed:
        return None
    # Where prose could stand, a first word that merely resembles a command isn't evidence enough.
    return meant if context != "block" or parses(context, f"{meant} {rest}", 0) else None


def _reads_as_prose(line: str, error: Mistake | Unexpected) -> bool:
    """Whether a line that begins with a command's word is a sentence all the same."""
    capitalized = line[:2].istitle()
    if capitalized and _SENTENCE.search(line) and not re.match(r"\w+( \w+)? [\"“]", line):
        return True
    if not isinstance(error, Unexpected) or not error.rest or error.rest[0].key in commands("block"):
        return False
    plain = all(lexeme.kind == "word" or lexeme.key in (",", ".") for lexeme in error.before + error.rest)
    if capitalized:
        return plain and len(error.rest) > 1 and error.rest[0].text.islower()
    if len(error.before) >= _LEXEMES_OF_A_COMMAND and not _SENTENCE.search(line):
        return False
    return plain and len(error.rest) > 2 and "LABEL" not in error.expected and not RESERVED & _keys(error)


def _keys(error: Unexpected) -> set[str]:
    return {lexeme.key for lexeme in error.before[1:] + error.rest[:2]}


def _foreign_advice(line: str) -> str:
    """For a line in the manner of a programming language."""
    if line.startswith(("//", "/*", "--", ";")):
        return "A comment begins with `#`."
    if assignment := re.match(r"(\w+)\s*([-+]?)=\s*(\w+)", line):
        name, sign, value = assignment.groups()
        verb, joint = {"": ("set", "to"), "+": ("raise", "by"), "-": ("lower", "by")}[sign]
        return f"Write `{verb} {name} {joint} {value}`."
    return ""
