"""The hub, with three short dials that gate quests and the summons, and that only once-only triggers move.

No gate asks more than the helpful triggers written before it can give, and the summons asks more than any quest. A
careful trigger harms a dial only while it is beyond what the summons asks, so every gate can always be passed.

A careless one minds the quests' gates, but not the summons. Each is a soft-lock: do every quest, use up all that helps
the dial, let other triggers bring it back to what the summons asks, and then take this one. Nothing else can lose it.
"""

from benchmarks.shapes.finale import finish
from benchmarks.shapes.hub import lay_out_hub
from benchmarks.shapes.quests import Quest, Quests
from benchmarks.source import block, expect, require_at_least

RISING = {"morale": True, "food": True, "suspicion": False}
"""Whether it helps to raise each dial."""
SURPLUS = 2
"""How far from the good end of a dial the summons lets it be."""


def rations(
    seed: int,
    faulty: bool,
    *,
    chapters: int = 11,
    pages: int = 6,
    triggers: int = 320,
    moves: int = 30,
    dial_top: int = 9,
    careless: float = 0.3,
) -> str:
    """Each dial adds `moves` triggers each way to `triggers`. If `faulty`, a share of the harmful are `careless`."""
    require_at_least(SURPLUS + 3, dial_top=dial_top)
    quests = Quests(seed)
    lay_out_hub(quests, chapters, pages, triggers)
    chance, start, most = quests.chance, (dial_top - SURPLUS) // 2, dial_top - SURPLUS
    require_at_least(dial_top - start, moves=moves)

    def at_least(dial: str, level: int) -> str:
        """A level counts from the dial's bad end."""
        return f"{dial} >= {level}" if RISING[dial] else f"{dial} <= {dial_top - level}"

    def move(dial: str, helps: bool) -> str:
        return f"{'raise' if helps == RISING[dial] else 'lower'} {dial}"

    def add(beside: Quest, deed: str, guards: list[str], planted: bool = False) -> None:
        guards = [*(earlier.done for earlier in beside.after[-1:]), *guards]
        trigger = beside.page.action("Deal with the {mood} {person}", f"if {' and '.join(guards)}" if guards else "")
        beside.page.body += block(expect(trigger, "soft-lock", planted), quests.words.line(), deed)

    for dial, rising in RISING.items():
        quests.counters.append(f"counter {dial} 0..{dial_top} starts {start if rising else dial_top - start}")
        helps, harms = (chance.choices(quests.all, k=moves) for _ in range(2))
        given = start
        for quest in quests.all:
            if given > start and chance.random() < 0.04:
                quest.require(at_least(dial, chance.randint(start + 1, min(given, most - 1))))
            if quest in quests.milestones and chance.random() < 0.04:
                quest.rewards.append(move(dial, helps=True))
            for _ in range(helps.count(quest)):
                add(quest, move(dial, helps=True), [])
                given += 1
        for number, quest in enumerate(harms):
            planted = faulty and number < careless * moves
            add(quest, move(dial, helps=False), [at_least(dial, most + 1 - planted)], planted)
    return finish(quests, "The Long Winter", faulty, levels=[at_least(dial, most) for dial in RISING])
