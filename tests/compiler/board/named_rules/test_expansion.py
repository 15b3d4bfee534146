"""What a `use` stands for, and what is said when it or its rule is wrong."""

import pytest

from bookc import Engine
from bookc.compiler.board.dialect import dialect_of
from bookc.compiler.board.named_rules import expansion
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.formatting.layout import formatted
from bookc.dsl.source import from_text
from bookc.runtime.persistence import book_json
from tests.runtime.table.either_game import Room, source
from tests.support import check, rendered

TALLY = """
rule tally {label} by {step or 1}
  counter marks 0..9
  on action {label} repeat
    raise marks by {step} * 2
    > {label}: {marks}.
    if marks > 3: outcome full
"""


def room(page, cards, **parts):
    return Room("aftermath", page, cards, **parts)


def text_of(page, cards, **parts):
    return source("aftermath", page, cards, **parts)


def shown(text, at):
    return text.split("\n")[at.line - 1][at.column - 1 : at.end - 1]


def own(play):
    values = play.engine.table.story.memory.values | play.engine.view()["values"]
    return {id.partition("#")[0]: value for id, value in values.items() if "marks" in id}


def test_each_use_has_its_own_variables_and_outcomes():
    page = 'counter marks 0..9\nuse tally "One"\nuse tally "Two" by 2\n  when full: raise marks by 7'
    play = room(page, TALLY).do("One", "Two")
    assert own(play) == {"room.marks": 7, "room.tally_marks": 2, "room.tally_marks_2": 4}
    assert "One: 2.  Two: 4." in play.agrees().text


def test_a_sum_in_a_blank_stays_whole_and_means_the_pages_names():
    play = room('counter marks 0..9 starts 1\nuse tally "One" by marks + 1', TALLY).do("One", "One")
    assert own(play) == {"room.marks": 1, "room.tally_marks": 8}


def test_a_condition_in_a_blank_stays_whole():
    rule = 'rule ask {when}\n  on action "Ask" repeat: > {if not {when}: Neither | Either}.'
    assert "Either." in room("flag lit\nuse ask lit or any ann", rule).do("Ask").text


def test_a_rule_stands_on_a_card_in_a_block_and_at_the_top():
    rules = """
rule shove {who} to {where}
  counter marks 0..3
  raise marks
  move {who} to {where}
rule brute {name} called {title}
  enemy {name} {title}
    life 1
    defense 2
    action ACTS "Glare": speed 0
use brute ogre called "The Ogre"
"""
    page = 'on action "Do" repeat: use shove everyone without charm to well'
    play = room(page, TALLY + rules, charm='use tally "Rub"', start="encounter ogre").do("Do", "Rub")
    assert (play.at("Ann", "Bob", "The Ogre"), own(play)) == (
        "hall well pit",
        {"room.shove_marks": 1, "charm/tally_marks": 2},
    )


def test_a_rule_uses_another_and_hands_on_its_outcome_and_its_own_names():
    outer = (
        "rule twice {label}\n  counter marks 0..9 starts 2\n  use tally {label} by marks\n    when full: outcome done"
    )
    assert room('use twice "Go"\n  when done: end win', TALLY + outer).do("Go").engine.ending.result == "win"


def test_a_rules_own_entries_are_one_for_each_use():
    rule = "rule tale {label}\n  entry told: > Once: {label}.\n  on action {label} repeat: read told"
    assert "Once: A.  Once: B." in room('use tale "A"\nuse tale "B"', rule).do("A", "B").text


def test_a_rules_start_follows_the_pages_opening_prose():
    play = room("use hum", "rule hum\n  entry start: > A hum.", start="move ann to yard\n> Later.")
    assert play.text.index("A room.") < play.text.index("A hum.") < play.text.index("Later.")


def test_prose_shows_titles_values_and_a_labels_text_as_text():
    rule = 'rule tell {a} with {b} and {c}\n  on action "Tell {c}" repeat: > {a} / {b} / {c}'
    label = r"*x* {n} | \"q\" \\ <b>"
    play = room(f'counter n 0..9 starts 4\nuse tell charm, well with n and "{label}"', rule)
    plain = r'*x* {n} | "q" \ <b>'
    assert f"Charm, well / 4 / {plain}" in play.do(f"Tell {plain}").text


def test_a_books_rule_hides_a_standard_one_and_a_pack_uses_the_books():
    text = text_of('use countdown "One"', TALLY.replace("tally", "countdown"))
    pack = 'pack more\n  for "Test"\nextend page room\n  use countdown "Two"\n'
    report = compile_sources([from_text("story.book", text)], effort=0, packs=[[from_text("pack.book", pack)]])
    assert len({each.id for each in report.book.variables if "countdown_marks" in each.id}) == 2


def test_a_compiled_book_with_uses_is_stored_whole():
    book = check(text_of('use tally "One"\nuse tally "Two"', TALLY)).book
    assert book_json.dumps(book_json.loads(stored := book_json.dumps(book))) == stored
    assert Engine(book, players=2).question


@pytest.mark.parametrize(
    ("page", "cards", "message", "words", "help"),
    [
        ('use taly "A"', TALLY, "there is no rule `taly`", "taly", "Did you mean `tally`?"),
        ("Use the key", "", "there is no rule `the`", "the", "begin it with `>`"),
        ("use tally", TALLY, "this doesn't fit the rule `tally`", "use tally", "`use tally LABEL [by STEP]`"),
        ('use tally "A" by stps', TALLY, "`stps`", "stps", ""),
        ("use tally 3", TALLY, "`3`", "3", ""),
        ('use tally "A"\n  when fall: stop', TALLY, "has no outcome `fall`", "fall", "Write `full`."),
        ('use tally "A"\n  when full: stop\n  when full: stop', TALLY, "already says", "when full", ""),
        ('use tally "A"\n  flag lit', TALLY, "only `when`", "flag lit", ""),
        ("on threat: outcome full", "", "only in a rule", "outcome full", ""),
        ("use a", "rule a\n  use b\nrule b\n  use a", "the rule `a` uses itself", "use a", ""),
        ("use a 1", "rule a {who}\n  bonus {whom} melee", "no blank `whom`", "{whom}", "`{who}`"),
        ("use a 1", "rule a {who}\n  bonus who melee", "has the blank `who`", "who", "braces"),
        ("use a 1", "rule a {who\n  forbid move", "needs a name and then `}`", "{", ""),
        ("use a 1 2", "rule a {n} {n}\n  bonus {n} melee", "already has a blank", "n", ""),
        ("use a", "rule a", "nothing in it", "rule a", ""),
        ("use a", "rule a\n  forbid move\nrule a\n  forbid move", "already a rule `a`", "a", ""),
        ("use a", "rule a\n  on threat: outcome x\n  on cleared: outcome x", "already has that", "outcome x", ""),
        ("use a\nuse a", "rule a\n  on turn end: rase x", "`rase`", "rase", ""),
        ("use escort gran along hall, wel", "figure gran", "`wel`", "wel", "the standard rule `escort`"),
        ("", "item pin\n  use patrol ann along hall", "only under a page", "use patrol ann along hall", ""),
    ],
)
def test_a_mistake_is_told_where_it_was_typed(page, cards, message, words, help):
    text = text_of(page, cards)
    first = check(text).errors[0]
    assert (message in first.message, shown(text, first.at), help in first.help) == (True, words, True), first
    assert rendered(text)


def test_a_message_points_at_both_the_rule_and_the_use():
    text = text_of("use bell at yard\nuse bell at wel", "rule bell at {where}\n  on reach {where}: raise dins\n")
    said = {shown(text, each.at): [shown(text, label.at) for label in each.related] for each in check(text).errors}
    assert said == {"dins": ["use bell at yard"], "wel": ["{where}"]}


def test_the_proof_judges_each_use_and_an_allow_in_the_rule_or_the_use_covers_it():
    rule = """rule gate at {n}
  counter marks 0..2
  on action "Try {n}" repeat
    raise marks
    if marks > {n}: > Open.
"""
    page = 'use gate at 1\nuse gate at 5\non action "Win": end win\non threat: > Hm.'

    def dead(page, rule):
        text = text_of(page, rule)
        found = compile_sources([from_text("story.book", text)], confirm=False).diagnostics
        return [shown(text, each.at) for each in found if each.code in ("dead-branch", "unused-allow")]

    assert dead(page, rule) == ["use gate at 5"]
    assert dead(page, rule + '  allow dead-branch "Some gates never open"') == []
    assert dead(page.replace("at 5", 'at 5\n  allow dead-branch "Sealed"'), rule) == []


def test_a_rule_that_is_never_used_is_said_to_be():
    assert "the rule `tally` is never used" in [each.message for each in check(text_of("", TALLY)).diagnostics]


def test_rules_that_multiply_are_refused_at_the_limit(monkeypatch):
    monkeypatch.setattr(expansion, "MOST_CHARACTERS", 2_000)
    rules = "".join(f"rule r{n}\n" + f"  use r{n + 1}\n" * 9 for n in range(40)) + "rule r40\n  forbid move"
    assert [each.message for each in check(text_of("use r0", rules)).errors if "the limit" in each.message]


def test_the_formatter_lays_out_a_rule_and_a_use():
    loose = "RULE  tally { label }  by {step or -1}\n\n      on action {label}   repeat # Kept.\n"
    loose += "          >a\n\n          >b\npage p\n use tally  “A”  by  2 - -1\n    when full:stop\n"
    laid_out = "RULE tally {label} by {step or -1}\n  on action {label}   repeat # Kept.\n"
    laid_out += '    >a\n\n    >b\n\npage p\n  use tally "A" by 2 - -1\n    when full: stop\n'
    assert formatted("story.book", loose, dialect_of("aftermath")) == laid_out
