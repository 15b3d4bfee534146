"""What is in play, and the bonuses and bans that it brings."""

from collections.abc import Iterator

from bookc.runtime.model import book as m
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.pieces import Figure, Foe, Hero
from bookc.runtime.table.state.table import AnyTable, Context, Source


def in_play(table: AnyTable) -> list[Source]:
    """In the order in which triggers run: page, encounter, cards, book."""
    library, state, story = table.library, table.state, table.story.memory.values
    facts = library.facts
    sources = [Source(library.page_scripts[table.story.page.id])]
    sources += [Source(library.encounters[encounter.key]) for encounter in state.encounters]
    sources += table.passing
    for figure in (*state.heroes, *state.foes):
        if not (isinstance(figure, Hero) and figure.down):
            sources.append(Source(facts[figure.card].script, figure, figure))
            sources += [Source(facts[held.card].script, figure, held) for held in figure.held if held.equipped]
    sources += table.sources()
    sources += [Source(facts[held.card].script, None, held) for held in state.shared]
    sources += [Source(facts[token.card].script, None, token) for token in state.tokens if token.card in facts]
    sources += [Source(facts[card].script) for id in library.missions if (card := str(story[id])) in facts]
    sources += [Source(facts[card].script) for card in library.story_cards if story[card]]
    sources.append(Source(library.book_script))
    return sources


def bonus(table: AnyTable, figure: Figure, roll: str) -> int:
    key = f"bonus {roll}"
    if key not in table.library.ruled:
        return 0
    return sum([rule.number("amount") or 0 for rule in _rules_for(table, figure, key)])


def forbidden(table: AnyTable, figure: Figure) -> set[str]:
    return {rule.name("action") for rule in _rules_for(table, figure, "forbid")}


def life(table: AnyTable, figure: Figure) -> int:
    full = figure.life if isinstance(figure, Foe) else table.full_life(figure)
    return max(1, full + bonus(table, figure, "life"))


def defense(table: AnyTable, foe: Foe) -> int:
    return table.facts(foe).number("defense") + bonus(table, foe, "defense")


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
