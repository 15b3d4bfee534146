"""What saving a map writes, and what it refuses to."""

import copy as copying
from base64 import b64encode

import pytest

import bookc
from bookc.compiler.board.dialect import dialect_of
from bookc.dsl.formatting.layout import formatted
from bookc.runtime.errors import BookcError
from bookc.studio.builds import Subject
from bookc.studio.desk import Outdated
from bookc.studio.map_editor import outlines, pictures, saved_files
from bookc.studio.map_editor.drawing import drawing_in
from bookc.studio.map_editor.editor import MapEditor
from bookc.studio.map_editor.requests import MOST_BYTES
from tests.studio.support import BOOKS, edit

PLAIN = """\
    | a b c
    space a stairs: start
    space b tubs: enemies
    space c press
"""
GRID = """\
    | a b c                # the ground floor
    # Café, voilà.
    space a stairs: start
    space b tubs: enemies    # two of them
    space c press
    sight stairs press: blocked
"""
SHAPES = """\
    canvas 300 by 100
    # the ground floor
    # Café, voilà.
    space a stairs: start
    space b tubs "Théière": enemies    # two of them
    space c press
    shape stairs: 0 0, 100 0, 100 100, 0 100
    shape tubs: 100 0, 200 0, 200 100, 100 100
    shape press: 200 0, 280 0, 300 100, 200 100
    border tubs press: locked door one way
    sight stairs press: blocked
"""
BOOK = (BOOKS / "laundry.book").read_text(encoding="utf-8").replace(PLAIN, GRID)
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 3 1"/>'


class Opened:
    def __init__(self, path, page="wash", packs=()):
        self.editor, self.page = MapEditor(Subject(path.parent, packs)), page
        self.map = self.editor.open(page)
        self.drawing = copying.deepcopy(self.map["drawing"])
        self.drawing["spaces"] = [
            space | {"outline": list(map(list, space["outline"])), "markers": list(space["markers"])}
            for space in self.drawing["spaces"]
        ]
        self.drawing["canvas"] = list(self.drawing["canvas"])
        self.spaces = {space["name"]: space for space in self.drawing["spaces"]}

    def check(self):
        return self.editor.check(self.page, self.map["revision"], drawing_in(self.drawing))

    def save(self):
        self.map = self.editor.save(self.page, self.map["revision"], drawing_in(self.drawing))

    def redraw(self):
        """Makes GRID into SHAPES."""
        self.spaces["tubs"]["title"] = "Théière"
        self.spaces["press"]["outline"][1] = [280, 0]
        self.drawing["borders"].append({"one": "b", "other": "c", "kind": "locked", "one_way": True})
        return self


@pytest.fixture
def path(tmp_path):
    (tmp_path / "book").mkdir()
    (path := tmp_path / "book" / "laundry.book").write_text(BOOK, encoding="utf-8")
    return path


def text_of(path):
    return path.read_text(encoding="utf-8")


def assert_tidy(path):
    assert formatted(path.name, text_of(path), dialect_of("comanauts")) == text_of(path)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: text.replace("\n", "\r\n", 3).replace("\n  on", "\r\n  on").rstrip().encode("cp1252") + b"\x1a",
        lambda text: text.replace("Café", "Cafe\u0301").encode(),
    ],
)
def test_only_the_map_changes_however_the_file_was_saved_and_undo_gives_every_byte_back(path, saved):
    path.write_bytes(saved(BOOK))
    opened = Opened(path).redraw()
    opened.save()
    assert path.read_bytes() == saved(BOOK.replace(GRID, SHAPES))
    opened.editor.undo("wash")
    assert path.read_bytes() == saved(BOOK)


def test_a_grid_stays_a_grid_until_its_layout_changes_and_both_are_tidy(path):
    opened = Opened(path)
    opened.spaces["press"] |= {"title": 'The "{Press}" \\ #1', "markers": ["search"]}
    opened.spaces["tubs"]["outline"].insert(1, [150, 0])
    opened.save()
    assert text_of(path) == BOOK.replace("c press", r'c press "The \"\{Press}\" \\ #1": search')
    assert_tidy(path)
    opened.redraw().save()
    assert not opened.map["is_grid"]
    assert_tidy(path)


def test_tabs_and_unknown_lines_are_kept_and_a_last_line_needs_no_end(path):
    path.write_text('book "B"\n\trules comanauts\npage wash\n\tmap\n\t\t| a b\n\t\tfog 3\n\t\tspace a x\n\t\tspace b y')
    opened = Opened(path)
    opened.drawing["borders"].append({"one": "a", "other": "b", "kind": "red", "one_way": False})
    opened.save()
    assert text_of(path).endswith("\t\t| a b\n\t\tfog 3\n\t\tspace a x\n\t\tspace b y\n\t\tborder x y: red")


def test_terrain_and_touch_lines_follow_their_spaces(path):
    lines = "    terrain stairs: stone\n    terrain tubs, press: stone\n    touch tubs press: no\n"
    edit(path, GRID, SHAPES.replace("    border tubs press: locked door one way\n", lines))
    before, opened = text_of(path), Opened(path)
    opened.save()
    assert text_of(path) == before
    opened.spaces["tubs"] |= {"name": "vats", "terrain": "water"}
    opened.save()
    now = "    terrain stairs, press: stone\n    terrain vats: water\n    touch vats press: no\n"
    assert text_of(path) == before.replace(lines, now).replace(" tubs", " vats")
    assert_tidy(path)


def test_an_edit_elsewhere_is_kept_by_a_save_and_by_its_undoing(path):
    opened = Opened(path).redraw()
    edit(path, "flag drained\n", "flag drained\nflag dried\n")
    opened.save()
    edit(path, "Stop the mangle.", "Stop it.")
    theirs = BOOK.replace("flag drained\n", "flag drained\nflag dried\n").replace("Stop the mangle.", "Stop it.")
    assert text_of(path) == theirs.replace(GRID, SHAPES)
    opened.editor.undo("wash")
    assert text_of(path) == theirs


def test_an_edit_to_the_same_map_stops_a_save_and_an_undo(path):
    opened = Opened(path).redraw()
    edit(path, "two of them", "three")
    with pytest.raises(Outdated, match=r"changed in laundry\.book since you opened it"):
        opened.save()
    assert text_of(path) == BOOK.replace("two of them", "three")
    (opened := Opened(path).redraw()).save()
    edit(path, "280 0", "290 0")
    with pytest.raises(Outdated, match="edited"):
        opened.editor.undo("wash")
    assert "290 0" in text_of(path)


def test_if_one_file_changes_during_a_save_none_is_left_written(path):
    (other := path.with_name("other.book")).write_text("# theirs\n")
    changes = [saved_files.SavedFile(path).changed({1: ["# mine"]}), saved_files.Change(other, b"", b"# mine\n")]
    with pytest.raises(Outdated, match=r"other\.book"):
        saved_files.write_all(changes)
    assert (text_of(path), text_of(other)) == (BOOK, "# theirs\n")


def test_a_rename_reaches_triggers_and_walkthroughs_but_not_prose(path):
    edit(path, "The floor is awash.", "The press is awash.")
    before, script = text_of(path), 'walkthrough "w"\n  reach press              # at last\n  expect drained\n'
    (other := path.with_name("walkthroughs.book")).write_text(script)
    opened = Opened(path)
    opened.spaces["press"]["name"] = "wringer"
    assert opened.check()["other_lines"] == 3
    opened.save()
    assert text_of(path) == before.replace(" press", " wringer").replace("The wringer", "The press")
    assert text_of(other) == script.replace("press  ", "wringer")
    opened.editor.undo("wash")
    assert (text_of(path), text_of(other)) == (before, script)


def test_a_rename_that_a_walkthrough_would_not_follow_is_refused(path):
    edit(path, "space a step:", "space a press:")
    before = text_of(path)
    path.with_name("walkthroughs.book").write_text('walkthrough "w"\n  reach press\n  expect drained\n')
    opened = Opened(path)
    opened.spaces["press"]["name"] = "wringer"
    with pytest.raises(BookcError, match='the walkthrough "w" would no longer pass'):
        opened.save()
    assert text_of(path) == before


def test_messages_name_the_spaces_and_the_triggers_that_a_drawing_breaks(path):
    opened = Opened(path)
    opened.spaces["tubs"]["outline"][0] = [50, 0]
    (overlap,) = (each for each in opened.check()["problems"] if each["severity"] == "error")
    assert (overlap["code"], overlap["letters"]) == ("bad-shape", ["a", "b"])
    opened = Opened(path)
    opened.drawing |= {"spaces": opened.drawing["spaces"][:2], "sight": []}
    assert "on reach press: set drained" in [each["line"] for each in opened.check()["problems"]]
    assert text_of(path) == BOOK


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "x\n  on threat"}, "can't be a name"),
        ({"name": "Tubs"}, "two spaces are named"),
        ({"name": "if"}, "a word of the language"),
        ({"markers": ["lava"]}, "can't be written as a map: .*lava"),
        ({"outline": [[0.5, 1]]}, "two whole numbers"),
        ({"title": "水"}, "cp1252, which can't hold '水'"),
    ],
)
def test_what_cannot_be_written_is_refused(path, change, cause):
    path.write_bytes(BOOK.encode("cp1252"))
    opened = Opened(path)
    opened.spaces["press"] |= change
    with pytest.raises(BookcError, match=cause):
        opened.save()
    assert path.read_bytes() == BOOK.encode("cp1252")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("| a b c", "| a b c z", "no space has the letter `z`"), ("c press", "c", "`space c` can't be read")],
)
def test_a_map_that_would_lose_something_is_not_opened(path, old, new, cause):
    edit(path, old, new)
    with pytest.raises(BookcError, match=rf"laundry\.book:\d+: {cause}"):
        Opened(path)


def test_nothing_is_written_through_a_link_out_of_the_folder(path):
    outside = path.rename(path.parent.parent / "outside.book")
    path.symlink_to(outside)
    with pytest.raises(BookcError, match="outside the book's folder"):
        Opened(path).redraw().save()
    (path.parent / "art").symlink_to(outside.parent)
    with pytest.raises(BookcError, match="outside the book's folder"):
        pictures.bring_in(path.parent, "a.svg", b64encode(SVG).decode())
    assert (text_of(outside), list(outside.parent.glob("*.svg"))) == (BOOK, [])


def test_a_packs_page_is_saved_in_the_pack(path):
    page = "page loft\n  in laundry\n  map\n    | a\n    space a eaves: start\n  on reach eaves: > Dust.\n"
    (pack := path.parent.parent / "attic.book").write_text(f'pack attic\n  for "The Laundry"\n\n{page}')
    opened = Opened(path, "attic:loft", [pack])
    opened.spaces["eaves"]["name"] = "beams"
    opened.save()
    assert text_of(pack).endswith(page.replace("eaves", "beams"))


def test_a_picture_that_is_brought_in_replaces_no_other(path):
    def bring(data):
        return pictures.bring_in(path.parent, "..\\../My Map.html", b64encode(data).decode())

    assert [bring(SVG), bring(SVG + b" "), bring(SVG)] == ["art/my-map.svg", "art/my-map-2.svg", "art/my-map.svg"]
    assert pictures.listed(path.parent) == ["art/my-map-2.svg", "art/my-map.svg"]
    with pytest.raises(BookcError, match="isn't a PNG"):
        bring(b"words")
    with pytest.raises(BookcError, match="damaged"):
        bring(SVG[:-2])


def test_requests_are_guarded_and_only_pictures_in_the_folder_are_served(path, serve):
    for folder in (path.parent, path.parent.parent):
        (folder / "a.svg").write_bytes(SVG)
    client, opened = serve(path.parent).client, Opened(path).redraw()
    asked = {"page": "wash", "revision": opened.map["revision"], "drawing": opened.drawing}
    assert client.post("/api/map/save", json=asked, headers={"Origin": "http://localhost:1"}).status_code == 403
    assert client.post("/api/map/save", json=asked | {"revision": ""}).status_code == 409
    assert client.post("/api/map/save", json=asked | {"drawing": {}}).status_code == 400
    assert "limit" in client.post("/api/map/import", json={"data": "A" * MOST_BYTES}).json()["error"]
    assert text_of(path) == BOOK
    names = ("a.svg", "../a.svg", "laundry.book")
    served = [client.get("/map-picture", params={"page": "wash", "path": name}) for name in names]
    assert [each.status_code for each in served] == [200, 400, 400]
    assert served[0].headers["content-security-policy"].startswith("sandbox; default-src 'none'")


def test_a_grids_ring_opens_with_its_hole_and_can_be_split_into_shapes(path):
    edit(path, "| a b c   ", "| a a a c\n    | a b a c\n    | a a a c ")
    opened = Opened(path)
    ring = opened.map["drawing"]["spaces"][0]["outline"]
    first, second = outlines.parts_of(ring, (0, 150), (300, 150))
    opened.spaces["stairs"]["outline"] = list(map(list, first))
    half = {"letter": "d", "name": "half", "markers": [], "outline": list(map(list, second))}
    opened.drawing["spaces"].append(opened.spaces["stairs"] | half)
    opened.save()
    assert len(next(page.map for page in bookc.compile(path).pages if page.map).borders) == 5


@pytest.mark.parametrize(
    ("outline", "cause"),
    [
        (((0, 0), (90, 90), (90, 0), (0, 90)), "crosses itself"),
        (((20, 20), (30, 20), (30, 30)), "cover all of this"),
        (((0, 0), (90, 0), (90, 90), (0, 90)), "all the way round"),
    ],
)
def test_an_outline_that_can_be_no_space_is_refused(outline, cause):
    with pytest.raises(BookcError, match=cause):
        outlines.trimmed(outline, [((10, 10), (50, 10), (50, 50), (10, 50))])
