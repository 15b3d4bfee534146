"""The lines that a walkthrough of a board book may have, beside the story's own."""

from bookc.runtime.model.row import rows_in
from bookc.runtime.vocabulary import directions, events
from bookc.runtime.vocabulary.kinds import WalkthroughMove

_EVENTS = (row for row in rows_in(events, directions) if row.kind == "event" and row.name not in events.AT_ONCE)
_OPENING_WORDS = "|".join(sorted({row.name.split()[0] for row in _EVENTS}))

GIVEN = WalkthroughMove(
    "given", "given {condition:condition}", meaning="Fixes the setup and the draws of the game that follows."
)
DRAW = WalkthroughMove(
    "draw", "draw {drawn:text}", meaning="One secret draw. Without it, the first that fits is drawn."
)
TABLE = WalkthroughMove("table", "table {about:text} is {answer:word}", meaning="Answers a question about the board.")
DECIDE = WalkthroughMove(
    "decide", "decide {answers:label,}", meaning="Answers by the full rules, which then play the walkthrough."
)
CHANCE = WalkthroughMove(
    "chance", "chance {outcomes:label}", meaning="What is drawn and rolled next, with commas between."
)
ACTION = WalkthroughMove("action", "action {label:label} [{where:text}]", meaning="The same as `do`.")
TASK = WalkthroughMove("task", "task {task:word} [{details:text}]", meaning="The open group task is done.")
EVENT = WalkthroughMove(
    "event", f"{{first:{_OPENING_WORDS}}} [{{rest:text}}]", meaning="A trigger's header, without `on` and modifiers."
)
ROLL = WalkthroughMove("roll", events.ROLL.pattern, meaning="The event. With a number, `roll` gives a total.")
TABLE_NUMBER = WalkthroughMove(
    "table number",
    "table {about:text} is {answer:number}",
    meaning="Answers with a number, which may be below 0.",
    signed=True,
)
