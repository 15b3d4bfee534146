"""What the proof found, as diagnostics that say why."""
