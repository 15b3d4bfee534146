"""The likely reason that no game got past a step, from the positions that came to it."""

from collections.abc import Iterator
from typing import NamedTuple

from bookc.compiler.confirm.attempt import Stage
from bookc.compiler.confirm.explorer import Explorer
from bookc.compiler.confirm.planning.aims import aim_of
from bookc.compiler.confirm.planning.routes import Waypoint
from bookc.dsl.diagnostic import Label, label
from bookc.dsl.wording import listing, names
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import equipment
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import groups, modifiers
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.table.state.terrain import FAR
from bookc.runtime.text import bare

_NEVER_HELD = ("enemy", "demon", "figure", "avatar", "character", "border")
_MOST_LOOKED_AT = 150
_MOSTLY = 0.3
"""Of the tries from a step, as many wander off before they come to what would end them."""


class Cause(NamedTuple):
    text: str = ""
    related: tuple[Label, ...] = ()


def cause_of(explorer: Explorer, stage: Stage, step: Waypoint | None) -> Cause:
    return next(_causes(explorer, stage, step), Cause())


def _causes(explorer: Explorer, stage: Stage, step: Waypoint | None) -> Iterator[Cause]:
    """The surest first."""
    nodes = [*stage.novel, *stage.others]
    tables = [node.position.table(explorer.book) for node in nodes[:: 1 + len(nodes) // _MOST_LOOKED_AT]]
    offer = step.arm if step and step is stage.step and isinstance(step.arm, m.Offer) else None
    on_a_map = [table for table in tables if table.terrain.map and table.standing]
    if offer and on_a_map:
        yield from _of_the_map(offer, on_a_map, stage)
    if offer and tables and not any(reporting.would_fire(table, offer) for table in tables):
        because = listing(list(_shortages(explorer, stage, on_a_map)))
        yield Cause("its condition never held" + (f": {because}" if because else ""))
    if stage.endings and step:
        ending, count = stage.endings.most_common(1)[0]
        if ending and count >= _MOSTLY * sum(node.tries for node in nodes):
            if isinstance(ending, str):
                yield Cause(f"the games were lost first ({ending.removesuffix('.').lower()})")
            else:
                yield Cause("the games were cut short", (label(ending, "by this"),))
    if step and isinstance(step.asking, m.Test):
        yield Cause("no game came out of the test that way")
    if offer and on_a_map and (spaces := _aims(offer, on_a_map)) and not spaces & _stood_on(on_a_map):
        yield Cause(f"nobody got as far as {_named(spaces)}")
    if shortages := list(_shortages(explorer, stage, on_a_map)):
        yield Cause(listing(shortages))
    if step and step.arm in explorer.archive.taken:
        yield Cause("it was done, but the table never stood so that it led on")


def _of_the_map(offer: m.Offer, tables: list[AnyTable], stage: Stage) -> Iterator[Cause]:
    aims, spaces = [aim_of(table, offer) for table in tables], _aims(offer, tables)
    if stage.cancels:
        place = stage.cancels.most_common(1)[0][0]
        yield Cause("what would do it was cancelled", (label(place, "by this"),) if place else ())
    if offer.label == "threat" and all(table.story.hostile for table in tables):
        yield Cause("the page was always hostile, and then a full threat track only moves the enemies")
    if (verb := aims[0].verb) in ("search", "scavenge") and all(
        token.card != verb for table in tables for token in table.state.tokens
    ):
        yield Cause(f"the page never had a {verb} token; the supply may run out on the way")
    if any(aim.foes for aim in aims):
        if not any(_could_hit(table, foe.space) for table, aim in zip(tables, aims, strict=True) for foe in aim.foes):
            yield Cause(f"nobody can come within range of {_named(spaces)}")
    elif spaces and not spaces & _walkable(tables):
        yield Cause(f"nobody can walk to {_named(spaces)}")
    is_held = all("move" in modifiers.forbidden(table, hero) for table in tables for hero in table.standing)
    if is_held and not spaces & _stood_on(tables):
        rules = (rule for source in modifiers.in_play(tables[0]) for rule in source.script.rules.get("forbid", ()))
        yield Cause(
            "nobody may move", tuple(label(rule.at, "by this") for rule in rules if rule.name("action") == "move")
        )


def _shortages(explorer: Explorer, stage: Stage, tables: list[AnyTable]) -> Iterator[str]:
    book, walkable = explorer.book, _walkable(tables)
    for want in stage.route.wants:
        name, card = bare(want.name).removeprefix("@"), book.card_by_id.get(want.name)
        holders = explorer.archive.holding(want)
        if card and card.kind == "token":
            spaces = {s for table in tables for s in groups.spaces_of(table, groups.members(table, card.id, Context()))}
            yield from [f"`{name}` stays at {_named(spaces)}, where nobody can walk"] * bool(
                spaces and not spaces & walkable
            )
        elif card and card.kind not in _NEVER_HELD and want.sign > 0 and not holders:
            yield f"no game got `{name}`"
        elif not card and holders:
            extreme = "above" if want.sign > 0 else "below"
            yield f"`{name}` never went {extreme} {holders[-1].holdings[want.name]}"


def _aims(offer: m.Offer, tables: list[AnyTable]) -> set[str]:
    return {space for table in tables for space in aim_of(table, offer).spaces}


def _stood_on(tables: list[AnyTable]) -> set[str]:
    return {hero.space for table in tables for hero in table.standing if hero.space}


def _walkable(tables: list[AnyTable]) -> set[str]:
    walks = (table.terrain.walk[hero.space] for table in tables for hero in table.standing if hero.space)
    return {space for walk in walks for space, steps in walk.items() if steps < FAR}


def _could_hit(table: AnyTable, target: str | None) -> bool:
    reach = max(equipment.reach(table, hero) for hero in table.standing)
    return target is not None and any(table.terrain.in_range(space, target, reach) for space in _walkable([table]))


def _named(spaces: set[str]) -> str:
    return names(sorted(map(bare, spaces)), "or")
