"""Seeded random Comanauts and Aftermath drafts that always compile, and are small enough to search state by state."""

from tests.compiler.proof.differential.board_pages import LIFETIMES, PageWriter, Where, nest


def generate(seed: int, packs: bool = False) -> str:
    """With `packs`, a third of the books are followed by one."""
    writer = (_Comanauts, _Aftermath)[seed % 2](seed)
    lines = writer.book()
    if packs and writer.chance(0.35):
        writer.shared = []
        lines += [*writer.pack(), *writer.shared]
    return "\n".join(lines) + "\n"


class _Comanauts(PageWriter):
    lifetimes = (*LIFETIMES, "comazone")
    table_conditions = (*PageWriter.table_conditions, "active is suspicious")
    events = (*PageWriter.events, "search", "critical", "insight yard", "inner child at yard")

    def __init__(self, seed):
        super().__init__(seed)
        self.zones = ["attic", "cellar"][: self.pick(1, 2, 2)]

    def effects(self):
        return ["gain insight", "reveal clue"]

    def story_conditions(self):
        return [f"prime is {self.pick(*self.zones)}_demon", f"comazone is {self.pick(*self.zones)}"]

    def leaving(self):
        return self.pick("turn to nexus", "turn to nexus", f"turn to {self.pick(*self.zones)}_1", "end loss")

    def book(self):
        settings = ["setting clues_per_demon 1", f"setting insight_per_clue {self.pick(1, 1, 2)}"]
        settings += ["setting campaign_target 2"] if len(self.zones) == 2 and self.chance(0.2) else []
        prologue = nest("page prologue", nest("entry start", self.body(Where(may_leave=False)), "turn to nexus"))
        has_prologue = self.chance(0.15)
        heard = self.trigger(self.pick("turn end", "campaign won", "search"), Where()) if self.chance(0.2) else []
        longer = self.pick(*self.zones) if self.chance(0.3) else None
        return [
            *nest('book "Dream"', "rules comanauts", "draft", settings, ["start prologue"] * has_prologue, heard),
            *prologue * has_prologue,
            *(line for zone in self.zones for line in self._comazone(zone, maps=1 + (zone == longer))),
            *self.common_declarations(),
        ]

    def pack(self):
        lines = nest("pack extra", 'for "Dream"')
        # A third comazone multiplies the states, so few books have one.
        has_comazone = self.chance(0.8 if len(self.zones) == 1 else 0.15)
        if not has_comazone or self.chance(0.3):
            lines += self.extension(f"{self.pick(*self.zones)}_1")
        if has_comazone:
            self.zones.append("porch")
            lines += self._comazone("porch", maps=1)
        return lines

    def _comazone(self, zone, maps):
        demon, has_totem = f"{zone}_demon", self.chance(0.4)
        rule = self.trigger(self.pick("turn end", "search"), Where()) if self.chance(0.15) else []
        lines = [
            *nest(f"comazone {zone}", f"start {zone}_1", f"demon {demon}", [f"totem {zone}_totem"] * has_totem, rule),
            *nest(f"demon {demon}", "defense 5", "clue: > A hint.", "ending: > It fades."),
        ]
        if has_totem:
            lines += nest(f"totem {zone}_totem", [f"leads to {zone}_{maps}"] * self.chance(0.5))
        for number in range(1, maps + 1):
            fixed, prize = [f"in {zone}"], [f"turn to {zone}_{number + 1}"]
            if number == maps:
                prize = nest(f"encounter demon {demon}", [f"on defeat {demon} repeat: turn to nexus"] * self.careful())
            if self.chance(0.3):
                fixed.append("on exit hall: turn to nexus")
            if has_totem and number == 1:
                fixed.append(f"on inner child at hall repeat: {self.pick(*self.effects())}")
            sides = self.pick(1, 2) if len(self.zones) == maps == 1 else self.pick(0, 0, 1)
            lines += self.map_page(f"{zone}_{number}", prize, fixed, sides)
        return lines


class _Aftermath(PageWriter):
    table_conditions = (*PageWriter.table_conditions, "food >= 2", "time < 1")
    events = (*PageWriter.events, "scavenge", "calamity 4", "nest")

    def __init__(self, seed):
        super().__init__(seed)
        self.places = ["shed", "pond"][: 1 if self.counts_players else self.pick(1, 1, 1, 2)]
        self.second = self.pick(None, None, "main", "side")

    def effects(self):
        return ["raise food", "lower morale", "raise clue", "discover seeds"]

    def story_conditions(self):
        return ["has seeds", "mission is errand", "clue >= 1"][: self.pick(2, 2, 3)]

    def leaving(self):
        return self.pick("travel", "travel", "mission fails", "mission succeeds", "turn to home", "end loss")

    def book(self):
        dials = ["dial_top 2", "population_cap 2", "infinite_lives 2"]
        dials += [f"starting_{dial} 1" for dial in ("food", "scrap", "morale", "population")]
        goals = [self.pick("has seeds", "has seeds", "has seeds and food >= 1" if self.asks else "has seeds")]
        goals += [self.story_condition()] if self.chance(0.2) else []
        settings = [f"setting {setting}" for setting in (*dials, f"goal_target {self.pick(*[1] * 7, 2)}")]
        has_colony = self.chance(0.2)
        heard = ["on mission end: turn to colony"] * has_colony
        if self.chance(0.2):
            heard += self.trigger(self.pick("turn end", "mission end", "campaign lost"), Where(may_leave=False))
        later = ["later games start dawn"] * self.chance(0.3)
        spaces = [f"space {letter} {place}" for letter, place in zip("bc", self.places, strict=False)]
        found = self.trigger("gain this", Where(may_leave=False)) if self.chance(0.15) else []
        return [
            *nest('book "Colony"', "rules aftermath", "draft", "start dawn", later, settings, heard),
            *nest("page dawn", nest("entry start", "choose mission", "travel")),
            *nest("travel garden", "| " + " ".join("abc"[: len(spaces) + 1]), "space a home: start", spaces),
            *self._home(),
            *(self._colony() if has_colony else []),
            *self._missions(),
            *(line for place in self.places for line in self._location(place)),
            *nest("discovery seeds", found),
            *(line for n, goal in enumerate(goals) for line in nest(f"character hero{n}", f'goal "Do it." if {goal}')),
            *self.common_declarations(),
        ]

    def pack(self):
        """Its mission and its goal make a chain with the book's, which takes several games."""
        lines = nest("pack extra", 'for "Colony"')
        if self.chance(0.3):
            return lines + self.extension(self.pick(*self.places))
        reward = ["discover kite"] if self.careful() else nest(f"if {self.condition()}", "discover kite")
        card = ["main", "at meadow", "allowance 2", *["repeat"] * self.chance(0.5), "available if has seeds"]
        self.places, self.second = [*self.places, "meadow"], None
        return [
            *lines,
            *nest("travel hill", "| a b", "space a stile: start", "space b meadow"),
            *nest("page stile", nest("entry start", "travel")),
            *nest("mission outing", card, nest("on success", reward)),
            *self._location("meadow"),
            "discovery kite",
            *nest("character flyer", 'goal "Fly it." if has kite'),
        ]

    def _home(self):
        again = " repeat" if self.careful() else " once"
        give_up = [f'on action "Give up"{again}: mission fails'] * self.chance(0.5)
        return nest("page home", "entry start: > Home.", f'on action "Set out"{again}: travel', give_up)

    def _colony(self):
        guard = "" if self.careful() else f" if {self.condition()}"
        opening = nest("entry start", self.body(Where(may_leave=False)))
        return nest("page colony", opening, f'on action "Sleep" repeat{guard}: end game')

    def _missions(self):
        staying = Where(may_leave=False)
        reward = ["discover seeds"] if self.careful() else nest(f"if {self.condition()}", "discover seeds")
        lines = nest(
            "mission errand",
            "main",
            f"at {self.places[-1]}",
            "allowance 2",
            ["repeat"] * self.careful(),
            [self.pick("fast travel 1", f"vehicle travel {self.places[-1]}")] * self.chance(0.25),
            nest("on success", reward),
            self.trigger(self.pick("failure", "turn end"), staying) if self.chance(0.25) else [],
        )
        if self.second:
            lines += nest(
                "mission favour",
                self.second,
                f"at {self.places[0]}",
                [f"available if {self.condition()}"] * self.chance(0.3),
                nest("setup", self.body(staying)) if self.chance(0.2) else [],
                self.trigger("success", staying) if self.chance(0.5) else [],
            )
        return lines

    def _location(self, place):
        prize = ["mission succeeds"] if place == self.places[-1] or self.second == "main" else []
        if self.second == "side" and place == self.places[0]:
            prize.insert(0, "mission favour succeeds")
        way_out = ["on exit hall: travel"] * (self.careful() if len(self.places) > 1 else self.chance(0.5))
        sides = self.pick(1, 2) if len(self.places) == 1 and not self.second else self.pick(0, 0, 1)
        return self.map_page(place, prize or ["travel"], way_out, sides)
