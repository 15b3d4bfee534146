"""What the look-ahead searches for: a table on which the story has come nearer to the plan's end."""

from collections.abc import Mapping

from bookc.runtime.bots.lookahead.novelty_search import Target
from bookc.runtime.bots.lookahead.sandbox import Position
from bookc.runtime.bots.planning.plan_following import PlanFollower
from bookc.runtime.bots.planning.question_graph import QuestionGraph, QuestionNode
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import COMPARISONS, Held
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import evaluate
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.vocabulary.chains import TURN_END, question_in


def secrets_supposed(table: AnyTable, route: PlanFollower) -> Mapping[str, Held]:
    """What the plan takes the story's secrets to be."""
    return {id: value for id, value in route.atoms if id in table.book.secrets}


def stop_of(graph: QuestionGraph, table: AnyTable) -> QuestionNode:
    """Where the story stands or, if the page is to turn, where it will when the turn has ended."""
    stop = graph.stop_at(table.story)
    ending = (
        next((step for step in graph.steps(stop) if step.answer == TURN_END), None) if table.story.leaving else None
    )
    return graph.past_the_table(ending.to, lambda ask: evaluate.answer(table, ask, Context())) if ending else stop


def target_of(start: Position, route: PlanFollower, offer: m.Offer) -> Target:
    """`offer` is the route's next step."""
    graph, conditions = route.graph, [condition for condition, _ in reporting.triggers_in(offer)]
    hopes = [
        (stop.asking, hoped.answer)
        for stop, hoped in route.questions_ahead()
        if isinstance(stop.asking, m.Ask) and not question_in(stop.asking)
    ]
    here = graph.stop_at(start.table.story)

    def is_met(position: Position) -> bool:
        stop = stop_of(graph, position.table)
        return (bool(stop.outcome) or stop.place != here.place or stop.atoms != here.atoms) and route.gains_by(stop)

    def distance(table: AnyTable) -> float:
        unmet = sum(evaluate.answer(table, ask, Context()) != hoped for ask, hoped in hopes if isinstance(hoped, str))
        return unmet + min((_branch_distance(table, condition, True) for condition in conditions), default=0)

    return Target(is_met, distance)


def _branch_distance(table: AnyTable, condition: m.Condition, wanted: bool) -> int:
    """How far a condition is from being as wanted: the parts that aren't, and the gap in each comparison."""
    match condition:
        case m.Not():
            return _branch_distance(table, condition.condition, not wanted)
        case m.All() | m.AnyOf():
            parts = [_branch_distance(table, part, wanted) for part in condition.conditions]
            return sum(parts) if isinstance(condition, m.All) == wanted else min(parts, default=1)
        case m.Compare():
            left, right = (evaluate.number(table, side, Context()) for side in (condition.left, condition.right))
            return 0 if COMPARISONS[condition.comparator](left, right) == wanted else 1 + abs(left - right)
    return int(evaluate.holds(table, condition, Context()) != wanted)
