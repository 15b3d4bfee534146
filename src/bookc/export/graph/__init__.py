"""The story graph, drawn."""
