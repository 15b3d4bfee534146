"""Books for the tests of `bookc play` by the full rules."""

from functools import cache

import bookc as api
from bookc.runtime.persistence import book_json
from tests.support import ROOT

LOFT = """\
book "Dream"
  rules comanauts
  draft
comazone attic "The Attic"
  start loft
  demon moth
  counter dust 0..3 lasts comazone
comazone cellar "The Cellar"
  start stairs
  demon damp
demon moth "The Moth"
  defense 5
  action 1..6 "Flutter": speed 2, range 0, strength 3
demon damp "The Damp"
enemy mouse "Mouse"
  copies 2
  defense 3
  action 1..6 "Nibble": speed 1, range 0, strength 2
    on hit: add 1 threat
item lamp "Oil Lamp"
  > It smells of [bold]fish.
  slot hand
environment fog "Fog"
flag warned
page loft "The Loft"
  in attic
  goal "Get out."
  map
    | a b c
    | a d d
    space a hatch: start
    space b gallery
    space c far_end: enemies
    space d eaves: search
    border hatch eaves: wall
    border gallery far_end: locked door
  search: lamp
  entry start
    > Rafters.
  on action "Stamp" repeat
    > Something stirs.
    encounter 2 mouse
  on action "Knock"
    riddle "Who is there?"
      answer "quit": > Nobody leaves.
      otherwise: > Silence.
  on action "Tidy": open task sweep
  on task sweep strength 9 "Sweep up"
    > Spotless.
  on action "Jump": end loss "Splat"
  on exit far_end: turn to nexus
page stairs "The Stairs"
  in cellar
  map
    | a
    space a foot: start
  entry start
    > Dark.
  on exit foot: turn to nexus
"""


@cache
def shipped(name):
    return api.check(ROOT / "books" / name, effort=0).book


@cache
def compiled(name):
    return book_json.dumps(shipped(name))
