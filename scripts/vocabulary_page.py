"""docs/vocabulary.md, read off the vocabulary and each game's rule set."""

import re
from collections.abc import Iterable, Sequence

from bookc.dsl.patterns import spelling
from bookc.runtime import vocabulary as v
from bookc.runtime.model.row import Kind, Row
from bookc.runtime.registry import GAMES, GROUPS, GameSpec, Setting, games_with
from bookc.runtime.vocabulary.declarations import CARDS
from bookc.runtime.vocabulary.kinds import CardKind, Event
from bookc.runtime.vocabulary.rows import WRITTEN

_INTRODUCTION = """\
Every spelling that `rules comanauts` and `rules aftermath` add to [the language](language.md).
[Board books](board.md) says how they behave.

In a spelling, `[...]` is optional, `a|b` is either word, `...` repeats, and capitals are yours to fill: `N` is a
number, `"TEXT"` a label, and `ENEMY`, `PAGE` and the like are names. A `THING` is a card that can be held, a counter
or one of the game's supplies. A meaning in italics is what the narrator says. What the story keeps is
[proved exactly](board.md#the-story-and-the-table), and what the table keeps is worded or asked."""

_SECTIONS: dict[Kind, tuple[str, str]] = {
    "declaration": ("Declarations", "These stand at the left margin. A card holds properties, prose and triggers."),
    "property": ("Properties", "Each is said once, unless its meaning says otherwise."),
    "rule": ("Standing rules", "They hold for as long as what they stand under is in play."),
    "trigger": ("Triggers", "A trigger stands under a page, a card, an encounter or a header."),
    "event": ("Events", "These follow `on`. A trigger fires as often as shown, unless it says `once` or `repeat`."),
    "effect": ("Effects", "These stand wherever a statement can."),
    "query": ("Conditions", "These stand wherever a condition can."),
    "value": ("Values", "These stand wherever a value can."),
    "group": ("Groups", "A `MEMBER` is a card, a tag, a token, a space, a picked name or one of the game's groups."),
    "filter": ("Filters", "Each narrows the group before it."),
    "force": ("Forces", "An encounter lists these."),
    "use": ("Named rules", "These stand wherever the lines of the rule can."),
    "outcome": ("Outcomes", "These stand under a `use`."),
    "move": ("Moves", "These stand in a walkthrough."),
}
_FIRES = {
    "repeat": "Every time",
    "visit": "Once a visit",
    "page": "Once a visit (Comanauts) or game (Aftermath)",
}
_KEPT = ("effect", "query", "value")
_UNWORDED: dict[Row, str] = {
    v.properties.IN: "The comazone that the page belongs to.",
    v.properties.AVAILABLE: "When it may be chosen.",
    v.properties.SPACE: "Names a shape or the cells of one letter, and marks it. Players read any title for the name.",
    **{row: "A card." for row in WRITTEN if isinstance(row, CardKind)},
}


def vocabulary_page() -> str:
    blocks = [
        "<!-- Generated from runtime/vocabulary/ by `python -m scripts.generate`. -->",
        "# The board's vocabulary",
        _INTRODUCTION,
    ]
    for kind, (title, opening) in _SECTIONS.items():
        rows = [_cells(row) for row in WRITTEN if row.kind == kind]
        blocks += [f"## {title}", opening, _table(list(rows[0]), (list(row.values()) for row in rows))]
    for rules, game in GAMES.items():
        blocks += [f"## {rules.title()}", *_game(game)]
    return "\n\n".join(blocks) + "\n"


def _cells(row: Row) -> dict[str, str]:
    games = games_with(row)
    cells = {"Spelling": f"`{spelling(row.pattern)}`", "Rules": "Both" if len(games) == len(GAMES) else games[0].title}
    if row.kind in _KEPT:
        cells["Kept by"] = row.owner.title()
    if isinstance(row, Event):
        is_by_the_visit = row.usually == "page" and all(game.page_triggers_last == "visit" for game in games)
        cells["Fires"] = _FIRES["visit" if is_by_the_visit else row.usually]
    if row.on:
        cells["Under"] = "any card" if set(row.on) == set(CARDS) else ", ".join(row.on)
    return cells | {"Meaning": _meaning(row)}


def _meaning(row: Row) -> str:
    said = re.sub(r"\{(\w+)\}", lambda slot: _blank(slot[1], row), row.says)
    said = said.replace("[ ", " [").replace(" ]", "] ").strip()
    if said and (row.meaning or row.many) and said.rstrip("]")[-1] not in ".:":
        said += "."
    parts = (said and f"*{said}*", row.meaning or _UNWORDED.get(row), "May be repeated." * row.many)
    return " ".join(filter(None, parts))


def _blank(slot: str, row: Row) -> str:
    """As the spelling shows it, so that the two can be read side by side."""
    kind = row.slots.get(slot) or {"cost": "number", "paid": "thing"}[slot]
    return slot.upper() if "|" in kind else spelling(f"{{{slot}:{kind}}}").strip('"')


def _game(game: GameSpec) -> list[str]:
    words = {
        "`ATTRIBUTE`": game.attributes,
        "`ROLL`, beside the attributes": game.rolls,
        "`DEED`": game.deeds,
        "Groups": (*GROUPS, game.figures),
        "Supplies": game.supplies,
        "Tokens": game.tokens,
        "Statuses": game.statuses,
        "Dials that the table keeps": game.dials,
        "Other counters that the table keeps": game.purses,
    }
    listed = ([what, ", ".join(f"`{name}`" for name in names)] for what, names in words.items() if names)
    settings = ([f"`{name}`", _setting(usual)] for name, usual in game.settings.items())
    return [
        f"For {game.players[0]} to {game.players[-1]} players.",
        _table(["What", "Names"], listed),
        "A book overrides a setting in its header, as in `setting enemy_slots 4`. A list follows a colon.",
        _table(["Setting", "By the rules"], settings),
    ]


def _setting(usual: Setting) -> str:
    return ", ".join(map(str, usual)) if isinstance(usual, tuple) else str(usual)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])
