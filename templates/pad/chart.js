// The map: the ground, hex numbers, counters where the draft leaves them, and what can be tapped.
"use strict";

/** @param {Hex} hex */
const centre = (hex) => /** @type {Pair} */ (game.hexes[hex].slice(0, 2));

/** @param {Hex[]} hexes */
function outlines(hexes) {
  const corners = game.hexagon
    .slice(1)
    .map(([x, y], n) => `${x - game.hexagon[n][0]} ${y - game.hexagon[n][1]}`);
  return hexes.map((hex) => `M${centre(hex)}m${game.hexagon[0]}l${corners}z`).join("");
}

function drawGround() {
  const [left, top, right, bottom] = game.sheet;
  const { fills, lines, names } = game.ground;
  const all = outlines(Object.keys(game.hexes));
  /** @param {string} name @param {string} d */
  const twice = (name, d) => [
    svg("path", { class: name, d }),
    svg("path", { class: `${name} over`, d }),
  ];
  byId("sheet").setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
  refill(
    byId("terrain"),
    svg("path", { class: "clear", d: all }),
    Object.entries(fills).map(([name, spans]) => twice(name, outlines(spanned(spans)))),
    svg("path", { class: "grid", d: all }),
    svg(
      "g",
      { class: "lines" },
      Object.entries(lines).map(([name, d]) => twice(name, d)),
    ),
  );
  /** @param {Game["ground"]["names"][0]} place */
  const place = ([name, x, y, city]) =>
    svg("text", { class: city ? "city" : "", x, y: y + 0.36 * game.hexSize }, name);
  refill(byId("names"), names.map(place));
  byId("hexagon").setAttribute(
    "points",
    game.hexagon.map(([x, y]) => [0.96 * x, 0.96 * y]).join(" "),
  );
}

// Only the hexes in sight are numbered, and only when they are large enough to read.
class NumberingCamera extends Camera {
  static LEGIBLE = 40;

  /** @type {string | false} */
  numbered;

  /** @param {View} view */
  place(view) {
    super.place(view);
    const near = this.zoom * game.hexSize >= NumberingCamera.LEGIBLE;
    const corners = [this.point(0, 0), this.point(this.width, this.height)];
    const [left, top, right, bottom] = corners
      .flatMap(({ x, y }) => [x, y])
      .map((at) => Math.round(at / game.hexSize));
    const window = near && `${[left, top, right, bottom]}`;
    byId("map").classList.toggle("far", !near);
    if (window === this.numbered) return;
    this.numbered = window;
    /** @param {[Hex, Game["hexes"][Hex]]} entry */
    const inSight = ([, [x, y]]) =>
      [
        [x, left, right],
        [y, top, bottom],
      ].every(([at, low, high]) => at / game.hexSize > low - 1.5 && at / game.hexSize < high + 1.5);
    /** @param {[Hex, Game["hexes"][Hex]]} entry */
    const number = ([hex, [x, y]]) => svg("text", { x, y: y - 0.31 * game.hexSize }, hex);
    refill(byId("numbers"), near && Object.entries(game.hexes).filter(inSight).map(number));
  }
}

// The face of a counter whose steps or state the draft has changed.
/** @type {(key: string) => number} */
const faceFor = remembered((key) => game.faces.push(JSON.parse(key)) - 1);

/** @param {UnitId} id @param {number} steps @param {boolean} used */
function faceOf(id, steps, used) {
  const unit = UNITS.get(id);
  const [, strength, wasUsed, flags] = game.faces[unit.face];
  return faceFor(
    JSON.stringify([
      id,
      steps === unit.steps ? strength : `${steps || "D"}`,
      wasUsed || used,
      flags,
    ]),
  );
}

/** @param {Hex[]} hexes @param {string} kind */
function arrow(hexes, kind) {
  const points = hexes.map(centre);
  if (points.length < 2) return null;
  const [[x, y], [endX, endY]] = points.slice(-2);
  const back = (0.42 * game.hexSize) / Math.hypot(endX - x, endY - y);
  points[points.length - 1] = [endX + (x - endX) * back, endY + (y - endY) * back];
  return svg(
    "g",
    { class: kind },
    ["halo", "shaft"].map((part) => svg("polyline", { class: part, points: points.join(" ") })),
  );
}

// `marks` has for each hex its {kind, label}.
/** @param {Map<Hex, Mark>} marks @param {{ at: Pair, chosen: boolean }[]} bridges */
function drawMarks(marks, bridges) {
  /** @param {Hex} hex */
  const at = (hex) => ({ x: centre(hex)[0], y: centre(hex)[1] });
  /** @param {[Hex, Mark]} entry */
  const mark = ([hex, { kind }]) =>
    svg("use", { href: "#hexagon", class: kind, "data-hex": hex, ...at(hex) });
  /** @param {[Hex, Mark]} entry */
  const label = ([hex, { kind, label, low }]) =>
    label &&
    svg(
      "text",
      { class: low ? `${kind} low` : kind, ...at(hex), dy: (low ? 0.55 : 0.13) * game.hexSize },
      label,
    );
  refill(byId("marks"), [...marks].map(mark));
  refill(
    byId("labels"),
    [...marks].map(label),
    bridges.map(({ at: [cx, cy], chosen }) =>
      svg("circle", { class: chosen ? "chosen" : "", cx, cy, r: 0.2 * game.hexSize }),
    ),
  );
}

/** @param {number} cost */
function inPoints(cost) {
  return `${Math.floor(cost) || ""}${["", "¼", "½", "¾"][(cost % 1) * 4]}`;
}
