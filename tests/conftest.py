import gc
import os
import sys

import pytest

from tests import tools

# Containers often set this, and then each of the many processes that the tests start would compile bookc anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# At its usual pace, the collector would walk the tests and their cached books again and again.
gc.set_threshold(200_000, 5, 10)

_IDLE_FEATURES = [
    # Each new window would load the address bar's own web pages, which cost more than most tests do.
    *("InitialWebUI", "PreloadTopChromeWebUI", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),
    "SpareRendererForSitePerProcess",
    # This list replaces Playwright's, so it repeats those that keep Chromium steady and off the network.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding", "HttpsUpgrades"),
    *("AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
    "PreconnectToSearch",
]
_QUIET = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"),
    f"--disable-features={','.join(_IDLE_FEATURES)}",
]


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def browser():
    """One headless Chromium for the whole run. Open a new context in it for each test."""
    executable = tools.chromium()
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=_QUIET)
