"""The methods that can refute a claim. They are trusted."""
