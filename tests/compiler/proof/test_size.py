"""The proof's costs follow the size of the book."""

import subprocess
import sys
from unittest.mock import patch

from benchmarks import story
from bookc.compiler.pipeline import compile_sources
from bookc.compiler.proof import budget
from bookc.dsl.source import from_text

_LIBRARIES_LOADED = """
import sys, bookc
print(bookc.check(sys.argv[1]).proof, *sorted({"networkx", "oxidd"} & set(sys.modules)))
"""


def test_a_small_story_is_proved_without_the_heavy_libraries(tmp_path):
    path = tmp_path / "small.book"
    path.write_text(story.as_book(story.generate(1, 10)), encoding="utf-8")
    assert subprocess.check_output([sys.executable, "-c", _LIBRARIES_LOADED, path], text=True).split() == ["complete"]


def test_the_budget_grows_with_the_book():
    sources = [from_text("b.book", story.as_book(story.generate(1, 100)))]
    with patch.multiple(budget, WORK=4_000, POINTS=40):
        assert compile_sources(sources).proof == "partial"
        with patch.object(budget, "_ENTRIES_ALLOWED_FOR", 10):
            assert compile_sources(sources).proof == "complete"


_SWELLING_ORDER = """
from bookc.compiler.proof import budget
from bookc.compiler.proof.bdd.state_space import StateSpace
from bookc.compiler.proof.model.bit_layout import BitLayout
from bookc.compiler.proof.model.terms import StateSlot
budget.DIAGRAM_NODES, pairs = 20_000, 24
layout = BitLayout([StateSlot(f"f{bit}", 0, 1, 0, False) for bit in range(2 * pairs)])
space = StateSpace(layout, range(2 * pairs), budget.Budget(1))
some_pair = space.union(space.bit(2 * pair) & space.bit(2 * pair + 1) for pair in range(pairs))
size = some_pair.node_count()
space.put_first(1 << 2 * pair for pair in range(pairs))
print(some_pair.node_count() == size, space.contains(some_pair, 0b1100), space.contains(some_pair, 0b0110))
"""


def test_an_order_that_would_swell_the_diagrams_is_declined():
    """In a process of its own, as the library aborts if it runs out of nodes while reordering."""
    assert subprocess.check_output([sys.executable, "-c", _SWELLING_ORDER], text=True).split() == [
        "True",
        "True",
        "False",
    ]
