"""Turns each rule of grammar.lark into a piece of the syntax tree, as Lark reduces it."""

from typing import Any

from lark import Token, Transformer

from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake

# Lark hands every rule an untyped list. A keyword's or a sign's `value` is its lexeme; NAME, LABEL and
# DICE arrive as a Word, and NUMBER as a Number.
Children = list[Any]

_COMPARATORS = {"is": "==", "is not": "!=", "=": "=="}


def _plain(child: Any) -> Any:
    return child.value if isinstance(child, Token) else child


def _span(children: Children) -> s.Span:
    return _plain(children[0]).span[0], _plain(children[-1]).span[1]


def _fields(head: Any) -> Any:
    """A rule whose children are exactly the fields of `head`."""
    return staticmethod(lambda children: head(*map(_plain, children)))


def number(digits: str, span: s.Span) -> s.Number:
    if len(digits) > 20 or int(digits) > limits.NUMBER:
        raise Mistake(span, f"this number is past the limit of {limits.NUMBER:,}")
    return s.Number(int(digits), span)


class Builder(Transformer[Token, Any]):
    book = _fields(s.Header)
    rules = _fields(s.Rules)
    start = _fields(s.Start)
    flag = _fields(s.Flag)
    counter = _fields(s.Counter)
    state = _fields(s.State)
    item = _fields(s.Item)
    page = _fields(s.Page)
    entry = _fields(s.Entry)
    allow = _fields(s.Allow)
    action = _fields(s.Action)
    option = _fields(s.Option)
    modifiers = _fields(s.Modifiers)
    cost = _fields(s.Cost)
    otherwise = _fields(s.Otherwise)
    totals = _fields(s.Totals)
    answer = _fields(s.Answer)
    set = _fields(s.Set)
    clear = _fields(s.Clear)
    if_arm = _fields(s.If)
    else_arm = _fields(s.Else)
    choose = _fields(s.Choose)
    roll = _fields(s.Roll)
    riddle = _fields(s.Riddle)
    stop = _fields(s.Stop)
    end = _fields(s.End)
    assertion = _fields(s.Assert)
    note = _fields(s.Note)
    picture = _fields(s.Picture)
    cue = _fields(s.Cue)
    walkthrough = _fields(s.Walkthrough)
    expect = _fields(s.Expect)
    expect_text = _fields(s.ExpectText)
    expect_at = _fields(s.ExpectAt)
    expect_end = _fields(s.ExpectEnd)

    def keyword(self, children: Children) -> str:
        return " ".join(child.value.key for child in children)

    lifetime = result = comparator = keyword

    def attributes(self, children: Children) -> s.Attributes:
        return s.Attributes(tuple(map(_plain, children)))

    def values(self, children: Children) -> tuple[s.Word, ...]:
        return tuple(children)

    def lasts(self, children: Children) -> Any:
        return children[0]

    def promise(self, children: Children) -> s.Promise:
        return s.Promise(children[0] if children else None)

    def code(self, children: Children) -> s.Word:
        return s.Word("-".join(child.value.text for child in children), _span(children))

    def once(self, children: Children) -> Any:
        return children[0] or "game"

    def repeat(self, children: Children) -> str:
        return "repeat"

    def outcome(self, children: Children) -> s.Outcome:
        return s.Outcome(children[0].value.key == "pass")

    def adjust(self, children: Children) -> s.Adjust:
        return s.Adjust(children[0].value.key, children[1].value, children[-1])

    def transfer(self, children: Children) -> s.Transfer:
        return s.Transfer(children[0].value.key, children[1].value)

    def test(self, children: Children) -> s.Test:
        return s.Test(children[1] is not None, children[2].value, children[3])

    def link(self, children: Children) -> s.Link:
        return s.Link(children[0].value.key, children[-1])

    def move(self, children: Children) -> s.Move:
        return s.Move(children[0].value.key, children[1].value if len(children) > 1 else None)

    def any_of(self, children: Children) -> s.Junction:
        return s.Junction("or", tuple(children), _span(children))

    def all_of(self, children: Children) -> s.Junction:
        return s.Junction("and", tuple(children), _span(children))

    def negated(self, children: Children) -> s.Not:
        return s.Not(children[1], _span(children))

    def has(self, children: Children) -> s.Has:
        return s.Has(children[1], _span(children))

    def seen(self, children: Children) -> s.Seen:
        return s.Seen(children[1], _span(children))

    def first_time(self, children: Children) -> s.FirstTime:
        return s.FirstTime(_span(children))

    def compare(self, children: Children) -> s.Compare:
        left, written, right = children
        comparator: Any = _COMPARATORS.get(written, written)
        return s.Compare(comparator, left, right, _span(children))

    def sum(self, children: Children) -> s.Sum:
        signs = (1, *(1 if sign.value.key == "+" else -1 for sign in children[1::2]))
        return s.Sum(signs, tuple(children[::2]), _span(children))

    def product(self, children: Children) -> s.Product:
        return s.Product(children[0], children[1], _span(children))

    def literal(self, children: Children) -> Any:
        return children[0].value

    def negative(self, children: Children) -> s.Number | s.Sum:
        if isinstance(children[1], s.Number):
            return s.Number(-children[1].value, _span(children))
        return s.Sum((-1,), (children[1],), _span(children))

    def parenthesized(self, children: Children) -> Any:
        return children[1]._replace(span=_span(children))

    def half(self, children: Children) -> s.Half:
        return s.Half(children[2], children[-1].value.key, _span(children))

    def reference(self, children: Children) -> s.Reference:
        *page, name = map(_word, children)
        return s.Reference(page[0] if page else None, name, _span(children))

    def identifier(self, children: Children) -> s.Word:
        return _word(children[0])

    def signed(self, children: Children) -> s.Number:
        return s.Number(children[-1].value.value * (-1 if len(children) > 1 else 1), _span(children))


def _word(child: Any) -> s.Word:
    name: s.Word | s.Number = _plain(child)
    return s.Word(str(name.value), name.span) if isinstance(name, s.Number) else name
