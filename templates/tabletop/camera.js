// Which part of the map is in sight: dragging, pinching, the wheel, and gliding to a scene.
"use strict";

class Camera {
  // The width of a hex on the screen, in pixels: at most, and when a scene is brought into sight.
  static CLOSEST = 220;
  static SCENE = 80;

  x = 0;
  y = 0;
  zoom = 1;
  /** @type {Map<number, Pair>} */
  pointers = new Map();

  /** @param {(point: Point) => void} onTap */
  constructor(onTap) {
    this.surface = byId("surface");
    this.onTap = onTap;
    this.measure();
    Object.assign(this, this.fitting(game.sheet, Infinity));
    new ResizeObserver(() => {
      this.measure();
      this.place(this);
    }).observe(this.surface);
    this.surface.addEventListener("pointerdown", (event) => this.press(event));
    this.surface.addEventListener("pointermove", (event) => this.drag(event));
    this.surface.addEventListener("pointerup", (event) => this.release(event));
    this.surface.addEventListener("pointercancel", (event) =>
      this.pointers.delete(event.pointerId),
    );
    this.surface.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  measure() {
    this.width = this.surface.clientWidth || 1;
    this.height = this.surface.clientHeight || 1;
  }

  // The middle and the zoom that show a box whole.
  /** @param {Box} box @param {number} closest */
  fitting([left, top, right, bottom], closest) {
    const zoom = Math.min(this.width / (right - left), this.height / (bottom - top), closest);
    return { x: (left + right) / 2, y: (top + bottom) / 2, zoom };
  }

  /** @param {number} zoom */
  allowed(zoom) {
    return clamp(zoom, this.fitting(game.sheet, Infinity).zoom, Camera.CLOSEST / game.hexSize);
  }

  // The same view, slid off any bare paper beyond the map.
  /** @param {View} view */
  onSheet({ x, y, zoom }) {
    const [left, top, right, bottom] = game.sheet;
    /** @param {number} at @param {number} low @param {number} high @param {number} half */
    const slide = (at, low, high, half) =>
      2 * half > high - low ? (low + high) / 2 : clamp(at, low + half, high - half);
    zoom = this.allowed(zoom);
    x = slide(x, left, right, this.width / 2 / zoom);
    y = slide(y, top, bottom, this.height / 2 / zoom);
    return { x, y, zoom };
  }

  /** @param {View} view */
  place(view) {
    const { x, y, zoom } = Object.assign(this, this.onSheet(view));
    const [left, top, right, bottom] = game.sheet;
    const [across, down] = [this.width / 2 - x * zoom, this.height / 2 - y * zoom];
    byId("world").setAttribute("transform", `translate(${across} ${down}) scale(${zoom})`);
    Object.assign(byId("sheet").style, {
      // From afar the ground pales, so that the counters stand out.
      opacity: clamp((zoom * game.hexSize) / 40, 0.5, 1),
      width: `${(right - left) * zoom}px`,
      height: `${(bottom - top) * zoom}px`,
      transform: `translate(${across + left * zoom}px, ${down + top * zoom}px)`,
    });
  }

  /** @param {View} view */
  glide(view) {
    cancelAnimationFrame(this.gliding);
    if (!this.moved || matchMedia("(prefers-reduced-motion)").matches) {
      this.moved = true;
      return this.place(view);
    }
    const [from, to, start] = [this.onSheet(this), this.onSheet(view), performance.now()];
    const step = () => {
      const share = 1 - (1 - Math.min(1, (performance.now() - start) / 450)) ** 3;
      /** @param {keyof View} key */
      const between = (key) => from[key] + (to[key] - from[key]) * share;
      this.place({ x: between("x"), y: between("y"), zoom: between("zoom") });
      if (share < 1) this.gliding = requestAnimationFrame(step);
    };
    step();
  }

  // It stays still if the hexes are in sight already, and large enough to read.
  /** @param {(Hex | number)[]} hexes */
  show(hexes) {
    if (!hexes.length) return;
    const [xs, ys] = /** @type {const} */ ([0, 1]).map((axis) =>
      hexes.map((hex) => game.hexes[hex][axis]),
    );
    /** @param {number} by @returns {Box} */
    const around = (by) => [
      Math.min(...xs) - by,
      Math.min(...ys) - by,
      Math.max(...xs) + by,
      Math.max(...ys) + by,
    ];
    const view = this.fitting(
      around(1.3 * game.hexSize),
      this.chosen ?? Camera.SCENE / game.hexSize,
    );
    const [left, top, right, bottom] = around(0.6 * game.hexSize);
    const [first, last] = [this.point(0, 0), this.point(this.width, this.height)];
    const inSight = first.x < left && first.y < top && right < last.x && bottom < last.y;
    if (!inSight || this.zoom < 0.7 * view.zoom) this.glide(view);
  }

  showAll() {
    const view = this.fitting(game.sheet, Infinity);
    this.chosen = view.zoom;
    this.glide(view);
  }

  // The point of the map under a point of the screen.
  /** @param {number} across @param {number} down */
  point(across, down) {
    return {
      x: this.x + (across - this.width / 2) / this.zoom,
      y: this.y + (down - this.height / 2) / this.zoom,
    };
  }

  // Zoom, keeping under `to` what was under `from`. Later scenes come no closer than this.
  /** @param {number} factor @param {Pair} from @param {Pair} to */
  zoomBy(factor, from = [this.width / 2, this.height / 2], to = from) {
    cancelAnimationFrame(this.gliding);
    const [held, zoom] = [this.point(...from), this.allowed(this.zoom * factor)];
    if (factor !== 1) this.chosen = zoom;
    this.place({
      x: held.x - (to[0] - this.width / 2) / zoom,
      y: held.y - (to[1] - this.height / 2) / zoom,
      zoom,
    });
  }

  /** @param {MouseEvent} event @returns {Pair} */
  spot(event) {
    const box = this.surface.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  // The middle of the fingers, and how far apart they are.
  /** @returns {[Pair, number]} */
  grip() {
    const [one, other = one] = this.pointers.values();
    /** @type {Pair} */
    const middle = [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
    return [middle, Math.hypot(one[0] - other[0], one[1] - other[1]) || 1];
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button) return;
    this.surface.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, this.spot(event));
    this.travel = this.pointers.size > 1 ? Infinity : 0;
  }

  /** @param {PointerEvent} event */
  drag(event) {
    if (!this.pointers.has(event.pointerId)) return;
    const [from, before] = this.grip();
    this.pointers.set(event.pointerId, this.spot(event));
    const [to, after] = this.grip();
    this.travel += Math.hypot(to[0] - from[0], to[1] - from[1]);
    this.zoomBy(after / before, from, to);
  }

  /** @param {PointerEvent} event */
  release(event) {
    if (this.pointers.delete(event.pointerId) && this.travel < 8) {
      this.onTap(this.point(...this.spot(event)));
    }
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    this.zoomBy(Math.exp(-clamp(pixels, -200, 200) / 500), this.spot(event));
  }
}
