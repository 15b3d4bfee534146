"""Cuts a book down to what a disagreement needs."""


def shrunk(text, still_fails):
    """Drops each line with the block under it, or only its header, for as long as `still_fails` holds."""
    lines, before = text.splitlines(), None
    while lines != before:
        before = lines
        for index in reversed(range(len(lines))):
            lines = next((fewer for fewer in _without(lines, index) if still_fails("\n".join(fewer) + "\n")), lines)
    return "\n".join(lines) + "\n"


def _without(lines, index):
    end = next((n for n in range(index + 1, len(lines)) if _depth(lines[n]) <= _depth(lines[index])), len(lines))
    yield lines[:index] + lines[end:]
    if end > index + 1 and _depth(lines[index]):
        yield lines[:index] + [line[2:] for line in lines[index + 1 : end]] + lines[end:]


def _depth(line):
    return len(line) - len(line.lstrip())
