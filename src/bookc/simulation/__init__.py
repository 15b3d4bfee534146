"""Playtesting by machine."""
