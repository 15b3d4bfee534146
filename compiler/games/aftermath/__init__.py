"""What the compiler knows of Aftermath."""
