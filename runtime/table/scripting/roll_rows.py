"""The effects, conditions and values of runtime/vocabulary/rolls.py."""

from collections import Counter
from collections.abc import Callable
from typing import cast

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.table.state import evaluate, groups, modifiers
from bookc.runtime.table.state.attempts import TASK, Attempt, Part, Shown
from bookc.runtime.table.state.context import Context, Effect, Query
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.table import AnyTable

_ALIKE = {"doubles": 2, "triples": 3}
_MOST_PARTS = 40


def _matching(attempt: Attempt | Shown, phrase: m.Phrase) -> list[Part]:
    """The opposing die is meant only if its color is named."""
    are_dice, color, shows = not phrase.name("what").startswith("card"), phrase.name("color"), phrase.number("shows")
    return [
        part
        for part in attempt.parts
        if part.is_a_die == are_dice and shows in (None, part.value)
        if (part.color == color if color else not part.opposes)
    ]


def _chosen(
    table: AnyTable, attempt: Attempt, effect: m.Phrase, verb: str, parts: list[Part], highest_first: bool
) -> Play[list[Part]]:
    """The first on offer is the one that helps the roll most."""
    if not parts:
        table.say("alter", f"The roll has nothing of that kind to {verb}.", attempt.hero)
        return []
    if end := effect.name("end"):
        extreme = (max if end == "highest" else min)(part.value for part in parts)
        parts = [part for part in parts if part.value == extreme]
    if effect.name("which") == "each" or effect.name("what") in ("dice", "cards"):
        return parts
    different = {_named(part): part for part in sorted(parts, key=lambda part: part.value, reverse=highest_first)}
    choices = [(Option(name, "alter", number=part.value), part) for name, part in different.items()]
    prompt = f"{table.name(attempt.hero)}: {verb} which {effect.name('what')}?"
    return [(yield from table.ask("alter", prompt, choices, attempt.hero, Option(verb, "alter")))]


def _named(part: Part) -> str:
    return " ".join([part.color, str(part.value), *part.spent.split()[2:]])


def _tell(table: AnyTable, attempt: Attempt, what: str) -> None:
    table.say("alter", f"{what}: {attempt.total} against {attempt.needed}.", attempt.hero, number=attempt.total)


def _change(table: AnyTable, attempt: Attempt, part: Part, how: str, value: int) -> None:
    was, part.value = _named(part), value
    _tell(table, attempt, f"The {was} {how} {value}")


def _altering(alter: Callable[[AnyTable, Attempt, m.Phrase, Context], Play[None] | None]) -> Effect:
    """It acts on its trigger's event. Only a damaged compiled book has one with no roll."""

    def apply(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None] | None:
        attempt = context.happening.attempt if context.happening else None
        return alter(table, attempt, effect, context) if attempt else None

    return apply


def _decide(table: AnyTable, attempt: Attempt, effect: m.Phrase, context: Context) -> None:
    attempt.verdict = effect.row is v.rolls.PASS
    table.say("alter", f"Whatever the total, it {'succeeds' if attempt.verdict else 'fails'}.", attempt.hero)


def _add(table: AnyTable, attempt: Attempt, effect: m.Phrase, context: Context) -> None:
    amount = evaluate.number(table, effect.get("amount"), context)
    if not amount:
        return
    attempt.added += amount
    if attempt.parts:
        _tell(table, attempt, f"The roll gets {amount:+}")
    else:
        table.say("alter", f"The roll will get {amount:+}.", attempt.hero)


def _reroll(table: AnyTable, attempt: Attempt, effect: m.Phrase, context: Context) -> Play[None]:
    if "reroll" in modifiers.forbidden(table, attempt.hero):
        table.say("alter", f"{table.name(attempt.hero)} may not reroll.", attempt.hero)
        return
    for part in (yield from _chosen(table, attempt, effect, "reroll", _matching(attempt, effect), False)):
        _change(table, attempt, part, "is rerolled, and shows", table.throw(part.color).value)


def _set(table: AnyTable, attempt: Attempt, effect: m.Phrase, context: Context) -> Play[None]:
    face = evaluate.number(table, effect.get("face"), context)
    for part in (yield from _chosen(table, attempt, effect, "change", _matching(attempt, effect), False)):
        _change(table, attempt, part, "counts as", face)


def _double(table: AnyTable, attempt: Attempt, effect: m.Phrase, context: Context) -> Play[None]:
    for part in (yield from _chosen(table, attempt, effect, "double", _matching(attempt, effect), True)):
        _change(table, attempt, part, "is doubled to", 2 * part.value)


def _extra_die(table: AnyTable, attempt: Attempt, effect: m.Phrase, context: Context) -> None:
    if len(attempt.parts) < _MOST_PARTS:
        attempt.parts.append(part := table.throw())
        _tell(table, attempt, f"An extra die shows {part.value}")


def _take_back(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    attempt = _in_question(table, context)
    if attempt is None:
        return
    parts = [part for part in _matching(attempt, effect) if part.can_return]
    for part in (yield from _chosen(table, attempt, effect, "take back", parts, True)):
        part.can_return = False
        is_back = yield from table.take_back(attempt, part)
        verb = "takes back" if is_back else "is too late to take back"
        table.say("alter", f"{table.name(attempt.hero)} {verb} the {part.spent}{' die' * part.is_a_die}.", attempt.hero)


def _in_question(table: AnyTable, context: Context) -> Attempt | None:
    """The block's own latest test, or else its event's. A standing rule asks about the one under way."""
    return context.attempt or (context.happening.attempt if context.happening else table.attempt)


def _reading(read: Callable[[Attempt, m.Phrase], bool | int]) -> Query:
    """With no roll, as for an attack that nobody could defend against, nothing holds and every number is 0."""
    return lambda table, query, context: read(attempt, query) if (attempt := _in_question(table, context)) else 0


def _is_for(attempt: Attempt, query: m.Phrase) -> bool:
    wanted = query.name("purpose")
    return wanted in (attempt.purpose, attempt.attribute) or (
        wanted == "attack" and attempt.purpose in ("melee", "ranged")
    )


def _is_against(table: AnyTable, query: m.Phrase, context: Context) -> bool:
    opponent = attempt.opponent if (attempt := _in_question(table, context)) else None
    return opponent is not None and groups.includes(table, query.phrases("group")[0], opponent, context)


def _are_alike(attempt: Attempt, query: m.Phrase) -> bool:
    faces = Counter(part.value for part in attempt.parts if part.is_a_die)
    return max(faces.values(), default=0) >= _ALIKE[query.name("alike")]


def _faces(table: AnyTable, query: m.Phrase, context: Context) -> list[int]:
    source = context.shown or _in_question(table, context)
    return [part.value for part in _matching(source, query)] if source else []


def _shown(table: AnyTable, query: m.Phrase, context: Context) -> int:
    values = _faces(table, query, context)
    return min(values, default=0) if query.name("end") == "lowest" else max(values, default=0)


def _is_like_the_first(table: AnyTable, query: m.Phrase, context: Context) -> bool:
    opening = attempt.opening if (attempt := _in_question(table, context)) else None
    parts = context.shown.parts if context.shown else []
    return opening is not None and any(part.color == opening.color for part in parts)


def _use_up(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    table.state.spent[effect.name("mark")] = cast(m.Lifetime, effect.name("per"))


EFFECTS: dict[Row, Effect] = {
    v.rolls.PASS: _altering(_decide),
    v.rolls.FAIL: _altering(_decide),
    v.rolls.ADD: _altering(_add),
    v.rolls.REROLL: _altering(_reroll),
    v.rolls.SET: _altering(_set),
    v.rolls.DOUBLE: _altering(_double),
    v.rolls.EXTRA_DIE: _altering(_extra_die),
    v.rolls.TAKE_BACK: _take_back,
    v.directions.USE_UP: _use_up,
}
QUERIES: dict[Row, Query] = {
    v.rolls.TESTING: _reading(_is_for),
    v.rolls.TESTING_A_TASK: _reading(lambda attempt, query: attempt.purpose == TASK),
    v.rolls.TESTING_AGAINST: _is_against,
    v.rolls.ALIKE: _reading(_are_alike),
    v.rolls.FACE: lambda table, query, context: bool(_faces(table, query, context)),
    v.rolls.SPENT: _reading(
        lambda attempt, query: any(part.spent and part.color == query.name("color") for part in attempt.parts)
    ),
    v.rolls.OUTCOME: _reading(lambda attempt, query: attempt.passed == (query.name("outcome") == "passed")),
    v.rolls.TOTAL: _reading(lambda attempt, query: attempt.total),
    v.rolls.DIFFICULTY: _reading(lambda attempt, query: attempt.needed),
    v.rolls.MARGIN: _reading(lambda attempt, query: attempt.total - attempt.needed),
    v.rolls.SHOWN: _shown,
    v.rolls.FIRST: _reading(lambda attempt, query: attempt.opening.value if attempt.opening else 0),
    v.rolls.LIKE_THE_FIRST: _is_like_the_first,
    v.rolls.HOW_MANY: _reading(lambda attempt, query: len(_matching(attempt, query))),
    v.directions.UNUSED: lambda table, query, context: query.name("mark") not in table.state.spent,
}
