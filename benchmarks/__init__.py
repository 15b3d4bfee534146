"""Generated books, and a runner that times bookc on them beside the inkjs compiler."""
