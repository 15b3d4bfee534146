"""Each game's parts at the edges: its printed book, and its panels in the terminal."""
