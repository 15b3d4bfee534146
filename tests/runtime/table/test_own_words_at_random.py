"""With a `says` under each trigger that can take one, the full rules play a generated book just as without.

BOOKC_SAYS_BOOKS plays more books.
"""

import os
import re

from bookc import Engine
from bookc.runtime.bots import make_bot
from tests.compiler.proof.differential import board_books
from tests.runtime.bots.soak import assert_the_narrator_agrees
from tests.support import check, compiled


def with_sentences(text):
    lines = re.sub(r"(?m)^( +)on [^:\n]*$", r'\g<0>\n\1  says "So."', text).split("\n")
    for error in check("\n".join(lines)).errors:
        for refused in error.related:
            lines[refused.at.line - 1] = ""
    return "\n".join(lines)


def play(book, seed, most=80):
    engine, bot, tables, sentences = Engine(book, seed=seed, players=2), make_bot("random", book, seed), [], 0
    while engine.question and (len(tables) < most or not engine.table.story.at_the_table):
        tables.append((engine.question.answers, engine.view()))
        sentences += sum(getattr(event, "text", "") == "So." for event in engine.answer(bot.answer(engine)))
    assert_the_narrator_agrees(engine)
    return tables, sentences


def test_a_sentence_changes_nothing_at_the_table():
    told = 0
    for seed in range(int(os.environ.get("BOOKC_SAYS_BOOKS", "6"))):
        text = board_books.generate(seed)
        tables, sentences = play(compiled(with_sentences(text)), seed)
        assert tables == play(compiled(text), seed)[0], seed
        told += sentences
    assert told > 5
