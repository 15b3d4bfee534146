// Geometry on the canvas: hit tests, snapping, and the edges that spaces share. A point is `[x, y]`.

/** A point on a slanted edge is rounded to whole numbers, which moves it by less than this. */
const ROUNDING = 0.75;
const LABEL_SAMPLES = 12;

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const same = (a, b) => a[0] === b[0] && a[1] === b[1];
export const edgesOf = (outline) => outline.map((point, index) => [point, outline[(index + 1) % outline.length]]);
export const rectangle = ([x, y], [right, bottom]) => [[x, y], [right, y], [right, bottom], [x, bottom]];
export const along = ([a, b], part) => [a[0] + (b[0] - a[0]) * part, a[1] + (b[1] - a[1]) * part];
export const rounded = (point) => point.map(Math.round);

export function area(outline) {
  return Math.abs(edgesOf(outline).reduce((sum, [a, b]) => sum + a[0] * b[1] - b[0] * a[1], 0)) / 2;
}

function nearestOn([a, b], point) {
  const part = ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])) / (distance(a, b) ** 2 || 1);
  return along([a, b], Math.min(1, Math.max(0, part)));
}

export const distanceTo = (edge, point) => distance(nearestOn(edge, point), point);

/** The item that `measure` finds nearest, if any is within `reach`. */
export function nearest(items, measure, reach) {
  let found;
  for (const item of items) {
    const away = measure(item);
    if (away <= reach) [found, reach] = [item, away];
  }
  return found;
}

export function contains(outline, [x, y]) {
  const crossed = edgesOf(outline).filter(([a, b]) => a[1] > y !== b[1] > y && x < a[0] + ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1]));
  return crossed.length % 2 === 1;
}

/** To a corner, or else an edge, and level or plumb with a corner where it nearly is. `to` says which. */
export function snapped(point, outlines, anchors, reach) {
  const corner = nearest([...outlines.flat(), ...anchors], (each) => distance(each, point), reach);
  if (corner) return { point: corner, to: "corner" };
  // A rectangle that missed its neighbour's level by a hair would be trimmed to a shape with a thin spur.
  const aligned = point.map((value, axis) => {
    const away = (each) => Math.abs(each[axis] - value);
    return (nearest(anchors, away, reach) ?? nearest(outlines.flat(), away, reach / 2))?.[axis] ?? value;
  });
  const edge = nearest(outlines.flatMap(edgesOf), (each) => distanceTo(each, point), reach);
  return { point: rounded(edge ? nearestOn(edge, aligned) : aligned), to: edge ? "edge" : null };
}

/** Gives each outline the corners of the others that lie on its edges, so that a shared edge has the same ends in both. */
export function welded(outlines) {
  const corners = [...new Map(outlines.flat().map((point) => [String(point), point])).values()];
  return outlines.map((outline) => {
    const own = new Set(outline.map(String)), others = corners.filter((point) => !own.has(String(point)));
    return edgesOf(outline).filter(([a, b]) => !same(a, b)).flatMap(([a, b]) => {
      const on = others.filter((point) => distanceTo([a, b], point) < ROUNDING);
      return [a, ...on.sort((one, other) => distance(a, one) - distance(a, other))];
    });
  });
}

/** Each pair of spaces that share a stretch of edge, as `{one, other, edges}`. */
export function neighbours(spaces) {
  const owners = new Map(), pairs = new Map();
  welded(spaces.map(({ outline }) => outline)).forEach((outline, index) => {
    const other = spaces[index].letter;
    for (const edge of edgesOf(outline)) {
      const key = String(edge.map(String).sort()), one = owners.get(key) ?? other, pair = `${one} ${other}`;
      owners.set(key, one);
      if (one !== other) pairs.set(pair, { one, other, edges: [...(pairs.get(pair)?.edges ?? []), edge] });
    }
  });
  return [...pairs.values()];
}

/** A point well inside, and how far the outline is from it. */
export function labelPoint(outline) {
  const [xs, ys] = [0, 1].map((axis) => outline.map((point) => point[axis])), edges = edgesOf(outline);
  const low = [Math.min(...xs), Math.min(...ys)], high = [Math.max(...xs), Math.max(...ys)], middle = along([low, high], 0.5);
  let best = { point: middle, room: 0, worth: -Infinity };
  for (let column = 1; column < LABEL_SAMPLES; column++) {
    for (let row = 1; row < LABEL_SAMPLES; row++) {
      const point = [along([low, high], column / LABEL_SAMPLES)[0], along([low, high], row / LABEL_SAMPLES)[1]];
      if (!contains(outline, point)) continue;
      const room = Math.min(...edges.map((edge) => distanceTo(edge, point))), worth = room - distance(point, middle) / 20;
      if (worth > best.worth) best = { point, room, worth };
    }
  }
  return best;
}
