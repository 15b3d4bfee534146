// The first half of a layered layout: which column each item stands in, and in what order. Sizes play no part.
// Items take the even columns. Labels, and the bends of long links, take cells in between.

const SWEEPS = 12;

/** Items may be pinned to the "left" or "right" edge, where they keep their given order. Early items are roots. */
function arrange(items, links) {
  const free = items.filter((item) => !item.pin);
  rank(free, links.filter((link) => !link.from.pin && !link.to.pin));
  const last = free.reduce((most, item) => Math.max(most, item.rank), 0);
  for (const item of items) item.rank = 2 * (item.pin === "left" ? 0 : item.pin ? last + 2 : item.rank + 1);
  const columns = Array.from({ length: 2 * last + 5 }, () => []);
  for (const item of items) Object.assign(item, { before: [], after: [], trunks: new Map() });
  for (const link of links) thread(link);
  fill(columns, items);
  untangle(columns);
  return columns;
}

function rank(items, links) {
  for (const item of items) Object.assign(item, { exits: [], later: [], earlier: [], found: -1, rank: 0 });
  for (const link of links) {
    link.from.exits.push([link.to, link]);
    if (link.both) link.to.exits.push([link.from, link]);
  }
  const precede = (one, other) => (one.later.push(other), other.earlier.push(one));
  // The shortest ways from the start all point forward. Any other link does too, unless that would close a loop
  // or put something ahead of the start.
  const found = [], rest = new Set(links);
  for (const root of items) {
    if (root.found >= 0) continue;
    for (let at = (root.found = found.push(root) - 1); at < found.length; at++) {
      for (const [next, link] of found[at].exits) {
        if (next.found >= 0) continue;
        next.found = found.push(next) - 1;
        precede(found[at], next);
        rest.delete(link);
      }
    }
  }
  for (const { from, to, both } of [...rest].sort((a, b) => a.from.found - b.from.found)) {
    const [one, other] = both && to.found < from.found ? [to, from] : [from, to];
    if (other === items[0] || (one !== items[0] && leadsTo(other, one))) precede(other, one);
    else precede(one, other);
  }
  const waiting = new Map(items.map((item) => [item, item.earlier.length]));
  const sorted = items.filter((item) => !item.earlier.length);
  for (const item of sorted) {
    for (const next of item.later) {
      next.rank = Math.max(next.rank, item.rank + 1);
      waiting.set(next, waiting.get(next) - 1);
      if (!waiting.get(next)) sorted.push(next);
    }
  }
  for (const item of sorted.reverse()) {
    if (item === items[0] || item.later.length <= item.earlier.length) continue;
    item.rank = item.later.reduce((least, next) => Math.min(least, next.rank), Infinity) - 1;
  }
}

function leadsTo(start, goal) {
  const seen = new Set([start]);
  for (const item of seen) {
    if (item === goal) return true;
    for (const next of item.later) seen.add(next);
  }
  return false;
}

/** Gives a link its cells. Links of one look to one target share a trunk, which keeps a hub from flooding the page. */
function thread(link) {
  const { from, to } = link, step = Math.sign(to.rank - from.rank);
  const cell = (rank) => ({ rank, w: 0, above: 0, below: 0, bend: true, before: [], after: [] });
  link.backward = step < 0;
  link.cells = [from];
  let shared = false;
  for (let rank = from.rank + step; ; rank += step) {
    const previous = link.cells.at(-1), wasShared = shared;
    let next = to;
    if (rank === from.rank + step) {
      next = cell(rank); // Its own, for its label.
    } else if (rank !== to.rank) {
      const key = `${link.trunk} ${rank}`;
      shared = to.trunks.has(key);
      if (!shared) to.trunks.set(key, cell(rank));
      next = to.trunks.get(key);
    }
    link.cells.push(next);
    if (!wasShared) {
      const [left, right] = step > 0 ? [previous, next] : [next, previous];
      const segment = { left, right, link };
      left.after.push(segment);
      right.before.push(segment);
    }
    if (next === to) return;
  }
}

/** Depth first, so that a tree starts with no crossing, and siblings in the order that they were written. */
function fill(columns, items) {
  const placed = new Set();
  const place = (cell) => (placed.add(cell), (cell.order = columns[cell.rank].push(cell) - 1));
  items.filter((item) => item.pin).forEach(place);
  for (const pending = items.filter((item) => !item.pin).reverse(); pending.length; ) {
    const cell = pending.pop();
    if (placed.has(cell)) continue;
    place(cell);
    for (const { left } of cell.before) pending.push(left);
    for (const { right } of cell.after.toReversed()) pending.push(right);
  }
}

function untangle(columns) {
  const number = (column) => column.forEach((cell, order) => (cell.order = order));
  let best = columns.map((column) => [...column]), fewest = crossings(columns);
  for (let sweep = 0; sweep < SWEEPS && fewest; sweep++) {
    const [side, end] = sweep % 2 ? ["after", "right"] : ["before", "left"];
    const inner = columns.slice(1, -1);
    for (const column of sweep % 2 ? inner.reverse() : inner) {
      const moving = column.filter((cell) => cell[side].length);
      for (const cell of moving) cell.pull = cell[side].reduce((sum, each) => sum + each[end].order, 0) / cell[side].length;
      moving.sort((a, b) => a.pull - b.pull);
      let next = 0;
      column.forEach((cell, at) => cell[side].length && (column[at] = moving[next++]));
      number(column);
    }
    const count = crossings(columns);
    if (count < fewest) [best, fewest] = [columns.map((column) => [...column]), count];
  }
  best.forEach((column, at) => number((columns[at] = column)));
}

/** Counts inversions with a Fenwick tree. */
function crossings(columns) {
  let count = 0;
  for (let at = 0; at + 1 < columns.length; at++) {
    const tree = new Int32Array(columns[at + 1].length + 1);
    let drawn = 0;
    for (const { after } of columns[at]) {
      for (const { right } of after) {
        count += drawn;
        for (let index = right.order + 1; index; index -= index & -index) count -= tree[index];
      }
      for (const { right } of after) {
        for (let index = right.order + 1; index < tree.length; index += index & -index) tree[index]++;
      }
      drawn += after.length;
    }
  }
  return count;
}
