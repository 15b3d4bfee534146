"""Scouts take two steps a turn and test with one die. The threat track gains an ember each turn, unless doused."""

from dataclasses import dataclass, field
from functools import partial

from bookc.compiler.board.expand.frame import Frame
from bookc.compiler.board.game_compiler import GameCompiler
from bookc.runtime import vocabulary as v
from bookc.runtime.registry import GameSpec
from bookc.runtime.table import turns
from bookc.runtime.table.rules import movement
from bookc.runtime.table.scripting.scripted_table import ScriptedTable
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.book_index import STAND_IN
from bookc.runtime.table.state.context import Happening
from bookc.runtime.table.state.decisions import Option
from bookc.runtime.table.state.pieces import Hero, Secrets, State
from bookc.runtime.table.state.table import Action
from bookc.runtime.text import spoken
from bookc.runtime.vocabulary.kinds import CardKind, Effect, Misuse


class Dousing(Effect):
    def check(self, use, site):
        if site.is_a_page and site.map is None:
            yield Misuse("there are no embers to douse off a map")


SCOUT = CardKind.named("scout", opt_in=True)
DOUSE = Dousing("douse", "douse the embers", "Empty the threat track.", opt_in=True, inert=True)


@dataclass(eq=False)
class Camp(State[Hero]):
    heroes: list[Hero] = field(default_factory=list)


def set_up(table, effect, context):
    table.clear()
    scouts = table.index.of_kind("scout") + [STAND_IN] * table.players
    table.state.heroes += [Hero(card=scouts[seat], serial=seat) for seat in range(table.players)]


def douse(table, effect, context):
    table.state.threat.clear()
    table.say("threat", "The embers go out.")


class EmbersTable(ScriptedTable[Hero]):
    STATE, SECRETS = Camp, Secrets
    EFFECTS, QUERIES = {v.directions.SET_UP: set_up, DOUSE: douse}, {}

    def take_turn(self):
        scout = self.active
        scout.hand = ["step"] * self.setting("steps")
        yield from turns.begin(self, scout)
        yield from turns.perform_actions(self, scout, partial(self.moves_of, scout))
        scout.hand = []
        self.add_threat(1)
        if len(self.state.threat) >= self.setting("threat_limit"):
            self.state.threat.clear()
            self.happen(Happening("threat"))
            yield from self.settle()
        yield from turns.end(self, scout)

    def moves_of(self, scout, banned):
        return [Action(Option("Move", "move"), partial(self.move, scout))] if scout.hand else []

    def move(self, scout):
        choices = [(Option(spoken(space), "move", space), space) for space in self.terrain.ways[scout.space]]
        scout.hand.pop()
        yield from movement.walk(self, scout, (yield from self.ask("move", "Where?", choices, scout, always=True)))

    def open_page(self):
        for scout in self.state.heroes:
            yield from movement.set_down(self, scout, movement.starts(self))

    def leave_page(self, was_hostile):
        self.state.threat.clear()

    def take_test(self, hero, test):
        yield from ()
        return self.roll("own roll") + modifiers.bonus(self, hero, test.attribute) >= test.difficulty

    def can_try(self, hero, attribute, purpose=""):
        return True

    def defend(self, hero, strength, attack):
        yield from ()
        return False

    def full_life(self, hero):
        return 1

    def fall(self, hero):
        hero.wounds = 0
        yield from movement.set_down(self, hero, movement.starts(self))

    def foe_defeated(self, foe, victor):
        yield from ()

    def add_threat(self, amount):
        self.state.threat += ["ember"] * amount


EMBERS = GameSpec(
    name="embers",
    players=range(1, 3),
    rows=(SCOUT, DOUSE),
    attributes=("wits",),
    figures="scouts",
    settings={"steps": 2, "threat_limit": 3, "enemy_slots": 1, "inventory_size": 1},
    needs_a_start=True,
    compiler=GameCompiler(Frame),
    table=EmbersTable,
)
