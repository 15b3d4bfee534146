"""The grid, with one purse of small keys that fit every lock, and chests that use up a key for nothing.

The summons needs every lock. Each brings one key into the book, which is in reach by the time that the lock is, and
some spare keys lie in the open. So the book can be finished just while no more keys are wasted than are spare. A clean
book has a spare key for each chest. A faulty one is a key short, and has a well that swallows any number.
"""

from benchmarks.shapes.finale import finish
from benchmarks.shapes.grid import DIALS, lay_out_grid
from benchmarks.shapes.quests import Quests
from benchmarks.source import block, expect, require_at_least


def purse(
    seed: int, faulty: bool, *, width: int = 5, height: int = 4, locks: int = 60, chests: int = 8, dial_top: int = 9
) -> str:
    """One more lock has a key of its own."""
    require_at_least(1, locks=locks, chests=chests)
    quests = Quests(seed, DIALS, dial_top)
    lay_out_grid(quests, width, height, locks + 1, doors=False, kind="task")
    chance = quests.chance

    def add(label: str, modifiers: str, *deeds: str, planted: bool = False) -> None:
        page = chance.choice(quests.pages)
        page.body += block(expect(page.action(label, modifiers), "soft-lock", planted), quests.words.line(), *deeds)

    locked = [quest for quest in quests.milestones if quest.kind == "task"]
    for lock in locked:
        lock.require("keys >= 1")
        lock.opening.append("lower keys")
        earlier = chance.choice(lock.after[-3:]) if lock.after and chance.random() < 0.8 else None
        if earlier and chance.random() < 0.5:
            earlier.rewards.append("raise keys")
        else:
            add("Search the {mood} {thing}", f"if {earlier.done}" if earlier else "", "raise keys")
    for _ in range(chests - faulty):
        add("Search the {mood} {thing}", "", "raise keys")
    for _ in range(chests):
        add("Open the {mood} chest", "costs 1 keys", planted=faulty)
    if faulty:
        add("Drop a key down the well", "costs 1 keys repeat", planted=True)
    quests.counters.append(f"counter keys 0..{locks + chests}")
    return finish(quests, "The Purse of Keys", faulty, needed=locked)
