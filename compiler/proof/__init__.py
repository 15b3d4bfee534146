"""Decides what happens over every playthrough. `prover` asks the questions, and `schedule` lists the methods."""
