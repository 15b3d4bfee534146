"""Routes through the story for the search to follow, by delete relaxation."""
