"""Seeded books whose triggers overlap. `python -m tests.runtime.table.overlapping FIRST COUNT` checks many."""

import random
import re
import sys
from unittest import mock

import bookc
from bookc.compiler.board.expand.chains import Chains
from bookc.compiler.board.expand.offers import PageOffers
from bookc.compiler.board.expand.turn_order import TurnOrder
from bookc.compiler.fragments import moves_in
from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from bookc.runtime.model import book as m
from bookc.runtime.table.scripting import reporting as telling
from bookc.runtime.vocabulary.chains import DUE, ENDING, TURN
from bookc.runtime.walkthroughs import script, script_steps
from tests.runtime.bots.soak import assert_the_narrator_agrees

FOES = ["", "rat", "cat", "vermin", "enemies", "rat at hall", "enemies with dizzy", "by ann", "rat by PARTY", "at yard"]
TURNS = ["", "by ann", "by bob", "PARTY", "at hall", "by PARTY with dizzy"]
HEADERS = {
    "defeat": FOES,
    "hit": [*FOES, "PARTY", "ann"],
    "attack": [*FOES, "by enemies"],
    "move": ["", "PARTY", "ann", "PARTY at hall", "at yard", "enemies"],
    "act": ["", "rat", "vermin", "cat"],
    "gain": ["", "dizzy", "dizzy by ann", "by PARTY"],
    "turn start": TURNS,
    "turn end": TURNS,
}
EFFECTS = ["active becomes dizzy", "everyone loses dizzy", "move ann to yard", "rat takes 1 wound", "everyone heals 1"]
BOOK = """\
book "Overlap"
  rules RULES
  draft
{start}
{header}
counter total 0..999 lasts campaign
flag odd
status dizzy "Dizzy"
FIGURE ann "Ann"
  life 4
{card}
FIGURE bob "Bob"
  life 4
enemy rat "Rat"
  tags vermin
  copies 8
  life 1
  defense 1
  action 1..9 "Bite": speed 1, range 0, strength 2
enemy cat "Cat"
  tags vermin
  copies 8
  life 1
  defense 1
  action 1..9 "Claw": speed 1, range 1, strength 2
page one
{within}
  map
    | a b
    space a hall: start, enemies
    space b yard: enemies
  entry start
    encounter 2 rat, 1 cat
{encounter}
  on cleared repeat: encounter 1 rat, 1 cat
  on threat: > Wind.
{page}
"""
ZONE = 'comazone zone\n  start one\n  demon boss\ndemon boss\n  defense 1\n  action 1..6 "Hit": speed 1, strength 1'


def generate(seed, quiet=False):
    """In a `quiet` book, no trigger is a card's or causes an event, and all are for one kind of event."""
    chance = random.Random(seed)
    rules = chance.choice(["comanauts", "aftermath"])
    figure = "avatar" if rules == "comanauts" else "character"
    kinds = chance.sample(sorted(HEADERS), 1 if quiet else chance.randint(1, 3))
    places = {"header": [], "page": [], "encounter": [], "card": []}
    for number in range(chance.randint(4, 7)):
        place = chance.choice(["header", "page", "page", "encounter", *["card"] * (not quiet)])
        places[place] += _trigger(chance, number, chance.choice(kinds), place, quiet)
    if rules == "aftermath" and not quiet:
        places["page"] += [f"on calamity {number}: > T{number + 10}." for number in chance.sample(range(1, 7), 2)]
    if not quiet and chance.random() < 0.5:
        places["page"].append(f'on action "Stir" repeat: {chance.choice(EFFECTS)}')
    parts = {
        place: "\n".join(" " * (6 if place == "encounter" else 2) + line for line in lines)
        for place, lines in places.items()
    }
    if rules == "comanauts":
        parts |= {"start": "", "header": f"{parts['header']}\n{ZONE}", "within": "  in zone"}
    text = BOOK.format(**{"start": "  start one", "within": ""} | parts)
    return text.replace("RULES", rules).replace("FIGURE", figure).replace("PARTY", f"{figure}s")


def _trigger(chance, number, kind, place, quiet):
    before = chance.random() < 0.4
    condition = chance.choice(["", "", "", " if odd", " if not odd", *[" if any cat"] * (not quiet)])
    on_the_page = place in ("page", "encounter")  # Only there can a space be named.
    groups = [each for each in HEADERS[kind] if on_the_page or not each.endswith(("hall", "yard"))]
    header = f"on {'before ' * before}{kind} {chance.choice(groups)}".strip()
    body = [f"> T{number}."]
    if place != "card" and chance.random() < 0.7:
        body += [f"raise total by {number + 1}", "if odd: clear odd", "else: set odd"][: chance.choice([1, 3])]
    if not quiet and chance.random() < 0.25:
        body.append(chance.choice(EFFECTS).replace("yard", "yard" if on_the_page else "bob"))
    if before and chance.random() < 0.4:
        body.append(chance.choice(["if odd: cancel", "if total < 9: cancel"]))
    return [header + " once" * (chance.random() < 0.2) + condition, *(f"  {line}" for line in body)]


def compiled(text):
    report = compile_sources([from_text("story.book", text)], effort=0)
    assert report.book, [(error.message, error.at.line) for error in report.errors]
    return report.book


def unchained(text):
    """As a book of version 1: each offer runs its own triggers alone, and the engine picks those that fit."""
    with (
        mock.patch.object(Chains, "offers", lambda chains: [report.offer for report in chains.reports]),
        mock.patch.object(Chains, "upkeep", lambda chains: []),
        mock.patch.object(PageOffers, "_start_of_turn", lambda table: []),
        mock.patch.object(TurnOrder, "arrival", lambda turns: []),
    ):
        return compiled(text)


def read_in(events):
    return [event.text for event in events if event.type == "prose" and re.fullmatch(r"T\d+\.", event.text)]


def play(book, seed, answers=60):
    """Gives the game, and all that it told and asked."""
    chance, game = random.Random(seed), bookc.Engine(book, seed=seed, players=2)
    log = list(game.events)
    for _ in range(answers):
        if game.question is None or game.ending:
            break
        attacks = [answer for answer in game.question.answers if "attack" in answer]
        log += game.answer(chance.choice(attacks if attacks and chance.random() < 0.7 else game.question.answers))
    return game, log


def narrated(book, lines):
    """Gives the narrator's game after a walkthrough, and the triggers that it read."""
    moves, problems = moves_in(from_text("moves.book", "\n".join(lines)), book)
    narrator, told = bookc.Game(book, draws_by_hand=True), []
    answer = narrator.answer
    narrator.answer = lambda given: told.extend(events := answer(given)) or events
    end = script_steps.Expect(m.All((), moves[0].at), moves[0].at)
    assert (problems, script.run(script_steps.Walkthrough("", (*moves, end), end.at), narrator)) == ([], None)
    return narrator, read_in(told)


def check_the_engine(seed):
    """Chains change nothing in a game by the full rules, and the narrator replays it. Gives how much was read."""
    text = generate(seed)
    book = compiled(text)
    (game, log), (_, plain_log) = play(book, seed), play(unchained(text), seed)
    assert log == plain_log
    if not game.stuck:
        assert_the_narrator_agrees(game)
        assert narrated(book, game.moves)[0].moves[: len(game.moves)] == game.moves
    return len(read_in(log))


def events_of(book, seed):
    """A game, what it read, and for each event or other move, the labels that the engine reported for it."""
    events, report = [], telling.report

    def reporting(table, offer, occurrence=None, *answers):
        happening = occurrence and occurrence.happening
        if not (happening and events and events[-1][0] is happening):
            events.append((happening, []))
        events[-1][1].append(offer.label)
        return report(table, offer, occurrence, *answers)

    with mock.patch.object(telling, "report", reporting):
        game, log = play(book, seed)
    return game, read_in(log), [labels for _, labels in events]


def check_the_narrator(seed):
    """One report of each event, by any header that fits, reads what the engine read by reporting them all."""
    text, chance = generate(seed, quiet=True), random.Random(seed)
    game, expected, events = events_of(unchained(text), seed)
    narrator, read = bookc.Game(compiled(text), seed=seed), []

    def report(label, fitting=()):
        read.extend(read_in(narrator.answer(label)))
        while narrator.question.kind == "table":
            is_so = narrator.question.id.removeprefix("also ") in (*fitting, "another event")
            read.extend(read_in(narrator.answer("yes" if is_so else "no")))

    narrator.answer("2 players")
    for labels in events:
        kind = next((kind for kind in ("turn start", "turn end") if kind in labels[0]), None)
        if narrator.values.get(TURN) == DUE and kind != "turn start":
            report("turn start")
        offered = [label for label in (*labels, kind) if label in narrator.question.answers]
        report(chance.choice([label for label in offered if not label.startswith("before")] or offered), labels)
        if owed := {ENDING: "turn end", DUE: kind == "turn start" and kind}.get(narrator.values.get(TURN)):
            report(owed, labels)
    assert (read, narrator.values["total"]) == (expected, game.values["total"])
    return len(read)


def check_an_earlier_recording(seed):
    """It names each header in turn. Where two events could be taken for one, this can fail."""
    text = generate(seed, quiet=True)
    game, log = play(unchained(text), seed)
    narrator, read = narrated(compiled(text), game.moves)
    assert (read, narrator.values["total"]) == (read_in(log), game.values["total"])
    return len(read)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:3])
    for check in (check_the_engine, check_the_narrator, check_an_earlier_recording):
        read, failed = 0, []
        for seed in range(first, first + count):
            try:
                read += check(seed)
            except AssertionError:
                failed.append(seed)
        print(f"{check.__name__}: {read} triggers read; failed on seeds {failed}")
