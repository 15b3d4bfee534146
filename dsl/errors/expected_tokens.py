"""Words what the grammar expected, in a command that began well."""

from itertools import takewhile

from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.block_rules import BLOCKS_BY_KEYWORD
from bookc.dsl.parsing.grammar import RESERVED
from bookc.dsl.parsing.lines import Unexpected, commands
from bookc.dsl.wording import listing, nearest

TERMINALS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "LABEL": "text in double quotes",
    "DICE": "dice such as `2d6`",
    "$END": "the end of the line",
}
_OPERATORS = {"and", "or", "is", "=", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "."}
_OPERAND_OPENERS = {"not", "has", "seen", "first", "half", "(", "-"}
_ONE_WORD_AFTER = {"entry", "flag", "counter", "state", "goto", "read", "clear", "gain", "lose", "cue"}
_COMPARATORS = {"is", "=", "==", "!=", "<", "<=", ">", ">="}
# By the previous word and the one that was found; "" stands for any.
_SLIPS = {
    ("has", "not"): "Put `not` first, as in `not has lantern`.",
    ("=", ">"): "Write `>=`.",
    ("=", "<"): "Write `<=`.",
    ("<", ">"): "Write `is not`.",
    ("", "then"): "Leave out `then`.",
}


def unexpected(error: Unexpected, line_end: int, ending: str = TERMINALS["$END"]) -> Mistake:
    """`ending` describes what closes the text that was parsed."""
    found, expected = error.found, error.expected
    previous = error.before[-1] if error.before else None
    after = "" if previous is None else " after the label" if previous.kind == "label" else f" after `{previous.text}`"
    wanted = _described(expected).replace(TERMINALS["$END"], ending)
    if found is None:
        end = previous.span[1] if previous else line_end
        return Mistake((end, end + 1), f"{wanted} is missing{after}")
    advice = _advice(error)
    if not advice and found.key in RESERVED and "NAME" in expected and not expected & _OPERAND_OPENERS:
        return Mistake(found.span, f"`{found.text}` can't be a name, as conditions use it", "Choose another name.")
    if not advice and found.kind == "word" and expected <= {"LABEL", "$END"} and "LABEL" in expected:
        label = takewhile(lambda lexeme: lexeme.key not in {":", "costs", "once", "repeat", "if"}, error.rest[1:])
        return Mistake((found.span[0], [found, *label][-1].span[1]), "this needs double quotes around it")
    shown = "a label" if found.kind == "label" else f"`{found.text}`"
    return Mistake(found.span, f"expected {wanted}{after}, but found {shown}", advice)


def _advice(error: Unexpected) -> str:
    found, expected = error.found, error.expected
    assert found is not None
    if not error.before:
        return ""
    command, previous = error.before[0].key, error.before[-1]
    if slip := _SLIPS.get((previous.key, found.key)) or _SLIPS.get(("", found.key)):
        return slip
    keywords = [word for word in expected if word.isalpha() and word.islower()]
    if found.kind == "word" and (meant := nearest(found.text, keywords)):
        return f"Did you mean `{meant}`?"
    if found.key in {"costs", "once", "repeat"} and command in {"option", "on"} and "$END" in expected:
        return "The order is: `costs`, then `once` or `repeat`, then `if`."
    if found.key in _COMPARATORS and any(lexeme.key in _COMPARATORS for lexeme in error.before):
        return "Write each comparison in full, as in `coins > 1 and coins < 4`."
    takes_statement = "$END" in expected and (BLOCKS_BY_KEYWORD.get(command) == "block" or command.isdecimal())
    if found.key == ">" and takes_statement:
        return "Put a colon before prose on the same line."
    if found.key in commands("block") and takes_statement:
        return "Put a colon before a statement on the same line."
    if previous.kind == "label" and found.span[0] == previous.span[1] and found.kind == "word":
        return 'For a quote inside a label, write `\\"`.'
    if found.kind == "label" and command in {"flag", "counter", "state"} and "$END" in expected:
        return "A title goes straight after the name that it stands for."
    if found.kind == "label" and previous.key == "choose" and "LABEL" not in expected:
        return "Ask the question in prose, above the `choose`."
    if found.kind == "label" and "NAME" in expected and command in {"turn", "goto", "read", "start"}:
        return "A link takes a name, without quotes."
    if len(error.before) == 3 and command == "turn" and previous.key == "page":
        return f"Leave out `page`: write `turn to {found.text}`."
    if found.kind == "number" and previous.key in {"gain", "lose"}:
        return "Items aren't counted. For a counter, write `raise coins by 3` or `lower coins by 3`."
    if len(error.before) == 2 and previous.kind == "word" and command in _ONE_WORD_AFTER:
        if found.key == ",":
            return "Give each name a line of its own."
        if found.key == "-" or (found.kind == "word" and command != "state"):
            return "A name is one word: join its parts with `_`."
    return ""


def _described(expected: set[str]) -> str:
    if "(" in expected:
        return "a condition" if "not" in expected and "has" in expected else "a value"
    # Any name or number could go on with an operator, so listing those only buries the rest.
    wanted = expected - _OPERATORS or expected
    phrases = [f"`{word}`" for word in sorted(wanted - TERMINALS.keys())]
    return listing(phrases + [phrase for name, phrase in TERMINALS.items() if name in wanted], "or")
