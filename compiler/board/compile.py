"""A board book's sources as a compiled book."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from bookc.compiler.board.analysis.survey import Survey
from bookc.compiler.board.checks import board_checks, without_echoes
from bookc.compiler.board.default_answers import with_plain_answers
from bookc.compiler.board.dialect import dialect_of
from bookc.compiler.board.expand.expansion import expand
from bookc.compiler.board.expand.turn_order import kind_reported_by
from bookc.compiler.board.game_compiler import compiler_for
from bookc.compiler.board.named_rules.expansion import Expanded, expand_uses
from bookc.compiler.board.typecheck.lower import lower_board
from bookc.compiler.checks import allow, links, pitfalls, variables
from bookc.compiler.lowering.lower import Lowered
from bookc.compiler.proof.explain import codes
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic, Label, Location
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.vocabulary.chains import is_mid_test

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
    uses = expand_uses([files, *packs], dialect_of(rules))
    own, *of_packs = uses.units
    draft, walkthroughs, problems = lower_board(rules, game.builtins, own, of_packs, damaged or bool(uses.problems))
    if uses.problems or problems or damaged:
        return Lowered(
            m.Book(draft.title, rules, "", (), (), (), ()), walkthroughs, uses.problems + problems, origins=uses.origins
        )
    book, walkthroughs, demands, problems = expand(draft, game.frame, walkthroughs)
    allowed = [each for file in chain(files, *packs) for each in allow.allowances(file.name, file.nodes)]
    in_rules = _allowed_in_rules(uses)
    survey = Survey(draft, lambda finding: finding not in allow.apply(allowed + in_rules, [finding], ()))
    walkthroughs = with_plain_answers(survey, book, walkthroughs)
    best_figure = game.best_figure(survey) if game.best_figure else None
    findings = (*draft.near_misses, *board_checks(survey, best_figure, game.checks), *_unused_rules(uses))
    return Lowered(book, walkthroughs, problems, demands, frozenset(draft.mentioned), findings, uses.origins, in_rules)


def _allowed_in_rules(uses: Expanded) -> list[allow.Allowance]:
    """An `allow` in a rule covers the whole of each use, whether or not that one needs it."""
    allowed = (each for file in chain(*uses.units) for each in allow.allowances(file.name, file.nodes))
    return [
        each._replace(lines=range(each.at.line, each.at.line + 1), may_be_idle=True)
        for each in (allowed if uses.uses else ())
        if uses.origins.line_at(each.at)
    ]


def _unused_rules(uses: Expanded) -> Iterator[Diagnostic]:
    used = {use.rule.at for use in uses.uses if not use.rule.is_standard}
    for rule in uses.declared:
        if rule.at not in used:
            help = f"Its lines are checked only where it is used. Write `{rule.shown}`, or remove it."
            yield variables.UNUSED_NAME.at(rule.at, f"the rule `{rule.name}` is never used", help=help)


def for_the_writer(book: m.Book, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Drops what concerns only the compiler's own statements, and puts the rest on the lines they were made for."""
    game = compiler_for(book.rules)
    # Every map page must have an `on threat`, even one that is never safe.
    offers = (offer for page in book.pages for offer in page.actions if offer.event)
    required = {Location(*offer.at) for offer in offers if offer.event and offer.event.row == v.events.THREAT}
    mid_test = _mid_test_lines(book)
    diagnostics = [each for each in diagnostics if each.code != codes.DEAD_BRANCH.name or each.at[:2] not in mid_test]
    kept: dict[object, Diagnostic] = {}
    for diagnostic in (game.reworded(book, each) for each in without_echoes(diagnostics)):
        if diagnostic.code not in _OF_THE_WRITERS_OWN or (diagnostic.at.end and diagnostic.at not in required):
            kept.setdefault((diagnostic.code, diagnostic.at, diagnostic.message), diagnostic)
    return [replace(each, at=shown(each.at), related=tuple(map(shown_label, each.related))) for each in kept.values()]


def _mid_test_lines(book: m.Book) -> set[tuple[str, int]]:
    """The proof sees these only between bodies, and they also run while one has a flag set for its test."""
    lines = set[tuple[str, int]]()
    for offer in (offer for page in book.pages for offer in page.actions if offer.event):
        assert offer.event is not None
        if is_mid_test(kind_reported_by(offer), offer.event.row is v.directions.BEFORE):
            arms = (arm for statement in tree.statements(offer.body) for arm in tree.arms(statement))
            lines.update(each.at[:2] for each in (offer, *tree.statements(offer.body), *arms))
    return lines


def shown(at: Location) -> Location:
    return at if at.end else at._replace(end=at.column + 1)


def shown_label(label: Label) -> Label:
    return label._replace(at=shown(label.at))
