"""The verdicts of `bookc check`, found by trying every answer in every state that play can reach."""

from collections import defaultdict, deque
from typing import NamedTuple

from tests.compiler.proof.differential.branches import dead_branches
from tests.compiler.proof.differential.play import WRONG_ANSWER, Rules
from tests.compiler.proof.differential.written import closure, linked_from

WITNESSED = ("dead-end", "soft-lock", "broken-assert", "broken-promise")
CODES = ("unreachable-entry", "dead-entry", "dead-branch", *WITNESSED)


class Fault(NamedTuple):
    code: str
    line: int


class IllegalMove(Exception):
    pass


class Oracle:
    def __init__(self, book, cut_off_lines=()):
        self.book, self.rules = book, Rules(book)
        self.opening = self.rules.start()
        self.ways = {self.opening.halt: ()}
        """A shortest way to every halt, nearest first."""
        self.answers = []
        """Every (halt, move, stretch that follows), nearest first."""
        self._explore()
        self.halts = list(self.ways)

        self.can_finish = self._leading_to(lambda halt: halt.is_ending or halt.kind == "dead-end")
        self.can_win = self._leading_to(lambda halt: halt.kind == "win")
        self.shortest = dict.fromkeys(self._opening_faults(), ())
        """A shortest witness of each fault that has one."""
        for halt, move, stretch in self.answers:
            for fault in self._faults_of(halt, move, stretch):
                self.shortest.setdefault(fault, (*self.ways[halt], move.text))

        self.entered = entered = self.opening.entered.union(*(stretch.entered for _, _, stretch in self.answers))
        entries = set(book.entry_by_id.values())
        dead_entries = {target for entry in entries & entered for target in linked_from(book, entry)} - entered
        self.never_read = {entry.id for entry in entries - entered}
        self.faults = {
            *self.shortest,
            *(Fault("unreachable-entry", entry.at.line) for entry in _first_of_each_unreachable_group(book)),
            *(Fault("dead-entry", entry.at.line) for entry in dead_entries),
            *(Fault("dead-branch", arm.at.line) for arm in dead_branches(book, entered, dead_entries, cut_off_lines)),
        }

    def replay(self, witness):
        """The faults that the last move of a witness brings about."""
        halt, faults = self.opening.halt, self._opening_faults()
        for text in witness:
            move = _offered_move(halt, text)
            stretch = self.rules.answer(halt, move)
            halt, faults = stretch.halt, self._faults_of(halt, move, stretch)
        return faults

    def _explore(self):
        pending = deque(self.ways)
        while pending:
            halt = pending.popleft()
            for move in halt.moves:
                stretch = self.rules.answer(halt, move)
                self.answers.append((halt, move, stretch))
                if stretch.halt not in self.ways:
                    self.ways[stretch.halt] = (*self.ways[halt], move.text)
                    pending.append(stretch.halt)

    def _leading_to(self, is_goal):
        sources = defaultdict(list)
        for halt, _, stretch in self.answers:
            sources[stretch.halt].append(halt)
        return closure([halt for halt in self.ways if is_goal(halt)], sources.__getitem__)

    def _opening_faults(self):
        faults = self._faults_during(self.opening)
        if self.opening.halt not in self.can_finish:
            faults.add(Fault("soft-lock", self.book.entry_by_id[self.book.start].at.line))
        if self.opening.halt not in self.can_win:
            faults |= self._promises_broken(lambda promise: promise.never is None)
        return faults

    def _faults_of(self, halt, move, stretch):
        faults = self._faults_during(stretch)
        if halt in self.can_finish and stretch.halt not in self.can_finish:
            faults.add(Fault("soft-lock", move.at.line))
        return faults

    def _faults_during(self, stretch):
        halt = stretch.halt
        faults = {Fault("broken-assert", claim.at.line) for claim in stretch.false_asserts}
        if halt.kind == "dead-end":
            faults.add(Fault("dead-end", halt.at.line))
        if halt.kind == "wait" or halt.is_ending:
            faults |= self._promises_broken(
                lambda promise: promise.never and self.rules.holds(promise.never, halt.moment)
            )
        if halt.kind == "wait" and halt not in self.can_win:
            faults |= self._promises_broken(lambda promise: promise.never is None)
        return faults

    def _promises_broken(self, is_broken):
        return {Fault("broken-promise", promise.at.line) for promise in self.book.promises if is_broken(promise)}


def _offered_move(halt, text):
    moves = {_plain(move.text): move for move in halt.moves}
    wrong_answer = moves.get(WRONG_ANSWER) if text.startswith('answer "') else None
    move = moves.get(_plain(text), wrong_answer)
    if move is None:
        raise IllegalMove(f"`{text}` is not among {list(moves)}")
    return move


def _plain(text):
    return " ".join(text.casefold().split()) if text.startswith("answer") else text


def _first_of_each_unreachable_group(book):
    """A group is headed by entries that lead to one another, and that no other entry leads to."""
    links = {entry: linked_from(book, entry) for entry in book.entry_by_id.values()}
    leads_to = {entry: closure([entry], links.__getitem__) for entry in links}
    for entry in links.keys() - leads_to[book.entry_by_id[book.start]]:
        sources = {other for other in links if entry in leads_to[other]}
        if sources <= leads_to[entry] and entry is min(sources, key=lambda source: source.at):
            yield entry
