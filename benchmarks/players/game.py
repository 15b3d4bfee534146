"""Plays a compiled book at random: game.py BOOK.json CHOICES. ink.js does the same with inkjs."""

import json
import sys
from random import random
from time import perf_counter

import bookc


def play(book: bookc.Book, wanted: int) -> dict[str, float]:
    choices = characters = 0
    game, began = bookc.Game(book), perf_counter()
    while choices < wanted:
        if game.question is None:
            game = bookc.Game(book)
            continue
        answers = game.question.answers
        for event in game.answer(answers[int(random() * len(answers))]):
            if event.type == "prose":
                characters += len(event.text)  # type: ignore[union-attr]
        choices += 1
    return {"choices": choices, "characters": characters, "seconds": perf_counter() - began}


if __name__ == "__main__":
    book = bookc.load(sys.argv[1])
    play(book, int(sys.argv[2]))
    print(json.dumps(play(book, int(sys.argv[2]))))
