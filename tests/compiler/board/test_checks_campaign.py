"""Comazones, insight, missions, discoveries and the size of a book."""

import subprocess
import sys

import pytest

from tests.compiler.board.near_misses import (
    Fault,
    aftermath,
    assert_found_and_mended,
    comanauts,
    each_fault,
    edited,
    setting,
)
from tests.support import check

CLUE = "  clue\n    > Dust.\n"
MOLE = 'demon mole\n  defense 4\n  action 1..6 "Dig": speed 1\n  ending\n    > Air.\n'
FINISHED = ("  draft\n", "")
BACK_TO_DRAFT = ('book "X"\n', 'book "X"\n  draft\n')
SMALL_COMANAUTS = edited(
    comanauts(cards="totem lamp\n" + "".join(f"avatar guest{number}\n" for number in range(12))),
    setting("nexus_size 1"),
    FINISHED,
    ("  demon moth\n", "  demon moth\n  totem lamp\n"),
    ("  ending\n", CLUE * 5 + "  ending\n"),
)
SMALL_AFTERMATH = edited(
    aftermath(cards="".join(f'character vole{n}\n  goal "Eat {n}." if food > {n}\n' for n in range(4))), FINISHED
)
TOWN = """\
book "X"
  rules aftermath
  start camp
  later games start camp
  draft
travel town
  | a b c
  space a home: start
  space b lane
  space c mill
mission errand
  main
  at mill
  allowance 3
entry move_on
  raise time by 3
  travel
page camp
  entry start
    choose mission
    travel
page home
  entry start: read move_on
page lane
  entry start
  on action "Walk on" repeat: read move_on
page mill
  entry start: mission succeeds
"""
WALK = '  on action "Walk on" repeat: read move_on\n'
DITHERING = """\
  on action "Rest" repeat: goto rest
  entry rest: goto climb
  entry climb
    test agility 4
      pass: read move_on
      fail: goto rest
"""
AT_MILL = "  at mill\n"


def insight(trigger, *mends, cards="", says="gives insight every time"):
    return Fault("endless-insight", comanauts(trigger, cards), "on ", says, list(mends))


FAULTS = {
    "no demon, even in a draft": Fault(
        "incomplete-comazone",
        comanauts(cards="comazone cellar\n  start hall"),
        "comazone cellar",
        "has no demon",
        [("comazone cellar\n", MOLE + "comazone cellar\n  demon mole\n")],
    ),
    "no totem": Fault(
        "incomplete-comazone",
        edited(SMALL_COMANAUTS, ("  totem lamp\n", "")),
        "comazone attic",
        "has no totem",
        [("  demon moth\n", "  demon moth\n  totem lamp\n"), BACK_TO_DRAFT],
    ),
    "four clues": Fault(
        "incomplete-comazone",
        edited(SMALL_COMANAUTS, (CLUE * 5, CLUE * 4)),
        "demon moth",
        "has 4 clues, but needs 5",
        [(CLUE * 4, CLUE * 5), ("nexus_size 1", "nexus_size 1\n  setting clues_per_demon 4"), BACK_TO_DRAFT],
    ),
    "six clues": Fault(
        "unfinished-demon",
        edited(SMALL_COMANAUTS, (CLUE * 5, CLUE * 6)),
        "clue",
        "never revealed",
        [(CLUE * 6, CLUE * 5)],
    ),
    "no ending": Fault(
        "unfinished-demon",
        edited(comanauts(), ("  ending\n", "  clue\n")),
        "demon moth",
        "nothing to read",
        [("  clue\n", "  ending\n")],
    ),
    "a demon with no comazone": Fault(
        "unfinished-demon",
        comanauts(cards=MOLE),
        "demon mole",
        "belongs to no comazone",
        [("demon mole\n", "comazone cellar\n  start hall\n  demon mole\ndemon mole\n")],
    ),
    "too few comazones": Fault(
        "too-few-cards",
        edited(SMALL_COMANAUTS, ("nexus_size 1", "nexus_size 2")),
        "book",
        "has 1 comazone, but needs 2",
        [("size 2", "size 1"), BACK_TO_DRAFT],
    ),
    "too few comazones for the last game": Fault(
        "too-few-cards",
        edited(SMALL_COMANAUTS, ("nexus_size 1", "nexus_size 1\n  setting campaign_target 2")),
        "book",
        "in the campaign's last game",
        [("target 2", "target 1")],
    ),
    "too few avatars": Fault(
        "too-few-cards",
        edited(SMALL_COMANAUTS, ("avatar guest11\n", "")),
        "book",
        "has 11 avatars, but needs 12",
        [("nexus_size 1", "nexus_size 1\n  setting reserve_avatars 1"), BACK_TO_DRAFT],
    ),
    "too few characters": Fault(
        "too-few-cards",
        SMALL_AFTERMATH.partition("character vole3")[0],
        "book",
        "has 3 characters, but needs 4",
        [("character vole2", 'character shrew\n  goal "Eat." if food > 9\ncharacter vole2'), BACK_TO_DRAFT],
    ),
    "too few goals": Fault(
        "too-few-cards",
        SMALL_AFTERMATH.partition('  goal "Eat 3."')[0],
        "book",
        "has 3 goals, but needs 4",
        [("  rules aftermath\n", "  rules aftermath\n  setting goal_target 3\n"), BACK_TO_DRAFT],
    ),
    "a repeating action": insight(
        'on action "Think" repeat: gain insight',
        (" repeat", ""),
        ("repeat", "once per comazone"),
        ("repeat:", "repeat if insight < 1:"),
        (": gain insight", "\n    gain insight\n    turn to nexus"),
        (": gain insight", '\n    choose\n      option "Hard" once: gain insight\n      option "Idly"'),
    ),
    "a guard that resets each turn": insight(
        "flag mused lasts turn\non turn start if not mused\n  set mused\n  raise insight", (" lasts turn", "")
    ),
    "a price that players can earn again": insight(
        'counter coins 0..3 starts 3\non action "Buy" costs 1 clarity repeat if coins > 0: gain insight',
        ("1 clarity", "1 coins"),
    ),
    "a clue through a shared entry": insight(
        "on turn end: read dream",
        ("dream: reveal clue", "dream\n  if first time: reveal clue"),
        cards="entry dream: reveal clue",
        says="gives a clue",
    ),
    "an exit that doesn't leave": insight(
        "on exit porch\n  gain insight\n  read leave",
        ("leave: active heals 1", "leave: turn to nexus"),
        cards="entry leave: active heals 1",
    ),
    "a token that is put back": Fault(
        "endless-insight",
        edited(
            comanauts("on insight floor repeat\n  gain insight\n  place insight at floor"),
            ("entry start", "entry start: place insight at floor"),
        ),
        "on insight",
        "again and again",
        [("\n    place insight at floor", "")],
    ),
    "an enemy that returns": insight(
        "on defeat usher: gain insight\non reach pantry: encounter usher",
        [("defeat usher", "defeat moth"), ("encounter usher", "encounter demon moth, usher")],
        cards='enemy usher\n  defense 3\n  action 1..6 "Shush": speed 1',
    ),
    "a discovery that only a card asks about": Fault(
        "never-discovered",
        aftermath("on nest: end win", "discovery seeds\nitem trowel\n  bonus +1 scavenge if has seeds"),
        "discovery seeds",
        "never discover `seeds`",
        [("nest: end win", "nest: discover seeds"), ("nest: end win", "nest: gain seeds")],
    ),
    "a discovery that the story tests": Fault(
        "never-set",
        aftermath("on nest if has seeds: end win", "discovery seeds"),
        "on nest",
        "nothing ever discovers it",
        [("entry start", "entry start: discover seeds")],
    ),
    "a location behind a wall": Fault(
        "walled-off",
        edited(TOWN, ("c mill\n", "c mill\n  border lane mill: wall\n")),
        "space c mill",
        "never travel to `mill`",
        [
            ("wall", "red"),
            (WALK, WALK + '  on action "Swim" repeat: turn to mill\n'),
            (AT_MILL, AT_MILL + "  fast travel 1\n"),
        ],
    ),
    "a mission off the map": Fault(
        "mission-off-map", edited(TOWN, ("at mill", "at camp")), "at camp", "on no travel map", [("at camp", "at lane")]
    ),
    "a long walk": Fault(
        "short-allowance",
        edited(TOWN, ("allowance 3", "allowance 2")),
        "allowance 2",
        "takes at least 3 time, but the allowance is 2",
        [
            ("allowance 2", "allowance 3"),
            ("at mill", "at lane"),
            ("  raise time by 3\n", ""),
            ("  raise time by 3\n", "  test agility 4\n    fail: raise time by 3\n"),
            (WALK, WALK + '  on action "Swim" repeat: turn to mill\n'),
            (WALK, WALK + '  on action "Nap": lower time\n'),
            (AT_MILL, AT_MILL + "  fast travel 2\n"),
            (AT_MILL, AT_MILL + "  setup\n    raise allowance\n"),
        ],
    ),
    "a way out of a loop": Fault(
        "short-allowance",
        edited(TOWN, ("allowance 3", "allowance 2"), (WALK, DITHERING)),
        "allowance 2",
        "at least 3 time",
        [("pass: read move_on", "pass: turn to mill")],
    ),
    "a toll on arrival and a late start": Fault(
        "short-allowance",
        edited(
            TOWN,
            ("allowance 3", "allowance 5"),
            setting("starting_time 1"),
            ("lane\n  entry start", "lane\n  entry start: raise time by 2"),
        ),
        "allowance 5",
        "at least 6 time",
        [("starting_time 1", "starting_time 0")],
    ),
}


@each_fault(FAULTS)
def test_fault_and_near_misses(fault):
    assert_found_and_mended(fault)


@pytest.mark.parametrize("use", ["on nest: end win", "on gain seeds: end win", "on nest: lose seeds"])
def test_an_ungranted_discovery_earns_one_message(use):
    assert [found.code for found in check(aftermath(use, "discovery seeds")).diagnostics] == ["never-discovered"]


def test_a_long_chain_of_entries_is_followed_to_its_end():
    chain = "".join(f"entry step{number}: goto step{number + 1}\n" for number in range(500)) + "entry step500: "
    farming = comanauts("on turn end: read step0", chain + "gain insight")
    walking = edited(TOWN, ("raise time by 3", "read step0")) + chain + "raise time by 4\n"
    assert [found.code for found in check(farming).diagnostics] == ["endless-insight"]
    assert [found.code for found in check(walking).diagnostics] == ["short-allowance"]


def test_a_board_check_can_be_allowed():
    book = aftermath(cards='status dizzy\n  allow no-removal "It is a curse"')
    assert check(book).diagnostics == ()


def test_the_catalog_loads_no_lowering_or_expansion():
    script = "import sys, bookc.compiler.catalog; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    board = {name.split(".")[3] for name in loaded if name.startswith("bookc.compiler.board.")}
    assert board == {"analysis", "checks", "draft"}
