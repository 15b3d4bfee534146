"""How the competent bot settles the questions about cards, picks and items, which both games ask alike.

A method `score_ID` rates each option of the decision with that id, and the highest is the answer.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from bookc.runtime.bots import effect_values
from bookc.runtime.bots.aims import NO_WAY, Aim
from bookc.runtime.bots.planning.question_graph import QuestionGraph
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.registry import fills
from bookc.runtime.table.rules import equipment
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import evaluate, groups, modifiers
from bookc.runtime.table.state.book_index import BookIndex, CardTrigger
from bookc.runtime.table.state.context import Context, Happening
from bookc.runtime.table.state.decisions import Decision, Option
from bookc.runtime.table.state.pieces import Held, Piece, SpacePiece
from bookc.runtime.table.state.terrain import Terrain
from bookc.runtime.text import spoken

WORTHWHILE = 0.5
"""On the scale of `worth`, as the next two are."""
CRIPPLING = -3.0
"""A status that is worse than a wound is shaken off before anything else."""
_SOUGHT, _RESET = 10.0, 1.0
"""Of a card that the plan needs, and of resetting one of the story's counters."""
OUTWEIGHS = 9
"""More than the other terms of a score come to."""
_ON_THE_PARTY = 3.0
"""In steps: of a hazard put where someone stands."""
_HANDING_ON, _REFUND, _PACKING, _A_PAYMENT = 0.1, 0.05, 0.01, 0.5
_REARRANGING, _NEVER = {"done": 0.1, "power": 1.0}, -1.0
"""Each stands against what equipping an item would gain."""


def best(options: Iterable[Option], score: Callable[[Option], float]) -> Option:
    return max(options, key=score)


def with_verb(options: Sequence[Option], *verbs: str) -> list[Option]:
    return [option for option in options if option.verb in verbs]


class Judgement:
    table: Any
    """The game's own kind of table, with its secrets taken out."""
    question: Decision
    graph: QuestionGraph
    aim: Aim
    togo: dict[str, float]
    """How far each space is from where the party wants to be."""
    used: list[str]
    """The actions of this turn."""
    is_exacting: bool

    @property
    def hero(self) -> Any:
        return self.table.active if self.question.seat is None else self.table.state.heroes[self.question.seat]

    @property
    def terrain(self) -> Terrain:
        return modifiers.terrain_for(self.table, self.hero)

    @property
    def judge(self) -> effect_values.Judge:
        return effect_values.Judge(self.table, self.togo)

    def life_left(self, hero: Any) -> int:
        return int(modifiers.life(self.table, hero) - self.table.wounds(hero))

    def score_unknown(self, option: Option) -> float:
        """For a topic with no method of its own: the best odds, the least to pay, and the nearest to the aim."""
        is_its_own_way = option.space and option.piece is None and self.question.seat is not None
        away = self.togo.get(option.space or "", NO_WAY) if is_its_own_way else 0.0
        return OUTWEIGHS * (option.odds or 0.0) - _A_PAYMENT * len(option.pay) - away

    def score_play(self, option: Option) -> float:
        """A page that asks for one die or card most often rewards a high one."""
        return -OUTWEIGHS if option.verb == "decline" else float(option.number or 0)

    # Cards

    def useful_action(self) -> Option | None:
        """A card's action, or one of the page's that the plan doesn't touch, which is worth its cost now."""
        table, judge, scores = self.table, self.judge, dict[Option, float]()
        for option in with_verb(self.question.options, "card", "story"):
            if self.used.count(option.label) > 1 or (
                option.attribute and not table.can_try(self.hero, option.attribute)
            ):
                continue
            if option.verb == "card":
                for listener, context in self._listeners(option.card, "action"):
                    if listener.event.name("label") == option.label:
                        scores[option] = self._worth_of(listener, context) - self.activation(option.card)
                continue
            for offer, header in () if self.is_exacting else reporting.offered(table, "action"):
                if offer.label == option.label and offer not in self.graph.relevant.routines:
                    scores[option] = judge.block(offer.body, Context()) - judge.price(header) + self._relief(offer)
        return max(scores, key=scores.__getitem__) if scores and max(scores.values()) > WORTHWHILE else None

    def _relief(self, offer: m.Offer) -> float:
        """An action that only resets one of the story's counters is there to be used, once the counter has moved."""
        memory = self.table.story.memory
        resets = (
            memory.values[each.variable] != evaluate.number(self.table, each.value, Context())
            for each in tree.statements(offer.body)
            if isinstance(each, m.Store) and each.verb == "set"
        )
        return _RESET * any(resets) * (offer.label not in self.used)

    def activation(self, card: str | None) -> float:
        return 0.0

    def _listeners(self, card: str | None, *events: str) -> list[tuple[CardTrigger, Context]]:
        table, facts = self.table, self.table.index.facts.get(card)
        if facts is None:
            return []
        holders = [
            figure for figure in (self.hero, *groups.figures(table)) if groups.has(table, figure, card or "", Context())
        ]
        bearer = holders[0] if holders and facts.card.kind not in ("environment", "structure", "token") else None
        this = next((held for held in (bearer.held if bearer else table.state.shared) if held.card == card), bearer)
        scripts = (facts.script, *([facts.powered] if facts.powered else []))
        return [
            (each, Context(bearer, this)) for s in scripts for event in events for each in s.listeners.get(event, ())
        ]

    def _worth_of(self, listener: CardTrigger, context: Context) -> float:
        return self.judge.block(listener.trigger.body, context) - self.judge.price(listener.trigger.header)

    def score_optional(self, option: Option) -> float:
        about = self.question.about
        if option.verb == "no" or about is None:
            return 0.0
        victim = next((figure for figure in groups.figures(self.table) if figure.serial == about.piece), self.hero)
        worths = []
        for listener, context in self._listeners(about.card, about.verb, f"before {about.verb}"):
            context.happening = Happening(about.verb, (victim,))
            worths.append(self._worth_of(listener, context) - self.activation(about.card))
        return max(worths, default=0.0)

    def _piece(self, option: Option) -> Piece:
        table = self.table
        pieces = (*groups.figures(table), *table.state.tokens)
        return next((piece for piece in pieces if piece.serial == option.piece), SpacePiece(option.space or ""))

    def score_pick(self, option: Option) -> float:
        about, piece = self.question.about, self._piece(option)
        each = _picks(self.table.index).get((about.card, about.label)) if about else None
        away = self.togo.get(option.space or "", OUTWEIGHS)
        if about is None or each is None:
            # The story's picks mostly spread some hazard, which is best kept out of the way.
            return away - _ON_THE_PARTY * any(hero.space == option.space for hero in self.table.standing)
        return -away if about.verb == "harm" else self.judge.picking(each, piece, Context(self.hero, self.hero))

    def score_destination(self, option: Option) -> float:
        return -self.togo.get(option.space or "", NO_WAY)

    score_place = score_destination

    def score_victim(self, option: Option) -> float:
        """Anyone but a player's own figure, such as an escort, is spared."""
        return next((self.life_left(hero) for hero in self.table.state.heroes if hero.serial == option.piece), _NEVER)

    score_taker = score_victim

    def score_pursue(self, option: Option) -> float:
        return max(
            (self.life_left(hero) for hero in self.table.standing if hero.space == option.space), default=OUTWEIGHS
        )

    # Items

    def item_worth(self, card: str | None) -> float:
        return effect_values.of_card(self.table, card) + _SOUGHT * (card in self.aim.sought) if card else 0.0

    def gain_from(self, hero: Any, card: str) -> float:
        """Of equipping it, less what would have to come off."""
        table, new = self.table, Held(card, 0)
        worn = sorted(equipment.items(table, hero, True), key=lambda held: self.item_worth(held.card))
        lost = 0.0
        while kinds := equipment.overfull(table, [*worn, new]):
            rival = next((held for held in worn if fills(table.facts(held).slot)[0] in kinds), None)
            if rival is None:
                return 0.0
            worn.remove(rival)
            lost += self.item_worth(rival.card)
        return self.item_worth(card) - lost

    def score_item(self, option: Option) -> float:
        assert option.card is not None
        if option.verb in ("equip", "give"):
            taker = self.hero if option.verb == "equip" else self.table.state.heroes[option.piece]
            return self.gain_from(taker, option.card) - _HANDING_ON * (option.verb == "give")
        return _REFUND if option.verb == "discard" and option.note else _PACKING * (option.verb == "pack")

    def score_find(self, option: Option) -> float:
        return self.gain_from(self.hero, option.card or "")

    def score_displace(self, option: Option) -> float:
        return -self.item_worth(option.card)

    score_shed = score_displace

    def score_rearrange(self, option: Option) -> float:
        if option.verb == "equip":
            return self.gain_from(self.hero, option.card or "")
        return _REARRANGING.get(option.verb, _NEVER)

    def could_equip_better(self) -> bool:
        packed = equipment.items(self.table, self.hero, False)
        return any(self.gain_from(self.hero, held.card) > WORTHWHILE for held in packed)


@lru_cache(maxsize=8)
def _picks(index: BookIndex) -> dict[tuple[str | None, str], m.Each]:
    """The cards' picks, by card and by the name as it is asked."""
    return {
        (card.id, spoken(statement.over.name("name"))): statement
        for card in index.board.cards
        for trigger in tree.triggers_of(card)
        for statement in tree.with_steps(trigger.body)
        if isinstance(statement, m.Each)
    }
