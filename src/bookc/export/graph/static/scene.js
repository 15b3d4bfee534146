// What is on show, given which pages are open. An open page is laid out by itself, and is one large item among the
// rest. A way across its border is drawn in pieces, which meet at a port.

const SANS = getComputedStyle(document.body).fontFamily;
const FONTS = { title: `600 14px ${SANS}`, small: `12px ${SANS}` };
const LINE = { title: 18, small: 15 };
const TEXT_WIDTH = 176, LABEL_WIDTH = 150, PADDING = 10, KNOB = 26, HEADER = 42, LOOP = 20, MOST_LABELS = 3;
const RESULTS = { win: "★ win", loss: "✕ loss", end: "■ ending" };

const ruler = document.createElement("canvas").getContext("2d"), wrapped = new Map();

/** At most `most` lines of {text, font, w}, the last cut short if need be. */
function wrap(text, font, width, most) {
  const key = `${font} ${width} ${most} ${text}`;
  if (wrapped.has(key)) return wrapped.get(key);
  ruler.font = FONTS[font];
  const measure = (letters) => ruler.measureText(letters.join("")).width, lines = [];
  let rest = [...text.trim()].slice(0, 400);
  while (rest.length && lines.length < most) {
    let line = rest;
    if (measure(rest) > width) {
      let fits = Math.max(1, Math.floor((rest.length * (width - 10)) / measure(rest)));
      while (fits > 1 && measure(rest.slice(0, fits)) > width - 10) fits--;
      const space = rest.lastIndexOf(" ", fits);
      line = lines.length === most - 1 ? [...rest.slice(0, fits), "…"] : rest.slice(0, space > 0 ? space : fits);
    }
    lines.push({ text: line.join(""), font, w: Math.ceil(measure(line)) });
    rest = rest.slice(line.length + (rest[line.length] === " "));
  }
  wrapped.set(key, lines);
  return lines;
}

const textBlock = (lines) => ({
  lines,
  w: lines.reduce((most, line) => Math.max(most, line.w), 0),
  h: lines.reduce((sum, line) => sum + LINE[line.font], 0),
});

function itemFor(node, isStart) {
  const words = node.marks.map((mark) => (mark === "dead" && isPartlyLive(node) ? "dead parts" : book.markWords[mark]));
  const notes = [isStart && "▶ start", RESULTS[node.kind], ...words].filter(Boolean).join(" · ");
  const text = textBlock([
    ...wrap(node.title, "title", TEXT_WIDTH, 3),
    ...wrap(node.caption, "small", TEXT_WIDTH, isDeed(node) ? 1 : 2),
    ...wrap(notes, "small", TEXT_WIDTH, 3).map((line) => ({ ...line, note: true })),
  ]);
  const w = Math.max(text.w, 24) + 2 * PADDING + (node.kind === "page" ? KNOB : 0), h = text.h + 16;
  return { node, text, w, h, above: h / 2, below: h / 2 };
}

const isPartlyLive = (node) => node.members.some((member) => !member.marks.includes("dead"));

/** One level of the drawing: the book, or an open page. */
class Level {
  items = [];
  links = new Map();

  add(item) {
    item.serial = this.items.push(item);
    return item;
  }

  join(from, to, edge, label, port) {
    const key = `${from.serial} ${to.serial} ${port?.index ?? ""}`;
    if (!this.links.has(key)) this.links.set(key, { from, to, port, edges: [], labels: new Set(), returns: new Set() });
    const link = this.links.get(key);
    link.edges.push(edge);
    link.labels.add(label);
    return link;
  }

  arrange() {
    for (const link of this.links.values()) {
      const key = `${link.to.serial} ${link.from.serial} `, back = this.links.get(key);
      if (!back || back === link || link.port || link.from.level || link.to.level || look(back) !== look(link)) continue;
      Object.assign(link, { both: true, returns: back.labels, edges: [...link.edges, ...back.edges] });
      this.links.delete(key);
    }
    const links = [...this.links.values()];
    for (const link of links) {
      link.look = look(link);
      link.trunk = `${link.look} ${link.port?.index} ${link.both}`;
    }
    this.loops = links.filter((link) => link.from === link.to);
    this.lines = links.filter((link) => link.from !== link.to);
    for (const link of this.loops) {
      const { from } = link, label = (link.label = labelOf(link));
      from.above += LOOP + (label?.h ?? 0);
      from.w = Math.max(from.w, label?.w ?? 0);
    }
    this.columns = arrange(this.items, this.lines);
    for (const link of this.lines) {
      link.label = labelOf(link);
      if (link.label) Object.assign(link.cells[1], { w: link.label.w, above: link.label.h });
      // Each direction has a lane of its own, so that an arrowhead belongs to one of them.
      const lane = (end) => (end.pin ? 0 : link.both ? -9 : link.backward ? 9 : 0);
      Object.assign(link, { fromShift: lane(link.from), toShift: lane(link.to) });
    }
  }
}

function look({ edges }) {
  const verbs = new Set(edges.map(({ verb }) => (verb === "read" ? verb : ["offer", "rules"].includes(verb) ? "offer" : "go")));
  const state = edges.every((edge) => edge.dead) ? " dead" : edges.some((edge) => edge.locks) ? " locks" : "";
  return (verbs.size === 1 ? [...verbs][0] : "go") + state;
}

function labelOf({ labels, returns, both, backward }) {
  const [onward, back] = backward ? ["← ", "→ "] : ["→ ", "← "];
  const worded = (set, arrow) => {
    const all = set.size > 1 ? [...set].map((label) => label || "by default") : [...set].filter(Boolean);
    const most = both ? MOST_LABELS - 1 : MOST_LABELS;
    if (all.length > most) all.splice(most - 1, Infinity, `and ${all.length - most + 1} more`);
    const bullet = both || backward ? arrow : all.length > 1 ? "• " : "";
    return all.flatMap((label) => wrap(bullet + label, "small", LABEL_WIDTH, all.length > 1 ? 2 : 3));
  };
  const block = textBlock([...worded(labels, onward), ...worded(returns, back)]);
  return block.lines.length ? { ...block, h: block.h + 3 } : null;
}

/** Gives the top `level`, its size, and the item of each node on show, with its `box` in the whole drawing. */
function stage(open) {
  const top = new Level(), items = new Map();
  // A closed page's endings stand beside it.
  const shown = (node) => (node.page && !open.has(node.page) && !isEnding(node) ? node.page : node);
  const outer = (node) => items.get(open.has(node.page) ? node.page : shown(node));
  const first = [book.start.page, book.start].filter(Boolean);
  const entered = book.nodes.filter((node) => node.page && node.into.some(({ source }) => source.page !== node.page));
  for (const node of new Set([...first, ...pages, ...entered, ...book.nodes])) {
    if (shown(node) !== node) continue;
    const item = itemFor(node, node === shown(book.start));
    if (open.has(node)) item.level = new Level();
    items.set(node, (open.has(node.page) ? items.get(node.page).level : top).add(item));
  }
  for (const edge of book.edges) {
    const { source, target } = edge, [from, to] = [outer(source), outer(target)];
    if (from !== to) {
      const label = from.level ? "" : from.node === source ? edge.label : edge.outerLabel;
      top.join(from, to, edge, label, to.level && target);
    } else if (from.level) from.level.join(items.get(source), items.get(target), edge, edge.label);
    else if (from.node === source) top.join(from, to, edge, edge.label);
  }
  top.arrange();
  const ports = new Map([...open].map((page) => [items.get(page), new Map()]));
  for (const link of top.lines) addPorts(link, ports, items);
  for (const [item, own] of ports) layOutPage(item, [...own.values()]);
  const size = position(top.columns, top.lines);
  for (const item of top.items) {
    item.box = { x: item.x, y: item.y - item.h / 2, w: item.w, h: item.h };
    for (const inner of item.level?.items ?? []) {
      inner.box = { x: item.x + inner.x, y: item.box.y + HEADER + inner.y - inner.h / 2, w: inner.w, h: inner.h };
    }
  }
  return { top, items, size, itemOf: (node) => items.get(shown(node)) };
}

function addPorts(link, ports, items) {
  const portOn = (item, key, pin, neighbor, shift) => {
    const own = ports.get(item);
    if (!own.has(key)) own.set(key, item.level.add({ pin, w: 0, above: 0, below: 0, neighbors: [], ends: [] }));
    const port = own.get(key);
    port.neighbors.push(neighbor.order);
    port.ends.push([link, shift]);
    return port;
  };
  const { from, to, cells, backward } = link;
  if (from.level) {
    const port = portOn(from, link, backward ? "left" : "right", cells[1], "fromShift");
    for (const edge of link.edges) from.level.join(items.get(edge.source), port, edge, edge.label);
  }
  if (to.level) {
    const port = portOn(to, `${link.port.index} ${backward}`, backward ? "right" : "left", cells.at(-2), "toShift");
    for (const edge of link.edges) to.level.join(port, items.get(edge.target), edge, "");
  }
}

function layOutPage(item, ports) {
  const { level } = item, height = ({ neighbors }) => neighbors.reduce((sum, order) => sum + order) / neighbors.length;
  level.items = [...level.items.filter((each) => !each.pin), ...ports.sort((a, b) => height(a) - height(b))];
  level.arrange();
  const size = position(level.columns, level.lines);
  item.text = textBlock(wrap(item.node.title, "title", Math.max(size.w - KNOB - 2 * PADDING, TEXT_WIDTH), 1));
  item.w = Math.max(size.w, item.text.w + KNOB + 2 * PADDING);
  item.h = HEADER + size.h + ROW_GAP;
  item.folded = size.folded;
  item.above = item.below = item.h / 2;
  for (const port of ports) {
    if (port.pin === "right") port.x = port.edge = item.w;
    for (const [link, shift] of port.ends) link[shift] = HEADER + port.y - item.h / 2;
  }
  for (const link of level.lines) link.path = route(link);
}
