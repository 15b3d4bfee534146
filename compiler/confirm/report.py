"""Confirms a book by play, and words what no game managed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from typing import TYPE_CHECKING, NamedTuple

from bookc.compiler.confirm.causes import Cause, cause_of
from bookc.compiler.confirm.codes import UNCONFIRMED_ENTRY, UNCONFIRMED_WAY
from bookc.compiler.confirm.goals import Goal, goals_of, player_counts
from bookc.compiler.confirm.planning.routes import Waypoint
from bookc.compiler.confirm.replay import lines_of_game, replayed
from bookc.compiler.confirm.search import Search
from bookc.compiler.confirm.tally import PlayTally
from bookc.dsl.diagnostic import Diagnostic, Label, Location, label
from bookc.dsl.wording import listing
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.text import bare, quoted
from bookc.runtime.walkthroughs.script_steps import Walkthrough

if TYPE_CHECKING:
    from bookc.compiler.proof.explain.verdicts import Limits

_PURPOSES_LISTED = 4


class Confirmation(NamedTuple):
    diagnostics: list[Diagnostic]
    """Those of the proof that still stand, and then its own."""
    undecided: list[Label]
    tally: PlayTally


def confirm(
    book: m.Book,
    limits: "Limits",
    never_read: Container[m.Entry],
    found: Sequence[Diagnostic],
    walkthroughs: Sequence[Walkthrough],
    effort: int,
    progress: Callable[[float], None],
) -> Confirmation:
    """`found` is all that has been said of the book so far."""
    explained = {
        at[:2] for each in found if each.at.end and each not in limits.only_ways_on for at in (each.at, *each.covers)
    }
    can_get_stuck = any(each.code in ("soft-lock", "dead-end") for each in found)
    goals = goals_of(book, limits, never_read, can_get_stuck)
    goals = [goal for goal in goals if goal.needed or goal.at[:2] not in explained]
    search = Search(book, effort, progress)
    search.take_in(walkthroughs)
    errors = {each.at[:2] for each in found if each.severity == "error"}
    search.run(goals, errors)
    evidence = replayed(book, filter(None, map(search.game_for, goals)))
    shown = {goal for goal in goals if any((goal.mark, count) in evidence.shown for count in goal.counts)}
    missed = [goal for goal in goals if goal not in shown]
    own = failures(search, [goal for goal in missed if goal in search.tried_out])
    blamed = {at[:2] for each in own for at in (each.at, *each.covers)}

    def is_withdrawn(warning: Diagnostic) -> bool:
        shut = limits.only_ways_on.get(warning)
        opened = any(at == warning.at[:3] and answer != shut for at, answer in evidence.answers)
        return shut is not None and (opened or warning.at[:2] in blamed)

    return Confirmation(
        [*(each for each in found if not is_withdrawn(each)), *(each for each in own if each.at[:2] not in errors)],
        [label(goal.at, f"whether a game can {goal.purpose}") for goal in missed if goal not in search.tried_out],
        _tally(search, goals, missed),
    )


def _tally(search: Search, goals: Sequence[Goal], missed: Sequence[Goal]) -> PlayTally:
    counts, unconfirmed = player_counts(search.book), {goal.mark for goal in missed}
    confirmed = Counter(mark.kind for mark in dict.fromkeys(goal.mark for goal in goals) if mark not in unconfirmed)
    games = {goal: game for goal in goals if goal not in missed and (game := search.game_for(goal))}
    return PlayTally((counts[0], counts[-1]), dict(confirmed), len(unconfirmed), games)


def failures(search: Search, goals: Sequence[Goal]) -> list[Diagnostic]:
    """One for each step that failed, however much lies behind it."""
    behind: dict[tuple[str, int], list[Goal]] = defaultdict(list)
    for goal in sorted(goals, key=lambda goal: not _is_needed(search, goal)):
        behind[_blame(search, goal)[0][:2]].append(goal)
    return [_failure(search, each) for each in behind.values()]


def _is_needed(search: Search, goal: Goal) -> bool:
    """Nobody needs a way off a page that no game came to."""
    if goal.mark.kind != "page left":
        return goal.needed
    page = next(page for page in search.book.pages if page.id == goal.mark.subject)
    return any(explorer.archive.after(page) for explorer in search.explorers.values())


def _blame(search: Search, goal: Goal) -> tuple[m.Place, Waypoint | None]:
    if (stuck := search.stuck.get(goal)) is None:
        return goal.at, None
    if (step := stuck.explorer.failed_step(stuck.stage)) is None:
        return stuck.stage.route.asked_at[-1] if stuck.stage.route.asked_at else goal.at, None
    at = (step.arm or step.asking).at
    if at.made and isinstance(step.arm, m.Offer) and step.arm.event:
        # A demon's defeat, or a trigger of the book's, stands on the page for want of a line there.
        bodies = [entry.body for entry in step.page.entries] + [offer.body for offer in step.page.actions]
        demons = (each for body in bodies for each in tree.statements(body) if isinstance(each, m.Do))
        fight = next((do for do in demons if step.arm.label == f"defeat {bare(do.effect.name('demon'))}"), None)
        at = fight.at if fight else at
    return goal.at if at.made and not goal.needed else at, step


def _failure(search: Search, goals: Sequence[Goal]) -> Diagnostic:
    first, stuck = goals[0], search.stuck.get(goals[0])
    at, step = _blame(search, first)
    needed = [goal for goal in goals if _is_needed(search, goal)]
    wins = [goal for goal in needed if goal.mark.kind != "page left"] or needed
    own = next((goal for goal in goals if goal.at[:2] == at[:2]), None)
    purposes = listing(list(dict.fromkeys(goal.purpose for goal in wins or goals)), most=_PURPOSES_LISTED)
    if step and (needed or not own):
        message = f"no game got past {_worded(step)}, which is needed to {purposes}"
    elif needed or not own:
        message = f"no game managed to {purposes}"
    else:
        message = f"no game managed to {'set this off' if own.mark.kind == 'trigger' else own.purpose}"
    counts = {count for goal in wins for count in goal.counts}
    message += f", with {min(counts)} players" if len(counts) == 1 else ""
    cause = cause_of(stuck.explorer, stuck.stage, step) if stuck else Cause()
    game = stuck and stuck.stage.novel[0].position.game
    code = UNCONFIRMED_WAY if needed else UNCONFIRMED_ENTRY
    return code.at(
        at,
        message,
        label=cause.text,
        related=cause.related,
        help=code.fix,
        witness=lines_of_game(search.book, game) if game else None,
        covers=tuple(
            Location(*each) for each in (*(goal.at for goal in goals), *(stuck.stage.route.asked_at if stuck else ()))
        ),
    )


def _worded(step: Waypoint) -> str:
    if isinstance(step.arm, m.Offer):
        what = f"`{step.arm.label}`" if step.arm.reports else quoted(step.arm.label)
    else:
        what = f"this `{getattr(step.asking, 'op', 'choose')}`"
    return what if step.page.at.made else f"{what} on page `{step.page.id}`"
