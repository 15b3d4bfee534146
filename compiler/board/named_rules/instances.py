"""The syntax tree of one `use`: its rule's lines, filled in, parsed, and moved to their places."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from bookc.compiler.board.named_rules.filling import Title, filled
from bookc.compiler.board.named_rules.origins import FilledLine, Origins
from bookc.compiler.board.named_rules.rules import NamedRule
from bookc.compiler.board.named_rules.sentences import Argument
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic, Location
from bookc.dsl.parser import parse_rows
from bookc.dsl.parsing.labels import EscapedLabel, label_parts
from bookc.dsl.parsing.outline import SourceLine
from bookc.dsl.parsing.tokens import Lexeme
from bookc.dsl.patterns import Dialect
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.rows import ROWS

_OWN = (s.Flag, s.Counter, s.State, s.Entry)
_NAMES_IN: dict[type, str] = dict.fromkeys((*_OWN, s.Set, s.Clear, s.Adjust, s.Reference), "name") | {s.Cost: "counter"}
_DECLARING = ("flag", "counter", "state", "entry")


def is_the_start(node: s.Node) -> bool:
    """A rule's `entry start` isn't its own, but a part of the page's."""
    return isinstance(node.head, s.Entry) and fold(node.head.name.text) == "start"


class Instance:
    def __init__(self, rule: NamedRule, use: Location, dialect: Dialect, origins: Origins) -> None:
        self.rule, self.use, self.dialect, self.origins = rule, use, dialect, origins
        self.problems: list[Diagnostic] = []
        self.size = 0
        """In characters."""
        self._lines: list[FilledLine] = []
        self._own: dict[str, str] = {}

    def trees(
        self, arguments: Mapping[str, Argument], context: str, title: Title, fresh_name: Callable[[str], str]
    ) -> tuple[list[s.Node], list[s.Node]]:
        """What the rule declares for this use, and its other lines, read as if they stood in this `context`."""
        declared, others = list[SourceLine](), list[SourceLine]()
        for node in self.rule.node.children:
            assert isinstance(node.head, s.Template)
            rows = declared if node.head.text.split()[0].lower() in _DECLARING else others
            rows += self._rows(node, 0, arguments, title)
        declarations, members = self._parsed(declared, "page"), self._parsed(others, context)
        for node in declarations:
            if isinstance(node.head, _OWN) and not is_the_start(node) and self._is_the_rules(node.line, node.head.name):
                self._own[fold(node.head.name.text)] = fresh_name(f"{self.rule.name}_{node.head.name.text}")
        return [self._moved(node, 0) for node in declarations], [self._moved(node, 0) for node in members]

    def _rows(self, node: s.Node, depth: int, arguments: Mapping[str, Argument], title: Title) -> Iterator[SourceLine]:
        """Each is numbered by its index in `_lines`."""
        assert isinstance(node.head, s.Template)
        pieces = filled(node, arguments, title, self.dialect)
        self._lines.append(self.origins.add(self.rule, node, pieces, self.use))
        text = "".join(piece.text for piece in pieces)
        self.size += len(text)
        yield SourceLine(len(self._lines) - 1, text, 0, " " * depth, node.head.after_blank)
        for child in node.children:
            yield from self._rows(child, depth + 1, arguments, title)

    def _parsed(self, rows: list[SourceLine], context: Any) -> tuple[s.Node, ...]:
        file, problems = parse_rows(self.use.file, lambda: rows, context, self.dialect)
        for problem in problems:
            at = Location(*self.use[:2], *self._span(problem.at.line, problem.at[2:]))
            self.problems.append(Diagnostic(problem.code, problem.severity, at, problem.message, help=problem.help))
        return file.nodes

    def _span(self, line: int, span: Sequence[int]) -> s.Span:
        offset = self._lines[line].column - 1
        return span[0] + offset, span[1] + offset

    def _is_the_rules(self, line: int, word: s.Word | Lexeme) -> bool:
        """And not what the `use` gave, which never means one of the rule's own names."""
        column, end = self._span(line, word.span)
        return not self._lines[line].piece_at(self.use._replace(column=column, end=end))[0].fills_a_blank

    def _renamed(self, line: int, word: Any) -> Any:
        """A word or a lexeme, by its name in this use if it is one of the rule's own."""
        name = self._own.get(fold(word.text))
        return word._replace(text=name) if name and self._is_the_rules(line, word) else word

    def _moved(self, part: Any, line: int) -> Any:
        if not isinstance(part, tuple):
            return part
        if type(part) is tuple:
            return tuple([self._moved(each, line) for each in part])
        line = getattr(part, "line", line)
        part = self._with_own_names(part, line)
        moved = type(part)(*[self._field(name, value, line) for name, value in part._asdict().items()])
        if isinstance(part, s.Word) and "{" in part.text:
            moved = EscapedLabel(*moved)
            moved.parts = self._moved(label_parts(part), line)
        return moved

    def _field(self, name: str, value: Any, line: int) -> Any:
        if name == "span":
            return self._span(line, value)
        return self.use.line if name in ("line", "last_line") else self._moved(value, line)

    def _with_own_names(self, part: Any, line: int) -> Any:
        if (field := _NAMES_IN.get(type(part))) and not getattr(part, "page", None):
            return part._replace(**{field: self._renamed(line, getattr(part, field))})
        if isinstance(part, Lexeme) and part.kind == "word":  # Handed on to another rule.
            return self._renamed(line, part)
        if isinstance(part, s.Phrase):
            slots = ROWS[part.row].slots
            given = (
                (slot, self._renamed(line, each) if slots[slot] == "thing" else each) for slot, each in part.filled
            )
            return part._replace(filled=tuple(given))
        return part
