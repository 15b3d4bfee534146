"""What was lost at a point of no return, and what needed it later."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, takewhile
from typing import NamedTuple

from bookc.compiler.checks.usage import Usage, Write
from bookc.compiler.demands import FIRED
from bookc.compiler.hidden_wording import in_words
from bookc.compiler.proof.explain.dead_conditions import describe
from bookc.compiler.proof.liveness.live_states import LiveStates, Shortfall
from bookc.compiler.proof.model import terms as t
from bookc.compiler.proof.model.program import Edge, Trace
from bookc.compiler.proof.prover import Prover
from bookc.dsl.diagnostic import Label, label
from bookc.dsl.wording import listing
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.hidden_ids import entry_in_words, is_hidden, shown_value
from bookc.runtime.text import bare, quoted

_LONGEST_SILENCE = 5_000
_MOST_VALUES_TRIED = 16
_MOST_NEEDS = 2


class LossCause(NamedTuple):
    related: tuple[Label, ...]
    help: str
    fact: str = ""
    """What is amiss when play next waits."""


UNEXPLAINED = LossCause((), "Give the players a way back from here, or another way on.")


class LossCauses:
    def __init__(self, proof: Prover, usage: Usage) -> None:
        self.proof, self.usage = proof, usage
        self.layout, self.program = proof.context.layout, proof.context.program

    def after(self, crossed: Trace, live: LiveStates) -> LossCause:
        """`crossed` has just made the move that leaves the live states."""
        stranded, circling = self._until_it_waits(crossed)
        if circling:
            ids = (self._entry_at[point] for point in circling if point in self._entry_at)
            entries = listing(list(dict.fromkeys(map(entry_in_words, ids))))
            return LossCause((), f"Play then goes round {entries} for ever, without asking anything. Add a way out.")
        for slot, mended in self._repairs(stranded, crossed.before or crossed):
            if live.hold(stranded.point, mended):
                changed = stranded.state ^ mended
                twins = sum(mask for bit, mask in live.twins.items() if changed >> bit & 1)
                if (culprit := self._culprit(slot, twins, mended ^ twins)) is not None:
                    return self._loss_of(culprit, crossed, stranded, mended ^ twins, live)
        return UNEXPLAINED

    def for_want_of(self, shortfall: Shortfall, crossed: Trace) -> LossCause:
        (slot, sign), gates = shortfall
        if not (name := self._counter_in(slot)):
            return UNEXPLAINED
        more, change = ("higher", "raise") if sign > 0 else ("lower", "lower")
        places = [self._place_of[edge] for edge in gates if edge in self._place_of][:_MOST_NEEDS]
        return LossCause(
            tuple(label(at, f"this could be a way on if {name} were {more}") for at in places),
            f"Give the players a way to {change} {name} after this, or another way on.",
            self.fact(slot, self.layout.read(self._until_it_waits(crossed)[0].state, slot)),
        )

    def scarce_changes(self) -> list[str]:
        """Such as "raise `food`"."""
        verbs: dict[int, str] = {}
        for slot, sign in self.proof.certain.scarce:
            verbs[slot] = "move" if slot in verbs else "raise" if sign > 0 else "lower"
        return [f"{verb} {name}" for slot, verb in verbs.items() if (name := self._counter_in(slot))]

    def _counter_in(self, slot: int) -> str | None:
        variable = self.proof.book.variable_by_id.get(self.program.slots[slot].name)
        is_the_writers = isinstance(variable, m.Counter) and slot not in self._bookkeeping and not variable.at.made
        return f"`{bare(variable.id)}`" if variable and is_the_writers else None

    def _culprit(self, slot: int, twins: int, mended: int) -> int | None:
        """Of slots that only ever change together, the first that some guard wants mended. Variables come first."""
        together = {slot, *(each for bit, each in enumerate(self.layout.slot_of_bit) if twins >> bit & 1)}
        suspects = sorted(together - self._bookkeeping)
        wanted = (each for each in suspects if len(suspects) > 1 and self._would_open_a_guard(each, mended))
        return next(chain(wanted, suspects), None)

    def _would_open_a_guard(self, slot: int, mended: int) -> bool:
        space, bits = self.proof.context.space, self.layout.mask([slot])
        as_mended = space.condition(t.term("==", (t.value_of(slot), t.number(self.layout.read(mended, slot)))))
        self.proof.budget.spend(len(self._place_of) // 8)
        guards = (space.condition(edge.guard) for edge in self._place_of if slot in edge.guard.slots)
        return any((space.simplified(guard & as_mended, bits, 0) & ~guard).satisfiable() for guard in guards)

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

    def fact(self, slot: int, stored: int) -> str:
        """Of a variable, or of whether an entry has been seen."""
        if entry := self._seen_in.get(slot):
            return f"`{entry}` {'has' if stored else 'has not'} been read"
        variable = self.proof.book.variable_by_id[self.program.slots[slot].name]
        name = f"`{bare(variable.id)}`"
        if is_hidden(variable.id):
            return in_words(variable.id, _value_of(variable, stored))
        if isinstance(variable, m.Item):
            return f"the party has {'' if stored else 'no '}{name}"
        if isinstance(variable, m.Flag):
            return f"{name} is {'set' if stored else 'clear'}"
        return f"{name} is {shown_value(_value_of(variable, stored))}"

    def _loss_of(self, slot: int, crossed: Trace, stranded: Trace, mended: int, live: LiveStates) -> LossCause:
        name = self.program.slots[slot].name
        now, wanted = self.layout.read(stranded.state, slot), self.layout.read(mended, slot)
        if offer := self._once_only.get(name):
            if not now:
                return UNEXPLAINED
            spent = label(offer.at, f"{quoted(offer.label)} is used up, and another try could have led on")
            return LossCause((spent,), "Let the players try again, or give them another way on.")
        variable = self.proof.book.variable_by_id.get(name)
        if variable and variable.at.made and bare(name).startswith(FIRED):
            spent = label(variable.at, "this has fired already, and another try could have led on")
            return LossCause((spent,), "Let it `repeat`, or give the players another way on.") if now else UNEXPLAINED
        if variable is None:
            supposing = f"if `{self._seen_in[slot]}` had {'' if wanted else 'not '}been read"
            remedy = "Give the players another way on."
        elif is_hidden(name):
            supposing = f"if {in_words(name, _value_of(variable, wanted), 'were')}"
            remedy = "Give the players another way on."
        else:
            supposing, change = _repair_in_words(variable, now, wanted)
            remedy = f"Give the players a way to {change} after this, or another way on."
        tests = [] if is_hidden(name) else self.usage.tests.get(name, [])
        related = [
            label(at, f"this would be a way on {supposing}") for at in self._needing(slot, stranded, mended, live)
        ] or [label(at, f"`{bare(name)}` is tested here") for at in tests[:_MOST_NEEDS]]
        was = self.layout.read((crossed.before or crossed).state, slot)
        if variable and was != now and (write := self._write_behind(variable, crossed, was, now)):
            # A cost stands on the line that is marked already.
            related[:0] = [] if isinstance(write, m.Offer) else [label(write.at, describe(self.proof.book, write))]
        return LossCause(tuple(related), remedy, self.fact(slot, now))

    def _write_behind(self, variable: m.Variable, crossed: Trace, was: int, now: int) -> Write | None:
        """The line that changed it, if that is certain: one that opens the arm, or the only one that could have."""
        suspects = [write for write in self.usage.writes.get(variable.id, []) if _could_make(write, variable, was, now)]
        arm = self.arm_at.get(crossed.edge.move.at) if crossed.edge and crossed.edge.move else None
        opening = takewhile(lambda line: isinstance(line, m.Put | m.Store | m.Prose | m.Note), arm.body if arm else ())
        certain = {arm, *opening}
        alone = suspects[0] if len(suspects) == 1 and variable.lasts != "visit" else None
        return next((write for write in suspects if write in certain), alone)

    def _needing(self, slot: int, stranded: Trace, mended: int, live: LiveStates) -> list[m.Place]:
        """The nearest guards that the repair opens, and beyond which play is live even without it."""
        found: dict[m.Place, None] = {}
        queue, queued = deque([stranded.point]), {stranded.point}
        while queue and len(found) < _MOST_NEEDS:
            for edge in self.program.edges_from[queue.popleft()]:
                self.proof.budget.spend(3)
                opened = self.layout.is_open(edge, mended) and not self.layout.is_open(edge, stranded.state)
                if (
                    opened
                    and slot in edge.guard.slots
                    and edge in self._place_of
                    and live.hold(edge.target, self.layout.after(edge, mended))
                    and live.hold(edge.target, self.layout.after(edge, stranded.state))
                ):
                    found[self._place_of[edge]] = None
                if edge.target not in queued:
                    queued.add(edge.target)
                    queue.append(edge.target)
        return list(found)[:_MOST_NEEDS]

    @cached_property
    def _seen_in(self) -> dict[int, str]:
        return {slot: entry for entry, slot in self.proof.translator.seen.items()}

    @cached_property
    def _bookkeeping(self) -> set[int]:
        """Slots that would mean nothing to the writer."""
        translator = self.proof.translator
        made = (v for v in self.proof.book.variables if v.at.made and (v.lasts == "guess" or "@" in v.id))
        strayed = (slot for pair in translator.strayed.values() for slot in pair)
        return {*translator.first.values(), *strayed, *(translator.variables[variable.id] for variable in made)}

    @cached_property
    def arm_at(self) -> dict[m.Place, tree.AnyArm]:
        return {c.about.at: c.about for c in self.proof.claims("arm") if isinstance(c.about, tree.AnyArm)}

    @cached_property
    def _once_only(self) -> dict[str, m.Offer]:
        return {arm.once.key: arm for arm in self.arm_at.values() if isinstance(arm, m.Offer) and arm.once}

    @cached_property
    def _place_of(self) -> dict[Edge, m.Place]:
        claims = self.proof.claims("arm")
        return {edge: c.about.at for c in claims if isinstance(c.about, tree.AnyArm) for edge in c.edges}

    @cached_property
    def _entry_at(self) -> dict[int, str]:
        return {
            point: c.about.id
            for c in self.proof.claims("entry")
            if isinstance(c.about, m.Entry)
            for point, _ in c.goals
        }


def _value_of(variable: m.Variable, stored: int) -> bool | int | str:
    if isinstance(variable, m.State):
        return variable.values[stored]
    return stored if isinstance(variable, m.Counter) else bool(stored)


def _repair_in_words(variable: m.Variable, now: int, wanted: int) -> tuple[str, str]:
    """As a supposition, and as something for players to do."""
    name = f"`{bare(variable.id)}`"
    if isinstance(variable, m.Item):
        return (f"with {name}", f"get {name}") if wanted else (f"without {name}", f"lose {name}")
    if isinstance(variable, m.Flag):
        return (f"if {name} were set", f"set {name}") if wanted else (f"if {name} were clear", f"clear {name}")
    if isinstance(variable, m.State):
        return f"if {name} were {shown_value(variable.values[wanted])}", f"change {name}"
    return f"if {name} were {wanted}", f"{'raise' if wanted > now else 'lower'} {name}"


def _could_make(write: Write, variable: m.Variable, was: int, now: int) -> bool:
    if isinstance(write, m.Put):
        return write.value == (variable.values[now] if isinstance(variable, m.State) else bool(now))
    if isinstance(write, m.Offer):
        return now < was
    by_a_number = isinstance(write.value, m.Number) and write.value.value > 0
    return write.verb == "set" or not by_a_number or (write.verb == "raise") == (now > was)
