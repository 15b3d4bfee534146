"""Every row by its id, for parsing, typing, the schema, the narrator and the reference to derive from."""

import copyreg

from bookc.runtime.model.row import Row, rows_in
from bookc.runtime.vocabulary import (
    declarations,
    directions,
    effects,
    events,
    groups,
    hands,
    moves,
    properties,
    queries,
    rolls,
    standing_rules,
)
from bookc.runtime.vocabulary.kinds import CardKind

WRITTEN: list[Row] = []
"""What a writer can spell. Where two patterns fit a line, the earlier wins."""
ROWS: dict[str, Row] = {}
OF_ROLLS = (
    *(row for row in rows_in(rolls) if row not in rolls.OF_AN_OPENING), standing_rules.LIMIT, events.TEST, events.ROLL,
    directions.MID_TEST_RULE, directions.UNUSED, directions.USE_UP,
)  # fmt: skip
"""For a game whose tests go through runtime/table/rules/attempts.py."""
OF_HANDS = (*hands.OF_EITHER_HAND, events.DRAW, events.SPEND, events.THREAT_PLACED, directions.PAY)
"""For a game whose dice or cards go through runtime/table/rules/hands.py."""


def add_row(row: Row, is_written: bool = True) -> None:
    if ROWS.setdefault(row.id, row) is not row:
        raise ValueError(f"there is another row called `{row.id}`")
    if is_written:
        WRITTEN.append(row)
    # Rows are compared by identity, so a copied or pickled book must come back with the same ones.
    copyreg.pickle(type(row), lambda row: (row_by_id, (row.id,)))


def row_by_id(id: str) -> Row:
    return ROWS[id]


def card_kinds() -> list[str]:
    return [row.name for row in WRITTEN if isinstance(row, CardKind)]


for _row in rows_in(declarations, properties, standing_rules, events, effects, queries, rolls, groups, hands, moves):
    add_row(_row)
for _row in rows_in(directions):
    add_row(_row, is_written=False)
