"""Comanauts and Aftermath books. `lower` types one into a Draft, and `expand` turns that into the story core."""
