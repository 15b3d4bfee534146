// Draws a scene in SVG. A book's text only ever becomes text nodes.

const drawnFor = new WeakMap(), CROWD = 300;
let worded = [];

/** A browser lays out every word again at each step of a zoom, so a crowded drawing has only those in sight. */
function showWordsIn({ x, y, scale, width, height }) {
  for (const { element, box } of worded) {
    const [left, top] = [x + box.x * scale, y + box.y * scale];
    element.classList.toggle("away", left > width || top > height || left + box.w * scale < 0 || top + box.h * scale < 0);
  }
}

function svg(parent, tag, attributes, text) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}

/** Gives every link drawn. Each item and link is given its `element`. */
function paint(world, scene) {
  const drawing = document.createDocumentFragment(), links = [];
  worded = [];
  const paintLevel = (parent, level, left, top) => {
    for (const item of level.items) if (item.level) paintItem(parent, item);
    const lines = svg(parent, "g");
    for (const link of [...level.lines, ...level.loops]) links.push(paintLink(lines, link));
    for (const { element, label, cells: [, cell] } of level.lines) {
      if (label) worded.push({ element, box: { x: left + cell.x, y: top + cell.y - label.h, w: label.w, h: label.h } });
    }
    for (const item of level.items.filter((each) => each.node)) {
      const { x } = item, y = item.box.y + HEADER;
      if (item.level) paintLevel(svg(parent, "g", { transform: `translate(${x} ${y})` }), item.level, x, y);
      else paintItem(parent, item);
      worded.push(item);
    }
  };
  paintLevel(drawing, scene.top, 0, 0);
  if (worded.length < CROWD) worded = [];
  for (const { element } of worded) element.classList.add("away");
  world.replaceChildren(drawing);
  return links;
}

function paintText(parent, { lines }, x, y) {
  for (const { text, font, note } of lines) {
    y += LINE[font];
    svg(parent, "text", { x, y: y - 4, class: note ? "small note" : font }, text);
  }
}

const gravest = (node) => node.marks.find((mark) => mark !== "dead" || !isPartlyLive(node)) ?? (node.marks.length ? "warning" : "");

function paintItem(parent, item) {
  const { node, w, h } = item, isPage = node.kind === "page";
  const group = svg(parent, "g", {
    class: `node ${node.kind} ${item.level ? "open" : ""} ${item.level && !node.problems.length ? "" : gravest(node)}`,
    transform: `translate(${item.x} ${item.y - h / 2})`,
    "data-id": node.id,
  });
  svg(group, "title", {}, node.title);
  svg(group, "rect", { class: "shape", width: w, height: h, rx: isEnding(node) || node.kind === "table" ? 16 : isPage ? 4 : 8 });
  paintText(group, item.text, PADDING + (isPage ? KNOB : 0), 8);
  if (isPage) {
    const knob = svg(group, "g", { class: "knob" });
    svg(knob, "rect", { x: 7, y: 6, width: 22, height: 22, rx: 5 });
    svg(knob, "path", { d: item.level ? "M13 17h10" : "M13 17h10M18 12v10" });
  }
  item.element = group;
  drawnFor.set(group, { node });
}

function paintLink(parent, link) {
  const { from, to, label } = link;
  const heads = `${to.pin || to.level ? "" : "to"} ${link.both ? "both" : ""}`;
  const group = svg(parent, "g", { class: `link ${link.look} ${heads}` });
  if (from === to) {
    const y = from.y - from.h / 2;
    svg(group, "path", { d: `M${from.x + 36} ${y}v-6c0 -14 -22 -14 -22 0v6` });
    if (label) paintText(group, label, from.x, y - LOOP - label.h + 3);
  } else {
    svg(group, "path", { d: link.path });
    if (label) paintText(group, label, link.cells[1].x, link.cells[1].y - label.h);
  }
  link.element = group;
  drawnFor.set(group, { link });
  return link;
}
