"""A book as a transition system, the claims about it, and the playthroughs that have been found."""
