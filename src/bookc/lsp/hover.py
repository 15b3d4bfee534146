"""Says what the name or keyword under the cursor is."""

import re
from collections.abc import Iterator
from inspect import cleandoc
from pathlib import Path

from lsprotocol import types

from bookc.compiler.board.dialect import dialect_of
from bookc.compiler.catalog import CODES
from bookc.dsl import syntax as s
from bookc.dsl.wording import counted, listing
from bookc.lsp.command_help import line_help, row_help
from bookc.lsp.line_context import place_of
from bookc.lsp.names.index import Name
from bookc.lsp.open_books import Snapshot
from bookc.runtime import vocabulary as v
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.rows import ROWS

_EXCERPT_LINES = 8
_WITH_A_BLOCK = ("page", "entry", "card", "task", "travel", "pack", "rule")
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|#!]")


def hover(book: Snapshot, path: Path, position: types.Position, markdown: bool = True) -> types.Hover | None:
    document = book.documents[path]
    line, column = document.place(position)
    if (name := book.names.at(path, line, column)) and (told := _of_name(book, name)):
        return types.Hover(_content(told, markdown), document.range(line, name.span))
    for depth, node in reversed(list(enumerate(book.names.nodes_at(path, line)))):
        if node.span[0] <= column < node.span[1] and not isinstance(node.head, s.Paragraph | s.Broken | s.Template):
            if told := _of_a_standard_rule(book, path, node.head, column):
                return types.Hover(_content(told, markdown), document.range(line, node.span))
            context = "block" if depth else place_of(book.names, path, document, line, node.span[0]).context
            told, span = _of_command(book, node, column, context, document.line(line))
            return types.Hover(_content(told, markdown), document.range(line, span)) if told else None
    return None


def _of_a_standard_rule(book: Snapshot, path: Path, head: s.Head, column: int) -> list[str]:
    if not (isinstance(head, s.Phrase) and head.row == v.declarations.USE.id) or column < head.get("name").span[0]:
        return []
    rule = book.names.resolution.named_rules[book.names.scope(path).file].get(fold(head.get("name").text))
    return (
        [_fenced([rule.shown]), "A standard rule:", _fenced(rule.source_lines())] if rule and rule.is_standard else []
    )


def _of_name(book: Snapshot, name: Name) -> list[str]:
    names = book.names
    declared = names.declaration(name)
    if declared is None:
        return [f"A word of the {names.rules.title()} rules."] if names.rules and name.is_builtin else []
    if declared.kind == "letter":
        declared = names.declaration(names.on_line(declared.path, declared.line)[-1]) or declared
    uses, is_owned = len(names.uses(declared)) - 1, declared.owner and declared.kind != "picked name"
    of_owner = f" of {declared.symbol.owner_kind} {_plain(declared.owner)}" if is_owned else ""
    where = f"{_plain(declared.path.name)}:{declared.line}"
    used = f"named {counted(uses, 'more time')}" if uses else "named nowhere else"
    told = [_fenced(list(_excerpt(book, declared))), f"{declared.kind.capitalize()}{of_owner}, at {where}; {used}."]
    heads = (node.head for old in names.former_names(declared) for node in names.nodes_at(old.path, old.line))
    earlier = [_plain(".".join(word.text for word in head.old.words)) for head in heads if isinstance(head, s.Renamed)]
    return told + [f"Older saves know it as {listing(earlier)}."] * bool(earlier)


def _excerpt(book: Snapshot, declared: Name) -> Iterator[str]:
    """The declaration, with the comment above it and the first lines under it."""
    document, first = book.documents[declared.path], declared.line
    while first > declared.line - _EXCERPT_LINES and document.line(first - 1).lstrip().startswith("#"):
        first -= 1
    nodes, last = book.names.nodes_at(declared.path, declared.line), declared.line
    if nodes and declared.symbol.kind in _WITH_A_BLOCK:
        last += nodes[0].last_line - nodes[0].line
    own = document.line(declared.line)
    margin = own[: len(own) - len(own.lstrip())]
    for number in range(first, min(last, declared.line + _EXCERPT_LINES) + 1):
        yield document.line(number).removeprefix(margin)
    if last > declared.line + _EXCERPT_LINES:
        yield "  # ..."


def _of_command(book: Snapshot, node: s.Node, column: int, context: str, line: str) -> tuple[list[str], s.Span]:
    head = node.head
    if isinstance(head, s.Allow) and (code := CODES.get(head.code.text.lower())):
        return [f"**{code.name}** ({code.severity})", cleandoc(code.meaning), cleandoc(code.fix)], head.code.span
    phrases = [
        each for each in _phrases(head) if each.span[0] <= column < each.span[1] and each.row != v.groups.GROUP.id
    ]
    if (rules := book.names.rules) and phrases and ROWS[phrases[-1].row].kind != "move":
        shown, meaning = row_help(dialect_of(rules).patterns[phrases[-1].row])
        return [_fenced([shown]), meaning], phrases[-1].span
    first = line[node.span[0] - 1 : node.span[1] - 1].split()[0].lower()
    if column >= node.span[0] + len(first):
        return [], node.span
    forms = (form for form in line_help(rules, context) if form.command == first)
    told = [each for form in forms for each in (_fenced([form.shown]), form.meaning)]
    return told, (node.span[0], node.span[0] + len(first))


def _phrases(part: object) -> Iterator[s.Phrase]:
    """Outermost first."""
    if isinstance(part, s.Phrase):
        yield part
    for inner in part if isinstance(part, tuple) else ():
        yield from _phrases(inner)


def _fenced(lines: list[str]) -> str:
    """With a fence longer than any in the writer's text, which therefore stays text."""
    text = "\n".join(lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}book\n{text}\n{fence}"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _content(paragraphs: list[str], markdown: bool) -> types.MarkupContent:
    kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
    return types.MarkupContent(kind, "\n\n".join(each if markdown else _unmarked(each) for each in paragraphs if each))


def _unmarked(paragraph: str) -> str:
    """Undoes `_fenced`, `_plain` and bold type."""
    if paragraph.startswith("```"):
        return "\n".join(paragraph.split("\n")[1:-1])
    return re.sub(rf"\\({_MARKUP.pattern})|\*\*", r"\1", paragraph)
