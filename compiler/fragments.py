"""Reads a little of a source without compiling it: a walkthrough that stands apart, or a header's title."""

from collections.abc import Iterator

from bookc.compiler.board.dialect import dialect_of, rules_of
from bookc.compiler.lowering.expressions import Expressions
from bookc.compiler.lowering.statements import having
from bookc.compiler.lowering.symbols import Scope, Symbols
from bookc.compiler.lowering.walkthroughs import lower_steps
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.parser import parse
from bookc.dsl.parsing.outline import sections_of
from bookc.dsl.source import Source
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.registry import GAMES
from bookc.runtime.text import bare, fold
from bookc.runtime.walkthroughs.script_steps import Given, ScriptedMove, Step, Walkthrough


def moves_in(source: Source, book: m.Book) -> tuple[list[ScriptedMove | Given], list[Diagnostic]]:
    """The story's moves alone, of `script_in`."""
    script, problems = script_in(source, book)
    return [step for step in script.steps if isinstance(step, ScriptedMove | Given)], problems


def script_in(source: Source, book: m.Book) -> tuple[Walkthrough, list[Diagnostic]]:
    """The file's last walkthrough, or the whole file if it is only moves, as a witness is. It leaves out `expect`."""
    return next(scripts_in(source, book))


def scripts_in(source: Source, book: m.Book) -> Iterator[tuple[Walkthrough, list[Diagnostic]]]:
    """As `script_in`, and then each earlier one."""
    dialect = None if book.rules == "story" else dialect_of(book.rules)
    file, problems = parse(source, "top", dialect)
    bodies = [(head.title.text, node.children) for node, head in having(file.nodes, s.Walkthrough)]
    if not bodies:
        file, problems = parse(source, "walkthrough", dialect)
        bodies = [("", file.nodes)]
    for title, nodes in reversed(bodies):
        symbols, steps = Symbols(), list[Step]()
        # Reversed, so that the book's own name beats a pack's.
        symbols.top.variables = {fold(bare(variable.id)): variable for variable in reversed(book.variables)}
        scope = Scope(symbols, source.name, symbols.top)
        for node in nodes:
            if isinstance(node.head, s.Phrase) and node.head.row == v.moves.GIVEN.id:
                steps += _given(scope, node, node.head.get("condition"))
            elif isinstance(node.head, s.Move | s.Phrase):
                steps += lower_steps(scope, [node])
        at = steps[0].at if steps else m.Place(source.name, 1, 1, 1)
        yield Walkthrough(title, tuple(steps), at), [*problems, *symbols.diagnostics]


def _given(scope: Scope, node: s.Node, condition: s.Expression) -> list[Given]:
    if _holds_a_phrase(condition):
        scope.mismatch(node.line, node.span, "here `given` can name only variables, as in `players is 2`")
        return []
    return [Given(Expressions(scope, node.line).condition(condition), scope.place(node.line, node.span))]


def _holds_a_phrase(part: object) -> bool:
    return isinstance(part, s.Phrase) or (isinstance(part, tuple) and any(map(_holds_a_phrase, part)))


def _is_header(text: str) -> bool:
    return Source("", text).has_header or Source("", text).is_pack_header


def title_in(source: Source) -> str | None:
    """A book's title, or for a pack the title of the book that it is `for`."""
    # Only in the first section can the header be below the opening line, as comments may come before it.
    sections = sections_of(source.text)
    openings = [sections[0], *(section.partition("\n")[0] for section in sections[1:])]
    headers = [section for section, opening in zip(sections, openings, strict=True) if _is_header(opening)]
    # A pack's header reads the same in every game.
    rules = rules_of([source]) or (next(iter(GAMES)) if source.is_pack_header else None)
    file, _ = parse(Source(source.name, "\n".join(headers)), "top", dialect_of(rules) if rules else None)
    for _, header in having(file.nodes, s.Header):
        return header.title.text
    packs = (node for node, phrase in having(file.nodes, s.Phrase) if phrase.row == v.declarations.PACK.id)
    lines = (phrase for pack in packs for _, phrase in having(pack.children, s.Phrase))
    return next((phrase.get("book").text for phrase in lines if phrase.row == v.properties.FOR.id), None)
