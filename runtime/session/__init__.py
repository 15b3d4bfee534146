"""One play of a book, narrated or by the full rules: the loop that every frontend uses."""
