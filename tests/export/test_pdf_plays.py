"""A reader who follows the printed sentences hears the same story as the runtime tells.

PDF_BOOKS=2000 tries that many generated books.
"""

import os
import random

import pytest

from bookc.export.pdf.riddles import Cipher
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.session.game import Game
from tests.compiler.proof.differential.books import generate
from tests.export.pdf_player import Player
from tests.export.pdf_support import manuscript, written
from tests.support import FERRY, in_entry, with_header

BOOKS = int(os.environ.get("PDF_BOOKS", "30"))
RESULTS = {"win": "You win", "loss": "You lose", None: "The end"}


def told(book, choose, most=25):
    """The runtime's story, and the answers that were given. None if it loops, as a reader would too."""
    game, story, answers = Game(book, seed=0), [], []
    while True:
        for event in game.events:
            if isinstance(event, e.Paragraph):
                story.append(" ".join(event.text.split()))
            elif isinstance(event, e.Ending):
                story.append((RESULTS[event.result], event.title))
        if game.stuck:
            return None if game.stuck.reason == "loop" else ([*story, "stuck"], answers)
        if (question := game.question) is None:
            return story, answers
        story.append(
            {"riddle": "riddle", "test": question.prompt, "roll": question.prompt}.get(question.kind, question.answers)
        )
        if len(answers) == most:
            return story, answers
        answers.append(choose(question))
        game.answer(answers[-1])


def compare(job, plays):
    """Returns the stories that were compared."""
    data, stories = manuscript(job), []
    statements = (s for routine, _ in tree.routines(job.book) for s in tree.statements(routine.body))
    right = [answer.text for s in statements if isinstance(s, m.Riddle) for answer in s.answers]
    guesses = [*right, *(answer[::-1] for answer in right), "", "no idea"]
    for play in range(plays):
        chance = random.Random(play)
        if run := told(job.book, lambda question, chance=chance: chance.choice(question.answers or guesses)):
            assert Player(data, run[1]).story == run[0]
            stories.append(run[0])
    return stories


@pytest.mark.parametrize("shuffle", [False, True])
def test_the_ferry_is_played_from_its_pages_to_every_ending(tmp_path, shuffle):
    stories = compare(written(tmp_path, FERRY, shuffle=shuffle), 80)
    assert {story[-1][1] for story in stories if story[-1][0] in RESULTS.values()} == {
        "High Water",
        "Paid Passage",
        "Working Passage",
    }


def test_generated_books_play_alike(tmp_path):
    stories = [compare(written(tmp_path, generate(seed), shuffle=seed % 2 == 1, seed=seed), 4) for seed in range(BOOKS)]
    assert sum(map(len, stories)) > 2 * BOOKS


def test_first_time_is_judged_as_the_reading_began(tmp_path):
    book = """
        page hall
          entry start
            choose
              option "Wait"
                > You wait {if first time: once | again}.
                if seen start: > It has begun.
            if not first time: > Back.
          on action "Again" repeat: goto start
    """
    [story] = compare(written(tmp_path, with_header(book)), 1)
    assert story[1:3] == ["You wait once.", "It has begun."] and story[5:8] == [
        "You wait again.",
        "It has begun.",
        "Back.",
    ]


def test_fifty_blocks_deep(tmp_path):
    body = "".join(f"{'  ' * depth}if not lit\n{'  ' * depth}  > In {depth}.\n" for depth in range(45))
    body += "".join(f"{'  ' * depth}> Out {depth}.\n" for depth in reversed(range(45)))
    [story] = compare(written(tmp_path, in_entry(body, "flag lit")), 1)
    assert len(story) == 91


@pytest.mark.parametrize(
    "answers",
    [
        ["listen", "silent"],
        ["abba", "baab"],
        ["415", "154", "100"],
        ["река", "Ёж"],
        ["θαλασσα"],
        ["川", "山川", "川山"],
        ["?", "!"],
        ["its", "it's"],
        ["its!", "its"],
    ],
    ids=" ".join,
)
def test_each_answer_to_a_riddle_finds_its_own_arm(tmp_path, answers):
    arms = "".join(f'\n  answer "{answer}": > Arm {number}.' for number, answer in enumerate(answers))
    data = manuscript(written(tmp_path, in_entry(f'riddle "What?"{arms}\n  otherwise: > Wrong.')))
    for number, answer in enumerate(answers):
        assert Player(data, [answer]).story[1] == f"Arm {number}."
    for wrong in ("", "enlist", "514", "кера", "山", "zz"):
        assert Player(data, [wrong]).story[1] == "Wrong."


def test_no_other_three_figures_open_a_lock(tmp_path):
    data = manuscript(
        written(tmp_path, in_entry('riddle "Three figures."\n  answer "415": > Open.\n  otherwise: > Shut.'))
    )
    assert [code for code in range(1000) if Player(data, [f"{code:03}"]).story[1] == "Open."] == [415]


def test_a_riddle_s_table_holds_decoys_among_which_the_answer_has_no_usual_place():
    places = set()
    for seed in range(30):
        totals = Cipher(["river"], "", seed).totals()
        assert len(totals) == 6
        places.add(totals.index(72))
    assert places == set(range(6))
    assert len(Cipher(["川"], "山と海", 0).values) == 21
