"""What editors need beside `bookc lsp`."""
