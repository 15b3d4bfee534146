"""The names that a game's rules bring, by the kind of blank that each can fill."""

from functools import cache

from bookc.runtime.registry import GAMES, GROUPS

_COUNTERS = {"comanauts": ("players", "insight"), "aftermath": ("players", "allowance", "clue")}
_STATES = {"comanauts": ("situation", "prime", "comazone"), "aftermath": ("situation", "mission")}
LIFETIMES = {
    None: ("visit", "game", "campaign"),
    "aftermath": ("turn", "visit", "game", "campaign"),
    "comanauts": ("turn", "visit", "comazone", "game", "campaign"),
}
SITUATIONS = ("safe", "hostile")


@cache
def builtins_of(rules: str | None) -> dict[str, tuple[str, ...]]:
    if rules is None:
        return {}
    game = GAMES[rules]
    counters = (*_COUNTERS[rules], *game.dials, *game.purses)
    return {
        "attribute": game.attributes,
        "roll": (*game.attributes, *game.rolls),
        "deed": game.deeds,
        "token": game.tokens,
        "status": game.statuses,
        "thing": (*game.supplies, *game.statuses, *counters, "this"),
        "member": (*GROUPS, game.figures, *game.tokens, *game.statuses),
        "counter": counters,
        "state": _STATES[rules],
        "page": ("nexus",) if rules == "comanauts" else (),
        "setting": tuple(game.settings),
        "dial": game.dials,
    }


def words_of(rules: str | None) -> set[str]:
    """Those that a book's own variable, card or tag would hide."""
    known = builtins_of(rules)
    return {word for kind in ("thing", "member", "state") for word in known.get(kind, ())}
