// Folds a long, thin drawing into rows, like lines of text. A link goes round the end of one row to the start of the next.

const SHORTEST_ROW = 1500, THINNEST = 4, SHAPE = 1.6, ROW_MARGIN = 36, LANE = 8, CORNER = 10;

/** Moves the cells and gives each its `row`. Those that begin a row get the `fold` by which it is reached. */
function foldIntoRows(columns, size) {
  const thickness = columns.map(extentOf).reduce((most, { top, bottom }) => Math.max(most, bottom - top), 0);
  if (size.w < 1.5 * SHORTEST_ROW || size.w < THINNEST * Math.min(size.h, 2 * thickness)) return size;
  const rows = cutIntoRows(columns, Math.max(SHORTEST_ROW, Math.sqrt(SHAPE * size.w * (thickness + 3 * ROW_MARGIN))));
  if (rows.length === 1) return size;
  const whole = { w: 0, h: 0, folded: true };
  let end = 0;
  rows.forEach((row, number) => {
    const cells = row.flat(), lanes = number ? row[0] : [], extent = extentOf(cells), room = LANE * lanes.length;
    // The uppermost link goes furthest out and lowest down, so that none crosses another on the way.
    lanes.forEach((cell, lane) => {
      const outward = room - LANE * lane;
      cell.fold = { right: end + COLUMN_GAP + outward, across: whole.h + ROW_MARGIN + outward, left: CORNER + outward };
      cell.passing = false;
    });
    const [left, top] = number ? [CORNER + room + COLUMN_GAP, whole.h + 2 * ROW_MARGIN + room] : [0, 0];
    const [across, down] = [number ? left - extent.left : 0, top - extent.top];
    for (const cell of cells) Object.assign(cell, { row: number, x: cell.x + across, edge: cell.edge + across, y: cell.y + down });
    whole.w = Math.max(whole.w, end + COLUMN_GAP + room + CORNER, extent.right + across + COLUMN_GAP);
    [end, whole.h] = [extent.right + across, extent.bottom + down];
  });
  return whole;
}

/** A row begins with a column of labels, and where that holds fewest links. Ports stay in the first row and the last. */
function cutIntoRows(columns, width) {
  const places = [...columns.keys()].filter((at) => at % 2 && at > 2 && at < columns.length - 3 && columns[at].length);
  const xOf = (at) => columns[at][0].x, end = extentOf(columns.flat()).right, rows = [];
  let first = 0;
  for (let x = 0; end - x > 1.15 * width; x = xOf(first)) {
    const far = places.filter((at) => xOf(at) > x + 0.8 * width);
    if (!far.length) break;
    const near = far.filter((at) => xOf(at) <= x + width);
    const cut = near.reduce((best, at) => (columns[at].length <= columns[best].length ? at : best), far[0]);
    rows.push(columns.slice(first, cut));
    first = cut;
  }
  return [...rows, columns.slice(first)];
}

function extentOf(cells) {
  const extent = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, edge, y, above, below } of cells) {
    extent.left = Math.min(extent.left, x);
    extent.top = Math.min(extent.top, y - above);
    extent.right = Math.max(extent.right, edge);
    extent.bottom = Math.max(extent.bottom, y + below);
  }
  return extent;
}

/** The piece of a path from the level `from` in one row to the level `to` in the other. */
function roundTheFold(fold, from, to, backward) {
  const [right, across, left] = [fold.right, fold.across, fold.left].map(Math.round);
  const [one, other] = backward ? [left, right] : [right, left], step = backward ? -CORNER : CORNER;
  return `H${one - step}Q${one} ${from} ${one} ${from + step}V${across - step}Q${one} ${across} ${one - step} ${across}`
    + `H${other + step}Q${other} ${across} ${other} ${across + step}V${to - step}Q${other} ${to} ${other + step} ${to}`;
}
