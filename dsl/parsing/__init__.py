"""The parts of the parser: indentation, tokens, the Lark grammar, and the tree of one line."""
