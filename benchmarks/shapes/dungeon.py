"""A dungeon with one purse of small keys, each of which fits any lock.

The locks open in order, and a key comes in reach before each, so a reader who takes every key never runs short.
"""

from random import Random

from benchmarks.shapes.pages import Page
from benchmarks.source import block, expect, header, require_at_least, text_of
from benchmarks.words import Words

KEYS_AHEAD = 4


def dungeon(seed: int, faulty: bool, *, rooms: int = 20, locks: int = 60) -> str:
    require_at_least(2, rooms=rooms, locks=locks)
    chance = Random(seed)
    words = Words(chance)
    pages = [Page(f"room_{n}", words.fill("{mood} {place}").title(), words, [words.line()]) for n in range(rooms)]
    for number, page in enumerate(pages[1:], start=1):
        neighbour = chance.choice(pages[:number])
        page.road_to(neighbour)
        neighbour.road_to(page)

    def add(label: str, modifiers: str, deed: str, code: str = "") -> None:
        page = chance.choice(pages)
        page.body.append(expect(f"{page.action(label, modifiers)}: {deed}", code, bool(code)))

    opened = [f"opened_{number}" for number in range(locks)]
    for number, lock in enumerate(opened):
        earlier = opened[max(0, number - KEYS_AHEAD) : number]
        add("Look behind the {mood} {thing}", f"if {chance.choice(earlier)}" if earlier else "", "raise keys")
        add("Unlock the {mood} {thing}", "costs 1 keys" + (f" if {earlier[-1]}" if earlier else ""), f"set {lock}")
    add("Climb into the daylight", f"if {opened[-1]}", "end win")
    add("Drop down the shaft", "once", "turn to shaft", "soft-lock" if faulty else "")
    ladder = f'on action "Climb the ladder" repeat{f" if {opened[locks // 2]}" if faulty else ""}: turn to room_0'
    early, late = (opened[0], opened[-1]) if faulty else (opened[-1], opened[0])
    add("Read the plaque", f"if {late} and not {early}", "read plaque")
    shaft = block("page shaft", "entry start: > It is a long way up.", ladder, 'on action "Shout" repeat: > An echo.')
    lines = [*header("The Small Keys", "room_0"), f"counter keys 0..{locks}", *(f"flag {lock}" for lock in opened)]
    lines += block(expect("entry plaque", "dead-entry", faulty), words.line())
    return text_of([*lines, *shaft, *(line for page in pages for line in page.lines())])
