"""Finds the options that give a mission up. Nearly every book has one, so they would hide its every soft-lock."""

from functools import cached_property

from bookc.compiler.board.draft import Draft
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree

_LEAVING = (v.effects.TRAVEL, v.effects.END_GAME, v.effects.MISSION_SUCCEEDS)


class GivingUp:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def options_of(self, choose: m.Choose) -> list[m.Offer]:
        """It finds none if every option fails the mission, which was then lost before the choice."""
        if not self._draft.game.has(v.effects.MISSION_FAILS):
            return []
        failing = [option for option in choose.options if _always_fails(option.body, self._failing_entries)]
        return failing if len(failing) < len(choose.options) else []

    @cached_property
    def _failing_entries(self) -> set[str]:
        entries = [*self._draft.shared, *(entry for page in self._draft.pages for entry in page.entries)]
        linking: dict[str, list[m.Entry]] = {}
        for entry in entries:
            for link in (each for each in tree.statements(entry.body) if isinstance(each, m.Link)):
                linking.setdefault(link.entry, []).append(entry)
        failing = set[str]()
        while entries:
            entry = entries.pop()
            if entry.id not in failing and _always_fails(entry.body, failing):
                failing.add(entry.id)
                entries += linking.get(entry.id, ())
        return failing


def _always_fails(block: m.Block, failing_entries: set[str]) -> bool:
    for statement in block:
        if _fails(statement, failing_entries):
            return True
        if any(map(_may_leave, tree.statements((statement,)))):
            return False
    return False


def _fails(statement: m.Statement, failing_entries: set[str]) -> bool:
    if isinstance(statement, m.Do):
        # One that names a mission does nothing during any other.
        return statement.effect.row == v.effects.MISSION_FAILS and not statement.effect.name("mission")
    if isinstance(statement, m.Link):
        return statement.entry in failing_entries
    arms = () if isinstance(statement, m.Each) or tree.can_skip_arms(statement) else tree.arms(statement)
    return bool(arms) and all(_always_fails(arm.body, failing_entries) for arm in arms)


def _may_leave(statement: m.Statement) -> bool:
    """A `read` counts, so that a doubt never makes a fault."""
    if isinstance(statement, m.Do):
        return statement.effect.row in _LEAVING
    return isinstance(statement, m.Link | m.End | m.Stop)
