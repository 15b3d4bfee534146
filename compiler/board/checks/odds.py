"""Numbers that no dice or cards can reach."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.best_figure import BestFigure
from bookc.compiler.board.analysis.bounds import bounds
from bookc.compiler.board.analysis.survey import Survey, only
from bookc.dsl.diagnostic import Code, Diagnostic
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

IMPOSSIBLE_TEST = Code(
    "impossible-test",
    "warning",
    meaning="""
        The difficulty is above the best total there can be: the best dice or cards that one player can hold, with the
        best avatar's or character's bonus, and every other bonus in the book at once. Removal tests, communicate
        values and defenses are tests too. The proof takes it that any test can be passed, so it won't find this. A
        book that alters rolls, or has a card that `plays as` another, isn't checked for it.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          entry start
            test strength 18
              pass: end win
              fail: end loss
    """,
    fix="Lower the difficulty, or make it a group `task`, to which everyone adds.",
)


def impossible_tests(survey: Survey, best: BestFigure) -> Iterator[Diagnostic]:
    draft = survey.draft

    def beyond(at: m.Place, what: str, needed: int, total: int, help: str) -> Iterator[Diagnostic]:
        if needed > total and not best.is_unbounded:
            message = f"nobody can {what}: it takes {needed}, and the best possible total is {total}"
            yield IMPOSSIBLE_TEST.at(at, message, help=help)

    for test in only(m.Test, survey.everything):
        needed, total = bounds(draft, test.difficulty)[0], best.total(test.attribute, opposed=test.opposed)
        yield from beyond(test.at, "pass this test", needed, total, IMPOSSIBLE_TEST.fix)
    for card in draft.cards.values():
        name, help = bare(card.id), "Lower the number."
        if removal := card.its(v.properties.REMOVAL):
            total = best.total(removal.name("attribute"), "recover") + best.help_with_a_removal()
            yield from beyond(removal.at, f"shake off `{name}`", removal.number("difficulty") or 0, total, help)
        if talk := card.its(v.properties.COMMUNICATE):
            total = best.total("instinct", "communicate", opposed=True)
            yield from beyond(talk.at, f"communicate with `{name}`", talk.number("difficulty") or 0, total, help)
        if defense := card.its(v.properties.DEFENSE):
            total = max(best.total("strength", "melee", opposed=True), best.total("agility", "ranged", opposed=True))
            needed = (defense.number("defense") or 0) - best.weakening
            yield from beyond(defense.at, f"beat the defense of `{name}`", needed, total, help)
