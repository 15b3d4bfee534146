"""A table whose events set off the triggers of the book and its cards. Each game subclasses it."""

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model.row import Row
from bookc.runtime.table.rules import combat, hands
from bookc.runtime.table.scripting import hand_rows, reporting, triggers
from bookc.runtime.table.state import evaluate, modifiers
from bookc.runtime.table.state.context import ActiveScript, Context, Happening
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.occurrences import Occurrence
from bookc.runtime.table.state.pieces import Figure, H, Hero
from bookc.runtime.table.state.table import AnyTable, Table
from bookc.runtime.vocabulary.chains import STIRRED


class ScriptedTable(Table[H]):
    def happen(self, happening: Happening, *also: ActiveScript) -> Occurrence:
        return triggers.happen(self, happening, *also)

    def allowed(self, happening: Happening, *also: ActiveScript) -> Play[bool]:
        return triggers.allowed(self, happening, *also)

    def number(self, value: m.Given | None, context: Context) -> int:
        return evaluate.number(self, value, context)

    def measure(self, figure: Figure, what: Row) -> int:
        if what is v.queries.DEFENSE:
            return 0 if isinstance(figure, Hero) else max(0, modifiers.defense(self, figure))
        wounds = self.wounds(figure)
        return wounds if what is v.queries.WOUNDS else max(0, modifiers.life(self, figure) - wounds)

    def amount(self, figure: Figure, phrase: m.Phrase) -> int:
        return hand_rows.amount(self, figure, phrase)

    def settle(self) -> Play[None]:
        while True:
            yield from self.run_due()
            self.count_step(self.story.page.at)
            for attend in (hands.attend, type(self).attend, combat.attend, _attend_to_enemies):
                if (yield from attend(self)):
                    break
            else:
                return


def _attend_to_enemies(table: AnyTable) -> Play[bool]:
    """Tells the story when a truce is broken, and when no enemy is left."""
    state, story = table.state, table.story
    if story.hostile != state.was_hostile:
        state.was_hostile = story.hostile
        if story.hostile:
            table.say("situation", "The situation is hostile.", None, "hostile")
            table.happen(Happening("hostile"))
        return True
    if state.provoked:
        state.provoked = False
        if state.foes:
            yield from reporting.tell(table, "hostile")
        return True
    if state.foes or not state.encounters:
        return False
    if not reporting.offered(table, "cleared"):
        if reporting.awaits_a_turn(table) and not story.memory.values.get(STIRRED):
            return False  # Nobody came, and the story can hear of that once the turn has started.
        # The story waits to hear of an enemy that never came, or that left without being defeated.
        for offer, event in reporting.offered(table, "defeat"):
            named = [table.index.kind(group.name("what")) for group in event.phrases("whom")]
            if named == ["enemy"] and offer.label not in state.excused:
                state.excused.append(offer.label)
                yield from reporting.report(table, offer)
                return True
    state.encounters, state.excused = [], []
    table.say("situation", "No enemies are left.", None, "safe")
    table.happen(Happening("cleared"))
    return True
