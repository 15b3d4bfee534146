"""Art on cards, their backs, standees, tokens and mats, and `bookc export images`."""

import io
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageChops

from bookc.cli import outputs
from bookc.export import images
from bookc.export.images import file_names
from bookc.export.job import ExportError
from bookc.export.pieces.glyphs import Paints, called_up, glyphs, painted
from bookc.export.pieces.illustration import Illustrator
from bookc.files import FileError
from bookc.project import find_book
from bookc.runtime.games.aftermath.pieces import PRIZES
from tests.cli.conftest import bookc, desk, write  # noqa: F401
from tests.export.books import KILN
from tests.export.pdf_support import Printed, job_for, manuscript, written

# ruff: noqa: F811

MM = 72 / 25.4
PINK = (255, 0, 255)
HALL = "page hall\n  map\n    | a b\n    space a west: start\n    space b east\n  entry start: end win\n"
MOTH = 'enemy moth\n  copies 2\n  life 1\n  defense 2\n  art "pink.png"\n  action 1..3 "Flit": speed 1\n'
TALE = 'book "Tale"\n  start hall\nitem key "Key"\npage hall\n  entry start\n    gain key\n    end win\n'


def aftermath(cards="", header=""):
    return f'book "X"\n  rules aftermath\n  draft\n  start hall\n{header}{cards}{HALL}'


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0H9V9H0" fill="#f0f"/>{body}</svg>'


def pink_pixels(picture):
    return dict(map(reversed, picture.convert("RGB").getcolors(picture.width * picture.height))).get(PINK, 0)


def cut_out(sheet, bleed=0):
    """Each place for a card on a sheet, by rows, at two pixels to the millimetre."""
    picture = sheet.render(scale=2 / MM).to_pil()
    wide, high = 126 + 4 * bleed, 176 + 4 * bleed
    across, down = (picture.width - 28) // wide, (picture.height - 28) // high
    left, top = (picture.width - across * wide) // 2, (picture.height - down * high) // 2
    corners = [[(left + x * wide, top + y * high) for x in range(across)] for y in range(down)]
    return [[picture.crop((x, y, x + wide, y + high)) for x, y in row] for row in corners]


@pytest.mark.parametrize(("paper", "bleed"), [("letter", 0), ("a4", 3)])
def test_each_card_has_its_decks_back_behind_it_and_pieces_have_nothing(tmp_path, paper, bleed):
    Image.new("RGB", (4, 4), PINK).save(tmp_path / "pink.png")
    source = aftermath('item pin\nstatus wet\ntoken jam\n  art "pink.png"\n' + MOTH, "  setting card_values: 1\n")
    pdf = Printed(written(tmp_path, source, cards=True, paper=paper, bleed=bool(bleed)))
    assert pdf.losses == () and pdf.strays(margin=7) == []
    texts = [sheet.get_textpage() for sheet in pdf.sheets]
    width, height = pdf.sheets[0].get_size()
    across, down, decks = 2 if bleed else 3, 3, []
    wide, high = (63 + 2 * bleed) * MM, (88 + 2 * bleed) * MM
    for index in range(6):
        left = (width - across * wide) / 2 + index % across * wide
        top = (height + down * high) / 2 - index // across * high
        front = texts[0].get_text_bounded(left, top - high, left + wide, top)
        decks.append(texts[1].get_text_bounded(width - left - wide, top - high, width - left, top).replace(" ", ""))
        assert decks[-1] in front.replace(" ", "")
    assert decks == ["item", "enemy", "enemy", "status", "token", "action"]
    places = [place for row in cut_out(pdf.sheets[0], bleed) for place in row]
    assert [pink_pixels(place) > 1000 for place in places[:6]] == [False, True, True, False, True, False]
    assert pink_pixels(pdf.sheets[1].render(scale=0.3).to_pil()) == 0
    first = next(number for number, text in enumerate(texts) if "Cut out each strip" in text.get_text_range())
    assert first % 2 == 0 and all(not list(sheet.get_objects()) for sheet in pdf.sheets[first + 1 :: 2])
    assert all(pink_pixels(pdf.sheets[number].render(scale=0.5).to_pil()) for number in (first, first + 2))


def test_cards_that_are_shuffled_together_share_a_back():
    data = manuscript(job_for(KILN, cards=True))
    decks = {kind: {card["deck"] for card in data["cards"] if card["kind"] == kind} for kind in ("demon", "vital sign")}
    assert decks == {"demon": {"enemy"}, "vital sign": {"vital sign"}}
    assert set(data["backs"]) == {card["deck"] for card in data["cards"]}
    seals = [card for card in data["cards"] if card["kind"] == "seal"]
    others = str([card for card in data["cards"] if card not in seals] + data["standees"] + data["tokens"])
    assert seals and all(seal["art"] is None and seal["code"] not in others for seal in seals)


def test_the_bag_has_a_chit_for_each_die():
    tokens = manuscript(job_for(KILN, cards=True))["tokens"]
    bag = {token["title"]: token["copies"] for token in tokens if token["kind"] == "die"}
    fives = ("Strength", "Agility", "Smarts", "Resistance", "Any", "Clarity", "Threat")
    assert bag == dict.fromkeys(fives, 5) | {"Suspicious": 2, "Inner child": 1}


def test_scavenge_tokens_hide_their_prizes_behind_one_face_for_each_difficulty(tmp_path):
    tokens = [t for t in manuscript(written(tmp_path, aftermath(), cards=True))["tokens"] if t["title"] == "Scavenge"]
    assert Counter(t["sign"] for t in tokens for _ in range(t["copies"])) == {"3": 7, "4": 7, "5": 7}
    assert len({str(t["art"]) for t in tokens}) == 1 and len({t["reverse"]["title"] for t in tokens}) == len(PRIZES)


def test_pieces_follow_the_books_settings(tmp_path):
    header = "  prizes: food\n  prize 2 scrap\n  setting scavenge_tokens_each 1\n  setting resolution_die: -2, 3, 3\n"
    data = manuscript(written(tmp_path, aftermath("", header + "  setting starting_food 9\n"), cards=True))
    hidden = [(t["sign"], t["reverse"]["title"]) for t in data["tokens"] if t["title"] == "Scavenge"]
    assert hidden == [("3", "Food"), ("4", "2 × Scrap"), ("5", "Food")]
    assert [(t["sign"], t["copies"]) for t in data["tokens"] if t["kind"] == "die"] == [("\u22122", 1), ("+3", 2)]
    dials = {a["title"]: a for mat in data["mats"] for row in mat["rows"] for a in row if a["kind"] == "dial"}
    assert dials["Food"]["starts"] == 9 and dials["Population"]["values"][-1] == "15"
    assert [t["copies"] for t in data["tokens"] if t["title"] == "Pointer"] == [len(dials)]


def test_drawn_faces_are_repeatable_and_no_two_are_alike():
    def drawn():
        illustrator = Illustrator()
        return [illustrator.draw(kind, f"Rat {n}") for kind in ("enemy", "item", "avatar") for n in range(12)]

    pictures = drawn()
    assert pictures == drawn() and len({picture["backdrop"] for picture in pictures[:12]}) == 12
    assert len({(picture["subject"], picture["backdrop"]) for picture in pictures}) == len(pictures)


@pytest.mark.parametrize(("title", "name"), [("Goat Bell", "bell"), ("Key to a Door", "key"), ("Old BOOTS", "boot")])
def test_a_titles_main_noun_picks_the_drawing(title, name):
    assert called_up("things", [title]) == glyphs()["things"][name]


def test_every_glyph_is_well_formed():
    for glyph in (glyph for group in glyphs().values() for glyph in group.values()):
        assert all(re.fullmatch(r"[mawdelt]\* ?.*|[mawdelt] .*", layer) for layer in glyph.layers)
        drawing = ElementTree.fromstring(painted([glyph], Paints(*["#000"] * 4)))
        paths = [path.get("d") for path in drawing.findall(".//{*}path")]
        assert paths and all(re.fullmatch(r"M[-\d. MLHVQTAaZ]+", path) for path in paths)


def _png(mode, size):
    Image.new(mode, size).save(stream := io.BytesIO(), "png")
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (lambda: _png("RGB", (64, 64))[:60], "damaged"),
        (lambda: _png("1", (8000, 8000)), "million pixels"),
        (lambda: svg("<g>").encode(), "damaged"),
    ],
    ids=["missing", "cut short", "huge", "broken svg"],
)
def test_a_bad_picture_is_named_at_its_line(tmp_path, content, cause):
    if content:
        (tmp_path / "pin.png").write_bytes(content())
    with pytest.raises(ExportError, match=rf"story\.book:6: the picture `pin\.png` can't be used: .*{cause}"):
        images.export(written(tmp_path, aftermath('item pin\n  art "pin.png"\n')))


@pytest.mark.parametrize("address", ["file-0.png", "pink.png", "../pink.png", "&#102;ile-0.png"])
def test_a_picture_that_an_svg_links_to_is_never_loaded(tmp_path, address):
    Image.new("RGB", (4, 4), PINK).save(tmp_path / "pink.png")
    (tmp_path / "pin.svg").write_text(svg(f'<image href="{address}" width="9" height="9"/>'))
    job = written(tmp_path, aftermath('item tack\n  art "pink.png"\nitem pin\n  art "pin.svg"\n'), cards=True)
    with pytest.raises(ExportError, match=r"story\.book:8: the picture `pin\.svg` can't be used: it links to"):
        Printed(job)


def test_an_svgs_script_and_hyperlink_come_to_nothing(tmp_path):
    script = "<script>document.querySelector('path').remove()</script>"
    (tmp_path / "pin.svg").write_text(svg(f'{script}<a href="elsewhere.html"><path d="M0 0H1V1"/></a>'))
    pdf = Printed(written(tmp_path, aftermath('item pin\n  art "pin.svg"\n', "  setting card_values: 1\n"), cards=True))
    assert pink_pixels(cut_out(pdf.sheets[0])[0][0]) > 1000
    assert not re.search(rb"/JavaScript|/URI|/Annots|elsewhere|querySelector", pdf.content)


def test_file_names_are_safe_and_distinct():
    names = [
        "card-a",
        "card-A",
        "card-../../a",
        "card-é",
        "card-è",
        "card-" + "x" * 400,
        "card-a b",
        "card-a-b",
        "a\\:",
    ]
    files = file_names(names)
    assert files[0] == "card-a.png" and len({file.lower() for file in files}) == len(names)
    assert all(re.fullmatch(r"[a-z][a-z0-9_-]{0,90}(\.\d+)?\.png", file) for file in files)
    assert file_names(names[2:5]) == files[2:5]


def test_images_replace_only_what_bookc_wrote(bookc, write):
    write("tale.book", TALE)
    write("out/notes.txt", "mine")
    assert "Exported 2 images" in bookc("export", "images", "tale.book", "-o", "out").output
    card, back = Path("out/card-item-key.png"), Path("out/back-item.png")
    with Image.open(card) as picture, Image.open(back) as other:
        assert picture.size == other.size == (744, 1039) and ImageChops.difference(picture, other).getbbox(
            alpha_only=False
        )
    with Image.open(card) as picture:
        picture.verify()
    assert outputs.why_not_replaced(card, outputs.IMAGE) is None
    folder, files = (
        outputs.Folder(Path("out"), outputs.IMAGE),
        {card.name: _png("1", (1, 1)), back.name: _png("1", (2, 2))},
    )
    before = card.read_bytes()
    back.write_bytes(back.read_bytes().replace(b"IHDR", b"IHDr"))
    with pytest.raises(FileError, match="has been changed"):
        folder.write(files)
    assert card.read_bytes() == before
    replace(folder, force=True).write(files)
    assert card.read_bytes() != before and Path("out/notes.txt").read_text() == "mine"


def test_images_spare_the_books_art_and_follow_no_link(bookc, write):
    write("x.book", aftermath('item pin\n  art "out/a.png"\n'))
    write("mine.txt", "mine")
    outputs.Folder(Path("out"), outputs.IMAGE).write({"a.png": _png("1", (1, 1))})
    Path("out/b.png").symlink_to("../mine.txt")
    folder = outputs.Folder(Path("out"), outputs.IMAGE, [find_book(Path("x.book"))], force=True)
    for name, cause in (("a.png", "one of the book's pictures"), ("b.png", "is a link")):
        with pytest.raises(FileError, match=cause):
            folder.write({name: _png("1", (2, 2))})
    assert "is a file, not a folder" in bookc("export", "images", "x.book", "-o", "mine.txt", status=2).output
    assert Path("mine.txt").read_text() == "mine"


def test_a_board_books_images_are_its_maps_cards_backs_and_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(images, "_DOTS_TO_THE_INCH", 25)
    Image.new("RGB", (4, 4), PINK).save(tmp_path / "pink.png")
    tome = "item tome\n  > " + "word " * 600 + "\n"
    files, losses = images.export(written(tmp_path, aftermath(f"{tome}token jam\n{MOTH}", "  prizes: food\n")))
    assert {"map-hall.png", "back-enemy.png", "token-jam.png", "token-rules-scavenge-3-food-reverse.png"} < set(files)
    pink = {name for name, content in files.items() if pink_pixels(Image.open(io.BytesIO(content)))}
    assert pink == {"card-enemy-moth.png", "standee-enemy-moth.png"}
    assert [(loss.at.line, "too long" in loss.message) for loss in losses] == [(6, True)]
