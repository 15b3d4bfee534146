"""What the compiler needs of a game."""

from collections.abc import Callable
from typing import NamedTuple

from bookc.compiler.board.analysis.best_figure import BestFigure
from bookc.compiler.board.analysis.survey import Survey
from bookc.compiler.board.checks import Check
from bookc.compiler.board.expand.frame import Frame
from bookc.compiler.board.expand.story import Story
from bookc.compiler.board.typecheck.builtins import Builtins
from bookc.dsl.diagnostic import Diagnostic
from bookc.runtime.model import book as m
from bookc.runtime.registry import GAMES, load


class GameCompiler(NamedTuple):
    frame: Callable[[Story], Frame]
    builtins: Callable[[Builtins], None] = lambda builtins: None
    """Declares its own variables and pages."""
    best_figure: Callable[[Survey], BestFigure] | None = None
    """Without it, no test is found to be impossible or long odds."""
    checks: tuple[Check, ...] = ()
    reworded: Callable[[m.Book, Diagnostic], Diagnostic] = lambda book, diagnostic: diagnostic
    """Says in the game's terms what the proof found in its frame."""


def compiler_for(rules: str) -> GameCompiler:
    game: GameCompiler = load(GAMES[rules].compiler)
    return game
