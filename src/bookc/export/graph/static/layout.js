// The second half of the layout: coordinates. A cell's `y` is where links meet it, with room `above` and `below`.

const ROW_GAP = 16, BEND_GAP = 9, COLUMN_GAP = 20, WIDEST_GAP = 180, ROUGH_PASSES = 6, FINE_PASSES = 24;

/** Sets each cell's `x` and `y`, and each link's `path`. Gives the size of the whole. */
function position(columns, links) {
  const cells = columns.flat();
  for (const cell of cells) cell.y = 0;
  columns.forEach((column) => settle(column, column.map(() => [0, 1])));
  for (let pass = 0; pass < ROUGH_PASSES + FINE_PASSES; pass++) {
    for (const column of pass % 2 ? columns.toReversed() : columns) {
      const sides = pass >= ROUGH_PASSES ? ["before", "after"] : [pass % 2 ? "after" : "before"];
      settle(column, column.map((cell) => wish(cell, sides)));
    }
  }
  const top = cells.reduce((least, cell) => Math.min(least, cell.y - cell.above), Infinity);
  for (const cell of cells) cell.y -= top;
  let x = 0;
  for (const column of columns) {
    const width = column.reduce((most, cell) => Math.max(most, cell.w), 0);
    const climbs = column.flatMap((cell) => cell.after.map((segment) => Math.abs(climb(segment))));
    for (const cell of column) Object.assign(cell, { x, edge: x + width, passing: cell.bend && !width });
    const steepest = climbs.reduce((most, each) => Math.max(most, each), 0);
    x += width + (column === columns.at(-1) ? 0 : Math.min(WIDEST_GAP, climbs.length ? COLUMN_GAP + steepest / 9 : 8));
  }
  const size = foldIntoRows(columns, { w: x, h: cells.reduce((most, cell) => Math.max(most, cell.y + cell.below), 0) });
  for (const link of links) link.path = route(link);
  return size;
}

const meeting = (link, cell) => cell.y + (cell === link.from ? link.fromShift : cell === link.to ? link.toShift : 0);
const climb = ({ link, left, right }) => meeting(link, right) - meeting(link, left);
// A folded page is left far below where it is entered, so levelling its links would make a staircase of such pages.
const balance = (link, cell) => (cell.folded ? cell.y : meeting(link, cell));
const tilt = ({ link, left, right }) => balance(link, right) - balance(link, left);

/** Where a cell would like to be, and how much. Nearly level links pull hardest, so they end up straight. */
function wish(cell, sides) {
  let sum = 0, weight = 0;
  for (const side of sides) {
    for (const segment of cell[side]) {
      const away = side === "after" ? tilt(segment) : -tilt(segment);
      const pull = (segment.left.bend && segment.right.bend ? 2 : 1) / (sides.length > 1 ? Math.abs(away) + 2 : 1);
      sum += away * pull;
      weight += pull;
    }
  }
  return weight ? [cell.y + sum / weight, weight] : [cell.y, 1e-4];
}

/** The nearest that a column can come to its wishes without overlap, by pooling adjacent violators. */
function settle(column, wishes) {
  const pools = [], offsets = [];
  column.forEach((cell, at) => {
    const upper = column[at - 1];
    const gap = upper?.bend && cell.bend ? BEND_GAP : ROW_GAP;
    offsets[at] = upper ? offsets[at - 1] + upper.below + gap + cell.above : 0;
    const pool = { first: at, y: wishes[at][0] - offsets[at], weight: wishes[at][1] };
    while (pools.length && pools.at(-1).y > pool.y) {
      const { first, y, weight } = pools.pop();
      pool.y = (y * weight + pool.y * pool.weight) / (weight + pool.weight);
      pool.weight += weight;
      pool.first = first;
    }
    pools.push(pool);
  });
  pools.forEach(({ first, y }, index) => {
    for (let at = first; at < (pools[index + 1]?.first ?? column.length); at++) column[at].y = y + offsets[at];
  });
}

/** Level through each column and curved between them, so that it never runs over an item. An empty column is skipped. */
function route(link) {
  const { from, to, backward } = link, round = Math.round;
  const cells = link.cells.filter((cell) => !cell.passing);
  let y = round(meeting(link, from));
  let path = `M${round(backward ? from.x : from.x + from.w)} ${y}`;
  for (let at = 1; at < cells.length; at++) {
    const [previous, cell] = [cells[at - 1], cells[at]], next = round(meeting(link, cell));
    if (previous.row !== cell.row) {
      path += roundTheFold((backward ? previous : cell).fold, y, next, backward);
      y = next;
    }
    if (next === y) continue;
    // A little is left level at either end, for the arrowhead.
    const lead = (end) => (end.bend || end.pin ? 0 : backward ? -7 : 7);
    const start = round((backward ? previous.x : previous.edge) + lead(previous));
    const end = round((backward ? cell.edge : cell.x) - lead(cell));
    const middle = round((start + end) / 2);
    path += `H${start}C${middle} ${y} ${middle} ${next} ${end} ${next}`;
    y = next;
  }
  return `${path}H${round(backward ? to.x + to.w : to.x)}`;
}
