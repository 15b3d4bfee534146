"""What the variables that the compiler makes for a board book mean, in a writer's words."""

import re

from bookc.runtime.messages.spelling import spell
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.hidden_ids import is_hidden, page_and_name
from bookc.runtime.text import bare

# The first that fits is used. `{verb}` is `is`, `is never`, `were` or the like.
_WORDINGS = (
    (r"turn phase \?", "the turn {verb} {value}"),
    (r"stirred \?", "an event {verb} caused by one of the story's effects"),
    (r"(.+) \?", "the answer to `{0}` {verb} {value}"),
    (r"fired .+", "this trigger {verb} used up"),
    (r"border (\S+) (\S+)", "the border between `{0}` and `{1}` {verb} {value}"),
    (r"way opened from (\S+) to (\S+)", "the way from `{0}` to `{1}` {verb} opened"),
    (r"moved to (\S+)", "someone {verb} moved to `{0}`"),
    (r"task (\S+)", "the task `{0}` {verb} {value}"),
    (r"(objective|insight) on (\S+)", "the {0} token on `{1}` {verb} {value}"),
    (r"second visit", "the page {verb} one that was left earlier in this game"),
    (r"critical revealed", "an earlier Critical {verb} revealed on this visit"),
    (r"encounter running", "an encounter {verb} running"),
    (r"(\S+) in play", "`{0}` {verb} in play"),
    (r"(\S+) undefeated", "`{0}` {verb} still to be defeated"),
    (r"in encounter .+ no more", "this encounter {verb} just over"),
    (r"(gain|lose|success|failure) (\S+) due(?: here)?", "`on {0}` {verb} set off for `{1}`"),
    (r"hostile due(?: here)?", "`on hostile` {verb} set off"),
    (r"in encounter .+", "this encounter {verb} running"),
    (r"(\S+) in the Nexus", "`{0}` {verb} in the Nexus"),
    (r"(\S+) stickered", "`{0}` {verb} stickered"),
    (r"in the dream", "the first comazone {verb} entered"),
    (r"clue (\d+) revealed", "clue {0} {verb} revealed"),
    (r"clue has risen", "`clue` {verb} raised already in this game"),
    (r"goal of (\S+) complete", "the goal of `{0}` {verb} complete"),
    (r"stickers|goals complete", "the campaign's score {verb} {value}"),
    (r"(\S+) complete(?:d this game)?", "the mission `{0}` {verb} complete"),
    (r"(mission|campaign) (over|decided|won|lost|begun)", "the {0} {verb} {1}"),
    (r"side mission", "the side mission {verb} {value}"),
    (r"location", "the party's location {verb} {value}"),
    (r"destination", "the page to turn to {verb} {value}"),
    (r"(.+)", "`{0}` {verb} {value}"),
)


def in_words(variable: str, value: bool | int | str, verb: str = "is") -> str:
    """That a hidden variable has this value. A flag's is true or false."""
    name = page_and_name(variable)[1]
    wording, parts = next((wording, fit.groups()) for form, wording in _WORDINGS if (fit := re.fullmatch(form, name)))
    if value is False:
        verb = _negated(verb)
    shown = "set" if isinstance(value, bool) else str(value) if isinstance(value, int) else value_in_words(value)
    return wording.format(*(part if " " in part else as_written(bare(part)) for part in parts), verb=verb, value=shown)


def value_in_words(value: str) -> str:
    return "none" if value.startswith("@") else f"`{bare(value.removesuffix('.start'))}`"


def is_made(condition: m.Condition) -> bool:
    """Whether it holds anything that no writer could have spelt."""
    if isinstance(condition, m.Not):
        return is_made(condition.condition)
    if isinstance(condition, m.All | m.AnyOf):
        return not condition.conditions or any(map(is_made, condition.conditions))
    if isinstance(condition, m.Is) and is_hidden(condition.value):
        return True
    return any(map(is_hidden, tree.variables_in(condition)))


def condition_in_words(condition: m.Condition, holds: bool = True, verb: str = "is") -> str:
    match condition:
        case m.Not():
            return condition_in_words(condition.condition, not holds, verb)
        case m.All(conditions=()) | m.AnyOf(conditions=()):
            return "the map never allows it" if verb == "is never" else "the map allows it"
        case m.All() | m.AnyOf() if is_made(condition):
            joint = " and " if isinstance(condition, m.All) == holds else " or "
            return joint.join(dict.fromkeys(condition_in_words(part, holds, verb) for part in condition.conditions))
        case m.IsSet() if is_hidden(condition.variable):
            return in_words(condition.variable, holds, verb)
        case m.Is() if is_made(condition):
            return in_words(condition.variable, condition.value, verb if holds else _negated(verb))
    return f"`{as_written(spell(condition))}` {verb if holds else _negated(verb)} true"


def as_written(spelt: str) -> str:
    """A number that the table is asked for, or a built-in whose name the book has taken, goes by its own name."""
    return spelt.replace(" ?", "").replace("@", "")


def _negated(verb: str) -> str:
    return {"is never": "is always", "is always": "is never"}.get(verb, f"{verb} not")
