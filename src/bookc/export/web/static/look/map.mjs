// Draws a compiled book's `Map` as SVG. It stands alone, and is styled by map.css.

const NARROWEST = 32, WIDEST = 128, LOWEST = 68, HIGHEST = 88, SQUEEZED = 64, MARGIN = 4, INSET = 4;
const LARGEST_TYPE = 13, SMALLEST_TYPE = 9;

// Strokes in a box of 16, about the origin.
const ICONS = {
  "start": "M-4 7V-7M-4-6H6L3-3L6 0H-4",
  "enemies": "M-6-6L6 6M6-6L-6 6M1.5 5.5L5.5 1.5M-1.5 5.5L-5.5 1.5",
  "search": "M2 2L6.5 6.5M3-1.5A4.5 4.5 0 1 1-6-1.5A4.5 4.5 0 1 1 3-1.5",
  "hiding": "M-7-2Q0 6 7-2M0 2V5.5M-4.2 .8L-6 4M4.2 .8L6 4",
  "point of interest": "M0-7.5L7.5 0L0 7.5L-7.5 0ZM0-3V.5M0 3V3.1",
  "objective": "M6.5 0A6.5 6.5 0 1 1-6.5 0A6.5 6.5 0 1 1 6.5 0M2 0A2 2 0 1 1-2 0A2 2 0 1 1 2 0",
  "insight": "M0-7Q1-1 7 0Q1 1 0 7Q-1 1-7 0Q-1-1 0-7",
  "rabbit hole": "M0 0A1.5 1.5 0 0 1 3 0A3.2 3.2 0 0 1-3.4 0A5 5 0 0 1 6.6 0A6.7 6.7 0 0 1-6.8 0",
  "exit": "M0-6H-6V6H0M-2 0H7M4-3L7 0L4 3",
  "party": "M0 7.5L-4.2 0A5 5 0 1 1 4.2 0ZM0-2.7V-2.6",
  "mission": "M0-7L2-2.3L7-2L3.2 1.5L4.3 6.5L0 3.8L-4.3 6.5L-3.2 1.5L-7-2L-2-2.3Z",
  "door": "M-2.5 4V-4H2.5V4Z",
  "locked": "M-3.2 4V-.5H3.2V4ZM-2-.5V-2A2 2 0 0 1 2-2V-.5",
};
ICONS.scavenge = ICONS.search;
const PRINTED = ["start", "enemies", "search", "scavenge", "hiding"];
// No border depends on its colour alone.
const LETTERED = ["red", "green", "blue", "yellow"];
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

let mapsDrawn = 0, ruler;

/**
 * Returns a <figure> that fits itself to its container's width. Every option may be left out.
 *
 *   label        what a screen reader calls the map
 *   names        {space id: name}, in place of the ids
 *   markers      {space id: [marker]}, in place of the map's own
 *   borders      [{one, other, kind}], in place of the map's own
 *   pieces       {space id: [{name, short, kind: "hero" | "enemy" | "token", active, id, classes}]}
 *                `short` is 1 or 2 characters, and `classes` is text to add to the piece's class
 *   highlighted  [space id], and `highlightMeans`, the words for it
 *   selected     a space id
 *   onTap        called with a space's id on a click, Enter or Space, and with the `id` of any piece that was clicked
 *   legend       false to leave it out
 *   tallest      a height to keep within, so far as its rows can be squeezed
 *   width        the width to draw at until the figure is in the document
 */
export function drawMap(map, options = {}) {
  const { names, markers, pieces, borders = map.borders, highlighted = [] } = options;
  const own = (table, id) => (table && Object.hasOwn(table, id) ? table[id] : undefined);
  const spaces = map.spaces.map(({ id, letter, title, markers: printed }) => ({
    id,
    letter,
    name: own(names, id) ?? title ?? id.split(/[./:]/).at(-1).replaceAll("_", " "),
    markers: own(markers, id) ?? printed,
    pieces: own(pieces, id) ?? [],
    highlighted: highlighted.includes(id),
  }));
  const figure = document.createElement("figure"), frame = document.createElement("div");
  figure.className = "map";
  frame.className = "map-frame";
  figure.append(frame);
  if (options.legend !== false) figure.append(legend(spaces, borders));

  let drawnAt = 0;
  figure.fit = (width = frame.clientWidth) => {
    if (!width || width === drawnAt) return;
    const focused = frame.contains(document.activeElement) && document.activeElement.dataset.space;
    const font = getComputedStyle(document.documentElement).getPropertyValue("--sans") || "sans-serif";
    frame.replaceChildren(drawing(map, spaces, borders, options, (drawnAt = width), font));
    if (focused) figure.focusSpace(focused);
  };
  figure.focusSpace = (id) => focusSpace(frame, id);
  figure.fit(options.width ?? 480);
  // Drawing changes the height, which an observer may not do in its own frame.
  new ResizeObserver(() => requestAnimationFrame(() => figure.fit())).observe(frame);
  return figure;
}

/** A space's borders in words, a kind at a time, such as "wall to cellar, yard". */
export function bordersOf(id, borders, nameOf) {
  const own = borders.filter(({ one, other }) => one === id || other === id);
  const beyondThose = (kind) => own.filter((each) => each.kind === kind).map(({ one, other }) => nameOf(one === id ? other : one));
  return [...new Set(own.map(({ kind }) => kind))].map((kind) => `${borderName(kind)} to ${beyondThose(kind).join(", ")}`);
}

function borderName(kind) {
  return kind === "locked" ? "locked door" : LETTERED.includes(kind) ? `${kind} border` : kind;
}

function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) if (value !== undefined) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function focusSpace(within, id) {
  [...within.querySelectorAll(".map-space")].find((space) => space.dataset.space === id)?.focus({ preventScroll: true });
}

function drawing(map, spaces, borders, options, width, font) {
  const columns = map.cells[0].length, serial = ++mapsDrawn;
  const across = Math.max(NARROWEST, Math.min(WIDEST, Math.floor((width - 2 * MARGIN) / columns)));
  const crowded = spaces.some((space) => space.pieces.length);
  // A narrow cell is tall, so that a name can run up it.
  const isNarrow = across < 1.5 * NARROWEST;
  const roomy = (isNarrow ? HIGHEST : Math.max(LOWEST, Math.min(HIGHEST, across))) + (crowded ? 18 : 0);
  const room = Math.max(isNarrow ? HIGHEST : SQUEEZED, Math.floor((options.tallest ?? Infinity) / map.cells.length));
  const grid = { cells: map.cells, across, down: Math.min(roomy, room), font };
  const [wide, high] = [columns * across + 2 * MARGIN, map.cells.length * grid.down + 2 * MARGIN];
  const picture = svg("svg", {
    width: wide, height: high, viewBox: `${-MARGIN} ${-MARGIN} ${wide} ${high}`,
    role: "group", "aria-label": options.label ?? map.title ?? "Map",
  });
  const sides = sidesOf(grid), nameOf = (id) => spaces.find((space) => space.id === id).name;
  const tabStop = spaces.find(({ id }) => id === options.selected) ?? spaces.find((space) => space.highlighted) ?? spaces[0];

  spaces.forEach((space, index) => {
    const cells = cellsOf(grid, space.letter), clip = `map-${serial}-${index}`, selected = space.id === options.selected;
    const floor = cells.map(([row, column]) => `M${column * across} ${row * grid.down}h${across}v${grid.down}h${-across}z`).join("");
    const facts = [
      space.name,
      space.highlighted && (options.highlightMeans ?? "highlighted"),
      [...space.markers, ...space.pieces.map((piece) => piece.name)].join(", "),
      ...bordersOf(space.id, borders, nameOf),
    ].filter(Boolean).join("; ");
    const group = svg(
      "g",
      { class: `map-space${space.highlighted ? " highlighted" : ""}${selected ? " selected" : ""}`, "data-space": space.id, role: "img", "aria-label": facts },
      svg("title", {}, facts),
      svg("clipPath", { id: clip }, svg("path", { d: floor })),
      svg("path", { class: "map-floor", d: floor }),
      svg("path", { class: "map-ring", "clip-path": `url(#${clip})`, d: pathOf(sides.filter((side) => side.letters.includes(space.letter))) }),
      contents(grid, space, cells),
    );
    if (options.onTap) {
      group.setAttribute("role", "button");
      group.setAttribute("aria-pressed", selected);
      // One stop for Tab; the arrows move within the map.
      group.setAttribute("tabindex", space === tabStop ? 0 : -1);
      group.addEventListener("click", ({ target }) => options.onTap(space.id, target.closest(".map-piece")?.dataset.piece));
      group.addEventListener("keydown", (event) => {
        if (event.key === "Enter" || event.key === " ") options.onTap(space.id);
        else if (event.key in ARROWS) focusSpace(picture, beyond(grid, spaces, space, cells, ARROWS[event.key]).id);
        else return;
        event.preventDefault();
      });
    }
    picture.append(group);
  });

  const letterOf = new Map(spaces.map(({ id, letter }) => [id, letter]));
  const lines = svg("g", { class: "map-borders", "aria-hidden": true }, border("edge", sides.filter((side) => side.letters.includes("."))));
  for (const { one, other, kind } of borders) {
    lines.append(border(kind, sides.filter(({ letters }) => letters.includes(letterOf.get(one)) && letters.includes(letterOf.get(other)))));
  }
  picture.append(lines);
  return picture;
}

function cellsOf(grid, letter) {
  return grid.cells.flatMap((letters, row) => letters.flatMap((found, column) => (found === letter ? [[row, column]] : [])));
}

/** Every side of a cell that has something else beyond it. */
function sidesOf({ cells, across, down }) {
  const at = (row, column) => cells[row]?.[column] ?? ".", sides = [];
  for (let row = 0; row <= cells.length; row++) {
    for (let column = 0; column <= cells[0].length; column++) {
      const here = at(row, column), x = column * across, y = row * down;
      if (here !== at(row - 1, column)) sides.push({ letters: [here, at(row - 1, column)], x, y, dx: across, dy: 0 });
      if (here !== at(row, column - 1)) sides.push({ letters: [here, at(row, column - 1)], x, y, dx: 0, dy: down });
    }
  }
  return sides;
}

function pathOf(sides) {
  return sides.map(({ x, y, dx, dy }) => `M${x} ${y}l${dx} ${dy}`).join("");
}

/** The nearest other space in a direction, across any hole in the map. */
function beyond(grid, spaces, from, cells, [rows, columns]) {
  for (let steps = 1; steps < grid.cells.length + grid.cells[0].length; steps++) {
    for (const [row, column] of cells) {
      const letter = grid.cells[row + rows * steps]?.[column + columns * steps];
      const found = letter !== from.letter && spaces.find((space) => space.letter === letter);
      if (found) return found;
    }
  }
  return from;
}

function border(kind, sides) {
  const group = svg("g", { class: `map-border ${kind}` }, svg("path", { d: pathOf(sides) }));
  const sign = LETTERED.includes(kind) ? svg("text", {}, kind[0].toUpperCase()) : kind in ICONS && icon(kind);
  if (sign && sides.length) {
    const { x, y, dx, dy } = sides[Math.floor(sides.length / 2)];
    // Low on an upright side, clear of the names.
    group.append(svg("g", { transform: `translate(${x + dx / 2} ${y + dy * 0.8})` }, svg("circle", { r: kind in ICONS ? 8 : 6.5 }), sign));
  }
  return group;
}

function icon(name) {
  const story = PRINTED.includes(name) ? "" : " story";
  return Object.hasOwn(ICONS, name) ? svg("path", { class: `map-icon${story}`, d: ICONS[name] }) : svg("text", {}, [...name][0]);
}

function piece({ name, short = [...name][0].toUpperCase(), kind = "token", active, id, classes = "" }) {
  const shape = kind === "hero" ? svg("circle", { r: 9 })
    : kind === "enemy" ? svg("rect", { x: -8.5, y: -8.5, width: 17, height: 17, rx: 2 })
    : svg("rect", { x: -6.5, y: -6.5, width: 13, height: 13, rx: 2, transform: "rotate(45)" });
  return svg("g", { class: `map-piece ${kind} ${active ? "active" : ""} ${classes}`, "data-piece": id }, shape, svg("text", {}, short));
}

/** The name, markers and pieces, in whichever rectangle of the space shows the name best. */
function contents(grid, space, cells) {
  const signs = [...space.markers.map(icon), ...space.pieces.map(piece)], step = space.pieces.length ? 20 : 17;
  const font = (size) => `${space.highlighted ? 700 : 400} ${size}px ${grid.font}`;
  const fits = rectangles(grid, space.letter, cells).map((box) => {
    const perRow = Math.max(1, Math.floor((box.width - 4) / step)), rows = Math.ceil(signs.length / perRow);
    const signsHigh = Math.min(rows * step, box.height * 0.7);
    return { box, perRow, rows, signsHigh, ...lettering(space.name, box.width - 2 * INSET, box.height - 2 * INSET - signsHigh, font) };
  });
  const { box, perRow, rows, signsHigh, lines, size, upright, high } = fits.reduce((best, fit) => (fit.merit > best.merit ? fit : best));
  const group = svg("g", { transform: `translate(${box.x + box.width / 2} ${box.y + (box.height - high - signsHigh) / 2})`, "aria-hidden": true });
  const name = svg("g", { class: "map-name", "font-size": size, transform: `translate(0 ${high / 2})${upright ? "" : " rotate(-90)"}` });
  name.append(...lines.flatMap((line, index) => [svg("text", { y: (index - (lines.length - 1) / 2) * size * 1.15 }, line), " "]));
  group.append(name);
  signs.forEach((sign, index) => {
    const row = Math.floor(index / perRow), inRow = Math.min(perRow, signs.length - row * perRow);
    const x = ((index % perRow) - (inRow - 1) / 2) * step, y = high + 2 + ((row + 0.5) * signsHigh) / rows;
    group.append(svg("g", { transform: `translate(${x} ${y})` }, sign));
  });
  return group;
}

/** The widest rectangle of each height from each cell, largest first. */
function rectangles({ cells: letters, across, down }, letter, cells) {
  const found = [];
  for (const [top, left] of cells) {
    for (let row = top, most = Infinity; letters[row]?.[left] === letter; row++) {
      let run = 0;
      while (run < most && letters[row][left + run] === letter) run++;
      most = run;
      found.push({ x: left * across, y: top * down, width: run * across, height: (row - top + 1) * down });
    }
  }
  return found.sort((a, b) => b.width * b.height - a.width * a.height || b.width - a.width).slice(0, 6);
}

/** Prefers whole words upright, then whole words turned on their side, and breaks words only as a last resort. */
function lettering(name, width, height, font) {
  ruler ??= document.createElement("canvas").getContext("2d");
  const set = (size, upright, breakWords) => {
    ruler.font = font(size);
    const [along, deep] = upright ? [width, height] : [height, width], measure = (text) => ruler.measureText(text).width;
    let lines = wrapped(name, (text) => measure(text) <= along - (text.includes(" ") ? 2 * INSET : 0), breakWords);
    const longest = Math.max(...lines.map(measure)), most = Math.max(1, Math.floor(deep / (size * 1.15)));
    if (!breakWords && (longest > along || lines.length > most)) return null;
    if (lines.length > most) lines = [...lines.slice(0, most - 1), `${[...lines[most - 1]].slice(0, -1).join("")}…`];
    return { lines, size, upright, high: upright ? lines.length * size * 1.15 : longest, merit: breakWords ? 0 : size + 10 * upright };
  };
  for (const upright of [true, false]) {
    for (let size = LARGEST_TYPE; size >= SMALLEST_TYPE; size -= 0.5) {
      const fit = set(size, upright, false);
      if (fit) return fit;
    }
  }
  return set(SMALLEST_TYPE, true, true);
}

function wrapped(name, fits, breakWords) {
  const lines = [];
  for (const word of name.split(" ")) {
    if (lines.length && fits(`${lines.at(-1)} ${word}`)) {
      lines.push(`${lines.pop()} ${word}`);
      continue;
    }
    const letters = [...word];
    while (breakWords && letters.length > 3 && !fits(letters.join(""))) {
      let kept = letters.length - 2;
      while (kept > 1 && !fits(`${letters.slice(0, kept).join("")}-`)) kept--;
      lines.push(`${letters.splice(0, kept).join("")}-`);
    }
    lines.push(letters.join(""));
  }
  return lines;
}

function legend(spaces, borders) {
  const list = document.createElement("ul");
  list.className = "map-legend";
  list.setAttribute("aria-label", "Legend");
  const add = (words, width, sample) => {
    const item = list.appendChild(document.createElement("li"));
    item.append(svg("svg", { width, height: 18, viewBox: `${-width / 2} -9 ${width} 18`, "aria-hidden": true }, sample), words);
  };
  for (const marker of new Set(spaces.flatMap((space) => space.markers))) add(marker, 18, icon(marker));
  for (const kind of new Set(borders.map(({ kind }) => kind))) add(borderName(kind), 28, border(kind, [{ x: -13, y: 0, dx: 26, dy: 0 }]));
  return list;
}
