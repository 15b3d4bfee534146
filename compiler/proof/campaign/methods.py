"""Proves a campaign in parts: the order in which its methods are tried."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

from bookc.compiler.proof.campaign.coreachability import Coreachable
from bookc.compiler.proof.campaign.invariants import Invariants
from bookc.compiler.proof.campaign.localization import Localization
from bookc.compiler.proof.campaign.parts import PartGraph, Parts
from bookc.compiler.proof.campaign.subgoals import Subgoals
from bookc.compiler.proof.context import ProofContext
from bookc.compiler.proof.explore.policies import roam
from bookc.compiler.proof.model.program import Claim, Edge, Goal, MoveLabel, Trace

# Shares of the budget.
_PLAYING = 0.3
_SUBGOALS = 0.25
_ONE_SEARCH = (0.01, 0.06)

_MOSTLY_TRUE = ("entry", "arm", "probe")
_MOSTLY_FALSE = ("soft-lock", "lemma")


class Campaign:
    def __init__(self, context: ProofContext) -> None:
        self.context, self.budget, self.playthroughs, self.space = (
            context,
            context.budget,
            context.playthroughs,
            context.space,
        )
        self._start, values = context.program.start, context.possible_values
        edges = (edge for edges in context.program.edges_from for edge in edges)
        context.rule_out([edge for edge in edges if not values.may_hold(edge.source, edge.guard)])
        self.parts = Parts(context)
        self._every_way, self._usual_ways = PartGraph(self.parts), PartGraph(self.parts, context.program.last_resorts)
        self._localization = Localization(self.parts)
        self._invariants = Invariants(self._localization, self._every_way)
        self._subgoals = Subgoals(self._usual_ways, self._invariants)
        self._has_played = False

    def decide(self, claims: Sequence[Claim]) -> list[Claim]:
        """Returns those that are worth further work. Whether an `if` can be skipped isn't: no verdict rests on it."""
        for claim in claims:
            self.budget.spend(len(claim.goals))
            claim.goals = list(filter(self.context.possible_values.may_meet, claim.goals))
        self.context.refute(claim for claim in claims if claim.is_open and not claim.goals)
        claims = [claim for claim in claims if claim.is_open and claim.kind != "skip"]
        self.playthroughs.watch(claims, self.context.holds)
        if not self._has_played:
            self._has_played = True
            self._play(claims)
        for share in _ONE_SEARCH:
            self._search_each(claims, share)
        return claims

    def _play(self, claims: list[Claim]) -> None:
        """Shows most claims, and leaves playthroughs everywhere for the searches to meet."""
        between_games = self._localization.between_games
        with self.budget.at_most(_PLAYING):
            self.playthroughs.remember(self.playthroughs.origin)
            for since, trace in self._subgoals.playthrough():
                self._adopt_for_any_party(trace, since)
                between_games += [trace] * (trace.point == self._start)
        with self.budget.at_most(_PLAYING):
            roam(self.playthroughs, between_games, claims)

    def _adopt_for_any_party(self, trace: Trace, since: Trace) -> None:
        """The frame demands the same of each number of players, and the same last game mostly meets that."""
        self.playthroughs.adopt(trace, since)
        moves: list[MoveLabel] = []
        while trace.edge and trace.before:
            move, trace = trace.edge.move, trace.before
            if move and move.kind == "setup":
                for other in self.context.program.edges_from[trace.point]:
                    if other.move and other.move != move:
                        self.playthroughs.repeat(trace, [other.move, *reversed(moves)])
                return
            moves += [move] if move else []

    def _search_each(self, claims: Sequence[Claim], share: float) -> None:
        while claims := self.context.still_open(claims):
            # What lies behind a claim is then mostly shown with it, or falls with it.
            nearest = [c for c in claims if any(point in self.playthroughs.known for point, _ in c.goals)] or claims
            for batch in self._batches(nearest):
                while batch := [claim for claim in batch if claim.is_open]:
                    with self.budget.at_most(share):
                        self._search(batch)
                    if all(claim.is_open for claim in batch):
                        break
            tried = set(nearest)
            claims = [claim for claim in claims if claim not in tried]

    def _batches(self, claims: Sequence[Claim]) -> Iterable[list[Claim]]:
        """Those of one part that are likely to be false share a search. Any that it leaves have one each."""
        together = defaultdict(list)
        for claim in claims:
            if claim.kind in _MOSTLY_FALSE:
                together[self.parts.holding.get(claim.goals[0][0])].append(claim)
        return [*(batch for batch in together.values() if len(batch) > 1), *([claim] for claim in claims)]

    def _search(self, claims: list[Claim]) -> None:
        """Shows one of the claims, or refutes them all."""
        goals, depth, way = [goal for claim in claims for goal in claim.goals], self.context.flow.depth, None
        if claims[0].kind in _MOSTLY_TRUE:
            # The nearest goal mostly does, and with no last resort, which leads everywhere and names much.
            way = self._localization.find(
                [min(goals, key=lambda goal: depth.get(goal[0], len(depth)))], self._usual_ways, likely=True
            )
        if not (way := way or self._localization.find(goals, self._every_way, likely=False)):
            self.context.refute(claims)
        elif claims[0].kind == "probe":
            self._adopt_for_any_party(way[1], since=way[0])
        else:
            self.playthroughs.adopt(way[1], since=way[0])

    def coreachable(self, ends: list[Goal], without: Set[Edge]) -> Coreachable:
        return Coreachable(PartGraph(self.parts, without), ends, self._invariants)

    def winning(self) -> Goal:
        """Some states in which a game can begin and the campaign be won. The search for the rest goes on from them."""
        with self.budget.at_most(_SUBGOALS):
            return self._start, self._subgoals.winning()
        return self._start, self.space.false
