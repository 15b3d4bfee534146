"""Items, wounds, threat, what is set aside and picked numbers, by both games' rules, from a page and from a card."""

from types import SimpleNamespace

import pytest

from bookc.compiler.confirm import causes
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from bookc.runtime.games.aftermath import campaign
from tests.runtime.table.dealing import Fated, deal, set_threat
from tests.runtime.table.either_game import Room, block, source
from tests.runtime.table.test_hands import CARDS, DICE, GAMES, STOCK, doing, got, held, on_both, room_with, spelt
from tests.runtime.table.vocabulary import ON_A_CARD, exercises_each

SHOW = {DICE: "ann rolls a green die", CARDS: "ann plays a green card"}
NEST = """
    figure nest "Nest"
    item cap "Cap"
      slot head
      repair 3
    """

READINGS = {
    "value items": ("gain ring\nset got to 10 * items of everyone at ann + packed items of ann", 21),
    "query kept": ("gain ring\nif ann has ring packed and not ann has ring equipped: set got to 1", 1),
    "effect give one": (
        "gain ring\nplace crow at ann\ncrow steals a packed item from ann\n"
        "if crow has ring: crow gives an item to bob\nset got to 10 * items of bob + items of crow",
        10,
    ),
    "effect set aside": ("SHOW\nset the ONE aside\nset the ONE aside\nset got to the number of MANY set aside", 1),
    "value how many aside": (
        "SHOW\nset the ONE aside\n"
        "set got to 10 * the number of green MANY set aside + the number of red MANY set aside",
        10,
    ),
    "value last aside": ("SHOW\nset the ONE aside\nset got to the last ONE set aside", 2),
    "query like one aside": (
        "SHOW\nif not same color as a ONE set aside: set the ONE aside\n"
        "if same color as the last ONE set aside: set got to 3",
        3,
    ),
    "effect discard aside": (
        "SHOW\nset the ONE aside\ndiscard the MANY set aside\nset got to the number of MANY set aside",
        0,
    ),
    "effect pick number": ("bob picks a number up to 0 - 3\nset got to the number picked", 0),
    "value number picked": ("pick a number up to MANY of ann\nset got to the number picked", 3),
}


@exercises_each(on_both(READINGS))
def test_what_is_read(term, case):
    rules = DICE if term.endswith(ON_A_CARD) else CARDS
    room = doing(rules, term, case[0].replace("SHOW", SHOW[rules]))
    Fated(room.engine.table, own_roll=[2])
    room.do("Do")
    while room.engine.question.id != "action":
        room.do(room.offered[1 if room.engine.question.id == "item" else -1])
    assert got(room) == case[1]


@pytest.mark.parametrize("rules", GAMES)
def test_what_is_set_aside_is_saved_and_goes_back_with_the_page(rules):
    verb = "rolls" if rules == DICE else "plays"
    page = f'on action "Do" repeat\n  ann {verb} a ONE\n  set the ONE aside\non action "Go": turn to room'
    room = Room(rules, spelt(rules, page)).do("Do")._to_an_action().agrees()
    assert len(room.engine.view()["aside"]) == 1
    assert room.do("Go", "End turn")._to_an_action().engine.view()["aside"] == []


def test_a_picked_number_is_no_previous_card():
    body = "ann plays a green card\npick a number up to 9\nann plays a red card\nset got to the previous card"
    assert got(doing(CARDS, "", body).do("Do", "7", "red 1")) == 2


@exercises_each(on_both({"event wound": None}))
def test_any_wound_is_heard_once(term, case):
    rule = """
        on wound bob: raise got
        on action "Prick" repeat: bob takes 2 wounds
        on action "Miss" repeat: ann takes 1 wound
        on action "Strike" repeat
          bob heals 2
          attack bob strength 9
        """
    for rules in GAMES:
        room = room_with(rules, term, rule)
        assert [got(room.do(action)) for action in ("Prick", "Miss", "Strike")] == [-8, -8, -7]


def test_a_figure_hears_only_of_its_own_wounds():
    cards = "counter got -9..9\nfigure crow\n  life 3\n  on wound: raise got"
    body = "place crow at pit\ncrow takes 1 wound\nann takes 1 wound"
    assert got(Room.doing(CARDS, "", body, cards).agrees()) == -8


@exercises_each(on_both({"event threat placed": None}))
def test_each_threat_is_heard_whether_drawn_or_added(term, case):
    for rules, threat in ((DICE, "threat"), (CARDS, "black 3")):
        rule = f'on threat placed: raise got by {"3" if rules == DICE else "the card"}\non action "Do": add 2 threat'
        room = room_with(rules, term, rule)
        table, before = room.engine.table, got(room)
        set_threat(table)
        Fated(table, threat=[threat] * 2)
        assert got(room.do("Do")) == before + 6
        set_threat(table)
        plain = ["blue"] * 4 if rules == DICE else ["blue 1", "blue 1", "blue 2", "blue 2"]
        Fated(table, die=[threat, *plain], card=[threat, *plain])
        assert got(room.do("End turn")._to_an_action()) == before + 9


@exercises_each(on_both({"event clarity roll": None}))
def test_a_clarity_roll_is_read_and_altered(term, case):
    room = room_with(DICE, term, "on clarity roll by bob\n  set got to the total\n  fail the test")
    clarity = room["Bob"]["clarity"]
    Fated(room.engine.table, die=["white", *["blue"] * 4], own_roll=[5])
    room.do("End turn")._to_an_action()
    assert (got(room), room["Bob"]["clarity"]) == (5, clarity)


@exercises_each(on_both(dict.fromkeys(("value first card", "query like the first"))))
def test_the_opening_card_is_known_whatever_is_added(term, case):
    rule = """
        on action "Do"
          test strength 9
            pass: > Yes.
        on roll
          bob may play a card if same color as the first card
          set got to 10 * the first card + the card
        """
    room = room_with(CARDS, term, rule)
    deal(room.engine.table, 1, "red 2", "blue 3")
    room.do("Do", "red 1", "Add red 3")
    assert room.offered == ("red 2", "Play no card") and got(room.do("red 2")) == 12


@pytest.mark.parametrize(
    ("move", "end"),
    [
        ("move crow 4 toward ann until bob", "lane"),
        ("move crow 4 toward ann until it meets everyone not within 1 of lane", "hall"),
        ("move crow 4 along pit, hall until crow", "hall"),
        ("move crow to yard\nmove crow 3 away from ann until everyone", "lane"),
    ],
)
def test_a_move_stops_where_it_meets_someone(move, end):
    room = Room.doing(DICE, "", f"move bob to lane\nplace crow at pit\n{move}", STOCK)
    assert room.agrees().at("Crow") == end


@exercises_each(
    {
        "effect break items": ("break the items of nest", ["cap"]),
        "effect break items on a card": ("break items of nest", ["cap"]),
        "effect break": ("break cap", ["cap"]),
        "effect break on a card": ("break random_item of nest", ["cap"]),
        "effect banish": ("banish cap", []),
    }
)
def test_an_item_is_broken_or_banished_whoever_holds_it(term, case):
    rob = "place nest at pit\nann gains cap\nnest steals the item with the highest repair from ann"
    action, on_a_card = f'on action "Do"\n{block(case[0])}', term.endswith(ON_A_CARD)
    room = Room(CARDS, f'on action "Rob"\n{block(rob)}\n' + action * (not on_a_card), NEST, charm=action * on_a_card)
    assert held(room.do("Rob", "Equip it"), "Nest") == ["cap"]
    broken = room.do("Do").agrees().engine.view()["broken"]
    assert (held(room, "Nest"), [each["card"] for each in broken]) == ([], case[1])


@pytest.mark.parametrize(("rules", "end", "taken"), [(DICE, "highest", "sling"), (CARDS, "lowest", "charm")])
def test_an_item_is_stolen_by_its_range(rules, end, taken):
    body = f"place crow at pit\ngain sling\ncrow steals the item with the {end} range from ann"
    room = Room.doing(rules, "", body, block(STOCK, 0) + "\nitem sling\n  range 2", answers=["Equip it"])
    assert held(room, "Crow") == [taken]


def test_a_stolen_starting_item_that_breaks_is_not_doubled():
    body = "place nest at pit\nnest steals an item from ann\nbreak items of nest"
    room = Room(CARDS, f'on action "Do"\n{block(body)}', NEST, charm="repair 1").do("Do")
    state = room.engine.table.state
    assert [each.card for each in state.broken] == ["charm"]
    campaign.put_away(room.engine.table)
    assert (state.broken, state.stores) == ([], [])


def test_a_border_that_stays_as_it_was_is_not_announced():
    body = "set border hall yard to open\nset border hall yard to wall\nset border hall yard to wall"
    room = Room.doing(DICE, "", body).agrees()
    assert (room.text.count("is now open"), room.text.count("is now wall")) == (0, 1)


MISSPELT = {
    "set got to the highest threat card": "after `highest`, but found `threat`",
    "set got to any number up to clarity": "after `number`, but found `up`",
    "if drew a threat die: > So.": "after `a`, but found `threat`",
    "if same color as the next card: > So.": "after `the`, but found `next`",
    "choose\n  use offer": "Put it under an `option`",
}
MISPLACED = {
    "set the card aside": "can't do anything here",
    "roll the white die\nset the die aside": "players hold no dice",
    "set got to the number picked": "It belongs after `picks a number`",
    "pick a number up to 3\nset got to the card": "a number has come between",
    "crow steals an equipped packed item from ann": "no item is both",
    "crow steals the item with the highest repair from ann": "no item has a `repair`",
    "if ann has mark equipped: > So.": "`mark` is never equipped",
}
OF_NOBODY = {
    "set got to random_item of yard": "write `items of everyone at yard`",
    "set got to cards of yard": "write `each who in everyone at yard`",
    "if crow at yard: > So.": "counts on the figure `crow`",
}


def said(page):
    text = source(CARDS, page, block(STOCK, 0) + "\nrule offer\n  > Well?")
    found = compile_sources([from_text("story.book", text)], effort=0).diagnostics
    return " ".join(f"{each.message} | {each.help}" for each in found)


@pytest.mark.parametrize("slips", [MISSPELT, MISPLACED, OF_NOBODY, {"set got to the first card": "no roll here"}])
def test_a_slip_is_named(slips):
    text = said("\n".join(f'on action "Do {number}"\n{block(line)}' for number, line in enumerate(slips)))
    assert [message for message in slips.values() if message not in text] == [] and "like prose" not in text


def test_a_wound_that_wounds_again_is_a_cycle():
    assert "sets itself off until someone is defeated" in said("on wound characters: target takes 1 wound")


def test_a_figure_is_not_said_to_be_a_card_that_no_game_got():
    wants = [SimpleNamespace(name=name, sign=1) for name in ("crow", "ring")]
    explorer = SimpleNamespace(book=doing(CARDS, "", "stop").engine.book, archive=SimpleNamespace(holding=lambda _: []))
    stage = SimpleNamespace(route=SimpleNamespace(wants=wants))
    assert list(causes._shortages(explorer, stage, [])) == ["no game got `ring`"]
