"""Small comazones that can be won, each by a mechanic of its own. The verdicts are model-labelled."""

import textwrap

FRAME = """\
book "Puzzle"
  rules comanauts
  draft
comazone zone
  start one
  demon boss
demon boss
  defense 5
  action 1..6 "Hit": speed 2, range 0, strength 4
  ending
    > You wake.
enemy shade
  copies 4
  defense 3
  action 1..6 "Clutch": speed 2, range 0, strength 3
{cards}
page one
  in zone
  map
{page}
  on threat: > A clock ticks.
page last
  in zone
  map
    | a
    space a floor: start, enemies
  entry start: encounter demon boss
  on threat: encounter 1 shade
"""
ROOM = """
  | a b c
  | d e f
  space a hall: start
  space b mid
  space c far
  space d nook
  space e well
  space f ledge: enemies
"""


def puzzle(page, cards="", map=ROOM):
    return FRAME.format(cards=cards, page=textwrap.indent((map + textwrap.dedent(page)).strip("\n"), "  "))


PUZZLES = {
    "two plates": puzzle("""
        entry start
        on action "Heave" if any avatars at nook and any avatars at far: turn to last
    """),
    "two crates": puzzle(
        """
        entry start
          place crate at mid
          place barrel at nook
        on action "Push" at crate repeat
          pick spot from spaces next to crate
            move crate to spot
        on action "Roll" at barrel repeat
          pick spot from spaces next to barrel
            move barrel to spot
        on exit hall if crate at ledge and barrel at far: turn to last
        """,
        "token crate\ntoken barrel",
    ),
    "a deadly short cut": puzzle("""
        entry start
        on reach mid: end loss
        on exit far: turn to last
    """),
    "a countdown with a turn to spare": puzzle("""
        counter fuse 0..3 starts 3 lasts visit
        entry start
        on turn end
          lower fuse
          if fuse is 0: end loss
        on action "Cut the fuse" at ledge: turn to last
    """),
    "a key that the table keeps": puzzle(
        """
        entry start
        on reach nook: active gains key
        on action "Unlock" at far if active has key: turn to last
        """,
        "item key\n  slot hand",
    ),
    "a bow for an enemy over a gap": puzzle(
        """
        entry start: encounter 1 shade
        on reach hall: active gains bow
        on cleared: turn to last
        """,
        "item bow\n  slot hand\n  range 3",
        "\n  | a b c\n  space a hall\n  space b mid: start\n  space c perch: enemies\n  border mid perch: gap\n",
    ),
    "levers in order": puzzle("""
        counter pulled 0..3 lasts visit
        entry start
        on action "Red" at far repeat
          if pulled is 0: raise pulled
          else: set pulled to 0
        on action "Green" at nook repeat
          if pulled is 1: raise pulled
          else: set pulled to 0
        on action "Blue" at ledge repeat
          if pulled is 2: turn to last
          else: set pulled to 0
    """),
    "fires to put out": puzzle(
        """
        entry start
          place fire at far
          place fire at nook
          place fire at ledge
        on action "Douse" at fire repeat: remove fire at active
        on exit hall if no fire: turn to last
        """,
        "token fire",
    ),
    "one figure's turn start": puzzle("""
        entry start
        on turn start avatars at well: > The well sighs.
        on exit far: turn to last
    """),
}
THREE_PLATES = puzzle("""
    entry start
    on action "Heave" if any avatars at nook and any avatars at far and any avatars at well: turn to last
""")
WEIGHTS = puzzle(
    """
    entry start
    on action "Iron" repeat: place iron at hall
    on action "Tin" repeat: place tin at hall
    on action "Lead" repeat: place lead at hall
    on action "Weigh" if count iron is 9 and count tin is 13 and count lead is 11: turn to last
    """,
    "token iron\ntoken tin\ntoken lead",
)
"""No weight can be taken off again, and nothing tells the search that it is getting warmer."""
