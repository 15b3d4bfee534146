"""Putting figures on spaces, and what they find there."""

from bookc.runtime.table.rules import combat
from bookc.runtime.table.state import groups
from bookc.runtime.table.state.context import Happening
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Figure, Hero
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.text import spoken
from bookc.runtime.vocabulary.markers import STORY_TOKENS


def walk(table: AnyTable, figure: Figure, space: str, by: Figure | None = None, own_move: bool = True) -> Play[None]:
    mover = figure if own_move else by
    move = Happening("move", (figure,), (mover,) if mover else (), space)
    if not (yield from table.allowed(move)) or not combat.is_up(table, figure) or figure.space is None:
        return
    figure.space = space
    table.say("move", f"{table.name(figure)} {'moves' if own_move else 'is moved'} to {spoken(space)}.", figure, space)
    table.happen(move)
    if isinstance(figure, Hero):
        figure.arrived = True
        table.look_around(figure)
        if figure is table.active and table.state.in_turn:
            find(table, figure)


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
    choices = [(Option(spoken(space), "join", space), space) for space in spaces]
    hero.space = yield from table.ask("place", f"{table.name(hero)}: where do you come in?", choices, hero)
    hero.arrived = True


def rejoin(table: AnyTable, hero: Hero) -> Play[None]:
    """On a space with another of the party, if anyone is on the map."""
    yield from set_down(table, hero, groups.spaces_of(table, table.standing) or starts(table))
    hero.down = False
    table.say("return", f"{table.name(hero)} comes in at {spoken(hero.space or '')}.", hero, hero.space or "")
    table.look_around(hero)
