"""What the compiler knows of Comanauts."""
