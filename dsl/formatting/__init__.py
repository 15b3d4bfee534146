"""`bookc fmt`: the one canonical layout of a source."""
