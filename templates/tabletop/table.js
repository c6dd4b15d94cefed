// What lies on the map in a frame, and the close look at one hex.
"use strict";

class Table {
  constructor() {
    /** @type {Map<UnitId, SVGElement>} */
    this.counters = new Map();
    /** @type {Partial<Record<Layer, number>>} */
    this.layers = {};
    /** @type {Hex} */
    this.picked = null;
    /** @param {Game["pictures"][0]} picture @param {number} n */
    const image = ([width, height, href], n) =>
      svg("image", { id: `picture-${n}`, width, height, href });
    refill(byId("table").querySelector("defs"), game.pictures.map(image));
  }

  /** @param {Frame} frame */
  show(frame) {
    this.frame = frame;
    for (const name of /** @type {const} */ (["ground", "action", "tokens", "fights"])) {
      if (this.layers[name] === frame[name]) continue;
      this.layers[name] = frame[name];
      refill(
        byId(name),
        game.layers[frame[name]].map((stamp) => picture(...stamp)),
      );
    }
    this.layCounters(frame.stacks);
    this.pick(this.picked);
  }

  // A counter keeps its element from step to step, so that it slides to its new hex.
  /** @param {Frame["stacks"]} stacks */
  layCounters(stacks) {
    const gone = new Set(this.counters.keys());
    for (const [hex, stack] of Object.entries(stacks)) {
      asDrawn(stack).forEach((face, index) => {
        const [id, strength] = game.faces[face];
        if (!gone.delete(id)) {
          this.counters.set(id, byId("counters").appendChild(svg("g", { "data-unit": id })));
        }
        const counter = this.counters.get(id);
        const look = /** @type {const} */ ([face, index, stack.length]);
        if (counter.dataset.look !== `${look}`) refill(counter, counterInStack(...look));
        Object.assign(counter.dataset, { look, hex, strength });
        counter.style.transform = `translate(${game.hexes[hex][0]}px, ${game.hexes[hex][1]}px)`;
      });
    }
    for (const id of gone) {
      this.counters.get(id).remove();
      this.counters.delete(id);
    }
  }

  /** @param {Point} point */
  pickAt(point) {
    const hex = hexAt(point);
    this.pick(hex !== this.picked ? hex : null);
  }

  /** @param {Hex} hex */
  pick(hex) {
    this.picked = hex;
    byId("inspector").hidden = !hex;
    refill(byId("ring"));
    if (!hex) return;
    const [x, y, ground] = game.hexes[hex];
    refill(
      byId("ring"),
      svg("polygon", { points: game.hexagon.join(" "), transform: `translate(${x} ${y})` }),
    );
    const close = html("button", { type: "button", "aria-label": "Close" }, "×");
    close.addEventListener("click", () => this.pick(null));
    const heading = html("p", {}, html("b", {}, hex.padStart(4, "0")), ` ${ground}`, close);
    const markers = game.markers[this.frame.markers].filter(([at]) => `${at}` === hex);
    const notes = markers.map(([, meaning]) => html("small", {}, meaning));
    refill(byId("inspector"), heading, notes, (this.frame.stacks[hex] ?? []).map(describedCounter));
  }
}

/** @param {Point} point */
function hexAt({ x, y }) {
  /** @param {Hex} hex */
  const away = (hex) => Math.hypot(game.hexes[hex][0] - x, game.hexes[hex][1] - y);
  const hex = Object.keys(game.hexes).reduce((best, each) =>
    away(each) < away(best) ? each : best,
  );
  return away(hex) < 0.6 * game.hexSize ? hex : null;
}

/** @param {number} face */
function describedCounter(face) {
  const [id, , used, flags] = game.faces[face];
  const { kind, formation } = game.counters[id];
  const [left, top, right, bottom] = game.counterBox;
  const viewBox = `${left - 20} ${top - 4} ${right - left + 40} ${bottom - top + 8}`;
  const notes = [formation, ...(used ? ["used"] : []), ...flags].join(" · ");
  const words = html("span", {}, kind, html("small", {}, notes));
  return html("div", {}, svg("svg", { viewBox }, wholeCounter(face)), words);
}
