"""Random declarations, values, conditions and one-line statements."""

from dataclasses import dataclass, field
from random import Random

COMPARATORS = ["is", "is not", "<", "<=", ">", ">=", ">=", "==", "=", "!="]
LIFETIMES = ["", "", "", "", " lasts visit", " lasts visit", " lasts game", " lasts campaign"]


@dataclass
class Variable:
    kind: str
    name: str
    values: list
    declaration: str
    page: str | None = None


@dataclass
class Scope:
    """What a line may mention: the variables in sight, the entries for `seen`, and whether `first time` fits."""

    variables: list[Variable]
    watched: list[str] = field(default_factory=list)
    in_entry: bool = False

    def of(self, *kinds):
        return [variable for variable in self.variables if variable.kind in kinds]


class Phrases:
    def __init__(self, seed, sums):
        self.random = Random(seed)
        self.sums = sums
        self._serial = 0

    def chance(self, probability):
        return self.random.random() < probability

    def weighted(self, **weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def fresh(self, stem):
        self._serial += 1
        return f"{stem}{self._serial}"

    def variable(self, kind, page=None):
        name, lasts = self.fresh(kind[0]), self.random.choice(LIFETIMES)
        if kind == "item":
            title = self.random.choice(["", f' "The {name}"'])
            return Variable(kind, name, [False, True], f"item {name}{title}")
        if kind == "flag":
            return Variable(kind, name, [False, True], f"flag {name}{lasts}", page)
        if kind == "state":
            values = ["shut", "ajar", "open", "gone"][: self.random.randint(2, 4)]
            return Variable(kind, name, values, f"state {name}: {', '.join(values)}{lasts}", page)
        low = self.random.choice([0, 0, 0, 0, 1, 5, -1, -2, -3, -6])
        high = low + self.random.choice([0, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6])
        starts = f" starts {self.random.randint(low, high)}" if self.chance(0.6) else ""
        return Variable(kind, name, list(range(low, high + 1)), f"counter {name} {low}..{high}{starts}{lasts}", page)

    def value(self, scope, depth=2):
        counters = scope.of("counter")
        if depth == 0 or self.chance(0.25):
            if counters and self.chance(0.75):
                return self.random.choice(counters).name
            return str(self.random.randint(-2, 4))
        left, right = self.value(scope, depth - 1), self.value(scope, depth - 1)
        factor = self.random.choice([2, 2, 3, -1, -2, 0])
        shapes = [
            f"{left} + {right}",
            f"{left} - {right}",
            f"{left} - ({right})",
            f"{factor} * ({left})",
            f"({left}) * {factor}",
            f"half of {left} rounded up",
            f"half of {left} rounded down",
        ]
        return self.random.choice(shapes)

    def condition(self, scope, depth=2):
        if depth == 0 or self.chance(0.62):
            atom = self._atom(scope)
            return f"not {atom}" if self.chance(0.3) else atom
        left, right = self.condition(scope, depth - 1), self.condition(scope, depth - 1)
        joined = f"{left} {self.random.choice(['and', 'or'])} {right}"
        return self.random.choice([joined, joined, f"({joined})", f"not ({joined})"])

    def _atom(self, scope):
        if scope.in_entry and self.chance(0.12):
            return "first time"
        if scope.watched and self.chance(0.15):
            return f"seen {self.random.choice(scope.watched)}"
        variable = self.random.choice(scope.variables)
        if variable.kind == "flag":
            return variable.name
        if variable.kind == "item":
            return f"has {variable.name}"
        if variable.kind == "state":
            comparator = self.random.choice(["is", "is", "is not", "==", "!="])
            return f"{variable.name} {comparator} {self.random.choice(variable.values)}"
        comparator, number = self.random.choice(COMPARATORS), self.random.choice(variable.values)
        shape = self.weighted(number=10, counter=3, value=3 * self.sums, both=2 * self.sums, beyond=1)
        left = self.value(scope) if shape == "both" else variable.name
        if shape == "counter":
            right = self.random.choice(scope.of("counter")).name
        elif shape in ("value", "both"):
            right = self.value(scope, 1)
        else:
            right = number if shape == "number" else self.random.choice([variable.values[0] - 1, number + 7])
        return f"{left} {comparator} {right}"

    def assignment(self, scope):
        variable = self.random.choice(scope.variables)
        if variable.kind == "flag":
            return f"{self.weighted(set=3, clear=1)} {variable.name}"
        if variable.kind == "item":
            return f"{self.weighted(gain=3, lose=1)} {variable.name}"
        if variable.kind == "state":
            return f"set {variable.name} to {self.random.choice(variable.values)}"
        if self.weighted(store=3 * self.sums, adjust=7) == "store":
            value = self.value(scope) if self.chance(0.7) else self.random.choice(variable.values)
            return f"set {variable.name} to {value}"
        amount = self.random.choice(["", "", "", " by 2", " by 3", f" by {self.value(scope, 1)}"])
        return f"{self.random.choice(['raise', 'raise', 'lower'])} {variable.name}{amount}"

    def prose(self, scope, depth=2):
        shown = scope.of("counter", "state", "item")
        shape = self.weighted(plain=4, shown=bool(shown), either=2 * depth, styled=depth // 2)
        if shape == "shown":
            return f"It reads {{{self.random.choice(shown).name}}}."
        if shape == "either":
            otherwise = f" | {self.prose(scope, depth - 1)}" if self.chance(0.6) else ""
            return f"Then {{if {self.condition(scope, 1)}: {self.prose(scope, depth - 1)}{otherwise}}}"
        if shape == "styled":
            stars = self.random.choice(["*", "**"])
            return f"Look: {stars}now {self.prose(scope, depth - 1)} again{stars}."
        return self.random.choice(["Rain falls.", "A door bangs.", "Nobody comes.", "The lamp gutters."])

    def aside(self):
        return self.random.choice(['note "Swap readers."', 'picture "art/door.png" "A door"', "cue thunder"])

    def ending(self):
        return self.random.choice(["end win", "end win", 'end win "Home"', "end loss", 'end loss "Lost"', 'end "Dawn"'])
