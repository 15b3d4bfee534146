"""What a book can do to the table, and ask of it."""

from bookc.runtime.vocabulary.row import AFTERMATH, COMANAUTS, Row

BORDERS = "open|red|green|blue|yellow|door|locked|wall|gap"
_BORDER = f"{{kind:{BORDERS}}} [door]"

EFFECTS = (
    Row(
        "effect",
        "hostile",
        "situation becomes hostile",
        "The situation becomes hostile.",
        "Only while an encounter is running.",
        owner="story",
    ),
    Row(
        "effect",
        "gain",
        "gain [{amount:value}] {thing:thing}",
        "Gain [{amount} ]{thing}.",
        "The story's for a quest item, a discovery or insight.",
    ),
    Row("effect", "lose", "lose [{amount:value}] {thing:thing}", "Lose [{amount} ]{thing}."),
    Row(
        "effect", "gains", "{who:group} gains|gain [{amount:value}] {thing:thing}", "Give [{amount} ]{thing} to {who}."
    ),
    Row(
        "effect",
        "loses",
        "{who:group} loses|lose [{amount:value}] {thing:thing}",
        "Take [{amount} ]{thing} from {who}.",
    ),
    Row("effect", "becomes", "{who:group} becomes|become {status:status}", "Give the status {status} to {who}."),
    Row(
        "effect",
        "takes",
        "{who:group} takes|take {amount:value} [{toxic:=toxic}] wounds|wound",
        "Deal {amount} [{toxic} ]wounds to {who}.",
        "In Comanauts, a wound is one life.",
    ),
    Row("effect", "heals", "{who:group} heals|heal {amount:value}", "Heal {who} by {amount}."),
    Row(
        "effect",
        "discover",
        "discover {discovery:discovery}",
        "Retrieve the discovery {discovery}.",
        "Test it with `has`. It lasts the campaign.",
        AFTERMATH,
        "story",
    ),
    Row("effect", "banish", "banish {thing:thing}", "Banish {thing} from the campaign.", rules=AFTERMATH),
    Row(
        "effect",
        "place",
        "place [{amount:value}] {token:token} at {at:group}",
        "Place [{amount} ]{token} at {at}.",
        "The story's for an objective or insight token on a named space.",
    ),
    Row("effect", "remove", "remove {what:member} [at {at:group}]", "Remove {what}[ at {at}]."),
    Row(
        "effect",
        "move",
        "move {who:group} to {to:group}",
        "Move {who} to {to}.",
        "A named space can be walked from afterwards.",
    ),
    Row(
        "effect",
        "attack",
        "attack {whom:group} strength {strength:value} [{toxic:=toxic}]",
        "Attack {whom} with strength {strength}[ ({toxic})].",
    ),
    Row(
        "effect",
        "test",
        "test [{opposed:=opposed}] {attribute:attribute} {difficulty:value} by {by:group}",
        meaning="A test that someone other than the active player takes.",
        opens="test",
    ),
    Row(
        "effect",
        "set border",
        f"set border {{one:space}} {{other:space}} to {_BORDER}",
        "The border between {one} and {other} is now {kind}.",
        "Until the visit ends.",
        owner="story",
    ),
    Row(
        "effect",
        "open task",
        "open task {task:word}",
        "A group task opens: {task}.",
        "Any other is abandoned.",
        owner="story",
    ),
    Row(
        "effect",
        "encounter demon",
        "encounter demon {demon:demon} [,|with {forces:force,}]",
        "Encounter the inner demon {demon}[, with {forces}].",
        "Defeating it wins the game if it is the Prime.",
        COMANAUTS,
        "story",
        opens="card",
    ),
    Row(
        "effect",
        "encounter hunt",
        "encounter the hunt",
        "Encounter the Hunt.",
        rules=AFTERMATH,
        owner="story",
        opens="card",
    ),
    Row(
        "effect",
        "encounter card",
        "encounter card",
        "Draw an encounter card.",
        rules=AFTERMATH,
        owner="story",
        opens="card",
    ),
    Row(
        "effect",
        "encounter",
        "encounter [{safe:=safe}] {forces:force,}",
        "Encounter[ ({safe})]: {forces}.",
        "Its block holds rules, loot and triggers for this encounter alone.",
        owner="story",
        opens="card",
    ),
    Row(
        "effect",
        "reveal clue",
        "reveal clue",
        "A clue is revealed. Take a totem of your choice.",
        rules=COMANAUTS,
        owner="story",
    ),
    Row("effect", "reveal vital sign", "reveal vital sign", "Reveal a vital sign.", rules=COMANAUTS),
    Row("effect", "add threat", "add {amount:value} threat", "Add {amount} to the threat track."),
    Row(
        "effect",
        "pick",
        "pick [{random:=random}] {name:word} from {group:group}",
        "Pick one[ at {random}] from {group}: that is the {name}.",
        "Skipped if there is none.",
        opens="block",
    ),
    Row("effect", "each", "each {name:word} in {group:group}", "For each {name} among {group}:", opens="block"),
    Row("effect", "cancel", "cancel", "Cancel it.", "Only in a `before` trigger."),
    Row(
        "effect",
        "choose mission",
        "choose mission",
        meaning="A main mission, and a side mission if any is available.",
        rules=AFTERMATH,
        owner="story",
    ),
    Row(
        "effect",
        "travel",
        "travel",
        meaning="Turns to a neighbouring location, of the players' choice.",
        rules=AFTERMATH,
        owner="story",
    ),
    Row(
        "effect",
        "mission succeeds",
        "mission [{mission:mission}] succeeds",
        meaning="Ends the main mission, if the party is at its location. "
        "A side mission must be named, and play goes on.",
        rules=AFTERMATH,
        owner="story",
    ),
    Row(
        "effect",
        "mission fails",
        "mission [{mission:mission}] fails",
        meaning="Ends the main mission, or drops a named side mission.",
        rules=AFTERMATH,
        owner="story",
    ),
    Row(
        "effect",
        "end game",
        "end game",
        meaning="Checks the dials and the goals, and ends the sitting.",
        rules=AFTERMATH,
        owner="story",
    ),
)

QUERIES = (
    Row(
        "query",
        "border",
        f"border {{one:space}} {{other:space}} is [{{not:=not}}] {_BORDER}",
        "the border between {one} and {other} is [{not} ]{kind}",
        owner="story",
    ),
    Row("query", "any", "any {group:group}", "there is {group}"),
    Row("query", "no", "no {group:group}", "there is no {group}"),
    Row("query", "at", "{who:member} at {at:group}", "{who} is at {at}"),
    Row("query", "has", "{who:group} has {card:member}", "{who} has {card}"),
    Row("query", "suspicious", "{who:group} is suspicious", "{who} is suspicious", rules=COMANAUTS),
    Row("value", "count", "count {group:group}", "the number of {group}"),
    Row("value", "inner child die", "inner child die", "the inner child die", "0 while it isn't parked.", COMANAUTS),
    Row("value", "per player", "{each:number} per player", "{each} per player", owner="story"),
)

PARTS = (
    Row("group", "group", "[{other:=other}] {what:member} {narrowed:filter*}", "[{other} ]{what}[ {narrowed}]"),
    Row("filter", "at", "[{not:=not}] at {of:member}", "[{not} ]at {of}"),
    Row("filter", "within", "within {distance:number} [of {of:member}]", "within {distance}[ of {of}]"),
    Row("filter", "next to", "next to {of:member}", "next to {of}"),
    Row("filter", "with", "with {of:member}", "with {of}"),
    Row("filter", "without", "without {of:member}", "without {of}"),
    Row(
        "force",
        "random",
        "[{amount:value}] random {tag:tag} [{per:=per} player]",
        "[{amount} ]random {tag}[ {per} player]",
    ),
    Row("force", "named", "[{amount:value}] {enemy:enemy} [{per:=per} player]", "[{amount} × ]{enemy}[ {per} player]"),
)

_HOLDERS = (
    "book", "page", "encounter", "comazone", "mission", "avatar", "character", "enemy", "demon", "item", "totem",
    "status", "environment", "sheet", "ability", "influence", "discovery", "vehicle", "structure", "action", "powered",
)  # fmt: skip
_SCOPE = "[for {for:group}] [if {if:condition}]"

STANDING_RULES = (
    Row(
        "rule",
        "bonus",
        f"bonus {{amount:number}} {{to:roll}} {_SCOPE}",
        "{amount} to {to}[ for {for}][ if {if}].",
        on=_HOLDERS,
        many=True,
    ),
    Row(
        "rule",
        "forbid",
        f"forbid {{action:deed}} {_SCOPE}",
        "Forbidden[ for {for}][ if {if}]: {action}.",
        on=_HOLDERS,
        many=True,
    ),
)

# The frames' own directions. A book can't write them, so they have slots and no spelling.
DIRECTIONS = (
    Row("event", "before", "{event:event}", "Just before {event}"),
    Row("effect", "offer", "[{cost:number} {paid:thing}]", "The next effect is optional[, and costs {cost} {paid}]."),
    Row("effect", "spend insight", "{amount:value}", "Discard {amount} insight.", rules=COMANAUTS),
    Row(
        "effect",
        "ride",
        "{batteries:number} [{time:number}]",
        "With a workshop and a vehicle, pay {batteries} batteries[ and {time} time].",
        rules=AFTERMATH,
    ),
    Row("query", "colony lost", "", "population or morale is 0", rules=AFTERMATH),
    Row("effect", "infinite lives", "{level:number}", "Set population and morale to {level}.", rules=AFTERMATH),
    Row(
        "effect",
        "change",
        "{verb:word} {variable:word} [{value:value}]",
        "{verb} {variable}[: {value}].",
        "A change to a variable that the table keeps.",
    ),
    Row("effect", "set up", "", "Set up the table, and pick who you will play."),
    Row("effect", "in nexus", "{comazone:comazone}", "In the Nexus: {comazone}.", rules=COMANAUTS),
    Row(
        "effect",
        "enter",
        "{comazone:comazone}",
        "You enter {comazone}. Rebag unstored dice, update suspicion and pass the bookmark.",
        rules=COMANAUTS,
    ),
    Row("effect", "prime", "{demon:demon}", "{demon} is the Prime! It has one life for each player.", rules=COMANAUTS),
    Row("effect", "not prime", "{demon:demon}", "{demon} is not the Prime. One success defeats it.", rules=COMANAUTS),
    Row("effect", "sticker", "{demon:demon}", "Sticker {demon}: it is out of the campaign.", rules=COMANAUTS),
    Row(
        "effect",
        "begin mission",
        "{mission:mission} [{at:page}] [{allowance:number}] [{goal:label}]",
        "Mission: {mission}[, at {at}][, time allowance {allowance}].[ {goal}]",
        rules=AFTERMATH,
    ),
    Row("effect", "mission done", "{mission:mission}", "The mission {mission} is complete.", rules=AFTERMATH),
    Row(
        "effect",
        "colony phase",
        "{allowance:value}",
        "Colony Phase. Lose 1 morale if time is over {allowance}. Eat food equal to half the population, "
        "rounded up, and lose 1 population for each food that is missing.",
        rules=AFTERMATH,
    ),
    Row("effect", "goal done", "{character:character}", "The goal of {character} is complete.", rules=AFTERMATH),
)
