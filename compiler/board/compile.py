"""A board book's sources as a compiled book."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from bookc.compiler.board.analysis.survey import Survey
from bookc.compiler.board.checks import board_checks, without_echoes
from bookc.compiler.board.default_answers import with_plain_answers
from bookc.compiler.board.expand.expansion import expand
from bookc.compiler.board.game_compiler import compiler_for
from bookc.compiler.board.typecheck.lower import lower_board
from bookc.compiler.checks import allow, links, pitfalls, variables
from bookc.compiler.lowering.lower import Lowered
from bookc.compiler.proof.explain import codes
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic, Label, Location
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m

_OF_THE_WRITERS_OWN = {
    code.name
    for code in (
        codes.DEAD_BRANCH,
        codes.DEAD_ENTRY,
        links.UNREACHABLE_ENTRY,
        pitfalls.UNREACHABLE_STATEMENT,
        variables.UNUSED_NAME,
        variables.STARTS_EMPTY,
    )
}


def compile_board(rules: str, files: Sequence[s.File], packs: Sequence[Sequence[s.File]], damaged: bool) -> Lowered:
    game = compiler_for(rules)
    draft, walkthroughs, problems = lower_board(rules, game.builtins, files, packs, damaged)
    if problems or damaged:
        return Lowered(m.Book(draft.title, rules, "", (), (), (), ()), walkthroughs, problems)
    book, walkthroughs, demands, problems = expand(draft, game.frame, walkthroughs)
    allowed = [each for file in chain(files, *packs) for each in allow.allowances(file.name, file.nodes)]
    survey = Survey(draft, lambda finding: finding not in allow.apply(allowed, [finding], ()))
    walkthroughs = with_plain_answers(survey, book, walkthroughs)
    findings = board_checks(survey, game.best_figure(survey) if game.best_figure else None, game.checks)
    return Lowered(book, walkthroughs, problems, demands, frozenset(draft.mentioned), tuple(findings))


def for_the_writer(book: m.Book, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Drops what concerns only the compiler's own statements, and puts the rest on the lines they were made for."""
    game = compiler_for(book.rules)
    # Every map page must have an `on threat`, even one that is never safe.
    offers = (offer for page in book.pages for offer in page.actions if offer.event)
    required = {Location(*offer.at) for offer in offers if offer.event and offer.event.row == v.events.THREAT}
    kept: dict[object, Diagnostic] = {}
    for diagnostic in (game.reworded(book, each) for each in without_echoes(diagnostics)):
        if diagnostic.code not in _OF_THE_WRITERS_OWN or (diagnostic.at.end and diagnostic.at not in required):
            kept.setdefault((diagnostic.code, diagnostic.at, diagnostic.message), diagnostic)
    return [replace(each, at=shown(each.at), related=tuple(map(shown_label, each.related))) for each in kept.values()]


def shown(at: Location) -> Location:
    return at if at.end else at._replace(end=at.column + 1)


def shown_label(label: Label) -> Label:
    return label._replace(at=shown(label.at))
