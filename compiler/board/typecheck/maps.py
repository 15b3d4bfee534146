"""Lowers a page's map or a travel map."""

from collections.abc import Iterator
from dataclasses import replace

from bookc.compiler.board.draft import made
from bookc.compiler.board.typecheck.look import with_terrain
from bookc.compiler.board.typecheck.mentions import note_map
from bookc.compiler.board.typecheck.phrases import Phrases
from bookc.compiler.board.typecheck.shapes import lower_shapes
from bookc.compiler.lowering.labels import refuse_values
from bookc.compiler.lowering.statements import having
from bookc.compiler.lowering.symbols import Scope
from bookc.compiler.lowering.titles import check_distinct, lower_title
from bookc.dsl import syntax as s
from bookc.dsl.board_lines import BLANK_CELL, BLANK_CELL_HELP
from bookc.dsl.mistake import SYNTAX
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare, fold
from bookc.runtime.vocabulary import geometry
from bookc.runtime.vocabulary.rows import ROWS

MOST_CELLS = 400
_MAP_ROWS = [row for row in ROWS.values() if row.kind == "property" and "map" in row.on]


def lower_map(phrases: Phrases, scope: Scope, node: s.Node, id: str, title: str | None) -> m.Map:
    """On a page, fills `scope.home.spaces`. Elsewhere it is a travel map, whose spaces name pages."""
    at, diagnostics = scope.place(node.line, node.span), scope.symbols.diagnostics
    damaged, earlier = any(isinstance(child.head, s.Broken) for child in node.children), len(diagnostics)
    rows = having(node.children, s.Cells)
    phrases.refuse_others(scope, node.children, "a map", (s.Cells, s.Allow))
    lines = {
        row.name: [(n.line, p) for n, p in having(node.children, s.Phrase) if p.row == row.id] for row in _MAP_ROWS
    }
    _report_repeats(scope, lines)
    has_shapes = not rows and bool(lines["canvas"] or lines["shape"])
    if not (rows or has_shapes or damaged) or sum(len(cells.letters) for _, cells in rows) > MOST_CELLS:
        message = f"a map needs a grid, of at most {MOST_CELLS} cells"
        help = "Begin each row with `|`, as in `| a a b`. Or give it a `canvas`, and each space a `shape`."
        scope.symbols.diagnostics.append(SYNTAX.at(at, message, help=help))
        rows = []
    for line, phrase in sorted([*lines["canvas"], *lines["shape"], *lines["touch"]])[:1] if rows else ():
        message = f"a map with `|` rows can't have a `{ROWS[phrase.row].name}` line"
        scope.mismatch(line, phrase.span, message, "A map is either a grid, or a canvas with shapes.")
    for child, phrase in having(node.children, s.Phrase):
        if "map" not in ROWS[phrase.row].on:
            scope.mismatch(
                child.line,
                child.span,
                "a map holds only its drawing, spaces, borders and sight",
                "Move this out from under it.",
            )
    by_name: dict[str, m.Space] = {}
    by_letter: dict[str, m.Space] = {}
    for line, phrase in lines["space"]:
        letter, name = phrase.get("letter"), phrase.get("name")
        space_id = f"{id}.{name.text}" if scope.home.page else phrases.naming.resolve(scope, line, name, "page")
        markers = tuple(word.text for word in (phrase.get("markers") or s.Several(())).items)
        space = m.Space(space_id, letter.text, markers, scope.place(line, name.span), _title(scope, line, phrase))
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
        check_distinct(scope, ((line, each.get("name"), each.get("title")) for line, each in lines["space"]), "space")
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
    touching, shapes = geometry.touching(grid), None
    if has_shapes:
        whole = not damaged and len(order) == len(by_name) and "" not in order
        touches = _said_of_pairs(scope, lines["touch"], by_name)
        shapes = lower_shapes(scope, at, lines["canvas"], lines["shape"], touches, by_name, whole)
        sound, touching = shapes is not None, shapes.touching if shapes else set()
        phrases.draft.near_misses += shapes.near_misses if shapes else ()
    said = _said_of_pairs(scope, lines["border"], by_name)
    written = {pair: _border(phrases, scope, *said[pair], by_name) for pair in said}
    for pair, border in written.items():
        if sound and pair not in touching and not border.own and border.kind:
            ends = " and ".join(f"`{said[pair][1].get(end).text}`" for end in ("one", "other"))
            help = "To join them, declare a kind of your own, as in `border ladder`, and name it here."
            message = f"{ends} don't touch, so they have no border"
            help = help if scope.home.page else ""
            if shapes:
                help = f"Shapes touch along an edge, and not at a corner, unless a `touch` line says so. {help}".strip()
            scope.mismatch(border.at.line, border.at[2:], message, help)
    phrases.draft.border_lines += [
        m.Phrase(v.properties.BORDER, (m.Argument("kind", border.kind),), said[pair][1].text, border.at)
        for pair, border in written.items()
    ]
    pairs = (sorted(pair, key=order.__getitem__) for pair in touching | {pair for pair in written if written[pair].own})
    borders = []
    for first, second in sorted(pairs, key=lambda pair: [order[space] for space in pair]):
        border = written.get(frozenset((first, second))) or m.Border(first, second, "open", at)
        borders.append(border if border.one_way else replace(border, one=first, other=second))
    cells = tuple(tuple(word.text for word in row.letters) for _, row in rows)
    map = m.Map(id, title, cells, tuple(by_name.values()), tuple(borders), (), at)
    for line, phrase in lines["art"][:1]:
        refuse_values(scope, line, phrase.get("path"), "a picture's path")
        map = replace(map, art=phrase.get("path").text, art_at=scope.place(line, phrase.span))
    if shapes:
        sightlines = shapes.sightlines(borders)
        map = replace(map, cells=shapes.cells, spaces=shapes.spaces, canvas=shapes.canvas, sightlines=sightlines)
    sight = []
    if scope.home.page:
        blocking = {pair for pair, border in written.items() if border.kind in geometry.BLOCKS_SIGHT}
        visible = geometry.lines_of_sight(map, blocking) if shapes else geometry.in_sight(grid, blocking)
        for pair, (_, phrase) in _said_of_pairs(scope, lines["sight"], by_name).items():
            (visible.add if phrase.get("sight").text == "clear" else visible.discard)(pair)
        sight = [m.Sight(one, tuple(other for other in order if frozenset((one, other)) in visible)) for one in order]
    palette = next((phrase.get("palette").text for _, phrase in lines["palette"]), "")
    return with_terrain(scope, replace(map, sight=tuple(sight), palette=palette), lines["terrain"], by_name)


def _report_repeats(scope: Scope, lines: dict[str, list[tuple[int, s.Phrase]]]) -> None:
    for row in (row for row in _MAP_ROWS if not row.many):
        places = [scope.place(line, phrase.span) for line, phrase in lines[row.name]]
        for at in places[1:]:
            scope.symbols.duplicate(f"this map already has its `{row.name}`", at, places[0], "Keep one of the two.")


def _title(scope: Scope, line: int, space: s.Phrase) -> str:
    title = space.get("title")
    if title and not scope.home.page:
        scope.mismatch(line, title.span, "a travel map's space has the title of its page", "Put this on the page.")
    return lower_title(scope, line, title)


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


def _border(phrases: Phrases, scope: Scope, line: int, phrase: s.Phrase, spaces: dict[str, m.Space]) -> m.Border:
    one, other = (spaces[fold(phrase.get(end).text)].id for end in ("one", "other"))
    named, is_one_way = phrases.naming.resolve(scope, line, phrase.get("kind"), "border"), bool(phrase.get("oneway"))
    own = named if named in phrases.naming.likes else ""
    if scope.home.page is None and (own or is_one_way):
        scope.mismatch(line, phrase.span, "a travel map has only the rules' own borders, and they go both ways")
    return m.Border(one, other, phrases.naming.like(named), scope.place(line, phrase.span), own, is_one_way)


def borders_in_words(map: m.Map) -> Iterator[m.Phrase]:
    """Rules for the page, which say what its drawing doesn't."""
    for border in map.borders:
        ends = m.Argument("one", border.one), m.Argument("other", border.other)
        if border.own:
            yield m.Phrase(v.directions.OWN_BORDER, (*ends, m.Argument("own", border.own)), "border", made(border.at))
        if border.one_way:
            yield m.Phrase(v.directions.ONE_WAY, ends, "one way", made(border.at))


def _said_of_pairs(
    scope: Scope, lines: list[tuple[int, s.Phrase]], spaces: dict[str, m.Space]
) -> dict[frozenset[str], tuple[int, s.Phrase]]:
    said: dict[frozenset[str], tuple[int, s.Phrase]] = {}
    for line, phrase in lines:
        words, at = (phrase.get("one"), phrase.get("other")), scope.place(line, phrase.span)
        for word in words:
            if fold(word.text) not in spaces:
                scope.unknown(line, word, f"this map has no space `{word.text}`", spaces)
        if all(fold(word.text) in spaces for word in words):
            pair = frozenset(spaces[fold(word.text)].id for word in words)
            if len(pair) == 1:
                scope.mismatch(line, phrase.span, f"this names `{words[0].text}` twice, and needs two spaces")
                continue
            if pair in said:
                first = scope.place(said[pair][0], said[pair][1].span)
                scope.symbols.duplicate(
                    "this map already says what is between these two", at, first, "Keep one of the two."
                )
            said[pair] = line, phrase
    return said
