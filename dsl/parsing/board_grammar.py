"""Generates Lark rules from the vocabulary's patterns, and joins them to grammar.lark.

The vocabulary reserves no words, so `at` may be a filter's, a trigger's or the name of a space. Each word and blank of
each row is therefore a terminal of its own. That leaves LALR(1) no conflicts, and moves all doubt to the question of
which terminal a lexeme is, where readings.py tries every answer.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from bookc.dsl.parsing.grammar import RESERVED, Grammar, story_grammar
from bookc.dsl.parsing.tokens import Lexeme
from bookc.dsl.patterns import LINE_KINDS, OPERAND_KINDS, PART_KINDS, Blank, Optional, Pattern, Piece, Words

MODIFIERS = frozenset({"costs", "optional", "once", "repeat"})
NEVER_A_MEMBER = RESERVED | MODIFIERS | {"at", "by", "for"}
"""A group may end anywhere, so what follows one can't be taken for its name."""
VALUE, OPTIONAL_VALUE, CONDITION = EXPRESSION_SLOTS = "value_slot", "optional_value_slot", "condition_slot"
OPERAND = "operand"

Takes = Literal["keyword", "name", "number", "label", "text"]
Compound = Literal["signed", "point", "text", "lexemes", "list"]


class RowTerminal(NamedTuple):
    """A word or a blank of one row."""

    pattern: Pattern
    piece: Words | Blank
    takes: Takes
    in_operand: bool
    """It is part of a condition or a value, such as `any usher`."""
    is_joint: bool
    """It is a blank's sign, comma or further text, which nobody need be told of."""

    def fits(self, lexeme: Lexeme) -> bool:
        if self.takes == "keyword":
            return lexeme.key in self.piece.choices
        if self.takes == "text":
            return lexeme.key != ":"
        if self.takes != "name":
            return lexeme.kind == self.takes
        assert isinstance(self.piece, Blank)
        if lexeme.kind == "word":
            return lexeme.key not in (NEVER_A_MEMBER if self.piece.kind == "member" else RESERVED)
        return lexeme.kind == "number" and self.piece.kind in ("word", "page")


def rule_for(kind: str, in_operand: bool = False) -> str:
    """Operands have their own copy of the parts, so that a terminal alone tells whether it is in one."""
    return f"{OPERAND}_{kind}" if in_operand else f"{kind}_phrase"


class JoinedGrammar:
    """It doesn't depend on the order of the patterns, so games that differ only in that share their tables."""

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self.terminals: dict[str, RowTerminal] = {}
        """By Lark's name. Those of a row are in the order of its pattern."""
        self.rows: dict[str, Pattern] = {}
        """By the alias of the row's rule."""
        self.compounds: dict[str, Compound] = {}
        """The rules for blanks of several lexemes. With these, each piece of a pattern is one child in Lark's tree."""
        self._patterns = sorted(patterns, key=lambda pattern: pattern.row)
        self._rules: dict[str, str] = {}
        story, starts = story_grammar(), [self._kind(kind, False) for kind in LINE_KINDS]
        operands = " | ".join(self._kind(kind, True) for kind in OPERAND_KINDS)
        absent = [body for body in self._rules.values() if body.isidentifier()]
        lines = [
            story.text,
            f"%extend atom: {OPERAND}",
            f"{OPERAND}: {operands}",
            *(f"{slot}: condition" for slot in EXPRESSION_SLOTS),
            *(f"{name}: {body}" for name, body in self._rules.items()),
            f"%declare {' '.join([*self.terminals, *absent])}\n",
        ]
        self.grammar = Grammar("\n".join(lines), (*story.starts, *starts), "board_grammar.json")

    def _kind(self, kind: str, in_operand: bool) -> str:
        name = rule_for(kind, in_operand)
        if name not in self._rules:
            self._rules[name] = ""  # Its rows may hold parts of their own kind.
            rows = [self._row(pattern, in_operand) for pattern in self._patterns if pattern.kind == kind]
            # A kind with no rows gets a terminal that no lexeme is.
            self._rules[name] = "\n    | ".join(rows) or f"NO_{name.upper()}"
        return name

    def _row(self, pattern: Pattern, in_operand: bool) -> str:
        alias = f"row_{len(self.rows)}"
        self.rows[alias] = pattern

        def terminal(piece: Words | Blank, takes: Takes, is_joint: bool = False) -> str:
            name = f"T{len(self.terminals)}"
            self.terminals[name] = RowTerminal(pattern, piece, takes, in_operand, is_joint)
            return name

        def joint(*signs: str) -> str:
            return terminal(Words(signs), "keyword", is_joint=True)

        def signed(blank: Blank) -> str:
            return self._compound("signed", f"{joint('+', '-')}? {terminal(blank, 'number')}")

        def single(blank: Blank, begins_an_option: bool) -> str:
            if blank.choices:
                return terminal(blank, "keyword")
            match blank.kind:
                case kind if kind in PART_KINDS:
                    return self._kind(kind, in_operand)
                case "condition":
                    return CONDITION
                case "value":
                    return OPTIONAL_VALUE if begins_an_option else VALUE
                case "number" if pattern.kind in OPERAND_KINDS and blank is pattern.pieces[0]:
                    return terminal(blank, "number")  # A sign before it is the sum's.
                case "number":
                    return signed(blank)
                case "point":
                    return self._compound("point", f"{signed(blank)} {signed(blank)}")
                case "text" | "lexemes" as kind:
                    return self._compound(kind, f"{terminal(blank, 'text')} {terminal(blank, 'text', True)}*")
            return terminal(blank, "label" if blank.kind == "label" else "name")

        def symbol(piece: Piece, begins_an_option: bool = False) -> str:
            if isinstance(piece, Optional):
                return f"[{' '.join(symbol(inner, inner is piece.pieces[0]) for inner in piece.pieces)}]"
            if isinstance(piece, Words):
                return terminal(piece, "keyword")
            item = single(piece, begins_an_option)
            if piece.listing == ",":
                return self._compound("list", f"{item} ({joint(',')} {item})*")
            return f"[{self._compound('list', f'{item}+')}]" if piece.listing else item

        return f"{' '.join(map(symbol, pattern.pieces))} -> {alias}"

    def _compound(self, kind: Compound, body: str) -> str:
        name = f"{kind}_{len(self.compounds)}"
        self.compounds[name], self._rules[name] = kind, body
        return name
