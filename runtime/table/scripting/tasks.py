"""Group tasks. The story says which are open; the table keeps the running total."""

from collections.abc import Iterator
from typing import NamedTuple

from bookc.runtime.model import book as m
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.attempts import TASK, Attempt
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Hero, Task
from bookc.runtime.table.state.table import AnyTable


class OpenTask(NamedTuple):
    offer: m.Offer
    title: str
    attribute: str
    difficulty: int
    spaces: list[str] | None
    """None if it can be done from anywhere."""
    progress: Task | None

    @property
    def total(self) -> int:
        return self.progress.total if self.progress else 0

    @property
    def option(self) -> Option:
        note = f"group task: {self.attribute}, {self.total} of {self.difficulty}"
        return Option(self.title, "task", attribute=self.attribute, number=self.difficulty - self.total, note=note)


def open_tasks(table: AnyTable) -> Iterator[OpenTask]:
    begun, context = table.state.task, Context()
    for offer, event in reporting.offered(table, "task"):
        if reporting.would_fire(table, offer):
            places = [groups.spaces_of(table, groups.select(table, at, context)) for at in event.phrases("at")]
            yield OpenTask(
                offer,
                event.name("label"),
                event.name("attribute"),
                evaluate.number(table, event.get("difficulty"), context),
                places[0] if places else None,
                begun if begun and begun.label == offer.label else None,
            )


def within_reach(table: AnyTable, hero: Hero) -> list[OpenTask]:
    return [task for task in open_tasks(table) if task.spaces is None or hero.space in task.spaces]


def begin(table: AnyTable, task: OpenTask) -> Task:
    """Only one is under way at a time."""
    if task.progress is None:
        table.abandon_task()
    table.state.task = task.progress or Task(task.offer.label)
    return table.state.task


def attempt_at(hero: Hero, task: OpenTask) -> Attempt:
    return Attempt(hero, TASK, task.attribute, task.difficulty - task.total)


def add(table: AnyTable, hero: Hero, task: OpenTask, amount: int) -> Play[None]:
    progress = table.state.task
    if progress is None or progress.label != task.offer.label:
        return  # Something that the roll set off has ended it.
    progress.total += amount
    text = f"{table.name(hero)} adds {amount} to the group task: {progress.total} of {task.difficulty}."
    table.say("task", text, hero, task.offer.label, amount)
    if progress.total >= task.difficulty:
        table.abandon_task()
        yield from reporting.report(table, task.offer)
