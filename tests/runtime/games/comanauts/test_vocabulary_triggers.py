"""Comanauts' events and trigger modifiers, from a page and from an ordinary card."""

import pytest

from tests.runtime.bots.soak import assert_the_narrator_agrees
from tests.runtime.games.comanauts.harness import CORRIDOR, at, block, held, map_page, seat
from tests.runtime.games.comanauts.test_vocabulary_effects import in_both_places
from tests.runtime.table.vocabulary import ON_A_CARD, exercises, exercises_each

DEEDS = """
search: rope
on action "Gain" repeat: active becomes dizzy
on action "Lose" repeat: bob loses dizzy
on action "Check" repeat: reveal vital sign
on action "Stir" repeat: encounter 1 rat
on action "Go" repeat: turn to annex
"""
FIGHT = "encounter 1 rat\nmove rat to hall"
MELEE = ["Melee attack", "red"]


def listening(trigger, on_a_card=False, start="", cards="", **parts):
    """The trigger is the page's, or that of a charm which Ann wears."""
    charm = 'item charm "Charm"\n' + block(trigger) * on_a_card
    return seat(
        DEEDS + trigger * (not on_a_card),
        f"{charm}\n{cards}\n{map_page('annex')}",
        map=CORRIDOR.replace("start", "start, search"),
        start=f"bob becomes dizzy\n{start}",
        ann="starts with charm",
        **parts,
    )


EVENTS = {
    "action": ('action "Ring" at bob', "", ["Ring"]),
    "threat": ("threat", "add 4 threat", ["End turn"]),
    "critical": ("critical", "", ["Check"]),
    "hostile": ("hostile", "", ["Stir"]),
    "cleared": ("cleared", FIGHT, MELEE),
    "turn start": ("turn start by bob", "", ["End turn"]),
    "turn end": ("turn end by ann", "", ["End turn"]),
    "move": ("move avatars at fire", "place fire at yard", ["Move", "yard", "red"]),
    "act": ("act rat", f"{FIGHT}\nadd 1 threat", ["End turn"]),
    "attack": ("attack rat by ann", FIGHT, MELEE),
    "hit": ("hit vermin by active", FIGHT, MELEE),
    "defeat": ("defeat rat", FIGHT, MELEE),
    "search": ("search by ann", "", ["Search", "yellow", "Equip it"]),
    "gain": ("gain dizzy by ann", "", ["Gain"]),
    "lose": ("lose dizzy by bob", "", ["Lose"]),
}


@exercises_each(in_both_places({f"event {name}": case for name, case in EVENTS.items()}))
def test_an_event_is_heard_once(term, case):
    header, start, answers = case
    game = listening(f"on {header}: > Heard.", term.endswith(ON_A_CARD), start)
    assert (game.times_read("Heard."), game.do(*answers).times_read("Heard.")) == (0, 1)


UNDONE = {
    "turn start": lambda game: game.times_read("Heard.") == 0,
    "turn end": lambda game: game.times_read("Heard.") == 0,
    "move": lambda game: at(game.ann) == "hall",
    "act": lambda game: game.played("attack") == [],
    "attack": lambda game: game.played("roll") == [],
    "hit": lambda game: game.played("wound") == [],
    "defeat": lambda game: [game.life(foe) for foe in game.foes] == [1],
    "search": lambda game: game.tokens("search") == ["hall"],
    "gain": lambda game: "dizzy" not in held(game.ann),
    "lose": lambda game: "dizzy" in held(game.bob),
}


@exercises_each(in_both_places({f"before {name}": name for name in UNDONE}))
def test_a_before_trigger_runs_ahead_and_may_cancel(term, case):
    (header, start, answers), rat = EVENTS[case], 'enemy rat\n  tags vermin\n  action 1..6 "Bite": speed 0, strength 1'
    # A card's deeds, so that a page's trigger is told to the story, and not run by the table.
    deeds = 'on action "Catch": bearer becomes dizzy\non action "Cure": bob loses dizzy'
    cards = f"{rat}\nsheet nurse\n{block(deeds)}"
    answers = {"gain": ["Catch"], "lose": ["Cure"]}.get(case, answers)
    for cancels in (False, True):
        trigger = f"on {header}: > Heard.\non before {header}\n  > Ahead.\n" + "  cancel" * cancels
        game = listening(trigger, term.endswith(ON_A_CARD), f"move bob to hall\n{start}", cards)
        for answer in answers:
            game.do(*[answer] * (answer in game.offered))
        game.do(*["Ann"] * (game.topic == "victim"))
        texts = [event.text for event in game.log if event.type == "prose"][1:]
        assert (texts, UNDONE[case](game)) == (["Ahead."] + ["Heard."] * (not cancels), cancels)


@exercises_each(in_both_places({"effect cancel": None}))
def test_a_cancelled_event_is_offered_to_no_later_trigger(term, case):
    game = listening("on before move: cancel\non before move avatars: > Later.", term.endswith(ON_A_CARD)).move("yard")
    assert (at(game.ann), game.times_read("Later.")) == ("hall", 0)


@pytest.mark.parametrize("on_a_card", [False, True])
def test_a_before_trigger_interrupts_a_pages_own_effect(on_a_card):
    game = listening("on before gain dizzy by ann\n  > Ahead.\n  cancel", on_a_card).do("Gain")
    assert ("dizzy" in held(game.ann), game.times_read("Ahead.")) == (False, 1)
    assert_the_narrator_agrees(game)


@pytest.mark.parametrize(("answer", "is_dizzy", "life"), [("Yes", False, 2), ("No", True, 3)])
def test_a_pages_before_is_offered_and_paid_for_in_the_middle_of_a_body(answer, is_dizzy, life):
    game = listening("on before gain dizzy by ann costs 1 life: cancel").do("Gain", answer)
    assert ("dizzy" in held(game.ann), game.life(game.ann)) == (is_dizzy, life)
    assert_the_narrator_agrees(game)


@pytest.mark.parametrize(
    "trigger",
    [
        "on before gain dizzy by ann if any fire: cancel",
        "on before gain dizzy by ann costs 9 clarity: cancel",
        "on before gain dizzy by ann once: cancel",
        "flag warned\non before gain dizzy by ann\n  set warned\n  cancel",
    ],
)
def test_a_pages_before_doesnt_interrupt_a_body_if_it_cant_fire_or_would_change_the_story(trigger):
    assert "dizzy" in held(listening(trigger).do("Gain").ann)


def test_a_pages_before_doesnt_hear_of_what_it_causes_itself():
    game = listening("on before gain dizzy by ann\n  > Ahead.\n  cancel\n  ann becomes dizzy").do("Gain")
    assert ("dizzy" in held(game.ann), game.times_read("Ahead.")) == (True, 1)


PLACES = {
    "event reach": ("reach yard", []),
    "event insight": ("insight yard", []),
    "event objective": ("objective yard", []),
    "event inner child": ("inner child at yard", []),
    "event exit": ("exit yard", ["Lead the party out"]),
}


@exercises_each(PLACES)
def test_an_event_at_a_space(term, case):
    header, answers = case
    game = seat(f"on {header}: > Heard.", draw="child")
    assert not set(answers) & set(game.offered)
    assert (game.times_read("Heard."), game.move("yard").do(*answers).times_read("Heard.")) == (0, 1)


@exercises("event campaign won", "trigger on")
def test_the_campaigns_win_may_turn_the_page():
    cards = 'page waking\n  entry start: end win "Awake"'
    start = "encounter demon dread\ndread takes 2 wounds"
    assert seat(cards=cards, header="on campaign won: turn to waking", start=start).ending.title == "Awake"


MODIFIERS = {
    "modifier costs": ("on move costs 2 clarity", ["Yes"], 1),
    "modifier optional": ("on move optional", ["No", "Yes", "Yes"], 2),
    "modifier repeat": ("on move repeat", [], 3),
    "modifier once": ("on move once", [], 1),
    "modifier if": ("on move if no active at bob", [], 2),
}


@exercises_each(in_both_places(MODIFIERS))
def test_a_modifier(term, case):
    header, answers, times = case
    game, given = listening(f"{header}: > Heard.", term.endswith(ON_A_CARD), "gain 3 clarity"), []
    for space in ("yard", "hall", "yard"):
        if game.move(space).topic != "action":
            given.append(answers[len(given)])
            game.do(given[-1])
    assert (game.times_read("Heard."), given) == (times, answers)
    assert game.ann.clarity == 3 - 2 * ("costs" in header)


@pytest.mark.parametrize("on_a_card", [False, True])
@pytest.mark.parametrize(("per", "times"), [("turn", 3), ("visit", 2), ("comazone", 1), ("game", 1)])
def test_once_lasts_as_long_as_it_says(per, times, on_a_card):
    trigger = f"on move once per {per}: > Heard."
    annex = map_page("annex")
    game = seat('on action "Go": turn to annex', annex, **{"ann" if on_a_card else "header": trigger})
    game.move("yard").move("lane").end_turn().move("yard").do("Go").end_turn().move("yard")
    assert game.times_read("Heard.") == times


@pytest.mark.parametrize(
    ("cost", "look", "left"),
    [
        ("1 rope", lambda game: held(game.ann), []),
        ("2 life", lambda game: game.life(game.ann), 1),
        ("3 dice", lambda game: len(game.ann.hand), 2),
    ],
)
def test_a_cost_is_paid_in_full_or_not_offered(cost, look, left):
    game = seat(ann=f'starts with rope\non action "Pay" costs {cost}: > Paid.').do("Pay")
    while game.topic == "pay":
        game.do(game.offered[0])
    assert (look(game), game.times_read("Paid."), "Pay" in game.offered) == (left, 1, False)


def test_triggers_wait_for_the_body_and_run_page_encounter_cards_book():
    def heard(name):
        return f"on move: > {name}."

    page = f'{heard("Page")}\non action "Do"\n  move ann to yard\n  > Body.'
    start = "encounter 1 rat\n  on move avatars: > Encounter."
    game = seat(page, start=start, ann=heard("Card"), header="on move ann: > Book.").do("Do")
    texts = [event.text for event in game.events if event.type == "prose"]
    assert texts == ["Body.", "Page.", "Encounter.", "Card.", "Book."]


def test_an_offer_says_what_is_happening_and_to_whom():
    game = listening("on before move optional: cancel", True).end_turn().move("yard")
    assert game.question.prompt == "Ann: use Charm, before Bob moves?"
    assert (game.question.about.card, game.question.about.piece) == ("charm", game.bob.serial)


def test_a_page_that_waits_for_a_defeat_hears_of_it_when_a_card_removes_the_enemy():
    game = seat("on defeat rat: > Heard.", ann='on action "Shoo": remove rat', start="encounter 1 rat").do("Shoo")
    assert (game.times_read("Heard."), game.hostile) == (1, False)


@pytest.mark.parametrize(("where", "shared"), [("", False), (" at bearer", True)])
def test_an_at_opens_an_items_action_to_whoever_is_there(where, shared):
    game = listening(f'on action "Rub"{where}: > Rubbed.', True)
    assert ("Rub" in game.offered, "Rub" in game.end_turn().offered) == (True, shared)


def test_an_if_is_tested_when_its_turn_comes():
    game = seat("on move: gain 1 clarity", ann="on move if clarity is 1: > Heard.").move("yard")
    assert game.times_read("Heard.") == 1


def test_on_an_enemys_card_an_event_is_its_own_and_an_effect_is_its_targets():
    rat = 'enemy rat\n  copies 2\n  on hit: lose 1 clarity\n  action 1..6 "Bite": speed 0, strength 3'
    start = "encounter 2 rat\nadd 2 threat\nmove bob to pit\neveryone gains 5 clarity"
    game = seat(cards=rat, start=start).end_turn()
    assert (game.ann.clarity, game.bob.clarity) == (5, 3)


def test_a_card_hears_of_a_quest_item_only_when_it_changes_hands():
    game = seat('on action "Take" repeat: gain key', "item key\n  quest", ann="on gain key: > Heard.")
    assert game.do("Take", "Take").times_read("Heard.") == 1


def test_a_critical_trigger_that_says_repeat_does():
    assert listening("on critical repeat: > Heard.").do("Check", "Check").times_read("Heard.") == 2


@pytest.mark.parametrize("card", ["sheet nurse", "item charm\n  copies 2"])
def test_each_copy_of_a_card_has_its_own_variables_and_marks(card):
    card += '\n  counter uses 0..9\n  on action "Use" once\n    raise uses\n    > Used {uses}.'
    game = seat(cards=card, start="everyone gains charm" * ("charm" in card))
    while game.topic == "item":
        game.do("Equip it")
    assert "Use" not in game.do("Use").offered
    assert game.end_turn().do("Use").times_read("Used 1.") == 2
