"""A file's text as it was written, and how to save it again in the same way."""

import re
from collections import Counter
from typing import NamedTuple

from bookc.dsl.source import Source

_LINE_END = re.compile(r"\r\r\n|\r\n|\r|\n")
_MARK = "\ufeff"


class Saved(NamedTuple):
    text: str
    """Not normalized, and with its own line ends and byte order mark."""
    encoding: str

    def encoded(self, text: str) -> bytes:
        """`text`, whose lines end in `\\n`, with this file's encoding, byte order mark and commonest line end."""
        ends = Counter(end[-2:] for end in _LINE_END.findall(self.text))
        end = ends.most_common(1)[0][0] if ends else "\n"
        return (_MARK * self.text.startswith(_MARK) + text.replace("\n", end)).encode(self.encoding)


def as_saved(source: Source, data: bytes) -> Saved:
    """`source` is what `decode` made of `data`, with no problem."""
    return Saved(data.decode(source.encoding), source.encoding)


def written_lines(text: str) -> list[str]:
    """The lines of `from_text`, before they are normalized."""
    return _LINE_END.sub("\n", text).replace(_MARK, "").removesuffix("\x1a").split("\n")
