"""Refuses a starting value that the rules would overwrite or ignore as the game opens."""

from bookc.runtime import vocabulary as v
from bookc.runtime.errors import BookcError
from bookc.runtime.model import book as m
from bookc.runtime.model.lookup import builtin
from bookc.runtime.model.memory import Held
from bookc.runtime.registry import GAMES

_ON_A_PAGE = "unless play starts on a page (--from, or `start` in Python)"


def check_value(book: m.Book, variable: m.Variable, value: Held, start: m.Page | None) -> None:
    if reason := _why_not(book, variable, value, start):
        raise BookcError(f"`{variable.id}` can't be given a starting value: {reason}")


def _why_not(book: m.Book, variable: m.Variable, value: Held, start: m.Page | None) -> str | None:
    if start is None and variable.lasts not in ("game", "campaign"):
        return f"it lasts a {variable.lasts}, so it is reset as the game opens, {_ON_A_PAGE}"
    if start is None and variable.id in (builtin(book, "mission"), builtin(book, "allowance")):
        return f"the choice of a mission sets it, {_ON_A_PAGE}"
    card = book.card_by_id.get(variable.id)
    if start is None and card and card.kind == "environment" and not GAMES[book.rules].environments_stay:
        return f"an environment leaves with its page, so it would be gone by the first turn, {_ON_A_PAGE}"
    if start and variable.id == builtin(book, "comazone"):
        for zone in (feature.name("comazone") for feature in start.features if feature.row == v.properties.IN):
            if zone != value:
                return f"play starts on page `{start.id}`, which is in `{zone}`"
    return None
