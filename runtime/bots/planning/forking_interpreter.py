"""An interpreter that can be copied at any question, and that weighs effects instead of wording them."""

from collections.abc import Hashable

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.memory import Memory
from bookc.runtime.model.row import Row
from bookc.runtime.story.checkpoints import Checkpoint, Trail
from bookc.runtime.story.interpreter import Interpreter
from bookc.runtime.story.loops import LoopWatch
from bookc.runtime.story.steps import Step

DIAL_WORTH = {"food": 2.0, "morale": 1.0, "scrap": 0.3, "batteries": 0.2, "time": -1.0}
"""In turns, as every cost and reward of a plan is."""
_EFFECT_WORTH: dict[Row, float] = {
    v.effects.ENCOUNTER: -2.0,
    v.effects.ENCOUNTER_DEMON: -2.0,
    v.effects.ATTACK: -1.0,
    v.effects.TAKES: -2.0,
}


def routine_of(story: Interpreter) -> object:
    """The entry or action that is being read, or else the page."""
    return story.routine or story.page


class ForkingInterpreter(Interpreter):
    reward: float
    """Of the effects since the last answer."""

    @staticmethod
    def at(story: Interpreter, memory: Memory) -> "ForkingInterpreter":
        """Stands where another interpreter does, with a memory of its own."""
        interpreter = ForkingInterpreter.__new__(ForkingInterpreter)
        vars(interpreter).update(vars(story))
        interpreter.memory, interpreter.reward, interpreter._chains = memory, 0.0, {}
        interpreter.watch, interpreter.callers = LoopWatch(), story.callers.copy()
        interpreter.trail = Trail(Checkpoint(story.page, None, memory))
        return interpreter

    @staticmethod
    def position(story: Interpreter) -> Hashable:
        """The question, and all that is half read."""
        callers = [(each.routine, each.first_time, each.call) for each in story.callers]
        return story.page, story.waiting, story.routine, story.first_time, *callers

    def leave_to_the_table(self, job: m.Do | m.Each, then: Step) -> Step | None:
        if isinstance(job, m.Do) and job.steps:
            self.reward += self._worth_of_steps(job.steps)
        return super().leave_to_the_table(job, then)

    def _direct(self, effect: m.Phrase) -> None:
        self.reward += self._worth(effect)

    def _worth(self, effect: m.Phrase) -> float:
        row, amount = effect.row, effect.get("value") or effect.get("amount") or m.Number(1)
        worth = DIAL_WORTH.get((effect.name("variable") or effect.name("thing")).removeprefix("@"))
        if worth and isinstance(amount, m.Value) and not self.book.needs_the_table(amount):
            sign = {"raise": 1, "lower": -1, "gain": 1, "lose": -1}.get(effect.name("verb") or row.name, 0)
            return sign * worth * self.memory.number(amount)
        return _EFFECT_WORTH.get(row, 0.0)

    def _worth_of_steps(self, steps: m.Block) -> float:
        """The story doesn't enter the steps of a `says`. Where only the table can tell, each way counts alike."""
        total = 0.0
        for step in steps:
            if isinstance(step, m.Do):
                total += self._worth(step.effect)
            elif isinstance(step, m.If) and all(self._can_tell(branch.condition) for branch in step.branches):
                holding = (branch for branch in step.branches if self.memory.holds(branch.condition, False))
                total += self._worth_of_steps(arm.body) if (arm := next(holding, step.otherwise)) else 0.0
            elif arms := tree.arms(step):
                total += sum(self._worth_of_steps(arm.body) for arm in arms) / (len(arms) + tree.can_skip_arms(step))
        return total

    def _can_tell(self, condition: m.Condition) -> bool:
        atoms = list(tree.atoms(condition))
        values = [side for atom in atoms if isinstance(atom, m.Compare) for side in (atom.left, atom.right)]
        values += [m.Count(variable) for variable in tree.variables_in(condition)]
        return not any(isinstance(atom, m.Phrase) for atom in atoms) and not any(map(self.book.needs_the_table, values))
