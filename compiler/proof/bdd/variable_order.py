"""Chooses the order of a decision diagram's variables, on which its size depends more than on anything else."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bookc.compiler.checks.graph import closure
from bookc.compiler.proof.model.bit_layout import BitLayout
from bookc.compiler.proof.model.control_flow import postorder
from bookc.compiler.proof.model.program import Program
from bookc.compiler.proof.model.terms import Term

_BUSY = 12
"""A slot tied to more arms than this is a dial. It has no neighbourhood, so it goes on top."""
_LARGEST_TIE = 24
_LARGEST_OWN_TIE = 6
"""An arm that uses more lasting slots than this is the frame's, and ties together what is unrelated."""
_ROUNDS = 30


def bit_order(program: Program, layout: BitLayout) -> list[int]:
    """The state's bits, topmost first."""
    if program.is_campaign:
        # A summary needs a copy of each bit, and an effect that works one out needs another.
        computed = layout.mask({s for edges in program.edges_from for e in edges for s, v in e.effects if v.slots})
        bits = _campaign_order(program, layout)
        return [bit + copy * layout.width for bit in bits for copy in range(2 + (computed >> bit & 1))]
    ties = list(dict.fromkeys(frozenset(tie) for tie in program.ties if 1 < len(tie) <= _LARGEST_TIE))
    degree = Counter(slot for tie in ties for slot in tie)
    by_first_write = _by_first_write(program)
    busy = {slot for slot in by_first_write if degree[slot] > _BUSY}
    local = [sorted(rest) for tie in ties if len(rest := tie - busy) > 1]
    order = [slot for slot in by_first_write if slot in busy] + _force(
        [s for s in by_first_write if s not in busy], local
    )
    return list(_interleaved(order, _arithmetic_groups(program), layout))


def _campaign_order(program: Program, layout: BitLayout) -> Iterator[int]:
    """What lasts a visit, then what the whole book shares, and then each comazone's or mission's own, together.

    A step on a page then rebuilds only the top of a diagram, and what lies below is a chain of small pieces.
    """
    slots = program.slots
    ties = dict.fromkeys(frozenset(slot for slot in tie if not slots[slot].per_visit) for tie in program.ties)
    small = [sorted(tie) for tie in ties if 1 < len(tie) <= _LARGEST_OWN_TIE]
    neighbours: dict[int, dict[int, None]] = defaultdict(dict)
    for tie in small:
        for slot in tie:
            neighbours[slot] |= dict.fromkeys(tie)
    shared = {slot for slot in range(len(slots)) if slots[slot].width > 2 or len(neighbours[slot]) > 2 * _BUSY}
    own = [slot for slot in range(len(slots)) if slot not in shared and not slots[slot].per_visit]
    grouped = postorder(-1, lambda slot: own if slot < 0 else (each for each in neighbours[slot] if each not in shared))
    order = [
        *(slot for slot in range(len(slots)) if slots[slot].per_visit),
        *(slot for slot in sorted(shared, key=lambda slot: -slots[slot].width) if not slots[slot].per_visit),
        *_force(list(grouped)[:-1], [rest for tie in small if len(rest := [s for s in tie if s not in shared]) > 1]),
    ]
    return _interleaved(order, _arithmetic_groups(program), layout)


def _by_first_write(program: Program) -> list[int]:
    """The order in which walks came to change the slots: causes before their effects."""
    written: dict[int, int] = {}
    for edges in program.edges_from:
        for edge in edges:
            for slot, _ in edge.effects if edge.first_taken else ():
                written[slot] = min(written.get(slot, edge.first_taken), edge.first_taken)
    return sorted(range(len(program.slots)), key=lambda slot: (slot not in written, written.get(slot, 0)))


def _force(order: list[int], ties: Sequence[Sequence[int]]) -> list[int]:
    """FORCE (Aloul, Markov and Sakallah): moves each slot to the mean centre of its ties, and keeps the best."""
    best, least = order, None
    for _ in range(_ROUNDS):
        position = {slot: index for index, slot in enumerate(order)}
        pull, count, span = dict.fromkeys(order, 0.0), dict.fromkeys(order, 0), 0
        for tie in ties:
            places = [position[slot] for slot in tie]
            span += max(places) - min(places)
            for slot in tie:
                pull[slot] += sum(places) / len(places)
                count[slot] += 1
        if least is None or span < least:
            best, least = order, span
        centres = {slot: pull[slot] / count[slot] if count[slot] else position[slot] for slot in order}
        moved = sorted(order, key=centres.__getitem__)
        if moved == order:
            break
        order = moved
    return best


def _arithmetic_groups(program: Program) -> dict[int, int]:
    """Counters that are compared, added or copied, each with the first of its group."""
    linked: dict[int, set[int]] = defaultdict(set)

    def link(first: int, *others: int) -> None:
        for other in others:
            linked[first].add(other)
            linked[other].add(first)

    visited: set[Term] = set()
    pending = [goal for claim in program.claims.values() for _, goal in claim.goals if isinstance(goal, Term)]
    for edges in program.edges_from:
        for edge in edges:
            pending.append(edge.guard)
            for slot, value in edge.effects:
                if value.slots:
                    link(slot, *value.slots)
    while pending:
        term = pending.pop()
        if term not in visited and len(term.slots) > 1:
            visited.add(term)
            if term.operator in ("not", "and", "or"):
                pending += term.operands
            else:
                link(*term.slots)
    groups: dict[int, int] = {}
    for slot in range(len(program.slots)):
        if slot not in groups:
            groups |= dict.fromkeys(closure([slot], linked.__getitem__), slot)
    return groups


def _interleaved(order: Sequence[int], groups: Mapping[int, int], layout: BitLayout) -> Iterator[int]:
    """Arithmetic between two wide counters is exponential unless their bits alternate.

    A large group of narrow ones is better left apart, since each then has bits to remember of its own.
    """
    members: dict[object, list[int]] = {}
    for slot in order:
        members.setdefault(groups[slot], []).append(slot)
    for slot in order:
        group = members[groups[slot]]
        widest = max(layout.slots[member].width for member in group) if len(group) < 64 else 0
        if widest <= len(group):
            yield from reversed(layout.bits(slot))
        elif slot == group[0]:
            for significance in reversed(range(widest)):
                yield from (bits[significance] for bits in map(layout.bits, group) if significance < len(bits))
