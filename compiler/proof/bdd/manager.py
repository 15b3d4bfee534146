"""Starts OxiDD's manager at a size that the machine can hold.

OxiDD reserves room for all its nodes at once, and aborts the process if that or any later allocation fails.
"""

import gc
import os
from weakref import WeakSet

from oxidd.bcdd import BCDDManager

from bookc.compiler.proof import budget as limits
from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.memory import OutOfMemory, can_allocate

_MOST_NODES, _FEWEST_NODES = 1 << 30, 1 << 16
_NODE_BYTES = 16
_TABLE_BYTES = 24
"""For each node, in the unique tables, which grow as nodes are made."""
_STARTING_BYTES = 160 << 20
"""The cache, and the stacks and malloc arenas of OxiDD's two threads."""
_SPARE_BYTES = 64 << 20
"""More than Python takes between two of the budget's looks at the memory."""
_UNCOLLECTED = 4

# The default is 1 GiB. With one thread, operations recurse on the caller's stack and never on this one.
os.environ.setdefault("OXIDD_STACK_SIZE", str(4 << 20))


class BddManager:
    """`allowed` nodes are the same on every machine. `capacity` is that many, or at most half if memory is short."""

    def __init__(self, variables: int, budget: Budget) -> None:
        # A finished proof is a cycle of references, and `bookc check` turns the collector off.
        if len(_alive) >= _UNCOLLECTED and not gc.isenabled():
            gc.collect()
        self.allowed = min(limits.DIAGRAM_NODES * budget.effort, _MOST_NODES)
        self.capacity = _affordable(self.allowed)
        self.diagrams = BCDDManager(self.capacity, 1 << 20 if variables > 24 else 1 << 14, 1)
        self.diagrams.add_vars(variables)
        budget.headroom = _TABLE_BYTES * self.capacity + _SPARE_BYTES
        budget.short_of_memory |= self.capacity < self.allowed
        _alive.add(self)


_alive: WeakSet[BddManager] = WeakSet()


def _affordable(nodes: int) -> int:
    """Leaves as much again for the rest of the proof."""
    while not can_allocate(2 * (_NODE_BYTES + _TABLE_BYTES) * nodes + _STARTING_BYTES + _SPARE_BYTES):
        nodes //= 2
        if nodes < _FEWEST_NODES:
            raise OutOfMemory
    return nodes
