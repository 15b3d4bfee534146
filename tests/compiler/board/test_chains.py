"""At the narrator, one report runs every trigger that fits its event, and nothing that the rules force is skipped."""

import pytest

import bookc
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from bookc.runtime.persistence import book_json
from bookc.runtime.vocabulary.chains import TURN
from bookc.runtime.walkthroughs import script
from tests.runtime.bots.soak import assert_the_narrator_agrees
from tests.runtime.table import overlapping
from tests.support import ROOT

BOOK = """\
book "Chains"
  rules {rules}
  draft
{header}
{cards}
counter n 0..9
enemy rat "Rat"
  tags vermin
  copies 4
  life 1
  defense 1
  action 1..9 "Bite": speed 0, range 0, strength 1
enemy cat "Cat"
  tags vermin
  life 1
  defense 1
  action 1..9 "Claw": speed 0, range 0, strength 1
page hall
{within}
  map
    | a b
    space a floor: start, enemies
    space b shelf
  entry start: {start}
  on threat: > Wind.
{page}
walkthrough "w"
{moves}
"""
DREAM = """\
comazone zone
  start hall
  demon boss
demon boss
  defense 1
  action 1..6 "Hit": speed 0, range 0, strength 1
  ending
    > You wake.
"""


def indented(lines):
    return "\n".join(f"  {line}" for line in lines.split("; "))


def report_on(page, moves="expect at hall", header="", cards="", start="encounter 2 rat, 1 cat", effort=0):
    """Lines are parted by `; `. A book with the boss in it is for Comanauts."""
    is_dream = "boss" in start
    figure = "avatar" if is_dream else "character"
    text = BOOK.format(
        rules="comanauts" if is_dream else "aftermath",
        header=indented(header) + "\n  start hall" * (not is_dream),
        cards=DREAM * is_dream + f'{figure} pip "Pip"\n  life 3\n{indented(cards)}\n{figure} dot "Dot"\n  life 3',
        within="  in zone" * is_dream,
        start=start,
        page=indented(page),
        moves=indented(moves),
    )
    return compile_sources([from_text("story.book", text)], int(bool(effort)), confirm=False)


def follow(page, moves, **parts):
    report = report_on(page, moves, **parts)
    assert report.book, [error.message for error in report.errors]
    game = bookc.Game(book_json.loads(book_json.dumps(report.book)), draws_by_hand=True)
    assert script.run(report.walkthroughs[0], game) is None
    return game


def told(page, *answers, **parts):
    """What a narrator reads, and each question that it asks of the table."""
    game, said = follow(page, "expect at hall", **parts), []
    for answer in answers:
        said += [event.text for event in game.answer(answer) if event.type == "prose"]
        said += [f"{game.question.id}?"] if game.question and game.question.kind == "table" else []
    return said


@pytest.mark.parametrize(("name", "passes"), [("one_event_two_triggers", True), ("skipped_phases", False)])
def test_a_case_gives_the_result_on_its_first_line(name, passes):
    source = from_text("case.book", (ROOT / f"tests/compiler/confirm/narrator/{name}.book").read_text(encoding="utf-8"))
    report = compile_sources([source], effort=0)
    assert (script.run(report.walkthroughs[0], bookc.Game(report.book, draws_by_hand=True)) is None) == passes


KINDS = "on defeat: > Any.; on defeat rat: > Rat.; on defeat cat: > Cat.; on defeat vermin: > Vermin."
PHASES = "on before defeat boss if n < 2;   raise n;   > Mask.;   cancel"
BOSS = {"start": "encounter demon boss"}
TOLD = {
    "a card and its tags": (KINDS, ["defeat rat"], ["Any.", "Rat.", "Vermin."]),
    "one answer settles the rest": (KINDS, ["defeat", "yes"], ["Any.", "also defeat rat?", "Rat.", "Vermin."]),
    "the same event again": (
        KINDS,
        ["defeat rat", "defeat vermin", "no"],
        ["Any.", "Rat.", "Vermin.", "another event?"],
    ),
    "a place": (
        "on defeat rat: > Rat.; on defeat rat at shelf: > Shelf.",
        ["defeat rat", "no", "defeat rat at shelf"],
        ["Rat.", "also defeat rat at shelf?", "Rat.", "Shelf."],
    ),
    "two places": ("on hit rat at floor: > Floor.; on hit rat at shelf: > Shelf.", ["hit rat at floor"], ["Floor."]),
    "two sides": ("on hit characters: > Us.; on hit by characters: > Them.", ["hit characters"], ["Us."]),
    "no question if it can't fire": ("on hit: > Any.; on hit rat if n > 0: > Rat.", ["hit"], ["Any."]),
    "a great calamity": ("on calamity 5: > Five.; on calamity 7: > Seven.", ["calamity 7"], ["Five.", "Seven."]),
    "a small calamity": (
        "on calamity 5: > Five.; on calamity 7: > Seven.",
        ["calamity 5", "no"],
        ["Five.", "also calamity 7?"],
    ),
    "a before": ("on hit: > Hit.; on before hit: > Ahead.", ["hit", "before hit", "hit"], ["Ahead.", "Hit."] * 2),
    "a before that came to nothing": (
        "on scavenge: > Found.; on before scavenge: > Ahead.",
        ["before scavenge", "scavenge", "no"],
        ["Ahead.", "read ahead?", "Ahead.", "Found."],
    ),
    "a cancel stops no plain turn end": (
        "on turn end: > Plain.; on turn end characters: > Narrow.; on before turn end once;   > Ahead.;   cancel",
        ["turn end", "turn end"],
        ["Ahead.", "Plain.", "Narrow.", "Plain."],
    ),
    "what falls due comes between": (
        "on hit rat: situation becomes hostile; on hit vermin: > Vermin.; on hostile: > Hostile.",
        ["hit rat"],
        ["Hostile.", "Vermin."],
        {"start": "encounter safe 1 rat"},
    ),
    "phases": (PHASES, ["defeat boss"] * 3, ["Mask.", "Mask.", "You wake."], BOSS),
    "harm to the party leaves no doubt of an enemy": (
        f'{PHASES}; on action "Trip": active takes 1 wound',
        ["Trip", "defeat boss"],
        ["Mask."],
        BOSS,
    ),
    "the prime falls ahead of every trigger": (
        "on defeat enemies: end loss; on defeat boss: > Never.",
        ["defeat enemies", "yes"],
        ["also defeat boss?", "You wake."],
        BOSS,
    ),
}


@pytest.mark.parametrize("case", TOLD.values(), ids=TOLD)
def test_what_a_report_reads_and_asks(case):
    page, answers, expected, *parts = case
    assert told(page, *answers, **(parts[0] if parts else {})) == expected


COUNTED = "on defeat rat: > Rat.; on defeat vermin: raise n"
TURNS = 'on turn start: raise n; on turn end: > End.; on action "Wait" repeat: > Waited.'
PASSING = {
    "each header in turn": (COUNTED, 'defeat rat; defeat vermin; expect text "Rat"; expect n is 1'),
    "the wider one first": (COUNTED, 'defeat vermin; defeat rat; expect text "Rat"; expect n is 1'),
    "a third line is another event": (COUNTED, "defeat rat; defeat vermin; defeat vermin; expect n is 2"),
    "two events": (COUNTED, "defeat rat; defeat vermin; table another event is yes; expect n is 2"),
    "a spent header": (COUNTED.replace("vermin:", "vermin once:"), "defeat rat; defeat vermin; expect n is 1"),
    "a choice in the second": (
        'on defeat rat: > Rat.; on defeat vermin;   choose;     option "A": raise n;     option "B"',
        'defeat rat; defeat vermin; choose "A"; expect n is 1',
    ),
    "an open question": ("on hit: > Any.; on hit rat: raise n", 'hit; expect text "Any"; expect n is 0; cleared'),
    "before, then the event": ("on before hit: raise n; on hit: > Hit.", "before hit; hit; expect n is 1"),
    "two befores at once": (
        "on before hit: raise n; on hit: > Hit.",
        "before hit; before hit; hit; hit; expect n is 2; hit; expect n is 3",
    ),
    "an event that the story caused": (
        'on before defeat rat: raise n; on defeat rat: > Rat.; on action "Crush": rat takes 1 wound',
        'do "Crush"; defeat rat; expect n is 0; cleared',
    ),
    "a start that isn't mentioned": (TURNS, 'do "Wait"; expect n is 1; turn end; expect n is 2'),
    "an end that isn't mentioned": (
        "on turn start: > Start.; on turn end: raise n",
        "turn start; turn start; expect n is 1",
    ),
    "a start ahead of a page change": ('on turn start: end loss "Late"', 'expect end loss "Late"'),
}


@pytest.mark.parametrize("case", PASSING.values(), ids=PASSING)
def test_a_walkthrough_passes(case):
    follow(*case)


def test_only_a_turns_start_is_offered_until_it_is_reported():
    game = follow(TURNS, "expect at hall")
    assert game.question.answers == ("turn start", "campaign lost")
    game.answer("turn start")
    assert {"Wait", "turn end"} <= set(game.question.answers) and "turn start" not in game.question.answers


@pytest.mark.parametrize(
    ("start", "early"),
    [("gain 1 food", set()), ("active takes 1 wound", {"hit"}), ("move active to shelf", {"hit", "reach shelf"})],
)
def test_only_what_an_entry_may_have_caused_comes_ahead_of_a_turns_start(start, early):
    game = follow(f"{TURNS}; on reach shelf: > Here.; on hit: > Hit.", "expect at hall", start=start)
    assert set(game.question.answers) == {"turn start", "campaign lost", *early}


def test_a_start_at_which_nothing_can_fire_is_not_forced():
    assert "Wait" in follow(TURNS.replace("start:", "start if n > 0:"), "expect at hall").question.answers


def test_a_save_from_before_turns_were_kept_goes_on_as_it_was():
    game = follow(TURNS, "turn start")
    save = "\n".join(line for line in game.save().splitlines() if TURN not in line)
    resumed = bookc.Game.resume(game.book, save)
    assert resumed.notices == () and {"Wait", "turn start", "turn end"} <= set(resumed.question.answers)


@pytest.mark.parametrize(
    ("page", "parts", "error"),
    [
        ("on defeat vermin: end loss; on defeat rat: end win", {}, "broken-promise"),
        ("on turn start if n is 0: end loss; on reach shelf: raise n; on exit shelf: end win", {}, "broken-promise"),
        ("on before defeat boss if n < 2: cancel", BOSS, "unwinnable-comazone"),
        (PHASES, BOSS, None),
    ],
)
def test_the_proof_skips_nothing_either(page, parts, error):
    report = report_on(page, cards="on nest: > Zz.\npromise winnable" * (not parts), effort=1, **parts)
    assert [each.code for each in report.errors] == [error] * bool(error)


def test_an_enemy_that_leaves_undefeated_sets_off_only_its_own_header():
    page = "on defeat rat: > Rat.; on defeat vermin: > Vermin.; on before defeat: cancel; on cleared: > Cleared."
    book = report_on(page, cards='on action "Shoo": remove rat', start="encounter 1 rat").book
    game = bookc.Engine(book, seed=0, players=2)
    while "Shoo" not in game.question.answers:
        game.answer(game.question.answers[0])
    assert [event.text for event in game.answer("Shoo") if event.type == "prose"] == ["Rat.", "Cleared."]
    assert_the_narrator_agrees(game)


@pytest.mark.parametrize("check", [overlapping.check_the_engine, overlapping.check_the_narrator])
def test_generated_books_read_the_same_at_the_narrator_and_by_the_full_rules(check):
    assert sum(map(check, range(16))) > 130


def test_earlier_recordings_of_generated_books_read_what_they_did():
    assert sum(map(overlapping.check_an_earlier_recording, range(10))) > 80
