"""Works out which steps a writer's `says` stands for, and refuses one that would leave players short of something.

A *step* is what players can do unaided: an effect on the table, and whatever only chooses among such effects. The
sentence is read where the first step stood, and players then do them all. Everything else is told as before.
"""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from itertools import groupby
from typing import Any

from bookc.compiler.board.draft import Draft, is_story_card, named
from bookc.compiler.board.typecheck.phrases import Phrases
from bookc.compiler.lowering.symbols import DUPLICATE_NAME, TYPE_MISMATCH
from bookc.dsl.diagnostic import Diagnostic, label
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import bare

_READ_OUT = (m.Prose, m.Note, m.Picture, m.Cue, m.Riddle)
_MAY_COME_BETWEEN = (m.Prose, m.Note, m.Picture, m.Cue, m.Assert, m.Put, m.Store, m.If)
_SPLIT = "Put the table's steps together, or move some to a second trigger with the same header."


class _Refusal(Exception):
    def __init__(self, at: m.Place, message: str, help: str = _SPLIT) -> None:
        self.at, self.message, self.help = at, message, help


def fold_own_words(draft: Draft, phrases: Phrases) -> Iterator[Diagnostic]:
    """Fills `draft.in_own_words`. It must be settled by now which variables the table keeps."""
    triggers = [trigger for page in draft.pages for trigger in page.triggers] + [each for _, each in draft.triggers]
    triggers += [trigger for own in draft.encounter_triggers.values() for trigger in own]
    cards = {trigger: card for card in draft.cards.values() for trigger in tree.triggers_of(card)}
    blocks = [entry.body for entry in (*draft.shared, *(entry for page in draft.pages for entry in page.entries))]
    blocks += [trigger.body for trigger in triggers]
    blocks += [block for card in draft.cards.values() for block in tree.blocks_of(card)]
    statements = [statement for block in blocks for statement in tree.statements(block)]
    misplaced = dict.fromkeys(_says_in(statements))
    for trigger in (*triggers, *cards) if misplaced else ():
        sentences = _says_in(trigger.body)
        for said in sentences:
            del misplaced[said]
        for again in sentences[1:]:
            related = (label(sentences[0].at, "the other is here"),)
            yield DUPLICATE_NAME.at(
                again.at, "this trigger has a `says` already", related=related, help="Join the two."
            )
        if len(sentences) == 1:
            on_a_card = trigger in cards and not is_story_card(cards[trigger])
            try:
                draft.in_own_words[trigger] = _Folding(draft, phrases, trigger, sentences[0], on_a_card).body()
            except _Refusal as refusal:
                related = (label(sentences[0].at, "this stands for all that the trigger does at the table"),)
                yield TYPE_MISMATCH.at(refusal.at, refusal.message, related=related, help=refusal.help)
    for said in misplaced:
        help = "Move it there. Anywhere else, write prose or a `note`."
        yield TYPE_MISMATCH.at(said.at, "a `says` belongs directly under a trigger's `on` line", help=help)
    yield from _rules(draft, statements)


def _says_in(block: m.Block | list[m.Statement]) -> list[m.Do]:
    return [each for each in block if isinstance(each, m.Do) and each.effect.row is v.effects.SAYS]


def _rules(draft: Draft, statements: list[m.Statement]) -> Iterator[Diagnostic]:
    features = [feature for card in draft.cards.values() for feature in _features(card)]
    rules = [*draft.features, *(rule for page in draft.pages for rule in page.features)]
    rules += [feature.phrase for feature in features]
    rules += [rule for each in statements if isinstance(each, m.Do) for rule in each.effect.phrases("rules")]
    for rule in (rule for rule in rules if rule.get("says")):
        if _is_out_of_sight(draft, rule):
            yield _hidden(rule.at)
    for action in (each for each in features if each.phrase.row is v.properties.ACTION and each.phrase.get("says")):
        yield from _under_an_action(draft, action)


def _features(holder: m.Card | m.Feature) -> Iterator[m.Feature]:
    for feature in holder.features:
        yield feature
        yield from _features(feature)


def _under_an_action(draft: Draft, action: m.Feature) -> Iterator[Diagnostic]:
    """Its sentence is printed in place of its whole block."""
    for node in _nodes((action.features, action.triggers)):
        if isinstance(node, _READ_OUT) or (isinstance(node, m.Phrase) and node.get("says")):
            message = "the action's `says` stands for all that is under it, so this would never be printed"
            yield TYPE_MISMATCH.at(node.at, message, help="Put these words in that `says`, or remove it.")
    if _is_out_of_sight(draft, (action.features, action.triggers)):
        yield _hidden(action.phrase.at)


def _hidden(at: m.Place) -> Diagnostic:
    message = "this depends on `prime`, `seen` or `first time`, which players couldn't look up from a `says`"
    return TYPE_MISMATCH.at(at, message, help="Remove the `says`, or test a flag of your own.")


def _is_out_of_sight(draft: Draft, root: object) -> bool:
    prime = draft.builtins.get("prime")
    return any(isinstance(node, m.Seen | m.FirstTime) for node in _nodes(root)) or (
        prime is not None and prime.id in _variables(root)
    )


def _nodes(root: object) -> Iterator[Any]:
    """It and all that it holds. A row is a dataclass, but no part of the book."""
    if type(root) is tuple:
        for each in root:
            yield from _nodes(each)
    elif is_dataclass(root):
        yield root
        yield from _nodes(tuple(getattr(root, field.name) for field in fields(root) if field.name != "row"))


def _variables(root: object) -> set[str]:
    return {node.variable for node in _nodes(root) if hasattr(node, "variable")}


class _Folding:
    def __init__(self, draft: Draft, phrases: Phrases, trigger: m.Trigger, said: m.Do, on_a_card: bool) -> None:
        self._draft, self._phrases, self._said, self._on_a_card = draft, phrases, said, on_a_card
        self._written = trigger.body
        self._block = tuple(each for each in trigger.body if each is not said)
        self._idle_stops = set[m.Statement]()
        """Those that skip nothing but steps, and so are steps themselves."""
        for statement in reversed(list(tree.statements(self._block))):
            if isinstance(statement, m.Stop):
                self._idle_stops.add(statement)
            elif not self._is_the_tables(statement):
                break

    def body(self) -> m.Block:
        """With no steps to stand for, the sentence is read where it was written."""
        return self._folded(self._block) if any(map(self._holds_steps, self._block)) else self._written

    def _folded(self, block: m.Block) -> m.Block:
        holding = [index for index, statement in enumerate(block) if self._holds_steps(statement)]
        if not holding:
            return block
        before, span, after = block[: holding[0]], block[holding[0] : holding[-1] + 1], block[holding[-1] + 1 :]
        if len(span) == 1 and not self._is_a_step(span[0]):
            return (*before, self._in_each_arm(span[0]), *after)
        folded: list[m.Statement] = []
        for index, statement in enumerate(span):
            if not self._is_a_step(statement):
                self._check_between(statement, tuple(filter(self._is_a_step, span[index:])))
        for are_steps, alike in groupby(span, self._is_a_step):
            # The sentence is read once, so a later run of steps has none.
            effect, run = replace(self._said.effect, arguments=()) if folded else self._said.effect, tuple(alike)
            folded += [m.Do(effect, self._said.at, run)] if are_steps else run
        return (*before, *folded, *after)

    def _in_each_arm(self, statement: m.Statement) -> m.Statement:
        """The story follows this one itself, and at most one of its arms is taken."""
        if isinstance(statement, m.Each) and statement.over.row is v.effects.EACH:
            message = "this `each` holds more than steps at the table, so the `says` would be read again for each one"
            raise _Refusal(statement.at, message, "Write one `each` for the table's steps, and another for the rest.")
        return tree.with_bodies(statement, self._folded)

    def _check_between(self, statement: m.Statement, later_steps: m.Block) -> None:
        """Players will have done the later steps already, so it must make no difference to them, nor they to it."""
        if self._holds_steps(statement):
            message = "this block mixes steps at the table with more, so one `says` can't cover both it and the others"
            raise _Refusal(statement.at, message)
        is_plain = all(isinstance(each, _MAY_COME_BETWEEN) for each in tree.statements((statement,)))
        asks = any(isinstance(node, m.Phrase) for node in _nodes(statement))
        if not is_plain or asks or not _variables(statement).isdisjoint(self._draft.table_keeps):
            raise _Refusal(statement.at, "this comes between steps that the `says` has players do all at once")
        changed = {each.variable for each in tree.statements((statement,)) if isinstance(each, m.Put | m.Store)}
        if stale := changed & _variables(later_steps):
            message = f"this changes `{bare(min(stale))}` after the `says` is read, but a later step depends on it"
            raise _Refusal(statement.at, message, "Move it above the first of the table's steps.")

    def _holds_steps(self, statement: m.Statement) -> bool:
        """A `stop` among the story's own statements doesn't count."""
        inside = (each for each in tree.statements((statement,)) if not isinstance(each, m.Stop))
        return self._is_a_step(statement) or any(not tree.arms(each) and self._is_a_step(each) for each in inside)

    def _is_a_step(self, statement: m.Statement) -> bool:
        inside = list(tree.statements((statement,)))
        if not all(each in self._idle_stops or self._is_the_tables(each) for each in inside):
            return False
        is_asked = any(tree.arms(each) and (not isinstance(each, m.Each) or each.asks) for each in inside)
        return not (is_asked and any(map(self._opens_a_space, inside))) and not _is_out_of_sight(self._draft, statement)

    def _is_the_tables(self, statement: m.Statement) -> bool:
        """Leaving aside its arms."""
        match statement:
            case m.Do():
                is_heard = statement.effect.row is v.effects.CANCEL or self._phrases.changes_the_story(statement.effect)
                return self._on_a_card or not is_heard
            case m.Put() | m.Store():
                return statement.variable in self._draft.table_keeps
            case m.Choose():
                return self._on_a_card or not any(
                    option.once or (option.cost and option.cost.variable not in self._draft.table_keeps)
                    for option in statement.options
                )
        return isinstance(statement, m.Each | m.If | m.Test | m.Roll)

    def _opens_a_space(self, statement: m.Statement) -> bool:
        """The proof must know whether the party was put on a named space, so the story follows the way to that."""
        if self._on_a_card or not isinstance(statement, m.Do) or statement.effect.row is not v.effects.MOVE:
            return False
        is_named = any(page.space(named(statement.effect.get("to"))) for page in self._draft.pages)
        return is_named and self._draft.may_move_the_party(statement.effect)
