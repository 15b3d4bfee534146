"""Runs a writer's scripted plays."""
