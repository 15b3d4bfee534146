"""What may stand at the top of a board book, beside the story's own declarations."""

from bookc.runtime.vocabulary.kinds import CardKind, Declaration, OutcomeBlock, RuleLine

ITEM = CardKind.named("item")
ENEMY = CardKind.named("enemy")
STATUS = CardKind.named("status")
ENVIRONMENT = CardKind.named("environment")
TOKEN = CardKind.named("token")
FIGURE = CardKind.named("figure")
BORDER = CardKind.named("border")
COMAZONE = CardKind.named("comazone", opt_in=True)
DEMON = CardKind.named("demon", opt_in=True)
AVATAR = CardKind.named("avatar", opt_in=True)
TOTEM = CardKind.named("totem", opt_in=True)
SHEET = CardKind.named("sheet", opt_in=True)
MISSION = CardKind.named("mission", opt_in=True)
CHARACTER = CardKind.named("character", opt_in=True)
ABILITY = CardKind.named("ability", opt_in=True)
INFLUENCE = CardKind.named("influence", opt_in=True)
ENCOUNTER = CardKind.named("encounter", opt_in=True)
DISCOVERY = CardKind.named("discovery", opt_in=True)
VEHICLE = CardKind.named("vehicle", opt_in=True)
STRUCTURE = CardKind.named("structure", opt_in=True)
TRAVEL = Declaration(
    "travel", "travel {name:word} [{title:label}]", meaning="A map whose spaces name pages.", opt_in=True, opens="map"
)
PACK = Declaration("pack", "pack {name:word} [{title:label}]", meaning="A pack's header.", opens="header")
EXTEND = Declaration(
    "extend", "extend page {page:page}", meaning="Adds entries, variables and triggers to a page.", opens="page"
)
RULE = Declaration(
    "rule",
    "rule {name:word} [{sentence:lexemes}]",
    meaning="A [named rule](rules.md#named-rules), with `{blanks}`.",
    opens="template",
)
USE = RuleLine(
    "use", "use {name:word} [{sentence:lexemes}]", meaning="The lines of a named rule, filled in.", opens="use"
)
OUTCOME = RuleLine(
    "outcome", "outcome {name:word}", meaning="In a rule: what the `use` says under `when` and this name."
)
WHEN = OutcomeBlock("when", "when {name:word}", meaning="Under a `use`: what happens at that `outcome`.", opens="block")

CARDS = tuple(row.name for row in list(globals().values()) if isinstance(row, CardKind))
"""The kinds of card that the shipped games have."""
