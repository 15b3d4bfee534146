"""A freely walkable grid of rooms, with locks whose keys are used up, and four dials."""

from benchmarks.shapes.finale import finish
from benchmarks.shapes.quests import Kind, Quests
from benchmarks.source import require_at_least

DIALS = ("water", "steam", "light", "noise")
LOCKS_PER_OTHER_QUEST = 5
OTHER_QUESTS: tuple[Kind, ...] = ("trial", "gamble", "errand")
THREADS = 4


def grid(seed: int, faulty: bool, *, width: int = 5, height: int = 4, locks: int = 60, dial_top: int = 9) -> str:
    """Each of the `locks` has a key of its own."""
    require_at_least(1, width=width, height=height, locks=locks)
    require_at_least(2, rooms=width * height, dial_top=dial_top)
    quests = Quests(seed, DIALS, dial_top)
    chance = quests.chance
    rooms = {(x, y): quests.new_page() for y in range(height) for x in range(width)}
    for (x, y), room in rooms.items():
        for neighbour in ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)):
            if neighbour in rooms:
                room.road_to(rooms[neighbour])
    for index in range(len(DIALS)):
        quests.add_dial_action(chance.choice(quests.pages), index)
    while not quests.has_essentials:
        quests.add(chance.choice(quests.pages), chance.randrange(THREADS))
    # The essentials hold the first lock.
    for number in range(1, locks):
        quests.add(chance.choice(quests.pages), chance.randrange(THREADS), "lock")
        if number % LOCKS_PER_OTHER_QUEST == 0:
            kind = chance.choice(OTHER_QUESTS)
            quests.add(chance.choice(quests.pages), chance.randrange(THREADS), kind)
    return finish(quests, "The House of Keys", faulty)
