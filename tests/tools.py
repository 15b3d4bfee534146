"""Tools from outside Python. A test that lacks one is skipped, except in CI, where it fails."""

import os
import shutil
from pathlib import Path

import pytest

_MODULES = Path(__file__).parent / "node_modules"


def _missing(reason):
    if os.environ.get("BOOKC_NO_SKIPS"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def program(*names):
    """The path of the first of these that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or _missing(f"{names[0]} isn't installed")


def chromium():
    return os.environ.get("BOOKC_CHROMIUM") or program("chromium", "chromium-browser", "google-chrome", "chrome")


def node_module(name):
    """The folder of a package from tests/package.json."""
    program("node")
    if not (_MODULES / name).is_dir():
        _missing(f"npm's {name} isn't installed: run `npm install` in tests/")
    return _MODULES / name
