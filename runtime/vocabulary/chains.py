"""What the compiler, the engine and a walkthrough share about a chain: all the triggers that one report runs.

compiler/board/expand/chains.py builds chains, runtime/table/state/occurrences.py answers their questions from the
table, and runtime/walkthroughs/implied_moves.py answers them for a walkthrough that doesn't.
"""

from functools import lru_cache

from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.hidden_ids import hidden_id, page_and_name
from bookc.runtime.vocabulary.row import Row

TURN_START, TURN_END = "turn start", "turn end"

TURN = hidden_id("turn phase ?")
"""Like every variable of a chain, it is named as a guess is, so that a save can lose it without a notice."""
UNTRACKED, DUE, UNDER_WAY, ENDING = PHASES = ("untracked", "yet to start", "under way", "ending")
"""While it is DUE the turn's start must be reported, and while it is ENDING, its end."""
STIRRED = hidden_id("stirred ?")
"""Set once the story may have caused an event since a turn last started or ended."""

ALSO, ANOTHER, TOO_LATE, READ_AHEAD, CARD_FIRST, AFTER_A_CARD, CANCELLED, UNDEFEATED = (
    "also", "another event", "too late", "read ahead", "card first", "after a card", "cancelled", "undefeated"
)  # fmt: skip
QUESTIONS = (
    Row("query", ALSO, "{event:event}", "Was it also this: {event}?"),
    Row("query", ANOTHER, "", "Your last report covered this. Has it happened again?"),
    Row("query", TOO_LATE, "", "Did the book's own instruction cause this, or did you report it just before?"),
    Row("query", READ_AHEAD, "", "Did you report this just before it happened?"),
    Row("query", CARD_FIRST, "", "Does a card take effect on this? If so, resolve it and then report this again."),
    Row("query", AFTER_A_CARD, "", "Are you reporting this again, after a card?"),
    Row("query", CANCELLED, "", "Did a card cancel this?"),
    Row("query", UNDEFEATED, "", "Is it gone without having been defeated?"),
)
"""A walkthrough answers each by its name. That of `also` is followed by the event's header."""
CARDS_NOW = Row("effect", "cards now", "", "Resolve any cards that take effect on this.")

_HOLDING = ("gain", "lose")
_HARM = ("defeat", *_HOLDING)
EVENTS_OF = {
    "effect attack": ("attack", "hit", *_HARM),
    "effect takes": _HARM,
    "effect move": ("move",),
    **dict.fromkeys(("effect lose", "effect loses"), _HARM),  # What is lost may be life.
    **dict.fromkeys(("effect gain", "effect gains", "effect becomes", "effect remove"), _HOLDING),
    **dict.fromkeys(("effect discover", "effect banish", "effect reveal clue"), _HOLDING),
}
"""The events with a `before` that an effect can bring about."""

_OF_THE_STORY = (m.Put, m.Store, m.Link, m.End, m.Expire, m.Depart)


def covered_id(label: str, page: str) -> str:
    """A flag, set while the last report of its kind on the page has run this label's triggers along with its own."""
    return hidden_id(f"{label} covered ?", page)


def question_in(ask: object) -> str | None:
    """Which of a chain's questions this is, if it is one."""
    row = ask.query.row if isinstance(ask, m.Ask) and isinstance(ask.query, m.Phrase) else None
    return next((each.name for each in QUESTIONS if each.id == row), None)


def is_bookkeeping(variable: str) -> bool:
    return page_and_name(variable)[1].endswith(" ?")


@lru_cache(maxsize=256)
def changes_the_story(body: m.Block) -> bool:
    """If so, a `before` trigger with this body can't interrupt another body."""
    return any(
        (isinstance(each, _OF_THE_STORY) and not (isinstance(each, m.Put) and is_bookkeeping(each.variable)))
        or (isinstance(each, m.Choose) and any(option.once or option.cost for option in each.options))
        for each in tree.statements(body)
    )
