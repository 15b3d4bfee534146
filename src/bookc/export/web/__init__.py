"""One HTML file that plays a book."""
