"""The books in suspect/ and messages/. Each one's first line gives its right result, which is model-labelled."""

import re
from pathlib import Path

import pytest

from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from bookc.project import find_book
from bookc.runtime.walkthroughs import runner
from tests.compiler.board.near_misses import RAT, aftermath, edited
from tests.compiler.proof.differential.board_books import generate
from tests.support import ROOT, check, in_entry, rendered, source_of

HERE = Path(__file__).parent
SUSPECT = {
    "absent_enemy": [("never-encountered", "if any wren")],
    "door_guards_nothing": [("needless-door", "border mid far")],
    "exit_on_start": [("exit-on-start", "on exit hall")],
    "insight_by_laps": [("endless-insight", "gain insight")],
    "space_as_figure": [("type-mismatch", f"on {event} shelf") for event in ("turn start", "defeat", "move by")],
    "trigger_cycle": [("trigger-cycle", "on gain this")],
    "two_destinations": [("second-destination", "turn to loft")],
}
INTERNAL = re.compile(r"@|``|`[^`]* (\?|due|in play|complete)`|`(border|task|fired) [^`]*`(?! is \w+ true)")


def text_of(folder, name):
    return (HERE / folder / f"{name}.book").read_text(encoding="utf-8")


def proved(text):
    return compile_sources([source_of(text)], confirm=False)


def assert_reports(text, report, expected):
    assert [found.code for found in report.diagnostics] == [code for code, _ in expected]
    for found, (_, line) in zip(report.diagnostics, expected, strict=True):
        assert text.split("\n")[found.at.line - 1].strip().startswith(line)


@pytest.mark.parametrize("name", sorted(path.stem for path in (HERE / "suspect").glob("*.book")))
def test_a_slip_is_reported_with_or_without_the_proof_and_the_book_still_builds(name):
    text = text_of("suspect", name)
    for report in (check(text), proved(text)):
        assert_reports(text, report, SUSPECT[name])
        assert report.book is not None


def test_a_wall_is_the_one_message():
    text = text_of("messages", "plain_wall")
    assert_reports(text, compile_sources([source_of(text)]), [("walled-off", "border mid far: wall")])


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        (text_of("messages", "bad_condition"), "in earshot of shade"),
        (in_entry("if lit glows very brightly\n  > Warm.", "flag lit"), "glows very brightly"),
        (in_entry("If lit glows very brightly\n  > Warm.", "flag lit"), "glows very brightly"),
        (in_entry("assert lit glows very brightly", "flag lit"), "glows very brightly"),
    ],
    ids=["board", "story", "capital", "assert"],
)
def test_a_bad_condition_is_named_as_one(text, rest):
    assert [found.message for found in check(text).diagnostics] == [f"this condition can't be read from `{rest}` on"]


def test_a_sentence_with_a_line_indented_under_it_is_still_prose():
    (found,) = check(in_entry("If you wait, it gets warmer.\n  Much warmer.")).diagnostics
    assert "looks like prose" in found.message


LOCKED = ("space c pantry\n", "space c pantry\n    border floor pantry: locked door\n")
NEVER = "flag never\non nest if never and not never: "


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (
            edited(text_of("messages", "plain_wall"), ("  draft\n", '  draft\n  allow walled-off "For the sequel"\n')),
            "the map never allows it",
        ),
        (
            edited(aftermath(NEVER + "set border floor pantry to open\non reach pantry: set never"), LOCKED),
            "the border between `floor` and `pantry` is always `locked`",
        ),
        (aftermath(NEVER + "encounter rat\non defeat rat: set never", RAT), "`rat` is never in play"),
        (
            aftermath(NEVER + 'open task haul\non task haul strength 3 "Haul": set never'),
            "the task `haul` is never `open`",
        ),
        (aftermath("on nest\n  if food > 3 and food < 2: end win"), "`food > 3`"),
    ],
    ids=["a wall", "a border", "an enemy", "a task", "a question"],
)
def test_what_is_never_read_is_explained_in_the_writers_words(text, says):
    shown = " ".join(rendered(text, proved(text)).split())
    assert says in shown
    assert not INTERNAL.search(shown), shown


def test_a_pack_that_asks_about_a_card_that_nothing_gives_breaks_no_walkthrough():
    report = find_book(ROOT / "books/aftermath").with_packs([HERE / "messages/unowned_structure.book"]).check(0)
    assert [found.code for found in report.diagnostics] == ["never-given"]
    assert len(report.walkthroughs) > 5
    assert {runner.run(each, report.book).failure for each in report.walkthroughs} == {None}


def failure_of(text, steps, *packs):
    packs = [[from_text("pack p/pack.book", f'pack p\n  for "X"\n{pack}')] for pack in packs]
    script = "".join(f"\n  {step}" for step in steps)
    report = compile_sources([source_of(f'{text}walkthrough "w"{script}\n')], effort=0, packs=packs)
    return runner.run(report.walkthroughs[0], report.book).failure


def test_only_a_plain_question_may_be_left_out():
    asks = aftermath("on nest\n  > Yawn.\n  if active has key: end loss\n  > Rest.\n  end win", "item key")
    steps = ["nest", 'expect text "Rest."', 'expect text "Yawn."', "expect end win"]
    assert failure_of(asks, steps) is None
    assert failure_of(asks, ["nest", "table active has key is yes", "expect end loss"]) is None
    assert failure_of(edited(asks, ("entry start", "entry start: gain key")), steps) is not None


@pytest.mark.parametrize("condition", ["food is 0", "any everyone at enemies", "count enemies > 0"])
def test_a_packs_question_is_answered_as_at_the_start_of_a_game(condition):
    book = aftermath("on nest: > Rest.\non exit pantry: end win")
    assert failure_of(book, ["nest", "exit pantry", "expect end win"], f"  on nest if {condition}: end loss\n") is None


QUEST = aftermath("on reach floor: gain key\non gain key: lose key\non lose key: gain key", "item key\n  quest")
OVER = aftermath("on nest: end game")


@pytest.mark.parametrize(
    ("text", "steps", "says"),
    [
        (OVER, ["nest", "turn end", "nest"], "between pages, play is waiting"),
        (OVER, ["nest", "turn end", "expect at hall"], "play is between pages"),
        (QUEST, ["reach floor"], "the triggers of `hall`"),
        (aftermath("on nest: > On {mission}."), ["nest", 'expect text "Nothing"'], "On none."),
    ],
    ids=["a move", "a page", "a loop", "prose"],
)
def test_a_walkthroughs_failure_names_nothing_internal(text, steps, says):
    failure = failure_of(text, steps)
    assert says in failure.happened
    assert "@" not in failure.expected + failure.happened


def test_the_proof_names_nothing_internal():
    books = [QUEST, *(generate(seed) for seed in (1, 5, 20, 27, 56, 85))]
    for text in books:
        diagnostics = proved(text).diagnostics
        assert diagnostics
        for found in diagnostics:
            for said in (found.message, found.label, *(each.text for each in found.related)):
                assert not INTERNAL.search(said), said
            assert "@" not in found.help
