"""`bookc play`: a game with a person, a bot or a program."""
