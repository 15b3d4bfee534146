"""Seeded random story books that always compile, and are small enough to search state by state."""

import math
from dataclasses import dataclass, field, replace

from tests.compiler.proof.differential.phrases import Phrases, Scope

# Every variable, `once` mark and entry named by `seen` multiplies the states; together they get this many bits.
VARIABLE_BITS = 7
MARK_BITS = 4


@dataclass(frozen=True)
class Style:
    pages: tuple[int, int]
    entries: tuple[int, int]
    actions: tuple[int, int]
    jumps: float
    """How often a block finishes by leaving."""
    care: float
    """How often the writer guards against a mistake: links an entry, leaves a way out, asserts what is true."""
    locks: bool = False
    sums: int = 1
    """How many times likelier counters and arithmetic are than usual."""
    depth: int = 2
    """How deep statements nest."""


STYLES = {
    "tangled": Style(pages=(1, 3), entries=(1, 4), actions=(1, 4), jumps=0.35, care=0.55),
    "hub": Style(pages=(1, 2), entries=(1, 3), actions=(4, 7), jumps=0.12, care=0.55),
    "locks": Style(pages=(2, 4), entries=(1, 2), actions=(0, 2), jumps=0.04, care=0.88, locks=True, depth=1),
    "gamebook": Style(pages=(1, 3), entries=(3, 5), actions=(0, 0), jumps=0.2, care=0.93),
    "careful": Style(pages=(1, 3), entries=(1, 3), actions=(1, 3), jumps=0.1, care=0.9),
    "clean": Style(pages=(1, 3), entries=(1, 3), actions=(1, 3), jumps=0.06, care=1.0),
    "slight": Style(pages=(1, 2), entries=(1, 2), actions=(2, 3), jumps=0.1, care=0.8, depth=1),
    "ledger": Style(pages=(1, 1), entries=(1, 3), actions=(4, 6), jumps=0.05, care=0.75, sums=8),
}


def generate(seed: int) -> str:
    styles = list(STYLES.values())
    return _Writer(seed, styles[seed % len(styles)]).book()


@dataclass(eq=False)
class _Entry:
    """`goto` never leads to a lower layer and `read` always to a higher one, so no cycle holds a `read`."""

    name: str
    page: str | None
    layer: int

    @property
    def id(self):
        return f"{self.page}.{self.name}" if self.page else self.name


@dataclass
class _Page:
    name: str
    entries: list[_Entry]
    fixed_actions: list[list[str]] = field(default_factory=list)


ACTION_LAYER, SHARED_LAYER = -1, 10


def _nest(header, body):
    return [header, *(f"  {line}" for line in body)]


class _Writer(Phrases):
    def __init__(self, seed, style):
        super().__init__(seed, style.sums)
        self.style = style
        self.marks_left = MARK_BITS
        self.linked = set()
        self.pages = [self._plan_page(index) for index in range(self.random.randint(*style.pages))]
        self.shared = [
            _Entry(f"common{index}", None, SHARED_LAYER + self.random.randint(0, index))
            for index in range(self.random.choice([0, 0, 1, 2, 3]))
        ]
        self.entries = [*(entry for page in self.pages for entry in page.entries), *self.shared]
        watched = self.random.sample(self.entries, min(len(self.entries), self.random.choice([0, 1, 1, 2])))
        self.watched = [entry.id for entry in watched]
        self.keys = [self.variable("item") for _ in range(self.random.randint(1, 3) if style.locks else 0)]
        self.variables = self._plan_variables()

    def careful(self):
        return self.chance(self.style.care)

    # The plan

    def _plan_page(self, index):
        name = str(100 + index) if self.chance(0.2) else f"room{index}"
        entries = [_Entry("start", name, 0)]
        for number in range(1, self.random.randint(*self.style.entries)):
            entry = str(20 + number) if self.chance(0.2) else f"part{number}"
            entries.append(_Entry(entry, name, entries[-1].layer + self.chance(0.5)))
        return _Page(name, entries)

    def _plan_variables(self):
        variables, bits = list(self.keys), len(self.keys)
        for _ in range(self.random.randint(2, 6)):
            page = self.random.choice(self.pages).name if variables and self.chance(0.25) else None
            variable = self.variable(self.weighted(flag=4, counter=5 * self.sums, state=2, item=2), page)
            if bits + math.log2(len(variable.values)) <= VARIABLE_BITS:
                bits += math.log2(len(variable.values))
                variables.append(variable)
        return variables

    def _scope(self, here):
        in_sight = [variable for variable in self.variables if variable.page in (None, here.page)]
        return Scope(in_sight, self.watched, in_entry=here.layer != ACTION_LAYER)

    # The book

    def book(self):
        first = self.pages[0]
        start = self.random.choice(first.entries) if not self.careful() and self.chance(0.2) else first.entries[0]
        self.linked.add(start)
        if self.style.locks:
            self._lock_doors()
        bodies = {entry: self._entry_body(entry) for entry in self.entries}
        actions = {page.name: self._actions(page) for page in self.pages}
        self._link_strays(bodies, actions)

        parts = [[variable.declaration] for variable in self.variables if variable.page is None]
        parts += self._promises()
        parts += [self._arm(f"entry {entry.name}", bodies[entry]) for entry in self.shared]
        for page in self.pages:
            lines = [variable.declaration for variable in self.variables if variable.page == page.name]
            for entry in page.entries:
                lines += self._arm(f"entry {entry.name}", bodies[entry])
            lines += [line for action in actions[page.name] for line in action]
            parts.append(_nest(f"page {page.name}" + self.random.choice(["", ' "A Room"']), lines))
        if self.chance(0.2):
            self.random.shuffle(parts)
        header = _nest('book "Generated"', ["rules story", f"start {self._address(start)}"])
        return "".join(f"{line}\n" for part in (header, *parts) for line in part)

    def _promises(self):
        scope = Scope([variable for variable in self.variables if variable.page is None], self.watched)
        promises = [["promise winnable"]] if self.chance(0.4) else []
        for _ in range(self.random.choice([0, 0, 1, 1, 2])):
            terms = [f"({self.condition(scope, 1)})" for _ in range(4 if self.careful() else 2)]
            promises.append([f"promise never {' and '.join(terms)}"])
        return promises

    def _lock_doors(self):
        """A corridor of pages. A key may lie beyond its door, or be used up on the wrong one."""
        for index, page in enumerate(self.pages):
            key = self.keys[index % len(self.keys)].name
            finder = self.random.choice(self.pages[: index + 1] if self.careful() else self.pages)
            finding = self.random.choice([[f"gain {key}"], _nest("test wits 4", [f"pass: gain {key}"])])
            finder.fixed_actions.append(self._arm(f'on action "{self.fresh("Search ")}"{self._how_often()}', finding))
            beyond = self._turn(self.pages[index + 1].entries[0]) if page is not self.pages[-1] else "end win"
            spend = [f"lose {key}"] if self.chance(0.4) else []
            page.fixed_actions.append(self._arm(f'on action "Unlock" repeat if has {key}', [*spend, beyond]))
            if self.chance(0.25):
                page.fixed_actions.append([f'on action "Pantry" repeat if has {key}: lose {key}'])
            if index and self.careful():
                page.fixed_actions.append([f'on action "Back" repeat: {self._turn(self.pages[index - 1].entries[0])}'])

    def _how_often(self):
        return " repeat" if self.chance(0.55) else self._once(["", " once", " once per visit"])

    def _actions(self, page):
        here = _Entry("", page.name, ACTION_LAYER)
        actions = list(page.fixed_actions)
        for _ in range(self.random.randint(*self.style.actions)):
            header = f'on action "{self.fresh("Do ")}"{self._modifiers(here, plain=" repeat")}'
            actions.append(self._arm(header, self._block(here, self.style.depth - self.chance(0.7))))
        if actions and not self.style.locks and self.careful():
            guard = "" if self.careful() else f" if {self.condition(self._scope(here))}"
            actions.append([f'on action "Go on" repeat{guard}: {self._onward(page)}'])
        if actions and self.style.care < 1 and self.chance(0.5):
            actions.append(['on action "Wait" repeat'])
        return actions

    def _onward(self, page):
        following = self.pages[self.pages.index(page) + 1 :]
        if following:
            return self._turn(following[0].entries[0])
        return "end win" if self.careful() else self.ending()

    def _entry_body(self, entry):
        if entry.page is None or self.style.actions != (0, 0):
            # A first entry that always leaves would cut most of its page off.
            may_leave = entry.name != "start" or self.chance(0.2)
            return self._block(entry, self.style.depth - self.chance(0.5), may_leave)
        page = next(page for page in self.pages if page.name == entry.page)
        body = self._block(entry, depth=1, may_leave=False)
        if not self.careful():
            return body
        later = page.entries[page.entries.index(entry) + 1 :]
        options = [
            self._arm(f'option "{self.fresh("Try ")}"{self._modifiers(entry)}', [self._jump(entry)])
            for _ in range(self.random.randint(0, 2))
        ]
        guard = "" if self.careful() else self._modifiers(entry)
        options.append([f'option "On"{guard}: {self._link("goto", later[0]) if later else self._onward(page)}'])
        return [*body, *_nest("choose", [line for option in options for line in option])]

    def _link_strays(self, bodies, actions):
        """Gives most of the entries that nothing names a link from an earlier one, or from a table."""
        for index, entry in enumerate(self.entries):
            if entry in self.linked or not (self.careful() or self.chance(0.6)):
                continue
            if entry.name == "start" and index:
                source, link = self.random.choice(self.entries[:index]), self._turn(entry)
            elif entry.page is None:
                source = self.random.choice([other for other in self.entries[:index] if other.layer < entry.layer])
                link = self._link("read", entry)
            else:
                source = self.random.choice(self.entries[: index or 1])
                near = source.page == entry.page
                verb = "read" if source.layer < entry.layer and self.chance(0.6) else "goto"
                link = self._link(verb, entry) if near else self._turn(entry)
            guard = "" if self.careful() else f" if {self.condition(replace(self._scope(source), in_entry=False))}"
            if actions.get(source.page) and self.chance(0.6):
                actions[source.page].append([f'on action "{self.fresh("Visit ")}" repeat{guard}: {link}'])
            elif guard:
                bodies[source].insert(0, f"{guard.strip()}: {link}")
            else:
                bodies[source][:0] = _nest("choose", [f'option "Detour": {link}', 'option "Stay"'])

    # Blocks

    def _arm(self, header, body):
        return [f"{header}: {body[0]}"] if len(body) == 1 and self._may_follow_colon(body[0]) else _nest(header, body)

    def _may_follow_colon(self, line):
        return not line.startswith("if ") and self.chance(0.5)

    def _block(self, here, depth, may_leave=True, at_least=0):
        count = max(at_least, self.random.choice([0, 1, 1, 2, 2, 3] if depth else [0, 1, 1, 1, 2]))
        lines = [line for _ in range(count) for line in self._statement(here, depth)]
        if may_leave and self.chance(self.style.jumps):
            lines.append(self._jump(here))
            if not self.careful() and self.chance(0.12):
                lines += self._statement(here, depth) if self.chance(0.6) else [self._jump(here)]
        return lines

    def _statement(self, here, depth):
        scope, readable = self._scope(here), self._targets(here, "read")
        nests = bool(depth)
        kind = self.weighted(
            assign=10,
            prose=2,
            aside=0.4,
            claim=0.8,
            read=2.5 * bool(readable),
            branch=4 * nests,
            choose=3 * nests,
            test=1.5 * nests,
            roll=0.8 * nests,
            riddle=0.8 * nests,
        )
        match kind:
            case "assign":
                return [self.assignment(scope)]
            case "prose":
                return [f"> {self.prose(scope)}"]
            case "aside":
                return [self.aside()]
            case "claim":
                return self._claim(scope, depth)
            case "read":
                return [self._link("read", self.random.choice(readable))]
        builders = {"branch": self._if, "choose": self._choose, "test": self._test, "roll": self._roll}
        return builders.get(kind, self._riddle)(here, depth - 1)

    def _claim(self, scope, depth):
        claim = self.condition(scope)
        if not self.careful():
            return [f"assert {claim}"]
        if self.style.care < 1 and self.chance(0.6):
            return [f"assert {claim} or {self.condition(scope)}"]
        return self._arm(f"if {claim}", [f"assert {claim}"]) if depth else [f"assert {claim} or not ({claim})"]

    def _if(self, here, depth):
        scope = self._scope(here)
        headers = [f"if {self.condition(scope)}"]
        headers += [f"else if {self.condition(scope)}" for _ in range(self.random.choice([0, 0, 0, 1, 2]))]
        headers += ["else"] * self.chance(0.45)
        return self._arms(headers, here, depth, at_least=1)

    def _choose(self, here, depth):
        headers = [f'option "{self.fresh("Pick ")}"{self._modifiers(here)}' for _ in range(self.random.randint(1, 3))]
        if self.chance(0.3):
            return _nest("choose", [*self._arms(headers, here, depth), *self._arms(["otherwise"], here, depth, 1)])
        return _nest("choose", self._arms(headers + ['option "Decline"'] * self.careful(), here, depth))

    def _test(self, here, depth):
        difficulty = self.value(self._scope(here), 1) if self.chance(0.15) else self.random.randint(2, 7)
        header = f"test {self.random.choice(['', '', 'opposed '])}agility {difficulty}"
        outcomes = self.random.choice([["pass"], ["fail"], ["pass", "fail"], ["fail", "pass"]])
        return _nest(header, self._arms(outcomes, here, depth))

    def _roll(self, here, depth):
        dice, sides = self.random.choice([(1, 4), (1, 6), (2, 6), (2, 4)])
        lows = [dice, *sorted(self.random.sample(range(dice + 1, dice * sides + 1), self.random.randint(1, 2)))]
        highs = [*(low - 1 for low in lows[1:]), dice * sides]
        totals = [f"{low}..{high}" if low < high else str(low) for low, high in zip(lows, highs, strict=True)]
        return _nest(f"roll {dice}d{sides}", self._arms(totals, here, depth))

    def _riddle(self, here, depth):
        answers = [f'answer "{word}"' for word in self.random.sample(["river", "An Echo"], self.random.randint(1, 2))]
        wrong = self._arms(["otherwise"], here, depth, at_least=1) if self.chance(0.5) else []
        return _nest('riddle "What am I?"', [*self._arms(answers, here, depth), *wrong])

    def _arms(self, headers, here, depth, at_least=0):
        return [line for header in headers for line in self._arm(header, self._block(here, depth, at_least=at_least))]

    def _modifiers(self, here, plain=""):
        scope = self._scope(here)
        cost = ""
        if scope.of("counter") and self.chance(0.2):
            cost = f" costs {self.random.choice([1, 1, 2, 3])} {self.random.choice(scope.of('counter')).name}"
        frequency = self.random.choice([plain, plain, " repeat"])
        if self.chance(0.45):
            spellings = [" once", " once", " once per visit", " once per visit", " once per game", " once per campaign"]
            frequency = self._once([*spellings, "", ""] if plain else spellings)
        return cost + frequency + (f" if {self.condition(scope)}" if self.chance(0.4) else "")

    def _once(self, spellings):
        self.marks_left -= 1
        return self.random.choice(spellings) if self.marks_left >= 0 else " repeat"

    # Links

    def _targets(self, here, verb):
        if verb == "goto":
            return [entry for entry in self.entries if entry.page == here.page and entry.layer >= here.layer]
        return [entry for entry in self.entries if entry.page in (None, here.page) and entry.layer > here.layer]

    def _jump(self, here):
        near = self._targets(here, "goto")
        far = [entry for entry in self.entries if entry.page]
        if self.careful():
            # Backward links are what make loops that ask nothing.
            behind = self.entries[: self.entries.index(here) + 1] if here in self.entries else []
            near = [entry for entry in near if entry not in behind]
            far = [entry for entry in far if entry not in behind] if self.chance(0.7) else far
        kind = self.weighted(
            goto=4 * bool(near),
            turn=3 * bool(far),
            stop=1.2 if self.style.actions[1] or not here.page else 0.3,
            end=1.5,
        )
        if kind == "goto":
            return self._link("goto", self.random.choice(near))
        if kind == "turn":
            return self._turn(self.random.choice(far))
        if kind == "stop":
            return "stop"
        return self.ending()

    def _link(self, verb, entry):
        self.linked.add(entry)
        return f"{verb} {entry.name}"

    def _turn(self, entry):
        self.linked.add(entry)
        return f"turn to {self._address(entry)}"

    def _address(self, entry):
        if entry.name == "start" and self.chance(0.9):
            return entry.page
        return f"{entry.page}-{entry.name}" if entry.page.isdigit() and entry.name.isdigit() else entry.id
