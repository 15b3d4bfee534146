"""The random parts that books of both board games are made of: conditions, bodies, triggers and maps."""

from dataclasses import dataclass, field, replace
from random import Random

LIFETIMES = ["turn", "visit", "game", "campaign"]


def nest(header, *lines):
    """Each of the lines may be a list of lines."""
    flat = [line for each in lines for line in ([each] if isinstance(each, str) else each)]
    return [header, *(f"  {line}" for line in flat)]


@dataclass(frozen=True)
class Where:
    """What a body may hold, given where it stands."""

    on_map: bool = False
    entries: list[str] = field(default_factory=list)
    """The page's own entries, into which `read` and `goto` add the ones they name."""
    may_link: bool = True
    may_leave: bool = True
    depth: int = 1


class PageWriter:
    """A game's writer adds its frame, and says what its words are."""

    lifetimes = LIFETIMES
    table_conditions = ("any rat", "no enemies", "active has rope")
    events = ("turn start", "turn end", "hit", "before attack")

    def __init__(self, seed):
        self.random = Random(seed)
        self.care = self.random.choice([1.0, 1.0, 0.85, 0.6, 0.4])
        """How often the writer guards against a mistake."""
        self.asks = self.chance(0.6)
        self.counts_players = self.chance(0.15)
        self.shared, self._serial = [], 0
        self.variable = self.pick("flag", "flag", "counter", "state")

    def chance(self, probability):
        return self.random.random() < probability

    def careful(self):
        return self.chance(self.care)

    def pick(self, *choices):
        return self.random.choice(choices)

    def fresh(self, stem):
        self._serial += 1
        return f"{stem}{self._serial}"

    def effects(self):
        """The game's own one-line statements."""
        raise NotImplementedError

    def story_conditions(self):
        raise NotImplementedError

    def leaving(self):
        raise NotImplementedError

    def common_declarations(self):
        """To be called last, as it declares what the rest has used."""
        declared = {"flag": "flag mark", "counter": "counter mark 0..2", "state": "state mark: low, high"}
        lines = [f"{declared[self.variable]} lasts {self.pick(*self.lifetimes)}"]
        if self.chance(0.25):
            lines.append("promise winnable")
        if self.chance(0.25):
            lines.append(f"promise never {self.marked()} and {self.story_condition()}")
        heard = self.trigger(self.pick("gain this", "lose this", "turn end"), Where()) if self.chance(0.25) else []
        return [
            *lines,
            *nest('item key "Key"', "quest", heard),
            'item rope "Rope"',
            *nest('enemy rat "Rat"', "tags vermin", "copies 4", "defense 3", 'action 1..6 "Bite": speed 1'),
            *self.shared,
        ]

    # Conditions and bodies

    def marked(self):
        return {"flag": "mark", "counter": "mark >= 2", "state": "mark is high"}[self.variable]

    def marking(self):
        return {"flag": "set mark", "counter": "raise mark", "state": "set mark to high"}[self.variable]

    def unmarking(self):
        return {"flag": "clear mark", "counter": "lower mark", "state": "set mark to low"}[self.variable]

    def story_condition(self):
        atoms = [self.marked(), self.marked(), "has key", "situation is safe", *self.story_conditions()]
        return self.pick("", "", "not ") + self.pick(*atoms, *(["players >= 3"] * 3 * self.counts_players))

    def condition(self):
        def atom():
            return self.pick(*self.table_conditions) if self.asks and self.chance(0.5) else self.story_condition()

        return f"{atom()} {self.pick('and', 'or')} {atom()}" if self.chance(0.2) else atom()

    def body(self, where):
        lines = [line for _ in range(self.pick(1, 1, 2)) for line in self.statement(where)]
        if where.may_leave and self.chance(0.12):
            lines.append(self.leaving())
        elif where.on_map and where.may_link and self.chance(0.06):
            lines.append(self.pick("stop", f"goto {self.entry(where)}"))
        return lines

    def statement(self, where):
        inner = replace(where, depth=where.depth - 1)
        kinds = ["change"] * 4 + ["effect"] * 2 + ["assert"] + ["read"] * where.may_link + ["board"] * where.on_map
        kinds += ["if", "if", "test", "choose", "each"] * (where.depth > 0)
        match self.pick(*kinds):
            case "change":
                losses = [] if self.careful() else ["lose key"] * 2
                return [self.pick(self.marking(), self.marking(), self.unmarking(), *losses, "gain key")]
            case "effect":
                return [self.pick("active takes 1 wound", "gain rope", *self.effects())]
            case "assert":
                return [self.claim()]
            case "read":
                return [f"read {self.entry(where) if where.on_map and self.chance(0.5) else self.shared_entry(where)}"]
            case "board":
                return [self.pick("set border yard vault to locked door", "move active to vault", "encounter 1 rat")]
            case "if":
                otherwise = nest("else", self.body(inner)) if self.chance(0.4) else []
                return [*nest(f"if {self.condition()}", self.body(inner)), *otherwise]
            case "test":
                return nest("test agility 4", nest(self.pick("pass", "fail"), self.body(inner)))
            case "choose":
                limit = self.pick(f"if {self.condition()}", f"once per {self.pick(*self.lifetimes)}")
                spare = [self.pick('option "Wait"', "otherwise")] if self.careful() else []
                return nest("choose", nest(f'option "Try" {limit}', self.body(inner)), spare)
        name = self.fresh("foe")
        header = self.pick(f"pick {name} from enemies", f"each {name} in enemies")
        return nest(header, self.body(inner) if self.asks else f"{name} takes 1 wound")

    def claim(self):
        claim = self.story_condition()
        return f"if {claim}: assert {claim}" if self.careful() else f"assert {claim}"

    def entry(self, where):
        name = self.fresh("aside")
        where.entries.extend(nest(f"entry {name}", self.body(replace(where, may_link=False, depth=0))))
        return name

    def shared_entry(self, where, last=()):
        name = self.fresh("common")
        body = self.body(Where(may_link=False, may_leave=where.may_leave and not last, depth=0))
        if not last and where.may_leave and self.chance(0.4):
            body = nest(f"if {self.pick('first time', self.condition())}", self.leaving()) + body
        self.shared += nest(f"entry {name}", body, last)
        return name

    # Triggers

    def trigger(self, event, where):
        offer = " optional" if self.chance(0.15) and not event.startswith("action") else ""
        if self.variable == "counter" and self.chance(0.15):
            offer = " costs 1 mark"
        often = self.pick(" repeat", " repeat", " repeat", "", f" once per {self.pick(*self.lifetimes)}")
        guard = f" if {self.condition()}" if self.chance(0.3) else ""
        return nest(f"on {event}{offer}{often}{guard}", self.body(where))

    def side_trigger(self, where):
        if self.chance(0.25):
            event = self.pick("hostile", "cleared", "defeat rat")
            fight = f"encounter {self.pick('1 rat', 'safe 1 rat', '1 random vermin')}"
            heard = self.trigger(event, where)
            if self.chance(0.5):
                return nest("on threat", nest(fight, heard))
            return [*nest("on threat", fight), *heard]
        space = self.pick("hall", "yard", "vault")
        places = (f"reach {space}", f'action "{self.fresh("Poke")}" at {space}', f"objective {space}")
        return self.trigger(self.pick(*places, *places, "gain key", "threat", *self.events), where)

    def obstacle(self, prize, where):
        """Triggers that lead to the prize, a list of lines; whether they need the door unlocked."""
        again = " repeat" if self.careful() else self.pick("", " once per game", " once per campaign")
        kinds = ["door", "door", "task", "fight", "test", "mark", "shared", "objective", *["table"] * 2 * self.asks]
        match self.pick(*kinds, *["players"] * 6 * self.counts_players):
            case "door":
                spot = "hall" if self.careful() else self.pick("vault", "yard")
                unlock = "set border yard vault to open"
                return [
                    f"on reach {spot}{again}: gain key",
                    *nest('on action "Unlock" at yard repeat if has key', unlock, [] if self.careful() else "lose key"),
                    *nest("on reach vault repeat", prize),
                ], True
            case "task":
                opener = [f"on reach yard{again}: open task haul"] if self.chance(0.5) else []
                return [*opener, *nest(f'on task haul strength 6 "Haul" at vault{again}', prize)], False
            case "fight":
                won = nest(f"on {self.pick('cleared', 'defeat rat')}{again}", prize)
                return nest(f"on reach vault{again}", nest("encounter 1 rat", won)), False
            case "test":
                return nest(f"on reach vault{again}", nest("test agility 4", nest("pass", prize))), False
            case "mark":
                lever = [f'on action "Wind"{again}: {self.marking()}']
                return [*lever, *nest(f"on reach vault{again} if {self.marked()}", prize)], False
            case "shared" if not prize[0].startswith("encounter"):
                return [f"on reach vault{again}: read {self.shared_entry(where, prize)}"], False
            case "table":
                return nest(f"on reach vault{again} if {self.pick(*self.table_conditions)}", prize), False
            case "players":
                return nest(f"on reach vault{again} if players {self.pick('>= 3', '< 4', '>= 2')}", prize), False
        placing = [f"on reach yard{again}: place objective at vault"] if self.chance(0.5) else []
        return [*placing, *nest(f"on objective vault{again}", prize)], False

    def extension(self, page):
        return nest(f"extend page {page}", self.trigger(self.pick("reach yard", "reach hall"), Where(may_link=False)))

    def map_page(self, name, prize, fixed, side_triggers):
        where = Where(on_map=True)
        triggers, is_locked = self.obstacle(prize, where)
        # Telling the player counts apart multiplies the states enough.
        side_triggers *= not self.counts_players
        triggers += [line for _ in range(side_triggers) for line in self.side_trigger(where)]
        door = ["border yard vault: locked door"] if is_locked else []
        plan = nest("map", "| a b c", "space a hall: start", "space b yard: enemies", "space c vault", door)
        if self.chance(0.3):
            triggers += nest('on action "Take stock" at vault repeat', self.claim())
        # A page that leaves as it opens could make a loop that asks nothing, so that is left to the careless.
        opening = self.body(replace(where, may_leave=not self.careful())) if self.chance(0.25) else ["> A room."]
        return nest(f"page {name}", fixed, plan, nest("entry start", opening), triggers, where.entries)
