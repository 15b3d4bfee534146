"""The effects that move things over the map, and change its borders."""

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.table.rules import combat, movement
from bookc.runtime.table.state import evaluate, groups, modifiers
from bookc.runtime.table.state.context import Context, Effect
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.pieces import Figure, Hero, Token
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.table.state.terrain import FAR, Terrain
from bookc.runtime.vocabulary.geometry import IMPASSABLE


def _movable(table: AnyTable, effect: m.Phrase, context: Context) -> list[Figure | Token]:
    """The story's own tokens stay where the story put them."""
    pieces = groups.select(table, effect.phrases("who")[0], context)
    return [
        each for each in pieces if isinstance(each, Figure) or (isinstance(each, Token) and each in table.state.tokens)
    ]


def _spaces(table: AnyTable, effect: m.Phrase, slot: str, context: Context) -> list[str]:
    return groups.spaces_of(table, groups.select(table, effect.phrases(slot)[0], context))


def _destination(table: AnyTable, piece: Figure | Token, spaces: list[str]) -> Play[str]:
    choices = [(table.option_at(space, "move"), space) for space in spaces]
    prompt = f"Where does {table.name(piece)} go?"
    return (yield from table.ask("destination", prompt, choices, piece, table.option_for(piece)))


def _move(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    spaces = _spaces(table, effect, "to", context)
    is_named = effect.phrases("to")[0].name("what") in table.terrain.spaces
    for piece in _movable(table, effect, context):
        if piece.space is None and piece.serial not in table.state.lifted:
            continue
        riders = (piece, *movement.passengers(table, piece))
        is_free = is_named or not any(isinstance(each, Hero) for each in riders)
        allowed = spaces if is_free else _within_the_story(table, piece, spaces, effect.name("across"))
        if allowed and piece.space not in allowed:
            space = yield from _destination(table, piece, allowed)
            yield from movement.walk(table, piece, space, context.bearer, own_move=piece is context.bearer)


def _within_the_story(table: AnyTable, piece: Figure | Token, spaces: list[str], across: str) -> list[str]:
    """The proof relies on this: only a `move` that names a space takes the party where it couldn't walk."""
    terrain, occupied = modifiers.terrain_for(table, piece), groups.spaces_of(table, table.standing)
    walk = (terrain.taking(((across, "open"),)) if across else terrain).walk[piece.space or ""]
    return [space for space in spaces if walk[space] < FAR or space in occupied]


def _move_by_steps(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    steps, anchors = evaluate.number(table, effect.get("steps"), context), _spaces(table, effect, "of", context)
    ends_of = movement.ends_toward if effect.row is v.effects.MOVE_TOWARD else movement.ends_away
    for piece in _movable(table, effect, context):
        if piece.space and (ends := ends_of(table, piece, anchors, steps)):
            start, end = piece.space, (yield from _destination(table, piece, ends))
            route = _until(table, piece, modifiers.terrain_for(table, piece).route(start, end), effect, context)
            yield from movement.follow(table, piece, route, context.bearer, own_move=piece is context.bearer)


def _until(table: AnyTable, piece: Figure | Token, route: list[str], effect: m.Phrase, context: Context) -> list[str]:
    """The route as far as the first space where the piece would meet someone. It doesn't meet its own riders."""
    movers = (piece, *movement.passengers(table, piece))
    met = (each for group in effect.phrases("until") for each in groups.select(table, group, context))
    stops = groups.spaces_of(table, (each for each in met if each not in movers))
    return next((route[: made + 1] for made, space in enumerate(route) if space in stops), route)


def _move_along(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    """Each piece remembers which space of the route it is making for, since a route may cross itself."""
    stops, marks = effect.names("route"), table.state.waypoints
    steps = min(evaluate.number(table, effect.get("steps"), context), len(table.terrain.spaces) * len(stops))
    for piece in _movable(table, effect, context):
        if (here := piece.space) is None:
            continue
        terrain, route, aims = modifiers.terrain_for(table, piece), list[str](), list[int]()
        apart = [terrain.steps[here][stop] for stop in stops]
        aim = min(marks.get(str(piece.serial), apart.index(min(apart))), len(stops) - 1)
        for _ in range(steps):
            if here == stops[aim]:
                aim = (aim + 1) % len(stops) if effect.get("round") else min(aim + 1, len(stops) - 1)
            if not 0 < terrain.steps[here][stops[aim]] < FAR:
                break
            route.append(here := terrain.route(here, stops[aim])[0])
            aims.append(aim)
        table.count_step(effect.at, len(route))
        route = _until(table, piece, route, effect, context)
        if made := (yield from movement.follow(table, piece, route, context.bearer, piece is context.bearer)):
            marks[str(piece.serial)] = aims[made - 1]


def _lift(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    for piece in _movable(table, effect, context):
        if isinstance(piece, Figure) and not isinstance(piece, Hero) and combat.is_on_the_map(table, piece):
            piece.space = None
            table.state.lifted.append(piece.serial)
            table.say("remove", f"{table.name(piece)} leaves the map.", None, piece.card)


def _change_borders(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    for space in _spaces(table, effect, "of", context):
        if _change(table, effect, space, list(table.terrain.borders[space])):
            table.say("border", f"The borders of {table.place(space)} are now {_new_kind(table, effect)}.", None, space)


def _change_border(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    ones, others = (
        groups.spaces_of(table, groups.members(table, effect.name(end), context)) for end in ("one", "other")
    )
    changed = [(one, other) for one in ones for other in _change(table, effect, one, others)]
    for one, other in changed:
        text = f"The border between {table.place(one)} and {table.place(other)} is now {_new_kind(table, effect)}."
        table.say("border", text, None, one)
    if not changed:
        table.say("border", "There is no such border there to change.")


def _new_kind(table: AnyTable, effect: m.Phrase) -> str:
    return table.index.title_of(effect.name("own") or effect.name("kind"))


def _change(table: AnyTable, effect: m.Phrase, space: str, others: list[str]) -> list[str]:
    """Gives those whose border with the space was changed."""
    terrain, only, kind = table.terrain, effect.name("only"), effect.name("own") or effect.name("kind")
    fitting = [
        other
        for other, now in terrain.borders[space].items()
        if other in others and table.state.borders.get(Terrain.key(space, other)) != kind
        if (terrain.is_a(space, other, only) if only else _is_crossable(terrain, space, other, now))
    ]
    for other in fitting:
        table.set_border(space, other, kind)
    return fitting


def _is_crossable(terrain: Terrain, one: str, other: str, kind: str) -> bool:
    return kind not in IMPASSABLE or terrain.borders[other][one] not in IMPASSABLE


EFFECTS: dict[Row, Effect] = {
    v.effects.MOVE: _move,
    v.effects.MOVE_TOWARD: _move_by_steps,
    v.effects.MOVE_AWAY: _move_by_steps,
    v.effects.MOVE_ALONG: _move_along,
    v.effects.LIFT: _lift,
    v.effects.CHANGE_BORDERS: _change_borders,
    v.effects.CHANGE_BORDER: _change_border,
}
