"""Small books of each benchmark shape hold exactly the errors they are marked with, and the runner notices a miss."""

import json
import re
from functools import partial

import pytest

import bookc
from benchmarks import growth, proof, story
from benchmarks.campaigns import CAMPAIGNS
from benchmarks.shapes import SHAPES
from benchmarks.source import expected_errors
from benchmarks.table import Table, Target
from benchmarks.timing import Result, Run

SMALL = {
    "story": partial(SHAPES["story"], entries=60, chapter_length=10),
    "scattered": partial(SHAPES["scattered"], entries=60, chapter_length=10, flags=8),
    "rivals": partial(SHAPES["rivals"], chapters=2, pages=2, triggers=24),
    "rations": partial(SHAPES["rations"], chapters=2, pages=2, triggers=20, moves=4, dial_top=5),
    "standing": partial(SHAPES["standing"], chapters=2, pages=2, triggers=24),
    "purse": partial(SHAPES["purse"], width=2, height=2, locks=5, chests=2, dial_top=3),
    "hub": partial(SHAPES["hub"], chapters=2, pages=2, triggers=24, dial_top=3),
    "grid": partial(SHAPES["grid"], width=2, height=2, locks=6, dial_top=3),
    "doors": partial(SHAPES["doors"], width=2, height=2, locks=6, dial_top=3),
    "dungeon": partial(SHAPES["dungeon"], rooms=3, locks=6),
    "needle": partial(SHAPES["needle"], forks=10),
    "world": partial(SHAPES["world"], pages=18, flags=12, regions=3),
}
EVERY_FAULT = {"dead-entry", "dead-end", "soft-lock", "broken-assert", "broken-promise"}
FEWER_FAULTS = {"needle": {"dead-entry", "dead-end", "broken-assert"}, "dungeon": {"dead-entry", "soft-lock"}}


def checked(folder, text):
    path = folder / "shape.book"
    path.write_text(text, encoding="utf-8")
    return bookc.check(path)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("faulty", [False, True], ids=["clean", "faulty"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_small_shape_gives_exactly_its_expected_errors(tmp_path, shape, faulty, seed):
    text = SMALL[shape](seed, faulty)
    report = checked(tmp_path, text)
    assert report.proof == "complete"
    assert sorted((error.at.line, error.code) for error in report.errors) == expected_errors(text)


@pytest.mark.parametrize("shape", ["doors", "dungeon"])
def test_shapes_that_defeat_a_plain_fixpoint_are_decided_at_full_size(tmp_path, shape):
    text = SHAPES[shape](1, True)
    report = checked(tmp_path, text)
    assert report.proof == "complete"
    assert sorted((error.at.line, error.code) for error in report.errors) == expected_errors(text)


@pytest.mark.parametrize(("faulty", "locks"), [(False, 60), (True, 24)])
def test_a_purse_of_keys_that_can_be_wasted_is_decided(tmp_path, faulty, locks):
    text = SHAPES["purse"](1, faulty, locks=locks, chests=3)
    report = checked(tmp_path, text)
    assert report.proof == "complete"
    assert sorted((error.at.line, error.code) for error in report.errors) == expected_errors(text)


@pytest.mark.parametrize("shape", SHAPES)
def test_only_the_faulty_variant_is_marked(shape):
    planted = FEWER_FAULTS.get(shape, EVERY_FAULT)
    assert {code for _, code in expected_errors(SMALL[shape](0, True))} == planted
    assert expected_errors(SMALL[shape](0, False)) == []


@pytest.mark.parametrize("shape", SHAPES)
def test_the_seed_decides_the_book(shape):
    assert SMALL[shape](1, True) == SMALL[shape](1, True) != SMALL[shape](2, True)


@pytest.mark.parametrize(("entries", "seed"), [(4, 0), (10, 1), (10, 2), (101, 3), (250, 4)])
def test_the_story_has_its_stated_size_in_both_languages_and_no_diagnostic(tmp_path, entries, seed):
    tale = story.generate(seed, entries)
    book, ink = story.as_book(tale), story.as_ink(tale)
    assert [len(entry.prose.split()) for entry in tale.entries] == [60] * entries
    assert len(re.findall(r"^ +(?:set|clear|raise|lower) ", book, re.M)) == ink.count("\n~ ") == entries
    assert book.count(' option "') == ink.count("\n+ ") == 2 * entries
    assert not checked(tmp_path, book).diagnostics


@pytest.mark.parametrize(
    ("state", "errors", "status", "problem"),
    [
        ("complete", [(7, "dead-end")], 1, ""),
        ("complete", [(7, "dead-end")], 0, "exit status 0"),
        ("partial", [(7, "dead-end")], 1, "the proof is partial"),
        ("complete", [(8, "dead-end")], 1, "no dead-end on line 7, a false dead-end on line 8"),
        ("complete", [(7, "dead-end")] * 2, 1, "a false dead-end on line 7"),
    ],
)
def test_the_runner_accepts_only_the_exact_verdict(state, errors, status, problem):
    diagnostics = [{"line": line, "code": code, "severity": "error"} for line, code in errors]
    output = json.dumps({"proof": state, "diagnostics": diagnostics})
    assert proof.judge([(7, "dead-end")], Run(1, 1, status, output, "")) == problem


@pytest.mark.parametrize(
    ("ours", "met"),
    [
        (Result(8, 400, ""), True),
        (Result(8.1, 400, ""), False),
        (Result(8, 460, ""), False),
        (Result(1, 1, "the proof is partial"), False),
    ],
)
@pytest.mark.parametrize("target", [Target(0.8, memory_ratio=0.5), Target(0.8, under_megabytes=460)])
def test_any_miss_fails_the_table(target, ours, met):
    table = Table("Title")
    table.add("Book", ours, Result(10, 900, ""), target)
    assert table.all_met == met
    assert ("missed" in table.as_markdown()) != met


@pytest.mark.parametrize("name", CAMPAIGNS)
def test_each_campaign_compiles_with_no_remark(tmp_path, name):
    shape = CAMPAIGNS[name]
    campaign = shape.build(shape.sizes[0], shape.faults[-1])
    book, *packs = (argument for argument in campaign.write(tmp_path) if argument != "--with")
    report = bookc.check(book, packs=packs, effort=0)
    assert report.diagnostics == ()
    assert sum(card.kind + "s" == shape.unit for card in report.book.board.cards) == shape.sizes[0]
    assert [code for _, code in campaign.errors] == [shape.faults[-1]]


def test_growth_is_scaled_to_three_times_the_book():
    assert growth.tripled(slower=4, larger=3) == pytest.approx(4)
    assert growth.tripled(slower=36, larger=6) == pytest.approx(9)
