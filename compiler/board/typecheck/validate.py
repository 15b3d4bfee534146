"""Type errors that show only in the whole draft: who may change what, and what a trigger or a card must have."""

from collections.abc import Iterable, Iterator

from bookc.compiler.board.draft import (
    Draft,
    DraftPage,
    event_of,
    is_story_card,
    label_of,
    named,
    runs_mid_test,
)
from bookc.compiler.board.typecheck import hands, items, rolls
from bookc.compiler.board.typecheck.builtins import MOST_TABLE_VALUES
from bookc.compiler.board.typecheck.phrases import Phrases
from bookc.compiler.lowering.symbols import DUPLICATE_NAME, TYPE_MISMATCH, UNKNOWN_NAME
from bookc.dsl.diagnostic import Diagnostic, label
from bookc.dsl.wording import nearest
from bookc.runtime import limits
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import bare, fold
from bookc.runtime.vocabulary.kinds import Site, effect_row

_WRITABLE_BUILTINS = ("insight", "clue", "allowance")
_NEEDS = {"comazone": (v.properties.START,), "mission": (v.properties.RANK,)}
_ON_CARDS_ONLY = "Pages, the header, comazones, missions, discoveries and quest items can."
_MID_TEST = "this trigger runs in the middle of a test, so it can't change the story"
_AFTER_THE_TEST = "Move that to `on test`, which runs afterwards and can read the roll too."
_IN_A_DRAW = (v.events.DRAW, v.events.CLARITY_ROLL)
_MID_DRAW = (
    "this trigger runs in the middle of a draw, so it can't change the story",
    "Set a flag here, and test it in `on turn end`.",
)


def validate(draft: Draft, phrases: Phrases) -> Iterator[Diagnostic]:
    """Also settles which variables the table keeps."""
    for card in draft.cards.values():
        yield from _card(draft, card)
        if not is_story_card(card):
            message = f"players read this {card.kind} card themselves, so it can't change the story"
            run = (card.kind == "encounter", tree.triggers_of(card), tree.blocks_of(card))
            yield from (
                TYPE_MISMATCH.at(at, message, help=_ON_CARDS_ONLY) for at in _to_the_table(draft, phrases, *run)
            )
    for trigger in filter(runs_mid_test, draft.story_triggers()):
        message, help = _MID_DRAW if event_of(trigger).row in _IN_A_DRAW else (_MID_TEST, _AFTER_THE_TEST)
        for at in _to_the_table(draft, phrases, False, [trigger], [trigger.body]):
            yield TYPE_MISMATCH.at(at, message, help=help)
        if (paid := trigger.header.name("paid")) in {each.id for each in draft.variables}.difference(draft.table_keeps):
            yield TYPE_MISMATCH.at(trigger.at, f"{message} by costing `{bare(paid)}`", help=help)
    yield from rolls.misuses(draft)
    yield from items.misuses(draft)
    yield from hands.misuses(draft)
    for variable in draft.variables:
        if variable.id in draft.table_keeps and isinstance(variable, m.Counter):
            yield from _table_counter(variable)
    for page in draft.pages:
        yield from _page(draft, page)
    blocks = [entry.body for entry in draft.shared] + [trigger.body for _, trigger in draft.triggers]
    blocks += [block for card in draft.cards.values() for block in tree.blocks_of(card)]
    yield from _effects(draft.statements(blocks), Site())
    blocks += [routine.body for page in draft.pages for routine in page.entries]
    blocks += [trigger.body for page in draft.pages for trigger in page.triggers]
    yield from _changes_to_builtins(draft, blocks)
    yield from _locations(draft)


def _effects(statements: Iterable[m.Statement], site: Site) -> Iterator[Diagnostic]:
    for effect in (statement.effect for statement in statements if isinstance(statement, m.Do)):
        for misuse in effect_row(effect).check(effect, site):
            meant = nearest(misuse.unknown, misuse.known)
            code = UNKNOWN_NAME if misuse.unknown else TYPE_MISMATCH
            yield code.at(effect.at, misuse.message, help=f"Did you mean `{meant}`?" if meant else "")


def _table_counter(counter: m.Counter) -> Iterator[Diagnostic]:
    if counter.high - counter.low > MOST_TABLE_VALUES:
        yield TYPE_MISMATCH.at(counter.at, f"the table keeps this counter, so it may span at most {MOST_TABLE_VALUES}")
    elif counter.low <= -limits.NUMBER:
        # The number below its range stands for a question not yet asked.
        yield TYPE_MISMATCH.at(counter.at, f"the table keeps this counter, so it must stay above {-limits.NUMBER:,}")


def _changes_to_builtins(draft: Draft, blocks: list[m.Block]) -> Iterator[Diagnostic]:
    fixed = {each.id for name, each in draft.builtins.items() if name not in _WRITABLE_BUILTINS}.difference(
        draft.table_keeps
    )
    for statement in draft.statements(blocks):
        name = (
            statement.effect.name("thing")
            if isinstance(statement, m.Do)
            else statement.variable
            if isinstance(statement, m.Put | m.Store)
            else ""
        )
        if name in fixed:
            yield TYPE_MISMATCH.at(statement.at, f"the rules keep `{name}`, and a book can't change it")


def _card(draft: Draft, card: m.Card) -> Iterator[Diagnostic]:
    for property in _NEEDS.get(card.kind, ()):
        if card.its(property) is None:
            said = "`main` or `side`" if property is v.properties.RANK else "where it starts, as in `start foyer`"
            yield TYPE_MISMATCH.at(card.at, f"the {card.kind} `{bare(card.id)}` must say {said}")
    for goal in card.having(v.properties.GOAL):
        if (goal.phrase.get("if") is None) == (card.kind == "character"):
            yield TYPE_MISMATCH.at(goal.phrase.at, "a character's goal needs an `if`, and no other goal takes one")
    for feature in card.having(v.properties.CLUE) + card.having(v.properties.ENDING):
        for statement in feature.body:
            if not isinstance(statement, m.Prose | m.Note | m.Picture | m.Cue):
                yield TYPE_MISMATCH.at(statement.at, "a clue or an ending holds only prose, notes, pictures and cues")
    if card.kind == "comazone" and (demon := card.its(v.properties.DEMON)):
        first = next(
            zone
            for zone in draft.of_kind("comazone")
            if (its := zone.its(v.properties.DEMON)) and its.name("demon") == demon.name("demon")
        )
        if first is not card:
            yield DUPLICATE_NAME.at(
                demon.at, "another comazone has this demon already", related=(label(first.at, "this one"),)
            )


def _to_the_table(
    draft: Draft, phrases: Phrases, is_an_encounter: bool, triggers: Iterable[m.Trigger], blocks: list[m.Block]
) -> Iterator[m.Place]:
    """For what the table runs: gives it the variables that change, and yields whatever only the story could do."""
    counters = {each.id for each in draft.variables if isinstance(each, m.Counter) and not each.at.made}
    builtins = {variable.id for variable in draft.builtins.values()}.difference(draft.table_keeps)
    draft.table_keeps |= {paid: None for trigger in triggers if (paid := trigger.header.name("paid")) in counters}
    for statement in (statement for block in blocks for statement in tree.statements(block)):
        refused = isinstance(statement, m.Link | m.End | m.Assert)
        if isinstance(statement, m.Put | m.Store):
            refused = statement.variable in builtins
            draft.table_keeps |= {} if refused else {statement.variable: None}
        elif isinstance(statement, m.Choose):
            draft.table_keeps |= {
                o.cost.variable: None for o in statement.options if o.cost and o.cost.variable in counters
            }
        elif isinstance(statement, m.Do) and statement.effect.name("thing") in counters:
            draft.table_keeps[statement.effect.name("thing")] = None
        elif isinstance(statement, m.Do):
            sets_itself_up = is_an_encounter and statement.effect.row in (
                v.effects.ENCOUNTER,
                v.effects.ENCOUNTER_HUNT,
            )
            refused = statement in draft.encounter_triggers or (
                phrases.changes_the_story(statement.effect) and not sets_itself_up
            )
        if refused:
            yield statement.at


def _page(draft: Draft, page: DraftPage) -> Iterator[Diagnostic]:
    triggers = draft.triggers_on(page)
    for trigger in triggers if page.map is None else ():
        event = event_of(trigger)
        subject = draft.cards.get(named(event.get("whom")))
        if event.row != v.events.ACTION and not (
            event.row in (v.events.GAIN, v.events.LOSE) and subject and is_story_card(subject)
        ):
            yield TYPE_MISMATCH.at(trigger.at, "this can happen only on a map, and this page has none")
    tasks = {event_of(trigger).name("task") for trigger in triggers if event_of(trigger).row == v.events.TASK}
    yield from _effects(draft.effects_on(page), Site(True, page.map, tasks))
    events = {label_of(trigger): trigger for trigger in triggers if event_of(trigger).row != v.events.ACTION}
    for trigger in triggers:
        if event_of(trigger).row == v.events.ACTION and fold(label_of(trigger)) in {
            *events,
            "turn end",
            "cleared",
            "totem",
            "failure",
        }:
            yield DUPLICATE_NAME.at(
                trigger.at, "this action's label reads like an event that players can report here", help="Reword it."
            )


def _locations(draft: Draft) -> Iterator[Diagnostic]:
    first: dict[str, m.Space] = {}
    for travel in draft.travel:
        if sum("start" in space.markers for space in travel.spaces) != 1:
            yield TYPE_MISMATCH.at(travel.at, "a travel map has exactly one `start` space")
        for space in travel.spaces:
            if first.setdefault(space.id, space) is not space:
                related = (label(first[space.id].at, "the other is here"),)
                yield DUPLICATE_NAME.at(space.at, "this page is on another travel map already", related=related)
