"""`bookc play --record`: keeps a game written out as a walkthrough."""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from bookc.files import FileError, check_writable, trouble_with, write_atomically
from bookc.runtime.game import Game
from bookc.runtime.text import quoted
from bookc.runtime.walkthrough import expectation

if TYPE_CHECKING:
    from bookc.runtime.engine import Engine


class Recording:
    """Is added to what the file holds, which a writer may be editing during play."""

    def __init__(self, path: Path) -> None:
        check_writable(path)
        self.path, self._written = path, ""
        self._existing_text()

    def update(self, game: "Game | Engine") -> None:
        text = self._existing_text()
        newline = "\r\n" if "\r\n" in text else "\n"
        if self._written and self._written in text:
            before, _, after = text.rpartition(self._written)
        else:
            before, after = text.rstrip("\r\n") + newline * 2 if text else "", ""
        title = next(title for n in count(1) if (title := quoted(f"recorded play {n}")) not in before + after)
        steps = [*(game.moves or ()), *expectation(game)]
        lines = [f"walkthrough {title}", *(f"  {step}" for step in steps), ""] if steps else []
        write_atomically(self.path, before + newline.join(lines) + after)
        self._written = newline.join(lines)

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
