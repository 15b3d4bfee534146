"""What stands on a page's map when a visit begins."""

from collections.abc import Iterator

from bookc.compiler.board.draft import Draft, DraftPage, event_of, named
from bookc.dsl.wording import listing
from bookc.export.pdf.manuscript import Line, plain
from bookc.export.pdf.maps import PrintedSpace
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.model import titles
from bookc.runtime.text import spoken
from bookc.runtime.vocabulary.geometry import BLOCKS_SIGHT, lines_of_sight
from bookc.runtime.vocabulary.kinds import event_row


class MapSetup:
    def __init__(self, book: m.Book, draft: Draft, page: DraftPage) -> None:
        self._book, self._draft = book, draft
        self._events = [event_of(trigger) for trigger in draft.triggers_on(page)]
        self._effects = [statement.effect for statement in draft.effects_on(page)]

    def spots(self, map: m.Map) -> dict[str, PrintedSpace]:
        """A token that an entry puts out isn't drawn, since it isn't there at first."""
        markers = {space.id: list(space.markers) for space in map.spaces}
        placed = {(e.name("token"), named(e.get("at"))) for e in self._effects if e.row == v.effects.PLACE}
        for event in self._events:
            marker, space = event_row(event).draws, event.name("space")
            if event.row == v.events.ACTION:
                marker, space = "action", named(event.get("at"))
            if marker and space in markers and marker not in markers[space] and (marker, space) not in placed:
                markers[space].append(marker)
        return {id: PrintedSpace(titles.of_space(self._book, id), marked) for id, marked in markers.items()}

    def task(self, name: str) -> str:
        tasks = (event for event in self._events if event.row == v.events.TASK and event.name("task") == name)
        return next((wording.word(event, self._book).partition(": ")[2] for event in tasks), spoken(name))

    def setup(self, map: m.Map) -> Iterator[Line]:
        game, spots = self._draft.game, self.spots(map).values()

        def marked(marker: str) -> str:
            names = [spot.name for spot in spots if marker in spot.markers]
            return listing(names) if names else ""

        yield plain(f"Put the {game.figures} on {marked('start') or 'any space'}. The situation is safe.")
        again = "" if game.tokens_return else ", unless you have been here this game"
        if tokens := [f"{token} on {where}" for token in game.tokens if (where := marked(token))]:
            yield plain(f"Put out tokens{again}: {'; '.join(tokens)}.")
        opened_later = {effect.name("task") for effect in self._effects if effect.row == v.effects.OPEN_TASK}
        for name in dict.fromkeys(event.name("task") for event in self._events if event.row == v.events.TASK):
            if name not in opened_later:
                yield plain(f"A group task is open: {self.task(name)}.")


def overruled_sight(map: m.Map) -> Iterator[Line]:
    """Where the writer says otherwise than the drawing."""
    as_drawn = lines_of_sight(map, {frozenset((b.one, b.other)) for b in map.borders if b.kind in BLOCKS_SIGHT})
    sees = {frozenset((sight.space, other)) for sight in map.sight for other in sight.sees if other != sight.space}
    names = {space.id: space.title or spoken(space.id) for space in map.spaces}
    for one, other in sorted(sorted(pair) for pair in sees ^ as_drawn):
        how = "in" if frozenset((one, other)) in sees else "out of"
        yield plain(f"{wording.capitalized(names[one])} is {how} sight of {names[other]}.")
