"""The HTML graph, driven in Chromium."""

import json

import pytest

from benchmarks import story
from bookc.export.graph.drawing import as_html, script
from tests.export.books import shipped
from tests.export.test_graph import FAULTY, checked, tangle
from tests.export.test_graph_tools import HOSTILE, hostile_book


@pytest.fixture(scope="module")
def tab(browser):
    page = browser.new_page(viewport={"width": 1000, "height": 600}, has_touch=True, offline=True)
    page.set_default_timeout(60_000)
    yield page
    page.context.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a graph from disk. It must raise no error, and ask for nothing but itself."""
    troubles = []

    def on_error(error):
        troubles.append(error)

    def on_request(request):
        if not request.url.startswith(tmp_path.as_uri()):
            troubles.append(request.url)

    def show(html, hash=""):
        file = tmp_path / f"graph{len(list(tmp_path.iterdir()))}.html"
        file.write_text(html, encoding="utf-8")
        tab.goto(file.as_uri() + hash)
        return tab

    tab.on("pageerror", on_error)
    tab.on("request", on_request)
    yield show
    tab.remove_listener("pageerror", on_error)
    tab.remove_listener("request", on_request)
    assert not troubles


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    return as_html(*checked(tmp_path_factory.mktemp("faulty"), FAULTY))


def node(page, id):
    return page.locator(f".node[data-id={json.dumps(id)}]")


def ids(page, selector):
    return page.eval_on_selector_all(selector, "all => all.map((each) => each.dataset.id)")


def press(page, selector):
    page.dispatch_event(selector, "click")


def view(page):
    return page.evaluate("() => { const {a, e, f} = world.getCTM(); return [e, f, a] }")


def test_a_page_opens_into_its_entries_and_a_selection_shows_prose_place_and_diagnostics(show, faulty):
    page = show(faulty)
    assert ids(page, ".node.entry") == []
    assert set(ids(page, ".node.soft-lock")) == {"cellar", "tower"}
    node(page, "cellar").dblclick()
    assert ids(page, ".node.entry") == ["cellar.start"]
    node(page, "cellar/Bolt the door").click()
    said = page.inner_text("#panel")
    assert "story.book:24" in said and "soft-lock: after this" in said and "To see it happen" in said
    node(page, "cellar").locator(".knob").click()
    assert ids(page, ".node.entry") == []
    page = show(faulty, "#entry=hall.start")
    assert page.inner_text(".prose") == "A cold hall. {if locked: Shut. | Ajar.}"
    assert page.inner_text(".prose .emphasis") == "cold"
    assert set(ids(page, ".node.dead")) == {"hall.throne", "@win/Crowned"}
    assert page.text_content(".link.locks") == "Fall"


def test_search_finds_prose_in_closed_pages_and_goes_there(show, faulty):
    page = show(faulty)
    page.keyboard.type("/CAFE damp")
    assert ids(page, ".node.match") == ["cellar"]
    page.keyboard.press("Enter")
    assert ids(page, ".node.selected") == ["cellar.start"] and page.url.endswith("#entry=cellar.start")
    page.fill("#search", "zebra")
    assert "Nothing holds" in page.inner_text("#panel")


def test_mouse_keyboard_and_touch_pan_and_zoom(show, faulty):
    page = show(faulty)
    x, y, scale = view(page)
    page.mouse.move(300, 120)
    page.mouse.down()
    page.mouse.move(340, 150)
    page.mouse.up()
    assert view(page) == pytest.approx([x + 40, y + 30, scale], abs=0.01)
    page.keyboard.press("ArrowRight")
    assert view(page)[0] == pytest.approx(x - 50, abs=0.01)
    page.keyboard.press("-")
    assert view(page)[2] == pytest.approx(scale / 1.4)
    page.mouse.wheel(0, -100)
    page.wait_for_function("(was) => world.getCTM().a > was * 1.1", arg=scale / 1.4)
    scale = view(page)[2]
    touch = page.context.new_cdp_session(page)
    for kind, spread in (("touchStart", [300, 400]), ("touchMove", [250, 450]), ("touchEnd", [])):
        points = [{"x": at, "y": 150, "id": id} for id, at in enumerate(spread)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert view(page)[2] == pytest.approx(scale * 2)


def test_the_keyboard_alone_walks_the_graph(show, faulty):
    page = show(faulty)

    def after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return ids(page, ".node.selected")

    assert after("Home") == ["hall"]
    assert after("Enter", "ArrowRight") == ["hall.start"]
    reached = after("ArrowRight") + [id for _ in range(4) for id in after("ArrowDown")]
    assert set(reached) == {"cellar", "tower", "well", "hall.throne", "@win/Out"}
    assert after("Escape") == []
    assert "cellar/Bolt the door" in [id for _ in range(4) for id in after("n")]


def test_dark_mode_follows_the_button(show, faulty):
    page = show(faulty)
    brightness = "() => Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    assert page.evaluate(brightness) > 200
    press(page, "#theme")
    assert page.evaluate(brightness) < 50


def test_a_writers_text_stays_text(show, tmp_path):
    html = as_html(*checked(tmp_path, hostile_book(), 0))
    page = show(html, "#entry=p0.start")
    assert page.title() == page.inner_text("h1") == HOSTILE[0]
    assert "skipped" in page.inner_text("#verdict")
    assert page.inner_text(".prose") == "</script><!-- <b>x</b> -> <> [a] // # ~ $x @x {{ 7 }}"
    press(page, "#open-all")
    lines = "all => all.map((each) => [...each.querySelectorAll('text')].map((line) => line.textContent).join(' '))"
    for selector in (".node.page", ".node.action"):
        assert set(page.eval_on_selector_all(selector, lines)) == set(HOSTILE)
    # The last page turns back to the first.
    assert set(page.eval_on_selector_all(".link", lines)) == {"", *HOSTILE[:-1], f"← {HOSTILE[-1]}"}
    assert page.locator("b").count() == 0
    assert f"<script>{script()}</script>" in html


def test_the_middle_stays_in_the_middle_when_the_window_changes(show, faulty):
    page = show(faulty)

    def middle():
        page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        (x, y, scale), stage = view(page), page.locator("#stage").bounding_box()
        return (stage["width"] / 2 - x) / scale, (stage["height"] / 2 - y) / scale

    before, usual = middle(), page.viewport_size
    try:
        page.set_viewport_size({"width": 400, "height": 700})
        page.wait_for_function("innerWidth === 400")
        assert middle() == pytest.approx(before, abs=3)
    finally:
        page.set_viewport_size(usual)


def test_an_embedder_hears_of_picks_and_can_highlight_and_restore(show, faulty):
    page = show("<iframe sandbox=allow-scripts width=900 height=500></iframe>")
    page.evaluate(
        """(html) => {
            window.heard = [];
            addEventListener("message", ({data}) => heard.push(data));
            document.querySelector("iframe").srcdoc = html;
        }""",
        faulty,
    )
    page.wait_for_function("heard.some(({type}) => type === 'ready')")
    frame = page.frames[1]
    send = "(message) => frames[0].postMessage(message, '*')"
    page.evaluate(send, {"type": "highlight", "page": "well", "entry": "well.start"})
    frame.wait_for_selector(".node.here[data-id=well]")
    page.evaluate(send, {"type": "view", "view": {"open": ["well"], "x": 10, "y": 20, "scale": 0.5}})
    frame.wait_for_selector(".node.here[data-id='well.start']")
    assert view(frame) == [10, 20, 0.5]
    node(frame, "well.start").dispatch_event("click")
    picked = page.wait_for_function("heard.find(({type}) => type === 'picked')").json_value()
    assert (picked["kind"], picked["id"], picked["page"], picked["at"]["line"]) == ("entry", "well.start", "well", 38)
    page.wait_for_function("heard.some(({view}) => view?.open[0] === 'well')")


_FLAWS = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)], flaws = [];
    const boxes = all(".node:not(.open) > .shape, .link text").map((each) => [each, each.getBoundingClientRect()]);
    const slack = 2 * world.getCTM().a, name = (each) => each.parentNode.textContent;
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > slack
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack;
    boxes.forEach(([one, a], at) => boxes.slice(0, at).forEach(([other, b]) => {
        if (meet(a, b)) flaws.push(`${name(one)} overlaps ${name(other)}`);
    }));
    const shapes = all(".node:not(.open) > .shape").map((each) => [each, each.getBoundingClientRect()]);
    const ends = all(".link path").flatMap((path) => [0, 1e9].map(
        (along) => [path, path.getPointAtLength(along).matrixTransform(path.getScreenCTM())]));
    const within = ({x, y}, box, by) => Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom) < by;
    for (const [path, point] of ends) {
        const joined = ends.some(([other, {x, y}]) => other !== path && Math.hypot(x - point.x, y - point.y) < slack);
        if (!joined && !shapes.some(([, box]) => within(point, box, slack))) flaws.push(`${name(path)} ends nowhere`);
    }
    for (const path of all(".link path")) {
        for (let along = path.getTotalLength(), matrix = path.getScreenCTM(); along > 0; along -= 70) {
            const point = path.getPointAtLength(along).matrixTransform(matrix);
            const hit = shapes.find(([, box]) => within(point, box, -slack));
            if (hit) flaws.push(`a link runs over ${name(hit[0])}`);
        }
    }
    return flaws;
}"""


@pytest.mark.parametrize("seed", range(2))
def test_nothing_overlaps_and_every_link_is_joined_up(show, tmp_path, seed):
    page = show(as_html(*checked(tmp_path, tangle(seed, 4, 5), 0)), "#entry=p1.e0")
    assert page.evaluate(_FLAWS) == []
    press(page, "#open-all")
    assert len(ids(page, ".node.entry")) == 21
    assert page.evaluate(_FLAWS) == []


@pytest.mark.parametrize(("name", "part"), [("comanauts", "nexus.start"), ("aftermath", "@frame.travel")])
def test_a_board_book_is_drawn_cleanly(show, name, part):
    page = show(as_html(*shipped(name)))
    assert part in ids(page, ".node.frame")
    assert page.evaluate(_FLAWS) == []


def test_a_long_story_and_a_long_page_are_folded_into_rows(show, tmp_path):
    def step(link, number):
        return f'    choose\n      option "On": {link}{number + 1}\n      option "Back": {link}{number // 4 * 4}\n'

    text = 'book "Long"\n  start p0\n' + "".join(f"page p{n}\n  entry start\n{step('turn to p', n)}" for n in range(20))
    text += "page p20\n  entry start: goto e0\n" + "".join(f"  entry e{n}\n{step('goto e', n)}" for n in range(30))
    page = show(as_html(*checked(tmp_path, text + "  entry e30: turn to z\npage z\n  entry start: end win\n", 0)))

    def shape(selector):
        box = page.locator(selector).bounding_box()
        return box["width"] / box["height"]

    assert shape("#world") < 4 and page.evaluate(_FLAWS) == []
    press(page, "#open-all")
    assert shape("#world") < 4 and shape(".node[data-id=p20]") < 4 and page.evaluate(_FLAWS) == []


def test_a_thousand_entries_can_be_searched_and_opened(show, tmp_path):
    page = show(as_html(*checked(tmp_path, story.as_book(story.generate(1, 1000)), 0)))
    page.fill("#search", "entry_777")
    page.keyboard.press("Enter")
    box = node(page, "page_78.entry_777").bounding_box()
    assert 0 < box["x"] < 640 and 0 < box["y"] < 600 and box["height"] > 30
    press(page, "#open-all")
    assert len(ids(page, ".node.entry")) == 1000
    first, chosen = (node(page, id).locator(".title") for id in ("page_1.entry_1", "page_78.entry_777"))
    assert chosen.is_visible() and not first.is_visible()
    page.locator("#graph").press("Home")
    assert first.is_visible() and not chosen.is_visible()
