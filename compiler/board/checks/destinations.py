"""Page changes that an earlier trigger always gets ahead of."""

from collections import defaultdict
from collections.abc import Iterator
from typing import get_args

from bookc.compiler.board.analysis.bodies import is_a_turn, sure_turns
from bookc.compiler.board.analysis.survey import Survey
from bookc.compiler.board.draft import event_of, named
from bookc.dsl.diagnostic import Code, Diagnostic, Location, label
from bookc.runtime import vocabulary as v
from bookc.runtime.messages.spelling import spell
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.row import Row
from bookc.runtime.text import bare, fold

SECOND_DESTINATION = Code(
    "second-destination",
    "warning",
    meaning="""
        On a map, `turn to` only records where the party will go, and the first recorded wins. Whenever this trigger
        fires, an earlier one has recorded another page, so players read of one place and go to the other.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          map
            | a b
            space a floor: start
            space b shelf
          entry start
          on reach shelf: turn to cellar
          on reach shelf: turn to loft
          on threat: turn to loft
        page cellar
          entry start: end loss
        page loft
          entry start: end win
    """,
    fix="Give the first an `if`, move one to another space, or join them with a `choose`.",
)
_LIFETIMES: tuple[m.Lifetime, ...] = get_args(m.Lifetime)
_AFTER_REACHING = (
    v.events.OBJECTIVE,
    v.events.INSIGHT,
    v.events.INNER_CHILD,
    v.events.EXIT,
    v.events.ACTION,
    v.events.TASK,
)


def second_destinations(survey: Survey) -> Iterator[Diagnostic]:
    draft = survey.draft
    for page, _ in survey.map_pages:
        yield from _overridden(survey, page.triggers, draft.triggers_on(page))
    in_order = [[trigger for _, trigger in draft.triggers], *draft.encounter_triggers.values()]
    for triggers in (*in_order, *(list(card.triggers) for card in draft.cards.values())):
        yield from _overridden(survey, triggers, triggers)


def _overridden(survey: Survey, leading: list[m.Trigger], triggers: list[m.Trigger]) -> Iterator[Diagnostic]:
    """`leading` are the first of the `triggers`: those that listen whenever any of them does."""
    order = {trigger: index for index, trigger in enumerate(triggers)}
    turning: dict[tuple[Row, str], list[tuple[m.Trigger, list[m.Statement]]]] = defaultdict(list)
    for trigger in leading:
        is_sure = not trigger.header.get("optional") and not trigger.header.get("paid")
        if is_sure and (turns := sure_turns(survey, trigger.body)):
            turning[event_of(trigger).row, event_of(trigger).name("space")].append((trigger, turns))
    for second in triggers if turning else ():
        event = event_of(second)
        rivals = [each for each in turning[event.row, event.name("space")] if _runs_ahead(each[0], second, order)]
        if event.row in _AFTER_REACHING:
            reached = turning[v.events.REACH, event.name("space") or named(event.get("at"))]
            rivals += [each for each in reached if _fires_each_visit(each[0]) and not each[0].header.get("if")]
        for first, turns in rivals[:1]:
            recorded = set(map(_destination, turns))
            for lost in filter(is_a_turn, tree.statements(second.body)):
                if _destination(lost) not in recorded:
                    yield SECOND_DESTINATION.at(
                        lost.at,
                        f"this never takes the party to {_destination(lost)}: another page is always recorded first",
                        related=(label(first.at, f"this fires first, and turns to {_destination(turns[0])}"),),
                        help=SECOND_DESTINATION.fix,
                        covers=(Location(*lost.at),),
                    )
                    break


def _destination(turn: m.Statement) -> str:
    if isinstance(turn, m.Link):
        page, _, entry = turn.entry.rpartition(".")
        return f"`{bare(page).removeprefix('@')}{'' if entry == 'start' else f'.{bare(entry)}'}`"
    return "the travel map" if isinstance(turn, m.Do) and turn.effect.row == v.effects.TRAVEL else "the game's end"


def _runs_ahead(first: m.Trigger, second: m.Trigger, order: dict[m.Trigger, int]) -> bool:
    """Whether it has fired in this visit whenever the second does."""
    if (not first.header.get("before"), order[first]) >= (not second.header.get("before"), order[second]):
        return False
    wider, narrower = _particulars(first), _particulars(second)
    if not wider <= narrower or _condition(first) not in ("", _condition(second)):
        return False
    if _fires_each_visit(first):
        return True
    # It is spent for longer, so the second must be spent along with it.
    together = wider == narrower and _condition(first) == _condition(second)
    together = together and not second.header.get("optional") and not second.header.get("paid")
    return together and _LIFETIMES.index(second.per or "guess") >= _LIFETIMES.index(first.per or "guess")


def _fires_each_visit(trigger: m.Trigger) -> bool:
    return trigger.per in (None, "turn", "visit")


def _particulars(trigger: m.Trigger) -> set[tuple[str, object]]:
    values = ((argument.name, argument.value) for argument in event_of(trigger).arguments)
    return {
        (
            slot,
            fold(value.text) if isinstance(value, m.Phrase) else value.value if isinstance(value, m.Number) else value,
        )
        for slot, value in values
    }


def _condition(trigger: m.Trigger) -> str:
    return fold(spell(condition)) if isinstance(condition := trigger.header.get("if"), m.Condition) else ""
