import gc

import pytest


@pytest.fixture(scope="module", autouse=True)
def seldom_collected():
    """The command runs with the collector off. Here it would walk the cached books again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    yield
    gc.set_threshold(*usual)
