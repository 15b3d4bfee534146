"""A game by the full rules as a save, and how one is carried over to an edited book."""
