"""The compiler's part of Comanauts."""

from bookc.compiler.board.game_compiler import GameCompiler
from bookc.compiler.board.typecheck.builtins import Builtins
from bookc.compiler.games.comanauts import campaign, insight
from bookc.compiler.games.comanauts.frame import ComanautsFrame
from bookc.compiler.games.comanauts.odds import BestAvatar


def _declare(builtins: Builtins) -> None:
    builtins.card("prime", "demon")
    builtins.card("comazone", "comazone")
    builtins.counter("insight", 0, 3 * builtins.draft.setting("insight_per_clue"), "game")
    builtins.draft.nexus = builtins.page("nexus")


COMPILER = GameCompiler(
    ComanautsFrame,
    _declare,
    BestAvatar,
    (insight.endless_insight, campaign.incomplete_comazones, campaign.unfinished_demons, campaign.too_few_cards),
)
