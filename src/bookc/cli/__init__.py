"""The `bookc` command."""
