import gc

import pytest


@pytest.fixture(autouse=True, scope="module")
def earlier_results_frozen():
    """Every few proofs the collector runs, to free their diagrams. It needn't walk what earlier files have cached."""
    gc.collect()
    gc.freeze()
