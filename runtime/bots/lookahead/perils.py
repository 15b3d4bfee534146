"""Where it is safe to end a turn, on a page that can be lost by standing in the wrong place."""

from collections.abc import Iterable, Mapping
from functools import partial

from bookc.runtime.bots import aims
from bookc.runtime.bots.lookahead.sandbox import END_TURN, Position, Sandbox, Trial
from bookc.runtime.bots.planning.question_graph import QuestionGraph, QuestionNode
from bookc.runtime.model import book as m
from bookc.runtime.vocabulary.chains import TURN_END, question_in

_DELIBERATE = ("action", "task", "exit", "defeat", "cleared", "threat", "search", "scavenge", "communicate")
"""Events that don't come of walking or waiting."""
_MOST_QUESTIONS = 200


def is_perilous(graph: QuestionGraph, stop: QuestionNode) -> bool:
    """Whether walking or waiting may lose the game at once, depending on what the story asks the table."""
    if stop.is_perilous is None:
        events = [(step.offer.event, step.to) for step in graph.steps(stop) if step.offer and step.offer.event]
        asked = [(to, False) for event, to in events if event.row.name not in _DELIBERATE]
        stop.is_perilous = False
        for _, (node, by_the_table) in zip(range(_MOST_QUESTIONS), asked, strict=False):
            stop.is_perilous |= by_the_table and node.is_a_loss
            if isinstance(node.asking, m.Ask | m.Each):
                asked += [(step.to, by_the_table or not question_in(node.asking)) for step in graph.steps(node)]
    return stop.is_perilous


def safest(sandbox: Sandbox, graph: QuestionGraph, spaces: Iterable[str], togo: Mapping[str, float]) -> str:
    """Of these, the one where the party lasts longest through the round to come, and then the nearest to the aim."""
    table, lasted = sandbox.start.table, dict[str, int]()
    here, a_round = table.active.space, len(table.standing)

    def survived(trial: Trial) -> Position | None:
        if trial.position and (story := trial.position.table.story).leaving:
            endings = [step.to for step in graph.steps(graph.stop_at(story)) if step.answer == TURN_END]
            return None if any(map(partial(_can_only_lose, graph), endings)) else trial.position
        return trial.position

    for space in sorted(spaces, key=lambda space: (togo.get(space, aims.NO_WAY), space != here)):
        trial, lasted[space] = sandbox.attempt(sandbox.start, aims.path(table.terrain, here, space) or ()), 0
        while (position := survived(trial)) and lasted[space] < a_round and not position.table.story.leaving:
            trial = sandbox.attempt(position, (), END_TURN)
            lasted[space] += 1
        if position or trial.result == "win":
            return space
    return max(lasted, key=lasted.__getitem__)


def _can_only_lose(graph: QuestionGraph, stop: QuestionNode) -> bool:
    if isinstance(stop.asking, m.Ask):
        return all(_can_only_lose(graph, step.to) for step in graph.steps(stop))
    return stop.is_a_loss
