"""Plays one turn of the search: it answers the table's decisions, and says what chance brings."""

import random
from collections import Counter
from collections.abc import Callable, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from bookc.compiler.confirm.archive import Archive
from bookc.compiler.confirm.loaded_dice import Luck, Wishes
from bookc.compiler.confirm.planning import rolls
from bookc.compiler.confirm.planning.aims import Aim, aim_of, fight
from bookc.compiler.confirm.planning.routes import Waypoint
from bookc.runtime import vocabulary as v
from bookc.runtime.bots.aims import NO_WAY, togo
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.registry import load
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import groups, modifiers
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.decisions import Decision, Option
from bookc.runtime.table.state.paused_story import ArmTaken
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.table.state.terrain import Terrain

_MOST_ACTIONS = 16
_MOST_REPEATS = 6
_SLOW = 1.5
"""The effort of a colored border."""
_DETOUR_TOLL = 30.0
_DONE_AT_A_SPACE = ("action", "task", "reach", "objective", "insight")
_OF_A_ROLL = ("dice", "open", "cards", "reroll", "defend")


class Mood(NamedTuple):
    """How far a turn departs from the straight way."""

    noise: float = 0.0
    """The chance that an answer is given at random."""
    detour: bool = False
    """It does something else on the page, which may be what the way needs."""
    gathering: bool = False
    """It takes what can be searched for before it goes on."""
    lucky: bool = True
    idle: bool = False
    """It only brings the turn to its end."""


class Player:
    def __init__(
        self,
        table: AnyTable,
        archive: Archive,
        ahead: Sequence[Waypoint],
        replan: Callable[[Sequence[Waypoint]], Sequence[Waypoint]],
        mood: Mood,
        hints: Set[str],
        chance: random.Random,
    ) -> None:
        """`hints` are names that the way may turn on."""
        self.table, self.players, self.mood, self.hints, self.chance = table, archive.players, mood, hints, chance
        self._ahead, self._replan, self._chosen = list(ahead), replan, archive.chosen
        self._log, self._heard, self._planned_at = table.story.log, 0, 0
        self._taken = Counter[str]()
        self._visit, self._stalled, self._provoking = table.visits, False, False
        self._side_aim: m.Offer | Aim | None = None
        self._favourite: float | None = None
        """While the way turns on what a roll shows: the face, from 0 to 1, that most of this turn's dice fall on."""
        self._tolls = tuple(
            (space, _DETOUR_TOLL) for space in table.terrain.spaces if mood.noise and chance.random() < mood.noise
        )
        self._aim = self._take_aim() if table.terrain.map else Aim()

    # The route

    def ahead(self) -> list[Waypoint]:
        """What is left of the route."""
        log = self._log or []
        for heard in log[self._heard :]:
            if isinstance(heard, ArmTaken):
                done = next(
                    (each for each in self._ahead if each.asking is heard.asking and each.arm is heard.arm), None
                )
                self._ahead = [each for each in self._ahead if each is not done]
        self._heard = len(log)
        return self._ahead

    def _waypoint(self) -> Waypoint | None:
        """For the question that the story is asking. The route is mended if it has no answer to give."""
        self.ahead()
        if (found := self._next_waypoint()) or self._planned_at == self._heard or self.table.story.waiting is None:
            return found
        self._ahead, self._planned_at = list(self._replan(self._ahead)), self._heard
        return self._next_waypoint()

    def _next_waypoint(self) -> Waypoint | None:
        story = self.table.story
        asking = story.page if story.waits_for else story.asking
        found = next((each for each in self._ahead if isinstance(asking, m.Page) or each.asking is asking), None)
        if found is None or found.asking is not asking:
            return None
        return found if story.waits_for or not isinstance(found.arm, m.Offer) or found.arm in story.offers else None

    def _offer(self, offers: Sequence[m.Offer], wanted: object) -> m.Offer:
        if isinstance(wanted, m.Offer) and wanted in offers and not self._at_random(0.3):
            return wanted
        self.chance.shuffle(offers := list(offers))
        offer = min(offers, key=lambda offer: (offer.last_resort and offer in self._chosen, self._chosen[offer]))
        self._chosen[offer] += 1
        return offer

    def _at_random(self, weight: float = 1.0) -> bool:
        return self.mood.noise > 0 and self.chance.random() < self.mood.noise * weight

    # Chance

    def pick(self, what: str, outcomes: Sequence[str]) -> int | None:
        asking = self.table.story.asking
        if what == "story draw" and isinstance(asking, m.Choose):
            return self._draw(asking, outcomes)
        if what == "story roll" and isinstance(asking, m.Roll) and (waypoint := self._waypoint()):
            assert isinstance(waypoint.arm, m.Totals)
            # The total is shared out among the dice.
            rolled = self._taken[asking.key] % asking.dice
            self._taken[asking.key] += 1
            return (waypoint.arm.low + rolled) // asking.dice - 1
        if self._favourite is not None and what in ("own roll", "opposing roll"):
            return int(len(outcomes) * (self._favourite if self.chance.random() < 0.7 else self.chance.random()))
        picked = self._luck.loaded(what, outcomes, self._wishes()) if self.mood.lucky else None
        hinted = [index for index, outcome in enumerate(outcomes) if outcome in self.hints]
        if picked is None and hinted and what != "item":
            return self.chance.choice(hinted)
        return self.chance.randrange(len(outcomes)) if picked is None else picked

    def _draw(self, asking: m.Choose, outcomes: Sequence[str]) -> int:
        """What is drawn now can't be drawn later, where the route may need it more."""
        wanted = next((each.arm for each in self._ahead if each.asking is asking), None)
        later = {
            each.arm.label
            for each in self._ahead
            if isinstance(each.arm, m.Offer) and isinstance(each.asking, m.Choose) and each.asking.kind == "draw"
            if each.asking is not asking
        }
        self._ahead = [each for each in self._ahead if each.asking is not asking]
        offers = [offer for offer in self.table.story.offers if offer.label in outcomes]
        return outcomes.index(self._offer([each for each in offers if each.label not in later] or offers, wanted).label)

    @cached_property
    def _luck(self) -> Luck:
        luck: type[Luck] = load(self.table.index.game.luck)
        return luck(self.chance)

    def _wishes(self) -> Wishes:
        asking, aim = self.table.story.asking, self._aim
        failing = self._provoking or aim.verb == "suffer"
        if isinstance(asking, m.Test) and (waypoint := self._waypoint()):
            # The route takes either arm where both would do, and then the better one is to pass.
            failing = waypoint.arm is not asking.passed
        return Wishes(aim.attribute or self._attribute_for(aim), aim.trouble, failing)

    def _attribute_for(self, aim: Aim) -> str | None:
        if aim.verb != "fight":
            return None
        if self.table.index.game.has(v.events.COMMUNICATE) and not self.table.story.hostile:
            return "instinct"
        return "strength" if self.table.active.space in togo(self._terrain, aim.spaces, _SLOW) else "agility"

    # Decisions

    def answer(self, decision: Decision) -> str:
        story, options = self.table.story, decision.options
        if decision.kind == "setup":
            return next(option.label for option in options if option.number == self.players)
        if decision.kind == "riddle":
            return self._riddle(decision)
        if decision.kind != "decision":
            waypoint, offers = self._waypoint(), [each for each in story.offers if each.label in decision.answers]
            return self._offer(offers, waypoint and waypoint.arm).label
        if self._visit != self.table.visits:
            self._visit, self._aim, self._side_aim = self.table.visits, Aim(), None
        if decision.id == "action":
            option = self._act(options)
            self._taken[option.label] += 1
            return option.label
        if self._at_random(0.5):
            return self.chance.choice(options).label
        return self._decide(decision).label

    def _riddle(self, decision: Decision) -> str:
        if isinstance(self.table.story.asking, m.Riddle) and (waypoint := self._waypoint()):
            return waypoint.arm.text if isinstance(waypoint.arm, m.Answer) else ""
        blocks = [block for card in self.table.index.board.cards for block in tree.blocks_of(card)]
        riddles = [each for block in blocks for each in tree.statements(block)] + [self.table.story.asking]
        asked = (each for each in riddles if isinstance(each, m.Riddle) and each.key == decision.id)
        return self.chance.choice(["", *(answer.text for riddle in asked for answer in riddle.answers)])

    def _decide(self, decision: Decision) -> Option:
        options, aim = list(decision.options), self._aim
        if decision.id in ("move", "place", "child"):
            effort = self._effort()
            self.chance.shuffle(options)
            option = min(options, key=lambda each: effort.get(each.space or "", NO_WAY))
            here = effort.get(self.table.active.space or "", NO_WAY)
            self._stalled = decision.id == "move" and 0 < here <= effort.get(option.space or "", NO_WAY)
            return option
        if decision.id == "target":
            return next((each for each in options if each.piece in [foe.serial for foe in aim.foes]), options[0])
        if self._favourite is not None and decision.id in _OF_A_ROLL:
            return self.chance.choices(options, [1 + len(option.pay) ** 2 for option in options])[0]
        if any(option.odds is not None for option in options):
            return self._stake(options)
        if decision.id in ("open", "cards"):
            return max(options, key=lambda option: option.number or 0)
        if decision.id == "refill":
            is_of_use = any(self._is_needed(card) for card in self.table.active.hand)
            return options[0] if is_of_use and not aim.trouble and self.chance.random() < 0.8 else options[-1]
        if decision.id == "pay":
            return min(options, key=lambda option: sum(map(self._is_needed, option.pay)))
        hinted = [option for option in options if option.card in self.hints or option.space in self.hints]
        if decision.id == "repair" and self.hints & {"scrap", *(option.card for option in hinted)}:
            return hinted[0] if hinted else options[-1]
        if decision.id in ("item", "repair", "heal"):
            return options[0]
        done = [option for option in options if option.verb == "done"]
        return self.chance.choice(hinted if hinted and self.chance.random() < 0.7 else done or options)

    def _is_needed(self, paid: str) -> bool:
        return self._luck.is_for(paid, self._aim.attribute or self._attribute_for(self._aim))

    def _stake(self, options: list[Option]) -> Option:
        """With loaded dice, the least that could pass does."""
        if self._wishes().failing:
            return min(options, key=lambda option: option.odds or 0.0)
        hopeful = [option for option in options if option.odds]
        if hopeful and self.mood.lucky:
            return min(hopeful, key=lambda option: len(option.pay))
        return max(options, key=lambda option: (option.odds or 0.0, len(option.pay)))

    # Actions

    def _take_aim(self) -> Aim:
        table = self.table
        if table.story.leaving or self.mood.idle:
            return Aim("end")
        if exit := getattr(table.state, "exit", None):
            return Aim("exit", spaces=(exit,))
        tokens = [token for token in table.state.tokens if token.card in ("search", "scavenge")]
        if self.mood.gathering and tokens:
            attribute = "smarts" if tokens[0].card == "search" else "instinct"
            return Aim(tokens[0].card, "", tuple(token.space for token in tokens), attribute)
        broken = getattr(table.state, "broken", ())
        is_wanted = any(held.card in self.hints for held in broken) and self.chance.random() < 0.7
        if broken and (self.mood.gathering or is_wanted) and not table.story.hostile:
            return Aim("nest")
        waypoint = self._waypoint()
        offer = waypoint.arm if waypoint and isinstance(waypoint.arm, m.Offer) else None
        if offer and rolls.reads_a_roll(offer) and self._favourite is None and self.chance.random() < 0.6:
            self._favourite = self.chance.random()
        if offer and rolls.waits_for_a_roll(offer) and not self.mood.detour:
            ways = list(rolls.ways_to_roll(table))
            self._side_aim = self._side_aim or (self.chance.choice(ways) if ways else self._something_else(None))
        elif offer and not self.mood.detour and (not self.mood.noise or reporting.would_fire(table, offer)):
            return aim_of(table, offer)
        self._side_aim = self._side_aim or self._something_else(offer)
        return aim_of(table, self._side_aim) if isinstance(self._side_aim, m.Offer) else self._side_aim

    def _something_else(self, offer: m.Offer | None) -> m.Offer | Aim:
        table, context = self.table, Context()
        offers = [each for event in _DONE_AT_A_SPACE for each, _ in reporting.offered(table, event)]
        hinted = [piece for name in sorted(self.hints) for piece in groups.members(table, name, context)]
        kinds: list[Sequence[m.Offer | Aim]] = [
            offers,
            [each for each in offers if each.event and each.event.row == v.events.ACTION],
            [Aim("", "", (space,)) for space in groups.spaces_of(table, hinted)],
            [Aim("", "", (space,)) for space in table.terrain.spaces],
            [Aim(token.card, "", (token.space,)) for token in table.state.tokens],
            [fight(table, [foe]) for foe in (*table.state.foes, *table.state.others)]
            + [Aim("suffer", trouble="threat")],
            [offer] if offer else [],
        ]
        return self.chance.choice(self.chance.choice([kind for kind in kinds if kind]))

    @property
    def _terrain(self) -> Terrain:
        return modifiers.terrain_for(self.table, self.table.active)

    def _effort(self) -> dict[str, float]:
        """From each space, to one of the aim's or, if there is no way there, to the nearest that can be walked to."""
        terrain, spaces = self._terrain, self._aim.spaces
        effort = togo(terrain, spaces, _SLOW, self._tolls)
        if (here := self.table.active.space) is None or here in effort:
            return effort
        apart = {space: min(terrain.distance[space][aim] for aim in spaces) for space in togo(terrain, [here], _SLOW)}
        seeing = [space for space in apart if any(terrain.in_range(space, aim, apart[space]) for aim in spaces)]
        nearest = min(apart[space] for space in seeing or apart)
        return togo(terrain, [space for space in seeing or apart if apart[space] == nearest], _SLOW, self._tolls)

    def _act(self, options: Sequence[Option]) -> Option:
        end = next(option for option in options if option.verb == "end")
        self._aim, self._provoking = self._take_aim(), False
        if self._taken.total() >= _MOST_ACTIONS or self._stalled or self._aim.verb == "end":
            return end
        options = [option for option in options if self._taken[option.label] < _MOST_REPEATS or option.verb == "move"]
        if self._at_random():
            own = [option for option in options if option.verb in ("story", "card")]
            self._aim = Aim(spaces=(self.chance.choice(list(self.table.terrain.spaces)),))
            return self.chance.choice(own if own and self.chance.random() < 0.5 else options)
        if option := self._fitting(options):
            if self._side_aim and self.chance.random() < 0.5:
                self._side_aim, self.mood = None, self.mood._replace(detour=False)
            return option
        return self._step(options) or end

    def _fitting(self, options: Sequence[Option]) -> Option | None:
        aim, here = self._aim, self.table.active.space
        if aim.verb == "fight":
            near = any(foe.space == here for foe in aim.foes)
            walkable = here in togo(self._terrain, aim.spaces, _SLOW)
            verbs = (
                ("melee", "ranged", "communicate") if near else () if walkable and not self.mood.noise else ("ranged",)
            )
            option = next((option for verb in verbs for option in options if option.verb == verb), None)
            # Where there is a truce, only a parley that goes wrong begins the fight.
            self._provoking = option is not None and option.verb == "communicate" and self.chance.random() < 0.7
            return option
        fitting = (each for each in options if each.verb == aim.verb and aim.label in ("", each.label))
        is_anywhere = not aim.spaces or here not in togo(self._terrain, aim.spaces, _SLOW)
        return next(fitting, None) if here in aim.spaces or is_anywhere else None

    def _step(self, options: Sequence[Option]) -> Option | None:
        table, effort = self.table, self._effort()
        here = table.active.space or ""
        move = next((option for option in options if option.verb == "move"), None)
        if not effort.get(here):
            # A space is reached, and a move made, only by coming from elsewhere.
            again = self._aim.verb in ("reach", "move") and not self._taken["Move"]
            return move if again else None
        onward = {
            space: effort[space] for space in table.terrain.borders[here] if effort.get(space, NO_WAY) < effort[here]
        }
        toll = dict(self._tolls)
        doors = {option.space: option for option in options if option.verb == "door"}
        ways = [space for space in onward if space in doors or space in self._terrain.ways[here]]
        best = min(ways, key=lambda space: onward[space] + toll.get(space, 0.0), default=None)
        return doors.get(best) or (move if best else None)
