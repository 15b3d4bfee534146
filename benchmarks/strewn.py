"""Hubs whose triggers are strewn at random, with no argument for any verdict and no regard for the proof's methods.

Nobody knows their verdicts, so the suite asks only whether the proof is complete. Small ones are held against the
brute-force search in `tests/compiler/proof/differential/`.
"""

import json
from dataclasses import dataclass
from random import Random
from statistics import median

from benchmarks import inkjs, story
from benchmarks.proof import SHAPE_TARGET, YARDSTICK_ENTRIES
from benchmarks.source import block, header, text_of
from benchmarks.table import Table, figure
from benchmarks.timing import BOOKC, Job, Result, Run, Settings, interleaved, last_line

_DIALS = ("morale", "food", "suspicion")
BOOKS_OF_A_KIND = 10
_COLUMNS = ("Kind", "Complete", "Partial, with a soft-lock", "Median time ratio", "Worst time ratio", "Most MB")
_PARTIAL_WITH_A_LOCK = "a partial proof that shows a soft-lock"


@dataclass(frozen=True)
class Hub:
    """Each float is the share of triggers, guards or roads that it is true of."""

    chapters: int = 11
    pages: int = 6
    triggers: int = 500
    dial_top: int = 9
    goals: int = 6
    repeating: float = 0.1
    negated: float = 0
    """Tests of a flag that want it clear."""
    gated_roads: float = 0
    turners_gated: bool = False
    """Whether the repeating triggers have guards, so that nothing may be left to turn a dial with."""


KINDS = {
    "plain": Hub(),
    "gated": Hub(gated_roads=0.3),
    "negated": Hub(negated=0.1),
    "locked": Hub(repeating=0.05, gated_roads=0.2, turners_gated=True),
    "scarce": Hub(repeating=0.02, turners_gated=True),
}


class _Writer:
    def __init__(self, hub: Hub, seed: int) -> None:
        self.hub, self.chance, self.flags = hub, Random(seed), list[str]()
        self.names = [f"c{chapter}p{page}" for chapter in range(hub.chapters) for page in range(hub.pages)]
        self.actions: dict[str, list[str]] = {name: [] for name in self.names}

    def book(self) -> str:
        hub = self.hub
        # Written page by page, so that a road tests only flags from pages before the one it leads to.
        for index, name in enumerate(self.names, start=1):
            for number in range(hub.triggers * (index - 1) // len(self.names), hub.triggers * index // len(self.names)):
                self.actions[name] += self._trigger(number)
            if index % hub.pages:
                guard = self._guard() if self.chance.random() < hub.gated_roads else ""
                self.actions[name].append(f'on action "Go on" repeat{guard}: turn to {self.names[index]}')
        goals = self.chance.sample(self.flags, min(hub.goals, len(self.flags)))
        lines = [*header("Strewn", "home"), *(f"flag {flag}" for flag in self.flags)]
        lines += [f"counter {dial} 0..{hub.dial_top} starts {hub.dial_top // 2}" for dial in _DIALS]
        roads = [f'on action "Go to {name}" repeat: turn to {name}' for name in self.names[:: hub.pages]]
        ending = f'on action "Finish" if {" and ".join([*goals, self._dial_test()])}: end win'
        lines += block("page home", "entry start: > The roads meet.", *roads, ending)
        back = 'on action "Go home" repeat: turn to home'
        for name, actions in self.actions.items():
            lines += block(f"page {name}", "entry start: > A place.", *actions, back)
        return text_of(lines)

    def _trigger(self, number: int) -> list[str]:
        chance, label = self.chance, f'on action "Deed {number}"'
        if chance.random() < self.hub.repeating:
            guard = self._guard() if self.hub.turners_gated or chance.random() < 0.5 else ""
            return block(f"{label} repeat{guard}", self._turn())
        lines = block(f"{label}{self._guard() if chance.random() < 0.75 else ''}", f"set f{number}")
        self.flags.append(f"f{number}")
        return lines + [f"  {self._turn()}"] * (chance.random() < 0.4)

    def _guard(self) -> str:
        one, other, third = self._test(), self._test(), self._test()
        return " if " + self.chance.choice(
            (one, f"{one} or {other}", f"{one} and {other}", f"({one} or {other}) and {third}")
        )

    def _test(self) -> str:
        if not self.flags or self.chance.random() < 0.25:
            return self._dial_test()
        return "not " * (self.chance.random() < self.hub.negated) + self.chance.choice(self.flags[-60:])

    def _dial_test(self) -> str:
        level = self.chance.randint(1, self.hub.dial_top - 1)
        return f"{self.chance.choice(_DIALS)} {self.chance.choice(('>=', '<='))} {level}"

    def _turn(self) -> str:
        return f"{self.chance.choice(('raise', 'lower'))} {self.chance.choice(_DIALS)}"


def strewn(hub: Hub, seed: int) -> str:
    return _Writer(hub, seed).book()


def measure(settings: Settings) -> Table:
    """One run of each book, and one of inkjs before each kind."""
    table = Table("Strewn hubs", _COLUMNS)
    yardstick = inkjs.job(story.generate(1, YARDSTICK_ENTRIES), settings.folder)
    for kind in settings.cases:
        for first in settings.seeds:
            jobs = [_job(kind, seed, settings) for seed in range(first, first + BOOKS_OF_A_KIND)]
            theirs, *ours = interleaved([yardstick, *jobs], 1, settings.timeout)
            ratios = [result.seconds / theirs.seconds for result in ours]
            table.add_row(
                settings.named(kind, first),
                f"{sum(not result.problem for result in ours)} of {len(ours)}",
                str(sum(result.problem == _PARTIAL_WITH_A_LOCK for result in ours)),
                *(figure(median(ratios)), figure(max(ratios)), figure(max(result.megabytes for result in ours), 0)),
                target=", ".join(["complete", *SHAPE_TARGET.limits(theirs, theirs)]),
                failure=", ".join(dict.fromkeys(miss for result in ours for miss in _misses(result, theirs))),
            )
    return table


def _misses(ours: Result, theirs: Result) -> list[str]:
    limits = SHAPE_TARGET.limits(ours, theirs)
    return [ours.problem] if ours.problem else [limit for limit, kept in limits.items() if not kept]


def _job(kind: str, seed: int, settings: Settings) -> Job:
    path = settings.folder / f"{kind}-{seed}.book"
    path.write_text(strewn(KINDS[kind], seed), encoding="utf-8")
    return Job(f"{kind}, seed {seed}", (*BOOKC, "check", path, "--format", "json"), _judge)


def _judge(run: Run) -> str:
    try:
        report = json.loads(run.stdout)
    except ValueError:
        return f"no report (exit status {run.status}): {last_line(run.stderr)}"
    if report["proof"] == "complete":
        return ""
    shown = any(each["code"] == "soft-lock" and each.get("witness") for each in report["diagnostics"])
    return _PARTIAL_WITH_A_LOCK if shown else "a partial proof that shows no soft-lock"
