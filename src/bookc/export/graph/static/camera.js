// Panning and zooming, by mouse, wheel and touch, with a map of the whole in the corner.

const CLOSEST = 3, READABLE = 0.6, TOO_FAR_TO_READ = 0.25, MARGIN = 28, DRAG_BEGINS = 5;

class Camera {
  x = 0;
  y = 0;
  scale = 1;
  #pointers = new Map();
  #dragged = false;
  #room = null;
  #sketch = document.createElement("canvas");

  constructor(surface, world, minimap, onMove) {
    Object.assign(this, { surface, world, minimap, onMove });
    surface.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    surface.addEventListener("pointerdown", (event) => {
      if (event.button > 1) return;
      if (!this.#pointers.size) this.#dragged = false;
      this.#pointers.set(event.pointerId, this.#point(event));
    });
    surface.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    surface.addEventListener("click", (event) => this.#dragged && event.stopImmediatePropagation());
    minimap.addEventListener("pointerdown", (event) => (minimap.setPointerCapture(event.pointerId), this.#jump(event)));
    minimap.addEventListener("pointermove", (event) => event.buttons && this.#jump(event));
    new ResizeObserver(() => this.#resized()).observe(surface.parentElement);
  }

  /** What was in the middle stays there when the window changes, but not when only the panel does. */
  #resized() {
    const { width, height } = this, was = this.#room;
    if (!this.size || !width) return;
    this.#room = { width, height, window: `${innerWidth} ${innerHeight}` };
    if (was && was.window !== this.#room.window) this.pan((width - was.width) / 2, (height - was.height) / 2);
    else this.pan(0, 0);
  }

  get width() { return this.surface.parentElement.clientWidth; }
  get height() { return this.surface.parentElement.clientHeight; }
  get fitting() {
    return Math.max(1e-3, Math.min(1.1, (this.width - 2 * MARGIN) / this.size.w, (this.height - 2 * MARGIN) / this.size.h));
  }

  /** Some of the drawing always stays in sight. */
  moveTo(x, y, scale = this.scale) {
    const within = (at, length, room) => Math.max(2 * MARGIN - length * scale, Math.min(room - 2 * MARGIN, at));
    Object.assign(this, { x: within(x, this.size.w, this.width), y: within(y, this.size.h, this.height), scale });
    this.world.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${scale})`);
    this.surface.classList.toggle("far", scale < TOO_FAR_TO_READ);
    this.#drawMinimap();
    this.onMove();
  }

  pan(across, down) { this.moveTo(this.x + across, this.y + down); }

  zoom(factor, { x, y } = { x: this.width / 2, y: this.height / 2 }) {
    const scale = Math.max(Math.min(this.fitting * 0.8, this.scale, READABLE / 2), Math.min(CLOSEST, this.scale * factor));
    this.moveTo(x - ((x - this.x) * scale) / this.scale, y - ((y - this.y) * scale) / this.scale, scale);
  }

  center(x, y, scale = this.scale) { this.moveTo(this.width / 2 - x * scale, this.height / 2 - y * scale, scale); }
  fit() { this.center(this.size.w / 2, this.size.h / 2, this.fitting); }

  /** The whole drawing if it can be read so, and otherwise its beginning. */
  begin(box) {
    if (this.fitting >= READABLE) return this.fit();
    const scale = 0.8, y = this.size.h * scale < this.height ? this.size.h / 2 : box.y + box.h / 2;
    this.moveTo(MARGIN - box.x * scale, this.height / 2 - y * scale, scale);
  }

  /** Moves only if the box is out of sight or too small to read. */
  reveal({ x, y, w, h }) {
    const scale = this.scale < READABLE ? 0.9 : this.scale;
    const [left, top] = [this.x + x * scale, this.y + y * scale];
    [w, h] = [Math.min(w, (this.width - 2 * MARGIN) / scale), Math.min(h, (this.height - 2 * MARGIN) / scale)];
    const inSight = left >= 0 && top >= 0 && left + w * scale <= this.width && top + h * scale <= this.height;
    if (scale !== this.scale || !inSight) this.center(x + w / 2, y + h / 2, scale);
  }

  /** Sketches a new scene for the minimap, in the colors that its items have. */
  survey({ size, items }) {
    this.size = size;
    const [w, h] = [this.#sketch.width, this.#sketch.height] = [this.minimap.width, this.minimap.height] = [360, 180];
    const pen = this.#sketch.getContext("2d"), { color, outlineColor } = getComputedStyle(this.minimap);
    for (const { node, box, level } of items.values()) {
      const faulty = !level && node.marks.length > 0, least = faulty ? 6 : 2;
      pen.globalAlpha = level ? 0.12 : faulty ? 1 : 0.55;
      pen.fillStyle = faulty ? outlineColor : color;
      const [across, down] = [w / size.w, h / size.h];
      pen.fillRect(box.x * across, box.y * down, Math.max(least, box.w * across), Math.max(least, box.h * down));
    }
    this.#drawMinimap();
  }

  #drawMinimap() {
    const { minimap, size, scale } = this, pen = minimap.getContext("2d");
    minimap.hidden = this.x >= 0 && this.y >= 0 && this.x + size.w * scale <= this.width && this.y + size.h * scale <= this.height;
    const [across, down] = [minimap.width / size.w / scale, minimap.height / size.h / scale];
    pen.clearRect(0, 0, minimap.width, minimap.height);
    pen.drawImage(this.#sketch, 0, 0);
    const [left, top] = [Math.max(1, -this.x * across), Math.max(1, -this.y * down)];
    const right = Math.min(minimap.width - 1, (this.width - this.x) * across);
    const bottom = Math.min(minimap.height - 1, (this.height - this.y) * down);
    Object.assign(pen, { strokeStyle: "#3d8fd1", fillStyle: "#3d8fd122", lineWidth: 3 });
    pen.fillRect(left, top, right - left, bottom - top);
    pen.strokeRect(left, top, right - left, bottom - top);
  }

  #jump({ offsetX, offsetY }) {
    this.center((offsetX / this.minimap.clientWidth) * this.size.w, (offsetY / this.minimap.clientHeight) * this.size.h);
  }

  #point({ clientX, clientY }) {
    const { left, top } = this.surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #wheel(event) {
    event.preventDefault();
    const unit = event.deltaMode ? 30 : 1;
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(-(event.deltaX || event.deltaY) * unit, 0);
    // A trackpad's pinch comes as small steps with Ctrl held.
    else this.zoom(Math.exp(-Math.max(-0.4, Math.min(0.4, (event.deltaY * unit) / (event.ctrlKey ? 100 : 400)))), this.#point(event));
  }

  #drag(event) {
    const was = this.#pointers.get(event.pointerId), now = this.#point(event);
    const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
    if (!was || (!this.#dragged && apart(was, now) < DRAG_BEGINS)) return;
    this.#dragged = true;
    this.surface.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers.values()].find((point) => point !== now), share = other ? 0.5 : 1;
    this.pan((now.x - was.x) * share, (now.y - was.y) * share);
    if (other && apart(was, other)) {
      this.zoom(apart(now, other) / apart(was, other), { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 });
    }
  }
}
