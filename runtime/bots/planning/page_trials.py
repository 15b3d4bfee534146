"""The story's graph for one page alone: it ends where the page's goal is met, or the page is left without that."""

from functools import lru_cache

from bookc.runtime.bots.page_goals import PageGoal
from bookc.runtime.bots.planning.forking_interpreter import ForkingInterpreter
from bookc.runtime.bots.planning.question_graph import QuestionGraph

MET = "goal"
_LOSSES = ("loss", "failure", "stuck")


@lru_cache(maxsize=8)
def graph_for(whole: QuestionGraph, goal: PageGoal, win: str) -> QuestionGraph:
    """`win` is the outcome of winning the game."""

    def outcome(interpreter: ForkingInterpreter, otherwise: str) -> str:
        turned_to = goal.turned_to(interpreter.events)
        got_away = bool(turned_to or otherwise) and otherwise not in _LOSSES
        if otherwise == win or goal.is_met(interpreter.memory.values, turned_to, got_away):
            return MET
        return "left" if got_away else otherwise

    return whole.with_outcomes(outcome, goal.flags)
