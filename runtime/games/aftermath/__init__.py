"""The full rules of Aftermath."""
