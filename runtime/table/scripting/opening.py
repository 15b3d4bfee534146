"""How a game begins: the player count, the secret draws, and any start that was asked for."""

from functools import partial

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.model.memory import Held as Value
from bookc.runtime.table.rules import inventory
from bookc.runtime.table.state import evaluate
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.decisions import Decision, Option, Play
from bookc.runtime.table.state.record import Decided
from bookc.runtime.table.state.table import AnyTable

DRAWN = ("prime", "comazone")
"""Values that are given by steering a draw, so that the game is still one that the rules could deal."""


def seat_players(table: AnyTable, setup: m.Choose) -> Play[str]:
    labels = dict(zip(table.index.game.players, (offer.label for offer in setup.options), strict=True))
    if table.opening.players is None:
        figures = yield from _ask_how_many(table, setup, labels)
    else:
        figures = table.figures_for(table.opening.players)
        table.record.append(Decided(labels[table.opening.players], setup.key, len(table.moves)))
    if not table.state.games:
        table.story.detour = table.opening.start
    return labels[figures]


def _ask_how_many(table: AnyTable, setup: m.Choose, labels: dict[int, str]) -> Play[int]:
    seatings = {
        Option(label, "players", number=count, note=f"with {figures} figures" if figures != count else ""): figures
        for count, label in labels.items()
        for figures in [table.figures_for(count)]
    }
    seatings |= {Option(label, "players", number=figures): figures for label, figures in table.other_seatings().items()}
    answer = yield from table.put(Decision("setup", setup.key, "How many are playing?", tuple(seatings)))
    return next(figures for option, figures in seatings.items() if option.label == answer)


def draw(table: AnyTable, choose: m.Choose) -> m.Offer:
    offers, wanted = list(table.story.offers), _wanted(table) if not table.state.games else {}
    settles = {offer: _puts(offer, wanted) for offer in offers} if wanted else {}
    right = [offer for offer, puts in settles.items() if any(wanted[name] == value for name, value in puts.items())]
    if choose.key == "@start" and not right and (prime := wanted.get(table.index.builtins["prime"])):
        right = [offer for offer in offers if not _holds_demon(table, offer, str(prime))]
    offers = right or offers
    return offers[table.pick("story draw", [offer.label for offer in offers])]


def _puts(offer: m.Offer, wanted: dict[str, Value]) -> dict[str, Value]:
    puts = (statement for statement in offer.body if isinstance(statement, m.Put))
    return {put.variable: put.value for put in puts if put.variable in wanted}


def _holds_demon(table: AnyTable, offer: m.Offer, demon: str) -> bool:
    zones = (put.value for put in tree.statements(offer.body) if isinstance(put, m.Put))
    return any(
        zone in table.index.facts and table.index.facts[str(zone)].name(v.properties.DEMON) == demon for zone in zones
    )


def _wanted(table: AnyTable) -> dict[str, Value]:
    """The opening's values, with the comazone or the mission that its page implies."""
    index, start, implied = table.index, table.opening.start, dict[str, Value]()
    if start:
        page = table.book.page_of[start]
        zones = (feature.name("comazone") for feature in page.features if feature.row == v.properties.IN)
        for zone in zones:
            implied[index.builtins["comazone"]] = zone
        missions = [index.facts[id] for id in index.of_kind("mission")]
        mains = [mission for mission in missions if mission.name(v.properties.RANK) == "main"]
        here = [mission for mission in missions if mission.name(v.properties.AT, "page") == page.id]
        for mission in reversed([*here, *mains]):
            state = index.builtins["mission"] if mission in mains else hidden_id("side mission")
            implied[state] = mission.card.id
    return implied | dict(table.opening.values)


def give_values(table: AnyTable) -> None:
    if table.state.games != 1:
        return
    index, story = table.index, table.story.memory.values
    drawn = [index.builtins.get(name) for name in DRAWN]
    for variable, value in _wanted(table).items():
        if variable in index.table_keeps and variable in index.facts:
            if value and table.state.heroes:
                table.due.append(partial(inventory.gain_card, table, table.active, variable))
        elif variable in index.table_keeps:
            evaluate.write(table, variable, value, Context())
        elif variable not in drawn or (table.opening.start and variable == index.builtins["prime"]):
            story[variable] = value
    if table.opening.start:
        mission = index.facts.get(str(story.get(index.builtins.get("mission", ""))))
        if mission and index.builtins["allowance"] not in table.opening.values:
            story[index.builtins["allowance"]] = mission.number(v.properties.ALLOWANCE)
        story.update({flag: True for flag in [hidden_id("in the dream")] if flag in story})
