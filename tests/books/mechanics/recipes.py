"""Seats a table at one of the books of books/mechanics."""

from tests.runtime.games.aftermath.harness import Play
from tests.runtime.games.comanauts.harness import Loaded
from tests.runtime.table.vocabulary import compiled
from tests.support import ROOT


def recipe(number):
    (path,) = (ROOT / "books" / "mechanics").glob(f"{number}_*.book")
    # The harness takes this action to be offered the others afresh, once it has dealt a hand.
    return compiled(path.read_text(encoding="utf-8").replace("  draft\n", '  draft\n  on action "Wait" repeat\n'))


def dreaming(number, draw="", players=2):
    """At the first action, with everything equipped."""
    game = Loaded(recipe(number), players, draw)
    while game.topic != "action":
        game.do(game.offered[0])
    return game


def foraging(number, **values):
    return begun(Play(recipe(number), values=values))


def begun(play):
    while play.asked != "action":
        play.do(play.offered[0])
    return play
