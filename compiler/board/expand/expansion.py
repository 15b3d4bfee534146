"""Expands a draft's triggers and frame into ordinary variables and entries, so that nothing after it knows a game."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from bookc.compiler.board.draft import Draft, DraftPage, is_story_card, made
from bookc.compiler.board.expand.builder import Builder
from bookc.compiler.board.expand.chains import Chains
from bookc.compiler.board.expand.frame import Frame
from bookc.compiler.board.expand.labels import check_title, with_values
from bookc.compiler.board.expand.mid_test_rules import with_mid_test_rules
from bookc.compiler.board.expand.offers import PageOffers
from bookc.compiler.board.expand.story import NOWHERE, Story
from bookc.compiler.demands import Demands
from bookc.dsl.diagnostic import Diagnostic
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.registry import Setting
from bookc.runtime.walkthroughs.script_steps import Expect, Given, Step, Walkthrough

_Holder = TypeVar("_Holder", m.Card, m.Feature)


class Expanded(NamedTuple):
    book: m.Book
    walkthroughs: tuple[Walkthrough, ...]
    demands: Demands
    diagnostics: list[Diagnostic]


def expand(draft: Draft, make_frame: Callable[[Story], Frame], walkthroughs: tuple[Walkthrough, ...]) -> Expanded:
    story = Story(draft, make_frame)
    frame = story.frame
    shared = [replace(entry, body=story.anywhere.block(entry.body)) for entry in draft.shared]
    pages = [*(_page(story, page) for page in draft.pages), *frame.pages()]
    promises = [replace(p, never=p.never and story.anywhere.told(p.never, "a `promise`")) for p in draft.promises]
    walkthroughs = tuple(each._replace(steps=tuple(_step(story, step) for step in each.steps)) for each in walkthroughs)
    shared += frame.shared.values()
    settings = [m.Argument(name, _given(value)) for name, value in draft.settings.items()]
    board = m.Board(
        (*settings, m.Argument("header", m.Listed(tuple(draft.features)))),
        tuple(_for_the_table(draft, card) for card in draft.cards.values()),
        tuple(draft.travel),
        tuple(draft.table_keeps),
        (draft.builtins["prime"].id,) if "prime" in draft.builtins else (),
        tuple(draft.packs),
    )
    book = m.Book(
        draft.title, draft.rules, f"{m.BETWEEN_GAMES[1]}.start", (), tuple(shared), tuple(pages), tuple(promises), board
    )
    links = (s for routine, _ in tree.routines(book) for s in tree.statements(routine.body) if isinstance(s, m.Link))
    destinations = dict.fromkeys(link.entry for link in links if link.verb == "turn" and not link.at_once)
    destination = m.State(m.DESTINATION, (NOWHERE, *destinations), "visit", made(draft.at))
    variables = (*draft.variables, *story.hidden.variables.values(), destination)
    book = with_mid_test_rules(draft, replace(book, variables=variables, renames=draft.renames))
    return Expanded(book, walkthroughs, frame.demands(), story.diagnostics)


def _step(story: Story, step: Step) -> Step:
    if isinstance(step, Expect | Given):
        return step._replace(condition=story.anywhere.told(step.condition, "a walkthrough"))
    return step


def _page(story: Story, page: DraftPage) -> m.Page:
    make, upkeep = Builder(page.at), f"{page.id}.@upkeep"
    entries = [replace(entry, body=story.rewriters[page].block(entry.body)) for entry in page.entries]
    listeners = story.listeners_on(page)
    reports = PageOffers(story, story.map_states[page], listeners).reports()
    catching_up = story.catching_up(page, make, make.goto(upkeep))
    chains = Chains(story, page, reports, upkeep if catching_up else None)
    offers = with_values(story, chains.offers(), listeners)
    check_title(story, page)
    if catching_up := [*catching_up, *chains.upkeep()]:
        entries.append(make.entry(upkeep, *catching_up))
    return m.Page(
        page.id,
        page.number,
        page.title,
        tuple(entries),
        tuple(offers),
        page.at,
        defers=page.map is not None,
        arrival=(*story.frame.arrival(page), *chains.turns.arrival()),
        upkeep=upkeep if catching_up else None,
        map=page.map,
        features=tuple(page.features),
        parts=page.parts,
    )


def _for_the_table(draft: Draft, card: m.Card) -> m.Card:
    """What the story runs of a card is in the pages now."""
    if not is_story_card(card):
        return _as_told(draft, card)
    return replace(card, triggers=(), features=tuple(replace(feature, body=()) for feature in card.features))


def _as_told(draft: Draft, holder: _Holder) -> _Holder:
    triggers = tuple(replace(trigger, body=draft.told(trigger)) for trigger in holder.triggers)
    return replace(holder, triggers=triggers, features=tuple(_as_told(draft, each) for each in holder.features))


def _given(value: Setting) -> m.Given:
    if isinstance(value, tuple):
        return m.Listed(tuple(map(m.Number, value)))
    return m.Number(value) if isinstance(value, int) else value
