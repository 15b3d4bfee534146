"""Faults that a playthrough runs into, each with that playthrough."""

from collections.abc import Iterator

from bookc.compiler.checks import stuck
from bookc.compiler.checks.usage import Usage
from bookc.compiler.demands import Demands
from bookc.compiler.proof.explain import replay
from bookc.compiler.proof.explain.codes import BROKEN_ASSERT, BROKEN_PROMISE, MISSABLE_GOAL, TABLE_DEPENDENT
from bookc.compiler.proof.explain.shortest_witness import Witnesses, moves_of
from bookc.compiler.proof.explain.softlock_causes import UNEXPLAINED, LossCause, LossCauses
from bookc.compiler.proof.explain.table_dependence import softened
from bookc.compiler.proof.liveness.live_states import LiveStates, MaybeLive
from bookc.compiler.proof.model.program import Claim, MoveLabel, Trace
from bookc.compiler.proof.prover import Prover
from bookc.dsl.diagnostic import Diagnostic, Label, label
from bookc.dsl.wording import listing
from bookc.runtime.model import book as m
from bookc.runtime.model import tree

_SHARE = 0.1
_ONE_EXPLANATION = 0.005
_QUESTIONS = {"dead-end": "play can stop here", "assert": "this `assert` holds", "never": "this promise is kept"}


def walkthrough_lines(moves: list[MoveLabel]) -> tuple[str, ...]:
    from bookc.runtime.story.moves import move_line  # As in replay.py.

    return tuple(move_line(move.kind, move.answer, move.about) for move in moves)


class Faults:
    def __init__(self, proof: Prover, usage: Usage, demands: Demands, guesses: list[Claim] | None) -> None:
        self.demands, self.guesses = demands, guesses
        self.proof, self.book, self.layout = proof, proof.book, proof.context.layout
        self.witnesses, self.losses = Witnesses(proof.context), LossCauses(proof, usage)
        self.diagnostics: list[Diagnostic] = []
        self.undecided: list[Label] = []
        self.only_ways_on: dict[Diagnostic, str | int] = {}
        self._page_of = {routine: page for routine, page in tree.routines(self.book) if page}
        self._start = self.book.entry_by_id[self.book.start]
        proof.budget.doing = "finding the shortest way to each fault"
        with proof.budget.extra(_SHARE):
            self.diagnostics += self._all()

    def _all(self) -> Iterator[Diagnostic]:
        proof, origin = self.proof, self.proof.context.playthroughs.origin
        for claim in proof.claims("dead-end", "assert", "never"):
            about = claim.about
            assert isinstance(about, m.Choose | m.Entry | m.Offer | m.Assert | m.Promise)
            question = _QUESTIONS[claim.kind]
            if found := self._confirmed(claim, label(about.at, f"whether {question}")):
                yield softened(proof, claim, moves_of(found[0]), self._fault(about, *found))
        if proof.soft_locks is None:
            scarce = self.losses.scarce_changes()
            reason = f", as players may be left with no way to {listing(scarce, 'or')}" if scarce else ""
            self.undecided.append(label(self._start.at, f"whether the book can always be finished{reason}"))
            yield from self._soft_locks(proof.certain.claims, None)
        elif proof.cannot_finish:
            yield stuck.SOFT_LOCK.at(
                self._start.at, stuck.NO_WAY_FROM_START, help="Add a way to an ending.", witness=()
            )
        elif proof.finishing:
            found_so = {claim.about: claim for claim in proof.certain.claims}
            claims = [found_so.get(claim.about, claim) if claim.is_open else claim for claim in proof.soft_locks]
            yield from self._soft_locks(claims, proof.finishing)
        for promise in self.book.promises:
            if promise.never is None:
                claim = proof.unwinnable or Claim("winnable", None)
                if claim.shown_by is origin and not claim.goals:
                    message, help = "no playthrough wins this book", "Add a way to an `end win`."
                    yield BROKEN_PROMISE.at(promise.at, message, related=self._wins(), help=help, witness=())
                elif found := self._confirmed(claim, label(promise.at, "whether the book can always be won")):
                    yield softened(proof, claim, moves_of(found[0]), self._unwinnable(promise.at, claim, *found))
        if self.demands.winnable_while and self.demands.at:
            yield from self._missable_goal(self.demands.at)
        yield from self._only_ways_out()

    def _wins(self) -> tuple[Label, ...]:
        statements = (each for routine, _ in tree.routines(self.book) for each in tree.statements(routine.body))
        wins = (each.at for each in statements if isinstance(each, m.End) and each.result == "win" and not each.at.made)
        return tuple(label(at, "play never comes to this") for at in list(dict.fromkeys(wins))[:3])

    def _missable_goal(self, header: m.Place) -> Iterator[Diagnostic]:
        claim = self.proof.goals_missed or Claim("winnable", None)
        if claim.shown_by and not claim.goals:
            help = "Check that enough characters' goals can be met, and that games finish with `end game`."
            yield MISSABLE_GOAL.at(header, "this campaign can never be won", help=help, witness=())
        elif found := self._confirmed(claim, label(header, "whether the campaign can always be won")):
            broken = self._unwinnable(header, claim, *found)
            (at, turning_point), *related = broken.related
            message = "after this, the campaign's goals can never be met"
            fault = MISSABLE_GOAL.at(
                at, message, label=turning_point, related=tuple(related), help=MISSABLE_GOAL.fix, witness=found[1]
            )
            yield softened(self.proof, claim, moves_of(found[0]), fault)

    def _only_ways_out(self) -> Iterator[Diagnostic]:
        if self.guesses is None:
            self.undecided.append(label(self._start.at, "whether any way on rests on the table"))
        said = {
            claim.about.at
            for claim in self.proof.soft_locks or ()
            if claim.shown_by and isinstance(claim.about, MoveLabel)
        }
        for claim in self.guesses or ():
            move = claim.about
            assert isinstance(move, MoveLabel)
            if move.at not in said and (
                found := self._confirmed(claim, label(move.at, "whether the way on rests on this"))
            ):
                said.add(move.at)
                message = f"the only way on needs `{move.about}` to be something other than {move.answer}"
                warning = TABLE_DEPENDENT.at(move.at, message, help=TABLE_DEPENDENT.fix, witness=found[1][:-1])
                self.only_ways_on[warning] = move.answer
                yield warning

    def _confirmed(self, claim: Claim, question: Label) -> tuple[Trace, tuple[str, ...]] | None:
        """The best playthrough that shows the claim, and its moves, once the interpreter has agreed."""
        if claim.shown_by:
            trace = self.witnesses.best(claim)
            if isinstance(claim.about, MoveLabel):
                edges = self.proof.context.program.edges_from[trace.point]
                trace = self.layout.extended(trace, next(edge for edge in edges if edge.move == claim.about))
            if replay.confirms(self.book, claim, moves := moves_of(trace)):
                return trace, walkthrough_lines(moves)
        if not claim.refuted:
            self.undecided.append(question)
        return None

    def _fault(
        self, about: m.Choose | tree.Routine | m.Assert | m.Promise, trace: Trace, witness: tuple[str, ...]
    ) -> Diagnostic:
        if isinstance(about, m.Choose):
            return stuck.DEAD_END.at(
                about.at,
                "play can come to this `choose` with no option left to offer",
                related=tuple(label(option.at, self._why_not(option, trace)) for option in about.options[:4]),
                help="Add an `otherwise`, or an option that is always offered.",
                witness=witness,
            )
        if isinstance(about, m.Assert):
            message, facts = "play can come here when this `assert` is false", self._facts(about.condition, trace)
            return BROKEN_ASSERT.at(about.at, message, label=facts, help=BROKEN_ASSERT.fix, witness=witness)
        if isinstance(about, m.Promise):
            message, facts = "a playthrough breaks this promise", self._facts(about.never, trace)
            return BROKEN_PROMISE.at(about.at, message, label=facts, help=BROKEN_PROMISE.fix, witness=witness)
        return stuck.ran_out(about, self._page_of[about], witness)

    def _why_not(self, option: m.Offer, trace: Trace) -> str:
        translator = self.proof.translator
        if option.once and self.layout.read(trace.state, translator.marks[option.once.key]):
            return "already used"
        if option.cost and not self.proof.context.holds(translator.payable(option.cost), trace.state):
            return "can't be paid for"
        return self._facts(option.condition, trace) or "its condition is false"

    def _facts(self, condition: m.Condition | None, trace: Trace) -> str:
        if condition is None:
            return ""
        translator = self.proof.translator
        slots = [translator.variables[name] for name in tree.variables_in(condition)]
        slots += [translator.seen[atom.entry] for atom in tree.atoms(condition) if isinstance(atom, m.Seen)]
        return listing([self.losses.fact(slot, self.layout.read(trace.state, slot)) for slot in dict.fromkeys(slots)])

    def _soft_locks(self, claims: list[Claim], finishing: LiveStates | None) -> Iterator[Diagnostic]:
        for claim in claims:
            move = claim.about
            assert isinstance(move, MoveLabel)
            if found := self._confirmed(claim, label(move.at, "whether the book can always be finished after this")):
                shortfall = self.proof.certain.shortfalls.get(claim)
                loss = self.losses.for_want_of(shortfall, found[0]) if shortfall else self._loss(found[0], finishing)
                answer = self._naming(move)
                which = f"after {answer}, {loss.fact}" if loss.fact else "" if answer == "this" else f"after {answer}"
                fault = stuck.SOFT_LOCK.at(
                    move.at, stuck.NO_RETURN, label=which, related=loss.related, help=loss.help, witness=found[1]
                )
                yield softened(self.proof, claim, moves_of(found[0]), fault)

    def _unwinnable(self, at: m.Place, claim: Claim, trace: Trace, witness: tuple[str, ...]) -> Diagnostic:
        winning = claim.about
        assert isinstance(winning, MaybeLive)
        moves = [step for step in trace.steps() if step.edge and step.edge.move]
        # The turning point is the last move, unless play may wait in a dead state before it matters.
        crossed = moves[-1]
        with self.proof.budget.at_most(_ONE_EXPLANATION):
            crossed = next((step for step in moves if not winning.hold(step.point, step.state)), crossed)
        assert crossed.edge and crossed.edge.move
        loss = self._loss(crossed, winning)
        how = f"{loss.fact}, and " if loss.fact else ""
        turning_point = label(
            crossed.edge.move.at, f"after {self._naming(crossed.edge.move)}, {how}the book can't be won"
        )
        message, related = "play can go on when the book can no longer be won", (turning_point, *loss.related)
        return BROKEN_PROMISE.at(at, message, related=related, help=loss.help, witness=witness)

    def _naming(self, move: MoveLabel) -> str:
        """An answer with no arm of its own stands on its statement, which doesn't show which answer is meant."""
        if move.kind not in ("test", "riddle") or move.at in self.losses.arm_at:
            return "this"
        return "a wrong answer" if move.kind == "riddle" else f"a `{move.answer}`"

    def _loss(self, crossed: Trace, live: MaybeLive | None) -> LossCause:
        # Sets that are too large might offer a repair that is none.
        if isinstance(live, LiveStates) and live.exact:
            with self.proof.budget.at_most(_ONE_EXPLANATION):
                return self.losses.after(crossed, live)
        return UNEXPLAINED
