"""Records what the names in phrases and maps were resolved to, for an editor."""

from collections.abc import Iterator, Mapping, Sequence

from bookc.compiler.lowering.mentions import Symbol, SymbolKind
from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import syntax as s
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.declarations import CARDS
from bookc.runtime.vocabulary.rows import ROWS

WORD_SLOTS: dict[tuple[str, str], SymbolKind] = {
    (v.declarations.PACK.id, "name"): "pack",
    (v.declarations.TRAVEL.id, "name"): "travel",
    (v.properties.TAGS.id, "tags"): "tag",
    (v.properties.CLASS.id, "class"): "class",
    (v.events.TASK.id, "task"): "task",
    (v.effects.OPEN_TASK.id, "task"): "task",
    (v.effects.PICK.id, "name"): "picked",
    (v.effects.EACH.id, "name"): "picked",
}
"""The blanks that take any word, and yet name something. All but `open task` declare it."""
SPACE_SLOTS = {
    v.properties.BORDER.id: ("one", "other"),
    v.properties.SIGHT.id: ("one", "other"),
    v.properties.TOUCH.id: ("one", "other"),
    v.properties.SHAPE.id: ("space",),
    v.properties.TERRAIN.id: ("spaces",),
}
"""The blanks of a map's lines that name a space of that map."""
NAME_SLOTS = frozenset({"tag", "space", "member", "thing", "crossing", *CARDS})
"""The kinds of blank that slot_names.py resolves, and that a book's own name may fill."""


def words_in(phrase: s.Phrase) -> Iterator[tuple[str, int, s.Word]]:
    """Those in its own blanks, each with its slot and its index in that slot's list."""
    for slot, filled in phrase.filled:
        items = filled.items if isinstance(filled, s.Several) else (filled,)
        yield from ((slot, index, item) for index, item in enumerate(items) if isinstance(item, s.Word))


def note_phrase(scope: Scope, line: int, written: s.Phrase, arguments: Sequence[m.Argument]) -> None:
    """`arguments` are what its blanks were lowered to."""
    if scope.symbols.mentions is None:
        return
    lowered = dict(zip((slot for slot, _ in written.filled), arguments, strict=True))
    for slot, index, word in words_in(written):
        kind, given = ROWS[written.row].slots[slot].rstrip(",*"), lowered[slot].value
        if kind in NAME_SLOTS:
            id = given.items[index] if isinstance(given, m.Listed) else given
            scope.note(line, word, symbol_in_slot(scope, word.text, kind, str(id)))
        elif named := WORD_SLOTS.get((written.row, slot)):
            note_word(scope, line, word, named, declares=written.row != v.effects.OPEN_TASK.id)


def note_word(scope: Scope, line: int, word: s.Word, kind: SymbolKind, declares: bool = True) -> None:
    key, home, picks = fold(word.text), scope.home, scope.symbols.picks
    # Tags and classes are the whole book's, and a page's tasks are one set, whoever adds to it.
    symbol = Symbol(
        kind, key if kind in ("tag", "class") else f"{home.page.id}.{key}" if home.page else home.prefix + key
    )
    if kind == "picked":
        symbol = picks[*scope.picked, key] = symbol._replace(serial=len(scope.symbols.mentions or ()))
    scope.note(line, word, symbol, ("picked name" if kind == "picked" else kind) if declares else "")


def symbol_in_slot(scope: Scope, name: str, kind: str, id: str) -> Symbol | None:
    """What slot_names.py meant by `id`. If that is empty, a card or a variable of the wrong kind still counts."""
    key, card = fold(name), scope.symbols.cards.get(fold(name))
    if kind == "member" and key in scope.picked:
        enclosing = scope.picked[: len(scope.picked) - scope.picked[::-1].index(key)]
        return scope.symbols.picks.get(enclosing, Symbol("picked", key))
    if kind in ("member", "space") and id == scope.home.spaces.get(key):
        return Symbol("space", id)
    if (kind in ("member", "thing", "crossing") or kind in CARDS) and card and id in (card.id, ""):
        return Symbol("card", card.id)
    if kind == "thing" and (variable := scope.visible(name)) and id in (variable.id, ""):
        return scope.symbol_of(variable)
    if kind in ("member", "tag") and id in scope.phrases.tags:
        return Symbol("tag", id)
    return Symbol("builtin", key) if id else None


def note_map(
    scope: Scope, node: s.Node, id: str, by_name: Mapping[str, m.Space], by_letter: Mapping[str, m.Space]
) -> None:
    """A travel map's spaces are pages, which were noted as they were looked up."""

    def space(word: s.Word) -> Symbol | None:
        found = by_name.get(fold(word.text))
        return Symbol("space" if scope.home.page else "page", found.id) if found and found.id else None

    for line, _, head, _ in node.children if scope.symbols.mentions is not None else ():
        if isinstance(head, s.Cells):
            for cell in (cell for cell in head.letters if cell.text in by_letter):
                scope.note(line, cell, Symbol("letter", f"{id}.{cell.text}"))
        elif isinstance(head, s.Phrase) and head.row == v.properties.SPACE.id:
            scope.note(line, head.get("letter"), Symbol("letter", f"{id}.{head.get('letter').text}"), "letter")
            if scope.home.page:
                scope.note(line, head.get("name"), space(head.get("name")), "space")
        elif isinstance(head, s.Phrase) and head.row in SPACE_SLOTS:
            for word in (word for slot, _, word in words_in(head) if slot in SPACE_SLOTS[head.row]):
                scope.note(line, word, space(word))
