"""Decks and scavenge prizes are in no view, event or question."""

from tests.runtime.games.aftermath.harness import LANE, Play, actions, book_of, card, source

CARDS = "".join(card(f"item secret{n}", "slot stash") + card(f"encounter secret_{n}") for n in range(4))
TEXT = source(
    actions(Draw="gain random_item\nencounter card"),
    start="place 3 scavenge at gate",
    map=LANE,
    header="prizes: food, scrap, morale",
    cards=CARDS,
)


def shown(play):
    return play.view, play.told, play.engine.question, dict(play.engine.open_values)


def twins():
    """Two games that differ in every secret."""
    one, other = (Play(book_of(TEXT), seed=1, rigged=False).sit_down() for _ in range(2))
    secrets = other.table.secrets
    for pile in (secrets.deck, secrets.items, secrets.encounters):
        pile.reverse()
    for prize in secrets.prizes:
        prize.thing = "batteries"
    secrets.chance += 1
    return one, other


def test_games_that_differ_only_in_their_secrets_look_alike():
    one, other = twins()
    for play in (one, other):
        play.hold("yellow 1, yellow 3").do("Scavenge")
    assert shown(one) == shown(other)
    assert "secret" not in repr(shown(one))


def test_a_card_is_shown_once_it_is_drawn():
    one, other = (play.do("Draw") for play in twins())
    assert one.pile("stores") != other.pile("stores")
    assert {f"secret{n}" for n in range(4) if f"secret{n}" in repr(shown(one))} == set(one.pile("stores"))


def test_a_view_is_a_copy():
    play = twins()[0]
    before = repr(play.view)
    play.view["heroes"][0]["hand"].clear()
    play.view["values"].clear()
    assert repr(play.view) == before
