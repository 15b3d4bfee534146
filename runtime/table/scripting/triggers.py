"""Events, and the queue of triggers that they make due."""

from collections.abc import Iterator
from functools import partial

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.story.steps import Scene
from bookc.runtime.table.rules import costs
from bookc.runtime.table.scripting import interrupts, reporting, scripts
from bookc.runtime.table.state import evaluate, groups, modifiers
from bookc.runtime.table.state.book_index import CardTrigger, heard_as
from bookc.runtime.table.state.context import ActiveScript, Context, Happening
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.occurrences import Due, Occurrence
from bookc.runtime.table.state.pieces import Figure, Foe, Held, Hero, Other, Token
from bookc.runtime.table.state.table import AnyTable, GoesRound
from bookc.runtime.vocabulary.chains import TURN_END, covered_id, is_mid_test
from bookc.runtime.vocabulary.markers import STORY_TOKENS

_ITS_OWN = ("move", "act", "attack", "hit", "search", "scavenge", "communicate")
_MOST_NESTED = 16
"""`before` triggers that have interrupted one another. Each holds a stretch of Python's stack."""


def happen(table: AnyTable, happening: Happening, *also: ActiveScript) -> Occurrence:
    occurrence = Occurrence(happening)
    due = list(_listening(table, occurrence, False, also))
    table.count_step(table.story.page.at, len(due))
    table.due += due
    return occurrence


def allowed(table: AnyTable, happening: Happening, *also: ActiveScript) -> Play[bool]:
    for trigger in list(_listening(table, Occurrence(happening), True, also)):
        yield from trigger()
        if happening.cancelled:
            return False
    return True


def _listening(table: AnyTable, occurrence: Occurrence, before: bool, also: tuple[ActiveScript, ...]) -> Iterator[Due]:
    happening = occurrence.happening
    assert happening is not None
    # The triggers of a roll or a draw run at once, though they don't say `before`.
    name = heard_as(happening.event, before and happening.event not in v.events.AT_ONCE)
    if name not in table.index.ruled:
        return
    occurrence.fitting = [offer for offer, _ in _fitting(table, name, happening) if offer.label != TURN_END]
    if not before:
        ahead = _fitting(table, heard_as(happening.event, True), happening)
        occurrence.fitting_ahead = [offer for offer, event in ahead if not _is_narrowed(event)]
    tell = _report_ahead if before else _report
    reports = [(offer.at.made, partial(tell, table, offer, occurrence, table.visits)) for offer in occurrence.fitting]
    yield from (report for elsewhere, report in reports if not elsewhere)
    sources = modifiers.in_play(table)
    for source in (*sources, *(source for source in also if source not in sources)):
        for listener in source.script.listeners.get(name, ()):
            if name == v.events.CRITICAL.name and happening.number != 1 and not listener.trigger.header.get("repeat"):
                continue
            context = Context(source.bearer, source.this, happening)
            if _fits(table, listener.event, happening, context) and _concerns(source, listener.event, happening):
                occurrence.cards.append(partial(_fire, table, source, listener, context))
                yield occurrence.next_card
    yield from (report for elsewhere, report in reports if elsewhere)


def _fitting(table: AnyTable, name: str, happening: Happening) -> list[tuple[m.Offer, m.Phrase]]:
    offers = table.index.offers[table.story.page.id].get(name, ())
    return [(offer, event) for offer, event in offers if _fits(table, event, happening, Context(happening=happening))]


def _is_narrowed(event: m.Phrase) -> bool:
    return any(len(group.arguments) > 1 for slot in ("whom", "by", "at") for group in event.phrases(slot))


def _fits(table: AnyTable, event: m.Phrase, happening: Happening, context: Context) -> bool:
    for slot, value in ((argument.name, argument.value) for argument in event.arguments):
        if slot == "space":
            fits = value == happening.space
        elif slot == "number":
            fits = (happening.number or 0) >= evaluate.number(table, value, context)
        elif slot == "at" and isinstance(value, m.Phrase):
            fits = happening.space in groups.spaces_of(table, groups.select(table, value, context))
        elif slot in ("whom", "by") and isinstance(value, m.Phrase):
            pieces = happening.whom if slot == "whom" else happening.by
            fits = any(groups.includes(table, value, piece, context) for piece in pieces)
        else:
            continue
        if not fits:
            return False
    return True


def _concerns(source: ActiveScript, event: m.Phrase, happening: Happening) -> bool:
    """On an enemy's or a figure's card, an event that names nobody is its own."""
    if not isinstance(source.this, Foe | Other) or event.get("whom") or event.get("by"):
        return True
    if happening.event in ("wound", "defeat") or (happening.event in _ITS_OWN and isinstance(source.this, Other)):
        return source.this in happening.whom
    return happening.event not in _ITS_OWN or source.this in happening.by


def _report_ahead(table: AnyTable, offer: m.Offer, occurrence: Occurrence, visit: int) -> Play[None]:
    if _is_running(table, offer) or visit != table.visits:
        return
    if len(table.running) >= _MOST_NESTED:
        raise GoesRound(offer.at)
    happening = occurrence.happening
    is_reported = table.story.at_the_table and not (happening and is_mid_test(happening.event, True))
    # In a chain, a header is running only while its own triggers are.
    running = occurrence if is_reported and len(occurrence.fitting) > 1 else offer
    table.running.append(running)
    try:
        if is_reported:
            yield from _report(table, offer, occurrence, visit)
        elif table.state.heroes and happening:
            yield from interrupts.interrupt(table, offer, happening)
    finally:
        table.running.remove(running)


def _is_running(table: AnyTable, offer: m.Offer) -> bool:
    reading = {caller.call.statement.at for caller in table.story.callers if isinstance(caller.call, Scene)}
    return offer in table.running or any(scene.at in reading for _, scene in reporting.triggers_in(offer))


def _report(table: AnyTable, offer: m.Offer, occurrence: Occurrence, visit: int) -> Play[None]:
    if visit != table.visits or not reporting.is_offered(table, offer) or _has_had_its_turn(table, offer, occurrence):
        return
    if (happening := occurrence.happening) and happening.event in STORY_TOKENS:
        # Reporting it takes the token, which should wait for a trigger that will fire.
        if not reporting.would_fire(table, offer):
            return
        taker = happening.by[0]
        table.say("token", f"{table.name(taker)} takes the {happening.event} token.", taker, happening.event)
    if not occurrence.is_told:
        table.reported += [
            each for each in occurrence.fitting if each is not offer and reporting.is_offered(table, each)
        ]
    occurrence.is_told = True
    yield from reporting.report(table, offer, occurrence)


def _has_had_its_turn(table: AnyTable, offer: m.Offer, occurrence: Occurrence) -> bool:
    """A book of version 1 has no chains, and is told of each header in turn."""
    if not occurrence.is_told or covered_id(offer.label, table.story.page.id) not in table.index.variables:
        return False
    return not (occurrence.is_paused and offer.at.made)


def is_ready(table: AnyTable, source: ActiveScript, listener: CardTrigger, context: Context, payer: Hero) -> bool:
    header, per = listener.trigger.header, listener.trigger.per
    if per and evaluate.of_this_copy(listener.key, per, context) in table.state.spent:
        return False
    if (listener.key, source.this) in table.running or not evaluate.holds(table, header.get("if"), context):
        return False
    if _is_an_ability(table, source, listener) and "ability" in modifiers.forbidden(table, payer):
        return False
    return costs.can_pay(table, payer, header, context) and table.can_activate(payer, table.activation_cost(source))


def _is_an_ability(table: AnyTable, source: ActiveScript, listener: CardTrigger) -> bool:
    header = listener.trigger.header
    chosen = header.get("paid") or header.get("optional") or listener.event.row == v.events.ACTION
    is_its_own = isinstance(source.this, Hero) or table.index.kind(card_of(source) or "") == "ability"
    return table.activation_cost(source) > 0 or (bool(chosen) and is_its_own)


def card_of(source: ActiveScript) -> str | None:
    return source.this.card if source.this else source.card


def price(table: AnyTable, source: ActiveScript, listener: CardTrigger) -> str:
    activation = table.activation_cost(source)
    parts = [costs.worded(table, listener.trigger.header), f"{activation} in white cards" if activation else ""]
    return " and ".join(filter(None, parts))


def _fire(table: AnyTable, source: ActiveScript, listener: CardTrigger, context: Context) -> Play[None]:
    if not table.state.heroes or _has_left_play(table, source, context):
        return
    payer = source.bearer if isinstance(source.bearer, Hero) else table.active
    if not is_ready(table, source, listener, context, payer):
        return
    cost = price(table, source, listener)
    if cost or listener.trigger.header.get("optional"):
        title, happening = _title(table, source), context.happening
        assert happening is not None
        befallen = next((piece.serial for piece in happening.whom if isinstance(piece, Figure)), None)
        about = Option(title, happening.event, piece=befallen, card=card_of(source))
        choices = [(Option("Yes", "yes", note=f"costs {cost}" if cost else ""), True), (Option("No", "no"), False)]
        used = "your ability" if source.this is payer else title
        when = "before" if listener.trigger.header.get("before") else "as"
        prompt = f"{table.name(payer)}: use {used}, {when} {table.described(happening)}?"
        if not (yield from table.ask("optional", prompt, choices, payer, about)):
            return
    yield from use(table, source, listener, context, payer)


def use(table: AnyTable, source: ActiveScript, listener: CardTrigger, context: Context, payer: Hero) -> Play[None]:
    trigger = listener.trigger
    table.count_step(trigger.at)
    if len(table.running) >= _MOST_NESTED:
        raise GoesRound(trigger.at)
    if trigger.per:
        table.state.spent[evaluate.of_this_copy(listener.key, trigger.per, context)] = trigger.per
    label = evaluate.filled(table, trigger.parts, context) or listener.event.name("label")
    deed = f": {label}" if label else " takes effect"
    if label or not isinstance(source.this, Foe):
        table.say("trigger", f"{_title(table, source)}{deed}.", payer, listener.key)
    # A `before` trigger that brings about its own event must not hear of that too.
    table.running.append((listener.key, source.this))
    try:
        yield from table.activate(payer, table.activation_cost(source))
        yield from costs.pay(table, payer, trigger.header, context)
        yield from scripts.run(table, trigger.body, context)
    finally:
        table.running.remove((listener.key, source.this))


def _title(table: AnyTable, source: ActiveScript) -> str:
    return table.name(source.this) if source.this else table.index.title_of(source.card or "the_encounter")


def _has_left_play(table: AnyTable, source: ActiveScript, context: Context) -> bool:
    """A card still hears of its own loss or defeat, and of whatever it did."""
    this, happening = source.this, context.happening
    if isinstance(this, Token):
        return this not in table.state.tokens
    if not isinstance(this, Held) or (happening and this in happening.whom):
        return False
    if source.bearer is None:
        return not any(this in pile for pile in table.party_cards())
    return this not in source.bearer.held and not (happening and happening.event == "defeat")
