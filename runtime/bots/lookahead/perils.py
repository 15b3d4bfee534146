"""Where it is safe to end a turn, on a page that can be lost by standing in the wrong place."""

from collections.abc import Iterable, Mapping

from bookc.runtime import vocabulary as v
from bookc.runtime.bots import aims
from bookc.runtime.bots.lookahead.sandbox import END_TURN, Position, Sandbox, Trial
from bookc.runtime.bots.lookahead.targets import stop_of
from bookc.runtime.bots.planning.question_graph import QuestionGraph, QuestionNode
from bookc.runtime.model import book as m
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.decisions import Option
from bookc.runtime.vocabulary.chains import question_in

_DELIBERATE = (
    *(v.events.ACTION, v.events.TASK, v.events.EXIT, v.events.DEFEAT, v.events.CLEARED, v.events.THREAT),
    *(v.events.SEARCH, v.events.SCAVENGE, v.events.COMMUNICATE),
)
"""Events that don't come of walking or waiting."""
_MOST_QUESTIONS = 200


def is_perilous(graph: QuestionGraph, stop: QuestionNode) -> bool:
    """Whether walking or waiting may lose the game at once, depending on what the story asks the table."""
    if stop.is_perilous is None:
        events = [(step.offer.event, step.to) for step in graph.steps(stop) if step.offer and step.offer.event]
        asked = [(to, False) for event, to in events if event.row not in _DELIBERATE]
        stop.is_perilous = False
        for _, (node, by_the_table) in zip(range(_MOST_QUESTIONS), asked, strict=False):
            stop.is_perilous |= by_the_table and node.is_a_loss
            if isinstance(node.asking, m.Ask | m.Each):
                asked += [(step.to, by_the_table or not question_in(node.asking)) for step in graph.steps(node)]
    return stop.is_perilous


def safest(
    sandbox: Sandbox, graph: QuestionGraph, spaces: Iterable[str], aim: aims.Aim, togo: Mapping[str, float]
) -> str:
    """Of these, the one where the party lasts longest through the round to come, and then the nearest to the aim."""
    table, lasted = sandbox.start.table, dict[str, int]()
    here, a_round = table.active.space, len(table.standing)

    def survived(trial: Trial) -> Position | None:
        position = trial.position
        return None if position is None or stop_of(graph, position.table).is_a_loss else position

    for space in sorted(spaces, key=lambda space: (togo.get(space, aims.NO_WAY), space != here)):
        path, option = aims.path(modifiers.terrain_for(table, table.active), here, space) or (), _done_at(aim, space)
        trial, lasted[space] = sandbox.attempt(sandbox.start, path, option), 0
        if trial.result == "impossible":
            trial = sandbox.attempt(sandbox.start, path)
        while (position := survived(trial)) and lasted[space] < a_round and not position.table.story.leaving:
            # The others can move in their own turns, so they are taken to share this figure's lot.
            other = position.table.active
            joining = aims.path(modifiers.terrain_for(position.table, other), other.space, space)
            trial = sandbox.attempt(position, joining or (), END_TURN)
            lasted[space] += 1
        if position or trial.result == "win":
            return space
    return max(lasted, key=lasted.__getitem__)


def _done_at(aim: aims.Aim, space: str) -> Option | None:
    """What is sure to be done on arriving, and may turn the page before the danger comes."""
    label = aim.label or (aim.offer.label if aim.offer else "")
    is_sure = space in aim.spaces and aim.event in ("action", "story", "exit") and not aim.attribute
    return Option(label, aim.event, space) if is_sure else None
