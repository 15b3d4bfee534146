"""Plays exported ink in inkjs, beside the Python runtime."""

import atexit
import json
import random
import re
import subprocess
from functools import cache
from pathlib import Path

from bookc.export.ink.script import export
from bookc.runtime.messages import events as e
from bookc.runtime.session.game import Game
from tests.export.books import checked, job_of
from tests.export.web import PNG
from tests.tools import node_module, program

_DRIVER = Path(__file__).with_name("ink_driver.cjs")
_WRITERS_VARIABLE = re.compile(r"^VAR (\S+) = .*? // (?:flag|counter|state|item) ([^\s,]+?):?[ ,].*:\d+$", re.MULTILINE)
_MARKUP = re.compile("(</?[ib]>|<br>)")
_KINDS_OF_LINE = ("heading", "note", "caption", "prompt", "rule", "styled", "effect", "rolled")


def job_for(folder, text):
    """The book, saved in `folder` beside the picture that generated books name."""
    (folder / "art").mkdir(parents=True, exist_ok=True)
    (folder / "art" / "door.png").write_bytes(PNG)
    (folder / "story.book").write_text(text, encoding="utf-8")
    return job_of(*checked(folder / "story.book"))


def request(source, plays, *, watched=(), binds=True, reloads=False, **settings):
    return {
        "source": source,
        "plays": plays,
        "watched": list(watched),
        "binds": binds,
        "reloads": reloads,
        "settings": settings,
    }


@cache
def _driver():
    """One process serves every test, since inkjs is slow until node has warmed to it."""
    # Background compiling and frequent collections only add to the CPU time.
    command = [program("node"), "--single-threaded", "--min-semi-space-size=32", _DRIVER, node_module("inkjs")]
    driver = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
    atexit.register(driver.communicate)
    return driver


def run(requests):
    """Each request's result. A warning or an error, from compiling or from play, fails the test."""
    driver = _driver()
    print(json.dumps(requests), file=driver.stdin, flush=True)
    if not (answer := driver.stdout.readline()):
        _driver.cache_clear()
        raise AssertionError("the ink driver crashed; see its standard error")
    results = json.loads(answer)
    for index, result in enumerate(results):
        assert not result["problems"], (index, result["problems"][:5])
    return results


def random_answers(book, seed, most):
    chance, game, answers = random.Random(seed), Game(book, draws_by_hand=True), []
    while (question := game.question) and len(answers) < most:
        if question.kind == "riddle":
            asking = game._interpreter.asking
            answer = chance.choice([*(answer.text for answer in asking.answers), "no idea"])
        else:
            # The rules always offer to lose, which would cut most plays short.
            weights = [0.05 if resort else 1 for resort in question.last_resorts] or None
            (answer,) = chance.choices(question.answers, weights)
        game.answer(answer)
        answers.append(answer)
    return answers


def compare(cases, reloads=False):
    """Each case is a name, a job and some lists of answers. Returns how many turns agreed."""
    requests, expectations = [], []
    for _, job, plays in cases:
        source = export(job).content
        watched = {name: id for name, id in _WRITERS_VARIABLE.findall(source) if id in job.book.variable_by_id}
        expected = [_expected(job.book, answers, watched) for answers in plays]
        moves = [moves for moves, _ in expected]
        requests.append(request(source, moves, watched=watched, reloads=reloads, draws_by_hand=True, lap_limit=200))
        expectations.append([turns for _, turns in expected])
    agreed = 0
    for (name, _, plays), expected, result in zip(cases, expectations, run(requests), strict=True):
        for answers, wanted, played in zip(plays, expected, result["plays"], strict=True):
            for index, (turn, got) in enumerate(zip(wanted, played, strict=True)):
                got = _observed(got)
                assert got == turn, f"{name}, turn {index}, after {answers[:index][-12:]}:\n{got}\n{turn}"
                agreed += 1
    return agreed


def _expected(book, answers, watched):
    game = Game(book, draws_by_hand=True)
    moves, turns = [], [_turn(game, game.events, watched)]
    for answer in answers:
        question = game.question
        if question.kind == "riddle":
            moves.append({"typed": answer})
        else:
            moves.append({"total": answer} if isinstance(answer, int) else {"index": question.answers.index(answer)})
        in_view = len(game.events) if question.kind == "draw" else 0
        turns.append(_turn(game, game.answer(answer)[in_view:], watched))
    return moves, turns


def _closed_up(text):
    return re.sub("[ \t]+", " ", text).strip(" ")


def _turn(game, events, watched):
    if game.stuck and game.stuck.reason == "loop":
        return "loop"
    told = []
    for event in events:
        # ink enters a comazone as the page opens, just ahead of the entry's tag.
        ahead = isinstance(event, e.Effect) and event.row == "effect enter" and told[-1][0] == "entry"
        at = len(told) - ahead
        told[at:at] = _told(event)
    question, values = game.question, game.values
    if question and question.prompt:
        opening = {"test": "Test ", "roll": "Roll "}.get(question.kind, "")
        told.append(("prompt", _closed_up(opening + question.prompt)))
    return told, _offered(question, game.asked), {name: values[id] for name, id in watched.items()}


def _told(event):
    def line(kind, text):
        return [(kind, _closed_up(text))] if text and _closed_up(text) else []

    match event:
        case e.PageOpened():
            return [("page", event.page), *line("heading", event.title)]
        case e.EntryBegun():
            return [("entry", event.entry)]
        case e.Paragraph():
            return [("prose", _letters((run.text, run.emphasis, run.strong) for run in event.runs))]
        case e.Direction():
            return line("note", event.text)
        case e.Effect():
            return line(event.row, event.text)
        case e.Image():
            return [("picture", event.path), *line("caption", event.description)]
        case e.Signal():
            return [("cue", event.name)]
        case e.Ending():
            onward = [("campaign", "goes on")] * event.goes_on
            return [("ending", event.result or "none"), *line("heading", event.title), *onward]
        case e.Stuck():
            return [("stuck", event.reason)]
    return []


def _letters(runs):
    """The text, and the style of each character that shows one."""
    runs = list(runs)
    styles = "".join(str(emphasis + 2 * strong) * len(re.sub("[ \t\n]", "", text)) for text, emphasis, strong in runs)
    return re.sub(" ?\n ?", "\n", _closed_up("".join(text for text, *_ in runs))).rstrip("\n"), styles.rstrip("0")


def _offered(question, as_written):
    if question is None:
        return None
    if question.kind == "riddle":
        return "riddle", []
    if isinstance(question.answers[0], int):
        return question.kind, (question.answers[0], question.answers[-1])
    if question.kind in ("test", "table"):
        return question.kind, [answer.lower() for answer in question.answers]
    count = len(question.answers)
    return question.kind, [
        (words.strip(" \t"), _closed_up(label), cost and cost.amount, reports, last_resort)
        for words, label, cost, reports, last_resort in zip(
            question.happenings or question.answers,
            as_written.answers,
            question.costs,
            question.reports or [False] * count,
            question.last_resorts or [False] * count,
            strict=True,
        )
    ]


def _pairs(tags):
    return [(name, value.removeprefix(" ")) for name, _, value in (tag.partition(":") for tag in tags)]


def _observed(turn):
    told = []
    for line in turn["lines"]:
        pairs, text = _pairs(line["tags"]), line["text"]
        told += [pair for pair in pairs if pair[0] not in (*_KINDS_OF_LINE, "title", "rules", "pack")]
        kind, value = next((pair for pair in pairs if pair[0] in _KINDS_OF_LINE), ("", ""))
        if text and kind in ("", "styled"):
            told.append(("prose", _letters(_runs(text) if kind else [(text, False, False)])))
        elif text and kind != "rule":
            told.append((f"{kind} {value}".strip(), text))
    if ("stuck", "loop") in told:
        return "loop"
    return told, _choices(turn["choices"]), turn["values"]


def _runs(text):
    style = {"i": False, "b": False}
    for piece in _MARKUP.split(text):
        if piece == "<br>" or not _MARKUP.fullmatch(piece):
            yield piece.replace("<br>", "\n"), style["i"], style["b"]
        else:
            style[piece[-2]] = "/" not in piece


def _choices(choices):
    if not choices:
        return None
    tagged = [dict(_pairs(choice["tags"])) for choice in choices]
    (kind,) = {tags["question"] for tags in tagged}
    if kind == "riddle":
        return kind, []
    if totals := [int(end) for tags in tagged if "totals" in tags for end in tags["totals"].split("..")]:
        return kind, (totals[0], totals[-1])
    if kind in ("test", "table"):
        return kind, [choice["text"].lower() for choice in choices]
    return kind, [
        (
            choice["text"],
            _closed_up(tags.get("event", tags.get("action", tags.get("option", choice["text"])))),
            int(tags["cost"].split()[0]) if "cost" in tags else None,
            "event" in tags,
            "last resort" in tags,
        )
        for choice, tags in zip(choices, tagged, strict=True)
    ]
