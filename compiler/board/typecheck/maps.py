"""Lowers a page's map or a travel map."""

from bookc.compiler.board.typecheck.mentions import note_map
from bookc.compiler.board.typecheck.phrases import Phrases
from bookc.compiler.lowering.statements import having
from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import syntax as s
from bookc.dsl.board_lines import BLANK_CELL, BLANK_CELL_HELP
from bookc.dsl.mistake import SYNTAX
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare, fold
from bookc.runtime.vocabulary import geometry
from bookc.runtime.vocabulary.rows import ROWS

MOST_CELLS = 400


def lower_map(phrases: Phrases, scope: Scope, node: s.Node, id: str, title: str | None) -> m.Map:
    """On a page, fills `scope.home.spaces`. Elsewhere it is a travel map, whose spaces name pages."""
    at, diagnostics = scope.place(node.line, node.span), scope.symbols.diagnostics
    damaged, earlier = any(isinstance(child.head, s.Broken) for child in node.children), len(diagnostics)
    rows = having(node.children, s.Cells)
    phrases.refuse_others(scope, node.children, "a map", (s.Cells, s.Allow))
    if not (rows or damaged) or sum(len(cells.letters) for _, cells in rows) > MOST_CELLS:
        message = f"a map needs a grid, of at most {MOST_CELLS} cells"
        scope.symbols.diagnostics.append(SYNTAX.at(at, message, help="Begin each row with `|`, as in `| a a b`."))
        rows = []
    lines = {
        row.name: [(n.line, p) for n, p in having(node.children, s.Phrase) if p.row == row.id]
        for row in (v.properties.SPACE, v.properties.BORDER, v.properties.SIGHT)
    }
    for child, phrase in having(node.children, s.Phrase):
        if "map" not in ROWS[phrase.row].on:
            scope.mismatch(
                child.line,
                child.span,
                "a map holds only rows, spaces, borders and sight",
                "Move this out from under it.",
            )
    by_name: dict[str, m.Space] = {}
    by_letter: dict[str, m.Space] = {}
    for line, phrase in lines["space"]:
        letter, name = phrase.get("letter"), phrase.get("name")
        space_id = f"{id}.{name.text}" if scope.home.page else phrases.naming.resolve(scope, line, name, "page")
        markers = phrase.get("markers") or s.Several(())
        space = m.Space(space_id, letter.text, tuple(word.text for word in markers.items), scope.place(line, name.span))
        if len(letter.text) != 1:
            scope.mismatch(line, letter.span, "a space's letter is a single character", "Write it as the grid does.")
            damaged = True
        elif other := by_name.get(fold(name.text)):
            scope.symbols.duplicate(f"this map already has a space `{name.text}`", space.at, other.at)
            damaged = True
        elif other := by_letter.get(letter.text):
            where, help = scope.place(line, letter.span), "Give each space a letter of its own."
            scope.symbols.duplicate(f"this map already has a space lettered `{letter.text}`", where, other.at, help)
            damaged = True
        else:
            by_letter[letter.text] = space
        by_name.setdefault(fold(name.text), space)
    if scope.home.page:
        scope.home.spaces.update({key: space.id for key, space in by_name.items()})
    note_map(scope, node, id, by_name, by_letter)
    _report_shifted_rows(scope, rows)
    grid = _grid(scope, rows, by_letter, damaged)
    sound = len(set(grid.values())) == len(by_name) and not damaged and len(diagnostics) == earlier
    if any(word.text not in (".", *by_letter) for _, row in rows for word in row.letters):
        # A space's line is missing, so the name that a border gives it is no new mistake.
        named = {fold(phrase.get(end).text) for _, phrase in lines["border"] for end in ("one", "other")}
        scope.symbols.doubtful.update(named - by_name.keys())
    order = {space.id: index for index, space in enumerate(by_name.values())}
    touching = geometry.touching(grid)
    kinds = _said_of_pairs(scope, lines["border"], "kind", by_name, touching if sound else None)
    phrases.draft.border_lines += [
        m.Phrase(
            v.properties.BORDER, (m.Argument("kind", said.get("kind").text),), said.text, scope.place(line, said.span)
        )
        for line, said in lines["border"]
    ]
    borders = [
        m.Border(one, other, *kinds.get(frozenset((one, other)), ("open", at)))
        for one, other in sorted(
            (sorted(pair, key=order.__getitem__) for pair in touching),
            key=lambda pair: [order[space] for space in pair],
        )
    ]
    sight = []
    if scope.home.page:
        visible = geometry.in_sight(grid, {pair for pair, (kind, _) in kinds.items() if kind in geometry.BLOCKS_SIGHT})
        for pair, (said, _) in _said_of_pairs(scope, lines["sight"], "sight", by_name, None).items():
            (visible.add if said == "clear" else visible.discard)(pair)
        sight = [m.Sight(one, tuple(other for other in order if frozenset((one, other)) in visible)) for one in order]
    cells = tuple(tuple(word.text for word in row.letters) for _, row in rows)
    return m.Map(id, title, cells, tuple(by_name.values()), tuple(borders), tuple(sight), at)


def _report_shifted_rows(scope: Scope, rows: list[tuple[s.Node, s.Cells]]) -> None:
    """A row that begins a whole cell later than another. The parser reports a blank between two cells."""
    full = [(node, cells.letters) for node, cells in rows if len(cells.letters) == len(rows[0][1].letters) > 1]
    least = min((letters[0].span[0] - node.span[0] for node, letters in full), default=0)
    for node, (first, second, *_) in full:
        if first.span[0] - node.span[0] - least >= max(2, second.span[0] - first.span[0]):
            at = scope.place(node.line, (node.span[0] + 1, first.span[0]))
            scope.symbols.diagnostics.append(SYNTAX.at(at, BLANK_CELL, help=BLANK_CELL_HELP))


def _grid(
    scope: Scope, rows: list[tuple[s.Node, s.Cells]], by_letter: dict[str, m.Space], damaged: bool
) -> geometry.Grid:
    grid, strays = {}, set()
    for row, (node, cells) in enumerate(rows):
        if len(cells.letters) != len(rows[0][1].letters):
            message = f"this row has {len(cells.letters)} cells, but the first has {len(rows[0][1].letters)}"
            scope.mismatch(node.line, node.span, message, "Fill the rest with `.`")
        for column, word in enumerate(cells.letters):
            if word.text in by_letter:
                grid[row, column] = by_letter[word.text].id
            elif word.text != "." and word.text not in strays and not damaged:
                strays.add(word.text)
                help = f"Add a line such as `space {word.text} yard`."
                if word.text.swapcase() in by_letter:
                    help = f"`{word.text}` and `{word.text.swapcase()}` are different letters here."
                scope.unknown(node.line, word, f"no space has the letter `{word.text}`", help=help)
    for space in by_letter.values() if rows else ():
        own = {cell for cell, id in grid.items() if id == space.id}
        if space.id and not strays and not damaged and not (own and geometry.is_one_piece(own)):
            fault = "don't all touch" if own else "aren't in the grid"
            scope.mismatch(
                space.at.line, space.at[2:], f"the cells of `{bare(space.id)}`, lettered `{space.letter}`, {fault}"
            )
    return grid


def _said_of_pairs(
    scope: Scope,
    lines: list[tuple[int, s.Phrase]],
    slot: str,
    spaces: dict[str, m.Space],
    touching: set[frozenset[str]] | None,
) -> dict[frozenset[str], tuple[str, m.Place]]:
    said: dict[frozenset[str], tuple[str, m.Place]] = {}
    for line, phrase in lines:
        words, at = (phrase.get("one"), phrase.get("other")), scope.place(line, phrase.span)
        for word in words:
            if fold(word.text) not in spaces:
                scope.unknown(line, word, f"this map has no space `{word.text}`", spaces)
        if all(fold(word.text) in spaces for word in words):
            pair = frozenset(spaces[fold(word.text)].id for word in words)
            if touching is not None and pair not in touching:
                scope.mismatch(
                    line, phrase.span, f"`{words[0].text}` and `{words[1].text}` don't touch, so they have no border"
                )
            elif pair in said:
                scope.symbols.duplicate(
                    "this map already says what is between these two", at, said[pair][1], "Keep one of the two."
                )
            said[pair] = phrase.get(slot).text, at
    return said
