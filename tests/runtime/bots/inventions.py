"""Pages whose rules the bot can learn only by trying them. Each is written for both games."""

from functools import cache

from tests.runtime.bots import bot_books
from tests.support import compiled

_CARDS = """
token cart "Cart"
token guard "Guard"
token child "Child"
item shears "Shears"
  slot accessory
  tags sharp
enemy queen "Queen"
  life 2
  defense 3
  action 1..FACES "Hum": speed 0
"""
PAGES = {
    "a cart to push": """
        on reach porch: place cart at hall
        on action "Push" at cart repeat
          pick spot from spaces next to cart
            move cart to spot
        on action "Unload" at stairs if cart at attic: WIN
    """,
    "a cart that is tested for once it has moved": """
        on reach porch: place cart at stairs
        on action "Push" at cart repeat
          test strength 2
            pass
              pick spot from spaces next to cart
                move cart to spot
              if cart at pantry: WIN
    """,
    "a winch with a choice": """
        on reach porch: place cart at porch
        on action "Winch" at landing repeat
          choose
            option "Let go": move cart to porch
            option "Wind"
              if cart at hall: move cart to pantry
              else: move cart to hall
        on turn end if cart at pantry: WIN
    """,
    "a child who walks only in company": """
        on reach porch: place child at stairs
        on turn end if any FIGURES at child
          if child at attic: move child to pantry
          if child at landing: move child to attic
          if child at stairs: move child to landing
        on exit porch if child at pantry: WIN
    """,
    "exactly two": """
        on action "Scatter" repeat: place crumb at active
        on action "Call" at porch if count crumb at attic is 2 and count crumb is 3: WIN
    """,
    "a queen whom the crumbs protect": """
        on reach porch
          place crumb at stairs
          encounter queen
        on before hit queen if any crumb: cancel
        on action "Sweep" at crumb repeat: remove crumb
        on defeat queen: WIN
    """,
    "a guard on a round": """
        on reach porch: place guard at pantry
        on turn end
          if guard at pantry: move guard to hall
          else if guard at hall: move guard to landing
          else if guard at landing: move guard to attic
          else: move guard to pantry
          if any FIGURES at guard: end loss
        on task dig strength 14 "Dig" at attic: WIN
    """,
    "a guard who paces the way across": """
        on reach porch: place guard at hall
        on turn end
          if guard at hall: move guard to landing
          else: move guard to hall
          if any FIGURES at guard: end loss
        on task dig strength 14 "Dig" at attic: WIN
    """,
    "a cart to push while the floor creaks": """
        on reach porch: place cart at hall
        on turn end: > A creak.
        on action "Push" at cart repeat
          pick spot from spaces next to cart
            move cart to spot
          if cart at stairs: turn to room.outside
        entry outside: WIN
    """,
    "a tool that works only when it is equipped": """
        on reach stairs: active gains shears
        on action "Cut" at attic if active has sharp: WIN
    """,
    "a crank that needs someone on the brake": """
        on reach porch: place cart at hall
        on action "Crank" at stairs repeat if any FIGURES at pantry: move cart to attic
        on action "Unload" at attic if cart at attic: WIN
    """,
}


def source(rules, name):
    """`on reach porch` sets the page up, as the party comes in there."""
    return bot_books.source(rules, PAGES[name], _CARDS)


@cache
def invention(rules, name):
    return compiled(source(rules, name))
