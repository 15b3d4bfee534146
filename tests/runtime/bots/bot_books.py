"""Small board books unlike the shipped ones. Each case is the rest of one map page, with one way to win."""

from functools import cache
from textwrap import dedent, indent

from tests.support import compiled

_MAP = """
  map
    | a b c
    | d e f
    space a porch: start
    space b hall
    space c pantry: SEARCH
    space d stairs
    space e landing: enemies
    space f attic: enemies
  entry start: > In.
"""
_CARDS = """
item brass_key "Brass Key"
  quest
item crowbar "Crowbar"
  slot accessory
enemy moth "Moth"
  copies 4
  defense 3
  action 1..FACES "Flutter": speed 1, range 0, strength 1
token crumb "Crumb"
"""
_COMANAUTS = """
book "Dream"
  rules comanauts
  draft
comazone house "House"
  start room
  demon lodger
demon lodger "Lodger"
  defense 3
  action 1..6 "Loom": speed 1
  ending: > Gone.
page room "Room"
  in house
"""
_AFTERMATH = """
book "Colony"
  rules aftermath
  draft
  start dawn
  setting goal_target 1
page dawn
  entry start
    choose mission
    travel
travel house "House"
  | a b
  space a home: start
  space b room
mission errand "Errand"
  main
  repeat
  at room
  allowance 9
  on success: discover prize
discovery prize "Prize"
character blot "Blot"
  life 4
  goal "Win the prize." if has prize
page home "Home"
  entry start
    choose
      option "Go out": travel
      option "Give up": mission fails
page room "Room"
"""


def source(rules, body, cards=""):
    """In `body`, WIN wins the game, and FIGURES is the rules' word for the party."""
    dream = rules == "comanauts"
    body = dedent(body).strip("\n")
    body += "" if "on threat" in body else "\non threat: > A creak."
    text = (_COMANAUTS if dream else _AFTERMATH).strip() + _MAP + indent(body, "  ") + _CARDS + dedent(cards)
    words = {
        "WIN": ("end win", "mission succeeds"),
        "FIGURES": ("avatars", "characters"),
        "SEARCH": ("search", "scavenge"),
        "FACES": ("6", "3"),
    }
    for word, (in_comanauts, in_aftermath) in words.items():
        text = text.replace(word, in_comanauts if dream else in_aftermath)
    return text


def book(rules, body, cards=""):
    return compiled(source(rules, body, cards))


BOTH = {
    "a search": "on SEARCH: WIN",
    "a search in one place": "on SEARCH at pantry: WIN",
    "someone elsewhere": 'on action "Pull" at hall if any FIGURES at attic: WIN',
    "two on two spaces": "on turn end if any FIGURES at stairs and any FIGURES at pantry: WIN",
    "two on one space": 'on action "Heave" at attic if count FIGURES at attic >= 2: WIN',
    "nobody left behind": 'on action "Bolt" at attic if no FIGURES not at attic: WIN',
    "a condition inside": """
        on action "Pull" at hall repeat
          if any FIGURES at attic: WIN
    """,
    "an ordinary item": """
        on action "Rummage" at pantry: gain crowbar
        on action "Prise" at stairs if active has crowbar: WIN
    """,
    "an item of anyone's": """
        on reach pantry: gain crowbar
        on action "Prise" at stairs if has crowbar: WIN
    """,
    "a token": """
        on action "Scatter" at pantry repeat: place crumb at hall
        on action "Call" at stairs if any crumb: WIN
    """,
    "a failed test": """
        on action "Balance" at hall repeat
          test agility 3
            pass: > Steady.
            fail: WIN
    """,
    "threat": "on threat: WIN",
    "a move": "on move FIGURES at attic: WIN",
    "a turn begun": "on turn start at attic: WIN",
    "safe enemies": """
        on reach hall: encounter safe 2 moth
        on cleared: WIN
        on threat: situation becomes hostile
    """,
    "enemies that come with the threat": """
        on threat: encounter 1 moth
        on defeat moth: WIN
    """,
    "no enemies": """
        on reach hall: encounter 2 moth
        on action "Rest" at attic if no enemies and seen start: WIN
    """,
    "a key on another page": """
        on action "Unlock" at attic once per game if has brass_key: WIN
        on exit stairs: turn to cellar
    """,
    "a page with no map": "on exit stairs: turn to study",
    "a shut door": """
        on action "Latch" at porch
          set border landing attic to door
          set border pantry attic to wall
          gain brass_key
        on action "Unlock" at attic if has brass_key: WIN
    """,
    "a trap on the way": """
        on reach hall repeat: active takes 2 wounds
        on action "Leave" at pantry: WIN
    """,
    "an ending on the way": """
        on reach hall: end loss
        on action "Leave" at pantry: WIN
    """,
    "a useless lever": """
        counter clicks 0..3
        on action "Click" repeat: set clicks to 1
        on reach attic: WIN
    """,
    "a way that never opens": """
        on action "Wish" if any crumb: WIN
        on objective attic: gain brass_key
        on action "Dig" at stairs if has brass_key: WIN
    """,
}
ONLY = {
    "comanauts": {
        "the inner child": "on inner child at attic: WIN",
        "an item that is searched for": """
            search: crowbar
            on action "Prise" at stairs if active has crowbar: WIN
        """,
        "a price": 'on action "Focus the mind" at hall costs 2 clarity: WIN',
        "a demon": "on reach attic: encounter demon lodger",
    },
    "aftermath": {
        "food": """
            on action "Pick berries" at pantry repeat: raise food
            on action "Feast" at stairs if food >= 8: WIN
        """,
        "a price": """
            on action "Strip wire" at pantry repeat: raise scrap by 2
            on action "Build" at stairs costs 8 scrap: WIN
        """,
        "a nest": "on nest: WIN",
        "a talk": """
            on reach hall: encounter safe 1 wren
            on communicate wren: WIN
        """,
    },
}
_MORE = """
page cellar "Cellar"
  ZONE
  map
    | a b
    space a steps: start
    space b coal
  entry start: > Dark.
  on objective coal: gain brass_key
  on threat: > A drip.
  on exit steps: turn to room
page study "Study"
  ZONE
  entry start: > Quiet.
  on action "Doze" repeat: > Time passes.
  on action "Read": gain brass_key
  on action "Sign" if has brass_key: turn to room.finale
enemy wren "Wren"
  defense 9
  TALK
  action 1..FACES "Hop": speed 1
"""


@cache
def case(rules, name):
    dream = rules == "comanauts"
    more = _MORE.replace("ZONE", "in house" * dream).replace("TALK", "communicate 3" * (not dream))
    return book(rules, dedent((BOTH | ONLY[rules])[name]) + "\nentry finale: WIN", more)


CASES = [(rules, name) for rules in ONLY for name in BOTH | ONLY[rules]]
