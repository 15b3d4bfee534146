"""How the effects that change what the story keeps of a page are checked and lowered."""

from collections.abc import Iterator

from bookc.runtime.model import book as m
from bookc.runtime.vocabulary.kinds import Effect, Lowering, Misuse, Site


class Encounter(Effect):
    def check(self, use: m.Phrase, site: Site) -> Iterator[Misuse]:
        if site.is_a_page and site.map is None:
            yield Misuse("an encounter needs a map, and this page has none")

    def lower(self, statement: m.Do, story: Lowering) -> list[m.Statement]:
        return story.begin_encounter(statement)


class Provocation(Effect):
    def lower(self, statement: m.Do, story: Lowering) -> list[m.Statement]:
        return story.provoke(statement)


class BorderChange(Effect):
    def check(self, use: m.Phrase, site: Site) -> Iterator[Misuse]:
        borders = [{border.one, border.other} for border in site.map.borders] if site.map else []
        if site.is_a_page and {use.name("one"), use.name("other")} not in borders:
            yield Misuse("these spaces don't touch, so they have no border")

    def lower(self, statement: m.Do, story: Lowering) -> list[m.Statement]:
        return [statement, *(story.map_state.set_border(statement.effect) if story.map_state else ())]


class TaskOpening(Effect):
    def check(self, use: m.Phrase, site: Site) -> Iterator[Misuse]:
        if not site.is_a_page:
            yield Misuse("only its own page can open a task")
        elif (task := use.name("task")) not in site.tasks:
            yield Misuse(f"this page has no task `{task}`", task, site.tasks)

    def lower(self, statement: m.Do, story: Lowering) -> list[m.Statement]:
        return [statement, *(story.map_state.open_task(statement.effect.name("task")) if story.map_state else ())]


class TokenChange(Effect):
    def lower(self, statement: m.Do, story: Lowering) -> list[m.Statement]:
        return [statement, *(story.map_state.move_tokens(statement.effect) if story.map_state else ())]


class OnTheMap(Effect):
    def check(self, use: m.Phrase, site: Site) -> Iterator[Misuse]:
        if site.is_a_page and site.map is None:
            yield Misuse("this does nothing without a map, and this page has none")


class BordersChange(OnTheMap):
    def opens_ways(self, use: m.Phrase) -> tuple[str, str] | None:
        return use.name("only"), use.name("kind")


class Relocation(Effect):
    def opens_ways(self, use: m.Phrase) -> tuple[str, str] | None:
        return use.name("across"), "open"

    def lower(self, statement: m.Do, story: Lowering) -> list[m.Statement]:
        return [statement, *(story.map_state.arrive(statement.effect, statement.at) if story.map_state else ())]
