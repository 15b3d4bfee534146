"""The interpreter, which runs a compiled book from one question to the next."""
