"""Checks on a book whose names and types are sound. Each code is documented beside its check."""
