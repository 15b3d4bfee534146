"""The invented pages that read and change what players hold, each held to its rule on the engine."""

from pathlib import Path

import pytest

from bookc import Engine
from bookc.runtime.table.persistence import audit
from tests.runtime.table.dealing import Fated, deal, set_threat
from tests.runtime.table.vocabulary import compiled


class Page:
    """Two players, at the first one's first action."""

    def __init__(self, name):
        text = (Path(__file__).parent / f"{name}.book").read_text(encoding="utf-8")
        self.engine, self.told = Engine(compiled(text), seed=1, players=2), []
        self.table = self.engine.table
        self.go_on()

    def do(self, *answers):
        for answer in answers:
            self.told += [getattr(event, "text", "") for event in self.engine.answer(answer)]
            assert audit.faults(self.table) == []
        return self

    @property
    def offered(self):
        return self.engine.question.answers

    def go_on(self):
        while self.engine.question.id != "action":
            self.do(self.offered[0])
        return self

    def holding(self, *hand, stored=None):
        """The active player's. The actions on offer stay as they were until one is taken."""
        deal(self.table, self.table.state.active, *hand, stored=stored)
        return self

    def end_turn(self, *draws, threat=()):
        set_threat(self.table, *threat)
        Fated(self.table, die=draws, card=draws)
        return self.do("End turn").go_on()

    def tokens(self, card):
        return [token.space.removeprefix("here.") for token in self.table.state.tokens if token.card == card]

    def value(self, name):
        return self.table.story.memory.values[f"here.{name}"]

    @property
    def heroes(self):
        return self.table.state.heroes


GREENS = ["green"] * 3 + ["purple"] * 2
PLAIN = ("red 1", "red 2", "blue 1", "blue 2", "green 3")


@pytest.mark.parametrize(("stored", "wounds"), [("blue", 0), (None, 1)])
def test_the_echo_follows_takes_a_stored_die_or_a_life_and_draws_the_hound(stored, wounds):
    page = Page("02_echo").holding("red").do("Move", "stair").end_turn(*GREENS)
    assert page.tokens("echo") == ["middle"]
    page.holding("red", "red", stored=stored).do("Move", "stair", *["red"] * bool(stored))
    page.do("Move", "middle", *["red"] * bool(stored))
    assert (page.heroes[1].stored, page.heroes[1].wounds) == (None, wounds)
    page.heroes[1].space, (hound,) = "here.east", page.table.state.foes
    hound.space, page.table.state.tokens[-2].space = "here.arch", "here.west"
    assert page.tokens("echo") == ["west"]
    page.end_turn(*GREENS, threat=["threat"])
    assert hound.space == "here.west"


def test_the_copycat_learns_each_attack_and_strikes_with_its_targets_clarity():
    page = Page("04_copycat")
    (copycat,) = page.table.state.foes
    copycat.life, page.heroes[0].clarity, page.heroes[1].clarity = 5, 0, 7
    Fated(page.table, own_roll=[5, 6, 6, 6, 6])
    page.holding("red", "red", "red", "green", "green").do("Melee attack", "red")
    assert (copycat.wounds, page.engine.view()["foes"][0]["defense"]) == (1, 5)
    assert "(strength against defense 4)" in " ".join(page.told)
    page.do("Melee attack", "2 red")
    assert (copycat.wounds, page.engine.view()["foes"][0]["defense"]) == (1, 10)
    page.do("Ranged attack", "2 green")
    assert copycat.wounds == 2
    set_threat(page.table, "threat")
    page.do("End turn", page.table.name(page.heroes[1]))
    assert any(text.endswith("with strength 7.") for text in page.told)


def test_a_pawned_color_is_discarded_as_it_is_drawn_until_it_is_redeemed():
    page = Page("05_pawnshop")
    owner, draw = page.heroes[0], ["red", "red", "blue", "yellow", "yellow"]
    owner.clarity = 0
    page.holding().do("Pawn a color", "Red")
    assert owner.clarity == 3 and {"Pawn a color", "Redeem red"}.isdisjoint(page.offered)
    page.end_turn("red", *GREENS[1:])
    assert "red" in page.heroes[1].hand
    owner.clarity = 4
    page.end_turn(*draw)
    assert sorted(owner.hand) == draw[2:]
    page.do("Redeem red")
    assert (owner.clarity, owner.held) == (0, [])


def test_leaving_with_a_pawn_unredeemed_costs_a_life():
    page = Page("05_pawnshop").holding("blue").do("Pawn a color", "Red", "Move", "street", "Lead the party out")
    assert [(hero.wounds, hero.held) for hero in page.heroes] == [(1, []), (0, [])]


def test_the_vacuum_moves_by_the_threat_swallows_wounds_carries_and_bursts():
    page = Page("06_vacuum")
    prizes = {(token.serial, token.difficulty) for token in page.table.state.tokens}
    page.end_turn("green 1", *PLAIN[:4], threat=["black 1", "black 2", "black 3"])
    (vacuum,), (walker, rider) = page.table.state.others, page.heroes
    assert (vacuum.space, page.tokens("scavenge"), walker.wounds, rider.wounds) == ("here.lamp", [], 1, 1)
    page.holding("green 1", "red 3", "red 3").do("Climb on")
    assert rider.hand == ["red 3", "red 3"]
    page.end_turn(threat=["black 1"])
    assert (rider.space, rider.wounds, walker.space) == ("here.table", 1, "here.lamp")
    page.end_turn()
    Fated(page.table, own_roll=[0])
    page.holding("red 3", "red 3", "blue 1").do("Burst the bag", "red 3", "Add red 3")
    assert page.tokens("scavenge") == ["table"] * 2
    assert {(token.serial, token.difficulty) for token in page.table.state.tokens} == prizes
    assert page.do("Move", "door").heroes[1].held == []


def test_the_cat_hears_each_actions_highest_card_and_goes_only_for_the_loudest():
    page = Page("07_cat")
    quiet, loud = page.heroes
    quiet.space, loud.space = "here.bowl", "here.tiles"
    page.holding("red 1", "red 3").do("Move", "basket", "red 3")
    assert page.value("noise") == 3
    page.end_turn(*PLAIN)
    assert page.value("noise") == 3
    page.end_turn()
    assert page.value("noise") == 1
    page.end_turn().holding("blue 3", "blue 3", "green 3", "green 3", "yellow 3")
    assert page.value("noise") == 0
    for space, card in (("bowl", "blue 3"), ("basket", "blue 3"), ("bowl", "green 3"), ("tiles", "green 3")):
        assert page.table.state.foes == []
        page.do("Move", space, card)
    (cat,) = page.table.state.foes
    assert (page.value("noise"), cat.space) == (8, "here.basket")
    loud.space = "here.flap"
    page.end_turn(threat=["black 1"])
    assert cat.space == "here.tiles" and not any("attacks" in text for text in page.told)
    page.end_turn(threat=["black 1"])
    assert f"The Cat attacks {page.table.name(loud)} with strength 4." in page.told


def auction(top, die):
    page = Page("10_auction")
    deal(page.table, 1)
    page.holding("red 2")
    deal(page.table, 1, "red 1", "blue 1", "blue 2", "blue 3")
    page.table.secrets.deck += page.table.state.discards
    page.table.state.discards.clear()
    Fated(page.table, card=[top], opposing_roll=[die])
    page.do("Hold an auction", "red 2")
    assert page.offered == ("blue 3", "red 1", "Play no card")
    return page


def items(figure):
    return [held.card for held in figure.held]


def test_the_last_bidder_takes_the_item_that_was_shown():
    page = auction("green 3", 1)
    shown = page.table.secrets.items[0]
    page.do("blue 3", "Equip it")
    assert f"The top item is {shown.title()}." in page.told and items(page.heroes[1])[1:] == [shown]


def test_the_magpie_wins_a_tie_and_keeps_the_lowest_bidders_item_until_she_is_defeated():
    page = auction("green 2", 1)
    lowest, (magpie,) = page.heroes[1], page.table.state.foes
    (own,) = items(lowest)
    page.do("red 1")
    assert (items(lowest), items(magpie)) == ([], [own])
    page.end_turn("red 3", "red 3", threat=["black 1", "black 1", "black 2", "black 2"])
    Fated(page.table, own_roll=[2], opposing_roll=[0])
    page.holding("red 3").do("Melee attack", "Equip it")
    assert (items(lowest), page.table.state.foes) == ([own], [])
