"""A game with its secrets taken out, for a bot to look at."""

from copy import copy
from typing import TypeVar

from bookc.runtime.model.memory import Memory, starting_value
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.story.checkpoints import Checkpoint, Trail
from bookc.runtime.story.interpreter import Interpreter
from bookc.runtime.table.state.table import AnyTable

_Story = TypeVar("_Story", bound=Interpreter)


def table_of(engine: Engine) -> AnyTable:
    """It shares the open state with the game, so it is only to be read."""
    table = copy(engine.table)
    table.secrets, table.moves, table.record, table.last_table = table.SECRETS(), [], [], None
    table.opening = table.opening._replace(values={})
    table.story = _without_secrets(table.story)
    return table


def story_of(game: Engine | Game) -> Interpreter:
    if isinstance(game, Engine):
        return table_of(game).story
    return _without_secrets(game.story) if game.book.secrets else game.story


def _without_secrets(original: _Story) -> _Story:
    story = copy(original)
    story.memory = Memory(story.memory.values.copy(), story.memory.seen, story.memory.spent)
    for secret in story.book.secrets:
        story.memory.values[secret] = starting_value(story.book.variable_by_id[secret])
    story.trail, story.at_the_ending = Trail(Checkpoint(story.page, None, story.memory)), None
    return story
