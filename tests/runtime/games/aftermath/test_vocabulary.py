"""What a writer expects of each spelling, on a page and on an ordinary card."""

import pytest

from bookc.runtime.messages.events import Paragraph
from tests.runtime.games.aftermath.harness import LANE, ONE_ROOM, actions, ash, card, enemy, indented, seated
from tests.runtime.table.vocabulary import ON_A_CARD, exercises, exercises_each

CARDS = (
    card("token fire", "tags hot")
    + card("status wet", "negative", "copies 4", "removal resistance 3")
    + card("item cap", "slot head", "copies 2", "repair 1")
)


def both(cases):
    return {term + place: case for term, case in cases.items() for place in ("", ON_A_CARD)}


def having(term, rules, page="", cards="", **parts):
    """With these rules on the page, or on a card of Ash's."""
    if not term.endswith(ON_A_CARD):
        return seated(f"{indented(page, 0)}\n{rules}", cards=CARDS + cards, **parts)
    return seated(page, cards=CARDS + card("item charm", rules) + ash("starts with charm") + cards, **parts)


def spaces(play):
    return [hero["space"].removeprefix("yard.") for hero in play.view["heroes"]]


def wounds(play):
    return [hero["wounds"] + 10 * hero["toxic"] for hero in play.view["heroes"]]


def fires(play):
    return [token["space"].removeprefix("yard.") for token in play.view["tokens"]]


# Each has its statements, the answers that they call for, and what then holds.
EFFECTS = {
    "effect gain": ("gain 2 food\ngain cap", ["Equip it"], lambda p: p.dials["food"] == 7 and "cap" in p.held("Ash")),
    "effect lose": (
        "birch gains cap\nlose cap\nlose 4 cards",
        ["Equip it", "red 1", "red 1", "red 2", "red 2"],
        lambda p: (p.held("Birch"), p["Ash"]["hand"]) == ([], ["red 3"]),
    ),
    "effect gains": ("birch gains 2 cards", [], lambda p: len(p["Birch"]["hand"]) == 2),
    "effect loses": (
        "everyone becomes wet\nash loses wet",
        [],
        lambda p: "wet" not in p.held("Ash") and p.held("Birch"),
    ),
    "effect becomes": ("birch becomes wet", [], lambda p: p.held("Birch") == ["wet"]),
    "effect takes": ("everyone takes 1 wound\nbirch takes 1 toxic wound", [], lambda p: wounds(p) == [1, 11]),
    "effect heals": (
        "ash takes 2 wounds\nbirch takes 1 toxic wound\neveryone heals 1",
        [],
        lambda p: wounds(p) == [1, 10],
    ),
    "effect banish": ("banish cap", [], lambda p: (p.view["banished"], p.view["items_left"]) == (["cap"], 1)),
    "effect place": ("place 2 fire at enemies", [], lambda p: fires(p) == ["hedge"] * 2),
    "effect remove": (
        "place fire at spaces\nremove fire at everyone\nremove rat",
        [],
        lambda p: (fires(p), p.foes) == (["path", "lawn", "hedge"], []),
    ),
    "effect move": ("move birch to rat", [], lambda p: spaces(p) == ["gate", "hedge"]),
    "effect attack": (
        "attack birch strength 3 toxic\nattack rat strength 3",
        [],
        lambda p: (wounds(p), p.foes) == ([0, 10], []),
    ),
    "effect test": (
        "test strength 1 by birch\n  pass: raise food\n  fail: lower food",
        [],
        lambda p: p.dials["food"] == 4,
    ),
    "effect add threat": ("add 3 threat\nadd -1 threat", [], lambda p: len(p.view["threat"]) == 2),
    "effect pick": ("pick one from everyone\n  one takes 1 wound", ["Birch"], lambda p: wounds(p) == [0, 1]),
    "effect each": (
        "each one in everyone\n  one takes 1 wound\n  raise food",
        [],
        lambda p: (wounds(p), p.dials["food"]) == ([1, 1], 7),
    ),
}


@exercises_each(both(EFFECTS))
def test_an_effect(term, case):
    body, answers, holds = case
    play = having(term, actions(Go=body), start="encounter safe rat").do("Go", *answers)
    assert play.asked == "action"
    assert holds(play), play.view


@exercises("effect set border", "query border", "effect hostile", "property quest")
def test_what_only_the_story_may_change():
    page = actions(Open="set border gate path to open\nsituation becomes hostile\ngain key")
    page += 'on action "Peer" if border gate path is open'
    cards = card("item key", "quest", "bonus +1 life")
    play = seated(page, start="encounter safe rat", map=f"{LANE}    border gate path: locked door", cards=cards)
    assert {"Move", "Peer"} & set(play.offered) == set()
    assert {"Move", "Peer"} <= set(play.do("Open").offered)
    assert (play.view["hostile"], play.view["party_has"], play.held("Ash"), play["Birch"]["life"]) == (
        True,
        ["key"],
        [],
        4,
    )


CONDITIONS = {
    "any rat": True,
    "any ox": False,
    "no ox": True,
    "no vermin": False,
    "birch at fire": True,
    "ash at fire": False,
    "birch has wet": True,
    "ash has wet": False,
    "count characters is 2": True,
    "count other characters is 1": True,
    "count characters at fire is 1": True,
    "count spaces not at everyone is 2": True,
    "count spaces within 2 is 3": True,
    "count spaces within 1 of rat is 2": True,
    "count spaces next to birch is 2": True,
    "count characters with wet is 1": True,
    "count spaces without hot is 3": True,
    "any characters with wet at active": False,
    "food + 1 is 3 per player": True,
}
IN_CONDITIONS = [
    *(f"query {row}" for row in ("any", "no", "at", "has")),
    *(f"filter {row}" for row in ("at", "within", "next to", "with", "without")),
    *("value count", "value per player"),
]


@exercises(*both(dict.fromkeys(IN_CONDITIONS)), "group group", "declaration token")
def test_conditions_values_and_groups():
    body = "".join(f"if {each}\n  > {each}: True\nelse\n  > {each}: False\n" for each in CONDITIONS)
    start = "encounter safe rat\nmove birch to path\nplace fire at path\nbirch becomes wet"
    for place in ("", ON_A_CARD):
        events = having(place, actions(Go=body), cards=enemy("ox"), start=start).engine.answer("Go")
        said = [event.text for event in events if isinstance(event, Paragraph)]
        assert said == [f"{each}: {holds}" for each, holds in CONDITIONS.items()]


ARENA = ONE_ROOM.replace("start", "start, scavenge")
ENCOUNTERS = actions(Meet="encounter safe rat", Fight="encounter ox")
CAUSES = actions(Find="birch gains wet", Dry="birch loses wet", Break="gain broken_item", Stab="rat takes 1 wound")
OX = enemy("ox", life=2)

# For each event: how to bring it about, and what it leaves behind unless it is cancelled.
EVENTS = {
    "turn start": ("turn start birch", lambda p: p.next_turn(), None),
    "turn end": ("turn end", lambda p: p.next_turn(), None),
    "move": ("move ash", lambda p: p.go_to("path"), lambda p: spaces(p)[0] == "path"),
    "act": ("act ox", lambda p: p.do("Fight").threat(1).next_turn(), None),
    "attack": ("attack ox by ash", lambda p: p.do("Fight").slay(), lambda p: p["Ox"]["wounds"] == 1),
    "hit": ("hit enemies by characters", lambda p: p.do("Fight").slay(), lambda p: p["Ox"]["wounds"] == 1),
    "defeat": ("defeat vermin", lambda p: p.do("Meet", "Stab"), lambda p: p.foes == []),
    "scavenge": ("scavenge by ash", lambda p: p.hold("yellow 3").do("Scavenge"), lambda p: p.view["tokens"] == []),
    "communicate": (
        "communicate rat",
        lambda p: p.do("Meet").hold("yellow 3").dice(1).do("Communicate with Rat"),
        lambda p: p.foes == [],
    ),
    "repair": (
        "repair cap by birch",
        lambda p: p.do("Break").nest().do("Cap", "Birch"),
        lambda p: p.view["broken"] == [],
    ),
    "nest": ("nest", lambda p: p.nest(), lambda p: p.dials["time"] == 1),
    "gain": ("gain wet by birch", lambda p: p.do("Find"), lambda p: p.held("Birch") == ["wet"]),
    "lose": ("lose wet at everyone", lambda p: p.do("Find", "Dry"), lambda p: p.held("Birch") == []),
}
OF_THE_PAGE = {
    "threat": ("threat", lambda p: p.threat(1, 1, 2, 2).next_turn(), None),
    "hostile": ("hostile", lambda p: p.do("Meet", "Fight", "Fight"), None),
    "cleared": ("cleared", lambda p: p.do("Meet", "Stab"), None),
    "calamity": ("calamity 0", lambda p: p.next_turn("calamity"), None),
    "action": ('action "Sing"', lambda p: p.do("Sing"), None),
}


def brought_about(term, rules, cause, page="", weather=""):
    page, cards = f"{ENCOUNTERS}{page}on calamity 0", OX + card("environment fog", weather)
    play = having(term, rules, page, start="gain fog", map=ARENA, cards=cards)
    assert play.dials["morale"] == 5
    cause(play)
    return play.do("Equip it") if play.asked == "item" else play


@exercises_each(both({f"event {name}": case for name, case in (EVENTS | OF_THE_PAGE).items()}))
def test_an_event_is_heard_once_and_has_its_way(term, case):
    header, cause, has_happened = case
    play = brought_about(term, f"on {header}: raise morale", cause, page=CAUSES)
    assert play.dials["morale"] == 6
    assert has_happened is None or has_happened(play)


@exercises_each(both({f"before {name}": case for name, case in EVENTS.items()}))
def test_a_before_trigger_cancels_its_event(term, case):
    header, cause, has_happened = case
    after = "" if header == "turn end" and ON_A_CARD not in term else f"\non {header}: lower food"
    play = brought_about(term, f"on before {header}\n  raise morale\n  cancel{after}", cause, weather=CAUSES)
    assert (play.dials["morale"], play.dials["food"]) == (6, 5)
    assert has_happened is None or not has_happened(play)


@exercises_each(both({"effect cancel": None}))
def test_a_cancelled_defeat_leaves_one_life(term, case):
    fog = card("environment fog", actions(Go="birch takes 9 toxic wounds"))
    play = having(term, "on before defeat birch: cancel", start="gain fog", cards=fog).do("Go")
    assert (play["Birch"]["down"], play["Birch"]["toxic"]) == (False, 2)


@pytest.mark.parametrize(
    ("place", "once", "wounded"), [("", "", [0, 0]), ("", " once", [0, 1]), (ON_A_CARD, " once", [0, 0])]
)
def test_a_pages_before_interrupts_its_own_effect_only_if_it_leaves_the_story_as_it_is(place, once, wounded):
    play = having(place, f"on before hit{once}: cancel", actions(Go="attack birch strength 3"))
    assert wounds(play.do("Go")) == wounded


def test_an_event_is_not_heard_for_someone_else():
    rules = "on move birch: raise food\non move at gate: raise food\non attack by rat: raise food"
    assert seated(rules, start="encounter rat", map=LANE).go_to("hedge").slay().dials["food"] == 5


MODIFIERS = {
    "modifier costs": ("costs 3 scrap", ["Yes"], [], {"food": 6, "scrap": 2}),
    "modifier optional": ("optional", ["No"], ["Yes"], {"food": 6}),
    "modifier repeat": ("repeat", [], [], {"food": 7}),
    "modifier once": ("once", [], [], {"food": 6}),
    "modifier if": ("if food < 6", [], [], {"food": 6}),
}


@exercises_each(both(MODIFIERS) | {"trigger on": ("", [], [], {"food": 7})})
def test_a_modifier(term, case):
    modifier, first, second, dials = case
    play = having(term, f"on move {modifier}: raise food").go_to("path").do(*first).go_to("gate").do(*second)
    assert (play.asked, play.dials | dials) == ("action", play.dials)


@pytest.mark.parametrize("place", ["", ON_A_CARD])
def test_once_lasts_as_long_as_it_says(place):
    dials = {"turn": "time", "visit": "scrap", "game": "batteries", "campaign": "morale"}
    rules = "".join(f"on move once per {span}: raise {dial}\n" for span, dial in dials.items())
    play, counts = having(place, rules, header="setting starting_scrap 0\nsetting starting_food 20"), []
    for step in (
        lambda: play.go_to("path").go_to("gate"),
        lambda: play.next_turn(),
        lambda: play.do("Go on").next_turn().do("Go back").next_turn(),
        lambda: play.next_game(),
    ):
        step().go_to("lawn" if not counts or play.view["active"] == 0 else "hedge")
        counts.append([play.dials[dial] for dial in dials.values()])
    assert counts == [[1, 1, 1, 6], [2, 1, 1, 6], [3, 2, 1, 6], [1, 3, 2, 6]]


def total_of(*answers, hand, start=""):
    return lambda play: play.do(*[start] * bool(start)).hold(hand).do(*answers).played("roll")[-1].number


def in_a_test(attribute):
    return total_of(f"Try {attribute}", "white 1", hand="white 1")


BONUSES = {
    **{name: (in_a_test(name), 1) for name in ("strength", "agility", "resistance", "instinct")},
    "melee": (total_of("Melee attack", hand="white 1", start="Fight"), 1),
    "ranged": (total_of("Ranged attack", hand="white 1", start="Fight"), 1),
    "defense": (total_of("Trap", "white 1", hand="white 1"), 1),
    "scavenge": (total_of("Scavenge", hand="white 1"), 1),
    "communicate": (total_of("Communicate with Rat", hand="white 1", start="Meet"), 1),
    "recover": (total_of("Recover from Wet", hand="white 1", start="Soak"), 1),
    "move": (lambda p: len(p.hold("red 1").do("Move").offered), 1),
    "range": (lambda p: 1 + 2 * ("Ranged attack" in p.do("Fight").put("Ox", "yard.hedge").hold("green 1").offered), 1),
    "life": (lambda p: p["Ash"]["life"], 4),
    "cards": (lambda p: len(p["Ash"]["hand"]), 5),
}
PROVING_GROUND = {
    "map": LANE.replace("start", "start, scavenge, enemies").replace("hedge: enemies", "hedge"),
    "cards": CARDS + OX + card("ability song", "cost 1", 'on action "Sing": raise food') + ash("starts with song, cap"),
}
TRIALS = ENCOUNTERS + actions(
    Trap="attack ash strength 3",
    Soak="ash becomes wet",
    **{
        f"Try {name}": f"test {name} 3\n  pass: raise food"
        for name in ("strength", "agility", "resistance", "instinct")
    },
)


@exercises_each({f"bonus {roll}": case for roll, case in BONUSES.items()})
def test_a_bonus(term, case):
    measure, usual = case
    assert measure(seated(TRIALS, **PROVING_GROUND)) == usual
    assert measure(seated(f"{TRIALS}bonus +2 {term.split()[1]}", **PROVING_GROUND)) == usual + 2


@exercises("bonus speed", "rule bonus", "declaration environment")
def test_bonuses_for_enemies_and_under_a_condition():
    rules = [
        f"bonus +{n} {roll} for ox if food is 5"
        for roll, n in [("speed", 1), ("range", 2), ("strength", 3), ("ranged", 1)]
    ]
    cards = card("environment fog", *rules, "bonus +4 defense for enemies", "bonus +1 life for ox if food is 0")
    cards += enemy("ox", "bonus +1 life", action="speed 0, range 0, strength 1")
    play = seated(start="gain fog\nencounter ox", cards=cards).threat(1).do("End turn", "Birch")
    assert (play["Ox"]["space"], play["Ox"]["defense"], play["Ox"]["life"], play["Ash"]["life"]) == (
        "yard.lawn",
        7,
        2,
        4,
    )
    assert play.played("attack")[0].number == 5


DEEDS = {
    "move": ("Move", []),
    "communicate": ("Communicate with Rat", ["Meet"]),
    "scavenge": ("Scavenge", []),
    "recover": ("Recover from Wet", ["Soak"]),
    "ability": ("Sing", []),
    "encourage": ("Encourage", []),
    "equip": ("Equip or trade", []),
    "melee": ("Melee attack", ["Fight"]),
    "ranged": ("Ranged attack", ["Fight"]),
    "nest": ("End turn, and nest", []),
    "defend": ("white 1", ["Trap"]),
}


@exercises_each({f"forbid {deed}": case for deed, case in DEEDS.items()})
def test_a_ban_takes_away_its_deed_and_no_other(term, case):
    label, first = case
    free, bound = (seated(TRIALS + rule, **PROVING_GROUND).hold("white 1").do(*first) for rule in ("", term))
    assert set(free.offered) - set(bound.offered) - {"Play no card"} == {label}


@exercises("rule forbid")
def test_a_ban_may_be_for_an_enemy():
    play = seated("forbid move for rat", start="encounter rat").threat(3).next_turn()
    assert play["Rat"]["space"] == "yard.hedge"


def test_a_token_or_an_enemy_can_lose_itself():
    cards = card("token fire", 'on action "Stamp" at this: lose this') + enemy("ox", "on act: lose this")
    play = seated(start="place fire at gate\nplace fire at path\nencounter ox", cards=cards).do("Stamp")
    assert (fires(play), "Stamp" in play.offered) == (["path"], False)
    assert (play.threat(1).next_turn().foes, play.view["hostile"]) == ([], False)


def test_a_card_is_not_lost_to_an_enemy_that_leaves_before_it_gains_it():
    cards = CARDS + ash("on before gain wet: remove rat")
    play = seated(actions(Go="rat becomes wet\neveryone becomes wet"), start="encounter rat", cards=cards, players=4)
    assert [hero["held"][0]["card"] for hero in play.do("Go").view["heroes"]] == ["wet"] * 4
