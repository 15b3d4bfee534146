import json

import pytest

from bookc import schemas
from tests.formats.samples import SOURCE
from tests.support import ROOT, in_entry


@pytest.fixture
def replies(bookc):
    """Each reply, as its valid lines."""

    def run(arguments, *requests, status=0):
        lines = [request if isinstance(request, str) else json.dumps(request) for request in requests]
        replies = [[]]
        for line in bookc("play", "--json", *arguments, typed=lines, status=status).stdout.splitlines():
            message = json.loads(line)
            assert schemas.first_problem("play-message", message) is None
            replies[-1].append(message)
            if message["type"] in ("question", "end", "stuck"):
                replies.append([])
        assert replies.pop() == []
        return replies

    return run


def test_every_type_of_line_is_sent_and_each_request_gets_one_reply(replies, write):
    requests = [{"answer": answer} for answer in ("Knock", "Enter", "Dice", None, "pass", "me", "more")]
    requests += [{"command": "state"}, {"command": "undo"}]
    whole = replies([str(SOURCE), "--seed", "42", "--save", "s.json"], *requests, {"command": "quit"}, "ignored")
    assert [reply[-1].get("kind", "end") for reply in whole] == [
        *("action", "action", "choose", "roll", "test", "riddle", "end", "end", "end", "riddle")
    ]
    edited = write("edited.book", SOURCE.read_text(encoding="utf-8").replace('"Dice"', '"Cards"'))
    whole += replies([edited, "--save", "s.json"])
    whole += replies([write("loop.book", in_entry("goto start"))], status=1)
    whole += replies([str(ROOT / "books" / "aftermath"), "--narrator", "--players", "2"])
    whole += replies([str(ROOT / "books" / "aftermath"), "--players", "2"], {"answer": "Fragile"})
    schema = json.loads((ROOT / "schemas" / "play-message.schema.json").read_bytes())
    types = {kind["properties"]["type"]["const"] for kind in schema["oneOf"]}
    assert {message["type"] for reply in whole for message in reply} == types


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[]",
        "[" * 9999,
        {"answer": True},
        {"answer": 1.0},
        {"answer": None},
        {"answer": "\ud800"},
        {"command": "undo"},
        {"command": "fly"},
        {"answer": "Go to the chandlery", "command": "quit"},
    ],
    ids=lambda line: ascii(line)[:20],
)
def test_a_bad_request_gets_an_error_and_the_same_question(replies, line):
    first, (error, question) = replies(["ferry.book"], "", line)
    assert (error["type"], question) == ("error", first[-1])
