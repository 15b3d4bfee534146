"""Named rules: each `use` is replaced by its rule's lines before the book is lowered."""
