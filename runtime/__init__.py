"""The compiled book, and everything needed to play one. Nothing here depends on the compiler."""
