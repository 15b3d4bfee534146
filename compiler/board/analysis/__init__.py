"""What the checks on a board book work out about a Draft."""
