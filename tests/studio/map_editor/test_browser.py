"""The map editor in Chromium."""

from playwright.sync_api import expect

import bookc
from tests.studio.support import edit

WITH_NO_MAP = """\
book "The Quay"
  rules aftermath
  start quay
  draft

character wren "Wren"
  life 5

character moss "Moss"
  life 5

page quay "The Quay"
  entry start
    > The tide is out.
  on threat: > A gull cries.
  on reach boathouse: end win "Afloat"
"""
PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 400" width="600" height="400">
<script>fetch("/ran")</script><image href="/loaded" width="9" height="9"/>
<rect width="600" height="400" fill="#c9b98f"/><path d="M0 250Q300 190 600 260V400H0z" fill="#3f7c96"/></svg>"""


def on_screen(page, x, y):
    script = (
        "(svg, [x, y]) => { const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()); return [at.x, at.y] }"
    )
    return page.locator(".edit-frame > svg").evaluate(script, [x, y])


def click_at(page, *points):
    for point in points:
        page.mouse.click(*on_screen(page, *point))


def drag(page, start, end):
    page.mouse.move(*on_screen(page, *start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, *end))
    page.mouse.up()


def press(page, name):
    page.locator("#maps").get_by_role("button", name=name, exact=True).first.click()


def title_it(page, count, title):
    expect(page.locator(".edit-space")).to_have_count(count)
    expect(page.get_by_label("Title, for players")).to_be_focused()
    page.keyboard.insert_text(title)


def save(page):
    page.keyboard.press("Control+s")
    expect(page.locator(".edit-saved")).to_contain_text("Saved in")


def test_five_spaces_drawn_over_a_picture_check_clean_and_play(visit, tmp_path):
    path = tmp_path / "quay.book"
    path.write_text(WITH_NO_MAP)
    page, asked = visit(path.parent), []
    page.on("request", lambda sent: asked.append(sent.url))
    page.click("#to-maps")
    press(page, "Picture…")
    page.set_input_files(
        "[type=file]", {"name": "Low Tide.svg", "mimeType": "image/svg+xml", "buffer": PICTURE.encode()}
    )
    expect(page.locator("dialog")).to_have_count(0)

    # Each of these misses a corner or an edge a little, or overlaps a neighbour.
    drag(page, (4, 5), (400, 400))
    title_it(page, 1, "The Steps")
    click_at(page, (404, 3), (800, 4), (700, 400), (396, 405), (404, 3))
    title_it(page, 2, '<b>Fish</b> "{Market}"')
    drag(page, (600, 3), (1196, 402))
    title_it(page, 3, "Crane")
    drag(page, (3, 403), (1197, 796))
    title_it(page, 4, "Mud")
    page.get_by_label("Terrain").select_option("water")
    press(page, "Split")
    click_at(page, (900, 404), (1000, 797))
    title_it(page, 5, "Boathouse")
    press(page, "scavenge")
    press(page, "Borders")
    click_at(page, (200, 403))
    press(page, "red")
    click_at(page, (752, 200))
    expect(page.locator(".edit-checks")).to_contain_text("nothing wrong")
    expect(page.locator(".edit-list b")).to_have_count(0)
    save(page)

    assert (path.parent / "art" / "low-tide.svg").read_text() == PICTURE
    assert not [address for address in asked if address.endswith(("/ran", "/loaded"))]
    assert list(bookc.check(path.parent).diagnostics) == []
    book = bookc.compile(path.parent)
    (map,) = (each.map for each in book.pages if each.map)
    assert (map.art, map.canvas) == ("art/low-tide.svg", (1200, 800))
    assert [(space.title, space.markers) for space in map.spaces] == [
        ("The Steps", ("start",)),
        ('<b>Fish</b> "{Market}"', ()),
        ("Crane", ()),
        ("Mud", ()),
        ("Boathouse", ("scavenge",)),
    ]
    letter = {space.id: space.letter for space in map.spaces}
    borders = {letter[each.one] + letter[each.other]: each.kind for each in map.borders}
    assert borders == {"ab": "open", "ad": "wall", "bc": "red", "bd": "open", "cd": "open", "ce": "open", "de": "open"}
    assert map.spaces[2].outline == (800, 0, 1200, 0, 1200, 400, 700, 400)
    assert [space.terrain for space in map.spaces] == ["", "", "", "water", "water"]

    page.click("#to-play")
    for _ in range(30):
        page.get_by_role("button", name="Bot plays turn").click()
        page.wait_for_selector("body:not([aria-busy=true])")
        if not page.studio.live.state["scene"]["question"]:
            break
    expect(page.locator("#story")).to_contain_text("Afloat")


def test_a_drawing_made_by_keyboard_outlasts_a_conflict_and_a_reload(visit, copy):
    path = copy("laundry")
    page = visit(path.parent)
    page.click("#to-maps")
    expect(page.locator(".edit-space")).to_have_count(3)
    # Select the middle space, move its first corner, and then cut a corner off its neighbour.
    for key in ("m", "Enter", "c", "Enter", "ArrowLeft", "ArrowLeft", "Enter", "s"):
        page.keyboard.press(key)
    for key in (*["ArrowLeft"] * 3, "Enter", *["ArrowRight", "ArrowDown"] * 3, "Enter"):
        page.keyboard.press(key)
    title_it(page, 4, "Rinse")

    edit(path, "space c press", "space d press: search")
    edit(path, "| a b c", "| a b d")
    theirs = path.read_bytes()
    expect(page.locator(".edit-notice")).to_contain_text("has been changed in laundry.book")
    page.reload()
    expect(page.locator(".edit-notice")).to_contain_text("has been changed in laundry.book")
    expect(page.locator(".edit-list button")).to_have_text(["stairs", "tubs", "press", "Rinse"])
    page.keyboard.press("Control+s")
    assert path.read_bytes() == theirs

    press(page, "Replace it with my drawing")
    expect(page.locator(".edit-saved")).to_contain_text("Saved in")
    (map, _) = (each.map for each in bookc.compile(path).pages if each.map)
    assert {space.id: space.letter for space in map.spaces}["wash.press"] == "d"
    assert (len(map.spaces), map.canvas) == (4, (300, 100))
    assert 80 < map.spaces[1].outline[0] < 90
    press(page, "Take back the save")
    expect(page.locator(".edit-space")).to_have_count(3)
    assert path.read_bytes() == theirs
