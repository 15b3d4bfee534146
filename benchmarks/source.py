"""Writes the lines of a book, and the `# expect:` comments that say which errors it holds."""

import re

_EXPECTATION = re.compile(r"# expect: ([a-z-]+)$")


def block(header: str, *body: str) -> list[str]:
    return [header, *(f"  {line}" for line in body)]


def header(title: str, start: str) -> list[str]:
    return block(f'book "{title}"', "rules story", f"start {start}")


def expect(line: str, code: str, planted: bool = True) -> str:
    return f"{line}    # expect: {code}" if planted else line


def text_of(lines: list[str]) -> str:
    return "\n".join(lines) + "\n"


def expected_errors(book: str) -> list[tuple[int, str]]:
    """The line and code of each error that a book says it holds, in order."""
    found = ((number, _EXPECTATION.search(line)) for number, line in enumerate(book.splitlines(), start=1))
    return [(number, match[1]) for number, match in found if match]


def require_at_least(minimum: int, **sizes: int) -> None:
    for name, size in sizes.items():
        if size < minimum:
            raise ValueError(f"{name} is {size}, but this shape needs at least {minimum}")
