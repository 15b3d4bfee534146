"""Offers what can be written at the cursor."""

import re
from contextlib import suppress
from inspect import cleandoc
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from bookc.compiler.board.dialect import dialect_of
from bookc.compiler.catalog import CODES
from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.grammar import story_context
from bookc.dsl.parsing.lines import Unexpected, parse_line
from bookc.dsl.parsing.outline import BLANKS
from bookc.dsl.parsing.phrases import parse_phrase
from bookc.dsl.parsing.tokens import PROSE_MARKS, Lexeme, is_name_character, scan
from bookc.lsp.command_help import Help
from bookc.lsp.completion.candidates import Candidate, Candidates
from bookc.lsp.completion.expected import Keyword, expected
from bookc.lsp.line_context import Place, inside, place_of
from bookc.lsp.names.index import Names
from bookc.lsp.open_books import Snapshot
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.declarations import CARDS

TRIGGERS = [" ", ".", "{", '"']
MOST_ITEMS = 500

_Kind = types.CompletionItemKind
_ICONS = {
    "page": _Kind.Module,
    "entry": _Kind.Method,
    "value": _Kind.EnumMember,
    "state": _Kind.Enum,
    "space": _Kind.Field,
    "of the rules": _Kind.Constant,
    **dict.fromkeys(("flag", "counter", "picked name"), _Kind.Variable),
    **dict.fromkeys(CARDS, _Kind.Class),
}
_OPEN_BRACE = re.compile(r"(?:\\.|[^\\])*\{([^{}:|]*)")
_CODE_SO_FAR = re.compile(r"\s*allow\s+([\w-]*)", re.IGNORECASE)


class _Typed(NamedTuple):
    """A line up to the cursor."""

    clauses: list[list[Lexeme]]
    """The whole lexemes: up to the first colon and, if there is one, after it."""
    start: int
    """The index at which the word or label being typed begins."""
    in_prose: bool = False
    in_label: bool = False


def completions(book: Snapshot, path: Path, position: types.Position, asked: bool) -> types.CompletionList:
    """Unless `asked`, a space was just typed, and only names are offered, so that Enter still ends a whole line."""
    document = book.documents[path]
    line, column = document.place(position)
    text = document.line(line)
    typed = _typed(text[: column - 1])
    if typed is None:
        return types.CompletionList(is_incomplete=False, items=[])
    keywords, candidates = _offers(book.names, place_of(book.names, path, document, line, column), typed, text)
    if not asked and not (typed.clauses[-1] or typed.in_prose):
        candidates = []
    if not asked and not candidates:
        keywords = []
    if typed.in_label and typed.in_prose:
        keywords = []  # A label has no `{if`.
    elif typed.in_label:
        keywords, candidates = [], [candidate for candidate in candidates if candidate.text[0] == '"']
    # The editor has usually closed the quote already.
    end = column + (typed.in_label and not typed.in_prose and text[column - 1 : column] == '"')
    where, so_far = document.range(line, (typed.start + 1, end)), fold(text[typed.start : column - 1])
    distinct = _nearest_of_each(candidates)
    too_many = len(distinct) > MOST_ITEMS
    if too_many:
        matching = (candidate for candidate in distinct if so_far in fold(candidate.text))
        distinct = sorted(matching, key=lambda candidate: not fold(candidate.text).startswith(so_far))[:MOST_ITEMS]
    items = [*(_name_item(book, candidate) for candidate in distinct), *_keyword_items(keywords)]
    for order, item in enumerate(items):
        item.sort_text, item.text_edit = f"{order:04}", types.TextEdit(where, item.label)
    return types.CompletionList(is_incomplete=too_many, items=items)


def _nearest_of_each(candidates: list[Candidate]) -> list[Candidate]:
    nearest: dict[str, Candidate] = {}
    for candidate in candidates:
        nearest.setdefault(candidate.text, candidate)
    return list(nearest.values())


def _typed(text: str) -> _Typed | None:
    """None in a comment, in plain prose, or after something that can't be read."""
    start = len(text)
    while start and is_name_character(text[start - 1]):
        start -= 1
    if code := _CODE_SO_FAR.fullmatch(text):
        start = code.start(1)
    clauses: list[list[Lexeme]] = []
    position = 0
    while True:
        if text[position:].lstrip(BLANKS)[:1] in tuple(PROSE_MARKS):
            brace = _OPEN_BRACE.fullmatch(text, position)
            inner = brace and _clause(text[:start], brace.start(1))
            return _Typed([inner[0]], start, in_prose=True) if inner else None
        clause = _clause(text[:start], position)
        if clause is None:
            return None
        lexemes, open_quote = clause
        clauses.append(lexemes)
        if open_quote is not None and (brace := _OPEN_BRACE.fullmatch(text, open_quote)) and _shows_values(lexemes):
            inner = _clause(text[:start], brace.start(1))
            return _Typed([inner[0]], start, in_prose=True, in_label=True) if inner else None
        if open_quote is not None:
            return _Typed(clauses, open_quote, in_label=True)
        if not lexemes or lexemes[-1].key != ":":
            return _Typed(clauses, start)
        position = lexemes[-1].span[1] - 1


def _shows_values(before: list[Lexeme]) -> bool:
    """Whether the label that follows these lexemes can."""
    words = [lexeme.key for lexeme in before]
    return words[:2] == ["on", "action"] or words[:1] in (
        ["page"],
        ["option"],
        ["note"],
        ["riddle"],
        ["picture"],
        ["end"],
    )


def _clause(text: str, position: int) -> tuple[list[Lexeme], int | None] | None:
    """The lexemes through the next colon, and the index of a quote that is still open."""
    try:
        lexemes = scan(text, position)
    except Mistake as mistake:
        quote = mistake.span[0] - 1
        return (scan(text[:quote], position), quote) if text[quote] in '"“' and "quotes" in mistake.message else None
    rest = text[lexemes[-1].span[1] - 1 if lexemes else position :]
    in_comment = rest.lstrip()[:1] in ("#", "＃") and not (lexemes and lexemes[-1].key == ":")
    return None if in_comment else (lexemes, None)


def _offers(names: Names, place: Place, typed: _Typed, line: str) -> tuple[list[Keyword], list[Candidate]]:
    first, *others = typed.clauses
    rest = [lexeme for clause in others for lexeme in clause]
    if typed.in_prose and first:
        return expected(Candidates(names, place, first[1:]), "condition") if first[0].key == "if" else ([], [])
    if typed.in_prose:
        shown = Candidates(names, place, [])
        return [Keyword("if")], [each for kind in ("counter", "state", "held") for each in shown.of(kind, 0)]
    if others and (inner := inside(place, _head(names, place, first, line))).context == "block":
        return expected(Candidates(names, inner, rest), "block")
    return expected(Candidates(names, place, first + rest), place.context)


def _head(names: Names, place: Place, clause: list[Lexeme], line: str) -> s.Head:
    """Of what stands before a colon."""
    text, start, head = line[: clause[-1].span[1] - 1], clause[0].span[0] - 1, s.Broken(clause[0].key, ())
    with suppress(Mistake, Unexpected):
        phrase = names.rules and parse_phrase(dialect_of(names.rules), place.context, text, start)
        head = (phrase or parse_line(story_context(place.context), text, start)).head
    return head


def _name_item(book: Snapshot, candidate: Candidate) -> types.CompletionItem:
    item = types.CompletionItem(candidate.text, kind=_ICONS.get(candidate.what, _Kind.Value), detail=candidate.what)
    if declared := candidate.declared:
        written = book.documents[declared.path].line(declared.line)
        item.detail = written.strip().partition(": >")[0][:100]
    elif candidate.text in CODES:
        item.documentation = " ".join(cleandoc(CODES[candidate.text].meaning).split())
    return item


def _keyword_items(keywords: list[Keyword]) -> list[types.CompletionItem]:
    forms: dict[str, dict[Help, None]] = {}
    for text, help in keywords:
        forms.setdefault(text, {}).update(dict.fromkeys(help))
    return [
        types.CompletionItem(
            text,
            kind=_Kind.Keyword,
            detail=next((form.shown for form in own), None),
            documentation="\n\n".join(f"{form.shown}\n{form.meaning}" for form in own if form.meaning) or None,
        )
        for text, own in forms.items()
    ]
