"""When two pieces of a writer's or a player's text count as the same."""

import unicodedata

_STRAIGHT = str.maketrans(dict.fromkeys("‘’ʼ", "'") | dict.fromkeys("“”„", '"') | dict.fromkeys("\u200c\u200d", ""))


def fold(text: str) -> str:
    """Names and labels are compared in this form: NFKC, case folded, straight quotes, single spaces."""
    if text.isidentifier() and text.isascii():
        return text.lower()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).translate(_STRAIGHT)
    return " ".join(text.lower().split())


def squeeze(text: str) -> str:
    """Answers to riddles are compared in this form: folded, with no spaces at all."""
    return fold(text).replace(" ", "")


def quoted(text: str) -> str:
    """As a label in a `.book` file."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + " ".join(escaped.splitlines()) + '"'


def bare(id: str) -> str:
    """A name as its writer wrote it: without its page (`quay.`), its card (`thimble/`) or its pack (`rookery:`)."""
    return id.rpartition(".")[2].rpartition("/")[2].rpartition(":")[2]


def spoken(id: str) -> str:
    """A name as words, for whatever has no title."""
    return bare(id).removeprefix("@").replace("_", " ")
