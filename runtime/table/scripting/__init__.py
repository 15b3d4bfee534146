"""Runs what a book says on the table: effects, cards' scripts, triggers and the story's questions."""
