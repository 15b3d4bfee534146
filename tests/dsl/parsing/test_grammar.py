"""The stored tables are Lark's own analysis of the grammar, and a form's recipe suits every line of that form."""

import lark
import pytest

from bookc.compiler.board.dialect import dialect_of
from bookc.dsl.parsing import grammar
from bookc.dsl.parsing.lines import Unexpected, parse_line
from bookc.dsl.parsing.readings import reader_of
from bookc.dsl.parsing.tree_builder import BUILDERS
from bookc.runtime.registry import GAMES


def forget_lines():
    parse_line.cache_clear()
    grammar.empty_form.cache_clear()


def _automaton(analysis, start):
    """Each state's actions, with the states numbered in the order that they are met."""
    parser = analysis.parse_interactive(start=start).parser_state
    met, numbers, described = [parser.position], {parser.position: 0}, []
    for state in met:
        for symbol, (action, target) in sorted(parser.parse_conf.states[state].items()):
            if isinstance(target, int) and target not in numbers:
                numbers[target] = len(met)
                met.append(target)
            outcome = numbers[target] if isinstance(target, int) else (str(target), target.alias)
            described.append((numbers[state], symbol, str(action), outcome))
    return described


GRAMMARS = {"story": grammar.story_grammar(), **{game: reader_of(dialect_of(game)).joined.grammar for game in GAMES}}


@pytest.mark.parametrize("each", dict.fromkeys(GRAMMARS.values()), ids=lambda each: each.file)
def test_the_stored_tables_are_the_grammars(each):
    stored, analysed = each.stored(), each.analysed()
    assert stored is not None, f"dsl/{each.file} is stale: run `python -m scripts.generate`"
    for start in analysed.options.start:
        assert _automaton(stored, start) == _automaton(analysed, start)


def test_another_version_of_lark_does_not_use_them(monkeypatch):
    monkeypatch.setattr(lark, "__version__", "0.0")
    assert GRAMMARS["story"].stored() is None


def test_every_builder_has_a_rule_and_every_rule_a_builder():
    rules = [rule for rule in grammar.story_lark().rules if not rule.origin.name.startswith("_")]
    built = {str(rule.alias or rule.origin.name) for rule in rules if rule.alias or not rule.options.expand1}
    assert set(BUILDERS) == built | {"sum", "product"}


@pytest.mark.parametrize(
    ("context", "first", "second"),
    [
        ("choose", 'option "Pay: now": stop', 'option  "“Café”": end'),
        ("choose", 'option "A" costs 2 coins once if coins >= 3', 'option "" costs 10 end once if first >= 03'),
        ("page", "entry hall", "ENTRY end"),
        ("block", "set a to -(b + 2) * c", "set to to -(d6 + 20) * turn"),
        ("top", "state gate: open, shut", "state flag : 门, page"),
    ],
)
def test_a_line_parses_alike_after_another_of_its_form(context, first, second):
    forget_lines()
    alone = parse_line(context, second, 0)
    forget_lines()
    assert parse_line(context, first, 0) != alone
    assert repr(parse_line(context, second, 0)) == repr(alone)


@pytest.mark.parametrize(
    ("context", "text"), [("page", "entry seen"), ("block", "goto iF"), ("choose", 'option "A" if')]
)
def test_a_refusal_is_the_same_each_time(context, text):
    refusals = []
    for _ in range(2):
        with pytest.raises(Unexpected) as refusal:
            parse_line(context, text, 0)
        refusals.append((refusal.value.found, refusal.value.expected))
    assert refusals[0] == refusals[1]
    assert "NAME" in refusals[0][1]
