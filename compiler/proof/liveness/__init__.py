"""Finds the live states, from which play can still finish or win, and the moves that leave them. It is trusted."""
