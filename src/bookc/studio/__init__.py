"""The live studio."""
