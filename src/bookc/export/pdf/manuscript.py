"""What is to be printed, before it has numbers or a look."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from bookc.export.pdf.chance import drawn
from bookc.runtime.model import book as m

Json = dict[str, object]
Style = Literal["emphasis", "strong", "term", "aside", "blank"]
Kind = Literal["prose", "note", "do", "way", "case", "row", "ask", "ending", "picture", "table", "plain"]


class PrintedText(NamedTuple):
    text: str
    styles: tuple[Style, ...]


@dataclass(eq=False)
class RecordBox:
    """A box on the record sheet. One that belongs to a page and lasts a visit shares its letter with other pages'."""

    lasts: m.Lifetime
    page: str = ""
    name: str = ""


@dataclass(eq=False)
class Passage:
    """A numbered entry on paper: one of the writer's, or a trigger, an outcome or a step of the frame."""

    chapter: Chapter
    heading: str = ""
    number: int | None = None
    """The writer's own, until every passage is given one."""
    is_start: bool = False
    parent: Passage | None = None
    lines: list[Line] = field(default_factory=list)
    key: Hashable = None
    """Tells it from the others in its chapter, and is the same with any packs or none."""

    @property
    def name(self) -> str:
        return f"{self.chapter.key}-{'start' if self.is_start else self.number}"


class PageOf(NamedTuple):
    """Links to a passage by its page's number."""

    passage: Passage


Span = str | PrintedText | RecordBox | Passage | PageOf
Spans = list[Span]


@dataclass(frozen=True)
class Line:
    kind: Kind
    spans: Sequence[Span] = ()
    depth: int = 0
    cells: Sequence[Sequence[Span]] = ()
    """A table's cells, or what stands at a row's right edge."""
    picture: m.Picture | None = None

    def every_span(self) -> Iterator[Span]:
        yield from self.spans
        for cell in self.cells:
            yield from cell


class Panel(NamedTuple):
    title: str
    lines: list[Line]


@dataclass(eq=False)
class Chapter:
    """A page of the book, keyed by its number, or a part that bookc adds, keyed by a letter."""

    key: str
    title: str
    kicker: str = ""
    page: str = ""
    """The page's id."""
    shuffled: Literal["always", "if asked", "never"] = "if asked"
    lead: list[Line] = field(default_factory=list)
    maps: list[Callable[[], Json]] = field(default_factory=list)
    """Each is drawn only if it is printed."""
    panels: list[Panel] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    _origins: Counter[Hashable] = field(default_factory=Counter)

    def add(self, heading: str = "", parent: Passage | None = None, origin: Hashable = None) -> Passage:
        """`origin` is what it was made from, where its heading and its parent don't tell that."""
        # A digest, since a chain of parents can be thousands long.
        origin = drawn(1 << 64, origin or heading, parent and parent.key)
        self._origins[origin] += 1
        key = (origin, self._origins[origin])
        self.passages.append(Passage(self, heading, parent=parent and (parent.parent or parent), key=key))
        return self.passages[-1]


def do(*spans: Span) -> Line:
    return Line("do", spans)


def way(*spans: Span) -> Line:
    return Line("way", spans)


def plain(*spans: Span) -> Line:
    return Line("plain", spans)


def go_to(passage: Passage) -> Line:
    return way("Go to ", passage, ".")


def read(passage: Passage) -> Line:
    return do("Read ", passage, " and come back.")


def row(spans: Sequence[Span], *edge: Span) -> Line:
    return Line("row", spans, cells=[edge] if edge else ())


def strong(text: str) -> PrintedText:
    return PrintedText(text, ("strong",))


def term(text: str) -> PrintedText:
    return PrintedText(text, ("term",))


def indented(lines: Iterable[Line]) -> list[Line]:
    return [replace(line, depth=line.depth + 1) for line in lines]


def case(head: Sequence[Span], body: Sequence[Line], kind: Kind = "case") -> list[Line]:
    """A heading and what follows from it, on one line if that is only a few directions."""
    if len(body) <= 3 and all(line.kind in ("do", "way") and not line.depth for line in body):
        rest = joined([line.spans for line in body], " ") if body else ["Nothing happens."]
        return [Line(kind, [*head, " ", *rest])]
    return [Line(kind, head), *indented(body)]


def joined(parts: Iterable[Sequence[Span]], between: str) -> Spans:
    return [span for part in parts for span in (between, *part)][1:]


def as_json(span: Span) -> object:
    match span:
        case PrintedText():
            return {"text": span.text, "styles": span.styles}
        case RecordBox():
            return {"box": span.name}
        case Passage():
            return {"text": span.name, "to": span.name}
        case PageOf():
            return {"text": f"page {span.passage.chapter.key}", "to": span.passage.name}
    return span
