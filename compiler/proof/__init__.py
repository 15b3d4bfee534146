"""Decides what happens over every playthrough. docs/proof.md describes the method; `prover` is the way in."""
