"""Resolves the names in a phrase's slots."""

import re
from collections.abc import Iterable

from bookc.compiler.board.draft import Draft
from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import syntax as s
from bookc.dsl.wording import a, names
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.registry import GAMES, GROUPS, GameSpec
from bookc.runtime.text import bare, fold
from bookc.runtime.vocabulary.geometry import BORDERS
from bookc.runtime.vocabulary.rows import card_kinds

_HELD = ("item", "totem", "status", "environment", "ability", "influence", "discovery", "vehicle", "structure", "token")
_BORDERS = BORDERS.split("|")
_OF_DICE_OR_CARDS = ("red", "green", "blue", "yellow", "purple", "white", "stored", "drawn", "all", "a")
_ONLY_ON_CARDS = ("bearer", "this")


def _words_of(game: GameSpec) -> tuple[str, ...]:
    kept = (*game.supplies, *game.tokens, *game.statuses, *game.dials, *game.purses)
    return (*game.attributes, *game.rolls, *game.deeds, game.figures, *kept)


def color_as_an_amount(scope: Scope, written: s.Phrase) -> tuple[str, str] | None:
    """A message and advice for `loses red dice` and the like, which parse as so many dice as `red` counts."""
    amount, thing = written.get("amount"), written.get("thing")
    if not isinstance(amount, s.Reference) or thing is None or not v.hands.kind_of(fold(thing.text)):
        return None
    word = fold(amount.name.text)
    if amount.page or scope.visible(word) or word not in _OF_DICE_OR_CARDS:
        return None
    if written.row not in (v.effects.LOSE.id, v.effects.LOSES.id):
        return "a player can't choose what is drawn", f"Write how many, as in `gain 1 {thing.text}`."
    meant = re.sub(r"\blose(s?)\b", r"discard\1", written.text, count=1, flags=re.IGNORECASE)
    return f"`lose` takes a number of {v.hands.kind_of(fold(thing.text))}, and `{word}` is none", f"Write `{meant}`."


class Naming:
    """A name that doesn't resolve is reported, and comes back empty."""

    def __init__(self, draft: Draft, tags: dict[str, str], likes: dict[str, str]) -> None:
        self.draft, self.game, self.tags, self.likes = draft, draft.game, tags, likes

    def resolve(self, scope: Scope, line: int, word: s.Word, kind: str) -> str:
        game = self.game
        match kind:
            case "attribute":
                return self._one_of(scope, line, word, game.attributes, "an attribute")
            case "roll":
                return self._one_of(scope, line, word, (*game.attributes, *game.rolls), "something that takes a bonus")
            case "deed":
                return self._one_of(scope, line, word, game.deeds, "something that can be forbidden")
            case "tag":
                return self._one_of(scope, line, word, self.tags.values(), "any card's tag")
            case "page":
                return (scope.destination(line, s.Reference(None, word, word.span)) or "").rpartition(".")[0]
            case "space":
                return self._space(scope, line, word)
            case "member":
                return self._member(scope, line, word)
            case "thing":
                return self._thing(scope, line, word)
            case "border" | "crossing":
                return self._border(scope, line, word)
            case "token":
                return self._card(scope, line, word, ("token", "figure"), game.tokens)
            case "status":
                return self._card(scope, line, word, ("status",), game.statuses)
        assert kind in card_kinds()
        return self._card(scope, line, word, (kind,))

    def _unknown(
        self, scope: Scope, line: int, word: s.Word, message: str, near: Iterable[str], help: str = ""
    ) -> None:
        key = fold(word.text)
        owners = [game for game in GAMES.values() if key in _words_of(game)]
        if owners and self.game not in owners:
            near, help = (), f"It is a word of {owners[0].title}, not of these rules. {help}".strip()
        scope.unknown(line, word, message, near, help)

    def _one_of(self, scope: Scope, line: int, word: s.Word, choices: Iterable[str], what: str) -> str:
        spellings = {fold(choice): choice for choice in choices}
        if fold(word.text) not in spellings:
            help = f"Write {names(spellings.values(), 'or', 20)}." if spellings else ""
            self._unknown(scope, line, word, f"`{word.text}` isn't {what}", spellings.values(), help)
        return spellings.get(fold(word.text), "")

    def _card(
        self, scope: Scope, line: int, word: s.Word, kinds: tuple[str, ...], builtin: tuple[str, ...] = ()
    ) -> str:
        key, cards = fold(word.text), scope.symbols.cards
        card = cards.get(key)
        if card and card.kind in kinds:
            return card.id
        if key in builtin:
            return key
        if card is None:
            near = [*(bare(card.id) for card in cards.values() if card.kind in kinds), *builtin]
            wanted = kinds[0]
            if kinds == _HELD:
                variables = scope.symbols.top.variables | scope.home.variables
                near += [name for name, variable in variables.items() if isinstance(variable, m.Counter)]
                wanted = "card or counter"
            help = f'Declare it, as in `{kinds[0]} {word.text} "Title"`.'
            self._unknown(scope, line, word, f"there is no {wanted} `{word.text}`", near, help)
        elif key not in scope.symbols.doubtful:
            wanted = "something that can be had" if kinds == _HELD else a(kinds[0])
            help = f"Write `encounter demon {word.text}`." if (card.kind, *kinds) == ("demon", "enemy") else ""
            scope.mismatch(line, word.span, f"`{word.text}` is {a(card.kind)}, not {wanted}", help)
        return ""

    def _thing(self, scope: Scope, line: int, word: s.Word) -> str:
        key, variable = fold(word.text), scope.visible(word.text)
        if isinstance(variable, m.Counter) and key not in scope.symbols.cards:
            self.draft.mentioned.add(variable.id)
            return variable.id
        if key == "this" and key not in scope.symbols.cards:
            own = scope.symbols.top.variables.get(fold(bare(scope.home.prefix.removesuffix("/"))))
            if scope.on_card and isinstance(own, m.Item) and own.id not in self.draft.table_keeps:
                # A quest item or a discovery, which the story must know by name.
                return own.id
            return self._member(scope, line, word)
        if isinstance(variable, m.Flag | m.State):
            scope.mismatch(
                line, word.span, f"`{word.text}` is a {variable.op}, and can't be had", "Use `set`.", variable
            )
            return ""
        if key not in scope.symbols.cards and v.hands.kind_of(key) in self.game.supplies:
            return v.hands.kind_of(key)
        found = self._card(scope, line, word, _HELD, (*self.game.supplies, *self.game.statuses))
        self.draft.mentioned.add(found)
        return found

    def in_a_color(self, scope: Scope, line: int, color: s.Word, unit: s.Word) -> str:
        """A cost's supply, such as `green card`."""
        game = self.game
        if v.hands.kind_of(fold(unit.text)) != game.hand or not game.has(v.directions.PAY):
            help = f"Write `{game.hand}`." if game.has(v.directions.PAY) else ""
            scope.mismatch(line, unit.span, f"no {v.hands.kind_of(fold(unit.text))} are spent in {game.title}", help)
            return ""
        found = self._one_of(scope, line, color, game.hand_colors, f"a color of the {game.hand} in a hand")
        return found and f"{found} {fold(unit.text)}"

    def _border(self, scope: Scope, line: int, word: s.Word) -> str:
        own = [card.id for card in scope.symbols.cards.values() if card.kind == "border"]
        found = self._one_of(scope, line, word, (*_BORDERS, *map(bare, own)), "a kind of border")
        return found if found in _BORDERS or not found else scope.symbols.cards[fold(found)].id

    def like(self, kind: str) -> str:
        """Known before the cards are lowered, as the maps are lowered first."""
        return self.likes.get(kind, kind)

    def _space(self, scope: Scope, line: int, word: s.Word) -> str:
        spaces = scope.home.spaces
        if fold(word.text) not in spaces:
            where = "this page's map has no space" if spaces else "there is no map here, and so no space"
            is_a_group = spaces and fold(word.text) in (*GROUPS, *scope.picked)
            help = "Only a named space can stand here. `change border between` and `move ... toward` take any."
            scope.unknown(
                line,
                word,
                f"{where} `{word.text}`",
                () if is_a_group else map(bare, spaces.values()),
                help * bool(is_a_group),
            )
        return spaces.get(fold(word.text), "")

    def _member(self, scope: Scope, line: int, word: s.Word) -> str:
        key, cards = fold(word.text), scope.symbols.cards
        builtin = (*GROUPS, self.game.figures, *self.game.tokens, *self.game.statuses)
        if key in scope.picked:
            return key
        if found := scope.home.spaces.get(key) or (key in cards and cards[key].id) or self.tags.get(key):
            return found
        if key in _ONLY_ON_CARDS and not scope.on_card:
            scope.mismatch(
                line, word.span, f"`{word.text}` has a meaning only on a card", "Here, write `active` or a group."
            )
        elif key in builtin:
            return key
        else:
            near = (*builtin, *scope.picked, *scope.home.spaces, *cards, *self.tags)
            self._unknown(scope, line, word, f"`{word.text}` is no space, card, tag or group", near)
        return ""
