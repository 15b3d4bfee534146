import json
from pathlib import Path

import pytest

from bookc.cli.play import session
from bookc.cli.play.recording import Recording
from bookc.files import FileError
from tests.runtime.playing import played
from tests.support import FERRY, in_entry, with_header

WIN = ["go", "buy", "Leave", "2", "p", "go down", "sea", "River"]


@pytest.mark.parametrize("path", ["ferry.book", ".", "book.json"])
def test_numbers_and_first_words_play_to_an_ending(bookc, path):
    bookc("build")
    shown = bookc("play", path, typed=WIN).stdout
    assert "Buy a lantern  (costs 1 coins)" in shown
    assert "Gained: Storm Lantern" in shown
    assert shown.strip().endswith("You win: Paid Passage")


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        (["9"], "Type a number from 1 to 3"),
        (["ring", "pass", "go"], "Several answers begin like that"),
        (["go", "dice", "13"], "2d6 totals 2 to 12"),
        (["undo"], "There is nothing to undo"),
        (["help"], "take back the last move"),
        (["go", "buy", "state"], "Items      Storm Lantern"),
        (["go", "buy", "u", "s"], "Items      none"),
        ([*WIN[:6], "/stat", "/state"], "tide       0"),
        ([*WIN[:6], "quit", "/state"], "tide       1"),
    ],
)
def test_replies(bookc, typed, reply):
    assert reply in bookc("play", typed=typed).stdout


def test_a_seed_fixes_the_dice(bookc):
    assert "Rolled 4 + 3 = 7" in bookc("play", "--seed", "42", typed=["go", "dice", ""]).stdout


def test_a_writers_text_is_neither_markup_nor_cut_short(bookc, write):
    title = "word " * 30 + "last"
    text = with_header(
        f'page hall "{title}"\n  entry start: > [bold]a[/] :smile:\n  on action "[/red] {"w" * 99}z": end'
    )
    shown = bookc("play", write("a.book", text)).stdout
    assert all(piece in shown for piece in ("word last", "[bold]a[/] :smile:", "[/red]", "wz"))


def test_from_and_set(bookc):
    shown = bookc("play", "--from", "3-1", "--set", "COINS=0", "--set", "hinted").stdout
    assert "You win: Working Passage" in shown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--from quay.strat", "did you mean `quay.start`?"),
        ("--from tide_rises", "shared entry"),
        ("--set coin=1", "did you mean `coins`?"),
        ("--set coins=6", "a number from 0 to 5"),
        ("--set gate=wide", "one of shut, ajar, open"),
        ("--set lantern=maybe", "yes or no"),
        ("--from 3 --record a.book", "can't be recorded"),
        ("--save a --record a", "the same file"),
        ("--save ferry.book/a", "is a file, not a folder"),
        ("--record ferry.book/a", "is a file, not a folder"),
        pytest.param(f"--save {'x' * 300}", "file name too long", id="a long save name"),
        pytest.param(f"--record {'x' * 300}", "file name too long", id="a long record name"),
        ("--save .", "it isn't a file"),
        ("--record .", "it is a folder"),
    ],
)
def test_a_wrong_call_is_refused_before_play(bookc, options, message):
    result = bookc("play", *options.split(), status=2)
    assert (result.stdout, [path.name for path in Path().iterdir()]) == ("", ["ferry.book"])
    assert message in result.stderr


def test_a_draft_plays_until_it_sticks_and_keeps_the_save_before(bookc, write):
    write("ferry.book", with_header('page hall\n  entry start\n  entry orphan\n  on action "Wait"'))
    result = bookc("play", "--save", "s.json", typed=["1"], status=1)
    assert "loose ends" in result.stderr
    assert "Play can't go on" in result.stdout
    assert json.loads(Path("s.json").read_bytes())["waiting_at"] == "hall"


def test_a_book_with_a_name_error_does_not_play(bookc, write):
    assert "unknown-name" in bookc("play", write("a.book", in_entry("goto gone")), status=1).stderr


def test_a_save_resumes_and_tells_of_edits_once(bookc, write):
    bookc("play", "--save", "s.json", typed=WIN[:2])
    write("ferry.book", FERRY.replace("Buy a lantern", "Buy a lamp"))
    shown = bookc("play", "--save", "s.json", typed=WIN[1:]).stdout
    assert (shown.count("The book has changed"), shown.count("You win")) == (1, 1)


@pytest.mark.parametrize(
    "damage", [lambda text: text[:50], lambda text: text.replace('"version"', '"version":99,"was"')]
)
@pytest.mark.parametrize(("name", "arguments"), [("s.json", ["--save", "s.json"]), ("book.json", ["book.json"])])
def test_a_damaged_or_newer_file_is_refused_and_left_untouched(bookc, write, damage, name, arguments):
    bookc("build")
    bookc("play", "--save", "s.json")
    damaged = damage(Path(name).read_text(encoding="utf-8")).encode()
    write(name, damaged)
    assert bookc("play", *arguments, typed=WIN, status=1).stderr.startswith(f"error: {name}: this ")
    assert Path(name).read_bytes() == damaged


@pytest.mark.parametrize(("failures", "status"), [({2, 3}, 0), (range(2, 99), 2)])
def test_a_failing_disk_is_reported_once_and_play_goes_on(bookc, monkeypatch, failures, status):
    calls, real = [], session.write_atomically

    def flaky(path, text):
        calls.append(path)
        if len(calls) in failures:
            raise FileError("can't write it")
        real(path, text)

    monkeypatch.setattr(session, "write_atomically", flaky)
    shown = bookc("play", "--save", "s.json", typed=WIN, status=status).stdout
    assert (shown.count("Play goes on, but"), shown.count("You win")) == (1, 1)


@pytest.mark.parametrize("file", ["plays.book", "ferry.book"])
def test_recordings_add_up_and_pass_as_tests(bookc, file):
    bookc("play", "--record", file, typed=["shout", "undo", *WIN])
    bookc("play", "--record", file, "--save", "s.json", typed=["go", "dice"])
    bookc("play", "--record", file, "--save", "s.json", typed=[""])
    assert "5 passed, 0 failed" in bookc("test").stdout
    recorded = Path(file).read_text(encoding="utf-8").partition('"recorded play 1"')[2]
    assert 'answer "River"\n  expect end win "Paid Passage"' in recorded
    assert "Shout" not in recorded


def test_a_recording_keeps_edits_made_during_play(write):
    path, game = Path(write("plays.book", "# before\r\n")), played(FERRY, "Ring the ferry bell")
    recording = Recording(path)
    recording.update(game)
    path.write_bytes(path.read_bytes() + b"# after\r\n")
    game.answer("pass")
    recording.update(game)
    assert path.read_bytes().decode().split("\r\n") == [
        *("# before", "", 'walkthrough "recorded play 1"', '  do "Ring the ferry bell"', "  pass", "  expect at quay"),
        *("# after", ""),
    ]


@pytest.mark.parametrize("data", ["# é".encode(name) for name in ("cp1252", "utf-16")] + [b"#\0\n\0", b"{}"])
def test_a_recording_never_garbles_a_file(bookc, write, data):
    bookc("play", "ferry.book", "--record", write("a.book", data), typed=WIN, status=2)
    assert Path("a.book").read_bytes() == data
