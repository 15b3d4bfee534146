"""Which words of runtime/vocabulary/hands.py a game has, and what a figure can have an amount of."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.survey import Survey
from bookc.compiler.board.draft import Draft, is_story_card
from bookc.compiler.lowering.symbols import TYPE_MISMATCH
from bookc.dsl.diagnostic import Diagnostic
from bookc.dsl.wording import names
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import rows_in
from bookc.runtime.registry import GameSpec
from bookc.runtime.text import bare
from bookc.runtime.vocabulary.markers import STORY_TOKENS

_H = v.hands
_OF_THE_HAND = (
    _H.IN_HAND, _H.CARD_IN_HAND, _H.STORED, _H.MOST, _H.DISCARD, _H.PLAY, _H.ROLL, _H.HOW_MANY,
    _H.SET_ASIDE, _H.DISCARD_ASIDE, _H.LAST_ASIDE, _H.LIKE_ONE_ASIDE, _H.HOW_MANY_ASIDE,
)  # fmt: skip
_HELD_BY_ONE = ("item", "totem", "status", "ability", "influence", "token")


def misuses(draft: Draft) -> Iterator[Diagnostic]:
    if draft.rows_used.isdisjoint(rows_in(_H)):
        return
    for phrase in Survey(draft).phrases(*rows_in(_H)):
        if (
            problem := _foreign_word(draft.game, phrase)
            or _uncountable(draft, phrase)
            or _not_carried(phrase)
            or _no_such_item(draft, phrase)
        ):
            yield TYPE_MISMATCH.at(phrase.at, problem[0], help=problem[1])


def _foreign_word(game: GameSpec, phrase: m.Phrase) -> tuple[str, str] | None:
    color, what = phrase.name("color"), phrase.name("what")
    kind = _H.kind_of(what) if what else game.hand
    if phrase.row is _H.WAS:
        colors = (
            game.die_colors if kind == "dice" else (*game.card_colors, *["black"] * (phrase.name("how") == "revealed"))
        )
        is_foreign = color and color not in colors
        return (f"there is no {color} {what} to be had here", f"Write {names(colors, 'or')}.") if is_foreign else None
    if phrase.row not in _OF_THE_HAND:
        return None
    if not kind:
        return (f"only dice and cards have a color, and not {what}", f"Take out `{color}`.") if color else None
    if kind != game.hand:
        return f"players hold no {kind} in {game.title}", f"Write `{game.hand}`."
    is_a_revealed_threat = phrase.row is _H.HOW_MANY_ASIDE and (color, kind) == ("black", "cards")
    if color and color not in game.hand_colors and not is_a_revealed_threat:
        return f"a hand in {game.title} has no {color} {kind}", f"Write {names(game.hand_colors, 'or')}."
    if phrase.row is _H.DISCARD and phrase.name("end") and kind == "dice":
        return "a die has no value until it is rolled", f"Take out `{phrase.name('end')}`."
    if phrase.name("among") == "stored" and not game.has(_H.STORED):
        return f"nothing is stored in {game.title}", "Take out `stored`."
    return None


def _uncountable(draft: Draft, phrase: m.Phrase) -> tuple[str, str] | None:
    name, game = phrase.name("counted"), draft.game
    card = draft.cards.get(name)
    if card and card.kind in _HELD_BY_ONE and not is_story_card(card):
        return None
    if not name or name in (draft.builtins[purse].id for purse in game.own_purses):
        return None
    if not card and name in (game.hand, "random_item") and all(each.id != name for each in draft.variables):
        return None
    help = "For a tally of each figure's, declare a `token`, and give it as in `active gains 2` and its name."
    return f"a figure has no `{bare(name)}` of its own", help


def _no_such_item(draft: Draft, phrase: m.Phrase) -> tuple[str, str] | None:
    if phrase.get("equipped") and phrase.get("packed"):
        return "no item is both equipped and packed", "For either, take out both words."
    items = [card for card in draft.of_kind("item", "totem") if not is_story_card(card)]
    number = {"repair": v.properties.REPAIR, "range": v.properties.RANGE}.get(phrase.name("by"))
    if number and not any(card.its(number) for card in items):
        return f"no item has a `{number.name}` to choose by", f"Take out `with the {phrase.name('end')} {number.name}`."
    card = draft.cards.get(phrase.name("card")) if phrase.row is _H.KEPT else None
    if card and card not in items:
        return f"`{bare(card.id)}` is never equipped or packed", f"Take out `{phrase.name('kept')}`."
    return None


def _not_carried(phrase: m.Phrase) -> tuple[str, str] | None:
    if (name := phrase.name("tokens")) in STORY_TOKENS:
        return f"the story keeps each {name} token where it was put", "Declare a `token` of your own to carry."
    return None
