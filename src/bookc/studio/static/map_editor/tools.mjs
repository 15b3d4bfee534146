// What a press, a move and a release on the canvas do with each tool, whether they come from a pointer or from keys.

import { toast } from "../toast.mjs";
import { addSpace, borderOf, moveCorner, removeCorner, removeSpace, setBorder, spaceOf, splitSpaces, weld } from "./edits.mjs";
import { along, area, contains, distance, distanceTo, edgesOf, nearest, neighbours, rectangle, rounded, same, snapped, welded } from "./geometry.mjs";

const REACH_PIXELS = 11;

/** Runs something that may be refused, and says why if it is. */
export async function trying(work) {
  try {
    await work();
  } catch (error) {
    toast(`That didn't work: ${error.message.replaceAll("`", "")}.`, { bad: true, stays: error.status === 409 });
  }
}

export class Tools {
  tool = "select"; borderKind = "wall"; selected = null;
  /** The corners of the outline or the cut in hand, where the pointer is, and the corner that is being moved. */
  pending = []; cursor = null; held = null;
  /** Canvas units to a pixel. */
  unit = 1;
  #pressedAt = null;

  constructor(draft, onChange, onNewSpace) {
    Object.assign(this, { draft, onChange, onNewSpace });
  }

  get reach() {
    return REACH_PIXELS * this.unit;
  }

  get space() {
    return spaceOf(this.draft.drawing, this.selected);
  }

  /** The drawing, with the held corner where it now is. */
  get shown() {
    if (!this.held) return this.draft.drawing;
    const drawing = structuredClone(this.draft.drawing);
    this.#dropCorner(drawing);
    return drawing;
  }

  /** The outline of the rectangle that is being dragged out. */
  get box() {
    const isDragged = this.tool === "draw" && this.pending.length === 1 && this.#isDragged;
    return isDragged ? rectangle(this.pending[0], this.cursor.point) : null;
  }

  get #isDragged() {
    return this.#pressedAt && distance(this.#pressedAt, this.cursor.raw) > this.reach;
  }

  /** The selected space's corners, and the middles of its edges, from which new corners are pulled. */
  handles(drawing = this.draft.drawing) {
    const index = drawing.spaces.findIndex(({ letter }) => letter === this.selected);
    if (index < 0 || this.tool !== "select") return [];
    const edges = edgesOf(welded(drawing.spaces.map(({ outline }) => outline))[index]);
    return edges.flatMap((edge, at) => [
      { point: edge[0], anchors: [edges.at(at - 1)[0], edge[1]] },
      ...(distance(...edge) > 5 * this.reach ? [{ point: rounded(along(edge, 0.5)), anchors: edge, isNew: true }] : []),
    ]);
  }

  choose(tool) {
    [this.tool, this.pending, this.held] = [tool, [], null];
    this.onChange();
  }

  select(letter) {
    this.selected = letter;
    this.onChange();
  }

  move(raw, { altKey = false, shiftKey = false } = {}, reach = this.reach) {
    const { canvas, spaces } = this.draft.drawing, inside = raw.map((value, axis) => Math.min(canvas[axis], Math.max(0, value)));
    const outlines = [...spaces.map(({ outline }) => outline), rectangle([0, 0], canvas)];
    const anchors = this.held?.anchors ?? [this.pending[0], this.pending.at(-1)].filter(Boolean);
    this.cursor = { raw, ...snapped(inside, outlines, anchors, altKey ? -1 : reach) };
    if (this.held) this.held.alone = shiftKey;
  }

  /** The border under the cursor. */
  get aimedAt() {
    const away = ({ edges }) => Math.min(...edges.map((edge) => distanceTo(edge, this.cursor.raw)));
    return this.tool === "border" && this.cursor ? nearest(neighbours(this.draft.drawing.spaces), away, 1.5 * this.reach) : undefined;
  }

  press() {
    const { raw, point } = this.cursor, { pending, draft } = this;
    this.#pressedAt = raw;
    if (this.tool === "select") {
      const handle = this.#handleAt(raw);
      const under = draft.drawing.spaces.filter(({ outline }) => contains(outline, raw));
      if (handle) [this.held, this.cursor] = [handle, { raw, point: handle.point, to: "corner" }];
      else this.selected = nearest(under, ({ outline }) => area(outline), Infinity)?.letter ?? null;
    } else if (this.tool === "border") {
      const { one, other } = this.aimedAt ?? {};
      const kind = borderOf(draft.drawing, one, other)?.kind === this.borderKind ? "open" : this.borderKind;
      if (one) draft.change((drawing) => setBorder(drawing, one, other, kind));
    } else if (!pending.some((each) => same(each, point))) {
      pending.push(point);
      if (this.tool === "split" && pending.length === 2) this.finish();
    } else if (pending.length > 2) this.finish();
    this.onChange();
  }

  release() {
    const { box, held } = this, isCut = this.tool === "split" && this.pending.length === 1 && this.#isDragged;
    if (held && !same(held.point, this.cursor.point)) this.draft.change((drawing) => (this.#dropCorner(drawing), weld(drawing)));
    [this.held, this.#pressedAt] = [null, null];
    if (box || isCut) this.pending = box ?? [this.pending[0], this.cursor.point];
    if (box || isCut) this.finish();
    this.onChange(held ? undefined : "canvas");
  }

  /** Enter: a click, except that it picks a corner up, and puts it down the next time. */
  tap() {
    if (this.held) return this.release();
    this.press();
    this.#pressedAt = null;
  }

  finish() {
    const { draft, pending, tool } = this, before = draft.drawing;
    [this.pending, this.#pressedAt] = [[], null];
    return trying(async () => {
      const [drawn, ...others] = welded([pending, ...before.spaces.map(({ outline }) => outline)]), spaces = others.map((outline) => ({ outline }));
      const answer = await (tool === "split" ? draft.ask("split", { line: pending, spaces: before.spaces }) : draft.ask("trim", { outline: drawn, spaces }));
      const outlinesOf = (drawing) => String(drawing.spaces.map(({ outline }) => outline));
      if (outlinesOf(draft.drawing) !== outlinesOf(before)) throw new Error("the map changed meanwhile; try again");
      this.selected = draft.change((drawing) => {
        const letter = tool === "split" ? splitSpaces(drawing, answer, (each) => draft.newLetter(each)).at(-1) : this.#place(drawing, answer);
        weld(drawing);
        return letter;
      });
      this.onNewSpace();
    });
  }

  /** Takes back the last corner of the outline in hand, or else removes the corner or the space that is picked. */
  remove() {
    const { draft, selected } = this, corner = this.cursor && this.#handleAt(this.cursor.raw);
    this.held = null;
    if (this.pending.length) this.pending.pop();
    else if (corner && !corner.isNew) trying(() => draft.change((drawing) => removeCorner(drawing, corner.point)));
    else if (this.space) draft.change((drawing) => removeSpace(drawing, selected));
    this.onChange();
  }

  cancel() {
    if (this.pending.length || this.held) return this.choose(this.tool);
    if (this.tool === "select") this.selected = null;
    this.choose("select");
  }

  #handleAt(point) {
    return nearest(this.handles(), (handle) => distance(handle.point, point), this.reach);
  }

  /** A selected space that has no shape gets this one. */
  #place(drawing, outline) {
    if (this.space?.outline.length === 0) return (spaceOf(drawing, this.selected).outline = outline), this.selected;
    const letter = this.draft.newLetter(drawing);
    addSpace(drawing, letter, outline);
    return letter;
  }

  #dropCorner(drawing) {
    const { point, alone } = this.held, [, ...outlines] = welded([[point], ...drawing.spaces.map(({ outline }) => outline)]);
    outlines.forEach((outline, index) => (drawing.spaces[index].outline = outline));
    moveCorner(drawing, point, this.cursor.point, alone && this.selected);
  }
}
