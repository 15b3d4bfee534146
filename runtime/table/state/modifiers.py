"""What is in play, and the bonuses and bans that it brings."""

from collections.abc import Iterator

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.context import ActiveScript, Context
from bookc.runtime.table.state.pieces import Figure, Foe, Hero
from bookc.runtime.table.state.table import AnyTable


def in_play(table: AnyTable) -> list[ActiveScript]:
    """In the order in which triggers run: page, encounter, cards, book."""
    index, state, story = table.index, table.state, table.story.memory.values
    facts = index.facts
    sources = [ActiveScript(index.page_scripts[table.story.page.id])]
    sources += [ActiveScript(index.encounters[encounter.key]) for encounter in state.encounters]
    sources += table.passing
    for figure in (*state.heroes, *state.foes):
        if not (isinstance(figure, Hero) and figure.down):
            sources.append(ActiveScript(facts[figure.card].script, figure, figure))
            sources += [ActiveScript(facts[held.card].script, figure, held) for held in figure.held if held.equipped]
    sources += table.sources()
    sources += [ActiveScript(facts[held.card].script, None, held) for held in state.shared]
    sources += [ActiveScript(facts[token.card].script, None, token) for token in state.tokens if token.card in facts]
    sources += [ActiveScript(facts[card].script) for id in index.missions if (card := str(story[id])) in facts]
    sources += [ActiveScript(facts[card].script) for card in index.story_cards if story[card]]
    sources.append(ActiveScript(index.book_script))
    return sources


def bonus(table: AnyTable, figure: Figure, roll: str) -> int:
    key = f"bonus {roll}"
    if key not in table.index.ruled:
        return 0
    return sum([rule.number("amount") or 0 for rule in _rules_for(table, figure, key)])


def forbidden(table: AnyTable, figure: Figure) -> set[str]:
    return {rule.name("action") for rule in _rules_for(table, figure, "forbid")}


def limits(table: AnyTable, figure: Figure) -> list[m.Phrase]:
    return list(_rules_for(table, figure, v.standing_rules.LIMIT.name))


def life(table: AnyTable, figure: Figure) -> int:
    full = figure.life if isinstance(figure, Foe) else table.full_life(figure)
    return max(1, full + bonus(table, figure, "life"))


def defense(table: AnyTable, foe: Foe) -> int:
    return table.facts(foe).number(v.properties.DEFENSE) + bonus(table, foe, "defense")


def _rules_for(table: AnyTable, figure: Figure, key: str) -> Iterator[m.Phrase]:
    """With no `for`, a rule is its bearer's; with no bearer either, it is the whole party's."""
    for script, bearer, this, _ in in_play(table):
        for rule in script.rules.get(key, ()):
            group = rule.get("for")
            if isinstance(group, m.Phrase):
                applies = groups.includes(table, group, figure, Context(bearer, this))
            else:
                applies = figure is bearer if bearer else isinstance(figure, Hero)
            if applies and evaluate.holds(table, rule.get("if"), Context(bearer, this)):
                yield rule
