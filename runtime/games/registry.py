"""The names and ruled numbers that each game brings to a book."""

from typing import NamedTuple

from bookc.runtime.errors import BookcError
from bookc.runtime.vocabulary.row import Rules

Setting = int | str | tuple[int, ...]


class GameSpec(NamedTuple):
    players: range
    attributes: tuple[str, ...]
    rolls: tuple[str, ...]
    """What a `bonus` may apply to, beside the attributes."""
    deeds: tuple[str, ...]
    """What may be forbidden."""
    supplies: tuple[str, ...]
    """What may be gained, lost or paid, beside cards and counters."""
    tokens: tuple[str, ...]
    statuses: tuple[str, ...]
    figures: str
    dials: tuple[str, ...]
    """Those that the rules move, and that the table therefore keeps."""
    purses: tuple[str, ...]
    """Other numbers that the table keeps."""
    settings: dict[str, Setting]
    room: dict[tuple[str, ...], int]
    """How many slots there are for items of these kinds together."""
    pack: str
    """What unequipped items are kept in. The setting for its size is named after it."""


GROUPS = ("active", "bearer", "target", "this", "everyone", "enemies", "spaces")

CARD_SETTINGS = {"defeat_status": "status", "travel_structure": "structure"}
"""The settings that name a card which the rules speak of, and its kind."""

GAMES: dict[Rules, GameSpec] = {
    "comanauts": GameSpec(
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
        supplies=("life", "dice"),
        tokens=("objective", "insight", "search"),
        statuses=("suspicious",),
        figures="avatars",
        dials=(),
        purses=("clarity",),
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
        room={("head",): 1, ("body",): 1, ("hand",): 2, ("accessory",): 2, ("hand", "accessory"): 3},
        pack="inventory",
    ),
    "aftermath": GameSpec(
        players=range(1, 5),
        attributes=("strength", "agility", "resistance", "instinct"),
        rolls=(
            "melee",
            "ranged",
            "defense",
            "scavenge",
            "communicate",
            "recover",
            "move",
            "range",
            "speed",
            "life",
            "cards",
        ),
        deeds=(
            "move",
            "communicate",
            "scavenge",
            "recover",
            "ability",
            "encourage",
            "equip",
            "melee",
            "ranged",
            "defend",
            "hide",
            "nest",
        ),
        supplies=("battery", "cards", "random_item", "broken_item"),
        tokens=("objective", "scavenge"),
        statuses=(),
        figures="characters",
        dials=("time", "scrap", "food", "population", "morale"),
        purses=("batteries",),
        settings={
            "card_values": (1, 1, 2, 2, 3, 3),
            "calamity_cards": 1,
            "resolution_die": (-1, 0, 0, 1, 1, 2),
            "scavenge_difficulties": (3, 4, 5),
            "scavenge_tokens_each": 7,
            "hand_size": 5,
            "enemy_slots": 5,
            "threat_limit": 4,
            "colored_border_cost": 3,
            "backpack_size": 2,
            "dial_top": 30,
            "population_cap": 15,
            "starting_time": 0,
            "starting_food": 5,
            "starting_scrap": 5,
            "starting_morale": 5,
            "starting_population": 8,
            "travel_batteries": 2,
            "infinite_lives": 5,
            "goal_target": 4,
            "communicate_dial": "population",
            "defeat_dial": "time",
            "healing_dial": "food",
            "nest_dial": "time",
            "repair_dial": "scrap",
            "travel_dial": "time",
            "defeat_status": "badly_hurt",
            "travel_structure": "workshop",
        },
        room={("head",): 1, ("body",): 1, ("hand",): 2, ("accessory",): 1},
        pack="backpack",
    ),
}

_HANDS = {"hand": 1, "paw": 1, "hands": 2, "paws": 2}


def fills(slot: str) -> tuple[str, int]:
    """The kind of room that an item with this `slot` takes, and how much."""
    return ("hand", _HANDS[slot]) if slot in _HANDS else (slot, 1)


def check_players(rules: Rules, players: int) -> None:
    if players not in (seats := GAMES[rules].players):
        raise BookcError(f"{rules.capitalize()} is for {seats[0]} to {seats[-1]} players, not {players}")
