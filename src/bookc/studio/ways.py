"""Finds a way to an entry, as `bookc why` does, in a process of its own so that play goes on meanwhile."""

import pickle
import sys

from bookc.dsl.diagnostic import Diagnostic
from bookc.project import Project
from bookc.proving import run_module
from bookc.runtime.errors import BookcError
from bookc.runtime.model.lookup import find_entry


async def find_way(project: Project, entry: str, effort: int) -> tuple[str, ...]:
    """The lines of a walkthrough. Raises BookcError, which says why there is none."""
    status, answer = await run_module(__name__, (project, entry, effort))
    if status:
        raise BookcError(f"the search stopped with status {status}; try `bookc why` on `{entry}`")
    way: tuple[str, ...] | str = pickle.loads(answer)
    if isinstance(way, str):
        raise BookcError(way)
    return way


def way_or_reason(project: Project, name: str, effort: int) -> tuple[str, ...] | str:
    from bookc.compiler.confirm.why import game_or_reason
    from bookc.compiler.proof.budget import Budget
    from bookc.compiler.proof.explain.verdicts import way_to

    report = project.check()
    assert report.book is not None
    book, entry = report.book, find_entry(report.book, name)
    way = way_to(book, entry, Budget(effort))
    if isinstance(way, Diagnostic):
        return f"no playthrough reads `{entry.id}`: {way.message}"
    if book.board:
        way = game_or_reason(book, entry, report.walkthroughs, effort)
    if way is None:
        return f"the search ran out of budget before deciding `{entry.id}`; `--effort` gives it more"
    return way.message if isinstance(way, Diagnostic) else way


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(way_or_reason(*pickle.load(sys.stdin.buffer))))
