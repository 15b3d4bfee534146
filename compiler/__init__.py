"""From syntax trees to a checked, compiled book. `pipeline.compile_sources` is the way in."""
