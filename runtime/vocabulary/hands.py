"""The rows that read and change what figures hold, outside a test. docs/hands.md says how they behave."""

from bookc.runtime.model import book as m
from bookc.runtime.vocabulary.kinds import Effect, Filter, Property, Quantity, Query
from bookc.runtime.vocabulary.rolls import COLOR, DICE_OR_CARDS

_MOST = "with the {end:most|fewest|least}"
_TIES = "Of those that the words before it leave, all that tie."
_ONE = "[{who:group}] [{optional:=may}]"
_ONLY_IF = "[if {if:condition}]"
_ON_TERMS = "[ from the hand of {who}][, allowed only if {if}][ ({optional})]."
_BY_NUMBER = "[with the {end:highest|lowest} {by:repair|range} [cost]]"
_WITH_THE = "[ with the {end} {by}]"


def _value(name: str, pattern: str, says: str, meaning: str = "", smallest: int = 0, largest: int = 60) -> Quantity:
    asks = f"What is {says}?"
    return Quantity(name, pattern, says, meaning, asks=asks, opt_in=True, smallest=smallest, largest=largest)


# What is held

IN_HAND = _value(
    "in hand",
    f"[{COLOR}] {{what:dice|cards}} of {{of:member}}",
    "the number of [{color} ]{what} held by {of}",
    "With any stored die.",
)
CARD_IN_HAND = _value(
    "card in hand",
    f"the {{end:highest|lowest}} [{COLOR}] card of {{of:member}}",
    "the value of the {end} [{color} ]card held by {of}",
    "Of none, 0.",
)
ITEMS = _value(
    "items",
    "[{kept:equipped|packed}] items of {of:group}",
    "the number of [{kept} ]items held by {of}",
    "Totems too. What an enemy or a figure has stolen is packed.",
)
KEPT = Query(
    "kept",
    "{who:group} has {card:member} {kept:equipped|packed}",
    "{who} has {card} {kept}",
    "An item, or any item with a tag.",
    opt_in=True,
    asks="Does {who} have {card} {kept}?",
)
AMOUNT = _value(
    "amount",
    "{counted:thing} of {of:member}",
    "the amount of {counted} held by {of}",
    "Clarity, or the copies of a token or a card. For several figures, their sum.",
)
THREAT = _value("threat", "the threat [track]", "the amount of threat on the track")
STORED = Query(
    "stored",
    f"{{who:group}} has [a] stored [{COLOR}] die",
    "{who} has a stored [{color} ]die",
    opt_in=True,
    asks="Does {who} have a stored [{color} ]die?",
)
MOST = Filter(
    "most",
    f"{_MOST} [{COLOR}] {{what:dice|cards|items|wounds|life|defense}}",
    "with the {end} [{color} ]{what}",
    _TIES,
    opt_in=True,
)
MOST_OF = Filter("most of", f"{_MOST} {{counted:thing}}", "with the {end} {counted}", _TIES, opt_in=True)

# Dice and cards outside a test

DISCARD = Effect(
    "discard",
    "[{who:group}] discards|discard [{which:a|the|all}] [{amount:value}] [{end:highest|lowest}] "
    f"[{{among:drawn|stored}}] [{COLOR}] {DICE_OR_CARDS}",
    "Discard {amount} [{end} ][{among} ][{color} ]{what}[ of {who}].",
    "With no number, `die` is one and `dice` is all. The player chooses which.",
    opt_in=True,
    inert=True,
)
PLAY = Effect(
    "play one",
    f"{_ONE} plays|play a [{COLOR}] card {_ONLY_IF}",
    "Play one [{color} ]card" + _ON_TERMS,
    "The lines after it can read `the card`, and so can its `if`.",
    opt_in=True,
)
ROLL = Effect(
    "roll one",
    f"{_ONE} rolls|roll a [{COLOR}] die",
    "Spend and roll one [{color} ]die[ of {who}][ ({optional})].",
    "The lines after it can read `the die`.",
    opt_in=True,
)
REVEAL_CARD = Effect(
    "reveal card",
    "reveal the top card",
    "Turn up the top card of the action deck, and discard it.",
    "The lines after it can read `the card`. A calamity is worth 0.",
    opt_in=True,
    inert=True,
)
THROW = Effect(
    "throw",
    "roll the {color:black|white} die",
    "Roll the {color} die.",
    "The lines after it can read `the die`.",
    opt_in=True,
    inert=True,
)
WAS = Query(
    "was",
    f"{{how:drew|spent|played|rolled|revealed}} a [{COLOR}] {{what:die|card}}",
    "a [{color} ]{what} is {how}",
    opt_in=True,
    asks="Was a [{color} ]{what} {how}?",
)
HOW_MANY = _value(
    "how many were",
    f"the number of [{COLOR}] {{what:dice|cards}} {{how:drawn|spent|played}}",
    "the number of [{color} ]{what} {how}",
)
PREVIOUS = _value(
    "previous",
    "the previous {what:die|card}",
    "the value of the previous {what}",
    "The one before, in this trigger; of none, 0.",
)
SAME_COLOR = Query(
    "same color",
    "same color|colour as the previous {what:die|card}",
    "the {what} is the color of the previous one",
    opt_in=True,
    asks="Is the {what} the color of the previous one?",
)

PICK_NUMBER = Effect(
    "pick number",
    "[{who:group}] picks|pick a number up to {most:value}",
    "Pick a number from 0 to {most}[, as {who}].",
    "The lines after it can read `the number picked`. It is at most 60; of several players, the highest counts.",
    opt_in=True,
    inert=True,
)
NUMBER_PICKED = _value("number picked", "the number picked", "the number picked", "Of several, the highest.")

# Dice and cards that are out of play

SET_ASIDE = Effect(
    "set aside",
    "set the {what:die|card} aside",
    "Set that {what} aside, out of play, in a row. Discard the row when the page turns.",
    "The one that was just played, rolled or revealed.",
    opt_in=True,
    inert=True,
)
DISCARD_ASIDE = Effect(
    "discard aside",
    "discard [all] [the] {what:dice|cards} set aside",
    "Discard the {what} that were set aside.",
    opt_in=True,
    inert=True,
)
HOW_MANY_ASIDE = _value(
    "how many aside",
    f"the number of [{COLOR}] {{what:dice|cards}} set aside",
    "the number of [{color} ]{what} set aside",
)
LAST_ASIDE = _value(
    "last aside", "the last {what:die|card} set aside", "the value of the last {what} set aside", "Of none, 0."
)
LIKE_ONE_ASIDE = Query(
    "like one aside",
    "same color|colour as {which:a|the} [{last:=last}] {what:die|card} set aside",
    "the {what} is the color of {which} {what} set aside",
    "`a die` is any of them, and `the last die` the latest.",
    opt_in=True,
    asks="Is the {what} the color of {which} {what} set aside?",
)

# Items and tokens

REVEAL_ITEM = Effect(
    "reveal item",
    "reveal the top item",
    "Turn the top card of the item deck face up, and leave it there.",
    "It is the next `random_item`.",
    opt_in=True,
    inert=True,
)
STEAL = Effect(
    "steal",
    "{who:group} steals|steal|takes|take a|an|the [{random:=random}] [{equipped:=equipped}] [{packed:=packed}] item "
    f"{_BY_NUMBER} from {{whom:group}}",
    "Take one [{random} ][{equipped} ][{packed} ]item" + _WITH_THE + " from {whom}. "
    "It is held by {who}, and goes back if its holder is defeated.",
    "An enemy or a figure takes it, and can't use it. Its owner chooses among those that fit.",
    opt_in=True,
    causes=("gain", "lose"),
)
GIVE_BACK = Effect(
    "give back",
    "{who:group} gives|give [back] its|their items [back] [to {whom:group}]",
    "Give back the items held by {who}[, to {whom}].",
    "Each to its owner, unless told.",
    opt_in=True,
    causes=("gain", "lose"),
)
GIVE_ONE = Effect(
    "give one",
    f"{{who:group}} gives|give [back] a|an|the [{{random:=random}}] item {_BY_NUMBER} [back] [to {{whom:group}}]",
    "Give back one [{random} ]item" + _WITH_THE + " of those held by {who}[, to {whom}].",
    "To its owner, unless told. Whoever is named chooses which, or else the player concerned.",
    opt_in=True,
    causes=("gain", "lose"),
)
PICK_UP = Effect(
    "pick up",
    "{who:group} picks|pick up {tokens:member}",
    "Give to {who} each {tokens} token on its space, to carry.",
    opt_in=True,
    inert=True,
)
DROP = Effect(
    "drop",
    "{who:group} drops|drop {tokens:member}",
    "Put each {tokens} token that was picked up by {who} on its space.",
    opt_in=True,
    inert=True,
)
PICKS_UP = Property(
    "picks up",
    "picks up {tokens:member}",
    "It picks up each {tokens} token on a space that it enters.",
    opt_in=True,
    on=("figure", "enemy", "demon"),
)

SHOWING = (PLAY, ROLL, REVEAL_CARD, THROW)
"""Each shows one die or card, for the lines after it to read."""
OF_EITHER_HAND = (
    IN_HAND, AMOUNT, THREAT, MOST, MOST_OF, DISCARD, WAS, HOW_MANY, PREVIOUS, SAME_COLOR, STEAL, GIVE_BACK, PICK_UP,
    DROP, PICKS_UP, ITEMS, KEPT, GIVE_ONE, PICK_NUMBER, NUMBER_PICKED, SET_ASIDE, DISCARD_ASIDE, HOW_MANY_ASIDE,
    LAST_ASIDE, LIKE_ONE_ASIDE,
)  # fmt: skip


def discards_all(effect: m.Phrase) -> bool:
    """`a dice` is one, and `all red die` is all."""
    is_plural = effect.name("what") in ("dice", "cards") and effect.name("which") != "a"
    return effect.get("amount") is None and (is_plural or effect.name("which") == "all")


def kind_of(word: str) -> str:
    """`dice` or `cards`, for either in the singular too; else nothing."""
    return {"die": "dice", "dice": "dice", "card": "cards", "cards": "cards"}.get(word, "")


def color_and_kind(supply: str) -> tuple[str, str]:
    """A cost in a color names its supply as `green card`."""
    color, _, word = supply.rpartition(" ")
    return color, kind_of(word)
