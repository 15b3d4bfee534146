"""Copies of the table on which one thing can be tried, by the engine's own rules.

A copy is made from what the players can see, and its secrets are dealt afresh. It is hopeful: the hand is a good one,
every test is passed, and the enemies don't act.
"""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

from bookc.runtime import vocabulary as v
from bookc.runtime.bots.table_facts import Facts, facts_of
from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held
from bookc.runtime.story.checkpoints import Checkpoint
from bookc.runtime.story.steps import Step
from bookc.runtime.table import turns
from bookc.runtime.table.rules import hands, movement
from bookc.runtime.table.scripting import reporting, tasks
from bookc.runtime.table.state import groups, modifiers
from bookc.runtime.table.state.context import Happening
from bookc.runtime.table.state.decisions import Decision, Option, Play, Played
from bookc.runtime.table.state.paused_story import PausedStory
from bookc.runtime.table.state.pieces import Hero
from bookc.runtime.table.state.table import Action, AnyTable, GoesRound, Opening, PageTurned
from bookc.runtime.vocabulary.chains import is_bookkeeping

END_TURN, AWAIT_THREAT = Option("End turn", "end"), Option("Wait for the threat track to fill", "threat")
CHANCE = "@chance"
"""Stands as the topic of an outcome that was wished for."""
_WISHED_FOR = ("story roll", "pick")
"""The chance that a book's own text calls for. The rest is left to the copy's generator."""
_HOUSEKEEPING = ("item", "displace", "shed", "rearrange", "trade", "taker", "place")
"""Decisions whose first answer will do, as it will for those about dice and cards."""
_MOST_DECISIONS = 60

Answer = tuple[str, str]
"""A decision's topic, and the label that answers it."""


class SandboxRules(NamedTuple):
    """What a game tells the sandbox."""

    actions: Callable[[Any, Any, set[str]], Iterable[Action]]
    """Its own, given the table, the figure and what is forbidden."""
    hand: tuple[str, ...]
    """Dice or cards enough for any action."""
    deal_secrets: Callable[[Any], None]
    """Fills the hidden piles of a table from what can be seen on it."""
    idle_verbs: tuple[str, ...]
    """Of the actions that only pass dice, cards or items about."""


class Position(NamedTuple):
    """The table between two actions."""

    table: AnyTable
    """Only to be read."""
    pieces: bytes
    facts: Facts
    options: tuple[Option, ...]
    """What the active figure could do."""


class Trial(NamedTuple):
    result: Literal["goes on", "win", "loss", "impossible"]
    position: Position | None = None
    """If it goes on."""
    answers: tuple[Answer, ...] = ()
    """Those that were given."""
    others: tuple[tuple[str, ...], ...] = ()
    """For each, what could have been given instead."""


class _Leaves(Exception):
    """The page is about to turn."""


class _OnePageStory(PausedStory):
    """It stops short of another page, so that nothing is read or set up there."""

    def turn_to(self, id: str) -> Step | None:  # type: ignore[override]
        self.memory.values[m.DESTINATION] = id
        raise _Leaves


@cache
def _hopeful(rules: type[AnyTable]) -> type[AnyTable]:
    def succeed(*arguments: object, **named: object) -> Play[bool]:
        yield from ()
        return True

    return type(rules.__name__, (rules,), {"take_test": succeed, "defend": succeed})


class _Script:
    """Gives the answers that were asked for, and after them the first of each."""

    def __init__(self, wanted: Sequence[Answer]) -> None:
        self._wanted = list(wanted)
        self.given: list[Answer] = []
        self.others: list[tuple[str, ...]] = []

    def answer(self, topic: str, labels: Sequence[str]) -> str:
        given = take_answer(self._wanted, topic, labels) or labels[0]
        self.given.append((topic, given))
        self.others.append(tuple([label for label in dict.fromkeys(labels) if label != given]))
        return given

    def pick(self, what: str, outcomes: Sequence[str]) -> int | None:
        return outcomes.index(self.answer(CHANCE, outcomes)) if what in _WISHED_FOR else None


def take_answer(answers: list[Answer], topic: str, labels: Sequence[str]) -> str | None:
    """The first that fits this decision, which is struck off."""
    found = next((each for each in answers if each[0] == topic and each[1] in labels), None)
    if found:
        answers.remove(found)
    return found and found[1]


class Sandbox:
    def __init__(self, visible: AnyTable, rules: SandboxRules, supposing: Mapping[str, Held]) -> None:
        """`visible` has had its secrets taken out, and `supposing` stands in for the story's."""
        self.rules, self._book, self._class = rules, visible.book, _hopeful(type(visible))
        self.trials = 0
        table = self._copy(visible, pickle.dumps((visible.state, visible.SECRETS())))
        table.story.memory.values.update(supposing)
        rules.deal_secrets(table)
        table.secrets.supply = _free_copies(table)
        self.start = Position(table, pickle.dumps((table.state, table.secrets)), facts_of(table), ())

    def attempt(
        self, position: Position, path: Sequence[str] = (), option: Option | None = None, answers: Sequence[Answer] = ()
    ) -> Trial:
        """The active figure walks the path, and then takes the option."""
        self.trials += 1
        table, script, options = self._copy(position.table, position.pieces), _Script(answers), None
        table.fate = script
        try:
            options = self._answer_all(table, table.step(self._play(table, path, option)), option, script)
        except _Leaves:
            options = ()
        except (reporting.StoryOver, PageTurned, GoesRound):
            pass
        given, others, events = tuple(script.given), tuple(script.others), [*table.events, *table.story.events]
        if ending := next((event for event in events if isinstance(event, e.Ending)), None):
            return Trial("win" if ending.result == "win" else "loss", None, given, others)
        if any(isinstance(event, Played) and event.what == "loss" for event in events):
            return Trial("loss", None, given, others)
        if options is None:
            return Trial("impossible", None, given, others)
        pieces = pickle.dumps((table.state, table.secrets), pickle.HIGHEST_PROTOCOL)
        if not table.story.at_the_table:
            table = self._about_to_leave(table, position, pieces)
        return Trial("goes on", Position(table, pieces, facts_of(table), options), given, others)

    def _copy(self, table: AnyTable, pieces: bytes) -> AnyTable:
        checkpoint = Checkpoint(table.story.page, None, table.story.memory)
        state, secrets = pickle.loads(pieces)
        copy = self._class(self._book, checkpoint, state, secrets, Opening())
        copy.story.__class__ = _OnePageStory
        return copy

    def _about_to_leave(self, table: AnyTable, before: Position, pieces: bytes) -> AnyTable:
        """With the story back at the table, and its destination recorded."""
        values, earlier = table.story.memory.values, before.table.story.memory.values
        values.update({id: earlier[id] for id in values if is_bookkeeping(id)})
        return self._copy(table, pieces)

    def _play(self, table: AnyTable, path: Sequence[str], option: Option | None) -> Play[None]:
        hero = table.active
        hero.hand = list(self.rules.hand)
        for space in path:
            if hero.space and table.terrain.borders[hero.space].get(space) == "door":
                table.set_border(hero.space, space, "open")
            if hero.space and space in modifiers.terrain_for(table, hero).ways[hero.space]:
                _spend_the_best(table, hero)
                yield from movement.walk(table, hero, space)
                yield from table.settle()
        if option:
            yield from _BY_THE_PARTY.get(option.verb, _nothing)(table, option)
            yield from table.settle()
        hero = table.active

        def actions(banned: set[str]) -> Iterator[Action]:
            hero.hand = list(self.rules.hand)
            yield from self.rules.actions(table, hero, banned)

        hero.hand = list(self.rules.hand)
        yield from turns.perform_actions(table, hero, actions)

    def _answer_all(
        self, table: AnyTable, play: Play[None], option: Option | None, script: _Script
    ) -> tuple[Option, ...] | None:
        """Up to the next choice of an action, whose options it gives. None if the option can't be taken."""
        to_take = option.label if option and option.verb not in _BY_THE_PARTY else None
        try:
            decision = next(play)
            for _ in range(_MOST_DECISIONS):
                if (decision.kind, decision.id) != ("decision", "action"):
                    decision = play.send(_answer(table, decision, script))
                elif to_take is None:
                    return decision.options
                elif to_take in decision.answers:
                    decision, to_take = play.send(to_take), None
                else:
                    break
        except StopIteration:
            # The figure has left the map.
            return None if to_take else (END_TURN,)
        finally:
            play.close()
        return None


def _spend_the_best(table: AnyTable, hero: Hero) -> None:
    """A step is free here, but a trigger must hear that something was spent on it."""
    if v.events.SPEND.name in table.index.ruled:
        hands.note_spent(table, hero, sorted(table.hand_of(hero), key=lambda part: part.value)[-1:])


def _free_copies(table: AnyTable) -> dict[str, int]:
    """Whatever isn't in sight is taken to be in the supply."""
    piles = (*(figure.held for figure in groups.figures(table)), *table.party_cards())
    out = Counter([*(held.card for pile in piles for held in pile if held.counted), *table.cards_elsewhere()])
    out.update(card for _, card in {(foe.slot, foe.card) for foe in table.state.foes})
    return {card: max(0, copies - out[card]) for card, copies in table.index.copies.items()}


def _answer(table: AnyTable, decision: Decision, script: _Script) -> str:
    if not decision.options:
        return table.story.asking.answers[0].text if isinstance(table.story.asking, m.Riddle) else ""
    if decision.id in _HOUSEKEEPING or any(option.pay or option.odds is not None for option in decision.options):
        return decision.options[0].label
    return script.answer(decision.id, decision.answers)


def _nothing(table: AnyTable, option: Option) -> Play[None]:
    yield from ()


def _end_turn(table: AnyTable, option: Option) -> Play[None]:
    yield from turns.end(table, table.active)
    for _ in table.state.heroes:
        if table.active.space is None:
            turns.pass_on(table)
    yield from turns.begin(table, table.active)


def _fill_the_track(table: AnyTable, option: Option) -> Play[None]:
    if not table.story.hostile:
        table.happen(Happening("threat"))
    yield from ()


def _finish_task(table: AnyTable, option: Option) -> Play[None]:
    for task in [task for task in tasks.within_reach(table, table.active) if task.title == option.label][:1]:
        tasks.begin(table, task)
        yield from tasks.add(table, table.active, task, task.difficulty)


def _leave(table: AnyTable, option: Option) -> Play[None]:
    leader: Hero = table.active
    if leader.space == option.space:
        party = tuple(table.standing) if table.index.game.leaves_one_by_one else (leader,)
        for hero in party:
            hero.space = option.space
        table.happen(Happening("exit", party, party, option.space))
    yield from ()


_BY_THE_PARTY: dict[str, Callable[[AnyTable, Option], Play[None]]] = {
    END_TURN.verb: _end_turn,
    AWAIT_THREAT.verb: _fill_the_track,
    "task": _finish_task,
    "exit": _leave,
}
"""What may take several turns, and is done here at one stroke."""
