"""Writes a compiled book for other frontends."""
