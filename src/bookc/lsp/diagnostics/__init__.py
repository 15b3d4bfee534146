"""The editor's list of problems, and their fixes."""
