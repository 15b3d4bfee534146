"""The hub, with three long dials that the quests themselves move up and down, each once, and nothing else does.

A gate asks no more than holds at the worst: once the milestones before it are done, and with them every quest that
harms the dial and doesn't need this one. No dial can reach an end of its range.
"""

from benchmarks.shapes.finale import finish
from benchmarks.shapes.hub import DIALS, lay_out_hub
from benchmarks.shapes.quests import Quests

LARGEST_MOVE = 2


def standing(seed: int, faulty: bool, *, chapters: int = 11, pages: int = 6, triggers: int = 500) -> str:
    quests = Quests(seed)
    lay_out_hub(quests, chapters, pages, triggers)
    chance, levels = quests.chance, []
    dial_of = {quest: chance.choice(DIALS) for quest in quests.all if chance.random() < 0.6}
    for dial, sign in zip(DIALS, (1, 1, -1), strict=True):
        helps = {q: chance.choice((1, 1, 1, LARGEST_MOVE, -1)) for q, its_dial in dial_of.items() if its_dial == dial}
        start = LARGEST_MOVE * len(helps) + 1
        quests.counters.append(f"counter {dial} 0..{2 * start} starts {start}")
        for quest, amount in helps.items():
            quest.rewards.append(f"{'raise' if sign * amount > 0 else 'lower'} {dial} by {abs(amount)}")
        comparator, gained = ">=" if sign > 0 else "<=", 0
        for quest in quests.milestones:
            harm = sum(min(0, amount) for other, amount in helps.items() if quest not in (other, *other.after))
            if gained + harm > 0 and chance.random() < 0.1:
                quest.require(f"{dial} {comparator} {start + sign * (gained + harm)}")
            gained += max(0, helps.get(quest, 0))
        levels.append(f"{dial} {comparator} {start + sign * (gained + sum(min(0, a) for a in helps.values()))}")
    return finish(quests, "A Name to Keep", faulty, levels=levels)
