"""Where the rows that read and alter a roll may stand, and which of their words a game has."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bookc.compiler.board.draft import Draft, event_of, runs_mid_test
from bookc.compiler.lowering.symbols import TYPE_MISMATCH
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.wording import listing, names
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.registry import GameSpec
from bookc.runtime.vocabulary.rows import OF_ROLLS

_R = v.rolls
_CHECKED = frozenset((*_R.READINGS, *_R.ALTERATIONS, _R.TAKE_BACK))
_OF_THE_RESULT = (*_R.READINGS, _R.TAKE_BACK)
_NOT_ROLLED = ("range", "speed", "life", "dice", "cards", "move")
"""What takes a bonus outside any test."""


class _Moment(NamedTuple):
    rows: frozenset[Row] = frozenset()
    """Those that can stand there."""
    why: str = "there is no roll here"


_NO_ROLL = _Moment()
_BEFORE = _Moment(frozenset((*_R.OF_THE_TEST, _R.PASS, _R.FAIL, _R.ADD)) - {_R.TESTING_A_TASK}, "nothing is rolled yet")
_ROLLING = _Moment(_CHECKED)
_AFTER = _Moment(frozenset(_OF_THE_RESULT) - {_R.TESTING_A_TASK}, "the roll has been counted by now")
_STANDING = _Moment(frozenset(_R.OF_THE_TEST), "this rule is applied before anything is rolled")


def misuses(draft: Draft) -> Iterator[Diagnostic]:
    if draft.rows_used.isdisjoint(OF_ROLLS):
        return
    roots: list[object] = [*draft.features, *draft.shared, *draft.cards.values(), *(t for _, t in draft.triggers)]
    roots += [each for page in draft.pages for each in (*page.features, *page.entries, *page.triggers)]
    roots += [trigger for triggers in draft.encounter_triggers.values() for trigger in triggers]
    for phrase, moment in _phrases(roots):
        if phrase.row in _CHECKED and phrase.row not in moment.rows:
            yield _misplaced(phrase, moment)
        elif phrase.row is v.effects.CANCEL and moment.rows >= _BEFORE.rows:
            yield TYPE_MISMATCH.at(
                phrase.at, "a test can't be cancelled", help="Write `pass the test` or `fail the test`."
            )
        elif phrase.row in _CHECKED or phrase.row is v.standing_rules.LIMIT:
            for message, help in _foreign_words(draft.game, phrase):
                yield TYPE_MISMATCH.at(phrase.at, message, help=help)


def _phrases(roots: Iterable[object]) -> Iterator[tuple[m.Phrase, _Moment]]:
    pending = [(root, _NO_ROLL) for root in roots]
    while pending:
        node, moment = pending.pop()
        if type(node) is tuple:
            pending += [(inner, moment) for inner in node]
        elif fields := getattr(node, "__dataclass_fields__", None):
            if isinstance(node, m.Trigger):
                moment = _of_a_trigger(node)
            elif isinstance(node, m.Phrase):
                yield node, moment
                moment = _of_a_rule(node) if node.row.kind == "rule" else moment
            for name in fields if not isinstance(node, Row) else ():
                is_an_arm = isinstance(node, m.Test) and name in ("passed", "failed")
                # An arm reads its own test, and still alters its trigger's.
                inner = _AFTER._replace(rows=moment.rows | _AFTER.rows) if is_an_arm else moment
                pending.append((getattr(node, name), inner))


def _of_a_trigger(trigger: m.Trigger) -> _Moment:
    row = event_of(trigger).row
    if runs_mid_test(trigger):
        return _ROLLING if row is v.events.ROLL else _BEFORE
    is_decided = row is v.events.HIT or not trigger.header.get("before")
    return _AFTER if row in v.events.AFTER_A_ROLL and is_decided else _NO_ROLL


def _of_a_rule(rule: m.Phrase) -> _Moment:
    if rule.row is v.standing_rules.FORBID:
        return _Moment(frozenset(_R.READINGS)) if rule.name("action") == "reroll" else _NO_ROLL
    if rule.row is v.standing_rules.BONUS:
        return (
            _NO_ROLL
            if rule.name("to") in _NOT_ROLLED
            else _STANDING._replace(rows=_STANDING.rows - {_R.TESTING_A_TASK})
        )
    return _STANDING if rule.row is v.standing_rules.LIMIT else _NO_ROLL


def _misplaced(phrase: m.Phrase, moment: _Moment) -> Diagnostic:
    row = phrase.row
    if row is _R.TESTING_A_TASK and moment.rows:
        message = "this is never true here: a group task is no test, and takes no bonus"
        return TYPE_MISMATCH.at(phrase.at, message, help="Only `on roll` and `forbid` apply to one.")
    homes = [
        home
        for home, allowed in (("`on before test`", _BEFORE), ("`on roll`", _ROLLING), ("`on test`", _AFTER))
        if row in allowed.rows
    ]
    homes += ["the `pass` or `fail` of a test"] * (row in _AFTER.rows)
    verb = "do anything" if row.kind == "effect" else "be known"
    help = f"It belongs under {listing(homes, 'or')}."
    return TYPE_MISMATCH.at(phrase.at, f"`{phrase.text}` can't {verb}: {moment.why}", help=help)


def _foreign_words(game: GameSpec, phrase: m.Phrase) -> Iterator[tuple[str, str]]:
    row, color, purpose = phrase.row, phrase.name("color"), phrase.name("purpose")
    is_spent = row in (_R.SPENT, _R.TAKE_BACK, v.standing_rules.LIMIT)
    what = phrase.name("what") or (game.hand if is_spent else "dice")
    kind = "cards" if what.startswith("card") else "dice"
    colors = game.card_colors if kind == "cards" else game.die_colors
    if not colors or (is_spent and kind != game.hand):
        yield f"no {kind} are spent in {game.title}", f"Write `{game.hand}`."
    elif color and color not in colors:
        yield f"a roll in {game.title} has no {color} {kind}", f"Write {names(colors, 'or')}."
    elif phrase.get("compared") and kind == "dice":
        yield "a die has no value until it is rolled", "Use `on roll` to change what it shows."
    elif purpose and purpose not in (*game.attributes, *game.rolls, "attack", "recover"):
        yield f"{game.title} has no test of `{purpose}`", ""
