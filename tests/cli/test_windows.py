"""What Windows needs, as far as another system can show it."""

import subprocess
import sys
from types import SimpleNamespace

from bookc.cli.render.terminal import Terminal
from tests.support import ROOT
from tests.tools import program


def test_the_console_is_put_in_virtual_terminal_mode_before_any_colour(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "colorama", SimpleNamespace(just_fix_windows_console=lambda: print("mode set")))
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        terminal = Terminal()
    terminal.say("red", "red")
    assert capsys.readouterr().out == "mode set\n\x1b[31mred\x1b[0m\n"


def test_autocrlf_changes_no_script_and_no_book(tmp_path):
    files = {"run": b"#!/bin/sh\ntrue\n", "lf.book": b"a\nb\n", "crlf.book": b"a\r\nb\r\n", "a.png": b"\x89\r\n\0\n"}
    files[".gitattributes"] = (ROOT / ".gitattributes").read_bytes()
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    for command in ("init", "add .", "checkout-index --all --prefix=clone/"):
        git = [program("git"), "-c", "core.autocrlf=true", *command.split()]
        subprocess.run(git, cwd=tmp_path, env={}, check=True, capture_output=True)
    assert {name: (tmp_path / "clone" / name).read_bytes() for name in files} == files
