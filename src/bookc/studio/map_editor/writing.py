"""Turns the difference between a written map and a drawing into as few changed lines as it can."""

from collections import defaultdict
from collections.abc import Iterator

from bookc.dsl import syntax as s
from bookc.dsl.formatting.layout import with_comment
from bookc.dsl.parsing.outline import BLANKS
from bookc.runtime.text import quoted
from bookc.studio.map_editor.drawing import Drawing
from bookc.studio.map_editor.outlines import simplified
from bookc.studio.map_editor.reading import KINDS, Key, WrittenMap


def lines_of(drawing: Drawing, as_grid: bool) -> dict[Key, str]:
    """A grid's rows are never written, only kept, so they have no text here."""
    names = {space.letter: space.name for space in drawing.spaces}
    lines: dict[Key, str] = {("|",): ""} if as_grid else {("canvas",): "canvas {} by {}".format(*drawing.canvas)}
    if drawing.art:
        lines["art",] = f"art {_label(drawing.art)}"
    terrains = defaultdict(list)
    for letter, name, title, markers, terrain, outline in drawing.spaces:
        head = f"space {letter} {name}" + (f" {_label(title)}" if title else "")
        lines["space", letter] = f"{head}: {', '.join(markers)}" if markers else head
        if outline and not as_grid:
            lines["shape", letter] = f"shape {name}: " + ", ".join(f"{x} {y}" for x, y in simplified(outline))
        if terrain:
            terrains[terrain].append(name)
    lines |= {("terrain", kind): f"terrain {', '.join(spaces)}: {kind}" for kind, spaces in terrains.items()}
    for word, pairs in (("border", drawing.borders), ("sight", drawing.sight), ("touch", drawing.touch)):
        for one, other, kind, one_way in pairs:
            said = ("locked door" if kind == "locked" else kind) + " one way" * one_way
            lines[word, *sorted((one, other))] = f"{word} {names[one]} {names[other]}: {said}"
    return lines


def _label(text: str) -> str:
    return quoted(text).replace("{", "\\{")


def stays_a_grid(written: WrittenMap, drawing: Drawing) -> bool:
    old, new = (
        (each.canvas, {space.letter: frozenset(simplified(space.outline)) for space in each.spaces if space.outline})
        for each in (written.drawing, drawing)
    )
    return written.is_grid and old == new


def replacements_for(written: WrittenMap, drawing: Drawing) -> dict[int, list[str]]:
    file, page = written.file, written.page
    old, new = lines_of(written.drawing, written.is_grid), lines_of(drawing, stays_a_grid(written, drawing))
    replacements: dict[int, list[str]] = {}
    for key, nodes in written.nodes.items():
        if old.get(key) != new.get(key):
            for index, node in enumerate(nodes):
                replacements[node.line] = list(_rewritten(written, node, None if index else new.get(key)))

    def add(after: int, line: str) -> None:
        replacements.setdefault(after, [file.lines[after - 1]]).append(line)

    step = _indent(written, page.node.children[0]) if page.node.children else "  "
    top = page.map.line if page.map else _end_of_properties(page.node)
    if page.map is None:
        add(top, f"{step}map")
    indent = _indent(written, page.map.children[0]) if page.map and page.map.children else step * 2
    for key in sorted((key for key in new if key not in written.nodes), key=_rank):
        above = (nodes[-1].last_line for other, nodes in written.nodes.items() if _rank(other) <= _rank(key))
        add(max(above, default=top), indent + new[key])
    return replacements


def _rank(key: Key) -> int:
    return KINDS.index(key[0])


def _indent(written: WrittenMap, node: s.Node) -> str:
    line = written.file.lines[node.line - 1]
    return line.removesuffix(line.lstrip(BLANKS))


def _rewritten(written: WrittenMap, node: s.Node, text: str | None) -> Iterator[str]:
    """A comment outlasts the line that it was on."""
    indent = _indent(written, node)
    comment = written.file.lines[node.line - 1][written.file.index_of(node.line, node.span[1]) :].strip()
    if text:
        yield with_comment(indent + text, comment)
    elif comment:
        yield indent + comment


def _end_of_properties(page: s.Node) -> int:
    """The last of the lines such as `in` and `goal` that open a page."""
    last = page.line
    for node in page.children:
        if not isinstance(node.head, s.Phrase) or not node.head.row.startswith("property "):
            break
        last = node.last_line
    return last
