"""Plants one slip in a shipped map, and holds `check` to real games.

`python -m tests.compiler.confirm.mutants FIRST COUNT`

A win that `check` denies must be beyond the competent bot, and one that it confirms must replay from its text.
"""

import random
import re
import sys
from collections import Counter
from functools import cache
from itertools import pairwise

import bookc
from bookc.compiler.confirm.planning.marks import Mark
from bookc.compiler.confirm.replay import lines_of_game
from bookc.compiler.confirm.search import Search
from bookc.compiler.fragments import script_in
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from bookc.runtime import vocabulary as v
from bookc.runtime.bots import make_bot
from bookc.runtime.model import lookup
from bookc.runtime.walkthroughs import recorded_game
from tests.support import ROOT

WINS = ("sticker", "mission done", "won")
BOT_GAMES, MOST_TURNS, MOST_MISSIONS = 4, 1_500, 8


@cache
def shipped(rules):
    folder = ROOT / "books" / rules
    paths = sorted(folder.rglob("*.book"), key=lambda path: (path.name != "book.book", path))
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def checked(texts, effort=1):
    return compile_sources([from_text(name, text) for name, text in texts.items()], effort)


@cache
def original(rules):
    return checked(shipped(rules), effort=0).book


def wall(lines, own, spaces, chance):
    grid = [line.split()[1:] for line in (lines[index] for index in own) if line.lstrip().startswith("|")]
    names = dict(re.findall(r"space (\w) (\w+)", "\n".join(lines[index] for index in own)))
    pairs = {pair for row in (*grid, *zip(*grid, strict=False)) for pair in pairwise(row)}
    one, other = chance.choice(sorted((names[a], names[b]) for a, b in pairs if a != b and {a, b} <= names.keys()))
    drawn = [index for index in own if re.match(rf" *border ({one} {other}|{other} {one}):", lines[index])]
    last = max(index for index in own if lines[index].lstrip().startswith("space "))
    return (
        (drawn[0], f"    border {one} {other}: wall")
        if drawn
        else (last, f"{lines[last]}\n    border {one} {other}: wall")
    )


def moved_trigger(lines, own, spaces, chance):
    named = re.compile(rf"(?<=\s)({'|'.join(spaces)})\b")
    index = chance.choice(
        [index for index in own if lines[index].lstrip().startswith("on ") and named.search(lines[index])]
    )
    return index, named.sub(chance.choice(spaces), lines[index], count=1)


def dropped_effect(lines, own, spaces, chance):
    effect = r"    +(set|clear|raise|lower|gain|lose|place|remove|move|open|turn|mission|discover|encounter|read) "
    index = chance.choice([index for index in own if re.match(effect, lines[index])])
    return index, re.sub(r"\S.*", "> Nothing happens.", lines[index])


def changed_number(lines, own, spaces, chance):
    index = chance.choice([index for index in own if re.match(r" +[a-z][^>\"#]*\b\d+\b", lines[index])])
    return index, re.sub(r"\b\d+\b", lambda old: str(chance.choice([0, 1, int(old[0]) * 3, 20])), lines[index], count=1)


SLIPS = (wall, moved_trigger, dropped_effect, changed_number)


def mutant(seed):
    """The texts of a book that still compiles, and what was done to it."""
    rules, slip, chance = ("comanauts", "aftermath")[seed % 2], SLIPS[seed // 2 % len(SLIPS)], random.Random(seed)
    while True:
        page = chance.choice([page for page in original(rules).pages if page.map and not page.at.made])
        lines = shipped(rules)[page.at.file].split("\n")
        end = next((index for index in range(page.at.line, len(lines)) if lines[index][:1].isalpha()), len(lines))
        own = range(page.at.line, end)
        spaces = re.findall(r"space \w (\w+)", "\n".join(lines[page.at.line : end]))
        try:
            index, new = slip(lines, own, spaces, chance)
        except IndexError:  # The page has nothing for this kind of slip.
            continue
        texts = shipped(rules) | {page.at.file: "\n".join([*lines[:index], new, *lines[index + 1 :]])}
        if new != lines[index] and checked(texts, effort=0).book:
            return texts, f"{slip.__name__} at {page.at.file}:{index + 1}: {new.splitlines()[-1].strip()}"


def as_walkthrough(book, lines):
    walkthrough, problems = script_in(from_text("game.book", "\n".join(lines)), book)
    assert not problems
    return walkthrough


def replays_to_a_win(book, goal, game):
    engine, failure = recorded_game.run(as_walkthrough(book, lines_of_game(book, game) or ()), book)
    if failure or len(engine.table.state.heroes) not in goal.counts:
        return False
    if goal.mark.kind == "mission done":
        return engine.values[f"{goal.mark.subject} complete"]
    is_the_prime = goal.mark.kind == "won" or engine.values[lookup.builtin(book, "prime")] == goal.mark.subject
    return is_the_prime and engine.ending is not None and engine.ending.result == "win"


def bot_games(book, mark, players):
    """In Comanauts, those in which the demon is the Prime."""
    games = (
        bookc.Engine(book, seed=seed, players=players) for seed in range(1_000, 1_200)
    )  # Not the seeds that `check` tries.
    prime, left = lookup.builtin(book, "prime"), BOT_GAMES
    for seed, game in enumerate(games):
        bot, endings = make_bot("competent", book, seed), 0
        while game.question and game.table.state.turns < MOST_TURNS and endings < MOST_MISSIONS:
            if mark.kind == "sticker" and game.table.state.turns and game.values[prime] != mark.subject:
                break
            game.answer(bot.answer(game))
            endings += bool(game.ending) * (MOST_MISSIONS if prime else 1)
        else:
            yield as_walkthrough(book, game.record)
            if not (left := left - 1):
                return


def wins_of(book):
    cards = book.card_by_id.values()
    stickers = [("sticker", card.its(v.properties.DEMON).name("demon")) for card in cards if card.kind == "comazone"]
    return stickers or [("won", ""), *(("mission done", card.id) for card in cards if card.kind == "mission")]


def judge(seed):
    """How `check` took the mutant, and what real games say against that."""
    texts, slip = mutant(seed)
    report = checked(texts)
    book, codes = report.book, sorted({found.code for found in report.errors})
    if report.played is None:
        return "a slip that needs no search", slip, codes, []
    games = {goal: game for goal, game in report.played.games.items() if goal.mark.kind in WINS}
    faults = [
        f"the game to {goal.purpose} doesn't" for goal, game in games.items() if not replays_to_a_win(book, goal, game)
    ]
    confirmed = {(tuple(goal.mark), goal.counts[0]) for goal in games}
    denied = [
        (mark, count) for mark in wins_of(book) for count in report.played.players if (mark, count) not in confirmed
    ]
    faults += ["it passes without a game for each win"] * bool(denied and not report.status())
    search, played = Search(book, 1), set()
    for (kind, subject), count in denied:
        if (which := (subject if kind == "sticker" else "", count)) not in played:
            played.add(which)
            search.take_in(bot_games(book, Mark(kind, subject), count))
        faults += [f"the bot has {kind} {subject} with {count}"] * (
            (kind, subject) in search.explorers[count].archive.shown
        )
    verdict = "undecided" if report.undecided else "unwinnable" if denied else "another error" if codes else "passed"
    return verdict, slip, codes, faults


def main(first, count):
    tally = Counter()
    for seed in range(first, first + count):
        verdict, slip, codes, faults = judge(seed)
        tally.update([verdict, *["WRONG"] * bool(faults)])
        print(seed, verdict, slip, *codes, *(f"WRONG: {fault}" for fault in faults), sep=" | ", flush=True)
    print(dict(tally))
    return tally["WRONG"]


if __name__ == "__main__":
    sys.exit(bool(main(*map(int, sys.argv[1:3]))))
