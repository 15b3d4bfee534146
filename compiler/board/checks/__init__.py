"""Checks on a board book that need no proof. Each code is documented beside its check."""

from collections.abc import Iterator

from bookc.compiler.board.draft import Draft
from bookc.dsl.diagnostic import Diagnostic


def board_checks(draft: Draft) -> Iterator[Diagnostic]:
    yield from ()
