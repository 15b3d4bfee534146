"""The studio in Chromium, used as a writer would use it."""

import re
from functools import cache

import pytest
from playwright.sync_api import expect

import bookc
from tests.studio.support import BOOKS, edit
from tests.support import ROOT


def settle(page):
    page.wait_for_selector("body:not([aria-busy=true])")


def click(page, selector):
    page.locator(selector).first.click()
    settle(page)


def choose(page, words):
    click(page, f'#asking .choice:has-text("{words}")')


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def table(page):
    return page.studio.live.state["scene"]["table"]


def option(game, **fields):
    options = game.question.options
    return next((each for each in options if all(getattr(each, name) == fields[name] for name in fields)), None)


@cache
def a_full_turn(name, space):
    """A seed that deals a turn with a choice at each step: how to pay for a move, whom to attack, and with what.

    With it come the answers that set the game up, the die or card for the move, and those for the attack.
    """
    book = bookc.compile(BOOKS / f"{name}.book")
    for seed in range(500):
        game, setup = bookc.Engine(book, seed=seed, players=2), []
        while game.question.id != "action":
            setup.append(game.question.answers[0])
            game.answer(setup[-1])
        if game.view()["turns"] != 1 or not option(game, verb="move"):
            continue
        game.answer("Move")
        game.answer(option(game, space=space).label)
        if game.question.id != "pay" or any(len(each.pay) > 1 for each in game.question.options):
            continue
        fare = game.question.options[-1]
        game.answer(fare.label)
        if not option(game, verb="melee"):
            continue
        game.answer(option(game, verb="melee").label)
        game.answer(game.question.answers[1])
        blow = max(game.question.options, key=lambda each: len(each.pay))
        if game.question.id in ("dice", "open") and len(blow.pay) > 1:
            return seed, setup, fare.pay[0], blow.pay
    pytest.fail("no seed deals such a turn")


@pytest.mark.parametrize(
    ("name", "start", "space", "beyond"),
    [("laundry", "wash.stairs", "wash.tubs", "wash.press"), ("garden", "shed.sill", "shed.shelf", "shed.rafter")],
)
def test_a_turn_is_played_with_the_mouse(copy, visit, name, start, space, beyond):
    book = copy(name)
    seed, setup, fare, blow = a_full_turn(name, space)
    page = visit(book, seed=seed)
    for answer in setup:
        if answer == "The Shed":
            click(page, '#board .highlighted[data-space="shed"]')
        else:
            choose(page, answer)
    hero = '#board [data-space="{}"] .hero.seat-0'
    expect(page.locator(hero.format(start))).to_be_visible()
    expect(page.locator("#asking .hand .thing")).to_have_count(len(table(page)["heroes"][0]["hand"]))
    expect(page.locator("#board .threat .thing")).to_have_count(len(table(page)["threat"]))
    if name == "laundry":
        expect(page.locator("#board .task")).to_contain_text("0 of 9 strength · anywhere")
        expect(page.locator(f'#board [data-space="{beyond}"]')).not_to_have_class(re.compile("highlighted"))

    click(page, f'#board .highlighted[data-space="{space}"] .map-name')
    click(page, f'#asking .hand [data-name="{fare}"]')
    expect(page.locator(hero.format(space))).to_be_visible()

    target = table(page)["foes"][1]
    click(page, f'#board .enemy.live[data-piece="{target["serial"]}"]')
    if page.locator(".narrowed").count():
        expect(page.locator("#asking .choice")).to_contain_text(["Melee attack", "Ranged attack"])
        choose(page, "Melee")
    expect(page.locator("#asking .odds").first).to_contain_text("%")
    for thing in blow:
        click(page, f'#asking .hand [data-name="{thing}"][aria-pressed="false"]')
    expect(page.locator('#log [data-what="roll"]')).to_have_count(1)
    expect(page.locator("#log .said").last).to_contain_text(target["name"])
    if page.locator('.choice:has-text("Keep")').count():
        choose(page, "Keep")
    expect(page.locator('#log [data-what="test"]')).to_contain_text(re.compile("passes|fails"))

    before = table(page)
    choose(page, "End turn")
    while table(page)["turns"] == 1:
        click(page, ".choice")
    expect(page.locator("section.hero.active")).to_have_attribute("data-seat", "1")
    while table(page) != before:
        click(page, "#toolbar >> text=Undo")
    expect(page.locator("section.hero.active")).to_have_attribute("data-seat", "0")

    click(page, "text=Keep as walkthrough")
    expect(page.locator("#toast")).to_contain_text("It passes.")
    click(page, "#to-problems")
    expect(page.locator(".walkthrough .passes")).to_have_count(1)


SHOWS_THROUGH_THE_ANSWERS = """() => {
  const play = document.getElementById("play"), asking = document.getElementById("asking"), was = play.scrollTop;
  const through = [...document.querySelectorAll("#side *")].filter((each) => {
    const { x, y, width, height } = (each.scrollIntoView({ block: "end" }), each.getBoundingClientRect());
    const onTop = document.elementsFromPoint(x + width / 2, y + height / 2);
    return onTop.includes(asking) && onTop[0] === each;
  });
  play.scrollTop = was;
  return through.map((each) => each.outerHTML);
}"""


def test_the_board_is_played_by_keyboard_in_a_narrow_window(copy, visit):
    book = copy("laundry")
    seed, setup, _, _ = a_full_turn("laundry", "wash.tubs")
    page = visit(book, seed=seed)
    page.set_viewport_size({"width": 375, "height": 700})
    page.locator(".choice").first.wait_for()
    press(page, *"1" * len(setup), "m")
    expect(page.locator('#board [data-space="wash.tubs"]')).to_be_focused()
    press(page, "Enter", "h", "Enter")
    assert table(page)["heroes"][0]["space"] == "wash.tubs"
    expect(page.locator("#asking .choice").first).to_be_in_viewport()
    assert page.evaluate(SHOWS_THROUGH_THE_ANSWERS) == []
    press(page, "u", "u", "ArrowUp")
    assert table(page)["heroes"][0]["space"] == "wash.stairs"
    expect(page.locator(":focus")).to_contain_text("End turn")
    press(page, "b")
    assert table(page)["turns"] == 2
    for key, screen in zip("oap", ("problems", "pages", "play"), strict=True):
        press(page, key)
        expect(page.locator(f"#{screen} :is(h2, h3)").first).to_be_attached()
        expect(page.locator(f"#{screen}")).to_be_visible()
        assert page.locator(f"#{screen}").evaluate("screen => screen.scrollWidth") <= 375


def test_an_edit_changes_the_page_and_a_mistake_leaves_it_playable(copy, visit):
    book = copy("cellar")
    page = visit(book)
    choose(page, "Go down")
    edit(book, "It is cold down here.", "It is *warm* down here.")
    expect(page.locator("#log .rewritten")).to_contain_text("It is warm down here.")
    expect(page.locator("#log .rewritten em")).to_have_text("warm")

    edit(book, "costs 1 candles", "costs 1 candels")
    expect(page.locator("#banner")).to_contain_text("You are playing the last good build.")
    choose(page, "Light a candle")
    press(page, "Enter")
    expect(page.locator("#log")).to_contain_text("A step gives.")
    click(page, "#banner >> text=Show")
    expect(page.locator(".problem mark").first).to_have_text("candels")
    click(page, ".problem .source-link")
    expect(page.locator("dialog .current")).to_contain_text("costs 1 candels")
    press(page, "Escape", "p")

    edit(book, "candels", "candles")
    expect(page.locator("#banner")).to_be_empty()
    page.get_by_label("Your answer").fill("river")
    press(page, "Enter")
    expect(page.locator(".ending")).to_contain_text("You win")
    page.locator(".paragraph").last.hover()
    click(page, ".paragraph:hover .paragraph-link")
    expect(page.locator("dialog .current")).to_contain_text("1..6: > A step gives.")


def test_a_soft_lock_is_stepped_through_and_seen_to_be_mended(copy, visit):
    book = copy("cellar")
    edit(book, '"Open the pantry" if has key', '"Open the pantry" if has key and candles < 2')
    edit(book, "> The boards creak.", "lower candles")
    page = visit(book, effort=1)
    click(page, "#to-problems")
    expect(page.locator(".problem.error")).to_contain_text("soft-lock")
    expect(page.locator("#status")).to_have_text("1 error")
    click(page, "text=Step through")
    expect(page.locator("#tour [aria-current=step]")).to_have_text('do "Pace about"')
    click(page, "#tour >> text=Next")
    expect(page.locator("#tour [aria-current=step]")).to_have_text('do "Open the pantry"')
    expect(page.locator("#asking .choice")).to_have_count(3)
    press(page, "ArrowRight")
    expect(page.locator("#tour")).to_contain_text("This is where it goes wrong")
    expect(page.locator("#log")).to_contain_text("Lost: Iron Key")
    expect(page.locator("#asking .words")).to_have_text(["Pace about"])

    edit(book, "    lose key\n", "")
    expect(page.locator("#tour")).to_contain_text("The proof no longer finds this problem.")
    expect(page.locator("#asking .words")).to_have_text(["Pace about", "Go down"])
    click(page, "text=Back to my game")
    expect(page.locator("#log .said")).to_have_count(0)


def test_play_starts_from_a_page_found_among_the_maps_or_in_the_graph(copy, visit):
    page = visit(copy("laundry"))
    click(page, "#to-pages")
    click(page, "#pages nav >> text=The Yard")
    click(page, '#pages [data-space="yard.line"]')
    expect(page.locator("#pages .about")).to_contain_text("In sight (outlined): step")
    expect(page.locator("#pages .source-line.current code")).to_have_text(
        [re.compile("space b line"), re.compile("on reach line")]
    )
    click(page, "text=In the graph")
    expect(page.frame_locator("iframe").locator("#panel")).to_contain_text("The Yard")
    expect(page.frame_locator("iframe").locator("h1")).to_be_hidden()
    click(page, "#graph >> text=Play from here…")
    page.get_by_label("drained").check()
    page.get_by_label("soap").check()
    page.get_by_label("insight").fill("2")
    click(page, "dialog footer button")
    expect(page.locator(".origin")).to_contain_text("from yard.start · 3 values chosen")
    while not table(page)["turns"]:
        press(page, "1")
    expect(page.locator("#log")).to_contain_text("The yard is dry.")
    expect(page.locator("section.hero").first).to_contain_text("Soap")
    expect(page.locator(".party")).to_contain_text("Insight 2")
    click(page, "text=Keep as walkthrough")
    expect(page.locator("#toast")).to_contain_text("wasn't kept: a walkthrough starts at the book's own start")


def test_a_writers_text_is_never_markup_even_in_a_book_that_starts_broken(copy, visit):
    markup, book = "<img src=x class=planted>", copy("laundry")
    text = re.sub(r'"([^"]+)"', rf'"\1 {markup}"', book.read_text())
    text = re.sub(r"(?m)(^|: | )> (?=[A-Z])", rf"\1> {markup} ", text).replace(
        "    encounter 2", f'    picture "{markup}" "{markup}"\n    encounter 2'
    )
    book.write_text(f"{text}\n{markup}\n")
    page = visit(book)
    expect(page.locator("#problems .source").first).to_contain_text(markup)
    expect(page.locator("#problems")).to_contain_text("You can play as soon as it does.")
    assert page.locator(".planted").count() == 0
    book.write_text(text)
    expect(page.locator(".choice").first).to_contain_text(markup)
    press(page, "b")
    click(page, ".foe .name")
    press(page, "Escape", "a")
    for holder in ("#title", "#log .prose", "#log .aside.warn", "#board h2", ".foe", "section.hero", "#pages .source"):
        expect(page.locator(holder).first).to_contain_text(markup)
    assert page.locator(".planted").count() == 0


def test_a_spoilt_play_is_gone_back_to_once_the_edit_is_undone(copy, visit):
    page = visit(book := copy("cellar"))
    choose(page, "Go down")
    choose(page, "Light a candle")
    edit(book, "Light a candle", "Strike a match")
    expect(page.locator(".kept")).to_contain_text("The play as it stood is kept")
    choose(page, "Feel your way")
    expect(page.locator(".kept")).to_have_count(0)
    edit(book, "Strike a match", "Light a candle")
    click(page, ".kept button")
    expect(page.locator(".paragraph").last).to_contain_text("The flame leans.")


def test_the_board_gives_spaces_their_titles(visit):
    page = visit(ROOT / "tests" / "export" / "titled.book")
    expect(page.locator(".foes")).to_contain_text("~ far")
    expect(page.locator("section.hero").first).to_contain_text("at ~ near")
    expect(page.locator("section.task")).to_contain_text("~ near")
    expect(page.locator("figure.map").first).to_contain_text("mid")
    assert "zq" not in page.locator("figure.map").first.text_content()
