"""Runs the blocks of ordinary cards, which the story knows nothing of."""

from collections.abc import Iterator
from dataclasses import replace

from bookc.runtime import vocabulary as v
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model.tree import AnyArm
from bookc.runtime.story.steps import event_of
from bookc.runtime.table.scripting import effects
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.context import Context, Happening, SkillTest
from bookc.runtime.table.state.decisions import Decision, Option, Play
from bookc.runtime.table.state.pieces import Foe, Hero, Piece
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.text import spoken, squeeze


def run(table: AnyTable, block: m.Block, context: Context, effects_only: bool = False) -> Play[bool]:
    """Whether the block ran to its end, and met no `stop`."""
    for statement in block:
        if isinstance(statement, m.Do):
            yield from effects.apply(table, statement.effect, context)
            if statement.steps and not (yield from run(table, statement.steps, context)):
                return False
        elif isinstance(statement, m.Each):
            for piece in (yield from chosen_by(table, statement, context)):
                table.count_step(statement.at)
                inner = replace(context, picked=context.picked | {statement.over.name("name"): piece})
                if not (yield from run(table, statement.arm.body, inner, effects_only)):
                    return False
                context.shown = inner.shown
        elif isinstance(statement, m.Stop):
            return False
        elif not effects_only:
            arm = yield from _execute(table, statement, context)
            if arm and not (yield from run(table, arm.body, context)):
                return False
    return True


def chosen_by(table: AnyTable, each: m.Each, context: Context) -> Play[list[Piece]]:
    over = each.over
    pieces = groups.select(table, over.phrases("group")[0], context)
    if over.row == v.effects.EACH or not pieces:
        return pieces
    if over.get("random"):
        return [pieces[table.pick("pick", pieces)]]
    name, actor = spoken(over.name("name")), groups.actor(table, context)
    choices = [(table.option_for(piece, "pick"), piece) for piece in pieces]
    about = Option(name, "harm" if isinstance(actor, Foe) else "pick", card=context.this.card if context.this else None)
    return [(yield from table.ask("pick", f"Pick the {name}.", choices, actor, about))]


def take_test(table: AnyTable, test: m.Test, context: Context) -> Play[bool]:
    context.shown = None
    takers = groups.select(table, test.by, context) if test.by else [groups.hero_concerned(table, context)]
    heroes = [taker for taker in takers if isinstance(taker, Hero)]
    if not heroes:
        context.attempt = None
        return False
    hero = yield from table.ask("taker", "Who takes the test?", [(table.option_for(each), each) for each in heroes])
    difficulty = evaluate.number(table, test.difficulty, context)
    cause = Happening(v.events.TEST.name)
    trial = SkillTest(test.attribute, difficulty, "the test", test.key, "", test.opposed, compulsory=True, cause=cause)
    passed = yield from table.take_test(hero, trial)
    context.attempt = cause.attempt
    return passed


def roll(table: AnyTable, statement: m.Roll) -> int:
    faces = tuple(table.roll("story roll", statement.sides) for _ in range(statement.dice))
    if not statement.secret:
        table.events.append(e.Rolled(faces, sum(faces)))
    return sum(faces)


def _execute(table: AnyTable, statement: m.Statement, context: Context) -> Play[AnyArm | None]:
    """The arm that the statement leads into, if any."""
    match statement:
        case m.Prose():
            evaluate.read_aloud(table, statement, context)
        case m.Put():
            evaluate.write(table, statement.variable, statement.value, context)
        case m.Store():
            amount = evaluate.number(table, statement.value, context)
            evaluate.change(table, statement.verb, statement.variable, amount, context)
        case m.If():
            holding = (branch for branch in statement.branches if evaluate.holds(table, branch.condition, context))
            return next(holding, statement.otherwise)
        case m.Choose():
            return (yield from _choose(table, statement, context))
        case m.Test():
            return statement.passed if (yield from take_test(table, statement, context)) else statement.failed
        case m.Roll():
            total = roll(table, statement)
            return next(arm for arm in statement.arms if arm.low <= total <= arm.high)
        case m.Riddle():
            prompt = evaluate.filled(table, statement.parts, context) or statement.prompt
            said = squeeze((yield from table.put(Decision("riddle", statement.key, prompt, ()))))
            return next((arm for arm in statement.answers if squeeze(arm.text) == said), statement.otherwise)
        case m.Note() | m.Picture():
            table.events.append(event_of(statement, evaluate.filled(table, statement.parts, context)))
        case m.Cue():
            table.events.append(e.Signal(statement.name))
    return None


def _choose(table: AnyTable, choose: m.Choose, context: Context) -> Play[AnyArm | None]:
    choices = list(_offered(table, choose, context))
    if not choices:
        return choose.otherwise
    offer = yield from table.ask("choose", "", choices, groups.actor(table, context), always=True)
    if offer.cost:
        evaluate.change(table, "lower", offer.cost.variable, offer.cost.amount, context)
    if offer.once:
        table.state.spent[evaluate.of_this_copy(offer.once.key, offer.once.per, context)] = offer.once.per
    return offer


def _offered(table: AnyTable, choose: m.Choose, context: Context) -> Iterator[tuple[Option, m.Offer]]:
    for offer in choose.options:
        if offer.once and evaluate.of_this_copy(offer.once.key, offer.once.per, context) in table.state.spent:
            continue
        if offer.cost:
            counter = table.index.variables[offer.cost.variable]
            assert isinstance(counter, m.Counter)
            if int(evaluate.read(table, counter.id, context)) - offer.cost.amount < counter.low:
                continue
        if evaluate.holds(table, offer.condition, context):
            yield option_of(table, offer, evaluate.filled(table, offer.parts, context)), offer


def option_of(table: AnyTable, offer: m.Offer, shown: str) -> Option:
    cost = offer.cost
    note = f"costs {cost.amount} {table.index.title_of(cost.variable)}" if cost else ""
    return Option(offer.label, "choose", note=note, shown=shown)
