"""Lowers the body of an entry or an action."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from bookc.compiler.lowering import keys
from bookc.compiler.lowering.expressions import AS_COUNTER, AS_FLAG, AS_ITEM, Expressions
from bookc.compiler.lowering.labels import lower_label, refuse_values
from bookc.compiler.lowering.mentions import Symbol
from bookc.compiler.lowering.rolls import dice_of, roll_for_counter, roll_for_state, totals_of, written_dice
from bookc.compiler.lowering.secrets import changes_a_secret, refuse_cost, refuse_difficulty
from bookc.compiler.lowering.symbols import ATTRIBUTES, Scope
from bookc.dsl import syntax as s
from bookc.dsl.mistake import SYNTAX
from bookc.dsl.wording import names
from bookc.runtime import limits
from bookc.runtime.model import book as m
from bookc.runtime.text import bare, fold, quoted, squeeze

_Head = TypeVar("_Head")

_DECLARATIONS = {"book", "page", "entry", "on", "walkthrough"}


def having(nodes: Iterable[s.Node], kind: type[_Head]) -> list[tuple[s.Node, _Head]]:
    return [(node, node.head) for node in nodes if isinstance(node.head, kind)]


def check_labels(scope: Scope, labels: Iterable[tuple[int, s.Word]], what: str, typed: bool = False) -> None:
    """Players pick by label, so none may be blank or the same as another."""
    first: dict[str, m.Place] = {}
    for line, word in labels:
        key, at = squeeze(word.text) if typed else fold(word.text), scope.place(line, word.span)
        if not key:
            scope.symbols.diagnostics.append(SYNTAX.at(at, "there is nothing between these quotes"))
        elif first.setdefault(key, at) is not at:
            scope.symbols.duplicate(f"{what} {quoted(word.text)}", at, first[key], "Reword or remove one of the two.")


class Body:
    """The lowering of one entry or action, whose id is `owner`."""

    def __init__(self, scope: Scope, owner: str, nodes: tuple[s.Node, ...]) -> None:
        self.scope, self.owner = scope, owner
        self.keys = keys.keys_in(owner, nodes)

    def block(self, nodes: Sequence[s.Node]) -> m.Block:
        statements: list[m.Statement] = []
        for index, node in enumerate(nodes):
            kind = type(node.head)
            if kind is s.If:
                statements.append(self._if(nodes, index))
            elif kind is s.Else:
                if not _follows_if(nodes, index):
                    self._salvage(node)
            elif statement := self._statement(node):
                statements.append(statement)
        return tuple(statements)

    def offer(self, node: s.Node, head: s.Option | s.Action, key: str) -> m.Offer:
        written_cost, frequency, condition = head.modifiers
        if frequency is None:
            frequency = "game" if isinstance(head, s.Action) else "repeat"
        if frequency != "repeat":
            self.scope.check_lifetime(node.line, node.span, frequency)
        cost = None
        if written_cost:
            counter = self.scope.variable(node.line, written_cost.counter, AS_COUNTER)
            if isinstance(counter, m.Counter):
                cost = m.Cost(written_cost.amount.value, counter.id)
                refuse_cost(self.scope, node.line, written_cost.counter.span, counter)
            else:
                help = "Only a counter can be a cost. For anything else, test it with `if` and change it in the block."
                Expressions(self.scope, node.line).wrong_kind(
                    written_cost.counter.span, counter, "so it can't be paid", help
                )
        return m.Offer(
            head.label.text,
            cost,
            None if frequency == "repeat" else m.Once(key, frequency),
            condition and Expressions(self.scope, node.line).condition(condition),
            self.block(node.children),
            self._at(node),
            None,
            False,
            lower_label(self.scope, node.line, head.label),
        )

    def _at(self, node: s.Node) -> m.Place:
        return s.new(m.Place, (self.scope.file, node.line, *node.span))

    def _statement(self, node: s.Node) -> m.Statement | None:
        head, at = node.head, self._at(node)
        if type(head) is s.Link:
            return self._link(node.line, head, at)
        if type(head) is s.Paragraph:
            return m.Prose(self._parts(head.parts), at)
        if type(head) is s.Set and head.at_random:
            return self._set_at_random(node, head, at)
        if type(head) is s.Set and (dice := written_dice(head.value)) and self._means_dice(head, dice):
            return self._set_to_dice(node, head, dice, at)
        if isinstance(head, (s.Set, s.Clear, s.Adjust, s.Transfer)):
            return self._assignment(node.line, head, at)
        match head:
            case s.Choose() | s.Test() | s.Roll() | s.Riddle():
                for child in node.children:
                    if isinstance(child.head, s.Broken):
                        self._salvage(child)
                return self._question(node, head, self.keys[node.line, node.span], at)
            case s.End():
                return m.End(
                    head.result,
                    head.title and head.title.text,
                    at,
                    None,
                    lower_label(self.scope, node.line, head.title),
                )
            case s.Stop():
                return m.Stop(at)
            case s.Assert():
                return m.Assert(Expressions(self.scope, node.line).condition(head.condition), at)
            case s.Note():
                return m.Note(head.text.text, at, lower_label(self.scope, node.line, head.text))
            case s.Picture():
                parts = lower_label(self.scope, node.line, head.description)
                return m.Picture(head.path.text, head.description.text, at, parts)
            case s.Phrase():
                return self.scope.phrases.statement(self, node, head)
            case s.Cue():
                return m.Cue(head.name.text, at)
        self._salvage(node)
        return None

    def _salvage(self, node: s.Node) -> None:
        """Checks what stands under a line with a syntax error, for the sake of its own mistakes."""
        head = node.head
        if isinstance(head, s.Option):
            self.offer(node, head, "")
        elif not (isinstance(head, s.Broken) and head.keyword in _DECLARATIONS):
            if isinstance(head, s.Else) and head.condition:
                Expressions(self.scope, node.line).condition(head.condition)
            self.block(node.children)

    def _if(self, nodes: Sequence[s.Node], first: int) -> m.If:
        branches, otherwise = [], None
        for index in range(first, len(nodes)):
            node = nodes[index]
            head = node.head
            if isinstance(head, s.Allow):
                continue
            if not isinstance(head, (s.If, s.Else)) or (isinstance(head, s.If) and index > first):
                break
            if head.condition is None:
                otherwise = self.arm(node)
                break
            condition = Expressions(self.scope, node.line).condition(head.condition)
            branches.append(m.Branch(condition, self.block(node.children), self._at(node)))
        return m.If(tuple(branches), otherwise, self._at(nodes[first]))

    def arm(self, node: s.Node) -> m.Arm:
        return m.Arm(self.block(node.children), self._at(node))

    def _question(
        self, node: s.Node, head: s.Choose | s.Test | s.Roll | s.Riddle, key: str, at: m.Place
    ) -> m.Statement:
        scope, children = self.scope, node.children
        if isinstance(head, s.Test):
            arms = {outcome.passed: self.arm(child) for child, outcome in having(children, s.Outcome)}
            difficulty = Expressions(scope, node.line).value(head.difficulty)
            refuse_difficulty(scope, node.line, head.difficulty)
            attribute = self._attribute(node.line, head.attribute)
            return m.Test(key, attribute, difficulty, head.opposed, arms.get(True), arms.get(False), at)
        if isinstance(head, s.Roll):
            dice = dice_of(scope, node.line, head.dice)
            totals = [
                m.Totals(low, high, self.block(child.children), self._at(child))
                for child, low, high in totals_of(scope, node, dice)
            ]
            return m.Roll(key, *(dice or (1, 1)), tuple(totals), at, changes_a_secret(scope, node))
        otherwise = self._otherwise(children)
        if isinstance(head, s.Riddle):
            written = having(children, s.Answer)
            check_labels(
                scope,
                [(child.line, a.text) for child, a in written],
                "this riddle already has the answer",
                typed=True,
            )
            for child, answer in written:
                refuse_values(scope, child.line, answer.text, "a riddle's answer")
            answers = [m.Answer(a.text.text, self.block(child.children), self._at(child)) for child, a in written]
            return m.Riddle(
                key, head.prompt.text, tuple(answers), otherwise, at, lower_label(scope, node.line, head.prompt)
            )
        options = having(children, s.Option)
        check_labels(
            scope,
            [(child.line, option.label) for child, option in options],
            "this `choose` already has the option",
        )
        offers = [self.offer(child, option, self.keys.get((child.line, child.span), "")) for child, option in options]
        return m.Choose(key, tuple(offers), otherwise, at)

    def _otherwise(self, arms: Sequence[s.Node]) -> m.Arm | None:
        for node in arms:
            if type(node.head) is s.Otherwise:
                return self.arm(node)
        return None

    def _attribute(self, line: int, word: s.Word) -> str:
        self.scope.symbols.asked.add(ATTRIBUTES)
        listed = self.scope.symbols.attributes
        if self.scope.symbols.mentions is not None:
            is_the_games = self.scope.symbols.phrases and fold(word.text) in (listed or ())
            self.scope.note(line, word, Symbol("builtin" if is_the_games else "attribute", fold(word.text)))
        if listed is None:
            return word.text
        if fold(word.text) not in listed:
            help = f"The book's header lists {names(listed.values())}."
            self.scope.unknown(line, word, f"`{word.text}` isn't one of this book's attributes", listed.values(), help)
        return listed.get(fold(word.text), word.text)

    def _link(self, line: int, link: s.Link, at: m.Place) -> m.Link | None:
        scope, target = self.scope, link.target
        entry = scope.destination(line, target) if link.verb == "turn" else scope.entry(line, target, link.verb)
        if entry is None:
            return None
        if link.verb == "turn":
            return m.Link("turn", entry, at)
        page, home = entry.rpartition(".")[0], scope.home.page.id if scope.home.page else ""
        if page == home or (link.verb == "read" and not page):
            return m.Link(link.verb, entry, at)
        if page:
            message = f"`{entry}` is on {'another' if home else 'a'} page, where `{link.verb}` can't reach from here"
            scope.mismatch(line, target.span, message, f"Write `turn to {entry}`.")
        else:
            scope.mismatch(
                line,
                target.span,
                f"`{entry}` is a shared entry, and `goto` stays on this page",
                f"Write `read {entry}`.",
            )
        return None

    def _means_dice(self, head: s.Set, dice: s.Word) -> bool:
        """A variable or a state's value that the book calls `d6` beats the dice."""
        target, namesake = (self.scope.visible(word.text) for word in (head.name, dice))
        return namesake is None and not (isinstance(target, m.State) and dice.text in map(fold, target.values))

    def _set_to_dice(self, node: s.Node, head: s.Set, word: s.Word, at: m.Place) -> m.Roll | None:
        variable, dice = self.scope.variable(node.line, head.name, AS_COUNTER), dice_of(self.scope, node.line, word)
        if isinstance(variable, m.Counter):
            return dice and roll_for_counter(self.keys[node.line, node.span], variable, *dice, at)
        self._refuse_chance(node.line, head, variable, "so it can't be set to dice")
        return None

    def _set_at_random(self, node: s.Node, head: s.Set, at: m.Place) -> m.Roll | None:
        variable = self.scope.variable(node.line, head.name, "state {}: ...")
        if not isinstance(variable, m.State):
            self._refuse_chance(node.line, head, variable, "and only a state is set `at random`")
        elif len(variable.values) > limits.SIDES:
            message = f"`{head.name.text}` has more values than a die's limit of {limits.SIDES:,} sides"
            self.scope.mismatch(node.line, head.name.span, message)
        else:
            return roll_for_state(self.keys[node.line, node.span], variable, at)
        return None

    def _refuse_chance(self, line: int, head: s.Set, variable: m.Variable | None, why: str) -> None:
        way = "to 1d6" if isinstance(variable, m.Counter) else "at random" if isinstance(variable, m.State) else ""
        help = f"Write `set {head.name.text} {way}`." if way else "Change it in one arm of a `roll`."
        Expressions(self.scope, line).wrong_kind(head.name.span, variable, why, help)

    def _assignment(self, line: int, head: s.Set | s.Clear | s.Adjust | s.Transfer, at: m.Place) -> m.Statement | None:
        expressions = Expressions(self.scope, line)
        value = head.value if isinstance(head, s.Set) else head.amount if isinstance(head, s.Adjust) else None
        numeric = isinstance(head, s.Adjust) or (value is not None and not isinstance(value, s.Reference))
        declaration = (
            AS_ITEM
            if isinstance(head, s.Transfer)
            else AS_COUNTER
            if numeric
            else AS_FLAG
            if value is None
            else "state {}: ..."
        )
        variable = self.scope.variable(line, head.name, declaration)
        match head, variable:
            case s.Set() | s.Clear(), m.Flag() if value is None:
                return m.Put(variable.id, isinstance(head, s.Set), at)
            case s.Set(), m.State() if value is not None:
                return m.Put(variable.id, expressions.state_value(variable, value), at)
            case s.Set(), m.Counter() if value is not None:
                return m.Store("set", variable.id, expressions.value(value), at)
            case s.Adjust(verb=verb), m.Counter():
                return m.Store(verb, variable.id, m.Number(1) if value is None else expressions.value(value), at)
            case s.Transfer(verb=transfer), m.Item():
                return m.Put(variable.id, transfer == "gain", at)
        if variable is not None:
            expressions.wrong_kind(head.name.span, variable, f"so {_misuse(head, variable)}", _how_to_change(variable))
        if numeric and value is not None:
            expressions.value(value)
        else:
            expressions.skip(value)
        return None

    def _parts(self, parts: tuple[s.Part, ...]) -> tuple[m.Part, ...]:
        return tuple([part if isinstance(part, str) else self._part(part) for part in parts])

    def _part(self, part: s.Shown | s.Conditional | s.Styled) -> m.Part:
        if isinstance(part, s.Styled):
            return m.Styled(part.style, self._parts(part.parts))
        if isinstance(part, s.Conditional):
            condition = Expressions(self.scope, part.then.line).condition(part.condition)
            return m.Either(
                condition, self._alternative(part.then), part.otherwise and self._alternative(part.otherwise)
            )
        variable = self.scope.referenced_variable(part.line, part.variable, AS_COUNTER)
        if isinstance(variable, m.Flag):
            help = f"Write `{{if {bare(variable.id)}: one thing | another}}`."
            Expressions(self.scope, part.line).wrong_kind(
                part.variable.span, variable, "so it has no text to show", help
            )
        return m.Show(variable.id) if variable else ""

    def _alternative(self, arm: s.Alternative) -> m.Alternative:
        return m.Alternative(self._parts(arm.parts), self.scope.place(arm.line, arm.span))


def _follows_if(nodes: Sequence[s.Node], index: int) -> bool:
    """Whether this `else` was lowered with an `if` above it."""
    for above in range(index - 1, -1, -1):
        head = nodes[above].head
        if isinstance(head, s.Else):
            return head.condition is not None
        if not isinstance(head, s.Allow):
            return isinstance(head, s.If)
    return False


def _misuse(head: s.Set | s.Clear | s.Adjust | s.Transfer, variable: m.Variable) -> str:
    if isinstance(head, s.Set) and not isinstance(variable, m.Item):
        return "`set` must say what to" if head.value is None else "it takes no value"
    verb = "set" if isinstance(head, s.Set) else "clear" if isinstance(head, s.Clear) else head.verb
    return f"you can't `{verb}` it"


def _how_to_change(variable: m.Variable) -> str:
    name = bare(variable.id)
    if isinstance(variable, m.Counter):
        return f"Write `raise {name}`, `lower {name}` or `set {name} to {variable.low}`."
    if isinstance(variable, m.State):
        return f"Write `set {name} to {variable.values[-1]}`, or another of its values."
    return (
        f"Write `gain {name}` or `lose {name}`."
        if isinstance(variable, m.Item)
        else f"Write `set {name}` or `clear {name}`."
    )
