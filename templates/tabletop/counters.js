// One counter, about the centre of its hex: whole, or as a strip when it shares the hex.
"use strict";

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `600 100px ${getComputedStyle(document.body).fontFamily}`;

// Centred on its capitals; in smaller type if wider than `room`.
/**
 * @param {string} words
 * @param {number} x
 * @param {number} y
 * @param {number} size
 * @param {number} room
 * @param {string} fill
 */
function lettering(words, x, y, size, room, fill) {
  const fitted = Math.min(size, (100 * room) / ruler.measureText(words).width);
  return svg("text", { x, y: y + 0.35 * fitted, fill, "font-size": fitted }, words);
}

/** @param {number} number @param {number} x @param {number} y @param {number} width */
function picture(number, x, y, width = game.pictures[number][0]) {
  const scale = width / game.pictures[number][0];
  return svg("use", {
    href: `#picture-${number}`,
    transform: `translate(${x} ${y}) scale(${scale})`,
  });
}

// A used counter is striped, but for `heading` at the top.
/**
 * @param {Printed} printed
 * @param {boolean} used
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 * @param {number} heading
 */
function cardboard(printed, used, x, y, width, height, heading = 0) {
  const rx = printed.side === "nato" ? 9 : 0;
  const card = svg("rect", { class: "card", x, y, width, height, rx, fill: printed.face });
  if (!used) return [card];
  const [across, rise, foot] = [width - 8, height - heading - 8, y + height - 4];
  let d = "";
  for (let start = 8 - rise; start < across; start += 20) {
    const [from, to] = [Math.max(start, 0), Math.min(start + rise, across)];
    d += `M${x + 4 + from} ${foot - from + start}l${to - from} ${from - to}`;
  }
  return [
    card,
    svg("path", { d, stroke: printed.usedFace, "stroke-width": 6, "stroke-linecap": "round" }),
  ];
}

// Down the east edge, and then down the west.
/**
 * @param {string[]} flags
 * @param {number} left
 * @param {number} top
 * @param {number} right
 * @param {number} height
 */
function flagsOf(flags, left, top, right, height) {
  const column = Math.max(1, Math.floor(height / 25));
  return flags.map((flag, index) => {
    const [across, down] = game.pictures[game.flags[flag]];
    const edge = index < column ? right + 7 : left - 7 - 22 * (Math.floor(index / column) - 1);
    const y = top + (((index % column) + 0.5) * height) / column;
    return picture(game.flags[flag], edge - across / 2, y - down / 2);
  });
}

/** @param {number} face */
function wholeCounter(face) {
  const [id, strength, used, flags] = game.faces[face];
  const printed = game.counters[id];
  const [left, top, right, bottom] = game.counterBox;
  const [width, height] = [right - left, bottom - top];
  /** @param {number} across @param {number} down @returns {Pair} */
  const at = (across, down) => [left + across * width, top + down * height];
  return [
    cardboard(printed, used, left, top, width, height, 0.3 * height),
    lettering(id, ...at(0.5, 0.18), 0.27 * height, 0.9 * width, printed.ink),
    picture(printed.symbol, ...at(0.08, 0.36), 0.5 * width),
    lettering(strength, ...at(0.79, 0.62), 0.5 * height, 0.35 * width, printed.ink),
    lettering(printed.values, ...at(0.33, 0.84), 0.18 * height, 0.55 * width, printed.ink),
    flagsOf(flags, left, top, right, height),
  ];
}

/** @param {number} face @param {number} index @param {number} count */
function strip(face, index, count) {
  const [id, strength, used, flags] = game.faces[face];
  const printed = game.counters[id];
  const [, top, , bottom] = game.counterBox;
  const [width, height] = [0.88 * game.hexSize, (bottom - top) / count];
  const [left, y, line] = [-width / 2, top + index * height, Math.min(height - 3, 34)];
  const [middle, cell, frame] = [y + height / 2, 0.22 * width, Math.min(30, 1.1 * line)];
  const field = {
    x: -left - cell - 2,
    y: y + 2,
    width: cell,
    height: height - 4,
    rx: 4,
    fill: "#fff",
  };
  return [
    cardboard(printed, used, left, y, width, height),
    picture(printed.symbol, left + 4, middle - frame / 3, frame),
    lettering(id, left + 0.52 * width, middle, 0.75 * line, 0.46 * width, printed.ink),
    svg("rect", field),
    lettering(strength, field.x + cell / 2, middle, line, cell - 2, "#1c1a1a"),
    flagsOf(flags, left, y, -left, height),
  ];
}

const MOST_STRIPS = 4;

// In a stack too high for strips, combat units come first and dummies last.
/** @param {number[]} stack */
function asDrawn(stack) {
  /** @param {number} face */
  const rank = (face) => {
    const [id, strength] = game.faces[face];
    return strength.includes("D") ? 9 : game.counters[id].lesser;
  };
  return stack.length > MOST_STRIPS
    ? [...stack].sort((one, other) => rank(one) - rank(other))
    : stack;
}

// Of such a stack the first counter shows, and says how many more there are.
/** @param {number} face @param {number} index @param {number} count */
function counterInStack(face, index, count) {
  if (count === 1) return wholeCounter(face);
  if (count <= MOST_STRIPS) return strip(face, index, count);
  if (index) return [];
  const [left, top, right, bottom] = game.counterBox;
  const printed = game.counters[game.faces[face][0]];
  return [
    [12, 6].map((by) => cardboard(printed, false, left + by, top + by, right - left, bottom - top)),
    wholeCounter(face),
    svg("rect", {
      class: "card",
      x: right - 26,
      y: bottom - 8,
      width: 48,
      height: 30,
      rx: 9,
      fill: "#fff",
    }),
    lettering(`+${count - 1}`, right - 2, bottom + 7, 26, 42, "#1c1a1a"),
  ];
}
