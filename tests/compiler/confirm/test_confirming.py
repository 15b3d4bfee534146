"""Real games confirm a board book. Each book's first line gives its right result, which is model-labelled."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import bookc
from bookc.cli.main import app
from bookc.compiler.confirm import bot_games, search
from bookc.compiler.confirm.planning.marks import Mark
from bookc.compiler.pipeline import compile_sources
from tests.compiler.confirm import mutants
from tests.compiler.confirm.puzzles import PUZZLES, THREE_PLATES, WEIGHTS
from tests.compiler.proof.differential.board_books import generate
from tests.compiler.proof.differential.board_compare import compiled
from tests.support import rendered, source_of

HERE = Path(__file__).parent
UNWINNABLE = {
    "card_and_tag": ("dead-entry", "entry start: end win", "on defeat rat"),
    "deadly_space": ("unconfirmed-way", "on exit far", "on reach mid: end loss"),
    "empty_group": ("empty-group", "on defeat vermin with flier", "no card fits"),
    "enemy_out_of_range": ("unconfirmed-way", "on cleared", "nobody can come within range of `perch`"),
    "immortal_boss": ("unconfirmed-way", "encounter demon boss", "what would do it was cancelled"),
    "key_never_given": ("unconfirmed-way", 'on action "Unlock"', "nothing ever gives it"),
    "lost_at_once": ("broken-promise", "promise winnable", "no turn gets past its start"),
    "nobody_may_move": ("unconfirmed-way", "on exit far", "nobody may move"),
    "sealed_crate": ("unconfirmed-way", "on exit far", "`crate` stays at `cell`, where nobody can walk"),
    "sealed_lever": ("unconfirmed-way", 'on action "Pull"', "nobody can walk to `cell`"),
    "short_countdown": ("unconfirmed-way", "on exit far", "on turn end"),
}


@pytest.fixture
def impatient(monkeypatch):
    """Giving up is what takes the time. `test_the_usual_patience…` does without this."""
    monkeypatch.setattr(search, "PATIENCE", (30, 60, 90))
    monkeypatch.setattr(search, "PATIENCE_IF_OPTIONAL", (20, 30, 40))
    monkeypatch.setattr(bot_games, "_GAMES", 1)


def checked(text):
    return compile_sources([source_of(text)])


def run(*arguments, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


def case(folder, name):
    return (HERE / folder / f"{name}.book").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", sorted(path.stem for path in (HERE / "unwinnable").glob("*.book")))
def test_a_book_that_nobody_can_win_fails_at_the_step_with_the_cause(name, impatient):
    text, (code, line, cause) = case("unwinnable", name), UNWINNABLE[name]
    report = checked(text)
    (error,) = (found for found in report.errors if found.code == code)
    assert text.split("\n")[error.at.line - 1].strip().startswith(line)
    assert cause in rendered(text, report)
    assert report.proof == "complete"


def test_the_usual_patience_gives_a_verdict_within_the_budget():
    report = checked(case("unwinnable", "nobody_may_move"))
    assert ([found.code for found in report.diagnostics], report.proof) == (["unconfirmed-way"], "complete")


@pytest.mark.parametrize(
    "text", [case("sound", "crate"), case("sound", "rowing"), *PUZZLES.values()], ids=["crate", "rowing", *PUZZLES]
)
def test_a_puzzle_is_solved_and_its_games_replay_to_a_win(text):
    report = checked(text)
    assert (report.diagnostics, report.played.unconfirmed) == ((), 0)
    wins = {goal: game for goal, game in report.played.games.items() if goal.mark.kind in mutants.WINS}
    assert {goal.counts for goal in wins} == {(2,), (4,)}
    assert all(mutants.replays_to_a_win(report.book, goal, game) for goal, game in wins.items())


def test_only_a_real_game_withdraws_the_proofs_warning():
    report = compile_sources([source_of(case("sound", "crate"))], confirm=False)
    assert [found.code for found in report.diagnostics] == ["table-dependent"]


def test_a_win_that_takes_more_hands_names_the_players(monkeypatch):
    monkeypatch.setattr(search, "PATIENCE", (30, 250, 250))
    monkeypatch.setattr(bot_games, "_GAMES", 1)
    (error,) = checked(THREE_PLATES).diagnostics
    assert error.message.endswith("which is needed to win `zone`, with 2 players")


def weighed(book, players):
    """The moves of someone who knows the answer."""
    game, left = bookc.Engine(book, seed=1, players=players), ["Iron"] * 9 + ["Tin"] * 13 + ["Lead"] * 11 + ["Weigh"]
    for _ in range(500):
        labels = [option.label for option in sorted(game.question.options, key=lambda option: option.verb != "end")]
        game.answer(left.pop(0) if left and left[0] in labels else labels[0])
        if game.page == "last":
            break
    return "".join(f"\n  {line}" for line in game.record)


def test_a_recorded_game_is_evidence_for_a_puzzle_beyond_the_search(impatient, monkeypatch, tmp_path):
    assert checked(WEIGHTS).diagnostics == ()
    monkeypatch.setattr(bot_games, "_GAMES", 0)  # It was the bot that solved it.
    report = checked(WEIGHTS)
    assert [found.code for found in report.diagnostics] == ["unconfirmed-way"]
    solved = WEIGHTS + "".join(f'walkthrough "for {count}"{weighed(report.book, count)}\n' for count in (2, 4))
    assert checked(solved).diagnostics == ()
    (tmp_path / "solved.book").write_text(solved, encoding="utf-8")
    assert "2 passed" in run("test", tmp_path / "solved.book")
    assert "unconfirmed-way" in [found.code for found in checked(solved.replace("tin is 13", "tin is 27")).diagnostics]


def test_the_game_that_leads_to_a_failed_step_can_be_kept_as_a_test(impatient, tmp_path):
    text = case("unwinnable", "sealed_lever")
    (error,) = checked(text).errors
    kept = "".join(f"  {line}\n" for line in (*error.witness, "expect at one"))
    (tmp_path / "kept.book").write_text(f'{text}walkthrough "kept"\n{kept}', encoding="utf-8")
    assert "1 passed" in run("test", tmp_path / "kept.book")


def test_why_gives_a_game_by_the_full_rules(tmp_path):
    way = run("why", HERE / "sound" / "crate.book", "last.start")
    assert 'decide "Push"' in way
    (tmp_path / "kept.book").write_text(case("sound", "crate") + way, encoding="utf-8")
    assert "1 passed" in run("test", tmp_path / "kept.book")


def test_why_names_the_step_that_no_game_got_past(impatient):
    assert "nobody can walk to `cell`" in run("why", HERE / "unwinnable" / "sealed_lever.book", "last.start", status=1)


def test_the_closing_line_tells_the_kinds_of_evidence_apart(impatient):
    assert " ".join(run("check", HERE / "sound" / "crate.book").split()).endswith(
        "The story is proved over every playthrough. Confirmed by play: 1 comazone won, with 2 players and with 4; "
        "2 entries and 2 triggers read. A table that is played into a corner isn't ruled out."
    )
    assert "Neither proved nor confirmed" in run("check", HERE / "unwinnable" / "sealed_lever.book", status=1)
    assert "No games were played" in run("check", HERE / "unwinnable" / "empty_group.book", status=1)
    assert json.loads(run("check", "--format", "json", HERE / "sound" / "crate.book"))["played"]["players"] == [2, 4]


def test_a_spent_budget_leaves_a_win_undecided_and_not_denied(monkeypatch):
    monkeypatch.setattr(search, "TURNS", 1)
    monkeypatch.setattr(search, "TURNS_A_GOAL", 0)
    report = checked(PUZZLES["two crates"])
    assert (report.errors, report.proof, report.status()) == ((), "partial", 3)


def test_the_games_are_the_same_in_every_process(tmp_path):
    (path := tmp_path / "crates.book").write_text(PUZZLES["two crates"], encoding="utf-8")
    command = [sys.executable, "-m", "bookc", "why", path, "last.start"]
    ways = {subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in ("1", "2")}
    assert len(ways) == 1


@pytest.mark.parametrize("seed", range(12))
def test_there_is_a_route_to_whatever_the_proof_reads(seed):
    report = compiled(generate(seed, packs=True))
    explorers = search.Search(report.book, 1).explorers.values()
    for entry in report.book.written_entries:
        assert entry.id in report.never_read or any(
            each.route(each.opening, {Mark("entry", entry.id)}) for each in explorers
        )


@pytest.mark.parametrize(("seed", "verdict"), [(2, "passed"), (5, "passed"), (9, "a slip that needs no search")])
def test_a_slip_in_a_shipped_map_is_judged_as_real_games_have_it(seed, verdict):
    found, _, _, faults = mutants.judge(seed)
    assert (found, faults) == (verdict, [])
