"""What a block of effects is worth to the party now, judged from the vocabulary alone. A wound is worth 3."""

from collections.abc import Callable, Mapping

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.table.rules import hands
from bookc.runtime.table.state import evaluate, groups, modifiers
from bookc.runtime.table.state.book_index import Script
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.pieces import Figure, Foe, Held, Hero, Piece
from bookc.runtime.table.state.table import AnyTable

WOUND = 3.0
THINGS = {
    "clarity": 0.55, "dice": 0.9, "life": WOUND, "cards": 0.6, "food": 1.5, "morale": 1.5, "population": 0.5,
    "scrap": 0.4, "batteries": 0.2, "battery": 0.2, "time": -1.0, "random_item": 1.5, "broken_item": 0.7,
    "insight": 0.7,
}  # fmt: skip
_ROLLS = {
    "melee": 1.0,
    "ranged": 0.8,
    "defense": 1.0,
    "strength": 0.9,
    "agility": 0.9,
    "life": 2.0,
    "dice": 2.5,
    "cards": 2.0,
}
_FIXED: dict[Row, float] = {
    v.effects.REVEAL_CLUE: 2.0,
    v.effects.REVEAL_VITAL_SIGN: -6.0,
    v.effects.DISCOVER: 6.0,
    v.effects.HOSTILE: -2.0,
    v.effects.SET_BORDER: 0.3,
    v.hands.STEAL: -1.5,
    v.hands.GIVE_BACK: 1.5,
    v.hands.GIVE_ONE: 1.5,
}
_ENCOUNTER, _THREAT, _STEP, _OTHER_PRICE, _OTHER_ROLL, _OTHER_CANCEL = -2.0, -0.8, 0.8, 0.3, 0.5, 1.8
"""Each of one: `_STEP` is toward where the party wants to be. The last three are of whatever no table lists."""
_MOST_STEPS = 4
_RANGE, _A_TRIGGER, _TOTEM, _BAD_STATUS, _OWN_FLAG = 0.4, 0.6, 1.2, -0.8, 2.0
"""What a card is worth for each of these. A status that can be shaken off is taken to be at least that bad."""
_NO_MOVING, _OTHER_BAN = 4.0, 0.6
_SOMETIMES, _USED_UP, _AN_ATTACK_HITS, _AN_ATTACK_STOPPED = 0.4, 0.8, 0.6, 0.7
"""Shares: of a bonus with an `if` or batteries, of a card that is spent, and of a wound."""
_LAST_LIFE = 2
"""Times as bad as another wound."""


def of_card(table: AnyTable, card: str) -> float:
    """Of having it equipped, or being in that state."""
    facts = table.index.facts[card]
    worth = (
        _of_rules(facts.script)
        + _RANGE * facts.number(v.properties.RANGE)
        + (_SOMETIMES * _of_rules(facts.powered) if facts.powered else 0)
    )
    if facts.card.kind == "status":
        return (
            min(worth, _BAD_STATUS)
            if {v.properties.REMOVAL, v.properties.NEGATIVE} & facts.properties.keys()
            else worth
        )
    return worth + _A_TRIGGER * bool(facts.script.listeners) + _TOTEM * (facts.card.kind == "totem")


def _of_rules(script: Script) -> float:
    bans = [rule.name("action") for rule in script.rules.get("forbid", ())]
    bonuses = (rule for key, rules in script.rules.items() if key != "forbid" for rule in rules)
    sure = [
        (rule.number("amount") or 0) * _ROLLS.get(rule.name("to"), _OTHER_ROLL) * (_SOMETIMES if rule.get("if") else 1)
        for rule in bonuses
    ]
    return sum(sure) - sum(_NO_MOVING if deed == "move" else _OTHER_BAN for deed in bans)


class Judge:
    def __init__(self, table: AnyTable, togo: Mapping[str, float]) -> None:
        """`togo` is how far each space is from where the party wants to be."""
        self.table, self.togo = table, togo

    def block(self, block: m.Block, context: Context) -> float:
        return sum([self._statement(statement, context) for statement in block])

    def picking(self, each: m.Each, piece: Piece, context: Context) -> float:
        picked = context.picked | {each.over.name("name"): piece}
        return self.block(each.arm.body, Context(context.bearer, context.this, context.happening, picked))

    def price(self, header: m.Phrase) -> float:
        paid = header.name("paid").removeprefix("@")
        return (header.number("cost") or 0) * THINGS.get(v.hands.color_and_kind(paid)[1] or paid, _OTHER_PRICE)

    def _statement(self, statement: m.Statement, context: Context) -> float:
        table = self.table
        match statement:
            case m.Do() if statement.steps:
                return self.block(statement.steps, context)
            case m.Do():
                row = statement.effect.row
                if judged := _JUDGED.get(row):
                    return judged(self, statement.effect, context)
                return _FIXED.get(row, _ENCOUNTER * (row in v.effects.ENCOUNTERS))
            case m.Each():
                pieces = groups.select(table, statement.over.phrases("group")[0], context)
                worths = [self.picking(statement, piece, context) for piece in pieces]
                return sum(worths) if statement.over.row == v.effects.EACH else max(worths, default=0.0)
            case m.If():
                holding = (arm for arm in statement.branches if evaluate.holds(table, arm.condition, context))
                return self.block(arm.body, context) if (arm := next(holding, statement.otherwise)) else 0.0
            case m.Scene():
                return self.block(statement.arm.body, context)
            case m.Test():
                return sum(self.block(arm.body, context) / 2 for arm in (statement.passed, statement.failed) if arm)
            case m.Choose():
                return max((self.block(option.body, context) for option in statement.options), default=0.0)
            case m.Store():
                return self._store(statement.verb, statement.variable, statement.value, context)
            case m.Put() if context.this and not evaluate.read(table, statement.variable, context):
                # A card's own flag most often turns on one of its bonuses.
                return _OWN_FLAG * any(context.bearer and foe.space == context.bearer.space for foe in table.state.foes)
        return 0.0

    def _store(self, verb: str, variable: str, value: m.Given | None, context: Context) -> float:
        sign = {"raise": 1, "lower": -1}.get(verb, 0)
        return sign * THINGS.get(variable.removeprefix("@"), 0.0) * evaluate.number(self.table, value, context)

    def _change(self, effect: m.Phrase, context: Context) -> float:
        return self._store(effect.name("verb"), effect.name("variable"), effect.get("value"), context)

    def _figures(self, effect: m.Phrase, slot: str, context: Context) -> list[Figure]:
        named = [piece for group in effect.phrases(slot) for piece in groups.select(self.table, group, context)]
        return [
            piece
            for piece in (named if effect.get(slot) else [groups.actor(self.table, context)])
            if isinstance(piece, Figure)
        ]

    def _having(self, effect: m.Phrase, context: Context) -> float:
        table, thing = self.table, effect.name("thing") or effect.name("status")
        gaining, total = effect.row not in (v.effects.LOSE, v.effects.LOSES), 0.0
        if thing == "this":
            return -of_card(table, context.this.card) * _USED_UP if isinstance(context.this, Held) else 0.0
        for figure in self._figures(effect, "who", context):
            if thing not in table.index.facts:
                worth = THINGS.get(thing.removeprefix("@"), 0.0) * evaluate.number(table, effect.get("amount"), context)
            else:
                worth = of_card(table, thing) * (groups.carries(table, figure, thing) != gaining)
            total += worth * (1 if gaining == isinstance(figure, Hero) else -1)
        return total

    def _discarding(self, effect: m.Phrase, context: Context) -> float:
        heroes = [figure for figure in self._figures(effect, "who", context) if isinstance(figure, Hero)]
        is_all = v.hands.discards_all(effect)
        most = None if is_all else max(0, evaluate.number(self.table, effect.get("amount"), context))
        lost = sum(len(hands.held(self.table, hero, effect.name("color"))[:most]) for hero in heroes)
        return -THINGS[self.table.index.game.hand] * lost

    def _harm(self, figure: Figure) -> float:
        if isinstance(figure, Foe):
            return WOUND
        return -WOUND * (_LAST_LIFE if modifiers.life(self.table, figure) - self.table.wounds(figure) <= 1 else 1)

    def _takes(self, effect: m.Phrase, context: Context) -> float:
        amount = evaluate.number(self.table, effect.get("amount"), context)
        return amount * sum(map(self._harm, self._figures(effect, "who", context)))

    def _attack(self, effect: m.Phrase, context: Context) -> float:
        return _AN_ATTACK_HITS * sum(map(self._harm, self._figures(effect, "whom", context)))

    def _heals(self, effect: m.Phrase, context: Context) -> float:
        amount, figures = (
            evaluate.number(self.table, effect.get("amount"), context),
            self._figures(effect, "who", context),
        )
        return sum(WOUND * min(amount, figure.wounds) * (1 if isinstance(figure, Hero) else -1) for figure in figures)

    def _move(self, effect: m.Phrase, context: Context) -> float:
        places = [piece for group in effect.phrases("to") for piece in groups.select(self.table, group, context)]
        spaces = groups.spaces_of(self.table, places)
        nearest = min((self.togo[space] for space in spaces if space in self.togo), default=None)
        heroes = [
            hero for hero in self._figures(effect, "who", context) if isinstance(hero, Hero) and hero.space in self.togo
        ]
        return (
            0.0
            if nearest is None
            else sum(
                _STEP * max(-_MOST_STEPS, min(_MOST_STEPS, self.togo[hero.space or ""] - nearest)) for hero in heroes
            )
        )

    def _threat(self, effect: m.Phrase, context: Context) -> float:
        return _THREAT * evaluate.number(self.table, effect.get("amount"), context)

    def _cancel(self, effect: m.Phrase, context: Context) -> float:
        happening = context.happening
        if happening is None:
            return 0.0
        if happening.event in ("hit", "defeat", "attack"):
            harm = sum(self._harm(piece) for piece in happening.whom if isinstance(piece, Figure))
            return -harm * (_AN_ATTACK_STOPPED if happening.event == "attack" else 1)
        return _OTHER_CANCEL


_JUDGED: dict[Row, Callable[[Judge, m.Phrase, Context], float]] = {
    **dict.fromkeys(
        (v.effects.GAIN, v.effects.LOSE, v.effects.GAINS, v.effects.LOSES, v.effects.BECOMES), Judge._having
    ),
    **dict.fromkeys((v.hands.DISCARD, v.directions.PAY), Judge._discarding),
    v.effects.TAKES: Judge._takes,
    v.effects.ATTACK: Judge._attack,
    v.effects.HEALS: Judge._heals,
    v.effects.MOVE: Judge._move,
    v.effects.ADD_THREAT: Judge._threat,
    v.directions.CHANGE: Judge._change,
    v.effects.CANCEL: Judge._cancel,
}
