"""What the compiler, the engine and a walkthrough share about a chain: all the triggers that one report runs.

compiler/board/expand/chains.py builds chains, runtime/table/state/occurrences.py answers their questions from the
table, and runtime/walkthroughs/implied_moves.py answers them for a walkthrough that doesn't.
"""

from functools import lru_cache

from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.hidden_ids import hidden_id, page_and_name
from bookc.runtime.vocabulary import events
from bookc.runtime.vocabulary.kinds import ChainQuestion

TURN_START, TURN_END = "turn start", "turn end"

TURN = hidden_id("turn phase ?")
"""Like every variable of a chain, it is named as a guess is, so that a save can lose it without a notice."""
UNTRACKED, DUE, UNDER_WAY, ENDING = PHASES = ("untracked", "yet to start", "under way", "ending")
"""While it is DUE the turn's start must be reported, and while it is ENDING, its end."""
STIRRED = hidden_id("stirred ?")
"""Set once the story may have caused an event since a turn last started or ended."""

_OF_THE_STORY = (m.Put, m.Store, m.Link, m.End, m.Expire, m.Depart)


def covered_id(label: str, page: str) -> str:
    """A flag, set while the last report of its kind on the page has run this label's triggers along with its own."""
    return hidden_id(f"{label} covered ?", page)


def question_in(ask: object) -> ChainQuestion | None:
    """Which of a chain's questions this is, if it is one."""
    row = ask.query.row if isinstance(ask, m.Ask) and isinstance(ask.query, m.Phrase) else None
    return row if isinstance(row, ChainQuestion) else None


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


def is_mid_test(event: str, before: bool) -> bool:
    """Such a trigger can't wait for a body to end, so the table runs it, and it may not change the story."""
    return event in events.AT_ONCE or (before and event == events.TEST.name)
