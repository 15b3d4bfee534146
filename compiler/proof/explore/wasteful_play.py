"""Plays as a careless player does: wastes all that can be spared, and then looks for the move that wastes too much.

A search would have to count every combination of what has been gained and spent to find those states.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Protocol

from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.estimate.counter_bounds import Reserve
from bookc.compiler.proof.explore.guard_polarity import GuardPolarity
from bookc.compiler.proof.explore.macro_steps import MacroPlayer, MacroStep
from bookc.compiler.proof.model.bit_layout import BitLayout
from bookc.compiler.proof.model.program import Claim, Trace

_STEPS_BETWEEN_WASTING = (1 << 30, 4, 0)
"""Gains are wasted when they all come first, but payments are then all made, and nothing is left to fall short of.

The last game only wastes, for a payment that a thrifty player would make at once.
"""


class Wastable(Protocol):
    """What this player is told of the live states."""

    sure: set[int]
    reserves: Sequence[Reserve]
    claims: Sequence[Claim]

    def hold(self, point: int, state: int) -> bool: ...


def play(context: ProofContext, live: Wastable) -> None:
    WastefulPlayer(context, live).show(live.claims)


class _Slack:
    """How much more a state has than a reserve asks."""

    def __init__(self, reserve: Reserve, layout: BitLayout) -> None:
        self.gate, self._bound, self._layout = reserve.gate, reserve.bound, layout
        self._weighing = defaultdict[int, int](int)
        for amounts, sign in ((reserve.bound.gains, -1), (reserve.bound.losses, 1)):
            for bit, amount in amounts.items():
                self._weighing[sign * amount] |= 1 << bit

    def __call__(self, state: int) -> int:
        slot, sign = self._bound.counter
        weighed = sum(weight * (state & bits).bit_count() for weight, bits in self._weighing.items())
        return sign * self._layout.read(state, slot) + weighed - self._bound.start

    def spends(self, step: MacroStep) -> bool:
        """Whether the counter itself falls, and the slack with it."""
        before, after, (slot, sign) = step.before.state, step.after.state, self._bound.counter
        fell = sign * (self._layout.read(after, slot) - self._layout.read(before, slot)) < 0
        return fell and not after & self.gate and self(after) < self(before)


class WastefulPlayer:
    def __init__(self, context: ProofContext, live: Wastable) -> None:
        self.live, self.playthroughs = live, context.playthroughs
        self._slacks = [_Slack(reserve, context.layout) for reserve in live.reserves]
        layout, effects = context.layout, context.flow.effects
        # `first time` is worked out afresh at each reading.
        passing = {slot for slot, value in effects if layout.slots[slot].width == 1 and value.slots - {slot}}
        passing.update(index for index, slot in enumerate(layout.slots) if slot.per_visit)
        self._kept = ~layout.mask(passing)
        self._prizes = GuardPolarity(self.playthroughs.program, layout).prizes & self._kept

    def show(self, claims: Sequence[Claim]) -> None:
        """The claims must be watched. Each game stops short of one gate, and spares the moves that claims are about."""
        gates = dict.fromkeys(slack.gate for slack in reversed(self._slacks))
        for gate, between in product(gates, _STEPS_BETWEEN_WASTING):
            while unshown := [claim for claim in claims if claim.is_open]:
                # A once-only move that a game has used up can't be its last straw.
                if self._play(gate, between, unshown) and all(claim.is_open for claim in unshown):
                    self._play(gate, between, unshown, strictly=True)
                if all(claim.is_open for claim in unshown):
                    break

    def finished(self, trace: Trace) -> Trace | None:
        """The playthrough as a thrifty player carries it on, if that comes to where nothing can go wrong."""
        player, sure = MacroPlayer(self.playthroughs, trace, self._kept), self.live.sure
        while player.trace.point not in sure:
            if not player.go_on(lambda step: step.after.point in sure or player.is_new(step), self._is_thrifty):
                return None
        return player.trace

    def _play(self, gate: int, between: int, claims: list[Claim], strictly: bool = False) -> bool:
        """True if it had to waste with a move that a claim is about."""
        player = MacroPlayer(self.playthroughs, self.playthroughs.origin, self._kept)
        spared = {claim.about for claim in claims}

        def stays(step: MacroStep) -> bool:
            return not step.after.state & gate and step.after.point not in self.live.sure

        def wastes(sparing: bool, step: MacroStep) -> bool:
            return self._spends(step) and self._stays_live(step) and not (sparing and step.move.move in spared)

        going_on, unsparing = True, False
        while going_on and any(claim.is_open for claim in claims):
            going_on = between > 0 and all(
                player.go_on(player.is_new, lambda step: stays(step) and self._is_thrifty(step)) for _ in range(between)
            )
            while True:
                if player.do_nearest(partial(wastes, True), stays):
                    continue
                if strictly or not player.do_nearest(partial(wastes, False), stays):
                    break
                unsparing = True
        return unsparing

    def _spends(self, step: MacroStep) -> bool:
        self.playthroughs.budget.spend(2 * len(self._slacks))
        return step.before.state != step.after.state and any(slack.spends(step) for slack in self._slacks)

    def _is_thrifty(self, step: MacroStep) -> bool:
        before, after = step.before.state & self._prizes, step.after.state & self._prizes
        throws_away = before & ~after and not after & ~before
        return not throws_away and not self._spends(step) and self._stays_live(step)

    def _stays_live(self, step: MacroStep) -> bool:
        """A step that doesn't is what the claims are about, so they are told of it."""
        self.playthroughs.budget.spend(60)
        if self.live.hold(step.after.point, step.after.state):
            return True
        self.playthroughs.notice(step.before)
        self.playthroughs.notice(step.after)
        return False
