"""Finds the lines of recorded games that a rename outdates. Their labels are free text, so only a replay can tell."""

from collections.abc import Iterator
from dataclasses import replace

from bookc.runtime.model import book as m
from bookc.runtime.story.moves import move_line
from bookc.runtime.text import fold, quoted, squeeze
from bookc.runtime.walkthroughs import script_steps
from bookc.runtime.walkthroughs.recorded_game import Replay


def respelt(script: script_steps.Walkthrough, book: m.Book, old: str, new: str) -> Iterator[tuple[m.Place, str]]:
    """What should stand at each place, in a book that has the new name."""
    # With no owner, it fits a name of any kind, and is tried only on what no longer plays as it stands.
    replay = Replay(script, replace(book, renames=(*book.renames, m.Rename("card", old, new))))
    outcomes: dict[m.Place, dict[str, str]] = {}
    for step in replay:
        if isinstance(step, script_steps.Decide):
            outcomes[step.at] = replay.fate.respelt
            if fold(replay.answer) != fold(step.answer):
                yield step.at, quoted(replay.answer)
        elif isinstance(step, script_steps.ScriptedMove):
            today = move_line(*replay.game.table.moves[replay.told - 1])
            if squeeze(today) != squeeze(move_line(step.kind, step.answer, step.about)):
                yield step.at, today
    names: dict[str, str] = {}
    for step in script.steps:
        if isinstance(step, script_steps.Decide):
            names = outcomes.get(step.at, {})
        elif isinstance(step, script_steps.Chance) and not names.keys().isdisjoint(step.outcomes):
            yield step.at, "chance " + quoted(", ".join(names.get(name, name) for name in step.outcomes))
