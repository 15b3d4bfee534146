"""The deeds that one bot has found for a step of its plan. They are kept for as long as they would still work."""

from collections.abc import Hashable, Iterator, Sequence

from bookc.runtime.bots import aims
from bookc.runtime.bots.aims import Aim
from bookc.runtime.bots.lookahead import targets
from bookc.runtime.bots.lookahead.novelty_search import Deed, Target, search
from bookc.runtime.bots.lookahead.sandbox import AWAIT_THREAT, END_TURN, Position, Sandbox, SandboxRules
from bookc.runtime.bots.planning.plan_following import PlanFollower
from bookc.runtime.bots.table_facts import Facts, facts_of
from bookc.runtime.model import book as m
from bookc.runtime.table.scripting import tasks
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.pieces import Hero
from bookc.runtime.table.state.table import AnyTable

_FIRST_PAUSE, _LONGER_EACH_TIME = 3, 3
"""In turns, between searches that find nothing."""
_PASS = Deed(None, END_TURN)


class DeedFollower:
    def __init__(self, rules: SandboxRules, offer: m.Offer) -> None:
        self._rules, self._offer = rules, offer
        self.deeds: tuple[Deed, ...] = ()
        self._is_free_to_fight = False
        """The next deed is to wait, and would work as well from where the enemies are."""
        self._checked: Hashable = None
        self._hopeless = set[Facts]()
        """The tables from which a search has found nothing."""
        self._next_search, self._pause = 0, _FIRST_PAUSE

    @property
    def has_more_to_tell(self) -> bool:
        """More is left than the step itself, taken in any way."""
        return len(self.deeds) > 1 or any(deed.answers for deed in self.deeds)

    def next_deed(self, table: AnyTable, route: PlanFollower) -> Deed | None:
        if not self.deeds and table.state.turns < self._next_search:
            return None
        facts = facts_of(table)
        situation = facts, table.state.turns, *(hero.space for hero in table.state.heroes)
        if situation != self._checked and (self.deeds or facts not in self._hopeless):
            self._checked = situation
            self._revise(Sandbox(table, self._rules, targets.secrets_supposed(table, route)), route)
            self._hopeless.update([] if self.deeds else [facts])
        return self.deeds[0] if self.deeds else None

    def aim(self, table: AnyTable, hero: Hero) -> Aim:
        """Of the next deed."""
        return self._aim(table, hero)._replace(sought=self.deeds[0].brings)

    def _aim(self, table: AnyTable, hero: Hero) -> Aim:
        space, option, answers, *_ = self.deeds[0]
        spaces, foes = (space or hero.space or "",), table.state.foes
        if option is None:
            return Aim("reach", None, spaces)
        if option in (END_TURN, AWAIT_THREAT):
            is_fighting = foes and table.story.hostile and (self._is_free_to_fight or option == AWAIT_THREAT)
            return aims.fight(table, foes) if is_fighting else Aim("post", None, spaces)
        quarry = [foe for foe in foes if foe.serial == option.piece or ("target", table.name(foe)) in answers]
        if option.verb in ("melee", "ranged") and quarry:
            return aims.fight(table, quarry)
        task = next((task.offer for task in tasks.open_tasks(table) if task.title == option.label), None)
        return Aim(option.verb, task, spaces, option.attribute, label=option.label)

    def _revise(self, sandbox: Sandbox, route: PlanFollower) -> None:
        start, state = sandbox.start, sandbox.start.table.state
        target = targets.target_of(start, route, self._offer)
        repaired = (_working_part(sandbox, start, deeds, target) for deeds in self._repairs(len(state.heroes)))
        self.deeds = next(filter(None, repaired), ())
        if not self.deeds and (ready := sandbox.attempt(start).position):
            self.deeds = search(sandbox, ready, target) or ()
        if not self.deeds:
            self._next_search, self._pause = state.turns + self._pause, self._pause * _LONGER_EACH_TIME
        elif self.deeds[0].option == END_TURN and state.foes:
            joining = self.deeds[0]._replace(space=state.foes[0].space), *self.deeds[1:]
            self._is_free_to_fight = bool(_working_part(sandbox, start, joining, target))

    def _repairs(self, figures: int) -> Iterator[tuple[Deed, ...]]:
        """The first deeds may be done by now, or be for another figure to do."""
        if self.deeds:
            yield from (self.deeds[1:], self.deeds, self.deeds[2:])
            yield from ((*[_PASS] * passes, *self.deeds) for passes in range(1, figures))


def _working_part(sandbox: Sandbox, position: Position, deeds: Sequence[Deed], target: Target) -> tuple[Deed, ...]:
    """As many of the deeds as it takes to meet the target; none if they don't."""
    for done, deed in enumerate(deeds, 1):
        hero = position.table.active
        path = (
            aims.path(modifiers.terrain_for(position.table, hero), hero.space, deed.space, deed.tolls)
            if deed.space
            else []
        )
        if path is None:
            break
        trial = sandbox.attempt(position, path, deed.option, deed.answers)
        if trial.result == "win" or (trial.position and target.is_met(trial.position)):
            return tuple(deeds[:done])
        if trial.position is None:
            break
        position = trial.position
    return ()
