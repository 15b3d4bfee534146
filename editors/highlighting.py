"""Writes both editors' highlighting from the grammar and the vocabulary: `python -m editors.highlighting`."""

import json
from collections.abc import Iterable
from pathlib import Path
from textwrap import wrap

from bookc.dsl.parsing.grammar import RESERVED, terminals
from bookc.dsl.parsing.lines import commands
from bookc.dsl.patterns import keywords_in, pattern
from bookc.runtime.registry import GAMES
from bookc.runtime.vocabulary.rows import WRITTEN

_HERE = Path(__file__).parent
_NAME = r"[\p{L}\p{M}\p{N}_]+"
_FLOW = {
    "if", "else", "choose", "option", "otherwise", "test", "pass", "fail", "roll", "riddle", "answer",
    "goto", "read", "turn", "stop", "end", "on", "pick", "each",
}  # fmt: skip
_NAMED_UNDER_A_PAGE = ("entry", "flag", "counter", "state")
_BEFORE_A_NAME = ("seen", "has", "clear", "raise", "lower", "cue", "reach", "exit")


def keywords() -> set[str]:
    story = (word for word in terminals() if word.isalpha())
    board = (word for row in WRITTEN for word in keywords_in(pattern(row.id, row.kind, row.pattern, row.opens).pieces))
    return {*story, *board, "story", *GAMES}


def _declarations() -> set[str]:
    """Those whose next word is a new name."""
    cards = {row.name for row in WRITTEN if row.kind == "declaration"}
    return (cards | commands("top")) - {"allow", "book", "extend", "promise", "renamed", "walkthrough"}


def _either(words: Iterable[str]) -> str:
    return "|".join(sorted(words))


def textmate_grammar() -> str:
    def match(pattern: str, *scopes: str) -> dict[str, object]:
        """One scope for the whole match, or one for each group."""
        if len(scopes) == 1:
            return {"match": pattern, "name": f"{scopes[0]}.book"}
        return {"match": pattern, "captures": {str(n): {"name": f"{scope}.book"} for n, scope in enumerate(scopes, 1)}}

    def block(begin: str, end: str, scope: str, mark: str, inside: list[object]) -> dict[str, object]:
        marks = {"0": {"name": f"{mark}.book"}}
        return {
            "begin": begin, "end": end, "name": f"{scope}.book", "beginCaptures": marks, "endCaptures": marks,
            "patterns": inside,
        }  # fmt: skip

    escape, brace = match(r"\\.?", "constant.character.escape"), "keyword.control.interpolation"
    in_prose, in_command = {"include": "#prose"}, {"include": "#command"}
    condition = {"begin": r"\G", "end": r":|$", "name": "meta.condition.book", "patterns": [in_command]}
    grammar = {
        "name": "Adventure Book",
        "scopeName": "source.book",
        "patterns": [
            match(r"[#＃].*", "comment.line.number-sign"),
            block(r"(?:^|:)\s*[>＞]", "$", "meta.prose", "punctuation.definition.quote.begin", [in_prose]),
            match(r"^\s*\|[^#]*", "constant.other.grid"),
            match(rf"(?i)^({_either(_declarations())})\s+({_NAME})", "storage.type", "entity.name.type"),
            match(rf"(?i)^\s+({_either(_NAMED_UNDER_A_PAGE)})\s+({_NAME})", "storage.type", "entity.name.type"),
            match(rf"(?i)^\s+(space)\s+(\S)\s+({_NAME})", "storage.type", "constant.other.grid", "entity.name.type"),
            match(r"(?i)^(?:book|extend|promise|renamed|walkthrough)\b", "storage.type"),
            match(r"(?i)^\s*(allow)\s+([\w-]+)", "keyword.other", "constant.other.code"),
            in_command,
        ],
        "repository": {
            "command": {
                "patterns": [
                    match(r'"(?:\\.|[^"\\])*"|["“”„«»「＂](?:\\.|[^"”“«»」＂\\])*["”“«»」＂]?', "string.quoted.double"),
                    match(
                        rf"(?i)\b(goto|read|turn\s+to)\s+({_NAME}(?:[.-]{_NAME})?)",
                        "keyword.control",
                        "entity.name.function",
                    ),
                    match(
                        rf"(?i)\b({_either(_BEFORE_A_NAME)})\s+({_NAME}(?:\.{_NAME})?)",
                        "keyword.other",
                        "variable.other",
                    ),
                    match(r"(?i)\b\d*d\d+\b|\b\d+\b", "constant.numeric"),
                    match(rf"(?i)\b(?:{_either(_FLOW | RESERVED)})\b", "keyword.control"),
                    match(rf"(?i)\b(?:{_either(keywords() - _FLOW - RESERVED)})\b", "keyword.other"),
                    match(_NAME, "variable.other"),
                    match(r"\.\.|[<>=!]=|[-+*<>=]", "keyword.operator"),
                ]
            },
            "prose": {
                "patterns": [
                    escape,
                    block(
                        r"(?i)\{\s*if\b", r"\}|$", "meta.conditional", brace, [condition, match(r"\|", brace), in_prose]
                    ),
                    match(r"(\{)([^{}]*)(\})", brace, "variable.other", brace),
                    match(r"\*\*(?=\S)[^*{}|]*\*\*", "markup.bold"),
                    match(r"\*(?=\S)[^*{}|]+\*", "markup.italic"),
                ]
            },
        },
    }
    return json.dumps(grammar, indent=2, ensure_ascii=False) + "\n"


def vim_syntax() -> str:
    def listed(group: str, words: Iterable[str]) -> str:
        return "\n".join(f"syntax keyword {group} {line}" for line in wrap(" ".join(sorted(words)), 90))

    def either(words: Iterable[str]) -> str:
        return "\\|".join(sorted(words))

    # Vim's keywords beat any match, so those that lead a name are left to the matches, and the rest get a match too.
    leading = _declarations() | {"goto", "read", "turn"}
    return rf"""" Written by editors/highlighting.py.
if exists('b:current_syntax') | finish | endif
syntax case ignore

{listed("bookFlow", (_FLOW | RESERVED) - leading)}
{listed("bookKeyword", keywords() - _FLOW - RESERVED - leading)}
syntax match bookKeyword /\<\%({either(leading)}\)\>/
syntax match bookDeclaration /^\%({either(_declarations())}\)\>/ nextgroup=bookName skipwhite
syntax match bookDeclaration /^\s\+\%({either(_NAMED_UNDER_A_PAGE)}\)\>/ nextgroup=bookName skipwhite
syntax match bookFlow /\<\%(goto\|read\|turn\s\+to\)\>/ nextgroup=bookName skipwhite
syntax match bookName /\k\+\%([.-]\k\+\)\?/ contained
syntax match bookNumber /\<\%(\d*d\)\?\d\+\>/
syntax match bookGrid /^\s*|[^#]*/
syntax region bookLabel start=/["“]/ skip=/\\./ end=/["”]/ end=/$/ contains=@Spell
syntax match bookComment /[#＃].*/ contains=@Spell
syntax region bookProse matchgroup=bookMark start=/\%(^\|:\)\s*[>＞]/ end=/$/ keepend contains=@bookInProse,@Spell
syntax cluster bookInProse contains=bookEscape,bookBraces,bookEmphasis,bookStrong
syntax match bookBraces /{{[^{{}}:]*[}}:]\|[|}}]/ contained
syntax match bookEmphasis /\*[^* ][^*{{}}|]*\*/ contained contains=@Spell
syntax match bookStrong /\*\*[^* ][^*{{}}|]*\*\*/ contained contains=@Spell
syntax match bookEscape /\\.\?/ contained

highlight default link bookFlow Statement
highlight default link bookKeyword Keyword
highlight default link bookDeclaration Type
highlight default link bookName Function
highlight default link bookNumber Number
highlight default link bookGrid Constant
highlight default link bookLabel String
highlight default link bookComment Comment
highlight default link bookMark Special
highlight default link bookBraces Identifier
highlight default link bookEscape SpecialChar
highlight default bookEmphasis cterm=italic gui=italic
highlight default bookStrong cterm=bold gui=bold

let b:current_syntax = 'book'
"""


def generated() -> dict[Path, str]:
    return {
        _HERE / "vscode/syntaxes/book.tmLanguage.json": textmate_grammar(),
        _HERE / "nvim/syntax/book.vim": vim_syntax(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
