"""`bookc play --narrator`, and packs on the command line."""

# ruff: noqa: F811 (the imported fixtures are named again as arguments)

import json
import random
import re
from pathlib import Path

import pytest

import bookc as api
from bookc import schemas
from bookc.cli.render import maps
from bookc.runtime.messages.cards import CardReader
from bookc.runtime.session import map_layout
from bookc.runtime.session.game import Game
from tests.books.test_campaigns import BOOKS, RULES, any_answer
from tests.books.test_campaigns import book as shipped
from tests.cli.conftest import bookc, desk, write  # noqa: F401 (fixtures)

DREAM = """\
book "Dream"
  rules comanauts
  draft
comazone attic "The Attic"
  start loft
  demon moth
  counter dust 0..3 lasts comazone
  forbid encourage
comazone cellar "The Cellar"
  start stairs
  demon damp
  counter drips 0..3 lasts comazone
demon moth "The Moth"
  defense 5
  action 1..6 "Flutter": speed 2, range 0, strength 3
    on hit: target takes 1 wound
  clue
    > Something has been at the wool.
demon damp "The Damp"
item lamp "Oil Lamp"
  > It smells of [bold]fish.
  slot hand
  flag lit
  bonus +1 search if lit
  on before hit other avatars within 1 costs 2 clarity
    test agility 3
      pass: cancel
      fail: clear lit
flag warned
page loft "The Loft"
  in attic
  goal "Get out."
  map
    | a a b
    | c . b
    space a hatch: start
    space b far_end: enemies
    space c eaves: search
    border hatch far_end: locked door
    border hatch eaves: red
  search: lamp
  bonus -1 agility
  entry start
    > Rafters.
  on threat: encounter demon moth
  on objective eaves
    set border hatch far_end to open
    raise dust
  on action "Listen" repeat
    if count enemies > 1: set warned
    if any avatars at eaves: set warned
  on exit far_end: turn to nexus
page stairs "The Stairs"
  in cellar
  entry start: turn to loft
"""
IN_THE_LOFT = 'walkthrough "w"\n  given players is 3 and comazone is attic and prime is damp\n'
PACK = """\
pack annexe
  for "Dream"
extend page loft
  entry whisper
    > From the annexe.
  on action "Knock": read whisper
walkthrough "knocking"
  do "Knock"
  expect text "From the annexe"
"""


@pytest.fixture(autouse=True)
def dream(desk, write):
    write("shelf/dream.book", DREAM)
    write("loft.txt", IN_THE_LOFT)


@pytest.fixture
def narrate(bookc):
    def run(*typed, options=("--walkthrough", "loft.txt")):
        """What is shown at first, and after each line."""
        shown = bookc("play", "shelf/dream.book", "--narrator", *options, typed=typed).stdout
        return re.split(r"(?m)^> .*\n", re.sub(r" +\n", "\n", shown).removesuffix(">\n"))

    return run


def menu(shown):
    return re.findall(r"(?m)^ +\d+\. (.*)$", shown)


def test_a_map_page_shows_its_map_goal_search_list_and_rules(narrate):
    assert """
+---------------------------+-------------+
|           hatch           L   far end   |
|             S             L     E X     |
|                           L             |
+rrrrrrrrrrrrr+-------------+             |
|    eaves    |             |             |
|     ? O     |             |             |
|             |             |             |
+-------------+             +-------------+
S start   E enemies   ? search   O objective   X exit   LLL locked door
rrr red

Goal: Get out.
A search finds: Oil Lamp.
Rule: -1 to agility.
Rule: Forbidden: encourage.
""" in narrate()[0]


def test_the_map_follows_borders_and_tokens(narrate):
    _, taken, drawn = narrate("someone takes", "map")
    assert "The border between hatch and far end is now open.\n\n    Dust is now 1." in taken
    assert "hatch           :   far end" in drawn
    assert "locked" not in drawn
    assert "objective" not in drawn


def test_the_menu_puts_actions_first_and_losses_last_and_numbers_follow_it(narrate):
    first, taken, leaving, turned = narrate("2", "2", "the turn")
    assert menu(first) == [
        "Listen",
        "Someone takes the objective token on eaves",
        "The threat track fills",
        "The game is lost: Flatline, a third avatar gone, or all in the Morass",
    ]
    assert "will turn" not in taken
    assert "The page will turn when this turn ends." in leaving
    assert "The turn ends  (turns the page)" in menu(leaving)
    assert menu(turned) == ["The Attic", "The Cellar"]


def test_questions_for_the_table_take_a_number_or_yes(narrate):
    _, count, refused, anyone, _, state = narrate("listen", "21", "1", "y", "state")
    assert "Count enemies. How many are there? (0 to 20)" in count
    assert "The answer is a number from 0 to 20." in refused
    assert "Is there an avatar at eaves?" in anyone
    assert re.search("Flags set +warned", state)


def test_the_setup_takes_the_number_of_players_and_not_a_place_in_a_list(narrate):
    asked, refused, _, state = narrate("1", "2", "state", options=())
    assert "How many are playing? (2 to 4)" in asked
    assert "from 2 to 4" in refused
    assert re.search("Players +2", state)


def test_players_answers_every_setup_and_undo_passes_over_it(narrate):
    shown = narrate("undo", "the game is lost", "play", "state", "undo", options=("--players", "4"))
    assert "How many" not in "".join(shown)
    assert "nothing to undo" in shown[1]
    assert re.search("Players +4", shown[4])
    assert menu(shown[5]) == menu(shown[2]) == ["Play the next game", "End the campaign here, for good"]


def test_a_card_is_worded_without_its_clues(narrate):
    _, lamp, moth, several, unknown = narrate("card oil", "c moth", "card the", "card lamb")
    assert lamp.strip().splitlines() == [
        "Oil Lamp  (item)",
        "  It smells of [bold]fish.",
        "  Slot: hand.",
        "  +1 to search if lit is set.",
        "  Before another avatar within 1 is hit, costs 2 clarity:",
        "    Test agility 3.",
        "      Pass:",
        "        Cancel it.",
        "      Fail:",
        "        Clear lit (on Oil Lamp).",
    ]
    assert "Deal 1 wound to the target." in moth
    assert "wool" not in moth
    assert "Several cards fit" in several
    assert "There is no card `lamb`" in unknown


def test_the_state_keeps_the_secrets(narrate, bookc):
    rows = dict(re.findall(r"(?m)^  (\S.*?)  +(.*)$", narrate("state")[1]))
    assert rows == {
        "Page": "The Loft",
        "Dust": "0",
        "Players": "3",
        "Situation": "safe",
        "Comazone": "The Attic",
        "Insight": "0",
        "The party has": "nothing",
        "Flags set": "none",
    }
    requests = [{"answer": "2 players"}, {"answer": "Listen"}, {"answer": 0}, {"answer": "no"}, {"command": "state"}]
    requests.append({"answer": "game lost"})
    shown = bookc("play", "shelf", "--narrator", "--json", typed=map(json.dumps, requests)).stdout
    messages = [json.loads(line) for line in shown.splitlines()]
    assert [schemas.first_problem("play-message", message) for message in messages] == [None] * len(messages)
    (state,) = (message for message in messages if message["type"] == "state")
    assert state["values"].keys() == {
        "warned",
        "attic/dust",
        "cellar/drips",
        "players",
        "situation",
        "comazone",
        "insight",
    }
    assert not any("@" in entry for entry in state["seen"])
    assert not re.search("prime|damp|moth|draw", shown, re.IGNORECASE)
    assert [(message["type"], message.get("goes_on")) for message in messages[-2:]] == [
        ("end", True),
        ("question", None),
    ]


def test_the_state_reads_a_clue_again_once_it_is_revealed(narrate, write):
    text = DREAM.replace("  draft\n", "  draft\n  setting clues_per_demon 1\n").replace("raise dust", "reveal clue")
    write("shelf/dream.book", text.replace('"The Damp"\n', '"The Damp"\n  clue\n    > Wet wallpaper.\n'))
    _, before, revealed, after = narrate("state", "someone takes", "state")
    assert "Clue" not in before
    assert "Wet wallpaper." in revealed
    assert re.findall("Clue: .*", after) == ["Clue: Wet wallpaper."]


def test_an_aftermath_party_sees_where_it_is_and_where_it_is_bound(bookc):
    typed = ["1", "the booking hall", "travel"]
    shown = bookc("play", str(BOOKS / "aftermath"), "--narrator", "--players", "1", typed=typed).stdout
    choosing, arrived = shown.split("> the booking hall")[0], shown.split("> travel")[1]
    assert "(at The Buffet, time allowance 4)" in choosing
    assert "|  Property   :    Hall     :      M      |\n|     S @     :             :" in choosing
    assert "|  Property   :    Hall     :      M      |\n|      S      :      @      :" in arrived


def test_notices_keep_the_secrets_too(narrate, write):
    narrate(options=("--walkthrough", "loft.txt", "--save", "s.json"))
    write("shelf/dream.book", DREAM.replace("demon damp", "demon mould").replace("cellar", "vault"))
    (shown,) = narrate(options=("--save", "s.json"))
    assert "out of sight" in " ".join(shown.split())
    assert not re.search("prime|damp|nexus|@", shown, re.IGNORECASE)


def test_the_save_carries_the_campaign_past_an_ending(narrate):
    narrate("2", "the game is lost", options=("--save", "s.json"))
    between, again = narrate("1", options=("--save", "s.json"))
    assert menu(between)[0] == "Play the next game"
    assert "between" not in between.lower()
    assert "How many are playing?" in again


def test_the_autosave_does_too_and_a_declined_campaign_is_kept(narrate, monkeypatch):
    monkeypatch.setattr("typer.testing._NamedTextIOWrapper.isatty", lambda stream: stream.mode == "r", raising=False)
    assert "Saved." in narrate("the game is lost", "quit", options=("--players", "2"))[-1]
    assert "Play the next game" in narrate("y", "quit", options=())[-1]
    assert "The old campaign is kept" in narrate("n", "quit", options=())[-1]
    (kept,) = Path("..").rglob("*.old1.json")
    assert Game.resume(api.compile("shelf"), kept.read_text(encoding="utf-8")).question.answers[0] == "next game"


@pytest.mark.parametrize(
    "moves", [["listen", "2", "n"], ["the game is lost"], ["the game is lost", "1"], ["2", "2", "the turn"]]
)
def test_a_recording_passes_as_a_test_and_can_be_followed(narrate, bookc, moves):
    recorded = narrate("2", *moves, "state", "quit", options=("--record", "shelf/played.book", "--seed", "1"))
    assert "\n  draw " in Path("shelf/played.book").read_text(encoding="utf-8")
    assert "1 passed, 0 failed" in bookc("test", "shelf").stdout
    assert narrate("state", options=("--walkthrough", "shelf/played.book"))[1] == recorded[-2]


def test_chance_takes_over_where_a_walkthrough_stops(narrate, write):
    write("half.txt", 'choose "2 players"\n')
    assert "What happens?" in narrate(options=("--walkthrough", "half.txt"))[0]


@pytest.mark.parametrize(
    ("given", "complaint"),
    [("prime is nobody", "isn't a value of `prime`"), ("any enemies", "only variables"), ("players is 1", "no setup")],
)
def test_a_given_that_cannot_hold_is_refused(bookc, write, given, complaint):
    refusal = bookc("play", "shelf", "--narrator", "--walkthrough", write("w.txt", f"given {given}\n"), status=1).stderr
    assert "w.txt:1: " in refusal
    assert complaint in refusal


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("shelf --narrator --bot random", "plays by the full rules"),
        ("shelf --narrator --players 1", "for 2 to 4 players"),
        ("shelf --narrator --from loft", "skip the setup"),
        ("shelf --narrator --set prime=moth", "the rules of Comanauts keep it"),
        ("shelf --narrator --set lit", "the table keeps it"),
        ("shelf --narrator --set dust=2", "it lasts a comazone"),
        ("ferry.book --players 2", "a story book"),
        ("book.json --with shelf", "compiled already"),
    ],
)
def test_a_wrong_call_says_why(bookc, arguments, complaint):
    assert complaint in bookc("play", *arguments.split(), status=2).stderr


def test_set_changes_a_variable_of_the_story(narrate):
    assert re.search("Flags set +warned", narrate("state", options=("--set", "warned", "--players", "2"))[1])


def test_the_flag_does_nothing_to_a_story_book(bookc):
    assert bookc("play", "ferry.book", "--narrator", typed="1").stdout == bookc("play", "ferry.book", typed="1").stdout


def test_control_characters_never_reach_the_terminal(narrate, write):
    write("shelf/dream.book", re.sub("(Oil|Get|Listen|The Attic|Flutter)", "\\1\x1b[2J", DREAM))
    shown = "".join(narrate("card lamp", "card moth", "state"))
    assert "\x1b" not in shown
    assert shown.count("␛[2J") >= 5


def test_a_pack_is_added_by_every_command(bookc, write, narrate):
    write("annexe/pack.book", PACK)
    assert "Knock" in menu(narrate(options=("--players", "2", "--with", "annexe"))[0])
    bookc("build", "shelf", "--with", "annexe")
    assert api.load("book.json").board.packs == api.compile("shelf", packs=["annexe"]).board.packs == ("annexe",)
    write("way.txt", bookc("why", "shelf", "loft.whisper", "--with", "annexe").stdout)
    assert "From the annexe." in bookc("play", "book.json", "--narrator", "--walkthrough", "way.txt").stdout
    write("annexe/way.book", Path("way.txt").read_text(encoding="utf-8"))
    assert "2 passed, 0 failed" in bookc("test", "shelf", "--with", "annexe").stdout


def test_a_pack_in_the_folder_is_checked_and_tested_with_its_book(bookc, write):
    write("shelf/annexe/pack.book", PACK)
    assert "1 passed, 0 failed" in bookc("test", "shelf").stdout
    write("shelf/annexe/pack.book", PACK.replace("read whisper", "read wisper"))
    shown = bookc("check", "--quick", "shelf", status=1).stdout
    assert "shelf/dream.book with shelf/annexe/pack.book: 1 error" in shown


def test_a_pack_without_its_book_is_named_and_fails(bookc, write):
    write("lone/ferry.book", Path("ferry.book").read_bytes())
    bookc("check", "--strict", "lone")
    write("lone/annexe/pack.book", PACK)
    assert 'its book, "Dream", isn\'t here' in bookc("check", "lone", status=1).stdout


@pytest.mark.parametrize("rules", RULES)
def test_every_shipped_map_names_its_spaces_within_the_width(rules):
    game = Game(shipped(rules))
    layouts = [map_layout.of_page(game, page, page.map) for page in game.book.pages if page.map]
    for drawn in (*layouts, *(map_layout.of_travel(game, map) for map in game.book.board.travel)):
        for width in (40, 80):
            lines = maps.draw(drawn, width)
            assert max(line.cell_len for line in lines[: len(drawn.cells) * 4 + 1]) <= width
            text = "\n".join(line.plain for line in lines)
            assert all(word in text for spot in drawn.spots.values() for word in spot.name.replace("-", " ").split())
    assert len(layouts) >= 8


@pytest.mark.parametrize("rules", RULES)
def test_no_card_or_effect_shows_the_compilers_spelling(rules):
    book, chance = shipped(rules), random.Random(0)
    said = [text for card in book.board.cards for _, text in CardReader(book).rules(card)]
    game = Game(book, seed=0)
    for _ in range(300):
        if game.question:
            said += [game.question.prompt, *game.question.happenings]
            said += [event.text for event in game.answer(any_answer(game.question, chance)) if event.type == "effect"]
    assert len(set(said)) > 100
    assert [text for text in said if re.search(r"[_@{}\[\]]|  | [,.]", text)] == []
