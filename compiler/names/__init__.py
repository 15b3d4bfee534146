"""What each name in a book stands for, and what else could be written there, for an editor."""
