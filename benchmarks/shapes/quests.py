"""The quests of a book that players roam: who needs what, and what it earns.

A *milestone* is a condition that, once true, stays true, and that can be made true from any point of any playthrough.
That holds by induction if a shape keeps two rules: players can always walk back to the first page, and a quest's page
can be walked to using only earlier milestones. A quest needs only earlier milestones and dial settings that one
repeatable action brings about, and whatever can fail may be tried again. Anything that can be missed for good (a
gamble, one side of a dilemma) is only an alternative to a milestone, or opens an errand that nothing else needs.
"""

from dataclasses import dataclass, field
from random import Random
from typing import Literal

from benchmarks.shapes.pages import Page
from benchmarks.source import block, expect
from benchmarks.words import Words

Kind = Literal["task", "trial", "lock", "dilemma", "gamble", "errand"]
ESSENTIAL: tuple[Kind, ...] = ("trial", "lock", "dilemma", "gamble")
"""The finale draws on one of each."""
MIX: tuple[Kind, ...] = (*ESSENTIAL, "task", "task", "task", "trial", "errand", "errand", "errand")


@dataclass(eq=False)
class Quest:
    kind: Kind
    page: Page
    thread: int
    name: str
    flags: list[str]
    trigger: str = ""
    opening: list[str] = field(default_factory=list)
    rewards: list[str] = field(default_factory=list)
    after: list["Quest"] = field(default_factory=list)
    """Every milestone that must be true before this quest can be begun."""
    key: str = ""
    single_try: bool = False
    """The planted fault of a trial that can't be tried again."""

    @property
    def done(self) -> str:
        return self.flags[0] if len(self.flags) == 1 else f"({' or '.join(self.flags)})"

    def require(self, condition: str) -> None:
        guarded = " if " in self.trigger.rpartition('"')[2]
        self.trigger += f" {'and' if guarded else 'if'} {condition}"


class Quests:
    def __init__(self, seed: int, dials: tuple[str, ...] = (), dial_top: int = 9) -> None:
        self.chance = Random(seed)
        self.words = Words(self.chance)
        self.dials, self.dial_top = dials, dial_top
        self.pages: list[Page] = []
        self.all: list[Quest] = []
        self.milestones: list[Quest] = []
        self.missable: list[str] = []
        self.flags: list[str] = []
        self.counters: list[str] = []
        """The declarations of those that a shape adds to the dials."""
        self._kinds_due = self.chance.sample(ESSENTIAL, len(ESSENTIAL))

    @property
    def has_essentials(self) -> bool:
        return not self._kinds_due

    def new_page(self) -> Page:
        title = self.words.fill("{mood} {place}")
        arrival = [self.words.line()]
        if self.chance.random() < 0.3:
            arrival += block("if first time", self.words.line(), *self._nudge())
        if not self.pages or self.chance.random() < 0.2:
            arrival.append("read weather")
        self.pages.append(Page(self.words.name(title.replace(" ", "_")), title.title(), self.words, arrival))
        return self.pages[-1]

    def new_flag(self, template: str) -> str:
        self.flags.append(self.words.name(template))
        return self.flags[-1]

    def add_dial_action(self, page: Page, index: int) -> None:
        """Repeating it takes one dial to its top and the next to its bottom, which is all that any guard asks."""
        trade = f"raise {self.dials[index]}", f"lower {self.dials[(index + 1) % len(self.dials)]}"
        page.body += block(page.action("Spend a day with the {person}", "repeat"), self.words.line(), *trade)

    def add(self, page: Page, thread: int = 0, kind: Kind | None = None) -> None:
        """Adds a quest to a page that is open by now. Quests of one `thread` mostly follow from each other."""
        kind = kind or (self._kinds_due.pop() if self._kinds_due else self.chance.choice(MIX))
        flags = [self.new_flag("{person}_{thing}") for _ in range({"dilemma": 2, "errand": 0}.get(kind, 1))]
        quest = Quest(kind, page, thread, self.words.name("{mood}_{thing}"), flags, rewards=self._nudge())
        guards = self._prerequisites(quest)
        if quest.after and self.chance.random() < 0.15:
            quest.opening.append(f"assert {self.chance.choice(quest.after).done}")
        modifiers = []
        if self.dials and self.chance.random() < 0.12:
            modifiers.append(f"costs {self.chance.randint(1, 2)} {self.chance.choice(self.dials)}")
        elif self.dials and self.chance.random() < 0.3:
            guards.append(self._dial_guard())
        if kind == "trial":
            modifiers.append("once per visit")
            guards.append(f"not {quest.done}")
        elif kind == "lock":
            self._hide_key(quest)
            guards.append(f"has {quest.key}")
        elif kind == "errand" and self.missable and self.chance.random() < 0.5:
            guards.append(self.chance.choice(self.missable))
        if guards:
            modifiers.append(f"if {' and '.join(guards)}")
        verb = "Unlock" if kind == "lock" else "{handle}"
        quest.trigger = page.action(verb + " the {mood} {thing}", " ".join(modifiers))
        self.all.append(quest)
        if kind in ("dilemma", "gamble"):
            self.missable += flags
        if kind not in ("errand", "gamble"):
            self.milestones.append(quest)

    def gate(self, thread: int) -> str:
        """A guard for a road, which the quests so far can always open; empty if there are none."""
        return self._with_alternative(self._earlier(thread).done) if self.milestones else ""

    def declarations(self) -> list[str]:
        lines = [f"counter {dial} 0..{self.dial_top} starts {self.dial_top // 2}" for dial in self.dials]
        lines += [*self.counters, *(f"flag {flag}" for flag in self.flags)]
        lines += [f'item {quest.key} "{self.words["mood"].title()} Key"' for quest in self.all if quest.key]
        weather = block("if first time", self.words.line())
        for dial in self.dials:
            weather += block(f"if {dial} >= {self.dial_top - 1}", self.words.line())
        return lines + block("entry weather", *weather)

    def write(self, quest: Quest) -> None:
        """Puts a quest on its page. Until then, later quests may still add to its rewards."""
        line = self.words.line
        success = [*(f"set {flag}" for flag in quest.flags), *quest.rewards]
        if quest.kind == "dilemma":
            first, second = quest.flags
            sides = f'option "Tell the truth": set {first}', f'option "Keep the secret": set {second}'
            scene = [*block("choose", *sides), *quest.rewards]
        elif quest.kind in ("trial", "gamble"):
            failure = block(expect("fail", "soft-lock", quest.single_try), line(), *self._nudge())
            test = f"test {self.chance.choice(('agility', 'strength', 'wits'))} {self.chance.randint(3, 7)}"
            scene = block(test, *block("pass", line(), *success), *failure)
        else:
            scene = [f"lose {quest.key}", *success] if quest.key else success
        trigger = quest.trigger.replace("once per visit", "once") if quest.single_try else quest.trigger
        quest.page.body += [
            f"{trigger}: goto {quest.name}",
            *block(f"entry {quest.name}", *quest.opening, line(), *scene),
        ]

    def _earlier(self, thread: int) -> Quest:
        own = [quest for quest in self.milestones if quest.thread == thread]
        return self.chance.choice(own[-4:] if own and self.chance.random() < 0.8 else self.milestones)

    def _with_alternative(self, condition: str) -> str:
        others = [
            flag
            for flag in self.missable[-8:] + [quest.done for quest in self.milestones[-8:]]
            if flag not in condition
        ]
        return f"({condition} or {self.chance.choice(others)})" if others and self.chance.random() < 0.3 else condition

    def _prerequisites(self, quest: Quest) -> list[str]:
        count = self.chance.choice((0, 1, 1, 1, 2)) if self.milestones else 0
        guards = []
        for earlier in dict.fromkeys(self._earlier(quest.thread) for _ in range(count)):
            guards.append(self._with_alternative(earlier.done))
            if guards[-1] == earlier.done:
                quest.after = list(dict.fromkeys([*quest.after, *earlier.after, earlier]))
        return guards

    def _hide_key(self, lock: Quest) -> None:
        lock.key = self.words.name("key")
        if self.milestones and self.chance.random() < 0.5:
            self._earlier(lock.thread).rewards.append(f"gain {lock.key}")
        else:
            page = self.chance.choice([quest.page for quest in self.all[-20:]] or [lock.page])
            page.body += block(page.action("Look behind the {mood} {thing}"), self.words.line(), f"gain {lock.key}")

    def _dial_guard(self) -> str:
        index = self.chance.randrange(len(self.dials))
        middle = self.dial_top // 2
        high = f"{self.dials[index]} >= {self.chance.randint(middle + 1, self.dial_top)}"
        low = f"{self.dials[(index + 1) % len(self.dials)]} <= {self.chance.randrange(middle)}"
        return self.chance.choice((high, high, low, f"({high} or {low})", f"{high} and {low}"))

    def _nudge(self) -> list[str]:
        if not self.dials or self.chance.random() < 0.5:
            return []
        amount = self.chance.choice(("", "", " by 2"))
        return [f"{self.chance.choice(('raise', 'lower'))} {self.chance.choice(self.dials)}{amount}"]
