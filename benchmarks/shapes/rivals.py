"""The hub, with many quests that need others to be left undone.

Only a quest that is written later is ever negated, so playing them in the order of writing reads them all. A
milestone negates only a quest that needs it, or has an earlier milestone as another way, so it stays a milestone.
"""

from benchmarks.shapes.finale import finish
from benchmarks.shapes.hub import DIALS, lay_out_hub
from benchmarks.shapes.quests import Quests


def rivals(
    seed: int, faulty: bool, *, chapters: int = 11, pages: int = 6, triggers: int = 500, negated: float = 0.4
) -> str:
    """`negated` is the share of the quests that get such a guard."""
    quests = Quests(seed, DIALS)
    lay_out_hub(quests, chapters, pages, triggers)
    chance = quests.chance
    for index, quest in enumerate(quests.all):
        later = [other for other in quests.all[index + 1 :] if other.flags]
        if not later or chance.random() > negated:
            continue
        followers = [other for other in later if quest in other.after]
        if quest not in quests.milestones:
            for rival in chance.sample(later, min(len(later), chance.choice((1, 1, 2)))):
                quest.require(f"not {rival.done}")
        elif followers and chance.random() < 0.5:
            quest.require(f"not {chance.choice(followers).done}")
        elif earlier := quests.milestones[: quests.milestones.index(quest)]:
            quest.require(f"(not {chance.choice(later).done} or {chance.choice(earlier).done})")
    return finish(quests, "The Rival Houses", faulty)
