"""Holds a game's engine tests against the vocabulary.

A *term* is a row's id (`effect gain`), or `bonus ROLL`, `forbid DEED`, `setting NAME`, `before EVENT` or
`modifier WORD`. Where an ordinary card may spell it too, `TERM on a card` is a term of its own, since the table runs
a card's blocks and the story runs a page's.
"""

import functools
import re
from contextvars import ContextVar

import pytest

from bookc.compiler.board.dialect import dialect_of, rules_of
from bookc.compiler.pipeline import compile_sources
from bookc.dsl import syntax as s
from bookc.dsl.parser import parse
from bookc.dsl.source import from_text
from bookc.runtime import vocabulary as v
from bookc.runtime.registry import GAMES, load
from bookc.runtime.table.scripting import effects
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.vocabulary.kinds import ChainQuestion, Event
from bookc.runtime.vocabulary.rows import ROWS, WRITTEN

ON_A_CARD = " on a card"
_MODIFIERS = {"paid": "costs", "optional": "optional", "repeat": "repeat", "once": "once", "if": "if"}
_RUN_BY_THE_STORY = ("comazone", "mission", "discovery", "pack", "extend", "travel")
_COMPILED_AWAY = {
    *("effect test", "effect pick", "effect each", "query no", "value per player"),
    *("effect choose mission", "effect travel", "effect mission succeeds", "effect mission fails", "effect end game"),
    *("effect offer", "effect cards now"),
    *(row.id for row in ROWS.values() if isinstance(row, ChainQuestion)),
}
"""Each becomes a statement, or part of one, that `reporting` or `scripts` plays."""
NAMED_RULES = (v.declarations.RULE, v.declarations.USE, v.declarations.OUTCOME, v.declarations.WHEN)
_compiled = ContextVar("compiled", default=None)


def compiled(text, *packs):
    """A test that `exercises` a term must compile its book with this."""
    if (record := _compiled.get()) is not None:
        record.append((text, *packs))
    return _compile(text, packs)


@functools.lru_cache(maxsize=64)
def _compile(text, packs):
    report = compile_sources(
        [from_text("story.book", text)],
        packs=[[from_text(f"pack {n}/pack.book", pack)] for n, pack in enumerate(packs, 1)],
        effort=0,
    )
    lines = text.splitlines()
    assert report.book, [(error.message, lines[error.at.line - 1 : error.at.line]) for error in report.errors]
    return report.book


def exercises(*terms):
    """Counts a test toward these terms, and fails it if none of its books spells one of them."""

    def decorate(test):
        @functools.wraps(test)
        def checked(**arguments):
            books = []
            token = _compiled.set(books)
            try:
                test(**arguments)
            finally:
                _compiled.reset(token)
            claimed = [arguments["term"]] if "term" in arguments else terms
            assert set(claimed) - {term for texts in books for term in _spelt_in(texts)} == set()

        checked.terms = terms
        return checked

    return decorate


def exercises_each(cases):
    """Runs `test(term, case)` for each item of a dict."""
    return lambda test: pytest.mark.parametrize(("term", "case"), cases.items(), ids=cases)(exercises(*cases)(test))


def unexercised(rules, modules):
    claimed = {term for module in modules for test in vars(module).values() for term in getattr(test, "terms", ())}
    return sorted(terms_of(rules) - claimed)


def unimplemented(rules):
    table = load(GAMES[rules].table)
    known = {*effects.EFFECTS, *table.EFFECTS, *evaluate.QUERIES, *table.QUERIES, *groups.FILTERS, *groups.EXTREMES}
    rows = (
        row for row in ROWS.values() if GAMES[rules].has(row) and row.kind in ("effect", "query", "value", "filter")
    )
    return sorted(row.id for row in rows if row not in known and row.id not in _COMPILED_AWAY)


def terms_of(rules):
    """A walkthrough's moves and the lines of named rules are left out, as they reach no engine."""
    game = GAMES[rules]
    rows = [row for row in WRITTEN if game.has(row) and row.kind != "move" and row not in NAMED_RULES]
    anywhere = {f"modifier {word}" for word in _MODIFIERS.values()}
    anywhere |= {f"before {row.name}" for row in rows if isinstance(row, Event) and row.can_be_preceded}
    anywhere |= {row.id for row in rows if _may_be_on_a_card(row)}
    return {
        *(row.id for row in rows),
        *(f"bonus {roll}" for roll in (*game.attributes, *game.rolls)),
        *(f"forbid {deed}" for deed in game.deeds),
        *(f"setting {name}" for name in game.settings),
        *anywhere,
        *(term + ON_A_CARD for term in anywhere),
    }


def _may_be_on_a_card(row):
    if row.kind == "event":
        return row.owner == "table" and not {"space", "task"} & row.slots.keys()
    if "space," in row.slots.values():
        return False
    return row.kind == "value" or (row.kind in ("effect", "query", "filter") and row.owner == "table")


def _spelt_in(texts):
    rules = rules_of([from_text("story.book", texts[0])])
    declarations = (declaration for text in texts for declaration in re.split(r"\n(?=\S)", text))
    return {term for declaration in declarations for term in _spelt_by(rules, declaration)}


@functools.cache
def _spelt_by(rules, declaration):
    found = set()
    for node in parse(from_text("story.book", declaration), "top", dialect_of(rules))[0].nodes:
        kind = node.head.row.removeprefix("declaration ") if isinstance(node.head, s.Phrase) else None
        phrases = list(_phrases(node))
        is_ordinary = kind not in (None, *_RUN_BY_THE_STORY) and all(each.row != "property quest" for each in phrases)
        for term in (term for phrase in phrases for term in _terms(phrase)):
            found.add(term + ON_A_CARD if is_ordinary and term + ON_A_CARD in _every_term() else term)
    return found


@functools.cache
def _every_term():
    return {term for rules in GAMES for term in terms_of(rules)}


def _phrases(tree):
    if isinstance(tree, s.Phrase):
        yield tree
    if isinstance(tree, tuple):
        for branch in tree:
            yield from _phrases(branch)


def _terms(phrase):
    yield phrase.row
    if slot := {"rule bonus": "to", "rule forbid": "action", "property setting": "name"}.get(phrase.row):
        yield f"{ROWS[phrase.row].name} {phrase.get(slot).text}"
    if phrase.row == "trigger on":
        yield from (f"modifier {word}" for slot, word in _MODIFIERS.items() if phrase.get(slot))
        if phrase.get("before"):
            yield f"before {ROWS[phrase.get('event').row].name}"
