"""The rules that the games share."""
