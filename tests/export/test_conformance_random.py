"""The JavaScript player does what the Python runtime does, on seeded random plays. BOOKC_WEB_BOOKS plays more books."""

import copy
import json
import os
import random
import sys
import unicodedata

import pytest

from bookc.runtime.text import fold, squeeze
from conformance.generate import FOLDER
from conformance.recorder import Recorder, document, random_play, trace
from tests.compiler.proof.differential import board_books, books
from tests.export.books import SHIPPED, shipped
from tests.export.web import node
from tests.support import FERRY, check, compiled, in_entry

BOOKS = int(os.environ.get("BOOKC_WEB_BOOKS", "40"))


@pytest.fixture
def agree(tmp_path):
    """Runs the harness on files of these texts, and returns how many items passed."""

    def agree(texts):
        paths = [tmp_path / f"{name}.json" for name in texts]
        for path, text in zip(paths, texts.values(), strict=True):
            path.write_text(text, encoding="utf-8")
        result = node(FOLDER / "run.mjs", *paths)
        assert result.returncode == 0, result.stdout[result.stdout.find("FAILED") :][:5000] + result.stderr
        passed = sum(int(line.split()[1]) for line in result.stdout.splitlines())
        print(f"{passed} items of {len(paths)} files agree")
        return passed

    return agree


def played(book, plays, length):
    return trace(book, [step for seed in range(plays) for step in random_play(book, seed, length)])


def test_generated_stories(agree):
    assert agree({seed: played(compiled(books.generate(seed)), 4, 30) for seed in range(BOOKS)}) > 10 * BOOKS


def test_generated_board_books(agree):
    assert agree({seed: played(compiled(board_books.generate(seed)), 2, 60) for seed in range(BOOKS // 2)}) > 20 * BOOKS


def test_shipped_books(agree):
    assert agree({name: played(shipped(name)[1].book, BOOKS // 10, 150) for name in SHIPPED}) > 400


@pytest.mark.parametrize(("generate", "count"), [(books.generate, BOOKS // 2), (board_books.generate, BOOKS // 5)])
def test_saves_opened_after_a_line_is_cut_from_the_book(agree, generate, count):
    traces, notices = {}, 0
    for seed in range(count):
        lines, chance = generate(seed).splitlines(keepends=True), random.Random(seed)
        book = compiled("".join(lines))
        cuts = (lines[:cut] + lines[cut + 1 :] for cut in chance.sample(range(len(lines)), len(lines)))
        recorder = Recorder(next(filter(None, (check("".join(cut)).book for cut in cuts))))
        for length in (1, 3, 6, 12):
            recorder.resume(random_play(book, length, length)[-1]["save"])
            notices += len(recorder.steps[-1].get("notices", ()))
        traces[seed] = trace(recorder.book, recorder.steps)
    assert agree(traces) == 4 * count
    assert notices


def places_in(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, held in inner:
        yield (*path, key)
        yield from places_in(held, (*path, key))


def test_damaged_saves_are_refused_alike(agree):
    recorder = Recorder(compiled(FERRY))
    recorder.start(1)
    for answer in ("Shout across the water", "Go to the chandlery", "Dice with the apprentice", None):
        recorder.answer(answer)
    save, missing = recorder.save(), object()
    for *way, last in places_in(save):
        for junk in (missing, None, True, -1, 2**32, 0.5, "x", [], [1], {}, {"x": None}):
            holder = damaged = copy.deepcopy(save)
            for key in way:
                holder = holder[key]
            holder[last] = junk
            if junk is missing:
                del holder[last]
            recorder.resume(damaged)
    for whole in (None, [], 3, save | {"more": 1}):
        recorder.resume(whole)
    assert 100 < sum("refused" in step for step in recorder.steps) < len(recorder.steps) - 50
    assert agree({"damage": trace(recorder.book, recorder.steps)}) == len(recorder.steps)


def test_every_character_is_matched_alike(agree):
    letters = [c for c in map(chr, range(sys.maxunicode + 1)) if unicodedata.category(c) not in ("Cn", "Cs", "Co")]
    texts = [" ".join(letters[at : at + 500]) for at in range(0, len(letters), 500)]
    # What a letter becomes may depend on its neighbours, as with a final sigma or a combining mark.
    touchy = [c for c in letters if c.casefold() != c or c.upper() != c or unicodedata.combining(c) or c.isspace()]
    chance = random.Random(0)
    texts += ["".join(chance.choices(touchy, k=40)) for _ in range(25 * BOOKS)]
    items = [{"text": text, "label": fold(text), "riddle": squeeze(text)} for text in texts]
    assert agree({"matching": document("bookc-matching", "texts", items)}) == len(texts)


def test_names_that_mean_something_to_javascript(agree):
    body = """
        set __proto__
        raise constructor
        read ｚ
        read 𐐀
        choose
          option "toString" once: turn to valueOf
          option "𐐀" once
    """
    names = "flag __proto__\ncounter constructor 0..2\nentry ｚ\nentry 𐐀\npage valueOf\n  entry start: turn to hall"
    text = played(compiled(in_entry(body, names)), 6, 5)
    assert '"__proto__":true' in text
    assert agree({"names": text}) == len(json.loads(text)["steps"])
