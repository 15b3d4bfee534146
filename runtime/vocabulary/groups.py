"""The parts of other phrases that say who is meant: groups, their filters, and an encounter's forces."""

from bookc.runtime.vocabulary.kinds import Filter, Force, Group
from bookc.runtime.vocabulary.properties import MARKERS

GROUP = Group("group", "[{other:=other}] {what:member} {narrowed:filter*}", "[{other} ]{what}[ {narrowed}]")
AT = Filter("at", "[{not:=not}] at {of:member}", "[{not} ]at {of}")
WITHIN = Filter(
    "within", "[{not:=not}] within {distance:number} [of {of:member}]", "[{not} ]within {distance}[ of {of}]"
)
NEXT_TO = Filter("next to", "next to {of:member}", "next to {of}")
BEYOND = Filter(
    "beyond",
    "beyond [a] {only:crossing} [from {of:member}]",
    "over a border that is {only}[, from {of}]",
    "As `next to`, by that kind of border, even one that can't be crossed.",
)
WITH = Filter("with", "with {of:member}", "with {of}")
WITHOUT = Filter("without", "without {of:member}", "without {of}")
IN_SIGHT = Filter("in sight", "[{not:=not}] in sight [of {of:member}]", "[{not} ]in sight[ of {of}]")
NEAREST = Filter(
    "nearest",
    "nearest [to {of:member}]",
    "nearest[ to {of}]",
    "Of those that the words before it leave, all that tie. A `pick` settles on one.",
)
FARTHEST = Filter("farthest", "farthest [from {of:member}]", "farthest[ from {of}]", "Likewise.")
MARKED = Filter("marked", f"marked {{marker:{MARKERS}}}", "marked {marker}", "On a space with this marker.")
RANDOM_FORCE = Force(
    "random", "[{amount:value}] random {tag:tag} [{per:=per} player]", "[{amount} ]random {tag}[ {per} player]"
)
NAMED_FORCE = Force(
    "named", "[{amount:value}] {enemy:enemy} [{per:=per} player]", "[{amount} × ]{enemy}[ {per} player]"
)
