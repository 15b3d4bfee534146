"""Rules that hold for as long as whatever they stand under is in play."""

from bookc.runtime.model import book as m
from bookc.runtime.vocabulary.kinds import StandingRule
from bookc.runtime.vocabulary.rolls import COLOR, DICE_OR_CARDS


class Crossing(StandingRule):
    def opens_ways(self, use: m.Phrase) -> tuple[str, str] | None:
        return use.name("only"), use.name("kind")


_HOLDERS = (
    "book", "page", "encounter", "comazone", "mission", "avatar", "character", "enemy", "demon", "item", "totem",
    "status", "environment", "sheet", "ability", "influence", "discovery", "vehicle", "structure", "action", "powered",
    "figure", "token", "border",
)  # fmt: skip
_SCOPE = "[for {for:group}] [if {if:condition}]"

BONUS = StandingRule(
    "bonus",
    f"bonus [+] {{amount:value}} {{to:roll}} {_SCOPE}",
    "{amount} to {to}[ for {for}][ if {if}].",
    on=_HOLDERS,
    many=True,
)
# Ahead of `forbid DEED`, which would take `cards` for a deed.
LIMIT = StandingRule(
    "limit",
    f"forbid [more than {{most:number}}] [{COLOR}] {DICE_OR_CARDS} [{{compared:worth|over|under}} {{worth:number}}] "
    + _SCOPE,
    "Forbidden in tests and group tasks[ for {for}][ if {if}]: "
    "[more than {most} ][{color} ]{what}[ {compared} {worth}].",
    opt_in=True,
    on=_HOLDERS,
    many=True,
)
FORBID_ENTERING = StandingRule(
    "forbid entering",
    f"forbid entering {{spaces:group}} {_SCOPE}",
    "Forbidden[ for {for}][ if {if}]: entering {spaces}.",
    "Enemies go round. A `move ... to` still gets there.",
    on=_HOLDERS,
    many=True,
)
FORBID = StandingRule(
    "forbid", f"forbid {{action:deed}} {_SCOPE}", "Forbidden[ for {for}][ if {if}]: {action}.", on=_HOLDERS, many=True
)
PREFER = StandingRule(
    "prefer",
    f"prefer {{whom:group}} {_SCOPE}",
    "Enemies go for {whom} before anyone else[, if they are among {for}][, if {if}].",
    "On an enemy it is that enemy's, and elsewhere every enemy's. A token or a space is run for, and not attacked.",
    on=_HOLDERS,
    many=True,
)
CROSS = Crossing(
    "cross",
    f"cross {{only:crossing}} as {{kind:crossing}} {_SCOPE}",
    "Cross {only} borders as if they were {kind}[, for {for}][, if {if}].",
    on=_HOLDERS,
    many=True,
)
ENTERING = StandingRule(
    "entering",
    f"entering {{spaces:group}} takes {{more:value}} more {_SCOPE}",
    "Entering {spaces} takes {more} more[, for {for}][, if {if}].",
    "Dice, or movement points, of the party's own moves.",
    on=_HOLDERS,
    many=True,
)
ENTERING_DOUBLE = StandingRule(
    "entering double",
    f"entering {{spaces:group}} takes double {_SCOPE}",
    "Entering {spaces} takes double[, for {for}][, if {if}].",
    "Likewise. It is doubled last.",
    on=_HOLDERS,
    many=True,
)
