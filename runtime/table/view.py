"""The table as a frontend is shown it: all that players can see, and nothing else."""

from typing import Any

from bookc.runtime import vocabulary as v
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import combat
from bookc.runtime.table.scripting import tasks
from bookc.runtime.table.state import groups, modifiers
from bookc.runtime.table.state.pieces import Figure, Hero, Other, as_json
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.vocabulary.markers import STORY_TOKENS, drawn_on

_BOOKKEEPING = (
    "last_serial", "provoked", "was_hostile", "excused", "loose", "spent", "borders", "encounters", "task", "round",
    "lifted", "waypoints", "drawn",
)  # fmt: skip


def view(table: AnyTable) -> dict[str, Any]:
    """docs/engine.md lists the fields."""
    state, page, index, story = table.state, table.story.page, table.index, table.story.memory.values
    shown = {name: value for name, value in as_json(state).items() if name not in _BOOKKEEPING}
    for figure, fields in zip(groups.figures(table), (*shown["heroes"], *shown["foes"], *shown["others"]), strict=True):
        fields.update(_figure(table, figure))
    shown["tokens"] += [
        {"card": kind, "serial": 0, "space": space, "difficulty": None}
        for kind in STORY_TOKENS
        for space, there in groups.story_tokens(table, kind).items()
        if there
    ]
    return {
        "rules": table.book.rules,
        "page": page.id,
        "title": table.story.filled(page.parts) or page.title,
        "goal": next((each.name("goal") for each in page.features if each.row == v.properties.GOAL), None),
        "page_rules": [wording.sentence(each, table.book) for each in page.features if each.row.kind == "rule"],
        "hostile": table.story.hostile,
        "leaving": table.story.leaving,
        "in_force": [story[id] for id in index.missions if story[id] in index.facts],
        "party_has": [id for id, variable in index.variables.items() if _is_had(table, variable)],
        "map": _map(table) if page.map else None,
        "tasks": [_task(task) for task in tasks.open_tasks(table)],
        "threat_limit": table.enemy_cards if table.story.hostile else table.setting("threat_limit"),
        **shown,
        **table.extras(),
    }


def _is_had(table: AnyTable, variable: m.Variable) -> bool:
    is_a_card = isinstance(variable, m.Item) and table.index.is_the_storys(variable.id)
    return is_a_card and bool(table.story.memory.values[variable.id])


def _figure(table: AnyTable, figure: Figure) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": table.name(figure), "life": modifiers.life(table, figure)}
    if isinstance(figure, Other):
        fields |= {"ally": combat.is_an_ally(table, figure), "life": fields["life"] * combat.can_be_hurt(table, figure)}
    return fields if isinstance(figure, Hero) else fields | {"defense": modifiers.defense(table, figure)}


def _task(task: tasks.OpenTask) -> dict[str, Any]:
    fields = {name: getattr(task, name) for name in ("title", "attribute", "difficulty", "total", "spaces")}
    return fields | {"committed": list(task.progress.committed) if task.progress else []}


def _map(table: AnyTable) -> dict[str, Any]:
    terrain, map = table.terrain, table.story.page.map
    assert map is not None
    markers = {id: list(space.markers) for id, space in terrain.spaces.items()}
    for marker, space in drawn_on(table.story.page):
        if marker not in (*STORY_TOKENS, *markers[space]):
            markers[space].append(marker)
    return {
        "cells": [list(row) for row in map.cells],
        "spaces": [
            {"id": id, "letter": space.letter, "markers": markers[id]} | ({"title": space.title} if space.title else {})
            for id, space in terrain.spaces.items()
        ],
        "borders": [
            {"one": b.one, "other": b.other, "kind": terrain.borders[b.one][b.other]}
            | ({"own": own} if (own := terrain.own.get(terrain.key(b.one, b.other))) else {})
            for b in map.borders
        ],
    }
