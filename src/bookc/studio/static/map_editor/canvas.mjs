// Draws the map that is being edited, and passes the pointer and the keys to the tools.

import { h } from "../../page/dom.mjs";
import { borderOf, titleOf } from "./edits.mjs";
import { along, distance, labelPoint, neighbours } from "./geometry.mjs";
import { pictureAddress } from "./pictures.mjs";

const MARGIN_PIXELS = 18, STEP_PIXELS = 20, FINE_PIXELS = 2, LETTER_PIXELS = 7.5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const borderWords = (kind) => (kind === "locked" ? "locked door" : kind.replaceAll("_", " "));

function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.append(...children.flat(Infinity).filter(Boolean));
  return withAttributes(element, attributes);
}

function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  return element;
}

const pathOf = (edges) => edges.map(([a, b]) => `M${a}L${b}`).join("");

export function borderSample(kind) {
  return svg("svg", { class: "border-sample", viewBox: "0 0 26 12", "aria-hidden": true }, borderLine([[[2, 6], [24, 6]]], kind));
}

function borderLine(edges, kind) {
  return svg("g", { class: "edit-border", "data-kind": kind }, ["casing", "stroke"].map((part) => svg("path", { class: part, d: pathOf(edges) })));
}

export class Canvas {
  zoom = 1;
  /** An SVG that is shown as an image runs no script and loads nothing. */
  #picture = svg("image", { preserveAspectRatio: "none" });
  #paper = svg("rect", { class: "edit-paper" });
  #map = svg("g");
  #overlay = svg("g");
  #tools = null;

  constructor() {
    const attributes = { tabindex: 0, role: "application", "aria-label": "The map. The arrows move a cursor, and Enter clicks." };
    this.surface = svg("svg", attributes, this.#paper, this.#picture, this.#map, this.#overlay);
    this.frame = h("div.edit-frame", this.surface);
    new ResizeObserver(() => this.#tools && this.draw(this.#tools)).observe(this.frame);
    const on = (name, handle) => this.surface.addEventListener(name, (event) => this.#tools && handle(event, this.#tools));
    on("pointerdown", (event, tools) => {
      if (event.button !== 0) return;
      this.surface.setPointerCapture(event.pointerId);
      // The browser's own focusing comes later, and would take the focus from a new space's title.
      event.preventDefault();
      this.surface.focus({ preventScroll: true, focusVisible: false });
      tools.move(this.#pointOf(event), event);
      tools.press();
    });
    on("pointermove", (event, tools) => (tools.move(this.#pointOf(event), event), this.#follow()));
    on("pointerup", (_, tools) => tools.cursor && tools.release());
    on("pointercancel", (_, tools) => tools.choose(tools.tool));
    on("pointerleave", (_, tools) => tools.held || ((tools.cursor = null), this.#follow()));
    on("keydown", (event, tools) => event.ctrlKey || event.metaKey || (this.#obey(event, tools) !== false && event.preventDefault()));
  }

  #pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.surface.getScreenCTM().inverse());
    return [x, y];
  }

  #obey({ key, shiftKey }, tools) {
    const { canvas } = tools.draft.drawing, from = tools.cursor?.raw ?? canvas.map((side) => side / 2);
    if (ARROWS[key]) {
      const step = (shiftKey ? FINE_PIXELS : STEP_PIXELS) * tools.unit;
      tools.move(from.map((value, axis) => Math.min(canvas[axis], Math.max(0, value + ARROWS[key][axis] * step))), {}, shiftKey ? step * 0.9 : undefined);
    } else if (key === "Enter" || key === " ") {
      if (!tools.cursor) tools.move(from);
      tools.tap();
    } else if (key === "c" && tools.handles().length && !tools.held) {
      const points = tools.handles().map(({ point }) => point);
      tools.move(points[(points.findIndex((point) => distance(point, from) < 1) + 1) % points.length]);
    } else if (key === "Delete" || key === "Backspace") tools.remove();
    else return false;
    this.#follow();
    this.#overlay.querySelector(".edit-cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #follow() {
    if (this.#tools.held) this.#drawMap();
    this.#drawOverlay();
  }

  draw(tools) {
    this.#tools = tools;
    const { canvas, art } = tools.draft.drawing, [width, height] = canvas.map((side) => Math.max(side, 1));
    const room = [this.frame.offsetWidth, this.frame.offsetHeight].map((side) => Math.max(side - 2 * MARGIN_PIXELS - 2, 50));
    const unit = (tools.unit = Math.max(width / room[0], height / room[1]) / this.zoom), margin = MARGIN_PIXELS * unit;
    const box = [width + 2 * margin, height + 2 * margin];
    withAttributes(this.surface, { viewBox: [-margin, -margin, ...box].join(" "), width: box[0] / unit, height: box[1] / unit, "data-tool": tools.tool, class: art ? "has-art" : "" });
    withAttributes(this.#paper, { width, height });
    withAttributes(this.#picture, art ? { width, height, href: pictureAddress(tools.draft.page, art) } : { width: 0, height: 0 });
    this.#drawMap();
    this.#drawOverlay();
  }

  #drawMap() {
    const tools = this.#tools, drawing = tools.shown, spaces = drawing.spaces.filter(({ outline }) => outline.length);
    const faulty = tools.draft.verdict?.problems?.flatMap(({ severity, letters }) => (severity === "error" ? letters : [])) ?? [];
    const places = (tools.draft.verdict?.problems ?? []).map(({ message }) => message.match(/near (\d+) (\d+)/)?.slice(1)).filter(Boolean);
    const floor = ({ letter, outline }) => {
      const classes = ["edit-space", letter === tools.selected && "selected", faulty.includes(letter) && "faulty"];
      return svg("polygon", { class: classes.filter(Boolean).join(" "), points: outline.join(" ") });
    };
    const borders = neighbours(spaces).map((pair) => ({ ...pair, ...(borderOf(drawing, pair.one, pair.other) ?? { kind: "open" }) }));
    this.#map.replaceChildren(
      ...spaces.map(({ outline }) => svg("polygon", { class: "edit-casing", points: outline.join(" ") })),
      ...spaces.map(floor),
      ...borders.map(({ edges, kind }) => borderLine(edges, kind)),
      ...spaces.map((space) => this.#label(space)),
      ...borders.filter(({ kind, one_way }) => kind !== "open" || one_way).map(({ edges, kind, one_way }) => {
        const [longest] = edges.toSorted((one, other) => distance(...other) - distance(...one));
        return this.#at(along(longest, 0.5), svg("text", { class: "edit-note", y: -11 }, borderWords(kind) + (one_way ? ", one way" : "")));
      }),
      ...places.map((point) => this.#at(point, svg("circle", { class: "edit-fault", r: 16 }))),
      ...tools.handles(drawing).map(({ point, isNew }) => this.#at(point, svg("circle", { class: `edit-handle${isNew ? " new" : ""}`, r: isNew ? 4 : 6 }))),
    );
  }

  /** What is drawn in it is measured in pixels. */
  #at(point, ...children) {
    return svg("g", { transform: `translate(${point}) scale(${this.#tools.unit})` }, children);
  }

  #label(space) {
    const { point, room } = labelPoint(space.outline), fitting = Math.max(10, (2 * room) / this.#tools.unit / LETTER_PIXELS);
    const lines = titleOf(space).match(new RegExp(`\\S.{0,${Math.floor(fitting)}}(?=\\s|$)|\\S+`, "gu"))?.slice(0, 3) ?? [];
    const notes = [...space.markers, space.terrain].filter(Boolean).join(" · "), top = -8 * (lines.length - (notes ? 0 : 1));
    const texts = lines.map((line, index) => svg("text", { class: "edit-name", y: top + 16 * index }, line));
    return this.#at(point, texts, notes && svg("text", { class: "edit-note", y: top + 16 * lines.length }, notes));
  }

  #drawOverlay() {
    const { pending, cursor, box, aimedAt, tool, held } = this.#tools, isSnapping = tool === "draw" || tool === "split" || held;
    const line = box ? [...box, box[0]] : [...pending, cursor?.point].filter(Boolean);
    this.#overlay.replaceChildren(...[
      aimedAt && svg("path", { class: "edit-aim", d: pathOf(aimedAt.edges) }),
      pending.length > 0 && ["edit-casing", "edit-pending"].map((name) => svg("polyline", { class: name, points: line.join(" ") })),
      pending.map((point, index) => this.#at(point, svg("circle", { class: "edit-handle", r: index ? 4 : 7 }))),
      cursor && this.#at(isSnapping ? cursor.point : cursor.raw, svg("circle", { class: `edit-cursor${isSnapping ? ` snapping ${cursor.to ?? ""}` : ""}`, r: isSnapping && cursor.to ? 8 : 5 })),
    ].flat().filter(Boolean));
  }
}
