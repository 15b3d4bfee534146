"""Replaces each `use` in a book and its packs with the lines of its rule."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, takewhile
from typing import NamedTuple

from bookc.compiler.board.named_rules.instances import Instance, is_the_start
from bookc.compiler.board.named_rules.origins import Origins
from bookc.compiler.board.named_rules.outcomes import Outcomes
from bookc.compiler.board.named_rules.rules import NamedRule, rules_in, standard_rules
from bookc.compiler.board.named_rules.sentences import lexemes_of
from bookc.compiler.lowering.symbols import TYPE_MISMATCH, UNKNOWN_NAME
from bookc.dsl import limits
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic, Location, label
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.parsing.block_rules import BLOCKS
from bookc.dsl.patterns import Dialect
from bookc.dsl.wording import names, nearest
from bookc.runtime import vocabulary as v
from bookc.runtime.model.row import Row
from bookc.runtime.text import fold

MOST_CHARACTERS = 2_000_000
"""Of all the lines that a book's uses stand for."""
_NAMED_APART = (v.declarations.USE, v.declarations.RULE, v.declarations.EXTEND)
_VARIABLES = (s.Flag, s.Counter, s.State)


class Use(NamedTuple):
    rule: NamedRule
    at: Location
    """Of the rule's name."""


@dataclass
class Expanded:
    units: list[list[s.File]] = field(default_factory=list)
    """The book and then each pack, with no `rule` or `use` left."""
    origins: Origins = field(default_factory=Origins)
    problems: list[Diagnostic] = field(default_factory=list)
    declared: list[NamedRule] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    visible: list[Mapping[str, NamedRule]] = field(default_factory=list)
    """For each unit."""


def expand_uses(units: Sequence[Sequence[s.File]], dialect: Dialect) -> Expanded:
    expanded = Expanded()
    of_the_book: Mapping[str, NamedRule] = standard_rules(dialect)
    for index, unit in enumerate(units):
        own = rules_in(unit, expanded.problems)
        expanded.declared += own.values()
        expanded.visible.append({**of_the_book, **own})
        of_the_book = expanded.visible[0]
        seen = [node for file in chain(units[0] if index else (), unit) for node in file.nodes]
        expander = _Expander(expanded, dialect, seen)
        expanded.units.append([file._replace(nodes=expander.top_level(file)) for file in unit])
    return expanded


def _is(node: s.Node, row: Row) -> bool:
    return isinstance(node.head, s.Phrase) and node.head.row == row.id


def _name(node: s.Node) -> s.Word | None:
    """What the line declares or names."""
    name = (
        node.head.get("name") or node.head.get("page")
        if isinstance(node.head, s.Phrase)
        else getattr(node.head, "name", None)
    )
    return name if isinstance(name, s.Word) else None


def _is_named_apart(node: s.Node) -> bool:
    """From variables, cards and spaces."""
    return isinstance(node.head, s.Page | s.Entry) or any(_is(node, row) for row in _NAMED_APART)


def _key(node: s.Node) -> str:
    return fold(name.text) if (name := _name(node)) else ""


class _Holder(NamedTuple):
    """The page, the card or the file whose variables and entries a `use` adds to."""

    node: s.Node | None
    declared: list[s.Node]


class _Expander:
    """For the book, or one pack."""

    def __init__(self, expanded: Expanded, dialect: Dialect, top: Sequence[s.Node]) -> None:
        self.expanded, self.dialect, self.top, self.rules = expanded, dialect, top, expanded.visible[-1]
        self.file, self.size = "", 0
        self._own_names: set[tuple[str, str]] = set()

    def top_level(self, file: s.File) -> tuple[s.Node, ...]:
        self.file, holder = file.name, _Holder(None, [])
        nodes = self._block(file.nodes, "top", holder, (), 0)
        return (*nodes, *holder.declared)

    def _report(self, node: s.Node, message: str, help: str = "") -> list[s.Node]:
        self.expanded.problems.append(SYNTAX.at((self.file, node.line, *node.span), message, help=help))
        return _broken(node)

    def _block(
        self, nodes: Sequence[s.Node], context: str, holder: _Holder, within: tuple[NamedRule, ...], depth: int
    ) -> list[s.Node]:
        """`within` are the rules that these lines came from, outermost first."""
        result: list[s.Node] = []
        for node in nodes:
            if _is(node, v.declarations.USE):
                result += self._use(node, context, holder, within, depth)
            elif _is(node, v.declarations.OUTCOME):
                result += self._report(node, "`outcome` can stand only in a rule, as a statement")
            elif _is(node, v.declarations.RULE):
                result += self._report(node, "a rule can't declare another") if within else ()
            elif not node.children or isinstance(node.head, s.Walkthrough):
                result.append(node)
            elif depth >= limits.BLOCK_DEPTH:
                result += self._report(
                    node, f"this is nested more than {limits.BLOCK_DEPTH} levels deep, which is the limit"
                )
            else:
                inner = (
                    self.dialect.patterns[node.head.row].opens
                    if isinstance(node.head, s.Phrase)
                    else BLOCKS.get(type(node.head), "block")
                )
                own = _Holder(node, []) if context == "top" and inner in ("page", "card") else holder
                children = self._block(node.children, inner, own, within, depth + 1)
                children = children if own is holder else _with_declared(children, own.declared)
                result.append(s.Node(*node[:3], tuple(children)))
        return result

    def _use(
        self, node: s.Node, context: str, holder: _Holder, within: tuple[NamedRule, ...], depth: int
    ) -> list[s.Node]:
        assert isinstance(node.head, s.Phrase)
        name, problems = node.head.get("name"), self.expanded.problems
        at, name_at = Location(self.file, node.line, *node.span), Location(self.file, node.line, *name.span)
        # A standard rule means the standard ones, whatever the book has called its own.
        rules = standard_rules(self.dialect) if within and within[-1].is_standard else self.rules
        if (rule := rules.get(fold(name.text))) is None:
            problems.append(
                UNKNOWN_NAME.at(name_at, f"there is no rule `{name.text}`", help=_for_no_rule(node.head, rules))
            )
            return _broken(node)
        self.expanded.uses.append(Use(rule, name_at))
        if rule.sentence is None or self.size > MOST_CHARACTERS:
            return _broken(node)
        if any(rule is outer for outer in within):
            return self._report(
                node, f"the rule `{rule.name}` uses itself", "To repeat something, use `each` or a trigger."
            )
        if (arguments := rule.sentence.arguments(lexemes_of(node.head))) is None:
            related = () if rule.is_standard else (label(rule.at, "the rule is here"),)
            problems.append(
                SYNTAX.at(
                    at, f"this doesn't fit the rule `{rule.name}`", related=related, help=f"Write `{rule.shown}`."
                )
            )
            return _broken(node)
        instance = Instance(rule, at, self.dialect, self.expanded.origins)
        declared, members = instance.trees(
            arguments, context, lambda name: self._title(name, holder), lambda name: self._fresh(name, holder)
        )
        self.size += instance.size
        if self.size > MOST_CHARACTERS:
            return self._report(
                node, f"the book's uses come to more than {MOST_CHARACTERS:,} characters, which is the limit"
            )
        problems += instance.problems
        self._check_home(declared, rule, at, holder)
        blocks = {
            _key(when): when._replace(children=tuple(self._block(when.children, "block", holder, within, depth + 1)))
            for when in self._outcome_blocks(node)
        }
        outcomes = Outcomes(blocks)
        declared, members = outcomes.spliced(declared), outcomes.spliced(members)
        problems += () if instance.problems else outcomes.faults(self.file, rule)
        holder.declared.extend(self._block(declared, "page", holder, (*within, rule), 1))
        return self._block(members, context, holder, (*within, rule), depth)

    def _outcome_blocks(self, use: s.Node) -> Iterator[s.Node]:
        said = set()
        for child in use.children:
            if not _is(child, v.declarations.WHEN):
                if not isinstance(child.head, s.Allow | s.Broken):
                    self._report(child, "only `when` and an outcome of the rule can stand under a `use`")
            elif _key(child) in said:
                self._report(
                    child, f"this `use` already says what happens `when {_key(child)}`", "Keep one of the two."
                )
            else:
                said.add(_key(child))
                yield child

    def _check_home(self, declared: Sequence[s.Node], rule: NamedRule, at: Location, holder: _Holder) -> None:
        on_a_page = holder.node and (isinstance(holder.node.head, s.Page) or _is(holder.node, v.declarations.EXTEND))
        entries = [node for node in declared if isinstance(node.head, s.Entry)]
        starts = any(map(is_the_start, entries))
        if (starts and not (holder.node and isinstance(holder.node.head, s.Page))) or (
            entries and holder.node and not on_a_page
        ):
            why = "adds to a page's `entry start`" if starts else "has an entry"
            self.expanded.problems.append(
                TYPE_MISMATCH.at(at, f"`{rule.name}` {why}, so it can be used only under a page")
            )

    def _named(self, holder: _Holder) -> Iterator[s.Node]:
        """The lines that may declare a name for a `use` here, nearest first."""
        members = holder.node.children if holder.node else ()
        maps = (node.children for node in members if _is(node, v.properties.MAP))
        return chain(members, holder.declared, *maps, self.top)

    def _title(self, name: str, holder: _Holder) -> str | None:
        for node in self._named(holder):
            if _key(node) == fold(name) and not _is_named_apart(node):
                if isinstance(node.head, _VARIABLES):
                    return None
                title = node.head.get("title") if isinstance(node.head, s.Phrase) else getattr(node.head, "title", None)
                return title.text if title else name.replace("_", " ")
        return name.replace("_", " ")

    def _fresh(self, name: str, holder: _Holder) -> str:
        """The same for as long as the uses of one page or card keep their order, so that saves go on fitting."""
        home = holder.node and _name(holder.node)
        taken, owner = set(map(_key, self._named(holder))), fold(home.text) if home else ""
        spellings = chain([name], (f"{name}_{number}" for number in count(2)))
        fresh = next(
            each for each in spellings if fold(each) not in taken and (owner, fold(each)) not in self._own_names
        )
        self._own_names.add((owner, fold(fresh)))
        return fresh


def _broken(node: s.Node) -> list[s.Node]:
    """What the line might have declared isn't reported as unknown as well."""
    given = lexemes_of(node.head) if isinstance(node.head, s.Phrase) else ()
    return [s.Node(node.line, node.span, s.Broken("", tuple(lexeme.text for lexeme in given)), ())]


def _for_no_rule(use: s.Phrase, rules: Mapping[str, NamedRule]) -> str:
    if meant := nearest(use.get("name").text, rules):
        return f"Did you mean `{meant}`?"
    return (
        "If this is prose, begin it with `>`."
        if use.text[0].isupper()
        else f"There are {names(sorted(rules), 'and', 12)}."
    )


def _with_declared(children: list[s.Node], declared: Sequence[s.Node]) -> list[s.Node]:
    """A rule's `entry start` goes into the page's, after its opening prose."""
    setup = [statement for node in declared if is_the_start(node) for statement in node.children]
    for index, child in enumerate(children):
        if is_the_start(child) and setup:
            prose = list(takewhile(lambda node: isinstance(node.head, s.Paragraph), child.children))
            children[index] = child._replace(children=(*prose, *setup, *child.children[len(prose) :]))
    return [*children, *(node for node in declared if not is_the_start(node))]
