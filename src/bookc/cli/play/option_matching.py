"""Finds the option that a player's words mean, and how many of the words it takes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bookc.cli.render.menu import numbered
from bookc.dsl.wording import listing
from bookc.runtime.errors import IllegalAnswer
from bookc.runtime.table.state.decisions import Decision, Option
from bookc.runtime.text import fold

_MOST_NAMED = 4


class Match(NamedTuple):
    option: Option
    rest: list[str]


def words_of(text: str) -> list[str]:
    """Punctuation is dropped, and `r3` is two words, so that it can stand for `red 3`."""
    return re.findall(r"(?<!\w)-\d+|\d+|[^\W\d_]+", fold(text).replace("'", ""))


def spelt_out(question: Decision, line: str) -> str | None:
    """The label that the line repeats, punctuation and all. A number on the menu is never taken for a label."""
    typed = fold(line)
    if typed in map(str, numbered(question)):
        return None
    return next((label for label in question.answers if fold(label) == typed), None)


def match(question: Decision, words: Sequence[str]) -> Match:
    """Raises IllegalAnswer if the first words fit no option, or fit several equally well."""
    options, menu = question.options, {str(number): option for number, option in numbered(question).items()}
    whole = {option: _in_full(option, words) for option in options}
    longest = max(whole.values())
    if words and words[0] in menu and longest < 2:
        return Match(menu[words[0]], list(words[1:]))
    labels = {option: words_of(option.label) for option in options}
    if longest and all(_opening(label, words) <= longest for label in labels.values()):
        scores: dict[Option, tuple[int, ...]] = {option: (taken,) for option, taken in whole.items()}
    else:
        scores = {option: _likeness(label, words) for option, label in labels.items()}
        if question.id == "action" and not max(scores.values())[0]:
            scores = {option: (int(list(words[:1]) == [option.verb]),) for option in options}
    top = max(scores.values())
    best = [option for option, score in scores.items() if score == top]
    # A number that isn't on the menu is a slip, even if some label holds it.
    if not top[0] or (top[0] == 1 and words[0].isdecimal()):
        numbers = f"a number from {min(menu, key=int)} to {max(menu, key=int)}" if len(menu) > 1 else next(iter(menu))
        unknown = f"no option fits `{' '.join(words)}`; " if words else ""
        way_out = "help" if question.seat is None or question.id == "action" else "undo"
        raise IllegalAnswer(f"{unknown}type {numbers}, or `{way_out}`")
    shortest = min((labels[option] for option in best), key=len)
    if all(labels[option][: len(shortest)] == shortest for option in best):
        # So `end` means "End turn", even beside "End turn, and nest".
        best = [option for option in best if labels[option] == shortest]
    if len(best) > 1:
        named = listing([option.label for option in best]) if len(best) <= _MOST_NAMED else f"{len(best)} options"
        raise IllegalAnswer(f"`{' '.join(words[: top[0]])}` fits {named}; type more, or a number")
    return Match(best[0], list(words[top[0] :]))


def could_pay(words: Sequence[str], spent: Sequence[str]) -> bool:
    return _in_any_order([words_of(each) for each in spent], words) == len(words)


def _in_full(option: Option, words: Sequence[str]) -> int:
    """How many words spell out its whole label, or name just its dice or cards."""
    label = words_of(option.label)
    if label == list(words[: len(label)]):
        return len(label)
    if option.verb not in ("pay", "play", "roll", "open"):
        return 0
    # A card's option also pays with those that were played before it, which its label leaves out.
    are_cards = any(" " in each for each in option.pay)
    named = re.findall(r"[a-z]+ -?\d+", option.label) if are_cards else [die for die in option.pay if die in label]
    return _in_any_order([words_of(each) for each in named], words)


def _in_any_order(things: list[list[str]], words: Sequence[str]) -> int:
    taken = 0
    while things:
        found = next((thing for thing in things if _opening(thing, words[taken:]) == len(thing)), None)
        if found is None:
            return 0
        things.remove(found)
        taken += len(found)
    return taken


def _begins(word: str, whole: str) -> bool:
    return word == whole if word[-1].isdecimal() else whole.startswith(word)


def _opening(label: Sequence[str], words: Sequence[str]) -> int:
    """How many words follow the label from its start, skipping none of it."""
    pairs = list(zip(words, label, strict=False))
    return next((count for count, pair in enumerate(pairs) if not _begins(*pair)), len(pairs))


def _likeness(label: Sequence[str], words: Sequence[str]) -> tuple[int, ...]:
    """How many words are found in the label in order; then whether they open it, and how many are whole."""
    remaining, found = iter(label), list[bool]()
    for word in words:
        met = next((each for each in remaining if _begins(word, each)), None)
        if met is None:
            break
        found.append(met == word)
    return len(found), _opening(label, words) > 0, sum(found)
