"""Parses a file into its syntax tree, reporting every independent mistake once."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.errors.rejected_lines import Complaint, colon_missing, complain, misplaced_prose
from bookc.dsl.mistake import SYNTAX, Mistake
from bookc.dsl.parsing.block_rules import BLOCKS, BLOCKS_BY_KEYWORD, misshapen
from bookc.dsl.parsing.grammar import Context, story_context
from bookc.dsl.parsing.lines import Unexpected, parse_condition, parse_line
from bookc.dsl.parsing.outline import BLANKS, NoOutline, SourceLine, outline, rows_of
from bookc.dsl.parsing.tokens import PROSE_MARKS
from bookc.dsl.patterns import Dialect
from bookc.dsl.prose import ProseLine, ProseMistake, parse_paragraph, prose_line
from bookc.dsl.source import Source

if TYPE_CHECKING:
    from bookc.dsl.board_lines import BoardLines

# After this many lines of plain text in a row, guessing at what each was meant to be only costs time.
_LONG_RUN = 50
_DECLARE_SEVERAL = (["space"], ["tags"])


def parse(source: Source, context: Context = "top", dialect: Dialect | None = None) -> tuple[s.File, list[Diagnostic]]:
    """A board book is read with the `dialect` of its rules."""
    if source.problem:
        return s.File(source.name, (), whole=False), [source.problem]
    return parse_rows(source.name, lambda: rows_of(source.text), context, dialect)


def parse_rows(
    name: str, rows: Callable[[], list[SourceLine]], context: Context, dialect: Dialect | None
) -> tuple[s.File, list[Diagnostic]]:
    """Reading marks the rows, so `rows` gives fresh ones for a second try."""
    parser = _Parser(name, [], _board_lines(dialect) if dialect else None)
    file = parser.read(rows(), context)
    if parser.blocks_in_doubt and dialect is None:
        from bookc.dsl.errors.indentation import realign  # A sound file is spared loading it.

        realigned, problems = realign(name, rows(), context)
        if problems:
            parser = _Parser(name, problems, None)
            file = parser.read(realigned, context)
    return file, parser.problems


def _board_lines(dialect: Dialect) -> "BoardLines":
    from bookc.dsl.board_lines import BoardLines  # A story book needs none of it.

    return BoardLines(dialect)


def _templates(rows: list[SourceLine]) -> tuple[s.Node, ...]:
    def node(row: SourceLine) -> s.Node:
        head = s.Template(row.text[row.start :].rstrip(BLANKS), row.after_blank and row is not rows[0])
        return s.Node(row.number, (row.start + 1, row.start + len(head.text) + 1), head, _templates(row.children))

    return tuple(map(node, rows))


class _TooManyMistakes(Exception):
    pass


class _Parser:
    def __init__(self, file: str, problems: list[Diagnostic], board: "BoardLines | None") -> None:
        self.file = file
        self.board = board
        self.problems = problems
        self.last_complaint = ""
        """The `repeats` of the complaint about the previous line, if there was one."""
        self.repeats = 0
        self.blocks_in_doubt = False
        """Some mistake may come of a line at the wrong depth."""

    def read(self, rows: list[SourceLine], context: Context) -> s.File:
        try:
            top, uneven = outline(self.file, rows)
            self.blocks_in_doubt = bool(uneven)
            self.problems += uneven
            nodes = self.block(top, context, None)
            if len(self.problems) <= limits.SYNTAX_ERRORS_PER_FILE:
                return s.File(self.file, nodes, whole=True)
        except NoOutline as error:
            self.problems = [error.diagnostic]
            return s.File(self.file, (), whole=False)
        except _TooManyMistakes:
            pass
        *kept, last = sorted(self.problems, key=lambda problem: problem.at)[: limits.SYNTAX_ERRORS_PER_FILE + 1]
        message = f"after {len(kept)} mistakes, the rest of this file wasn't read"
        self.problems = [*kept, SYNTAX.at(last.at, message, help="Mend those, and check again.")]
        return s.File(self.file, (), whole=False)

    def report(self, line: int, mistake: Mistake) -> None:
        self.problems.append(mistake.on(self.file, line))
        if len(self.problems) > limits.SYNTAX_ERRORS_PER_FILE:
            raise _TooManyMistakes

    def block(self, rows: list[SourceLine], context: str, parent: s.Node | None) -> tuple[s.Node, ...]:
        if context == "template":
            return _templates(rows)
        nodes: list[s.Node] = []
        self.last_complaint = ""
        self._add_rows(nodes, rows, context)
        self.last_complaint = ""
        # Only a story book must say where it starts.
        exempt = self.board and parent and isinstance(parent.head, s.Header)
        for line, mistake in misshapen(None if exempt else parent, nodes):
            self.blocks_in_doubt = True
            self.report(line, mistake)
        return tuple(nodes)

    def _add_rows(self, nodes: list[s.Node], rows: list[SourceLine], context: str) -> None:
        paragraph: list[ProseLine] = []
        for row in rows:
            prose = None
            if context in ("block", "card") and row.text[row.start] in PROSE_MARKS and not row.supposed:
                prose = prose_line(row.number, row.text, row.start)
                self.last_complaint = ""
            if paragraph and (prose is None or not prose.text or row.after_blank):
                nodes.append(self._paragraph(paragraph))
                paragraph = []
            if prose is None:
                self._add_command(nodes, row, context)
                continue
            if prose.text:
                paragraph.append(prose)
            if row.children:
                self._add_strays(nodes, row, context, "prose", "Line it up with the prose above.")
        if paragraph:
            nodes.append(self._paragraph(paragraph))

    def _paragraph(self, lines: list[ProseLine]) -> s.Node:
        first = lines[0]
        head: s.Head
        try:
            head = parse_paragraph(lines, self.board.parse_condition if self.board else parse_condition)
        except ProseMistake as error:
            self.report(error.line, error.mistake)
            head = s.Broken("", ())
        return s.new(s.Node, (first.number, (first.start + 1, first.start + len(first.text) + 1), head, ()))

    def _add_command(self, nodes: list[s.Node], row: SourceLine, context: str) -> None:
        node, after_colon = self._line(row, row.text, row.start, context)
        inner: str | None
        if type(node.head) is s.Broken:
            inner = None if context == "walkthrough" else BLOCKS_BY_KEYWORD.get(node.head.keyword)
            complaint = self.last_complaint
            nodes.append(node._replace(children=self._salvaged(row, inner)))
            self.last_complaint = complaint
            return
        inner = None if context == "walkthrough" else self._opened_by(node.head)
        inline = self._inline(row, after_colon, inner) if after_colon else None
        if inner is None:
            nodes.append(node)
            if row.children:
                command = row.text[node.span[0] - 1 : node.span[1] - 1].split()[0]
                self._add_strays(nodes, row, context, f"`{command}`", "Line it up with the line above.")
        elif inline is None and not row.children and (mistake := self._colon_missing(row, node)):
            self.report(row.number, mistake)
            nodes.append(node._replace(head=s.Broken("if", ())))
        elif inline is None:
            nodes.append(s.new(s.Node, (*node[:3], self.block(row.children, inner, node))))
        else:
            children = [inline]
            if row.children and isinstance(inline.head, s.Broken):
                children += self._salvaged(row, None)
            elif row.children:
                advice = "Move what follows the colon to a line of its own, above this one."
                self._add_strays(children, row, inner, "a line with a statement after its colon", advice)
            nodes.append(s.new(s.Node, (*node[:3], tuple(children))))

    def _colon_missing(self, row: SourceLine, empty: s.Node) -> Mistake | None:
        """`if lit > Sunlight` parses, as a comparison."""
        return colon_missing("block", row.text, row.start) if isinstance(empty.head, (s.If, s.Else)) else None

    def _opened_by(self, head: s.Head) -> str | None:
        return self.board.opens(head) if self.board and isinstance(head, s.Phrase) else BLOCKS.get(type(head))

    def _line(self, row: SourceLine, text: str, start: int, context: str) -> tuple[s.Node, int | None]:
        complaint: Complaint
        has_block = bool(row.children)
        if row.supposed:
            return s.Node(row.number, (1, 1), s.Broken(row.supposed, ()), ()), None
        if self.last_complaint == "prose" and not row.children and text[start : start + 2].istitle():
            # Amid prose that has lost its `>`, `Read on` is more of the same, though it would parse.
            return s.Node(row.number, (start + 1, len(text) + 1), s.Broken("", ()), ()), None
        if text[start] in PROSE_MARKS:
            complaint = misplaced_prose(
                story_context(context), text, start, self.board.here(context) if self.board else ""
            )
        elif self.board:
            outcome = self.board.parse(context, text, start, has_block)
            if not isinstance(outcome, Complaint):
                self.last_complaint = ""
                return s.Node(row.number, outcome.span, outcome.head, ()), outcome.after_colon
            complaint = outcome
        else:
            try:
                head, span, after_colon = parse_line(story_context(context), text, start)
            except (Mistake, Unexpected) as error:
                if self.last_complaint in ("prose", "unknown") and self.repeats > _LONG_RUN:
                    return s.Node(row.number, (start + 1, len(text) + 1), s.Broken("", ()), ()), None
                complaint = complain(story_context(context), text, start, error, has_block=has_block)
            else:
                self.last_complaint = ""
                return s.new(s.Node, (row.number, span, head, ())), after_colon
        already_said = complaint.repeats and complaint.repeats == self.last_complaint
        self.repeats = self.repeats + 1 if already_said else 0
        misplaced = complaint.repeats.startswith("misplaced")
        self.blocks_in_doubt |= misplaced
        if not already_said and not (row.misaligned and misplaced):
            self.report(row.number, complaint.mistake)
        self.last_complaint = complaint.repeats
        return s.Node(row.number, complaint.mistake.span, complaint.broken, ()), None

    def _inline(self, row: SourceLine, after_colon: int, inner: str | None) -> s.Node | None:
        """The statement after a colon. A colon with nothing after it is harmless."""
        rest = row.text[after_colon:].lstrip(BLANKS)
        if not rest.strip() or rest[0] in "#＃":
            return None
        start = len(row.text) - len(rest)
        span = (start + 1, len(row.text.rstrip()) + 1)
        if inner != "block":
            advice = "Give this a line of its own" + (", indented below." if inner else ".")
            self.report(row.number, Mistake(span, "nothing can follow a colon on this kind of line", advice))
            return s.Node(row.number, span, s.Broken("", ()), ())
        if rest[0] in PROSE_MARKS:
            return self._paragraph([prose_line(row.number, row.text, start)])
        # With what comes before it blanked out, the same statement is the same line, and is parsed once.
        node, another_colon = self._line(row, " " * start + rest, start, "block")
        if self._opened_by(node.head) not in (None, "card", "use") or another_colon:
            message = "only one statement, with no block of its own, can follow a colon"
            self.report(row.number, Mistake(span, message, "Give this a line of its own, indented below."))
            return s.Node(row.number, span, s.Broken("", ()), ())
        return node

    def _add_strays(self, nodes: list[s.Node], row: SourceLine, context: str, above: str, advice: str) -> None:
        """Rows indented under a line that takes no block are reported once, and read as its siblings."""
        self.blocks_in_doubt = True
        first = row.children[0]
        if not row.misaligned and not any(child.misaligned for child in row.children):
            span = (first.start + 1, len(first.text.rstrip()) + 1)
            if ("\t" in first.indent) != ("\t" in row.indent) and row.indent:
                advice = "Indent with spaces or with tabs, not a mix."
            self.report(
                first.number,
                Mistake(span, f"this line is indented under {above}, which takes no block", advice),
            )
        for child in row.children:
            child.misaligned = True
        nodes.append(s.Node(first.number, (1, 1), s.Broken("", ()), ()))
        self._add_rows(nodes, row.children, context)

    def _salvaged(self, row: SourceLine, inner: str | None) -> tuple[s.Node, ...]:
        """The block under a broken line: parsed if its kind can be guessed, else only mined for names."""
        if inner is not None:
            return self.block(row.children, inner, None)
        lines = (child.text.replace(":", " ").replace(",", " ").split() for child in row.children)
        words = [word for line in lines for word in (line if line[:1] in _DECLARE_SEVERAL else line[:2])]
        return (s.Node(row.number, (1, 1), s.Broken("", tuple(words)), ()),) if words else ()
