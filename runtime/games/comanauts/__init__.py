"""The full rules of Comanauts."""
