"""The rows that only the compiler uses. A book can't write them, so most have slots and no spelling."""

from bookc.runtime.vocabulary.kinds import ChainQuestion, Effect, Event, Query, StandingRule

# Players report these too, but a book can't write triggers for them.

TOTEM = Event("totem", "totem", "Someone uses a totem", "Offered at a rabbit hole, once a clue is out.", opt_in=True)
GAME_LOST = Event(
    "game lost", "game lost", "The game is lost: Flatline, a third avatar gone, or all in the Morass", opt_in=True
)
NEXT_GAME = Event("next game", "next game", "Play the next game")
END_CAMPAIGN = Event("end campaign", "end campaign", "End the campaign here, for good")

# The frames' own directions

BEFORE = Event("before", "{event:event}", "Just before {event}")
OFFER = Effect("offer", "[{cost:number} {paid:thing}]", "The next effect is optional[, and costs {cost} {paid}].")
PAY = Effect("pay", "{amount:number} {thing:thing}", "Spend {amount} {thing}.", opt_in=True)
SPEND_INSIGHT = Effect("spend insight", "{amount:value}", "Discard {amount} insight.", opt_in=True)
RIDE = Effect(
    "ride",
    "{batteries:number} [{time:number}]",
    "With a workshop and a vehicle, pay {batteries} batteries[ and {time} time].",
    opt_in=True,
)
COLONY_LOST = Query("colony lost", "", "population or morale is 0", opt_in=True, asks="Is population or morale at 0?")
INFINITE_LIVES = Effect("infinite lives", "{level:number}", "Set population and morale to {level}.", opt_in=True)
CHANGE = Effect(
    "change",
    "{verb:word} {variable:word} [{value:value}]",
    "{verb} {variable}[: {value}].",
    "A change to a variable that the table keeps.",
    inert=True,
)
SET_UP = Effect("set up", "", "Set up the table, and pick who you will play.")
IN_NEXUS = Effect("in nexus", "{comazone:comazone}", "In the Nexus: {comazone}.", opt_in=True)
ENTER = Effect(
    "enter",
    "{comazone:comazone}",
    "You enter {comazone}. Rebag unstored dice, update suspicion and pass the bookmark.",
    opt_in=True,
)
PRIME = Effect("prime", "{demon:demon}", "{demon} is the Prime! It has one life for each player.", opt_in=True)
NOT_PRIME = Effect("not prime", "{demon:demon}", "{demon} is not the Prime. One success defeats it.", opt_in=True)
STICKER = Effect("sticker", "{demon:demon}", "Sticker {demon}: it is out of the campaign.", opt_in=True)
BEGIN_MISSION = Effect(
    "begin mission",
    "{mission:mission} [{at:page}] [{allowance:number}] [{goal:label}]",
    "Mission: {mission}[, at {at}][, time allowance {allowance}].[ {goal}]",
    opt_in=True,
)
MISSION_DONE = Effect("mission done", "{mission:mission}", "The mission {mission} is complete.", opt_in=True)
COLONY_PHASE = Effect(
    "colony phase",
    "{allowance:value}",
    "Colony Phase. Lose 1 morale if time is over {allowance}. Eat food equal to half the population, "
    "rounded up, and lose 1 population for each food that is missing.",
    opt_in=True,
)
GOAL_DONE = Effect("goal done", "{character:character}", "The goal of {character} is complete.", opt_in=True)
MISSION_CARDS = Effect("mission cards", "", "Resolve any cards that take effect when the mission ends.", opt_in=True)

# For the story's triggers that the table runs in the middle of a test

MID_TEST_RULE = StandingRule("mid test", "{text:text}", "{text}", opt_in=True)
UNUSED = Query(
    "unused",
    "{mark:text} {per:word}",
    "this rule is unused this {per}",
    opt_in=True,
    asks="Is this rule still unused this {per}?",
)
USE_UP = Effect(
    "use up", "{mark:text} {per:word}", "This rule can't be used again this {per}.", opt_in=True, inert=True
)

# A chain's questions. A walkthrough answers each by its name; that of `also` is followed by the event's header.

ALSO = ChainQuestion("also", "{event:event}", asks="Was it also this: {event}?")
ANOTHER_EVENT = ChainQuestion("another event", "", asks="Your last report covered this. Has it happened again?")
TOO_LATE = ChainQuestion(
    "too late", "", asks="Did the book's own instruction cause this, or did you report it just before?"
)
READ_AHEAD = ChainQuestion("read ahead", "", asks="Did you report this just before it happened?")
CARD_FIRST = ChainQuestion(
    "card first", "", asks="Does a card take effect on this? If so, resolve it and then report this again."
)
AFTER_A_CARD = ChainQuestion("after a card", "", asks="Are you reporting this again, after a card?")
CANCELLED = ChainQuestion("cancelled", "", asks="Did a card cancel this?")
UNDEFEATED = ChainQuestion("undefeated", "", asks="Is it gone without having been defeated?")
CARDS_NOW = Effect("cards now", "", "Resolve any cards that take effect on this.")

# What a map says of its own borders

OWN_BORDER = StandingRule("own border", "{one:space} {other:space} {own:crossing}", "Between {one} and {other}: {own}.")
ONE_WAY = StandingRule("one way", "{one:space} {other:space}", "The way from {one} to {other} can't be taken back.")
