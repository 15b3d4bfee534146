"""`bookc play`: opens a book and a game, and hands them to a person or a program."""

import random
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bookc.cli import outputs
from bookc.cli.opening import open_book, sources_of
from bookc.cli.play import save_files
from bookc.cli.play.session import G, Session, StorySession, resumed
from bookc.files import FileError
from bookc.runtime.errors import BookcError, FormatError
from bookc.runtime.model.book import Book
from bookc.runtime.model.lookup import find_variable
from bookc.runtime.registry import GAMES
from bookc.runtime.session.game import Game
from bookc.runtime.walkthroughs.implied_moves import Follower
from bookc.runtime.walkthroughs.script import Failure, follow, give
from bookc.runtime.walkthroughs.script_steps import Given, ScriptedMove, Walkthrough
from bookc.runtime.walkthroughs.setup_moves import players_answer

if TYPE_CHECKING:
    from bookc.cli.play.prompt import Conversation
    from bookc.runtime.bots import Skill
    from bookc.runtime.session.engine import Engine


@dataclass(frozen=True)
class PlayOptions:
    seed: int | None
    save: Path | None
    start: str | None
    values: Mapping[str, str]
    record: Path | None
    walkthrough: Path | None
    as_json: bool
    narrator: bool
    players: int | None
    packs: Sequence[Path]
    bot: "Skill | None"
    games: int | None
    force: bool
    resumes: Path | None = None
    """The save that play starts from."""

    @property
    def jumps_in(self) -> bool:
        return bool(self.start or self.values or self.walkthrough)


def play(path: Path, options: PlayOptions) -> int:
    if options.save and options.record and options.save.resolve() == options.record.resolve():
        raise FileError("--save and --record name the same file")
    if options.record:
        outputs.check_addition(options.record, sources_of(path, options.packs), options.force)
    with ExitStack() as stack:
        if save := options.save:
            if not (options.bot and save.exists()):
                stack.enter_context(save_files.held(save))
            if save.exists() and not (options.force and outputs.why_not_replaced(save, outputs.SAVE)):
                options = replace(options, resumes=save, save=None if options.bot else save)
            else:
                outputs.Output(save, outputs.SAVE, sources_of(path, options.packs), options.force)
        return _play(path, options)


def _play(path: Path, options: PlayOptions) -> int:
    book = open_book(path, options.packs, mention_loose_ends=True)
    if book is None:
        return 1
    _check_call(book, options)
    if options.bot and options.seed is None:
        # The log names it, so that the game can be seen again.
        options = replace(options, seed=random.randrange(1_000_000))
    by_the_rules = book.board is not None and not options.narrator
    return _play_by_the_rules(path, book, options) if by_the_rules else _play_the_story(path, book, options)


def _play_the_story(path: Path, book: Book, options: PlayOptions) -> int:
    session = StorySession(_game(book, options), options.save, options.record, options.players)
    _begin_save(session, options)
    if options.as_json:
        from bookc.cli.play.protocol import speak, story_messages

        speak(session, story_messages)
        return int(session.game.stuck is not None)
    from bookc.cli.play.prompt import StoryConversation
    from bookc.cli.render.narrator import Narrator
    from bookc.cli.render.screen import Screen

    conversation = StoryConversation(session, Narrator() if book.board else Screen())
    return _play_at_the_terminal(conversation, path, "", options)


def _play_by_the_rules(path: Path, book: Book, options: PlayOptions) -> int:
    from bookc.cli.play.engine_session import TableSession, resumed_table
    from bookc.runtime.session.engine import Engine

    if options.resumes:
        game = resumed_table(book, options.resumes, options.players)
    elif options.walkthrough:
        game = _replayed(options.walkthrough, book, options.seed)
    else:
        game = Engine(book, seed=options.seed, players=options.players, start=options.start, values=options.values)
    session = TableSession(game, options.save, options.record, options.players)
    _begin_save(session, options)
    if options.as_json:
        from bookc.cli.play.engine_protocol import table_messages
        from bookc.cli.play.protocol import speak

        speak(session, table_messages)
        return int(session.game.stuck is not None)
    from bookc.cli.play.engine_prompt import TableConversation

    return _play_at_the_terminal(TableConversation(session, options.seed or 0), path, "-table", options)


def _begin_save(session: Session[G], options: PlayOptions) -> None:
    if options.resumes:
        session.keep_old_save()
    elif session.save:
        session.store()


def _check_call(book: Book, options: PlayOptions) -> None:
    if options.bot and options.as_json:
        raise BookcError("--bot prints a log for people to read, so it can't be used with --json")
    if options.games is not None and not options.bot:
        raise BookcError("--games says when a bot stops, so it needs --bot")
    if book.rules == "story":
        for option, given in (("--players", options.players), ("--games", options.games)):
            if given is not None:
                raise BookcError(f"{option} is for Comanauts and Aftermath books, and this is a story book")
    else:
        if options.players is not None:
            GAMES[book.rules].check_players(options.players)
        if options.narrator:
            _check_narrators_call(book, book.rules.capitalize(), options)
        elif options.walkthrough and (options.start or options.values or options.players is not None):
            raise BookcError(
                "a recorded game holds its own setup, so by the full rules --walkthrough can't be used with "
                "--players, --from or --set; to follow only the story's moves, add --narrator"
            )
    if options.resumes and options.jumps_in:
        raise FileError(f"{options.resumes} holds a game already; to start one elsewhere, save it under a new name")


def _check_narrators_call(book: Book, rules: str, options: PlayOptions) -> None:
    if options.bot:
        raise BookcError("a bot plays by the full rules, so --bot can't be used with --narrator")
    if options.start:
        raise BookcError(
            f"--from would skip the setup of this {rules} game; "
            "save the moves that `bookc why` finds to that entry, and give them to --walkthrough"
        )
    for name in options.values:
        variable = find_variable(book, name)
        if book.board and variable.id in book.board.table_keeps:
            raise BookcError(f"--set can't change `{name}`: the table keeps it, so set it there")
        if variable.at.made:
            raise BookcError(
                f"--set can't change `{name}`: the rules of {rules} keep it; "
                "--players, or a `given` line in a --walkthrough, fixes the setup"
            )
        if variable.lasts not in ("game", "campaign"):
            raise BookcError(
                f"--set can't change `{variable.id}`: it lasts a {variable.lasts}, so it is reset as the game opens"
            )


def _game(book: Book, options: PlayOptions) -> Game:
    if options.resumes:
        return resumed(book, options.resumes)
    game = Game(book, seed=options.seed, start=options.start, values=options.values, draws_by_hand=True)
    if options.walkthrough:
        _follow(options.walkthrough, game, options.players)
    game.leave_draws_to_chance()
    return game


def _script(walkthrough: Path, book: Book) -> Walkthrough:
    from bookc.compiler.fragments import script_in
    from bookc.project import read_file

    script, problems = script_in(read_file(walkthrough).source, book)
    for problem in problems:
        raise FormatError(f"{walkthrough}:{problem.at.line}: {problem.message}")
    return script


def _failed(walkthrough: Path, failure: Failure) -> FormatError:
    return FormatError(f"{walkthrough}:{failure.at.line}: expected {failure.expected}, but {failure.happened}")


def _replayed(walkthrough: Path, book: Book, seed: int | None) -> "Engine":
    from bookc.runtime.walkthroughs import recorded_game

    script = _script(walkthrough, book)
    if not script.by_the_rules:
        raise BookcError(
            f"--walkthrough needs --narrator for {walkthrough}, which has no `decide` lines, and so no dice or "
            "figures; by the full rules, start on a page with --from"
        )
    # Under `bookc test`'s seed, so that whatever passes there can be played here.
    game, failure = recorded_game.run(script, book)
    if failure:
        raise _failed(walkthrough, failure)
    return recorded_game.reseeded(game, seed)


def _follow(walkthrough: Path, game: Game, players: int | None) -> None:
    steps = _script(walkthrough, game.book).steps
    follower = Follower(game, steps)
    for move in (step for step in steps if isinstance(step, ScriptedMove | Given)):
        sets_up = isinstance(move, Given) or (game.question is not None and move.answer in game.question.answers)
        if players is not None and not sets_up and (answer := players_answer(game, players)):
            game.answer(answer)
        if failure := give(game, move) if isinstance(move, Given) else follow(follower, move):
            raise _failed(walkthrough, failure)


def _play_at_the_terminal(conversation: "Conversation[Any]", path: Path, suffix: str, options: PlayOptions) -> int:
    """`suffix` tells this way of playing's autosave from the other's."""
    session, screen, finished = conversation.session, conversation.display, True
    if options.bot:
        from bookc.cli.play.spectating import watch

        finished = watch(conversation, options.bot, options.seed or 0, options.games, options.start)
        if options.resumes:
            screen.say(f"{options.resumes} is left as it was.", "dim")
    else:
        plain_sitting = not (options.save or options.record or options.jumps_in or options.seed is not None)
        with ExitStack() as locks:
            if plain_sitting and sys.stdin.isatty() and not _take_up_autosave(conversation, path, suffix, locks):
                return int(session.game.stuck is not None)
            conversation.run()
    if session.save and session.save.exists() and session.game.question:
        screen.say(f"Saved in {session.save}." if options.save else "Saved. Play again to go on.", "dim")
    if session.record and session.record.exists():
        screen.say(f"Recorded in {session.record}.", "dim")
    return int(session.game.stuck is not None or not finished)


def _take_up_autosave(conversation: "Conversation[Any]", path: Path, suffix: str, locks: ExitStack) -> bool:
    """False if the player would rather not play."""
    from bookc.cli.play.prompt import agrees

    session, screen = conversation.session, conversation.display
    own, advice = save_files.autosave_for(path, suffix), "stop that one first, or keep this game apart with --save FILE"
    found = save_files.last_autosave(path, session.game.book.title, suffix)
    for save in {own, found or own}:
        locks.enter_context(save_files.held(save, advice))
    if found != own and own.exists():
        save_files.set_aside(own)
    try:
        last = session.resumed(found) if found else None
    except FormatError as error:
        screen.say(f"Your last game can't be resumed. {error}", "yellow")
        if not agrees(screen, "Start afresh? The old save will be kept."):
            return False
        last = None
        if found:
            screen.say(f"The old save is now {save_files.set_aside(own) if found == own else found}.", "dim")
    session.save = own
    if last is None or found is None:
        return True
    if last.question is None:
        if found == own and (last.stuck or last.notices):
            kept = save_files.set_aside(own)
            screen.say(f"Your last game can't go on in the book as it now is. It is kept in {kept}.", "yellow")
        return True
    agreed = agrees(screen, "Go on from where you stopped last time?")
    if agreed is None:
        return False
    if agreed:
        if found != own:
            save_files.move(found, own)
        session.take_up(last)
        session.keep_old_save()
    elif last.book.board and found == own:
        # A campaign is many evenings' work, and one wrong key mustn't lose it.
        screen.say(f"The old campaign is kept in {save_files.set_aside(own)}.", "dim")
    return True
