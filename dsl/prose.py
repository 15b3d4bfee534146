"""Parses a paragraph: emphasis, `{values}`, `{if ...}` and escapes."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate, groupby
from typing import NamedTuple

from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.errors.expected_tokens import unexpected
from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.grammar import RESERVED
from bookc.dsl.parsing.lines import Parsed, Unexpected
from bookc.dsl.parsing.outline import BLANKS
from bookc.dsl.parsing.tokens import Lexeme, scan

ConditionParser = Callable[[list[Lexeme]], Parsed]

_PIECE = re.compile(r"\\[\s\S]?|\*+|[{|}]|[^\\*{|}]+")
_OPENS_IF = re.compile(r"\{\s*if\b", re.IGNORECASE)
_BEFORE_CLOSER = re.compile(r"[^{}:\n]*")
_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,99}")
_BRACE_HELP = "Write `{coins}` or `{if lit: bright | dark}`. For a brace itself, write `\\{`."


class ProseLine(NamedTuple):
    number: int
    start: int
    """The index in the file's line at which `text` begins."""
    text: str


class ProseMistake(Exception):
    def __init__(self, line: int, mistake: Mistake) -> None:
        self.line = line
        self.mistake = mistake


class _Stars(NamedTuple):
    length: int
    opens: bool
    closes: bool


def prose_line(number: int, line: str, marker: int) -> ProseLine:
    """The prose after the `>` at index `marker`."""
    text = line[marker + 1 :].lstrip(BLANKS)
    return s.new(ProseLine, (number, len(line) - len(text), text.rstrip(BLANKS)))


def parse_paragraph(lines: list[ProseLine], conditions: ConditionParser) -> s.Paragraph:
    """Raises ProseMistake."""
    joined = " ".join([line.text for line in lines])
    marked_up = "{" in joined or "*" in joined or "\\" in joined
    parts = _Paragraph(lines, conditions).parts(depth=0) if marked_up else (joined,)
    return s.Paragraph(parts, lines[-1].number)


class _Paragraph:
    def __init__(self, lines: list[ProseLine], conditions: ConditionParser) -> None:
        self.lines, self.conditions = lines, conditions
        self.text = "\n".join(line.text for line in lines)
        self.offsets = [0, *accumulate(len(line.text) + 1 for line in lines)]
        self.position = 0

    def parts(self, depth: int) -> tuple[s.Part, ...]:
        """Reads to the end, or inside braces to the end of the arm."""
        pieces: list[s.Part | _Stars] = []
        while match := _PIECE.match(self.text, self.position):
            piece = match[0]
            if depth and piece in "|}":
                break
            if piece == "{":
                pieces.append(self._braces(depth))
                continue
            self.position = match.end()
            if piece[0] == "\\":
                pieces.append(_unescaped(piece))
            elif piece[0] == "*":
                before, after = (
                    self.text[match.start() - 1 : match.start()],
                    self.text[match.end() : match.end() + 1],
                )
                pieces.append(_Stars(len(piece), opens=bool(after.strip()), closes=bool(before.strip())))
            else:
                pieces.append(piece.replace("\n", " "))
        return _styled(pieces)

    def _braces(self, depth: int) -> s.Shown | s.Conditional:
        opening = self.position
        line, column = self._locate(opening)
        brace = (column, column + 1)
        if depth >= limits.PROSE_DEPTH:
            raise ProseMistake(
                line,
                Mistake(brace, f"braces nest more than {limits.PROSE_DEPTH} deep here, which is the limit"),
            )
        conditional = _OPENS_IF.match(self.text, opening)
        start = conditional.end() if conditional else opening + 1
        inside = _BEFORE_CLOSER.match(self.text, start)
        assert inside is not None
        closer = self.text[inside.end() : inside.end() + 1]
        if closer != (":" if conditional else "}"):
            wanted = "a colon after its condition" if conditional else "a name and then `}`"
            raise ProseMistake(line, Mistake(brace, f"this `{{` needs {wanted}, on the same line", _BRACE_HELP))
        expression = self._expression(start, inside[0])
        self.position = inside.end() + 1
        if not conditional:
            if not isinstance(expression, s.Reference):
                raise ProseMistake(line, Mistake(expression.span, "only a name can be shown in prose", _BRACE_HELP))
            return s.Shown(line, expression)
        then = s.Alternative(line, (column + 1, expression.span[1]), self._arm(depth))
        otherwise = None
        if self.text.startswith("|", self.position):
            bar_line, bar = self._locate(self.position)
            self.position += 1
            otherwise = s.Alternative(bar_line, (bar, bar + 1), self._arm(depth))
        if not self.text.startswith("}", self.position):
            third_arm = self.text.startswith("|", self.position)
            message = "this `{if` has more than two arms" if third_arm else "this `{if` is never closed with `}`"
            raise ProseMistake(
                line, Mistake(brace, message, "For a bar itself, write `\\|`." if third_arm else _BRACE_HELP)
            )
        self.position += 1
        return s.Conditional(expression, then, otherwise)

    def _arm(self, depth: int) -> tuple[s.Part, ...]:
        parts = list(self.parts(depth + 1))
        if parts and isinstance(parts[0], str):
            parts[0] = parts[0].lstrip(" \t\xa0")
        if parts and isinstance(parts[-1], str):
            parts[-1] = parts[-1].rstrip(" \t\xa0")
        return tuple(part for part in parts if part)

    def _expression(self, start: int, written: str) -> s.Expression:
        line, column = self._locate(start)
        if _PLAIN_NAME.fullmatch(written) and written.lower() not in RESERVED:
            # By far the commonest case, so it is spared the parser.
            span = (column, column + len(written))
            return s.Reference(None, s.Word(written, span), span)
        try:
            expression: s.Expression = self.conditions(_scanned(written, column - 1)).head
        except Unexpected as error:
            mistake = (
                unexpected(error, column, f"`{self.text[start + len(written)]}`")
                if written.strip()
                else Mistake((column - 1, column + 1), "these braces are empty")
            )
        except Mistake as error:
            mistake = error
        else:
            return expression
        mistake.help = mistake.help or _BRACE_HELP
        raise ProseMistake(line, mistake)

    def _locate(self, position: int) -> tuple[int, int]:
        index = bisect_right(self.offsets, position) - 1
        line = self.lines[index]
        return line.number, line.start + position - self.offsets[index] + 1


def _scanned(text: str, offset: int) -> list[Lexeme]:
    """The lexemes of what stands `offset` characters into its line."""
    try:
        lexemes = scan(text, 0)
    except Mistake as mistake:
        mistake.span = (mistake.span[0] + offset, mistake.span[1] + offset)
        raise
    return [found._replace(span=(found.span[0] + offset, found.span[1] + offset)) for found in lexemes]


def _unescaped(escape: str) -> str:
    """A backslash escapes a sign or the end of a line. Before anything else, as in `C:\\new`, it is text."""
    following = escape[1:] or "\n"
    return following if following == "\n" or unicodedata.category(following)[0] in "PS" else escape


def _styled(pieces: list[s.Part | _Stars]) -> tuple[s.Part, ...]:
    """Pairs up asterisks. One with no partner, or with space on its inner side, is just an asterisk."""
    parts: list[s.Part] = []
    open_marks: dict[int, int] = {}  # from a mark's length to where it stands in `parts`, outermost first
    for piece in pieces:
        if not isinstance(piece, _Stars):
            parts.append(piece)
            continue
        left = piece.length
        for length, index in reversed(list(open_marks.items())):
            if piece.closes and left in (length, 3) and index + 1 < len(parts):
                if length == 2 and left == 2 and open_marks.get(1) == index + 1:
                    # `***a** b*`: the strong part closes first, so it was the inner one.
                    parts[index : index + 2] = "*", "**"
                    open_marks[1], index = index, index + 1
                parts[index:] = [s.Styled("strong" if length == 2 else "emphasis", _merged(parts[index + 1 :]))]
                open_marks = {mark: at for mark, at in open_marks.items() if at < index and mark != length}
                left -= length
        for length in (2, 1) if left == 3 else (left,) if left else ():
            if piece.opens and length < 3:
                open_marks.pop(length, None)
                open_marks[length] = len(parts)
            parts.append("*" * length)
    return _merged(parts)


def _merged(parts: list[s.Part]) -> tuple[s.Part, ...]:
    merged: list[s.Part] = []
    for is_text, group in groupby(parts, lambda part: isinstance(part, str)):
        run = list(group)
        merged += ["".join(map(str, run))] if is_text else run
    return tuple(merged)
