"""How the competent bot finds its way through a story."""
