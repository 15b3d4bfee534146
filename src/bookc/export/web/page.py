"""`bookc export web`: the book, its pictures and its player in one file."""

import base64
import hashlib
import json
import mimetypes
import re
import zlib
from collections.abc import Iterable, Iterator

from markupsafe import Markup

from bookc.export.drawing import screen
from bookc.export.folder import folder_of, read_inside, read_picture
from bookc.export.job import Exported, Job, Loss
from bookc.export.templates import render
from bookc.export.web.narration import narration
from bookc.export.web.scripts import bundle, static
from bookc.export.web.worded import Json, paired, worded
from bookc.files import FileError
from bookc.runtime.model import book as m
from bookc.runtime.vocabulary.art import all_maps, art_of

_STYLES = ("look/base.css", "look/map.css", "page/page.css")
_MODULE_SUFFIXES = (".mjs", ".js")
_LINKED_IN_SVG = re.compile(rb"""<(?:image|feImage|use)\s[^<>]*?href\s*=\s*["'](?!#|data:)([^"']+)""")


def export(job: Job) -> Exported:
    document = worded(job.book)
    pictures, losses = _gather_pictures(job, document)
    return Exported((_module if job.suffix in _MODULE_SUFFIXES else _page)(job, document, pictures), tuple(losses))


def _page(job: Job, document: Json, pictures: dict[str, str]) -> str:
    book, folder = job.book, folder_of(job.project)

    def embed(name: str) -> str:
        try:
            return _data_url(mimetypes.MimeTypes().guess_type(name)[0], read_inside(folder, name))
        except FileError as error:
            raise FileError(f"`{name}` can't be embedded: {error}") from None

    data = {
        "book": document,
        # Tells the page whether the moves of its autosave will replay exactly.
        "edition": hashlib.sha256(_json(document).encode()).hexdigest()[:16],
        "pictures": list(pictures.items()),
        "narration": narration(book, book.board) | {"drawings": _drawings(job)} if book.board else None,
    }
    context = {
        "title": book.title,
        "rules": book.rules,
        "style": Markup("\n".join(map(static, _STYLES))),
        "data": Markup(_json(data)),
        "script": Markup(bundle("page/main.mjs")),
    }
    return render(job.project, "web/page.html", context, filters={"embed": embed})


def _drawings(job: Job) -> Json:
    """Each map's ground is deflated, as markup takes four times the room."""

    def drawn(map: m.Map) -> Json:
        packed = base64.b64encode(zlib.compress(screen.ground(map).encode())).decode()
        art = art_of(map)
        return screen.drawing(map, job.book) | {
            "packed": packed,
            "art": art and _data_url(*read_picture(job.project, art)),
        }

    return {
        "kit": screen.kit(),
        "pages": [[page.id, drawn(page.map)] for page in job.book.pages if page.map],
        "travel": [[map.id, drawn(map)] for map in job.book.board.travel] if job.book.board else [],
    }


def _module(job: Job, document: Json, pictures: dict[str, str]) -> str:
    context = {
        "title": _json(job.book.title),
        "rules": job.book.rules,
        # As a literal, a key such as `__proto__` would mean something.
        "book": f"JSON.parse({_json(_json(document))})",
        "pictures": _json(list(pictures.items())),
        "script": bundle("player/game.mjs"),
    }
    return render(job.project, "web/module.mjs", context)


def _gather_pictures(job: Job, document: Json) -> tuple[dict[str, str], list[Loss]]:
    """Data URLs by path. In `document`, a pack's paths gain its number, as two folders may both have a `map.png`."""
    pictures: dict[str, str] = {}
    losses = []
    for picture, written in _pictures_in(job.book, document):
        if (holder := job.project.holder_of(picture.at)) is not job.project:
            written["path"] = f"pack {job.project.packs.index(holder) + 1}:{picture.path}"
        if written["path"] not in pictures:
            media_type, data = read_picture(job.project, picture)
            pictures[written["path"]] = _data_url(media_type, data)
            losses += _lost_links(picture, media_type, data)
    for art in filter(None, map(art_of, all_maps(job.book))):
        losses += _lost_links(art, *read_picture(job.project, art))
    return pictures, losses


def _lost_links(picture: m.Picture, media_type: str, data: bytes) -> Iterator[Loss]:
    if media_type == "image/svg+xml" and (linked := _LINKED_IN_SVG.search(data)):
        other = linked[1].decode(errors="replace")
        yield Loss(picture.at, f"`{picture.path}` links to `{other}`, which the page won't show; embed it in the SVG")


def _pictures_in(book: m.Book, document: Json) -> Iterable[tuple[m.Picture, Json]]:
    return ((node, written) for node, written in paired(book, document) if isinstance(node, m.Picture))


def _data_url(media_type: str | None, data: bytes) -> str:
    return f"data:{media_type or 'application/octet-stream'};base64,{base64.b64encode(data).decode()}"


def _json(value: object) -> str:
    """With no `<`, nothing in it can end a script element or open a comment there."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.replace("<", "\\u003c").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
