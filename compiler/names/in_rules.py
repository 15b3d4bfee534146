"""Moves the names in the lines that a `use` stands for to where the writer typed them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from bookc.compiler.board.named_rules.expansion import Expanded
from bookc.compiler.lowering.mentions import Mention, Symbol
from bookc.dsl.diagnostic import Location
from bookc.dsl.document import Outline
from bookc.runtime.model import book as m
from bookc.runtime.text import fold


def as_typed(mentions: Sequence[Mention], uses: Expanded, outlines: Mapping[str, Outline]) -> list[Mention]:
    """A word of a rule means whatever it does in any use. A rule's own variables have other names, and are left out."""
    plain, merged = list[Mention](), dict[Location, Mention]()
    for mention in chain(mentions, _of_the_rules(uses)):
        if not uses.origins.line_at(place := Location(*mention.at)):
            plain.append(mention)
        elif (at := uses.origins.as_typed(place)) and _is_spelt(outlines[at.file], at, mention.text):
            first = merged.get(at, mention)
            meanings = tuple(dict.fromkeys((*first.meanings, *mention.meanings)))
            merged[at] = first._replace(at=m.Place(*at), meanings=meanings, declares=first.declares or mention.declares)
    return [*plain, *merged.values()]


def _is_spelt(outline: Outline, at: Location, name: str) -> bool:
    return fold(outline.text_of(at.line)[at.column - 1 : at.end - 1]) == fold(name)


def _of_the_rules(uses: Expanded) -> Iterator[Mention]:
    symbols = {rule.at: Symbol("rule", fold(rule.name), serial) for serial, rule in enumerate(uses.declared)}
    for rule in uses.declared:
        yield Mention(m.Place(*rule.at), rule.name, (symbols[rule.at],), "rule")
    for rule, at in uses.uses:
        if not rule.is_standard:
            yield Mention(m.Place(*at), rule.name, (symbols[rule.at],))
