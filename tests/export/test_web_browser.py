"""The exported page, opened from disk in Chromium and played as a person would."""

import io
import json
from pathlib import Path

import pytest
from PIL import Image

from bookc import Game
from bookc.export.drawing import screen
from bookc.export.web.scripts import static
from bookc.runtime.messages import events as e
from bookc.runtime.walkthroughs import script as walkthrough
from tests.cli.conftest import bookc, desk, write  # noqa: F401
from tests.export.books import KILN, SHIPPED, shipped
from tests.export.maps import book_with_map, map_of, source_with_map
from tests.export.web import PNG, exported, shipped_page
from tests.support import FERRY

BOARD = KILN.read_text(encoding="utf-8")
PHONE, DESK = {"width": 320, "height": 560}, {"width": 960, "height": 500}
NO_STORAGE = """if (location.search === "?no-storage") {
  Object.defineProperty(window, "localStorage", { get() { throw new DOMException("denied"); } });
}"""
START_AGAIN = """() => {
  window.confirm = () => true;
  document.querySelector("[aria-keyshortcuts=M]").click();
  [...document.querySelectorAll("dialog[open] button")].find((button) => button.textContent === "Start again").click();
}"""

PLAY = """(answers) => {
  const latest = () => [...document.querySelectorAll("#latest :is(.prose, .note, .effect, .ending h2)")];
  const read = () => latest().map((element) => element.textContent);
  const passages = [read()];
  for (const answer of answers) {
    const buttons = [...document.querySelectorAll("#question [data-answer]")];
    const button = buttons.find((button) => button.dataset.answer === String(answer));
    const field = document.querySelector("#question input");
    if (button) button.click();
    else { field.value = String(answer) || " "; field.form.requestSubmit(); }
    passages.push(read());
    if (document.documentElement.scrollWidth > innerWidth) throw new Error(`too wide after ${answer}`);
  }
  const result = document.querySelector("#latest .ending")?.dataset.result ?? null;
  return { passages, result, over: Boolean(document.querySelector(".over")) };
}"""


class Reader:
    """A browser tab, which notes any error and any request but for a page that it was given."""

    def __init__(self, browser, folder):
        self.context = browser.new_context(reduced_motion="reduce")
        self.context.set_default_timeout(60_000)
        self.context.add_init_script(NO_STORAGE)
        self.folder, self.opened, self.faults = folder, [], []
        self.context.on("request", lambda r: r.url.startswith((*self.opened, "data:")) or self.faults.append(r.url))
        self.context.on("weberror", lambda error: self.faults.append(error.error.stack))
        self.context.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        self.page = self.context.new_page()

    def open(self, html, ending="", size=DESK):
        file = self.folder / f"{len(self.opened)}.html"
        file.write_text(html, encoding="utf-8")
        self.opened.append(file.as_uri())
        self.page.set_viewport_size(size)
        self.page.goto(file.as_uri() + ending)
        return self.page


@pytest.fixture(scope="module")
def one_reader(browser, tmp_path_factory):
    """Shared, since a new tab costs more than most of these tests."""
    reader = Reader(browser, tmp_path_factory.mktemp("pages"))
    yield reader
    reader.context.close()


@pytest.fixture
def reader(one_reader):
    yield one_reader
    one_reader.page.evaluate("location.search || localStorage.clear()")
    faults, one_reader.faults = one_reader.faults, []
    assert faults == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def play(page, *answers):
    return page.evaluate(PLAY, list(answers))


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def menu(page, words):
    press(page, "m")
    page.locator("dialog[open] button", has_text=words).first.press("Enter")


def download(page, words, path):
    with page.expect_download() as started:
        menu(page, words)
    started.value.save_as(path)
    press(page, "Escape")


def upload(page, path):
    press(page, "m")
    page.set_input_files("dialog input[type=file]", path)
    page.wait_for_selector("dialog", state="detached")


def passage(events):
    said = (event for event in events if isinstance(event, e.Paragraph | e.Direction | e.Effect | e.Ending))
    return list(filter(None, (event.title if isinstance(event, e.Ending) else event.text for event in said)))


def on_the_python_runtime(book, script):
    """The answers that a walkthrough comes to, and what the page should show for them."""
    game, opening = (Game(book, seed=0, draws_by_hand=True) for _ in range(2))
    assert walkthrough.run(script, game) is None
    answers, passages = game.answers_since(opening), [passage(opening.events)]
    for answer in answers:
        told = len(opening.events) if opening.question.kind == "draw" else 0
        passages.append(passage(opening.answer(answer)[told:]))
    return answers, {"passages": passages, "result": game.ending and game.ending.result, "over": not game.question}


@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_walkthrough_reads_and_ends_the_same_on_a_phone(reader, name):
    _, report = shipped(name)
    page = reader.open(shipped_page(name), "#draws=by-hand", PHONE)
    for script in report.walkthroughs:
        answers, expected = on_the_python_runtime(report.book, script)
        assert play(page, *answers) == expected, script.title
        page.evaluate(START_AGAIN)
    assert report.walkthroughs


def test_a_story_is_played_with_the_keyboard_alone(reader):
    page = reader.open(shipped_page("ferry.book"), "#seed=42")
    press(page, "Tab", "ArrowUp", "Enter")
    assert texts(page, ".page-title") == ["The Chandlery"]
    assert page.evaluate("document.activeElement.id") == "latest"
    assert texts(page, "#question small") == ["costs 1 coins (you have 2)"]
    press(page, "2", "1")
    assert texts(page, ".die") == ["4", "3"]
    press(page, "u", "u", "1")
    assert texts(page, "#latest .change") == ["Gained: Storm Lantern"]
    press(page, "j")
    assert texts(page, "dialog li, dialog dd") == ["Storm Lantern", "1", "0", "shut"]
    press(page, "1", "Escape", "2", "2", "1", "3")
    page.keyboard.type("Ju m1\n")
    assert texts(page, "#latest .echo")[0].endswith("nor sleep. — “Ju m1”")
    page.keyboard.type(" RIVER\n")
    assert texts(page, ".ending *") == ["You win", "Paid Passage"]


def test_a_reload_or_a_second_tab_keeps_the_game_what_was_read_and_undo(reader):
    page = reader.open(shipped_page("ferry.book"))
    play(page, "Go to the chandlery", "Buy a lantern", "Leave", "Shout across the water")
    read = texts(page, "#story p")
    other = reader.context.new_page()
    other.goto(page.url)
    assert texts(other, "#story p") == read
    press(other, "u", "u", "u")
    page.click("text=Continue it here")
    assert "Buy a lantern" in texts(page, ".words")
    other.close()
    page.click("text=Read earlier pages")
    assert texts(page, ".page-title") == ["The Quay", "The Chandlery"]

    menu(page, "Start again")
    assert texts(page, ".page-title") == ["The Quay"]
    page.reload()
    menu(page, "Resume")
    assert texts(page, ".page-title") == ["The Chandlery"]


def test_an_autosave_outlives_edits_and_is_kept_when_it_cannot(reader, write):  # noqa: F811
    page = reader.open(shipped_page("ferry.book"))
    play(page, "Go to the chandlery", "Buy a lantern")
    reader.open(exported(write("ferry.book", FERRY.replace('"Leave"', '"Go out"'))))
    assert (texts(page, ".words"), texts(page, ".notice")) == (["Dice with the apprentice", "Go out"], [])

    reader.open(exported(write("ferry.book", FERRY.replace("chandlery", "shop"))))
    assert "on page `chandlery`, which the book no longer has" in page.inner_text("#notices")
    play(page, "Shout across the water")
    reader.open(shipped_page("ferry.book"))
    menu(page, "Resume")
    assert texts(page, "#latest .change") == ["Gained: Storm Lantern"]


def test_play_goes_on_where_nothing_can_be_stored(reader):
    page = reader.open(shipped_page("ferry.book"), "?no-storage")
    page.dblclick("text=Go to the chandlery")
    assert texts(page, ".echo") == ["Go to the chandlery"]
    assert "isn't keeping your game" in page.inner_text(".notice")
    menu(page, "Dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(24, 22, 20)"
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.click("text=Start again")
    assert texts(page, ".page-title") == ["The Chandlery"]


def test_saves_move_to_and_from_the_terminal(reader, bookc, write):  # noqa: F811
    def terminal(*answers):
        typed = [json.dumps({"answer": answer}) for answer in answers]
        said = bookc("play", "kiln.book", "--narrator", "--json", "--save", "save.json", typed=typed).stdout
        messages = [json.loads(line) for line in said.splitlines()]
        assert not {"notice", "error"} & {message["type"] for message in messages}
        return messages[-1]

    page = reader.open(exported(write("kiln.book", BOARD)), "#draws=by-hand")
    play(page, "3 players", "kiln", "well", "Stoke", "Force the grate")
    download(page, "Save to a file", "save.json")
    assert terminal()["prompt"] == page.inner_text("#prompt").removeprefix("Test ") == "strength 5, by other avatars"
    question = terminal("pass", "insight rack", "turn end")

    reader.open(exported("kiln.book"))
    upload(page, "save.json")
    assert (page.inner_text("#prompt"), texts(page, ".notice")) == (question["prompt"], [])
    download(page, "Save to a file", "again.json")
    assert json.loads(Path("again.json").read_bytes()) == json.loads(Path("save.json").read_bytes())

    upload(page, "kiln.book")
    assert page.inner_text(".notice").startswith("This isn't a save")
    press(page, "u")
    assert page.inner_text("#prompt") == "What happens?"
    download(page, "Save as a walkthrough", "played.book")
    assert "ok " in bookc("test", write("whole.book", BOARD + Path("played.book").read_text("utf-8"))).stdout


def test_spaces_are_tapped_and_the_map_follows_the_story(reader, write):  # noqa: F811
    page = reader.open(exported(write("kiln.book", BOARD)), "#draws=by-hand")
    play(page, "2 players", "kiln", "well")
    rack = page.locator("[data-space='oven.rack']")
    assert rack.get_attribute("aria-label") == (
        "rack; something can happen here; insight; open to door; locked door to grate"
    )
    assert page.locator(".map-space.highlighted").count() == 2
    rack.click()
    assert texts(page, ".about .words") == ["Force the grate (at rack)", "Someone takes the insight token on rack"]
    page.locator(".about .choice").last.click()
    play(page, "1", "Force the grate", "pass")
    assert rack.get_attribute("aria-label") == "rack; something can happen here; open to door, grate"

    page.focus(".map-space[tabindex='0']")
    press(page, "ArrowRight", "ArrowRight", "Enter", "Tab", "Enter")
    assert texts(page, "#latest .echo") == ["Someone reaches grate"]
    page.click("#latest .link >> text=Spark")
    assert "Sting" in page.inner_text("dialog")
    press(page, "Escape", "n")
    assert texts(page, "dialog[open] li") == ["Moss."]
    assert texts(page, "dialog[open] h4") == ["The Kiln you are here", "The Well "]
    press(page, "Escape", "c")
    assert texts(page, ".shelves section:first-child button")[:2] == ["Ember", "Spark"]
    assert "Ember" in texts(page, ".shelves button") and "Drip" not in texts(page, ".shelves button")
    page.keyboard.type("DRI")
    assert texts(page, ".shelves button") == ["Drip"]
    press(page, "Enter")
    assert "Loom" in page.inner_text(".card") and "Rope" not in page.inner_text(".card")


def test_the_nexus_is_a_ring_of_comazones_to_tap_and_enter(reader, write):  # noqa: F811
    twins = BOARD.replace('"The Well"', '"The Kiln"\n  > It drips.')
    page = reader.open(exported(write("kiln.book", twins)), "#draws=by-hand", PHONE)
    play(page, "2 players", "kiln", "well", "exit door", "turn end")
    assert texts(page, "#board .portal > *") == ["The Kiln", "just left", "The Kiln"]
    upper, lower = (portal.bounding_box() for portal in page.locator(".portal").all())
    assert upper["y"] + upper["height"] < lower["y"] and lower["width"] >= 44
    page.locator(".portal").last.click()
    assert texts(page, ".about :is(.flavour, .words)") == ["It drips.", "Enter The Kiln (well)"]
    page.click(".about .choice")
    assert texts(page, "#latest .page-title") == ["The Shaft"]
    page.click("#tools >> text=Nexus")
    page.click("dialog .portal.here")
    assert "It drips." in page.evaluate("document.activeElement.closest('article').textContent")


def test_the_party_travels_by_the_map_and_the_campaign_is_shown_between_games(reader):
    page = reader.open(exported(KILN.with_name("aftermath.book")), size=PHONE)
    play(page, "1 player", "Forage")
    page.click(".map-space.highlighted")
    page.click(".about .choice")
    assert "Mission: Forage. Bring back the crust." in texts(page, ".standing li")
    play(page, 3)
    page.evaluate("scrollTo(0, 0)")
    page.click("text=Answers ↓")
    assert page.locator("#prompt").bounding_box()["y"] < PHONE["height"]
    press(page, "t")
    assert page.get_attribute("dialog [data-space=culvert]", "aria-label").startswith("The Culvert; party, mission")
    press(page, "Escape")
    play(page, "task drag")
    press(page, "e", "1")
    assert texts(page, "#board .row, #board li") == ["0 of 1 to win", "Forage"]
    assert texts(page, ".words") == ["Play the next game", "End the campaign here, for good"]


def test_a_writers_text_stays_text(reader, write):  # noqa: F811
    typed = (
        "</script><!--<script> </title></style><img src=x> &amp; {{ 7 }} {% raw %} {# -> <> [a] // # ~ $x $& @x ${y()}"
    )
    prose = typed.replace("{", r"\{").replace("}", r"\}")
    source = BOARD.replace("Bricks tick as they warm.", f'{prose}\n    note "{typed}"\n    picture "a.png" "{typed}"')
    source = source.replace("entry start: > </", "entry start\n    > </").replace("It is always noon.", prose)
    for label in ("Comanauts", "The Oven", "The Kiln", "Stoke"):
        source = source.replace(f'"{label}"', f'"{typed}"')
    write("a.png", PNG)
    page = reader.open(exported(write("kiln.book", source)), "#draws=by-hand")
    play(page, "2 players", "kiln", "well")
    assert (page.title(), page.get_attribute("img", "alt")) == (typed, typed)
    for selector in ("h1", ".page-title", ".prose", ".note", ".link", "summary h2", ".words"):
        assert typed in texts(page, selector), selector
    page.wait_for_function("() => document.images.length === 1 && document.images[0].naturalWidth === 1")


def test_a_books_own_template_styles_the_page_and_hears_its_cues(reader, write):  # noqa: F811
    write("templates/web/theme.css", ":root { --paper: rgb(1, 2, 3); }")
    write(
        "templates/web/page.html",
        '{% extends "bookc/web/page.html" %}{% block scripts %}<script>heard = [];'
        'document.addEventListener("bookc:cue", (event) => heard.push(event.detail.name))</script>{% endblock %}',
    )
    page = reader.open(exported("ferry.book"))
    play(page, "Ring the ferry bell", "pass", "Go to the chandlery")
    press(page, "u")
    assert page.evaluate("[heard, getComputedStyle(document.body).backgroundColor]") == [["bell"], "rgb(1, 2, 3)"]


def test_the_map_stands_alone_and_says_which_piece_was_tapped(reader):
    book = book_with_map("| a b", "space a west_end: start", "space b east")
    map = map_of(book)
    given = {"kit": screen.kit(), "drawing": screen.drawing(map, book) | {"ground": "data:,"}}
    script = (
        f"const given = {json.dumps(given)};"
        + """
    const spaces = ["p.west_end", "p.east"].map((id) => ({ id, markers: [] }));
    const pieces = { "p.east": [{ name: "Rat", kind: "enemy", id: "rat 1", classes: "hurt" }] };
    const onTap = (...ids) => (window.tapped ??= []).push(ids);
    document.body.append(drawMap({ spaces, borders: [] }, { ...given, pieces, onTap }));"""
    )
    page = reader.open(f'<meta charset="utf-8"><script type="module">{static("look/map.mjs")}{script}</script>')
    page.click(".map-piece.enemy.hurt")
    page.get_by_role("button", name="west end").click()
    assert page.evaluate("tapped") == [["p.east", "rat 1"], ["p.west_end", None]]
    assert page.get_attribute("[data-space='p.east']", "aria-label") == "east; Rat"


def test_a_map_shows_its_art_without_running_it_and_a_border_as_it_now_is(reader, tmp_path):
    (tmp_path / "beside.png").write_bytes(PNG)
    (tmp_path / "art.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1" onload="top.ran = true">'
        '<script>top.ran = true</script><rect width="2" height="1" fill="#00f"/>'
        f'<image width="2" height="1" preserveAspectRatio="none" href="{(tmp_path / "beside.png").as_uri()}"/></svg>'
    )
    lines = 'art "art.svg"', "| a b", 'space a west "<img src=x>": start', "space b east", "border west east: wall"
    source = source_with_map(*lines) + '  on action "Dig": set border west east to green\n'
    (tmp_path / "t.book").write_text(source + "travel t\n  | a\n  space a p: start\n")
    page = reader.open(exported(tmp_path / "t.book"))
    play(page, "2 players")
    assert page.locator("#board .map-border.wall").count() == 1
    assert "<img src=x>" in page.text_content("#board .map-name")
    play(page, "Dig")
    assert page.locator("#board .map-border").get_attribute("class") == "map-border green"
    shot = Image.open(io.BytesIO(page.locator("#board .map-art").screenshot())).convert("RGB")
    assert shot.getpixel((shot.width // 4, shot.height // 5)) == (0, 0, 255)
    assert page.evaluate("window.ran") is None
