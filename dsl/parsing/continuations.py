"""What the grammar allows after the beginning of a line, for an editor to offer."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from bookc.dsl.parsing.board_grammar import CONDITION, EXPRESSION_SLOTS, rule_for
from bookc.dsl.parsing.grammar import CONTEXTS, resource, story_context
from bookc.dsl.parsing.phrases import phrase_rules
from bookc.dsl.parsing.readings import END, Reader, Reading, TooInvolved, reader_of
from bookc.dsl.parsing.tokens import Lexeme
from bookc.dsl.patterns import KINDS_IN, REPORT, Blank, Dialect, Pattern

_ROLES = {
    "NAME": (
        "rules_name", "settable_name", "flag_name", "counter_name", "item_name", "attribute_name", "held_item",
        "page_name", "destination", "own_entry", "readable_entry", "seen_entry", "new_path", "code", "variable_name",
    ),
    "LABEL": ("action_label", "option_label", "answer_label"),
}  # fmt: skip
"""The rules of grammar.lark that say what a name or a label is for. Of two that begin together, the first says more."""
_GRAMMAR = resource("grammar.lark")


class Step(NamedTuple):
    """One way to read one lexeme."""

    keywords: tuple[str, ...]
    """The keywords or signs that it may be, if it is one."""
    role: str
    """What a name or a label is for: a rule of grammar.lark, or the kind of a row's blank. Else nothing."""
    pattern: Pattern | None
    """Its row, unless it is of the story language."""
    slot: str
    begins: bool
    """It begins its row or, in the story language, its line."""
    begins_a: Literal["condition", "value", ""]
    """If it begins an operand: the most that the operand can be there."""
    in_value: bool
    """It is in a blank for a value. The grammar takes any condition there, and leaves the compiler to refuse it."""
    follows_a_query: bool = False


def continuations(
    dialect: Dialect | None, context: str, lexemes: Sequence[Lexeme], allows: Callable[[Step, int], bool]
) -> list[Step]:
    """The story's first, and then the rows'. `context` may also be `condition`.

    The grammar knows no types, so `allows` is asked of each way to read the lexeme at an index, and of each next step.
    """
    reader = reader_of(dialect)
    starts = ["condition"] if context == "condition" else []
    if context in CONTEXTS or context in KINDS_IN:
        starts = [f"{story_context(context)}_line"]
        if dialect:
            starts += [*phrase_rules(context), *phrase_rules(REPORT if context == "walkthrough" else "")]
    try:
        history = reader.readings(
            starts, reader.form_of(lexemes), True, lambda reading: allows(_step(reader, reading), reading.length - 1)
        )
    except TooInvolved:
        return []
    readings = history[-1] if len(history) > len(lexemes) else []
    following = [longer for each in readings for longer in reader.next_readings(each) if longer.last != END]
    steps = (_step(reader, reading) for reading in sorted(following, key=lambda each: _order(reader, each.last)))
    return [step for step in steps if allows(step, len(lexemes))]


def _order(reader: Reader, terminal: str) -> tuple[int, int]:
    if terminal in reader.row_terminals:
        return reader.order(terminal)
    return -1, _GRAMMAR.find(f'"{reader.spellings.get(terminal, terminal)}"')


def _step(reader: Reader, reading: Reading) -> Step:
    terminal = reader.row_terminals.get(reading.last)
    in_an_expression = terminal is None or terminal.in_operand
    in_value = in_an_expression and reading.innermost(EXPRESSION_SLOTS)[0] not in ("", CONDITION)
    begins_a: Literal["condition", "value", ""] = ""
    if in_an_expression and reading.may_begin("atom"):
        begins_a = "condition" if reading.may_begin("negation") and not in_value else "value"
    if terminal is None:
        keywords = (reader.spellings[reading.last],) if reading.last in reader.spellings else ()
        role = reading.innermost(_ROLES[reading.last])[0] if reading.last in _ROLES else ""
        begins = reading.length == 1 and reading.start != "condition"
        earlier = takewhile(bool, map(reader.row_terminals.get, reversed(reading.terminals[:-1])))
        follows_a_query = any(each and each.pattern.kind == "query" for each in earlier)
        return Step(keywords, role, None, "", begins, begins_a, in_value, follows_a_query)
    piece, pattern = terminal.piece, terminal.pattern
    role = piece.kind if isinstance(piece, Blank) and terminal.takes == "name" else ""
    begins = reading.may_begin(rule_for(pattern.kind, terminal.in_operand))
    return Step(
        piece.choices, role, pattern, piece.slot if isinstance(piece, Blank) else "", begins, begins_a, in_value
    )
