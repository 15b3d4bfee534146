"""Events, and the moves by which a walkthrough reports them."""

from bookc.runtime.vocabulary.row import AFTERMATH, BOTH, COMANAUTS, Row, Rules

LIFETIMES = "turn|visit|comazone|game|campaign"

TRIGGER = Row(
    "trigger",
    "on",
    "on [{before:=before}] {event:event} [costs {cost:number} {paid:thing}] [{optional:=optional}] "
    f"[{{repeat:=repeat}}] [{{once:=once}} [per {{per:{LIFETIMES}}}]] [if {{if:condition}}]",
    meaning="A cost, or `optional`, makes the trigger an offer that players may decline.",
    opens="block",
)


def _of_the_rules(name: str, says: str, rules: tuple[Rules, ...] = BOTH) -> Row:
    pattern = f"{name} [{{whom:group}}] [by {{by:group}}] [at {{at:group}}]"
    return Row("event", name, pattern, f"{says}[ at {{at}}]", rules=rules, usually="repeat")


def _of_the_frame(name: str, says: str, meaning: str, rules: tuple[Rules, ...] = AFTERMATH) -> Row:
    return Row("event", name, name, says, meaning, rules, "story", usually="repeat")


EVENTS = (
    Row(
        "event",
        "action",
        "action {label:label} [at {at:group}]",
        "{label}[ (at {at})][ (costs {cost} {paid})]",
        usually="page",
    ),
    Row(
        "event", "reach", "reach {space:space}", "Someone reaches {space}", "Draws a point of interest.", usually="page"
    ),
    Row(
        "event",
        "insight",
        "insight {space:space}",
        "Someone takes the insight token on {space}",
        "The token is removed; the body says what is gained.",
        COMANAUTS,
        usually="page",
    ),
    Row(
        "event",
        "objective",
        "objective {space:space}",
        "Someone takes the objective token on {space}",
        "The token starts there unless the page has a `place` for it, and is removed as the trigger fires.",
        usually="page",
    ),
    Row(
        "event",
        "inner child",
        "inner child at {space:space}",
        "Someone meets the inner child at {space}",
        "Draws the rabbit hole.",
        COMANAUTS,
        usually="page",
    ),
    Row("event", "exit", "exit {space:space}", "The party leaves by {space}", "Draws an exit.", usually="repeat"),
    Row(
        "event",
        "task",
        "task {task:word} {attribute:attribute} {difficulty:value} {label:label} [at {at:group}]",
        "The group task is done: {label} ({attribute} {difficulty}[, at {at}])",
        "Open from the start, unless the page has an `open task` for it.",
        usually="page",
    ),
    Row("event", "threat", "threat", "The threat track fills", "Only while the situation is safe.", usually="repeat"),
    Row("event", "critical", "critical", "A Critical vital sign is revealed", rules=COMANAUTS, usually="page"),
    Row(
        "event",
        "calamity",
        "calamity {number:number}",
        "A calamity strikes (black die + time is {number} or more)",
        rules=AFTERMATH,
        usually="visit",
    ),
    Row(
        "event",
        "hostile",
        "hostile",
        "The encounter turns hostile",
        "Falls due whenever the situation goes from safe to hostile.",
        usually="page",
    ),
    Row("event", "cleared", "cleared", "No enemies are left", "Ends every running encounter.", usually="page"),
    _of_the_rules("turn start", "A turn starts[ for {whom}][ for {by}]"),
    _of_the_rules("turn end", "The turn ends[ for {whom}][ for {by}]"),
    _of_the_rules("move", "{whom} moves[, moved by {by}]"),
    _of_the_rules("act", "{whom} acts[, made to by {by}]"),
    _of_the_rules("attack", "{by} attacks[ {whom}]"),
    _of_the_rules("hit", "{whom} is hit[ by {by}]"),
    _of_the_rules("defeat", "{whom} is defeated[ by {by}]"),
    _of_the_rules("search", "A search[ by {by}][ for {whom}] succeeds", COMANAUTS),
    _of_the_rules("scavenge", "A scavenge[ by {by}][ for {whom}] succeeds", AFTERMATH),
    _of_the_rules("communicate", "{by} communicates[ with {whom}] successfully", AFTERMATH),
    _of_the_rules("repair", "{by} repairs {whom}", AFTERMATH),
    _of_the_rules("nest", "The party nests[ with {whom}][ with {by}]", AFTERMATH),
    _of_the_rules("gain", "{by} gains {whom}"),
    _of_the_rules("lose", "{by} loses {whom}"),
    _of_the_frame("success", "The mission succeeds", "On a mission's card."),
    _of_the_frame("failure", "Every character is defeated", "On a mission's card."),
    _of_the_frame(
        "mission end",
        "The mission ends",
        "After `success` or `failure`. With no `turn to`, the default Colony Phase follows.",
    ),
    _of_the_frame("campaign won", "The campaign is won", "With no `turn to`, a winning ending follows.", BOTH),
    _of_the_frame("campaign lost", "Population or morale reaches 0", "Unless players take infinite lives."),
)

OFFERED_BY_THE_FRAME = (
    Row("event", "totem", "totem", "Someone uses a totem", "Offered at a rabbit hole, once a clue is out.", COMANAUTS),
    Row(
        "event",
        "game lost",
        "game lost",
        "The game is lost: Flatline, a third avatar gone, or all in the Morass",
        rules=COMANAUTS,
    ),
    Row("event", "next game", "next game", "Play the next game"),
    Row("event", "end campaign", "end campaign", "End the campaign here, for good"),
)
"""Players report these too, but a book can't write triggers for them."""

_OPENING_WORDS = "|".join(sorted({"before", *(row.pattern.split()[0] for row in EVENTS + OFFERED_BY_THE_FRAME)}))

MOVES = (
    Row(
        "move",
        "given",
        "given {condition:condition}",
        meaning="Fixes the setup and the draws of the game that follows.",
    ),
    Row("move", "draw", "draw {drawn:text}", meaning="One secret draw. Without it, the first that fits is drawn."),
    Row("move", "table", "table {about:text} is {answer:word}", meaning="Answers a question about the board."),
    Row(
        "move",
        "decide",
        "decide {answers:label,}",
        meaning="Answers by the full rules, which then play the walkthrough.",
    ),
    Row("move", "chance", "chance {outcomes:label}", meaning="What is drawn and rolled next, with commas between."),
    Row("move", "action", "action {label:label} [{where:text}]", meaning="The same as `do`."),
    Row("move", "task", "task {task:word} [{details:text}]", meaning="The open group task is done."),
    Row(
        "move",
        "event",
        f"{{first:{_OPENING_WORDS}}} [{{rest:text}}]",
        meaning="A trigger's header, without `on` and modifiers.",
    ),
)
