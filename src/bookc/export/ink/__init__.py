"""The narrator's game as an ink script."""
