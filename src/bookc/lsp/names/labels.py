"""The labels that a walkthrough's `do`, `choose` and `answer` can quote."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bookc.dsl import syntax as s
from bookc.lsp.names.index import Names
from bookc.runtime import vocabulary as v
from bookc.runtime.registry import GAMES
from bookc.runtime.text import fold

_CHOSEN_BY_TITLE = (v.declarations.MISSION.id, v.declarations.COMAZONE.id)
_KIND_BY_VERB = {"do": "action", "choose": "option", "answer": "answer"}


class Label(NamedTuple):
    kind: str
    word: s.Word
    path: Path
    line: int


def labels_in(names: Names, unit: int) -> Iterator[Label]:
    for path in (file.path for file in names.files.values() if file.unit in (unit, 0)):
        for part in names.parts(path):
            for node in _all([part.node]):
                if (found := _label(node.head, names)) and found[1]:
                    yield Label(found[0], found[1], path, node.line + part.shift)


def quoted_by(names: Names, path: Path, line: int) -> list[Label]:
    """Those that the move on a line may pick."""
    for node in names.nodes_at(path, line):
        if isinstance(move := node.head, s.Move) and isinstance(move.value, s.Word):
            wanted = (_KIND_BY_VERB[move.verb], fold(move.value.text))
            labels = labels_in(names, names.files[path].unit)
            return [label for label in labels if (label.kind, fold(label.word.text)) == wanted]
    return []


def _all(nodes: Sequence[s.Node]) -> Iterator[s.Node]:
    for node in nodes:
        yield node
        yield from _all(node.children)


def _label(head: s.Head, names: Names) -> tuple[str, s.Word | None] | None:
    match head:
        case s.Option(label):
            return "option", label
        case s.Action(label):
            return "action", label
        case s.Answer(text):
            return "answer", text
        case s.Page(_, title) if names.rules and GAMES[names.rules].has(v.effects.TRAVEL):  # Chosen by its title.
            return "option", title
        case s.Phrase(row) if row in _CHOSEN_BY_TITLE:
            return "option", head.get("title")
        case s.Phrase(v.events.ON.id) if head.get("event").row == v.events.ACTION.id:
            return "action", head.get("event").get("label")
    return None
