"""Finds where a paragraph that was read out is written. Events carry only its words."""

from collections.abc import Iterable

from bookc.runtime.errors import BookcError
from bookc.runtime.model import book as m
from bookc.studio.builds import Build, Json


def place_of(build: Build, text: str, page: str) -> Json:
    """If several could read so, it is the one on `page`."""
    wanted = _packed(text)
    fitting = [
        (statement, holder)
        for statement, holder in build.statements
        if isinstance(statement, m.Prose) and len(wanted) in _ends(statement.parts, wanted, {0})
    ]
    if not fitting:
        raise BookcError("the book no longer has that paragraph")
    best, _ = min(fitting, key=lambda fit: (_is_all_blanks(fit[0]), fit[1] != page))
    return build.place(best.at)


def _packed(text: str) -> str:
    return "".join(text.split())


def _is_all_blanks(prose: m.Prose) -> bool:
    """Such a paragraph fits any text."""
    return all(isinstance(part, m.Show) or (isinstance(part, str) and part.isspace()) for part in prose.parts)


def _ends(parts: Iterable[m.Part], text: str, starts: set[int]) -> set[int]:
    """Each place in the text that the parts could reach, from any of the starts."""
    for part in parts:
        if not starts:
            break
        if isinstance(part, str):
            piece = _packed(part)
            starts = {start + len(piece) for start in starts if text.startswith(piece, start)}
        elif isinstance(part, m.Styled):
            starts = _ends(part.parts, text, starts)
        elif isinstance(part, m.Either):
            otherwise = part.otherwise.parts if part.otherwise else ()
            starts = _ends(part.then.parts, text, starts) | _ends(otherwise, text, starts)
        else:
            starts = set(range(min(starts) + 1, len(text) + 1))
    return starts
