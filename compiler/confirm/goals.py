"""What real games must show of a book."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bookc.compiler.confirm.planning.marks import WON, Mark
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.registry import GAMES
from bookc.runtime.text import bare

if TYPE_CHECKING:
    from bookc.compiler.proof.explain.verdicts import Limits


@dataclass(frozen=True, eq=False)
class Goal:
    mark: Mark
    counts: tuple[int, ...]
    """Of players. A game with any of them will do."""
    at: m.Place
    purpose: str
    """As in "needed to …"."""
    needed: bool = False
    """It is a win or a way onward."""


def player_counts(book: m.Book) -> tuple[int, ...]:
    game = GAMES[book.rules]
    return tuple(count for count in game.players if count >= game.fewest_figures)


def to_read(book: m.Book, entry: m.Entry, needed: bool = False) -> Goal:
    return Goal(Mark("entry", entry.id), player_counts(book), entry.at, f"read `{entry.id}`", needed)


def goals_of(book: m.Book, limits: "Limits", never_read: Container[m.Entry], can_get_stuck: bool) -> list[Goal]:
    """Leaves out what the proof has shown that nobody can do."""
    counts, unmet = player_counts(book), {(each.code, each.at[:2]) for each in limits.unmet}
    goals = [
        Goal(mark, (count,), at, purpose, needed=True)
        for count in (counts[0], counts[-1])
        for code, mark, at, purpose in _wins(book, limits.can_be_won)
        if (code, at[:2]) not in unmet
    ]
    for card in book.card_by_id.values():
        if card.kind == "character" and (goal := card.its(v.properties.GOAL)) and goal.at not in limits.never_taken:
            goals.append(Goal(Mark("goal done", card.id), counts, goal.at, f"meet the goal of `{bare(card.id)}`"))
    # The campaign's win is made of the characters' goals, so it comes after them.
    goals.sort(key=lambda goal: goal.mark == WON)
    for page in () if can_get_stuck else book.pages:
        is_opened = any(entry not in never_read for entry in page.entries if not entry.at.made)
        if page.actions and is_opened:
            goals.append(Goal(Mark("page left", page.id), counts, page.at, f"leave `{page.id}`", needed=True))
    goals += [to_read(book, entry) for entry in book.written_entries if entry not in never_read]
    for at in _triggers(book):
        if at not in limits.never_taken:
            goals.append(Goal(Mark("trigger", at), counts, at, f"set off the trigger at {at.file}:{at.line}"))
    return goals


def _triggers(book: m.Book) -> list[m.Place]:
    statements = (each for routine, _ in tree.routines(book) for each in tree.statements(routine.body))
    scenes = dict.fromkeys(each.at for each in statements if isinstance(each, m.Scene) and each.arm.body)
    # A mission's opening is a scene too, but no trigger.
    cards = {card.at[:2] for card in book.card_by_id.values()}
    # Every map must have one of these, even a map that is never safe.
    threats = {
        offer.at[:2] for page in book.pages for offer in page.actions if offer.reports and offer.label == "threat"
    }
    return [at for at in scenes if at[:2] not in cards and at[:2] not in threats]


def _wins(book: m.Book, can_be_won: bool) -> Iterator[tuple[str, Mark, m.Place, str]]:
    """Each with the code that the proof gives if it can't be done."""
    zones = [
        (card, its)
        for card in book.card_by_id.values()
        if card.kind == "comazone" and (its := card.its(v.properties.DEMON))
    ]
    for zone, demon in zones:
        yield "unwinnable-comazone", Mark("sticker", demon.name("demon")), zone.at, f"win `{bare(zone.id)}`"
        if len(zones) > 1:
            yield "no-way-out", Mark("comazone left", zone.id), zone.at, f"leave `{bare(zone.id)}` for the Nexus"
    for card in book.card_by_id.values():
        if card.kind == "mission":
            yield "impossible-mission", Mark("mission done", card.id), card.at, f"complete `{bare(card.id)}`"
    if can_be_won and not zones:
        promise = next((promise for promise in book.promises if promise.never is None), None)
        yield "", WON, (promise or book.entry_by_id[book.start]).at, "win the book"
