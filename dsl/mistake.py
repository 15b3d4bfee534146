"""The `syntax` code, and the exception that carries one mistake out of a line."""

from bookc.dsl.diagnostic import Code, Diagnostic

SYNTAX = Code(
    "syntax",
    "error",
    meaning="""
        bookc can't read this line. A command may be misspelt or in the wrong place, prose may have lost
        its `>`, the indentation may be uneven, or the file may be past one of the stated limits.
    """,
    example="""
        page hall
          entry start
            The hall is cold.
            end win
    """,
    fix="The message says what was expected. Prose begins with `>`; every other line is a command.",
    blocking=True,
)


class Mistake(Exception):
    """Something wrong between two columns of a line."""

    def __init__(self, span: tuple[int, int], message: str, help: str = "") -> None:
        super().__init__(message)
        self.span = span
        self.message = message
        self.help = help

    def on(self, file: str, line: int) -> Diagnostic:
        return SYNTAX.at((file, line, *self.span), self.message, help=self.help)
