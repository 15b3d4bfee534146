"""`bookc play`: opens a book and a game, and hands them to a person or a program."""

import hashlib
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import typer

from bookc.cli.session import Session, resumed
from bookc.cli.terminal import Terminal
from bookc.files import FileError, read_compiled, trouble_with
from bookc.runtime.errors import FormatError
from bookc.runtime.game import Game
from bookc.runtime.model import Book
from bookc.runtime.walkthrough import make_move


@dataclass(frozen=True)
class Options:
    seed: int | None
    save: Path | None
    start: str | None
    settings: Sequence[str]
    record: Path | None
    walkthrough: Path | None
    as_json: bool

    @property
    def jumps_in(self) -> bool:
        return bool(self.start or self.settings or self.walkthrough)


def play(path: Path, options: Options) -> int:
    if options.save and options.record and options.save.resolve() == options.record.resolve():
        raise FileError("--save and --record name the same file")
    book = read_compiled(path) if path.suffix.lower() == ".json" else _compiled(path)
    if book is None:
        return 1
    session = Session(_game(book, options), options.save, options.record)
    if options.save and not options.save.exists():
        session.store()
    if options.as_json:
        from bookc.cli.protocol import speak

        speak(session)
    else:
        _play_at_the_terminal(path, session, options)
    return int(session.game.stuck is not None)


def _compiled(path: Path) -> Book | None:
    from bookc.cli.checking import show
    from bookc.project import find_book

    project, terminal = find_book(path), Terminal(sys.stderr)
    report = project.check()
    if report.book is None:
        show(terminal, project, report)
    elif report.errors:
        terminal.say("This draft has loose ends; `bookc check` lists them.\n", "yellow")
    return report.book


def _game(book: Book, options: Options) -> Game:
    if options.save and options.save.exists():
        if options.jumps_in:
            raise FileError(f"{options.save} holds a game already; to start one elsewhere, save it under a new name")
        return resumed(book, options.save)
    values = {}
    for setting in options.settings:
        name, equals, value = setting.partition("=")
        values[name] = value if equals else "yes"
    game = Game(book, seed=options.seed, start=options.start, values=values)
    if options.walkthrough:
        _follow(options.walkthrough, game)
    return game


def _follow(walkthrough: Path, game: Game) -> None:
    from bookc.compiler.script import moves_in
    from bookc.project import read_file

    moves, problems = moves_in(read_file(walkthrough).source)
    for problem in problems:
        raise FormatError(f"{walkthrough}:{problem.at.line}: {problem.message}")
    for move in moves:
        if failure := make_move(game, move):
            raise FormatError(f"{walkthrough}:{failure.at.line}: expected {failure.expected}, but {failure.happened}")


def _play_at_the_terminal(path: Path, session: Session, options: Options) -> None:
    from bookc.cli.prompt import agrees, converse
    from bookc.cli.screen import Screen

    screen = Screen()
    plain_sitting = not (options.save or options.record or options.jumps_in or options.seed is not None)
    if plain_sitting and sys.stdin.isatty():
        autosave = _autosave_for(path)
        try:
            unfinished = _unfinished(session.game.book, autosave)
        except FormatError as error:
            screen.say(f"Your last game can't be resumed. {error}", "yellow")
            if not agrees(screen, "Start afresh? The old save will be kept."):
                return
            screen.say(f"The old save is now {_set_aside(autosave)}.", "dim")
            unfinished = None
        if unfinished is not None:
            agreed = agrees(screen, "Go on from where you stopped last time?")
            if agreed is None:
                return
            if agreed:
                session.game = unfinished
        session.save = autosave
    converse(session, screen)
    if session.save and session.save.exists() and session.game.question:
        screen.say(f"Saved in {session.save}." if options.save else "Saved. Play again to go on.", "dim")
    if session.record and session.record.exists():
        screen.say(f"Recorded in {session.record}.", "dim")


def _autosave_for(path: Path) -> Path:
    """Kept with the user's settings, so that playing leaves nothing in a book's folder."""
    where = path.resolve()
    return Path(typer.get_app_dir("bookc"), f"{where.stem}-{hashlib.sha256(os.fsencode(where)).hexdigest()[:12]}.json")


def _unfinished(book: Book, autosave: Path) -> Game | None:
    if not autosave.exists():
        return None
    game = resumed(book, autosave)
    return game if game.question else None


def _set_aside(save: Path) -> Path:
    kept = next(name for n in count(1) if not (name := save.with_suffix(f".old{n}.json")).exists())
    with trouble_with(save, "rename"):
        return save.rename(kept)
