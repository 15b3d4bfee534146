"""Keeps a play as a walkthrough, and only once it has been seen to pass where it will stand."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from bookc.compiler.fragments import moves_in
from bookc.dsl import limits
from bookc.dsl.source import from_text
from bookc.files import FileError, read_bytes, write_atomically
from bookc.project import Project
from bookc.runtime.errors import BookcError
from bookc.runtime.model.lookup import without_pack
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.runtime.text import fold, quoted
from bookc.runtime.walkthroughs import runner, script_steps
from bookc.runtime.walkthroughs import script as walkthrough
from bookc.studio.builds import Build, Subject
from bookc.studio.plays import Play

_OWN_FILE = "walkthroughs.book"
_LONGEST_TITLE = 80


class Kept(NamedTuple):
    title: str
    path: Path
    line: int
    by_the_rules: bool


class _WouldFail(BookcError):
    pass


def keep(play: Play, build: Build, subject: Subject) -> Kept:
    """Raises BookcError, having written nothing, if `bookc test` wouldn't pass it."""
    moves = play.game.moves
    if moves is None:
        raise BookcError(
            "a walkthrough starts at the book's own start, and this play began at a page or with values of your "
            "choosing; start a new game to make one that can be kept"
        )
    if not moves and play.game.question:
        raise BookcError("the story has heard no move yet")
    build = _as_saved(build, subject)
    if isinstance(game := play.game, Engine) and (record := game.record) and not game.stuck:
        # If the game needs cards of several packs, say, the story's moves may still pass.
        with suppress(_WouldFail):
            return _written(record, game, build, subject)
    return _written(moves, _followed(moves, build), build, subject)


def _written(steps: Sequence[str], ended: Game | Engine, build: Build, subject: Subject) -> Kept:
    title = _title(ended, build)
    lines = [f"walkthrough {quoted(title)}", *(f"  {step}" for step in (*steps, *walkthrough.expectation(ended)))]
    reason = ""
    for pack, path in _homes(build, subject):
        before, text = _appended(path, lines)
        whole = subject.read({path: text})
        # `bookc test` plays a book's walkthroughs with no pack, and a pack's with that one alone, unless told more.
        tested = replace(whole, packs=() if pack is None else (whole.packs[pack],))
        reason = _failure(tested, title) or (_failure(whole, title) if whole.packs != tested.packs else "")
        if not reason:
            write_atomically(path, text)
            return Kept(title, path, before.count("\n") + 1, isinstance(ended, Engine))
    if len(build.project.packs) > 1:
        reason = "it needs several packs at once, and `bookc test` tries each pack on its own; serve one to keep it"
    raise _WouldFail(reason)


def _as_saved(build: Build, subject: Subject) -> Build:
    """The files may be ahead of the last good build."""
    project = subject.read()
    if project == build.project:
        return build
    report = project.check()
    if report.book is None:
        raise BookcError("the book doesn't compile now, so it can't be tried; mend that, and keep it then")
    return Build(build.number, project, report)


def _followed(moves: Sequence[str], build: Build) -> Game | Engine:
    """An engine's moves are what it told the story, and the narrator must come to the same place by them."""
    steps, problems = moves_in(from_text("play", "\n".join(moves)), build.book)
    script = script_steps.Walkthrough("", tuple(steps), build.book.pages[0].at)
    game, failure, *_ = runner.run(script._replace(steps=()) if problems else script, build.book)
    if game.stuck:
        raise BookcError(f"it would fail, as {game.stuck.message}; mend that, or undo a move")
    if problems or failure:
        why = f"expected {failure.expected}, but {failure.happened}" if failure else problems[0].message
        raise BookcError(f"the book has changed under this play, and its earlier moves no longer work: {why}")
    return game


def _title(game: Game | Engine, build: Build) -> str:
    page, ending = next(p for p in game.book.pages if p.id == game.page), game.ending
    if ending:
        stem = f"to {ending.title}" if ending.title else f"to a {ending.result}" if ending.result else "to the end"
    else:
        stem = "a play" if page.at.made else f"as far as {page.title or without_pack(page.id)}"
    stem = shorten(stem, _LONGEST_TITLE, placeholder="…")
    taken = {fold(script.title) for script in build.report.walkthroughs}
    return next(title for n in count(1) if fold(title := stem if n == 1 else f"{stem} ({n})") not in taken)


def _homes(build: Build, subject: Subject) -> Iterator[tuple[int | None, Path]]:
    """The file for the book's walkthroughs, and then each pack's, by its index."""
    project = build.project
    used = [Path(project.locate(script.at).file) for script in build.report.walkthroughs]
    for pack, holder in [(None, project), *enumerate(project.packs)]:
        paths = [file.path for file in holder.files]
        new = paths[0].with_name(_OWN_FILE)
        if holding := [path for path in used if path in paths]:
            yield pack, next((path for path in holding if path.name == _OWN_FILE), holding[-1])
        else:
            yield pack, new if new in paths or _would_join(new, paths[0], subject) else paths[0]


def _would_join(new: Path, header: Path, subject: Subject) -> bool:
    """A file beside a book that was named by its file, or beside several books, is no part of it."""
    if new.exists():
        return False
    try:
        project = subject.read({new: ""})
    except FileError:
        return False
    return any({new, header} <= {file.path for file in unit.files} for unit in (project, *project.packs))


def _appended(path: Path, lines: Sequence[str]) -> tuple[str, str]:
    """What stands before the walkthrough, and the whole new text."""
    data = read_bytes(path, limits.FILE_BYTES) if path.exists() else b""
    text = data.decode("utf-8", "replace")
    if text.encode() != data or "\0" in text[:2]:
        raise FileError(f"{path} isn't saved as UTF-8, so nothing can be added to it")
    newline = "\r\n" if "\r\n" in text else "\n"
    before = text.rstrip("\r\n") + newline * 2 if text else ""
    return before, before + newline.join(lines) + newline


def _failure(project: Project, title: str) -> str:
    report = project.check()
    if report.book is None:
        return f"the book wouldn't compile: {report.errors[0].message}"
    script = next(script for script in reversed(report.walkthroughs) if fold(script.title) == fold(title))
    failure = runner.run(script, report.book).failure
    return f"it would fail: expected {failure.expected}, but {failure.happened}" if failure else ""
