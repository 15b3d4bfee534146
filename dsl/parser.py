"""Parses a file into its syntax tree, reporting every independent mistake once."""

from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.complaints import Complaint, complain, misplaced_prose
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.lines import Context, Unexpected, parse_line
from bookc.dsl.mistake import SYNTAX, Mistake
from bookc.dsl.outline import BLANKS, NoOutline, Row, outline
from bookc.dsl.prose import ProseLine, ProseMistake, parse_paragraph, prose_line
from bookc.dsl.shape import BLOCKS, BLOCKS_BY_KEYWORD, misshapen
from bookc.dsl.source import Source

_PROSE_MARKS = ">＞"


def parse(source: Source, context: Context = "top") -> tuple[s.File, list[Diagnostic]]:
    if source.problem:
        return s.File(source.name, (), whole=False), [source.problem]
    try:
        rows, problems = outline(source)
    except NoOutline as error:
        return s.File(source.name, (), whole=False), [error.diagnostic]
    parser = _Parser(source.name, problems)
    try:
        return s.File(source.name, parser.block(rows, context, None), whole=True), problems
    except _TooManyMistakes:
        *kept, last = sorted(problems, key=lambda problem: problem.at)[: limits.SYNTAX_ERRORS_PER_FILE + 1]
        stop = SYNTAX.at(
            last.at, f"after {len(kept)} mistakes, the rest of this file wasn't read", help="Is it a book?"
        )
        return s.File(source.name, (), whole=False), [*kept, stop]


class _TooManyMistakes(Exception):
    pass


class _Parser:
    def __init__(self, file: str, problems: list[Diagnostic]) -> None:
        self.file = file
        self.problems = problems
        self.last_complaint = ""
        """The `repeats` of the complaint about the previous line, if there was one."""

    def report(self, line: int, mistake: Mistake) -> None:
        self.problems.append(mistake.on(self.file, line))
        if len(self.problems) > limits.SYNTAX_ERRORS_PER_FILE:
            raise _TooManyMistakes

    def block(self, rows: list[Row], context: Context, parent: s.Node | None) -> tuple[s.Node, ...]:
        nodes: list[s.Node] = []
        self._add_rows(nodes, rows, context)
        for line, mistake in misshapen(parent, nodes):
            self.report(line, mistake)
        return tuple(nodes)

    def _add_rows(self, nodes: list[s.Node], rows: list[Row], context: Context) -> None:
        paragraph: list[ProseLine] = []
        for row in rows:
            prose = None
            if context == "block" and row.text[row.start] in _PROSE_MARKS:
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
            head = parse_paragraph(lines)
        except ProseMistake as error:
            self.report(error.line, error.mistake)
            head = s.Broken("", ())
        return s.Node(first.number, (first.start + 1, first.start + len(first.text) + 1), head, ())

    def _add_command(self, nodes: list[s.Node], row: Row, context: Context) -> None:
        node, after_colon = self._line(row, row.start, context)
        if isinstance(node.head, s.Broken):
            inner = None if context == "walkthrough" else BLOCKS_BY_KEYWORD.get(node.head.keyword)
            nodes.append(node._replace(children=self._salvaged(row, inner)))
            return
        inner = None if context == "walkthrough" else BLOCKS.get(type(node.head))
        inline = self._inline(row, after_colon, inner) if after_colon else None
        if inner is None:
            nodes.append(node)
            if row.children:
                command = row.text[node.span[0] - 1 : node.span[1] - 1].split()[0]
                self._add_strays(nodes, row, context, f"`{command}`", "Line it up with the line above.")
        elif inline is None:
            nodes.append(s.Node(node.line, node.span, node.head, self.block(row.children, inner, node)))
        else:
            children = [inline]
            if row.children:
                advice = "Move what follows the colon to a line of its own, above this one."
                self._add_strays(children, row, inner, "a line with a statement after its colon", advice)
            nodes.append(s.Node(node.line, node.span, node.head, tuple(children)))

    def _line(self, row: Row, start: int, context: Context) -> tuple[s.Node, int | None]:
        complaint: Complaint
        if row.text[start] in _PROSE_MARKS:
            complaint = misplaced_prose(context, row.text, start)
        else:
            try:
                head, span, after_colon = parse_line(context, row.text, start)
            except (Mistake, Unexpected) as error:
                complaint = complain(context, row.text, start, error)
            else:
                self.last_complaint = ""
                return s.Node(row.number, span, head, ()), after_colon
        already_said = complaint.repeats and complaint.repeats == self.last_complaint
        if not already_said and not (row.misaligned and complaint.repeats == "misplaced"):
            self.report(row.number, complaint.mistake)
        self.last_complaint = complaint.repeats
        return s.Node(row.number, complaint.mistake.span, complaint.broken, ()), None

    def _inline(self, row: Row, after_colon: int, inner: Context | None) -> s.Node | None:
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
        if rest[0] in _PROSE_MARKS:
            return self._paragraph([prose_line(row.number, row.text, start)])
        node, another_colon = self._line(row, start, "block")
        if type(node.head) in BLOCKS or another_colon:
            message = "only one statement, with no block of its own, can follow a colon"
            self.report(row.number, Mistake(span, message, "Give this a line of its own, indented below."))
            return s.Node(row.number, span, s.Broken("", ()), ())
        return node

    def _add_strays(self, nodes: list[s.Node], row: Row, context: Context, above: str, advice: str) -> None:
        """Rows indented under a line that takes no block are reported once, and read as its siblings."""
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

    def _salvaged(self, row: Row, inner: Context | None) -> tuple[s.Node, ...]:
        """The block under a broken line: parsed if its kind can be guessed, else only mined for names."""
        if inner is not None:
            return self.block(row.children, inner, None)
        words = [word for child in row.children for word in child.text.replace(":", " ").split()[:2]]
        return (s.Node(row.number, (1, 1), s.Broken("", tuple(words)), ()),) if words else ()
