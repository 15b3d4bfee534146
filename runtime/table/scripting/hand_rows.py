"""The effects, conditions and values of runtime/vocabulary/hands.py that need nothing of one game.

Those for items are in item_rows.py.
"""

from collections import Counter
from dataclasses import replace

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.table.rules import carrying, equipment, hands
from bookc.runtime.table.scripting import item_rows
from bookc.runtime.table.scripting.item_effects import heroes_meant
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.attempts import Part, Shown
from bookc.runtime.table.state.context import Context, Effect, Query
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Figure, Hero
from bookc.runtime.table.state.table import AnyTable

_MEASURES = {"wounds": v.queries.WOUNDS, "life": v.queries.LIFE, "defense": v.queries.DEFENSE}
_A_NUMBER = "number"
"""The color of a picked number, which is shown as a die or a card is."""


def amount(table: AnyTable, figure: Figure, phrase: m.Phrase) -> int:
    """How much a figure has of what a value or a filter names."""
    name = phrase.name("counted")
    if measure := _MEASURES.get(phrase.name("what")):
        return table.measure(figure, measure)
    if phrase.name("what") == "items":
        return len(equipment.items(table, figure))
    if name in table.index.facts:
        return sum(each.card == name for each in figure.held) + sum(each.card == name for each in figure.carried)
    if not isinstance(figure, Hero):
        return 0
    if name in table.index.variables:
        return int(evaluate.read(table, name, Context(figure)))
    return table.supply_held(figure, name) if name else len(hands.held(table, figure, phrase.name("color")))


def _figures(table: AnyTable, phrase: m.Phrase, slot: str, context: Context) -> list[Figure]:
    named = [piece for group in phrase.phrases(slot) for piece in groups.select(table, group, context)]
    pieces = groups.members(table, phrase.name(slot), context) if phrase.name(slot) else named
    return [piece for piece in pieces if isinstance(piece, Figure)]


def _amount(table: AnyTable, query: m.Phrase, context: Context) -> int:
    return sum(amount(table, figure, query) for figure in _figures(table, query, "of", context))


def _parts_held(table: AnyTable, query: m.Phrase, slot: str, context: Context) -> list[Part]:
    heroes = (figure for figure in _figures(table, query, slot, context) if isinstance(figure, Hero))
    return [part for hero in heroes for part in hands.held(table, hero, query.name("color"))]


def _card_in_hand(table: AnyTable, query: m.Phrase, context: Context) -> int:
    values = [part.value for part in _parts_held(table, query, "of", context)]
    return min(values, default=0) if query.name("end") == "lowest" else max(values, default=0)


def _has_stored(table: AnyTable, query: m.Phrase, context: Context) -> bool:
    return any(part.is_stored for part in _parts_held(table, query, "who", context))


def _discard(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    count = None if v.hands.discards_all(effect) else evaluate.number(table, effect.get("amount"), context)
    what = " ".join(filter(None, map(effect.name, ("among", "color", "what"))))
    for hero in heroes_meant(table, effect, context) if count is None or count > 0 else ():
        parts = _among(hands.held(table, hero, effect.name("color")), effect.name("among"), hero, context)
        if parts and (end := effect.name("end")):
            values = sorted((part.value for part in parts), reverse=end == "highest")[: count or 1]
            beyond = [part for part in parts if part.value in values and part.value != values[-1]]
            if beyond:
                yield from hands.discard(table, hero, beyond, None, what)
            tied = [part for part in parts if part.value == values[-1]]
            yield from hands.discard(table, hero, tied, count and count - len(beyond), what)
        elif parts or effect.name("among") != "drawn":
            yield from hands.discard(table, hero, parts, count, what)


def _among(parts: list[Part], among: str, hero: Hero, context: Context) -> list[Part]:
    if among != "drawn":
        return [part for part in parts if part.is_stored or not among]
    draw = context.happening.attempt if context.happening else None
    left, found = Counter(part.spent for part in (draw.parts if draw and draw.hero is hero else ())), []
    for part in parts:
        if left[part.spent] and not part.is_stored:
            left[part.spent] -= 1
            found.append(part)
    return found


def show(context: Context, parts: list[Part]) -> None:
    earlier = context.shown
    faces = [part for part in _shown(context) if part.color != _A_NUMBER]
    context.shown = Shown(parts, earlier and (faces[-1] if faces else earlier.previous))


def _is_allowed(table: AnyTable, part: Part, effect: m.Phrase, context: Context) -> bool:
    supposing = replace(context)
    show(supposing, [part])
    return evaluate.holds(table, effect.get("if"), supposing)


def _play_one(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    """Several players each play one, and the lines after it read them together."""
    verb, what = ("play", "card") if effect.row is v.hands.PLAY else ("roll", "die")
    color, played = effect.name("color"), []
    for hero in heroes_meant(table, effect, context):
        name, described = table.name(hero), f"{color} {what}".strip()
        allowed = [part for part in hands.held(table, hero, color) if _is_allowed(table, part, effect, context)]
        choices: list[tuple[Option, Part | None]] = [
            (option._replace(number=part.value), part) for option, part in hands.choices(allowed, verb)
        ]
        if effect.get("optional") or not allowed:
            choices.append((Option(f"{verb.capitalize()} no {what}", "decline"), None))
        part = yield from table.ask("play", f"{name}: {verb} which {described}?", choices, hero)
        if part is None:
            table.say("play", f"{name} {f'{verb}s no {what}' if allowed else f'has no {described} to {verb}'}.", hero)
            continue
        table.discard_from_hand(hero, part)
        part.value = table.throw(part.color).value if part.is_a_die else part.value
        table.say("play", f"{name} {verb}s {part.color} {part.value}.", hero, number=part.value)
        hands.note_spent(table, hero, [part])
        played.append(part)
    show(context, played)


def _how_many(table: AnyTable, query: m.Phrase, context: Context) -> int:
    source = context.shown or (context.happening.attempt if context.happening else None)
    are_dice, color = v.hands.kind_of(query.name("what")) == "dice", query.name("color")
    return sum(part.is_a_die == are_dice and color in ("", part.color) for part in (source.parts if source else ()))


def _previous(table: AnyTable, query: m.Phrase, context: Context) -> int:
    previous = context.shown.previous if context.shown else None
    return previous.value if previous and previous.is_a_die == (query.name("what") == "die") else 0


def _is_same_color(table: AnyTable, query: m.Phrase, context: Context) -> bool:
    parts, previous = context.shown or ([], None)
    return previous is not None and any(part.color == previous.color for part in parts)


def _pick_number(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    most = max(0, min(evaluate.number(table, effect.get("most"), context), v.hands.NUMBER_PICKED.largest))
    choices, picked = [(Option(str(number), "number", number=number), number) for number in range(most + 1)], []
    for hero in heroes_meant(table, effect, context):
        number = yield from table.ask("number", f"{table.name(hero)}: which number?", choices, hero)
        table.say("number", f"{table.name(hero)} picks {number}.", hero, number=number)
        picked.append(Part(_A_NUMBER, number, False))
    show(context, picked)


def _number_picked(table: AnyTable, query: m.Phrase, context: Context) -> int:
    return max((part.value for part in _shown(context) if part.color == _A_NUMBER), default=0)


def _shown(context: Context) -> list[Part]:
    return context.shown.parts if context.shown else []


def _set_aside(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    """From the discards, where it went as it was shown."""
    state, parts = table.state, [part for part in _shown(context) if part.spent and not part.is_aside]
    for part in parts:
        if part.spent in state.discards:
            part.is_aside = True
            state.discards.remove(part.spent)
            state.aside.append(f"{part.color} {part.value}")
            table.say("aside", f"The {state.aside[-1]} is set aside.", number=len(state.aside))
    if not any(part.is_aside for part in parts):
        table.say("none left", f"There is no {effect.name('what')} to set aside.")


def _discard_aside(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    if table.state.aside:
        table.say("aside", f"What was set aside is discarded: {', '.join(table.state.aside)}.")
        table.discard_aside()


def _colors_aside(table: AnyTable) -> list[str]:
    return [each.partition(" ")[0] for each in table.state.aside]


def _how_many_aside(table: AnyTable, query: m.Phrase, context: Context) -> int:
    return sum(query.name("color") in ("", color) for color in _colors_aside(table))


def _last_aside(table: AnyTable, query: m.Phrase, context: Context) -> int:
    return int(table.state.aside[-1].partition(" ")[2]) if table.state.aside else 0


def _is_like_one_aside(table: AnyTable, query: m.Phrase, context: Context) -> bool:
    colors = _colors_aside(table)[-1 if query.get("last") or query.name("which") == "the" else 0 :]
    return any(part.color in colors for part in _shown(context))


def _pick_up(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    for figure in _figures(table, effect, "who", context):
        if not carrying.pick_up(table, figure, effect.name("tokens"), context):
            table.say("none left", f"{table.name(figure)} finds nothing to pick up.", figure)


def _drop(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    for figure in _figures(table, effect, "who", context):
        tokens = [each for each in figure.carried if groups.is_called(table, each, effect.name("tokens"), context)]
        carrying.drop(table, figure, tokens)
        if not tokens:
            table.say("none left", f"{table.name(figure)} has nothing to drop.", figure)


def _pay(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    if hero := groups.hero_concerned(table, context):
        yield from hands.pay(table, hero, effect.name("thing"), effect.number("amount") or 0)


EFFECTS: dict[Row, Effect] = {
    v.hands.DISCARD: _discard,
    v.hands.PLAY: _play_one,
    v.hands.ROLL: _play_one,
    v.hands.PICK_NUMBER: _pick_number,
    v.hands.SET_ASIDE: _set_aside,
    v.hands.DISCARD_ASIDE: _discard_aside,
    **item_rows.EFFECTS,
    v.hands.PICK_UP: _pick_up,
    v.hands.DROP: _drop,
    v.directions.PAY: _pay,
}
QUERIES: dict[Row, Query] = {
    v.hands.IN_HAND: _amount,
    v.hands.AMOUNT: _amount,
    v.hands.CARD_IN_HAND: _card_in_hand,
    v.hands.STORED: _has_stored,
    v.hands.THREAT: lambda table, query, context: len(table.state.threat),
    v.hands.WAS: _how_many,
    v.hands.HOW_MANY: _how_many,
    v.hands.PREVIOUS: _previous,
    v.hands.SAME_COLOR: _is_same_color,
    v.hands.NUMBER_PICKED: _number_picked,
    v.hands.HOW_MANY_ASIDE: _how_many_aside,
    v.hands.LAST_ASIDE: _last_aside,
    v.hands.LIKE_ONE_ASIDE: _is_like_one_aside,
    **item_rows.QUERIES,
}
