"""What a book can do to the table."""

from bookc.runtime.vocabulary.geometry import BORDER_KIND
from bookc.runtime.vocabulary.kinds import Effect
from bookc.runtime.vocabulary.story_effects import (
    BorderChange,
    BordersChange,
    Encounter,
    OnTheMap,
    Provocation,
    Relocation,
    TaskOpening,
    TokenChange,
)

_HOLDING = ("gain", "lose")
_HARM = ("defeat", *_HOLDING)
"""What is lost may be life."""

HOSTILE = Provocation(
    "hostile",
    "situation becomes hostile",
    "The situation becomes hostile.",
    "Only while an encounter is running.",
    owner="story",
    inert=True,
)
GAIN = Effect(
    "gain",
    "gain [{amount:value}] {thing:thing}",
    "Gain [{amount} ]{thing}.",
    "The story's for a quest item, a discovery or insight.",
    gives="thing",
    causes=_HOLDING,
)
LOSE = Effect("lose", "lose [{amount:value}] {thing:thing}", "Lose [{amount} ]{thing}.", takes_away=True, causes=_HARM)
GAINS = Effect(
    "gains",
    "{who:group} gains|gain [{amount:value}] {thing:thing}",
    "Give [{amount} ]{thing} to {who}.",
    gives="thing",
    causes=_HOLDING,
)
LOSES = Effect(
    "loses",
    "{who:group} loses|lose [{amount:value}] {thing:thing}",
    "Take [{amount} ]{thing} from {who}.",
    takes_away=True,
    causes=_HARM,
)
BECOMES = Effect(
    "becomes",
    "{who:group} becomes|become {status:status}",
    "Give the status {status} to {who}.",
    gives="status",
    causes=_HOLDING,
)
TAKES = Effect(
    "takes",
    "{who:group} takes|take {amount:value} [{toxic:=toxic}] wounds|wound",
    "Deal {amount} [{toxic} ]wounds to {who}.",
    "In Comanauts, a wound is one life.",
    causes=_HARM,
)
HEALS = Effect("heals", "{who:group} heals|heal {amount:value}", "Heal {who} by {amount}.", inert=True)
DISCOVER = Effect(
    "discover",
    "discover {discovery:discovery}",
    "Retrieve the discovery {discovery}.",
    "Test it with `has`. It lasts the campaign.",
    opt_in=True,
    owner="story",
    gives="discovery",
    causes=_HOLDING,
)
BANISH = Effect(
    "banish", "banish {thing:thing}", "Banish {thing} from the campaign.", opt_in=True, takes_away=True, causes=_HOLDING
)
PLACE = TokenChange(
    "place",
    "place [{amount:value}] {token:token} at {at:group}",
    "Place [{amount} ]{token} at {at}.",
    "It puts out a figure too. The story's for an objective or insight token on a named space.",
    gives="token",
    inert=True,
)
REMOVE = TokenChange("remove", "remove {what:member} [at {at:group}]", "Remove {what}[ at {at}].", causes=_HOLDING)
MOVE = Relocation(
    "move",
    "move {who:group} to {to:group} [across [a] {across:crossing}]",
    "Move {who} to {to}[, across any {across} border].",
    "In one jump. Unless the space is named, the party goes only where it could walk, or could `across` that kind.",
    causes=("move",),
)
_STEPS = "move {who:group} [{steps:value} [spaces|space]]"
_UNTIL, _STOPPING = "[until [it meets] {until:group}]", "[, stopping on meeting {until}]"
MOVE_TOWARD = OnTheMap(
    "move toward",
    f"{_STEPS} toward|towards {{of:group}} {_UNTIL}",
    f"Move {{who}} {{steps}} spaces toward {{of}}{_STOPPING}.",
    "Space by space, the shortest way to the nearest; one space unless told. Players settle a tie.",
    causes=("move",),
)
MOVE_AWAY = OnTheMap(
    "move away",
    f"{_STEPS} away from {{of:group}} {_UNTIL}",
    f"Move {{who}} {{steps}} spaces away from {{of}}{_STOPPING}.",
    "Each step must lead farther off.",
    causes=("move",),
)
MOVE_ALONG = OnTheMap(
    "move along",
    f"{_STEPS} along {{route:space,}} [and {{round:=round}}] {_UNTIL}",
    f"Move {{who}} {{steps}} spaces along the route {{route}}[, and {{round}} again]{_STOPPING}.",
    "The shortest way from each of its spaces to the next, joining it at the nearest.",
    causes=("move",),
)
LIFT = OnTheMap(
    "lift",
    "lift {who:group}",
    "Lift {who} off the map, to stay in play.",
    "An enemy or a figure keeps its card and its wounds, until a `move` brings it back.",
    inert=True,
)
CHANGE_BORDERS = BordersChange(
    "change borders",
    f"change [{{only:crossing}}] borders of {{of:group}} to {BORDER_KIND}",
    "The [{only} ]borders of {of} are now {kind}.",
    "Until the visit ends. With no first kind, those that can be crossed.",
    inert=True,
)
CHANGE_BORDER = BordersChange(
    "change border",
    f"change [{{only:crossing}}] border between {{one:member}} and {{other:member}} to {BORDER_KIND}",
    "The [{only} ]border between {one} and {other} is now {kind}.",
    "Likewise, where the two touch.",
    inert=True,
)
BORDER_CHANGES = (CHANGE_BORDERS, CHANGE_BORDER)
DRAW = Effect(
    "draw",
    "draw from {deck:tag}",
    "Draw a card from the {deck} deck, and gain it.",
    "The deck is every card with that tag that can be held. None comes up twice in a game until all have.",
    causes=_HOLDING,
)
ATTACK = Effect(
    "attack",
    "attack {whom:group} strength {strength:value} [{toxic:=toxic}]",
    "Attack {whom} with strength {strength}[ ({toxic})].",
    causes=("attack", "hit", "test", *_HARM),
)
TEST = Effect(
    "test",
    "test [{opposed:=opposed}] {attribute:attribute} {difficulty:value} by {by:group}",
    meaning="A test that someone other than the active player takes.",
    opens="test",
    causes=("test",),
    inert=True,
)
SET_BORDER = BorderChange(
    "set border",
    f"set border {{one:space}} {{other:space}} to {BORDER_KIND}",
    "The border between {one} and {other} is now {kind}.",
    "Until the visit ends.",
    owner="story",
    inert=True,
)
OPEN_TASK = TaskOpening(
    "open task",
    "open task {task:word}",
    "A group task opens: {task}.",
    "Any other is abandoned.",
    owner="story",
    inert=True,
)
ENCOUNTER_DEMON = Encounter(
    "encounter demon",
    "encounter demon {demon:demon} [,|with {forces:force,}] [at {at:group}]",
    "Encounter the inner demon {demon}[, with {forces}][, at {at}].",
    "Defeating it wins the game if it is the Prime.",
    opt_in=True,
    owner="story",
    opens="card",
)
ENCOUNTER_HUNT = Encounter(
    "encounter hunt",
    "encounter the hunt [at {at:group}]",
    "Encounter the Hunt[, at {at}].",
    opt_in=True,
    owner="story",
    opens="card",
)
ENCOUNTER_CARD = Encounter(
    "encounter card", "encounter card", "Draw an encounter card.", opt_in=True, owner="story", opens="card"
)
ENCOUNTER = Encounter(
    "encounter",
    "encounter [{safe:=safe}] {forces:force,} [at {at:group}]",
    "Encounter[ ({safe})]: {forces}[, at {at}].",
    "Its block holds rules, loot and triggers for this encounter alone.",
    owner="story",
    opens="card",
)
REVEAL_CLUE = Effect(
    "reveal clue",
    "reveal clue",
    "A clue is revealed. Take a totem of your choice.",
    opt_in=True,
    owner="story",
    causes=_HOLDING,
)
REVEAL_VITAL_SIGN = Effect("reveal vital sign", "reveal vital sign", "Reveal a vital sign.", opt_in=True)
ADD_THREAT = Effect("add threat", "add {amount:value} threat", "Add {amount} to the threat track.", inert=True)
PICK = Effect(
    "pick",
    "pick [{random:=random}] {name:word} from {group:group}",
    "Pick one[ at {random}] from {group}: that is the {name}.",
    "Skipped if there is none.",
    opens="block",
)
EACH = Effect("each", "each {name:word} in {group:group}", "For each {name} among {group}:", opens="block")
CANCEL = Effect("cancel", "cancel", "Cancel it.", "Only in a `before` trigger.", inert=True, only_before=True)
SAYS = Effect(
    "says",
    "says {says:label}",
    "{says}",
    "Directly under a trigger: [your own words](board.md#your-own-words) for what it has players do.",
    inert=True,
    takes_any_label=True,
)
CHOOSE_MISSION = Effect(
    "choose mission",
    "choose mission",
    meaning="A main mission, and a side mission if any is available.",
    opt_in=True,
    owner="story",
)
TRAVEL = Effect(
    "travel",
    "travel",
    meaning="Turns to a neighbouring location, of the players' choice.",
    opt_in=True,
    owner="story",
    leaves=True,
)
MISSION_SUCCEEDS = Effect(
    "mission succeeds",
    "mission [{mission:mission}] succeeds",
    meaning="Ends the main mission, if the party is at its location. A side mission must be named, and play goes on.",
    opt_in=True,
    owner="story",
    leaves=True,
)
MISSION_FAILS = Effect(
    "mission fails",
    "mission [{mission:mission}] fails",
    meaning="Ends the main mission, or drops a named side mission.",
    opt_in=True,
    owner="story",
    leaves=True,
)
END_GAME = Effect(
    "end game",
    "end game",
    meaning="Checks the dials and the goals, and ends the sitting.",
    opt_in=True,
    owner="story",
    leaves=True,
)
DEFEAT = Effect(
    "defeat",
    "defeat {who:group}",
    "Defeat {who}.",
    "It takes as many wounds as it has life left. The Prime takes one.",
    opt_in=True,
    causes=_HARM,
)
BREAK_ITEMS = Effect(
    "break items",
    "break [all] [the] [{kept:equipped|packed}] items of {who:group}",
    "Break the [{kept} ]items of {who}: they go to the broken pile.",
    "Those that have a `repair`. Each counts as a `lose`.",
    opt_in=True,
    causes=_HOLDING,
)
BREAK = Effect(
    "break",
    "break {thing:thing} [of {who:group}]",
    "Break {thing}[ of {who}]: it goes to the broken pile.",
    "An item or a vehicle that has a `repair`, `this`, or `random_item`. It counts as a `lose`.",
    opt_in=True,
    takes_away=True,
    causes=_HOLDING,
)
OPEN_DOOR = Effect(
    "open door",
    "open a door [at {at:group}]",
    "Open an unlocked door [at {at} ]for free.",
    "One at the bearer's or the active player's space, unless told.",
    opt_in=True,
    inert=True,
)
ACTIVATE = Effect(
    "activate",
    "activate default status [for {who:group}]",
    "Activate the default status[ of {who}].",
    "The one that the player's sheet `starts with`.",
    opt_in=True,
    causes=_HOLDING,
)
DEACTIVATE = Effect(
    "deactivate",
    "deactivate default status [for {who:group}]",
    "Deactivate the default status[ of {who}].",
    opt_in=True,
    causes=_HOLDING,
)
RAISE_CAP = Effect(
    "raise cap",
    "raise the population cap by {amount:value}",
    "Raise the population cap by {amount}, for the rest of the campaign.",
    "Never past `dial_top`.",
    opt_in=True,
    inert=True,
)

ENCOUNTERS = (ENCOUNTER, ENCOUNTER_DEMON, ENCOUNTER_HUNT, ENCOUNTER_CARD)
MOVES = (MOVE, MOVE_TOWARD, MOVE_AWAY, MOVE_ALONG)
GAINING = (GAIN, GAINS)
LOSING = (LOSE, LOSES, BANISH, BREAK)
