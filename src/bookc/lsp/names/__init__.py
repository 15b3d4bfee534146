"""What the compiler says of names and labels, by the places that an editor asks about."""
