"""Splits a campaign into serializable subgoals (Korf): the flags that stay set once set, and that some arm wants set.

One search over the whole campaign would hold every order in which its missions can be done. A subgoal takes one game,
and its search names little besides its own mission or comazone.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial

from bookc.compiler.proof.bdd.state_space import States
from bookc.compiler.proof.campaign.coreachability import Coreachable
from bookc.compiler.proof.campaign.invariants import Invariants
from bookc.compiler.proof.campaign.parts import PartGraph
from bookc.compiler.proof.campaign.regression import Regression, Target
from bookc.compiler.proof.model.program import WON, Edge, Trace
from bookc.compiler.proof.model.terms import ONE, TRUE, Term

_ROUNDS = 3


class Subgoals:
    def __init__(self, graph: PartGraph, invariants: Invariants) -> None:
        self._invariants = invariants
        self.graph, self.space, self.context = graph, graph.space, graph.context
        self._start = self.context.program.start
        self._achieved: dict[int, None] = {}
        """Their bits, in the order of the playthrough."""
        self._returns: dict[States, Coreachable] = {}
        self._unfinished: dict[tuple[int, States], Regression] = {}

    def playthrough(self) -> Iterator[tuple[Trace, Trace]]:
        """Achieves whichever subgoal it can, again and again. Yields where each game began and ended."""
        here, anything, before = self.context.playthroughs.origin, self.space.true, -1
        while before < (before := len(self._achieved)):
            for bit in (bit for bit in self._setting if bit not in self._achieved):
                game = self._game_for(bit, anything)
                possible = game.comes_to_hold(here)
                self._unfinished[bit, anything] = game
                if possible:
                    yield here, (after := self._finished(game.follow(here).trace, bit))
                    if after.point != WON and not self.space.contains(self._already_won, after.state):
                        here = after
                    # A game may achieve others on the way, and what follows may rest on those.
                    self._achieved |= dict.fromkeys([bit, *(each for each in self._setting if here.state >> each & 1)])

    def _finished(self, trace: Trace, bit: int) -> Trace:
        """Plays on to the next game, from just before the bit is set."""
        layout, back = self.space.layout, self._returning(self.space.true)
        edges = (
            edge for edge in self._setting[bit] if edge.source == trace.point and layout.is_open(edge, trace.state)
        )
        trace = next(filter(back.holds, (layout.extended(trace, edge) for edge in edges)))
        return (self._returning_modestly if self._returning_modestly.holds(trace) else back).follow(trace)

    def winning(self) -> States:
        """A simple set of states, such that the campaign can be won from any game that does begin in one of them.

        From the set, play can achieve some subgoals in turn without leaving it; and with those achieved, it can win.
        Where it can't, the set is narrowed and the lemmas are proved again.
        """
        space, kept = self.space, self.space.true
        for _ in range(_ROUNDS):
            proved = self._always_achievable(kept)
            if (winning := self._invariants.simplified(self._start, self._winning_with(proved))) is None:
                break
            if kept.imp(winning).valid():
                return kept
            kept &= winning
        return space.false

    def _always_achievable(self, kept: States) -> int:
        """The subgoals that a game can achieve, from any of the `kept` states that has those proved before them."""
        space, never, proved, before = self.space, partial(self._invariants.never, self._start), 0, -1
        games = {bit: self._game_for(bit, kept).complete().target_at(self._start)[0] for bit in self._achieved}
        while before != (before := proved):
            for bit in (bit for bit in games if not proved >> bit & 1):
                possible = games[bit] | space.bit(bit) | self._already_won
                stuck = kept & space.cube(proved & space.support(possible)) & ~possible
                # With the narrowing forgotten, it is mostly the lemma of the round before.
                if never(space.simplified(stuck, space.support(kept), 0)) or never(stuck):
                    proved |= 1 << bit
        return proved

    def _winning_with(self, achieved: int) -> States:
        """Exact for a game that begins with these bits set."""

        def given_those(_: int, target: Target) -> Target:
            states, bits = target
            return self.space.given(states, bits & achieved, achieved), bits & ~achieved

        return self._wins(Regression(self.graph, rewrite=given_those))

    @cached_property
    def _already_won(self) -> States:
        """No game follows from these."""
        return self._wins(Regression(self.graph, stops=self.graph.parts.cuts - {WON}))

    def _wins(self, search: Regression) -> States:
        return search.add_goals([(WON, TRUE)]).complete().target_at(self._start)[0]

    def _returning(self, kept: States) -> Coreachable:
        """The ways to win, or to begin another game in one of the `kept` states."""

        def in_this_game(cut: int, target: Target) -> Target:
            return (target[0] & kept, target[1] | self.space.support(kept)) if cut == self._start else target

        if kept not in self._returns:
            self._returns[kept] = Coreachable(
                self._playing_on, [(self._start, kept), (WON, TRUE)], self._invariants, in_this_game
            )
        return self._returns[kept]

    @cached_property
    def _returning_modestly(self) -> Coreachable:
        """With the table's lowest answers, which meet no goal that might end the campaign before its time."""
        asks = (edges for edges in self.context.program.edges_from if edges and edges[0].move)
        higher = {edge for edges in asks for edge in edges[1:] if edge.move and edge.move.kind == "table"}
        graph = PartGraph(self.graph.parts, self._playing_on.without | higher)
        return Coreachable(graph, [(self._start, TRUE), (WON, TRUE)], self._invariants)

    @cached_property
    def _playing_on(self) -> PartGraph:
        """Where players may go on to another game or stop with a win, they go on."""
        stopping = {edge for part in self.graph.leading_to[self._start] for edge in part.exits.get(WON, ())}
        return PartGraph(self.graph.parts, self.graph.without | stopping)

    def _game_for(self, bit: int, kept: States) -> Regression:
        """The ways to set the bit in this game, and then return. A search is put by only if the budget let it be."""
        if (bit, kept) in self._unfinished:
            return self._unfinished.pop((bit, kept))
        game, back = Regression(self.graph, stops={self._start}), self._returning(kept)
        for edge, _, change, _ in self.graph.usable(self._setting[bit]):
            states, bits = back.target_at(edge.target)
            bits |= self.space.layout.mask(edge.guard.slots) | change.reads(bits)
            game.add_goal(edge.source, (self.space.before(edge, states), bits))
        return game

    @cached_property
    def _setting(self) -> dict[int, list[Edge]]:
        """The edges that set each subgoal's bit."""
        space, layout, program = self.space, self.space.layout, self.context.program
        flags = {index for index, slot in enumerate(program.slots) if (slot.low, slot.high, slot.start) == (0, 1, 0)}
        lasting = flags - {slot for slot, value in self.context.flow.effects if value is not ONE}
        tests = (test for claim in program.claims.values() if claim.kind == "arm" for _, test in claim.goals[:1])
        wanted = set[int]()
        for test in dict.fromkeys(test for test in tests if isinstance(test, Term)):
            for slot in sorted(test.slots & lasting - wanted):
                holds, bit = space.condition(test), layout.mask([slot])
                if (space.given(holds, bit, bit) & ~holds).satisfiable():
                    wanted.add(slot)
        setting = defaultdict(list)
        for edges in program.edges_from:
            for edge in edges:
                for slot in {slot for slot, _ in edge.effects} & wanted:
                    setting[layout.offsets[slot]].append(edge)
        return dict(sorted(setting.items()))
