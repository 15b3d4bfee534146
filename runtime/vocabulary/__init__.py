"""What board books can say: one closed vocabulary, as rows."""
