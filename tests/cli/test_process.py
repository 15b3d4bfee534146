"""What only a real process shows: hash seeds, pipes and terminals."""

import os
import select
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.formats.samples import SOURCE

BOOKC = [sys.executable, "-m", "bookc"]
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX pipes and terminals")


def test_a_build_is_the_same_from_any_folder_and_hash_seed(write):
    first, second = SOURCE.read_text(encoding="utf-8").split("page 2\n")
    for folder in ("one", "far/an other"):
        write(f"{folder}/z.book", first)
        write(f"{folder}/part/a.book", f"page 2\n{second}")
    for seed, (cwd, path) in enumerate([("one", "."), (".", str(Path("far/an other").resolve()))], 1):
        command = [*BOOKC, "build", path, "-o", str(Path(f"{seed}.json").resolve())]
        subprocess.run(command, cwd=cwd, env=os.environ | {"PYTHONHASHSEED": str(seed)}, check=True)
    assert Path("1.json").read_bytes() == Path("2.json").read_bytes()


@posix
@pytest.mark.parametrize("arguments", ["explain", "play ferry.book"])
def test_a_closed_pipe_ends_the_run_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*BOOKC, *arguments.split()], input=b"", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", ["explain", "--help", "check --help", "--version", "play ferry.book"])
def test_a_full_disk_is_a_message(arguments):
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run([*BOOKC, *arguments.split()], input=b"", stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (2, b"error: can't write the output: no space left on device\n")


@posix
@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("play <&-", 0, ""),
        ("play --json <&-", 0, ""),
        ("check 2>&-", 0, ""),
        ("explain nonsense 2>&-", 2, ""),
        ("explain >&-", 2, "error: can't write the output: standard output is closed\n"),
        ("build >&-", 0, "Built book.json: 6 entries.\n"),
    ],
)
def test_a_closed_stream(command, status, message):
    result = subprocess.run(f"{shlex.join(BOOKC)} {command}", shell=True, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (status, message)


def at_a_terminal(*lines):
    """Plays the ferry, typing each line at a prompt, and returns all that was shown."""
    ours, theirs = os.openpty()
    environment, shown = os.environ | {"TERM": "dumb"}, b""
    with subprocess.Popen([*BOOKC, "play"], stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        try:
            for count, line in enumerate(lines, 1):
                while shown.count(b"\n> ") < count:
                    assert select.select([ours], [], [], 30)[0], shown
                    shown += os.read(ours, 4096)
                os.write(ours, f"{line}\n".encode())
            assert process.wait(30) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    return shown.decode()


@posix
def test_a_terminal_game_is_saved_outside_the_books_folder_and_resumed():
    at_a_terminal("go", "buy", "leave", "ring", "pass", "go down", "/quit")
    shown = at_a_terminal("y", "", "river", "undo", "river", "")
    assert "Go on from where you stopped" in shown
    assert (shown.count("You win"), shown.count("The lock holds")) == (2, 0)
    assert [path.name for path in Path().iterdir()] == ["ferry.book"]


@posix
def test_an_autosave_that_no_longer_fits_is_kept_and_play_starts_afresh(tmp_path):
    at_a_terminal("go", "quit")
    (save,) = tmp_path.rglob("*.json")
    for damaged in (b"first", b"second"):
        save.write_bytes(damaged)
        assert "can't be resumed" in at_a_terminal("n")
        assert save.read_bytes() == damaged
        assert "The old save is now" in at_a_terminal("", "go", "quit")
    assert [path.read_bytes() for path in sorted(save.parent.glob("*.old*"))] == [b"first", b"second"]
    assert "Go on from where you stopped" in at_a_terminal("y", "quit")
