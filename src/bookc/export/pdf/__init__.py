"""A book to print, set by Typst."""
