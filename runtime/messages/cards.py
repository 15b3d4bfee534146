"""A card in words, for players who run its rules themselves."""

from collections.abc import Iterator, Sequence

from bookc.runtime import vocabulary as v
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m

Line = tuple[int, str]
"""How deep it is indented, and its text."""
_WITH_THEIR_PROSE = (v.properties.ACTION, v.properties.POWERED)


class CardReader:
    def __init__(self, book: m.Book) -> None:
        self.book = book

    def rules(self, holder: m.Card | m.Feature, depth: int = 0) -> Iterator[Line]:
        """Most features' own blocks are left out: a demon's clues and ending are read only when they are earned."""
        if isinstance(holder, m.Feature) and holder.phrase.row is v.properties.ACTION and holder.phrase.get("says"):
            yield depth, holder.phrase.name("says")
            return
        brief = [feature for feature in holder.features if _is_brief(feature)]
        if facts := " ".join(filter(None, (self._say(feature.phrase) for feature in brief))):
            yield depth, facts
        for feature in holder.features:
            if feature not in brief and (said := self._say(feature.phrase)):
                yield depth, said
                yield from self.block(feature.body if feature.phrase.row in _WITH_THEIR_PROSE else (), depth + 1)
                yield from self.rules(feature, depth + 1)
        for trigger in holder.triggers:
            yield from self.trigger(trigger, depth)

    def trigger(self, trigger: m.Trigger, depth: int = 0) -> Iterator[Line]:
        return self._under(self._header(trigger), trigger.body, depth)

    def block(self, block: m.Block, depth: int = 0) -> Iterator[Line]:
        for statement in block:
            yield from self._statement(statement, depth)

    def _say(self, phrase: m.Phrase) -> str:
        return wording.sentence(phrase, self.book)

    def _if(self, condition: m.Condition) -> str:
        return wording.condition(condition, self.book)

    def _header(self, trigger: m.Trigger) -> str:
        header, book = trigger.header, self.book
        event, terms = header.phrases("event")[0], []
        if header.get("paid"):
            terms.append(f"costs {wording.amount_of(header.number('cost') or 0, header.name('paid'), book)}")
        if header.get("optional"):
            terms.append("optional")
        if trigger.per:
            terms.append(f"once per {trigger.per}")
        if isinstance(condition := header.get("if"), m.Condition):
            terms.append(f"if {self._if(condition)}")
        if event.row == v.events.ACTION:
            label = event.name("label")
            said = (self._prose(trigger.parts) or label) + wording.word(event, book).removeprefix(label)
            return f"Action: {', '.join([said, *terms])}:"
        return f"{'Before' if header.get('before') else 'When'} {', '.join([wording.clause(event, book), *terms])}:"

    def _under(self, heading: str, body: m.Block, depth: int) -> Iterator[Line]:
        lines = list(self.block(body, depth + 1)) or [(depth + 1, "Nothing happens.")]
        yield depth, heading
        yield from lines

    def _arms(self, arms: Sequence[tuple[str, m.Arm | None]], depth: int) -> Iterator[Line]:
        for heading, arm in arms:
            yield from self._under(heading, arm.body, depth) if arm else ()

    def _statement(self, statement: m.Statement, depth: int) -> Iterator[Line]:
        book = self.book
        match statement:
            case m.Prose():
                yield depth, self._prose(statement.parts)
            case m.Note():
                yield depth, self._prose(statement.parts) or statement.text
            case m.Picture():
                yield depth, f"Picture: {self._prose(statement.parts) or statement.description}"
            case m.Do() if said := self._say(statement.effect):
                yield depth, said
            case m.Put() | m.Store():
                yield depth, wording.change(statement, book)
            case m.Stop():
                yield depth, "Stop here."
            case m.Each():
                yield from self._under(self._say(statement.over), statement.arm.body, depth)
            case m.If():
                for index, branch in enumerate(statement.branches):
                    yield from self._under(
                        f"{'Or if' if index else 'If'} {self._if(branch.condition)}:", branch.body, depth
                    )
                yield from self._arms([("Otherwise:", statement.otherwise)], depth)
            case m.Test():
                by = f", by {wording.word(statement.by, book)}" if statement.by else ""
                difficulty = wording.amount(statement.difficulty, book)
                yield depth, f"Test {'opposed ' * statement.opposed}{statement.attribute} {difficulty}{by}."
                yield from self._arms([("Pass:", statement.passed), ("Fail:", statement.failed)], depth + 1)
            case m.Roll():
                yield depth, f"Roll {statement.dice}d{statement.sides}."
                for arm in statement.arms:
                    totals = f"{arm.low}:" if arm.low == arm.high else f"{arm.low}–{arm.high}:"
                    yield from self._under(totals, arm.body, depth + 1)
            case m.Choose():
                yield depth, "Choose one."
                for option in statement.options:
                    yield from self._under(self._option(option), option.body, depth + 1)
                yield from self._arms([("If none is possible:", statement.otherwise)], depth + 1)
            case m.Riddle():
                yield depth, self._prose(statement.parts) or statement.prompt
                for answer in statement.answers:
                    yield from self._under(f"If you answer {answer.text}:", answer.body, depth + 1)
                yield from self._arms([("Otherwise:", statement.otherwise)], depth + 1)

    def _option(self, option: m.Offer) -> str:
        terms = [self._prose(option.parts) or option.label]
        if option.cost:
            terms.append(f"costs {option.cost.amount} {wording.thing(option.cost.variable, self.book)}")
        if option.once:
            terms.append(f"once per {option.once.per}")
        if option.condition:
            terms.append(f"if {self._if(option.condition)}")
        return ", ".join(terms) + ":"

    def _prose(self, parts: tuple[m.Part, ...]) -> str:
        """What depends on the state is spelt out, since only the table may know it."""

        def said(part: m.Part) -> str:
            if isinstance(part, m.Show):
                return f"[{wording.thing(part.variable, self.book)}]"
            if isinstance(part, m.Either):
                otherwise = f"; otherwise: {self._prose(part.otherwise.parts)}" if part.otherwise else ""
                return f"[if {self._if(part.condition)}: {self._prose(part.then.parts)}{otherwise}]"
            return part if isinstance(part, str) else self._prose(part.parts)

        return "".join(map(said, parts))


def _is_brief(feature: m.Feature) -> bool:
    row = feature.phrase.row
    return row.kind == "property" and row not in (v.properties.ACTION, v.properties.POWERED, v.properties.GOAL)
