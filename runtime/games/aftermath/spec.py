"""Aftermath, as it is registered."""

from collections.abc import Mapping

from bookc.runtime.model import book as m
from bookc.runtime.model.lookup import builtin
from bookc.runtime.model.memory import Held
from bookc.runtime.registry import Checklist, GameSpec, Room, Subject, register_game
from bookc.runtime.vocabulary import declarations, directions, effects, events, hands, properties, rolls
from bookc.runtime.vocabulary.rows import OF_HANDS, OF_ROLLS

_ROWS = (
    declarations.MISSION, declarations.CHARACTER, declarations.ABILITY, declarations.INFLUENCE, declarations.ENCOUNTER,
    declarations.DISCOVERY, declarations.VEHICLE, declarations.STRUCTURE, declarations.TRAVEL,
    properties.LATER_GAMES, properties.PLAY_ON, properties.PRIZES, properties.COMMUNICATE, properties.BOSS,
    properties.SWARM, properties.CLASS, properties.SPECIES, properties.INFLUENCE, properties.COST, properties.REPAIR,
    properties.POWERED, properties.NEGATIVE, properties.GIVES, properties.RANK, properties.AT, properties.ALLOWANCE,
    properties.AVAILABLE, properties.REPEAT, properties.FAST_TRAVEL, properties.VEHICLE_TRAVEL, properties.SETUP,
    events.CALAMITY, events.SCAVENGE, events.COMMUNICATE, events.REPAIR, events.NEST, events.SUCCESS, events.FAILURE,
    events.MISSION_END, events.CAMPAIGN_LOST,
    effects.DISCOVER, effects.BANISH, effects.ENCOUNTER_HUNT, effects.ENCOUNTER_CARD, effects.CHOOSE_MISSION,
    effects.TRAVEL, effects.MISSION_SUCCEEDS, effects.MISSION_FAILS, effects.END_GAME,
    directions.RIDE, directions.COLONY_LOST, directions.INFINITE_LIVES, directions.BEGIN_MISSION,
    directions.MISSION_DONE, directions.COLONY_PHASE, directions.GOAL_DONE,
    *OF_ROLLS, effects.DEFEAT, effects.OPEN_DOOR, effects.BREAK, effects.RAISE_CAP, directions.MISSION_CARDS,
    properties.ENDS_WHEN_WON, properties.PRIZE, properties.PLAYS_AS, properties.ADDS_ENEMIES,
    properties.ADDS_ENCOUNTERS,
    *OF_HANDS, hands.CARD_IN_HAND, hands.PLAY, hands.REVEAL_CARD, hands.THROW, hands.REVEAL_ITEM,
    *rolls.OF_AN_OPENING, effects.BREAK_ITEMS,
)  # fmt: skip


def _main_mission(book: m.Book, values: Mapping[str, Held]) -> str:
    return str(values[builtin(book, "mission") or ""])


def _checklists(book: m.Book, settings: Mapping[str, int]) -> list[Checklist]:
    cards = book.card_by_id.values()
    goals = {card.id: f"goal of {card.id} complete" for card in cards}
    missions = {card.id: f"{card.id} complete" for card in cards if card.kind == "mission"}
    return [Checklist("Goals complete", settings["goal_target"], goals), Checklist("Missions complete", None, missions)]


AFTERMATH = register_game(
    GameSpec(
        name="aftermath",
        rows=_ROWS,
        players=range(1, 5),
        fewest_figures=2,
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
            "reroll",
        ),
        die_colors=("white", "black"),
        card_colors=("red", "green", "blue", "yellow", "white"),
        supplies=("battery", "cards", "random_item", "broken_item"),
        tokens=("objective", "scavenge"),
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
        vital_dials=("population", "morale"),
        ignored_words=("search",),
        room={
            ("head",): Room(1, "one head slot"),
            ("body",): Room(1, "one body slot"),
            ("hand",): Room(2, "two paws"),
            ("accessory",): Room(1, "one accessory slot"),
        },
        pack="backpack",
        page_triggers_last="game",
        items_last="campaign",
        ignores_unmarked_on_a_revisit=True,
        needs_a_start=True,
        enemies_need_life=True,
        tokens_return=False,
        environments_stay=True,
        leaves_one_by_one=True,
        is_one_long_campaign=True,
        hand="cards",
        in_force="Missions",
        subject=Subject("Mission", "mission", _main_mission),
        checklists=_checklists,
        compiler="bookc.compiler.games.aftermath.compiler:COMPILER",
        table="bookc.runtime.games.aftermath.table:AftermathTable",
        bot="bookc.runtime.games.aftermath.bot:AftermathBot",
        luck="bookc.compiler.games.aftermath.luck:AftermathLuck",
        panels="bookc.games.aftermath.panels:AftermathPanels",
        printed_book="bookc.games.aftermath.printed_book:AftermathBook",
    )
)
