"""What is said of a map's shapes. They stand apart, so that listing the codes loads no lowering."""

from bookc.dsl.diagnostic import Code

BAD_SHAPE = Code(
    "bad-shape",
    "error",
    meaning="""
        A map's shapes don't make a floor plan. One overlaps another, crosses itself, is too thin to stand in or
        leaves the canvas, or a space has no shape.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          map
            canvas 600 by 400
            space a floor: start
            space b stairs
            shape floor: 0 0, 350 0, 350 400, 0 400
            shape stairs: 300 0, 600 0, 600 400, 300 400
          entry start
          on threat: end loss
          on exit stairs: end win
    """,
    fix="Move the corners near the point that the message gives. Spaces that touch should share their corners.",
    blocking=True,
)
NEAR_MISS = Code(
    "near-miss",
    "warning",
    meaning="""
        Two shapes look as if they touch, but the rules say otherwise: a narrow gap parts them, or they meet only at
        a corner or along a very short edge. Or they do touch, with a crack between them that blocks sight.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        page hall
          map
            canvas 600 by 400
            space a floor: start
            space b stairs
            shape floor: 0 0, 297 0, 297 400, 0 400
            shape stairs: 300 0, 600 0, 600 400, 300 400
          entry start
          on threat: end loss
          on action "Rest": end win
    """,
    fix="Give them the same corners along their edge, or settle it with `touch floor stairs: yes` or `: no`.",
)
