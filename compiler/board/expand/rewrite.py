"""Rewrites a block that the story runs into the core: questions for what the table keeps, variables for the rest."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bookc.compiler.board.expand.builder import Builder
from bookc.compiler.board.expand.causes import cancels
from bookc.compiler.board.expand.guesses import Guesses
from bookc.compiler.board.expand.map_state import MapState
from bookc.compiler.lowering.symbols import TYPE_MISMATCH
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import bare
from bookc.runtime.vocabulary.kinds import effect_row

if TYPE_CHECKING:
    from bookc.compiler.board.expand.story import Story


class Rewriter:
    """For the blocks of one page, or with no `map_state` for those that may run on any."""

    def __init__(self, story: "Story", map_state: MapState | None) -> None:
        self.story, self.draft, self.map_state = story, story.draft, map_state
        self.page = map_state.page.id if map_state else ""
        self.guesses = Guesses(self.draft, story.hidden, self.page, self._story_atom, map_state)

    def block(self, block: m.Block) -> m.Block:
        return tuple(result for statement in block for result in self._statement(statement))

    def asked(
        self, condition: m.Condition, only_if: m.Condition | None = None
    ) -> tuple[list[m.Statement], m.Condition]:
        """The questions that a condition needs, put only if they could matter, and the condition after them."""
        could_hold = Builder(condition.at).all_of([only_if, self.guesses.at_best(condition)])
        rewritten = self.guesses.condition(condition)
        return self.guesses.take(could_hold), rewritten

    def told(self, condition: m.Condition, what: str) -> m.Condition:
        """A border counts as the story last set it, whatever doors have been opened since."""
        guesses = Guesses(self.draft, self.story.hidden, self.page, self._story_atom, None)
        if guesses.needs_the_table(condition):
            message, help = f"{what} can name only what the story keeps", "The table keeps some of this."
            self.story.diagnostics.append(TYPE_MISMATCH.at(condition.at, message, help=help))
        return guesses.at_best(condition)

    def _story_atom(self, atom: m.Condition) -> m.Condition | None:
        if isinstance(atom, m.Phrase) and self.guesses.is_the_storys_border(atom):
            return self.map_state.border_is(atom) if self.map_state else m.AnyOf((), atom.at)
        return self.story.frame.atom(atom)

    def _statement(self, statement: m.Statement) -> list[m.Statement]:
        guesses = self.guesses
        match statement:
            case m.Prose():
                parts = self._parts(statement.parts, statement.at)
                return [*guesses.take(), replace(statement, parts=parts)]
            case m.Note() | m.Picture() if statement.parts:
                label = self._label(statement.parts, statement.at)
                return [*guesses.take(), replace(statement, parts=label)]
            case m.Put() | m.Store():
                return self.change(statement)
            case m.If():
                return self._if(statement)
            case m.Choose():
                last_resorts = self.story.giving_up.options_of(statement)
                offers = [self._option(option, option in last_resorts) for option in statement.options]
                choose = replace(
                    statement, options=tuple(offer for _, offer in offers), otherwise=self._arm(statement.otherwise)
                )
                return [*(ask for asks, _ in offers for ask in asks), choose]
            case m.Test():
                return self._test(statement)
            case m.Roll():
                return [
                    replace(statement, arms=tuple(replace(arm, body=self.block(arm.body)) for arm in statement.arms))
                ]
            case m.Riddle():
                label, asks = self._label(statement.parts, statement.at), guesses.take()
                answers = tuple(replace(arm, body=self.block(arm.body)) for arm in statement.answers)
                return [
                    *asks,
                    replace(statement, answers=answers, otherwise=self._arm(statement.otherwise), parts=label),
                ]
            case m.Each():
                # The story must know whether a `cancel` ran, and so whether there was anyone to run it for.
                asks_the_table, body = statement.asks or cancels(statement.arm.body), self.block(statement.arm.body)
                return [replace(statement, asks=asks_the_table, arm=replace(statement.arm, body=body))]
            case m.Assert():
                return [replace(statement, condition=self.told(statement.condition, "an `assert`"))]
            case m.End():
                label = self._label(statement.parts, statement.at)
                ending = self.story.frame.ending(replace(statement, parts=label))
                return [*guesses.take(), *(replace(s, parts=label) if isinstance(s, m.End) else s for s in ending)]
            case m.Do() if statement.steps:
                return self._said(statement)
            case m.Do():
                return [*self.story.causes.noted(statement), *self._effect(statement)]
        return [statement]

    def _test(self, test: m.Test) -> list[m.Statement]:
        make = Builder(test.at)
        difficulty, asks = self.guesses.value(test.difficulty, test.at), self.guesses.take()
        # What the table said of one roll isn't true of the next.
        forget = () if self.draft.rows_used.isdisjoint(v.rolls.READINGS) else (m.Expire("guess", make.at),)
        passed, failed = (
            arm and replace(arm, body=(*forget, *self.block(arm.body))) for arm in (test.passed, test.failed)
        )
        noted = self.story.causes.noted(m.Do(make.phrase(v.effects.TEST), make.at))
        return [*noted, *asks, replace(test, difficulty=difficulty, passed=passed, failed=failed), *forget]

    def _said(self, said: m.Do) -> list[m.Statement]:
        """The story never enters the steps, so it notes all that any of them may bring about."""
        effects = [each for each in tree.statements(said.steps) if isinstance(each, m.Do)]
        noted = [note for each in effects for note in self.story.causes.noted(each)]
        after = [note for each in effects for note in self._effect(each) if note is not each]
        return [*noted, replace(said, steps=self._steps(said.steps)), *after]

    def _steps(self, steps: m.Block) -> m.Block:
        """A change to what the table keeps is an effect here too, which is where the bots look for one."""
        return tuple(
            self.change(step)[0] if isinstance(step, m.Put | m.Store) else tree.with_bodies(step, self._steps)
            for step in steps
        )

    def _arm(self, arm: m.Arm | None) -> m.Arm | None:
        return arm and replace(arm, body=self.block(arm.body))

    def _label(self, parts: m.LabelParts, at: m.Place) -> m.LabelParts:
        return tuple(part if isinstance(part, str) else m.Show(self.guesses.shown(part.variable, at)) for part in parts)

    def _parts(self, parts: tuple[m.Part, ...], at: m.Place) -> tuple[m.Part, ...]:
        def rewritten(part: m.Part) -> m.Part:
            if isinstance(part, m.Show):
                return m.Show(self.guesses.shown(part.variable, at))
            if isinstance(part, m.Styled):
                return replace(part, parts=self._parts(part.parts, at))
            if isinstance(part, m.Either):
                condition, then = (
                    self.guesses.condition(part.condition),
                    replace(part.then, parts=self._parts(part.then.parts, at)),
                )
                return m.Either(
                    condition,
                    then,
                    part.otherwise and replace(part.otherwise, parts=self._parts(part.otherwise.parts, at)),
                )
            return part

        return tuple(map(rewritten, parts))

    def _if(self, statement: m.If) -> list[m.Statement]:
        make, asks, branches = Builder(statement.at), list[m.Statement](), list[m.Branch]()
        for branch in statement.branches:
            needed = self.guesses.needs_the_table(branch.condition)
            earlier = make.all_of(make.negation(above.condition) for above in branches) if needed else None
            more, condition = self.asked(branch.condition, earlier)
            asks += more
            branches.append(m.Branch(condition, self.block(branch.body), branch.at))
        return [*asks, m.If(tuple(branches), self._arm(statement.otherwise), statement.at)]

    def _option(self, option: m.Offer, last_resort: bool) -> tuple[list[m.Statement], m.Offer]:
        make, condition, body, cost = Builder(option.at), option.condition, option.body, option.cost
        if cost and cost.variable in self.draft.table_keeps:
            condition = make.all_of([condition, self.payable(cost, make)])
            body, cost = (m.Store("lower", cost.variable, m.Number(cost.amount), option.at), *body), None
        asks, condition = self.asked(condition) if condition else ([], None)
        parts = self._label(option.parts, option.at)
        asks += self.guesses.take(condition)
        return asks, replace(
            option, cost=cost, condition=condition, body=self.block(body), last_resort=last_resort, parts=parts
        )

    def payable(self, cost: m.Cost, make: Builder) -> m.Condition:
        counter = self.story.variables[cost.variable]
        assert isinstance(counter, m.Counter)
        return make.compare(cost.variable, ">=", counter.low + cost.amount)

    def change(self, statement: m.Put | m.Store) -> list[m.Statement]:
        if statement.variable in self.draft.table_keeps:
            verb = statement.verb if isinstance(statement, m.Store) else "clear" if statement.value is False else "set"
            value = None if isinstance(statement.value, bool) else statement.value
            id = statement.variable
            name = id if "." in id or "/" in id else bare(id)
            return [Builder(statement.at).direct(v.directions.CHANGE, verb=verb, variable=name, value=value)]
        if isinstance(statement, m.Put):
            return [statement]
        stored = replace(statement, value=self.guesses.value(statement.value, statement.at))
        return [*self.guesses.take(), *self.story.frame.store(stored)]

    def _effect(self, statement: m.Do) -> list[m.Statement]:
        effect, story = statement.effect, self.story
        thing = effect.name("thing") or effect.name("discovery")
        if thing in story.variables and thing not in self.draft.table_keeps:
            return self._have(statement, story.variables[thing], gaining=not effect_row(effect).takes_away)
        return effect_row(effect).lower(statement, self)

    def by_the_frame(self, statement: m.Do) -> list[m.Statement]:
        return self.story.frame.effect(statement)

    def begin_encounter(self, statement: m.Do) -> list[m.Statement]:
        return self.story.encounters.begin(statement)

    def provoke(self, statement: m.Do) -> list[m.Statement]:
        return [self.story.encounters.provoke(statement)]

    def _have(self, statement: m.Do, variable: m.Variable, gaining: bool) -> list[m.Statement]:
        make, amount = Builder(statement.at), statement.effect.get("amount") or m.Number(1)
        if isinstance(variable, m.Counter):
            assert isinstance(amount, m.Value)
            changed = self.change(m.Store("raise" if gaining else "lower", variable.id, amount, statement.at))
            # The direction follows any question about its amount, as it makes the story forget the answer.
            store = next(index for index, each in enumerate(changed) if not isinstance(each, m.Ask)) + 1
            return [*changed[:store], statement, *changed[store:]]
        raised = self.story.raise_event(f"{'gain' if gaining else 'lose'} {variable.id}", make)
        had = m.Has(variable.id, make.at)
        news = [make.when(make.negation(had) if gaining else had, *raised)] if raised else []
        return [*news, m.Put(variable.id, gaining, statement.at), statement]
