"""Resolves and types the story language, and builds the compiled tree."""
