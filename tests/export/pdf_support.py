"""Exports books for print, and reads the PDFs back."""

import ctypes
import io
import re
from functools import cached_property

import pdfplumber
import pypdfium2
from pdfminer.pdftypes import resolve1

from bookc.export.job import Print
from bookc.export.pdf.document import manuscript_of, plain_data, typeset
from tests.export.books import checked, job_of

REFERENCE = re.compile(r"(?<![\w-])(?:\d+|[A-Z])-(?:\d+|start)(?![\w-])")


def job_for(path, **printing):
    return job_of(*checked(path))._replace(printing=Print(**printing))


def written(folder, text, **printing):
    (folder / "story.book").write_text(text, encoding="utf-8")
    return job_for(folder / "story.book", **printing)


def manuscript(job):
    """What the templates are given."""
    return plain_data(manuscript_of(job)[0], lambda picture: picture.path)


def said(spans):
    """A name from the record sheet is in ‹›, a box in ⟦⟧, a gap in ⟨⟩, and an aside inside prose in «»."""

    def one(span):
        if isinstance(span, str):
            return span
        if "box" in span:
            return f"⟦{span['box']}⟧"
        styles, text = span.get("styles", ()), span["text"]
        for style, marks in (("term", "‹›"), ("blank", "⟨⟩"), ("aside", "«»")):
            text = marks[0] + text + marks[1] if style in styles else text
        return text

    return "".join(map(one, spans)).replace("\u00a0", " ")


def passages(data):
    return {passage["name"]: passage for chapter in data["chapters"] for passage in chapter["passages"]}


def text_of(holder):
    return "\n".join(" → ".join(map(said, [line["spans"], *line["cells"]])) for line in holder["lines"])


def squeezed(text):
    """With no spaces, and with its quotes as they are typed."""
    return "".join(text.split()).translate(str.maketrans("“”″‘’′", "\"\"\"'''"))


def _visible_bounds(thing, left, bottom, right, top):
    """A picture may be cropped by its frame. Text never should be, so it is taken whole."""
    raw = pypdfium2.raw
    clip = raw.FPDFPageObj_GetClipPath(thing)
    for path in range(
        raw.FPDFClipPath_CountPaths(clip) if raw.FPDFPageObj_GetType(thing) != raw.FPDF_PAGEOBJ_TEXT else 0
    ):
        points = [(ctypes.c_float(), ctypes.c_float()) for _ in range(raw.FPDFClipPath_CountPathSegments(clip, path))]
        for index, point in enumerate(points):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), *point)
        xs, ys = ([point[axis].value for point in points] for axis in (0, 1))
        left, bottom, right, top = max(left, min(xs)), max(bottom, min(ys)), min(right, max(xs)), min(top, max(ys))
    return left, bottom, right, top


class Printed:
    """pdfium reads the characters, since pdfplumber takes a second for every few sheets."""

    def __init__(self, job):
        self.job, (self._manuscript, losses) = job, manuscript_of(job)
        self.content, self.losses = typeset(job, self._manuscript, losses)
        self._document = pypdfium2.PdfDocument(self.content)
        self.sheets = list(self._document)
        self._texts = [sheet.get_textpage() for sheet in self.sheets]

    @cached_property
    def text(self):
        """With no spaces or line ends. pdfium marks a hyphen at the end of a line."""
        return squeezed("".join(text.get_text_range() for text in self._texts)).replace("\ufffe", "-")

    @property
    def data(self):
        return plain_data(self._manuscript, lambda picture: picture.path)

    def plumbed(self):
        return pdfplumber.open(io.BytesIO(self.content))

    def strays(self, margin=14):
        """Characters and drawings that come within `margin` points of a sheet's edge, or pass it."""
        raw, found, edges = pypdfium2.raw, [], [ctypes.c_float() for _ in range(4)]
        for number, sheet in enumerate(self.sheets):
            (width, height), page = sheet.get_size(), sheet.raw

            def is_inside(left, bottom, right, top, width=width, height=height):
                return left >= margin <= bottom and width - right >= margin <= height - top

            # A sheet has thousands of objects, too many to wrap each in pypdfium2's classes.
            for index in range(raw.FPDFPage_CountObjects(page)):
                thing = raw.FPDFPage_GetObject(page, index)
                raw.FPDFPageObj_GetBounds(thing, *edges)
                bounds = [edge.value for edge in edges]
                if not is_inside(*bounds) and not is_inside(*_visible_bounds(thing, *bounds)):
                    found.append((number + 1, *map(round, bounds)))
        return found

    @cached_property
    def badges(self):
        """The white-on-colour numbers that head entries: each name, with its sheet, left and top."""
        found = []
        for number, text in enumerate(self._texts):
            for match in REFERENCE.finditer(text.get_text_range()):
                index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(text, match.start())
                colour = [ctypes.c_uint() for _ in "rgba"]
                pypdfium2.raw.FPDFText_GetFillColor(text, index, *colour)
                if all(part.value == 255 for part in colour):
                    left, _, _, top = text.get_charbox(index)
                    found.append((match[0], number, left, top))
        return found

    def links(self):
        """Each link's words, and the sheet, left and top that it leads to."""
        with self.plumbed() as pdf:
            numbers = {page.page_obj.pageid: number for number, page in enumerate(pdf.pages)}
            for number, page in enumerate(pdf.pages):
                for annotation in map(resolve1, resolve1(page.page_obj.annots) or ()):
                    sheet, _, x, y, *_ = resolve1(annotation["Dest"])
                    left, bottom, right, top = annotation["Rect"]
                    words = self._texts[number].get_text_bounded(left + 1, bottom + 1, right - 1, top - 1)
                    yield squeezed(words), numbers[sheet.objid], x, y
