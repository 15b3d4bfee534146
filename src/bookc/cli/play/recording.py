"""`bookc play --record`: keeps a game written out as a walkthrough."""

import re
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from bookc.files import FileError, check_writable, trouble_with, write_atomically
from bookc.runtime.session.game import Game
from bookc.runtime.text import quoted
from bookc.runtime.walkthroughs.script import expectation

if TYPE_CHECKING:
    from bookc.runtime.session.engine import Engine


class Recording:
    """Is added to what the file holds, which a writer may be editing during play."""

    def __init__(self, path: Path) -> None:
        check_writable(path)
        self.path, self._written = path, ""
        self._existing_text()

    def update(self, game: "Game | Engine") -> None:
        text = self._existing_text()
        newline = _newline(text)
        if self._written and self._written in text:
            before, _, after = text.rpartition(self._written)
        else:
            before, after = text.rstrip("\r\n") + newline * 2 if text else "", ""
        title = next(title for n in count(1) if (title := quoted(f"recorded play {n}")) not in before + after)
        written = _walkthrough(title, game, newline)
        write_atomically(self.path, before + written + after)
        self._written = written

    def carry_on(self, game: "Engine") -> bool:
        """Finds how a resumed game began, among the file's recorded games. One that ends just there is continued."""
        from bookc.compiler.fragments import scripts_in
        from bookc.dsl.source import from_text
        from bookc.runtime.walkthroughs import recorded_game

        text = self._existing_text()
        for script, _ in scripts_in(from_text(self.path.name, text), game.book):
            if script.by_the_rules and game.take_record_from(earlier := recorded_game.run(script, game.book)[0]):
                written = _walkthrough(quoted(script.title), earlier, _newline(text))
                # One that the writer has changed or added to is left as it is.
                _, found, after = text.rpartition(written)
                is_untouched = found and not re.match(r"\s*[ \t]\S", after)
                if is_untouched and earlier.record == game.record and re.fullmatch(r"recorded play \d+", script.title):
                    self._written = written
                return True
        return False

    def _existing_text(self) -> str:
        with trouble_with(self.path, "read"):
            data = self.path.read_bytes() if self.path.is_file() else b""
        text = data.decode("utf-8", "replace")
        # UTF-16 with no byte order mark decodes as UTF-8, with a NUL beside each letter.
        if text.encode() != data or "\0" in text[:2]:
            raise FileError(f"can't add a walkthrough to {self.path}, as it isn't UTF-8 text; name a new file")
        if text.lstrip().startswith("{"):
            raise FileError(f"can't add a walkthrough to {self.path}, as it holds JSON; name a .book file")
        return text


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _walkthrough(title: str, game: "Game | Engine", newline: str) -> str:
    record = None if isinstance(game, Game) else game.record
    steps = [*(record or game.moves or ()), *expectation(game)]
    return f"{newline}  ".join([f"walkthrough {title}", *steps]) + newline if steps else ""
