"""Plays the search's games again from their records alone, so that nothing is believed on the search's word."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bookc.compiler.confirm.games import GameScript, PlayedTurn, Position, SearchTurn, play_turn
from bookc.compiler.confirm.planning.marks import Mark
from bookc.runtime.model import book as m
from bookc.runtime.table.state.paused_story import ArmTaken
from bookc.runtime.table.state.record import Decided
from bookc.runtime.walkthroughs import recorded_game, script_steps

_Answers = Mapping[tuple[str, int, int], str | int]


class Evidence(NamedTuple):
    shown: set[tuple[Mark, int]]
    """Each with the number of players."""
    answers: set[tuple[tuple[str, int, int], str | int]]
    """What the table last answered at each place, in the visits that went on to leave their page."""


def replayed(book: m.Book, games: Iterable[SearchTurn]) -> Evidence:
    """Games that begin alike share the replay of that beginning."""
    following: dict[SearchTurn | None, dict[SearchTurn, None]] = defaultdict(dict)
    for game in games:
        turn: SearchTurn | None = game
        while turn and turn not in following[turn.before]:
            following[turn.before][turn], turn = None, turn.before
    evidence = Evidence(set(), set())
    pending: list[tuple[Position, SearchTurn, _Answers]] = [
        (Position.opening(book, 0), turn, {}) for turn in following[None]
    ]
    while pending:
        position, turn, answers = pending.pop()
        table = position.table(book)
        while True:
            players = len(table.state.heroes)
            played = play_turn(table, turn.before, GameScript.of(turn.record))
            if [each[0] for each in played.turn.record] != [each[0] for each in turn.record]:
                break
            evidence.shown.update((mark, len(table.state.heroes) or players) for mark in played.marks)
            answers = _with_answers(answers, played, evidence)
            if played.over or not following[turn]:
                break
            first, *others = following[turn]
            fork = Position.of(table, turn) if others else position
            pending += [(fork, other, answers) for other in others]
            turn = first
    return evidence


def _with_answers(answers: _Answers, played: PlayedTurn, evidence: Evidence) -> _Answers:
    answers = dict(answers)
    for heard in played.log:
        if isinstance(heard, ArmTaken) and isinstance(heard.asking, m.Ask) and heard.arm:
            (stored,) = heard.arm.body
            assert isinstance(stored, m.Put | m.Store)
            answers[heard.asking.at[:3]] = (
                stored.value.value if isinstance(stored.value, m.Number) else str(stored.value)
            )
        elif isinstance(heard, ArmTaken) and isinstance(heard.asking, m.Each):
            answers[heard.asking.at[:3]] = "yes" if heard.arm or answers.get(heard.asking.at[:3]) == "yes" else "no"
    if any(mark.kind == "page left" for mark in played.marks):
        evidence.answers.update(answers.items())
    return {} if played.turn.turned else answers


def lines_of_game(book: m.Book, game: SearchTurn, until: m.Entry | None = None) -> tuple[str, ...] | None:
    """As a walkthrough, written by the engine that `bookc play` uses. None if that can't play it."""
    at = book.entry_by_id[book.start].at
    record = (each for turn in game.game() for each in turn.record)
    steps = [
        script_steps.Decide(each.answer, at) if isinstance(each, Decided) else script_steps.Chance((each.outcome,), at)
        for each in record
    ]
    replay = recorded_game.Replay(script_steps.Walkthrough("", tuple(steps), at), book, 0)
    for _ in replay:
        if until and until.id in replay.game.seen:
            break
    return None if replay.failure else replay.game.record
