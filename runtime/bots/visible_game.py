"""A game with its secrets taken out, for a bot to look at."""

from copy import copy

from bookc.runtime.model.memory import Memory, starting_value
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.story.checkpoints import Checkpoint, Trail
from bookc.runtime.story.interpreter import Interpreter
from bookc.runtime.table.state.table import AnyTable


def table_of(engine: Engine) -> AnyTable:
    """It shares the open state with the game, so it is only to be read."""
    table = copy(engine.table)
    table.secrets, table.moves, table.record, table.last_table = table.SECRETS(), [], [], None
    table.opening = table.opening._replace(values={})
    story = table.story = copy(table.story)
    story.memory = Memory(story.memory.values.copy(), story.memory.seen, story.memory.spent)
    for secret in table.index.board.secrets:
        story.memory.values[secret] = starting_value(table.index.variables[secret])
    story.trail, story.at_the_ending = Trail(Checkpoint(story.page, None, story.memory)), None
    return table


def story_of(game: Engine | Game) -> Interpreter:
    """A story book has no secrets but its dice, which the game keeps."""
    return table_of(game).story if isinstance(game, Engine) else game.story
