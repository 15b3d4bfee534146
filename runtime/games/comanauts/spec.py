"""Comanauts, as it is registered."""

from collections.abc import Mapping

from bookc.runtime.model import book as m
from bookc.runtime.model.lookup import builtin
from bookc.runtime.model.memory import Held
from bookc.runtime.registry import Checklist, GameSpec, Room, Subject, register_game
from bookc.runtime.vocabulary import declarations, directions, effects, events, hands, properties, queries
from bookc.runtime.vocabulary.rows import OF_HANDS, OF_ROLLS

_ROWS = (
    declarations.COMAZONE, declarations.DEMON, declarations.AVATAR, declarations.TOTEM, declarations.SHEET,
    properties.IN, properties.SEARCH, properties.START, properties.DEMON, properties.TOTEM, properties.CLUE,
    properties.ENDING, properties.HOME, properties.SUSPICIOUS, properties.LEADS_TO, properties.USED_AT,
    events.INSIGHT, events.INNER_CHILD, events.CRITICAL, events.SEARCH,
    effects.ENCOUNTER_DEMON, effects.REVEAL_CLUE, effects.REVEAL_VITAL_SIGN,
    queries.SUSPICIOUS, queries.INNER_CHILD_DIE,
    directions.TOTEM, directions.GAME_LOST, directions.SPEND_INSIGHT, directions.IN_NEXUS, directions.ENTER,
    directions.PRIME, directions.NOT_PRIME, directions.STICKER,
    *OF_ROLLS, effects.DEFEAT, effects.OPEN_DOOR, effects.ACTIVATE, effects.DEACTIVATE, queries.DEFAULT_STATUS,
    *OF_HANDS, hands.STORED, hands.ROLL, events.CLARITY_ROLL,
)  # fmt: skip


def campaign_target(settings: Mapping[str, int], comazones: int) -> int:
    return settings["campaign_target"] or max(1, comazones - settings["nexus_size"] + 1)


def _home_of_the_prime(book: m.Book, values: Mapping[str, Held]) -> str:
    zones = {its.name("demon"): card.id for card in book.card_by_id.values() if (its := card.its(properties.DEMON))}
    return zones.get(str(values[builtin(book, "prime") or ""]), "")


def _checklists(book: m.Book, settings: Mapping[str, int]) -> list[Checklist]:
    zones = [card for card in book.card_by_id.values() if card.kind == "comazone"]
    demons = {its.name("demon"): f"{zone.id} stickered" for zone in zones if (its := zone.its(properties.DEMON))}
    return [Checklist("Demons stickered", campaign_target(settings, len(zones)), demons)]


COMANAUTS = register_game(
    GameSpec(
        name="comanauts",
        rows=_ROWS,
        players=range(2, 5),
        attributes=("strength", "agility", "smarts", "resistance"),
        rolls=("purple", "melee", "ranged", "defense", "search", "range", "speed", "life", "dice"),
        deeds=(
            "focus",
            "move",
            "reserve",
            "encourage",
            "equip",
            "melee",
            "ranged",
            "search",
            "defend",
            "reroll",
            "ability",
        ),
        die_colors=("red", "green", "yellow", "blue", "purple"),
        supplies=("life", "dice"),
        tokens=("objective", "insight", "search"),
        statuses=("suspicious",),
        figures="avatars",
        purses=("clarity",),
        own_purses=("clarity",),
        settings={
            "attribute_dice": 5,
            "clarity_dice": 5,
            "threat_dice": 5,
            "suspicious_dice": 2,
            "dice_drawn": 5,
            "flatline_signs": 1,
            "stable_signs": 5,
            "critical_signs": 4,
            "enemy_slots": 5,
            "threat_limit": 4,
            "nexus_size": 5,
            "clues_per_demon": 5,
            "insight_per_clue": 3,
            "reserve_avatars": 2,
            "starting_life": 3,
            "starting_clarity": 0,
            "search_difficulty": 4,
            "inventory_size": 2,
            "campaign_target": 0,
        },
        lifetimes=("turn", "comazone"),
        ignored_words=("scavenge", "hiding", "stash", "colony", "toxic", "opposed"),
        room={
            ("head",): Room(1, "one head slot"),
            ("body",): Room(1, "one body slot"),
            ("hand",): Room(2, "two hands"),
            ("accessory",): Room(2, "two slots for accessories"),
            ("hand", "accessory"): Room(3, "three slots for hands and accessories together"),
        },
        fallen="in the Morass",
        in_force="Comazone",
        subject=Subject("Prime in", "comazone of the Prime", _home_of_the_prime),
        checklists=_checklists,
        compiler="bookc.compiler.games.comanauts.compiler:COMPILER",
        table="bookc.runtime.games.comanauts.table:ComanautsTable",
        bot="bookc.runtime.games.comanauts.bot:ComanautsBot",
        luck="bookc.compiler.games.comanauts.luck:ComanautsLuck",
        panels="bookc.games.comanauts.panels:ComanautsPanels",
        printed_book="bookc.games.comanauts.printed_book:ComanautsBook",
    )
)
