"""`bookc.simulate`."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress

from bookc.runtime.bots import Skill
from bookc.runtime.errors import BookcError
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup, tree
from bookc.runtime.model.memory import Held
from bookc.runtime.registry import GAMES
from bookc.simulation.playing import Setup
from bookc.simulation.running import Progress, run
from bookc.simulation.summary import Json, summarize


def simulate(
    book: m.Book,
    games: int,
    *,
    players: Sequence[int] | None = None,
    seed: int = 1,
    bot: Skill = "competent",
    page: str | None = None,
    values: Mapping[str, Held] | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Json:
    """Has a bot play, here or on the executor's workers, and gives what `bookc simulate --format json` prints.

    Ctrl-C ends the run early, with `interrupted` set.
    """
    if games < 1:
        raise BookcError("a simulation needs at least one game")
    counts, setup = player_counts(book, players), setup_for(book, bot, page, values or {})
    tallies, interrupted = run(book, setup, games, counts, seed, executor, progress)
    about = {"book": book.title, "rules": book.rules, "bot": bot, "seed": seed, "page": setup.page}
    return {**about, "values": dict(setup.values), "interrupted": interrupted, **summarize(book, tallies, setup.page)}


def setup_for(book: m.Book, bot: Skill, page: str | None, values: Mapping[str, Held]) -> Setup:
    """Raises BookcError if the book can't be played so."""
    if bot not in ("competent", "random"):
        raise BookcError(f"there is no bot `{bot}`; there are `competent` and `random`")
    entry = _start_of(book, page) if page else None
    variables = {lookup.find_variable(book, name): value for name, value in values.items()}
    given = {variable.id: lookup.read_value(variable, value) for variable, value in variables.items()}
    return Setup(bot, entry.id, _brought_to(book, book.page_of[entry.id]) | given) if entry else Setup(bot, None, given)


def _start_of(book: m.Book, page: str) -> m.Entry:
    with suppress(BookcError):
        if (entry := lookup.find_entry(book, page)).id in book.page_of and not entry.at.made:
            return entry
    pages = (each.id for each in book.pages if not each.at.made)
    raise BookcError(f"`{page}` isn't one of the book's pages{lookup.suggestion(page, pages)}")


def player_counts(book: m.Book, players: Sequence[int] | None) -> Sequence[int | None]:
    if book.rules == "story":
        if players:
            raise BookcError("a number of players is for Comanauts and Aftermath books, and this is a story book")
        return [None]
    for count in players or ():
        GAMES[book.rules].check_players(count)
    return sorted(set(players or GAMES[book.rules].players))


def _brought_to(book: m.Book, page: m.Page) -> dict[str, Held]:
    """The quest items that a page asks for and doesn't give, without which it could seldom be finished alone."""
    routines: tuple[tree.Routine, ...] = (*page.entries, *page.actions)
    statements = [each for routine in routines for each in tree.statements(routine.body)]
    guards = [offer.condition for offer in page.actions]
    arms = [arm for each in statements for arm in tree.arms(each) if isinstance(arm, m.Branch | m.Offer)]
    guards += [arm.condition for arm in arms]
    guards += [arm.condition.condition for arm in arms if isinstance(arm.condition, m.Not) and _turns_away(arm.body)]
    gained = {each.variable for each in statements if isinstance(each, m.Put) and each.value is True}
    asked = {atom.variable for guard in guards if guard for atom in _required(guard)}
    kept_by_the_table = book.board.table_keeps if book.board else ()
    discoveries = {card.id for card in book.card_by_id.values() if card.kind == "discovery"}
    return dict.fromkeys(sorted(asked.difference(gained, kept_by_the_table, discoveries)), True)


def _turns_away(block: m.Block) -> bool:
    return any(
        (isinstance(each, m.Link) and each.verb == "turn") or (isinstance(each, m.End) and each.result == "loss")
        for each in block
    )


def _required(condition: m.Condition) -> list[m.Has]:
    if isinstance(condition, m.All):
        return [atom for part in condition.conditions for atom in _required(part)]
    return [condition] if isinstance(condition, m.Has) else []
