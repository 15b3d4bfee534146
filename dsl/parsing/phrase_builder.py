"""Turns each rule that board_grammar.py generates into a piece of the syntax tree, as tree_builder.py does the rest."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from lark import Token, Tree

from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.board_grammar import EXPRESSION_SLOTS, OPERAND, JoinedGrammar, RowTerminal
from bookc.dsl.parsing.grammar import Recipe
from bookc.dsl.parsing.labels import label_word
from bookc.dsl.parsing.lines import depth_of, too_deep
from bookc.dsl.parsing.tokens import Lexeme
from bookc.dsl.parsing.tree_builder import BUILDERS, number
from bookc.dsl.patterns import Blank, Pattern, flattened


class PhraseRecipe:
    """Builds the head of any line of one form."""

    def __init__(self, joined: JoinedGrammar, terminals: Sequence[str], parsed: Tree[Token] | Token) -> None:
        self._converters = [_converter(name, joined.terminals.get(name)) for name in terminals]
        builders = BUILDERS | {OPERAND: lambda phrase: phrase} | dict.fromkeys(EXPRESSION_SLOTS, _expression)
        for rule in parsed.iter_subtrees() if isinstance(parsed, Tree) else ():
            if pattern := joined.rows.get(rule.data):
                slots = [piece.slot if isinstance(piece, Blank) else "" for piece in flattened(pattern.pieces)]
                builders[rule.data] = partial(_phrase, pattern, slots)
                # A phrase keeps its text, so it is given the lexemes, as a value after those of the terminals.
                rule.children.insert(0, Token("LEXEMES", str(len(terminals))))
            elif compound := joined.compounds.get(rule.data):
                builders[rule.data] = _COMPOUNDS[compound]
        self._recipe = Recipe(parsed, len(terminals) + 1, builders)

    def build(self, lexemes: Sequence[Lexeme]) -> Any:
        """Raises Mistake."""
        values = [convert(lexeme) for convert, lexeme in zip(self._converters, lexemes, strict=True)]
        return self._recipe.build([*values, lexemes])


def _name(lexeme: Lexeme) -> s.Word:
    return s.Word(str(_number(lexeme).value) if lexeme.kind == "number" else lexeme.text, lexeme.span)


def _number(lexeme: Lexeme) -> s.Number:
    return number(lexeme.text, lexeme.span)


def _choice(lexeme: Lexeme) -> s.Word:
    return s.Word(lexeme.key, lexeme.span)


def _converter(name: str, terminal: RowTerminal | None) -> Callable[[Lexeme], object]:
    if name == "DICE" or (terminal and terminal.takes == "keyword" and isinstance(terminal.piece, Blank)):
        return _choice
    return _CONVERTERS.get(terminal.takes.upper() if terminal else name, lambda lexeme: lexeme)


def _phrase(pattern: Pattern, slots: list[str], lexemes: Sequence[Lexeme], *children: Any) -> s.Phrase:
    given = [child for child in children if child is not None]
    span = _edge(given[0], 0), _edge(given[-1], -1)
    first, end = (bisect_left(lexemes, column, key=lambda lexeme: lexeme.span[0]) for column in span)
    filled = [(slot, child) for slot, child in zip(slots, children, strict=True) if slot and child is not None]
    return s.Phrase(pattern.row, tuple(filled), _text_of(lexemes[first:end]), span)


def _edge(part: Any, side: int) -> int:
    column: int = (part.items[side] if isinstance(part, s.Several) else part).span[side]
    return column


def _expression(expression: s.Expression) -> s.Expression:
    limit, (start, end) = limits.EXPRESSION_DEPTH, expression.span
    if end - start > limit and depth_of(expression) > limit:
        raise too_deep(expression.span, limit)
    return expression


def _signed(*parts: Any) -> s.Number:
    size = parts[-1].value
    return s.Number(-size if parts[1:] and parts[0].key == "-" else size, (parts[0].span[0], parts[-1].span[1]))


def _text(*lexemes: Lexeme) -> s.Word:
    return s.Word(_text_of(lexemes), (lexemes[0].span[0], lexemes[-1].span[1]))


def _list(*parts: Any) -> s.Several:
    items = [part for part in parts if not isinstance(part, Lexeme)]
    if len(items) > limits.LIST_LENGTH:
        following = parts[parts.index(items[limits.LIST_LENGTH - 1]) + 1]
        raise Mistake(following.span, f"a list holds at most {limits.LIST_LENGTH} items")
    return s.Several(tuple(items))


def _text_of(lexemes: Sequence[Lexeme]) -> str:
    """As written, but evenly spaced."""
    spelt = " ".join([f'"{lexeme.text}"' if lexeme.kind == "label" else lexeme.text for lexeme in lexemes])
    return spelt if any(lexeme.kind == "label" for lexeme in lexemes) else spelt.replace(" ,", ",")


_CONVERTERS: dict[str, Callable[[Lexeme], object]] = {"NAME": _name, "NUMBER": _number, "LABEL": label_word}
_COMPOUNDS: dict[str, Callable[..., Any]] = {
    "signed": _signed,
    "point": lambda x, y: s.Point(x.value, y.value, (x.span[0], y.span[1])),
    "text": _text,
    "lexemes": lambda *lexemes: s.Several(lexemes),
    "list": _list,
}
