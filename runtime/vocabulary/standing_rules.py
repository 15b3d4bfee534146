"""Rules that hold for as long as whatever they stand under is in play."""

from bookc.runtime.vocabulary.kinds import StandingRule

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
FORBID = StandingRule(
    "forbid", f"forbid {{action:deed}} {_SCOPE}", "Forbidden[ for {for}][ if {if}]: {action}.", on=_HOLDERS, many=True
)
