"""Turns each rule of grammar.lark into a piece of the syntax tree.

A builder takes its rule's children. A keyword or a sign arrives as its Lexeme; NAME, LABEL and DICE as a Word; NUMBER
as a Number; and a part that was left out as None.
"""

from collections.abc import Callable
from typing import Any

from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.tokens import Lexeme

_COMPARATORS = {"is": "==", "is not": "!=", "=": "=="}


def number(digits: str, span: s.Span) -> s.Number:
    if len(digits) > 20 or int(digits) > limits.NUMBER:
        raise Mistake(span, f"this number is past the limit of {limits.NUMBER:,}")
    return s.Number(int(digits), span)


def _span(first: Any, last: Any) -> s.Span:
    return first.span[0], last.span[1]


def _keyword(*words: Lexeme) -> str:
    return " ".join([word.key for word in words])


def _numeral(number: s.Number) -> s.Word:
    return s.Word(str(number.value), number.span)


def _reference(first: s.Word, second: s.Word | None = None) -> s.Reference:
    fields = (None, first, first.span) if second is None else (first, second, (first.span[0], second.span[1]))
    return s.new(s.Reference, fields)


def _path(*words: s.Word) -> s.Path:
    return s.Path(words, _span(words[0], words[-1]))


def _state(name: s.Word, title: s.Word | None, values: Any, traits: tuple[s.Lifetime | None, bool]) -> s.State:
    names, titles = zip(*values, strict=True)
    return s.State(name, title, names, titles, *traits)


def _compare(left: s.Expression, written: str, right: s.Expression) -> s.Compare:
    comparator: Any = _COMPARATORS.get(written, written)
    return s.Compare(comparator, left, right, _span(left, right))


def _sum(*children: Any) -> s.Sum:
    signs = (1, *(1 if sign.key == "+" else -1 for sign in children[1::2]))
    return s.Sum(signs, children[::2], _span(children[0], children[-1]))


def _negative(sign: Lexeme, operand: s.Expression) -> s.Number | s.Sum:
    if isinstance(operand, s.Number):
        return s.Number(-operand.value, _span(sign, operand))
    return s.Sum((-1,), (operand,), _span(sign, operand))


BUILDERS: dict[str, Callable[..., Any]] = {
    # Declarations
    "book": s.Header,
    "rules": s.Rules,
    "start": s.Start,
    "attributes": lambda *names: s.Attributes(names),
    "flag": lambda name, title, traits: s.Flag(name, title, *traits),
    "counter": lambda name, title, low, high, starts, traits: s.Counter(name, title, low, high, starts, *traits),
    "state": _state,
    "values": lambda *values: values,
    "titled_value": lambda name, title: (name, title),
    "traits": lambda lasts, secret: (lasts, bool(secret)),
    "secret_first": lambda secret, lasts: (lasts, secret),
    "secret": lambda: True,
    "lasts": lambda lifetime: lifetime,
    "lifetime": _keyword,
    "item": s.Item,
    "page": s.Page,
    "entry": s.Entry,
    "promise": lambda never=None: s.Promise(never),
    "renamed": s.Renamed,
    "renamed_kind": _keyword,
    "path": _path,
    "hyphenated_path": lambda *numbers: _path(*map(_numeral, numbers)),
    "allow": s.Allow,
    "code": lambda *words: s.Word("-".join(word.text for word in words), _span(words[0], words[-1])),
    # Arms
    "action": s.Action,
    "option": s.Option,
    "modifiers": s.Modifiers,
    "cost": s.Cost,
    "once": lambda per: per or "game",
    "repeat": lambda: "repeat",
    "otherwise": s.Otherwise,
    "outcome": lambda word: s.Outcome(word.key == "pass"),
    "totals": s.Totals,
    "answer": s.Answer,
    # Statements
    "set": s.Set,
    "set_at_random": lambda name: s.Set(name, None, True),
    "clear": s.Clear,
    "adjust": lambda verb, name, *amount: s.Adjust(verb.key, name, amount[-1]),
    "transfer": lambda verb, name: s.Transfer(verb.key, name),
    "if_arm": s.If,
    "else_arm": s.Else,
    "choose": s.Choose,
    "test": lambda _, opposed, attribute, difficulty: s.Test(opposed is not None, attribute, difficulty),
    "roll": s.Roll,
    "riddle": s.Riddle,
    "link": lambda verb, *rest: s.new(s.Link, (verb.key, rest[-1])),
    "stop": s.Stop,
    "end": s.End,
    "result": _keyword,
    "assertion": s.Assert,
    "note": s.Note,
    "picture": s.Picture,
    "cue": s.Cue,
    # Walkthroughs
    "walkthrough": s.Walkthrough,
    "move": lambda verb, value=None: s.Move(verb.key, value),
    "expect": s.Expect,
    "expect_text": s.ExpectText,
    "expect_at": s.ExpectAt,
    "expect_end": s.ExpectEnd,
    # Conditions and values
    "any_of": lambda *operands: s.Junction("or", operands, _span(operands[0], operands[-1])),
    "all_of": lambda *operands: s.Junction("and", operands, _span(operands[0], operands[-1])),
    "negated": lambda word, operand: s.Not(operand, _span(word, operand)),
    "has": lambda word, item: s.Has(item, _span(word, item)),
    "seen": lambda word, entry: s.Seen(entry, _span(word, entry)),
    "first_time": lambda first, time: s.FirstTime(_span(first, time)),
    "compare": _compare,
    "comparator": _keyword,
    "sum": _sum,
    "product": lambda left, right: s.Product(left, right, _span(left, right)),
    "negative": _negative,
    "parenthesized": lambda opening, inside, closing: inside._replace(span=_span(opening, closing)),
    "half": lambda half, _of, operand, _rounded, way: s.Half(operand, way.key, _span(half, way)),
    "reference": _reference,
    "hyphenated": lambda page, entry: _reference(_numeral(page), _numeral(entry)),
    "numeral": _numeral,
    "signed": lambda *parts: s.Number(parts[-1].value * (-1 if parts[1:] else 1), _span(parts[0], parts[-1])),
}
