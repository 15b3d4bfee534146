"""Refuses a `secret` variable wherever players would have to know it, to do what the book tells them."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass

from bookc.compiler.board.draft import Draft, is_story_card, runs_mid_test
from bookc.compiler.lowering.secrets import TO_REVEAL
from bookc.compiler.lowering.symbols import TYPE_MISMATCH
from bookc.dsl.diagnostic import Diagnostic, label
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

_ON_A_PAGE = "Move this to a page's entry or trigger, or remove `secret`."
_ON_A_CARD = "players read this card themselves", _ON_A_PAGE
_MID_TEST = "players run this trigger themselves, in the middle of a test", "Move this to `on test`."
_SAID = "a `says` leaves this to the players", "Remove the `says`, or move this to a second trigger."
_WORDED = "this line is worded for the players", f"Test it with `if`, and change it with `set`. {TO_REVEAL}"
_NAMING_A_COUNTER = ("thing", "paid")

_Reason = tuple[str, str]
"""Why players would have to know, and what to do."""


def misuses(draft: Draft) -> Iterator[Diagnostic]:
    """It must be settled by now which variables the table keeps, and what each `says` stands for."""
    finder = _Finder(draft)
    if not finder.secrets:
        return
    for card in draft.cards.values():
        finder.visit(card, card.at, None if is_story_card(card) else _ON_A_CARD)
    for page in draft.pages:
        finder.visit((*page.entries, *page.features), page.at, None)
    finder.visit((*draft.shared, *draft.features, *draft.story_triggers()), draft.at, None)
    yield from finder.found.values()


class _Finder:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.secrets = {variable.id: variable for variable in draft.variables if variable.secret}
        self.found: dict[tuple[str, int, str], Diagnostic] = {}
        """One for each line and secret."""

    def visit(self, node: object, at: m.Place, why: _Reason | None) -> None:
        """`why` is None for as long as the story works the node out unseen."""
        if type(node) is tuple:
            for each in node:
                self.visit(each, at, why)
        elif is_dataclass(node):
            at = getattr(node, "at", at)
            if why:
                self._check(node, at, why)
            for part, reason in self._parts(node):
                self.visit(part, at, why or reason)

    def _check(self, node: object, at: m.Place, why: _Reason) -> None:
        is_named = isinstance(node, m.Argument) and node.name in _NAMING_A_COUNTER
        if secret := self.secrets.get(getattr(node, "value" if is_named else "variable", "")):
            message, related = f"`{bare(secret.id)}` is secret, but {why[0]}", (label(secret.at, "declared here"),)
            problem = TYPE_MISMATCH.at(at, message, help=why[1], related=related)
            self.found.setdefault((at.file, at.line, secret.id), problem)

    def _parts(self, node: object) -> Iterator[tuple[object, _Reason | None]]:
        match node:
            case m.Trigger():
                why = _MID_TEST if runs_mid_test(node) else None
                yield from ((each, why or (None if each.name == "if" else _WORDED)) for each in node.header.arguments)
                yield (self._draft.told(node), node.parts), why
            case m.Phrase():
                yield node.arguments, None if node.row is v.properties.AVAILABLE else _WORDED
            case m.Do():
                yield from ((node.effect, None), (node.steps, _SAID))
            case m.Test():
                yield from ((node.difficulty, _WORDED), ((node.by, node.passed, node.failed), None))
            case m.Store() if node.variable in self._draft.table_keeps:
                yield node.value, _WORDED
            case _:
                assert is_dataclass(node)
                yield tuple(getattr(node, field.name) for field in fields(node)), None
