"""The writer's words alone, with their places, for proofreading.

They come from the sources, because a compiled board book repeats some prose and holds some that nobody wrote.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from bookc.compiler.board.dialect import dialect_of
from bookc.compiler.board.named_rules.filling import words_in
from bookc.dsl import syntax as s
from bookc.dsl.parser import parse
from bookc.export.folder import relative_name
from bookc.export.job import Exported, Job
from bookc.export.templates import render
from bookc.runtime import vocabulary as v
from bookc.runtime.vocabulary.rows import ROWS


class WrittenPassage(NamedTuple):
    file: str
    line: int
    kind: str
    text: str


class Section(NamedTuple):
    heading: str
    """What the passages stand under, such as `page quay, entry start`."""
    passages: list[WrittenPassage]


def export(job: Job) -> Exported:
    dialect = None if job.book.rules == "story" else dialect_of(job.book.rules)
    sections: list[Section] = []
    for project in (job.project, *job.project.packs):
        for path, source in project.files:
            reader = _Reader(relative_name(path.as_posix(), job.project), source.text.split("\n"))
            found = reader.passages(parse(source, "top", dialect)[0].nodes, ())
            for under, group in groupby(found, lambda pair: pair[0]):
                sections.append(Section(", ".join(under), [passage for _, passage in group]))
    return Exported(render(job.project, "text/book.txt", {"book": job.book, "sections": sections}))


class _Reader(NamedTuple):
    file: str
    lines: list[str]

    def passages(
        self, nodes: tuple[s.Node, ...], under: tuple[str, ...]
    ) -> Iterator[tuple[tuple[str, ...], WrittenPassage]]:
        for node in nodes:
            head = node.head
            if isinstance(head, s.Walkthrough):
                continue
            here = (*under, heading) if (heading := _heading(head)) else under
            if isinstance(head, s.Paragraph):
                yield here, WrittenPassage(self.file, node.line, "prose", self._paragraph(head.parts))
            for kind, text in words_in(head.text) if isinstance(head, s.Template) else ():
                yield from [(here, WrittenPassage(self.file, node.line, kind, text))] * bool(text)
            for kind, label in _labels(head):
                if label and label.text:
                    yield here, WrittenPassage(self.file, node.line, kind, label.text)
            yield from self.passages(node.children, here)

    def _paragraph(self, parts: tuple[s.Part, ...]) -> str:
        return "".join(map(self._part, parts))

    def _part(self, part: s.Part) -> str:
        match part:
            case s.Shown():
                return f"{{{self._written(part.line, part.variable.span)}}}"
            case s.Styled():
                stars = "**" if part.style == "strong" else "*"
                return stars + self._paragraph(part.parts) + stars
            case s.Conditional():
                arms = " | ".join(self._paragraph(arm.parts) for arm in (part.then, part.otherwise) if arm)
                return f"{{if {self._written(part.then.line, part.condition.span)}: {arms}}}"
        return part

    def _written(self, line: int, span: s.Span) -> str:
        return self.lines[line - 1][span[0] - 1 : span[1] - 1]


def _heading(head: s.Head) -> str | None:
    match head:
        case s.Header():
            return "book"
        case s.Page() | s.Entry() | s.Item():
            return f"{type(head).__name__.lower()} {head.name.text}"
        case s.Phrase(row=v.declarations.EXTEND.id):
            return head.text
        case s.Phrase() if head.row.startswith("declaration "):
            return f"{ROWS[head.row].name} {head.get('name').text}"
        case s.Phrase(row=v.properties.CLUE.id | v.properties.ENDING.id | v.properties.SETUP.id):
            return ROWS[head.row].name
    return None


def _labels(head: s.Head) -> Iterator[tuple[str, s.Word | None]]:
    match head:
        case s.Header() | s.Page() | s.Item() | s.Flag() | s.Counter():
            yield "title", head.title
        case s.State():
            yield from (("title", title) for title in (head.title, *head.value_titles))
        case s.Action() | s.Option():
            yield type(head).__name__.lower(), head.label
        case s.Answer() | s.Note():
            yield type(head).__name__.lower(), head.text
        case s.Riddle():
            yield "riddle", head.prompt
        case s.End():
            yield "ending", head.title
        case s.Picture():
            yield "picture", head.description
        case s.Phrase() if head.row not in (v.properties.FOR.id, v.properties.ART.id):
            row = ROWS[head.row]
            for slot, value in head.filled:
                if row.slots.get(slot) == "label":
                    yield row.name if slot == "label" else slot, value
                elif row.slots.get(slot) == "lexemes":
                    yield from (("label", s.Word(each.text, each.span)) for each in value.items if each.kind == "label")
                elif isinstance(value, s.Phrase):
                    yield from _labels(value)
