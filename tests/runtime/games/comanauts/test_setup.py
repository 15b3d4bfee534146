"""Components and setup."""

from collections import Counter

import pytest

from bookc.runtime.errors import BookcError
from bookc.runtime.session.engine import Engine
from bookc.runtime.table.state.book_index import STAND_IN
from tests.runtime.games.comanauts.harness import NAMES, Loaded, at, book_text, dream, held, nexus_book, seat
from tests.runtime.table.vocabulary import compiled


def deal(book, seed, players=2):
    """With honest chance."""
    engine = Engine(book, seed=seed, players=players)
    while engine.question.id == "avatar":
        engine.answer(engine.question.answers[0])
    return engine


@pytest.fixture(scope="module")
def deals():
    book = nexus_book()
    return [deal(book, seed) for seed in range(40)]


def story(engine, name):
    return engine.table.story.memory.values[name]


def test_c1_1_two_to_four_players_have_one_avatar_each():
    book = compiled(book_text(players=4))
    assert Engine(book).question.answers == ("2 players", "3 players", "4 players")
    for players in (2, 3, 4):
        assert len(deal(book, 1, players).view()["heroes"]) == players
    for players in (1, 5):
        with pytest.raises(BookcError, match="2 to 4 players"):
            Engine(book, players=players)


def test_c1_4_c1_6_the_bag_holds_38_dice_of_nine_kinds():
    game = seat()
    dice = Counter(game.secrets.bag + game.ann.hand)
    fives = dict.fromkeys(["red", "green", "yellow", "blue", "purple", "white", "threat"], 5)
    assert dice == fives | {"suspicious": 2, "inner child": 1}
    assert dice.total() == 38


def test_c1_6_every_die_has_six_faces():
    book = compiled(
        book_text('on action "Try" repeat\n  test strength 9\n    pass: > Never.', header="setting dice_drawn 38")
    )
    faces = set()
    for seed in range(12):
        engine = Engine(book, seed=seed, players=2)
        while engine.question.id != "action":
            engine.answer(engine.question.answers[0])
        engine.table.active.clarity = 0
        for _ in range(4):
            engine.answer("Try")
            faces |= {event.number for event in engine.answer("red") if getattr(event, "what", "") == "roll"}
    assert faces == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize(
    ("attribute", "color"), [("strength", "red"), ("agility", "green"), ("smarts", "yellow"), ("resistance", "blue")]
)
def test_c1_5_each_attribute_has_its_color(attribute, color):
    game = seat(f'on action "Try"\n  test {attribute} 3\n    pass: > Done.').do("Try")
    assert {die for option in game.question.options for die in option.pay} == {color, "purple"}


def test_c1_7_there_are_ten_vital_signs():
    assert Counter(seat().secrets.signs) == {"Flatline": 1, "Stable": 5, "Critical": 4}


def test_c1_8_five_slots_finite_cards_and_endless_tokens():
    game = seat(start="encounter 6 rat\nplace 30 fire at yard\nadd 5 threat")
    assert (len(game.foes), len(game.tokens("fire")), len(game.state.threat)) == (5, 30, 5)
    assert len(seat(cards="enemy rat\n  copies 2", start="encounter 3 rat").foes) == 2


def test_c1_9_a_tie_is_put_to_the_table_and_the_view_names_the_bookkeeper():
    rat = 'enemy rat\n  action 1..6 "Bite": speed 3, strength 3'
    game = seat(cards=rat, start="encounter 1 rat\nadd 1 threat").end_turn()
    assert (game.topic, game.offered, game.question.seat) == ("victim", ["Ann", "Bob"], None)
    assert game.view()["bookkeeper"] == 0
    game.do("Bob")
    assert (game.life(game.ann), game.life(game.bob)) == (3, 2)


def test_c2_1_each_player_has_a_sheet_whose_status_is_off():
    sheets = "sheet nurse\n  starts with dizzy\nsheet porter\n  starts with dizzy"
    game = Loaded(compiled(book_text(cards=sheets)))
    assert game.view()["bag"] == 38
    game.pick_avatars()
    assert {game.ann.sheet, game.bob.sheet} == {"nurse", "porter"}
    assert held(game.ann) == held(game.bob) == []


def test_c2_2_flatline_and_two_stable_lie_at_the_bottom(deals):
    decks = [[*engine.view()["signs"], *engine.table.secrets.signs] for engine in deals]
    assert all(sorted(deck[7:]) == ["Flatline", "Stable", "Stable"] for deck in decks)
    assert len({tuple(deck[:7]) for deck in decks}) > 10


def test_c2_3_c2_4_five_comazones_are_drawn_openly_and_one_is_the_start(deals):
    for engine in deals:
        view = engine.view()
        assert len(view["nexus"]) == 5
        assert view["in_force"][0] in view["nexus"]
        assert view["page"] == view["in_force"][0].replace("z", "room")
    assert len({tuple(engine.view()["nexus"]) for engine in deals}) == 6
    assert len({engine.page for engine in deals}) == 6


def test_c2_3_a_stickered_demon_is_not_drawn_again():
    game = dream().do("Leave").end_turn().do("Z2").draws("red red").end_turn().end_turn()
    game.do("Fight").move("yard").move("lane").move("pit").end_turn().end_turn("red red").melee().melee()
    game.do("next game")
    assert game.view()["nexus"] == ["z1", "z3", "z4", "z5", "z6"]


def test_c2_4_the_totem_deck_is_that_of_the_nexus():
    game = dream().do("Learn")
    assert [option.card for option in game.question.options] == [z.replace("z", "t") for z in game.view()["nexus"]]


def test_c2_5_the_prime_is_of_the_nexus_but_not_of_the_start(deals):
    for engine in deals:
        home = story(engine, "prime").replace("d", "z")
        assert home in engine.view()["nexus"]
        assert home != story(engine, "comazone")
    assert len({story(engine, "prime") for engine in deals}) == 6


def test_c2_6_the_clues_are_the_primes_five_in_any_order():
    orders = set()
    for seed in range(4):
        engine = Engine(nexus_book(), seed=seed, players=2, values={"prime": "d2"})
        clues = []
        while len(clues) < 5:
            answers = engine.question.answers
            events = engine.answer("Learn" if "Learn" in answers else answers[-1])
            clues += [event.text for event in events if event.type == "prose" and event.text.startswith("Clue")]
        assert sorted(clues) == [f"Clue {number} of d2." for number in range(1, 6)]
        orders.add(tuple(clues))
    assert len(orders) > 1


def test_c2_7_reserves_are_dealt_at_random_before_anyone_picks():
    book, dealt = compiled(book_text(players=4)), set()
    for seed in range(5):
        engine = Engine(book, seed=seed, players=2)
        reserves = engine.table.secrets.reserves
        left = {option.card for option in engine.question.options}
        assert [len(pile) for pile in reserves] == [2, 2]
        assert len(left) == 12 - 4 and left.isdisjoint(reserves[0] + reserves[1])
        taken = engine.question.options[0]
        engine.answer(taken.label)
        assert {option.card for option in engine.question.options} == left - {taken.card}
        dealt.add(str(reserves))
    assert len(dealt) == 5


def test_c2_7_stand_ins_fill_up_a_draft_and_are_played_last():
    text = book_text()
    for spare in ("spare", "spare0", "spare1"):
        text = text.replace(f"avatar {spare}\n", "")
    game = Loaded(compiled(text))
    assert (game.offered, game.secrets.reserves) == (["Ann", "Bob"], [[STAND_IN] * 2, ["heir", STAND_IN]])


def test_c2_8_an_avatar_has_three_life_with_its_bonus_and_wears_its_items():
    game = seat(ann="life 2\nstarts with rope")
    assert (game.life(game.ann), game.life(game.bob)) == (5, 3)
    assert held(game.ann, equipped=True) == ["rope"]


def test_c2_9_suspicion_follows_the_comazone():
    game = dream()
    assert (game.ann.suspicious, game.bob.suspicious) == (True, False)
    assert not game.do("Leave").end_turn().do("Z4").ann.suspicious
    assert game.do("Leave").end_turn().do("Z2").ann.suspicious


def test_c2_10_the_bookkeeper_goes_first_and_turns_go_round():
    game = seat(players=4)
    assert (game.question.seat, game.view()["bookkeeper"], game.hostile) == (0, 0, False)
    assert [game.end_turn().question.seat for _ in NAMES] == [1, 2, 3, 0]


def test_c2_10_play_opens_at_the_introduction():
    game = dream()
    assert [event.page for event in game.log if event.type == "page"][-2:] == ["intro1", "room1"]
    assert at(game.ann) == "hall"


def test_a_card_given_as_an_opening_value_is_dealt():
    game = Loaded(compiled(book_text()), values={"rope": True}).pick_avatars()
    assert held(game.do("Equip it").ann) == ["rope"]


def test_an_undo_doesnt_announce_the_page_again():
    game = seat('on action "Look": > Seen.').end_turn().move("yard")
    game.undo()
    assert [event.type for event in game.do("red", "Look").events] == ["prose"]


def test_c2_11_players_start_with_no_clarity():
    assert [hero["clarity"] for hero in seat().view()["heroes"]] == [0, 0]
