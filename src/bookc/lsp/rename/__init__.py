"""Renaming a name, in the book, its recorded games and its saves."""
