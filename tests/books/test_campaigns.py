"""The shipped board books, played whole."""

import json
import random
import re
import shutil
from dataclasses import replace
from functools import cache

import pytest
from typer.testing import CliRunner

import bookc as api
from bookc import schemas
from bookc.cli.main import app
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.session.game import Game
from bookc.runtime.walkthroughs import script as walkthrough
from tests.support import ROOT

BOOKS = ROOT / "books"
RULES = ("comanauts", "aftermath")
PACKS = sorted(path for path in BOOKS.glob("*_packs/*") if path.is_dir())


@cache
def report_on(name, *packs):
    report = api.check(BOOKS / name, effort=0, packs=[BOOKS / f"{name}_packs" / pack for pack in packs])
    assert report.book is not None, report.errors
    return report


def book(name, *packs):
    return report_on(name, *packs).book


def run(*arguments, typed=(), status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), input="\n".join(typed), catch_exceptions=False)
    assert result.exit_code == status, result.output[-3000:]
    return result.stdout


def any_answer(question, chance):
    """Seldom a loss, and never the campaign's end, so that play gets somewhere."""
    if question.kind == "riddle":
        return "415"
    if question.kind != "action":
        return chance.choice(question.answers)
    weights = [
        0 if answer == "end campaign" else 0.05 if last else 1
        for answer, last in zip(question.answers, question.last_resorts, strict=True)
    ]
    return chance.choices(question.answers, weights)[0]


def standing(game):
    return game.page, game.question, dict(game.values), game.seen, game.moves


def campaign_in_two_parts():
    """The winning Aftermath walkthrough, cut after its first game."""
    script = next(each for each in report_on("aftermath").walkthroughs if "campaign won" in each.title)
    cut = next(index for index, step in enumerate(script.steps) if getattr(step, "answer", "") == "next game")
    game = Game(book("aftermath"), seed=0, draws_by_hand=True)
    assert walkthrough.run(script._replace(steps=script.steps[:cut]), game) is None
    return game, script._replace(steps=script.steps[cut:])


@pytest.mark.parametrize("rules", RULES)
def test_random_play_never_sticks_and_says_only_what_the_schema_allows(rules):
    packs = [path.name for path in PACKS if path.parent.name == f"{rules}_packs"]
    messages, pages = set(), set()
    for seed in range(6):
        game, chance = Game(book(rules, *packs), seed=seed), random.Random(seed)
        for _ in range(300):
            assert game.stuck is None
            if game.question is None:
                assert not game.ending.goes_on
                break
            assert game.question.kind != "draw"
            messages.update(event for event in (*game.events, game.question) if not isinstance(event, e.Paragraph))
            pages.add(game.page)
            game.answer(any_answer(game.question, chance))
    assert len(pages) >= 10
    assert {"effect", "end", "question"} <= {message.type for message in messages}
    for message in messages:
        assert schemas.first_problem("play-message", json.loads(json.dumps(e.as_json(message)))) is None


@pytest.mark.parametrize("rules", RULES)
def test_saving_and_loading_at_every_question_changes_nothing(rules):
    steady, chance, kinds = Game(book(rules), seed=3), random.Random(3), set()
    reloaded = Game(book(rules), seed=3)
    for _ in range(150):
        reloaded = Game.resume(book(rules), reloaded.save())
        assert (standing(reloaded), reloaded.notices) == (standing(steady), ())
        if steady.question is None:
            break
        kinds.add(steady.question.kind)
        answer = any_answer(steady.question, chance)
        assert reloaded.answer(answer) == steady.answer(answer)
    assert {"setup", "action", "choose"} <= kinds


def test_undo_steps_over_draws_and_cannot_redraw_them():
    game = Game(book("comanauts"), seed=5)
    before = standing(game)
    events = game.answer("2 players")
    after = standing(game)
    assert sum(move.startswith("draw ") for move in game.moves) >= 3
    assert game.undo()
    assert standing(game) == before
    assert not game.undo()
    assert (game.answer("2 players"), standing(game)) == (events, after)


def test_chance_can_draw_any_demon_as_the_prime():
    primes = set()
    for seed in range(40):
        game = Game(book("comanauts"), seed=seed)
        game.answer("2 players")
        primes.add(game.values["prime"])
    assert primes == {card.id for card in book("comanauts").board.cards if card.kind == "demon"}


def test_draws_that_never_end_leave_play_stuck():
    at = m.Place("story.book", 1, 1, 1)
    again = m.Offer("again", None, None, None, (m.Link("goto", "hall.start", at),), at)
    entry = m.Entry("hall.start", 1, (m.Choose("key", (again,), None, at, "draw"),), at)
    damaged = replace(book("comanauts"), start=entry.id, pages=(m.Page("hall", 1, None, (entry,), (), at),))
    game = Game(damaged)
    assert (game.question, game.stuck.reason) == (None, "loop")


def test_a_campaign_carries_on_with_another_player_count():
    first, _ = campaign_in_two_parts()
    assert (first.ending.goes_on, first.values["players"]) == (True, 1)
    game = Game.resume(book("aftermath"), first.save())
    assert (game.events, game.question.answers) == ((), ("next game", "end campaign"))
    game.answer("next game")
    game.answer("4 players")
    assert (game.values["players"], game.values["bell_heard"]) == (4, True)
    assert "Call Attention" in game.question.answers
    assert "Light Refreshments" not in game.question.answers


def test_a_pack_joins_between_games_and_the_campaign_is_finished():
    first, rest = campaign_in_two_parts()
    game = Game.resume(book("aftermath", "wharf_branch"), first.save())
    assert game.notices == ()
    trial = game.fork()
    trial.answer("next game")
    trial.answer("2 players")
    assert "Demurrage" in trial.question.answers
    assert walkthrough.run(rest, game) is None
    assert (game.question, game.ending.result) == (None, "win")


def test_a_pack_is_refused_in_the_middle_of_a_game():
    game = Game(book("aftermath"))
    game.answer("2 players")
    with pytest.raises(api.FormatError, match="`wharf_branch` can join only between games"):
        Game.resume(book("aftermath", "wharf_branch"), game.save())


def test_a_save_is_refused_without_its_pack_even_on_one_of_the_packs_pages():
    game = Game.resume(book("aftermath", "wharf_branch"), campaign_in_two_parts()[0].save())
    for answer in ("next game", "2 players", "Demurrage", "Top Lock"):
        game.answer(answer)
    assert game.page.startswith("wharf_branch:")
    with pytest.raises(api.FormatError, match="played with the pack `wharf_branch`; name it with --with"):
        Game.resume(book("aftermath"), game.save())


def test_every_shipped_book_and_pack_checks_clean():
    """Without the proof, which `.ci/run` makes of each of them, under `--strict`, from the wheel."""
    reports = [json.loads(line) for line in run("check", "--quick", "--format", "json", BOOKS).splitlines()]
    expected = [BOOKS / "ferry.book", *(BOOKS / rules for rules in RULES), *PACKS, *BOOKS.glob("mechanics/*.book")]
    assert sorted(report["book"] for report in reports) == sorted(path.as_posix() for path in expected)
    assert [report["diagnostics"] for report in reports] == [[]] * len(expected)


def test_every_shipped_walkthrough_passes():
    written = sum(len(re.findall(rb"(?m)^walkthrough ", path.read_bytes())) for path in BOOKS.rglob("*.book"))
    assert run("test", BOOKS).endswith(f"\n{written} passed, 0 failed\n")


@pytest.mark.parametrize("rules", RULES)
def test_a_starter_checks_clean_and_plays_at_once(tmp_path, rules):
    folder = tmp_path / "first try"
    assert "bookc play " in run("new", folder, "--rules", rules)
    assert "no problems" in run("check", "--strict", folder)
    assert "1 passed, 0 failed" in run("test", folder)
    assert run("play", folder, "--narrator", "--players", 2).startswith("First Try")
    assert api.compile(folder).rules == rules
    assert "Turn 1" in run("play", folder, "--bot", "competent", "--players", 2, "--seed", 1)
    assert "bookc play " in (folder / "README.md").read_text(encoding="utf-8")
    assert (folder / ".github/workflows/check.yml").is_file()


def test_a_missable_discovery_turns_the_check_red_with_a_witness_that_replays(tmp_path):
    folder = shutil.copytree(BOOKS / "aftermath", tmp_path / "book")
    shed, action = folder / "places" / "goods_shed.book", "Unbuckle the fitter's tool roll"
    lines = shed.read_text(encoding="utf-8").splitlines()
    (index,) = (index for index, line in enumerate(lines) if f'on action "{action}"' in line)
    header, _, condition = lines[index].replace(" repeat", "").partition(" if ")
    lines[index] = f"{header} once per campaign{condition and ' if '}{condition}"
    shed.write_text("\n".join(lines), encoding="utf-8")

    diagnostics = json.loads(run("check", "--format", "json", folder, status=1))["diagnostics"]
    (fault,) = (each for each in diagnostics if each["code"] == "missable-goal")
    assert fault["witness"][-2:] == [f'do "{action}"', "fail"]
    witness = tmp_path / "witness.txt"
    witness.write_text("\n".join(fault["witness"]), encoding="utf-8")
    played = run("play", folder, "--narrator", "--json", "--walkthrough", witness, typed=['{"command": "state"}'])
    *_, state, question = map(json.loads, played.splitlines())
    assert (state["page"], state["values"]["tool_roll"]) == ("goods_shed", False)
    assert action not in question["answers"]
