"""Every diagnostic code, gathered from beside its check."""

from bookc.compiler.board.analysis import shape_codes
from bookc.compiler.board.checks import (
    campaign,
    cards,
    cycles,
    destinations,
    encounters,
    groups,
    ignored,
    long_odds,
    maps,
    odds,
    shortcuts,
    tokens,
    walls,
)
from bookc.compiler.checks import allow, links, pitfalls, stuck, unchecked, variables
from bookc.compiler.confirm import codes as of_play
from bookc.compiler.games.aftermath import odds as calamities
from bookc.compiler.games.aftermath import travel
from bookc.compiler.games.comanauts import campaign as comazones
from bookc.compiler.games.comanauts import insight
from bookc.compiler.lowering import symbols
from bookc.compiler.proof.explain import codes
from bookc.dsl import mistake
from bookc.dsl.diagnostic import Code

_OF_ANY_BOOK = (mistake, symbols, links, stuck, codes, variables, pitfalls, allow, unchecked)
_OF_MAPS = (maps, shape_codes, walls, shortcuts, ignored, tokens, destinations, cycles)
_OF_THE_BOARD = (
    *_OF_MAPS,
    encounters,
    groups,
    cards,
    odds,
    calamities,
    long_odds,
    insight,
    comazones,
    campaign,
    travel,
)

CODES: dict[str, Code] = {
    code.name: code
    for module in (*_OF_ANY_BOOK, *_OF_THE_BOARD, of_play)
    for code in vars(module).values()
    if isinstance(code, Code)
}
