"""`allow CODE "Reason"`: silences a code in the block that it stands in."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from bookc.compiler.lowering.symbols import UNKNOWN_NAME
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Code, Diagnostic, Location
from bookc.dsl.wording import nearest
from bookc.runtime.text import fold

UNUSED_ALLOW = Code(
    "unused-allow",
    "warning",
    meaning="""
        This `allow` silences nothing, so it would hide a new mistake that nobody has judged. Errors of
        syntax, names and types can't be allowed at all.
    """,
    example="""
        page hall
          entry start
            allow unreachable-entry "Not linked yet"
            end win
    """,
    fix="Remove it, or move it into the block that the diagnostic stands in.",
)


class _Block(NamedTuple):
    code: str
    file: str
    lines: range | None


class Allowance(NamedTuple):
    code: str
    at: Location
    lines: range | None
    """The block, with its first line; None for the whole book."""
    may_be_idle: bool = False

    @property
    def block(self) -> _Block:
        return _Block(self.code, self.at.file if self.lines else "", self.lines)


def allowances(file: str, nodes: Sequence[s.Node], block: s.Node | None = None) -> Iterator[Allowance]:
    for node in nodes:
        if type(node.head) is s.Allow:
            lines = (
                None if block is None or isinstance(block.head, s.Header) else range(block.line, block.last_line + 1)
            )
            yield Allowance(fold(node.head.code.text), Location(file, node.line, *node.head.code.span), lines)
        elif node.children:
            yield from allowances(file, node.children, node)


def unknown_codes(allowed: Sequence[Allowance], codes: Mapping[str, Code]) -> Iterator[Diagnostic]:
    for allowance in allowed:
        if allowance.code not in codes:
            meant = nearest(allowance.code, codes)
            help = f"Did you mean `{meant}`?" if meant else "`bookc explain` lists the codes."
            yield UNKNOWN_NAME.at(allowance.at, f"there is no diagnostic called `{allowance.code}`", help=help)


def apply(allowed: Sequence[Allowance], diagnostics: list[Diagnostic], unchecked: Collection[str]) -> list[Diagnostic]:
    """What is left to report. An allowance of an `unchecked` code may be needed by a fuller check."""
    # Keyed by code and block, so that the work doesn't grow with allowances times diagnostics.
    blocks = {allowance.block for allowance in allowed}
    by_line: dict[tuple[str, str, int], list[_Block]] = defaultdict(list)
    for block in blocks:
        for line in block.lines or ():
            by_line[block.code, block.file, line].append(block)
    used: set[_Block] = set()

    def holding(code: str, at: Location) -> list[_Block]:
        return [*by_line.get((code, at.file, at.line), ()), *blocks & {_Block(code, "", None)}]

    def silenced(diagnostic: Diagnostic) -> bool:
        used.update(block for at in (diagnostic.at, *diagnostic.covers) for block in holding(diagnostic.code, at))
        return bool(holding(diagnostic.code, diagnostic.at))

    kept = [diagnostic for diagnostic in diagnostics if not silenced(diagnostic)]
    idle = [
        UNUSED_ALLOW.at(allowance.at, f"there is no `{allowance.code}` here to allow", help=UNUSED_ALLOW.fix)
        for allowance in allowed
        if not allowance.may_be_idle
        and allowance.block not in used
        and allowance.code not in (*unchecked, UNUSED_ALLOW.name)
    ]
    return kept + [diagnostic for diagnostic in idle if not silenced(diagnostic)]
