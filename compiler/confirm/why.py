"""A game by the full rules that reads one entry."""

from collections.abc import Sequence

from bookc.compiler.confirm.goals import to_read
from bookc.compiler.confirm.replay import lines_of_game
from bookc.compiler.confirm.report import failures
from bookc.compiler.confirm.search import Search
from bookc.dsl.diagnostic import Diagnostic
from bookc.runtime.model import book as m
from bookc.runtime.walkthroughs.script_steps import Walkthrough


def game_or_reason(
    book: m.Book, entry: m.Entry, walkthroughs: Sequence[Walkthrough], effort: int
) -> tuple[str, ...] | Diagnostic | None:
    """Its lines, or the step that no game got past, or None if the budget ran out first."""
    search, goal = Search(book, effort), to_read(book, entry, needed=True)
    search.take_in(walkthroughs)
    search.run([goal])
    if game := search.game_for(goal):
        return lines_of_game(book, game, until=entry)
    return failures(search, [goal])[0] if goal in search.tried_out else None
