"""Puts each `when` block of a `use` where its rule says `outcome`."""

from collections.abc import Iterator, Mapping, Sequence

from bookc.compiler.board.named_rules.rules import NamedRule
from bookc.compiler.lowering.symbols import UNKNOWN_NAME
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.wording import names
from bookc.runtime import vocabulary as v
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.rows import ROWS


class Outcomes:
    def __init__(self, blocks: Mapping[str, s.Node]) -> None:
        self._blocks = blocks
        self._met: dict[str, s.Node] = {}
        self._repeated: list[s.Node] = []

    def spliced(self, nodes: Sequence[s.Node]) -> list[s.Node]:
        """A trigger or an `if` that held only an outcome which the `use` leaves out is dropped."""
        result: list[s.Node] = []
        for node, following in zip(nodes, (*nodes[1:], None), strict=False):
            if isinstance(node.head, s.Phrase) and node.head.row == v.declarations.OUTCOME.id:
                key = fold(node.head.get("name").text)
                if self._met.setdefault(key, node) is not node:
                    self._repeated.append(node)
                elif key in self._blocks:
                    result += self._blocks[key].children
                continue
            children = self.spliced(node.children)
            if children or not node.children or not _is_idle_when_empty(node, following):
                result.append(node._replace(children=tuple(children)))
        return result

    def faults(self, file: str, rule: NamedRule) -> Iterator[Diagnostic]:
        for node in self._repeated:
            help = "Put it in an entry of the rule's own, and `read` that from both places."
            yield SYNTAX.at((file, node.line, *node.span), "this rule already has that outcome", help=help)
        for key, when in self._blocks.items():
            assert isinstance(when.head, s.Phrase)
            name: s.Word = when.head.get("name")
            if key not in self._met:
                help = f"Write {names(self._met, 'or')}." if self._met else "It has none."
                message = f"the rule `{rule.name}` has no outcome `{name.text}`"
                yield UNKNOWN_NAME.at((file, when.line, *name.span), message, help=help)


def _is_idle_when_empty(node: s.Node, following: s.Node | None) -> bool:
    if isinstance(node.head, s.Phrase):
        row = ROWS[node.head.row]
        is_an_action = row.kind == "trigger" and node.head.get("event").row == v.events.ACTION.id
        return row in (v.effects.PICK, v.effects.EACH) or (row.kind == "trigger" and not is_an_action)
    return isinstance(node.head, s.If | s.Else) and not (following and isinstance(following.head, s.Else))
