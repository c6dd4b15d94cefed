// The referee's menu of legal moves, unpacked. A hex is its number as a string.
"use strict";

const menu = game.menu;
/** @type {Map<UnitId, Unit>} */
const UNITS = new Map(
  game.units.map((unit) => [unit.id, { ...unit, hex: unit.hex && `${unit.hex}` }]),
);
const OFF = "off";

/** @template K, V @param {(key: K) => V} make @returns {(key: K) => V} */
function remembered(make) {
  const made = new Map();
  return (key) => (made.has(key) ? made : made.set(key, make(key))).get(key);
}

/** @param {Pair[]} spans */
function spanned(spans) {
  return spans.flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, n) => `${first + n}`),
  );
}

/** @type {(number: number) => Set<Hex>} */
const areaOf = remembered((number) => new Set(spanned(menu.areas[number])));

// For each hex where a move can end: its path, its cost, and whether it is risky.
/** @type {(number: number) => Map<Hex, Way>} */
const rangeOf = remembered((number) => {
  const { area, tree } = menu.ranges[number];
  if (!tree) return new Map([...areaOf(area)].map((hex) => [hex, { path: [hex] }]));
  /** @type {Map<Hex, Way>} */
  const ways = new Map();
  /** @type {Hex[]} */
  let path = [];
  for (let at = 0; at < tree.length; at += 3) {
    const [depth, offset, cost] = tree.slice(at, at + 3);
    path = [...path.slice(0, depth - 1), `${Number(path[depth - 2] ?? 0) + offset}`];
    if (cost) ways.set(path.at(-1), { path, cost: Math.abs(cost) / menu.point, risky: cost < 0 });
  }
  return ways;
});

/** @param {string} order @param {Record<string, unknown>} gaps */
function filledIn(order, gaps) {
  return order.replace(/\{(\w+)\}/g, (_, name) => [gaps[name]].flat().join(" "));
}

/** @param {Hex} one @param {Hex} other */
function distance(one, other) {
  const [[x, y], [otherX, otherY]] = [game.hexes[one], game.hexes[other]];
  const rows = Math.round(Math.abs(y - otherY) / (0.866 * game.hexSize));
  return rows + Math.max(0, Math.round(Math.abs(x - otherX) / game.hexSize - rows / 2));
}

/** @template T @param {T[]} things */
const distinct = (things) => [...new Set(things)];
/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
/** @param {number} number @param {string} noun */
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
/** @param {Choice} choice */
const isOneOfMany = (choice) => choice.order.includes("{hex}");

// Why these counters, each with its steps, cannot share a hex; or nothing.
/** @param {Hex} hex @param {(Unit | Placed)[]} stack */
function crowding(hex, stack) {
  if (sum(stack.map(({ steps }) => steps)) > menu.stacking)
    return `${hex} would hold more than ${menu.stacking} steps`;
  const divisions = distinct(stack.map(({ id }) => menu.divisions[id]).filter(Boolean));
  return divisions.length > 1 ? `${hex} would hold two divisions` : null;
}
