"""Every kind of question as ink choices, each tagged with its kind."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bookc.export.ink.context import Knot, indented
from bookc.export.ink.escaping import comment, escaped, string, tag
from bookc.export.ink.losses import SPACING
from bookc.export.ink.phrases import worded
from bookc.export.ink.retests import without_retest
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.model import titles
from bookc.runtime.model.memory import Memory
from bookc.runtime.story.questions import table_answers

if TYPE_CHECKING:
    from bookc.export.ink.statements import Weave


def _choice(depth: int, pieces: Sequence[str], kind: str, *tags: str, label: str = "", test: str = "") -> str:
    inside = " ".join([escaped(pieces, in_choice=True), tag("question", kind), *tags])
    return f"{'+ ' * depth}{f'({label}) ' if label else ''}{f'{{{test}}} ' if test else ''}[{inside}]"


def _gather(depth: int, label: str = "") -> str:
    return "- " * depth + f"({label})" if label else ("- " * depth).rstrip()


def _body(arm: m.Arm | None) -> m.Block:
    return arm.body if arm else ()


class Questions:
    def __init__(self, weave: Weave) -> None:
        self._weave, self._context = weave, weave.context

    def asked(self, statement: m.Choose | m.Test | m.Roll | m.Riddle | m.Ask | m.Each, depth: int) -> list[str]:
        match statement:
            case m.Ask():
                return self._ask(statement)
            case m.Choose():
                lines = self._choose(statement, depth)
            case m.Test():
                lines = self._test(statement, depth)
            case m.Roll():
                lines = self._secret_roll(statement, depth) if statement.secret else self._roll(statement, depth)
            case m.Riddle():
                lines = self._riddle(statement, depth)
            case m.Each():
                lines = self._each(statement, depth)
        return [*lines, _gather(depth)]

    def table(self, page: m.Page) -> list[str]:
        context, weave, lines = self._context, self._weave, list[str]()
        for action in page.actions:
            weave.topic, weave.may_hold_guesses = action.label, True
            words, tags = [action.label], self._price(action)
            if event := action.event:
                words = self._words(event, action.at, in_choice=True)
            if action.parts:
                # Its words begin with its label.
                words = [*context.label(action.label, action.parts), words[0].removeprefix(action.label), *words[1:]]
            if action.reports:
                tags.append(tag("event", action.label))
            elif action.parts or "".join(words) != action.label:
                tags.append(tag("action", action.label))
            if action.last_resort:
                tags.append(tag("last resort"))
            self._check_ends(action)
            head = _choice(1, words, "action", *tags, test=self._offered(action))
            body = self._taking(action) + weave.forget_guesses()
            body += weave.block(without_retest(action, context), 2, ends_action=True)
            lines += [head if action.at.made else f"{head} {context.origin(action.at)}", *indented(body)]
        context.needs.add("dead_end")
        return [*lines, "+ -> dead_end", "- ->->"] if lines else ["-> dead_end"]

    def _words(self, phrase: m.Phrase, at: m.Place, in_choice: bool = False) -> list[str]:
        context = self._context
        return worded(lambda memory: wording.word(phrase, context.book, memory), context.expressions, at, in_choice)

    def _label(self, text: str, kind: str) -> str:
        return self._context.names.fresh(text.lower(), kind, self._weave.knot)

    def _check_ends(self, offer: m.Offer) -> None:
        """A choice keeps the spaces inside it, unlike a line."""
        if offer.label != offer.label.strip(" \t"):
            self._context.losses.add(SPACING, offer.at)

    def _price(self, offer: m.Offer) -> list[str]:
        cost = offer.cost
        return [tag("cost", f"{cost.amount} {self._context.variables[cost.variable]}")] if cost else []

    def _offered(self, offer: m.Offer) -> str:
        context, tests = self._context, []
        if offer.once:
            tests.append(f"not {context.variables.spent(offer.once)}")
        if offer.cost:
            counter = context.book.variable_by_id[offer.cost.variable]
            assert isinstance(counter, m.Counter)
            tests.append(f"{context.variables[counter.id]} >= {counter.low + offer.cost.amount}")
        if offer.condition:
            write = context.expressions.operand if tests else context.expressions.condition
            tests.append(write(offer.condition, self._weave.first_time))
        return " and ".join(test for test in tests if test != "true")

    def _taking(self, offer: m.Offer) -> list[str]:
        variables = self._context.variables
        paying = [f"~ {variables[offer.cost.variable]} -= {offer.cost.amount}"] if offer.cost else []
        return paying + ([f"~ {variables.spent(offer.once)} = true"] if offer.once else [])

    def _choose(self, choose: m.Choose, depth: int) -> list[str]:
        options, is_draw = choose.options, choose.kind == "draw"
        *arms, otherwise = self._weave.arms([*(option.body for option in options), _body(choose.otherwise)], depth + 1)
        tests = [self._offered(option) for option in options]
        labels = [self._label(f"draw {option.label}", "draw") if is_draw else "" for option in options]
        lines = []
        if is_draw:
            self._context.needs.add("draw")
            lines = [
                "~ candidates = 0",
                *(f"~ consider({test or 'true'}, -> {label})" for test, label in zip(tests, labels, strict=True)),
                "{candidates > 0 and not draws_by_hand: -> chosen_by_chance}",
            ]
        for option, test, label, arm in zip(options, tests, labels, arms, strict=True):
            self._check_ends(option)
            words, tags = self._context.label(option.label, option.parts), self._price(option)
            tags += [tag("option", option.label)] if option.parts else []
            lines.append(_choice(depth, words, choose.kind, *tags, label=label, test=test))
            lines += indented(self._taking(option) + arm)
        if choose.otherwise:
            lines += [f"{'+ ' * depth}->", *indented(otherwise)]
        elif all(tests):
            self._context.needs.add("dead_end")
            lines.append(f"{'+ ' * depth}-> dead_end")
        return lines

    def _test(self, test: m.Test, depth: int) -> list[str]:
        book = self._context.book

        def prompt(memory: Memory) -> str:
            by = f", by {wording.word(test.by, book, memory)}" if test.by else ""
            return f"Test {'opposed ' * test.opposed}{test.attribute} {memory.number(test.difficulty)}{by}"

        passed, failed = self._weave.arms([_body(test.passed), _body(test.failed)], depth + 1)
        return [
            *self._context.say(worded(prompt, self._context.expressions, test.at), test.at, "prompt"),
            _choice(depth, ["Pass"], "test"),
            *indented(passed),
            _choice(depth, ["Fail"], "test"),
            *indented(failed),
        ]

    def _roll(self, roll: m.Roll, depth: int) -> list[str]:
        """Players let ink roll, or roll for themselves and pick the arm."""
        self._context.needs.add("roll")
        dice, arms = f"{roll.dice}d{roll.sides}", sorted(roll.arms, key=lambda arm: arm.low)
        labels = [self._label(f"rolled {arm.low}", "rolled") for arm in arms]
        rolling = [
            f"~ rolled = roll_dice({roll.dice}, {roll.sides})",
            "You rolled {rolled}. # rolled: {rolled}",
            *(f"{{rolled <= {arm.high}: -> {label}}}" for arm, label in zip(arms[:-1], labels, strict=False)),
            f"-> {labels[-1]}",
        ]
        lines = [
            f"Roll {dice} # prompt",
            _choice(depth, ["Roll for me"], "roll", tag("dice", dice)),
            *indented(rolling),
        ]
        return lines + self._totals(arms, labels, "roll", depth)

    def _secret_roll(self, roll: m.Roll, depth: int) -> list[str]:
        """Like a draw, it is offered only to whoever has asked for `draws_by_hand`."""
        self._context.needs.update(("roll", "secret roll"))
        arms = sorted(roll.arms, key=lambda arm: arm.low)
        labels = [self._label(f"rolled {arm.low}", "rolled") for arm in arms]
        lines = [f"~ rolled = roll_dice({roll.dice}, {roll.sides})"]
        for arm, label in zip(arms, labels, strict=True):
            lines.append(f"{{rolled <= {arm.high} and not draws_by_hand: -> {label}}}")
        return [*lines, f"{roll.dice}d{roll.sides} # prompt", *self._totals(arms, labels, "draw", depth)]

    def _totals(self, arms: list[m.Totals], labels: list[str], kind: str, depth: int) -> list[str]:
        lines = []
        for arm, label, body in zip(arms, labels, self._weave.arms([arm.body for arm in arms], depth + 1), strict=True):
            totals = str(arm.low) if arm.low == arm.high else f"{arm.low} to {arm.high}"
            lines.append(_choice(depth, [totals], kind, tag("totals", f"{arm.low}..{arm.high}"), label=label))
            lines += indented(body)
        return lines

    def _riddle(self, riddle: m.Riddle, depth: int) -> list[str]:
        """The engine judges what was typed. Where nothing can be typed, players say what they guessed."""
        self._context.needs.add("riddle")
        bodies = [*(answer.body for answer in riddle.answers), _body(riddle.otherwise)]
        labels = [*(self._label(f"said {answer.text}", "said") for answer in riddle.answers)]
        labels.append(self._label("wrong answer", "wrong"))
        prompt = self._context.label(riddle.prompt, riddle.parts)
        lines = [*self._context.say(prompt, riddle.at, "prompt"), _choice(depth, ["Answer"], "riddle")]
        lines.append(_gather(depth))
        for answer, label in zip(riddle.answers, labels, strict=False):
            lines += [
                f"~ riddle_verdict = riddle_matches({string(answer.text)})",
                f"{{riddle_verdict > 0: -> {label}}}",
            ]
        lines += [f"{{riddle_verdict == 0: -> {labels[-1]}}}", "What was your answer? # prompt"]
        texts = [*(answer.text for answer in riddle.answers), "Something else"]
        for text, label, body in zip(texts, labels, self._weave.arms(bodies, depth + 1), strict=True):
            lines += [_choice(depth, [text], "guess", label=label), *indented(body)]
        return lines

    def _each(self, each: m.Each, depth: int) -> list[str]:
        weave, repeats = self._weave, each.over.row is v.effects.EACH
        label = self._label(each.key, "another") if repeats else ""
        prompt = [*self._words(each.over, each.at), f" Is there {'another' if repeats else 'one'}?"]
        weave.may_hold_guesses = True
        body = weave.forget_guesses() + weave.block(each.arm.body, depth + 1) + [f"-> {label}"] * repeats
        weave.may_hold_guesses = True
        return [
            *[_gather(depth, label)] * repeats,
            *self._context.say(prompt, each.at, "prompt"),
            _choice(depth, ["No"], "table"),
            _choice(depth, ["Yes"], "table"),
            *indented(body),
        ]

    def _ask(self, ask: m.Ask) -> list[str]:
        context = self._context
        key = ask.variable, wording.question(ask, context.book)
        if key not in context.questions:
            name = context.names.fresh(f"ask {ask.key}", "ask")
            heading = f"=== {name} === {comment(context.place(ask.at))}"
            prompt = context.say([key[1]], ask.at, "prompt")
            context.questions[key] = Knot(name, [heading, *prompt, *self._answers(ask.variable)])
        self._weave.may_hold_guesses = True
        return [f"{{{context.variables.compared_to_start(ask.variable, '==')}: -> {context.questions[key].name} ->}}"]

    def _answers(self, id: str) -> list[str]:
        guess, name = self._context.book.variable_by_id[id], self._context.variables[id]
        if isinstance(guess, m.Counter):
            self._context.needs.add("ask_number")
            return [f"-> ask_number({guess.low + 1}, {guess.high}) ->", f"~ {name} = answered", "->->"]
        lines = []
        for answer in map(str, table_answers(guess)):
            shown = titles.given_to_value(guess, answer) or (answer.capitalize() if answer in ("yes", "no") else answer)
            lines += [_choice(1, [shown], "table"), *indented([f"~ {name} = {string(answer)}"])]
        return [*lines, "- ->->"]
