"""Leaving a map: one character at a time, and all by the same exit."""

from collections.abc import Iterator
from functools import partial

from bookc.runtime.games.aftermath import nesting
from bookc.runtime.games.aftermath.pieces import Character, ColonyTable
from bookc.runtime.model import book as m
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import evaluate
from bookc.runtime.table.state.context import Context, Happening
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.table import Action
from bookc.runtime.table.state.terrain import FAR


def actions(table: ColonyTable, character: Character) -> Iterator[Action]:
    bound, here = table.state.exit, character.space or ""
    # Those who have left would wait for ever for someone who is cut off, or whom the exit no longer suits.
    follows = bound is not None and (here == bound or table.terrain.walk[here][bound] == FAR)
    if bound and follows and not table.story.leaving:
        yield from _ways_to_leave(table, character, bound)
    for offer, event in reporting.offered(table, "exit"):
        if event.name("space") == here and bound in (None, here) and reporting.would_fire(table, offer):
            if bound is None:
                yield from _ways_to_leave(table, character, here)
            if paragraphs := _opening_words(table, offer.body):
                yield Action(Option("Preview the exit", "preview", here), partial(_preview, table, paragraphs))


def _ways_to_leave(table: ColonyTable, character: Character, space: str) -> Iterator[Action]:
    """Leaving ends the turn, which a nest may follow."""
    yield Action(Option("Leave the map", "exit", space), partial(_leave, table, character, space, False))
    if nesting.can_nest(table):
        yield Action(Option("Leave the map, and nest", "exit", space), partial(_leave, table, character, space, True))


def _leave(table: ColonyTable, character: Character, space: str, nests: bool) -> Play[None]:
    table.nests_on_leaving = nests
    table.say("exit", f"{table.name(character)} leaves by {table.place(space)}.", character)
    table.state.exit, character.exited, character.space = space, True, None
    yield from ()


def _preview(table: ColonyTable, paragraphs: list[m.Prose]) -> Play[None]:
    for paragraph in paragraphs:
        evaluate.read_aloud(table, paragraph, Context())
    yield from ()


def _opening_words(table: ColonyTable, body: m.Block) -> list[m.Prose]:
    """What would be read before anything is asked or the page is turned, as things stand."""
    paragraphs, pending, entered = list[m.Prose](), list(reversed(body)), set[str]()
    while pending:
        match statement := pending.pop():
            case m.Prose():
                paragraphs.append(statement)
            case m.Scene():
                pending += reversed(statement.arm.body)
            case m.If():
                holding = (each for each in statement.branches if evaluate.holds(table, each.condition, Context()))
                pending += reversed(arm.body) if (arm := next(holding, statement.otherwise)) else ()
            case m.Link() if statement.verb != "turn" and statement.entry not in entered:
                entered.add(statement.entry)
                rest = pending if statement.verb == "read" else []
                pending = [*rest, *reversed(table.book.entry_by_id[statement.entry].body)]
            case m.Link() | m.Choose() | m.Test() | m.Roll() | m.Riddle() | m.Stop() | m.End():
                break
    return paragraphs


def attend(table: ColonyTable) -> Play[bool]:
    """Reads the exit's entry once everyone is out."""
    state = table.state
    if state.exit is None or table.story.leaving or not all(hero.exited for hero in table.standing):
        return False
    space, state.exit, party = state.exit, None, tuple(table.standing)
    table.happen(Happening("exit", party, party, space))
    yield from table.run_due()
    for hero in table.standing if not table.story.leaving else ():
        # The exit's entry has kept them here.
        hero.exited, hero.space = False, space
    return True
