"""Decodes a file however it was saved."""

import codecs
import re
import unicodedata
from dataclasses import dataclass, replace

from bookc.dsl import limits
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.mistake import SYNTAX

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_DOCUMENTS = {
    b"PK\x03\x04": "a word processor's document (or a zip archive)",
    b"\xd0\xcf\x11\xe0": "a word processor's document",
    b"{\\rtf": "a rich text document",
    b"%PDF": "a PDF",
}
_SAVE_AS_UTF8 = "Save it as plain text, in UTF-8."
_UNUSUAL_RUN = re.compile(rf"[^\x00-\u02ff\w]{{{limits.MARKS_IN_A_ROW},}}")
# A header with a mistake in it still counts, but a sentence that has lost its `>` doesn't.
# A pattern that begins with a newline is found several times sooner than one that begins with `^`.
_PACK_HEADER = re.compile(r"""\npack[^\S\n]++\w++[^\S\n]*+(?:["“#]|$)""", re.IGNORECASE | re.MULTILINE)
_HEADER = re.compile(
    r"""\n(?:[^\S\n]*+(?:book|ｂｏｏｋ)[^\S\n]*+["“”„«»「＂]|(?:book|ｂｏｏｋ)\b(?!.*[.,!?…][^\S\n]*+$))""",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Source:
    """A file's text, in NFC with `\\n` line ends. A file that couldn't be decoded has a `problem` instead."""

    name: str
    text: str
    problem: Diagnostic | None = None

    @property
    def has_header(self) -> bool:
        return _HEADER.search(f"\n{self.text}") is not None

    @property
    def is_pack_header(self) -> bool:
        return _PACK_HEADER.search(f"\n{self.text}") is not None

    def renamed(self, name: str) -> "Source":
        return Source(name, self.text, self.problem and replace(self.problem, at=self.problem.at._replace(file=name)))


class _Unreadable(Exception):
    def __init__(self, message: str, help: str = _SAVE_AS_UTF8, line: int = 1) -> None:
        self.message, self.help, self.line = message, help, line


def decode(name: str, data: bytes) -> Source:
    try:
        return from_text(name, _text_of(data))
    except _Unreadable as error:
        return Source(name, "", SYNTAX.at((name, error.line, 1, 1), error.message, help=error.help))


def from_text(name: str, text: str) -> Source:
    # Joined files keep their byte order marks, and DOS editors end a file with Ctrl-Z.
    text = _unix_lines(text).replace("\ufeff", "").removesuffix("\x1a")
    if (pile := _piled_marks(text)) is not None:
        message = f"a letter on this line has more than {limits.MARKS_IN_A_ROW} accents, which is the limit"
        return Source(name, "", SYNTAX.at((name, text.count("\n", 0, pile) + 1, 1, 1), message))
    return Source(name, unicodedata.normalize("NFC", text))


def _piled_marks(text: str) -> int | None:
    """Where too many combining marks stand together. Normalizing them takes quadratic time."""
    for run in () if text.isascii() else _UNUSUAL_RUN.finditer(text):
        if "M" * (limits.MARKS_IN_A_ROW + 1) in "".join(unicodedata.category(character)[0] for character in run[0]):
            return run.start()
    return None


def _unix_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _text_of(data: bytes) -> str:
    if len(data) > limits.FILE_BYTES:
        raise _Unreadable(
            f"this file is larger than the limit of {limits.FILE_BYTES >> 20} MiB",
            "Split it into several files in one folder.",
        )
    for signature, kind in _DOCUMENTS.items():
        if data.startswith(signature):
            raise _Unreadable(f"this file is {kind}, not plain text")
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return _strictly(data[len(mark) :], encoding)
    opening = data[:2000]
    if opening.count(0) * 10 > len(opening):
        return _unmarked_utf16(data, even=opening[::2].count(0), odd=opening[1::2].count(0))
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        return _legacy(data, error.start)


def _strictly(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _Unreadable(
            f"this file is {encoding.upper()} text, but is damaged on this line",
            line=_line_at(data, error.start, encoding),
        ) from None


def _unmarked_utf16(data: bytes, even: int, odd: int) -> str:
    if min(even, odd) * 4 > max(even, odd):
        raise _Unreadable("this file isn't text")
    return _strictly(data, "utf-16-be" if even > odd else "utf-16-le")


def _legacy(data: bytes, first_bad_byte: int) -> str:
    """Reads Windows-1252, unless doing so would silently garble some other encoding."""
    line = _line_at(data, first_bad_byte, "utf-8")
    as_utf8 = data.decode("utf-8", "replace")
    strays = as_utf8.count("\ufffd")
    # A pair of Windows-1252 characters is now and then valid UTF-8 by chance, but not most of them.
    if (len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - strays) * 4 >= strays:
        raise _Unreadable(
            "this file mixes two encodings: it has UTF-8 text, but this line isn't UTF-8",
            "Retype the accents and quotes on this line, and save the file as UTF-8.",
            line,
        )
    # Western words don't have five accented letters in a row; Cyrillic, Greek and CJK code pages do.
    if not re.search(rb"[\xc0-\xff]{5}|(?:[\xc0-\xff][\xa1-\xff]){3}", data):
        try:
            return data.decode("cp1252")
        except UnicodeDecodeError:
            pass
    raise _Unreadable("this file's encoding is neither Unicode nor Windows-1252", line=line)


def _line_at(data: bytes, offset: int, encoding: str) -> int:
    return _unix_lines(data[:offset].decode(encoding, "replace")).count("\n") + 1
