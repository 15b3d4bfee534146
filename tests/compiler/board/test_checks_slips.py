"""Slips that need no search, each with the sound books that look like it."""

import itertools
import random
from fractions import Fraction

import pytest

from bookc.compiler.board.analysis.supply import Supply
from bookc.compiler.board.analysis.survey import Survey
from bookc.compiler.board.checks.long_odds import chance_of_totals
from bookc.compiler.board.dialect import dialect_of
from bookc.compiler.board.game_compiler import compiler_for
from bookc.compiler.board.typecheck.lower import lower_board
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.parser import parse
from bookc.runtime.session.engine import Engine
from tests.compiler.board.near_misses import (
    RAT,
    Fault,
    aftermath,
    assert_found_and_mended,
    comanauts,
    each_fault,
    edited,
)
from tests.support import check, compiled, source_of

START = "  entry start\n"
VERMIN = RAT + "  tags vermin\n"
WREN = RAT.replace("rat", "wren") + "  tags flier\n"
BEASTS = VERMIN + WREN
FIGHT = "on nest: encounter rat, wren\n"
YARD = "page yard\n  entry start: end win\n"
LOFT = "page loft\n  entry start: end win\n"
OTHER_MAP = (
    "page yard\n  map\n    | a\n    space a lawn: start, enemies\n  entry start: encounter wren\n  on threat: end win\n"
)
DIZZY = "status dizzy\n  removal agility 2\n"
LANDING = "page landing\n  in attic\n  entry start: turn to hall\n"


def on_arrival(*lines):
    return START, START + "".join(f"    {line}\n" for line in lines)


def with_cards(text):
    return "page hall\n", f"{text}\npage hall\n"


def misplaced(line, *mends, says="`pantry` is a space", game=aftermath):
    book = game(f"{line}\non reach floor: encounter rat", RAT if game is aftermath else RAT.replace("1..3", "1..6"))
    return Fault("type-mismatch", book, line.split("\n")[-1].strip()[:6], says, list(mends))


def empty(line, *mends, says="no card fits `vermin with flier`"):
    book = aftermath(FIGHT + line, BEASTS)
    return Fault("empty-group", book, "", says, list(mends) or [("tags vermin", "tags vermin, flier")])


def ungiven(line, cards, *mends, says="`key`, but nothing ever gives it", game=aftermath):
    return Fault("never-given", game(line, cards), "", says, list(mends))


def cycle(lines, cards, arrival, *mends, says="for ever"):
    return Fault("trigger-cycle", edited(aftermath(lines, cards), on_arrival(*arrival)), "on ", says, list(mends))


def lap(lines, cards, *mends, says="gives insight on every lap"):
    return Fault("endless-insight", comanauts(lines, cards), "", says, list(mends))


def long_odds(lines, *mends, cards="", says="once in 1,296 tries", game=aftermath, on="roll"):
    return Fault("long-odds", game(lines, cards), on, says, list(mends))


def lucky(outcome, otherwise="> It holds."):
    return f'on action "Try" repeat\n  roll 4d6\n    24: {outcome}\n    4..23: {otherwise}\n'


LIKELIER = [("24:", "23..24:"), ("4..23", "4..22")]

GROUPS = {
    "a space whose turn starts": misplaced("on turn start pantry: raise food", ("start pantry", "start at pantry")),
    "a space that hits": misplaced("on hit by pantry: raise food", ("by pantry", "by enemies at pantry")),
    "a space that is gained": misplaced("on gain pantry: raise food", ("gain pantry", "gain at pantry")),
    "a space that is moved": misplaced(
        "on nest: move pantry to porch",
        ("move pantry", "move everyone at pantry"),
        ("move pantry to porch", "pantry takes 1 wound"),
    ),
    "a space that is removed": misplaced("on nest: remove pantry", ("remove pantry", "remove rat at pantry")),
    "a space that is counted": misplaced("on nest if any pantry: raise food", ("any pantry", "any pantry with rat")),
    "a space with a bonus": misplaced("bonus +1 melee for pantry", ("for pantry", "for everyone at pantry")),
    "a space that takes a test": misplaced(
        "on nest\n  test agility 2 by pantry\n    pass: raise food", ("by pantry", "by everyone at pantry")
    )._replace(on="test"),
    "a suspicious space": misplaced(
        "on turn end if pantry is suspicious: add 1 threat", ("if pantry", "if avatars at pantry"), game=comanauts
    ),
    "a picked space that is moved": misplaced(
        "on nest\n  pick spot from spaces\n    move spot to porch",
        ("spot to porch", "rat to spot"),
        ("from spaces", "from enemies"),
        says="`spot` is a space",
    ),
    "an enemy whose turn starts": misplaced("on turn start rat: raise food", ("turn start", "act"), says="an enemy"),
    "an empty group in an event": empty(
        "on defeat vermin with flier: end win",
        ("tags vermin", "tags vermin, flier"),
        ("with flier", "with wren"),
        ("with flier", "without flier"),
        ("with flier", "at flier"),
        [with_cards("item kite\n  tags flier"), on_arrival("gain kite")],
    ),
    "in an effect": empty("on turn end: vermin with flier takes 1 wound"),
    "in a condition": empty("on turn end if no vermin with flier: end win"),
    "in a value": empty("on turn end: raise food by count vermin with flier"),
    "in a standing rule": empty("forbid move for vermin with flier"),
    "in prose": empty("on turn end: > {if any vermin with flier: Wings.}"),
    "in a pick": empty("on turn end\n  pick one from vermin with flier\n    one takes 1 wound"),
    "in `has`": empty("on turn end if rat has flier: end win", says="no card fits both `rat` and `flier`"),
    "without its own tag": empty(
        "on hit rat without vermin: end win", ("rat without", "enemies without"), says="no card"
    ),
    "in two places": empty(
        "on turn end: rat at floor at porch takes 1 wound",
        ("at porch", "not at porch"),
        ("at porch", "at wren"),
        says="rule each",
    ),
    "an enemy that is never encountered": Fault(
        "never-encountered",
        aftermath("on nest: encounter rat\non turn end if any wren: move wren to porch", BEASTS),
        "on turn end",
        "`wren`, but none is ever encountered",
        [
            ("encounter rat", "encounter 1 random flier"),
            [("encounter rat", "encounter card"), with_cards("encounter flock\n  setup\n    encounter wren")],
            ("  draft\n", "  draft\n  on nest: encounter wren\n"),
        ],
    ),
    "an enemy of another page": Fault(
        "never-encountered",
        aftermath("on nest: encounter rat\non hit flier: raise food\non exit pantry: turn to yard", BEASTS + OTHER_MAP),
        "on hit",
        "on this page",
        [("encounter rat", "encounter the hunt"), ("hit flier", "hit vermin")],
    ),
    "a key in a condition": ungiven(
        "on nest if active has key: end win",
        "item key\n" + RAT,
        on_arrival("gain key"),
        on_arrival("gain random_item"),
        ("c pantry", "c pantry: scavenge"),
        with_cards("character pip\n  starts with key"),
        [("  life 1\n", "  life 1\n  loot key\n"), on_arrival("encounter rat")],
        [with_cards("discovery map_room\n  gives key"), on_arrival("discover map_room")],
    ),
    "a key as a cost": ungiven('on action "Unlock" costs 1 key: end win', "item key", on_arrival("active gains key")),
    "a quest item as a cost": ungiven(
        'on action "Unlock" costs 1 key: end win', "item key\n  quest", on_arrival("gain key")
    ),
    "a key that only an absent enemy drops": ungiven(
        "on nest if has key: end win", "item key\n" + RAT + "  loot key\n", on_arrival("encounter rat")
    ),
    "a key that is no prize": Fault(
        "never-given",
        edited(
            aftermath("on nest if has key: end win", "item key"),
            ("c pantry", "c pantry: scavenge"),
            ("  draft\n", "  draft\n  prizes: food\n"),
        ),
        "on nest",
        "`key`",
        [("prizes: food", "prizes: food, key"), ("prizes: food", "prizes: broken_item")],
    ),
    "a key that no search finds": ungiven(
        "on turn end if any avatars with key: end win",
        "item key",
        [("c pantry", "c pantry: search"), (START, "  search: key\n" + START)],
        game=comanauts,
    ),
    "a status": ungiven(
        "on gain dizzy: end loss",
        DIZZY,
        on_arrival("active becomes dizzy"),
        ("  draft\n", "  draft\n  setting defeat_status dizzy\n"),
        says="`dizzy`",
    ),
    "a tag": ungiven(
        "on nest if active has lit: end win", "item lamp\n  tags lit", on_arrival("gain lamp"), says="fits `lit`"
    ),
}

CYCLES = {
    "a card and a page": cycle(
        "on lose dizzy: active becomes dizzy",
        DIZZY + "  on gain this: bearer loses dizzy",
        ["active becomes dizzy"],
        ("lose dizzy:", "lose dizzy once per turn:"),
        ("lose dizzy:", "lose dizzy optional:"),
        ("lose dizzy:", "lose dizzy costs 1 food:"),
        ("lose dizzy:", "lose dizzy by active at pantry:"),
        ("on gain this", "on turn end"),
        (
            "lose dizzy: active becomes dizzy",
            "lose dizzy if not again\n    set again\n    active becomes dizzy\n  flag again",
        ),
        (
            "lose dizzy: active becomes dizzy",
            "lose dizzy\n    roll 1d6\n      1: active becomes dizzy\n      2..6: > Calm.",
        ),
    ),
    "three cards and an entry": cycle(
        "on lose dizzy: read relapse",
        DIZZY + "  on gain this: gain sore\nstatus sore\n  negative\n  on gain this\n    lose dizzy\n    lose this\n"
        "entry relapse: active becomes dizzy",
        ["active becomes dizzy"],
        ("    lose this\n", ""),
    ),
    "a `before` trigger": cycle(
        "on before gain sore: active becomes dizzy\non gain dizzy\n  lose dizzy\n  lose sore\n  gain sore",
        DIZZY + "status sore\n  negative",
        ["gain sore"],
        ("on gain dizzy", "on before gain dizzy"),
        ("    lose dizzy\n", ""),
    ),
    "two moves": cycle(
        "on move at floor: move target to pantry\non move at pantry: move target to floor",
        "",
        ["move active to floor"],
        ("target to floor", "target to porch"),
        ("target to floor", "target to pantry"),
        ("move target to floor", "move target to floor\n  on before move at floor: cancel"),
    ),
    "a condition that stays true": cycle(
        "flag cursed\non lose dizzy if cursed: active becomes dizzy\non gain dizzy: lose dizzy",
        DIZZY,
        ["set cursed", "active becomes dizzy"],
        ("gain dizzy:", "gain dizzy if not cursed:"),
        ("gain dizzy: lose dizzy", "gain dizzy\n    lose dizzy\n    clear cursed"),
    ),
    "a token that breeds": cycle(
        "on gain crumb: gain crumb", "token crumb", ["gain crumb"], ("token crumb", "item crumb")
    ),
    "a token that asks for another first": cycle(
        "", "token crumb\n  on before gain this: gain this", ["gain crumb"], ("token crumb", "item crumb")
    ),
    "an attack": cycle(
        "on attack rat: attack rat strength 1",
        RAT,
        ["encounter rat", "attack rat strength 1"],
        (": attack rat", ": attack active"),
        says="until someone is defeated",
    ),
}

WALL = ("space c pantry\n", "space c pantry\n    border floor pantry: locked door\n")
SQUARE = [("| a b c\n", "| a b c\n    | d d d\n"), ("    space c", "    space d passage\n    space c")]
UNLOCK = 'on action "Unlock" at floor: set border floor pantry to open\non exit pantry: end win\n'
MAPS = {
    "an exit on the start": Fault(
        "exit-on-start",
        aftermath("on exit porch\n  > Out.\n  turn to yard", YARD),
        "on exit",
        "`porch`, where they start",
        [
            ("exit porch", "exit pantry"),
            ("on exit porch", "flag fed\n  on reach pantry: set fed\n  on exit porch if fed"),
            ("on exit porch", "on exit pantry: end win\n  on exit porch"),
            ("entry start: end win", "entry start: turn to hall"),
            ("    turn to yard", "    test agility 3\n      pass: turn to yard"),
            on_arrival("move everyone to pantry"),
        ],
    ),
    "a win on reaching the start": Fault(
        "exit-on-start", aftermath("on reach porch: end win"), "on reach", "skip", [("reach porch", "reach floor")]
    ),
    "a door with a way round": Fault(
        "needless-door",
        edited(aftermath(UNLOCK), WALL, *SQUARE),
        "border floor pantry",
        "through `passage` to `pantry`",
        [
            ("locked door\n", "locked door\n    border passage pantry: wall\n"),
            ("locked door\n", "locked door\n    border passage pantry: red\n"),
            (START, START + "  on reach passage: active takes 1 wound\n"),
            (START, START + "  on turn end: everyone at passage takes 1 wound\n"),
            on_arrival("set border passage pantry to wall"),
            ("at floor", "at pantry"),
            ("exit pantry", "exit pantry if border floor pantry is open"),
        ],
    ),
    "a gap that is bridged": Fault(
        "needless-door",
        edited(aftermath(UNLOCK), WALL, *SQUARE, ("locked door", "gap")),
        "border floor pantry",
        "this gap",
        [
            [
                ("| a b c\n    | d d d\n", "| a b c\n    | d . h\n    | e f g\n"),
                ("    space c", "".join(f"    space {each} step_{each}\n" for each in "efgh") + "    space c"),
            ]
        ],
    ),
    "two turns on one space": Fault(
        "second-destination",
        aftermath("on reach pantry: turn to yard\non reach pantry\n  turn to loft", YARD + LOFT),
        "turn to loft",
        "never takes the party to `loft`",
        [
            ("pantry: turn", "floor: turn"),
            ("pantry: turn", "pantry optional: turn"),
            ("pantry: turn", "pantry if food > 2: turn"),
            ("pantry: turn to yard", "pantry\n    test agility 3\n      fail: turn to yard"),
            ("reach pantry\n", "reach pantry repeat\n"),
        ],
    ),
    "every arm turns": Fault(
        "second-destination",
        aftermath(
            "on nest\n  if food > 2: turn to yard\n  else: read fall\non nest at floor: turn to loft",
            YARD + LOFT + "entry fall: turn to yard",
        ),
        "on nest at",
        "`loft`",
        [
            ("fall: turn to yard", "fall: > Ow."),
            ("on nest at", "on before nest at"),
            ("on nest\n", "on nest at porch\n"),
        ],
    ),
    "an exit on a trapdoor": Fault(
        "second-destination",
        aftermath("on exit pantry: turn to loft\non reach pantry repeat: turn to yard", YARD + LOFT),
        "on exit",
        "`loft`",
        [(" repeat", "")],
    ),
}

ROUND = "on exit pantry: turn to landing\n"
LAPS = {
    "a token that comes back": lap(
        ROUND + "on insight floor: gain insight",
        LANDING,
        ("insight floor", "insight floor once per game"),
        ("insight floor", "insight floor once per comazone"),
        ("exit pantry", "exit pantry once per game"),
        ("turn to hall", "turn to nexus"),
        ("floor: gain insight", "floor\n    gain insight\n    turn to nexus"),
    ),
    "a flag that the visit resets": lap(
        ROUND + "flag mused lasts visit\non reach floor if not mused\n  set mused\n  gain insight",
        LANDING,
        ("lasts visit", "lasts game"),
    ),
    "a page between": lap(
        ROUND,
        LANDING.replace(": turn", "\n    read dream\n    turn") + "entry dream: reveal clue",
        ("dream: reveal clue", "dream\n  if first time: reveal clue"),
        ("dream: reveal clue", "dream\n  if not first time: stop\n  reveal clue"),
        says="gives a clue on every lap",
    ),
    "a page that turns to itself": lap(
        "on exit pantry\n  gain insight\n  turn to hall", "", ("    turn to hall", "    lose insight\n    turn to hall")
    ),
    "entries that loop": lap(
        "on reach floor once per game: goto muse\nentry muse\n  choose\n"
        '    option "Again"\n      gain insight\n      goto muse\n    option "Enough"',
        "",
        ('"Again"', '"Again" once per visit'),
        ("        goto muse\n", ""),
    ),
    "the Nexus, with no map on the way": Fault(
        "endless-insight",
        edited(
            comanauts(
                cards="page door\n  in attic\n  entry start\n    gain insight\n    choose\n"
                '      option "In": turn to hall\n      option "Back": turn to nexus'
            ),
            ("start hall", "start door"),
        ),
        "gain insight",
        "every lap",
        [("turn to nexus", "end loss")],
    ),
}

ODDS = {
    "a win": long_odds(
        lucky("end win"), LIKELIER, (START, START + "  on exit pantry: end win\n"), ("24: end win", "24: raise food")
    ),
    "a page, with a way back": long_odds(
        lucky("turn to yard") + "on exit pantry: turn to lane",
        LIKELIER,
        ("start: turn to hall", "start: turn to yard"),
        cards=YARD + "page lane\n  entry start: turn to hall",
    ),
    "a flag": long_odds(
        "flag sprung\n" + lucky("set sprung") + "on exit pantry if sprung: end win",
        LIKELIER,
        ("if sprung", "if sprung or food > 5"),
        ("if sprung", "if not sprung"),
    ),
    "a counter": long_odds(
        "counter pins 0..3\n" + lucky("raise pins") + "on exit pantry if pins >= 2: end win", ("0..3", "0..3 starts 2")
    ),
    "a card": long_odds(
        lucky("gain key") + "on exit pantry if active has key: end win",
        ("c pantry", "c pantry: scavenge"),
        cards="item key",
    ),
    "a door": long_odds(lucky("set border floor pantry to open") + "on exit pantry: end win", LIKELIER)._replace(
        book=edited(aftermath(lucky("set border floor pantry to open") + "on exit pantry: end win"), WALL)
    ),
    "what follows the roll": long_odds(lucky("> Click.", "stop") + "  end win", (": stop", ": > Nearly.")),
    "two totals that add up to enough": long_odds(
        lucky("end win").replace("    4..23", "    4: raise food\n    5..23"), ("4: raise food", "4: end win")
    ),
    "a demon": long_odds(lucky("encounter demon moth") + "on exit pantry: turn to nexus", LIKELIER, game=comanauts),
    "a test of dice": long_odds(
        'on action "Heave" repeat\n  test strength 30\n    pass: encounter demon moth',
        ("strength 30", "strength 20"),
        with_cards("avatar stoker\n  bonus +2 strength"),
        game=comanauts,
        on="test",
        says="best-equipped",
    ),
    "a test of cards with no `pass`": long_odds(
        'on action "Heave" repeat\n  test strength 17\n    fail: stop\n  end win',
        ("strength 17", "strength 12"),
        with_cards("character ash\n  bonus +3 strength"),
        on="test",
        says="best-equipped",
    ),
}


@each_fault(GROUPS | CYCLES | MAPS | LAPS | ODDS)
def test_fault_and_near_misses(fault):
    assert_found_and_mended(fault)
    assert check(fault.book).book is not None


def goes_round(text):
    game = Engine(compiled(text), players=1, seed=1)
    for _ in range(12):
        if game.question:
            game.answer(game.question.answers[0])
    return game.stuck is not None and game.stuck.reason == "loop"


def test_the_engine_goes_round_where_a_cycle_is_reported(monkeypatch):
    monkeypatch.setattr("bookc.runtime.table.state.table.MOST_STEPS_UNASKED", 500)
    for name, fault in CYCLES.items():
        mend = fault.mends[0]
        assert goes_round(fault.book), name
        assert not goes_round(edited(fault.book, mend)), name


def test_the_chance_of_a_roll_is_exact():
    chooser = random.Random(1)
    for _ in range(20):
        dice, sides = chooser.randint(1, 4), chooser.randint(1, 6)
        low, high = sorted(chooser.randint(dice, dice * sides) for _ in range(2))
        hits = sum(low <= sum(faces) <= high for faces in itertools.product(range(1, sides + 1), repeat=dice))
        assert chance_of_totals(dice, sides, low, high) == Fraction(hits, sides**dice)


def test_whether_a_card_can_be_given():
    cards = "item key\nitem box\n  on nest: gain key\nitem hat\n  on nest: gain pin\nitem pin\n  on nest: gain hat"
    file, _ = parse(source_of(aftermath("on nest: gain box", cards)), "top", dialect_of("aftermath"))
    draft = lower_board("aftermath", compiler_for("aftermath").builtins, [file], [], False).draft
    assert [card for card in draft.cards if card in Supply(Survey(draft)).cards] == ["key", "box"]


def proved(text):
    return [found.code for found in compile_sources([source_of(text)], confirm=False).diagnostics]


WALLED_IN = edited(aftermath("on exit pantry: turn to yard", YARD + "promise winnable"), WALL)
MISSION = """\
travel town
  | a b
  space a hall: start
  space b shed
mission errand
  main
  repeat
  at shed
page shed
  entry start: mission succeeds
"""


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (WALLED_IN, "walled-off"),
        (edited(aftermath("on exit pantry: travel", MISSION), WALL, on_arrival("choose mission")), "walled-off"),
        (aftermath("on defeat rat: raise food", RAT), "never-encountered"),
        (aftermath("on exit pantry if has key: end win", "item key").replace("end loss", "> Wind."), "never-given"),
    ],
    ids=["a page", "a mission", "an enemy", "a card"],
)
def test_one_mistake_earns_one_message_from_the_proof_too(text, code):
    assert proved(text) == [code]


def test_a_wall_that_is_allowed_hides_nothing():
    allowed = edited(WALLED_IN, ("  draft\n", '  draft\n  allow walled-off "For the sequel"\n'))
    assert proved(allowed) == ["dead-entry", "broken-promise"]
