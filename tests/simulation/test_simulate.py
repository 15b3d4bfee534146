import json
import os
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

import bookc as api
from bookc.runtime.persistence import book_json
from bookc.simulation import playing
from bookc.simulation.summary import wilson
from tests.runtime.bots import bot_books
from tests.runtime.bots.soak import shipped
from tests.support import compiled, with_header

COIN = with_header("""
    page hall
      entry start
        roll 1d4
          1: end loss "A <b>Tumble</b>"
          2..4: goto door
      entry door
        test wits 3
          pass: end win
          fail: end win
      entry cellar: end loss
""")


@cache
def as_json(rules):
    return book_json.dumps(shipped(rules))


@pytest.fixture
def built(write):
    return lambda rules: write(f"{rules}.json", as_json(rules))


def run(bookc, *arguments, status=0):
    return json.loads(bookc("simulate", *arguments, "--format", "json", status=status).stdout)


@pytest.mark.parametrize(
    ("hits", "tries", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (29, 29, (0.883, 1))]
)
def test_the_interval_is_wilsons(hits, tries, interval):
    assert wilson(hits, tries) == pytest.approx(interval, abs=1e-4)


def test_a_known_chance_is_measured():
    summary = api.simulate(compiled(COIN), 1000)
    wins, (test,), (loss,) = summary["wins"], summary["tests"], summary["losses"]
    assert wins["low"] < 0.75 < wins["high"] < wins["low"] + 0.06
    assert (loss["cause"], loss["count"]) == ("A <b>Tumble</b>", 1000 - wins["count"])
    assert (test["name"], test["of"], test["at"]["line"]) == ("wits 3", wins["count"], 9)
    assert [(text["name"], text["games"]) for text in summary["seldom_read"]] == [("hall.cellar", 0)]


@pytest.mark.parametrize(("rules", "method"), [("comanauts", None), ("aftermath", "spawn")])
def test_the_numbers_are_the_same_for_any_jobs_start_method_or_hash_seed(built, rules, method):
    program = f"import multiprocessing as p, bookc.cli.main as m; p.set_start_method({method!r}); m.main()"
    arguments = ["simulate", built(rules), "--games", "5", "--players", "2,4", "--jobs", "2", "--format", "json"]
    hashing = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    shared = subprocess.check_output(
        [sys.executable, "-c", program, *arguments], env=os.environ | {"PYTHONHASHSEED": hashing}
    )
    alone = api.simulate(shipped(rules), 5, players=[2, 4])
    assert json.loads(shared) == alone | {"missed": [], "undecided": []}
    assert [(row["players"], row["of"]) for row in alone["by_players"]] == [(2, 3), (4, 2)]
    assert sum(row["of"] for row in alone["by_subject"]) == 5
    assert all(
        page["wounds"] == pytest.approx(sum(s["wounds"] for s in page["spaces"]) / page["visits"], abs=0.01)
        for page in alone["pages"]
    )


@pytest.mark.parametrize("rules", ["comanauts", "aftermath"])
def test_any_executor_gives_the_same_numbers_over_many_batches(rules):
    book = bot_books.case(rules, "a search")
    with ThreadPoolExecutor(2) as threads:
        assert api.simulate(book, 21, players=[2, 4], executor=threads) == api.simulate(book, 21, players=[2, 4])


def test_an_ending_that_a_page_of_a_campaign_writes_decides_the_game():
    won, lost = (api.simulate(bot_books.book("aftermath", f"on reach attic: end {end}"), 1) for end in ("win", "loss"))
    assert (won["wins"]["count"], won["campaigns"]["won"]) == (1, 1)
    assert [loss["cause"] for loss in lost["losses"]] == ["An ending on page `room`"]


@pytest.mark.parametrize(("other", "wins"), [("end loss", 4), ("end win", 0)])
def test_a_plain_end_wins_a_story_that_has_no_end_win(other, wins):
    story = with_header(f'flag key\npage hall\n  entry start\n  on action "A": end\n  on action "B" if key: {other}')
    assert api.simulate(compiled(story), 4)["wins"]["count"] == wins


def test_each_example_of_a_loss_names_the_game_that_replays_it(bookc, write):
    luck = "on reach attic\n  roll 1d3\n    1\n      > You slip.\n      mission fails\n    2..3: WIN"
    write("luck.book", bot_books.source("aftermath", luck).replace("if has prize", "if has prize and food > 29"))
    arguments = ["luck.book", "--games", "6", "--players", "3", "--seed", "5", "--jobs", "1"]
    example = run(bookc, *arguments)["losses"][0]["example"]
    text = bookc("simulate", *arguments).stdout
    assert example["game"] > 1 and f"game {example['game']} of --seed {example['seed']} --players 3" in text
    replay = shlex.split(text.rpartition("its seed: bookc ")[2], comments=True)
    logs = [bookc(*replay, "--games", str(example["game"] - fewer)).stdout for fewer in (1, 0)]
    assert ["You slip." in log for log in logs] == [False, True]


@pytest.mark.parametrize("more", [[], ["--page", "woodcutters_bed"]])
def test_a_game_is_replayed_by_the_command_that_is_printed(bookc, built, more):
    arguments = [built("comanauts"), "--games", "1", "--seed", "7", "--bot", "random", *more]
    summary, text = run(bookc, *arguments), bookc("simulate", *arguments).stdout
    log = bookc(*shlex.split(text.rpartition("its seed: bookc ")[2])).stdout
    assert summary["losses"][0]["cause"] in log and log.count("\nTurn ") == summary["length"]["median"]


def test_a_page_is_tried_alone_with_the_quest_item_that_it_needs(bookc, built):
    summary = run(bookc, built("comanauts"), "--games", "6", "--page", "woodcutters_bed", "--jobs", "1")
    assert [page["id"] for page in summary["pages"]] == ["woodcutters_bed"]
    assert summary["values"] == {"bitter_word": True} and summary["wins"]["count"] >= 3 and not summary["faults"]


@pytest.mark.parametrize(("way_out", "wins"), [("travel", 1), ("end game", 1), ("mission fails", 0), ("end loss", 0)])
def test_a_page_with_nothing_else_to_achieve_is_won_by_leaving_it_without_a_loss(way_out, wins):
    book = bot_books.book("aftermath", f"on reach attic: {way_out}")
    assert api.simulate(book, 1, page="room")["wins"]["count"] == wins


def test_two_versions_are_compared_on_the_same_seeds(bookc, write):
    write("old.book", COIN)
    write("new.book", COIN.replace("1: end", "1..3: end").replace("2..4", "4"))
    same, harder = (
        run(bookc, new, "--against", "old.book", "--jobs", "1")["against"]["wins"] for new in ("old.book", "new.book")
    )
    assert same["change"] == 0 and same["low"] < 0 < same["high"]
    assert harder["low"] < -0.5 < harder["high"] < 0
    assert "Against the old version" in bookc("simulate", "new.book", "--against", "old.book", "--jobs", "1").stdout


def test_a_balance_that_drifts_fails(bookc, write):
    write("coin.book", COIN)
    bookc("simulate", "coin.book", "--expect-win", "65..85", "--jobs", "1")
    assert "outside 40..60%" in bookc("simulate", "coin.book", "--expect-win", "40..60", "--jobs", "1", status=1).stdout


@pytest.mark.parametrize(
    ("body", "result", "message"),
    [
        ('  entry start\n  on action "Wait" repeat: stop', "stall", "still going after 2,001 turns, on page `hall`"),
        ('  entry start\n  on action "Wait": stop', "broken", "has no action left to offer"),
    ],
)
def test_a_game_that_stalls_or_breaks_is_reported_with_its_seed(bookc, write, body, result, message):
    write("stuck.book", with_header(f"page hall\n{body}"))
    (fault,) = run(bookc, "stuck.book", "--games", "1", "--seed", "12", status=1)["faults"]
    assert (fault["seed"], fault["result"]) == (12, result) and message in fault["message"]
    assert (
        "bookc play stuck.book --bot competent --seed 12"
        in bookc("simulate", "stuck.book", "--games", "1", "--seed", "12", status=1).stdout
    )


def test_an_answer_that_the_game_refuses_is_a_fault_of_that_game(monkeypatch):
    monkeypatch.setattr(playing, "make_bot", lambda *how: SimpleNamespace(answer=lambda game: "Fly"))
    assert [fault["result"] for fault in api.simulate(compiled(COIN), 2)["faults"]] == ["broken", "broken"]


def test_an_exception_costs_only_its_own_game(monkeypatch):
    make_bot = playing.make_bot
    monkeypatch.setattr(
        playing, "make_bot", lambda skill, book, seed, start: make_bot(skill, book, seed) if seed != 2 else 1 / 0
    )
    summary = api.simulate(compiled(COIN), 5)
    assert summary["games"] == 5 and [(each["seed"], each["result"]) for each in summary["faults"]] == [(2, "broken")]


@pytest.mark.skipif(os.name == "nt", reason="needs process groups")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_reports_the_games_that_had_finished(write, jobs):
    # The first word on progress says that the workers are under way.
    # A shell's background job, which this may be, inherits Ctrl-C as ignored.
    program = (
        "import signal as s, bookc.cli.render.progress as p, bookc.cli.main as m; "
        "s.signal(s.SIGINT, s.default_int_handler); p._SECONDS_BETWEEN_LOG_LINES = 0; m.main()"
    )
    command = [
        sys.executable,
        "-c",
        program,
        "simulate",
        write("coin.book", COIN),
        "--games",
        "99999999",
        "--jobs",
        jobs,
        "--format",
        "json",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        assert "games" in process.stderr.readline()
        os.killpg(process.pid, signal.SIGINT)
        out, errors = process.communicate(timeout=60)
    summary = json.loads(out)
    assert process.returncode == 130 and summary["interrupted"] and 0 < summary["games"] < 99999999
    assert "Traceback" not in errors


def test_the_report_has_plots_and_heat_maps_and_keeps_text_as_text(bookc, built, write, browser):
    bookc("simulate", built("aftermath"), "--games", "2", "--jobs", "1", "--report", "maps.html")
    bookc("simulate", write("coin.book", COIN), "--jobs", "1", "--report", "coin.html")
    with browser.new_context(viewport={"width": 375, "height": 700}) as context:
        page = context.new_page()
        page.goto(Path("maps.html").resolve().as_uri())
        assert page.locator("svg.heat").count() >= 4 and page.locator(".histogram rect").count()
        assert (
            page.locator('svg.heat.steps[aria-label^="The Buffet"] g', has_text="pantry")
            .locator("rect")
            .first.get_attribute("fill-opacity")
            != "0.0"
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.evaluate("[...document.querySelectorAll('.scrolls')].every(e => e.scrollWidth <= e.clientWidth)")
        page.goto(Path("coin.html").resolve().as_uri())
        assert page.get_by_text("A <b>Tumble</b>").count() == 1


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("ferry.book --players 2", "this is a story book"),
        ("comanauts.json --players 5", "for 2 to 4 players, not 5"),
        ("comanauts.json --players two", "as in 2,3,4"),
        ("comanauts.json --page precint", "isn't one of the book's pages; did you mean `precinct`?"),
        ("comanauts.json --games 2 --expect-win 0..100", "needs at least 3 games"),
        ("comanauts.json --set nose=1", "declares no `nose`"),
        ("comanauts.json --against ferry.book", "can't be compared"),
        ("ferry.book --against coin.book --page quay", "in the old version, "),
        ("ferry.book --expect-win 70..40", "the lower first"),
        ("ferry.book --report ferry.book", "name a .html file"),
    ],
)
def test_a_wrong_call_is_refused(bookc, write, arguments, complaint):
    write("comanauts.json", as_json("comanauts"))
    write("coin.book", COIN)
    assert complaint in bookc("simulate", *arguments.split(), "--jobs", "1", status=2).stderr
