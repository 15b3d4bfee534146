"""The story of the build benchmark. Its faulty variant has five pages more, each between two chapters.

Every reader passes each added page exactly once, in order. The first makes them swear to the crown or the guild; the
faults follow from that oath and from what the main road makes true. Each page has a way on that is always offered.
"""

from random import Random

from benchmarks import story
from benchmarks.shapes.scattered import scattered
from benchmarks.source import block, expect, require_at_least, text_of


def long_story(seed: int, faulty: bool, *, entries: int = 10_000, chapter_length: int = 100, flags: int = 0) -> str:
    """With `flags`, that many are set and tested at random from the first page to the last."""
    tale = story.generate(seed, entries, chapter_length)
    if flags:
        tale = scattered(tale, Random(seed), flags)
    if not faulty:
        return story.as_book(tale)
    chance = Random(seed)
    faults = [_secret_meeting, _ford, _cellar, _inn]
    chance.shuffle(faults)
    interludes = [_oath, *faults]
    require_at_least(len(interludes) + 1, chapters=len(tale.on_arrival) + 1)
    starts = sorted(chance.sample(list(tale.on_arrival), len(interludes)))
    detours = {start: f"interlude_{start}" for start in starts}
    lines = ["", "flag crown", "flag guild", "promise never crown and guild"]
    lines.append(expect(f"promise never guild and {tale.on_arrival[starts[-1]]}", "broken-promise"))
    for start, interlude in zip(starts, interludes, strict=True):
        lines += block(f"page {detours[start]}", *interlude(f"turn to {story.address(start)}", tale.on_arrival[start]))
    return story.as_book(tale, detours) + text_of(lines)


def _fork(onward: str, aside: str) -> list[str]:
    return block("entry start", *block("choose", f'option "Keep to the road": {onward}', aside))


def _oath(onward: str, _fact: str) -> list[str]:
    sides = block("choose", 'option "Swear to the crown": set crown', 'option "Swear to the guild": set guild')
    return block("entry start", *sides, onward)


def _secret_meeting(onward: str, _fact: str) -> list[str]:
    return [
        *_fork(onward, 'option "Bring both sides together" if crown and guild: goto meeting'),
        *block(expect("entry meeting", "dead-entry"), "> For one evening nobody draws a knife.", onward),
    ]


def _ford(onward: str, fact: str) -> list[str]:
    crossings = [f'option "Hail the royal barge" if crown: {onward}', f'option "Wade" if not ({fact}): {onward}']
    return [
        *_fork(onward, 'option "Go down to the ford": goto ford'),
        *block("entry ford", *block(expect("choose", "dead-end"), *crossings)),
    ]


def _cellar(onward: str, fact: str) -> list[str]:
    ways = ['option "Feel along the wall": goto cellar', f'option "Call for help" if guild or not ({fact}): {onward}']
    return [
        *_fork(onward, expect('option "Drop into the cellar": goto cellar', "soft-lock")),
        *block("entry cellar", "> The trapdoor falls shut.", *block("choose", *ways)),
    ]


def _inn(onward: str, fact: str) -> list[str]:
    return [
        *_fork(onward, f'option "Stop at the inn" if {fact}: goto inn'),
        *block("entry inn", "assert crown or guild", expect("assert crown", "broken-assert"), onward),
    ]
