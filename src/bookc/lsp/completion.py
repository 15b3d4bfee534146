"""Offers what can be written at the cursor."""

import re
from inspect import cleandoc
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from bookc.compiler.catalog import CODES
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.outline import BLANKS
from bookc.dsl.parsing.tokens import PROSE_MARKS, Lexeme, is_name_character, scan
from bookc.lsp.candidates import Candidate, Candidates
from bookc.lsp.expecting import Form, Keyword, form_of, line_forms, wanted_after
from bookc.lsp.library import Snapshot
from bookc.lsp.names import Names
from bookc.lsp.places import Place, place_of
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
_SHOWN = [form_of("{shown:shown}")]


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
    keywords, candidates = _offers(book.names, place_of(book.names, path, document, line, column), typed)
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


def _offers(names: Names, place: Place, typed: _Typed) -> tuple[list[Keyword], list[Candidate]]:
    if typed.in_prose:
        return _after(names, place, typed.clauses[0], _SHOWN)
    forms = [
        form for form in line_forms(names.rules, place.context) if place.holder in (form.holders or [place.holder])
    ]
    whole = [lexeme for clause in typed.clauses for lexeme in clause]
    if len(typed.clauses) == 1:
        return _after(names, place, whole, forms)
    head = [lexeme.key for lexeme in typed.clauses[0]]
    if _takes_a_statement(head, place.context):
        picked = head[1 + (head[1] == "random") :][:1] if head[0] in ("pick", "each") else []
        inner = place._replace(context="block", picked=(*place.picked, *picked))
        return _after(names, inner, whole[len(head) :], line_forms(names.rules, "block"))
    return _after(names, place, whole, forms)


def _takes_a_statement(head: list[str], context: str) -> bool:
    openers = ("entry", "on", "if", "else", "pick", "each", "clue", "ending", "setup")
    return context in ("choose", "test", "roll", "riddle") or (context != "walkthrough" and head[0] in openers)


def _after(
    names: Names, place: Place, lexemes: list[Lexeme], forms: list[Form]
) -> tuple[list[Keyword], list[Candidate]]:
    candidates = Candidates(names, place, lexemes)
    wanted = wanted_after(lexemes, forms, names.rules, candidates.fits)
    if not wanted.keywords and not wanted.kinds:
        # Perhaps the line uses a name that is yet to be declared.
        wanted = wanted_after(lexemes, forms, names.rules, candidates.may_fit)
    found = [each for kind in dict.fromkeys(wanted.kinds) for each in candidates.of(kind, len(lexemes))]
    return wanted.keywords, found


def _name_item(book: Snapshot, candidate: Candidate) -> types.CompletionItem:
    item = types.CompletionItem(candidate.text, kind=_ICONS.get(candidate.what, _Kind.Value), detail=candidate.what)
    if declared := candidate.declared:
        written = book.documents[declared.part.path].line(declared.line)
        item.detail = written.strip().partition(": >")[0][:100]
    elif candidate.text in CODES:
        item.documentation = " ".join(cleandoc(CODES[candidate.text].meaning).split())
    return item


def _keyword_items(keywords: list[Keyword]) -> list[types.CompletionItem]:
    forms: dict[str, dict[Form, None]] = {}
    for text, form in keywords:
        forms.setdefault(text, {}).update({form: None} if form else {})
    return [
        types.CompletionItem(
            text,
            kind=_Kind.Keyword,
            detail=next((form.shown for form in own), None),
            documentation="\n\n".join(f"{form.shown}\n{form.meaning}" for form in own if form.meaning) or None,
        )
        for text, own in forms.items()
    ]
