"""Putting figures on spaces, and what they find there."""

from collections.abc import Sequence
from functools import partial

from bookc.runtime import vocabulary as v
from bookc.runtime.messages.wording import capitalized
from bookc.runtime.table.rules import carrying, combat
from bookc.runtime.table.state import groups, modifiers
from bookc.runtime.table.state.book_index import heard_as
from bookc.runtime.table.state.context import Context, Happening
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.occurrences import Due
from bookc.runtime.table.state.pieces import Figure, Hero, Token
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.table.state.terrain import FAR
from bookc.runtime.vocabulary.markers import STORY_TOKENS


def walk(
    table: AnyTable, piece: Figure | Token, space: str, by: Figure | None = None, own_move: bool = True
) -> Play[None]:
    """One step, or a jump."""
    yield from follow(table, piece, [space], by, own_move)


def follow(
    table: AnyTable, piece: Figure | Token, route: Sequence[str], by: Figure | None = None, own_move: bool = True
) -> Play[int]:
    """Gives the steps made. Each is a move of its own, and whatever stops or displaces the piece ends the route."""
    riders = passengers(table, piece)
    if len(route) > 1 and not moves_are_heard(table) and not carrying.picks_up(table, piece):
        yield from _step(table, piece, route[-1], by, own_move, riders, route[:-1])
        return len(route)
    for made, space in enumerate(route):
        waiting = len(table.due)
        if not (yield from _step(table, piece, space, by, own_move, riders)):
            return made
        if made + 1 < len(route) and table.story.at_the_table and not table.running:
            yield from table.run_due()
        elif made + 1 < len(route):
            for index in range(waiting, len(table.due)):
                table.due[index] = partial(_as_they_passed, [piece, *riders], space, table.due[index])
        if piece.space != space:
            return made + 1
    return len(route)


def _as_they_passed(movers: Sequence[Figure | Token], space: str, trigger: Due) -> Play[None]:
    """A trigger that had to wait for another to end finds the piece and its riders where that step took them."""
    end = movers[0].space
    together = [each for each in movers if end and each.space == end]
    for each in together:
        each.space = space
    yield from trigger()
    for each in together:
        if end and each.space == space:
            each.space = end


def moves_are_heard(table: AnyTable) -> bool:
    """If not, the spaces on the way make no difference."""
    names, index = (heard_as("move", before) for before in (False, True)), table.index
    return any(
        name in index.offers[table.story.page.id]
        or any(name in each.script.listeners for each in modifiers.in_play(table))
        for name in names
        if name in index.ruled
    )


def _step(
    table: AnyTable,
    piece: Figure | Token,
    space: str,
    by: Figure | None,
    own_move: bool,
    riders: Sequence[Figure | Token],
    past: Sequence[str] = (),
) -> Play[bool]:
    start, way = piece.space, f", by way of {', '.join(map(table.place, past))}" if past else ""
    if isinstance(piece, Token):
        piece.space = space
        table.say("place", f"{capitalized(table.name(piece))} is moved to {table.place(space)}{way}.")
    else:
        mover = piece if own_move else by
        move = Happening("move", (piece,), (mover,) if mover else (), space, start=start)
        if not (yield from table.allowed(move)) or not combat.is_up(table, piece):
            return False
        if piece.serial in table.state.lifted:
            table.state.lifted.remove(piece.serial)
        elif piece.space is None:
            return False
        piece.space = space
        verb = "moves" if own_move else "is moved"
        table.say("move", f"{capitalized(table.name(piece))} {verb} to {table.place(space)}{way}.", piece, space)
        carrying.pick_up_on_entering(table, piece)
        table.happen(move)
    if isinstance(piece, Hero):
        piece.arrived = True
        table.look_around(piece)
        if piece is table.active and table.state.in_turn:
            find(table, piece)
    for rider in (rider for rider in riders if rider.space == start != space):
        carrier = piece if isinstance(piece, Figure) else None
        yield from _step(table, rider, space, carrier, False, passengers(table, rider))
    return True


def passengers(table: AnyTable, piece: Figure | Token) -> list[Figure | Token]:
    facts = table.index.facts.get(piece.card)
    if facts is None or (carries := facts.properties.get(v.properties.CARRIES)) is None or piece.space is None:
        return []
    context = Context(piece if isinstance(piece, Figure) else None, piece)
    return [
        each
        for each in groups.select(table, carries.phrases("riders")[0], context)
        if isinstance(each, Figure) or (isinstance(each, Token) and each in table.state.tokens)
        if each.space == piece.space and each is not piece
    ]


def ends_toward(table: AnyTable, piece: Figure | Token, goals: Sequence[str], steps: int) -> list[str]:
    """Where that many steps toward the nearest goal may end. There are none if it wouldn't move."""
    apart = modifiers.terrain_for(table, piece).steps
    from_here = apart[piece.space or ""]
    away = min((from_here[goal] for goal in goals), default=FAR)
    if (going := min(steps, away)) < 1 or away == FAR:
        return []
    return [
        space
        for space in table.terrain.spaces
        if from_here[space] == going and any(apart[space][goal] == away - going for goal in goals)
    ]


def ends_away(table: AnyTable, piece: Figure | Token, threats: Sequence[str], steps: int) -> list[str]:
    """As far as it can get, with each step leading farther from the nearest threat."""
    terrain, ends = modifiers.terrain_for(table, piece), [piece.space or ""]
    off = {space: min((terrain.distance[space][each] for each in threats), default=0) for space in terrain.spaces}
    for _ in range(min(steps, len(off))):
        onward = [other for space in ends for other in terrain.ways[space] if off[other] > off[space]]
        ends = list(dict.fromkeys(onward)) or ends
    return [space for space in ends if space != piece.space]


def find(table: AnyTable, hero: Hero) -> None:
    """For the active figure: a point of interest counts once for each arrival, and a token whenever it is there."""
    if hero.space is None:
        return
    found = [kind for kind in STORY_TOKENS if groups.story_tokens(table, kind).get(hero.space)]
    for event in (*["reach"] * hero.arrived, *found):
        table.happen(Happening(event, (hero,), (hero,), hero.space))
    hero.arrived = False


def starts(table: AnyTable) -> list[str]:
    return table.terrain.marked("start") or list(table.terrain.spaces)[:1]


def set_down(table: AnyTable, hero: Hero, spaces: list[str]) -> Play[None]:
    choices = [(table.option_at(space, "join"), space) for space in spaces]
    hero.space = yield from table.ask("place", f"{table.name(hero)}: where do you come in?", choices, hero)
    hero.arrived = True


def rejoin(table: AnyTable, hero: Hero) -> Play[None]:
    """On a space with another of the party, if anyone is on the map."""
    yield from set_down(table, hero, groups.spaces_of(table, table.standing) or starts(table))
    hero.down = False
    table.say("return", f"{table.name(hero)} comes in at {table.place(hero.space or '')}.", hero, hero.space or "")
    table.look_around(hero)
