"""Seeded Comanauts books whose cards and pages set one another off, in ways that no sensible writer would."""

from random import Random

from tests.compiler.proof.differential.board_pages import nest

_FIGURES = ("active", "target", "everyone", "enemies", "other avatars", "rat", "dread", "avatars with weapon", "dizzy")
_PLACES = (*_FIGURES, "fire", "spaces next to active", "spaces without enemies", "spaces within 1 of fire")
_THINGS = ("rope", "club", "pike", "dizzy", "fog", "fire", "clarity", "2 dice", "life", "suspicious", "charm")
_INTERRUPTIBLE = ("turn start", "turn end", "move", "act", "attack", "hit", "defeat", "search", "gain", "lose")
_OF_THE_STORY = (
    *("encounter 2 rat", "encounter safe 1 moth", "encounter 3 random vermin", "encounter demon imp with 1 rat"),
    *("encounter demon dread", "situation becomes hostile", "gain insight", "reveal clue", "gain key", "lose key"),
    *("turn to aside", "turn to nexus", "turn to room", "raise tally"),
)
_OF_THE_PAGE = ("set border yard vault to open", "set border hall yard to door", "move everyone to vault")


def generate(seed):
    return "\n".join(_Writer(seed).book()) + "\n"


class _Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        self.density = self.pick(1, 2, 4)

    def pick(self, *choices):
        return self.random.choice(choices)

    def condition(self):
        who = self.pick(*_FIGURES)
        return self.pick(f"any {who}", f"count {who} < 2", f"{who} has rope", "heat > 0", "clarity > 1", "has key")

    def statement(self, place, before, depth):
        own = ("bearer", "this") if place == "card" else ()
        who, where, thing = self.pick(*_FIGURES, *own), self.pick(*_PLACES, *own), self.pick(*_THINGS, *own[1:])
        lines = [
            *(f"gain {thing}", f"lose {thing}", f"{who} gains {thing}", f"{who} loses {thing}", f"{who} heals 1"),
            *(f"{who} takes 1 wound", f"attack {who} strength 4", f"move {self.pick(who, 'fire')} to {where}"),
            *(f"place fire at {where}", f"remove {self.pick('fire', 'rat', 'enemies', 'weapon', 'dizzy', *own)}"),
            *("add 1 threat", "reveal vital sign", "raise heat", "> Heat {heat}.", *["cancel"] * 4 * before),
            *(_OF_THE_STORY if place != "card" else ()),
            *(_OF_THE_PAGE if place == "page" else ()),
        ]
        if not depth or self.random.random() < 0.75:
            return [self.pick(*lines)]
        inner = self.body(place, before, depth - 1)
        return self.pick(
            nest(f"if {self.condition()}", inner),
            nest(f"test agility 4{self.pick('', f' by {who}')}", nest(self.pick("pass", "fail"), inner)),
            nest(self.pick(f"each one in {where}", f"pick one from {where}"), "one takes 1 wound", inner),
        )

    def body(self, place, before=False, depth=1):
        return [line for _ in range(self.pick(1, 1, 2)) for line in self.statement(place, before, depth)]

    def triggers(self, place, count=1):
        lines = []
        for number in range(self.random.randint(0, count * self.density)):
            event = self.pick(*_INTERRUPTIBLE, "threat", "critical", "hostile", "cleared", f'action "{place} {number}"')
            before = event in _INTERRUPTIBLE and self.random.random() < 0.4
            event += self.pick("", "", " enemies", " by avatars", " rat") * (event in _INTERRUPTIBLE)
            modifiers = self.pick("", "", "", " optional", " costs 1 clarity", " costs 1 life", " once per turn")
            guard = self.pick("", "", f" if {self.condition()}")
            lines += nest(f"on {'before ' * before}{event}{modifiers}{guard}", self.body(place, before))
        return lines

    def card(self, header, *properties):
        roll = self.pick("life", "life", "dice", "defense", "melee", "speed")
        rule = f"bonus {self.pick('+1', '-1')} {roll}{self.pick('', ' for enemies', ' for avatars at fire')}"
        rules = [rule] * (header != "token fire" and self.random.random() < 0.3)
        return nest(header, list(properties), rules, self.triggers("card"))

    def book(self):
        settings = [f"setting enemy_slots {self.pick(1, 2, 5)}", f"setting stable_signs {self.pick(5, 40)}"]
        settings += [f"setting reserve_avatars {self.pick(0, 2, 9)}", f"setting starting_life {self.pick(1, 3, 9)}"]
        plan = nest("map", "| a b c", "space a hall: start, search", "space b yard: enemies", "space c vault")
        bite = 'action 1..6 "Bite": speed 1, range 1, strength 3'
        return [
            *nest('book "Awkward"', "rules comanauts", "draft", settings, self.triggers("book", 2)),
            *("counter heat 0..3", "counter tally 0..3", "item key", "  quest"),
            *nest("comazone dream", "start room", "demon dread", "totem charm"),
            *nest(
                "page aside",
                nest(
                    "entry start", self.pick("reveal vital sign", "active takes 2 wounds", "gain rope"), "turn to room"
                ),
            ),
            *nest(
                "page room",
                *("in dream", "search: rope, pike", plan, "  border yard vault: locked door"),
                nest(
                    "entry start",
                    self.pick("encounter 1 rat", "place fire at yard", "everyone becomes dizzy", "gain fog"),
                ),
                nest("on inner child at hall", self.body("page")),
                nest("on objective yard", self.body("page")),
                nest("on reach vault repeat", self.body("page")),
                nest('on task haul strength 6 "Haul" repeat', self.body("page")),
                nest('on action "Poke" repeat', self.body("page")),
                self.triggers("page", 4),
            ),
            *self.card("demon dread", "defense 3", "clue: > A hint.", bite),
            *self.card("demon imp", "defense 2", bite),
            *self.card("enemy rat", "tags vermin", "copies 3", "defense 2", "loot club", bite),
            *self.card("enemy moth", "tags vermin", "life 2", bite),
            *(
                line
                for name in "abcd"
                for line in self.card(f"avatar {name}1", f"starts with {self.pick('club', 'pike', 'rope')}")
            ),
            *self.card("item rope", "copies 3", "slot accessory"),
            *self.card("item club", "tags weapon", "copies 3", "slot hand"),
            *self.card("item pike", "tags weapon", "slot hands"),
            *self.card("status dizzy", "copies 3", "removal smarts 3"),
            *self.card("sheet nurse", "starts with dizzy"),
            *(line for header in ("environment fog", "token fire", "totem charm") for line in self.card(header)),
        ]
