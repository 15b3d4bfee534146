"""The `bookc` command, with Embers registered."""

from bookc.cli.main import main
from bookc.runtime.registry import register_game
from tests.toy_game.embers import EMBERS

register_game(EMBERS)
main()
