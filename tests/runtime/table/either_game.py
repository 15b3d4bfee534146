"""One small map, played by either game's rules. Ann and Bob start in the hall, and nobody defends."""

import textwrap

from bookc import Engine
from bookc.runtime.table.persistence import audit
from tests.runtime.bots.soak import assert_the_narrator_agrees
from tests.runtime.table.vocabulary import ON_A_CARD, compiled

CORRIDOR = "| a b c d e\nspace a hall: start\nspace b yard\nspace c lane\nspace d well\nspace e pit: enemies\n"
_OWN = {
    "comanauts": (
        "avatar",
        "1..6",
        "in dream",
        "comazone dream\n  start room\n  demon dread\ndemon dread\n  defense 9",
    ),
    "aftermath": ("character", "1..3", "", ""),
}


def block(text, depth=1):
    return textwrap.indent(textwrap.dedent(text).strip("\n"), "  " * depth)


def source(rules, page="", cards="", *, start="", map=CORRIDOR, charm=""):
    """Ann has a charm. `ACTS` in `cards` stands for all the values of an enemy's action."""
    hero, acts, inside, frame = _OWN[rules]
    parts = [
        f'book "Test"\n  rules {rules}\n  draft\n  start room\n  forbid defend',
        '  on action "Provoke" repeat: add 5 threat\n  on action "Wait" repeat',
        frame,
        f"page room\n  {inside}\n  map\n{block(map, 2)}",
        f"  entry start\n    > A room.\n{block(start, 2)}\n{block(page)}",
        f'{hero} ann "Ann"\n  starts with charm\n{hero} bob "Bob"\nitem charm "Charm"\n{block(charm)}',
        block(cards, 0).replace("ACTS", acts),
    ]
    return "\n".join(parts) + "\n"


class Room:
    def __init__(self, rules, *parts, seed=0, **named):
        self.engine = Engine(compiled(source(rules, *parts, **named)), seed=seed, players=2)
        self.told = list(self.engine.events)
        for name in ("Ann", "Bob"):
            self.do(*[name] * (name in self.offered))
        self._to_an_action()

    @classmethod
    def doing(cls, rules, term, body, cards="", *, answers=(), **parts):
        """Has Ann take an action with this body, which is the page's or, if the term says so, her charm's."""
        action = f'on action "Do" repeat\n{block(body)}'
        where = {"charm": action} if term.endswith(ON_A_CARD) else {"page": action}
        return cls(rules, cards=cards, **parts | where).do("Do", *answers)

    @property
    def offered(self):
        return self.engine.question.answers if self.engine.question else ()

    @property
    def text(self):
        return " ".join(getattr(event, "text", "") for event in self.told)

    def __getitem__(self, name):
        view = self.engine.view()
        return next(
            (each for part in ("heroes", "foes", "others") for each in view[part] if each["name"] == name), None
        )

    def at(self, *names):
        """Of figures by name, and of tokens by id."""
        tokens = self.engine.view()["tokens"]
        pieces = [self[name] or next(token for token in tokens if token["card"] == name) for name in names]
        return " ".join(str(piece["space"]).removeprefix("room.") for piece in pieces)

    def wounds(self, *names):
        return [self[name]["wounds"] for name in names]

    def do(self, *answers):
        for answer in answers:
            self.told += self.engine.answer(answer)
            assert audit.faults(self.engine.table) == [] and not self.engine.stuck
        return self

    def hold(self, *hand):
        """The dice or cards that fit the game, of these. Nothing is counted afterwards."""
        self.engine.table.active.hand = [
            each for each in hand if (" " in each) == (self.engine.view()["rules"] == "aftermath")
        ]
        return self.rigged("Wait")

    def rigged(self, *answers):
        for answer in answers:
            self.told += self.engine.answer(answer)
        return self

    def enemies_act(self, *ties):
        self.do("Provoke", "End turn", *ties)
        return self._to_an_action()

    def _to_an_action(self):
        while self.engine.question and self.engine.question.id != "action":
            self.do(self.offered[0])
        return self

    def agrees(self):
        """With the narrator, and with a game resumed from its save."""
        assert_the_narrator_agrees(self.engine)
        twin = Engine.resume(self.engine.book, self.engine.save())
        assert (twin.notices, twin.view()) == ((), self.engine.view())
        return self
