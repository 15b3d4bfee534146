"""Awkward text, pictures and templates."""

import io
import json
import re
import shutil
import struct

import pytest
from PIL import Image, ImageFont

from bookc.export.job import ExportError
from tests.cli.conftest import bookc, desk, write  # noqa: F401
from tests.export.pdf_support import Printed, squeezed, written
from tests.support import in_entry

HOSTILE = r"""</script> {{ x }} {% if %} {# y #} -> <> [a] // /* #panic() ~ $x @x <lab> _u_ `c` = --- ... \u{41} "z" """
WORD = "Llanfairpwll" * 25
NAME = "gogogoch" * 25
BOARD = 'book "X"\n  rules aftermath\n  draft\n  start hall\n'


def label(text):
    return json.dumps(text.strip())


def prose(text):
    return re.sub(r"([\\{}*])", r"\\\1", text)


def everywhere(text):
    """A board book that says `text` in ten places, and on a card in three."""
    quoted = label(text)
    return f"""book {quoted}
  rules aftermath
  draft
  start hall
item thing {quoted}
  > {prose(text)}
  on action {quoted}: add 1 threat
page hall {quoted}
  goal {quoted}
  map
    | a b
    space a {NAME}: start
    space b yard
  flag {NAME}
  entry start
    > {prose(text)}
    note {quoted}
    set {NAME}
    choose
      option {quoted}: gain thing
  on action {quoted}
    riddle {quoted}
      answer "x": end win {quoted}
"""


@pytest.mark.parametrize(
    "text", [HOSTILE, WORD, "W" * 38, "No" + " !" * 90], ids=["hostile", "long word", "wide word", "signs"]
)
def test_text_comes_out_as_typed_and_stays_on_the_sheet(tmp_path, text):
    book, cards = (Printed(written(tmp_path, everywhere(text), cards=cards)) for cards in (False, True))
    # The cover, the way in, the contents, the heading, the goal, the prose, the note, the option and what it gives,
    # the action in its list and over its entry, the riddle, the ending, and the head of each sheet but the cover
    # and the map's.
    assert book.text.count(squeezed(text)) == 13 + len(book.sheets) - 2
    assert cards.text.count(squeezed(text)) >= 3
    assert book.strays() == cards.strays() == []


def test_no_run_of_signs_or_of_styles_leaves_the_sheet(tmp_path):
    runs = [sign * 150 for sign in ("/", ".", "—", "— ", "\u00a0x", "( ", "’", "…", "*abcdefghij*k")]
    assert Printed(written(tmp_path, in_entry("\n\n".join(f"> {run}" for run in runs)))).strays(margin=20) == []


def test_a_paragraph_longer_than_a_sheet_runs_on(tmp_path):
    words = [f"w{number}." for number in range(2500)]
    pdf = Printed(written(tmp_path, in_entry(f'> {" ".join(words)}\nchoose\n  option "On": > Yes.')))
    assert re.findall(r"w\d+\.", pdf.text) == words and pdf.strays(margin=20) == []


def test_a_huge_map_is_scaled_down_and_reported(tmp_path):
    rows = "".join(f"    | {' '.join('ab'[column >= 2] for column in range(60))}\n" for _ in range(3))
    source = f"{BOARD}page hall\n  map\n{rows}    space a west: start\n    space b east\n  entry start: end win\n"
    pdf = Printed(written(tmp_path, source))
    assert pdf.strays(margin=20) == [] and "awest" in pdf.text
    [loss] = pdf.losses
    assert loss.at.line == 6 and "3 bases of 25 mm in each space: `west` holds 0; draw" in loss.message


def test_a_card_with_too_much_text_has_it_in_full_after_the_cards(tmp_path):
    words = [f"w{number}." for number in range(600)]
    source = f'{BOARD}item tome "Tome"\n  copies 101\n  > {" ".join(words)}\npage hall\n  entry start: end win\n'
    pdf = Printed(written(tmp_path, source, cards=True))
    assert re.findall(r"w\d+\.", pdf.text) == words and pdf.strays() == []
    assert [loss.message for loss in pdf.losses] == ["only 100 of the 101 copies of Tome are printed"]


def test_a_character_that_no_font_has_is_reported_where_it_stands(tmp_path):
    [loss] = Printed(written(tmp_path, in_entry("> Ελένη, Ёж, café.\n> The 川 and the 🚢."))).losses
    assert (loss.at.line, loss.at.column) == (6, 11)
    assert loss.message.startswith("no font has 川 (U+5DDD), 🚢 (U+1F6A2); put one")


def png(size):
    Image.new("RGB", size, "teal").save(data := io.BytesIO(), "png")
    return data.getvalue()


@pytest.mark.parametrize("size", [(4000, 20), (20, 4000)])
def test_a_picture_fits_its_column(tmp_path, size):
    (tmp_path / "art.png").write_bytes(png(size))
    pdf = Printed(written(tmp_path, in_entry('picture "art.png" "The quay at dusk"')))
    with pdf.plumbed() as sheets:
        [image] = sheets.pages[2].images
    assert image["width"] / image["height"] == pytest.approx(size[0] / size[1], rel=0.01)
    assert "Thequayatdusk" in pdf.text and pdf.strays(margin=20) == []


@pytest.mark.parametrize(("path", "reason"), [("torn.png", "damaged"), ("../art.png", "outside the book's folder")])
def test_a_picture_that_can_t_be_used_is_named(tmp_path, path, reason):
    (tmp_path / "art.png").write_bytes(png((5, 5)))
    (folder := tmp_path / "book").mkdir()
    (folder / "torn.png").write_bytes(png((50, 50))[:40])
    with pytest.raises(ExportError, match=rf"story.book:5: the picture `{path}` can't be used: .*{reason}"):
        Printed(written(folder, in_entry(f'picture "{path}" "A view"')))


def with_template(folder, name, text, source=None):
    (folder / "templates" / "pdf").mkdir(parents=True, exist_ok=True)
    (folder / "templates" / "pdf" / name).write_text(text, encoding="utf-8")
    return Printed(written(folder, source or in_entry("> Hello.")))


def test_a_book_can_change_the_theme_and_bring_its_own_cover(tmp_path):
    (tmp_path / "cover.png").write_bytes(png((30, 30)))
    theme = (
        '{% include "bookc/pdf/theme.typ" %}\n#let accent = rgb("#ff0000")\n#let cover-art = {{ "cover.png" | file }}\n'
    )
    with with_template(tmp_path, "theme.typ", theme).plumbed() as sheets:
        assert len(sheets.pages[0].images) == 1
        assert sheets.pages[0].chars[0]["non_stroking_color"] == (1, 0, 0)


def test_what_jinja_prints_is_a_string_whatever_it_holds(tmp_path):
    title = f"import include {HOSTILE}"
    source = in_entry("> Hello.").replace('"X"', label(title))
    assert with_template(tmp_path, "book.typ", "#{{ title }}", source).text == squeezed(title)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("#nonesuch", "theme.typ:2: Typst can't print this: unknown variable: nonesuch"),
        ('#read("../secret.txt")', "theme.typ:2: .*escape the project root"),
        ('#read("SECRET")', "theme.typ:2: .*file not found"),
        ('#read({{ "../secret.txt" | file }})', "`../secret.txt` can't be used: it is outside"),
        ('#import "@local/" + "x:1.0.0"', "theme.typ:2: a template can't hold Typst's `import`"),
        ('#include "other.typ"', "theme.typ:2: a template can't hold Typst's `include`"),
        ('#{{ "" }}#eval("1")', "theme.typ, at .*expected function, found none"),
        ('#dictionary(std).at("eval")("1")', "theme.typ:2: .*found none"),
        ('#bibliography("x.bib")', "theme.typ:2: .*found none"),
    ],
)
def test_a_template_stays_inside_the_book_and_its_mistakes_have_a_place(tmp_path, line, message):
    (tmp_path / "secret.txt").write_text("secret")
    line = line.replace("SECRET", (tmp_path / "secret.txt").as_posix())
    with pytest.raises(ExportError, match=message):
        with_template(tmp_path / "book", "theme.typ", '{% include "bookc/pdf/theme.typ" %}\n' + line + "\n")


def test_the_command_writes_a_book_and_leaves_it_alone_when_it_fails(bookc, write, tmp_path):  # noqa: F811
    assert "paper can't give the cue" in bookc("export", "pdf", "ferry.book", "--paper", "letter").output
    old = (tmp_path / "desk" / "book.pdf").read_bytes()
    assert old.startswith(b"%PDF")
    write("templates/pdf/book.typ", "#nonesuch\n")
    assert "book.typ:1: Typst can't print this" in bookc("export", "pdf", "ferry.book", status=1).output
    assert (tmp_path / "desk" / "book.pdf").read_bytes() == old
    shutil.rmtree("templates")
    write("ferry.book", in_entry("> Hello."))
    assert "has no cards to print" in bookc("export", "pdf", "ferry.book", "--cards", status=1).output


def font_of(characters):
    """Pillow's Aileron, with a new `cmap` table that gives it just these characters."""
    font = bytearray(ImageFont.load_default(10).font_bytes)
    groups = b"".join(struct.pack(">3I", code, code, 40) for code in sorted(map(ord, characters)))
    table = struct.pack(">4HI2H3I", 0, 1, 3, 10, 12, 12, 0, 16 + len(groups), 0, len(characters)) + groups
    struct.pack_into(">2I", font, font.index(b"cmap") + 8, len(font), len(table))
    return bytes(font) + table


@pytest.mark.parametrize(("theme", "drawn"), [("", "川"), ('#let fonts = ("Aileron", ..fonts)', "Ω川")])
def test_a_book_s_font_supplies_missing_characters_and_is_preferred_once_named(tmp_path, theme, drawn):
    (fonts := tmp_path / "templates" / "pdf" / "fonts").mkdir(parents=True)
    (fonts / "own.TTF").write_bytes(font_of("Ω川"))
    (fonts / "licence.txt").write_text("Not a font.")
    pdf = with_template(tmp_path, "theme.typ", '{% include "bookc/pdf/theme.typ" %}\n' + theme, in_entry("> Ω, 川."))
    with pdf.plumbed() as sheets:
        assert sum("Aileron" in char["fontname"] for char in sheets.pages[2].chars) == len(drawn)
    assert pdf.losses == ()


def test_a_font_that_is_absent_or_damaged_is_named(tmp_path):
    theme = '{% include "bookc/pdf/theme.typ" %}\n#let fonts = ("EB Garamond", ..fonts)'
    [loss] = with_template(tmp_path, "theme.typ", theme).losses
    assert loss.message == "there is no font `eb garamond`; put its files in the book's `templates/pdf/fonts` folder"
    (fonts := tmp_path / "templates" / "pdf" / "fonts").mkdir()
    (fonts / "torn.otf").write_bytes(font_of("x")[:100])
    with pytest.raises(ExportError, match=r"fonts/torn\.otf` can't be used: it isn't a font"):
        with_template(tmp_path, "theme.typ", theme)


def test_a_riddle_stays_on_one_sheet_with_its_tables(tmp_path):
    """Each has a little more prose before it than the last, so some come at the foot of a sheet."""
    pages = "".join(
        f"page p{n}\n  entry start\n"
        + "    > Word.\n\n" * (30 + n)
        + f'    riddle "Who goes?"\n      answer "me": turn to p{n + 1}\n'
        for n in range(14)
    )
    pdf = Printed(written(tmp_path, f'book "X"\n  start p0\n{pages}page p14\n  entry start: end win\n'))
    sheets = [sheet.get_textpage().get_text_range() for sheet in pdf.sheets[2:]]
    parts = ("Who goes?", "Answer the riddle", "Look up the sum")
    assert all(len({text.count(part) for part in parts}) == 1 for text in sheets)
    assert pdf.text.count("Whogoes?") == 14


def test_a_font_that_links_out_of_the_book_is_refused(tmp_path):
    (tmp_path / "outside.ttf").write_bytes(b"")
    (fonts := tmp_path / "book" / "templates" / "pdf" / "fonts").mkdir(parents=True)
    (fonts / "own.ttf").symlink_to(tmp_path / "outside.ttf")
    with pytest.raises(ExportError, match=r"own\.ttf` can't be used: it is outside the book's folder"):
        Printed(written(tmp_path / "book", in_entry("> Hello.")))
