"""No name of a titled book reaches players, and a title or a `says` stays text, in every output."""

# ruff: noqa: F811 (the imported fixtures are named again as arguments)

import json
import re
from pathlib import Path

import pytest

from bookc import Engine, Game, schemas
from bookc.export import text as text_export
from bookc.export.web.narration import narration
from bookc.runtime.bots import make_bot
from bookc.runtime.text import quoted
from tests.cli.conftest import bookc, desk, write  # noqa: F401
from tests.export.inkjs import compare, job_for, random_answers
from tests.export.pdf_support import Printed, squeezed, written
from tests.export.test_conformance_random import agree, played  # noqa: F401
from tests.export.test_web_browser import one_reader, play, reader  # noqa: F401
from tests.export.web import exported
from tests.support import compiled

HOSTILE = 'a "b" {c} </script><script>x()</script> #d $e$ *f_g* [h] -> i | j // k \\ l. m: n'
TEMPLATE = Path(__file__).with_name("titled.book").read_text(encoding="utf-8")
BOOK = TEMPLATE.replace('"~', quoted(HOSTILE).replace("{", "\\{")[:-1])
SHORT = TEMPLATE.replace('"~', '"The')


def assert_titled(text, *endings, title=HOSTILE, names=False):
    assert names or re.findall("(?i).{0,40}zq.{0,20}", text) == []
    assert [each for each in endings if squeezed(f"{title}{each}").lower() not in squeezed(text).lower()] == []


def test_the_narrator():
    book, said = compiled(BOOK), []
    for seed in range(6):
        game = Game(book)
        for answer in random_answers(book, seed, 40):
            said += [game.question.prompt, *map(str, game.question.happenings or game.question.answers)]
            said += [getattr(event, "text", "") for event in game.answer(answer)]
    assert_titled(
        "\n".join(said), "near", "mid", "far", "low", "high", "calm", "gale", "wet", "oil", "wind", "paces", "turn"
    )


@pytest.mark.parametrize("rules", ["aftermath", "comanauts"])
def test_the_full_rules(rules):
    text = BOOK
    if rules == "comanauts":
        swaps = {"aftermath": rules, "character": "avatar", "1..3": "1..6", "hide": "focus", "scavenge": "search"}
        text = re.sub("|".join(map(re.escape, swaps)), lambda word: swaps[word[0]], text)
        text = text.replace('"The Quay"', '"The Quay"\n  in dream') + "comazone dream\n  start quay\n  demon dread\n"
        text += "demon dread\n  defense 9\n"
    book, said = compiled(text), []
    for seed in range(6):
        engine, bot = Engine(book, seed=seed, players=2), make_bot("random", book, seed)
        for _ in range(120):
            if (question := engine.question) is None:
                break
            options = filter(None, (*question.options, question.about))
            said += [question.prompt, *(f"{each.label} {each.note}" for each in options), *engine.view()["page_rules"]]
            said += [getattr(event, "text", "") for event in engine.answer(bot.answer(engine))]
    assert_titled("\n".join(said), "near", "mid", "far", "wind", "gale", "wet", "oil", "wick", "turn", "card", "bite")


@pytest.mark.parametrize(
    ("options", "typed", "endings"),
    [
        (["--narrator"], ["2", "look", "wait", "state", "card lamp", "map"], ["near", "high", "lit", "wick"]),
        (["--players", "2"], ["state", "map", "card lamp", "bot"], ["near", "alarm", "tide"]),
    ],
)
def test_the_terminal(bookc, write, options, typed, endings):
    output = bookc("play", write("titled.book", SHORT), "--seed", "1", *options, typed=[*typed, "quit"]).output
    assert_titled(output, *endings, title="The")


def test_the_protocol_gives_a_spaces_title(bookc, write):
    asked = [json.dumps({"answer": "Ann"})]
    output = bookc("play", write("titled.book", SHORT), "--json", "--players", "1", "--seed", "1", typed=asked).output
    view = [message for message in map(json.loads, output.splitlines()) if message["type"] == "table"][-1]
    schemas.validator("play-message").validate(view)
    assert [space["title"] for space in view["view"]["map"]["spaces"]] == ["The near", "The mid", "The far"]


def test_print(tmp_path):
    book, cards = (Printed(written(tmp_path, BOOK, cards=cards)) for cards in (False, True))
    assert_titled(book.text, "near", "mid", "far", "alarm", "lit", "tide", "low", "high", "paces", "turn")
    assert_titled(cards.text, "rule", "card", "bite", "wick", "wet", "gale")
    assert "alongtheroute" not in book.text
    assert book.strays() == cards.strays() == []


def test_the_text_for_proofreading(tmp_path):
    words = text_export.export(job_for(tmp_path, BOOK)).content
    assert_titled(words, "near", "alarm", "lit", "tide", "low", "turn", "rule", "bite", names=True)


def test_ink(tmp_path):
    job = job_for(tmp_path, BOOK)
    assert compare([("titled", job, [random_answers(job.book, seed, 40) for seed in range(8)])]) > 60


def test_the_web_player(agree):
    assert agree({"titled": played(compiled(BOOK), 4, 40)}) > 60


def test_the_web_page(reader, write):
    page = reader.open(exported(Path(write("titled.book", BOOK))))
    play(page, "2 players", f"{HOSTILE} calm", "turn end")
    play(page, "Look")
    text = page.locator("#board, main").all_text_contents()
    assert_titled("\n".join(text), "near", "mid", "far", "low", "calm", "turn", "alarm", "paces", "wet")
    book = compiled(BOOK)
    cards = narration(book, book.board)["cards"]
    assert_titled("\n".join(line for card in cards for _, line in card["rules"]), "rule", "card", "bite", "wick")
