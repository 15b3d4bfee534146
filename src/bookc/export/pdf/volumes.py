"""Sets a long board book a few spreads at a time, and joins the PDFs.

Typst keeps every layout of a document until it is done, at about 10 MB a spread. In a volume, `book.typ` writes each
link, and each place that one leads to, as a web link of the schemes below; here they become links within the PDF.
"""

import io
from collections.abc import Callable, Iterator
from typing import Any

_MOST_IN_ONE, _IN_A_VOLUME = 30, 12
"""Spreads."""
_TO, _HERE = "bookc-to:", "bookc-here:"

Data = dict[str, Any]


def _is_spread(chapter: Data) -> bool:
    return bool(chapter["page"] and chapter["maps"])


def is_long(data: Data) -> bool:
    return sum(map(_is_spread, data.get("chapters", ()))) > _MOST_IN_ONE


def _split(chapters: list[Data]) -> Iterator[list[Data]]:
    """Each but the last ends with a spread, so the next begins on the left. The last has no spread."""
    ends = [index + 1 for index, chapter in enumerate(chapters) if _is_spread(chapter)]
    start = 0
    for end in sorted({*ends[_IN_A_VOLUME - 1 :: _IN_A_VOLUME], ends[-1]}):
        yield chapters[start:end]
        start = end
    yield chapters[start:]


def in_volumes(data: Data, print_one: Callable[[Data], bytes], reports: list[list[str]]) -> bytes:
    """`print_one` adds to the `reports`, which say whose entries didn't all fit beside their map."""
    from pypdf import PdfReader, PdfWriter

    whole, volumes = PdfWriter(), list(_split(data["chapters"]))
    contents = [{"key": chapter["key"], "title": chapter["title"]} for chapter in data["chapters"]]
    for number, chapters in enumerate(volumes, 1):
        is_last = number == len(volumes)
        fitted = {report[1]: int(report[2]) for report in reports if is_last and report[0] == "continued"}
        volume = {
            "sheet": len(whole.pages) + 1,
            "contents": contents,
            "continued": [[c | {"maps": []}, fitted[c["key"]]] for c in data["chapters"] if c["key"] in fitted],
        }
        record = data["record"] if is_last else []
        if chapters or record or fitted:
            part = PdfReader(io.BytesIO(print_one(data | {"chapters": chapters, "record": record, "volume": volume})))
            whole.append(part)
    _resolve_links(whole)
    whole.metadata = {"/Title": data["title"]}
    whole.write(joined := io.BytesIO())
    return joined.getvalue()


def _resolve_links(whole: Any) -> None:
    from pypdf.generic import ArrayObject, NameObject, NumberObject

    def address(annotation: Any) -> str:
        return str(annotation.get_object().get("/A", {}).get("/URI", ""))

    places = {}
    for page in (page for page in whole.pages if "/Annots" in page):
        for annotation in (each for each in page["/Annots"] if address(each).startswith(_HERE)):
            left, _, _, top = annotation.get_object()["/Rect"]
            place = [page.indirect_reference, NameObject("/XYZ"), left, top, NumberObject(0)]
            places[address(annotation).removeprefix(_HERE)] = ArrayObject(place)
        page[NameObject("/Annots")] = ArrayObject(
            each for each in page["/Annots"] if not address(each).startswith(_HERE)
        )
    for annotation in (each.get_object() for page in whole.pages for each in page.get("/Annots", ())):
        if (to := address(annotation)).startswith(_TO):
            del annotation["/A"]
            annotation[NameObject("/Dest")] = places[to.removeprefix(_TO)]
            annotation.pop("/Contents", None)
