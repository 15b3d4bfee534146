"""Keeps a book's `secret` variables out of what a story tells players. board/typecheck/secrets.py guards the table."""

from collections.abc import Iterator

from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import syntax as s
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

TO_REVEAL = "To tell them on purpose, first `set` a counter that isn't secret to it, and use that."


def changes_a_secret(scope: Scope, roll: s.Node) -> bool:
    """Whether a line directly under one of its arms does."""
    heads = (line.head for arm in roll.children for line in arm.children)
    return any(isinstance(head, s.Set | s.Clear | s.Adjust) and _is_secret(scope, head.name) for head in heads)


def refuse_cost(scope: Scope, line: int, span: s.Span, counter: m.Counter) -> None:
    if counter.secret:
        help = "Test it with `if`, and `lower` it in the block."
        scope.mismatch(line, span, f"`{bare(counter.id)}` is secret, but players are told what they pay", help)


def refuse_difficulty(scope: Scope, line: int, difficulty: s.Expression) -> None:
    for name in _names_in(difficulty):
        if _is_secret(scope, name):
            message = f"`{name.text}` is secret, but players are told a test's difficulty"
            scope.mismatch(line, name.span, message, TO_REVEAL)


def _is_secret(scope: Scope, name: s.Word) -> bool:
    variable = scope.visible(name.text)
    return variable is not None and variable.secret


def _names_in(part: object) -> Iterator[s.Word]:
    if isinstance(part, s.Reference):
        yield part.name
    elif isinstance(part, tuple):
        for inner in part:
            yield from _names_in(inner)
