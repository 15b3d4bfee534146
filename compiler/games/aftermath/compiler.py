"""The compiler's part of Aftermath."""

from dataclasses import replace

from bookc.compiler.board.game_compiler import GameCompiler
from bookc.compiler.board.typecheck.builtins import Builtins
from bookc.compiler.checks.stuck import DEAD_END, SOFT_LOCK
from bookc.compiler.games.aftermath import campaign, odds, travel
from bookc.compiler.games.aftermath.frame import CHOOSE_MISSION, TRAVEL, AftermathFrame
from bookc.compiler.proof.explain.codes import DEAD_ENTRY
from bookc.dsl.diagnostic import Diagnostic
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.vocabulary.markers import SECOND_VISIT

_ON_A_REVISIT = "When the party comes back, a trigger here is ignored unless it says `once per game` or `repeat`."


def _declare(builtins: Builtins) -> None:
    builtins.card("mission", "mission")
    builtins.counter("allowance", 0, builtins.top, "game")
    builtins.counter("clue", 0, builtins.top, "campaign")


def _is_about_a_revisit(book: m.Book, diagnostic: Diagnostic) -> bool:
    pages = (page for page in book.pages if page.at[:2] == diagnostic.at[:2])
    return any(hidden_id(SECOND_VISIT, page.id) in book.variable_by_id for page in pages)


def _is_never_travelled_to(book: m.Book, diagnostic: Diagnostic) -> bool:
    """Whether all that guards the ways to a dead entry is the frame's own test of where the party travels from."""
    location = book.variable_by_id.get(hidden_id("location"))
    starts = (book.entry_by_id.get(f"{page}.start") for page in getattr(location, "values", ()))
    is_a_location = any(entry and entry.at[:2] == diagnostic.at[:2] for entry in starts)
    frame = book.entry_by_id.get(TRAVEL)
    return is_a_location and frame is not None and {each.at[:2] for each in diagnostic.related} == {frame.at[:2]}


def _reworded(book: m.Book, diagnostic: Diagnostic) -> Diagnostic:
    if diagnostic.code == DEAD_ENTRY.name and _is_never_travelled_to(book, diagnostic):
        message = f"{diagnostic.message.partition(': ')[0]}: the party never travels here"
        help = "Write `travel` where the party leaves a neighbouring location, or `turn to` this page."
        return replace(diagnostic, message=message, related=(), help=diagnostic.help.replace(DEAD_ENTRY.fix, help))
    if diagnostic.code in (SOFT_LOCK.name, DEAD_END.name) and _is_about_a_revisit(book, diagnostic):
        return replace(diagnostic, help=f"{diagnostic.help} {_ON_A_REVISIT}".strip())
    choosing = book.entry_by_id.get(CHOOSE_MISSION) if diagnostic.code == DEAD_END.name else None
    if choosing is None or all(tuple(each.at) != diagnostic.at for each in tree.statements(choosing.body)):
        return diagnostic
    help = "Let a main mission `repeat`, or make one available until the campaign is won."
    return replace(diagnostic, message="a game can begin with no main mission on offer", help=help)


COMPILER = GameCompiler(
    AftermathFrame,
    _declare,
    odds.BestCharacter,
    (
        odds.impossible_calamities,
        campaign.too_few_cards,
        travel.cut_off_locations,
        travel.missions_off_the_map,
        travel.short_allowances,
    ),
    _reworded,
)
