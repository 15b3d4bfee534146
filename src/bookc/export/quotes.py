"""Straight quotes and apostrophes as typographic ones, in the data that the templates are given."""

import re

_WORDS = frozenset(("spans", "cells", "text", "title", "heading", "kicker", "name", "tags", "values", "hint"))
_WORDS |= {"packs", "prizes", "opening"}
"""The keys under which a string is printed. Any other is a name that a template may compare."""
_ELISION = re.compile(r"(?:\d\ds?|tis|twas|twere|twill|em|til|cause|bout|n)\b(?!'\W)|n'", re.IGNORECASE)
_BEFORE_AN_OPENING = "([{⟨“‘„«/"
_DASHES = "-–—"
_QUOTE = re.compile("['\"]")


def curled(text: str) -> str:
    """The result is as long as the text. Marks after a number, with no quotation open, are feet and inches."""
    characters, open_quotes = list(text), set[str]()
    for found in _QUOTE.finditer(text):
        at, mark = found.start(), found[0]
        before, after = characters[at - 1] if at else " ", text[at + 1 : at + 2] or " "
        opening, closing, prime = "“”″" if mark == '"' else "‘’′"
        opens = before.isspace() or before in _BEFORE_AN_OPENING or (before in _DASHES and after.isalnum())
        if opens and mark == "'" and _ELISION.match(text, at + 1):
            characters[at] = closing
        elif opens and not (after.isspace() and mark in open_quotes):
            characters[at] = opening
            open_quotes.add(mark)
        elif before.isdigit() and mark not in open_quotes and not after.isalpha():
            characters[at] = prime
        else:
            characters[at] = closing
            if not after.isalnum():
                open_quotes.discard(mark)
    return "".join(characters)


def with_curly_quotes(value: object, key: str = "") -> object:
    if isinstance(value, dict):
        return {name: with_curly_quotes(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return _curled_spans(value) if key == "spans" else [with_curly_quotes(inner, key) for inner in value]
    return curled(value) if isinstance(value, str) and key in _WORDS else value


def _curled_spans(spans: list[str | dict[str, str]]) -> list[object]:
    """A quotation may open in one style and close in another."""
    texts = [span if isinstance(span, str) else span.get("text", "x") for span in spans]
    whole, at, result = curled("".join(texts)), 0, list[object]()
    for span, text in zip(spans, texts, strict=True):
        text, at = whole[at : at + len(text)], at + len(text)
        result.append(text if isinstance(span, str) else span | {"text": text} if "text" in span else span)
    return result
