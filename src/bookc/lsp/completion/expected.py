"""What may come next after the beginning of a line: the grammar's continuations, less those of the wrong type."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, get_args

from bookc.compiler.board.dialect import dialect_of
from bookc.compiler.board.typecheck.mentions import SPACE_SLOTS
from bookc.dsl.parsing.continuations import Step, continuations
from bookc.dsl.patterns import REPORT
from bookc.dsl.syntax import Lifetime
from bookc.lsp.command_help import Help, is_offered, row_help, story_help
from bookc.lsp.completion.candidates import Candidate, Candidates
from bookc.runtime import vocabulary as v
from bookc.runtime.vocabulary.rows import ROWS

_VARIABLES = ("flag", "state", "counter")
_STORY_ROLES = {
    "rules_name": ("rules",),
    "settable_name": _VARIABLES,
    "flag_name": ("flag",),
    "counter_name": ("counter",),
    "item_name": ("held",),
    "held_item": ("held",),
    "attribute_name": ("attribute",),
    "page_name": ("page",),
    "destination": ("page",),
    "readable_entry": ("entry",),
    "seen_entry": ("entry", "page"),
    "new_path": ("renamed_to",),
}
"""The kinds of name for each rule of grammar.lark that isn't called after its kind."""
_WORD_SLOTS = {
    (v.properties.SETTING.id, "name"): "setting",
    (v.properties.SETTING.id, "choice"): "setting_value",
    (v.properties.SPACE.id, "name"): "location",
    (v.properties.TAGS.id, "tags"): "new_tag",
    (v.properties.CLASS.id, "class"): "class",
    (v.effects.OPEN_TASK.id, "task"): "task",
    (v.declarations.USE.id, "name"): "named_rule",
    **{(row, slot): "map_space" for row, slots in SPACE_SLOTS.items() for slot in slots},
}
"""The vocabulary calls these plain words, since the compiler checks them in its own way."""
_OF_CONDITIONS = {"and", "or", "is", "not", "has", "seen", "first"}
_MOST_LEXEMES = 60


class Keyword(NamedTuple):
    text: str
    help: Sequence[Help] = ()
    """For the forms that it begins."""


def expected(candidates: Candidates, context: str) -> tuple[list[Keyword], list[Candidate]]:
    """After the lexemes that the candidates were made for."""
    index = len(candidates.lexemes)
    if index > _MOST_LEXEMES:
        return [], []
    if index > 1 and candidates.lexemes[0].key == v.declarations.USE.name and candidates.names.rules:
        given = [each for kind in ("member", *_VARIABLES) for each in candidates.of(kind, index)]
        return [Keyword(word) for word in candidates.words_of_the_rule() if word.isalpha()], given
    typed = _Typed(candidates, context)
    # Failing the first, perhaps the line uses a name that is yet to be declared.
    steps = typed.steps(candidates.fits) or typed.steps(candidates.may_fit)
    keywords = [Keyword(word, typed.help(step, word)) for step in steps for word in step.keywords if word.isalpha()]
    unwanted = typed.unwanted(steps)
    kinds = dict.fromkeys(kind for step in steps for kind in typed.kinds(step, index))
    names = [each for kind in kinds for each in candidates.of(kind, index)]
    return [keyword for keyword in keywords if keyword.text not in unwanted], names


class _Typed:
    def __init__(self, candidates: Candidates, context: str) -> None:
        self.candidates, self.context = candidates, context
        self.lexemes, self.place, self.rules = candidates.lexemes, candidates.place, candidates.names.rules
        self._story = story_help(self.rules, context)

    def steps(self, fits: Callable[[str, int], bool]) -> list[Step]:
        def allows(step: Step, index: int) -> bool:
            kinds = self.kinds(step, index) if index < len(self.lexemes) and self.lexemes[index].kind != "label" else ()
            return self._belongs(step, index) and (not kinds or any(fits(kind, index) for kind in kinds))

        return continuations(dialect_of(self.rules) if self.rules else None, self.context, self.lexemes, allows)

    def kinds(self, step: Step, index: int) -> tuple[str, ...]:
        """Of the names or labels that it may be. None for a keyword, a number, or a name that is being declared."""
        if step.pattern:
            kind = _WORD_SLOTS.get((step.pattern.row, step.slot), step.role)
            return () if kind in ("", "word") else (kind,)
        if index and self.lexemes[index - 1].key in (".", "-") and step.role in ("destination", "seen_entry"):
            return ("entry_of_page",)
        if step.role != "variable_name":
            return _STORY_ROLES.get(step.role, (step.role,) if step.role else ())
        if self.candidates.state_before(index):
            return ("state_value",)
        return {"condition": _VARIABLES, "value": ("counter",)}.get(step.begins_a, ())

    def help(self, step: Step, word: str) -> list[Help]:
        if step.pattern:
            return [row_help(step.pattern)] if step.begins else []
        return [each for each in self._story if step.begins and each.command == word]

    def unwanted(self, steps: Sequence[Step]) -> set[str]:
        """The keywords that the last word rules out, by what it is."""
        last = len(self.lexemes) - 1
        if last < 0:
            return set()
        if self.lexemes[last].key in ("lasts", "per"):
            return set(get_args(Lifetime)) - set(self.place.scope.symbols.lifetimes)
        if self.lexemes[0].key == "table" and last == 2 and not self.candidates.fits("flag", 1):
            return {"yes", "no"} if any(self.candidates.fits(each, 1) for each in _VARIABLES) else set()
        if self.candidates.fits("flag", last) and self.lexemes[0].key not in ("renamed", "table"):
            return {"is", "to"}
        is_no_condition = self.lexemes[last].kind == "number" or any(
            self.candidates.fits(each, last) for each in _VARIABLES[1:]
        )
        return {"and", "or"} if is_no_condition and any("<" in step.keywords for step in steps) else set()

    def _belongs(self, step: Step, index: int) -> bool:
        if step.begins_a and self.candidates.state_before(index):
            return step.pattern is None and not step.keywords
        if step.pattern is None:
            if step.begins and step.keywords:
                return any(each.command in step.keywords for each in self._story)
            if step.follows_a_query and "is" in step.keywords:
                return False
            return not (step.in_value and _OF_CONDITIONS.intersection(step.keywords))
        if step.begins_a == "value" and step.pattern.kind != "value":
            return False
        holders = ROWS[step.pattern.row].on if step.pattern.kind != REPORT else ()
        return is_offered(self.rules, step.pattern) and self.place.holder in (holders or [self.place.holder])
