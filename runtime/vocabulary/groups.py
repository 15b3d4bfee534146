"""The parts of other phrases that say who is meant: groups, their filters, and an encounter's forces."""

from bookc.runtime.vocabulary.kinds import Filter, Force, Group

GROUP = Group("group", "[{other:=other}] {what:member} {narrowed:filter*}", "[{other} ]{what}[ {narrowed}]")
AT = Filter("at", "[{not:=not}] at {of:member}", "[{not} ]at {of}")
WITHIN = Filter("within", "within {distance:number} [of {of:member}]", "within {distance}[ of {of}]")
NEXT_TO = Filter("next to", "next to {of:member}", "next to {of}")
WITH = Filter("with", "with {of:member}", "with {of}")
WITHOUT = Filter("without", "without {of:member}", "without {of}")
RANDOM_FORCE = Force(
    "random", "[{amount:value}] random {tag:tag} [{per:=per} player]", "[{amount} ]random {tag}[ {per} player]"
)
NAMED_FORCE = Force(
    "named", "[{amount:value}] {enemy:enemy} [{per:=per} player]", "[{amount} × ]{enemy}[ {per} player]"
)
