"""Every row, for parsing, typing, the schema, the narrator and the reference to derive from."""

from bookc.runtime.vocabulary import chains, effects, events, properties
from bookc.runtime.vocabulary.row import Row

WRITTEN: tuple[Row, ...] = (
    *properties.DECLARATIONS,
    *properties.PROPERTIES,
    *effects.STANDING_RULES,
    events.TRIGGER,
    *events.EVENTS,
    *effects.EFFECTS,
    *effects.QUERIES,
    *effects.PARTS,
    *events.MOVES,
)
"""What a writer can spell. Where two patterns fit a line, the earlier wins."""

_MADE = (*events.OFFERED_BY_THE_FRAME, *effects.DIRECTIONS, *chains.QUESTIONS, chains.CARDS_NOW)
ROWS: dict[str, Row] = {row.id: row for row in (*WRITTEN, *_MADE)}
