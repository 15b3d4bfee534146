"""The competent bot's play of Aftermath: the main mission, with detours for side missions, goals and food."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from bookc.runtime import vocabulary as v
from bookc.runtime.bots import aims
from bookc.runtime.bots.aims import DOOR, NO_WAY, Aim
from bookc.runtime.bots.competent import LOW_LIFE, Competent
from bookc.runtime.bots.item_choices import CRIPPLING, with_verb
from bookc.runtime.bots.lookahead.sandbox import SandboxRules
from bookc.runtime.bots.page_goals import completed
from bookc.runtime.bots.planning.forking_interpreter import ForkingInterpreter
from bookc.runtime.bots.planning.question_graph import (
    Atom,
    PlanGoal,
    QuestionGraph,
    QuestionNode,
    Transition,
    ending_of,
)
from bookc.runtime.games.aftermath import actions, colony, deck, encounters, movement, skill_tests
from bookc.runtime.games.aftermath.pieces import COLOR_OF, WHITE, Character, ColonyTable, color, follows, value
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.table.rules import equipment
from bookc.runtime.table.scripting import tasks
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.decisions import Option
from bookc.runtime.table.state.terrain import COLORS

_GOAL_DETOUR, _SIDE_DETOUR = 14.0, 24.0
"""In turns."""
_WORTH_TRYING = 0.6
"""The least odds at which a test is taken, rather than cards kept for it."""
_AT_THE_QUARRY, _AT_ANOTHER, _IN_PASSING = 0.45, 0.6, 0.55
"""The least odds of an attack: on an enemy that must fall, on any other meanwhile, and when no fight is planned."""
_LOST_CAUSE = 400
"""Turns of one game, after which the party gives up its mission if it can."""
_WITH_TIME_TO_SPARE = 3
"""Times as far for a goal, on a mission that has been completed before."""
_A_TOKEN, _A_STEP_ASIDE, _A_STEP, _WORTH_A_DETOUR = 1.2, 0.6, 0.1, 0.3
_SETTING_OUT, _A_WHITE_POINT, _GOING_UNHEALED, _A_WOUND_TO_HEAL, _WORTH_A_NEST = 0.4, 0.4, 0.5, 2, 2
"""These two lines are on the scale of `worth`."""
_TOO_MUCH_THREAT, _AN_EASY_TOKEN = 3, 3
"""For a detour: in threat cards, and as a difficulty."""
_A_CARD, _A_POINT, _A_KEEPER = 0.5, 0.3, 1.5
"""What paying with a card is taken to cost."""
_SURE_ENOUGH, _NOT_WORTH_A_CARD, _A_CARD_IN_ODDS = 0.9, 0.1, 0.06
_TIE_BREAK, _TIE_BREAK_IN_ODDS = 0.1, 0.01
_GOOD_HAND = tuple(sorted(f"{suit} 3" for suit in (*COLOR_OF.values(), WHITE)))


@lru_cache(maxsize=4)
def _goals(book: m.Book) -> frozenset[Atom]:
    """What the characters' goals ask of the story."""
    conditions = [
        goal.get("if")
        for card in book.card_by_id.values()
        if card.kind == "character" and (goal := card.its(v.properties.GOAL))
    ]
    atoms = [atom for condition in conditions if isinstance(condition, m.Condition) for atom in tree.atoms(condition)]
    return frozenset((atom.variable, True) for atom in atoms if isinstance(atom, m.Has | m.IsSet))


@lru_cache(maxsize=4)
def _graph(book: m.Book) -> QuestionGraph:
    def outcome(interpreter: ForkingInterpreter) -> str:
        seen = interpreter.memory.seen
        return (
            "success" if "@frame.success" in seen else "failure" if "@frame.failure" in seen else ending_of(interpreter)
        )

    missions = [completed(card.id) for card in book.card_by_id.values() if card.kind == "mission"]
    return QuestionGraph(book, outcome, [*missions, *(variable for variable, _ in _goals(book))], m.BETWEEN_GAMES)


def _deal_secrets(table: ColonyTable) -> None:
    """Nobody knows what the item deck or the scavenge tokens hold, so nothing is counted on from them."""
    secrets, discards = table.secrets, Counter(table.state.encounter_discards)
    secrets.deck = list((deck.all_cards(table) - Counter(deck.cards_in_play(table))).elements())
    secrets.encounters = list((encounters.all_encounter_cards(table) - discards).elements())


class AftermathBot(Competent):
    SLOW = 2.4
    SANDBOX = SandboxRules(actions.actions, _GOOD_HAND, _deal_secrets, ("encourage", "equip", "preview"))

    def __init__(self, book: m.Book, seed: int) -> None:
        super().__init__(_graph(book), seed)
        self._nested_in = -1
        self._detour: PlanGoal | None = None
        self._weighed: tuple[int, list[tuple[Atom, float]]] = (0, [])

    # Where to go

    def choose_for_the_frame(self) -> str | None:
        story = self.table.story
        if not self.question.id.startswith("@mission"):
            return None
        cards = {card.at[:2]: card.id for card in self.table.index.board.cards}
        fresh = [
            offer for offer in story.offers if not story.memory.values[hidden_id(f"{cards[offer.at[:2]]} complete")]
        ]
        again = [offer for offer in story.offers if offer not in fresh]
        hungry = self._level("food") < self._level("population") // 2 - 1
        return str(self.chance.choice((again if hungry else fresh) or story.offers).label)

    def _level(self, dial: str) -> int:
        return colony.level(self.table, dial)

    def next_step_of_the_game(self) -> Transition | None:
        story = self.table.story
        if story.memory.values[hidden_id("mission over")]:
            return None
        stop, finish = self.graph.stop_at(story), PlanGoal(("success", "win"), avoiding=self.avoiding)
        if (occasion := (self.table.state.games, self._wants(stop))) != self._weighed:
            self._weighed, self._detour = occasion, self._worthwhile_detour(stop, finish)
        goals = [self._detour._replace(avoiding=self.avoiding)] if self._detour else []
        give_up = PlanGoal(("end", "failure"), avoiding=self.avoiding)
        goals = [give_up, finish] if self.table.state.turns > _LOST_CAUSE else [*goals, finish, give_up]
        for goal in goals:
            if step := self.route.next_step(stop, goal):
                if goal is give_up and self.graph.plan(stop, finish._replace(avoiding=frozenset())):
                    self.admit_being_lost()
                return step
        return None

    def _wants(self, stop: QuestionNode) -> list[tuple[Atom, float]]:
        """What is worth going out of the way for, and how far."""
        values = self.table.story.memory.values
        is_a_repeat = values.get(hidden_id(f"{values[self.table.index.builtins['mission']]} complete"))
        side = completed(str(values[hidden_id("side mission")]))
        wants = dict.fromkeys(
            _goals(self.table.book) - stop.atoms, _GOAL_DETOUR * (_WITH_TIME_TO_SPARE if is_a_repeat else 1)
        )
        return sorted((wants | ({(side, True): _SIDE_DETOUR} if side in values else {})).items())

    def _worthwhile_detour(self, stop: QuestionNode, finish: PlanGoal) -> PlanGoal | None:
        wants, graph = dict(self._wants(stop)), self.graph
        main = graph.plan(stop, finish) if wants else None
        while main and wants:
            goal = PlanGoal(atoms=frozenset(wants), within=main.cost + max(wants.values()))
            if (there := graph.plan(stop, goal)) is None:
                break
            reached, onward = there.steps[-1].to, graph.plan(there.steps[-1].to, finish)
            limit = max(wants.pop(atom) for atom in reached.atoms.intersection(wants))
            if onward and there.cost + onward.cost - main.cost <= limit:
                return goal._replace(atoms=goal.atoms & reached.atoms)
        return None

    def score_character(self, option: Option) -> float:
        return self.chance.random()

    def score_outfit(self, option: Option) -> float:
        return (
            max(self.gain_from(hero, option.card) for hero in self.table.state.heroes) if option.card else _SETTING_OUT
        )

    def score_repair(self, option: Option) -> float:
        is_an_item = self.table.index.kind(option.card or "") == "item"
        return self.score_outfit(option) if is_an_item or not option.card else 0.0

    def score_assign(self, option: Option) -> float:
        about = self.question.about
        return self.gain_from(self.table.state.heroes[option.piece], about.card) if about and about.card else 0.0

    def activation(self, card: str | None) -> float:
        facts = self.table.index.facts.get(card)
        return _A_WHITE_POINT * facts.number(v.properties.COST) if facts else 0.0

    # A turn

    def act(self) -> Option:
        self._reconsider()
        planned = self.planned_option()
        chosen = self.useful_action() or self._before_going_on(planned) or self._pursue(planned) or self._spare_cards()
        return chosen or self._ending()

    def _reconsider(self) -> None:
        """An exit that someone has used binds everyone, and a hungry colony is worth a few steps."""
        table, hero = self.table, self.hero
        if table.state.exit:
            self.aim = Aim("exit", self.aim.offer or self.table.story.offers[0], (table.state.exit,))
        elif (
            not table.story.hostile
            and not self.is_exacting
            and len(table.state.threat) < _TOO_MUCH_THREAT
            and self.aim.spaces
            and hero.space in self.togo
        ):
            lures = self.curiosities("reach")
            if self._odds("instinct", _AN_EASY_TOKEN, "scavenge") > _WORTH_TRYING:
                lures |= {token.space: _A_TOKEN for token in table.state.tokens if token.difficulty is not None}
            here = aims.togo(self.terrain, [hero.space], self.SLOW)
            gains = {
                space: worth
                - _A_STEP_ASIDE * (here[space] + self.togo[space] - self.togo[hero.space])
                - _A_STEP * here[space]
                for space, worth in lures.items()
                if space in here
                and space in self.togo
                and space != hero.space
                and here[space] <= skill_tests.total(hero.hand) / 2
            }
            if gains and max(gains.values()) > _WORTH_A_DETOUR:
                self.aim = Aim("detour", None, (max(gains, key=gains.__getitem__),), "instinct")
        self.head_for(self.aim)

    def _before_going_on(self, planned: Option | None) -> Option | None:
        """What is cheap where the character stands."""
        options, table = self.question.options, self.table
        if planned and planned.attribute and planned.verb != "scavenge":
            return None
        calm = not table.story.hostile or (planned is not None and planned.verb == "exit")
        for option in with_verb(options, "scavenge", "recover"):
            wanted = calm if option.verb == "scavenge" else calm or self.item_worth(option.card) < CRIPPLING
            if wanted and self._odds(option.attribute, option.number, option.verb) >= _WORTH_TRYING:
                return option
        return None

    def _pursue(self, planned: Option | None) -> Option | None:
        aim, hero, table = self.aim, self.hero, self.table
        if planned and planned.verb == "exit" and self._should_nest() and not table.state.exit:
            return None
        sure = planned and (planned.verb == "task" or not planned.attribute or aim.to_fail)
        if planned and (sure or self._odds(planned.attribute, planned.number) >= _WORTH_TRYING):
            return planned
        if aim.event == "fight" and not table.story.hostile:
            return self._provoke()
        if aim.event == "fight":
            return (
                self.best_attack(aim.foes, _AT_THE_QUARRY)
                or self.best_attack(table.state.foes, _AT_ANOTHER)
                or self._close_in()
            )
        if table.story.hostile and aim.event != "exit" and (attack := self.best_attack(table.state.foes, _IN_PASSING)):
            return attack
        if aim.spaces and hero.space not in aim.spaces:
            return self._advance(hero.hand)
        return self._step_aside() if aim.event in ("reach", "objective") else None

    def _provoke(self) -> Option | None:
        """Safe enemies can't be attacked, so they are talked to, or else waited out."""
        talks = with_verb(self.question.options, "communicate")
        return talks[0] if talks else self._advance(self.hero.hand)

    def _close_in(self) -> Option | None:
        hero = self.hero
        if hero.space in self.aim.spaces:
            return None
        for_the_blow = self._best_play(hero.hand, "strength")
        spare = list(hero.hand)
        for card in for_the_blow:
            spare.remove(card)
        in_range = any(
            foe.space and self.table.terrain.in_range(hero.space, foe.space, equipment.reach(self.table, hero))
            for foe in self.aim.foes
        )
        if not in_range and len(hero.hand) >= self.table.setting("hand_size") and not spare:
            # Waiting can't improve a full hand, so its weakest card pays for the way.
            spare = [min(hero.hand, key=value)]
        return self._advance(spare) or (None if in_range or for_the_blow else self._advance(hero.hand))

    def _advance(self, cards: Sequence[str]) -> Option | None:
        hero, togo, options = self.hero, self.togo, self.question.options
        if hero.space not in togo:
            return None
        for door in with_verb(options, "door"):
            if togo.get(door.space or "", NO_WAY) + DOOR <= togo[hero.space]:
                return door
        if not (moves := with_verb(options, "move")):
            return None
        ways = {
            space: min(self._cost(each) for each in affordable)
            for space, handfuls in movement.payments(self.table, hero).items()
            if togo.get(space, NO_WAY) < togo[hero.space]
            if (
                affordable := [each for each in handfuls if all(each.count(card) <= cards.count(card) for card in each)]
            )
        }
        if not ways:
            return None
        space = min(ways, key=lambda each: (togo[each], ways[each]))
        self.intent["move"] = lambda option: option.space == space
        return moves[0]

    def spaces_in_reach(self) -> Iterable[str]:
        return movement.payments(self.table, self.hero) if with_verb(self.question.options, "move") else ()

    def _step_aside(self) -> Option | None:
        self.intent["move"] = lambda option: -len(option.pay)
        return None if "Move" in self.used else next(iter(with_verb(self.question.options, "move")), None)

    def _best_play(self, hand: Sequence[str], attribute: str | None) -> list[str]:
        plays = ([first, *skill_tests.rest(hand, first)] for first in skill_tests.openers(hand, attribute))
        return max(plays, key=skill_tests.total, default=[])

    def _odds(self, attribute: str | None, difficulty: int | None, roll: str = "", opposed: bool = False) -> float:
        table, hero = self.table, self.hero
        if not (cards := self._best_play(hero.hand, attribute)):
            return 0.0
        bonus = sum(modifiers.bonus(table, hero, name) for name in (attribute, roll) if name)
        return skill_tests.odds(
            table.index.numbers("resolution_die"), skill_tests.total(cards) + bonus - (difficulty or 0), opposed
        )

    def odds_of_hitting(self, attack: Option, defense: int) -> float:
        return self._odds(attack.attribute, defense, attack.verb, opposed=True)

    def _spare_cards(self) -> Option | None:
        hero, equip = self.hero, with_verb(self.question.options, "equip")
        unpowered = any(
            0
            < self.table.facts(held).number(v.properties.POWERED, "batteries") - held.batteries
            <= self._level("batteries")
            for held in equipment.items(self.table, hero, True)
        )
        return (
            equip[0] if equip and equip[0].label not in self.used and (unpowered or self.could_equip_better()) else None
        )

    def _should_nest(self) -> bool:
        table = self.table
        if self._nested_in == table.visits or not with_verb(self.question.options, "nest"):
            return False
        need = sum(self._needs_healing(hero) * bool(self._level("healing_dial")) for hero in table.standing)
        statuses = (
            held
            for hero in table.standing
            for held in hero.held
            if v.properties.NEGATIVE in table.facts(held).properties
        )
        return bool(_A_WOUND_TO_HEAL * need - sum(self.item_worth(held.card) for held in statuses) >= _WORTH_A_NEST)

    def _needs_healing(self, hero: Character) -> bool:
        return bool(hero.wounds) and self.life_left(hero) <= LOW_LIFE

    def _ending(self) -> Option:
        if self._should_nest():
            self._nested_in = self.table.visits
            return with_verb(self.question.options, "nest")[0]
        return with_verb(self.question.options, "end")[0]

    def score_heal(self, option: Option) -> float:
        return _GOING_UNHEALED if option.verb == "no" else float(self._needs_healing(self.hero))

    # Cards

    def _keepers(self) -> list[str]:
        """The cards of the hand that the aim can use."""
        aim, hero, table = self.aim, self.hero, self.table
        begun = table.state.task
        if aim.event == "task" and begun and aim.offer and begun.label == aim.offer.label:
            return [card for card in hero.hand if follows(card, begun.committed[0])]
        if aim.event == "task" and aim.attribute:
            return self._best_play([card for card in hero.hand if color(card) != WHITE], aim.attribute)
        if aim.event == "fight" or table.story.hostile:
            return max((self._best_play(hero.hand, way) for way in ("strength", "agility")), key=skill_tests.total)
        return self._best_play(hero.hand, aim.attribute) if aim.attribute else []

    def _cost(self, cards: Sequence[str]) -> float:
        keepers = self._keepers()
        return sum(_A_CARD + _A_POINT * value(card) + _A_KEEPER * (card in keepers) for card in cards)

    def score_pay(self, option: Option) -> float:
        return -self._cost(option.pay)

    def score_refill(self, option: Option) -> float:
        hero, aim, keepers = self.hero, self.aim, self._keepers()
        if option.verb == "draw":
            return 0.0
        walking = bool(aim.spaces) and hero.space not in aim.spaces and not self.table.story.hostile
        slow = [kind for kind in self.terrain.ways.get(hero.space, {}).values() if kind in COLORS]
        if walking:
            keepers += [card for card in hero.hand if value(card) > 1 or color(card) in slow]
        elif aim.attribute and aim.event != "task":
            keepers = [card for card in keepers if color(card) in (COLOR_OF[aim.attribute], WHITE) or value(card) > 1]
        if len(keepers) >= len(hero.hand) >= self.table.setting("hand_size") and not walking:
            keepers = sorted(keepers, key=value)[1:]
        return len(option.pay) if Counter(option.pay) <= Counter(hero.hand) - Counter(keepers) else -1.0

    def score_open(self, option: Option) -> float:
        if option.odds is None:
            return (option.number or 0) + _TIE_BREAK * value(option.pay[0])
        return (
            min(option.odds, _SURE_ENOUGH)
            - _TIE_BREAK_IN_ODDS * len(option.pay)
            + _NOT_WORTH_A_CARD * (option.verb == "decline")
        )

    def score_cards(self, option: Option) -> float:
        if option.odds is None:
            needed = next((task.difficulty - task.total for task in tasks.within_reach(self.table, self.hero)), 0)
            return min(option.number or 0, needed) - _TIE_BREAK * len(option.pay)
        return option.odds - _A_CARD_IN_ODDS * len(option.pay) - _TIE_BREAK_IN_ODDS * skill_tests.total(option.pay)
