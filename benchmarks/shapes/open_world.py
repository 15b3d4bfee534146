"""An open world whose pages form one component: regions behind gates, with loops, levers and one-way drops.

Each page has an unguarded road back to an earlier one, so the first page can always be walked to. A region's gate
needs a quest or a lever of the regions before it, and no gate needs a lever to be off.
"""

from benchmarks.shapes.finale import finish
from benchmarks.shapes.pages import Page
from benchmarks.shapes.quests import Quests
from benchmarks.source import block, require_at_least

NEARBY = 6


def open_world(seed: int, faulty: bool, *, pages: int = 700, flags: int = 60, regions: int = 14) -> str:
    """The book has at least `flags` flags, and the finale's page besides `pages`."""
    require_at_least(1, regions=regions)
    require_at_least(2 * regions, pages=pages)
    quests = Quests(seed)
    chance = quests.chance
    for number in range(regions):
        earlier = quests.pages.copy()
        region = _region(quests, pages * (number + 1) // regions - len(earlier))
        if earlier:
            _join(quests, earlier, region, number)
        while len(quests.flags) < (flags - 1) * (number + 1) // regions or not quests.has_essentials:
            quests.add(chance.choice(region), number)
    return finish(quests, "The Wide Country", faulty)


def _region(quests: Quests, size: int) -> list[Page]:
    chance = quests.chance
    region = [quests.new_page()]
    while len(region) < size:
        page, nearby = quests.new_page(), region[-NEARBY:]
        for neighbour in chance.sample(nearby, min(len(nearby), chance.choice((1, 1, 2)))):
            neighbour.road_to(page)
            page.road_to(neighbour)
        if chance.random() < 0.05:
            page.road_to(chance.choice(quests.pages[:-1]))
        if chance.random() < 0.1:
            chance.choice(region).road_to(page, quests.gate(chance.choice(quests.all).thread) if quests.all else "")
        if quests.flags and chance.random() < 0.15:
            page.arrival += block(f"if {chance.choice(quests.flags)}", quests.words.line())
        region.append(page)
    return region


def _join(quests: Quests, earlier: list[Page], region: list[Page], number: int) -> None:
    chance = quests.chance
    gate = quests.gate(number - 1)
    if chance.random() < 0.3:
        lever, winch = quests.new_flag("{place}_raised"), chance.choice(earlier)
        toggle = f"if {lever}: clear {lever}", f"else: set {lever}"
        winch.body += block(winch.action("Turn the {mood} winch", "repeat"), *toggle)
        chance.choice(earlier).road_to(chance.choice(earlier), f"not {lever}")
        gate = f"{gate} and {lever}"
    border = chance.choice(earlier)
    border.road_to(region[0], gate)
    region[0].road_to(border)
