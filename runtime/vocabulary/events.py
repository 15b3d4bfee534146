"""A trigger's header, and the events that it can wait for."""

from bookc.runtime.vocabulary.kinds import Event, TriggerHeader

LIFETIMES = "turn|visit|comazone|game|campaign"


def _of_the_rules(name: str, says: str, opt_in: bool = False, at: str = "at") -> Event:
    pattern = f"{name} [{{whom:group}}] [by {{by:group}}] [at {{at:group}}]"
    return Event(name, pattern, f"{says}[ {at} {{at}}]", opt_in=opt_in, usually="repeat", can_be_preceded=True)


def _of_the_frame(name: str, says: str, meaning: str, opt_in: bool = False) -> Event:
    return Event(name, name, says, meaning, opt_in=opt_in, owner="story", usually="repeat")


ON = TriggerHeader(
    "on",
    "on [{before:=before}] {event:event} "
    "[costs {cost:number} {paid:thing} [{unit:die|dice|card|cards}]] [{optional:=optional}] "
    f"[{{repeat:=repeat}}] [{{once:=once}} [per {{per:{LIFETIMES}}}]] [if {{if:condition}}]",
    meaning="A cost, or `optional`, makes the trigger an offer that players may decline. "
    "A cost may be in a color, as in `costs 1 green card`.",
    opens="block",
)
ACTION = Event(
    "action",
    "action {label:label} [at {at:group}]",
    "{label}[ (at {at})][ (costs {cost} {paid})]",
    usually="page",
    takes_any_label=True,
)
REACH = Event(
    "reach",
    "reach {space:space}",
    "Someone reaches {space}",
    "Draws a point of interest.",
    usually="page",
    draws="point of interest",
)
INSIGHT = Event(
    "insight",
    "insight {space:space}",
    "Someone takes the insight token on {space}",
    "The token is removed; the body says what is gained.",
    opt_in=True,
    usually="page",
    draws="insight",
)
OBJECTIVE = Event(
    "objective",
    "objective {space:space}",
    "Someone takes the objective token on {space}",
    "The token starts there unless the page has a `place` for it, and is removed as the trigger fires.",
    usually="page",
    draws="objective",
)
INNER_CHILD = Event(
    "inner child",
    "inner child at {space:space}",
    "Someone meets the inner child at {space}",
    "Draws the rabbit hole.",
    opt_in=True,
    usually="page",
    draws="rabbit hole",
)
EXIT = Event(
    "exit", "exit {space:space}", "The party leaves by {space}", "Draws an exit.", usually="repeat", draws="exit"
)
TASK = Event(
    "task",
    "task {task:word} {attribute:attribute} {difficulty:value} {label:label} [at {at:group}]",
    "The group task is done: {label} ({attribute} {difficulty}[, at {at}])",
    "Open from the start, unless the page has an `open task` for it.",
    usually="page",
)
THREAT = Event("threat", "threat", "The threat track fills", "Only while the situation is safe.", usually="repeat")
THREAT_PLACED = Event(
    "threat placed",
    "threat [is] placed",
    "Threat is placed on the track",
    "Once for each die or card, drawn or added. In Aftermath, `the card` is its value.",
    opt_in=True,
    usually="repeat",
)
CRITICAL = Event(
    "critical",
    "critical",
    "A Critical vital sign is revealed",
    "Only the visit's first, unless the trigger says `repeat`.",
    opt_in=True,
    usually="page",
)
CALAMITY = Event(
    "calamity",
    "calamity {number:number}",
    "A calamity strikes (black die + time is {number} or more)",
    opt_in=True,
    usually="visit",
)
HOSTILE = Event(
    "hostile",
    "hostile",
    "The encounter turns hostile",
    "Falls due whenever the situation goes from safe to hostile.",
    usually="page",
)
CLEARED = Event("cleared", "cleared", "No enemies are left", "Ends every running encounter.", usually="page")
TURN_START = _of_the_rules("turn start", "A turn starts[ for {whom}][ for {by}]")
TURN_END = _of_the_rules("turn end", "The turn ends[ for {whom}][ for {by}]")
MOVE = _of_the_rules("move", "{whom} moves[, moved by {by}]", at="to")
ACT = _of_the_rules("act", "{whom} acts[, made to by {by}]")
ATTACK = _of_the_rules("attack", "{by} attacks[ {whom}]")
HIT = _of_the_rules("hit", "{whom} is hit[ by {by}]")
WOUND = Event(
    "wound",
    "wound [{whom:group}] [by {by:group}] [at {at:group}]",
    "{whom} is wounded[ by {by}][ at {at}]",
    "By anything: a hit, an effect or a cost. Several wounds at once are one event.",
    usually="repeat",
)
DEFEAT = _of_the_rules("defeat", "{whom} is defeated[ by {by}]")
SEARCH = _of_the_rules("search", "A search[ by {by}][ for {whom}] succeeds", opt_in=True)
SCAVENGE = _of_the_rules("scavenge", "A scavenge[ by {by}][ for {whom}] succeeds", opt_in=True)
COMMUNICATE = _of_the_rules("communicate", "{by} communicates[ with {whom}] successfully", opt_in=True)
REPAIR = _of_the_rules("repair", "{by} repairs {whom}", opt_in=True)
NEST = _of_the_rules("nest", "The party nests[ with {whom}][ with {by}]", opt_in=True)
GAIN = _of_the_rules("gain", "{by} gains {whom}")
LOSE = _of_the_rules("lose", "{by} loses {whom}")
SUCCESS = _of_the_frame("success", "The mission succeeds", "On a mission's card.", opt_in=True)
FAILURE = _of_the_frame("failure", "Every character is defeated", "On a mission's card.", opt_in=True)
MISSION_END = _of_the_frame(
    "mission end",
    "The mission ends",
    "After `success` or `failure`. Any card in play may hear it. With no `turn to`, the default Colony Phase follows.",
    opt_in=True,
)
CAMPAIGN_WON = _of_the_frame("campaign won", "The campaign is won", "With no `turn to`, a winning ending follows.")
CAMPAIGN_LOST = _of_the_frame(
    "campaign lost", "Population or morale reaches 0", "Unless players take infinite lives.", opt_in=True
)
TEST = _of_the_rules("test", "{whom} takes a test[ as {by}]", opt_in=True)
ROLL = Event(
    "roll",
    "roll [{whom:group}] [by {by:group}] [at {at:group}]",
    "{whom} has rolled[ as {by}][ at {at}]",
    "For a test or a group task, and before it is counted. See [Rolls](rolls.md).",
    opt_in=True,
    usually="repeat",
)
CLARITY_ROLL = Event(
    "clarity roll",
    "clarity roll [by {by:group}] [at {at:group}]",
    "{by} has rolled for clarity[ at {at}]",
    "White dice, before they are counted. See [Rolls](rolls.md).",
    opt_in=True,
    usually="repeat",
)
DRAW = Event(
    "draw",
    "draw [dice|cards] [by {by:group}] [at {at:group}]",
    "{by} has drawn[ at {at}]",
    "Dice or action cards, before any can be spent. See [Hands](hands.md).",
    opt_in=True,
    usually="repeat",
)
SPEND = Event(
    "spend",
    "spend [dice|cards] [by {by:group}] [at {at:group}]",
    "{by} has spent from their hand[ at {at}]",
    "Once for each action, when it is over.",
    opt_in=True,
    usually="repeat",
)
ROUND_END = Event(
    "round end",
    "round end",
    "The round ends",
    "Everyone has had a turn on this map. It comes just before the last one's `turn end`.",
    usually="repeat",
)

OF_THE_FRAME = (SUCCESS, FAILURE, MISSION_END, CAMPAIGN_WON, CAMPAIGN_LOST)
OF_STORY_TOKENS = (OBJECTIVE, INSIGHT)
AT_ONCE = (ROLL.name, CLARITY_ROLL.name, DRAW.name)
"""Their triggers interrupt whatever is going on, though they don't say `before`."""
OF_A_HAND = (TEST.name, ROLL.name, CLARITY_ROLL.name, DRAW.name, SPEND.name)
"""In their triggers, whoever isn't named is the player whose dice or cards they are."""
AFTER_A_ROLL = (TEST, ATTACK, HIT, SEARCH, SCAVENGE, COMMUNICATE)
"""Their triggers can read the roll that decided them."""
