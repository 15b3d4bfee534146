"""The dice bag: drawing, and the steps of a turn that deal with what was drawn."""

from collections import Counter
from collections.abc import Iterator

from bookc.runtime import vocabulary as v
from bookc.runtime.games.comanauts import encounters, vitals
from bookc.runtime.games.comanauts.pieces import (
    ATTRIBUTE_DICE,
    CHILD,
    SUSPICIOUS,
    THREAT,
    WHITE,
    Avatar,
    DreamTable,
    unrolled,
)
from bookc.runtime.table.rules import attempts, hands
from bookc.runtime.table.state.attempts import Attempt, Part
from bookc.runtime.table.state.context import Happening
from bookc.runtime.table.state.decisions import Option, Play


def all_dice(table: DreamTable) -> Counter[str]:
    counts = dict.fromkeys(ATTRIBUTE_DICE, table.setting("attribute_dice"))
    special = {WHITE: "clarity_dice", THREAT: "threat_dice", SUSPICIOUS: "suspicious_dice"}
    return Counter(counts | {die: table.setting(setting) for die, setting in special.items()} | {CHILD: 1})


def dice_in_play(table: DreamTable) -> Iterator[str]:
    state = table.state
    yield from (*table.secrets.bag, *state.discards, *state.threat, *state.rolling, *[CHILD] * bool(state.child_die))
    yield from table.set_aside()
    yield from state.task.committed if state.task else ()
    for avatar in state.heroes:
        yield from (*avatar.hand, *([avatar.stored] if avatar.stored else ()))


def take_from_bag(table: DreamTable, count: int) -> list[str]:
    drawn: list[str] = []
    while len(drawn) < count and (table.secrets.bag or table.state.discards):
        if not table.secrets.bag:
            rebag(table, table.state.discards)
        drawn.append(table.draw_from(table.secrets.bag, "die"))
    return drawn


def rebag(table: DreamTable, pile: list[str]) -> None:
    table.secrets.bag += pile
    pile.clear()


def rebag_all_but_stored(table: DreamTable) -> None:
    state = table.state
    for pile in (state.discards, state.threat, state.rolling, *(avatar.hand for avatar in state.heroes)):
        rebag(table, pile)
    rebag(table, state.task.committed if state.task else [])
    rebag(table, [CHILD] * bool(state.child_die))
    state.task, state.child_die = None, 0


def discard(table: DreamTable, pile: list[str]) -> None:
    table.state.discards += pile
    pile.clear()


def draw(table: DreamTable, avatar: Avatar, count: int) -> Play[None]:
    """The Draw, Clarity, Place Threat and Inner Child steps."""
    drawn = take_from_bag(table, count)
    avatar.hand += drawn
    avatar.hand.sort(key=_ORDER.index)
    table.say("draw", f"{table.name(avatar)} draws {', '.join(sorted(drawn, key=_ORDER.index)) or 'nothing'}.", avatar)
    yield from hands.drawn(table, avatar, unrolled(drawn))
    yield from _gain_clarity(table, avatar)
    _place_threat(table, avatar)
    yield from encounters.return_a_hostile(table)
    yield from _place_inner_child(table, avatar)


_ORDER = (*ATTRIBUTE_DICE, WHITE, THREAT, SUSPICIOUS, CHILD)


def _gain_clarity(table: DreamTable, avatar: Avatar) -> Play[None]:
    while left := avatar.hand.count(WHITE):
        choices = [
            (Option("One" if count == 1 else f"{count} together", "roll", pay=(WHITE,) * count), count)
            # While one die can't miss, more would only be wasted.
            for count in range(1, left + 1 if avatar.clarity > 1 else 2)
        ]
        prompt = f"{table.name(avatar)}: how many white dice do you roll, to reach {avatar.clarity}?"
        count = yield from table.ask("clarity", prompt, choices, avatar, Option("clarity", number=avatar.clarity))
        attempt = Attempt(avatar, "", None, avatar.clarity)
        for _ in range(count):
            attempt.parts.append(Part(WHITE, table.roll("own roll")))
            avatar.hand.remove(WHITE)
            table.state.discards.append(WHITE)
        yield from attempts.thrown(table, attempt, v.events.CLARITY_ROLL.name)
        faces, gained = [part.value for part in attempt.parts], attempt.passed
        avatar.clarity += gained
        outcome = f"clarity rises to {avatar.clarity}" if gained else f"clarity stays at {avatar.clarity}"
        table.say("clarity", f"White {' + '.join(map(str, faces))}: {outcome}.", avatar, number=gained)


def _place_threat(table: DreamTable, avatar: Avatar) -> None:
    track = table.state.threat
    before = len(track)
    for die in [die for die in avatar.hand if die in (THREAT, SUSPICIOUS)]:
        avatar.hand.remove(die)
        (track if die == THREAT or avatar.suspicious else table.secrets.bag).append(die)
    if len(track) > before:
        table.say("threat", f"The threat track is at {len(track)}.", number=len(track))
        hands.threat_placed(table, [Part(die, 0) for die in track[before:]])


def rabbit_holes(table: DreamTable) -> list[str]:
    events = table.index.offers[table.story.page.id].get("inner child", ())
    return list(dict.fromkeys(event.name("space") for _, event in events))


def _place_inner_child(table: DreamTable, avatar: Avatar) -> Play[None]:
    if CHILD not in avatar.hand:
        return
    state = table.state
    avatar.hand.remove(CHILD)
    state.child_die = table.roll("inner child")
    table.say("child", f"The inner child die shows {state.child_die}.", avatar, number=state.child_die)
    vitals.reveal_sign(table)
    if holes := [(table.option_at(space, "child"), space) for space in rabbit_holes(table)]:
        state.child = yield from table.ask("child", "Where does the inner child appear?", holes)
        table.say("child", f"The inner child appears at {table.place(state.child)}.", None, state.child)
        meet_child(table, avatar)


def meet_child(table: DreamTable, avatar: Avatar) -> None:
    if avatar.space is not None and avatar.space == table.state.child:
        table.state.child = None
        table.happen(Happening("inner child", (avatar,), (avatar,), avatar.space))


def add_threat(table: DreamTable, amount: int) -> None:
    state = table.state
    table.remove_threat(-amount)
    for pile in (table.secrets.bag, state.discards):
        while amount > 0 and THREAT in pile:
            pile.remove(THREAT)
            state.threat.append(THREAT)
            hands.threat_placed(table, [Part(THREAT, 0)])
            amount -= 1
