"""The verdicts on a board book, found by trying every answer in every state of every game of its campaign."""

from collections import defaultdict
from typing import NamedTuple

from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from tests.compiler.proof.differential.board_play import BoardRules, BoardStretch
from tests.compiler.proof.differential.oracle import WITNESSED, Fault, IllegalMove
from tests.compiler.proof.differential.play import Move
from tests.compiler.proof.differential.written import closure

DEMANDED = ("unwinnable-comazone", "no-way-out", "impossible-mission")
MISSABLE_GOAL = Fault("missable-goal", 0)
"""Only whether there is one is compared, so it has no line."""
CODES = (*WITNESSED, MISSABLE_GOAL.code, *DEMANDED)
CAMPAIGN_LOST = "campaign lost"


class Answer(NamedTuple):
    """`before` and `after` are the numbers of halts."""

    before: int
    move: Move
    stretch: BoardStretch
    after: int

    @property
    def is_last_resort(self):
        return isinstance(self.move.arm, m.Offer) and self.move.arm.last_resort


class BoardOracle:
    def __init__(self, book):
        self.book, self.rules = book, BoardRules(book, watched=(CAMPAIGN_LOST, *book.board.secrets))
        self.opening = self.rules.start()
        self.halts = [self.opening.halt]
        self.answers_at = []
        self._explore()
        self.answers = [answer for answers in self.answers_at for answer in answers]

        self.can_finish = self._leading_to(lambda halt: halt.is_ending or halt.kind == "dead-end")
        self.can_win = self._leading_to(lambda halt: halt.kind == "win")
        self.entered = self.opening.entered.union(*(answer.stretch.entered for answer in self.answers))
        self.never_read = {entry.id for entry in book.entry_by_id.values() if not entry.at.made} - {
            entry.id for entry in self.entered if isinstance(entry, m.Entry)
        }
        self._has_enough_goals = book.rules == "aftermath" and self._setting("goal_target") <= sum(
            card.its(v.properties.GOAL) is not None for card in self._cards("character")
        )
        self.unmet = set(self._unmet_demands())
        self.faults = self.unmet.union(self._opening_faults(), *map(self._faults_of, self.answers))
        self.echoes = self._echoes()
        """The faults that another speaks for, so that a report may leave them out."""

    def replay(self, witness):
        """The faults that the last move of a witness brings about."""
        halt, faults = 0, self._opening_faults()
        for text in witness:
            answers = {answer.move.text: answer for answer in self.answers_at[halt]}
            if text not in answers:
                raise IllegalMove(f"`{text}` is not among {list(answers)}")
            halt, faults = answers[text].after, self._faults_of(answers[text])
        return faults

    def _explore(self):
        numbers = {self.opening.halt: 0}
        for before, halt in enumerate(self.halts):
            self.answers_at.append([])
            for move in halt.moves:
                stretch = self.rules.answer(halt, move)
                after = numbers.setdefault(stretch.halt, len(numbers))
                if after == len(self.halts):
                    self.halts.append(stretch.halt)
                self.answers_at[before].append(Answer(before, move, stretch, after))

    def _leading_to(self, is_goal):
        sources = defaultdict(list)
        for answer in self.answers:
            if not answer.is_last_resort:
                sources[answer.after].append(answer.before)
        return closure([number for number, halt in enumerate(self.halts) if is_goal(halt)], sources.__getitem__)

    # Faults that have a witness

    def _opening_faults(self):
        faults = self._faults_during(self.opening, 0)
        if 0 not in self.can_finish:
            faults.add(Fault("soft-lock", self.book.entry_by_id[self.book.start].at.line))
        return faults

    def _faults_of(self, answer):
        faults = self._faults_during(answer.stretch, answer.after)
        if self._locks(answer):
            faults.add(Fault("soft-lock", answer.move.at.line))
        return faults

    def _locks(self, answer):
        return answer.before in self.can_finish and answer.after not in self.can_finish

    def _echoes(self):
        echoes = set()
        locks = {fault for fault in self.faults if fault.code == "soft-lock"}
        if self.unmet:
            written = {each.move.at.line for each in self.answers if self._locks(each) and not each.move.at.made}
            echoes |= {lock for lock in locks if lock.line not in written}
        if 0 not in self.can_finish:
            echoes |= locks - self._opening_faults()
        missing_it = (answer.after for answer in self.answers if MISSABLE_GOAL in self._faults_of(answer))
        return echoes | ({MISSABLE_GOAL} if locks and self.can_finish.isdisjoint(missing_it) else set())

    def _faults_during(self, stretch, number):
        halt = stretch.halt
        faults = {Fault("broken-assert", claim.at.line) for claim in stretch.false_asserts}
        if halt.kind == "dead-end":
            faults.add(Fault("dead-end", halt.at.line))
        is_hopeless = halt.kind == "wait" and number not in self.can_win
        moments = [*stretch.game_endings, *([halt.moment] if halt.moment else [])]
        for promise in self.book.promises:
            if any(self.rules.holds(promise.never, moment) for moment in moments) if promise.never else is_hopeless:
                faults.add(Fault("broken-promise", promise.at.line))
        if is_hopeless and self._has_enough_goals and not self.rules.play(halt.moment).values[CAMPAIGN_LOST]:
            faults.add(MISSABLE_GOAL)
        return faults

    # What each player count must be able to do

    def _unmet_demands(self):
        zones = self._cards("comazone")
        demands = [
            *(("unwinnable-comazone", zone) for zone in zones),
            *(("no-way-out", zone) for zone in zones if len(zones) > 1),
            *(("impossible-mission", mission) for mission in self._cards("mission")),
        ]
        for count in self.opening.halt.moves:
            met = {demand for answer in self._answers_in_games_of(count) for demand in self._met_by(answer.stretch)}
            yield from (Fault(code, card.at.line) for code, card in demands if (code, card.id) not in met)

    def _answers_in_games_of(self, count):
        """Whatever the earlier games were like, those that a game with this many players can give, last resorts too."""

        def onward(halt):
            return [each for each in self.answers_at[halt] if each.move.text != "next game"]

        first = [answer for answer in self.answers if answer.move == count]
        halts = closure([answer.after for answer in first], lambda halt: [answer.after for answer in onward(halt)])
        return [*first, *(answer for halt in halts for answer in onward(halt))]

    def _met_by(self, stretch):
        for effect in stretch.effects:
            if effect.row.id == "effect mission done":
                yield "impossible-mission", effect.name("mission")
            elif effect.row.id == "effect sticker":
                yield "unwinnable-comazone", self._comazone_of(effect.name("demon"))
        for turning in stretch.turnings:
            if turning.opened.title == "The Nexus":
                [prime] = self.book.board.secrets
                inside = {
                    feature.name("comazone") for feature in turning.left.features if feature.row.id == "property in"
                }
                yield from (("no-way-out", zone) for zone in inside - {self._comazone_of(turning.values[prime])})

    def _comazone_of(self, demon):
        return next(zone.id for zone in self._cards("comazone") if zone.its(v.properties.DEMON).name("demon") == demon)

    def _cards(self, kind):
        return [card for card in self.book.board.cards if card.kind == kind]

    def _setting(self, name):
        return next(setting.value.value for setting in self.book.board.settings if setting.name == name)
