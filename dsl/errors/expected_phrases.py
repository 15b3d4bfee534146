"""Words what the vocabulary's rows expected, where the reading that came furthest stopped."""

from collections.abc import Iterator
from typing import NamedTuple

from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.board_grammar import CONDITION, EXPRESSION_SLOTS, MODIFIERS, OPTIONAL_VALUE, VALUE, rule_for
from bookc.dsl.parsing.grammar import story_context
from bookc.dsl.parsing.phrases import before_a_colon, phrase_rules, through_a_colon
from bookc.dsl.parsing.readings import END, Reader, Reading, TooInvolved, reader_of
from bookc.dsl.parsing.tokens import Lexeme, scan
from bookc.dsl.patterns import LINE_KINDS, OPERAND_KINDS, PART_KINDS, Blank, Dialect, Pattern, Words, flattened
from bookc.dsl.wording import LOOK_UP, listing, nearest

_REST_OF_A_CONDITION, _THE_END = "the rest of a condition", "the end of the line"
_BLANKS = {"number": "a number", "label": "text in double quotes"}
_PARTS = {"event": "an event", "force": "an enemy", "group": "a group", "filter": "a filter"}
_LAST = (_PARTS["event"], _PARTS["force"], _THE_END, _PARTS["filter"])


class Rejection(NamedTuple):
    """`mistake` is about the rows that came closest, which fitted as far as `column`."""

    column: int
    mistake: Mistake | None


class _Wanted(NamedTuple):
    what: str
    line: Pattern
    """The row of the whole line."""
    shown: Pattern
    """The row to show the writer: that one, or the event in it."""


def rejection(dialect: Dialect, context: str, text: str, start: int) -> Rejection:
    """For a line that `parse_phrase` found no row for."""
    lexemes, after_colon = before_a_colon(scan(text, start))
    index, wanted = _Explainer(dialect, context, lexemes).furthest()
    if after_colon and any(each.line.has_colon for each in wanted):
        lexemes = through_a_colon(text, start)
        index, wanted = _Explainer(dialect, context, lexemes).furthest()
    if not wanted:
        return Rejection(0, None)
    previous, found = lexemes[index - 1], lexemes[index] if index < len(lexemes) else None
    things = list(dict.fromkeys(each.what for each in wanted))
    forms = dict.fromkeys(f"`{'on ' * (each.shown.kind == 'event')}{each.shown.shown}`" for each in wanted)
    after, expected = "the label" if previous.kind == "label" else f"`{previous.text}`", listing(things, "or", 10)
    advice = LOOK_UP if _PARTS["event"] in things else f"Write {listing(list(forms), 'or', 3)}."
    if found is None:
        end = previous.span[1]
        return Rejection(end, Mistake((end, end + 1), f"{expected} is missing after {after}", advice))
    if found.key in MODIFIERS and _REST_OF_A_CONDITION in things:
        return Rejection(found.span[0], Mistake(found.span, f"`{found.text}` must come before the `if`", advice))
    meant = nearest(found.text, (word.strip("`") for word in things if word[0] == "`"))
    shown, help = _shown(found), f"Did you mean `{meant}`?"
    message = f"expected {expected} after {after}, but found {shown}"
    return Rejection(found.span[0], Mistake(found.span, message, help if meant else advice))


def unfinished_operand(dialect: Dialect, context: str, text: str, start: int) -> Rejection:
    """For a line that goes wrong inside a condition or a value of the board's, past two of its opening words."""
    reader, lexemes = reader_of(dialect), before_a_colon(scan(text, start))[0]
    starts, own = (*phrase_rules(context), f"{story_context(context)}_line"), reader.row_terminals
    try:
        history = reader.readings(starts, reader.form_of(lexemes), True)
    except TooInvolved:
        return Rejection(0, None)
    wanted: dict[str, Pattern] = {}
    for reading in sorted(history[-1], key=reader.preference):
        last = [own[name] for name in reading.terminals[-2:] if name in own and own[name].takes == "keyword"]
        if len(last) == 2 and last[0].pattern is last[1].pattern and last[0].pattern.kind in OPERAND_KINDS:
            following = reader.next_readings(reading, lambda name: name in own and own[name].takes == "keyword")
            for name in sorted((longer.last for longer in following), key=reader.order):
                if own[name].pattern is last[0].pattern:
                    wanted.update(
                        {f"`{word}`": wanted.get(f"`{word}`", last[0].pattern) for word in own[name].piece.choices}
                    )
    if not wanted:
        return Rejection(0, None)
    index, expected = len(history) - 1, listing(list(wanted), "or", 10)
    previous, forms = lexemes[index - 1], dict.fromkeys(f"`{each.shown}`" for each in wanted.values())
    advice = f"Write {listing(list(forms), 'or', 3)}."
    if index == len(lexemes):
        end = previous.span[1]
        return Rejection(end, Mistake((end, end + 1), f"{expected} is missing after `{previous.text}`", advice))
    found = lexemes[index]
    message = f"expected {expected} after `{previous.text}`, but found {_shown(found)}"
    return Rejection(found.span[0], Mistake(found.span, message, advice))


def _shown(lexeme: Lexeme) -> str:
    return "a label" if lexeme.kind == "label" else f"`{lexeme.text}`"


class _Explainer:
    def __init__(self, dialect: Dialect, context: str, lexemes: list[Lexeme]) -> None:
        self.reader: Reader = reader_of(dialect)
        self.context, self.lexemes = context, lexemes
        self.led_by_a_part = [
            pattern
            for pattern in dialect.standing_in(context)
            if isinstance(first := next(flattened(pattern.pieces)), Blank) and first.kind in PART_KINDS
        ]

    def furthest(self) -> tuple[int, list[_Wanted]]:
        """The index of the first lexeme that fits no row, and what could have stood there, earliest row first."""
        reader = self.reader
        history = reader.readings(phrase_rules(self.context), reader.form_of(self.lexemes), True, self._is_likely)
        for index in reversed(range(1, len(history))):
            # Any word can begin a group, so a line's first word alone is no sign that such a row was meant.
            readings = [each for each in history[index] if index > 1 or self._ends_on_a_lines_own_word(each)]
            if wanted := [each for reading in sorted(readings, key=reader.preference) for each in self._after(reading)]:
                return index, sorted(wanted, key=lambda each: reader.ranks[each.line.row])
        return 0, []

    def _ends_on_a_lines_own_word(self, reading: Reading) -> bool:
        terminal = self.reader.row_terminals.get(reading.last)
        return terminal is not None and terminal.pattern.kind in LINE_KINDS

    def _is_likely(self, reading: Reading) -> bool:
        """`place fire on pit` gets furthest with `fire` as an amount, but that is seldom what was meant."""
        index, terminal = reading.length - 1, self.reader.row_terminals.get(reading.last)
        is_amount = (terminal is None or terminal.in_operand) and reading.may_begin(OPTIONAL_VALUE)
        return not is_amount or (index < len(self.lexemes) and self.lexemes[index].kind == "number")

    def _after(self, reading: Reading) -> Iterator[_Wanted]:
        """Half an operand is likelier a writer's name, and half a value no value, so nothing is wanted after those."""
        own = self.reader.row_terminals
        following = self.reader.next_readings(reading, lambda name: name not in own or not own[name].in_operand)
        described = [(what, longer) for longer in following for what in self._described(longer)]
        in_a_condition = any(what == _REST_OF_A_CONDITION for what, _ in described)
        for what, longer in sorted(described, key=lambda each: self._order(*each)):
            if not (in_a_condition and what == _THE_END):
                begun = [
                    own[name].pattern for name in (reading if what == _THE_END else longer).unreduced() if name in own
                ]
                events = [row for row in begun if row.kind == "event" and what not in (_THE_END, _PARTS["event"])]
                for line in [row for row in begun if row.kind in LINE_KINDS][:1] or self.led_by_a_part:
                    yield _Wanted(what, line, events[0] if events else line)

    def _described(self, reading: Reading) -> list[str]:
        """Its last terminal. Where that begins a part or an expression, the whole is what is wanted."""
        if reading.last == END:
            return [_THE_END]
        if not self._is_likely(reading):
            return []
        terminal = self.reader.row_terminals.get(reading.last)
        slot, begins = ("", False) if terminal else reading.innermost(EXPRESSION_SLOTS)
        if begins or (terminal and terminal.pattern.kind in PART_KINDS):
            kinds = PART_KINDS[: PART_KINDS.index(terminal.pattern.kind) + 1] if terminal else ("force",)
            if part := next((kind for kind in kinds if reading.may_begin(rule_for(kind))), None):
                return [_PARTS[part]]
        if terminal is None:
            if slot == CONDITION:
                return ["a condition" if begins else _REST_OF_A_CONDITION]
            return ["a value"] if begins and slot in (VALUE, OPTIONAL_VALUE) else []
        if terminal.is_joint:
            return []
        if isinstance(terminal.piece, Words):
            return [f"`{terminal.piece.choices[0]}`"]
        return [f"`{word}`" for word in terminal.piece.choices] or [_BLANKS.get(terminal.takes, "a name")]

    def _order(self, what: str, reading: Reading) -> tuple[object, ...]:
        """As the patterns have them. A filter could follow any group, and so comes last."""
        name = reading.last
        terminal = self.reader.row_terminals.get(name)
        if what in _LAST:
            return (3 + _LAST.index(what),)
        if what in (_PARTS["group"], "a value") or terminal is None:
            return (0,)
        return 1 if terminal.pattern.kind in PART_KINDS else 2, *self.reader.order(name)
