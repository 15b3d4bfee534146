"""Saves under renames, declared and not, one case at a time. test_renames_at_random.py tries every name."""

import json
import re
from dataclasses import fields, is_dataclass
from typing import get_args, get_type_hints

import pytest

from bookc import Engine, FormatError, Game
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from bookc.runtime.registry import GAMES, load
from bookc.runtime.table.persistence import renaming
from tests.formats.table_samples import FOLDER
from tests.runtime.persistence.renaming import BOOKS, Name, book_of, declared, names_in, renamed, standing
from tests.support import source_of, with_header

VAULT = with_header("""
    counter coins 0..5 starts 5
    page hall
      entry start
      entry warning
      on action "Meet the warden": read warning
      on action "Spend it all" costs 5 coins
      on action "Wait" repeat
      on action "Say the password" if seen warning: end win
""")
DREAM, COLONY = BOOKS["comanauts"], BOOKS["aftermath"]
each_player = pytest.mark.parametrize("player", [Game, Engine])


def played(text, *answers, player=Game, **opening):
    game = player(book_of(text), seed=1, **opening)
    for answer in answers:
        game.answer(answer)
    return game


def until(game, done, *wanted):
    for _ in range(400):
        if done(game):
            return game
        offered = game.question.answers
        game.answer(next((answer for answer in wanted if answer in offered), offered[0]))
    raise AssertionError("play never got there")


def after(game, text, *changes, declare=False):
    edit = declared if declare else renamed
    return type(game).resume(book_of(edit(text, [Name(*each.split()) for each in changes])), game.save())


def in_the_wash(player):
    """The party is in the laundry, and so the Prime is in the baths."""
    if player is Game:
        return played(DREAM, "2 players", "laundry", "baths", draws_by_hand=True)
    engine = played(DREAM, player=Engine, players=2, values={"comazone": "laundry"})
    return until(engine, lambda game: game.question.id == "action")


def test_a_seen_mark_and_a_counter_at_0_are_named_or_kept():
    game, changes = played(VAULT, "Meet the warden", "Spend it all"), ("variable coins", "entry hall.warning")
    assert after(game, VAULT, *changes).notices == (
        "The book no longer declares `coins`, which was 0 in this save. "
        "If it was renamed, `renamed variable coins to NEW` in the book would keep it.",
        "The book no longer has the entry `hall.warning`, which this save had seen. "
        "If it was renamed, `renamed entry hall.warning to NEW` in the book would keep it.",
    )
    kept = after(game, VAULT, *changes, declare=True)
    assert (kept.notices, kept.values, kept.question.answers[-1]) == ((), {"zz_coins": 0}, "Say the password")


def test_a_story_whose_page_is_gone_is_refused_with_the_way_to_keep_it():
    with pytest.raises(FormatError, match="`renamed page hall to NEW`"):
        after(played(VAULT), VAULT, "page hall")


@each_player
def test_what_the_save_never_touched_is_no_loss(player):
    untouched = "space wash.boiler", "space pool.steps", "entry pool.dive", "variable pool.splashed", "variable racket"
    assert after(in_the_wash(player), DREAM, *untouched, "page loft", "card peg", "card tap_key").notices == ()


def test_a_sheet_is_named_or_kept():
    engine = in_the_wash(Engine)
    (notice,) = after(engine, DREAM, "card swimmer").notices
    assert "`renamed card swimmer to NEW`" in notice
    assert after(engine, DREAM, "card swimmer", declare=True).table.active.sheet == "aa_swimmer"


def test_an_avatar_in_a_reserve_stays_secret():
    engine = in_the_wash(Engine)
    avatar = next(card for pile in engine.table.secrets.reserves for card in pile if "@" not in card)
    (notice,) = after(engine, DREAM, f"card {avatar}").notices
    assert "in a reserve" in notice and avatar not in notice


@each_player
def test_a_discovery_is_named_or_kept(player):
    game = until(played(COLONY, player=player), lambda game: game.page == "shed" and game.question.id != "place")
    game = until(game, lambda game: "turn end" in game.question.answers or game.question.id == "action", "Move on")
    assert "`renamed variable seeds to NEW`" in after(game, COLONY, "card seeds").notices[0]
    assert after(game, COLONY, "card seeds", declare=True).values["aa_seeds"] is True


def test_a_border_that_the_story_opened_is_named_or_kept():
    game = in_the_wash(Game)
    game.answer("turn start")
    game.answer("Unlock")
    (notice,) = after(game, DREAM, "space wash.boiler").notices
    assert "`renamed space wash.boiler to NEW`" in notice
    assert "reach zz_boiler" in after(game, DREAM, "space wash.boiler", declare=True).question.answers


def test_a_door_that_the_players_opened_is_named_or_kept():
    def is_open(engine):
        return json.loads(engine.save())["table"]["borders"]

    engine = until(in_the_wash(Engine), is_open, "Open the door to tubs", "End turn")
    assert "`renamed space wash.tubs to NEW`" in " ".join(after(engine, DREAM, "space wash.tubs").notices)
    kept = after(engine, DREAM, "space wash.tubs", declare=True)
    assert (kept.notices, kept.table.terrain.borders["wash.stairs"]["wash.aa_tubs"]) == ((), "open")


@each_player
@pytest.mark.parametrize(
    ("change", "cause"), [("page wash", "page `wash`"), ("card lifeguard", "out of sight"), ("card baths", "of sight")]
)
def test_a_game_without_its_page_or_its_prime_ends_and_the_campaign_goes_on(player, change, cause):
    game = in_the_wash(player)
    game = until(game, lambda game: json.loads(game.save()).get("table", {"turns": 1})["turns"], "End turn")
    resumed = after(game, DREAM, change)
    assert cause in resumed.notices[0] and "that game is over. The campaign goes on" in resumed.notices[0]
    assert not re.search("lifeguard|baths|@", " ".join(resumed.notices))
    assert (resumed.question.answers, resumed.values["towels"]) == (("next game", "end campaign"), 0)
    assert until(resumed, lambda game: "@" not in game.page).values["prime"] != "@none"
    assert after(game, DREAM, change, declare=True).page.endswith("wash")


@each_player
def test_a_game_goes_on_without_a_demon_that_is_not_its_prime(player):
    resumed = after(in_the_wash(player), DREAM, "card mangle")
    assert (resumed.page, resumed.notices) == ("wash", ())


def test_a_game_ends_if_its_prime_has_moved_to_a_comazone_outside_the_nexus():
    moved = DREAM.replace("  demon lifeguard\n", "  demon eel\n") + "comazone attic\n  start eaves\n  demon lifeguard\n"
    moved += 'demon eel\n  defense 2\n  action 1..6 "Slide": speed 1, range 0, strength 2\n'
    resumed = Game.resume(book_of(moved + "page eaves\n  in attic\n  entry start\n"), in_the_wash(Game).save())
    assert (resumed.page, len(resumed.notices)) == ("@between", 1)


@each_player
def test_a_game_without_its_mission_ends(player):
    game = until(played(COLONY, player=player), lambda game: game.page == "shed" and game.question.kind != "choose")
    game = until(game, lambda game: json.loads(game.save()).get("table", {"turns": 1})["turns"], "End turn")
    resumed = after(game, COLONY, "card fetch")
    assert "card `fetch`, so that game is over" in resumed.notices[0]
    assert resumed.question.answers == ("next game", "end campaign")


@pytest.mark.parametrize("name", ["colony", "dream"])
def test_a_released_save_is_whole_with_every_name_changed(name):
    text, save = (
        (FOLDER / file).read_text(encoding="utf-8") for file in (f"{name}.book", f"{name}-table-save-v1.json")
    )
    resumed = Engine.resume(book_of(declared(text, names_in(book_of(text)))), save)
    assert (resumed.notices, standing(resumed)) == ((), standing(Engine.resume(book_of(text), save)))


def test_a_name_that_is_spelt_like_a_keyword_or_used_on_two_pages_is_told_apart():
    old = DREAM.replace("boiler", "reach").replace("deeps", "reach").replace("tubs", "border")
    game = played(old, "2 players", "laundry", "baths", "turn start", "Unlock", "reach reach", draws_by_hand=True)
    lines = "renamed space wash.reach to wash.boiler\nrenamed space wash.border to wash.tubs\n"
    resumed = Game.resume(book_of(f"{DREAM}{lines}renamed space pool.reach to pool.deeps\n"), game.save())
    fresh = played(DREAM, "2 players", "laundry", "baths", "turn start", "Unlock", "reach boiler", draws_by_hand=True)
    assert (resumed.notices, resumed.save()) == ((), fresh.save())


def test_a_save_from_any_point_of_a_chain_is_whole():
    lines = "renamed variable coins to pence\nrenamed variable pence to gold\n"
    for name in ("coins", "pence", "gold"):
        save = played(VAULT.replace("coins", name), "Spend it all").save()
        resumed = Game.resume(book_of(VAULT.replace("coins", "gold") + lines), save)
        assert (resumed.notices, resumed.values) == ((), {"gold": 0})


def test_an_entry_is_followed_to_another_page():
    entry = '  entry talk\n    choose\n      option "Nod" once: goto talk\n      option "Go": end win\n'
    pages = "page hall\n  entry start: turn to {}.talk\n{}page yard\n  entry start: end loss\n{}"
    game = played(with_header(pages.format("hall", entry, "")), "Nod")
    moved = with_header(pages.format("yard", "", entry) + "renamed entry hall.talk to yard.talk")
    resumed = Game.resume(book_of(moved), game.save())
    assert (resumed.notices, resumed.page, resumed.question.answers) == ((), "yard", ("Go",))


def test_a_variable_renamed_over_another_says_which_value_was_kept():
    game = played(VAULT + "counter gold 0..5 starts 3\n", "Spend it all")
    resumed = Game.resume(book_of(VAULT.replace("coins", "gold") + "renamed variable coins to gold\n"), game.save())
    assert resumed.values == {"gold": 0}
    assert resumed.notices == ("The book has made two variables into `gold`, so it is 0, and not 3.",)


def test_a_name_that_the_rules_also_use_is_given_back_to_them():
    game = played(DREAM.replace("towels", "players"), "3 players", "laundry", "baths", draws_by_hand=True)
    book = book_of(DREAM + "renamed variable players to towels\n")
    for _ in range(2):
        game = Game.resume(book, game.save())
        assert (game.notices, game.values["players"], game.values["towels"]) == ((), 3, 0)


def test_a_packs_names_are_followed():
    pack = """pack attic "The Attic"\n  for "Laundry"\nitem moth\n  quest\n  on turn start once: gain insight
extend page wash\n  flag aired\n  entry air\n    set aired\n    gain moth\n  on action "Air": read air\n"""
    lines = "renamed card moth to aa_moth\nrenamed entry wash.air to wash.zz_air\n"
    lines += "renamed variable wash.aired to wash.zz_aired\n"
    changed = renamed(pack, [Name("", word) for word in ("moth", "air", "aired", "wash")]) + lines
    old, new = (
        compile_sources([source_of(text)], effort=0, packs=[[from_text("attic.book", own)]]).book
        for text, own in ((DREAM, pack), (declared(DREAM, [Name("page", "wash")]), changed))
    )
    game = Game(old, draws_by_hand=True)
    for answer in ("2 players", "laundry", "baths", "turn start", "Air", "turn start"):
        game.answer(answer)
    resumed = Game.resume(new, game.save())
    assert (resumed.notices, standing(resumed)) == ((), standing(game))


def test_a_turn_that_now_leaves_other_values_says_so():
    engine = in_the_wash(Engine)
    engine.answer("Call out")
    engine.answer("Rinse")
    resumed = Engine.resume(book_of(DREAM.replace("once: gain tap_key", "once: set drained")), engine.save())
    assert "the same moves now leave `tap_key` at no, not yes" in " ".join(resumed.notices)


def test_a_variable_that_passes_from_the_story_to_the_table_keeps_its_value():
    engine = until(in_the_wash(Engine), lambda game: json.loads(game.save())["table"]["turns"], "End turn")
    book = book_of(DREAM.replace("raise lather", "raise towels"))
    resumed = Engine.resume(book, engine.save())
    assert ("towels" in book.board.table_keeps, resumed.values["towels"], resumed.notices) == (True, 0, ())


def test_a_group_task_that_is_gone_is_named():
    text, save = ((FOLDER / file).read_text(encoding="utf-8") for file in ("dream.book", "dream-table-save-v1.json"))
    resumed = Engine.resume(book_of(text.replace("task plug", "task bung")), save)
    assert "no longer has the `task plug`, so its total" in resumed.notices[0] and resumed.table.state.task is None


def text_fields(kind):
    for field in fields(kind):
        inner = [get_type_hints(kind)[field.name]]
        for each in inner:
            inner += get_args(each)
        yield from [field.name] if str in inner else []
        for piece in filter(is_dataclass, inner):
            yield from text_fields(piece)


def test_no_text_on_the_table_is_overlooked():
    of_the_rules = {
        "aside",
        "hand",
        "threat",
        "discards",
        "committed",
        "stored",
        "rolling",
        "signs",
        "loss",
        "bag",
        "deck",
    }
    tables = [load(game.table) for game in GAMES.values()]
    found = {name for rules in tables for part in (rules.STATE, rules.SECRETS) for name in text_fields(part)}
    assert found == {*renaming.IDS_IN, *renaming.KEYS_IN, *of_the_rules, "unplaced"}
