"""`bookc play` by the full rules: its options, its files, and what a person types."""

import json
import re
import sys
from functools import cache
from pathlib import Path

import pytest

import bookc as api
from bookc import schemas
from bookc.cli.play import playing, spectating
from bookc.runtime import vocabulary as v
from bookc.runtime.bots import make_bot
from bookc.runtime.persistence import book_json
from tests.cli.tabletop_books import LOFT, compiled, shipped


@cache
def in_the_loft():
    """The options for a game whose first hand is two green dice and a purple one."""
    book = api.compile("loft")
    for seed in range(2_000):
        game = api.Engine(book, seed=seed, players=2, start="loft")
        if game.question.id == "action" and game.view()["heroes"][0]["hand"] == ["green", "green", "purple"]:
            return "--players", "2", "--seed", str(seed), "--from", "loft"
    raise AssertionError("no seed deals that hand")


@pytest.fixture(autouse=True)
def loft(write):
    return write("loft/loft.book", LOFT)


@pytest.fixture
def play(bookc):
    """What is shown at first, and then after each line."""

    def run(*typed, options=None, book="loft"):
        return re.split(
            r"^> .*\n",
            bookc("play", book, *(in_the_loft() if options is None else options), typed=typed).stdout,
            flags=re.M,
        )

    return run


def saved(book="loft"):
    return api.Engine.resume(api.compile(book), Path("s.json").read_bytes())


def test_the_table_is_drawn_once_a_turn_and_again_for_a_fight(play):
    first, moved, fight, second = play("move gallery green", "stamp", "end")[:4]
    assert re.search(r"gallery +L +far end", first)
    assert re.search(r"\[1\] +Stand-in 1 +life 3/3 +clarity \d +at hatch", first)
    assert all(text in first for text in ("Goal: Get out.", "LLL locked door", " of 4   safe", "*The Attic*"))
    assert "at gallery" in moved
    assert "far end" not in moved
    assert re.search(r"<M2> +Mouse 2 +life 1/1 +defense 3 +at far end\n +1–6 Nibble: speed 1", fight)
    assert (fight.count("Nibble"), fight.count("<M1>"), fight.count("HOSTILE")) == (1, 2, 1)
    assert "Turn 2: Stand-in 2" in second
    assert "The Loft: Get out." in second
    assert "LLL locked door" not in second


def test_typing_ahead_is_the_same_as_answering_each_question(play):
    games = []
    for typed in (["move", "gallery", "purple", "end"], ["mo gal p; end"]):
        shown = play(*typed, options=(*in_the_loft(), "--save", "s.json"))
        games.append(Path("s.json").read_bytes())
        Path("s.json").unlink()
    assert games[0] == games[1]
    assert "Move where?" not in shown[1]


def test_typing_ahead_stops_at_a_mistake_and_at_a_surprise(play):
    _, mistake, _, surprise, spare = play("move attic", "undo", "stamp; end", "move gallery green end")[:5]
    assert re.search(r"No option fits `attic`.*\n\n(.*\n)*Move where\?", mistake)
    assert "`end` was left undone" in surprise
    assert "`end` wasn't used" in spare
    assert "Turn 2" not in surprise + spare


def test_a_die_that_was_the_only_choice_may_still_be_named(play):
    shown = play("move gallery purple", "move hatch green")[2]
    assert "moves to hatch" in shown
    assert "wasn't used" not in shown


def test_undo_takes_back_a_whole_line(play):
    first, _, undone, nothing, _ = play("move gallery green; stamp", "undo", "undo")
    assert undone.endswith(first[first.index("+--") :])
    assert "nothing to undo" in nothing


def test_the_bot_finishes_one_turn_which_one_undo_takes_back(play, write):
    options = ("--players", "2", "--seed", "1", "--from", "buffet")
    _, first, turn, undone, _ = play(
        "1; 1", "bot", "undo", options=options, book=write("b.json", compiled("aftermath"))
    )
    assert re.findall(r"^Turn (\d+)", turn, re.M) == ["2"]
    assert undone.endswith(first[first.index("+--") :])


def test_looking_things_up_changes_nothing(play):
    typed = ("stamp", "card lamp", "map", "travel", "state", "look", "help", "card zebra", "b")
    _, _, card, map, travel, state, look, help, unknown, letter, *_ = play(
        *typed, options=(*in_the_loft(), "--save", "s.json")
    )
    assert "It smells of [bold]fish." in card
    assert "A search finds: Oil Lamp." in map
    assert "no travel map" in travel
    assert re.search("(?s)avatars in reserve: 2.*Dust +0", state)
    assert look.strip().startswith("Something stirs.")
    assert re.search("bot +have a bot finish", help)
    assert "no card `zebra`" in unknown
    assert "No option fits `b`" in letter
    assert [then["answer"] for then in json.loads(Path("s.json").read_bytes())["answers"]] == ["Stamp"]


def test_a_task_that_has_no_space_is_listed_and_sent(bookc, play):
    assert re.search("Tasks +Sweep up: strength 0 of 9\n", play("tidy", "map")[2])
    table = spoken_to(bookc, {"answer": "Tidy"})[-2]
    assert table["view"]["tasks"][0]["spaces"] is None
    assert schemas.first_problem("play-message", table) is None


def test_a_riddle_takes_any_words_and_an_ending_offers_the_next_game(play):
    shown = play("knock", "quit", "jump")
    assert "Who is there?" in shown[1]
    assert "Nobody leaves." in shown[2]
    assert re.search("(?s)You lose: Splat.*next game", shown[3])


def test_a_save_resumes_in_the_middle_of_an_action(play):
    straight = play("stamp", "move", "gallery", "green", "end")
    play("stamp", "move gallery", options=(*in_the_loft(), "--save", "s.json"))
    resumed = play("green", "end", options=("--save", "s.json", "--players", "3"))
    assert "Move to gallery: with which die?" in resumed[0]
    assert "This game was set up for 2." in resumed[0]
    assert resumed[2].partition("Turn 2")[0] == straight[5].partition("Turn 2")[0]
    assert saved().view()["heroes"][0]["space"] == "loft.gallery"


def test_each_way_of_playing_keeps_its_own_autosave(play, monkeypatch, tmp_path):
    class AtATerminal:
        stdin = type("Keyboard", (), {"isatty": lambda self: True})()
        stderr = sys.stderr

    monkeypatch.setattr(playing, "sys", AtATerminal)
    play("3", options=["--narrator"])
    assert "Go on from" not in play("4", options=())[0]
    assert "Go on from" in play("y", options=["--narrator"])[0]
    assert "Stand-in 4" in play("y", "map", options=())[2]
    formats = sorted(json.loads(path.read_bytes())["format"] for path in tmp_path.glob("**/bookc/*.json"))
    assert formats == ["bookc-save", "bookc-table-save"]


@pytest.mark.parametrize(("made", "opened", "advice"), [([], ["--narrator"], "without"), (["--narrator"], [], "with")])
def test_a_save_of_the_other_kind_is_refused_and_kept(bookc, made, opened, advice):
    bookc("play", "loft", "--save", "s.json", *made, typed="2")
    before = Path("s.json").read_bytes()
    assert f"{advice} --narrator" in bookc("play", "loft", "--save", "s.json", *opened, status=1).stderr
    assert Path("s.json").read_bytes() == before


def test_set_reaches_the_story_the_prime_and_the_dials(play, write):
    play(
        options=(
            *in_the_loft(),
            "--set",
            "warned",
            "--set",
            "lamp",
            "--set",
            "dust=2",
            "--set",
            "prime=damp",
            "--save",
            "s.json",
        )
    )
    assert [saved().values[id] for id in ("warned", "lamp", "attic/dust", "prime")] == [True, True, 2, "damp"]
    book = write("book.json", compiled("aftermath"))
    shown = play("1; 1", options=("--players", "1", "--from", "buffet", "--set", "food=11"), book=book)[1]
    assert re.search("(?s)The Buffet.*Colony +time 0 of 4 .* food 11", shown)


def test_a_pack_joins_the_table(play, write):
    write("more.book", 'pack more "More"\n  for "Dream"\navatar owl "The Owl"\n')
    assert "The Owl" in "".join(play("1", "1", "state", options=("--players", "2", "--with", "more.book")))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("loft --players 1", "for 2 to 4 players"),
        ("loft --from nowhere", "no entry `nowhere`"),
        ("loft --from loft --record r.book", "can't be recorded"),
        ("loft --set dust=2", "starts on a page (--from"),
        ("loft --from loft --set dust=9", "from 0 to 3"),
        ("loft --set fog", "leaves with its page"),
        ("loft --set players=3", "given on its own"),
        ("loft --from loft --set comazone=cellar", "which is in `attic`"),
        ("loft --bot random --json", "can't be used with --json"),
        ("loft --games 2", "needs --bot"),
        ("ferry.book --bot random --games 2", "a story book"),
    ],
)
def test_a_wrong_call_says_why(bookc, arguments, complaint):
    assert complaint in bookc("play", *arguments.split(), status=2).stderr


@pytest.mark.parametrize("typed", [["stamp", "move"], ["knock", "who?", "jump"], ["jump", "next"]])
def test_a_recording_passes_as_a_test(bookc, play, typed):
    play(*typed, options=("--players", "2", "--set", "comazone=attic", "--record", "loft/played.book"))
    assert f'do "{typed[0].capitalize()}"' in Path("loft/played.book").read_text(encoding="utf-8")
    assert "recorded play 1" in bookc("test", "loft").stdout


@pytest.mark.parametrize(
    ("name", "skill", "games"), [("loft", "competent", ()), ("aftermath", "random", ("--games", "2"))]
)
def test_a_bot_plays_the_game_that_its_seed_gives_in_python(bookc, write, name, skill, games):
    book = api.compile(name) if name == "loft" else shipped(name)
    game, bot, endings = api.Engine(book, seed=5, players=3), make_bot(skill, book, 5), 0
    while game.question and endings < (2 if games else 1):
        game.answer(bot.answer(game))
        endings += game.ending is not None
    options = ("--bot", skill, "--seed", "5", "--players", "3", "--save", "s.json", *games)
    shown = bookc("play", write("book.json", book_json.dumps(book)), *options).stdout
    assert Path("s.json").read_text(encoding="utf-8") == game.save()
    assert f"Turn {game.view()['turns']}: " in shown
    assert max(map(len, shown.splitlines())) <= 80


def test_a_bot_names_the_seed_that_replays_a_story(bookc):
    shown = bookc("play", "ferry.book", "--bot", "random").stdout
    assert bookc("play", "ferry.book", "--bot", "random", "--seed", re.search(r"seed (\d+)", shown)[1]).stdout == shown
    assert "You win" in bookc("play", "ferry.book", "--bot", "competent", "--seed", "1").stdout


def test_a_bot_gives_up_on_a_game_that_goes_on_and_on(bookc, monkeypatch):
    monkeypatch.setattr(spectating, "MOST_ANSWERS", 2)
    assert "gives up" in bookc("play", "ferry.book", "--bot", "competent", "--seed", "1", status=1).stdout


def test_a_writers_text_stays_text(play, write, monkeypatch):
    write("loft/loft.book", re.sub("(Oil|Get|Stamp|The Attic|Nibble|The Loft|Mouse)", "\\1\x1b[2J[red]", LOFT))
    plain = "".join(play("stamp", "card lamp", "state", "end", "map"))
    assert plain.count("␛[2J[red]") > 12
    assert "\x1b" not in plain
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    coloured = "".join(play("stamp", "card lamp", "state", "end", "map"))
    assert "\x1b[32mgreen\x1b[0m" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain


def spoken_to(bookc, *requests, options=None, book="loft"):
    lines = bookc(
        "play", book, "--json", *(options or in_the_loft()), typed=map(json.dumps, requests)
    ).stdout.splitlines()
    return [json.loads(line) for line in lines]


def test_the_protocol_carries_options_the_log_and_the_table(bookc):
    answers = ({"answer": answer} for answer in ("Move", 1, None, "gallery", "green"))
    messages = spoken_to(bookc, *answers, {"command": "undo"}, {"command": "state"})
    assert [schemas.first_problem("play-message", message) for message in messages] == [None] * len(messages)
    types = " ".join(message["type"] for message in messages)
    assert types.endswith(
        "played table question table question error question error question table question "
        "played table question table question state question"
    )
    *_, moved, table, _, undone, paying, _, _ = messages
    assert (moved["what"], moved["seat"], moved["key"]) == ("move", 0, "loft.gallery")
    assert [each["view"]["heroes"][0]["space"] for each in (table, undone)] == ["loft.gallery", "loft.hatch"]
    assert (paying["kind"], paying["seat"], paying["about"]["space"]) == ("decision", 0, "loft.gallery")
    assert [option["pay"] for option in paying["options"]] == [["green"], ["purple"]]


def test_a_reply_ends_with_the_ending_of_the_campaign(bookc):
    messages = spoken_to(bookc, {"answer": "Jump"}, {"answer": "end campaign"})
    assert [message["type"] for message in messages[-2:]] == ["table", "end"]


def _other_secrets(save, book):
    secrets = save["secrets"]
    if book.rules == "aftermath":
        secrets["items"].reverse()
        for prize, thing in zip(secrets["prizes"], [each["thing"] for each in secrets["prizes"]][::-1], strict=True):
            prize["thing"] = thing
        return save
    secrets["reserves"].reverse()
    secrets["signs"].reverse()
    prime = api.Engine.resume(book, json.dumps(save)).values["prime"]
    dealt = api.Engine.resume(book, json.dumps(save)).values
    zones = [card for card in book.board.cards if dealt.get(f"{card.id} in the Nexus")]
    other = next(demon for zone in zones if (demon := zone.its(v.properties.DEMON).name("demon")) != prime)
    return json.loads(json.dumps(save).replace(f'"prime": "{prime}"', f'"prime": "{other}"'))


@pytest.mark.parametrize("name", ["comanauts", "aftermath"])
def test_games_that_differ_only_in_their_secrets_look_the_same(bookc, play, write, name):
    book, file = shipped(name), write("book.json", compiled(name))
    game = api.Engine(book, seed=1, players=2)
    while game.question.id != "action":
        game.answer(game.question.answers[0])
    saves = [json.loads(game.save()), _other_secrets(json.loads(game.save()), book)]
    assert saves[0]["secrets"] != saves[1]["secrets"]
    assert (saves[0]["story"] != saves[1]["story"]) == (name == "comanauts")
    seen = []
    for save in saves:
        options = ("--save", write("s.json", json.dumps(save)))
        told = spoken_to(bookc, {"command": "state"}, options=options, book=file)
        seen.append((told, play("state", "map", "travel", options=options, book=file)))
    assert seen[0] == seen[1]
