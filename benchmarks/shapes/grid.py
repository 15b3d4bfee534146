"""A freely walkable grid of rooms, with locks whose keys are used up, and four dials."""

from benchmarks.shapes.finale import finish
from benchmarks.shapes.pages import Page
from benchmarks.shapes.quests import Kind, Quests
from benchmarks.source import require_at_least

DIALS = ("water", "steam", "light", "noise")
LOCKS_PER_OTHER_QUEST = 5
OTHER_QUESTS: tuple[Kind, ...] = ("trial", "gamble", "errand")
THREADS = 4


def grid(
    seed: int, faulty: bool, *, width: int = 5, height: int = 4, locks: int = 60, dial_top: int = 9, doors: bool = False
) -> str:
    """Each of the `locks` has a key of its own. With `doors`, rooms open one by one, and bar the way both ways."""
    quests = Quests(seed, DIALS, dial_top)
    lay_out_grid(quests, width, height, locks, doors, "lock")
    return finish(quests, "The House of Keys", faulty)


def lay_out_grid(quests: Quests, width: int, height: int, locks: int, doors: bool, kind: Kind) -> None:
    """Each lock but the first is a quest of the given kind."""
    require_at_least(1, width=width, height=height, locks=locks)
    require_at_least(2, rooms=width * height, dial_top=quests.dial_top)
    chance = quests.chance
    rooms = {(x, y): quests.new_page() for y in range(height) for x in range(width)}
    for (x, y), room in () if doors else rooms.items():
        for neighbour in ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)):
            if neighbour in rooms:
                room.road_to(rooms[neighbour])
    shut = list(rooms)[1:] if doors else []

    def an_open_room() -> Page:
        return chance.choice(quests.pages[: len(rooms) - len(shut)])

    def open_rooms(but: int) -> None:
        while len(shut) > but:
            (x, y), gate = shut.pop(0), quests.gate(chance.randrange(THREADS))
            for earlier in filter(None, (rooms.get((x - 1, y)), rooms.get((x, y - 1)))):
                earlier.road_to(rooms[x, y], gate)
                rooms[x, y].road_to(earlier, gate)

    # A trial can be tried again only on a new visit, so there must be a second room from the first.
    open_rooms(but=len(rooms) - 2)
    for index in range(len(DIALS)):
        quests.add_dial_action(an_open_room(), index)
    while not quests.has_essentials:
        quests.add(an_open_room(), chance.randrange(THREADS))
    # The essentials hold the first lock.
    for number in range(1, locks):
        open_rooms(but=len(rooms) * (locks - number) // locks)
        quests.add(an_open_room(), chance.randrange(THREADS), kind)
        if number % LOCKS_PER_OTHER_QUEST == 0:
            other = chance.choice(OTHER_QUESTS)
            quests.add(an_open_room(), chance.randrange(THREADS), other)
    open_rooms(but=0)
