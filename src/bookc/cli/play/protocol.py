"""`bookc play --json`: the game's loop as JSON lines."""

import json
import sys
from collections.abc import Callable
from typing import Any

from bookc import schemas
from bookc.cli.play.session import G, Session
from bookc.cli.render.terminal import Terminal
from bookc.runtime.errors import IllegalAnswer
from bookc.runtime.messages.events import as_json
from bookc.runtime.session.game import Game

VERSION = 1
Message = dict[str, Any]


def story_messages(game: Game) -> list[Message]:
    return [as_json(message) for message in (*game.events, *([game.question] if game.question else []))]


def speak(session: Session[G], messages: Callable[[G], list[Message]]) -> None:
    """A reply ends with `question`, `stuck`, or an `end` that doesn't go on, so a frontend knows when to stop."""
    terminal, game = Terminal(), session.game
    terminal.json({"type": "hello", "version": VERSION, "book": game.book.title})
    moved: bool | None = True
    while moved is not None:
        for notice in session.take_notices():
            terminal.json({"type": "notice", "message": notice})
        everything = messages(game)
        for message in everything if moved else everything[-1:]:
            terminal.json(message)
        line = next((line for line in sys.stdin if line.strip()), None)
        try:
            moved = None if line is None else _obey(terminal, session, line)
        except IllegalAnswer as refusal:
            terminal.json({"type": "error", "message": str(refusal)})
            moved = False
    session.close()


def _obey(terminal: Terminal, session: Session[G], line: str) -> bool | None:
    """Whether the game moved; None to quit."""
    try:
        request = json.loads(line)
    except (ValueError, RecursionError):
        raise IllegalAnswer("that line isn't JSON") from None
    if schemas.first_problem("play-request", request):
        raise IllegalAnswer('send {"answer": ...}, or {"command": ...} with "undo", "state" or "quit"')
    game, command = session.game, request.get("command")
    if command == "quit":
        return None
    if command == "state":
        seen = sorted(id for id in game.seen if not game.book.entry_by_id[id].at.made)
        terminal.json({"type": "state", "page": game.page, "values": dict(game.open_values), "seen": seen})
        return False
    if command is None:
        session.answer(request["answer"])
    elif not session.undo():
        raise IllegalAnswer("there is nothing to undo")
    return True
