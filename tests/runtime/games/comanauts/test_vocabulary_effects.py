"""Comanauts' effects, conditions, values, groups and forces, from a page and from an ordinary card."""

import pytest

from tests.runtime.bots.soak import assert_the_narrator_agrees
from tests.runtime.games.comanauts.harness import CORRIDOR, at, block, dream, held, seat
from tests.runtime.table.vocabulary import ON_A_CARD, exercises, exercises_each

SCENE = """
    encounter 2 rat
    place fire at yard
    move bob to lane
    bob takes 1 wound
    bob gains 2 clarity
    bob becomes dizzy
    bob becomes suspicious
"""
"""Ann is in the hall, then come a fire, Bob and two rats, a space apart."""
KNIFE = "item knife\n  tags weapon\n  slot hand\n"


def scene(body, on_a_card=False, cards="", **parts):
    """Ann has a knife, and the action that holds `body` is the page's or the knife's."""
    action = f'on action "Do" repeat\n{block(body)}'
    page, knife = ("", KNIFE + block(action)) if on_a_card else (action, KNIFE)
    return seat(page, f"{knife}\n{cards}", start=SCENE, ann="starts with knife", **parts)


def in_both_places(cases):
    return {term + place: case for term, case in cases.items() for place in ("", ON_A_CARD)}


def reads(game, text):
    return game.times_read(text)


EFFECTS = {
    "effect gain": ("gain 3 clarity", [], lambda game: (game.ann.clarity, game.bob.clarity), (3, 2)),
    "effect lose": ("lose 1 life\nlose knife", [], lambda game: (game.life(game.ann), held(game.ann)), (2, [])),
    "effect gains": ("bob gains rope", ["Equip it"], lambda game: held(game.bob), ["dizzy", "rope"]),
    "effect loses": ("everyone loses 1 clarity", [], lambda game: (game.ann.clarity, game.bob.clarity), (0, 1)),
    "effect becomes": ("enemies become dizzy", [], lambda game: [held(foe) for foe in game.foes], [["dizzy"]] * 2),
    "effect takes": (
        "active takes 2 wounds\nrat takes 1 wound",
        [],
        lambda game: (game.life(game.ann), game.foes),
        (1, []),
    ),
    "effect heals": ("everyone heals 2", [], lambda game: (game.life(game.ann), game.life(game.bob)), (3, 3)),
    "effect place": ("place 2 fire at enemies", [], lambda game: game.tokens("fire"), ["pit", "pit", "yard"]),
    "effect remove": (
        "place fire at enemies\nremove fire at spaces next to bob without rat",
        [],
        lambda game: game.tokens("fire"),
        ["pit"],
    ),
    "effect move": ("move everyone to fire", [], lambda game: at(game.ann, game.bob), ["yard", "yard"]),
    "effect attack": (
        "attack bob strength 3\nattack rat strength 3",
        [],
        lambda game: (game.life(game.bob), len(game.foes)),
        (1, 2),
    ),
    "effect test": ("test smarts 2 by bob\n  pass: > Yes.\n  fail: > No.", [], lambda game: reads(game, "No."), 1),
    "effect reveal vital sign": ("reveal vital sign", [], lambda game: game.view()["signs"], ["Critical"]),
    "effect add threat": ("add 2 threat", [], lambda game: game.view()["threat"], ["threat"] * 2),
    "effect pick": (
        "pick one from enemies\n  move one to active",
        ["Rat 2"],
        lambda game: at(*game.foes),
        ["pit", "hall"],
    ),
    "effect each": (
        "each one in enemies\n  > Squeak.\n  add 1 threat",
        [],
        lambda game: (reads(game, "Squeak."), len(game.state.threat)),
        (2, 2),
    ),
}


@exercises_each(in_both_places(EFFECTS))
def test_an_effect(term, case):
    body, answers, look, expected = case
    game = scene(body, term.endswith(ON_A_CARD))
    assert look(game) != expected
    assert (look(game.do("Do", *answers)), game.topic) == (expected, "action")


CONDITIONS = {
    "query any": (["any rat", "any fire", "any weapon", "any dizzy", "any vermin"], ["any rope", "any dread"]),
    "query no": (["no dread"], ["no enemies"]),
    "query at": (["active at ann", "weapon at ann"], ["bob at fire", "weapon at bob"]),
    "query has": (["bob has dizzy", "active has weapon", "everyone has knife"], ["bob has weapon", "ann has dizzy"]),
    "query suspicious": (["bob is suspicious"], ["active is suspicious"]),
    "value count": (["count enemies is 2", "count spaces is 4", "count other avatars is 1"], ["count fire > 1"]),
    "value inner child die": (["inner child die is 5"], ["inner child die is 0"]),
    "value per player": (["3 per player is 6"], ["1 per player is 1"]),
    "filter at": (["count enemies not at bob is 2", "any spaces at fire"], ["any enemies at bob"]),
    "filter within": (["any fire within 1", "any bob within 1 of fire"], ["any enemies within 2"]),
    "filter next to": (["count spaces next to fire is 2", "any rat next to bob"], ["any rat next to rat"]),
    "filter with": (["count avatars with dizzy is 1", "count spaces with fire is 1"], ["any avatars with fire"]),
    "filter without": (["count spaces without enemies is 3"], ["any bob without dizzy"]),
}


@exercises_each(in_both_places(CONDITIONS))
def test_a_condition(term, case):
    true, false = case
    body = "\n".join(f"if {condition}: > It holds: {condition}" for condition in (*true, *false))
    game = scene(body, term.endswith(ON_A_CARD), draw="child", roll=[5]).do("Do")
    assert [event.text for event in game.events if event.type == "prose"] == [f"It holds: {each}" for each in true]


@exercises("group group")
def test_a_tag_on_a_held_card_is_not_had_by_the_avatar_beside_it():
    game = scene("move bob to ann\nif bob has weapon: > Armed.\nremove weapon").do("Do")
    assert (reads(game, "Armed."), held(game.ann)) == (0, [])


def test_next_to_doesnt_reach_through_a_wall_but_within_does():
    body = "if any fire next to active: > Next.\nif any fire within 1: > Within."
    game = scene(body, map=CORRIDOR + "    border hall yard: wall").do("Do")
    assert (reads(game, "Next."), reads(game, "Within.")) == (0, 1)


@pytest.mark.parametrize(("to", "ends"), [("pit", "pit"), ("enemies", "hall"), ("bob", "lane")])
def test_only_a_named_space_or_a_companion_takes_an_avatar_past_a_wall(to, ends):
    assert at(scene(f"move active to {to}", map=CORRIDOR + "    border hall yard: wall").do("Do").ann) == ends


def test_a_random_pick_asks_nobody_and_an_empty_one_is_skipped():
    game = scene("pick random one from enemies\n  one takes 1 wound\npick two from dread\n  > Never.").do("Do")
    assert (game.topic, len(game.foes), reads(game, "Never.")) == ("action", 1, 0)


def test_an_each_that_was_stopped_begins_again_from_its_first_member():
    first = "entry first\n  each one in everyone\n    one gains 1 clarity\n    stop"
    game = scene("read first\nread first", cards=first).do("Do")
    assert (game.ann.clarity, game.bob.clarity) == (2, 2)


def test_dice_can_be_gained_and_lost():
    assert len(scene("gain 2 dice").do("Do").ann.hand) == 7
    assert scene("lose 2 dice").do("Do", "red", "blue").ann.hand == ["green", "yellow", "purple"]


@pytest.mark.parametrize("card", ["sheet nurse", "enemy rat"])
def test_a_card_that_cant_be_held_gives_nothing_by_gain_this(card):
    game = seat(cards=f'{card}\n  on action "Do": active gains this', start="encounter 1 rat").do("Do")
    assert (held(game.ann), len(game.ann.hand)) == ([], 5)


def test_one_effect_makes_at_most_40_of_anything():
    game = seat(start="gain 1000000 fire\nplace 1000000 fire at yard\nencounter 1000000 rat")
    assert (len(held(game.ann)), len(game.tokens("fire")), len(game.foes)) == (40, 40, 5)


def test_a_fallen_enemy_gains_nothing():
    game = seat("on hit enemies: target becomes dizzy", start="encounter 1 rat\nmove rat to hall").melee()
    assert game.secrets.supply["dizzy"] == 4


def test_a_page_changes_and_shows_a_variable_that_the_table_keeps():
    game = scene(
        "raise heat by 2", True, "counter heat 0..3", header='on action "Cool"\n  lower heat\n  > Heat {heat}.'
    )
    assert reads(game.do("Do", "Do", "Cool"), "Heat 2.") == 1


def test_a_card_chooses_rolls_and_riddles_like_a_page():
    body = """
        choose
          option "Pay" costs 1 clarity: > Never.
          option "Roll" once
            roll 1d6
              1..5: > Low.
              6: > High.
          otherwise
            riddle "Who?"
              answer "me": > Right.
    """
    game = scene(body, True).do("Do")
    assert game.offered == ["Roll"]
    game.do("Roll", "Do", " ME ")
    assert (reads(game, "High."), reads(game, "Right.")) == (1, 1)


@exercises("effect set border", "query border")
def test_a_border_changes_for_feet_and_for_conditions():
    game = scene("if border hall yard is wall: > Shut.\nset border hall yard to wall").do("Do")
    assert ("Move" in game.offered, reads(game, "Shut."), reads(game.do("Do"), "Shut.")) == (False, 0, 1)


DOOR = CORRIDOR + "    border hall yard: door\n"
PEER = 'on action "Peer" repeat\n' + "".join(
    f"  if border hall yard is {kind}: > It is {kind}.\n" for kind in ("open", "door", "not open", "locked")
)


def peered(game):
    return [event.text for event in game.answer("Peer") if event.type == "prose"]


def test_a_page_sees_a_door_that_was_opened_at_the_table():
    game = seat(PEER + 'on action "Bolt" if border hall yard is open: set border hall yard to locked', map=DOOR)
    assert (peered(game), "Bolt" in game.offered) == (["It is door.", "It is not open."], False)
    assert peered(game.do("Open the door to yard", "red")) == ["It is open."]
    assert "table border hall yard is open is yes" in game.moves
    asked = len(game.do("Bolt").moves)
    assert (peered(game), game.moves[asked:]) == (["It is not open.", "It is locked."], ('do "Peer"',))
    assert_the_narrator_agrees(game)


@exercises("effect open task", "event task")
def test_a_task_waits_to_be_opened():
    game = seat('on action "Do": open task haul\non task haul strength 3 per player "Haul": > Hauled.')
    assert "Haul" not in game.offered
    assert reads(game.do("Do", "Haul", "red"), "Hauled.") == 1


@exercises("effect encounter", "effect hostile")
@pytest.mark.parametrize("answers", [["Shout"], ["Melee attack", "Rat 1", "red"]])
def test_a_safe_encounter_turns_hostile_when_told_or_attacked(answers):
    game = seat('on action "Shout": situation becomes hostile', start="encounter safe 2 rat\nmove rat to hall")
    assert not game.hostile and game.do(*answers).hostile


@exercises("effect encounter demon", "force named", "force random")
def test_forces_are_counted_named_or_drawn_by_tag():
    start = "encounter demon dread with 1 moth per player, 2 random vermin"
    game = seat(cards="enemy moth\n  copies 4", start=start)
    assert sorted(foe.card for foe in game.foes) == ["dread", "moth", "moth", "rat", "rat"]


def test_an_encounters_rules_loot_and_triggers_are_its_own():
    start = (
        "encounter 2 rat\n  bonus -3 defense for enemies\n  loot rope\n  on cleared\n    > Won.\n    encounter 1 rat"
    )
    game = seat(start=start + "\nmove rat to hall").melee("red", 1)
    assert (game.topic, len(game.foes)) == ("action", 1)
    game.melee("purple", 1).do("Equip it")
    assert (reads(game, "Won."), held(game.ann), game.view()["foes"][0]["defense"]) == (1, ["rope"], 4)


@pytest.mark.parametrize(("on_a_card", "left"), [(False, []), (True, ["dread"])])
def test_only_its_page_can_remove_a_demon(on_a_card, left):
    action = 'on action "Do": remove enemies'
    game = seat(start="encounter demon dread with 1 rat", **{"ann" if on_a_card else "page": action}).do("Do")
    assert ([foe.card for foe in game.foes], game.hostile) == (left, bool(left))


@exercises("effect reveal clue")
def test_a_clue_is_read():
    assert reads(dream().do("Learn"), "Clue 5 of d2.") == 1
