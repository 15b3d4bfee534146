"""Makes a walkthrough's moves at the narrator, and those that a walkthrough may leave out."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise, takewhile

from bookc.runtime import vocabulary as v
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.session.game import Game
from bookc.runtime.text import fold, squeeze
from bookc.runtime.vocabulary import chains
from bookc.runtime.vocabulary.chains import TURN_END, TURN_START
from bookc.runtime.vocabulary.kinds import Effect
from bookc.runtime.vocabulary.rows import ROWS
from bookc.runtime.walkthroughs.script_steps import ScriptedMove, Unsaid
from bookc.runtime.walkthroughs.setup_moves import is_setting_up

_BEFORE = "before "
_WITH_NOTHING_WAITING = ("", "threat", TURN_START, TURN_END)
"""An action, and the events that come only once all others have been reported."""
_MOST_UNSAID = 100
"""In a row, as a book may go round asking the same thing."""
_AFTER_A_REPEAT = (v.directions.ANOTHER_EVENT.name, v.directions.AFTER_A_CARD.name)


class Follower:
    """It has all the moves from the start, since later ones say how to answer what earlier ones leave open."""

    def __init__(self, game: Game, steps: Iterable[object], unsaid: Unsaid | None = None) -> None:
        self.game, self._unsaid, self._unsaid_in_a_row = game, unsaid or {}, 0
        self._moves = deque(step for step in steps if isinstance(step, ScriptedMove))
        self._earlier: tuple[e.Event, ...] = ()
        self._repeats: dict[str, str] = {}
        """The coming moves that name the last reported event again, each with the story's flag for its header."""
        self._announced = Counter[str]()
        """By kind of event: how many more `before`s have been reported than events."""
        self._caused: set[str] = set()
        self._kind = ""

    @property
    def events(self) -> tuple[e.Event, ...]:
        """Since the last move that the walkthrough made itself."""
        return (*self._earlier, *self.game.events)

    def make_next(self) -> bool:
        """Whether it could be made. The setup, the draws and the turn's start and end come first, if it needs them."""
        game, move = self.game, self._moves[0]
        if move.kind == "event" and (flag := self._repeats.get(label := squeeze(str(move.answer)))):
            self.answer_chain()
            del self._repeats[label]
            if game.story.memory.values[flag] or _answer_for(game, move) is None:
                self._moves.popleft()
                return True
        may_end_the_turn = move.kind == "event" and _kind_of(str(move.answer)) == TURN_START
        while (answer := _answer_for(game, move)) is None:
            if game.question is not None and is_setting_up(game) and not (move.kind == game.question.kind == "draw"):
                self._answer(game.question.answers[0])
            elif not (self._answer_unasked() or self.report_what_is_owed() or self.turn_the_page()):
                if not (may_end_the_turn and self._report(TURN_END)):
                    return False
                may_end_the_turn = False
        self._moves.popleft()
        self._unsaid_in_a_row = 0
        self._answer(answer, is_written=True)
        return True

    def answer_chain(self) -> None:
        """Answers the questions that a walkthrough may leave out, up to one that the next move answers."""
        while not (self._moves and _answer_for(self.game, self._moves[0]) is not None) and self._answer_unasked():
            pass

    def report_what_is_owed(self) -> bool:
        owed = {chains.DUE: TURN_START, chains.ENDING: TURN_END}.get(
            str(self.game.story.memory.values.get(chains.TURN))
        )
        return owed is not None and self._report(owed)

    def turn_the_page(self) -> bool:
        """Makes a recorded page change."""
        return self.game.story.memory.values.get(m.DESTINATION) in self.game.book.page_of and self._report(TURN_END)

    def _report(self, label: str) -> bool:
        question = self.game.question
        if question is None or question.kind != "action" or label not in question.answers:
            return False
        self._answer(label)
        return True

    def _answer_unasked(self) -> bool:
        ask = self.game.story.asking
        if self.game.question is None:
            return False
        if isinstance(ask, m.Roll) and ask.secret and not (self._moves and self._moves[0].kind == "roll"):
            self._answer(None)
            return True
        if not isinstance(ask, m.Ask) or not (question := chains.question_in(ask)):
            if ask not in self._unsaid or self._unsaid_in_a_row == _MOST_UNSAID:
                return False
            self._unsaid_in_a_row += 1
            self._answer(self._unsaid[ask])
            return True
        if question is v.directions.ALSO:
            is_so = squeeze(ask.key.removeprefix(question.name)) in self._repeats
        elif question in (v.directions.TOO_LATE, v.directions.READ_AHEAD):
            is_so = self._announced[self._kind] >= 0 or (
                question is v.directions.TOO_LATE and self._kind in self._caused
            )
        else:
            is_so = question is v.directions.ANOTHER_EVENT
        self._answer("yes" if is_so else "no")
        return True

    def _answer(self, answer: str | int | None, is_written: bool = False) -> None:
        game = self.game
        if isinstance(page := game.story.asking, m.Page) and game.book.board:
            offer = next(offer for offer in game.story.offers if offer.label == answer)
            self._repeats = _repeats_of(game.book, page, offer, self._moves) if is_written else {}
            self._count(offer)
        self._earlier = () if is_written else (*self._earlier, *game.events)
        for event in game.answer(answer):
            if isinstance(event, e.Effect):
                row = ROWS[event.row]
                self._caused.update(row.causes if isinstance(row, Effect) else ())
                self._announced[self._kind] -= row is v.effects.CANCEL

    def _count(self, offer: m.Offer) -> None:
        self._kind = _kind_of(offer.label) if offer.reports else ""
        if self._kind not in _WITH_NOTHING_WAITING:
            waiting = max(0, self._announced[self._kind])
            self._announced[self._kind] = waiting + (1 if offer.label.startswith(_BEFORE) else -1)
        else:
            self._announced.clear()
            self._caused.clear()


def _repeats_of(book: m.Book, page: m.Page, reported: m.Offer, moves: Iterable[ScriptedMove]) -> dict[str, str]:
    """A walkthrough may name each header that fits one event. A recording does so in the order that they run."""
    if chains.covered_id(reported.label, page.id) not in book.variable_by_id:
        return {}
    flags = {each.variable for each in tree.statements(reported.body) if isinstance(each, m.Put) and each.value is True}
    in_order = [each for each in page.actions if each is reported or chains.covered_id(each.label, page.id) in flags]
    in_order.sort(key=lambda offer: offer.at.made)
    by_label = {squeeze(offer.label): offer for offer in in_order}
    labels = takewhile(by_label.__contains__, islice(_reports_in(moves), 2 * len(in_order)))
    named, *runs = _ascending_runs([reported, *(by_label[label] for label in labels)], in_order)
    if named == [reported] and runs and reported not in runs[0]:
        # Out of order, it is the same event only if one of the two reports runs the other's triggers unasked.
        named += runs[0] if _implies(reported, runs[0][0]) or _implies(runs[0][0], reported) else []
    return {squeeze(offer.label): chains.covered_id(offer.label, page.id) for offer in named[1:]}


def _ascending_runs(offers: list[m.Offer], in_order: list[m.Offer]) -> list[list[m.Offer]]:
    runs: list[list[m.Offer]] = []
    for offer in offers:
        if not runs or in_order.index(offer) <= in_order.index(runs[-1][-1]):
            runs.append([])
        runs[-1].append(offer)
    return runs


def _reports_in(moves: Iterable[ScriptedMove]) -> Iterator[str]:
    """Up to one that is said to be of another event."""
    for move, following in pairwise(chain(moves, [None])):
        if following and squeeze(following.about) in map(squeeze, _AFTER_A_REPEAT):
            return
        if move and move.kind in ("event", "action"):
            yield squeeze(str(move.answer))


def _implies(one: m.Offer, other: m.Offer) -> bool:
    """For two headers that overlap."""
    key = f"{v.directions.ALSO.name} {other.label}"
    return not any(isinstance(each, m.Ask) and each.key == key for each in tree.statements(one.body))


def _kind_of(label: str) -> str:
    words = fold(label).removeprefix(_BEFORE).split()
    return " ".join(words[: 2 if words[:1] == ["turn"] else 1])


def _answer_for(game: Game, move: ScriptedMove) -> str | int | None:
    question = game.asked
    kind = {"event": "action"}.get(move.kind, move.kind)
    wanted_kinds = {"setup": "choose", "draw": "roll" if isinstance(game.story.asking, m.Roll) else "draw"}
    if question is None or kind != wanted_kinds.get(question.kind, question.kind):
        return None
    if question.kind == "riddle":
        return move.answer
    if question.kind == "table" and squeeze(move.about) != squeeze(question.id):
        return None
    same = squeeze if move.kind == "event" else fold
    wanted = same(game.as_written(str(move.answer)))
    return next((legal for legal in question.answers if same(str(legal)) == wanted), None)
