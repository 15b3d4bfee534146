"""What lies on a table, and what can be read from it without changing it."""
