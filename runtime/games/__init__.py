"""The games that a board book can be for. Each has a folder, and registers one specification."""
