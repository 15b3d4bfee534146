"""No secret's value or change reaches players: two games that differ only in their secrets read alike everywhere.

Each test also plays the book without the word `secret`, where the same comparison must find a difference.
"""

import json
from pathlib import Path

import pytest

from bookc import Engine, Game
from bookc.export.ink.script import export as export_ink
from bookc.export.web.worded import worded
from tests.export import inkjs
from tests.export.pdf_support import manuscript, passages, text_of
from tests.export.web import run_script
from tests.runtime.table.either_game import source
from tests.support import ROOT, compiled, with_header

DECLARED = "counter pin 0..30 secret\nstate culprit: maid, cook secret\nflag trapped secret\n"
# The same dice are thrown in both, so that all other chance falls alike.
STIRRINGS = (
    "set pin to 2d6\nset culprit at random\nroll d2\n  1..2: set trapped\nset culprit to cook\nraise pin by 12",
    "set pin to 2d3\nset culprit at random\nroll d2\n  1..2: clear trapped\nset culprit to maid\nlower pin",
)
# Whether these are offered, or ask the table anything, mustn't depend on the flag.
TRIGGERS = """
on action "Peek" repeat
  if trapped and any enemies: > Eyes.
on turn start if trapped: raise pin
"""


def book_of(rules, stirring, secret):
    declared = DECLARED if secret else DECLARED.replace(" secret", "")
    body = "".join(f"  {line}\n" for line in stirring.splitlines())
    if rules != "story":
        return source(rules, f'on action "Stir" repeat\n{body}{TRIGGERS}', declared)
    actions = f'on action "Stir" repeat\n{body}on action "Peek" repeat\non action "Go": end\nentry start: > A room.'
    return with_header(declared + "page hall\n" + "".join(f"  {line}\n" for line in actions.splitlines()))


def assert_kept(shown, rules):
    one, other = (shown(book_of(rules, stirring, True)) for stirring in STIRRINGS)
    assert one == other
    assert "Peek" in str(one) and not any(name in str(one).lower() for name in ("2d6", "culprit", "trapped"))
    one, other = (shown(book_of(rules, stirring, False)) for stirring in STIRRINGS)
    assert one != other


def answers_for(game):
    """Stirs, peeks, and stirs again, with the first answer to everything else."""
    answers, wanted = [], ["Stir", "Peek", "Stir"]
    while wanted or (game.question.kind != "action" and game.question.id != "action"):
        offered = game.question.answers
        owed = next((each for each in offered if each == "turn start"), offered[0])
        answers.append(wanted.pop(0) if wanted and wanted[0] in offered else owed)
        game.answer(answers[-1])
    return answers


WAYS = [("story", False), *((rules, full) for rules in ("comanauts", "aftermath") for full in (False, True))]


@pytest.mark.parametrize("speaks_json", [False, True], ids=["terminal", "protocol"])
@pytest.mark.parametrize(("rules", "full_rules"), WAYS)
def test_in_play(bookc, write, rules, full_rules, speaks_json):
    def shown(text):
        answers = answers_for((Engine if full_rules else Game)(compiled(text), seed=3))
        if speaks_json:
            typed = [json.dumps(line) for answer in answers for line in ({"answer": answer}, {"command": "state"})]
        else:
            typed = [line for answer in answers for line in (answer, "state")]
        options = ["--json"] * speaks_json + ["--narrator"] * (rules != "story" and not full_rules)
        return bookc("play", write("a.book", text), "--seed", "3", *options, typed=typed).output

    assert_kept(shown, rules)


@pytest.mark.parametrize("rules", ["story", "comanauts"])
def test_on_the_web_page(rules):
    script = """
        import { Game } from "STATIC/player/game.mjs";
        import { known } from "STATIC/page/known.mjs";
        const game = new Game(given.book, { seed: 3 });
        const panel = () => given.story && known(game, null);
        const turn = (answer) => [game.answer(answer), game.question, [...game.openValues], panel()];
        console.log(JSON.stringify(given.answers.map(turn)));
    """

    def shown(text):
        book = compiled(text)
        return run_script(
            script, {"book": worded(book), "answers": answers_for(Game(book, seed=3)), "story": rules == "story"}
        )

    assert_kept(shown, rules)


def test_in_ink():
    def shown(text):
        story = export_ink(inkjs.job_for(Path("book"), text)).content
        (result,) = inkjs.run([inkjs.request(story, [[{"index": 0}] * 4])])
        return result["plays"]

    assert_kept(shown, "story")


def test_ink_rolls_every_total_unseen_and_agrees_with_the_narrator():
    job = inkjs.job_for(Path("book"), (ROOT / "conformance" / "books" / "secrets.book").read_text(encoding="utf-8"))
    assert inkjs.compare([("cups", job, [inkjs.random_answers(job.book, seed, 20) for seed in range(4)])]) > 20
    (result,) = inkjs.run([inkjs.request(export_ink(job).content, [[{"index": 0}]] * 40, watched=["cup"])])
    assert {turns[-1]["values"]["cup"] for turns in result["plays"]} == {"left", "middle", "right"}


@pytest.mark.parametrize("rules", ["story", "comanauts"])
def test_on_paper_they_are_on_the_keepers_sheet_alone_and_rolled_unseen(rules):
    data = manuscript(inkjs.job_for(Path("book"), book_of(rules, STIRRINGS[0], True)))
    names = {secret: set() for secret in (False, True)}
    for panel in data["record"]:
        names[panel["secret"]] |= {field["name"] for field in panel["fields"]}
    assert data["has_keeper"] and names[True] == {"pin†", "culprit†", "trapped†"}
    assert not any(name.startswith(("pin", "culprit", "trapped")) for name in names[False])
    text = "\n".join(map(text_of, passages(data).values()))
    assert "Keeper: roll 2d6 unseen." in text and "Roll 2d6" not in text and "Raise ‹pin†› by 12." in text
