"""Answers the story from the table, as the players at a narrator would."""

from dataclasses import replace

from bookc.runtime import vocabulary as v
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import costs, enemies
from bookc.runtime.table.scripting import effects, opening, scripts
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.decisions import Decision, Option, Play
from bookc.runtime.table.state.occurrences import Occurrence
from bookc.runtime.table.state.paused_story import Turned
from bookc.runtime.table.state.pieces import Piece
from bookc.runtime.table.state.table import AnyTable, PageTurned, StoryAnswer
from bookc.runtime.text import squeeze
from bookc.runtime.vocabulary import chains


class StoryOver(Exception):
    """The story has ended for good, or is stuck."""


def is_offered(table: AnyTable, offer: m.Offer) -> bool:
    return table.story.at_the_table and offer in table.story.offers


def offered(table: AnyTable, event: str) -> list[tuple[m.Offer, m.Phrase]]:
    """What the story would hear of an event now, each with its header."""
    return [pair for pair in table.index.offers[table.story.page.id].get(event, ()) if is_offered(table, pair[0])]


def listening(table: AnyTable, event: str) -> list[tuple[m.Offer, m.Phrase]]:
    """As `offered`, but also while one of the story's own bodies is running."""
    offers = table.index.offers[table.story.page.id].get(event, ())
    return [pair for pair in offers if evaluate.holds(table, pair[0].condition, Context())]


def awaits_a_turn(table: AnyTable) -> bool:
    return table.story.memory.values.get(chains.TURN) == chains.DUE


def triggers_in(offer: m.Offer) -> list[tuple[m.Condition, m.Scene]]:
    """The written triggers that have an offer's own header, each as its whole condition and its scene."""
    branches = (statement.branches[0] for statement in offer.body if isinstance(statement, m.If))
    return [(each.condition, scene) for each in branches for scene in each.body if isinstance(scene, m.Scene)]


def would_fire(table: AnyTable, offer: m.Offer) -> bool:
    """An offer's own condition leaves out whatever its triggers would ask of the table."""
    written = triggers_in(offer)
    return not written or any(evaluate.holds(table, condition, Context()) for condition, _ in written)


def tell(table: AnyTable, event: str, occurrence: Occurrence | None = None) -> Play[bool]:
    """Reports one of the frame's events, if the story would hear of it."""
    for offer, _ in offered(table, event):
        if offer.label == event:
            yield from report(table, offer, occurrence)
            return True
    return False


def report(table: AnyTable, offer: m.Offer, occurrence: Occurrence | None = None, *answers: m.Offer) -> Play[None]:
    """Plays the story on to its next table. `answers` are for the choices that it puts first."""
    story = table.story
    if story.page.map:
        table.last_table = story.checkpoint, len(table.moves)
    table.count_step(offer.at)
    table.reported.append(offer)
    _answer(table, "event" if offer.reports else "action", offer.label)
    for answer in answers:
        _answer(table, "choose", answer.label)
    yield from listen(table, occurrence)


def listen(table: AnyTable, occurrence: Occurrence | None = None) -> Play[None]:
    """Raises PageTurned, once the story waits again, if it has begun another visit."""
    occurrence = occurrence or Occurrence()
    story, visit, context = table.story, table.visits, Context(happening=occurrence.happening)
    waiting: dict[m.Each, list[Piece]] = {}  # The members that each `each` has yet to run for.
    affordable, tested_in, shown_in = True, story.callers[:0], story.callers[:0]
    while True:
        _take_events(table)
        if context.attempt and tested_in and not any(caller is tested_in[0] for caller in story.callers):
            context.attempt = None  # The trigger or the entry that took that test is over.
        if shown_in and not any(caller is shown_in[0] for caller in story.callers):
            context.shown, shown_in = None, story.callers[:0]
        job = story.waits_for
        if job is None and story.asking is None:
            raise StoryOver
        if job is None and story.at_the_table:
            break
        if isinstance(ask := story.asking, m.Ask) and chains.question_in(ask):
            _answer(table, "table", "yes" if occurrence.answer(ask) else "no", ask.key)
            continue
        if job is None:
            tested_in = story.callers[-1:] if isinstance(story.asking, m.Test) else tested_in
            yield from _reply(table, context, waiting, affordable)
            affordable = True
            continue
        if isinstance(job, Turned):
            yield from _turn_page(table, job)
            context = Context()
        elif isinstance(job, m.Each):
            yield from scripts.run(table, (job,), context, effects_only=True)
        elif job.effect.row == v.directions.CARDS_NOW:
            while occurrence.cards:
                yield from occurrence.next_card()
        elif job.effect.row == v.directions.OFFER:
            payer = groups.hero_concerned(table, context)
            affordable = payer is None or costs.can_pay(table, payer, job.effect, context)
            if affordable:
                effects.announce(table, job.effect, context)
        else:
            yield from scripts.run(table, (job,), context)
        if context.shown and not shown_in:
            shown_in = story.callers[-1:]
        story.go_on()
    if visit != table.visits:
        raise PageTurned


def _take_events(table: AnyTable) -> None:
    story = table.story
    for event in story.events:
        if isinstance(event, e.Ending):
            event = replace(event, goes_on=story.asking is not None)
        table.events.append(event)
    story.events = []


def _turn_page(table: AnyTable, turned: Turned) -> Play[None]:
    """The story stands at the new page already, so what is left of the old one is cleared without asking anything."""
    state, page = table.state, table.story.page
    table.visits += 1
    table.spending.clear()
    table.discard_aside()
    if turned.left.map:
        table.leave_page(turned.was_hostile)
        for other in list(state.others):
            enemies.dismiss(table, other)
        state.clear_the_map()
        state.excused, state.round = [], []
        state.provoked = state.was_hostile = state.in_turn = False
    else:
        table.leave_text_page()
    table.refresh_terrain()
    evaluate.expire(table, "visit")
    if page.id == m.BETWEEN_GAMES[0]:
        table.due.clear()
        state.drawn.clear()
        table.game_over()
        evaluate.expire(table, "game")
    elif turned.left.id == m.BETWEEN_GAMES[1]:
        opening.give_values(table)
    yield from table.run_due()
    if page.map:
        yield from table.open_page()


def _reply(table: AnyTable, context: Context, waiting: dict[m.Each, list[Piece]], affordable: bool) -> Play[None]:
    story = table.story
    asking = story.asking
    assert asking is not None
    table.count_step(asking.at)
    match asking:
        case m.Ask():
            _answer(table, "table", evaluate.answer(table, asking, _whose(table, asking, context)), asking.key)
        case m.Each():
            # One that was left by a `stop` begins afresh when its entry is read again.
            if asking not in waiting or not story.asks_again:
                waiting[asking] = yield from scripts.chosen_by(table, asking, context)
            if found := bool(waiting[asking]):
                context.picked[asking.over.name("name")] = waiting[asking].pop(0)
            if not found or asking.over.row == v.effects.PICK:
                del waiting[asking]
            _answer(table, "table", "yes" if found else "no", asking.key)
        case m.Test():
            _answer(table, "test", "pass" if (yield from scripts.take_test(table, asking, context)) else "fail")
        case m.Roll():
            _answer(table, "roll", scripts.roll(table, asking))
        case m.Riddle():
            prompt = story.filled(asking.parts) or asking.prompt
            said = squeeze((yield from table.put(Decision("riddle", asking.key, prompt, ()))))
            _answer(table, "riddle", next((arm.text for arm in asking.answers if squeeze(arm.text) == said), ""))
        case m.Choose(kind="draw"):
            _answer(table, "draw", opening.draw(table, asking).label)
        case m.Choose(kind="setup"):
            _answer(table, "setup", (yield from opening.seat_players(table, asking)))
        case m.Choose() if not affordable:
            _answer(table, "choose", story.offers[-1].label)
        case m.Choose():
            offers = [offer for offer in story.offers if table.may_choose(offer)] or story.offers
            options = tuple(scripts.option_of(table, offer, story.filled(offer.parts)) for offer in offers)
            _answer(table, "choose", (yield from table.put(Decision("choose", asking.key, "", options))))


def _whose(table: AnyTable, ask: m.Ask, context: Context) -> Context:
    """A character's goal speaks of its own `bearer`."""
    for hero in table.state.heroes:
        goal = table.facts(hero).properties.get(v.properties.GOAL)
        if goal and goal.at[:2] == ask.at[:2]:
            return Context(hero, hero)
    return context


def act_without_a_map(table: AnyTable) -> Play[None]:
    story = table.story
    offers = {offer.label: offer for offer in story.offers if _is_open(table, offer)}
    offers = offers or {offer.label: offer for offer in story.offers}
    options = tuple(
        Option(
            label,
            "action",
            note=costs.worded(table, offer.event) if offer.event else "",
            shown=story.filled(offer.parts),
        )
        for label, offer in offers.items()
    )
    yield from report(table, offers[(yield from table.put(Decision("action", story.page.id, "", options)))])


def _is_open(table: AnyTable, offer: m.Offer) -> bool:
    affordable = not (offer.event and table.state.heroes) or costs.can_pay(table, table.active, offer.event, Context())
    return affordable and would_fire(table, offer)


def _answer(table: AnyTable, kind: str, answer: str | int, question: str = "") -> None:
    _take_events(table)
    table.moves.append(StoryAnswer(kind, answer, question))
    table.story.take(table.story.arm_for(answer))
