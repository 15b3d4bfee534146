"""How large a source may be. Each limit is far above any real book, and bounds time or recursion."""

FILE_BYTES = 64 * 1024 * 1024
COMMAND_CHARACTERS = 5_000
BLOCK_DEPTH = 50
EXPRESSION_DEPTH = 40
PROSE_DEPTH = 10
"""For braces within braces, and for a condition within braces. All the depths together must fit in a compiled book."""
MARKS_IN_A_ROW = 100
LIST_LENGTH = 100
NUMBER = 1_000_000
SYNTAX_ERRORS_PER_FILE = 100
