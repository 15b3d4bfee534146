"""The parts of a turn that both games share, and the loop that plays one turn after another."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.table.rules import costs, movement
from bookc.runtime.table.scripting import reporting, triggers
from bookc.runtime.table.state import evaluate, groups, modifiers
from bookc.runtime.table.state.context import ActiveScript, Context, Happening
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.occurrences import Occurrence
from bookc.runtime.table.state.pieces import Hero
from bookc.runtime.table.state.table import Action, AnyTable, PageTurned
from bookc.runtime.vocabulary.chains import TURN_END, TURN_START


def step(table: AnyTable) -> Play[None]:
    """Leaves the story waiting at a table with nothing due, which is where a snapshot can be taken."""
    story = table.story
    table.last_table = (story.checkpoint, len(table.moves)) if story.at_the_table and story.page.map else None
    if not story.at_the_table:
        play = reporting.listen(table)
    else:
        play = table.take_turn() if story.page.map else _act_without_a_map(table)
    while not (yield from _completes(table, play)):
        play = table.settle()


def _act_without_a_map(table: AnyTable) -> Play[None]:
    yield from reporting.act_without_a_map(table)
    yield from table.settle()


def _completes(table: AnyTable, play: Play[None]) -> Play[bool]:
    try:
        yield from table.step(play)
    except PageTurned:
        return False
    return True


def begin(table: AnyTable, hero: Hero) -> Play[None]:
    table.state.turns += 1
    table.state.in_turn = True
    table.say("turn", f"{table.name(hero)}'s turn.", hero, table.story.page.id, table.state.turns)
    occurrence = yield from _announce(table, Happening(TURN_START, (hero,), (hero,), hero.space))
    # A card has cancelled it, and the story must still hear that the turn is under way.
    if reporting.awaits_a_turn(table) and (yield from reporting.tell(table, TURN_START, occurrence)):
        yield from table.settle()


def end(table: AnyTable, hero: Hero) -> Play[None]:
    """The page changes here, if it is going to."""
    if v.events.ROUND_END.name in table.index.ruled:
        yield from _count_the_round(table, hero)
    occurrence = yield from _announce(table, Happening(TURN_END, (hero,), (hero,), hero.space))
    if (yield from reporting.tell(table, TURN_END, occurrence)):
        yield from table.settle()
    table.state.in_turn = False
    evaluate.expire(table, "turn")
    pass_on(table)


def _count_the_round(table: AnyTable, hero: Hero) -> Play[None]:
    state = table.state
    state.round = sorted({*state.round, hero.serial})
    if all(other.serial in state.round or table.sits_out(other) for other in state.heroes):
        state.round = []
        table.say("round", "The round ends.")
        table.happen(Happening(v.events.ROUND_END.name))
        yield from table.settle()


def pass_on(table: AnyTable) -> None:
    table.state.active = (table.state.active + 1) % len(table.state.heroes)


def _announce(table: AnyTable, happening: Happening) -> Play[Occurrence]:
    is_allowed = yield from table.allowed(happening)
    occurrence = table.happen(happening) if is_allowed else Occurrence(happening)
    yield from table.settle()
    return occurrence


def perform_actions(
    table: AnyTable,
    hero: Hero,
    actions: Callable[[set[str]], Iterable[Action]],
    *endings: Callable[[], Iterable[Option]],
) -> Play[str]:
    """Until the player ends the turn, or the figure leaves the map. Gives the verb of the ending."""
    movement.find(table, hero)
    yield from table.settle()
    while hero.space is not None:
        choices: list[tuple[Option, Action | Option]] = [
            (action.option, action)
            for action in (
                *_of_the_page(table, hero),
                *actions(modifiers.forbidden(table, hero)),
                *_of_cards(table, hero),
            )
        ]
        choices += [
            (option, option) for option in (Option("End turn", "end"), *(o for more in endings for o in more()))
        ]
        chosen = yield from table.ask("action", f"{table.name(hero)}: what now?", choices, hero, always=True)
        if isinstance(chosen, Option):
            return chosen.verb
        yield from chosen.perform()
        yield from table.settle()
    return "end"


def _is_at(table: AnyTable, hero: Hero, event: m.Phrase, context: Context) -> bool:
    return all(hero.space in groups.spaces_of(table, groups.select(table, at, context)) for at in event.phrases("at"))


def _of_the_page(table: AnyTable, hero: Hero) -> Iterator[Action]:
    context = Context()
    for offer, event in reporting.offered(table, "action"):
        if (
            _is_at(table, hero, event, context)
            and costs.can_pay(table, hero, event, context)
            and reporting.would_fire(table, offer)
        ):
            option = Option(offer.label, "story", shown=table.story.filled(offer.parts))
            option = _with_its_test(table, option, offer.body, costs.worded(table, event), context)
            yield Action(option, partial(reporting.report, table, offer))


def _of_cards(table: AnyTable, hero: Hero) -> Iterator[Action]:
    for source in modifiers.in_play(table):
        for listener in source.script.listeners.get("action", ()):
            context, this = Context(source.bearer, source.this), source.this
            if not _may_take(table, hero, source, listener.event) or not _is_at(table, hero, listener.event, context):
                continue
            if triggers.is_ready(table, source, listener, context, hero):
                option = Option(
                    listener.event.name("label"),
                    "card",
                    None,
                    this.serial if this else None,
                    triggers.card_of(source),
                    shown=evaluate.filled(table, listener.trigger.parts, context),
                )
                option = _with_its_test(
                    table, option, listener.trigger.body, triggers.price(table, source, listener), context
                )
                yield Action(option, partial(triggers.use, table, source, listener, context, hero))


def _may_take(table: AnyTable, hero: Hero, source: ActiveScript, action: m.Phrase) -> bool:
    """A card's action is its bearer's, but an `at` opens that of an item or a status to whoever is there."""
    if source.bearer is hero or not isinstance(source.bearer, Hero):
        return True
    kind = table.index.kind(triggers.card_of(source) or "")
    return bool(action.get("at")) and source.this is not source.bearer and kind not in ("ability", "influence")


def _with_its_test(table: AnyTable, option: Option, body: m.Block, cost: str, context: Context) -> Option:
    """Says what an action costs, and the first test that it may call for."""
    notes = [f"costs {cost}"] if cost else []
    if test := next((each for each in tree.with_steps(body) if isinstance(each, m.Test)), None):
        option = option._replace(attribute=test.attribute, number=evaluate.number(table, test.difficulty, context))
        notes.append(f"tests {test.attribute} {option.number}")
    return option._replace(note=", ".join(notes))
