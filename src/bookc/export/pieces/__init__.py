"""Cards, standees, tokens and mats: what they are, and the pictures that bookc draws for them."""
