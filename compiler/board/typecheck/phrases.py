"""Types a phrase against its row of the vocabulary, and lowers it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

from bookc.compiler.board.draft import Crossing, Draft
from bookc.compiler.board.typecheck.mentions import note_phrase
from bookc.compiler.board.typecheck.slot_names import Naming, color_as_an_amount
from bookc.compiler.lowering.expressions import Expressions
from bookc.compiler.lowering.labels import lower_label, refuse_values
from bookc.compiler.lowering.statements import Body, having
from bookc.compiler.lowering.symbols import Scope
from bookc.compiler.lowering.titles import check_words
from bookc.dsl import syntax as s
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.wording import LOOK_UP, a, listing
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.model.row import Row
from bookc.runtime.registry import games_with
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.kinds import Effect, Event, Quantity, Query, StandingRule, effect_row
from bookc.runtime.vocabulary.markers import STORY_TOKENS
from bookc.runtime.vocabulary.rows import ROWS

_LIFETIMES: dict[str, m.Lifetime] = {name: name for name in get_args(m.Lifetime)}
_OF_ENCOUNTER_CARDS = (v.properties.TAGS, v.properties.COPIES, v.properties.SETUP)
_GONE_WITH_THE_PAGE = ("page", "encounter", "enemy", "action", "token")
_NOTHING_TO_ASK = (m.Do, m.Note, m.Cue)
_INSTEAD = {
    v.events.ROLL: "Write `on before test`. `on roll` itself runs before the roll is counted.",
    v.events.WOUND: "To stop an attack's wound, write `on before hit`. Undo any other with `heals`.",
    v.events.DRAW: "`on draw` itself runs before anything that was drawn can be spent.",
}


class Phrases:
    """What the story's lowering calls on when it meets a phrase."""

    def __init__(self, draft: Draft, tags: dict[str, str], likes: dict[str, str]) -> None:
        self.draft, self.naming = draft, Naming(draft, tags, likes)
        self._twins: Counter[str] = Counter()

    def phrase(self, scope: Scope, line: int, written: s.Phrase, *extra: m.Argument) -> m.Phrase:
        row, at = ROWS[written.row], scope.place(line, written.span)
        if not self.draft.game.has(row):
            owner = games_with(row)[0].title
            scope.mismatch(line, written.span, f"`{row.name}` belongs to {owner}, not to these rules")
            return m.Phrase(row, (), written.text, at)
        self.draft.rows_used.add(row)
        for slot, value in () if row.signed else written.filled:
            if row.slots[slot] == "number" and value.value < 0:
                scope.mismatch(line, value.span, "this number can't be negative")
        for slot, value in () if row.takes_any_label else written.filled:
            if row.slots[slot] == "label":
                what = "a goal" if slot == "goal" else f"{a(row.name)}'s {slot}"
                refuse_values(scope, line, value, what)
        if advice := color_as_an_amount(scope, written):
            scope.mismatch(line, written.span, *advice)
            return m.Phrase(row, (), written.text, at)
        if sentence := written.get("says"):
            check_words(scope, line, sentence, "a `says`")
        arguments = [
            m.Argument(slot, self.naming.in_a_color(scope, line, value, written.get("unit")))
            if slot == "paid" and written.get("unit")
            else m.Argument(slot, self._given(scope, line, value, row.slots[slot]))
            for slot, value in written.filled
        ]
        note_phrase(scope, line, written, arguments)
        phrase = m.Phrase(row, (*self._with_own_border(row, arguments), *extra), written.text, at)
        page = scope.home.page.id if scope.home.page else ""
        if isinstance(row, Effect | StandingRule) and (kinds := row.opens_ways(phrase)) and all(kinds):
            self.draft.crossings.append(Crossing(page, *kinds))
        self.draft.prefers |= row is v.standing_rules.PREFER
        if row in v.effects.BORDER_CHANGES:
            self.draft.shifting.add(page)
        return phrase

    def _with_own_border(self, row: Row, arguments: list[m.Argument]) -> Iterator[m.Argument]:
        """The story knows only the rules' kinds of border, so one of the book's own goes beside the kind it is like."""
        for argument in arguments:
            if row.slots[argument.name] == "border" and argument.value in self.naming.likes:
                yield m.Argument(argument.name, self.naming.like(str(argument.value)))
                yield m.Argument("own", argument.value)
            else:
                yield argument

    def _given(self, scope: Scope, line: int, written: Any, kind: str) -> m.Given:
        if isinstance(written, s.Several):
            return m.Listed(tuple(self._given(scope, line, item, kind[:-1]) for item in written.items))
        if kind in ("value", "number"):
            return Expressions(scope, line).value(written)
        if kind == "condition":
            return Expressions(scope, line).condition(written)
        if isinstance(written, s.Phrase):
            return self.phrase(scope, line, written)
        word: s.Word = written
        if kind[0] == "=":
            return True
        if kind in ("label", "text") or "|" in kind:
            return word.text
        return fold(word.text) if kind == "word" else self.naming.resolve(scope, line, word, kind)

    @property
    def builtins(self) -> Mapping[str, m.Variable]:
        return self.draft.builtins

    @property
    def tags(self) -> Collection[str]:
        return self.naming.tags

    def resolve(self, scope: Scope, line: int, word: s.Word, kind: str) -> str:
        return self.naming.resolve(scope, line, word, kind)

    def condition(self, scope: Scope, line: int, written: s.Phrase) -> m.Condition:
        phrase = self.phrase(scope, line, written)
        if isinstance(phrase.row, Query):
            return phrase.row.lower(phrase)
        help = f"Compare it, as in `{written.text} >= 2`."
        scope.mismatch(line, written.span, "this is a number, not a condition", help)
        return phrase

    def value(self, scope: Scope, line: int, written: s.Phrase) -> m.Value:
        phrase = self.phrase(scope, line, written)
        if isinstance(phrase.row, Quantity):
            return phrase.row.lower(phrase, self.draft.builtins)
        scope.mismatch(line, written.span, "this is a condition, not a number")
        return phrase

    def statement(self, body: Body, node: s.Node, written: s.Phrase) -> m.Statement | None:
        scope, at = body.scope, body.scope.place(node.line, node.span)
        row = ROWS[written.row]
        if row.opens == "card":
            return self._encounter(body, node, written)
        phrase = self.phrase(scope, node.line, written)
        if row.opens == "test":
            arms = {outcome.passed: body.arm(child) for child, outcome in having(node.children, s.Outcome)}
            if not node.children:
                scope.symbols.diagnostics.append(
                    SYNTAX.at(at, "this `test` has no arms", help="Indent `pass` or `fail` under it.")
                )
            difficulty, (by,) = phrase.get("difficulty"), phrase.phrases("by")
            assert isinstance(difficulty, m.Value)
            opposed = phrase.get("opposed") is not None
            return m.Test(
                body.keys[node.line, node.span],
                phrase.name("attribute"),
                difficulty,
                opposed,
                arms.get(True),
                arms.get(False),
                at,
                by,
            )
        if row.opens == "block":
            body.scope = scope._replace(picked=(*scope.picked, phrase.name("name")))
            arm, body.scope = body.arm(node), scope
            return m.Each(phrase, not all(map(self._only_worded, tree.statements(arm.body))), arm, at)
        if effect_row(phrase).only_before and not scope.before:
            scope.mismatch(node.line, node.span, f"only an `on before` trigger can `{row.name}`")
        return m.Do(phrase, at)

    def _only_worded(self, statement: m.Statement) -> bool:
        if isinstance(statement, m.Do):
            return not self.changes_the_story(statement.effect)
        return isinstance(statement, _NOTHING_TO_ASK) or (isinstance(statement, m.Each) and not statement.asks)

    def changes_the_story(self, effect: m.Phrase) -> bool:
        """A counter is taken to be the story's unless the rules give it to the table."""
        if effect.row.owner == "story":
            return True
        thing, draft = effect.name("thing"), self.draft
        if effect.row in (v.effects.PLACE, v.effects.REMOVE):
            return (effect.name("token") or effect.name("what")) in STORY_TOKENS
        return thing not in draft.table_keeps and any(variable.id == thing for variable in draft.variables)

    def _encounter(self, body: Body, node: s.Node, written: s.Phrase) -> m.Do:
        scope = body.scope._replace(in_entry=False, before=False)
        features, triggers = self.members(
            scope, node.children, "encounter", f"{body.owner}/{fold(written.text)}", "page"
        )
        self.refuse_others(scope, node.children, "an encounter", (s.Allow,))
        rules = [m.Argument("rules", m.Listed(tuple(feature.phrase for feature in features)))] if features else []
        effect = m.Do(self.phrase(body.scope, node.line, written, *rules), scope.place(node.line, node.span))
        if triggers:
            self.draft.encounter_triggers[effect] = triggers
        return effect

    def members(
        self, scope: Scope, nodes: Sequence[s.Node], holder: str, owner: str, fires_as: str = ""
    ) -> tuple[list[m.Feature], list[m.Trigger]]:
        """The properties, standing rules and triggers under a card, a page or a header."""
        features: list[m.Feature] = []
        triggers: list[m.Trigger] = []
        for node, written in having(nodes, s.Phrase):
            row = ROWS[written.row]
            if row.kind == "trigger":
                triggers.append(self._trigger(scope, node, written, owner, fires_as or holder))
            elif holder not in row.on or (fires_as and row in _OF_ENCOUNTER_CARDS):
                homes = listing([a(home) for home in (*["trigger"] * (row is v.properties.SAYS), *row.on)], "or")
                scope.mismatch(
                    node.line,
                    node.span,
                    f"{a(holder)} has no `{written.text.split()[0]}`",
                    f"It belongs under {homes}.",
                )
            elif not row.many and (first := next((f for f in features if f.phrase.row is row), None)):
                scope.symbols.duplicate(
                    f"this {holder} already says this",
                    scope.place(node.line, node.span),
                    first.phrase.at,
                    "Keep one of the two.",
                )
            elif row.opens != "map":
                features.append(self._feature(scope, node, written, owner))
        return features, triggers

    def _feature(self, scope: Scope, node: s.Node, written: s.Phrase, owner: str) -> m.Feature:
        row, phrase = ROWS[written.row], self.phrase(scope, node.line, written)
        if row.opens == "block":
            return m.Feature(phrase, Body(scope, f"{owner}/{row.name}", node.children).block(node.children))
        holder, children = "standing rule" if row.kind == "rule" else row.name, node.children
        if row.kind == "rule":
            children = tuple(_under_a_rule(scope, children))
        features, triggers = self.members(scope, children, holder, f"{owner}/{fold(written.text)}")
        self.refuse_others(scope, children, f"`{row.name}`", (s.Allow, s.Paragraph))
        for said in [each for each in features if each.phrase.row is v.properties.SAYS]:
            phrase = replace(phrase, arguments=(*phrase.arguments, *said.phrase.arguments))
            features.remove(said)
        return m.Feature(phrase, self.prose(scope, children), tuple(features), tuple(triggers))

    def prose(self, scope: Scope, nodes: Sequence[s.Node]) -> m.Block:
        return Body(scope, "", ()).block([node for node in nodes if isinstance(node.head, s.Paragraph)])

    def refuse_others(self, scope: Scope, nodes: Sequence[s.Node], holder: str, allowed: tuple[type, ...]) -> None:
        for node in nodes:
            if not isinstance(node.head, (s.Phrase, s.Broken, *allowed)):
                scope.symbols.diagnostics.append(
                    SYNTAX.at(
                        scope.place(node.line, node.span), f"this can't stand directly under {holder}", help=LOOK_UP
                    )
                )

    def _trigger(self, scope: Scope, node: s.Node, written: s.Phrase, owner: str, holder: str) -> m.Trigger:
        event: s.Phrase = written.get("event")
        row, scope = ROWS[event.row], scope._replace(before=written.get("before") is not None)
        header = self.phrase(scope, node.line, written)
        assert isinstance(row, Event)
        if self.draft.game.has(row) and row in v.events.OF_THE_FRAME and holder not in ("book", "pack", "mission"):
            if row is not v.events.MISSION_END:
                scope.mismatch(node.line, event.span, f"`on {row.name}` belongs under the header or a mission")
            elif holder in _GONE_WITH_THE_PAGE:
                message = f"`on {row.name}` belongs under the header, a mission or a card that the party keeps"
                scope.mismatch(node.line, event.span, message)
        if scope.before and not row.can_be_preceded:
            scope.mismatch(node.line, event.span, f"nothing can run `before` `{row.name}`", _INSTEAD.get(row, ""))
        per: m.Lifetime | None = None
        if header.get("once"):
            per = _LIFETIMES[header.name("per") or "game"]
            scope.check_lifetime(node.line, node.span, per)
            if header.get("repeat"):
                scope.mismatch(node.line, node.span, "a trigger can't both `repeat` and fire `once`")
        elif not header.get("repeat") and holder == "page" and row.usually != "repeat":
            per = "visit" if row.usually == "visit" else self.draft.game.page_triggers_last
        key = f"{owner}/{fold(written.text.partition(' if ')[0])}"
        self._twins[key] += 1
        body = Body(scope, key + "'" * (self._twins[key] - 1), node.children).block(node.children)
        parts = lower_label(scope, node.line, event.get("label")) if row is v.events.ACTION else ()
        return m.Trigger(header, per, body, scope.place(node.line, node.span), parts)


def _under_a_rule(scope: Scope, nodes: Sequence[s.Node]) -> Iterator[s.Node]:
    for node in nodes:
        if isinstance(node.head, s.Broken) or (
            isinstance(node.head, s.Phrase) and node.head.row == v.properties.SAYS.id
        ):
            yield node
        elif not isinstance(node.head, s.Allow):
            message, help = "only `says` can be indented under a standing rule", "Line this up with the rule."
            scope.symbols.diagnostics.append(SYNTAX.at(scope.place(node.line, node.span), message, help=help))
