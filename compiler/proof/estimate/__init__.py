"""Over-approximations of play. Refutations rest on them and players steer by them, but they settle no claim."""
