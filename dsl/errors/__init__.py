"""Words what the parser rejected, and finds the line to blame."""
