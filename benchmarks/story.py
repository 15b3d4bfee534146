"""One seeded story in two languages: every entry has 60 words, one assignment and two options.

Always taking the first option is the *main road*, which ends in a win, so no reader can be stuck. The generator plays
that road as it writes, and guards a second option only with what is true there: every option can be taken, and every
entry read, though the side entries lie behind guards. Jumps go forward and back, but never over a chapter's start.
"""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from random import Random

from benchmarks.source import block, header, require_at_least, text_of
from benchmarks.words import Words

WORDS_PER_ENTRY = 60
ENTRIES_PER_PAGE = 10
COUNTERS = ("courage", "coins", "weariness")
COUNTER_TOP = 9
COUNTER_START = 3
FLAGS_IN_PLAY = 12


@dataclass(frozen=True)
class Assignment:
    verb: str
    variable: str

    def applied_to(self, value: int) -> int:
        return {"set": 1, "clear": 0, "raise": min(value + 1, COUNTER_TOP), "lower": max(value - 1, 0)}[self.verb]

    def as_ink(self) -> str:
        name = self.variable
        values = {"set": "true", "clear": "false", "raise": f"MIN({name} + 1, {COUNTER_TOP})"}
        return f"~ {name} = {values.get(self.verb, f'MAX({name} - 1, 0)')}"


@dataclass(frozen=True)
class Option:
    label: str
    target: int | None
    """The number of an entry, from 0; None ends the story."""
    guard: str = ""
    """Spelt alike in both languages."""


@dataclass(frozen=True)
class Entry:
    prose: str
    assignment: Assignment
    options: tuple[Option, Option]


@dataclass
class Story:
    entries: list[Entry] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    counters: list[str] = field(default_factory=list)
    on_arrival: dict[int, str] = field(default_factory=dict)
    """For the first entry of each chapter but the first, a condition that holds when the main road comes to it."""


def generate(seed: int, entries: int, chapter_length: int = 100) -> Story:
    require_at_least(4, entries=entries, chapter_length=chapter_length)
    return _Writer(seed, entries, chapter_length).write()


class _Writer:
    def __init__(self, seed: int, length: int, chapter_length: int) -> None:
        self.chance = Random(seed)
        self.words = Words(self.chance)
        self.length, self.chapter_length = length, chapter_length
        self.story = Story()
        self.main_road: dict[str, int] = {}
        self.untested: list[str] = []

    def write(self) -> Story:
        for first in range(0, self.length, self.chapter_length):
            if first:
                self.story.on_arrival[first] = " and ".join(self._fact(name) for name in self._variables(3))
            end = min(first + self.chapter_length, self.length)
            while len(self.story.entries) < end:
                self._main_entry(first, end)
        return self.story

    def _main_entry(self, first: int, end: int) -> None:
        number = len(self.story.entries)
        # A variable's first test comes an entry after its first assignment, so none goes unused.
        due, self.untested = self.untested, []
        assignment = self._assignment(may_introduce=number < self.length - 3)
        self.main_road[assignment.variable] = assignment.applied_to(self.main_road[assignment.variable])
        if number == self.length - 1:
            self._add(assignment, None, None, self._guard(due) if due else "")
        elif 0 < number < end - 3 and self.chance.random() < 0.15:
            self._add(assignment, number + 2, number + 1, self._guard(due))
            self._add(self._assignment(may_introduce=False), number + 2, self._jump(number + 1, first, end), "")
        else:
            guard = self._guard(due) if due or self.chance.random() < 0.25 else ""
            self._add(assignment, number + 1, self._jump(number, first, end), guard)

    def _jump(self, number: int, first: int, end: int) -> int:
        if self.chance.random() < 0.05:
            return max(first, number - self.chance.randint(1, 12))
        return min(number + self.chance.randint(2, 8), end, self.length - 1)

    def _add(self, assignment: Assignment, onward: int | None, aside: int | None, guard: str) -> None:
        taken: set[str] = set()
        options = (
            Option(self.words.label("{go} the {mood} {place}", taken), onward),
            Option(self.words.label("{handle} the {person}'s {thing}", taken), aside, guard),
        )
        self.story.entries.append(Entry(self.words.prose(WORDS_PER_ENTRY), assignment, options))

    def _assignment(self, may_introduce: bool) -> Assignment:
        flags, counters = self.story.flags, self.story.counters
        if may_introduce and (len(flags) <= len(counters) < len(COUNTERS) or self.chance.random() < 0.03):
            flags.append(self.words.name("met_{person}"))
            return self._introduce("set", flags[-1], 0)
        if may_introduce and len(counters) < len(COUNTERS):
            counters.append(COUNTERS[len(counters)])
            return self._introduce("raise", counters[-1], COUNTER_START)
        [name] = self._variables(1)
        verbs = ("raise", "lower") if name in COUNTERS else ("set", "set", "clear")
        return Assignment(self.chance.choice(verbs), name)

    def _introduce(self, verb: str, name: str, starts: int) -> Assignment:
        self.main_road[name] = starts
        self.untested.append(name)
        return Assignment(verb, name)

    def _variables(self, count: int) -> list[str]:
        """Mostly the counters and recent flags; now and then a flag from long ago."""
        flags = self.story.flags if self.chance.random() < 0.03 else self.story.flags[-FLAGS_IN_PLAY:]
        pool = flags + self.story.counters
        return self.chance.sample(pool, min(count, len(pool)))

    def _guard(self, due: list[str]) -> str:
        names = dict.fromkeys(due + self._variables(self.chance.choice((1, 1, 2))))
        return self.chance.choice((" and ", " or ")).join(self._fact(name) for name in names)

    def _fact(self, name: str) -> str:
        value = self.main_road[name]
        if name not in COUNTERS:
            return name if value else f"(not {name})"
        slack = self.chance.randint(0, 2)
        return f"{name} >= {value - slack}" if value > COUNTER_START else f"{name} <= {value + slack}"


def address(number: int) -> str:
    return f"page_{number // ENTRIES_PER_PAGE + 1}.entry_{number + 1}"


def as_book(story: Story, detours: Mapping[int, str] | None = None) -> str:
    """`detours` names, for the first entry of a chapter, a page that readers of the chapter before turn to instead."""
    lines = header("The Long Road", address(0))
    lines += [f"counter {name} 0..{COUNTER_TOP} starts {COUNTER_START}" for name in story.counters]
    lines += [f"flag {name}" for name in story.flags]
    for number, entry in enumerate(story.entries):
        if number % ENTRIES_PER_PAGE == 0:
            lines += ["", f"page page_{number // ENTRIES_PER_PAGE + 1}"]
        lines.append(f"  entry entry_{number + 1}")
        lines += [f"    > {line}" for line in textwrap.wrap(entry.prose, 100)]
        lines.append(f"    {entry.assignment.verb} {entry.assignment.variable}")
        lines += [f"    {line}" for line in block("choose", *_book_options(number, entry, detours or {}))]
    return text_of(lines)


def _book_options(number: int, entry: Entry, detours: Mapping[int, str]) -> Iterator[str]:
    for option in entry.options:
        if option.target is None:
            link = "end win"
        elif option.target > number and option.target in detours:
            link = f"turn to {detours[option.target]}"
        elif option.target // ENTRIES_PER_PAGE == number // ENTRIES_PER_PAGE:
            link = f"goto entry_{option.target + 1}"
        else:
            link = f"turn to {address(option.target)}"
        yield f'option "{option.label}"{f" if {option.guard}" if option.guard else ""}: {link}'


def as_ink(story: Story) -> str:
    """Pages are knots and entries are stitches; options are sticky, as a book's are."""
    lines = [f"VAR {name} = {COUNTER_START}" for name in story.counters]
    lines += [f"VAR {name} = false" for name in story.flags]
    lines.append(f"-> {address(0)}")
    for number, entry in enumerate(story.entries):
        if number % ENTRIES_PER_PAGE == 0:
            lines += ["", f"=== page_{number // ENTRIES_PER_PAGE + 1} ==="]
        lines += [f"= entry_{number + 1}", entry.prose, entry.assignment.as_ink()]
        for option in entry.options:
            guard = f"{{{option.guard}}} " if option.guard else ""
            lines.append(f"+ {guard}[{option.label}] -> {'END' if option.target is None else address(option.target)}")
    return text_of(lines)
