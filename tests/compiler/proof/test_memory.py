"""A machine with little memory gives the same verdict, or says that it ran out. Each case has a process of its own."""

import subprocess
import sys

import pytest

from bookc.compiler.proof.budget import Budget
from bookc.compiler.proof.memory import OutOfMemory
from tests.support import ROOT

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on address space")

_LEAVING = """
import mmap, resource
def leave(megabytes):
    used = int(open("/proc/self/statm").read().split()[0]) * mmap.PAGESIZE
    resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20), resource.RLIM_INFINITY))
"""
_SPACE = """
from bookc.compiler.proof import budget, memory
from bookc.compiler.proof.bdd.state_space import StateSpace
from bookc.compiler.proof.model.bit_layout import BitLayout
from bookc.compiler.proof.model.terms import StateSlot
def space_of(bits):
    layout = BitLayout([StateSlot(f"f{bit}", 0, 1, 0, False) for bit in range(bits)])
    return StateSpace(layout, range(bits), budget.Budget(1))
"""


def run(program, *arguments):
    command = [sys.executable, "-c", _LEAVING + program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=False)


def check_ferry(megabytes, *options):
    program = f"from bookc.cli.main import main\nimport oxidd\nleave({megabytes})\nmain()"
    return run(program, "check", "books/ferry.book", *options)


@on_linux
@pytest.mark.parametrize(("megabytes", "effort"), [(7_000, 256), (400, 1)])
def test_a_small_book_is_proved_under_a_limit(megabytes, effort):
    done = check_ferry(megabytes, "--strict", "--effort", effort)
    assert (done.returncode, done.stderr) == (0, "")


@on_linux
def test_no_room_for_any_diagram_is_a_message():
    done = check_ferry(120)
    assert done.returncode == 2
    assert done.stderr.startswith("error: the proof ran out of memory on this machine")


_SWELLING = """
space = space_of(60)
try:
    with space.budget.at_most_work(10**9):
        space.union(space.bit(bit) & space.bit(bit + 30) for bit in range(30))
    print("gave up" if space.budget.spent < space.budget.total else "ran out of work")
except memory.OutOfMemory:
    print("out of memory")
"""


@on_linux
@pytest.mark.parametrize(
    ("setting", "outcome"), [("leave(250)", "out of memory"), ("budget.DIAGRAM_NODES = 100_000", "gave up")]
)
def test_only_the_allowance_of_nodes_leaves_a_question_open(setting, outcome):
    assert run(_SPACE + setting + _SWELLING).stdout.strip() == outcome


_CROWDED_OUT = """
space = space_of(60)
leave(10)
try:
    space.budget.spend(1_000_000)
except memory.OutOfMemory:
    print("out of memory")
"""


@on_linux
def test_the_proof_stops_before_it_takes_the_room_that_the_diagrams_may_need():
    assert run(_SPACE + _CROWDED_OUT).stdout.strip() == "out of memory"


def test_python_running_out_of_memory_is_not_a_partial_proof():
    with pytest.raises(OutOfMemory), Budget(1).at_most(0.5):
        raise MemoryError


_MANY_PARTS = """
import gc
gc.disable()
leave(3_000)
print(any(space_of(60).budget.short_of_memory for _ in range(60)))
"""


@on_linux
def test_finished_proofs_give_their_memory_back():
    assert run(_SPACE + _MANY_PARTS).stdout.strip() == "False"
