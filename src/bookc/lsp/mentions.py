"""Finds every name in a top-level declaration, with what it may stand for. names.py settles what it does."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary

from bookc.dsl import syntax as s
from bookc.dsl.mistake import Mistake
from bookc.dsl.parser import parse
from bookc.dsl.parsing.labels import names_in
from bookc.dsl.parsing.outline import BLANKS
from bookc.dsl.parsing.phrases import parse_phrase
from bookc.dsl.patterns import Dialect
from bookc.dsl.source import Source
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.properties import CARDS
from bookc.runtime.vocabulary.rows import ROWS

Family = Literal[
    "page", "entry", "variable", "value", "card", "space", "letter", "tag", "class", "task", "picked", "attribute",
    "pack", "travel",
]  # fmt: skip
"""Each is named apart from the others."""

_TOP_LEVEL = re.compile(rf"\n(?=[^\s{BLANKS}#＃])")
_FAMILIES_OF_BLANK: dict[str, tuple[Family, ...]] = {
    "page": ("page",),
    "space": ("space",),
    "tag": ("tag",),
    "member": ("picked", "space", "card", "tag"),
    "thing": ("card", "variable"),
    **dict.fromkeys(CARDS, ("card",)),
}
_DECLARED_BY_WORD: dict[tuple[str, str], Family] = {
    ("declaration pack", "name"): "pack",
    ("declaration travel", "name"): "travel",
    ("property tags", "tags"): "tag",
    ("property class", "class"): "class",
    ("event task", "task"): "task",
    **{(f"declaration {kind}", "name"): "card" for kind in CARDS},
}
_PICKS = ("effect pick", "effect each")
_ANOTHER = re.compile(r"another\s+(\w+)", re.IGNORECASE)


class Home(NamedTuple):
    """The page, card or travel map that a line is under. At the top level, both fields are empty."""

    family: str = ""
    key: str = ""


@dataclass(frozen=True, eq=False, slots=True)
class Mention:
    text: str
    key: str
    """As names are compared."""
    line: int
    """Within its chunk."""
    span: s.Span
    families: tuple[Family, ...]
    """What it may be, in the order in which the compiler looks."""
    home: Home
    declares: str = ""
    """For a declaration, what a writer would call the thing: `flag`, `enemy`, `entry`."""
    owner: "Mention | None" = None
    """The page in `quay.haggle`, the state that a value is compared with, or the space that a letter stands for."""
    picks: tuple["Mention", ...] = ()
    """The names that each enclosing `pick` and `each` gives."""
    in_walkthrough: bool = False
    label: str = ""
    """The label that it stands in, as labels are compared."""


class RenamedLine(NamedTuple):
    """Each of its two names comes after those of its owners."""

    kind: Family
    old: tuple[Mention, ...]
    new: tuple[Mention, ...]


@dataclass(frozen=True, eq=False)
class Chunk:
    """A line at the left margin, and all down to the next. Lines count from its first, so moving it changes nothing."""

    nodes: tuple[s.Node, ...]
    mentions: tuple[Mention, ...]
    declarations: tuple[Mention, ...]
    comazone: Mention | None
    """That which its page is `in`."""
    unread: tuple[int, ...]
    """The lines with syntax errors."""
    length: int
    renamed: RenamedLine | None


_in_use: WeakValueDictionary[tuple[str, Dialect | None], Chunk] = WeakValueDictionary()


def chunks_of(text: str, dialect: Dialect | None) -> Iterator[tuple[int, Chunk]]:
    """Each with the number of lines above it. One that is still held anywhere isn't parsed again."""
    above = 0
    for piece in _TOP_LEVEL.split(text):
        chunk = _in_use.get((piece, dialect)) or _in_use.setdefault((piece, dialect), _chunk(piece, dialect))
        yield above, chunk
        above += chunk.length


def _chunk(text: str, dialect: Dialect | None) -> Chunk:
    file, problems = parse(Source("", text), "top", dialect)
    finder = _Finder(text.split("\n"), dialect)
    finder.nodes(file.nodes, _Place(Home()))
    declarations = tuple(mention for mention in finder.found if mention.declares)
    unread = (
        {*finder.unread, *(problem.at.line for problem in problems)} if file.whole else range(1, len(finder.lines) + 1)
    )
    mentions, length = tuple(finder.found), len(finder.lines)
    return Chunk(file.nodes, mentions, declarations, finder.comazone, tuple(sorted(unread)), length, finder.renamed)


class _Place(NamedTuple):
    home: Home
    line: int = 0
    picks: tuple[Mention, ...] = ()
    in_walkthrough: bool = False
    label: str = ""
    shift: int = 0
    """Added to the columns of a phrase that was parsed apart from its line."""


class _Finder:
    def __init__(self, lines: list[str], dialect: Dialect | None) -> None:
        self.lines, self.dialect = lines, dialect
        self.found: list[Mention] = []
        self.unread: list[int] = []
        self.comazone: Mention | None = None
        self.renamed: RenamedLine | None = None

    def add(
        self, word: s.Word, at: _Place, *families: Family, declares: str = "", of: Mention | None = None
    ) -> Mention:
        key = word.text if families == ("letter",) else fold(word.text)
        span = (word.span[0] + at.shift, word.span[1] + at.shift)
        self.found.append(
            Mention(
                word.text, key, at.line, span, families, at.home, declares, of, at.picks, at.in_walkthrough, at.label
            )
        )
        return self.found[-1]

    def nodes(self, nodes: Sequence[s.Node], at: _Place) -> None:
        for node in nodes:
            inner = self._head(node, at._replace(line=node.line))
            if node.children:
                self.nodes(node.children, inner)

    def _head(self, node: s.Node, at: _Place) -> _Place:
        """Returns the place of the lines under it."""
        match head := node.head:
            case s.Paragraph():
                self._prose(head.parts, at)
            case s.Link("turn", target) | s.Start(target):
                self._entry(target, at) if target.page else self.add(target.name, at, "page")
            case s.Link(_, target):
                self._entry(target, at)
            case s.Entry(name):
                self.add(name, at, "entry", declares="entry")
            case s.Page(name, title):
                at = at._replace(home=Home("page", self.add(name, at, "page", declares="page").key))
                self._label(title, at)
            case s.Option(label) | s.Action(label):
                self._label(label, at)
                self._within(head.modifiers, at)
            case s.Note(text) | s.Riddle(text) | s.Picture(_, text) | s.End(_, text) | s.ExpectEnd(_, text):
                self._label(text, at)
            case s.Move("choose" | "do", s.Word() as label):
                self._label(label, at)
            case s.Flag(name) | s.Counter(name) | s.Item(name) | s.State(name):
                variable = self.add(name, at, "variable", declares=type(head).__name__.lower())
                for value in head.values if isinstance(head, s.State) else ():
                    self.add(value, at, "value", declares="value", of=variable)
            case s.Set(name, value):
                self._beside(self.add(name, at, "variable"), value, at)
            case s.Clear(name) | s.Adjust(_, name):
                self.add(name, at, "variable")
                self._within(head, at)
            case s.Transfer(_, name):
                self.add(name, at, "variable", "card")
            case s.Attributes(names):
                for name in names:
                    self.add(name, at, "attribute", declares="attribute")
            case s.Test(_, attribute, difficulty):
                self.add(attribute, at, "attribute")
                self._within(difficulty, at)
            case s.ExpectAt(page):
                self.add(page, at, "page")
            case s.Renamed(kind, old, new):
                self.renamed = RenamedLine(kind, self._path(old, kind, at), self._path(new, kind, at))
            case s.Walkthrough():
                return at._replace(in_walkthrough=True)
            case s.Cells(letters):
                for letter in letters:
                    self.add(letter, at, "letter")
            case s.Phrase():
                return self._phrase(head, at)
            case s.Broken():
                self.unread += range(node.line, node.last_line + 1)
                if head.keyword == "page" and len(head.words) > 1:
                    return at._replace(home=Home("page", fold(head.words[1])))
            case _:
                self._within(head, at)
        return at

    def _path(self, path: s.Path, kind: Family, at: _Place) -> tuple[Mention, ...]:
        found: list[Mention] = []
        for word in path.words:
            found.append(
                self.add(word, at, kind if word is path.words[-1] else "page", of=found[-1] if found else None)
            )
        return tuple(found)

    def _entry(self, reference: s.Reference, at: _Place) -> None:
        self.add(reference.name, at, "entry", of=reference.page and self.add(reference.page, at, "page"))

    def _variable(self, reference: s.Reference, at: _Place, *others: Family) -> Mention:
        return self.add(
            reference.name, at, "variable", *others, of=reference.page and self.add(reference.page, at, "page")
        )

    def _beside(self, subject: Mention, other: s.Expression | None, at: _Place) -> None:
        """What a name is set to or compared with: one of its values if it is a state."""
        if isinstance(other, s.Reference) and other.page is None:
            self.add(other.name, at, "value", "variable", of=subject)
        elif isinstance(other, s.Number) and other.value >= 0:
            self.add(s.Word(str(other.value), other.span), at, "value", of=subject)
        else:
            self._within(other, at)

    def _within(self, part: object, at: _Place) -> None:
        match part:
            case s.Reference():
                self._variable(part, at)
            case s.Has(item):
                self._variable(item, at, "card")
            case s.Seen(entry):
                self._entry(entry, at)
            case s.Compare(_, s.Reference() as left, right):
                self._beside(self._variable(left, at), right, at)
            case s.Cost(_, counter):
                self.add(counter, at, "variable")
            case s.Phrase():
                self._phrase(part, at)
            case tuple() if not isinstance(part, s.Word | s.Number):
                for inner in part:
                    self._within(inner, at)

    def _prose(self, parts: tuple[s.Part, ...], at: _Place) -> None:
        for part in parts:
            if isinstance(part, s.Shown):
                self._variable(part.variable, at._replace(line=part.line), "card")
            elif isinstance(part, s.Conditional):
                self._within(part.condition, at._replace(line=part.then.line))
                self._prose(part.then.parts + (part.otherwise.parts if part.otherwise else ()), at)
            elif isinstance(part, s.Styled):
                self._prose(part.parts, at)

    def _label(self, label: s.Word | None, at: _Place) -> None:
        if label:
            for name in names_in(label):
                self._variable(name, at._replace(label=fold(label.text)), "card")

    def _phrase(self, phrase: s.Phrase, at: _Place) -> _Place:
        row, first = ROWS[phrase.row], len(self.found)
        if row.id in ("move decide", "move chance"):
            return at
        if row.kind == "move" and row.name != "given":
            self._move(phrase, at)
            return at
        if row.id == "property space":
            self._space(phrase, at)
            return at
        for slot, filled in phrase.filled:
            for value in filled.items if isinstance(filled, s.Several) else (filled,):
                self._slot(row.id, slot, value, at)
        own = self.found[first] if first < len(self.found) else None
        if own and row.id in _PICKS:
            return at._replace(picks=(*at.picks, own))
        if own and row.kind == "declaration" and row.name != "pack":
            return at._replace(home=Home(own.families[0], own.key))
        if row.id == "property in":
            self.comazone = own
        return at

    def _slot(self, row: str, slot: str, value: Any, at: _Place) -> None:
        kind = ROWS[row].slots[slot].rstrip(",*")
        if not isinstance(value, s.Word):
            self._within(value, at)
        elif families := _FAMILIES_OF_BLANK.get(kind):
            self.add(value, at, *families)
        elif family := _DECLARED_BY_WORD.get((row, slot)):
            self.add(value, at, family, declares=ROWS[row].name if family == "card" else family)
        elif row in _PICKS and slot == "name":
            self.add(value, at, "picked", declares="picked name")
        elif (row, slot) == ("event action", "label"):
            self._label(value, at)
        elif row == "effect open task":
            self.add(value, at, "task")
        elif row in ("property border", "property sight") and kind == "word":
            self.add(value, at, "page" if at.home.family == "travel" else "space")

    def _space(self, phrase: s.Phrase, at: _Place) -> None:
        if at.home.family == "travel":
            named = self.add(phrase.get("name"), at, "page")
        else:
            named = self.add(phrase.get("name"), at, "space", declares="space")
        self.add(phrase.get("letter"), at, "letter", declares="letter", of=named)

    def _move(self, move: s.Phrase, at: _Place) -> None:
        """A move is free text to the compiler, but it repeats a trigger's header or a condition, and is read as one."""
        line, first = self.lines[at.line - 1], len(self.found)
        if move.row in ("move event", "move action", "move task"):
            self._as_trigger("on ", line, move.span, at)
            # Its task is declared on the page, and not by this line.
            self.found[first:] = [
                replace(found, declares="") if found.declares else found for found in self.found[first:]
            ]
            if move.row == "move task" and first == len(self.found):
                self.add(move.get("task"), at, "task")
        elif move.row == "move decide":
            for label in move.get("answers").items:
                self._label(label, at)
        elif move.row == "move chance":
            return
        elif move.row == "move draw":
            self.add(move.get("drawn"), at, "card")
        elif another := _ANOTHER.fullmatch(line, *(column - 1 for column in move.get("about").span)):
            self.add(s.Word(another[1], (another.start(1) + 1, another.end(1) + 1)), at, "picked")
        else:
            self._as_trigger("on threat if ", line, move.get("about").span, at)
            if len(self.found) == first + 1:
                self.add(move.get("answer"), at, "value", of=self.found[first])

    def _as_trigger(self, opening: str, line: str, span: s.Span, at: _Place) -> None:
        assert self.dialect is not None
        with suppress(Mistake):
            if trigger := parse_phrase(self.dialect, "page", opening + line[span[0] - 1 : span[1] - 1], 0):
                self._phrase(trigger.head, at._replace(shift=span[0] - 1 - len(opening)))
