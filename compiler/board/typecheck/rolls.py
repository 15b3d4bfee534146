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
from bookc.runtime.vocabulary.rows import OF_HANDS, OF_ROLLS

_R = v.rolls
_H = v.hands
_OF_A_ROLL = frozenset((*_R.READINGS, *_R.ALTERATIONS, _R.TAKE_BACK))
_OF_A_HAND = frozenset((_H.WAS, _H.HOW_MANY))
_OF_ONE = frozenset((_H.PREVIOUS, _H.SAME_COLOR, _H.SET_ASIDE, _H.LIKE_ONE_ASIDE))
_OF_FACES = frozenset((_R.SHOWN, _R.FACE))
_OF_THE_SHOWN = _OF_A_HAND | _OF_ONE | _OF_FACES | {_H.NUMBER_PICKED}
_CHECKED = _OF_A_ROLL | _OF_A_HAND | _OF_ONE | {_H.NUMBER_PICKED}
_OF_THE_RESULT = (*_R.READINGS, _R.TAKE_BACK)
_NOT_ROLLED = ("range", "speed", "life", "dice", "cards", "move")
"""What takes a bonus outside any test."""


class _Moment(NamedTuple):
    rows: frozenset[Row] = frozenset()
    """Those that can stand there."""
    why: str = "there is no roll here"
    holds: str = ""
    """Outside a test: whether there are `dice` or `cards` to read."""
    is_a_draw: bool = False


_NO_ROLL, _NO_TEST = _Moment(), "this is no test"
_BEFORE = _Moment(frozenset((*_R.OF_THE_TEST, _R.PASS, _R.FAIL, _R.ADD)) - {_R.TESTING_A_TASK}, "nothing is rolled yet")
_ROLLING = _Moment(_OF_A_ROLL)
_FOR_CLARITY = _Moment(
    _OF_A_ROLL - {_R.TESTING, _R.TESTING_A_TASK, _R.TESTING_AGAINST, _R.SPENT, _R.TAKE_BACK}, "this roll is for clarity"
)
_AFTER = _Moment(frozenset(_OF_THE_RESULT) - {_R.TESTING_A_TASK}, "the roll has been counted by now")
_STANDING = _Moment(frozenset(_R.OF_THE_TEST), "this rule is applied before anything is rolled")


def misuses(draft: Draft) -> Iterator[Diagnostic]:
    if draft.rows_used.isdisjoint((*OF_ROLLS, *OF_HANDS, *_CHECKED)):
        return
    roots: list[object] = [*draft.features, *draft.shared, *draft.cards.values(), *(t for _, t in draft.triggers)]
    roots += [each for page in draft.pages for each in (*page.features, *page.entries, *page.triggers)]
    roots += [trigger for triggers in draft.encounter_triggers.values() for trigger in triggers]
    for phrase, moment in _phrases(roots, draft.game):
        if phrase.row in _CHECKED and phrase.row not in moment.rows:
            yield _misplaced(phrase, moment)
        elif problem := _not_of_the_hand(phrase, moment):
            yield TYPE_MISMATCH.at(phrase.at, problem[0], help=problem[1])
        elif phrase.row is v.effects.CANCEL and moment.rows >= _BEFORE.rows:
            yield TYPE_MISMATCH.at(
                phrase.at, "a test can't be cancelled", help="Write `pass the test` or `fail the test`."
            )
        elif (phrase.row in _OF_A_ROLL and phrase.row not in _R.OF_AN_OPENING) or phrase.row is v.standing_rules.LIMIT:
            for message, help in _foreign_words(draft.game, phrase):
                yield TYPE_MISMATCH.at(phrase.at, message, help=help)


def _phrases(roots: Iterable[object], game: GameSpec) -> Iterator[tuple[m.Phrase, _Moment]]:
    pending = [(root, _NO_ROLL) for root in roots]
    while pending:
        node, moment = pending.pop()
        if type(node) is tuple:
            for inner in node:
                if isinstance(inner, m.Do) and inner.effect.row in _H.SHOWING:
                    moment = _after_showing(inner.effect, moment)
                elif isinstance(inner, m.Do) and inner.effect.row is _H.PICK_NUMBER:
                    pending.append((inner, moment))
                    moment = _Moment((moment.rows - _OF_THE_SHOWN) | {_H.NUMBER_PICKED}, "a number has come between")
                    continue
                elif isinstance(inner, m.Test) and (moment.rows >= _OF_ONE or _H.NUMBER_PICKED in moment.rows):
                    pending.append((inner, moment))
                    moment = _Moment(moment.rows - _OF_THE_SHOWN, "a test has come between")
                    continue
                pending.append((inner, moment))
        elif fields := getattr(node, "__dataclass_fields__", None):
            if isinstance(node, m.Trigger):
                moment = _of_a_trigger(node, game)
            elif isinstance(node, m.Phrase):
                yield node, moment
                moment = _of_a_rule(node) if node.row.kind == "rule" else moment
            for name in fields if not isinstance(node, Row) else ():
                is_an_arm = isinstance(node, m.Test) and name in ("passed", "failed")
                # An arm reads its own test, and still alters its trigger's.
                inner = _AFTER._replace(rows=(moment.rows & _OF_A_ROLL) | _AFTER.rows) if is_an_arm else moment
                pending.append((getattr(node, name), inner))


def _after_showing(effect: m.Phrase, moment: _Moment) -> _Moment:
    holds = "dice" if effect.row in (_H.ROLL, _H.THROW) else "cards"
    return moment._replace(rows=(moment.rows | _OF_THE_SHOWN) - {_H.NUMBER_PICKED}, why=_NO_TEST, holds=holds)


def _not_of_the_hand(phrase: m.Phrase, moment: _Moment) -> tuple[str, str] | None:
    if phrase.row is _H.DISCARD and phrase.name("among") == "drawn" and not moment.is_a_draw:
        return "nothing is being drawn here", "Take out `drawn`, or move this under `on draw`."
    if phrase.row is _R.LIKE_THE_FIRST and moment.holds != "cards":
        return "there is no card here to compare with the first", "It belongs after `plays a card`, or in its `if`."
    kind = _H.kind_of(phrase.name("what")) or "dice"
    if moment.holds and phrase.row in _OF_A_HAND | _OF_FACES | (_OF_ONE - {_H.PREVIOUS}) and kind != moment.holds:
        help = "Only the latest die or card can be read. Keep an earlier one in a counter."
        return f"`{phrase.text}` can't be known: there are only {moment.holds} to read here", help
    return None


def _of_a_trigger(trigger: m.Trigger, game: GameSpec) -> _Moment:
    row = event_of(trigger).row
    if row in (v.events.DRAW, v.events.SPEND):
        if game.hand == "dice":
            return _Moment(_OF_A_HAND, "these dice are in no roll", game.hand, row is v.events.DRAW)
        return _Moment(_OF_A_HAND | {_R.SHOWN}, _NO_TEST, game.hand, row is v.events.DRAW)
    if row is v.events.THREAT_PLACED and game.hand == "cards":
        return _Moment(frozenset((_R.SHOWN,)), _NO_TEST, game.hand)
    if row is v.events.CLARITY_ROLL:
        return _FOR_CLARITY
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
    if row is _H.NUMBER_PICKED:
        help = "It belongs after `picks a number`, with no die, card or test between. Keep it in a counter."
        return TYPE_MISMATCH.at(phrase.at, f"`{phrase.text}` can't be known here", help=help)
    if row in _OF_A_HAND | _OF_ONE:
        places = "after a line that plays, rolls or reveals one" + ", or under `on draw` or `on spend`" * (
            row in _OF_A_HAND
        )
        verb = "do anything" if row.kind == "effect" else "be known"
        return TYPE_MISMATCH.at(phrase.at, f"`{phrase.text}` can't {verb} here", help=f"It belongs {places}.")
    if moment.holds and row in (_R.HOW_MANY, _R.SPENT):
        help = f"Write `the number of {moment.holds} {'drawn' if moment.is_a_draw else 'spent'}`, with any color."
        return TYPE_MISMATCH.at(phrase.at, f"`{phrase.text}` can't be known: {moment.why}", help=help)
    homes = [
        home
        for home, allowed in (("`on before test`", _BEFORE), ("`on roll`", _ROLLING), ("`on test`", _AFTER))
        if row in allowed.rows
    ]
    homes += ["the `pass` or `fail` of a test"] * (row in _AFTER.rows)
    homes += ["a line that plays, rolls or reveals one"] * (row in _OF_FACES)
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
