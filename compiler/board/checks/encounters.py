"""Encounters that can't be set up as written."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bookc.compiler.board.analysis.bounds import bounds, counts_allowed, with_player_counts
from bookc.compiler.board.analysis.survey import Survey, amount_of, moves_enemies, phrases_in, tags_of
from bookc.compiler.board.draft import Draft, event_of
from bookc.dsl.diagnostic import Code, Diagnostic, label
from bookc.dsl.wording import counted
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

NO_ENEMY_START = Code(
    "no-enemy-start",
    "error",
    meaning="An encounter puts its figures on the spaces marked `enemies`, and this map has none.",
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          map
            | a
            space a floor: start
          entry start
          on threat: encounter the hunt
          on exit floor: end win
    """,
    fix="Mark a space, as in `space b yard: enemies`, or `move` the enemies to one as they arrive.",
)


def nowhere_to_stand(survey: Survey) -> Iterator[Diagnostic]:
    for page, map in survey.map_pages:
        if any("enemies" in space.markers for space in map.spaces):
            continue
        visiting = survey.visiting_triggers(page)
        threats = [each for each in visiting if event_of(each).row == v.events.THREAT and not each.header.get("if")]
        for routine in (*page.entries, *page.triggers, *threats):
            nodes = survey.with_entries_read(survey.nodes(routine))
            fights = [each for each in phrases_in(nodes, *v.effects.ENCOUNTERS) if not each.get("at")]
            if fights and not any(moves_enemies(survey.draft, move) for move in phrases_in(nodes, v.effects.MOVE)):
                yield NO_ENEMY_START.at(
                    map.at,
                    "enemies are encountered here, but this map has nowhere for them to stand",
                    related=(label(fights[0].at, "they come from this"),),
                    help=NO_ENEMY_START.fix,
                )
                break


EMPTY_ENCOUNTER = Code(
    "empty-encounter",
    "error",
    meaning="""
        This encounter has nobody to draw: no enemy but a boss has the tag, the book has no encounter cards, or the
        number asked for is never above 0.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          map
            | a
            space a floor: start, enemies
          entry start
          on threat: encounter card
          on exit floor: end win
    """,
    fix="Write the cards that it draws from, or name an enemy.",
)


def nobody_to_draw(survey: Survey) -> Iterator[Diagnostic]:
    draft = survey.draft
    for effect in survey.phrases(*v.effects.ENCOUNTERS):
        forces = effect.phrases("forces")
        if effect.row == v.effects.ENCOUNTER_CARD and not any(map(_copies, draft.of_kind("encounter"))):
            help = 'Write one, as in `encounter ambush "Ambush"`, or name an enemy here.'
            yield EMPTY_ENCOUNTER.at(effect.at, "this book has no encounter cards to draw", help=help)
        elif effect.row == v.effects.ENCOUNTER and all(bounds(draft, amount_of(force))[1] < 1 for force in forces):
            yield EMPTY_ENCOUNTER.at(effect.at, "this encounter never brings anybody", help="Ask for at least 1.")
        for force in forces:
            if (tag := force.name("tag")) and not _pool(draft, tag):
                yield EMPTY_ENCOUNTER.at(
                    force.at,
                    f"there is no enemy tagged `{tag}` to draw",
                    help=f"Add `tags {tag}` to an enemy. Bosses and demons are never drawn at random.",
                )


TOO_FEW_COPIES = Code(
    "too-few-copies",
    "warning",
    meaning="""
        At the largest player count, this encounter has room for more of an enemy than there are copies of its
        card, so the rest stay out. A swarm needs only one card.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        enemy rat
          copies 2
          life 1
          defense 3
          action 1..3 "Bite": speed 2, strength 3
        page hall
          map
            | a
            space a floor: start, enemies
          entry start
          on threat: encounter 1 rat per player
          on exit floor: end win
    """,
    fix="Raise the enemy's `copies`, or encounter fewer.",
)


def too_few_copies(survey: Survey) -> Iterator[Diagnostic]:
    draft = survey.draft
    for routine in (node for node in survey.everything if isinstance(node, m.Entry | m.Trigger | m.Feature)):
        condition = routine.header.get("if") if isinstance(routine, m.Trigger) else None
        allowed = counts_allowed(draft, condition, draft.game.players)
        for statement, counts in with_player_counts(draft, routine.body, allowed):
            if isinstance(statement, m.Do) and statement.effect.row in v.effects.ENCOUNTERS and counts:
                yield from _shortfalls(draft, statement.effect.phrases("forces"), counts)


def _shortfalls(draft: Draft, forces: list[m.Phrase], counts: Sequence[int]) -> Iterator[Diagnostic]:
    for force in {(force.name("enemy"), force.name("tag")): force for force in forces}.values():
        enemy, tag = force.name("enemy"), force.name("tag")
        pool = [draft.cards[enemy]] if enemy else _pool(draft, tag)
        if not pool or any(card.its(v.properties.SWARM) for card in pool):
            continue
        ids, wanted = {card.id for card in pool}, Counter[int]()
        for rival in (each for each in forces if each.name("enemy") in ids or (tag and each.name("tag") == tag)):
            for count in reversed(counts):
                wanted[count] += bounds(draft, amount_of(rival), count)[0] * (count if rival.get("per") else 1)
        ((players, most),), copies = wanted.most_common(1), sum(map(_copies, pool))
        if min(most, draft.setting("enemy_slots")) > copies:
            when = f"with {counted(players, 'player')}, " if len(set(wanted.values())) > 1 else ""
            what = f"of `{bare(enemy)}`" if enemy else f"tagged `{tag}`"
            yield TOO_FEW_COPIES.at(
                force.at,
                f"{when}this needs {most} {what}, but the book has {counted(copies, 'copy', 'copies')}",
                related=tuple(label(card.at, counted(_copies(card), "copy", "copies")) for card in pool),
                help=TOO_FEW_COPIES.fix,
            )


def _copies(card: m.Card) -> int:
    return (copies.number("copies") or 0) if (copies := card.its(v.properties.COPIES)) else 1


def _pool(draft: Draft, tag: str) -> list[m.Card]:
    return [
        card
        for card in draft.of_kind("enemy")
        if tag in tags_of(card) and not card.its(v.properties.BOSS) and _copies(card)
    ]
