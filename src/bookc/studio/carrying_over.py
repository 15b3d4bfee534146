"""Carries the writer's play over to each edited book, and keeps any that an edit cost something."""

from typing import Literal, NamedTuple

from bookc.dsl.wording import counted
from bookc.runtime.errors import BookcError
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Held
from bookc.runtime.session.engine import Engine
from bookc.runtime.text import quoted
from bookc.studio.plays import Play, PlayOptions, SavedPlay, begun
from bookc.studio.respelling import Respelling

_RESUMED = "After that edit the earlier moves would go differently, so play goes on from how things stood."
_HEALED = "What an earlier edit had cost this play is back."
_MOST_VALUES_NAMED = 5


class Carried(NamedTuple):
    play: Play
    is_whole: bool


class Playthrough:
    """The writer's own play, through any number of edits."""

    def __init__(self, play: Play) -> None:
        self.play = play
        self._last_moved = play
        """Each edit carries this over afresh, so that one which is taken back costs nothing."""
        self._is_whole = True
        self._kept: list[Play] = []
        """As they stood before each edit that cost something and was played on from. The oldest is first."""
        self._restorable: tuple[Play, Play] | None = None
        """One that is kept, and the same in the book as it is now."""

    @property
    def kept(self) -> Literal["waiting", "restorable"] | None:
        """Whether an earlier play is kept for a loss just told of, or fits the book again."""
        return "restorable" if self._restorable else None if self._is_whole else "waiting"

    def carry_over(self, book: m.Book) -> None:
        self.play, self._is_whole = carried_over(self._last_moved, book)
        self._restorable = None
        for kept in reversed(self._kept):
            if self._has_regained(kept):
                continue
            play, is_whole = carried_over(kept, book)
            if not is_whole:
                break  # An older one has the same edit to get past.
            self._restorable = kept, play

    def moved(self, play: Play) -> None:
        self._kept = [kept for kept in self._kept if not self._has_regained(kept)]
        if not self._is_whole:
            self._kept.append(self._last_moved)
        self.play = self._last_moved = play
        self._is_whole = True

    def restore(self) -> None:
        self.play = self._last_moved = self.discard()
        self._is_whole = True

    def discard(self) -> Play:
        """Stops keeping the play that fits again, and any later one."""
        if self._restorable is None:
            raise BookcError("no earlier play fits the book as it is now")
        (kept, play), self._restorable = self._restorable, None
        del self._kept[self._kept.index(kept) :]
        return play

    def _has_regained(self, kept: Play) -> bool:
        """Play goes on from that one's own save, which now opens whole."""
        saved = self.play.saved
        return saved is not None and not self.play.opening_notices and saved.steps == tuple(kept.steps)


def carried_over(play: Play, book: m.Book) -> Carried:
    """The same moves if they can still be made, so that all that was read is read anew; otherwise a save."""
    replayed = begun(book, play.opening, play.saved)
    # A replay that starts from a save may lose something before its first move.
    if replayed and not set(replayed.opening_notices) <= set(play.opening_notices):
        replayed = None
    if replayed and replayed.follow(play.steps):
        is_healed = len(replayed.opening_notices) < len(play.opening_notices)
        replayed.notices = (_HEALED,) if is_healed else _changed_values(play, replayed)
        return Carried(replayed, True)
    resumed, reason = _resumed(play, book)
    if resumed and not resumed.notices:
        resumed.notices = (_RESUMED,)
        return Carried(resumed, True)
    if replayed and (resumed is None or _is_nearer(play, replayed, resumed)):
        first, *others = play.steps[len(replayed.steps) :]
        move = "the roll" if first.answer is None else quoted(str(first.answer))
        later = f", nor the {counted(len(others), 'move')} after it" if others else ""
        replayed.notices = (f"After that edit {move} can't be played{later}, so play goes on from here.",)
        return Carried(replayed, False)
    if resumed:
        return Carried(resumed, False)
    fresh = Play(book, PlayOptions(play.opening.seed, narrator=play.opening.narrator))
    fresh.notices = (f"After that edit the game can't go on, so this is a new one: {reason}.",)
    return Carried(fresh, False)


def _resumed(play: Play, book: m.Book) -> tuple[Play | None, str]:
    try:
        saved = SavedPlay(play.game.save(), isinstance(play.game, Engine), tuple(play.steps), play.saved)
        return Play(book, play.opening, saved), ""
    except BookcError as error:
        return None, str(error)


def _is_nearer(play: Play, replayed: Play, resumed: Play) -> bool:
    """A replay gets further than a save that has lost its page, or than a story's that falls back to its checkpoint."""
    if not Respelling(resumed.book).is_same(play.game.page, resumed.game.page):
        return len(replayed.steps) > 1
    return not isinstance(play.game, Engine) and len(replayed.steps) >= (play.page_opened or 0)


def _changed_values(play: Play, replayed: Play) -> tuple[str, ...]:
    """The same moves can come out differently, which only the log might otherwise show."""
    before, after, respelling = play.game.values, replayed.game.values, Respelling(replayed.book)
    written = {variable.id for variable in replayed.book.variables if not variable.at.made and variable.id in after}
    changes = []
    for old, was in before.items():
        id = old if old in after else respelling.among(old, written)
        if id in written and not respelling.is_same(_shown(was), _shown(after[id])):
            changes.append(f"`{id}` at {_shown(after[id])}, not {_shown(was)}")
    more = [f"and {len(changes) - _MOST_VALUES_NAMED} more"] * (len(changes) > _MOST_VALUES_NAMED)
    told = "; ".join(changes[:_MOST_VALUES_NAMED] + more)
    return (f"After that edit the same moves leave {told}.",) if changes else ()


def _shown(value: Held) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
