"""Gathers the named rules that a book declares, and the standard ones."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from bookc.compiler.board.named_rules.filling import blanks_in
from bookc.compiler.board.named_rules.sentences import Sentence, sentence_of
from bookc.compiler.lowering.statements import having
from bookc.compiler.lowering.symbols import DUPLICATE_NAME, UNKNOWN_NAME
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic, Location, label
from bookc.dsl.mistake import SYNTAX, Mistake
from bookc.dsl.parser import parse
from bookc.dsl.parsing.tokens import Lexeme
from bookc.dsl.patterns import Dialect
from bookc.dsl.source import from_text
from bookc.dsl.wording import nearest
from bookc.runtime import vocabulary as v
from bookc.runtime.text import fold

_STANDARD = "standard.book"


class NamedRule(NamedTuple):
    name: str
    file: str
    node: s.Node
    sentence: Sentence | None
    """None if the rule has a mistake, which is already reported."""
    is_standard: bool = False

    @property
    def at(self) -> Location:
        assert isinstance(self.node.head, s.Phrase)
        return Location(self.file, self.node.line, *self.node.head.get("name").span)

    @property
    def shown(self) -> str:
        return self.sentence.shown(self.name) if self.sentence else f"use {self.name}"

    def source_lines(self) -> list[str]:
        """Of a standard rule, with the comment above it."""
        return standard_source().split("\n")[self.node.line - 2 : self.node.last_line]

    def defaults(self, lexeme: Lexeme) -> bool:
        """Whether this is a word of its own first line, and so not one of a `use`."""
        parts = self.sentence.parts if self.sentence else ()
        return any(lexeme is each for part in parts for each in part.default or ())


def standard_source() -> str:
    return files(__package__).joinpath(_STANDARD).read_text(encoding="utf-8")


@cache
def standard_rules(dialect: Dialect) -> dict[str, NamedRule]:
    file, problems = parse(from_text(_STANDARD, standard_source()), "top", dialect)
    rules = rules_in([file], problems)
    assert not problems, problems
    return {key: rule._replace(is_standard=True) for key, rule in rules.items()}


def rules_in(unit: Sequence[s.File], problems: list[Diagnostic]) -> dict[str, NamedRule]:
    rules: dict[str, NamedRule] = {}
    for file in unit:
        for node, header in having(file.nodes, s.Phrase):
            if header.row != v.declarations.RULE.id:
                continue
            rule = _rule(file.name, node, header, problems)
            if (first := rules.setdefault(fold(rule.name), rule)) is not rule:
                related = (label(first.at, "first declared here"),)
                problems.append(DUPLICATE_NAME.at(rule.at, f"there is already a rule `{rule.name}`", related=related))
    return rules


def lines_of(nodes: Sequence[s.Node]) -> Iterator[tuple[s.Node, s.Template]]:
    for node, template in having(nodes, s.Template):
        yield node, template
        yield from lines_of(node.children)


def _rule(file: str, node: s.Node, header: s.Phrase, problems: list[Diagnostic]) -> NamedRule:
    name: str = header.get("name").text
    try:
        sentence = sentence_of(header)
    except Mistake as mistake:
        problems.append(mistake.on(file, node.line))
        return NamedRule(name, file, node, None)
    faults = list(_faults(file, node, sentence))
    problems += faults
    return NamedRule(name, file, node, None if faults else sentence)


def _faults(file: str, node: s.Node, sentence: Sentence) -> Iterator[Diagnostic]:
    if not node.children:
        yield SYNTAX.at((file, node.line, *node.span), "this rule has nothing in it", help="Indent its lines under it.")
        return
    blanks, used, is_sound = {fold(part.blank.text): part.blank for part in sentence.parts}, set(), True
    for line, template in lines_of(node.children):
        for blank in blanks_in(template.text):
            used.add(fold(blank.name))
            if fold(blank.name) not in blanks and (blank.setting == "command" or blank.part):
                meant, is_sound = nearest(blank.name, blanks), False
                help = f"Did you mean `{{{meant}}}`?" if meant else "Add it to the rule's first line."
                at = (file, line.line, line.span[0] + blank.start, line.span[0] + blank.end)
                yield UNKNOWN_NAME.at(at, f"this rule has no blank `{blank.name}`", help=help)
    for key, word in blanks.items() if is_sound else ():
        if key not in used:
            help = f"Write `{{{word.text}}}`, with its braces, where it belongs."
            yield SYNTAX.at(
                (file, node.line, *word.span), f"no line of this rule has the blank `{word.text}`", help=help
            )
