"""The published traces and vectors are current, complete, and pass on both players."""

import json
from typing import get_args, get_type_hints

import pytest

from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.persistence import book_json
from conformance.generate import FOLDER, generated
from conformance.recorder import Recorder
from tests.export.web import node

FILES = {path.relative_to(FOLDER).as_posix(): path.read_text("utf-8") for path in sorted(FOLDER.rglob("*.json"))}
TRACES = {name: json.loads(text) for name, text in FILES.items() if name.startswith("traces/")}
STEPS = [step for trace in TRACES.values() for step in trace["steps"]]


def unworded(book):
    def without(node):
        return {key: value for key, value in node.items() if key not in ("worded", "said", "asked")}

    return book_json.loads(json.dumps(json.loads(json.dumps(book), object_hook=without)))


def test_the_files_are_current():
    fresh = generated()
    stale = [name for name in fresh | FILES if fresh.get(name) != FILES.get(name)]
    assert not stale, "run `python -m conformance.generate`"


@pytest.mark.parametrize("name", TRACES)
def test_the_python_runtime_passes(name):
    recorder = Recorder(unworded(TRACES[name]["book"]))
    for step in TRACES[name]["steps"]:
        request, given = next(iter(step.items()))
        getattr(recorder, request)(*[] if request in ("undo", "save") else [given])
        assert recorder.steps[-1] == step


def test_the_javascript_player_passes():
    result = node(FOLDER / "run.mjs")
    assert result.returncode == 0, result.stdout
    counts = [len(list(json.loads(text).values())[-1]) for text in FILES.values()]
    assert sorted(int(line.split()[1]) for line in result.stdout.splitlines()) == sorted(counts)


def test_the_harness_fails_a_player_that_differs(tmp_path):
    wrong = {
        "traces/prose.json": ('"text":"One paragraph on two lines."', '"text":"One paragraph."'),
        "dice.json": ("[4,3,6,5,2]", "[4,3,6,5,1]"),
        "matching.json": ('"label":"strasse"', '"label":"straße"'),
    }
    for number, (name, (old, new)) in enumerate(wrong.items()):
        (tmp_path / f"{number}.json").write_text(FILES[name].replace(old, new), encoding="utf-8")
    result = node(FOLDER / "run.mjs", *tmp_path.iterdir())
    assert (result.returncode, result.stdout.count("FAILED at item")) == (1, 3)


def test_the_books_use_every_kind_of_node():
    used = set()
    for trace in TRACES.values():
        json.loads(json.dumps(trace["book"]), object_hook=lambda node: used.add(node.get("op")))
    kinds = (kind for union in (m.Statement, m.Condition, m.Value, m.Variable, m.Part) for kind in get_args(union))
    assert {kind.op for kind in kinds if kind is not str} <= used


def test_the_traces_show_every_kind_of_event_and_question():
    events = [event for step in STEPS for event in step.get("events", ())]
    assert {event["type"] for event in events} == {kind.type for kind in get_args(e.Event)}
    assert {event["reason"] for event in events if event["type"] == "stuck"} == {"dead-end", "loop"}
    assert {event["goes_on"] for event in events if event["type"] == "end"} == {True, False}
    asked = {step["question"]["kind"] for step in STEPS if step.get("question")}
    moves = [move for step in STEPS if "save" in step for move in step["save"]["checkpoint"]["moves"]]
    assert asked == set(get_args(get_type_hints(e.Question)["kind"])) - {"draw"}
    assert any(move.startswith("draw ") for move in moves)


@pytest.mark.parametrize("name", [name for name in TRACES if "-" not in name])
def test_a_trace_begins_every_entry_of_its_book(name):
    events = [event for step in TRACES[name]["steps"] for event in step.get("events", ())]
    begun = {event["entry"] for event in events if event["type"] == "entry"}
    assert begun == {entry.id for entry in unworded(TRACES[name]["book"]).written_entries}
