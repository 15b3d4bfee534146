"""A hub of chapters that can be visited and revisited in any order, with three dials that gate progress."""

from benchmarks.shapes.finale import finish
from benchmarks.shapes.pages import Page
from benchmarks.shapes.quests import Quests
from benchmarks.source import require_at_least

DIALS = ("morale", "food", "suspicion")


def hub(seed: int, faulty: bool, *, chapters: int = 11, pages: int = 6, triggers: int = 500, dial_top: int = 9) -> str:
    """`pages` is per chapter. The finale adds a few triggers to `triggers`."""
    require_at_least(2, dial_top=dial_top)
    quests = Quests(seed, DIALS, dial_top)
    lay_out_hub(quests, chapters, pages, triggers)
    return finish(quests, "The Eleven Roads", faulty)


def lay_out_hub(quests: Quests, chapters: int, pages: int, triggers: int) -> None:
    require_at_least(1, chapters=chapters, pages=pages)
    home = quests.new_page()
    for index in range(len(quests.dials)):
        quests.add_dial_action(home, index)
    # Pages are written in one order in which they can be opened, so chapters come to depend on each other both ways.
    order = [chapter for chapter in range(chapters) for _ in range(pages)]
    quests.chance.shuffle(order)
    opened: dict[int, list[Page]] = {chapter: [] for chapter in range(chapters)}
    for written, chapter in enumerate(order, start=1):
        page = quests.new_page()
        if opened[chapter]:
            quests.chance.choice(opened[chapter][-2:]).road_to(page, quests.gate(chapter))
        else:
            home.road_to(page)
        page.road_to(home)
        opened[chapter].append(page)
        while sum(len(each.labels) for each in quests.pages) < triggers * written // len(order):
            quests.add(page, chapter)
    while not quests.has_essentials:
        quests.add(quests.pages[-1], order[-1])
    quests.pages[1:] = [page for chapter in opened.values() for page in chapter]
