"""Turns blocks of statements into passages.

Whatever players shouldn't see before they have earned it is lifted out into a passage of its own. Every arm of such a
statement then says where to go on, so nobody has to keep a finger in the page, except for a `read`.
"""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple

from bookc.export.job import Job, Loss
from bookc.export.pdf.manuscript import (
    Chapter,
    Line,
    PageOf,
    Passage,
    PrintedText,
    RecordBox,
    Span,
    Spans,
    case,
    do,
    go_to,
    indented,
    joined,
    read,
    row,
    strong,
    way,
)
from bookc.export.pdf.numbering import page_numbers
from bookc.export.pdf.record import Record
from bookc.export.pdf.riddles import Cipher
from bookc.export.pdf.words import Words
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import bare, spoken

Tail = Callable[[], list[Line]]
"""What to print where a block runs out."""
Turning = Literal["now", "turn end", "depends", "noted"]

_DEEPEST = 3
_TOLD = (m.Prose, m.Note, m.Picture, m.End)
_TURNS: dict[Turning, tuple[str, str]] = {
    "now": ("Turn to ", "."),
    "turn end": ("When this turn ends, turn to ", "."),
    "depends": ("Turn to ", ". On a map, finish the turn first."),
    "noted": ("Note ", " as your next page, unless you have one, and go back."),
}
_RESULTS = {"win": "You win", "loss": "You lose", None: "The end"}
GO_BACK = way("Go back to where you came from.")


class Setting(NamedTuple):
    """Where a block stands."""

    passage: Passage | None
    """None on a card, where nothing can be lifted out."""
    done: Line | None = None
    """What to do when the entry is over, unless that goes without saying."""
    turning: Turning = "now"
    entry: m.Entry | None = None

    @property
    def entry_id(self) -> str:
        return self.entry.id if self.entry else ""

    @property
    def page(self) -> str:
        return self.passage.chapter.page if self.passage else ""


def go_on() -> list[Line]:
    return []


class Writer:
    def __init__(self, job: Job, variables: Sequence[m.Variable]) -> None:
        self.job, self.book = job, job.book
        self.page_numbers = page_numbers(job)
        self.record = Record(job.book, variables, self.page_numbers)
        self.words = Words(job.book, self.record)
        self.losses: list[Loss] = []
        self.passage_of: dict[str, Passage] = {}
        self.verdicts = Chapter("A", "Answers to Riddles", "Read only the one that you are sent to", shuffled="always")
        self._numbers_taken: set[tuple[Chapter, int]] = set()
        self._pending: deque[Callable[[], None]] = deque()

    # Passages

    def claim(self, chapter: Chapter, entry: m.Entry) -> None:
        """Gives an entry its passage, so that links can be written before it is."""
        passage = self.passage_of[entry.id] = chapter.add(origin=entry.id)
        passage.is_start = bool(chapter.page) and entry.id.lower() == f"{chapter.page}.start".lower()
        # A pack may reuse a number on the page that it extends.
        if bare(entry.id).isdecimal() and (chapter, entry.number) not in self._numbers_taken:
            self._numbers_taken.add((chapter, entry.number))
            passage.number = entry.number

    def write(self, block: m.Block, setting: Setting, tail: Tail | None = None) -> Passage:
        """Fills the setting's passage later, so that a long chain of them needs no deep recursion."""
        passage = setting.passage
        assert passage is not None
        ending = tail or (lambda: [setting.done] if setting.done else [])

        def fill() -> None:
            passage.lines += self.lines(block, setting, ending)
            passage.lines = passage.lines or [do("Nothing happens.")]

        self._pending.append(fill)
        return passage

    def finish(self) -> None:
        while self._pending:
            self._pending.popleft()()

    def settle_boxes(self, printed: Record | None = None) -> None:
        """Only when everything is written is it known which entries are asked about."""
        for id, passage in self.passage_of.items():
            if seen := self.record.existing_box(("seen", id)):
                again = self.record.existing_box(("again", id))
                before: Spans = ["If ", seen, " is ticked already, tick ", again, ". "] if again else []
                passage.lines.insert(0, do(*before, "Tick ", seen, "."))
        self.record.name_boxes(printed)

    def _lifted(self, block: m.Block, setting: Setting, tail: Tail) -> Passage:
        assert setting.passage is not None
        if block and isinstance(link := block[0], m.Link) and link.verb == "goto":
            return self.passage_of[link.entry]
        passage = setting.passage.chapter.add(parent=setting.passage)
        return self.write(block, setting._replace(passage=passage), tail)

    # Blocks

    def lines(self, block: m.Block, setting: Setting, tail: Tail = go_on, depth: int = 0) -> list[Line]:
        block, lines = self._unravelled(block, setting), list[Line]()
        for index, statement in enumerate(block):
            if setting.passage and self._lifts(statement, depth):
                onward = self._onward(block[index + 1 :], setting, tail)
                return lines + self._statement(statement, setting, onward, depth)
            lines += self._statement(statement, setting, go_on, depth)
            if self.leaves(statement):
                return lines
        return lines + tail()

    def _unravelled(self, block: m.Block, setting: Setting) -> m.Block:
        if not self.words.seals or not setting.passage:
            return block
        return tuple(part for s in block for part in (self.words.unravelled(s) if isinstance(s, m.Prose) else [s]))

    def _onward(self, rest: m.Block, setting: Setting, tail: Tail) -> Tail:
        if len(rest) <= 2 and all(self._is_brief(statement) for statement in rest):
            return lambda: self.lines(rest, setting, tail)
        passage = cache(lambda: self._lifted(rest, setting, tail))
        return lambda: [go_to(passage())]

    def _is_brief(self, statement: m.Statement) -> bool:
        """Whether it may be repeated in each arm that leads to it."""
        if isinstance(statement, m.Do):
            return self.leaves(statement)
        return isinstance(statement, m.Put | m.Store | m.Link | m.Stop)

    def _lifts(self, statement: m.Statement, depth: int) -> bool:
        if isinstance(statement, m.Prose):
            return self.words.hides_a_secret(statement)
        return isinstance(statement, m.Riddle) or any(
            self._is_lifted(statement, arm, depth) or any(self._lifts(inner, depth + 1) for inner in arm.body)
            for arm in tree.arms(statement)
        )

    def _is_lifted(self, statement: m.Statement, arm: tree.AnyArm, depth: int) -> bool:
        if self.words.hides_a_secret(statement):
            return True
        if isinstance(statement, m.Choose) and any(isinstance(inner, _TOLD) for inner in tree.statements(arm.body)):
            return True
        return depth >= _DEEPEST and not isinstance(statement, m.Each)

    def leaves(self, statement: m.Statement) -> bool:
        """Whether play never goes on below it."""
        if isinstance(statement, m.Link):
            return statement.verb != "read"
        if arms := tree.arms(statement):
            may_skip = tree.can_skip_arms(statement) or isinstance(statement, m.Each)
            return not may_skip and all(any(map(self.leaves, arm.body)) for arm in arms)
        return isinstance(statement, m.Stop | m.End)

    # Statements

    def _statement(self, statement: m.Statement, setting: Setting, tail: Tail, depth: int) -> list[Line]:
        def arm(written: tree.AnyArm | None, *first: m.Statement) -> list[Line]:
            body = (*first, *(written.body if written else ()))
            if setting.passage and written and self._is_lifted(statement, written, depth):
                return [go_to(self._lifted(body, setting, tail))]
            return self.lines(body, setting, tail, depth + 1)

        if setting.passage is None and self.words.hides_a_secret(statement):
            self.losses.append(Loss(statement.at, "a card can't hide what depends on the Prime; move it to an entry"))
        match statement:
            case m.Prose():
                return [Line("prose", list(self.words.prose(statement.parts, setting.entry_id)))]
            case m.Note():
                return [Line("note", self.words.label(statement.text, statement.parts))]
            case m.Picture():
                description = self.words.plain_label(statement.description, statement.parts)
                return [Line("picture", [description], picture=statement)]
            case m.Cue():
                self.losses.append(Loss(statement.at, f"paper can't give the cue `{statement.name}`"))
            case m.Put() | m.Store():
                return self.change(statement, setting)
            case m.Link():
                target = self.passage_of[statement.entry]
                if statement.verb == "turn":
                    return [self.turn(target, setting.turning)]
                return [read(target) if statement.verb == "read" else go_to(target)]
            case m.Stop():
                return [setting.done or way("Read no further.")]
            case m.End():
                return self.ending(statement.result, self.words.plain_label(statement.title, statement.parts))
            case m.Do():
                return self.effect(statement, setting)
            case m.If():
                return self._if(statement, setting, arm)
            case m.Choose():
                return self._choose(statement, setting, arm)
            case m.Test():
                by = f", by {wording.word(statement.by, self.book)}" if statement.by else ""
                name = strong(f"{'Opposed test' if statement.opposed else 'Test'} {spoken(statement.attribute)} ")
                lines = [Line("ask", [name, *self.words.value(statement.difficulty), f"{by}."])]
                lines += indented(case([strong("Pass:")], arm(statement.passed)))
                return lines + indented(case([strong("Fail:")], arm(statement.failed)))
            case m.Roll():
                dice = f"{statement.dice}d{statement.sides}"
                lines = [Line("ask", [strong(f"Keeper: roll {dice} unseen." if statement.secret else f"Roll {dice}.")])]
                for each in statement.arms:
                    totals = f"{each.low}:" if each.low == each.high else f"{each.low}–{each.high}:"
                    lines += indented(case([strong(totals)], arm(each)))
                return lines
            case m.Riddle():
                return self._riddle(statement, setting, tail, arm)
            case m.Each():
                return self._each(statement, setting, tail, depth)
        return []

    def change(self, statement: m.Put | m.Store, setting: Setting) -> list[Line]:
        return [do(*self.words.change(statement))]

    def effect(self, statement: m.Do, setting: Setting) -> list[Line]:
        return [do(said)] if (said := wording.sentence(statement.effect, self.book)) else []

    def ending(self, result: m.Result | None, title: str | None) -> list[Line]:
        return [Line("ending", [title] if title else [], cells=[[_RESULTS[result]]])]

    def destination(self, target: Passage) -> Spans:
        title = target.chapter.title if target.chapter.page else target.heading
        link = PageOf(target) if target.is_start else target
        return [link, ", ", PrintedText(title, ("emphasis",))] if title else [link]

    def turn(self, target: Passage, turning: Turning = "now") -> Line:
        before, after = _TURNS[turning]
        return way(before, *self.destination(target), after)

    def _if(self, statement: m.If, setting: Setting, arm: Callable[..., list[Line]]) -> list[Line]:
        lines = []
        for index, branch in enumerate(statement.branches):
            if not index and isinstance(branch.condition, m.FirstTime) and _opens(statement, setting.entry):
                box = self.record.box(("first", setting.entry_id), "game")
                lines += case(["If ", box, " is empty:"], [do("Tick ", box, "."), *arm(branch)])
            else:
                condition = self.words.condition(branch.condition, setting.entry_id)
                lines += case(["Otherwise, if " if index else "If ", *condition, ":"], arm(branch))
        otherwise = arm(statement.otherwise)
        return lines + (case(["Otherwise:"], otherwise) if otherwise else [])

    def _choose(self, statement: m.Choose, setting: Setting, arm: Callable[..., list[Line]]) -> list[Line]:
        lines = [Line("ask", [strong("Choose one.")])]
        for option in statement.options:
            label, body = self.offer(option, setting), arm(option)
            if len(body) == 1 and body[0].spans[:1] == ("Go to ",):
                lines.append(row(label, body[0].spans[1]))
            else:
                lines += case([*label, ":"], body, "row")
        if statement.otherwise:
            lines += case(["If none is open to you:"], arm(statement.otherwise))
        return lines

    def offer(self, offer: m.Offer, setting: Setting) -> Spans:
        terms: list[Spans] = []
        if offer.condition:
            terms.append(["if ", *self.words.condition(offer.condition, setting.entry_id)])
        if offer.cost:
            terms.append([f"pay {offer.cost.amount} ", self.words.name(offer.cost.variable)])
        if offer.once:
            terms.append(self.once(offer, offer.once.per, setting))
        return with_terms(self.words.label(offer.label, offer.parts, "strong"), terms)

    def once(self, offer: m.Offer | m.Trigger, per: m.Lifetime, setting: Setting) -> Spans:
        if setting.passage is None:
            return [f"once per {per}"]
        box: RecordBox = self.record.box(("once", offer.at), per, setting.page)
        return ["once\u00a0", box]

    def _each(self, statement: m.Each, setting: Setting, tail: Tail, depth: int) -> list[Line]:
        """A loop can't be written out forwards, so a body with passages of its own is read once for each."""
        head: Spans = [wording.sentence(statement.over, self.book)]
        if tail is go_on and not (setting.passage and self._lifts(statement, depth)):
            return case(head, self.lines(statement.arm.body, setting, go_on, depth + 1))
        assert setting.passage is not None
        if statement.over.row == v.effects.PICK:
            body = self.lines(statement.arm.body, setting, tail, depth + 1)
            return [*case(head, body), *case(["If there is none:"], tail())]
        loop = setting.passage.chapter.add(parent=setting.passage)
        body_passage = self._lifted(statement.arm.body, setting, lambda: [go_to(loop)])
        loop.lines += case([*head, " if one has not been dealt with yet, take it."], [go_to(body_passage)])
        loop.lines += case(["When none is left:"], tail())
        return [go_to(loop)]

    # Riddles

    @cached_property
    def _characters(self) -> dict[str, str]:
        """Of the book or the pack that each file is in, so that a pack changes none of the book's decoys."""
        units = [(unit, "".join(set("".join(source.text for source in unit)))) for unit in self.job.project.sources]
        return {source.name: characters for unit, characters in units for source in unit}

    def _riddle(self, riddle: m.Riddle, setting: Setting, tail: Tail, arm: Callable[..., list[Line]]) -> list[Line]:
        answers = [answer.text for answer in riddle.answers]
        cipher = Cipher(answers, self._characters[riddle.at.file], self.job.printing.seed)
        checks = list(zip(cipher.checks(), riddle.answers, strict=True))
        lines = [Line("prose", self.words.label(riddle.prompt, riddle.parts, "emphasis")), *cipher.instructions()]
        if setting.passage is None:
            for check, answer in checks:
                lines += case([f"If it comes to {check.total}, and {check.wording}:"], arm(answer))
            return lines + case(["Otherwise:"], arm(riddle.otherwise))
        wrong = self._lifted(riddle.otherwise.body if riddle.otherwise else (), setting, tail)
        totals: list[Sequence[Span]] = []
        for total in cipher.totals():
            verdict = self.verdicts.add(origin=(setting.passage.chapter.key, setting.passage.key, total))
            totals.append([strong(str(total)), "\u00a0→\u00a0", verdict])
            for check, answer in (pair for pair in checks if pair[0].total == total):
                verdict.lines += case([f"If {check.wording}:"], [go_to(self._lifted(answer.body, setting, tail))])
            verdict.lines += case(["Otherwise:"], [go_to(wrong)]) if verdict.lines else [way("No. Go to ", wrong, ".")]
        lines += [do("Look up the sum, and go to its entry:"), Line("table", cells=totals)]
        return lines + case(["With any other sum, or no answer:"], [go_to(wrong)])


def with_terms(label: Spans, terms: Sequence[Spans]) -> Spans:
    return [*label, " (", *joined(terms, "; "), ")"] if terms else label


def _opens(statement: m.If, entry: m.Entry | None) -> bool:
    """Whether every reading of the entry comes to this statement."""
    steady = (m.Prose, m.Note, m.Picture, m.Cue, m.Put, m.Store, m.Assert)
    return entry is not None and next((s for s in entry.body if not isinstance(s, steady)), None) is statement
