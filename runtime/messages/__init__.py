"""What players are told: events, questions, and the wording of a compiled book."""
