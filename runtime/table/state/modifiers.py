"""What is in play, and the bonuses and bans that it brings."""

from collections.abc import Callable

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.context import ActiveScript, Context
from bookc.runtime.table.state.decisions import T
from bookc.runtime.table.state.pieces import Figure, Foe, Hero, Piece, Token
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.table.state.terrain import Terrain


def in_play(table: AnyTable) -> list[ActiveScript]:
    """In the order in which triggers run: page, encounter, cards, book."""
    index, state, story = table.index, table.state, table.story.memory.values
    facts = index.facts
    sources = [ActiveScript(index.page_scripts[table.story.page.id])]
    sources += [ActiveScript(index.encounters[encounter.key]) for encounter in state.encounters]
    sources += table.passing
    for figure in (*state.heroes, *state.foes, *state.others):
        if not (isinstance(figure, Hero) and figure.down):
            sources.append(ActiveScript(facts[figure.card].script, figure, figure))
            sources += [ActiveScript(facts[held.card].script, figure, held) for held in figure.held if held.equipped]
    sources += table.sources()
    sources += [ActiveScript(facts[held.card].script, None, held) for held in state.shared]
    sources += [ActiveScript(facts[token.card].script, None, token) for token in state.tokens if token.card in facts]
    if table.terrain.own:
        sources += [ActiveScript(facts[card].script, card=card) for card in dict.fromkeys(table.terrain.own.values())]
    sources += [
        ActiveScript(facts[card].script, card=card) for id in index.missions if (card := str(story[id])) in facts
    ]
    sources += [ActiveScript(facts[card].script, card=card) for card in index.story_cards if story[card]]
    sources.append(ActiveScript(index.book_script))
    return sources


def bonus(table: AnyTable, figure: Figure, roll: str) -> int:
    key = f"bonus {roll}"
    if key not in table.index.ruled:
        return 0
    return sum(_applying(table, figure, key, lambda rule, context: evaluate.number(table, rule.get("amount"), context)))


def forbidden(table: AnyTable, figure: Figure) -> set[str]:
    return set(_applying(table, figure, "forbid", lambda rule, _: rule.name("action")))


def preferred(table: AnyTable, foe: Foe) -> list[Piece]:
    found = _applying(
        table, foe, "prefer", lambda rule, context: groups.select(table, rule.phrases("whom")[0], context)
    )
    return [piece for pieces in found for piece in pieces]


def terrain_for(table: AnyTable, piece: Figure | Token) -> Terrain:
    """With the borders as this piece finds them."""
    kinds_as = _applying(table, piece, "cross", lambda rule, _: (rule.name("only"), rule.name("kind")))
    terrain = table.terrain.taking(tuple(kinds_as)) if kinds_as else table.terrain
    if v.standing_rules.FORBID_ENTERING.name not in table.index.ruled:
        return terrain
    barred = _entering(table, piece, v.standing_rules.FORBID_ENTERING)
    return terrain.barring(frozenset(space for spaces, _ in barred for space in spaces))


def move_costs(table: AnyTable, hero: Hero, terrain: Terrain) -> Callable[[str, str, int], int]:
    """The dice or points for a step from one space to another, given what the rules alone would ask."""
    extras = _entering(table, hero, v.standing_rules.ENTERING)
    doublings = _entering(table, hero, v.standing_rules.ENTERING_DOUBLE)
    if not (extras or doublings or terrain.own):
        return lambda one, other, usual: usual

    def cost(one: str, other: str, usual: int) -> int:
        own = terrain.own.get(Terrain.key(one, other))
        said = table.index.facts[own].properties.get(v.properties.CROSSING_TAKES) if own else None
        more = (max(1, said.number("effort") or 0) - 1 if said else 0) + sum(n for at, n in extras if other in at)
        return max(min(1, usual), usual + more) << sum(other in at for at, _ in doublings)

    return cost


def _entering(table: AnyTable, piece: Figure | Token, row: Row) -> list[tuple[list[str], int]]:
    def read(rule: m.Phrase, context: Context) -> tuple[list[str], int]:
        spaces = groups.spaces_of(table, groups.select(table, rule.phrases("spaces")[0], context))
        return spaces, evaluate.number(table, rule.get("more"), context)

    return _applying(table, piece, row.name, read)


def limits(table: AnyTable, figure: Figure) -> list[m.Phrase]:
    return _applying(table, figure, v.standing_rules.LIMIT.name, lambda rule, _: rule)


def life(table: AnyTable, figure: Figure) -> int:
    if isinstance(figure, Hero):
        full = table.full_life(figure)
    else:
        full = figure.life if isinstance(figure, Foe) else table.facts(figure).number(v.properties.LIFE)
    return max(1, full + bonus(table, figure, "life"))


def defense(table: AnyTable, figure: Figure) -> int:
    return table.facts(figure).number(v.properties.DEFENSE) + bonus(table, figure, "defense")


def _applying(table: AnyTable, piece: Figure | Token, key: str, read: Callable[[m.Phrase, Context], T]) -> list[T]:
    """What each rule in force for the piece comes to. One that depends on itself counts for nothing there."""
    if key not in table.index.ruled or (piece, key) in table.weighing:
        return []
    table.weighing.add((piece, key))
    try:
        return [
            read(rule, context)
            for script, bearer, this, _ in in_play(table)
            for rule in script.rules.get(key, ())
            if _is_for(table, rule, piece, context := Context(bearer, this))
            and evaluate.holds(table, rule.get("if"), context)
        ]
    finally:
        table.weighing.remove((piece, key))


def _is_for(table: AnyTable, rule: m.Phrase, piece: Figure | Token, context: Context) -> bool:
    """With no `for`, a rule is its bearer's; with no bearer either, it is the whole party's."""
    if isinstance(group := rule.get("for"), m.Phrase):
        return groups.includes(table, group, piece, context)
    if rule.row is v.standing_rules.PREFER and not isinstance(context.bearer, Foe):
        return True
    if isinstance(context.this, Token) and not rule.get("spaces"):
        is_there = isinstance(piece, Hero) and piece.space == context.this.space
        return piece is context.this or is_there
    return piece is context.bearer if context.bearer else isinstance(piece, Hero)
