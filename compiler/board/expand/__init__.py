"""Expands a Draft's triggers and frame into the story core."""
