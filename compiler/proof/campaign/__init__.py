"""Proves a board book in parts, each from one arrival on a page to the next. It is trusted."""
