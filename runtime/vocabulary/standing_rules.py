"""Rules that hold for as long as whatever they stand under is in play."""

from bookc.runtime.vocabulary.kinds import StandingRule
from bookc.runtime.vocabulary.rolls import COLOR, DICE_OR_CARDS

_HOLDERS = (
    "book", "page", "encounter", "comazone", "mission", "avatar", "character", "enemy", "demon", "item", "totem",
    "status", "environment", "sheet", "ability", "influence", "discovery", "vehicle", "structure", "action", "powered",
)  # fmt: skip
_SCOPE = "[for {for:group}] [if {if:condition}]"

BONUS = StandingRule(
    "bonus",
    f"bonus {{amount:number}} {{to:roll}} {_SCOPE}",
    "{amount} to {to}[ for {for}][ if {if}].",
    on=_HOLDERS,
    many=True,
    signed=True,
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
FORBID = StandingRule(
    "forbid", f"forbid {{action:deed}} {_SCOPE}", "Forbidden[ for {for}][ if {if}]: {action}.", on=_HOLDERS, many=True
)
