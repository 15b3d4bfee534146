"""The `bookc` command."""

MOST_EFFORT = 1000
