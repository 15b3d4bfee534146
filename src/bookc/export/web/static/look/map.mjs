// Shows a map's picture, which Python drew, with what changes in play over it. It stands alone, and is styled by map.css.

const NARROWEST = 34, LOWEST = 46, LOWEST_CROWDED = 62, LARGEST = 1.4, SMALLEST_SIGNS = 0.72, INSET = 4;
const LARGEST_TYPE = 13, SMALLEST_TYPE = 9, ICON = 21;
const COLOURS = ["red", "green", "blue", "yellow"];
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

let mapsDrawn = 0, ruler;

/**
 * Returns a <figure> that fits itself to its container's width. Only `drawing` and `kit` are needed.
 *
 *   drawing      from `drawing` in export/drawing/screen.py, with the URL of any `art`, and either the URL of its
 *                `ground` or that file `packed` (deflated, in base64)
 *   kit          from `kit` there
 *   label        what a screen reader calls the map
 *   names        {space id: name}, in place of the ids
 *   markers      {space id: [marker]}, in place of the map's own
 *   borders      [{one, other, kind, own}], in place of the map's own
 *   pieces       {space id: [{name, short, kind: "hero" | "enemy" | "token", active, id, classes}]}
 *                `short` is 1 or 2 characters, and `classes` is text to add to the piece's class
 *   highlighted  [space id], and `highlightMeans`, the words for it
 *   selected     a space id
 *   onTap        called with a space's id on a click, Enter or Space, and with the `id` of any piece that was clicked
 *   legend       false to leave it out
 *   tallest      a height to keep within, so far as its names stay legible
 *   width        the width to draw at until the figure is in the document
 */
export function drawMap(map, options = {}) {
  const { names, markers, pieces, borders = map.borders, highlighted = [] } = options;
  const own = (table, id) => (table && Object.hasOwn(table, id) ? table[id] : undefined);
  const shapes = new Map(options.drawing.spaces.map((shape) => [shape.id, shape]));
  const spaces = map.spaces.filter(({ id }) => shapes.has(id)).map(({ id, title, markers: printed }) => ({
    ...shapes.get(id),
    name: own(names, id) ?? title ?? id.split(/[./:]/).at(-1).replaceAll("_", " "),
    markers: own(markers, id) ?? printed,
    pieces: own(pieces, id) ?? [],
    highlighted: highlighted.includes(id),
  }));
  const figure = document.createElement("figure"), frame = document.createElement("div");
  figure.className = "map";
  frame.className = "map-frame";
  figure.append(frame);
  if (options.legend !== false) figure.append(legend(spaces, standing(borders, options), options.kit));

  let drawnAt = 0;
  figure.fit = (width = frame.clientWidth) => {
    if (!width || width === drawnAt) return;
    const focused = frame.contains(document.activeElement) && document.activeElement.dataset.space;
    const font = getComputedStyle(document.documentElement).getPropertyValue("--sans") || "sans-serif";
    frame.replaceChildren(picture(map, spaces, borders, options, (drawnAt = width), font));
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
  return kind === "locked" ? "locked door" : COLOURS.includes(kind) ? `${kind} border` : kind;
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

/** As an image, in which a browser runs no script and loads no link. */
function image(href, width, height, more = {}) {
  return svg("image", { href, x: -width / 2, y: -height / 2, width, height, ...more });
}

function ground(drawing, size) {
  const element = svg("image", { href: drawing.ground, ...size });
  if (!drawing.ground) {
    const bytes = Uint8Array.from(atob(drawing.packed), (each) => each.charCodeAt(0));
    new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text().then((markup) => {
      element.setAttribute("href", (drawing.ground = `data:image/svg+xml,${encodeURIComponent(markup)}`));
    });
  }
  return element;
}

/** Pixels to a unit. A map whose spaces would be too small to read or tap scrolls instead. */
function scaleOf(spaces, { drawing, tallest = Infinity }, width) {
  const lowest = spaces.some((space) => space.pieces.length) ? LOWEST_CROWDED : LOWEST, fits = width / drawing.width;
  const least = (axis, pixels) => Math.max(...spaces.map(({ room }) => pixels / Math.max(room[axis], 16)));
  return Math.max(Math.min(LARGEST, fits, Math.max(tallest / drawing.height, least(1, lowest))), least(0, NARROWEST), least(1, NARROWEST));
}

function picture(map, spaces, borders, options, width, font) {
  const { drawing, kit } = options, scale = scaleOf(spaces, options, width), serial = ++mapsDrawn;
  const size = { width: Math.floor(drawing.width * scale), height: Math.floor(drawing.height * scale), preserveAspectRatio: "none" };
  const whole = svg("svg", { width: size.width, height: size.height, role: "group", "aria-label": options.label ?? map.title ?? "Map" });
  whole.style.setProperty("--map-paper", drawing.paper);
  whole.style.setProperty("--map-ink", drawing.ink);
  whole.append(svg(
    "g",
    { "aria-hidden": true },
    ...(drawing.art ? [svg("image", { class: "map-art", href: drawing.art, ...size })] : []),
    ground(drawing, size),
    drawBorders(standing(borders, options), kit, scale),
  ));
  const nameOf = (id) => spaces.find((space) => space.id === id)?.name;
  const tabStop = spaces.find(({ id }) => id === options.selected) ?? spaces.find((space) => space.highlighted) ?? spaces[0];

  spaces.forEach((space, index) => {
    const clip = `map-${serial}-${index}`, selected = space.id === options.selected, d = space.path;
    const facts = [
      space.name,
      space.highlighted && (options.highlightMeans ?? "highlighted"),
      [...space.markers, ...space.pieces.map((piece) => piece.name)].join(", "),
      ...bordersOf(space.id, borders, nameOf),
    ].filter(Boolean).join("; ");
    // The ring stands off from the outline, so that it hides no border.
    const band = (width, stroke) => svg("path", { d, fill: "none", stroke, "stroke-width": width / scale, "stroke-linejoin": "round" });
    const group = svg(
      "g",
      { class: `map-space${space.highlighted ? " highlighted" : ""}${selected ? " selected" : ""}`, "data-space": space.id, role: "img", "aria-label": facts },
      svg("title", {}, facts),
      svg(
        "g",
        { transform: `scale(${scale})`, "fill-rule": "evenodd" },
        svg("mask", { id: clip }, svg("path", { d, fill: "#fff" }), band(10, "#000")),
        svg("path", { class: "map-floor", d }),
        svg("g", { class: "map-ring", mask: `url(#${clip})` }, band(20, "#241c18"), band(17, "currentColor")),
      ),
      contents(space, kit, scale, font),
    );
    if (options.onTap) {
      group.setAttribute("role", "button");
      group.setAttribute("aria-pressed", selected);
      // One stop for Tab; the arrows move within the map.
      group.setAttribute("tabindex", space === tabStop ? 0 : -1);
      group.addEventListener("click", ({ target }) => options.onTap(space.id, target.closest(".map-piece")?.dataset.piece));
      group.addEventListener("keydown", (event) => {
        if (event.key === "Enter" || event.key === " ") options.onTap(space.id);
        else if (event.key in ARROWS) focusSpace(whole, beyond(spaces, space, ARROWS[event.key]).id);
        else return;
        event.preventDefault();
      });
    }
    whole.append(group);
  });
  return whole;
}

/** The nearest other space in a direction, counting distance to the side double. */
function beyond(spaces, from, [across, down]) {
  const cost = ({ point: [x, y] }) => {
    const [dx, dy] = [x - from.point[0], y - from.point[1]], ahead = dx * across + dy * down;
    return ahead > 1 ? ahead + 2 * Math.abs(dx * down + dy * across) : Infinity;
  };
  return spaces.reduce((best, space) => (cost(space) < cost(best) ? space : best), from);
}

/** The drawn borders with their present kinds. Where nobody says, one keeps the book's own kind until it changes. */
function standing(borders, { drawing }) {
  const present = new Map(borders.map((border) => [`${border.one} ${border.other}`, border]));
  return drawing.borders.map((drawn) => {
    const { kind, own = kind === drawn.kind && drawn.own } = present.get(`${drawn.one} ${drawn.other}`) ?? drawn;
    return { ...drawn, kind, own: drawing.owns.find(({ id }) => id === own) };
  });
}

function drawBorders(borders, kit, scale) {
  const weight = Math.max(scale, SMALLEST_SIGNS) / scale, order = Object.keys(kit.kinds);
  const layer = (border) => (border.ladder ? order.length : order.indexOf(border.kind));
  const lines = [...borders].sort((one, other) => layer(one) - layer(other)).map(({ path, kind, ladder }) => svg(
    "g",
    { class: `map-border ${kind}` },
    ...(ladder ? kit.ladder : kit.kinds[kind].strokes).map(([stroke, width, dashes, cap, opacity]) => svg("path", {
      d: path, stroke, opacity, "stroke-width": width * weight, "stroke-linecap": cap,
      "stroke-dasharray": dashes.replace(/[\d.]+/g, (length) => length * weight),
    })),
  ));
  const signs = borders.flatMap(({ kind, own, oneWay, ladder, places }) => {
    const lots = [kit.kinds[kind][ladder ? "ladderSigns" : "signs"], own ? [own.sign] : [], oneWay ? ["one way"] : []].filter((lot) => lot.length);
    return lots.flatMap((lot, index) => lot.map((name) => {
      const { url, size, turns } = kit.signs[name], place = places[index];
      return image(url, size * weight, size * weight, { transform: `translate(${place.x} ${place.y}) rotate(${place[turns] ?? 0})` });
    }));
  });
  return svg("g", { class: "map-borders", transform: `scale(${scale})` }, ...lines, ...signs);
}

function icon(name, kit) {
  return Object.hasOwn(kit.icons, name) ? image(kit.icons[name], ICON, ICON) : svg("text", {}, [...name][0]);
}

function piece({ name, short = [...name][0].toUpperCase(), kind = "token", active, id, classes = "" }) {
  const shape = kind === "hero" ? svg("circle", { r: 9 })
    : kind === "enemy" ? svg("rect", { x: -8.5, y: -8.5, width: 17, height: 17, rx: 2 })
    : svg("rect", { x: -6.5, y: -6.5, width: 13, height: 13, rx: 2, transform: "rotate(45)" });
  return svg("g", { class: `map-piece ${kind} ${active ? "active" : ""} ${classes}`, "data-piece": id, transform: "scale(1.2)" }, shape, svg("text", {}, short));
}

/** The name, markers and pieces, about the space's label point. */
function contents(space, kit, scale, family) {
  const signs = [...space.markers.map((name) => icon(name, kit)), ...space.pieces.map(piece)], step = ICON + (space.pieces.length ? 3 : 1);
  const font = (size) => `600 ${size}px ${family}`;
  const [[x, y], [width, height]] = [space.point, space.room].map((pair) => pair.map((each) => each * scale));
  const perRow = Math.max(1, Math.floor((width - 4) / step)), rows = Math.ceil(signs.length / perRow);
  const signsHigh = Math.min(rows * step, height * 0.7);
  const { lines, size, upright, high, longest } = lettering(space.name, width - 2 * INSET, height - 2 * INSET - signsHigh, font, scale < 0.6 ? 11 : LARGEST_TYPE);
  const group = svg("g", { transform: `translate(${x} ${y - (high + signsHigh) / 2})`, "aria-hidden": true });
  const name = svg("g", { class: "map-name", "font-size": size, transform: `translate(0 ${high / 2})${upright ? "" : " rotate(-90)"}` });
  const plate = { width: longest + 8, height: lines.length * size * 1.15 + 3 };
  name.append(svg("rect", { ...plate, x: -plate.width / 2, y: -plate.height / 2, rx: 3 }));
  name.append(...lines.flatMap((line, index) => [svg("text", { y: (index - (lines.length - 1) / 2) * size * 1.15 }, line), " "]));
  group.append(name);
  signs.forEach((sign, index) => {
    const row = Math.floor(index / perRow), inRow = Math.min(perRow, signs.length - row * perRow);
    const across = ((index % perRow) - (inRow - 1) / 2) * step, down = high + 3 + ((row + 0.5) * signsHigh) / rows;
    group.append(svg("g", { transform: `translate(${across} ${down})` }, sign));
  });
  return group;
}

/** Prefers whole words upright, then whole words turned on their side, and breaks words only as a last resort. */
function lettering(name, width, height, font, largest) {
  ruler ??= document.createElement("canvas").getContext("2d");
  const set = (size, upright, breakWords) => {
    ruler.font = font(size);
    const [along, deep] = upright ? [width, height] : [height, width], measure = (text) => ruler.measureText(text).width;
    let lines = wrapped(name, (text) => measure(text) <= along - (text.includes(" ") ? 2 * INSET : 0), breakWords);
    const longest = Math.max(...lines.map(measure)), most = Math.max(1, Math.floor(deep / (size * 1.15)));
    if (!breakWords && (longest > along || lines.length > most)) return null;
    if (lines.length > most) lines = [...lines.slice(0, most - 1), `${[...lines[most - 1]].slice(0, -1).join("")}…`];
    return { lines, size, upright, longest, high: upright ? lines.length * size * 1.15 : longest };
  };
  for (const upright of [true, false]) {
    for (let size = largest; size >= SMALLEST_TYPE; size -= 0.5) {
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

function legend(spaces, borders, kit) {
  const list = document.createElement("ul");
  list.className = "map-legend";
  list.setAttribute("aria-label", "Legend");
  const add = (words, width, sample) => {
    const item = list.appendChild(document.createElement("li"));
    item.append(svg("svg", { width, height: ICON, viewBox: `${-width / 2} ${-ICON / 2} ${width} ${ICON}`, "aria-hidden": true }, sample), words);
  };
  const addSample = (words, name) => add(words, 44, image(kit.samples[name], 44, ICON));
  for (const marker of new Set(spaces.flatMap((space) => space.markers))) add(marker, ICON, icon(marker, kit));
  for (const kind of new Set(borders.map(({ kind }) => kind))) addSample(borderName(kind), kind);
  for (const [title, sign] of new Map(borders.filter(({ own }) => own).map(({ own }) => [own.title, own.sign]))) addSample(title, sign);
  if (borders.some(({ oneWay }) => oneWay)) addSample("one way", "one way");
  return list;
}
