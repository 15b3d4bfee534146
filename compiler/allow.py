"""`allow CODE "Reason"`: silences a code in the block that it stands in."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from bookc.compiler.symbols import UNKNOWN_NAME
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


class Allowance(NamedTuple):
    code: str
    at: Location
    lines: range | None
    """The block, with its first line; None for the whole book."""

    def holds(self, at: Location) -> bool:
        return self.lines is None or (at.file == self.at.file and at.line in self.lines)


def allowances(file: str, nodes: Sequence[s.Node], block: s.Node | None = None) -> Iterator[Allowance]:
    for node in nodes:
        if isinstance(node.head, s.Allow):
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
    by_code = defaultdict(list)
    for allowance in allowed:
        by_code[allowance.code].append(allowance)
    used: set[Allowance] = set()

    def silenced(diagnostic: Diagnostic) -> bool:
        candidates = by_code[diagnostic.code]
        used.update(a for a in candidates if any(map(a.holds, (diagnostic.at, *diagnostic.covers))))
        return any(allowance.holds(diagnostic.at) for allowance in candidates)

    kept = [diagnostic for diagnostic in diagnostics if not silenced(diagnostic)]
    idle = [
        UNUSED_ALLOW.at(allowance.at, f"there is no `{allowance.code}` here to allow", help=UNUSED_ALLOW.fix)
        for allowance in allowed
        if allowance not in used and allowance.code not in (*unchecked, UNUSED_ALLOW.name)
    ]
    return kept + [diagnostic for diagnostic in idle if not silenced(diagnostic)]
