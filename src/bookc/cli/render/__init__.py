"""Draws games, diagnostics and progress in the terminal."""
