class BookcError(Exception):
    """Something wrong with what bookc was given. The message is written for the person who gave it."""


class FormatError(BookcError):
    """A compiled book or a save is damaged, is from a newer bookc, or doesn't fit the book."""


class IllegalAnswer(BookcError):
    """The answer isn't one that the pending question allows. The game is unchanged."""
