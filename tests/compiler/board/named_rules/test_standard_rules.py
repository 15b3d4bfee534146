"""Each standard rule, on both games' engines."""

import pytest

from bookc.compiler.board.dialect import dialect_of
from bookc.compiler.board.named_rules.rules import standard_rules, standard_source
from bookc.dsl.formatting.layout import formatted
from bookc.runtime.registry import GAMES
from tests.runtime.table.either_game import Room
from tests.support import ROOT

pytestmark = pytest.mark.parametrize("rules", GAMES)

GRAN = 'figure gran "Gran"\n  ally\n  life 2\n  defense 1'


def turns(room, count=1):
    for _ in range(count):
        if room.engine.question:
            room.do("End turn")._to_an_action()
    return room


def test_all_are_tested_here_documented_and_canonical(rules):
    assert all(
        any(name.startswith(f"test_{rule}_") for name in globals()) for rule in standard_rules(dialect_of(rules))
    )
    manual = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
    assert all(f"`{rule.shown}`" in manual for rule in standard_rules(dialect_of(rules)).values())
    assert formatted("standard.book", standard_source(), dialect_of(rules)) == standard_source()


def test_escort_walks_while_someone_is_near_and_arrives(rules):
    page = 'use escort gran along hall, well\n  when arrived: > Home.\non action "Follow" repeat: move active to gran'
    room = Room(rules, page, GRAN)
    assert [turns(room).at("Gran") for _ in range(3)] == ["yard", "lane", "lane"]
    assert "Home." not in room.text
    assert (turns(room.do("Follow")).at("Gran"), "Home." in room.agrees().text) == ("well", True)


def test_escort_falls(rules):
    page = 'use escort gran along yard, well speed 2\n  when fallen: > Down.\non action "Hurt": gran takes 2 wounds'
    assert "Down." in Room(rules, page, GRAN).do("Hurt").agrees().text


def test_patrol_goes_round_and_stops_at_whoever_it_sees(rules):
    page = """
        use patrol gran along pit, lane sight 1
          when spotted: intruder takes 1 wound
        on action "Creep": move bob to yard
    """
    room = Room(rules, page, GRAN)
    assert [turns(room).at("Gran") for _ in range(4)] == ["well", "lane", "well", "pit"]
    assert (turns(room.do("Creep"), 3).at("Gran"), room.agrees().wounds("Ann", "Bob")) == ("lane", [0, 1])


def test_spread_takes_a_space_a_turn_and_catches_those_in_it(rules):
    page = "use spread fire from yard\n  when caught: active takes 1 wound\n  when reached: > Crackle."
    room = Room(rules, page, "token fire").do("End turn", "hall")._to_an_action()
    assert room.wounds("Ann", "Bob") == [0, 0]
    burning = {token["space"] for token in turns(room).engine.view()["tokens"]}
    assert (burning, room.agrees().wounds("Ann", "Bob")) == ({"room.hall", "room.yard", "room.lane"}, [0, 1])


def test_countdown_runs_out_once(rules):
    room = turns(Room(rules, 'use countdown fuse from 2\n  when over: > Bang.\non action "Look": > {fuse} left.'))
    assert ("1 left." in room.do("Look").text, "Bang." in room.text) == (True, False)
    assert turns(room, 3).agrees().text.count("Bang.") == 1


def test_push_moves_the_thing_with_the_pusher_and_costs(rules):
    page = 'counter puff 0..2 starts 2\nuse push box from hall to lane by "Heave" paying 1 puff\n  when there: > Click.'
    room = Room(rules, page, "token box").do("Heave")
    assert (room.at("box", "Ann", "Bob"), "Click." in room.text) == ("yard yard hall", False)
    assert ("Click." in room.do("Heave", "lane").agrees().text, "Heave" in room.offered) == (True, False)


def test_phases_come_once_each_as_life_falls(rules):
    page = """
        use phases of ogre at life 3 and 1
          when second: > Angry.
          when third: > Desperate.
        on action "Jab" repeat: ogre takes 1 wound
    """
    ogre = 'enemy ogre "Ogre"\n  life 5\n  defense 1\n  action ACTS "Glare": speed 0'
    room = Room(rules, page, ogre, start="encounter ogre")
    said = [(turns(room.do("Jab")).text.count("Angry."), room.text.count("Desperate.")) for _ in range(5)]
    assert said == [(0, 0), (1, 0), (1, 0), (1, 1), (1, 1)]
