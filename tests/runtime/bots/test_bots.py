from copy import copy

import pytest

import bookc
from bookc.runtime.bots import make_bot, visible_game
from tests.runtime.bots import soak
from tests.runtime.bots.soak import shipped
from tests.support import FERRY, compiled, with_header


def play_a_game(game, bot):
    game.answer(bot.answer(game))
    while not game.ending:
        game.answer(bot.answer(game))
    return game


@pytest.mark.parametrize("skill", ["competent", "random"])
@pytest.mark.parametrize("seed", range(6))
def test_comanauts_games_end_conserve_dice_resume_and_replay(skill, seed):
    results, resumed = soak.play(shipped("comanauts", seed > 2), skill, seed)
    assert resumed and results[0] in ("win", "loss")


@pytest.mark.parametrize(("skill", "games"), [("competent", 4), ("random", 1)])
@pytest.mark.parametrize("seed", range(4))
def test_aftermath_campaigns_end_conserve_cards_resume_and_replay(skill, games, seed):
    results, resumed = soak.play(shipped("aftermath", seed % 2 == 1), skill, seed, games)
    assert resumed and (len(results) == games or results[-1])


@pytest.mark.parametrize("demon", [card.id for card in shipped("comanauts", True).board.cards if card.kind == "demon"])
def test_the_competent_bot_wins_against_each_prime(demon):
    book = shipped("comanauts", True)
    for seed in range(8):
        game = play_a_game(
            bookc.Engine(book, seed=seed, players=3, values={"prime": demon}), make_bot("competent", book, seed)
        )
        assert game.values["prime"] == demon
        if game.ending.result == "win":
            return
    pytest.fail("eight losses")


@pytest.mark.parametrize("with_packs", [False, True])
def test_the_competent_bot_completes_each_mission_and_wins_the_campaign(with_packs):
    book = shipped("aftermath", with_packs)
    # The packs bring goals of their own, which win the campaign before the book's last mission comes up.
    missions = {card.id for card in book.board.cards if card.kind == "mission" and (":" in card.id) == with_packs}
    won = False
    assert missions
    for seed in range(8):
        game, bot = bookc.Engine(book, seed=seed, players=3), make_bot("competent", book, seed)
        for _ in range(12):
            if not play_a_game(game, bot).question:
                break
        missions -= {id for id in missions if game.values[f"{id.replace(':', '꞉')} complete"]}
        won |= game.ending.result == "win"
        if won and not missions:
            return
    pytest.fail(f"won: {won}; never completed: {missions}")


@pytest.mark.parametrize("rules", ["comanauts", "aftermath"])
def test_a_bot_answers_alike_whatever_the_secrets_are(rules):
    book, pairs = shipped(rules), 0
    game, bots = bookc.Engine(book, seed=3, players=3), [make_bot("competent", book, 3) for _ in "ab"]
    while not game.ending:
        table, answer = game.table, bots[0].answer(game)
        secrets, values = table.secrets, table.story.memory.values
        table.secrets, table.story.memory.values = None, values | dict.fromkeys(book.board.secrets, "hush")
        assert bots[1].answer(game) == answer
        table.secrets, table.story.memory.values = secrets, values
        game.answer(answer)
        pairs += 1
    assert pairs > 30


def test_what_a_bot_is_shown_holds_no_secret():
    game = bookc.Engine(shipped("comanauts"), seed=1, players=2, values={"prime": "hush"})
    shown = visible_game.table_of(game)
    assert "hush" in game.table.story.memory.values.values() and game.table.secrets.reserves
    assert "hush" not in (*shown.story.memory.values.values(), *shown.story.checkpoint.memory.values.values())
    assert vars(shown.secrets) == vars(type(shown.secrets)()) and not shown.moves and not shown.opening.values


@pytest.mark.parametrize("rules", ["comanauts", "aftermath"])
def test_a_game_is_the_same_whichever_were_played_before_it(rules):
    def saves(seeds):
        book = copy(shipped(rules))  # What the bots have worked out is kept by the book's identity.
        return {
            seed: play_a_game(bookc.Engine(book, seed=seed, players=2), make_bot("competent", book, seed)).save()
            for seed in seeds
        }

    assert saves([1, 2, 3]) == saves([3, 2, 1])


def test_undo_takes_back_each_answer_with_its_events():
    book = shipped("comanauts")
    game, bot, before = bookc.Engine(book, seed=5, players=2), make_bot("random", book, 5), []
    for _ in range(60):
        before.append((game.events, game.question, game.view()))
        game.answer(bot.answer(game))
    while before:
        assert game.undo()
        assert (game.events, game.question, game.view()) == before.pop()
    assert not game.undo()


def test_the_competent_bot_finds_the_one_way_to_win_a_story():
    book = compiled(
        with_header("""
        counter turns 0..5
        item key
        page hall
          entry start
          on action "Wind" repeat: raise turns
          on action "Unwind" repeat: lower turns
          on action "Reach in" if turns is 4: gain key
          on action "Jump": end loss
          on action "Unlock" if has key and turns is 1
            riddle "Who?"
              answer "me": end win
              otherwise: end loss
        """)
    )
    game = play_a_game(bookc.Game(book), make_bot("competent", book, 0))
    assert (game.ending.result, len(game.moves)) == ("win", 10)


def test_the_competent_bot_wins_the_ferry_more_often_than_the_random_one():
    book = compiled(FERRY)
    wins = {skill: bookc.simulate(book, 60, bot=skill)["wins"] for skill in ("competent", "random")}
    assert wins["competent"]["low"] > wins["random"]["high"]
