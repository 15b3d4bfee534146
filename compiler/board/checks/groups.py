"""Groups and cards that a line counts on, and that can never be there."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations

from bookc.compiler.board.analysis.members import FIGURES, Members, Piece, Sort
from bookc.compiler.board.analysis.supply import GIVING, HANDING_OUT, Supply
from bookc.compiler.board.analysis.survey import Holder, Survey, only, phrases_in
from bookc.compiler.board.checks.campaign import tested_by_the_story
from bookc.compiler.board.draft import DraftPage, named
from bookc.compiler.lowering.symbols import TYPE_MISMATCH
from bookc.dsl.diagnostic import Code, Diagnostic, Location, label
from bookc.dsl.wording import listing, names
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.text import bare

EMPTY_GROUP = Code(
    "empty-group",
    "error",
    meaning="""
        No card fits this group, so whatever waits for it never happens. `with` asks for one figure that is both
        things: `vermin with flier` is a vermin that also has the tag `flier`, and not a vermin beside a flier.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        enemy rat
          tags vermin
          life 1
          defense 3
          action 1..3 "Bite": speed 2, strength 3
        page hall
          map
            | a
            space a floor: start, enemies
          entry start: encounter 1 rat
          on turn end: rat without vermin takes 1 wound
          on threat: end loss
    """,
    fix="Change the group, or the `tags` of the card that it should fit.",
)
NEVER_ENCOUNTERED = Code(
    "never-encountered",
    "warning",
    meaning="""
        A condition, an effect or a trigger counts on an enemy that no encounter brings. Enemies leave with the page,
        so one that is encountered on another page doesn't help, unless the Hunt brings it.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        enemy wren
          life 1
          defense 3
          action 1..3 "Peck": speed 3, strength 2
        page hall
          map
            | a
            space a floor: start, enemies
          entry start
          on hit wren: > Feathers fly.
          on threat: end loss
    """,
    fix="Add it to an `encounter`, or name an enemy that is there.",
)
NEVER_GIVEN = Code(
    "never-given",
    "warning",
    meaning="""
        A condition, a cost or a trigger counts on a card that nobody can come by: no line gives it, and it is no
        one's starting card, no loot, prize or find, and in no item deck that is drawn from. What a card gives counts
        only if that card can come into play itself.
    """,
    example="""
        book "Example"
          rules aftermath
          start hall
          draft
        item key
        page hall
          map
            | a
            space a floor: start
          entry start
          on turn end if active has key: > The key grows warm.
          on threat: end loss
    """,
    fix="Give it with `gain`, or list it under `starts with`, `loot`, `search` or `prizes`.",
)

_HERO: tuple[Sort, ...] = ("hero",)
_CARD: tuple[Sort, ...] = ("card",)
# A space or a token stands for whoever is on it in these effects.
_ON_THE_MAP: tuple[Sort, ...] = (*FIGURES, "token", "space")
_CAN_BE_HURT: tuple[Sort, ...] = (*FIGURES, "space")
_WOUNDING: dict[Row, str] = {
    v.effects.TAKES: "who",
    v.effects.HEALS: "who",
    v.effects.ATTACK: "whom",
    v.events.WOUND: "whom",
    v.events.DEFEAT: "whom",
}
_WANTED: dict[Row, dict[str, tuple[Sort, ...]]] = {
    **{
        row: {"whom": _HERO, "by": _HERO}
        for row in (
            v.events.TURN_START,
            v.events.TURN_END,
            v.events.SCAVENGE,
            v.events.NEST,
            v.events.TEST,
            v.events.ROLL,
            v.events.CLARITY_ROLL,
            v.events.DRAW,
            v.events.SPEND,
        )
    },
    **{
        row: {"whom": FIGURES, "by": FIGURES}
        for row in (v.events.MOVE, v.events.ATTACK, v.events.HIT, v.events.WOUND, v.events.DEFEAT)
    },
    **{row: {"whom": _CARD, "by": FIGURES} for row in (v.events.GAIN, v.events.LOSE)},
    **{row: {"who": _ON_THE_MAP} for row in (v.effects.GAINS, v.effects.LOSES, v.effects.BECOMES)},
    v.events.ACT: {"whom": ("enemy",), "by": ("enemy",)},
    v.events.SEARCH: {"whom": ("hero", "card"), "by": _HERO},
    v.events.COMMUNICATE: {"whom": ("enemy",), "by": _HERO},
    v.events.REPAIR: {"whom": _CARD, "by": _HERO},
    **{row: {"who": _CAN_BE_HURT} for row in (v.effects.TAKES, v.effects.HEALS)},
    v.effects.ATTACK: {"whom": _CAN_BE_HURT},
    **{row: {"who": (*FIGURES, "token")} for row in v.effects.MOVES},
    v.effects.LIFT: {"who": ("enemy", "figure")},
    **{row: {"of": FIGURES} for row in (v.queries.LIFE, v.queries.WOUNDS)},
    v.queries.DEFENSE: {"of": ("enemy", "figure")},
    v.standing_rules.PREFER: {"for": ("enemy",)},
    **{row: {"for": (*FIGURES, "token")} for row in (v.standing_rules.CROSS, v.standing_rules.FORBID_ENTERING)},
    **{row: {"for": _HERO} for row in (v.standing_rules.ENTERING, v.standing_rules.ENTERING_DOUBLE)},
    v.properties.CARRIES: {"riders": (*FIGURES, "token")},
    v.effects.REMOVE: {"what": (*FIGURES, "token", "card")},
    v.queries.SUSPICIOUS: {"who": _HERO},
    v.standing_rules.BONUS: {"for": FIGURES},
    v.standing_rules.FORBID: {"for": FIGURES},
    v.standing_rules.LIMIT: {"for": _HERO},
    v.effects.DEFEAT: {"who": FIGURES},
    **{row: {"of": _HERO} for row in (v.hands.IN_HAND, v.hands.CARD_IN_HAND)},
    **{
        row: {"who": _HERO}
        for row in (v.hands.STORED, v.hands.DISCARD, v.hands.PLAY, v.hands.ROLL, v.hands.PICK_NUMBER)
    },
    **{
        row: {"who": ("enemy", "figure"), "whom": _HERO} for row in (v.hands.STEAL, v.hands.GIVE_BACK, v.hands.GIVE_ONE)
    },
    **{row: {"who": FIGURES, "tokens": ("token",)} for row in (v.hands.PICK_UP, v.hands.DROP, v.hands.PICKS_UP)},
    **{row: {"of": FIGURES} for row in (v.hands.AMOUNT, v.hands.ITEMS)},
    **{row: {"who": FIGURES} for row in (v.hands.KEPT, v.effects.BREAK, v.effects.BREAK_ITEMS)},
    v.rolls.TESTING_AGAINST: {"group": FIGURES},
    **{row: {"who": _HERO} for row in (v.effects.ACTIVATE, v.effects.DEACTIVATE, v.queries.DEFAULT_STATUS)},
}
"""What the rules ever put in these slots, or do anything to."""
_COUNTING = (v.queries.ANY, v.queries.COUNT)


def groups_that_are_never_there(survey: Survey) -> Iterator[Diagnostic]:
    members = Members(survey)
    faults = [*_wrong_sorts(survey, members), *_empty_groups(survey, members)]
    said = {fault.at[:2] for fault in faults}
    return iter([*faults, *_Absences(survey, members, said).diagnostics()])


def _wrong_sorts(survey: Survey, members: Members) -> Iterator[Diagnostic]:
    for test in only(m.Test, survey.everything):
        if test.by:
            yield from _wrong_sort(members, test.by, "what", _HERO, in_an_event=False)
    for phrase in only(m.Phrase, survey.everything):
        for slot, wanted in _WANTED.get(phrase.row, {}).items():
            if phrase.name(slot):
                yield from _wrong_sort(members, phrase, slot, wanted, in_an_event=False)
            for group in phrase.phrases(slot):
                yield from _wrong_sort(members, group, "what", wanted, phrase.row.kind == "event")
        for group in phrase.phrases(_WOUNDING.get(phrase.row, "")):
            yield from _lifeless(members, group)
        if phrase.row in _COUNTING and named(phrase.get("group")) in members.spaces:
            yield from _wrong_sort(members, phrase.phrases("group")[0], "what", FIGURES, in_an_event=False)


def _lifeless(members: Members, group: m.Phrase) -> Iterator[Diagnostic]:
    pieces, cards = members.of_name(group, "what"), members.draft.cards
    if pieces and all(each.sort == "figure" and not cards[each.card].its(v.properties.LIFE) for each in pieces):
        message = f"`{bare(group.name('what'))}` has no life, so nothing can wound or defeat it"
        yield TYPE_MISMATCH.at(group.at, message, help="Give its card a line such as `life 3`.")


def _wrong_sort(
    members: Members, phrase: m.Phrase, slot: str, wanted: tuple[Sort, ...], in_an_event: bool
) -> Iterator[Diagnostic]:
    pieces = members.of_name(phrase, slot)
    if not pieces or any(piece.sort in wanted for piece in pieces):
        return
    figures, name = members.draft.game.figures, bare(phrase.name(slot))
    words = {"hero": f"one of the {figures}", "enemy": "an enemy", "card": "a card that is held"}
    words["figure"] = "one of the book's own figures"
    words["token"] = "a token"
    sorts = sorted({piece.sort for piece in pieces})
    found = listing([words.get(sort, f"a {sort}") for sort in sorts], "or")
    needed = "a figure" if set(FIGURES) <= set(wanted) else listing([words[sort] for sort in wanted], "or")
    help = f"Name {needed} here, or a tag or group that holds one."
    if set(sorts) <= {"space", "token"} and phrase.row is not v.groups.GROUP:
        help = f"For whoever is there, write `each who in everyone at {name}`, and under it name `who` here."
        if phrase.name("counted") == "random_item":
            help = f"For whoever is there, write `items of everyone at {name}`."
    elif set(sorts) <= {"space", "token"}:
        help = f"Write `at {name}`." if in_an_event else f"For whoever is there, write `everyone at {name}`."
        help += "" if in_an_event else f" For the enemies, `enemies at {name}`."
    if sorts == ["token"] and wanted is _CAN_BE_HURT:
        help += f" To give it life of its own, declare it as `figure {name}`."
    outcome = "this never happens" if in_an_event else "this can't do what it says"
    yield TYPE_MISMATCH.at(phrase.at, f"{outcome}: `{name}` is {found}, where {needed} is needed", help=help)


def _empty_groups(survey: Survey, members: Members) -> Iterator[Diagnostic]:
    for group in survey.phrases(v.groups.GROUP):
        if clash := _contradiction(members, group):
            message = f"nothing fits `{group.text}`: {names(each.text for each in clash)} rule each other out"
            yield EMPTY_GROUP.at(group.at, message, help="Take one of them out.", covers=(Location(*group.at),))
        elif members.of_group(group) == frozenset():
            help = f"Each word after `{bare(group.name('what'))}` narrows it down. {EMPTY_GROUP.fix}"
            yield EMPTY_GROUP.at(group.at, f"no card fits `{group.text}`", help=help, covers=(Location(*group.at),))
    for query in survey.phrases(v.queries.HAS):
        who, tag = query.phrases("who")[0], query.name("card")
        pieces = None if members.is_picked(query, "card") else members.of_group(who)
        if pieces and not any(members.may_have(piece, tag) for piece in pieces):
            message = f"this is never true: no card fits both `{who.text}` and `{tag}`"
            yield EMPTY_GROUP.at(query.at, message, help=EMPTY_GROUP.fix, covers=(Location(*query.at),))


def _contradiction(members: Members, group: m.Phrase) -> tuple[m.Phrase, ...]:
    for one, other in combinations(group.phrases("narrowed"), 2):
        same, negated = one.name("of") == other.name("of"), [bool(each.get("not")) for each in (one, other)]
        if same and {one.row, other.row} == {v.groups.WITH, v.groups.WITHOUT}:
            return one, other
        if one.row == other.row == v.groups.AT:
            two_spaces = not same and not any(negated) and {one.name("of"), other.name("of")} <= members.spaces
            if two_spaces or (same and negated[0] != negated[1]):
                return one, other
    return ()


class _Absences:
    """One message for each card that is missing, however many lines count on it."""

    def __init__(self, survey: Survey, members: Members, said: set[tuple[str, int]]) -> None:
        self.survey, self.draft, self.members, self.supply = survey, survey.draft, members, Supply(survey)
        self._said = said
        self._uses: dict[tuple[str, DraftPage | None], list[m.Place]] = defaultdict(list)
        self._missing: dict[str, frozenset[Piece]] = {}
        self._in_the_book: dict[frozenset[Piece], bool] = {}

    def diagnostics(self) -> Iterator[Diagnostic]:
        for holder in self.supply.in_play():
            self._note_uses(holder)
        # `never-set`, `never-discovered` and `never-placed` speak for these.
        others = tested_by_the_story(self.survey).difference(self.draft.table_keeps)
        others |= {card.id for card in self.draft.of_kind("discovery")}
        for (name, page), places in self._uses.items():
            if name not in others:
                fault = self._enemy if all(each.sort == "enemy" for each in self._missing[name]) else self._card
                related = tuple(label(at, "so does this") for at in places[1:3])
                covers = tuple(Location(*at) for at in places)
                yield replace(fault(name, page, places[0]), related=related, covers=covers)

    def _enemy(self, name: str, page: DraftPage | None, at: m.Place) -> Diagnostic:
        where = " on this page" if page else ""
        message = f"this counts on `{bare(name)}`, but none is ever encountered{where}"
        return NEVER_ENCOUNTERED.at(at, message, help=NEVER_ENCOUNTERED.fix)

    def _card(self, name: str, page: DraftPage | None, at: m.Place) -> Diagnostic:
        card, help = self.draft.cards.get(name), NEVER_GIVEN.fix
        if card and card.kind == "status":
            help = f"Give it, as in `active becomes {bare(name)}`."
        elif card and (card.kind != "item" or card.its(v.properties.QUEST)):
            help = f"Add `gain {bare(name)}` where the party comes by it."
        if giver := self._givers.get(name):
            help = f"`{bare(giver)}` would give it, but never comes into play. {help}"
        what = f"`{bare(name)}`" if card else f"a card that fits `{name}`"
        return NEVER_GIVEN.at(at, f"this counts on {what}, but nothing ever gives it", help=help)

    @cached_property
    def _givers(self) -> dict[str, str]:
        slots = GIVING | HANDING_OUT
        return {
            given: card.id
            for card in self.draft.cards.values()
            for phrase in phrases_in(self.survey.under[card], *slots)
            for given in phrase.names(slots[phrase.row])
            if given != card.id
        }

    def _note_uses(self, holder: Holder) -> None:
        page = holder if isinstance(holder, DraftPage) and holder.map else None
        here = self.supply.enemies_on(page) if page and self.supply.enemies_anywhere is not None else None
        for name, pieces, at in self._counted_on(holder):
            if not pieces or at[:2] in self._said:
                continue
            if pieces not in self._in_the_book:
                self._in_the_book[pieces] = any(not each.card or each.card in self.supply.cards for each in pieces)
            if not self._in_the_book[pieces]:
                self._note(name, None, pieces, at)
            elif here is not None and not any(self._may_be(piece, here) for piece in pieces):
                self._note(name, page, pieces, at)

    def _may_be(self, piece: Piece, here: set[str]) -> bool:
        return piece.sort != "enemy" or piece.card in here or piece.card in (self.supply.enemies_anywhere or ())

    def _note(self, name: str, page: DraftPage | None, pieces: frozenset[Piece], at: m.Place) -> None:
        self._missing[name] = pieces
        places = self._uses[name, page]
        places += [] if places and places[-1][:2] == at[:2] else [at]

    def _counted_on(self, holder: Holder) -> Iterator[tuple[str, frozenset[Piece] | None, m.Place]]:
        for node in self.survey.under[holder]:
            if isinstance(node, m.Has):
                yield node.variable, self._itself(node.variable), node.at
            elif isinstance(node, m.Phrase) and node.row == v.events.ON:
                yield node.name("paid"), self._itself(node.name("paid")), node.at
            elif isinstance(node, m.Phrase):
                for slot in (slot for slot, kind in node.row.slots.items() if kind == "member"):
                    if node.name(slot) and not self.members.is_picked(node, slot):
                        yield from self._member(node, slot)

    def _member(self, phrase: m.Phrase, slot: str) -> Iterator[tuple[str, frozenset[Piece] | None, m.Place]]:
        name, pieces = phrase.name(slot), self.members.of_name(phrase, slot)
        card = self.draft.cards.get(name)
        if card and card.kind not in ("enemy", "demon", "avatar", "character"):
            # To take a card away needs none, and `never-placed` speaks for tokens.
            if phrase.row != v.effects.REMOVE and card.kind not in ("token", "figure"):
                yield name, self._itself(name), phrase.at
        elif phrase.row == v.groups.GROUP and (narrowed := self.members.of_group(phrase)) != pieces:
            yield phrase.text, narrowed, phrase.at
        else:
            yield name, pieces, phrase.at

    def _itself(self, name: str) -> frozenset[Piece] | None:
        """With the cards that have its name as a tag."""
        cards = self.members.cards_called[name] if name in self.draft.cards else ()
        return frozenset(Piece("card", card) for card in cards)
