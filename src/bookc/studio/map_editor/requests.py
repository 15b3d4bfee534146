"""What the page can ask of the map editor."""

from collections.abc import Callable

from bookc import assets
from bookc.runtime.errors import BookcError
from bookc.studio.builds import Json
from bookc.studio.commands import field
from bookc.studio.map_editor import outlines, pictures
from bookc.studio.map_editor.drawing import Drawing, Outline, drawing_in, items_in, outline_in
from bookc.studio.map_editor.editor import MapEditor

MOST_BYTES = assets.MOST_BYTES * 3 // 2
"""Of one request: room for the largest picture, in Base64."""


def _page(asked: Json) -> str:
    return str(field(asked, "page", str))


def _edit(asked: Json) -> tuple[str, str, Drawing]:
    return _page(asked), field(asked, "revision", str), drawing_in(field(asked, "drawing", dict))


def _outlines(asked: Json) -> list[Outline]:
    return [outline_in(space) for space in items_in(asked, "spaces", dict)]


def _split(_: MapEditor, asked: Json) -> list[list[Outline]]:
    if len(line := outline_in(asked, "line")) != 2:
        raise BookcError("a cut has two ends")
    parts = [outlines.parts_of(outline, *line) for outline in _outlines(asked)]
    if not any(parts):
        raise BookcError("that line doesn't go right across a space; begin and end it on an edge, or outside")
    return parts


REQUESTS: dict[str, Callable[[MapEditor, Json], object]] = {
    "pages": lambda editor, _: editor.pages(),
    "open": lambda editor, asked: editor.open(_page(asked)),
    "check": lambda editor, asked: editor.check(*_edit(asked)),
    "save": lambda editor, asked: editor.save(*_edit(asked)),
    "undo": lambda editor, asked: editor.undo(_page(asked)),
    "trim": lambda _, asked: outlines.trimmed(outline_in(asked), _outlines(asked)),
    "split": _split,
    "pictures": lambda editor, asked: pictures.listed(editor.folder_of(_page(asked))),
    "import": lambda editor, asked: pictures.bring_in(
        editor.folder_of(_page(asked)), field(asked, "name", str), field(asked, "data", str)
    ),
}
