"""How `secret` variables and `set` by chance compile, and where they are refused."""

import pytest

from bookc.compiler.incremental import Checker
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.formatting.layout import formatted
from bookc.runtime.model import book as m
from bookc.runtime.persistence import book_json
from tests.compiler.test_incremental import assert_same
from tests.runtime.table.either_game import source
from tests.support import check, compiled, in_entry, source_of


def first_statement(body, declarations):
    return compiled(in_entry(body, declarations)).entry_by_id["hall.start"].body[0]


@pytest.mark.parametrize(
    ("counter", "dice", "arms"),
    [
        ("1..3", "d3", [(1, 1, 1), (2, 2, 2), (3, 3, 3)]),
        ("0..9", "2D2", [(2, 2, 2), (3, 3, 3), (4, 4, 4)]),
        ("3..5", "2d6", [(2, 3, 3), (4, 4, 4), (5, 12, 5)]),
        ("-2..0", "100d1000", [(100, 100_000, 0)]),
        ("7..9", "1d6", [(1, 6, 7)]),
    ],
)
def test_dice_become_a_roll_that_stores_its_clamped_total(counter, dice, arms):
    roll = first_statement(f"set n to {dice}", f"counter n {counter}")
    assert [(arm.low, arm.high, arm.body[0].value.value) for arm in roll.arms] == arms
    assert not roll.secret


def test_a_name_beats_the_die_that_it_is_spelt_like():
    assert first_statement("set n to d6", "counter n 0..6\ncounter d6 0..6").value.variable == "d6"
    assert first_statement("set die to d6", "state die: d4, d6").value == "d6"


def test_secret_is_still_a_name():
    book = compiled(in_entry("set secret\nset s to secret", "flag secret\nstate s: open, secret"))
    assert not book.secrets
    assert '"secret":' not in book_json.dumps(book)


def test_secrets_outlive_the_compiled_book():
    declared = "flag a secret\ncounter b 1..6 secret lasts visit\nstate c: x, y lasts visit secret\nflag d"
    book = book_json.loads(book_json.dumps(compiled(in_entry("set b to d6\nset c at random", declared))))
    assert [(each.secret, each.lasts) for each in book.variables] == [
        (True, "game"), (True, "visit"), (True, "visit"), (False, "game")
    ]  # fmt: skip
    assert [each.secret for each in book.entry_by_id["hall.start"].body if isinstance(each, m.Roll)] == [True, True]


def test_each_roll_has_a_key_of_its_own():
    body = compiled(in_entry("set n to d6\nset n to d6\nset s at random", "counter n 1..6\nstate s: a, b")).pages[0]
    assert len({each.key for each in body.entries[0].body[:3]}) == 3


def test_an_edit_to_a_declaration_reaches_the_rolls():
    checker, body = Checker(), "set n to d6\nroll d2\n  1: raise n\n  2: > No."
    for declared in ("1..6", "1..6 secret", "1..3 secret", "1..3 secret\ncounter d6 0..1", "1..3"):
        assert_same(checker, {"a.book": in_entry(body, f"counter n {declared}")})


def test_the_formatter_spells_them():
    text = in_entry("SET n  TO 2d6\nset s AT  Random", "counter n 1..6  SECRET\nstate s: a,b Secret")
    lines = [line.strip() for line in formatted("a.book", text).splitlines()]
    assert {"set n to 2d6", "set s at random", "counter n 1..6 secret", "state s: a, b secret"} <= set(lines)


def test_the_proof_tries_every_total_and_shows_the_one_at_fault():
    text = in_entry("set n to 2d6\nassert n is not 11", "counter n 2..12 secret")
    (fault,) = compile_sources([source_of(text)]).errors
    assert fault.witness == ("roll 11",)


def test_a_message_points_at_a_roll_once():
    text = in_entry("set n to 1d6\nif n > 6: > Never.", "counter n 0..9")
    (dead,) = compile_sources([source_of(text)]).diagnostics
    assert [each.text for each in dead.related].count("`n` is set here") == 1


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("set lit to 1d6", "`lit` is a flag, so it can't be set to dice"),
        ("set gate to 1d6", "`gate` is a state, so it can't be set to dice"),
        ("set n at random", "only a state is set `at random`"),
        ("set n to 0d6", "past the limits"),
        ("set n to 1d6 + 1", "dice such as `1d6` can't be rolled here"),
        ("raise n by d6", "dice such as `d6` can't be rolled here"),
        ("test wits pin + 1\n  pass: stop", "`pin` is secret, but players are told a test's difficulty"),
        ('choose\n  option "Pay" costs 1 pin', "`pin` is secret, but players are told what they pay"),
    ],
)
def test_refused_in_a_story(body, message):
    (error,) = check(in_entry(body, "flag lit\nstate gate: a, b\ncounter n 0..9\ncounter pin 0..9 secret")).errors
    assert message in error.message


CARD, MID_TEST, SAID, WORDED = "read this card", "middle of a test", "a `says`", "worded for the players"
ACT = 'on action "Do" repeat'


@pytest.mark.parametrize("rules", ["comanauts", "aftermath"])
@pytest.mark.parametrize(
    ("parts", "why"),
    [
        ({"charm": f"{ACT}: raise pin"}, CARD),
        ({"charm": f"{ACT}: set pin to 1d6"}, CARD),
        ({"charm": f"{ACT} if pin is 2: add 1 threat"}, CARD),
        ({"charm": "> It reads {pin}."}, CARD),
        ({"page": "on roll if pin is 2: add 1 threat"}, MID_TEST),
        ({"page": f'{ACT}\n  says "Hm."\n  if pin is 2: add 1 threat'}, SAID),
        ({"page": f"{ACT}: add pin threat"}, WORDED),
        ({"page": f"{ACT}: gain 2 pin"}, WORDED),
        ({"page": 'on action "Do" costs 1 pin: > Paid.'}, WORDED),
        ({"page": "forbid melee if pin is 2"}, WORDED),
        ({"page": f"{ACT}\n  test strength pin by active\n    pass: > Yes."}, WORDED),
        ({"page": f"{ACT}: set n to pin", "charm": 'on action "Rub": raise n'}, WORDED),
    ],
)
def test_refused_at_the_table(rules, parts, why):
    (error,) = check(source(rules, cards="counter pin 0..6 secret\ncounter n 0..6", **parts)).errors
    assert error.message.startswith("`pin` is secret") and why in error.message
    assert check(source(rules, cards="counter pin 0..6\ncounter n 0..6", **parts)).book
