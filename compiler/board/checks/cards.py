"""Cards that leave players without an answer."""

from collections import Counter
from collections.abc import Iterator

from bookc.compiler.board.analysis.survey import Survey, default_statuses, phrases_in, tags_of
from bookc.compiler.board.draft import Draft, event_of, is_story_card
from bookc.dsl.diagnostic import Code, Diagnostic, label
from bookc.dsl.wording import a, counted, listing, names
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.registry import fills
from bookc.runtime.text import bare

ACTION_TABLE = Code(
    "action-table",
    "error",
    meaning="""
        An enemy's actions must cover each value once: 1 to 6 on the threat die in Comanauts, and the values of the
        threat cards (`card_values`) in Aftermath. These leave one out, cover one twice, or hold an action that no
        value selects.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        enemy rat
          life 1
          defense 3
          action 1 "Sniff": speed 2
          action 3 "Bite": speed 2, strength 3
        page hall
          entry start: end win
    """,
    fix="Change the ranges until each value has exactly one action.",
)


def action_tables(survey: Survey) -> Iterator[Diagnostic]:
    cards = survey.draft.settings.get("card_values")
    values, source = (sorted(set(cards)), "card") if isinstance(cards, tuple) else (list(range(1, 7)), "die")
    help = f"A threat {source} shows {_either(values)}, and each needs exactly one action."
    for card in survey.draft.of_kind("enemy", "demon"):
        chosen: dict[int, m.Phrase] = {}
        for action in (feature.phrase for feature in card.having(v.properties.ACTION)):
            low, high = action.number("low") or 0, action.number("high")
            covered = [value for value in values if low <= value <= (low if high is None else high)]
            if twice := [value for value in covered if value in chosen]:
                message = f"`{bare(card.id)}` has two actions for {_either(twice)}"
                related = (label(chosen[twice[0]].at, "this is the other"),)
                yield ACTION_TABLE.at(action.at, message, related=related, help=help)
            elif not covered:
                yield ACTION_TABLE.at(action.at, f"no threat {source} selects this action", help=help)
            chosen = dict.fromkeys(covered, action) | chosen
        if gaps := [value for value in values if value not in chosen]:
            yield ACTION_TABLE.at(card.at, f"`{bare(card.id)}` has no action for {_either(gaps)}", help=help)


def _either(values: list[int]) -> str:
    return listing([str(value) for value in values], "or")


INCOMPLETE_ENEMY = Code(
    "incomplete-enemy",
    "error",
    meaning="""
        Players can't fight an enemy or a demon that has no `defense`. In Aftermath it needs a `life` too, unless it
        is a boss or a swarm, whose life the rules give.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        enemy rat
          life 1
          action 1..3 "Bite": speed 2, strength 3
        page hall
          entry start: end win
    """,
    fix="Add the missing line, such as `defense 4` or `life 1`.",
)


def incomplete_enemies(survey: Survey) -> Iterator[Diagnostic]:
    for card in survey.draft.of_kind("enemy", "demon"):
        missing = {} if card.its(v.properties.DEFENSE) else {"defense": "defense 4"}
        life = (said := card.its(v.properties.LIFE)) and said.number("life")
        if (
            survey.draft.game.enemies_need_life
            and not (card.its(v.properties.BOSS) or card.its(v.properties.SWARM))
            and (life or 0) < 1
        ):
            missing["life"] = "life 1"
        if missing:
            message = f"`{bare(card.id)}` has no {' and no '.join(missing)}, so nobody can fight it"
            yield INCOMPLETE_ENEMY.at(card.at, message, help=f"Give it, for example, {names(missing.values())}.")


STARTING_ITEMS = Code(
    "starting-items",
    "warning",
    meaning="""
        Starting items are equipped, and these don't fit together. An avatar has a head, a body, a hand, an accessory
        slot, and one more for a hand or an accessory. A character has a head, a body, two paws and an accessory
        slot. Items with no slot must fit in the inventory or backpack.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        item thimble
          slot head
        item acorn_cap
          slot head
        character vetch
          starts with thimble, acorn_cap
        page hall
          entry start: end win
    """,
    fix="Start with fewer items, or change an item's `slot`.",
)


def starting_items(survey: Survey) -> Iterator[Diagnostic]:
    draft = survey.draft
    for hero in draft.of_kind("avatar", "character"):
        if (starts := hero.its(v.properties.STARTS_WITH)) is None:
            continue
        cards = [card for id in starts.names("cards") if (card := draft.cards.get(id))]
        items = [
            (card, _slots_of(card))
            for card in cards
            if card.kind in ("item", "totem") and not card.its(v.properties.QUEST)
        ]
        used = Counter(slot for _, slots in items for slot in slots)
        for shared, room, words in _room(draft):
            if sum(used[slot] for slot in shared) > room:
                crowd = names(bare(card.id) for card, slots in items if set(slots) & set(shared))
                message = f"`{bare(hero.id)}` has {words}, which is too little for {crowd}"
                yield STARTING_ITEMS.at(starts.at, message, help=STARTING_ITEMS.fix)
                break


def _slots_of(item: m.Card) -> tuple[str, ...]:
    kind, count = fills(said.name("slot").lower() if (said := item.its(v.properties.SLOT)) else "none")
    return (kind,) * count


def _room(draft: Draft) -> list[tuple[tuple[str, ...], int, str]]:
    """Slots that share room, how much they have, and that in words."""
    game, size = draft.game, draft.setting(f"{draft.game.pack}_size")
    worn = [(kinds, *room) for kinds, room in game.room.items()]
    return [*worn, (("none",), size, f"{a(game.pack)} for {counted(size, 'item')}")]


NO_REMOVAL = Code(
    "no-removal",
    "warning",
    meaning="""
        Nothing ends this status: it has no `removal` test, no line anywhere takes it away, and it isn't one of
        Aftermath's `negative` statuses, which nesting ends.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        status dizzy
          bonus -1 agility
        page hall
          entry start
            active becomes dizzy
            end win
    """,
    fix="Add a test such as `removal resistance 4`, or a trigger that says `lose this`.",
)


def permanent_statuses(survey: Survey) -> Iterator[Diagnostic]:
    taken_anywhere = _taken_away(survey.everything)
    taken_anywhere |= default_statuses(survey.draft) if survey.phrases(v.effects.DEACTIVATE) else set()
    for status in survey.draft.of_kind("status"):
        ends_itself = (
            status.its(v.properties.REMOVAL)
            or status.its(v.properties.NEGATIVE)
            or "this" in _taken_away(survey.under[status])
        )
        if not ends_itself and taken_anywhere.isdisjoint([status.id, *tags_of(status)]):
            yield NO_REMOVAL.at(status.at, f"nothing ever ends the status `{bare(status.id)}`", help=NO_REMOVAL.fix)


def _taken_away(nodes: list[object]) -> set[str]:
    losses = phrases_in(nodes, *v.effects.LOSING, v.effects.REMOVE, v.events.ON)
    return {loss.name(slot) for loss in losses for slot in ("thing", "what", "paid")}


OUT_OF_THE_STORY = Code(
    "out-of-the-story",
    "warning",
    meaning="""
        The table deals with loot, prizes, searches, starting cards, a discovery's gifts and ordinary cards, and the
        story never hears of them. So none of them can give or cost a quest item, a discovery or one of the story's
        counters, or hold a group task. Play skips such a line.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        item key
          quest
        enemy rat
          life 1
          defense 3
          loot key
          action 1..3 "Bite": speed 2, strength 3
        page hall
          entry start: end win
    """,
    fix="Write it in a page's trigger instead, as in `on defeat rat: gain key`.",
)
_HANDED_OUT = {
    v.properties.LOOT: "loot",
    v.properties.STARTS_WITH: "cards",
    v.properties.SEARCH: "items",
    v.properties.GIVES: "cards",
    v.properties.PRIZES: "prizes",
    v.properties.PRIZE: "prize",
}


def out_of_the_story(survey: Survey) -> Iterator[Diagnostic]:
    draft, fix = survey.draft, OUT_OF_THE_STORY.fix
    the_storys = {variable.id for variable in draft.variables}.difference(draft.table_keeps)
    for property, slot in _HANDED_OUT.items():
        for phrase in survey.phrases(property):
            if things := [bare(thing) for thing in phrase.names(slot) if thing in the_storys]:
                yield OUT_OF_THE_STORY.at(
                    phrase.at, f"the story keeps {names(things)}, so this line can't give that", help=fix
                )
    for card in (card for card in draft.cards.values() if not is_story_card(card)):
        for trigger in tree.triggers_of(card):
            if (paid := trigger.header.name("paid")) in the_storys:
                message = f"the story keeps `{bare(paid)}`, so an ordinary card can't cost that"
                yield OUT_OF_THE_STORY.at(trigger.at, message, help=fix)
            elif event_of(trigger).row == v.events.TASK:
                yield OUT_OF_THE_STORY.at(trigger.at, "an ordinary card can't hold a group task", help=fix)
