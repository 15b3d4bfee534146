"""Traces and vectors by which any player of compiled books can be checked. See docs/frontends.md."""
