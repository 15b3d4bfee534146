"""Comanauts on paper and in the terminal."""
