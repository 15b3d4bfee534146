"""What the engines of both games share."""
