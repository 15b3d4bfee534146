"""Runs a walkthrough: a writer's scripted play, with what it expects along the way."""

from collections.abc import Callable, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.hidden_ids import shown_value, whereabouts
from bookc.runtime.model.lookup import without_pack
from bookc.runtime.model.memory import Memory
from bookc.runtime.session.game import Game
from bookc.runtime.story.moves import VERBS, move_line
from bookc.runtime.text import fold, quoted, squeeze
from bookc.runtime.walkthroughs.implied_moves import Follower
from bookc.runtime.walkthroughs.script_steps import (
    Chance,
    Decide,
    Expect,
    ExpectAt,
    ExpectEnd,
    ExpectText,
    Given,
    ScriptedMove,
    Step,
    Walkthrough,
)
from bookc.runtime.walkthroughs.setup_moves import is_setting_up, set_up

if TYPE_CHECKING:
    from bookc.runtime.session.engine import Engine


class Failure(NamedTuple):
    at: m.Place
    expected: str
    happened: str


def run(walkthrough: Walkthrough, game: Game, on_step: Callable[[Step], object] = lambda _: None) -> Failure | None:
    """Plays `game`, which must have its draws made by hand, along the walkthrough up to its first failure.

    `on_step` is told of each step that held, or that left play stuck.
    """
    follower, failure = Follower(game, walkthrough.steps, walkthrough.unsaid), _stuck(game, walkthrough.at)
    for step in walkthrough.steps:
        if failure:
            break
        if isinstance(step, ScriptedMove):
            failure = follow(follower, step)
        elif isinstance(step, Given):
            failure = give(game, step)
        elif not isinstance(step, Decide | Chance):
            failure = _expect(follower, step)
        if failure is None or game.stuck:
            on_step(step)
        failure = failure or _stuck(game, step.at)
    return failure


def follow(follower: Follower, move: ScriptedMove) -> Failure | None:
    """`move` is the follower's next."""
    if follower.make_next():
        return None
    return Failure(
        move.at, f"to be able to `{move_line(move.kind, move.answer, move.about)}`", _situation(follower.game)
    )


def make_move(game: Game, move: ScriptedMove) -> Failure | None:
    """For a move on its own, which is never taken to repeat the one before."""
    return follow(Follower(game, [move]), move)


def _expect(follower: Follower, step: Expect | ExpectText | ExpectAt | ExpectEnd) -> Failure | None:
    """What the rules force comes first, if this needs it. Only a place or an ending waits for a page change."""
    game, may_turn = follower.game, isinstance(step, ExpectAt | ExpectEnd)
    while True:
        set_up(game)
        follower.answer_chain()
        if not (failure := check(game, step, follower.events)):
            return None
        if not follower.report_what_is_owed():
            if not (may_turn and follower.turn_the_page()):
                return failure
            may_turn = False


def give(game: Game, given: Given) -> Failure | None:
    if set_up(game, given.condition):
        return None
    happened = (
        "no setup makes it hold"
        if is_setting_up(game)
        else f"no game is being set up, and {_facts(game, given.condition)}"
    )
    return Failure(given.at, "a game in which this holds", happened)


def _stuck(game: Game, at: m.Place) -> Failure | None:
    return Failure(at, "play to go on", game.stuck.message) if game.stuck else None


def check(
    game: "Game | Engine", step: Expect | ExpectText | ExpectAt | ExpectEnd, events: Sequence[object] | None = None
) -> Failure | None:
    """`events` are what has been read, if that is more than the game's latest."""
    match step:
        case Expect():
            if not Memory(dict(game.values), set(game.seen)).holds(step.condition):
                return Failure(step.at, "this condition to hold", _facts(game, step.condition))
        case ExpectText():
            read = _text_read(game, game.events if events is None else events)
            if _bare(step.text) not in _bare(read):
                return Failure(
                    step.at,
                    f"to read {quoted(step.text)}",
                    f"read {quoted(read)}" if read else "nothing was read",
                )
        case ExpectAt():
            if game.page != step.page:
                return Failure(step.at, f"to be {whereabouts(step.page)}", f"play is {whereabouts(game.page)}")
        case ExpectEnd():
            ending = game.ending
            if (
                ending is None
                or step.result not in (None, ending.result)
                or (
                    step.title is not None
                    and fold(step.title) not in (fold(ending.title or ""), fold(written_title(game)))
                )
            ):
                return Failure(step.at, f"`{ending_line(step.result, step.title)}`", _situation(game))
    return None


def written_title(game: "Game | Engine") -> str:
    """That of the latest ending, with `{names}` in place of any values."""
    end = (game.story if isinstance(game, Game) else game.table.story).ended_by
    return (end and end.title) or ""


def ending_line(result: m.Result | None, title: str | None) -> str:
    return " ".join(filter(None, ["end", result, title and quoted(title)]))


def expectation(game: "Game | Engine") -> list[str]:
    """The line that ends a walkthrough of the game's `moves`, if it can say where they lead."""
    if game.ending:
        return [f"expect {ending_line(game.ending.result, written_title(game))}"]
    if not isinstance(game, Game) and game.question and game.question.kind != "action" and game.question.id != "action":
        # The rules can stop halfway through an entry, which a walkthrough would read to its end.
        return []
    # A walkthrough can't name the pages of a game's frame, nor, from the book's own files, a pack's.
    nameable = any(page.id == game.page == without_pack(page.id) and not page.at.made for page in game.book.pages)
    return [f"expect at {game.page}"] if nameable else []


def _bare(text: str) -> str:
    return squeeze(text).replace("*", "").replace("\\", "")


def _text_read(game: "Game | Engine", events: Sequence[object]) -> str:
    pieces = []
    for event in events:
        if isinstance(event, e.Paragraph | e.Direction | e.Effect):
            pieces.append(event.text)
        elif isinstance(event, e.Image):
            pieces.append(event.description)
        elif isinstance(event, e.Ending) and event.title:
            pieces.append(event.title)
    if game.question and game.question.kind == "riddle":
        pieces.append(game.question.prompt)
    return " ".join(pieces)


def _situation(game: "Game | Engine") -> str:
    question = game.question
    if game.ending and question is None:
        return f"the book reached `{ending_line(game.ending.result, game.ending.title)}`"
    if question is None:
        return game.stuck.message if game.stuck else "the game is over"
    if not isinstance(question, e.Question):
        wanted = "a decision"
    elif isinstance(game.story.asking, m.Roll):
        wanted = f"`roll` with a total from {question.answers[0]} to {question.answers[-1]}"
    elif question.kind == "riddle":
        wanted = f"an `{VERBS['riddle']}` to {quoted(question.prompt)}"
    elif question.kind == "table":
        wanted = f"`table {question.id} is` and {'a number' if len(question.answers) > 2 else 'yes or no'}"
    else:
        kinds = ["event" if reports else question.kind for reports in question.reports] or repeat(question.kind)
        answers: Sequence[str | int] = question.answers
        wanted = " or ".join(f"`{move_line(kind, answer)}`" for kind, answer in zip(kinds, answers, strict=False))
    return f"{whereabouts(game.page)}, play is waiting for {wanted}"


def _facts(game: "Game | Engine", condition: m.Condition) -> str:
    facts, values = [], game.values
    for id in dict.fromkeys(tree.variables_in(condition)):
        variable, value, name = game.book.variable_by_id[id], shown_value(values[id]), id.removeprefix("@")
        if isinstance(variable, m.Item):
            facts.append(f"the party has {'' if value else 'no '}`{name}`")
        else:
            facts.append(f"`{name}` is {('set' if value else 'clear') if isinstance(variable, m.Flag) else value}")
    for atom in tree.atoms(condition):
        if isinstance(atom, m.Seen):
            facts.append(f"`{atom.entry}` has {'' if atom.entry in game.seen else 'not '}been seen")
    return ", ".join(facts) or "it doesn't"
