"""The story's triggers that the table runs: those in the middle of a test, and other `before`s during a body.

The story can hear of nothing until its own body ends, so the table runs those that leave the story as it is.
"""

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import costs
from bookc.runtime.table.scripting import effects, reporting, scripts
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.context import Context, Happening
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.vocabulary.chains import changes_the_story, is_mid_test


def interrupt(table: AnyTable, offer: m.Offer, happening: Happening) -> Play[None]:
    context, is_the_tables = Context(happening=happening), is_mid_test(happening.event, True)
    for condition, scene in reporting.triggers_in(offer) if evaluate.holds(table, offer.condition, context) else ():
        body, context.attempt, context.shown = scene.arm.body, None, None
        if (not is_the_tables and changes_the_story(body)) or not evaluate.holds(table, condition, context):
            continue
        if body and isinstance(first := body[0], m.Do) and first.effect.row == v.directions.OFFER:
            if not costs.can_pay(table, groups.hero_concerned(table, context) or table.active, first.effect, context):
                continue
            effects.announce(table, first.effect, context)
            body = body[1:]
        table.story.note(scene)
        table.reported += [offer] * is_the_tables
        yield from scripts.run(table, body, context)
