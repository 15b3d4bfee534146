"""Checks the proof against a brute-force search, on generated books."""
