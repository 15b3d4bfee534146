"""Which lines open a block, and what a block must hold."""

from collections.abc import Iterator

from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.grammar import Context

_OPENERS: tuple[tuple[type, str, Context], ...] = (
    (s.Header, "book", "header"),
    (s.Page, "page", "page"),
    (s.Walkthrough, "walkthrough", "walkthrough"),
    (s.Choose, "choose", "choose"),
    (s.Test, "test", "test"),
    (s.Roll, "roll", "roll"),
    (s.Riddle, "riddle", "riddle"),
    (s.Entry, "entry", "block"),
    (s.Action, "on", "block"),
    (s.Option, "option", "block"),
    (s.Otherwise, "otherwise", "block"),
    (s.Outcome, "pass", "block"),
    (s.Outcome, "fail", "block"),
    (s.Totals, "totals", "block"),
    (s.Answer, "answer", "block"),
    (s.If, "if", "block"),
    (s.Else, "else", "block"),
)
BLOCKS = {head: context for head, _, context in _OPENERS}
BLOCKS_BY_KEYWORD = {keyword: context for _, keyword, context in _OPENERS}

_NEEDS: dict[type, tuple[type, str, str]] = {
    s.Header: (
        s.Start,
        "this book doesn't say where it starts",
        "Indent a line such as `start quay` under it.",
    ),
    s.Choose: (s.Option, "this `choose` has no options", 'Indent lines such as `option "Leave"` under it.'),
    s.Test: (s.Outcome, "this `test` has no arms", "Indent `pass`, `fail` or both under it."),
    s.Roll: (s.Totals, "this `roll` has no arms", "Indent totals such as `2..6` and `7..12` under it."),
    s.Riddle: (s.Answer, "this `riddle` has no answer", 'Indent a line such as `answer "river"` under it.'),
    s.If: (object, "this `if` has nothing in it", "Indent what happens under it, or put it after a colon."),
    s.Else: (object, "this `else` has nothing in it", "Indent what happens under it, or remove it."),
}
_AT_MOST_ONCE = (s.Rules, s.Start, s.Attributes, s.Outcome)
_ORDERED = frozenset({s.Else, s.Otherwise, *_AT_MOST_ONCE})
"""The lines whose place in their block matters."""


def misshapen(parent: s.Node | None, nodes: list[s.Node]) -> Iterator[tuple[int, Mistake]]:
    """Mistakes that show only in a whole block, each with its line. A broken line might be anything."""
    kinds = {type(node.head) for node in nodes}
    if parent is not None and type(parent.head) in _NEEDS:
        needed, message, advice = _NEEDS[type(parent.head)]
        if not (needed in kinds or s.Broken in kinds or (needed is object and nodes)):
            yield parent.line, Mistake(parent.span, message, advice)
    if _ORDERED.isdisjoint(kinds):
        return
    previous: s.Node | None = None
    said: dict[object, int] = {}
    for node in nodes:
        head = node.head
        if isinstance(head, s.Allow):
            continue
        if isinstance(head, s.Else) and not (previous and _continues_with_else(previous.head)):
            yield (
                node.line,
                Mistake(node.span, "this `else` has no `if` just above it", "Line it up with its `if`."),
            )
        elif previous and isinstance(previous.head, s.Otherwise) and not isinstance(head, s.Broken):
            yield (
                previous.line,
                Mistake(previous.span, "`otherwise` must come last", "Move it below the others."),
            )
        elif isinstance(head, _AT_MOST_ONCE):
            first = said.setdefault(head.passed if isinstance(head, s.Outcome) else type(head), node.line)
            if first != node.line:
                yield node.line, Mistake(node.span, f"line {first} already says this", "Keep one of the two.")
        previous = node


def _continues_with_else(head: s.Head) -> bool:
    return isinstance(head, s.If | s.Broken) or (isinstance(head, s.Else) and head.condition is not None)
