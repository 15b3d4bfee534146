"""Play by the full rules, in the terminal."""
