"""What only a player can have, where a line gives it to an enemy or doesn't say whose it is."""

from collections.abc import Iterator

from bookc.compiler.board.analysis.members import Members
from bookc.compiler.board.analysis.survey import Survey, phrases_in
from bookc.compiler.lowering.symbols import TYPE_MISMATCH
from bookc.dsl.diagnostic import Diagnostic
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.text import bare

_NO_PLAYERS = ("enemy", "demon", "figure")
_SLOTS = {
    v.effects.GAINS: ("who", "thing"),
    v.effects.LOSES: ("who", "thing"),
    v.effects.BECOMES: ("who", "status"),
    v.hands.AMOUNT: ("of", "counted"),
}
_OF_ITEMS = "Give it an item by name, or write `steals an item from` and a player."
_INSTEAD = {"life": "Write `takes 1 wound` or `heals 1`.", "random_item": _OF_ITEMS, "broken_item": _OF_ITEMS}


def possessions_of_no_player(survey: Survey) -> Iterator[Diagnostic]:
    draft, members = survey.draft, Members(survey)
    purses = {draft.builtins[name].id for name in draft.game.own_purses}
    own = {*draft.game.supplies, *draft.game.statuses}.difference(draft.cards, (each.id for each in draft.variables))
    for holder, nodes in survey.under.items():
        is_no_players = isinstance(holder, m.Card) and holder.kind in _NO_PLAYERS
        for phrase in phrases_in(nodes, *_SLOTS):
            who, what = _SLOTS[phrase.row]
            if (thing := phrase.name(what)) in own | purses:
                yield from _given_in_vain(members, phrase, who, bare(thing), is_no_players)
        if is_no_players:
            yield from _unowned(nodes, purses)


def _given_in_vain(
    members: Members, phrase: m.Phrase, who: str, thing: str, on_no_player: bool
) -> Iterator[Diagnostic]:
    subject, slot = (phrase, who) if phrase.name(who) else (phrase.phrases(who)[0], "what")
    name, pieces = subject.name(slot), members.of_name(subject, slot)
    is_itself = on_no_player and name in ("this", "bearer") and not members.is_picked(subject, slot)
    if is_itself or (pieces and all(piece.sort in _NO_PLAYERS for piece in pieces)):
        message = f"this can't do what it says: `{bare(name)}` is no player, and only a player has `{thing}`"
        yield TYPE_MISMATCH.at(phrase.at, message, help=_INSTEAD.get(thing, "Name a player, such as `target`."))


def _unowned(nodes: list[object], purses: set[str]) -> Iterator[Diagnostic]:
    """A value has no place of its own, so it is reported at the nearest thing before it that has."""
    at = None
    for node in nodes:
        at = getattr(node, "at", at)
        if isinstance(node, m.Count | m.Store) and node.variable in purses and at:
            name = bare(node.variable)
            how = f"`{name} of target`" if isinstance(node, m.Count) else f"`target gains 1 {name}`, or `loses`"
            message = f"this doesn't say whose `{name}` it means, and this card has none of its own"
            yield TYPE_MISMATCH.at(at, message, help=f"Write {how}. For the player whose turn it is, name `active`.")
