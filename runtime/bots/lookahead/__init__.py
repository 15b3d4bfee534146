"""Trying things on a copy of the table, to find what makes a step of the plan work."""
