"""The files that `art` lines name are treated as pictures are."""

import json
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from bookc import assets
from tests.export.web import PNG

WITH_ART = """\
book "T"
  rules aftermath
  start hall
  draft
page hall
  map
    art "hall.png"
    | a
    space a floor: start
  entry start: > Bare boards.
  on threat: gain rope
  on exit floor: end win
travel world
  art "world.png"
  | a
  space a hall: start
item rope
  art "rope.png"
"""


@pytest.fixture
def faults(bookc, write):
    write("tale/story.book", WITH_ART)
    for name in ("hall", "world", "rope"):
        write(f"tale/{name}.png", PNG)

    def found(status=1):
        report = json.loads(bookc("check", "tale", "--quick", "--format", "json", status=status).stdout)
        return [(each["line"], each["message"]) for each in report["diagnostics"] if each["severity"] == "error"]

    return found


def saved(kind):
    Image.effect_noise((64, 64), 50).save(data := BytesIO(), kind)
    return data.getvalue()


@pytest.mark.parametrize(("name", "line"), [("hall", 7), ("world", 14), ("rope", 18)])
def test_art_is_checked_at_its_line(faults, name, line):
    assert faults(status=0) == []
    Path(f"tale/{name}.png").rename(f"tale/{name.title()}.png")
    message = f"the picture `{name}.png` can't be used: there is no such file; did you mean `{name.title()}.png`?"
    assert faults() == [(line, message)]


def test_art_must_be_inside_the_books_folder(faults, write):
    write("hall.png", PNG)
    write("tale/story.book", WITH_ART.replace("hall.png", "../hall.png"))
    assert faults() == [(7, "the picture `../hall.png` can't be used: it is outside the book's folder")]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "SVG"])
def test_a_picture_that_is_cut_short_is_reported(faults, write, kind):
    whole = b'<svg xmlns="http://www.w3.org/2000/svg"><rect/></svg>' if kind == "SVG" else saved(kind)
    write("tale/hall.png", whole)
    assert faults(status=0) == []
    write("tale/hall.png", whole[: len(whole) // 2])
    ((line, message),) = faults()
    assert line == 7 and "it is damaged" in message


@pytest.mark.parametrize("side", [8_000, 60_000])
def test_a_huge_picture_is_refused_by_its_header(faults, write, side):
    gif = saved("GIF")
    write("tale/hall.png", gif[:6] + side.to_bytes(2, "little") * 2 + gif[10:])
    assert faults()[0][1].endswith("it has more than 50 million pixels; save a smaller copy")


def test_a_huge_file_is_refused(faults, write):
    write("tale/hall.png", PNG + bytes(assets.MOST_BYTES))
    assert faults()[0][1].endswith("it is larger than 20 MiB")


def test_art_is_not_text_and_is_never_overwritten(faults, bookc):
    bookc("export", "text", "tale", "-o", "words.txt")
    assert "Bare boards" in Path("words.txt").read_text() and ".png" not in Path("words.txt").read_text()
    assert (
        "would overwrite one of the book's pictures"
        in bookc("export", "text", "tale", "-o", "tale/rope.png", status=2).stderr
    )
