"""Conditions, values and variables, where the table and the story each keep a part."""

from collections.abc import Iterator, Mapping
from typing import cast

from bookc.runtime import vocabulary as v
from bookc.runtime.messages import labels, prose, wording
from bookc.runtime.model import book as m
from bookc.runtime.model import titles
from bookc.runtime.model.memory import COMPARISONS, ENDS_WITH, Memory, clamped
from bookc.runtime.model.memory import Held as Value
from bookc.runtime.model.row import Row
from bookc.runtime.table.state import groups
from bookc.runtime.table.state.context import Context, Query
from bookc.runtime.table.state.pieces import Figure, Hero
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.vocabulary.chains import is_bookkeeping, question_in


def read(table: AnyTable, variable: str, context: Context) -> Value:
    index = table.index
    if ask := index.asks.get(variable):
        return answer(table, ask, context)
    if variable not in index.table_keeps:
        return table.story.memory.values[variable]
    if variable in index.facts:
        return any(groups.carries(table, hero, variable) for hero in table.state.heroes) or any(
            held.card == variable for pile in table.party_cards() for held in pile
        )
    own = table.read(variable, context)
    return table.state.values.get(_key(table, variable, context), index.starts[variable]) if own is None else own


def write(table: AnyTable, variable: str, value: Value, context: Context) -> None:
    if is_bookkeeping(variable):
        return  # A `before` trigger of the story's is interrupting a body, and the story isn't to know.
    declared, before = table.index.variables[variable], read(table, variable, context)
    kept = table.write(variable, value, context)
    if kept is not None:
        table.state.values[_key(table, variable, context)] = (
            clamped(declared, int(kept)) if isinstance(declared, m.Counter) else kept
        )
    if (now := read(table, variable, context)) != before:
        name, owner = wording.in_a_sentence(declared), table.owner_of(variable, context)
        is_as_written = declared.title and not isinstance(declared, m.Item)
        name = f"{table.name(owner)}'s {name}" if owner else name if is_as_written else name.capitalize()
        said = ("set" if now else "clear") if isinstance(now, bool) else table.index.title_of(str(now))
        said = titles.given_to_value(declared, now) or said
        verb = "are" if variable.removeprefix("@") == "batteries" else "is"
        table.say("value", f"{name} {verb} now {said}.", owner, variable, 0 if isinstance(now, str) else now)


def change(table: AnyTable, verb: str, variable: str, amount: int, context: Context) -> None:
    if verb != "set":
        amount = int(read(table, variable, context)) + (amount if verb == "raise" else -amount)
    write(table, variable, amount, context)


def of_this_copy(key: str, lasts: m.Lifetime, context: Context) -> str:
    """Each copy of a card has its own variables and `once` marks, unless they outlast the copy."""
    # A card that is no piece, such as a sheet, is told from its other copies by whose it is.
    copy = context.this or context.bearer
    is_the_only_one = isinstance(context.this, Hero) or lasts == "campaign"
    return key if copy is None or is_the_only_one else f"{key}#{copy.serial}"


def _key(table: AnyTable, variable: str, context: Context) -> str:
    if "/" not in variable or variable.rpartition("/")[0] in table.index.run_by_the_story:
        return variable
    return of_this_copy(variable, table.index.variables[variable].lasts, context)


def expire(table: AnyTable, lifetime: m.Lifetime) -> None:
    state, variables, ended = table.state, table.index.variables, ENDS_WITH[lifetime]
    state.values = {k: value for k, value in state.values.items() if variables[k.partition("#")[0]].lasts not in ended}
    state.spent = {key: per for key, per in state.spent.items() if per not in ended}


def holds(table: AnyTable, condition: m.Given | None, context: Context) -> bool:
    match condition:
        case None:
            return True
        case m.IsSet() | m.Has():
            return bool(read(table, condition.variable, context))
        case m.Not():
            return not holds(table, condition.condition, context)
        case m.All():
            return all(holds(table, inner, context) for inner in condition.conditions)
        case m.AnyOf():
            return any(holds(table, inner, context) for inner in condition.conditions)
        case m.Is():
            value = read(table, condition.variable, context)
            # A card may ask after a side mission, which the story keeps apart from the main one.
            return value == condition.value or (
                condition.variable == table.index.builtins.get("mission")
                and any(table.story.memory.values[state] == condition.value for state in table.index.missions)
            )
        case m.Compare():
            left, right = number(table, condition.left, context), number(table, condition.right, context)
            return COMPARISONS[condition.comparator](left, right)
        case m.Seen():
            return condition.entry in table.story.memory.seen
        case m.Phrase():
            return bool(_query(table, condition, context))
    return False


def number(table: AnyTable, value: m.Given | None, context: Context, otherwise: int = 1) -> int:
    match value:
        case m.Number():
            return value.value
        case m.Count():
            return int(read(table, value.variable, context))
        case m.Sum():
            return sum(number(table, term, context) for term in value.terms)
        case m.Times():
            return value.factor * number(table, value.value, context)
        case m.Half():
            return (number(table, value.value, context) + (value.rounded == "up")) // 2
        case m.Phrase():
            return int(_query(table, value, context))
    return otherwise


def answer(table: AnyTable, ask: m.Ask, context: Context) -> str | int:
    """To one of the story's questions about the table."""
    guess = table.index.variables[ask.variable]
    if question := question_in(ask):
        # Only a bot that looks ahead asks this here: as the event is reported, its `Occurrence` answers.
        return "yes" if question is v.directions.ANOTHER_EVENT else "no"
    if isinstance(guess, m.Counter):
        return max(guess.low + 1, min(guess.high, number(table, ask.query, context)))
    if isinstance(ask.query, str):
        return str(read(table, ask.query, context))
    return "yes" if holds(table, ask.query, context) else "no"


def filled(table: AnyTable, parts: m.LabelParts, context: Context) -> str:
    """A label's parts, with the values that the table and the story keep."""
    return labels.filled(parts, table.book, _Values(table, context)) if parts else ""


def read_aloud(table: AnyTable, paragraph: m.Prose, context: Context) -> None:
    if rendered := prose.render(paragraph, table.book, _AtTheTable(table, context), False):
        table.events.append(rendered)


class _Values(Mapping[str, Value]):
    def __init__(self, table: AnyTable, context: Context) -> None:
        self.table, self.context = table, context

    def __getitem__(self, variable: str) -> Value:
        return read(self.table, variable, self.context)

    def __iter__(self) -> Iterator[str]:
        return iter(self.table.index.variables)

    def __len__(self) -> int:
        return len(self.table.index.variables)


class _AtTheTable(Memory):
    def __init__(self, table: AnyTable, context: Context) -> None:
        super().__init__(cast(dict[str, Value], _Values(table, context)))
        self.table, self.context = table, context

    def holds(self, condition: m.Condition, first_time: bool = False) -> bool:
        return holds(self.table, condition, self.context)


def _query(table: AnyTable, phrase: m.Phrase, context: Context) -> bool | int:
    return (QUERIES.get(phrase.row) or table.QUERIES[phrase.row])(table, phrase, context)


def _count(table: AnyTable, query: m.Phrase, context: Context) -> int:
    return len(groups.select(table, query.phrases("group")[0], context))


def _at(table: AnyTable, query: m.Phrase, context: Context) -> bool:
    places = groups.spaces_of(table, groups.select(table, query.phrases("at")[0], context))
    return not set(places).isdisjoint(groups.spaces_of(table, groups.members(table, query.name("who"), context)))


def _has(table: AnyTable, query: m.Phrase, context: Context) -> bool:
    holders = groups.select(table, query.phrases("who")[0], context)
    return any(groups.has(table, holder, query.name("card"), context) for holder in holders)


def _border(table: AnyTable, query: m.Phrase, context: Context) -> bool:
    is_so = table.terrain.is_a(query.name("one"), query.name("other"), query.name("own") or query.name("kind"))
    return is_so != bool(query.get("not"))


def _crossing(table: AnyTable, query: m.Phrase, context: Context) -> bool:
    move = context.happening
    return move is not None and table.terrain.is_a(move.start or "", move.space or "", query.name("only"))


def _distance(table: AnyTable, query: m.Phrase, context: Context) -> int:
    ones, others = (
        groups.spaces_of(table, groups.members(table, query.name(end), context)) for end in ("one", "other")
    )
    return min((table.terrain.distance[one][other] for one in ones for other in others), default=0)


def _measure(table: AnyTable, query: m.Phrase, context: Context) -> int:
    pieces = groups.members(table, query.name("of"), context)
    return sum(table.measure(piece, query.row) for piece in pieces if isinstance(piece, Figure))


QUERIES: dict[Row, Query] = {
    v.queries.BORDER: _border,
    v.queries.ANY: _count,
    v.queries.AT: _at,
    v.queries.HAS: _has,
    v.queries.COUNT: _count,
    v.queries.CROSSING: _crossing,
    v.queries.DISTANCE: _distance,
    **dict.fromkeys((v.queries.LIFE, v.queries.DEFENSE, v.queries.WOUNDS), _measure),
}
"""The compiler turns `no` into `not any`, and `per player` into arithmetic."""
