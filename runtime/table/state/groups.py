"""Who or what a group means now."""

from collections.abc import Callable, Iterable

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.pieces import Figure, Foe, Held, Hero, Other, Piece, SpacePiece, Token
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.vocabulary.markers import STORY_TOKENS, is_there

_SINGLE = ("active", "bearer", "this", "target", "bookkeeper")


def actor(table: AnyTable, context: Context) -> Figure | None:
    """Whom a card's `bearer`, `other` and `within` are about."""
    return context.bearer or (table.active if table.state.heroes else None)


def hero_concerned(table: AnyTable, context: Context) -> Hero | None:
    """Whom a `gain`, `lose` or `test` that names nobody is about. For an enemy, it is whoever it is dealing with."""
    is_of_a_hand = context.happening is not None and context.happening.event in v.events.OF_A_HAND
    happening = context.happening if is_of_a_hand or isinstance(context.bearer, Foe | Other) else None
    dealt_with = (*(happening.aimed_at or ()), *happening.whom, *happening.by) if happening else ()
    candidates = (context.bearer, *dealt_with, actor(table, Context()))
    return next((each for each in candidates if isinstance(each, Hero)), None)


def select(table: AnyTable, group: m.Phrase, context: Context) -> list[Piece]:
    pieces = members(table, group.name("what"), context)
    if len(group.arguments) == 1:
        return pieces
    pieces = [piece for piece in pieces if not _is_left_out(table, piece, group, context)]
    for filter in group.phrases("narrowed"):
        if filter.row in EXTREMES:
            pieces = EXTREMES[filter.row](table, pieces, filter, context)
        else:
            pieces = [piece for piece in pieces if FILTERS[filter.row](table, piece, filter, context)]
    return pieces


def includes(table: AnyTable, group: m.Phrase, piece: Piece, context: Context) -> bool:
    """Also true of a piece that is just leaving play."""
    return _is(table, piece, group.name("what"), context) and _passes(table, piece, group, context)


def is_called(table: AnyTable, piece: Token | Held, name: str, context: Context) -> bool:
    return _is(table, piece, name, context)


def spaces_of(table: AnyTable, pieces: Iterable[Piece]) -> list[str]:
    return list(dict.fromkeys(space for piece in pieces if (space := space_of(table, piece))))


def space_of(table: AnyTable, piece: Piece) -> str | None:
    if not isinstance(piece, Held):
        return piece.space
    return next((figure.space for figure in figures(table) if piece in figure.held), None)


def figures(table: AnyTable) -> list[Figure]:
    return [*table.state.heroes, *table.state.foes, *table.state.others]


def members(table: AnyTable, name: str, context: Context) -> list[Piece]:
    state = table.state
    if name in context.picked:
        return [context.picked[name]]
    if name in table.terrain.spaces:
        return [SpacePiece(name)]
    if name not in table.index.facts:
        if name in _SINGLE:
            return [one] if (one := _the_one(table, name, context)) else []
        if name in ("everyone", table.index.game.figures):
            return list(table.standing)
        if name == "enemies":
            return list(state.foes)
        if name == "spaces":
            return list(map(SpacePiece, table.terrain.spaces))
    found: list[Piece] = [
        figure
        for figure in (*table.standing, *state.foes, *state.others)
        if _is_card(table, figure.card, name) or carries(table, figure, name, by_tag=False)
    ]
    found += [token for token in state.tokens if _is_card(table, token.card, name)]
    found += [held for pile in table.party_cards() for held in pile if _is_card(table, held.card, name)]
    if name in table.index.tags_of_held_cards:
        worn = (
            held for figure in (*table.standing, *state.foes, *state.others) for held in figure.held if held.equipped
        )
        found += [held for held in worn if _is_card(table, held.card, name)]
    if name in STORY_TOKENS:
        found += [Token(name, 0, space) for space, there in story_tokens(table, name).items() if there]
    elif _party_has(table, name):
        found.append(Held(name, 0))
    return found


def story_tokens(table: AnyTable, kind: str) -> dict[str, bool]:
    """Whether each objective or insight token that a trigger waits for is on its space."""
    page, values = table.story.page, table.story.memory.values
    spaces = [event.name("space") for _, event in table.index.offers[page.id].get(kind, ())]
    return {space: is_there(table.book, page, kind, space, values) for space in spaces}


def carries(table: AnyTable, figure: Figure, name: str, by_tag: bool = True) -> bool:
    """A packed item is had, but its tags count only once it is equipped."""
    return name in table.marks(figure) or any(
        held.card == name or (by_tag and held.equipped and _is_card(table, held.card, name)) for held in figure.held
    )


def has(table: AnyTable, piece: Piece, name: str, context: Context) -> bool:
    """A figure has its tags and cards. Anything on the map has whatever else is on its space."""
    if name == "this" and isinstance(context.this, Held):
        name = context.this.card
    if not isinstance(piece, SpacePiece) and _is_card(table, piece.card, name):
        return True
    if isinstance(piece, Figure):
        if carries(table, piece, name) or (isinstance(piece, Hero) and _party_has(table, name)):
            return True
        if table.index.kind(name) in ("environment", "vehicle", "structure"):
            return bool(members(table, name, context))
    others = members(table, name, context)
    if not isinstance(piece, SpacePiece):
        # Standing beside someone with a status or a tag isn't having it.
        others = [other for other in others if other is not piece and _is_named(table, other, name, context)]
    return space_of(table, piece) in spaces_of(table, others)


def _is_named(table: AnyTable, piece: Piece, name: str, context: Context) -> bool:
    if not isinstance(piece, Figure):
        return not isinstance(piece, Held)
    return piece.card == name or _is_of_the_rules(table, piece, name, context)


def _party_has(table: AnyTable, name: str) -> bool:
    return name in table.index.facts and table.index.is_the_storys(name) and bool(table.story.memory.values[name])


def _the_one(table: AnyTable, name: str, context: Context) -> Piece | None:
    if name == "active":
        return table.active if table.state.heroes else None
    if name == "bookkeeper":
        return table.state.heroes[table.state.bookkeeper] if table.state.heroes else None
    if name == "target":
        happening = context.happening
        if happening and happening.aimed_at is not None and context.bearer in happening.by:
            return next(iter(happening.aimed_at), None)
        befallen = (*happening.whom, *happening.by) if happening else ()
        return next((piece for piece in befallen if not isinstance(piece, Held)), None)
    if name == "this" and isinstance(context.this, Token):
        return context.this
    return actor(table, context)


def _is_card(table: AnyTable, card: str, name: str) -> bool:
    return card == name or ((facts := table.index.facts.get(card)) is not None and name in facts.tags)


def _is(table: AnyTable, piece: Piece, name: str, context: Context) -> bool:
    if name in context.picked:
        return piece == context.picked[name]
    if name in table.terrain.spaces or name == "spaces":
        return isinstance(piece, SpacePiece) and name in (piece.space, "spaces")
    if isinstance(piece, SpacePiece):
        return False
    if _is_card(table, piece.card, name) or _is_of_the_rules(table, piece, name, context):
        return True
    return isinstance(piece, Figure) and carries(table, piece, name, by_tag=False)


def _is_of_the_rules(table: AnyTable, piece: Piece, name: str, context: Context) -> bool:
    if name in _SINGLE:
        return piece is _the_one(table, name, context) or (name == "this" and piece is context.this)
    if name == "enemies":
        return isinstance(piece, Foe)
    return isinstance(piece, Hero) and name in ("everyone", table.index.game.figures)


def _passes(table: AnyTable, piece: Piece, group: m.Phrase, context: Context) -> bool:
    if len(group.arguments) == 1:
        return True
    filters = group.phrases("narrowed")
    if any(each.row in EXTREMES for each in filters):
        return piece in select(table, group, context)
    is_left_out = _is_left_out(table, piece, group, context)
    return not is_left_out and all(FILTERS[each.row](table, piece, each, context) for each in filters)


def _is_left_out(table: AnyTable, piece: Piece, group: m.Phrase, context: Context) -> bool:
    if not group.get("other"):
        return False
    own = actor(table, context)
    return piece is own or (isinstance(piece, SpacePiece) and own is not None and piece.space == own.space)


def _at_the_extreme(table: AnyTable, pieces: list[Piece], filter: m.Phrase, context: Context) -> list[Piece]:
    """Whoever it is measured from isn't among them."""
    origins = members(table, filter.name("of") or "this", context)
    anchors = spaces_of(table, origins)
    placed = [(piece, space) for piece in pieces if (space := space_of(table, piece)) and piece not in origins]
    away = [min(table.terrain.distance[anchor][space] for anchor in anchors) for _, space in placed if anchors]
    extreme = min(away, default=0) if filter.row is v.groups.NEAREST else max(away, default=0)
    return [piece for (piece, _), distance in zip(placed, away, strict=False) if distance == extreme]


def _with_the_most(table: AnyTable, pieces: list[Piece], filter: m.Phrase, context: Context) -> list[Piece]:
    amounts = {piece: table.amount(piece, filter) for piece in pieces if isinstance(piece, Figure)}
    extreme = (max if filter.name("end") == "most" else min)(amounts.values(), default=0)
    return [piece for piece, amount in amounts.items() if amount == extreme]


def _anchors(table: AnyTable, filter: m.Phrase, context: Context) -> list[str]:
    return spaces_of(table, members(table, filter.name("of") or "this", context))


def _at(table: AnyTable, piece: Piece, filter: m.Phrase, context: Context) -> bool:
    space = space_of(table, piece)
    return space is not None and (space in _anchors(table, filter, context)) != bool(filter.get("not"))


def _within(table: AnyTable, piece: Piece, filter: m.Phrase, context: Context) -> bool:
    space, reach = space_of(table, piece), filter.number("distance") or 0
    distances = table.terrain.distance.get(space or "")
    if distances is None:
        return False
    return any(distances[anchor] <= reach for anchor in _anchors(table, filter, context)) != bool(filter.get("not"))


def _next_to(table: AnyTable, piece: Piece, filter: m.Phrase, context: Context) -> bool:
    ways = table.terrain.ways.get(space_of(table, piece) or "", {})
    return any(anchor in ways for anchor in _anchors(table, filter, context))


def _beyond(table: AnyTable, piece: Piece, filter: m.Phrase, context: Context) -> bool:
    space, only = space_of(table, piece) or "", filter.name("only")
    return any(table.terrain.is_a(anchor, space, only) for anchor in _anchors(table, filter, context))


def _in_sight(table: AnyTable, piece: Piece, filter: m.Phrase, context: Context) -> bool:
    space, sight = space_of(table, piece), table.sight
    is_seen = space is not None and any(sight.sees(anchor, space) for anchor in _anchors(table, filter, context))
    return space is not None and is_seen != bool(filter.get("not"))


def _marked(table: AnyTable, piece: Piece, filter: m.Phrase, context: Context) -> bool:
    return space_of(table, piece) in table.terrain.marked(filter.name("marker"))


EXTREMES: dict[Row, Callable[[AnyTable, list[Piece], m.Phrase, Context], list[Piece]]] = {
    **dict.fromkeys((v.groups.NEAREST, v.groups.FARTHEST), _at_the_extreme),
    **dict.fromkeys((v.hands.MOST, v.hands.MOST_OF), _with_the_most),
}
FILTERS: dict[Row, Callable[[AnyTable, Piece, m.Phrase, Context], bool]] = {
    v.groups.AT: _at,
    v.groups.WITHIN: _within,
    v.groups.NEXT_TO: _next_to,
    v.groups.BEYOND: _beyond,
    v.groups.IN_SIGHT: _in_sight,
    v.groups.MARKED: _marked,
    v.groups.WITH: lambda table, piece, filter, context: has(table, piece, filter.name("of"), context),
    v.groups.WITHOUT: lambda table, piece, filter, context: not has(table, piece, filter.name("of"), context),
}
