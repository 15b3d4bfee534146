"""Printing. Text from a book reaches the terminal only through `printable`."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, TextIO

from bookc.files import FileError

# Control characters can retitle a window or rewrite the screen; direction overrides can disguise a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_STYLES = {
    "bold": "1",
    "dim": "2",
    "italic": "3",
    "red": "31",
    "green": "32",
    "yellow": "33",
    "blue": "34",
    "cyan": "36",
}


def printable(text: str) -> str:
    """Replaces each control character, but for tabs and newlines, with one visible character."""
    return _UNSAFE.sub(lambda match: chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd", text)


@contextmanager
def writing_to(stream: IO[str]) -> Iterator[None]:
    """Stops quietly when the reader has left, as `head` does, and with a message when the disk is full."""
    try:
        yield
    except OSError as error:
        # Python flushes again as it exits, and that must not fail in its turn.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if isinstance(error, BrokenPipeError):
            raise SystemExit(1) from None
        raise FileError(f"can't write the output: {(error.strerror or str(error)).lower()}") from None


class Terminal:
    def __init__(self, stream: TextIO | None = None) -> None:
        if sys.platform == "win32":
            # A console prints escape codes as text until it is put in virtual-terminal mode, which Rich doesn't do.
            from colorama import just_fix_windows_console

            just_fix_windows_console()
        self.stream = stream or sys.stdout
        wanted = self.stream.isatty() and os.environ.get("TERM") != "dumb"
        self.colored = not os.environ.get("NO_COLOR") and (wanted or bool(os.environ.get("FORCE_COLOR")))

    def styled(self, text: str, *styles: str) -> str:
        text = printable(text)
        if self.colored and styles and text:
            return f"\x1b[{';'.join(_STYLES[style] for style in styles)}m{text}\x1b[0m"
        return text

    def say(self, text: str = "", *styles: str) -> None:
        self.write(self.styled(text, *styles))

    def write(self, *pieces: str) -> None:
        """Prints a line of pieces that `styled` has made."""
        with writing_to(self.stream):
            print(*pieces, sep="", file=self.stream, flush=True)

    def json(self, document: Any, indent: int | None = None) -> None:
        self.write(json.dumps(document, indent=indent))
