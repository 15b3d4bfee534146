"""Compiled books and saves as JSON text."""
