"""A board book's spreads, its packs on their own, and its quotes."""

import re
from functools import partial

import pypdfium2
import pytest
from PIL import Image

from bookc.export.job import Print
from bookc.export.pdf import volumes
from bookc.export.pdf.crowding import bases_in
from bookc.export.quotes import curled, with_curly_quotes
from tests.export.books import checked, job_of
from tests.export.pdf_support import Printed, manuscript, passages, squeezed, text_of, written

HEAD = """book "Repro"
  rules comanauts
  draft
comazone zone
  start one
  demon boss
demon boss
  defense 5
  clue: > Salt.
  ending: > You wake.
"""
MAP = "  in zone\n  map\n    | a b c\n    space a hall: start\n    space b mid: enemies\n    space c far\n"
CARDS = """enemy shade
  defense 3
  action 1..6 "Spit": speed 2, range 0, strength 3
    on hit: place slime at target
token fire
  on turn end at this: active takes 1 wound
  on action "Beat out the flames" at this: remove this
token slime
  forbid reroll for avatars at this
border ladder "Ladder"
  crossing takes 2
item fork "Tuning Fork"
  bonus +1 defense if bearer at fire
  on action "Swap places"
    says "Swap places with an enemy within 3."
    pick partner from enemies within 3
      pick here from spaces at bearer
        move bearer to partner
        move partner to here
"""
RULES = f"""{HEAD}{CARDS}page one
{MAP}  entry start: read blaze
  on exit far: turn to two
entry blaze: place fire at spaces at active
page two
{MAP}    border hall far: ladder
  entry start: encounter 1 shade
"""


def panels(data, title):
    [chapter] = [chapter for chapter in data["chapters"] if chapter["title"] == title]
    return {panel["title"]: text_of(panel) for panel in chapter["panels"]}


def test_a_page_has_the_rules_of_what_can_be_on_its_map_and_no_others(tmp_path):
    data = manuscript(written(tmp_path, RULES))
    one, two = panels(data, "One"), panels(data, "Two")
    assert list(one) == ["Setup", "fire (token)", "When…"]
    assert one["fire (token)"] == (
        "When the turn ends at this token: Deal 1 wound to the active player.\n"
        "Beat out the flames (at this token): Remove this token."
    )
    assert list(two) == ["Setup", "Rules", "slime (token)", "Ladder (border)", "When…"]
    assert two["Ladder (border)"] == "Crossing it takes 2."


def test_a_writer_s_sentence_stands_on_a_card_in_place_of_bookc_s(tmp_path):
    [fork] = [card for card in manuscript(written(tmp_path, RULES, cards=True))["cards"] if card["id"] == "fork"]
    assert text_of(fork).endswith("\nSwap places: Swap places with an enemy within 3.")


def crowded_book():
    """A plain page; one with no map, numbered between; one with too many entries; and one with too many triggers."""
    entries = "".join(f"  entry e{n}\n    > {'Word ' * 150}\n" for n in range(8))
    actions = "".join(f'  on action "Act {n} {"again " * 60}": goto start\n' for n in range(22))
    pages = [MAP, "", MAP + entries, MAP + actions]
    body = "".join(f"page {n}\n{page}  entry start: turn to {n % 4 + 1}\n" for n, page in enumerate(pages, 1))
    return HEAD.replace("start one", "start 1") + body


@pytest.mark.parametrize("in_volumes", [False, True])
def test_each_map_is_on_the_left_and_faces_all_of_its_triggers(tmp_path, monkeypatch, in_volumes):
    if in_volumes:
        monkeypatch.setattr(volumes, "_MOST_IN_ONE", 1)
        monkeypatch.setattr(volumes, "_IN_A_VOLUME", 1)
    pdf = Printed(written(tmp_path, crowded_book(), bleed=not in_volumes))
    texts = [squeezed(sheet.get_textpage().get_text_range()) for sheet in pdf.sheets]
    maps = [number for number, text in enumerate(texts, 1) if "enemiesenter" in text and "hall" in text]
    assert len(maps) == 3 and all(number % 2 == 0 for number in maps)
    for number in maps:
        assert "Setup" in texts[number] and "Thegameislost" in texts[number]
        assert f"sheet{number + 1}" in texts[number]
    assert all(f"Act{n}again" in texts[maps[2]] for n in range(22))
    assert 'see"Continued"' in texts[maps[1]] and "Continued" in texts[maps[2] + 1]
    assert [loss.message[:41] for loss in pdf.losses] == ["this page has so many rules and triggers "]

    places = {name: (sheet, left) for name, sheet, left, _ in pdf.badges}
    assert sorted(badge[0] for badge in pdf.badges) == sorted(passages(pdf.data))
    # Typst measures a link's destination from the trimmed edge.
    bleed = 0 if in_volumes else 3
    links = [(words, sheet, x + bleed * 72 / 25.4) for words, sheet, x, _ in pdf.links() if words in places]
    assert len(links) > 22 and all(places[words] == (sheet, pytest.approx(x, abs=12)) for words, sheet, x in links)

    for sheet in pdf.sheets:
        millimetres = [round(side * 25.4 / 72) for side in (*sheet.get_trimbox(), *sheet.get_size())]
        assert millimetres == [bleed, bleed, 210 + bleed, 297 + bleed, 210 + 2 * bleed, 297 + 2 * bleed]


@pytest.mark.parametrize(("wide", "high", "bases"), [(24, 200, 0), (30, 30, 1), (51, 26, 2), (76, 26, 3), (51, 51, 3)])
def test_the_bases_that_a_space_holds(wide, high, bases):
    assert bases_in([[(0, 0), (wide, 0), (wide, high), (0, high)]], 25, 3) == bases


def test_a_caption_stays_under_its_picture(tmp_path):
    Image.new("RGB", (20, 17), "teal").save(tmp_path / "art.png")
    # Three pictures nearly fill a column, and the prose moves them down until one ends at its foot.
    entries = "".join(
        "    > Word.\n\n" * (n % 4) + f'    picture "art.png" "Caption {"of it " * 20}"\n' for n in range(24)
    )
    pdf = Printed(written(tmp_path, f'book "X"\n  start p\npage p\n  entry start\n{entries}    end win\n'))
    for sheet in pdf.sheets:
        text = sheet.get_textpage()
        for picture in sheet.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
            left, bottom, right, _ = picture.get_bounds()
            assert text.get_text_bounded(left, bottom - 20, right, bottom).startswith("Caption")
    assert pdf.text.count("Caption") == 24


BOOK = f"""{HEAD}flag lit
item lamp "Lamp"
page one
{MAP}  entry start
    if prime is boss: > Cold.
    riddle "Who?"
      answer "me": set lit
  entry quiet: > Hush.
  on reach mid: goto quiet
  on action "Knock" once per game: turn to two
  on action "Wait" once per visit: encounter demon boss
page two
  entry start: turn to nexus
"""
PACK = f"""pack more "More"
  for "Repro"
  on turn end once per visit: > A draught.
flag lit
item bell "Bell"
comazone attic
  start loft
  demon moth
demon moth
  defense 4
  clue: > Dust.
  ending: > Light.
page loft
{MAP.replace("zone", "attic")}  entry start
    riddle "What?"
      answer "it": set lit
    if seen one.quiet: encounter demon moth
extend page one
  on action "Ring" once per game: > Ding.
"""


@pytest.fixture(scope="module")
def with_a_pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs")
    (folder / "book.book").write_text(BOOK, encoding="utf-8")
    (folder / "pack.book").write_text(PACK, encoding="utf-8")
    return job_of(*checked(folder / "book.book")), job_of(*checked(folder / "book.book", [folder / "pack.book"]))


def entries_and_panels(job, **printing):
    data = manuscript(job._replace(printing=Print(**printing)))
    found = {name: text_of(passage) for name, passage in passages(data).items()}
    for chapter in data["chapters"]:
        found |= {(chapter["key"], panel["title"].split(" (repl")[0]): text_of(panel) for panel in chapter["panels"]}
    return found


@pytest.mark.parametrize("shuffle", [False, True])
def test_a_book_and_its_pack_printed_apart_make_the_whole(with_a_pack, shuffle):
    read = partial(entries_and_panels, shuffle=shuffle, seed=5)
    book, whole, pack = read(with_a_pack[0]), read(with_a_pack[1]), read(with_a_pack[1], only_packs=True)
    assert book | pack == whole
    # The pack asks whether one entry was seen, and adds to the Nexus and to three lists. Nothing else moves.
    replaced = {name: book[name] for name in pack if name in book}
    [quiet] = [name for name, text in replaced.items() if text == "Hush."]
    assert {"R-2", ("R", "The codes"), ("2", "When…"), quiet} <= set(replaced)
    assert all(name[0] == "R" for name in set(replaced) - {quiet, ("2", "When…")})
    assert set(replaced["2", "When…"].splitlines()) < set(pack["2", "When…"].splitlines())
    boxes = re.findall(r"⟦\w+⟧", pack["2", "When…"])
    assert len(boxes) == len(set(boxes)) == 5


def test_a_pack_alone_has_only_its_own_sheets_and_cards(with_a_pack):
    job = with_a_pack[1]
    pdf = Printed(job._replace(printing=Print(only_packs=True)))
    assert all(words in pdf.text for words in ("UsingThisPack", "Ding.", "Dust.", "replacesthebook's"))
    assert "Cold." not in pdf.text and "Salt." not in pdf.text
    cards = manuscript(job._replace(printing=Print(only_packs=True, cards=True)))["cards"]
    assert sorted(card["title"] for card in cards) == ["Bell", "attic", "moth", "moth"]


@pytest.mark.parametrize(
    "typeset",
    [
        "“It’s Ann’s,” he said. “She calls it ‘home’.”",
        "’Tis the ’90s, so give ’em rock ’n’ roll.",
        "The dogs’ bowls (“both”)—“no—” she said.",
        "She is 5′ 11″, in “Room 9”.",
        "as she put it.”",
    ],
)
def test_quotes_are_curled(typeset):
    assert curled(typeset.translate(str.maketrans("“”″‘’′", "\"\"\"'''"))) == typeset


def test_a_quotation_may_span_styles_and_a_name_stays_as_it_is():
    line = {"kind": "it's", "spans": ['"', {"text": "No", "styles": ["emphasis"]}, '"']}
    assert with_curly_quotes(line) == line | {"spans": ["“", line["spans"][1], "”"]}
