"""Writes the traces and vectors from the Python runtime: `python -m conformance.generate`."""

import json
import re
from pathlib import Path

from bookc.compiler.pipeline import compile_sources
from bookc.dsl.source import from_text
from bookc.runtime import dice
from bookc.runtime.model import book as m
from bookc.runtime.session.game import Game
from bookc.runtime.text import fold, squeeze
from conformance.recorder import Recorder, Step, document, random_play, trace

FOLDER = Path(__file__).resolve().parent

_PLAYS_TRIED, _LONGEST_PLAY = 40, 30
_SEEDS = (0, 1, 42, 2**31 - 1, 2**31, 2**32 - 1, 2**32 + 42, -1)
_DICE = ((5, 6), (1, 2), (3, 20), (8, 1000))
_TEXTS = (
    *(
        "River",
        "  two \t\n words ",
        "",
        "don’t ‘q’ ʼ",
        "“a” „b“",
        "café",
        "cafe\u0301",
        "cafe",
        "ＲＩＶＥＲ",
        "ﬁn",
        "x²",
    ),
    *("Straße", "STRASSE", "ẞ", "ΟΔΟΣ", "οδος", "ᾼ", "ΐ", "İ", "I", "ı", "ǅ", "ſ", "K", "Ꭰꭰ", "𐐀", "ｶﾞ", "한"),
    *("a\u00a0b\u3000c", "a\x85b\x1cc\u2028d", "a\ufeffb\u200bc", "می\u200cروم", "👩\u200d🚀", "´"),
)

_BEFORE_THE_EDITS = ("Wade", "Shop", "Haggle", 3, "Buy a bun", "Ring", "Pay the toll", "Stay")
_EDITS = {
    "reworded": {"The bell rings.": "The bell tolls.", "coins": "Coins"},
    "narrowed": {"1..4 starts 4": "1..2", "flag muddy lasts visit": "counter muddy 0..1", "set muddy": "raise muddy",
                 "if muddy": "if muddy > 0", '"Wade"': '"Paddle"', "loft": "attic"},
    "rerouted": {"raise coins\n": "raise laps\n", '"Stay"': '"Linger"', "1..3:": "1..2:", "4..6:": "3..6:"},
}  # fmt: skip
# For each book: answers, and then each old name with its kind and the new one.
_RENAMES = {
    "flow": (_BEFORE_THE_EDITS, {"page barn": "byre", "entry yard.stall": "booth", "entry barn.loft": "attic",
                                 "variable coins": "gold", "variable muddy": "wet", "value barn.door.shut": "closed"}),
    "labels": (("Knock for 3", "Haggle", "Offer 4", "nothing", "Come again"), {"variable toll": "fee"}),
    "comanauts": (("2 players", "Stoke", "insight rack", "Force the grate", "pass", "reach grate", "exit door"),
                  {"page shaft": "pit", "space oven.rack": "shelf", "space oven.grate": "hearth",
                   "card spark": "cinder", "card drip": "trickle", "variable heat": "warmth"}),
}  # fmt: skip


def generated() -> dict[str, str]:
    """Each file's text, by its path from this folder."""
    sources = {path.stem: path.read_text(encoding="utf-8") for path in sorted((FOLDER / "books").glob("*.book"))}
    books = {name: compiled(name, text) for name, text in sources.items()}
    return {
        "dice.json": document("bookc-dice", "rolls", _rolls()),
        "matching.json": document("bookc-matching", "texts", [_matching(text) for text in _TEXTS]),
        **{
            f"traces/{name}.json": trace(book, _there_and_back(book) + _varied_plays(book))
            for name, book in books.items()
        },
        **{f"traces/flow-{name}.json": _after_edits(books["flow"], sources["flow"], name) for name in _EDITS},
        **{f"traces/{name}-renamed.json": _after_renames(name, sources[name], declared=True) for name in _RENAMES},
        **{f"traces/{name}-undeclared.json": _after_renames(name, sources[name], declared=False) for name in _RENAMES},
    }


def compiled(name: str, text: str) -> m.Book:
    report = compile_sources([from_text(f"{name}.book", text)], effort=0)
    assert report.book is not None, report.errors
    return report.book


def _rolls() -> list[Step]:
    rolls = []
    for seed in _SEEDS:
        for count, sides in _DICE:
            chance, faces = dice.roll(seed % 2**32, count, sides)
            rolls.append({"seed": seed, "dice": count, "sides": sides, "faces": faces, "chance": chance})
    return rolls


def _matching(text: str) -> Step:
    return {"text": text, "label": fold(text), "riddle": squeeze(text)}


def _there_and_back(book: m.Book) -> list[Step]:
    """One undo takes back an answer together with the draws that followed it, and leaves nothing to undo."""
    recorder = Recorder(book)
    recorder.start(42)
    assert recorder.game.question is not None
    recorder.answer(recorder.game.question.answers[0])
    recorder.undo()
    recorder.undo()
    return recorder.steps


def _varied_plays(book: m.Book) -> list[Step]:
    """Of many random plays, few that between them show all the events and questions that any did."""
    plays = [random_play(book, seed, _LONGEST_PLAY) for seed in range(_PLAYS_TRIED)]
    shown = [{sight for step in play for sight in _sights(step)} for play in plays]
    steps, missing = list[Step](), set[str]().union(*shown)
    while missing:
        best = max(range(len(plays)), key=lambda index: len(shown[index] & missing))
        steps += plays[best]
        missing -= shown[best]
    return steps


def _sights(step: Step) -> list[str]:
    """Numbers that change and dice that fall would make nearly every play a new one."""
    events = [event for event in step.get("events", ()) if event["type"] not in ("changed", "rolled")]
    question = step.get("question") or {}
    answer = fold(step["answer"]) if isinstance(step.get("answer"), str) else ""
    kind = question.get("kind")
    return [*map(json.dumps, events), f"{kind} {question.get('id')}", f"{kind} after {' '.join(step)}", answer]


def _after_edits(book: m.Book, source: str, name: str) -> str:
    """Opens saves made at each point of one play, on a book that has since been edited."""
    for old, new in _EDITS[name].items():
        source = source.replace(old, new)
    game, recorder = Game(book, seed=1), Recorder(compiled("flow", source))
    for answer in _BEFORE_THE_EDITS:
        game.answer(answer)
        recorder.resume(save := json.loads(game.save()))
        recorder.save()
    for damage in ({"book": "Another"}, {"version": 2}, {"answers": None}, {"packs": ["absent"]}):
        recorder.resume(save | damage)
    return trace(recorder.book, recorder.steps)


def _after_renames(name: str, source: str, declared: bool) -> str:
    """Likewise, on a book in which things have new names, and which says so or doesn't."""
    answers, renames = _RENAMES[name]
    game, lines = Game(compiled(name, source), seed=0), ""
    for old, new in renames.items():
        word = re.split("[ .]", old)[-1]
        source = re.sub(rf'\b{word}\b(?![^"\n]*"[^"\n]*$)', new, source, flags=re.MULTILINE)  # Not in a label.
        source = source.replace(f"{{{word}}}", f"{{{new}}}")
        lines += f"renamed {old} to {old.partition(' ')[2].removesuffix(word)}{new}\n"
    recorder = Recorder(compiled(name, source + lines * declared))
    for answer in answers:
        game.answer(answer)
        recorder.resume(json.loads(game.save()))
        if declared:
            recorder.save()
    return trace(recorder.book, recorder.steps)


if __name__ == "__main__":
    (FOLDER / "traces").mkdir(exist_ok=True)
    for path, text in generated().items():
        (FOLDER / path).write_text(text, encoding="utf-8", newline="\n")
        print(f"Wrote conformance/{path}")
