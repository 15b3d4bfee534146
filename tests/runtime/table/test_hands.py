"""What figures hold, by both games' rules, from a page and from a card."""

import pytest

from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from bookc.runtime.messages.cards import CardReader
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from tests.runtime.table.dealing import Fated, deal, set_threat
from tests.runtime.table.either_game import Room, block, source
from tests.runtime.table.vocabulary import ON_A_CARD, compiled, exercises_each

DICE, CARDS = "comanauts", "aftermath"
GAMES = (DICE, CARDS)
HAND = {DICE: ("red", "red", "green"), CARDS: ("red 1", "red 3", "green 2")}
STOCK = """
    counter got -9..60
    token mark "Mark"
    item ring "Ring"
      slot accessory
    figure crow "Crow"
      life 1
      defense 1
    """


def spelt(rules, text):
    return text.replace("MANY", "dice" if rules == DICE else "cards").replace("ONE", "die" if rules == DICE else "card")


def on_both(cases):
    return {term + where: case for term, case in cases.items() for where in ("", ON_A_CARD)}


def room_with(rules, term, rule, stored=None, **parts):
    """The rule is the page's or, if the term says so, that of Ann's charm."""
    where = "charm" if term.endswith(ON_A_CARD) else "page"
    room = Room(rules, cards=STOCK, **parts | {where: spelt(rules, rule)})
    deal(room.engine.table, 1)
    deal(room.engine.table, 0, *HAND[rules], stored=stored)
    room.told.clear()
    return room.do("Wait")


def doing(rules, term, body, **parts):
    return room_with(rules, term, f'on action "Do" repeat\n{block(body)}', **parts)


def got(room):
    table = room.engine.table
    return table.state.values.get("got", -9) if "got" in table.index.table_keeps else table.story.memory.values["got"]


def hand(room, name="Ann"):
    return room[name]["hand"]


def held(room, name):
    return [each["card"] for each in room[name]["held"]]


READINGS = {
    "value in hand": ("set got to 10 * MANY of active + red MANY of ann + MANY of bob", 32),
    "value amount": ("ann gains 3 mark\nbob gains mark\nset got to 10 * mark of ann + mark of everyone", 34),
    "filter most": ("bob takes 1 wound\npick x from everyone with the most wounds\n  set got to 5 + MANY of x", 5),
    "filter most of": ("bob gains 2 mark\npick x from everyone with the fewest mark\n  set got to MANY of x", 3),
}


@pytest.mark.parametrize("rules", GAMES)
@exercises_each(on_both(READINGS))
def test_what_is_held_can_be_read(term, case, rules):
    assert got(doing(rules, term, case[0]).do("Do")) == case[1]


@pytest.mark.parametrize("rules", GAMES)
@exercises_each(on_both({"value threat": None}))
def test_the_threat_track_can_be_read(term, case, rules):
    room = doing(rules, term, "add 2 threat\nset got to the threat")
    set_threat(room.engine.table)
    assert got(room.do("Do")) == 2


@pytest.mark.parametrize("rules", GAMES)
def test_all_who_tie_have_the_most(rules):
    assert got(doing(rules, "", "set got to count everyone with the most mark").do("Do")) == 2


@exercises_each(on_both({"value card in hand": None}))
def test_the_highest_and_lowest_card_in_a_hand(term, case):
    body = "set got to 10 * the highest card of ann + the lowest green card of ann + the highest card of bob"
    assert got(doing(CARDS, term, body).do("Do")) == 32


@exercises_each(on_both({"query stored": None}))
def test_the_stored_die_is_told_from_those_in_hand(term, case):
    body = "if ann has a stored red die and not ann has stored green die: discard the stored die\nelse: set got to 1"
    room = doing(DICE, term, body, stored="red").do("Do")
    assert (room["Ann"]["stored"], hand(room), got(room)) == (None, ["green", "red", "red"], -9)
    assert got(room.do("Do")) == 1


def test_clarity_is_that_of_the_figure_that_is_named():
    assert got(doing(DICE, "", "bob gains 20 clarity\nset got to clarity of bob").do("Do")) == 20


@pytest.mark.parametrize("rules", GAMES)
@exercises_each(on_both({"effect discard": None}))
def test_all_of_a_color_is_discarded_unasked(term, case, rules):
    room = doing(rules, term, "discard all red MANY").do("Do")
    assert hand(room) == [HAND[rules][2]] and "Ann discards red" in room.text
    assert spelt(rules, "Ann has no red MANY to discard.") in room.do("Do").text


@pytest.mark.parametrize(
    ("line", "answers", "left"),
    [
        ("ann discards a red card", ["red 3"], ["green 2", "red 1"]),
        ("ann discards a red cards", ["red 3"], ["green 2", "red 1"]),
        ("ann discards the highest card", [], ["green 2", "red 1"]),
        ("ann discards 2 lowest cards", [], ["red 3"]),
        ("ann discards 0 cards", [], ["green 2", "red 1", "red 3"]),
        ("everyone discards cards", [], []),
    ],
)
def test_which_cards_are_discarded(line, answers, left):
    assert hand(doing(CARDS, "", line).do("Do", *answers)) == left


def test_losing_the_only_die_is_told():
    room = doing(DICE, "", "bob loses 1 die")
    deal(room.engine.table, 1, stored="blue")
    assert "Bob discards blue (stored)." in room.do("Do").text
    assert "Bob has no dice to discard." in room.do("Do").text


@pytest.mark.parametrize("where", ["", ON_A_CARD])
@pytest.mark.parametrize("rules", GAMES)
def test_a_cost_in_a_color_takes_that_color_and_needs_it(rules, where):
    room = room_with(rules, where, 'on action "Do" costs 1 green ONE repeat: set got to 1').do("Do")
    assert (hand(room), got(room)) == (list(HAND[rules][:2]), 1) and "Do" not in room.offered


@pytest.mark.parametrize("rules", GAMES)
@exercises_each(on_both({"event spend": None, "value how many were": None, "query was": None}))
def test_one_action_is_one_spending_and_a_discard_is_none(term, case, rules):
    rule = """
        on spend MANY by ann if spent a red ONE: raise got by 10 + the number of MANY spent
        on action "Pay" costs 2 red MANY repeat
        on action "Shed" repeat: discard all MANY
        """
    room = room_with(rules, term, rule).do("Pay", *["red 1"] * (rules == CARDS))
    assert got(room) == 3
    deal(room.engine.table, 0, *HAND[rules])
    assert got(room.do("Shed")) == 3


@pytest.mark.parametrize("rules", GAMES)
def test_moves_and_tests_are_spending(rules):
    rule = 'on spend: raise got by the number of MANY spent\non action "Try" repeat\n  test strength 0\n    pass: > Ok.'
    room = room_with(rules, "", rule).do("Move", "yard", HAND[rules][2])
    assert got(room) == -8
    assert got(room.do("Try", *(["2 red"] if rules == DICE else ["red 1", "Add red 3"]))) == -6


@pytest.mark.parametrize("rules", GAMES)
@exercises_each(on_both({"event draw": None}))
def test_what_is_drawn_can_be_read_and_discarded_at_once(term, case, rules):
    rule = """
        on draw by ann
          set got to the number of red MANY drawn
          discard drawn red MANY
        on action "Do" repeat: gain 2 MANY
        """
    room, extra = room_with(rules, term, rule), ["red", "blue"] if rules == DICE else ["red 2", "blue 1"]
    Fated(room.engine.table, die=extra, card=extra)
    assert (hand(room.do("Do")).count(extra[1]), len(hand(room)), got(room)) == (1, 4, 1)


@exercises_each(on_both({"effect play one": None}))
def test_a_card_is_played_or_withheld(term, case):
    room = doing(CARDS, term, "ann may play a red card if the card > 1\nset got to the card").do("Do")
    assert room.offered == ("red 3", "Play no card")
    assert (got(room.do("Play no card")), len(hand(room))) == (0, 3)
    assert (got(room.do("Do", "red 3")), hand(room)) == (3, ["green 2", "red 1"])
    assert got(room.do("Do")) == 0 and "Ann has no red card to play." in room.text


@exercises_each(on_both({"effect roll one": None}))
def test_a_die_is_spent_and_rolled(term, case):
    room = doing(DICE, term, "active rolls a green die\nset got to the die")
    Fated(room.engine.table, own_roll=[5])
    assert (got(room.do("Do")), hand(room)) == (5, ["red", "red"])


@pytest.mark.parametrize("rules", GAMES)
@exercises_each(on_both({"value previous": None, "query same color": None}))
def test_the_previous_one_outlasts_a_player_who_has_none(term, case, rules):
    body = """
        each x in everyone
          x VERB a red ONE
        ann VERB a red ONE
        if same color as the previous ONE: set got to 10 * the previous ONE + the ONE
        """
    room = doing(rules, term, body.replace("VERB", "rolls" if rules == DICE else "plays"))
    Fated(room.engine.table, own_roll=[1, 3])
    assert got(room.do("Do", *["red 1"] * (rules == CARDS))) == 13


@exercises_each(on_both({"effect reveal card": None, "effect throw": None}))
def test_the_top_card_and_the_black_die(term, case):
    body = (
        "reveal the top card\nif revealed a black card: set got to 10 * the card\n"
        "roll the black die\nraise got by the die"
    )
    room = doing(CARDS, term, body)
    set_threat(room.engine.table)
    Fated(room.engine.table, card=["black 3"], opposing_roll=[-1])
    assert got(room.do("Do")) == 29 and room.engine.view()["threat"] == []


def test_a_later_trigger_reads_its_own_event_and_not_what_an_earlier_one_showed():
    rule = "on spend\n  reveal the top card\non spend: set got to the highest card"
    room = room_with(CARDS, "", rule)
    Fated(room.engine.table, card=["blue 1"])
    assert got(room.do("Move", "yard", "red 3")) == 3 and "The top card is blue 1." in room.text


@exercises_each(on_both({"effect reveal item": None}))
def test_the_item_that_is_revealed_is_the_one_that_is_gained(term, case):
    room = doing(CARDS, term, "reveal the top item\ngain random_item").do("Do", "Equip it")
    assert "The top item is Ring." in room.text and "ring" in held(room, "Ann")


@pytest.mark.parametrize("rules", GAMES)
@exercises_each(on_both({"effect steal": None, "effect give back": None}))
def test_an_item_is_stolen_and_given_to_another(term, case, rules):
    body = """
        if crow has ring: crow gives its items to ann
        else: crow steals an equipped item from bob
        """
    room = doing(rules, term, body, start="place crow at pit").do("Do")
    assert "Bob has no equipped item for Crow to take." in room.text
    room = doing(rules, term, body, start="place crow at pit\nbob gains ring").do("Do")
    assert (held(room, "Crow"), held(room, "Bob")) == (["ring"], [])
    assert "ring" in held(room.do("Do", "Equip it"), "Ann") and held(room, "Crow") == []


@pytest.mark.parametrize("rules", GAMES)
def test_what_a_figure_holds_is_saved_and_is_let_go_when_it_is_defeated(rules):
    start = "place crow at pit\nplace mark at pit\nbob gains ring\ncrow takes an item from bob\ncrow picks up mark"
    room = Room(rules, 'on action "Fell" repeat: defeat crow', STOCK, start=start).do("End turn")
    room._to_an_action().agrees()
    assert room.engine.view()["tokens"] == []
    room.do("Fell", "Equip it").agrees()
    assert (held(room, "Bob"), room.at("mark")) == (["ring"], "pit")


@pytest.mark.parametrize("rules", GAMES)
@exercises_each(on_both({"effect pick up": None, "effect drop": None}))
def test_the_same_tokens_are_picked_up_and_dropped(term, case, rules):
    body = "crow picks up mark\nset got to mark of crow\nmove crow to ann\ncrow drops mark"
    room = doing(rules, term, body, start="place crow at pit\nplace 2 mark at pit\nplace mark at well")
    before = {token["serial"]: token["space"] for token in room.engine.view()["tokens"]}
    after = {token["serial"]: token["space"] for token in room.do("Do").engine.view()["tokens"]}
    assert after == {serial: space.replace("pit", "hall") for serial, space in before.items()} and got(room) == 2


@pytest.mark.parametrize("rules", GAMES)
@exercises_each({"property picks up": None})
def test_a_figure_picks_up_on_each_space_that_it_enters(term, case, rules):
    start = "place rook at pit\nplace mark at pit\nplace mark at well\nplace mark at lane\nmove rook 2 toward hall"
    room = Room(rules, "", STOCK + 'figure rook "Rook"\n      picks up mark', start=start)
    assert (room.at("mark"), len(room["Rook"]["carried"])) == ("pit", 2)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rules", GAMES)
def test_the_narrator_and_a_save_agree_with_random_play(rules, seed):
    page = """
        on turn start: > A turn.
        on draw if drew a red ONE: discard a drawn red ONE
        on spend by ann if the number of MANY spent > 0: raise got
        on spend by bob costs 1 green ONE: target gains mark
        on turn end
          each x in everyone with the most mark
            x may VERB a ONE
            if the ONE > 1: lower got
        """
    room = Room(rules, spelt(rules, page.replace("VERB", "roll" if rules == DICE else "play")), STOCK, seed=seed)
    for step in range(60):
        useful = [each for each in room.offered if each not in ("Wait", "Provoke")]
        room.do(*useful[(step * 7 + seed) % len(useful) :][:1] if useful else ())
    room.agrees()
    assert "discards" in room.text


def faults(rules, page="", cards=""):
    text = source(rules, page, f"{block(STOCK, 0)}\n{cards}", start="place crow at pit")
    text = text.replace("defense 9", 'defense 9\n  action 1..6 "Loom": speed 1')
    return [f"{each.message} {each.help}" for each in compile_sources([from_text("a.book", text)], effort=0).errors]


@pytest.mark.parametrize(
    ("rules", "line", "said"),
    [
        (DICE, "active loses red dice", "Write `active discards red dice`."),
        (DICE, "active loses stored die", "Write `active discards stored die`."),
        (DICE, "active loses 1 red die", "Write `discards`."),
        (DICE, "gain red dice", "can't choose what is drawn"),
        (DICE, "move crow threat spaces toward ann", "write `the threat`"),
        (DICE, "active plays a card", "belongs to Aftermath"),
        (CARDS, "active plays two cards", "`a`"),
        (CARDS, "reveal random_item", "expected `the`, `clue` or `vital` after `reveal`"),
        (CARDS, "discard ring", "after `discard`, but found `ring`"),
        (DICE, "discard a red card", "players hold no cards"),
        (DICE, "discard a white die", "has no white dice"),
        (DICE, "discard the highest die", "no value until it is rolled"),
        (DICE, "discard drawn dice", "nothing is being drawn here"),
        (CARDS, "discard the stored card", "nothing is stored"),
        (CARDS, "set got to food of ann", "no `food` of its own"),
        (CARDS, "set got to got of ann", "declare a `token`"),
        (CARDS, "set got to the previous card", "after a line that plays"),
        (CARDS, "reveal the top card\nset got to the die", "only cards to read here"),
        (CARDS, "reveal the top card\nset got to the total", "this is no test"),
        (CARDS, "crow gains random_item", "`crow` is no player"),
        (DICE, "crow loses 1 life", "takes 1 wound"),
        (DICE, "crow gains 1 clarity", "`crow` is no player"),
        (DICE, "crow discards a die", "can't do what it says"),
        (DICE, "ann steals an item from bob", "can't do what it says"),
        (DICE, "crow picks up objective", "the story keeps"),
    ],
)
def test_a_line_that_could_do_nothing_is_refused(rules, line, said):
    (fault,) = faults(rules, f'on action "Do"\n{block(line)}')
    assert said in fault


@pytest.mark.parametrize(
    ("rules", "page", "said"),
    [
        (DICE, 'on action "Do" costs 1 green card: > Hm.', "no cards are spent"),
        (DICE, 'on action "Do" costs 1 pink die: > Hm.', "isn't a color"),
        (DICE, "on spend: set got to the die", "these dice are in no roll"),
        (CARDS, "on play cards: > Hm.", "Write `spend`."),
        (CARDS, "on draw: end win", "in the middle of a draw"),
    ],
)
def test_a_trigger_that_could_not_work_is_refused(rules, page, said):
    (fault,) = faults(rules, page)
    assert said in fault


def test_an_enemys_card_must_say_whose_clarity():
    card = "figure imp\n  on turn end: attack target strength clarity"
    (fault,) = faults(DICE, 'on action "Do": place imp at pit', card)
    assert "`clarity of target`" in fault
    assert faults(DICE, 'on action "Do": place imp at pit', f"{card} of target") == []


@pytest.mark.parametrize(
    ("rules", "rule", "said"),
    [
        (DICE, "on turn end: attack bob strength clarity of target", "the amount of clarity held by the target"),
        (DICE, "on turn end: target discards the stored die", "Discard the stored die of the target."),
        (DICE, "on draw: discard drawn red dice", "Discard all drawn red dice."),
        (DICE, "bonus got - 4 defense", "Add (got - 4) to defense."),
        (CARDS, 'on action "Do" costs 1 green card: > Hm.', "costs 1 green card"),
        (CARDS, "on turn end: bob may play a red card", "Play one red card from the hand of Bob (optional)."),
    ],
)
def test_a_card_is_worded(rules, rule, said):
    book = compiled(source(rules, "", STOCK, charm=rule))
    assert said in " ".join(text for _, text in CardReader(book).rules(book.card_by_id["charm"]))


@pytest.mark.parametrize(
    ("rules", "more", "span"), [(DICE, "", (0, 6)), (CARDS, "", (-1, 2)), (DICE, "on roll: double dice", (-10, 24))]
)
def test_the_narrator_asks_only_for_a_face_that_the_die_can_show(rules, more, span):
    book = compiled(source(rules, f"on test: set got to the die\n{more}", STOCK))
    statements = (each for routine, _ in tree.routines(book) for each in tree.statements(routine.body))
    ask = next(each for each in statements if isinstance(each, m.Ask) and each.key == "the die")
    guess = book.variable_by_id[ask.variable]
    assert (guess.low + 1, guess.high) == span


def test_adding_nothing_to_a_roll_is_not_told():
    room = doing(DICE, "", "test strength 1\n  pass: > Ok.", charm="on before test: add 0 to the roll").do("Do")
    assert "red" in room.offered and "+0" not in room.text
