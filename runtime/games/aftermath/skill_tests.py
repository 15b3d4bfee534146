"""Tests: choosing the cards, and rolling the resolution dice."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations

from bookc.runtime.games.aftermath import deck
from bookc.runtime.games.aftermath.pieces import (
    ATTRIBUTE_OF,
    BLACK,
    COLOR_OF,
    WHITE,
    Character,
    ColonyTable,
    color,
    follows,
    parts_of,
    value,
)
from bookc.runtime.table.rules import attempts
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.attempts import Attempt, Part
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
    attempt = attempts.of_test(table, character, test)
    with attempts.under_way(table, attempt):
        if (yield from attempts.begin(table, attempt)):
            yield from _play_for(table, character, test, attempt)
    passed = attempts.finish(table, attempt)
    if attempt.parts or attempt.verdict is not None:
        outcome = f"{'passes' if passed else 'fails'} {test.purpose}"
    else:
        outcome = f"plays no card, and fails {_named(test, attempt)}"
    table.say("test", f"{table.name(character)} {outcome}.", character, test.key, passed)
    return passed


def _named(test: SkillTest, attempt: Attempt) -> str:
    return f"{test.purpose} ({attempts.worded(test, attempt)}{', opposed' * test.opposed})"


def _play_for(table: ColonyTable, character: Character, test: SkillTest, attempt: Attempt) -> Play[None]:
    if not table.state.in_turn:
        yield from deck.draw(table, character, deck.hand_size(table, character) - len(character.hand), in_danger=False)
    test, hand = test._replace(difficulty=attempt.difficulty), deck.playable(table, character)
    about = Option(test.purpose, test.roll or "test", attribute=test.attribute, number=test.difficulty)
    choices: list[tuple[Option, tuple[str, int] | None]] = list(_openings(table, hand, test, attempt))
    if test.compulsory or not choices:
        choices.append((Option("Play no card", "decline", odds=0.0), None))
    prompt = f"{table.name(character)}: open {_named(test, attempt)} with what?"
    opening = yield from table.ask("open", prompt, choices, character, about)
    if opening is None:
        return
    first, attempt.bonus = opening
    attempt.attribute, bonus = _attribute(test, first), attempt.bonus + attempt.added
    is_permitted = attempts.permitted(table, attempt)
    additions = [
        (_option(table, test, "Add " + ", ".join(more) if more else "Add nothing", (first, *more), bonus), more)
        for more in handfuls(rest(hand, first))
        if is_permitted((first, *more))
    ]
    cards = (first, *(yield from table.ask("cards", f"Add what to {first}?", additions, character, about)))
    deck.play(table, character, cards)
    white, (attempt.opening,) = throw(table, WHITE), parts_of([first])
    attempt.parts = [*parts_of(cards), white, *([throw(table, BLACK)] if test.opposed else [])]
    against = f"{test.difficulty} + black {attempt.parts[-1].value}" if test.opposed else test.difficulty
    played, score = f"{', '.join(cards)}{f' {bonus:+}' * bool(bonus)}, white die {white.value}", attempt.total
    table.say("roll", f"{table.name(character)} plays {played}: {score} against {against}.", character, "", score)
    yield from attempts.thrown(table, attempt)


def throw(table: ColonyTable, die: str) -> Part:
    opposes = die == BLACK
    return Part(die, deck.resolution_die(table, "opposing roll" if opposes else "own roll"), opposes=opposes)


def can_try(table: ColonyTable, character: Character, attribute: str, purpose: str) -> bool:
    firsts = openers(deck.playable(table, character), attribute)
    if not firsts or not attempts.is_limited(table):
        return bool(firsts)
    is_permitted = attempts.permitted(table, Attempt(character, purpose, attribute, 0))
    return any(is_permitted([first]) for first in firsts)


def _attribute(test: SkillTest, first: str) -> str | None:
    """A defense is of its opening card's."""
    return test.attribute or ATTRIBUTE_OF.get(color(first))


def _openings(
    table: ColonyTable, hand: Sequence[str], test: SkillTest, attempt: Attempt
) -> Iterator[tuple[Option, tuple[str, int]]]:
    """Each shows the most that could be played after it."""
    bonuses, hero = dict[str | None, int](), attempt.hero
    for first in openers(hand, test.attribute):
        attribute = attempt.attribute = _attribute(test, first)
        if attribute not in bonuses:
            bonuses[attribute] = sum([modifiers.bonus(table, hero, roll) for roll in (test.roll, attribute) if roll])
        if cards := best_after(first, hand, attempts.permitted(table, attempt)):
            option = _option(table, test, first, cards, bonuses[attribute] + attempt.added)
            yield option._replace(verb="open", note=f"up to {option.number}"), (first, bonuses[attribute])
    attempt.attribute = test.attribute


def best_after(first: str, hand: Sequence[str], is_permitted: Callable[[Cards], bool]) -> Cards:
    """The most that may be played with this opening card; nothing, if it can't be played itself."""
    if is_permitted(everything := (first, *rest(hand, first))):
        return everything
    return max(filter(is_permitted, ((first, *more) for more in handfuls(everything[1:]))), key=total, default=())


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
