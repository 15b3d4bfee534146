"""Bounds that hold for every compiled book, however it was made."""

NUMBER = 1_000_000
DICE = 100
SIDES = 1_000
JSON_DEPTH = 320
STEPS_WITHOUT_A_QUESTION = 1_000_000
DRAWS_IN_A_ROW = 1_000
"""With secret rolls and setup questions. Nobody is asked anything that could stop a loop of them."""
SHAPES = 40
"""On one map."""
CANVAS_SIDE = 20_000
