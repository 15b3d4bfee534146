"""Embers, a third game, which is registered from outside the package."""
