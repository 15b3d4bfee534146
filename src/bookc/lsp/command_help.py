"""What each command is for, as hover and completion show it."""

from typing import NamedTuple

from bookc.compiler.board.dialect import REPORTS, dialect_of
from bookc.dsl.patterns import REPORT, Pattern, spelling
from bookc.runtime.registry import GAMES
from bookc.runtime.vocabulary.rows import ROWS

_ANYWHERE = ("top", "header", "page", "card", "map", "choose", "test", "roll", "riddle", "block")
_STORY: dict[tuple[str, ...], dict[str, str]] = {
    ("top",): {
        'book "TEXT"': "The header. Under it, say where the book starts.",
        'item NAME ["TEXT"]': "Something that the party has or hasn't.",
        'page NAME ["TEXT"]': "Holds entries, actions and variables of its own.",
        "promise never CONDITION": "Asks the proof to show that this is false at every question and ending.",
        "promise winnable": "Asks the proof to show that a winning ending always stays within reach.",
        "renamed page|entry|space|variable|card|value OLD_NAME to NEW_NAME":
            "Says what a name used to be, so that older saves follow it. What a page owns is written `page.name`.",
        'walkthrough "TEXT"': "A scripted play, which `bookc test` runs.",
    },
    ("top", "page", "card"): {
        'flag NAME ["TEXT"] [lasts LIFETIME] [secret]': "Set or clear. It starts clear.",
        'counter NAME ["TEXT"] N..N [starts N] [lasts LIFETIME] [secret]': "A whole number, kept within its range.",
        'state NAME ["TEXT"]: VALUES, ... [lasts LIFETIME] [secret]':
            "Starts at its first value. Each may have a title.",
    },
    ("top", "page"): {
        "entry NAME": "A passage. Outside any page, every page may `read` it.",
    },
    ("header",): {
        "rules GAME": "The game that the book is for.",
        "start PAGE": "Where play begins.",
        "attributes [:] NAMES, ...": "Limits what a `test` may name.",
    },
    ("page",): {
        'on action "TEXT" [costs N COUNTER] [FREQUENCY] [if CONDITION]': "Something that players can do on this page.",
    },
    ("choose",): {
        'option "TEXT" [costs N COUNTER] [FREQUENCY] [if CONDITION]': "One of the choices.",
    },
    ("choose", "riddle"): {
        "otherwise": "Runs if no option is on offer, or no answer matches.",
    },
    ("test",): {
        "pass": "Runs if the test is passed.",
        "fail": "Runs if the test is failed.",
    },
    ("roll",): {
        "N[..N]": "Runs for these totals.",
    },
    ("riddle",): {
        'answer "TEXT"': "Runs if players type this.",
    },
    ("block",): {
        "set FLAG": "Sets a flag.",
        "set STATE to VALUE": "Changes a state.",
        "set STATE at random": "Gives a state any one of its values, by chance.",
        "set COUNTER to VALUE": "Changes a counter. The value may be dice, such as 1d6.",
        "clear FLAG": "Clears a flag.",
        "raise COUNTER [by VALUE]": "Adds to a counter; 1 unless told.",
        "lower COUNTER [by VALUE]": "Subtracts from a counter; 1 unless told.",
        "gain ITEM": "The party now has the item.",
        "lose ITEM": "The party no longer has the item.",
        "if CONDITION": "Runs its block if the condition holds.",
        "else [if CONDITION]": "Runs its block if none above it did.",
        "choose": "Asks for one of its options.",
        "test [opposed] ATTRIBUTE VALUE": "Asks how a test went, and runs `pass` or `fail`.",
        "roll DICE": "Rolls dice, such as 2d6, and runs the block for the total.",
        'riddle "TEXT"': "Asks for typed text, and runs the matching `answer`.",
        "goto ENTRY": "Reads an entry of this page in place of the rest of this one.",
        "read ENTRY": "Reads an entry, and then comes back.",
        "turn to PAGE": "Begins a new visit. Nothing comes back.",
        "stop": "Skips the rest of this entry or action.",
        'end [win|loss] ["TEXT"]': "Ends the game.",
        "assert CONDITION": "Asks the proof to show that this always holds here. Play ignores it.",
        'note "TEXT"': "A direction to the players.",
        'picture "TEXT" "TEXT"': "An image, for a frontend.",
        "cue NAME": "A signal, for a frontend.",
    },
    _ANYWHERE: {
        'allow CODE "TEXT"': "Silences a diagnostic in this block.",
    },
    ("walkthrough",): {
        'do "TEXT"': "Picks an action.",
        'choose "TEXT"': "Picks an option.",
        'answer "TEXT"': "Answers a riddle.",
        "roll N": "Answers a roll.",
        "pass": "Passes a test.",
        "fail": "Fails a test.",
        "expect CONDITION": "The condition holds.",
        'expect text "TEXT"': "These words were read since the last move.",
        "expect at PAGE": "That page is open.",
        'expect end [win|loss] ["TEXT"]': "The game has ended.",
    },
}  # fmt: skip
"""By where the compiler takes them. A test holds these to the grammar."""
_ONLY_IN_STORIES = ("on", "attributes", "item")


class Help(NamedTuple):
    shown: str
    meaning: str

    @property
    def command(self) -> str:
        return self.shown.split()[0]


def story_help(rules: str | None, context: str) -> list[Help]:
    games = "|".join(("story", *GAMES))
    meanings = (item for contexts, own in _STORY.items() if context in contexts for item in own.items())
    every = (Help(shown.replace("GAME", games), meaning) for shown, meaning in meanings)
    return [each for each in every if not (rules and each.command in _ONLY_IN_STORIES)]


def row_help(pattern: Pattern) -> Help:
    if pattern.kind == REPORT:
        return Help(pattern.shown.replace("STATE_VALUE", "VALUE"), REPORTS[pattern.row])
    row = ROWS[pattern.row]
    said = row.says and f"The narrator says: {spelling(row.says.replace('}', ':word}'))}"
    return Help(pattern.shown, " ".join(filter(None, (row.meaning, said))))


def is_offered(rules: str | None, pattern: Pattern) -> bool:
    """Another game's rows aren't, nor the moves that end in free text, of which the reports say more."""
    row = ROWS.get(pattern.row)
    return row is None or (rules in GAMES and GAMES[rules].has(row) and "text" not in row.slots.values())


def line_help(rules: str | None, context: str) -> list[Help]:
    contexts = (context, REPORT) if context == "walkthrough" else (context,)
    patterns = [pattern for each in contexts for pattern in dialect_of(rules).standing_in(each)] if rules else []
    return story_help(rules, context) + [row_help(pattern) for pattern in patterns if is_offered(rules, pattern)]
