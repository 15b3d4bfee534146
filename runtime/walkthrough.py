"""Runs a walkthrough: a writer's scripted play, with what it expects along the way."""

from typing import Literal, NamedTuple

from bookc.runtime import events as e
from bookc.runtime import model as m
from bookc.runtime import tree
from bookc.runtime.errors import IllegalAnswer
from bookc.runtime.game import VERBS, Game, move_line
from bookc.runtime.state import Memory
from bookc.runtime.text import fold, quoted, squeeze


class Move(NamedTuple):
    kind: Literal["choose", "action", "test", "roll", "riddle"]
    answer: str | int
    at: m.Place


class Expect(NamedTuple):
    condition: m.Condition
    at: m.Place


class ExpectText(NamedTuple):
    text: str
    at: m.Place


class ExpectAt(NamedTuple):
    page: str
    at: m.Place


class ExpectEnd(NamedTuple):
    """Whatever is None may be anything."""

    result: m.Result | None
    title: str | None
    at: m.Place


Step = Move | Expect | ExpectText | ExpectAt | ExpectEnd


class Walkthrough(NamedTuple):
    title: str
    steps: tuple[Step, ...]
    at: m.Place


class Failure(NamedTuple):
    at: m.Place
    expected: str
    happened: str


def run(walkthrough: Walkthrough, game: Game) -> Failure | None:
    """Plays `game` along the walkthrough, up to its first failure."""
    if failure := _stuck(game, walkthrough.at):
        return failure
    for step in walkthrough.steps:
        if failure := make_move(game, step) or _stuck(game, step.at) if isinstance(step, Move) else _check(game, step):
            return failure
    return None


def make_move(game: Game, move: Move) -> Failure | None:
    if game.question is not None and game.question.kind == move.kind:
        try:
            game.answer(move.answer)
        except IllegalAnswer:
            pass
        else:
            return None
    return Failure(move.at, f"to be able to `{move_line(move.kind, move.answer)}`", _situation(game))


def _stuck(game: Game, at: m.Place) -> Failure | None:
    return Failure(at, "play to go on", game.stuck.message) if game.stuck else None


def _check(game: Game, step: Expect | ExpectText | ExpectAt | ExpectEnd) -> Failure | None:
    match step:
        case Expect():
            if not Memory(dict(game.values), set(game.seen)).holds(step.condition):
                return Failure(step.at, "this condition to hold", _facts(game, step.condition))
        case ExpectText():
            read = _text_read(game)
            if _bare(step.text) not in _bare(read):
                return Failure(
                    step.at,
                    f"to read {quoted(step.text)}",
                    f"read {quoted(read)}" if read else "nothing was read",
                )
        case ExpectAt():
            if game.page != step.page:
                return Failure(step.at, f"to be on page `{step.page}`", f"play is on page `{game.page}`")
        case ExpectEnd():
            ending = game.ending
            if (
                ending is None
                or step.result not in (None, ending.result)
                or (step.title is not None and fold(step.title) != fold(ending.title or ""))
            ):
                return Failure(step.at, f"`{ending_line(step.result, step.title)}`", _situation(game))
    return None


def ending_line(result: m.Result | None, title: str | None) -> str:
    return " ".join(filter(None, ["end", result, title and quoted(title)]))


def _bare(text: str) -> str:
    return squeeze(text).replace("*", "").replace("\\", "")


def _text_read(game: Game) -> str:
    pieces = []
    for event in game.events:
        if isinstance(event, e.Paragraph | e.Direction):
            pieces.append(event.text)
        elif isinstance(event, e.Image):
            pieces.append(event.description)
        elif isinstance(event, e.Ending) and event.title:
            pieces.append(event.title)
    if game.question and game.question.kind == "riddle":
        pieces.append(game.question.prompt)
    return " ".join(pieces)


def _situation(game: Game) -> str:
    question = game.question
    if game.ending:
        return f"the book reached `{ending_line(game.ending.result, game.ending.title)}`"
    if question is None:
        return game.stuck.message if game.stuck else "the game is over"
    if question.kind == "roll":
        wanted = f"`roll` with a total from {question.answers[0]} to {question.answers[-1]}"
    elif question.kind == "riddle":
        wanted = f"an `{VERBS['riddle']}` to {quoted(question.prompt)}"
    else:
        wanted = " or ".join(f"`{move_line(question.kind, answer)}`" for answer in question.answers)
    return f"on page `{game.page}`, play is waiting for {wanted}"


def _facts(game: Game, condition: m.Condition) -> str:
    facts, values = [], game.values
    for name in dict.fromkeys(tree.variables_in(condition)):
        variable, value = game.book.variable_by_id[name], values[name]
        if isinstance(variable, m.Item):
            facts.append(f"the party has {'' if value else 'no '}`{name}`")
        else:
            facts.append(f"`{name}` is {('set' if value else 'clear') if isinstance(variable, m.Flag) else value}")
    for atom in tree.atoms(condition):
        if isinstance(atom, m.Seen):
            facts.append(f"`{atom.entry}` has {'' if atom.entry in game.seen else 'not '}been seen")
    return ", ".join(facts) or "it doesn't"
