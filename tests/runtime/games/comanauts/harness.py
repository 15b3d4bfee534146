"""A tiny book, a seated table and loaded dice. Play goes through the public loop."""

import textwrap
from collections import deque

from bookc.runtime.games.comanauts.pieces import ATTRIBUTE_DICE
from bookc.runtime.session.engine import Engine
from bookc.runtime.table.persistence import audit
from bookc.runtime.table.state.decisions import Played
from tests.runtime.table.vocabulary import compiled

NAMES = ("Ann", "Bob", "Cy", "Di")
CORRIDOR = """
    | a b c d
    space a hall: start
    space b yard
    space c lane
    space d pit: enemies
"""
STOCK = {
    "enemy rat": 'enemy rat "Rat"\n  tags vermin\n  copies 6\n  defense 4\n  action 1..6 "Wait": speed 0',
    "demon dread": 'demon dread "Dread"\n  defense 7\n  action 1..6 "Loom": speed 0',
    "item rope": 'item rope "Rope"\n  copies 2\n  slot accessory',
    "status dizzy": 'status dizzy "Dizzy"\n  copies 4',
    "token fire": "token fire",
}


def block(text, depth=1):
    return textwrap.indent(textwrap.dedent(text).strip("\n"), "  " * depth)


def book_text(page="", cards="", *, start="", map=CORRIDOR, header="", zone="", ann="", heir="", players=2):
    """One comazone, whose demon Dread is the Prime. `cards` may replace a card of the STOCK, and add pages."""
    cards = block(cards, 0)
    # Shuffles leave the order alone, so these are dealt as the reserves, and Heir follows Ann.
    spares = ["avatar spare", f'avatar heir "Heir"\n{block(heir)}']
    spares += [f"avatar spare{number}" for number in range(2 * players - 2)]
    parts = [
        f'book "Test"\n  rules comanauts\n  draft\n{block(header)}',
        f'comazone dream "Dream"\n  start room\n  demon dread\n{block(zone)}',
        f"page room\n  in dream\n  map\n{block(map, 2)}\n{block(page)}",
        f"  entry start\n    > A room.\n{block(start, 2)}",
        *spares,
        f'avatar ann "Ann"\n{block(ann)}',
        *(f'avatar {name.lower()} "{name}"' for name in NAMES[1:players]),
        *(card for name, card in STOCK.items() if name not in cards),
        cards,
    ]
    return "\n".join(parts) + "\n"


def map_page(name, body="", zone="dream"):
    return f"\npage {name}\n  in {zone}\n  map\n{block(CORRIDOR, 2)}\n  entry start\n    > Elsewhere.\n{block(body)}\n"


def seat(page="", cards="", *, draw="", roll=(), players=2, packs=(), **parts):
    """Plays up to Ann's first decision. `draw` and `roll` load the first turn's dice."""
    book = compiled(book_text(page, cards, players=players, **parts), *packs)
    return Loaded(book, players, draw, roll).pick_avatars()


def nexus_book(zones=6, header=""):
    """Comazone `z1` has the demon `d1`, the totem `t1`, an introduction and one map; and so on."""
    parts = [f'book "Nexus"\n  rules comanauts\n  draft\n{block(header)}']
    parts += [f"avatar spare{number}" for number in range(4)]
    parts += ['avatar ann "Ann"\n  suspicious in z1, z2', 'avatar bob "Bob"']
    for n in range(1, zones + 1):
        clues = "".join(f"  clue: > Clue {clue} of d{n}.\n" for clue in range(1, 6))
        actions = f"""
            on action "Fight" repeat: encounter demon d{n}
            on action "Leave" repeat: turn to nexus
            on action "Learn" repeat: reveal clue
            on action "Notice" repeat: gain 2 insight
            on inner child at yard: > A child.
        """
        parts += [
            f'comazone z{n} "Z{n}"\n  start intro{n}\n  demon d{n}\n  totem t{n}',
            f"demon d{n}\n  defense 3\n{clues}  ending: > The end of d{n}.",
            f'totem t{n} "T{n}"\n  slot accessory',
            f"page intro{n}\n  entry start: turn to room{n}",
            map_page(f"room{n}", actions, f"z{n}"),
        ]
    return compiled("\n".join(parts))


def dream(header="", zones=6, draw=""):
    """Begins in Z1, with D2 as the Prime."""
    return Loaded(nexus_book(zones, header), draw=draw, values={"comazone": "z1", "prime": "d2"}).pick_avatars()


class Loaded(Engine):
    """Until told otherwise, a turn draws one die of each color, and every die shows 6."""

    def __init__(self, book, players=2, draw="", roll=(), **opening):
        self.log, self._draws, self._faces = [], deque(), deque()
        self.draws(draw).rolls(*roll)
        super().__init__(book, seed=0, players=players, **opening)

    def draws(self, *turns):
        """Loads the next turns' draws, such as `"red red threat"`. Attribute dice make each up to five."""
        for turn in filter(None, turns):
            dice = [die.replace("child", "inner child") for die in turn.split()]
            self._draws += [*dice, *[die for die in ATTRIBUTE_DICE if die != "purple"][: 5 - len(dice)]]
        return self

    def rolls(self, *faces):
        self._faces += faces
        return self

    def do(self, *answers):
        for answer in answers:
            self.answer(answer)
        return self

    def pick_avatars(self):
        while self.question and self.topic == "avatar":
            self.do(NAMES[len(self.state.heroes)])
        return self

    def melee(self, dice="red", *faces, target=None):
        self.rolls(*faces).do("Melee attack")
        if self.topic == "target":
            self.do(target or self.offered[0])
        return self.do(dice) if self.topic == "dice" else self

    def store(self, die):
        self.do("Reserve a die")
        return self.do(die) if self.topic == "pay" else self

    def end_turn(self, next_draw=""):
        return self.draws(next_draw).do("End turn")

    def move(self, space, die=None):
        self.do("Move", space)
        return self.do(die or self.offered[0]) if self.topic == "pay" else self

    def stack_signs(self, *signs):
        """Brings these vital signs to the top of the deck."""
        for sign in reversed(signs):
            self.secrets.signs.remove(sign)
        self.secrets.signs[:0] = signs
        return self

    def fill_track(self, count):
        for _ in range(count):
            self.secrets.bag.remove("threat")
            self.state.threat.append("threat")
        return self

    def played(self, what):
        return [event for event in self.log if isinstance(event, Played) and event.what == what]

    def times_read(self, text):
        return sum(getattr(event, "text", None) == text for event in self.log)

    state = property(lambda self: self.table.state)
    secrets = property(lambda self: self.table.secrets)
    ann = property(lambda self: self.state.heroes[0])
    bob = property(lambda self: self.state.heroes[1])
    foes = property(lambda self: self.state.foes)
    topic = property(lambda self: self.question.id)
    offered = property(lambda self: list(self.question.answers))
    hostile = property(lambda self: self.view()["hostile"])

    def life(self, figure):
        view = self.view()
        shown = next(each for each in (*view["heroes"], *view["foes"]) if each["serial"] == figure.serial)
        return shown["life"] - shown["wounds"]

    def tokens(self, card):
        return sorted(name_of(token["space"]) for token in self.view()["tokens"] if token["card"] == card)

    def _go(self, table):
        table.random = lambda count: self._faces.popleft() - 1 if count == 6 and self._faces else count - 1
        table.shuffle = lambda pile, what: None
        table.draw_from = lambda pile, what: self._draw(table) if pile is table.secrets.bag else pile.pop()
        super()._go(table)

    def _draw(self, table):
        bag, pool, hand = table.secrets.bag, table.state.discards, self._drawn
        die = self._draws.popleft() if self._draws else ATTRIBUTE_DICE[len(hand) % 5]
        hand.append(die)
        if die not in bag and die in pool:
            # A test shouldn't have to count what earlier turns drew.
            bag.append(pool.pop(pool.index(die)))
        return bag.pop(bag.index(die) if die in bag else 0)

    def _advance(self, answer):
        self._drawn = []
        super()._advance(answer)
        self.log += self.events
        assert self.stuck or audit.faults(self.table) == []


def name_of(space):
    return space and space.rpartition(".")[2]


def at(*figures):
    spaces = [name_of(figure.space) for figure in figures]
    return spaces[0] if len(spaces) == 1 else spaces


def held(figure, equipped=None):
    return [each.card for each in figure.held if equipped in (None, each.equipped)]
