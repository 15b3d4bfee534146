"""Renames a name wherever it is used, or says why it can't be."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from bookc.compiler.catalog import CODES
from bookc.dsl.parsing.grammar import RESERVED
from bookc.dsl.parsing.tokens import is_name_character
from bookc.dsl.source import Source
from bookc.dsl.syntax import Span
from bookc.lsp import shelves
from bookc.lsp.names import Name, Names
from bookc.lsp.playing import Played
from bookc.lsp.recorded_names import respelt
from bookc.lsp.rule_words import words_of
from bookc.runtime.errors import BookcError
from bookc.runtime.text import fold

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
    meanings, text = names.meanings(name), name.mention.text
    if len(meanings) > 1:
        raise _unclear(name)
    if not meanings:
        whose = "is a word of the rules" if fold(text) in words_of(names.rules) else "isn't declared"
        raise Refused(f"`{text}` {whose}, so it can't be renamed.")
    (declared,) = meanings
    if name.is_former or name.mention.key != declared.mention.key:
        raise Refused(f"`{text}` is a former name of `{declared.mention.text}`, and saves know it by that.")
    if declared.kind == "letter":
        raise Refused("This is a letter of the grid. To rename its space, go to the name on the `space` line.")
    if declared.kind == "entry" and declared.mention.key == "start" and declared.mention.home.family == "page":
        raise Refused("A page opens at the entry called `start`, so it keeps that name.")
    return declared


def rename(names: Names, name: Name | None, new: str) -> dict[Path, list[Edit]]:
    """Raises Refused."""
    declared, new = renamable(names, name), unicodedata.normalize("NFC", new.strip())
    _check_spelling(names, declared, new)
    sources = {file.path: file.source for project in names.family for file in shelves.own_files(project)}
    lines = {path: source.text.split("\n") for path, source in sources.items()}
    _check_readable(names, declared, lines)
    edits: dict[Path, list[Edit]] = defaultdict(list)
    for use in names.uses(declared):
        if len(names.meanings(use)) > 1:
            raise _unclear(use)
        edits[use.part.path].append(_edit(use, lines[use.part.path][use.line - 1], new))

    def edited() -> Names:
        changed = {path: Source(sources[path].name, _applied(lines[path], edits[path])) for path in edits}
        return Names([shelves.with_sources(project, changed) for project in names.family], names.checkers)

    _check_same_meanings(names, after := edited(), new)
    for path, removal in _lines_undone(names, declared, new, lines):
        edits[path] = [*(edit for edit in edits[path] if edit.line != removal.line), removal]
        after = edited()
    if recorded := list(_in_recorded_games(after, declared.mention.text, new)):
        taken = {(path, edit.line) for path, own in edits.items() for edit in own}
        for path, edit in recorded:
            if (path, edit.line) not in taken:
                edits[path].append(edit)
        after = edited()
    for unit in sorted({names.parts[path][0].unit for path in edits}):
        _check_compiles_and_plays(names.played(unit), after.played(unit), new)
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
    full = names.former.full_name(declared)
    for part, line in names.former.lines_from(full._replace(words=(*full.words[:-1], new))) if full else ():
        if names.declaration(old := Name(part, line.old[-1])) == declared:
            text = lines[part.path][old.line - 1]
            comment = text[line.new[-1].span[1] - 1 :].lstrip()
            yield part.path, Edit(old.line, (1, len(text) + 1 - len(comment) if comment else len(text) + 2), "")


def _where(name: Name) -> str:
    return f"{name.part.path.name}:{name.line}"


def _unclear(move: Name) -> Refused:
    return Refused(
        f"There is more than one `{move.mention.text}`, and playing doesn't tell which the walkthrough at "
        f"{_where(move)} means. Make `bookc test` pass, or change that line, and try again."
    )


def _check_spelling(names: Names, declared: Name, new: str) -> None:
    if not new or not all(map(is_name_character, new)):
        raise Refused(f"`{new}` can't be a name: a name is made of letters, digits and `_`.")
    if new.isdecimal() and declared.kind not in _MAY_BE_NUMBERS:
        raise Refused("Only a page, an entry or a state's value can have a number for a name.")
    if fold(new) in RESERVED:
        raise Refused(f"`{new}` is a reserved word.")
    can_hide_the_rules = declared.mention.families[0] in ("variable", "card", "tag")
    if can_hide_the_rules and fold(new) in words_of(names.rules) and fold(new) != declared.mention.key:
        raise Refused(f"`{new}` is a word of these rules already.")


def _check_readable(names: Names, declared: Name, lines: dict[Path, list[str]]) -> None:
    """A use in a line with a syntax error would be missed."""
    word = re.compile(rf"(?<!\w){re.escape(declared.mention.key)}(?!\w)")
    for project in names.family:
        for file in shelves.own_files(project):
            if file.source.problem:
                raise Refused(f"{file.path.name} can't be read: {file.source.problem.message}.")
    for part in names.all_parts():
        for line in (part.above + unread for unread in part.chunk.unread):
            if word.search(fold(lines[part.path][line - 1])):
                raise Refused(
                    f"{part.path.name}:{line} may use `{declared.mention.text}`; mend its syntax error first."
                )


def _edit(use: Name, line: str, new: str) -> Edit:
    """Only numbers can be joined as in `100-23`, so its dash becomes a dot."""
    (start, end), owner = use.mention.span, use.mention.owner
    # A value's span takes in any parentheses around it.
    written = line[start - 1 : end - 1]
    start, end = start + len(written) - len(written.lstrip("( ")), end - len(written) + len(written.rstrip(") "))
    if new.isdecimal():
        return Edit(use.line, (start, end), new)
    if use.mention.families == ("entry",) and owner and line[owner.span[1] - 1 : start - 1].strip() != ".":
        return Edit(use.line, (owner.span[1], end), f".{new}")
    if use.mention.families == ("page",):
        for entry in (mention for mention in use.part.chunk.mentions if mention.owner is use.mention):
            if entry.declares == "" and line[end - 1 : entry.span[0] - 1].strip() != ".":
                return Edit(use.line, (start, entry.span[0]), f"{new}.")
    return Edit(use.line, (start, end), new)


def _applied(lines: list[str], edits: list[Edit]) -> str:
    """A removed line is left blank, so that the others keep their numbers."""
    lines = list(lines)
    for number, (start, end), text in sorted(edits, reverse=True):
        lines[number - 1] = lines[number - 1][: start - 1] + text + lines[number - 1][end - 1 :]
    return "\n".join(lines)


def _check_same_meanings(before: Names, after: Names, new: str) -> None:
    """Every name must stand for what it stood for."""
    same, key = dict[Name, Name](), fold(new)
    for was, part in zip(before.all_parts(), after.all_parts(), strict=True):
        for one, other in zip_longest(was.chunk.mentions, part.chunk.mentions):
            if not (one and other and (one.line, one.families[0]) == (other.line, other.families[0])):
                raise Refused(f"`{new}` would be read as a keyword near {_where(Name(was, one or other))}.")
            if other.declares or other.key == key:
                same[Name(was, one)] = Name(part, other)
    for old, now in same.items():
        if now.mention.key == key and [same[meant] for meant in before.meanings(old)] != after.meanings(now):
            rivals = [meant for meant in (*before.meanings(old), *after.meanings(now)) if meant.kind]
            rival = next((found for found in rivals if _spelt_before(found, same) == key), None)
            if rival:
                raise Refused(f"`{new}` is taken by the {rival.kind} at {_where(rival)}.")
            raise Refused(f"`{new}` already stands for something else at {_where(old)}.")


def _spelt_before(name: Name, same: dict[Name, Name]) -> str:
    return next((old for old, now in same.items() if name in (old, now)), name).mention.key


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
