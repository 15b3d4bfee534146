"""Renames a name wherever it is used, or says why it can't be."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from bookc.compiler.catalog import CODES
from bookc.compiler.names.visible import words_of_the_rules
from bookc.dsl import syntax as s
from bookc.dsl.parsing.grammar import RESERVED
from bookc.dsl.parsing.tokens import is_name_character
from bookc.dsl.source import Source
from bookc.dsl.syntax import Span
from bookc.lsp import workspace
from bookc.lsp.names import former_names
from bookc.lsp.names.index import Name, Names
from bookc.lsp.names.playback import Played
from bookc.lsp.rename.recorded_games import respelt
from bookc.runtime.errors import BookcError
from bookc.runtime.text import fold

_DASHES = tuple("-−–－")
_MAY_BE_NUMBERS = ("page", "entry", "value")


class Refused(BookcError):
    """The name stays as it is."""


class Edit(NamedTuple):
    line: int
    span: Span
    """One that ends past the line's end takes the line break too."""
    text: str


def renamable(names: Names, name: Name | None) -> Name:
    """The declaration that renaming `name` would change. Raises Refused."""
    if name is None:
        raise Refused("There is no name here to rename.")
    meanings, text = names.meanings(name), name.text
    if len(meanings) > 1:
        raise _unclear(name, names)
    if not meanings:
        whose = "is a word of the rules" if name.is_builtin else "isn't declared"
        raise Refused(f"`{text}` {whose}, so it can't be renamed.")
    (declared,) = meanings
    if name.mention.is_former or name.key != declared.key:
        raise Refused(f"`{text}` is a former name of `{declared.text}`, and saves know it by that.")
    if declared.kind == "letter":
        raise Refused("This is a letter of the grid. To rename its space, go to the name on the `space` line.")
    if declared.kind == "entry" and declared.key == "start" and declared.owner:
        raise Refused("A page opens at the entry called `start`, so it keeps that name.")
    return declared


def rename(names: Names, name: Name | None, new: str) -> dict[Path, list[Edit]]:
    """Raises Refused."""
    declared, new = renamable(names, name), unicodedata.normalize("NFC", new.strip())
    _check_spelling(names, declared, new)
    sources = {file.path: file.source for project in names.family for file in workspace.own_files(project)}
    lines = {path: source.text.split("\n") for path, source in sources.items()}
    _check_readable(names, declared, lines)
    edits: dict[Path, list[Edit]] = defaultdict(list)
    for use in names.uses(declared):
        if len(names.meanings(use)) > 1:
            raise _unclear(use, names)
        edits[use.path].append(_edit(names, use, lines[use.path][use.line - 1], new))

    def edited() -> Names:
        changed = {path: Source(sources[path].name, _applied(lines[path], edits[path])) for path in edits}
        return Names([workspace.with_sources(project, changed) for project in names.family], names.checkers)

    # Played first, while the checker still holds the text as it is.
    before = {unit: names.played(unit) for unit in {names.files[path].unit for path in edits}}
    _check_same_meanings(names, after := edited(), declared.key, new)
    for path, removal in _lines_undone(names, declared, new, lines):
        edits[path] = [*(edit for edit in edits[path] if edit.line != removal.line), removal]
        after = edited()
    if recorded := list(_in_recorded_games(after, declared.text, new)):
        taken = {(path, edit.line) for path, own in edits.items() for edit in own}
        for path, edit in recorded:
            if (path, edit.line) not in taken:
                edits[path].append(edit)
        after = edited()
    for unit in sorted({names.files[path].unit for path in edits}):
        _check_compiles_and_plays(before.get(unit) or names.played(unit), after.played(unit), new)
    return {path: sorted(own) for path, own in edits.items()}


def _in_recorded_games(after: Names, old: str, new: str) -> Iterator[tuple[Path, Edit]]:
    for unit, project in enumerate(after.family if after.rules else ()):
        report = after.played(unit).report
        for script in report.walkthroughs:
            if report.book and script.by_the_rules and project.concerns(script.at):
                for at, text in respelt(script, report.book, old, new):
                    yield Path(project.locate(at).file), Edit(at.line, (at[2], at[3]), text)


def _lines_undone(names: Names, declared: Name, new: str, lines: dict[Path, list[str]]) -> Iterator[tuple[Path, Edit]]:
    """Going back to a former name removes the `renamed` line that gave it up, though not a comment on that line."""
    full = former_names.full_name(declared)
    at = full and former_names.given_up_at(names, full._replace(words=(*full.words[:-1], new)))
    for old in names.former_names(declared):
        if (old.path, old.line) == at:
            text = lines[old.path][old.line - 1]
            comment = text[names.on_line(old.path, old.line)[-1].span[1] - 1 :].lstrip()
            yield old.path, Edit(old.line, (1, len(text) + 1 - len(comment) if comment else len(text) + 2), "")


def _where(name: Name) -> str:
    return f"{name.path.name}:{name.line}"


def _unclear(move: Name, names: Names) -> Refused:
    if any(isinstance(node.head, s.Template) for node in names.nodes_at(move.path, move.line)):
        return Refused(f"The rule at {_where(move)} names more than one `{move.text}`. Make that name a blank first.")
    return Refused(
        f"There is more than one `{move.text}`, and playing doesn't tell which the walkthrough at "
        f"{_where(move)} means. Make `bookc test` pass, or change that line, and try again."
    )


def _check_spelling(names: Names, declared: Name, new: str) -> None:
    if not new or not all(map(is_name_character, new)):
        raise Refused(f"`{new}` can't be a name: a name is made of letters, digits and `_`.")
    if new.isdecimal() and declared.kind not in _MAY_BE_NUMBERS:
        raise Refused("Only a page, an entry or a state's value can have a number for a name.")
    if fold(new) in RESERVED:
        raise Refused(f"`{new}` is a reserved word.")
    can_hide_the_rules = declared.symbol.kind in ("variable", "card", "tag") and fold(new) != declared.key
    if can_hide_the_rules and fold(new) in words_of_the_rules(names.scope(declared.path)):
        raise Refused(f"`{new}` is a word of these rules already.")


def _check_readable(names: Names, declared: Name, lines: dict[Path, list[str]]) -> None:
    """A use in a line with a syntax error would be missed."""
    word = re.compile(rf"(?<!\w){re.escape(declared.key)}(?!\w)")
    for project in names.family:
        for file in workspace.own_files(project):
            if file.source.problem:
                raise Refused(f"{file.path.name} can't be read: {file.source.problem.message}.")
    for path, _, outline in names.files.values():
        unread = _unread(names, path) if outline.whole else range(1, len(lines[path]) + 1)
        if line := next((line for line in unread if word.search(fold(lines[path][line - 1]))), None):
            raise Refused(f"{path.name}:{line} may use `{declared.text}`; mend its syntax error first.")
    # After some errors, the compiler looks at no more of a line, or of its block.
    for path, line in sorted({names.place(fault.at) for fault in names.resolution.faults if fault.at.file}):
        for node in names.nodes_at(path, line)[:1]:
            block = range(line, line + node.last_line - node.line + 1)
            found = [name for number in block for name in names.on_line(path, number) if name.key == declared.key]
            if sum(fold(word.text) == declared.key for word in _unquoted_words(node)) > len(found):
                raise Refused(f"{path.name}:{line} may use `{declared.text}`; mend its error first.")


def _unread(names: Names, path: Path) -> list[int]:
    """The lines with syntax errors, and those under them."""
    lines = {problem.at.line for problem in names.files[path].outline.problems}
    for part in names.parts(path) if lines else ():
        nodes = [part.node]
        for node in nodes:
            nodes += node.children
            if isinstance(node.head, s.Broken):
                lines.update(range(node.line + part.shift, node.last_line + part.shift + 1))
    return sorted(line for line in lines if line <= names.files[path].outline.text.count("\n") + 1)


def _unquoted_words(part: object) -> Iterator[s.Word]:
    if isinstance(part, s.Word):
        yield from [part] if part.span[1] - part.span[0] == len(part.text) else ()
    elif isinstance(part, tuple):
        for inner in part:
            yield from _unquoted_words(inner)


def _edit(names: Names, use: Name, line: str, new: str) -> Edit:
    """Only numbers can be joined as in `100-23`, so its dash becomes a dot."""
    start, end = use.span
    # A value's span takes in any parentheses around it.
    written = line[start - 1 : end - 1]
    start, end = start + len(written) - len(written.lstrip("( ")), end - len(written) + len(written.rstrip(") "))
    for page, entry in (
        pairwise(names.on_line(use.path, use.line)) if use.key.isdecimal() and not new.isdecimal() else ()
    ):
        is_a_path = page.key.isdecimal() and entry.key.isdecimal()
        if is_a_path and use in (page, entry) and line[page.span[1] - 1 : entry.span[0] - 1].strip() in _DASHES:
            edit = ((page.span[1], end), f".{new}") if use == entry else ((start, entry.span[0]), f"{new}.")
            return Edit(use.line, *edit)
    return Edit(use.line, (start, end), new)


def _applied(lines: list[str], edits: list[Edit]) -> str:
    """A removed line is left blank, so that the others keep their numbers."""
    lines = list(lines)
    for number, (start, end), text in sorted(edits, reverse=True):
        lines[number - 1] = lines[number - 1][: start - 1] + text + lines[number - 1][end - 1 :]
    return "\n".join(lines)


def _check_same_meanings(before: Names, after: Names, old: str, new: str) -> None:
    """Every name must stand for what it stood for. Only those spelt the old way or the new could fail to."""
    key, lines = fold(new), defaultdict[tuple[Path, int], tuple[list[Name], list[Name]]](lambda: ([], []))
    for side, names in enumerate((before, after)):
        for name in names.called(old, key):
            lines[name.path, name.line][side].append(name)
    same = {
        was: now for one, other in lines.values() if len(one) == len(other) for was, now in zip(one, other, strict=True)
    }
    earlier = {now: was for was, now in same.items()}
    for was, now in same.items():
        meant, means = before.meanings(was), after.meanings(now)
        if now.key == key and [same.get(each, each)[:3] for each in meant] != [each[:3] for each in means]:
            rivals = (each for each in (*meant, *(earlier.get(each, each) for each in means)) if each.key == key)
            if rival := next(rivals, None):
                raise Refused(f"`{new}` is taken by the {rival.kind} at {_where(rival)}.")
            raise Refused(f"`{new}` already stands for something else at {_where(was)}.")
    for one, other in lines.values():
        if len(one) != len(other):
            raise Refused(f"`{new}` would be read as a keyword near {_where([*one, *other][0])}.")


def _check_compiles_and_plays(before: Played, after: Played, new: str) -> None:
    known = {(found.code, *found.at[:2]) for found in before.report.diagnostics}
    for found in after.report.diagnostics:
        if CODES[found.code].blocking and (found.code, *found.at[:2]) not in known:
            raise Refused(f"With `{new}`, at {Path(found.at.file).name}:{found.at.line}, {found.message}.")
    if lost := before.pages.keys() - after.pages.keys():
        path, line = min(lost)
        raise Refused(
            f"Players see this name, and with `{new}` the walkthrough would fail at {path.name}:{line}. "
            "Give it a title, or take that line out for now."
        )
