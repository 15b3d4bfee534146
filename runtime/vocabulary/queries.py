"""What a book can ask of the table: conditions, and numbers."""

from collections.abc import Mapping

from bookc.runtime.model import book as m
from bookc.runtime.vocabulary.geometry import BORDER_KIND
from bookc.runtime.vocabulary.kinds import Quantity, Query


class Negation(Query):
    def lower(self, use: m.Phrase) -> m.Condition:
        return m.Not(m.Phrase(ANY, use.arguments, f"any{use.text[2:]}", use.at), use.at)


class PerPlayer(Quantity):
    def lower(self, use: m.Phrase, builtins: Mapping[str, m.Variable]) -> m.Value:
        return m.Times(use.number("each") or 0, m.Count(builtins["players"].id))


BORDER = Query(
    "border",
    f"border {{one:space}} {{other:space}} is [{{not:=not}}] {BORDER_KIND}",
    "the border between {one} and {other} is [{not} ]{kind}",
    owner="story",
)
ANY = Query("any", "any {group:group}", "there is {group}", asks="Is there {group}?")
NO = Negation("no", "no {group:group}", "there is no {group}", asks="Is there no {group}?")
AT = Query("at", "{who:member} at {at:group}", "{who} is at {at}", asks="Is {who} at {at}?")
HAS = Query("has", "{who:group} has {card:member}", "{who} has {card}", asks="Does {who} have {card}?")
SUSPICIOUS = Query(
    "suspicious", "{who:group} is suspicious", "{who} is suspicious", opt_in=True, asks="Is {who} suspicious?"
)
COUNT = Quantity(
    "count", "count {group:group}", "the number of {group}", asks="Count {group}. How many are there?", largest=20
)
INNER_CHILD_DIE = Quantity(
    "inner child die",
    "inner child die",
    "the inner child die",
    "0 while it isn't parked.",
    opt_in=True,
    asks="What does the inner child die show? Say 0 if it isn't parked.",
    largest=6,
)
PER_PLAYER = PerPlayer("per player", "{each:number} per player", "{each} per player", owner="story")
CROSSING = Query(
    "crossing",
    "crossing [a] {only:crossing}",
    "the border that is crossed is {only}",
    "In a trigger for a `move`, which is one step.",
    asks="Is the border that is crossed {only}?",
)
DISTANCE = Quantity(
    "distance",
    "distance from {one:member} to {other:member}",
    "the distance from {one} to {other}",
    "Between the nearest two, in borders of any kind. It is 0 if either is off the map.",
    asks="How many borders lie between {one} and {other}?",
    largest=20,
)


def _of_a_figure(name: str, meaning: str) -> Quantity:
    says = f"the {name} of {{of}}"
    return Quantity(name, f"{name} of {{of:member}}", says, meaning, asks=f"What is {says}?", largest=30)


LIFE = _of_a_figure("life", "What is left of it. For several figures, their sum.")
DEFENSE = _of_a_figure("defense", "An enemy's or a figure's, with its bonuses.")
WOUNDS = _of_a_figure("wounds", "")
DEFAULT_STATUS = Query(
    "default status",
    "{who:group} has default status",
    "{who} has their default status active",
    opt_in=True,
    asks="Does {who} have their default status active?",
)
