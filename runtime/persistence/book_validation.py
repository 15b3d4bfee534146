"""Checks what a schema can't about a compiled book from outside: that every name in it fits its use."""

from collections.abc import Iterator
from itertools import pairwise

from bookc.runtime import limits
from bookc.runtime import vocabulary as v
from bookc.runtime.errors import FormatError
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.registry import CARD_SETTINGS, GAMES
from bookc.runtime.vocabulary.geometry import CANVAS_SIDES


def verify(book: m.Book) -> None:
    for fault in _faults(book):
        raise FormatError(f"this compiled book is damaged: {fault}")


def _faults(book: m.Book) -> Iterator[str]:
    if book.start not in book.page_of:
        yield f"it starts at `{book.start}`, which is no page's entry"
    entries = len(book.shared) + sum(len(page.entries) for page in book.pages)
    pages = {page.id for page in book.pages}
    if (len(book.entry_by_id), len(book.variable_by_id), len(pages)) != (
        entries,
        len(book.variables),
        len(book.pages),
    ):
        yield "two pages, entries or variables share an id"
    for variable in book.variables:
        empty_state = isinstance(variable, m.State) and not variable.values
        if empty_state or (isinstance(variable, m.Counter) and not variable.low <= variable.starts <= variable.high):
            yield f"`{variable.id}` has no starting value"
        if isinstance(variable, m.State) and len(variable.value_titles) not in (0, len(variable.values)):
            yield f"the titles of `{variable.id}` don't match its values"
    if (book.board is None) != (book.rules == "story"):
        yield f"a book with `rules {book.rules}` {'has no' if book.board else 'needs a'} board"
    if book.board:
        yield from _board_faults(book, book.board)
    for place in _misfits(book):
        yield _at(place)


def _at(place: m.Place) -> str:
    return f"what came from {place.file}, line {place.line}, doesn't fit the rest"


def _misfits(book: m.Book) -> Iterator[m.Place]:
    story = _Names(book, at_the_table=False)
    yield from (promise.at for promise in book.promises if not story.condition(promise.never))
    for routine, page in tree.routines(book):
        if isinstance(routine, m.Offer) and not story.offer(routine):
            yield routine.at
        yield from story.misfits(routine.body, page)
    for page in book.pages:
        yield from story.misfits(page.arrival, page)
        if (
            (page.upkeep is not None and book.page_of.get(page.upkeep) is not page)
            or not story.parts(page.parts)
            or (page.defers and book.board is None)
            or (page.map and not _map_fits(page.map))
            or not all(story.phrase(feature, "property", "rule") for feature in page.features)
        ):
            yield page.at


def _board_faults(book: m.Book, board: m.Board) -> Iterator[str]:
    destination = book.variable_by_id.get(m.DESTINATION)
    if not (
        isinstance(destination, m.State)
        and destination.lasts == "visit"
        and destination.values[0] not in book.page_of
        and all(entry in book.page_of for entry in destination.values[1:])
    ):
        yield f"`{m.DESTINATION}` must be a state that lasts a visit, and lists nowhere and then pages' entries"
    for id in (*board.table_keeps, *board.secrets):
        if id not in book.variable_by_id:
            yield f"its board names `{id}`, which is no variable"
    if len(book.card_by_id) != len(board.cards):
        yield "two cards share an id"
    ruled = [name for rules, game in GAMES.items() if rules == book.rules for name in game.settings]
    given = [setting.name for setting in board.settings]
    # A book from an older bookc has none of the settings that name a card, and plays by the usual ones.
    left_out = [name for name in ruled if name in CARD_SETTINGS and name not in given]
    if sorted([*given, *left_out]) != sorted([*ruled, "header"]):
        yield f"its settings aren't those of `rules {book.rules}`"
    table, pages = _Names(book, at_the_table=True), {page.id for page in book.pages}
    yield from (f"the setting `{each.name}` doesn't fit" for each in board.settings if not table.given(each.value))
    for travel in board.travel:
        if not _map_fits(travel) or not all(space.id in pages for space in travel.spaces):
            yield _at(travel.at)
    for card in board.cards:
        yield from map(_at, _card_misfits(table, card.text, card))


def _card_misfits(table: "_Names", text: m.Block, holder: m.Card | m.Feature) -> Iterator[m.Place]:
    yield from table.misfits(text, None)
    for trigger in holder.triggers:
        if not (table.phrase(trigger.header, "trigger") and table.parts(trigger.parts)):
            yield trigger.at
        yield from table.misfits(trigger.body, None)
    for feature in holder.features:
        if not table.phrase(feature.phrase, "property", "rule"):
            yield feature.phrase.at
        yield from _card_misfits(table, feature.body, feature)


def _map_fits(map: m.Map) -> bool:
    ids, letters = {space.id for space in map.spaces}, {space.letter for space in map.spaces}
    named = {id for border in map.borders for id in (border.one, border.other)}
    named |= {id for sight in map.sight for id in (sight.space, *sight.sees)}
    named |= {id for line in map.sightlines for id in (line.one, line.other)}
    return (
        len({len(row) for row in map.cells}) == 1
        and {cell for row in map.cells for cell in row} - {"."} == letters
        and len(ids) == len(letters) == len(map.spaces)
        and named <= ids
        and _shapes_fit(map)
    )


def _shapes_fit(map: m.Map) -> bool:
    if not map.canvas:
        return not (map.sightlines or any(space.outline or space.label_point for space in map.spaces))

    def on_canvas(points: tuple[int, ...]) -> bool:
        return len(points) % 2 == 0 and all(0 <= each <= map.canvas[index % 2] for index, each in enumerate(points))

    return (
        len(map.canvas) == 2
        and all(side in CANVAS_SIDES for side in map.canvas)
        and all(len(space.outline) >= 6 and len(space.label_point) == 2 for space in map.spaces)
        and all(on_canvas(space.outline) and on_canvas(space.label_point) for space in map.spaces)
        and all(0 <= index < len(map.borders) for line in map.sightlines for index in line.crosses)
    )


def _roll_fits(roll: m.Roll) -> bool:
    ranges = [
        (0, roll.dice - 1),
        *sorted((arm.low, arm.high) for arm in roll.arms),
        (roll.dice * roll.sides + 1, 0),
    ]
    seamless = all(below[1] + 1 == above[0] for below, above in pairwise(ranges))
    return seamless and 1 <= roll.dice <= limits.DICE and 1 <= roll.sides <= limits.SIDES


class _Names:
    """Says whether each kind of node fits the book.

    What is `at_the_table` is only worded, so its conditions and values may hold phrases. The story's own are
    worked out, so they may not.
    """

    def __init__(self, book: m.Book, at_the_table: bool) -> None:
        self.book, self.variables, self.at_the_table = book, book.variable_by_id, at_the_table
        self.worded: _Names = self if at_the_table else _Names(book, at_the_table=True)

    def misfits(self, block: m.Block, page: m.Page | None) -> Iterator[m.Place]:
        return (statement.at for statement in tree.statements(block) if not self._statement(statement, page))

    def _statement(self, statement: m.Statement, page: m.Page | None) -> bool:
        book = self.book
        match statement:
            case m.Prose() | m.Note() | m.Picture() | m.Riddle():
                return self.parts(statement.parts)
            case m.Put(value=str(value)):
                return self._is_state_value(statement.variable, value)
            case m.Put():
                return isinstance(self.variables.get(statement.variable), m.Flag | m.Item)
            case m.Store():
                return self._value(m.Count(statement.variable)) and self._value(statement.value)
            case m.If():
                return all(self.condition(branch.condition) for branch in statement.branches)
            case m.Choose():
                return all(map(self.offer, statement.options))
            case m.Test():
                return self._value(statement.difficulty) and self.phrase(statement.by, "group")
            case m.Roll():
                return _roll_fits(statement)
            case m.Link(verb="turn"):
                may_wait = book.board is not None and not statement.at_once and (page is None or page.defers)
                recordable = not may_wait or self._is_state_value(m.DESTINATION, statement.entry)
                return statement.entry in book.page_of and recordable
            case m.Link():
                return statement.entry in book.entry_by_id and book.page_of.get(statement.entry) in (page, None)
            case m.End():
                return self.parts(statement.parts) and (statement.then is None or statement.then in book.page_of)
            case m.Assert():
                return self.condition(statement.condition)
            case m.Do():
                return self.phrase(statement.effect, "effect") and self._steps_fit(statement)
            case m.Each():
                return statement.over.row in (v.effects.PICK, v.effects.EACH) and self.phrase(statement.over, "effect")
            case m.Ask():
                askable = isinstance(statement.query, m.Condition | m.Value) and self.worded.given(statement.query)
                return book.board is not None and askable and self._holds_a_guess(statement.variable)
            case m.Depart():
                return book.board is not None
        return True

    def _steps_fit(self, said: m.Do) -> bool:
        if not said.steps:
            return True
        is_the_tables = all(isinstance(step, tree.TABLE_STEPS) for step in tree.statements(said.steps))
        return said.effect.row is v.effects.SAYS and is_the_tables and not any(self.worded.misfits(said.steps, None))

    def parts(self, parts: tuple[m.Part, ...]) -> bool:
        return not parts or all(
            isinstance(self.variables.get(part.variable), m.Counter | m.State | m.Item)
            if isinstance(part, m.Show)
            else self.condition(part.condition)
            for part in tree.prose_parts(parts)
        )

    def offer(self, offer: m.Offer) -> bool:
        payable = offer.cost is None or (offer.cost.amount >= 0 and self._value(m.Count(offer.cost.variable)))
        return (
            payable
            and self.condition(offer.condition)
            and self.phrase(offer.event, "event")
            and self.parts(offer.parts)
        )

    def phrase(self, phrase: m.Phrase | None, *kinds: str) -> bool:
        return phrase is None or (phrase.row.kind in kinds and self.worded.given(phrase))

    def given(self, given: m.Given) -> bool:
        if isinstance(given, str | bool):
            return True
        if isinstance(given, m.Listed):
            return all(map(self.given, given.items))
        if isinstance(given, m.Phrase):
            ours = self.book.rules in GAMES and GAMES[self.book.rules].has(given.row)
            return ours and all(self.given(argument.value) for argument in given.arguments)
        return self._value(given) if isinstance(given, m.Value) else self.condition(given)

    def condition(self, condition: m.Condition | None) -> bool:
        return condition is None or all(map(self._atom, tree.atoms(condition)))

    def _atom(self, atom: m.Condition) -> bool:
        match atom:
            case m.IsSet():
                return isinstance(self.variables.get(atom.variable), m.Flag)
            case m.Has():
                return isinstance(self.variables.get(atom.variable), m.Item)
            case m.Is():
                return self._is_state_value(atom.variable, atom.value)
            case m.Seen():
                return atom.entry in self.book.entry_by_id
            case m.Compare():
                return self._value(atom.left) and self._value(atom.right)
            case m.Phrase():
                return self.at_the_table and self.phrase(atom, "query")
        return True

    def _value(self, value: m.Value) -> bool:
        match value:
            case m.Count():
                return isinstance(self.variables.get(value.variable), m.Counter)
            case m.Sum():
                return all(map(self._value, value.terms))
            case m.Times() | m.Half():
                return self._value(value.value)
            case m.Phrase():
                return self.at_the_table and self.phrase(value, "value")
        return True

    def _is_state_value(self, variable: str, value: str) -> bool:
        state = self.variables.get(variable)
        return isinstance(state, m.State) and value in state.values

    def _holds_a_guess(self, variable: str) -> bool:
        """It starts at the value that stands for no guess, and has another to answer with."""
        guess = self.variables.get(variable)
        if isinstance(guess, m.Counter):
            return guess.starts == guess.low < guess.high
        return isinstance(guess, m.State) and len(guess.values) > 1
