"""Tests: choosing the cards, and rolling the resolution dice."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations

from bookc.runtime.games.aftermath import deck
from bookc.runtime.games.aftermath.pieces import (
    ATTRIBUTE_OF,
    COLOR_OF,
    WHITE,
    Character,
    ColonyTable,
    color,
    follows,
    value,
)
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.context import SkillTest
from bookc.runtime.table.state.decisions import Option, Play

Cards = tuple[str, ...]
_MOST_TO_COMBINE_FREELY = 8


def handfuls(cards: Sequence[str]) -> list[Cards]:
    """Each different one, the empty one too, fewest and lowest first. A huge hand has too many to list them all."""
    return list(_handfuls(tuple(sorted(cards))))


@lru_cache(maxsize=8192)
def _handfuls(cards: Cards) -> list[Cards]:
    sizes = range(len(cards) + 1 if len(cards) <= _MOST_TO_COMBINE_FREELY else 3)
    found = {each for size in sizes for each in combinations(cards, size)}
    for suit in (None, *set(map(color, cards))):
        best_first = sorted((card for card in cards if suit in (None, color(card))), key=value, reverse=True)
        found.update(tuple(sorted(best_first[:size])) for size in range(len(best_first) + 1))
    return sorted(found, key=lambda each: (len(each), total(each), each))


def total(cards: Sequence[str]) -> int:
    return sum(map(value, cards))


def rest(hand: Sequence[str], first: str) -> list[str]:
    others = list(hand)
    others.remove(first)
    return [card for card in others if follows(card, first)]


def openers(hand: Sequence[str], attribute: str | None) -> list[str]:
    return sorted({card for card in hand if attribute is None or color(card) in (COLOR_OF[attribute], WHITE)})


@cache
def odds(faces: tuple[int, ...], margin: int, opposed: bool) -> float:
    outcomes = [white - black for white in faces for black in (faces if opposed else (0,))]
    return sum(margin + outcome >= 0 for outcome in outcomes) / len(outcomes)


def take_test(table: ColonyTable, character: Character, test: SkillTest) -> Play[bool]:
    if not table.state.in_turn:
        yield from deck.draw(table, character, deck.hand_size(table, character) - len(character.hand), in_danger=False)
    named = f"{test.purpose} ({test.attribute or 'any attribute'} {test.difficulty}{', opposed' * test.opposed})"
    about = Option(test.purpose, test.roll or "test", attribute=test.attribute, number=test.difficulty)
    choices: list[tuple[Option, tuple[str, int] | None]] = list(_openings(table, character, test))
    if test.compulsory or not choices:
        choices.append((Option("Play no card", "decline", odds=0.0), None))
    opening = yield from table.ask(
        "open", f"{table.name(character)}: open {named} with what?", choices, character, about
    )
    if opening is None:
        table.say("test", f"{table.name(character)} plays no card, and fails {named}.", character, test.key, 0)
        return False
    first, bonus = opening
    additions = [
        (_option(table, test, "Add " + ", ".join(more) if more else "Add nothing", (first, *more), bonus), more)
        for more in handfuls(rest(character.hand, first))
    ]
    cards = (first, *(yield from table.ask("cards", f"Add what to {first}?", additions, character, about)))
    deck.play(table, character, cards)
    white = deck.resolution_die(table)
    black = deck.resolution_die(table, "opposing roll") if test.opposed else 0
    score, needed = total(cards) + bonus + white, test.difficulty + black
    against = f"{test.difficulty} + black {black}" if test.opposed else needed
    played = f"{', '.join(cards)}{f' {bonus:+}' * bool(bonus)}, white die {white}"
    table.say("roll", f"{table.name(character)} plays {played}: {score} against {against}.", character, "", score)
    table.say(
        "test",
        f"{table.name(character)} {'passes' if score >= needed else 'fails'} {test.purpose}.",
        character,
        test.key,
        score >= needed,
    )
    return score >= needed


def _openings(table: ColonyTable, character: Character, test: SkillTest) -> Iterator[tuple[Option, tuple[str, int]]]:
    """Each shows the most that could be played after it."""
    bonuses, for_the_roll = dict[str | None, int](), modifiers.bonus(table, character, test.roll) if test.roll else 0
    for first in openers(character.hand, test.attribute):
        attribute = test.attribute or ATTRIBUTE_OF.get(color(first))
        if attribute not in bonuses:
            bonuses[attribute] = for_the_roll + (modifiers.bonus(table, character, attribute) if attribute else 0)
        option = _option(table, test, first, (first, *rest(character.hand, first)), bonuses[attribute])
        yield option._replace(verb="open", note=f"up to {option.number}"), (first, bonuses[attribute])


def _option(table: ColonyTable, test: SkillTest, label: str, cards: Cards, bonus: int) -> Option:
    score = total(cards) + bonus
    chance = odds(table.index.numbers("resolution_die"), score - test.difficulty, test.opposed)
    return Option(label, "play", pay=cards, number=score, odds=chance, note=f"{score} in all")


def pay_in_white(table: ColonyTable, character: Character, cost: int) -> Play[None]:
    whites = handfuls([card for card in character.hand if color(card) == WHITE])
    enough = [cards for cards in whites if cards and total(cards) - min(map(value, cards)) < cost <= total(cards)]
    choices = [(Option(", ".join(cards), "pay", pay=cards), cards) for cards in enough]
    about = Option("Ability", "ability", number=cost)
    deck.play(
        table, character, (yield from table.ask("pay", f"Pay {cost} with which cards?", choices, character, about))
    )
