"""Lowers walkthroughs. They are a writer's tests, and stay out of the compiled book."""

from collections.abc import Sequence
from typing import Literal

from bookc.compiler.lowering.expressions import Expressions
from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import syntax as s
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import fold
from bookc.runtime.walkthroughs import script_steps

_QUESTIONS: dict[str, Literal["choose", "action", "test", "roll", "riddle"]] = {
    "choose": "choose",
    "do": "action",
    "pass": "test",
    "fail": "test",
    "roll": "roll",
    "answer": "riddle",
}


def lower_steps(scope: Scope, nodes: Sequence[s.Node]) -> tuple[script_steps.Step, ...]:
    return tuple(step for node in nodes for step in _steps(scope._replace(in_walkthrough=True), node) if step)


def _steps(scope: Scope, node: s.Node) -> list[script_steps.Step | None]:
    if isinstance(node.head, s.Phrase) and node.head.row == v.moves.DECIDE.id:
        return [
            script_steps.Decide(label.text, scope.place(node.line, label.span))
            for label in node.head.get("answers").items
        ]
    return [_step(scope, node)]


def _step(scope: Scope, node: s.Node) -> script_steps.Step | None:
    at = scope.place(node.line, node.span)
    match node.head:
        case s.Move(verb, value):
            return script_steps.ScriptedMove(_QUESTIONS[verb], verb if value is None else value[0], at)
        # The grammar can't tell `expect end` from a test of a flag called `end`; the book's own name wins.
        case s.Expect(s.Reference(None, name)) if fold(name.text) == "end" and not scope.visible("end"):
            return script_steps.ExpectEnd(None, None, at)
        case s.Expect(condition):
            return script_steps.Expect(Expressions(scope, node.line).condition(condition), at)
        case s.Phrase() as phrase:
            return _board_step(scope, node.line, phrase, at)
        case s.ExpectText(text):
            return script_steps.ExpectText(text.text, at)
        case s.ExpectAt(word):
            found = scope.page(node.line, word)
            return script_steps.ExpectAt(found.page.id, at) if found and found.page else None
        case s.ExpectEnd(result, title):
            return script_steps.ExpectEnd(result, title and title.text, at)
    return None


def _board_step(scope: Scope, line: int, phrase: s.Phrase, at: m.Place) -> script_steps.Step | None:
    match phrase.row.removeprefix("move "):
        case "given":
            return (
                script_steps.Given(Expressions(scope, line).condition(phrase.get("condition")), at)
                if scope.symbols.phrases
                else None
            )
        case "chance":
            return script_steps.Chance(tuple(name.strip() for name in phrase.get("outcomes").text.split(",")), at)
        case "draw":
            return script_steps.ScriptedMove("draw", phrase.get("drawn").text, at)
        case "table":
            return script_steps.ScriptedMove("table", phrase.get("answer").text, at, phrase.get("about").text)
        case "table number":
            return script_steps.ScriptedMove("table", str(phrase.get("answer").value), at, phrase.get("about").text)
        case "action":
            return script_steps.ScriptedMove("action", phrase.get("label").text, at)
        case "task":
            return script_steps.ScriptedMove("event", f"task {phrase.get('task').text}", at)
    return script_steps.ScriptedMove("event", phrase.text, at)
