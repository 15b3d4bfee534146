"""Sets of states as binary decision diagrams, the graphs that they move over, and backward reachability."""
