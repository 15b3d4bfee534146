"""What was lost at a point of no return, and what needed it later."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from bookc.compiler.proof.finishing import Prospects
from bookc.compiler.proof.program import Edge, Trace
from bookc.compiler.proof.prover import Proof
from bookc.compiler.symbols import bare
from bookc.compiler.usage import Usage
from bookc.dsl.diagnostic import Label, label
from bookc.dsl.wording import names
from bookc.runtime import model as m
from bookc.runtime import tree
from bookc.runtime.text import quoted

_LONGEST_SILENCE = 5_000
_MOST_VALUES_TRIED = 16
_MOST_NEEDS = 2


class Loss(NamedTuple):
    related: tuple[Label, ...]
    help: str


UNEXPLAINED = Loss((), "Give the players a way back from here, or another way on.")


class Losses:
    def __init__(self, proof: Proof, usage: Usage) -> None:
        self.proof, self.usage = proof, usage
        self.layout, self.program = proof.engine.layout, proof.engine.program

    def after(self, crossed: Trace, prospects: Prospects) -> Loss:
        """`crossed` has just made the move after which its prospects are gone."""
        stranded, circling = self._until_it_waits(crossed)
        if circling:
            entries = names(dict.fromkeys(self._entry_at[point] for point in circling if point in self._entry_at))
            return Loss((), f"Play then goes round {entries} for ever, without asking anything. Add a way out.")
        for slot, mended in self._repairs(stranded, crossed.before or crossed):
            if prospects.hold(stranded.point, mended):
                return self._loss_of(slot, crossed, stranded, mended, prospects)
        return UNEXPLAINED

    def _until_it_waits(self, trace: Trace) -> tuple[Trace, list[int]]:
        """Also returns the points of the loop, if it never does."""
        passed: dict[tuple[int, int], int] = {}
        while len(passed) < _LONGEST_SILENCE:
            self.proof.budget.spend(5)
            if (lap := passed.get(trace[:2])) is not None:
                return trace, [point for point, _ in passed][lap:]
            passed[trace[:2]] = len(passed)
            edge = next((e for e in self.program.edges_from[trace.point] if self.layout.is_open(e, trace.state)), None)
            if edge is None or edge.move:
                break
            trace = self.layout.extended(trace, edge)
        return trace, []

    def _repairs(self, stranded: Trace, before: Trace) -> Iterator[tuple[int, int]]:
        """States that differ in one slot: first with something just changed put back, then with anything else."""
        layout, slots = self.layout, range(len(self.program.slots))
        self.proof.budget.spend(len(slots))
        for slot in slots:
            if (was := layout.read(before.state, slot)) != layout.read(stranded.state, slot):
                yield slot, layout.written(stranded.state, slot, was)
        for slot in slots:
            low, high, now = (
                self.program.slots[slot].low,
                self.program.slots[slot].high,
                layout.read(stranded.state, slot),
            )
            near = range(max(low, now - _MOST_VALUES_TRIED // 2), min(high, now + _MOST_VALUES_TRIED // 2) + 1)
            for value in sorted({low, high, *near} - {now}, key=lambda value: abs(value - now)):
                yield slot, layout.written(stranded.state, slot, value)

    def _loss_of(self, slot: int, crossed: Trace, stranded: Trace, mended: int, prospects: Prospects) -> Loss:
        name = self.program.slots[slot].name
        if offer := self._once_only.get(name):
            spent = label(offer.at, f"{quoted(offer.label)} is the way on, and can be tried only once")
            return Loss((spent,), "Let the players try again, or give them another way on.")
        variable = self.proof.book.variable_by_id.get(name)
        now = self.layout.read(stranded.state, slot)
        related = []
        if variable and crossed.edge and crossed.edge.move and crossed.before:
            if now == self.layout.read(crossed.before.state, slot):
                related.append(
                    label(crossed.edge.move.at, f"{fact(variable, now)}, and nothing after this puts that right")
                )
            elif write := self._write_after(name, crossed.edge.move.at):
                related.append(label(write, f"from here on, {fact(variable, now)}"))
        needs = [
            label(at, "and the way on needs that to be otherwise") for at in self._needing(stranded, mended, prospects)
        ]
        if isinstance(variable, m.Item) and not now:
            needs = [need._replace(text="and the way on needs it") for need in needs]
            return Loss(
                (*related, *needs), f"Give the players a way to get `{bare(name)}` after this, or another way on."
            )
        return Loss(
            (*related, *needs), f"Give the players a way to change `{bare(name)}` after this, or another way on."
        )

    def _write_after(self, variable: str, arm: m.Place) -> m.Place | None:
        """The line that changed it: the arm's own, or the only one there is."""
        writes = self.usage.writes.get(variable, [])
        owner = self.arm_at.get(arm)
        inside = {owner, *tree.statements(owner.body)} if owner else set()
        return next((write.at for write in writes if write in inside), writes[0].at if len(writes) == 1 else arm)

    def _needing(self, stranded: Trace, mended: int, prospects: Prospects) -> list[m.Place]:
        """The nearest guards that the repair opens, and that lead somewhere with prospects."""
        found: dict[m.Place, None] = {}
        queue, queued = deque([stranded.point]), {stranded.point}
        while queue and len(found) < _MOST_NEEDS:
            for edge in self.program.edges_from[queue.popleft()]:
                self.proof.budget.spend(3)
                opened = self.layout.is_open(edge, mended) and not self.layout.is_open(edge, stranded.state)
                if opened and edge in self._place_of and prospects.hold(edge.target, self.layout.after(edge, mended)):
                    found[self._place_of[edge]] = None
                if edge.target not in queued:
                    queued.add(edge.target)
                    queue.append(edge.target)
        return list(found)[:_MOST_NEEDS]

    @cached_property
    def arm_at(self) -> dict[m.Place, tree.AnyArm]:
        return {c.about.at: c.about for c in self.proof.claims("arm") if isinstance(c.about, tree.AnyArm)}

    @cached_property
    def _once_only(self) -> dict[str, m.Offer]:
        return {arm.once.key: arm for arm in self.arm_at.values() if isinstance(arm, m.Offer) and arm.once}

    @cached_property
    def _place_of(self) -> dict[Edge, m.Place]:
        claims = self.proof.claims("arm", "skip")
        return {edge: c.about.at for c in claims if isinstance(c.about, tree.AnyArm | m.If) for edge in c.edges}

    @cached_property
    def _entry_at(self) -> dict[int, str]:
        return {
            point: c.about.id
            for c in self.proof.claims("entry")
            if isinstance(c.about, m.Entry)
            for point, _ in c.goals
        }


def fact(variable: m.Variable, stored: int) -> str:
    name = f"`{bare(variable.id)}`"
    if isinstance(variable, m.Item):
        return f"the party has {'' if stored else 'no '}{name}"
    if isinstance(variable, m.Flag):
        return f"{name} is {'set' if stored else 'clear'}"
    return f"{name} is {variable.values[stored] if isinstance(variable, m.State) else stored}"
