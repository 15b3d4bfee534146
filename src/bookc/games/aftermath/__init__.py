"""Aftermath on paper and in the terminal."""
