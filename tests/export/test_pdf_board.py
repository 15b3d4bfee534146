"""A board book's frame and secrets, as the templates are given them."""

import os
import re
from itertools import pairwise

import pytest

from bookc.export.pdf.document import manuscript_of
from bookc.runtime.messages.cards import CardReader
from tests.compiler.proof.differential.board_books import generate
from tests.export.books import DEPOT, depot, job_of
from tests.export.pdf_support import manuscript, passages, text_of, written
from tests.runtime.table import either_game
from tests.support import ROOT, with_header

BOOKS = int(os.environ.get("PDF_BOOKS", "6"))
DREAM = """book "Dream"
  rules comanauts
  draft
comazone sea "The Sea"
  start beach
  demon squid
comazone sky "The Sky"
  start cloud
  demon kite
comazone pit "The Pit"
  start cloud
  demon mole
demon squid "Squid"
  clue: > Salt.
  ending: > The tide goes out.
demon kite "Kite"
  clue: > Wind.
  ending: > The string breaks.
demon mole "Mole"
  clue: > Earth.
  ending: > Daylight.
page beach
  in sea
  map
    | a b
    space a sand: start
    space b surf: enemies
    sight sand surf: blocked
  bonus +1 melee if prime is mole
  entry start
    > The water is *{if prime is squid: black | clear}* today.
    > A voice says {prime}
    if prime is kite
      > A string hangs down.
  on reach surf: encounter demon squid
  on threat: turn to nexus
page cloud
  in sky
  entry start: turn to beach
"""


def find(data, words):
    [name] = [name for name, passage in passages(data).items() if words in text_of(passage)]
    return name


def codes(data):
    """Each code's keys, clues and ending, from the table that players look them up in."""
    [panel] = next(chapter["panels"] for chapter in data["chapters"] if chapter["key"] == "R")
    rows = re.findall(r"(\d{7}) → ending (\S+)\n‹keys›(.*)\n‹clues›(.*)", text_of(panel))
    return {
        code: (dict(re.findall(r"(\d+): (\d)", keys)), re.findall(r"C-\d+", clues), end)
        for code, end, keys, clues in rows
    }


def read_with(data, name, keys):
    """The prose that a reader comes to, who knows only these keys."""
    for line in text_of(passages(data)[name]).splitlines():
        if asked := re.fullmatch(r"(?:(?:Otherwise, i|I)f ‹key (\d)› is (\d): |Otherwise: )?Go to (\S+)\.", line):
            if asked[1] is None or keys[asked[1]] == asked[2]:
                yield from read_with(data, asked[3], keys)
                return
        elif line != "Nothing happens.":
            yield line.strip()


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_seal_s_code_leads_to_its_demon_s_secrets_and_to_no_other_s(tmp_path, seed):
    data = manuscript(written(tmp_path, DREAM, seed=seed))
    cards = manuscript(written(tmp_path, DREAM, seed=seed, cards=True))["cards"]
    seals = {card["title"]: card["code"] for card in cards if card["kind"] == "seal"}
    expected = {
        "Squid": ("Salt.", "The tide goes out.", "The water is black today. A voice says Squid"),
        "Kite": ("Wind.", "The string breaks.", "The water is clear today. A voice says Kite A string hangs down."),
        "Mole": ("Earth.", "Daylight.", "The water is clear today. A voice says Mole"),
    }
    unmasking = re.search(
        r"If ‹key (\d)› is (\d), read (\S+); if not, (\S+)\.", text_of(passages(data)[find(data, "inner demon Squid")])
    )
    assert set(seals) == set(expected)
    for demon, (clue, ending, story) in expected.items():
        keys, clues, end = codes(data)[seals[demon]]
        assert (clues, end) == ([find(data, clue)], find(data, ending))
        assert " ".join(read_with(data, "1-start", keys)) == story
        verdict = unmasking[3 if keys[unmasking[1]] == unmasking[2] else 4]
        assert ("Squid is the Prime!" in text_of(passages(data)[verdict])) == (demon == "Squid")


def test_nothing_on_a_page_names_the_prime_and_a_seed_changes_the_codes(tmp_path):
    data = manuscript(written(tmp_path, DREAM))
    [beach] = [chapter for chapter in data["chapters"] if chapter["key"] == "1"]
    assert re.fullmatch(
        r"While ‹key \d› is \d: \+1 to melee\.\nSand is out of sight of surf\.", text_of(beach["panels"][1])
    )
    asking = [text for text in map(text_of, beach["passages"]) if "‹key" in text]
    assert len(asking) == 4 and not re.search("Kite|Mole|prime|black|clear|string", " ".join(asking))
    assert not set(codes(data)) & set(codes(manuscript(written(tmp_path, DREAM, seed=1))))


def test_a_card_that_depends_on_the_prime_is_reported(tmp_path):
    source = DREAM + 'item glass "Glass"\n  > It shows {if prime is mole: earth | nothing}.\n'
    [loss] = manuscript_of(written(tmp_path, source, cards=True))[1]
    assert (loss.at.line, loss.message[:39]) == (source.count("\n"), "a card can't hide what depends on the P")


@pytest.fixture(scope="module")
def aftermath():
    return manuscript(job_of(*depot()))


def test_a_mission_s_success_leads_through_its_own_entry_to_the_book_s_colony_phase(aftermath):
    texts = {name: text_of(passage) for name, passage in passages(aftermath).items()}
    assert any(
        re.search(r"the party is at its location.*When this turn ends, turn to R-4", text) for text in texts.values()
    )
    own = find(aftermath, "You roll the flask home")
    assert f"Tick ‹Tea Break› among the ‹missions complete›. Read {own} and come back." in texts["R-4"]
    assert texts["R-4"].endswith("Go to R-6.")
    assert texts["R-6"].startswith(f"Read {find(aftermath, 'The Tally as your next page')} and come back.")
    assert "Turn to R-7" in texts[find(aftermath, "counts the spoons")]


def test_a_map_page_has_its_markers_setup_and_triggers(aftermath):
    [page] = [chapter for chapter in aftermath["chapters"] if chapter["title"] == "The Inspection Pit"]
    markers = {space["name"]: space["markers"] for space in page["maps"][0]["spaces"]}
    assert (markers["locker"], markers["ramp"]) == (["point of interest", "action"], ["exit"])
    assert "gap: no way across" in [border["meaning"] for border in page["maps"][0]["borders"]]
    setup, rules, when = map(text_of, page["panels"])
    assert "scavenge on bucket and sump" in setup and rules == "-1 to ranged."
    assert f"Try the lock (at locker; if you do not have ‹The Whistle›) → {find(aftermath, 'Three figures')}" in when


def test_a_book_that_plays_on_reads_its_win_once_and_then_begins_another_game(tmp_path, aftermath):
    data = manuscript(written(tmp_path, DEPOT.read_text(encoding="utf-8").replace("  draft\n", "  draft\n  play on\n")))
    texts = {name: text_of(passage) for name, passage in passages(data).items()}
    box, won = re.search(r"are complete and (⟦\w+⟧) is empty:\s+Go to (R-\d+)", texts["R-7"]).groups()
    assert texts[won].startswith(f"Tick {box}.")
    onward = "To play on, wipe all of the record sheet but “The campaign”, and go to R-1."
    assert texts[won].endswith(onward) and texts[find(data, "All Aboard")].endswith(onward)
    assert "To play on" not in str(aftermath)


def test_the_dials_start_where_the_book_sets_them(aftermath):
    tracks = {f["name"]: f for panel in aftermath["record"] for f in panel["fields"] if f["kind"] == "track"}
    assert (tracks["population"]["starts"], tracks["population"]["values"][-1]) == (8, "20")


def test_generated_board_books_refer_only_to_what_is_printed_and_show_nothing_hidden(tmp_path):
    for seed in range(BOOKS):
        data = manuscript(written(tmp_path, generate(seed), shuffle=True, seed=seed))
        named = set(re.findall(r"'to': '([^']+)'", str(data)))
        assert named <= set(passages(data))
        assert not re.search(r"@|'box': ''|None", " ".join(map(text_of, passages(data).values())))


def test_a_shuffle_parts_a_chain_and_keeps_the_writer_s_numbers(tmp_path):
    chain = "".join(f"  entry e{n}\n    > Step {n}.\n    goto e{n + 1}\n" for n in range(9))
    book = f"page hall\n  entry start: goto e0\n{chain}  entry e9: goto 77\n  entry 77: turn to p0\n"
    book += "".join(f"page p{n}\n  entry start\n    > Page {n}.\n    turn to p{n + 1}\n" for n in range(9))
    book += "page p9\n  entry start: turn to 50\npage 50\n  entry start: end win\n"
    for shuffle, neighbours in ((False, 16), (True, 0)):
        data = manuscript(written(tmp_path, with_header(book), shuffle=shuffle))
        steps = [int(re.search(r"\d+$", find(data, f"Step {n}."))[0]) for n in range(9)]
        pages = [int(find(data, f"Page {n}.").partition("-")[0]) for n in range(9)]
        assert sum(abs(one - other) == 1 for each in (steps, pages) for one, other in pairwise(each)) == neighbours
        assert find(data, ", P0.").endswith("-77") and find(data, "You win") == "50-start"


def test_a_loop_that_holds_a_choice_comes_round_again_and_a_gain_is_heard(tmp_path):
    source = """book "Loop"
  rules aftermath
  draft
  start hall
item key "Key"
  quest
  on gain this: > It hums.
page hall
  entry start
    each friend in characters
      choose
        option "Wave": > A wave.
        option "Nod"
    > All greeted.
    gain key
    end win
"""
    data = manuscript(written(tmp_path, source))
    loop, asking, after = (find(data, words) for words in ("For each friend", "Wave →", "All greeted."))
    texts = {name: text_of(passage) for name, passage in passages(data).items()}
    assert texts[loop].endswith(f"Go to {asking}.\nWhen none is left: Go to {after}.")
    assert texts[asking].endswith(f"Nod → {loop}") and texts[find(data, "A wave.")].endswith(f"Go to {loop}.")
    assert f"once this entry is over: Read {find(data, 'It hums.')} and come back." in texts[after]


def test_a_trigger_that_a_revisit_ignores_says_so(tmp_path):
    text = (ROOT / "books" / "mechanics" / "22_harvest_and_housing.book").read_text(encoding="utf-8")
    printed = str(manuscript(written(tmp_path, text.replace('"Call it a day":', '"Call it a day" once per game:'))))
    assert printed.count("first visit only") == 3
    assert "Resolve any cards that take effect when the mission ends." in printed and "8 at first" in printed


def test_prose_under_an_enemys_action_is_on_its_card(tmp_path):
    moth = 'enemy moth\n  life 1\n  defense 2\n  action ACTS "Flit": speed 1\n    > It circles the lamp.'
    job = written(tmp_path, either_game.source("aftermath", "", moth, start="encounter moth"), cards=True)
    assert "It circles the lamp." in str(manuscript_of(job)[0])
    assert (1, "It circles the lamp.") in CardReader(job.book).rules(job.book.card_by_id["moth"])
