"""What a group could ever hold, going by the cards alone. It mirrors runtime/table/state/groups.py."""

from collections import defaultdict
from typing import Literal, NamedTuple

from bookc.compiler.board.analysis.survey import Survey, only, tags_of
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m

Sort = Literal["hero", "enemy", "figure", "card", "token", "space"]
"""A `card` is one that is held."""
FIGURES: tuple[Sort, ...] = ("hero", "enemy", "figure")
_SORTS: dict[str, Sort] = {
    **dict.fromkeys(("avatar", "character"), "hero"),
    **dict.fromkeys(("enemy", "demon"), "enemy"),
    "figure": "figure",
    "token": "token",
}


class Piece(NamedTuple):
    sort: Sort
    card: str = ""
    """Empty for a space, a token of the rules or a stand-in."""


class Members:
    """None stands for a group that could hold anything, such as `target`."""

    def __init__(self, survey: Survey) -> None:
        self.draft = draft = survey.draft
        self.spaces = {space.id for _, map in survey.map_pages for space in map.spaces}
        self.cards_called: dict[str, set[str]] = defaultdict(set)
        """By id and by tag."""
        pieces: dict[Sort, set[Piece]] = defaultdict(set)
        self._lent = set[str]()
        """The tags that a figure can come by: those of cards that it may hold, and of tokens beside it."""
        for card in draft.cards.values():
            piece = self._piece(card.id)
            pieces[piece.sort].add(piece)
            for name in (card.id, *tags_of(card)):
                self.cards_called[name].add(card.id)
            self._lent.update(() if piece.sort in FIGURES else tags_of(card))
        stand_ins = {Piece("hero")} if survey.is_draft or not pieces["hero"] else set()
        self._heroes, self._enemies = frozenset(pieces["hero"] | stand_ins), frozenset(pieces["enemy"])
        self._others = frozenset(pieces["figure"])
        self._picks: dict[m.Phrase, dict[str, m.Phrase]] = defaultdict(dict)
        for each in only(m.Each, survey.everything):
            for phrase in only(m.Phrase, survey.nodes(each.arm)):
                self._picks[phrase][each.over.name("name")] = each.over.phrases("group")[0]
        given = {
            name
            for phrase in only(m.Phrase, survey.everything)
            for slot, kind in phrase.row.slots.items()
            if kind.startswith("thing")
            for name in phrase.names(slot)
        }
        self._never_held = set() if "this" in given else {card.id for card in draft.of_kind("token")} - given
        self._known: dict[object, frozenset[Piece] | None] = {}

    def is_picked(self, phrase: m.Phrase, slot: str) -> bool:
        return phrase.name(slot) in self._picks.get(phrase, ())

    def of_group(self, group: m.Phrase) -> frozenset[Piece] | None:
        filters = group.phrases("narrowed")
        pieces = self.of_name(group, "what")
        if pieces is None or not filters:
            return pieces
        having = tuple(
            (each.name("of"), each.row == v.groups.WITH)
            for each in filters
            if each.row in (v.groups.WITH, v.groups.WITHOUT) and not self.is_picked(each, "of")
        )
        if (pieces, having) not in self._known:
            fitting = (piece for piece in pieces if all(self.may_have(piece, *each) for each in having))
            self._known[pieces, having] = frozenset(fitting)
        return self._known[pieces, having]

    def of_name(self, phrase: m.Phrase, slot: str) -> frozenset[Piece] | None:
        name = phrase.name(slot)
        if self.is_picked(phrase, slot):
            # If nothing can be picked, that is the one mistake.
            return self.of_group(self._picks[phrase][name]) or None
        if name not in self._known:
            self._known[name] = self._called(name)
        return self._known[name]

    def may_have(self, piece: Piece, name: str, wanted: bool = True) -> bool:
        """Whether it could be `with` this, or if not `wanted`, `without` it."""
        if piece.card in self.cards_called.get(name, ()):
            return wanted
        only_a_figures_tag = name in self.cards_called and name not in self.draft.cards and name not in self._lent
        return not wanted or piece.sort == "space" or not only_a_figures_tag

    def _piece(self, card: str) -> Piece:
        return Piece(_SORTS.get(self.draft.cards[card].kind, "card"), card)

    def _called(self, name: str) -> frozenset[Piece] | None:
        game = self.draft.game
        if name in self.spaces:
            return frozenset([Piece("space")])
        if name in self.cards_called:
            pieces = frozenset(map(self._piece, self.cards_called[name]))
            tokens = (piece.card for piece in pieces if piece.sort == "token")
            pieces |= {Piece("card", token) for token in tokens if token not in self._never_held}
            if name in self.draft.cards:
                # A card's own name also means whoever holds it.
                is_alone = self._piece(name).sort in FIGURES or name in self._never_held
                return pieces if is_alone else pieces | self._heroes | self._enemies | self._others
            return None if name in ("everyone", "enemies", game.figures, *game.tokens) else pieces
        if name in ("active", "bookkeeper", "everyone", game.figures, *game.statuses):
            return self._heroes
        if name == "enemies":
            return self._enemies or None
        if name == "spaces" or name in game.tokens:
            return frozenset([Piece("space" if name == "spaces" else "token")])
        return None
