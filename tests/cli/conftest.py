from pathlib import Path

import pytest
from typer.testing import CliRunner

from bookc.cli.main import app
from tests.support import FERRY


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """An otherwise empty working folder that holds ferry.book."""
    (tmp_path / "desk").mkdir()
    monkeypatch.chdir(tmp_path / "desk")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    Path("ferry.book").write_text(FERRY, encoding="utf-8")


@pytest.fixture
def bookc():
    def run(*arguments, typed=(), status=0):
        lines = "".join(f"{line}\n" for line in typed)
        result = CliRunner().invoke(app, list(arguments), input=lines, catch_exceptions=False)
        assert result.exit_code == status, result.output[:2000]
        return result

    return run


@pytest.fixture
def write():
    def write(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    return write
