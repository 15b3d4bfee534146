"""The rows that read and alter a test or a roll. docs/rolls.md says how they behave."""

from bookc.runtime.vocabulary.kinds import Effect, Quantity, Query

COLOR = "{color:red|green|blue|yellow|purple|white|black}"
_PURPOSES = (
    "strength|agility|smarts|resistance|instinct|attack|melee|ranged|defense|search|scavenge|communicate|recover"
)
_WHICH, DICE_OR_CARDS = "{which:a|the|each}", "{what:die|dice|card|cards}"
_NARROWED = f"[{{end:highest|lowest}}] [{COLOR}]"
_SHOWING = "[showing {shows:number}]"
_THOSE = "[{which} ][{end} ][{color} ]{what}[ showing {shows}]"
_LARGEST_TOTAL, _WIDEST_MARGIN = 60, 40


def _effect(name: str, pattern: str, says: str, meaning: str = "") -> Effect:
    return Effect(name, pattern, says, meaning, opt_in=True, inert=True, signed=True)


def _query(name: str, pattern: str, says: str, asks: str, meaning: str = "") -> Query:
    return Query(name, pattern, says, meaning, asks=asks, opt_in=True, signed=True)


def _value(name: str, pattern: str, says: str, span: tuple[int, int], meaning: str = "") -> Quantity:
    asks = f"What is {says}?"
    return Quantity(
        name, pattern, says, meaning, asks=asks, opt_in=True, signed=True, smallest=span[0], largest=span[1]
    )


PASS = _effect("pass test", "pass the test", "The test is passed.", "Before a test, nothing is spent on it.")
FAIL = _effect("fail test", "fail the test", "The test is failed.", "Before a test, nothing is spent on it.")
ADD = _effect("add to roll", "add {amount:value} to the roll", "Add {amount} to the roll.", "It may be negative.")
REROLL = _effect("reroll", f"reroll [{_WHICH}] {_NARROWED} {{what:die|dice}} {_SHOWING}", f"Reroll {_THOSE}.")
SET = _effect(
    "set face", f"set {_WHICH} {_NARROWED} {DICE_OR_CARDS} {_SHOWING} to {{face:value}}", f"Count {_THOSE} as {{face}}."
)
DOUBLE = _effect("double", f"double [{_WHICH}] {_NARROWED} {DICE_OR_CARDS} {_SHOWING}", f"Double {_THOSE}.")
EXTRA_DIE = _effect("extra die", "roll an extra die", "Roll an extra die, and add it.", "It comes from nobody's hand.")
TAKE_BACK = _effect(
    "take back",
    f"take back [{_WHICH}] {_NARROWED} {DICE_OR_CARDS} {_SHOWING}",
    f"Take back {_THOSE}.",
    "It still counts.",
)

TESTING = _query(
    "testing",
    f"testing {{purpose:{_PURPOSES}}}",
    "the roll is for {purpose}",
    "Is the roll for {purpose}?",
    "An `attack` is `melee` or `ranged`.",
)
TESTING_A_TASK = _query(
    "testing task", "testing [a] task", "the roll is for a group task", "Is the roll for a group task?"
)
TESTING_AGAINST = _query(
    "testing against",
    "testing against {group:group}",
    "the roll is against {group}",
    "Is the roll against {group}?",
    "Whoever is attacked, defended against or communicated with.",
)
ALIKE = _query("rolled alike", "rolled {alike:doubles|triples}", "the roll has {alike}", "Does the roll have {alike}?")
FACE = _query(
    "rolled face",
    f"rolled a|an [{COLOR}] {{shows:number}}",
    "the roll has a [{color} ]die showing {shows}",
    "Does a [{color} ]die show {shows}?",
)
SPENT = _query("spent", f"spent {COLOR}", "{color} is spent on the roll", "Is {color} spent on the roll?")
OUTCOME = _query(
    "outcome",
    "the test {outcome:passed|failed}",
    "the test is {outcome}",
    "Is the test {outcome}?",
    "During a roll, as it stands.",
)

TOTAL = _value("total", "the total", "the roll's total", (-10, _LARGEST_TOTAL), "With bonuses.")
DIFFICULTY = _value(
    "difficulty",
    "the difficulty",
    "the difficulty",
    (-10, _LARGEST_TOTAL),
    "With any black die; of a task, what is left.",
)
MARGIN = _value(
    "margin",
    "the margin",
    "the margin (total less difficulty)",
    (-_WIDEST_MARGIN, _WIDEST_MARGIN),
    "Below 0, it fell short.",
)
SHOWN = _value(
    "shown",
    f"the {_NARROWED} {{what:die|card}}",
    "the value of the [{end} ][{color} ]{what}",
    (-10, 24),
    "Of several, the highest unless told; of none, 0.",
)
FIRST = _value("first card", "the first card", "the value of the opening card", (0, 24), "As printed; of none, 0.")
LIKE_THE_FIRST = _query(
    "like the first",
    "same color|colour as the first card",
    "the card is the color of the opening card",
    "Is the card the color of the opening card?",
    "For one that a `plays a card` adds to a roll.",
)
HOW_MANY = _value(
    "how many",
    f"the number of [{COLOR}] {{what:dice|cards}} {_SHOWING}",
    "the number of [{color} ]{what}[ showing {shows}] in the roll",
    (0, 20),
)

OF_THE_TEST = (TESTING, TESTING_A_TASK, TESTING_AGAINST, DIFFICULTY)
"""Known before anything is spent."""
OF_AN_OPENING = (FIRST, LIKE_THE_FIRST)
"""For a game whose tests open with one card."""
READINGS = (*OF_THE_TEST, ALIKE, FACE, SPENT, OUTCOME, TOTAL, MARGIN, SHOWN, HOW_MANY, *OF_AN_OPENING)
ALTERATIONS = (PASS, FAIL, ADD, REROLL, SET, DOUBLE, EXTRA_DIE)
