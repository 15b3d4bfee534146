"""A tiny Aftermath book, and a table whose dice and draws a test can rig."""

import re
import textwrap
from dataclasses import replace
from unittest.mock import patch

from bookc.runtime.games.aftermath.pieces import BLACK, CALAMITY, color
from bookc.runtime.games.aftermath.table import AftermathTable
from bookc.runtime.model.hidden_ids import hidden_id
from bookc.runtime.registry import GAMES
from bookc.runtime.session import engine
from bookc.runtime.session.game import Game
from bookc.runtime.table.persistence import audit
from bookc.runtime.walkthroughs import script
from tests.runtime.table.vocabulary import compiled
from tests.support import check

LANE = """
    | a b c d
    space a gate: start
    space b path
    space c lawn
    space d hedge: enemies
"""
ONE_ROOM = "| a b\nspace a gate: start, enemies\nspace b path"
"""Enemies come in among the party."""

STOCK = """
page dawn
  entry start
    choose mission
    turn to yard
travel garden
  | a b c
  space a home: start
  space b yard
  space c shed
page home "Home"
  entry start: travel
page shed "Shed"
  map
    | a b
    space a sill: start
    space b shelf: enemies
  entry start
  on action "Go back" repeat: turn to yard
mission errand "Errand"
  main
  repeat
  at yard
  allowance 3
character ash "Ash"
  life 4
character birch "Birch"
  life 3
character cedar "Cedar"
  life 3
character dock "Dock"
  life 3
enemy rat "Rat"
  tags vermin
  copies 8
  life 1
  defense 3
  communicate 4
  action 1 "Sniff": speed 1
  action 2 "Bite": speed 1, range 0, strength 3
  action 3 "Leap": speed 3, range 0, strength 3
"""


def indented(text, depth):
    return textwrap.indent(textwrap.dedent(text).strip("\n"), "  " * depth)


def source(page="", *, start="", map=LANE, header="", cards=""):
    """Play opens on the page `yard`. A declaration in `cards` replaces the stock one of the same name."""
    written = re.split(r"\n(?=\S)", f"{STOCK.strip()}\n{indented(cards, 0)}")
    declarations = {" ".join(each.split()[:2]): each for each in written}
    parts = [
        'book "Test"\n  rules aftermath\n  draft\n  start dawn\n  on action "Wait" repeat',
        "" if "later games" in header else "  later games start dawn",
        indented(header, 1),
        'page yard "Yard"\n  map',
        indented(map, 2),
        "  entry start",
        indented(start, 2),
        '  on action "Go on" repeat: turn to shed\n  on action "Finish" repeat: mission succeeds',
        indented(page, 1),
        *declarations.values(),
    ]
    return "\n".join(parts) + "\n"


def book_of(text, *packs):
    return compiled(text, *(indented(pack, 0) + "\n" for pack in packs))


def replayed(text, moves):
    """The narrator's game after these lines of a walkthrough. Only the last may leave it stuck."""
    lines = "".join(f"  {move}\n" for move in moves)
    report = check(f'{text}walkthrough "replay"\n{lines}')
    game = Game(report.book, draws_by_hand=True)
    failure = script.run(report.walkthroughs[-1], game)
    assert failure is None or (game.stuck and failure.at.line >= text.count("\n") + len(moves) + 1), failure
    return game


class Rigged(AftermathTable):
    """Nothing is shuffled, dice show 0, and no threat or calamity is drawn, until a test says otherwise."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.faces, self.next_cards = [], []

    def random(self, count):
        die = self.index.numbers("resolution_die")
        return die.index(self.faces.pop(0)) if self.faces else die.index(0) if count == len(die) and 0 in die else 0

    def shuffle(self, pile, what):
        pass

    def draw_from(self, pile, what):
        if pile is not self.secrets.deck:
            return pile.pop(0)
        calm = (card for card in (*pile, *self.state.discards) if color(card) not in (BLACK, CALAMITY))
        return fetch(self, self.next_cards.pop(0) if self.next_cards else next(calm))


def fetch(table, card):
    """From wherever it lies, so that the cards still add up."""
    piles = (table.secrets.deck, table.state.discards, *(hero.hand for hero in table.state.heroes))
    next(pile for pile in piles if card in pile).remove(card)
    return card


def cards_in(text):
    return text.split(", ") if text else []


class Play:
    """Answers through the public loop, and checks after each answer that the table is sound."""

    def __init__(self, book, *, save=None, players=2, seed=0, rigged=True, **opening):
        with patch.dict(GAMES, {"aftermath": replace(GAMES["aftermath"], table=Rigged)} if rigged else {}):
            self.engine = (
                engine.Engine.resume(book, save, players=players)
                if save
                else engine.Engine(book, seed=seed, players=players, **opening)
            )
        self.told = list(self.engine.events)

    @property
    def table(self):
        return self.engine.table

    @property
    def view(self):
        return self.engine.view()

    @property
    def asked(self):
        return self.engine.question.id

    @property
    def offered(self):
        return list(self.engine.question.answers)

    @property
    def dials(self):
        return self.view["dials"]

    @property
    def text(self):
        return " ".join(getattr(event, "text", "") for event in self.told)

    @property
    def foes(self):
        return [foe["card"] for foe in self.view["foes"]]

    def __getitem__(self, name):
        """A figure as the view shows it, by its name."""
        return next(each for each in (*self.view["heroes"], *self.view["foes"]) if each["name"] == name)

    def held(self, name, equipped=None):
        return [held["card"] for held in self[name]["held"] if equipped in (None, held["equipped"])]

    def pile(self, name):
        return [each["card"] for each in self.view[name]]

    def played(self, what):
        return [event for event in self.told if getattr(event, "what", "") == what]

    def option(self, label):
        return next(option for option in self.engine.question.options if option.label == label)

    def story(self, name):
        values = self.table.story.memory.values
        return values[name if name in values else hidden_id(name)]

    def do(self, *answers):
        for answer in answers:
            self.told += self.engine.answer(answer)
            assert audit.faults(self.table) == []
        return self

    def sit_down(self):
        """Takes the first characters, and the errand."""
        while self.engine.question and (self.asked == "character" or "Errand" in self.offered):
            self.do("Errand" if "Errand" in self.offered else self.offered[0])
        return self

    def dice(self, *faces):
        """The next resolution dice. In a test, white is rolled before black."""
        self.table.faces += faces
        return self

    def hold(self, cards, name=None):
        """Replaces the active character's hand, or another's."""
        hero = self.table.state.heroes[self[name]["serial"]] if name else self.table.active
        self.table.secrets.deck += hero.hand
        hero.hand = []
        hero.hand = sorted([fetch(self.table, card) for card in cards_in(cards)])
        return self.do("Wait")

    def put(self, name, space):
        figures = (*self.table.state.heroes, *self.table.state.foes)
        next(each for each in figures if self.table.name(each) == name).space = space
        return self.do("Wait")

    def threat(self, *values):
        self.table.state.threat += [fetch(self.table, f"black {value}") for value in values]
        return self

    def next_turn(self, drawing="", ending="End turn"):
        """Ends this turn. The next character discards its hand, and draws these cards first."""
        self.table.next_cards += cards_in(drawing)
        self.do(ending)
        if self.engine.question and self.asked == "refill":
            self.do(self.offered[-1])
        return self

    def nest(self):
        return self.do("End turn, and nest")

    def go_to(self, space, cards="white 3, white 3"):
        self.hold(cards).do("Move", space)
        return self.do(self.offered[0]) if self.asked == "pay" else self

    def slay(self, name=None):
        """A melee attack that hits."""
        self.hold("red 3").dice(2, -1).do("Melee attack")
        return self.do(name or self.offered[0]) if self.asked == "target" else self

    def finish(self):
        return self.do("Finish", "End turn")

    def next_game(self):
        return self.finish().do("next game").sit_down()


def seated(page="", *, players=2, values=None, packs=(), rigged=True, seed=0, **parts):
    """At Ash's first action, unless the page's start entry asks something first."""
    book = book_of(source(page, **parts), *packs)
    return Play(book, players=players, values=values, rigged=rigged, seed=seed).sit_down()


def ash(*lines):
    """Ash's card, with more on it."""
    return '\ncharacter ash "Ash"\n  life 4\n' + "".join(f"{indented(line, 1)}\n" for line in lines)


def enemy(name, *lines, action="speed 0", life=1):
    """One with the same action whatever its threat card."""
    lines = (f"life {life}", "defense 3", *lines, f'action 1..3 "Act": {action}')
    return f'\nenemy {name} "{name.title()}"\n' + "".join(f"{indented(line, 1)}\n" for line in lines)


def card(heading, *lines):
    """`card("item pin", "slot paw")` has the title Pin."""
    title = heading.split()[1].replace("_", " ").title()
    return f'\n{heading} "{title}"\n' + "".join(f"{indented(line, 1)}\n" for line in lines)


def errand(*lines):
    return card("mission errand", "main", "repeat", "at yard", "allowance 3", *lines)


def actions(**bodies):
    """`Hurt="active takes 1 wound"` is an action that is always on offer."""
    return "".join(f'on action "{label}" repeat\n{indented(body, 1)}\n' for label, body in bodies.items())
