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
from bookc.runtime.board.games import GAMES
from bookc.runtime.errors import BookcError, FormatError
from bookc.runtime.game import Game
from bookc.runtime.lookup import find_variable
from bookc.runtime.model import Book
from bookc.runtime.setting_up import players_answer
from bookc.runtime.walkthrough import Given, give, make_move


@dataclass(frozen=True)
class Options:
    seed: int | None
    save: Path | None
    start: str | None
    settings: Sequence[str]
    record: Path | None
    walkthrough: Path | None
    as_json: bool
    narrator: bool
    players: int | None
    packs: Sequence[Path]

    @property
    def jumps_in(self) -> bool:
        return bool(self.start or self.settings or self.walkthrough)


def play(path: Path, options: Options) -> int:
    if options.save and options.record and options.save.resolve() == options.record.resolve():
        raise FileError("--save and --record name the same file")
    is_compiled = path.suffix.lower() == ".json"
    if is_compiled and options.packs:
        raise BookcError(f"{path} is compiled already, so no pack can be added; give --with to `bookc build`")
    book = read_compiled(path) if is_compiled else _compiled(path, options.packs)
    if book is None:
        return 1
    _check_call(book, options)
    session = Session(_game(book, options), options.save, options.record, options.players)
    if options.save and not options.save.exists():
        session.store()
    if options.as_json:
        from bookc.cli.protocol import speak

        speak(session)
    else:
        _play_at_the_terminal(path, session, options)
    return int(session.game.stuck is not None)


def _check_call(book: Book, options: Options) -> None:
    if book.rules == "story":
        if options.players is not None:
            raise BookcError("--players is for Comanauts and Aftermath books, and this is a story book")
        return
    rules, seats = book.rules.capitalize(), GAMES[book.rules].players
    if not options.narrator:
        raise BookcError(
            f"plain `play` is reserved for the full rules of {rules}, which bookc doesn't run; "
            "add --narrator to play this book at a table, with the box"
        )
    if options.players is not None and options.players not in seats:
        raise BookcError(f"{rules} is for {seats[0]} to {seats[-1]} players, not {options.players}")
    if options.start:
        raise BookcError(
            f"--from would skip the setup of this {rules} game; "
            "save the moves that `bookc why` finds to that entry, and give them to --walkthrough"
        )
    for setting in options.settings:
        variable = find_variable(book, setting.partition("=")[0])
        if book.board and variable.id in book.board.table_keeps:
            raise BookcError(f"--set can't change `{variable.id}`: the table keeps it, so set it there")
        if variable.at.made:
            raise BookcError(
                f"--set can't change `{variable.id}`: the rules of {rules} keep it; "
                "--players, or a `given` line in a --walkthrough, fixes the setup"
            )
        if variable.lasts not in ("game", "campaign"):
            raise BookcError(
                f"--set can't change `{variable.id}`: it lasts a {variable.lasts}, so it is reset as the game opens"
            )


def _compiled(path: Path, packs: Sequence[Path]) -> Book | None:
    from bookc.cli.checking import show
    from bookc.project import find_book

    project, terminal = find_book(path).with_packs(packs), Terminal(sys.stderr)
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
    game = Game(book, seed=options.seed, start=options.start, values=values, draws_by_hand=True)
    if options.walkthrough:
        _follow(options.walkthrough, game, options.players)
    game.leave_draws_to_chance()
    return game


def _follow(walkthrough: Path, game: Game, players: int | None) -> None:
    from bookc.compiler.script import moves_in
    from bookc.project import read_file

    moves, problems = moves_in(read_file(walkthrough).source, game.book)
    for problem in problems:
        raise FormatError(f"{walkthrough}:{problem.at.line}: {problem.message}")
    for move in moves:
        sets_up = isinstance(move, Given) or (game.question is not None and move.answer in game.question.answers)
        if players is not None and not sets_up and (answer := players_answer(game, players)):
            game.answer(answer)
        if failure := give(game, move) if isinstance(move, Given) else make_move(game, move):
            raise FormatError(f"{walkthrough}:{failure.at.line}: expected {failure.expected}, but {failure.happened}")


def _play_at_the_terminal(path: Path, session: Session, options: Options) -> None:
    from bookc.cli.narrator import Narrator
    from bookc.cli.prompt import agrees, converse
    from bookc.cli.screen import Screen

    screen = Narrator() if session.game.book.board else Screen()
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
                session.take_up(unfinished)
            elif unfinished.book.board:
                # A campaign is many evenings' work, and one wrong key mustn't lose it.
                screen.say(f"The old campaign is kept in {_set_aside(autosave)}.", "dim")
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
