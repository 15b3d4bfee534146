"""Insight that players could farm."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.survey import Survey, change_to, only, phrases_in
from bookc.compiler.board.draft import DraftPage, event_of, is_story_card, named
from bookc.compiler.games.comanauts.laps import RENEWED_PRICES, gains_on_laps, is_a_gain
from bookc.dsl.diagnostic import Code, Diagnostic, Location, label
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree

ENDLESS_INSIGHT = Code(
    "endless-insight",
    "warning",
    meaning="""
        This trigger repeats, and gives insight or a clue each time without using anything up, so players can stand
        here until they have every clue. `threat`, rules events and the triggers of cards repeat unless told. Or the
        party can go round and come back to this line: each visit reads a page's entry again, puts its tokens back and
        renews its triggers. Playing a comazone's maps again from the Nexus isn't counted.
    """,
    example="""
        book "Example"
          rules comanauts
          draft
        comazone attic
          start hall
          demon moth
        demon moth
          defense 5
          action 1..6 "Flutter": speed 2, strength 4
          ending
            > You wake.
        page hall
          in attic
          map
            | a
            space a floor: start, enemies
          entry start
          on threat
            gain insight
            encounter demon moth
    """,
    fix="Say `once` or `once per visit`, or guard it with a flag that it sets.",
)
_ONCE_A_PAGE = (v.events.CRITICAL, v.events.INNER_CHILD, *v.events.OF_THE_FRAME)


def endless_insight(survey: Survey) -> Iterator[Diagnostic]:
    said = set[m.Statement]()
    for holder, written in survey.under.items():
        page = holder if isinstance(holder, DraftPage) else None
        for trigger in filter(_repeats, only(m.Trigger, written)):
            gain = _free_gain(survey, trigger.body)
            if gain and _can_recur(survey, trigger, page) and not _runs_out(survey, trigger, written):
                said.update(tree.statements(trigger.body), [gain])
                yield ENDLESS_INSIGHT.at(
                    trigger.at,
                    f"this can happen again and again, and gives {_given(gain)} every time",
                    related=(label(gain.at, "given here"),) if gain.at[:2] != trigger.at[:2] else (),
                    help=ENDLESS_INSIGHT.fix,
                )
    for gains, link in gains_on_laps(survey):
        if unsaid := sorted(set(gains) - said, key=lambda gain: gain.at):
            said.update(unsaid)
            others = (label(gain.at, "this pays again too") for gain in unsaid[1:4])
            yield ENDLESS_INSIGHT.at(
                unsaid[0].at,
                f"players can go round and come back here, and it gives {_given(unsaid[0])} on every lap",
                related=(label(link.at, "this is part of the lap"), *others),
                help="Say `once per game` on its trigger or option, or put it under `if first time`.",
                covers=tuple(Location(*gain.at) for gain in unsaid),
            )


def _given(gain: m.Statement) -> str:
    return "a clue" if isinstance(gain, m.Do) and gain.effect.row == v.effects.REVEAL_CLUE else "insight"


def _repeats(trigger: m.Trigger) -> bool:
    return trigger.per in (None, "turn")


def _free_gain(survey: Survey, body: m.Block) -> m.Statement | None:
    """A gain that no `once` or price protects, and after which the party stays on the page."""
    blocks = [body]
    for block in blocks:
        straight = _straight_through(survey, block)
        if any(isinstance(each, m.End) or (isinstance(each, m.Link) and each.verb == "turn") for each in straight):
            continue
        for statement in straight:
            if is_a_gain(survey, statement):
                return statement
            arms = (arm for arm in tree.arms(statement) if not (isinstance(arm, m.Offer) and _is_limited(arm)))
            blocks += [arm.body for arm in arms if arm.body not in blocks]
    return None


def _straight_through(survey: Survey, block: m.Block) -> list[m.Statement]:
    """The statements outside any arm, here and in the entries that those lead to."""
    statements, followed = list(block), set[str]()
    for statement in statements:
        if isinstance(statement, m.Link) and statement.verb != "turn" and statement.entry not in followed:
            followed.add(statement.entry)
            statements += survey.entries[statement.entry].body
    return statements


def _is_limited(option: m.Offer) -> bool:
    return bool(option.once and option.once.per != "turn") or bool(
        option.cost and option.cost.variable not in RENEWED_PRICES
    )


def _can_recur(survey: Survey, trigger: m.Trigger, page: DraftPage | None) -> bool:
    """Whether the event itself can come about any number of times."""
    event = event_of(trigger)
    subject = survey.draft.cards.get(whom := named(event.get("whom")))
    if event.row in _ONCE_A_PAGE or trigger.header.name("paid") not in RENEWED_PRICES:
        return False
    if event.row in (v.events.GAIN, v.events.LOSE):
        return whom != "this" and not (subject and (is_story_card(subject) or subject.kind == "item"))
    nearby = only(m.Trigger, survey.under[page] if page else survey.everything)
    repeated = survey.with_entries_read(survey.nodes(*(each.body for each in nearby if _repeats(each))))
    if event.row in (v.events.INSIGHT, v.events.OBJECTIVE, v.events.SEARCH):
        return any(event.row.name == place.name("token") for place in phrases_in(repeated, v.effects.PLACE))
    if event.row in (v.events.CLEARED, v.events.HOSTILE):
        return bool(phrases_in(repeated, *v.effects.ENCOUNTERS))
    if event.row == v.events.DEFEAT and subject and subject.kind == "demon":
        return any(fight.name("demon") == whom for fight in phrases_in(repeated, *v.effects.ENCOUNTERS))
    return True


def _runs_out(survey: Survey, trigger: m.Trigger, beside: list[object]) -> bool:
    """Whether it tests anything that it changes, or that the passing turns do."""
    own = survey.with_entries_read(survey.nodes(trigger))
    if any(isinstance(node, m.Seen | m.FirstTime) for node in own):
        return True
    if any((change := change_to(survey.draft.builtins["insight"].id, node)) and change[0] != "raise" for node in own):
        return True
    asks_the_table = any(phrase.row.kind in ("query", "value") for phrase in only(m.Phrase, own))
    if (asks_the_table or only(m.Each, own)) and phrases_in(
        own, *v.effects.LOSING, v.effects.REMOVE, v.effects.SET_BORDER
    ):
        return True
    clocks = [
        each for each in only(m.Trigger, beside) if event_of(each).row in (v.events.TURN_START, v.events.TURN_END)
    ]
    changing = own + survey.with_entries_read(survey.nodes(*clocks))
    changed = {node.variable for node in changing if isinstance(node, m.Put | m.Store)}
    changed |= {effect.effect.name("thing") for effect in only(m.Do, changing)}
    tested = {node.variable for node in own if isinstance(node, m.IsSet | m.Has | m.Is | m.Count)}
    return any(each.lasts != "turn" for each in survey.draft.variables if each.id in tested & changed)
