"""Resolves and types a board book and its packs, into a Draft."""
