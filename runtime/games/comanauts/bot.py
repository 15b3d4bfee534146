"""The competent bot's play of Comanauts. It can't read clues, so it tries the comazones of the Nexus in turn."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from bookc.runtime import vocabulary as v
from bookc.runtime.bots import aims
from bookc.runtime.bots.aims import DOOR, NO_WAY, Aim
from bookc.runtime.bots.competent import LOW_LIFE, Competent
from bookc.runtime.bots.item_choices import CRIPPLING, OUTWEIGHS, WORTHWHILE, with_verb
from bookc.runtime.bots.lookahead.sandbox import SandboxRules
from bookc.runtime.bots.planning.forking_interpreter import ForkingInterpreter
from bookc.runtime.bots.planning.question_graph import PlanGoal, QuestionGraph, Transition, ending_of
from bookc.runtime.games.comanauts import actions, bag, effects, rolls
from bookc.runtime.games.comanauts.pieces import ATTRIBUTE_DICE, COLOR_OF, PURPLE, DreamTable
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.book_index import STAND_IN
from bookc.runtime.table.state.decisions import Option
from bookc.runtime.table.state.terrain import COLORS

_WAYS = ("melee", "ranged")
_WORTH_TRYING = 0.45
"""The least odds at which a planned test is taken, rather than dice gathered for it."""
_GOOD_SHOT, _FAIR_SHOT, _LAST_RESORT = 0.5, 0.4, 0.15
"""The least odds of an attack: before moving in, with dice that nothing else needs, and with no way to do better."""
_A_REROLL, _MOST_REROLLS, _A_DIE, _THE_STORED_DIE = 0.08, 2, 0.07, 0.08
"""In odds: what a clarity adds to an attack, and what spending a die is taken to cost."""
_AS_GOOD_AS_DONE = 0.9
_URGENT_REROLL, _SPARE_REROLL, _DEAR_REROLL, _PLENTY_OF_CLARITY, _A_ONE_ON_A_TASK = 0.15, 0.3, 0.45, 3, 0.35
"""The least odds of a reroll: in a fight, with plenty of clarity, and without. A 1 on a task counts as more."""
_PURPLE, _FOR_THE_AIM, _FOR_A_BORDER, _KEEPING_ONE_STORED, _FOR_FOCUS = 3.0, 1.5, 1.0, 0.3, 5
_FOR_A_FIGHT = {"red": 0.2, "green": 0.1}
"""These two lines give the worth of keeping a die."""
_CURIOSITY, _THE_CHILD = 0.2, 1.0
"""The steps that an entry's worth counts for, and the worth of meeting the inner child."""
_ANYTHING_ELSE = 0.001


@lru_cache(maxsize=4)
def _graph(book: m.Book) -> QuestionGraph:
    def outcome(interpreter: ForkingInterpreter) -> str:
        asks_where = isinstance(interpreter.asking, m.Choose) and interpreter.asking.key == "@nexus"
        return (
            "win" if "@frame.victory" in interpreter.memory.seen else "nexus" if asks_where else ending_of(interpreter)
        )

    return QuestionGraph(book, outcome, unread_pages=[page.id for page in book.pages if page.at.made])


def _deal_secrets(table: DreamTable) -> None:
    """Nobody knows who waits in reserve, or when the vital signs will go flat."""
    table.secrets.bag = list((bag.all_dice(table) - Counter(bag.dice_in_play(table))).elements())
    table.secrets.reserves = [[STAND_IN] for _ in table.state.heroes]


class ComanautsBot(Competent):
    SLOW = 1.8
    SANDBOX = SandboxRules(
        actions.actions,
        ATTRIBUTE_DICE * 2,
        _deal_secrets,
        ("reserve", "encourage", "inspire", "focus", "equip", "totem"),
    )

    def __init__(self, book: m.Book, seed: int) -> None:
        super().__init__(_graph(book), seed)
        self._cleared = set[str]()
        """The demons that can't be the Prime."""

    # Where to go

    @property
    def _demon_here(self) -> str:
        index = self.table.index
        zone = index.facts.get(self.table.story.memory.values[index.builtins["comazone"]])
        return str(zone.name(v.properties.DEMON)) if zone else ""

    def begin_game(self) -> None:
        """The Prime is never where the party starts, unless there is nowhere else."""
        is_the_start = not self.table.state.turns and len(effects.nexus(self.table)) > 1
        self._cleared = {self._demon_here} if is_the_start else set()

    def notice(self) -> None:
        for foe in self.table.state.foes:
            if foe.life == 1:
                self._cleared.add(foe.card)

    def _suspects(self) -> list[str]:
        facts = self.table.index.facts
        return [zone for zone in effects.nexus(self.table) if facts[zone].name(v.properties.DEMON) not in self._cleared]

    def choose_for_the_frame(self) -> str | None:
        if self.question.id != "@nexus":
            return None
        facts = self.table.index.facts
        places = [facts[zone].card.at[:2] for zone in self._suspects()]
        offers = self.table.story.offers
        return str(self.chance.choice([offer for offer in offers if offer.at[:2] in places] or offers).label)

    def hoped_secrets(self) -> Mapping[str, Held]:
        demons = self.page_goal.demons if self.page_goal else ()
        demon = self._demon_here if self._demon_here in demons or not demons else demons[0]
        return {self.table.index.builtins["prime"]: demon} if demon else {}

    def next_step_of_the_game(self) -> Transition | None:
        story, demon = self.table.story, self._demon_here
        if demon and demon not in self._cleared:
            hopefully = self.graph.stop_at(story, self.hoped_secrets())
            if step := self.route.next_step(hopefully, PlanGoal(("win",), avoiding=self.avoiding)):
                return step
        return self.route.next_step(self.graph.stop_at(story), PlanGoal(("win", "nexus"), avoiding=self.avoiding))

    def _useful_totems(self) -> list[str]:
        return [self.table.index.facts[zone].name(v.properties.TOTEM) for zone in self._suspects()]

    def score_totem(self, option: Option) -> float:
        return (option.card in self._useful_totems()) + self.chance.random() / 2

    def score_avatar(self, option: Option) -> float:
        return self.chance.random()

    # A turn

    def act(self) -> Option:
        is_done_here = self._demon_here in self._cleared and not self.page_goal
        if is_done_here and not self.table.story.leaving and (totem := self._jump()):
            return totem
        planned = self.planned_option()
        if planned and (planned.attribute is None or self.aim.to_fail):
            return planned
        chosen = self.useful_action() or self._get_free() or self._pursue(planned) or self._spare_dice()
        return chosen or with_verb(self.question.options, "end")[0]

    def _jump(self) -> Option | None:
        """A totem leads out of a comazone that can't hold the Prime."""
        useful = self._useful_totems()
        for held in self.hero.held:
            if held.equipped and held.card in useful and (spaces := actions.totem_spaces(self.table, held)):
                togo = aims.togo(self.terrain, spaces, self.SLOW)
                if self.hero.space in togo:
                    self.aim, self.togo = Aim("totem", None, tuple(spaces)), togo
        return next((option for option in with_verb(self.question.options, "totem") if option.card in useful), None)

    def _get_free(self) -> Option | None:
        if "move" in modifiers.forbidden(self.table, self.hero):
            return next(
                (o for o in with_verb(self.question.options, "recover") if self.item_worth(o.card) < CRIPPLING), None
            )
        return None

    def _pursue(self, planned: Option | None) -> Option | None:
        aim, hero = self.aim, self.hero
        if planned and (planned.verb == "task" or self._odds(planned.attribute, planned.number) >= _WORTH_TRYING):
            return planned
        if aim.event == "fight":
            return (
                self.best_attack(aim.foes, _GOOD_SHOT)
                or self._close_in()
                or self._focus_on("red", "green")
                or self.best_attack(aim.foes, _LAST_RESORT)
            )
        if not aim.spaces or hero.space in aim.spaces:
            again = aim.event in ("reach", "objective", "insight") and self._step_aside()
            return (self._focus_on(COLOR_OF[aim.attribute]) if aim.attribute else None) or again or None
        here = [foe for foe in self.table.state.foes if foe.space == hero.space]
        if here and not self._steps():
            return self.best_attack(here, _FAIR_SHOT) or self._focus_on("green")
        return self._advance()

    def _steps(self) -> dict[str, float]:
        """The moves toward the aim that the dice allow, each with the effort that it leaves."""
        table, hero, togo = self.table, self.hero, self.togo
        engaged, have = any(foe.space == hero.space for foe in table.state.foes), set(rolls.usable(hero))
        return {
            space: togo[space]
            for space, kind in self.terrain.ways[hero.space].items()
            if togo.get(space, NO_WAY) < togo.get(hero.space, 0)
            and have.intersection(actions.colors_to_cross(kind, engaged))
        }

    def spaces_in_reach(self) -> Iterable[str]:
        table, pending = self.table, [(self.hero.space, sorted(rolls.usable(self.hero)))]
        for here, dice in pending:
            engaged = any(foe.space == here for foe in table.state.foes)
            for space, kind in self.terrain.ways[here].items():
                die = next((die for die in actions.colors_to_cross(kind, engaged) if die in dice), None)
                if die and all(space != known for known, _ in pending):
                    pending.append((space, dice[: dice.index(die)] + dice[dice.index(die) + 1 :]))
        return [space for space, _ in pending[1:]] if with_verb(self.question.options, "move") else []

    def _move_to(self, space: str) -> Option | None:
        self.intent["move"] = lambda option: option.space == space
        return next(iter(with_verb(self.question.options, "move")), None)

    def _advance(self) -> Option | None:
        hero, togo, steps = self.hero, self.togo, self._steps()
        if (self._saving_the_last_die() and self.aim.event != "post") or hero.space not in togo:
            return None
        doors = [
            o
            for o in with_verb(self.question.options, "door")
            if togo.get(o.space or "", NO_WAY) + DOOR <= togo[hero.space]
        ]
        if steps and not (doors and min(steps.values()) + 1 > togo[hero.space]):
            lures = self.curiosities("insight", "reach")
            return self._move_to(min(steps, key=lambda space: steps[space] - _CURIOSITY * lures.get(space, 0)))
        ways = self.terrain.ways[hero.space]
        colors = [kind for space, kind in ways.items() if togo.get(space, NO_WAY) < togo[hero.space]]
        return doors[0] if doors else self._focus_on(*colors)

    def _step_aside(self) -> Option | None:
        ways = list(self.terrain.ways[self.hero.space])
        return self._move_to(self.chance.choice(ways)) if ways and "Move" not in self.used else None

    def _saving_the_last_die(self) -> bool:
        """For defense, when the next hit would be felt and the aim is out of reach anyway."""
        hero, table = self.hero, self.table
        in_danger = table.story.hostile and self.life_left(hero) <= LOW_LIFE
        return bool(in_danger and len(rolls.usable(hero)) == 1 and self.togo.get(hero.space, 0) > 1)

    def _close_in(self) -> Option | None:
        hero, have = self.hero, rolls.usable(self.hero)
        if hero.space in self.aim.spaces:
            return None
        spare = [die for die in have if die not in ("red", PURPLE)]
        can_strike = len(spare) >= self.togo.get(hero.space, NO_WAY) and len(spare) < len(have)
        in_range = with_verb(self.question.options, "ranged")
        return self._advance() if can_strike or (not in_range and (hero.hand or not hero.stored)) else None

    def _odds(self, attribute: str | None, difficulty: int | None, roll: str = "") -> float:
        table, hero, have = self.table, self.hero, rolls.usable(self.hero)
        own, purple = have.count(COLOR_OF[attribute or ""]), have.count(PURPLE)
        bonus = own * modifiers.bonus(table, hero, attribute or "") + (
            modifiers.bonus(table, hero, roll) if roll else 0
        )
        return rolls.odds(own + purple, (difficulty or 0) - bonus * bool(own)) if own + purple else 0.0

    def odds_of_hitting(self, attack: Option, defense: int) -> float:
        chance = self._odds(attack.attribute, defense, attack.verb)
        return float(chance and chance + _A_REROLL * min(self.hero.clarity, _MOST_REROLLS))

    def _focus_on(self, *colors: str) -> Option | None:
        pool, wanted = self.table.state.discards, (*colors, PURPLE)
        spare = [die for die in self.hero.hand if die not in wanted]
        if len(spare) < 2 or not any(die in pool for die in wanted):
            return None
        self.intent["focus"] = lambda option: -wanted.index(option.pay[0]) if option.pay[0] in wanted else -OUTWEIGHS
        self.intent["pay"] = lambda option: -sum(_FOR_FOCUS * (die in wanted) + self._value(die) for die in option.pay)
        return next(iter(with_verb(self.question.options, "focus")), None)

    def _spare_dice(self) -> Option | None:
        """What the aim has no use for."""
        table, hero, options = self.table, self.hero, self.question.options
        if not hero.hand:
            return None
        if (
            not table.story.leaving
            and table.story.hostile
            and (attack := self.best_attack(table.state.foes, _FAIR_SHOT))
        ):
            return attack
        handy = [
            o for o in with_verb(options, "recover", "search") if {COLOR_OF[o.attribute or ""], PURPLE} & set(hero.hand)
        ]
        if reserve := with_verb(options, "reserve"):
            self.intent["pay"] = lambda option: self._value(option.pay[0])
            return reserve[0] if len(hero.hand) == 1 or not handy else handy[0]
        if handy:
            return handy[0]
        if self.could_equip_better() and (equip := with_verb(options, "equip")):
            return equip[0]
        if any(other.stored is None for other in table.standing if other is not hero) and (
            give := with_verb(options, "encourage")
        ):
            self.intent["pay"] = lambda option: (
                self._value(option.pay[0]) - OUTWEIGHS * (option.pay[0] not in hero.hand)
            )
            return give[0]
        return self._look_about()

    def _look_about(self) -> Option | None:
        hero, lures = self.hero, self.curiosities("insight", "reach")
        if self.table.state.child:
            lures[self.table.state.child] = _THE_CHILD
        ways = self.terrain.ways[hero.space]
        near = [space for space in ways if lures.get(space, 0) > WORTHWHILE and ways[space] not in COLORS]
        idle = (self.table.story.leaving or not self.aim.spaces) and not self.is_exacting
        return self._move_to(near[0]) if near and idle and not self.table.story.hostile else None

    def _value(self, die: str) -> float:
        """Of keeping a die for what lies ahead."""
        hero, aim = self.hero, self.aim
        ahead = [
            kind
            for space, ways in self.terrain.ways.items()
            if self.togo.get(space, NO_WAY) <= self.togo.get(hero.space, 0)
            for other, kind in ways.items()
            if self.togo.get(other, NO_WAY) < self.togo[space]
        ]
        wanted = [COLOR_OF[aim.attribute]] if aim.attribute else ["red", "green"] * self.table.story.hostile
        if die == PURPLE:
            return _PURPLE
        return _FOR_A_BORDER * (die in ahead) + _FOR_THE_AIM * (die in wanted) + _FOR_A_FIGHT.get(die, 0.0)

    def _uses_stored(self, option: Option) -> bool:
        return any(option.pay.count(die) > self.hero.hand.count(die) for die in option.pay)

    def score_pay(self, option: Option) -> float:
        return -sum(map(self._value, option.pay)) - _KEEPING_ONE_STORED * self._uses_stored(option)

    def score_teammate(self, option: Option) -> float:
        other = self.table.state.heroes[option.piece]
        turns_away = (other.serial - self.hero.serial) % len(self.table.state.heroes)
        return float(OUTWEIGHS * (other.stored is None and not other.down) - turns_away)

    def score_dice(self, option: Option) -> float:
        if self.question.about and self.question.about.verb == "task":
            return len(option.pay) if (option.odds or 0) < _AS_GOOD_AS_DONE else OUTWEIGHS - _A_DIE * len(option.pay)
        exposed = self.table.story.hostile and self._uses_stored(option)
        return (option.odds or 0.0) - _A_DIE * len(option.pay) - _THE_STORED_DIE * exposed

    def score_reroll(self, option: Option) -> float:
        about, clarity = self.question.about, self.hero.clarity
        urgent = about is not None and (about.verb == "defense" or (about.verb in _WAYS and self.aim.event == "fight"))
        if option.verb == "keep":
            return _URGENT_REROLL if urgent else _DEAR_REROLL if clarity < _PLENTY_OF_CLARITY else _SPARE_REROLL
        return (option.odds or 0.0) + _A_ONE_ON_A_TASK * (
            about is not None and about.verb == "task" and option.number == 1 and clarity >= _PLENTY_OF_CLARITY
        )

    def score_clarity(self, option: Option) -> float:
        return rolls.odds(len(option.pay), self.hero.clarity) / len(option.pay)

    def score_defend(self, option: Option) -> float:
        return option.odds or _ANYTHING_ELSE * (option.verb == "decline")
