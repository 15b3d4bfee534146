"""Where each line that a `use` stands for came from.

Those lines keep the file and the line of the `use`, and lie one after another at columns past any command's end. So
each has a place of its own, and all that goes by lines, such as `allow` or the studio's links, finds the `use`.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bookc.compiler.board.named_rules.filling import Piece
from bookc.compiler.board.named_rules.rules import NamedRule
from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic, Label, Location

_FIRST_COLUMN = 2 * limits.COMMAND_CHARACTERS


class FilledLine(NamedTuple):
    column: int
    rule: NamedRule
    template: s.Node
    pieces: Sequence[Piece]
    use: Location

    def piece_at(self, at: Location) -> tuple[Piece, int]:
        """With how far into it the place begins."""
        offset = max(0, at.column - self.column)
        for piece in self.pieces[:-1]:
            if offset < len(piece.text):
                return piece, offset
            offset -= len(piece.text)
        return self.pieces[-1], offset

    def in_the_rule(self, at: Location) -> Location:
        def column(place: int, side: int) -> int:
            piece, offset = self.piece_at(at._replace(column=place))
            return piece.written[side] if piece.fills_a_blank else piece.written[0] + offset + side

        return Location(self.rule.file, self.template.line, column(at.column, 0), column(max(at.column, at.end - 1), 1))

    def in_the_use(self, at: Location) -> Location | None:
        """If all of it is what the `use` put in one blank."""
        (first, _), (last, _) = self.piece_at(at), self.piece_at(at._replace(column=max(at.column, at.end - 1)))
        given = [piece.given for piece in (first, last) if piece.given and piece.written == first.written]
        if len(given) < 2 or not self.use.column <= given[0].span[0] < self.use.end or self.rule.defaults(given[0]):
            return None
        return self.use._replace(column=given[0].span[0], end=given[1].span[1])


class Origins:
    def __init__(self) -> None:
        self._lines: dict[tuple[str, int], list[FilledLine]] = defaultdict(list)

    def add(self, rule: NamedRule, template: s.Node, pieces: Sequence[Piece], use: Location) -> FilledLine:
        lines = self._lines[use.file, use.line]
        column = lines[-1].column + sum(len(piece.text) for piece in lines[-1].pieces) + 2 if lines else _FIRST_COLUMN
        lines.append(FilledLine(column, rule, template, pieces, use))
        return lines[-1]

    def line_at(self, at: Location) -> FilledLine | None:
        lines = self._lines.get((at.file, at.line)) if at.column >= _FIRST_COLUMN else None
        return lines[bisect_right(lines, at.column, key=lambda line: line.column) - 1] if lines else None

    def as_typed(self, at: Location) -> Location | None:
        """Where the writer typed these words, in a `use` or in a rule. None if that is in the standard rules."""
        while line := self.line_at(at):
            if not (given := line.in_the_use(at)):
                return None if line.rule.is_standard else line.in_the_rule(at)
            at = given
        return at

    def at_the_use(self, at: Location) -> Location:
        while line := self.line_at(at):
            at = line.in_the_use(at) or line.use
        return at

    def placed(self, diagnostics: Iterable[Diagnostic], blocking: bool = False) -> Iterator[Diagnostic]:
        """Each at its `use`, pointing at the rule too. A `blocking` slip in a rule's own words is told once, there."""
        told = set[object]()
        for diagnostic in diagnostics:
            at, line = self.at_the_use(diagnostic.at), self.line_at(diagnostic.at)
            related = [Label(self.at_the_use(place), text) for place, text in diagnostic.related]
            help = diagnostic.help
            if line and line.rule.is_standard:
                assert isinstance(line.template.head, s.Template)
                help = (
                    f"{help} It comes of this line of the standard rule `{line.rule.name}`: {line.template.head.text}"
                )
            elif line and blocking and not line.in_the_use(diagnostic.at):
                related.append(Label(at, f"`{line.rule.name}` is used here"))
                at = line.in_the_rule(diagnostic.at)
                if (key := (diagnostic.code, at, diagnostic.message)) in told:
                    continue
                told.add(key)
            elif line:
                related.append(Label(line.in_the_rule(diagnostic.at), f"in the rule `{line.rule.name}`"))
            covers = tuple(map(self.at_the_use, diagnostic.covers))
            yield replace(diagnostic, at=at, related=tuple(related), help=help.strip(), covers=covers)
