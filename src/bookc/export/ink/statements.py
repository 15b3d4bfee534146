"""Statements as an ink weave.

An entry is a tunnel: `read` calls it, `goto` diverts to it, and it runs out with `->->`. A turn must drop the reads
that wait, so it sets `leaving` and returns, and each reader then returns in its turn.
"""

from bookc.export.folder import folder_of, read_picture
from bookc.export.ink.context import Context, Knot, indented
from bookc.export.ink.escaping import comment, string, tag
from bookc.export.ink.phrases import worded
from bookc.export.ink.prose import Paragraph
from bookc.export.ink.questions import Questions
from bookc.export.ink.survey import uses_first_time
from bookc.export.ink.variables import literal
from bookc.runtime.messages import wording
from bookc.runtime.messages.spelling import spell
from bookc.runtime.model import book as m
from bookc.runtime.model import tree

RUN_OUT = "->->"


class Weave:
    """Writes the blocks of one stitch or knot."""

    def __init__(self, context: Context, knot: str, page: m.Page | None, topic: str, in_entry: bool) -> None:
        """`page` is None where any page may be open. `topic` names the scenes that need knots of their own."""
        self.context, self.knot, self.page, self.topic = context, knot, page, topic
        self.first_time = "first_time" if in_entry else "false"
        self.may_hold_guesses = True
        self._questions = Questions(self)

    def routine(self, body: m.Block) -> list[str]:
        last = body[-1] if body else None
        has_left = isinstance(last, m.Stop | m.End) or (isinstance(last, m.Link) and last.verb != "read")
        return self.block(body, 1) + [RUN_OUT] * (not has_left)

    def block(self, block: m.Block, depth: int, ends_action: bool = False) -> list[str]:
        """`depth` is that of the weave. Leaving a scene that `ends_action` is no different from leaving the action."""
        lines: list[str] = []
        for index, statement in enumerate(block, 1):
            lines += self._statement(statement, depth, ends_action and index == len(block))
        return lines

    def arms(self, bodies: list[m.Block], depth: int, ends_action: bool = False) -> list[list[str]]:
        """Blocks of which one at most is run."""
        before, after, written = self.may_hold_guesses, self.may_hold_guesses, []
        for body in bodies:
            self.may_hold_guesses = before
            written.append(self.block(body, depth, ends_action))
            after |= self.may_hold_guesses
        self.may_hold_guesses = after
        return written

    def table(self, page: m.Page) -> list[str]:
        return self._questions.table(page)

    def condition(self, condition: m.Condition) -> str:
        return self.context.expressions.condition(condition, self.first_time)

    def forget_guesses(self) -> list[str]:
        held, self.may_hold_guesses = self.may_hold_guesses, False
        return self.context.variables.expire("guess") if held else []

    def _statement(self, statement: m.Statement, depth: int, ends_action: bool) -> list[str]:
        context = self.context
        match statement:
            case m.Prose():
                paragraph = Paragraph(
                    context.book, context.variables, context.expressions, context.markup, self.first_time
                )
                return paragraph.written(statement, context.losses)
            case m.Put():
                return self._assign(statement.variable, literal(statement.value))
            case m.Store():
                return self._assign(statement.variable, context.expressions.stored(statement))
            case m.If():
                return self._if(statement, depth, ends_action)
            case m.Link():
                return self._link(statement)
            case m.Stop():
                return [RUN_OUT]
            case m.End():
                return self._end(statement)
            case m.Assert():
                return [comment(f"assert {spell(statement.condition)}")]
            case m.Note():
                return context.say(context.label(statement.text, statement.parts), statement.at, "note")
            case m.Picture():
                return self._picture(statement)
            case m.Cue():
                return [tag("cue", statement.name)]
            case m.Do():
                return self._effect(statement.effect, statement.at)
            case m.Each(asks=False):
                return self._effect(statement.over, statement.at) + self.block(statement.arm.body, depth)
            case m.Scene():
                return self._scene(statement, depth, ends_action)
            case m.Expire():
                return context.variables.expire(statement.lifetime)
            case m.Depart():
                context.needs.add("depart")
                return [f"{{{context.variables.compared_to_start(m.DESTINATION, '!=')}: -> depart}}"]
        return self._questions.asked(statement, depth)

    def _assign(self, variable: str, value: str) -> list[str]:
        self.may_hold_guesses |= self.context.book.variable_by_id[variable].lasts == "guess"
        return [f"~ {self.context.variables[variable]} = {value}"]

    def _if(self, statement: m.If, depth: int, ends_action: bool) -> list[str]:
        tests = [self.condition(branch.condition) for branch in statement.branches]
        bodies = [arm.body for arm in tree.arms(statement)]
        if any(self._has_choices(body, ends_action) for body in bodies):
            # Choices can't gather again inside braces. Of several choices with no text, ink takes the first it can.
            heads = [*(f"{'+ ' * depth}{{{test}}} ->" for test in tests), f"{'+ ' * depth}->"]
            arms = self.arms(bodies if statement.otherwise else [*bodies, ()], depth + 1, ends_action)
            lines = [line for head, arm in zip(heads, arms, strict=True) for line in (head, *indented(arm))]
            return [*lines, ("- " * depth).rstrip()]
        arms = self.arms(bodies, depth, ends_action)
        if tests == ["true"]:
            return arms[0]
        if len(tests) == 1 and all(map(_has_content, arms)):
            heads = [f"{{{tests[0]}:", "- else:"]
            return [*(line for head, arm in zip(heads, arms, strict=False) for line in (head, *indented(arm))), "}"]
        lines = ["{"]
        for test, arm in zip([*tests, "else"], arms, strict=False):
            if test != "else" or _has_content(arm):
                lines += [f"- {test}:", *indented(arm)]
        return [*lines, "}"]

    def _has_choices(self, block: m.Block, ends_action: bool) -> bool:
        for index, statement in enumerate(block, 1):
            is_last = ends_action and index == len(block)
            if isinstance(statement, m.Choose | m.Test | m.Roll | m.Riddle):
                return True
            if isinstance(statement, m.Each) and (statement.asks or self._has_choices(statement.arm.body, False)):
                return True
            within = isinstance(statement, m.If) or (isinstance(statement, m.Scene) and self._fits(statement, is_last))
            if within and any(self._has_choices(arm.body, is_last) for arm in tree.arms(statement)):
                return True
        return False

    def _link(self, link: m.Link) -> list[str]:
        context = self.context
        if link.verb == "turn":
            return self._turn(link)
        path = context.entry_path(link.entry)
        if link.verb == "goto":
            return [f"-> {path}"]
        self.may_hold_guesses = True
        return [f"-> {path} ->", *[f"{{leaving: {RUN_OUT}}}"] * context.survey.may_turn((link,))]

    def _turn(self, link: m.Link) -> list[str]:
        context = self.context
        if link.at_once or not any(page.defers for page in ([self.page] if self.page else context.book.pages)):
            return [context.turn_to(link.entry)]
        context.needs.add("turn_later")
        later = f"-> turn_later({string(link.entry)})"
        return [later] if self.page else [f"{{page_defers: {later}}}", context.turn_to(link.entry)]

    def _end(self, end: m.End) -> list[str]:
        title = self.context.say(self.context.label(end.title, end.parts), end.at, "heading")
        onward = [tag("campaign", "goes on"), self.context.turn_to(end.then)] if end.then else ["-> END"]
        return [tag("ending", end.result or "none"), *title, *onward]

    def _picture(self, picture: m.Picture) -> list[str]:
        context = self.context
        read_picture(context.project, picture)  # An engine will open this path, so it must stay inside the book.
        context.losses.check_spacing(picture.path, picture.at)
        holder = context.project.holder_of(picture.at)
        pack = [] if holder is context.project else [tag("pack", folder_of(holder).resolve().name)]
        caption = context.say(context.label(picture.description, picture.parts), picture.at, "caption")
        return [*pack, tag("picture", picture.path), *caption]

    def _effect(self, effect: m.Phrase, at: m.Place) -> list[str]:
        context = self.context
        words = worded(lambda memory: wording.sentence(effect, context.book, memory), context.expressions, at)
        return context.say(words, at, "effect", effect.row.name) + self.forget_guesses()

    def _fits(self, scene: m.Scene, ends_action: bool) -> bool:
        """Whether it can be written in place. One that many pages share is written once."""
        if self.context.survey.scene_uses[scene] > 1:
            return False
        leaves = (
            isinstance(statement, m.Stop) or (isinstance(statement, m.Link) and statement.verb == "goto")
            for statement in tree.statements(scene.arm.body)
        )
        return ends_action or not (any(leaves) or self.context.survey.may_turn(scene.arm.body))

    def _scene(self, scene: m.Scene, depth: int, ends_action: bool) -> list[str]:
        context, body = self.context, scene.arm.body
        if self._fits(scene, ends_action):
            return self.block(body, depth, ends_action)
        told = self.first_time != "false" and uses_first_time(body)
        parameter = "(first_time)" * told
        if (scene, told) not in context.scenes:
            name = context.names.fresh(f"on {self.topic.lower()}", "on")
            page = self.page if context.survey.scene_uses[scene] == 1 else None
            lines = Weave(context, name, page, self.topic, told).routine(body)
            heading = f"=== {name}{parameter} === {comment(context.place(scene.at))}"
            context.scenes[scene, told] = Knot(name, [heading, *lines])
        self.may_hold_guesses = True
        after = [f"{{turning: {RUN_OUT}}}", "~ leaving = false"] if context.survey.may_turn(body) else []
        return [f"-> {context.scenes[scene, told].name}{parameter} ->", *after]


def _has_content(lines: list[str]) -> bool:
    return any(not line.startswith("//") for line in lines)
