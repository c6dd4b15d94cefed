// A line for each side through the frames, with a cursor at the one that is shown.
"use strict";

class Chart {
  static BOX = { left: 34, top: 8, right: 372, bottom: 104 };

  /** @param {HTMLElement} figure @param {(index: number) => void} onPick */
  constructor(figure, onPick) {
    this.figure = figure;
    this.measure = /** @type {Measure} */ (figure.dataset.chart);
    this.picture = figure.querySelector("svg");
    this.picture.setAttribute("viewBox", "0 0 380 122");
    /** @param {MouseEvent} event */
    const pick = (event) => {
      if (event.type === "pointermove" && !event.buttons) return;
      const [box, { left, right }] = [this.picture.getBoundingClientRect(), Chart.BOX];
      const x = (380 * (event.clientX - box.left)) / box.width;
      onPick(Math.round(((x - left) / (right - left)) * (this.frames.length - 1)));
    };
    this.picture.addEventListener("click", pick);
    this.picture.addEventListener("pointermove", pick);
  }

  /** @param {number} index */
  x(index) {
    const { left, right } = Chart.BOX;
    return left + ((right - left) * index) / Math.max(1, this.frames.length - 1);
  }

  /** @param {Frame[]} frames */
  draw(frames) {
    this.frames = frames;
    const { left, top, right, bottom } = Chart.BOX;
    const marks = roundMarks(frames.flatMap((frame) => frame[this.measure]));
    /** @param {number} value */
    const y = (value) => bottom - ((bottom - top) * (value - marks[0])) / (marks.at(-1) - marks[0]);
    /** @param {number} mark */
    const rule = (mark) => [
      svg("path", { class: mark ? "rule" : "zero", d: `M${left} ${y(mark)}H${right}` }),
      svg("text", { x: left - 5, y: y(mark) + 4, "text-anchor": "end" }, `${mark}`),
    ];
    let lettered = -Infinity;
    /** @param {number} index */
    const turn = (index) => {
      const x = this.x(index);
      const room = x - lettered > 22;
      if (room) lettered = x;
      return [
        svg("path", { class: "rule", d: `M${x} ${top}V${bottom + 4}` }),
        room &&
          svg("text", { x, y: bottom + 15, "text-anchor": "middle" }, `T${turnOf(frames[index])}`),
      ];
    };
    /** @param {string} side @param {number} which */
    const line = (side, which) => {
      const values = frames.map((frame) => frame[this.measure][which]);
      const steps = values.map(
        (value, index) => `H${this.x(index).toFixed(1)}V${y(value).toFixed(1)}`,
      );
      return (
        values[0] !== null &&
        svg("path", { class: `line ${side}`, d: `M${left} ${y(values[0])}${steps.join("")}` })
      );
    };
    this.cursor = svg("path", { class: "cursor" });
    refill(
      this.picture,
      marks.map(rule),
      turnStarts(frames).map(turn),
      Object.keys(SIDES).map(line),
      this.cursor,
    );
  }

  /** @param {number} index */
  show(index) {
    this.cursor.setAttribute("d", `M${this.x(index)} ${Chart.BOX.top - 4}V${Chart.BOX.bottom}`);
    Object.entries(SIDES).forEach(([side, name], which) => {
      const value = this.frames[index][this.measure][which];
      const sign = this.measure === "luck" && value > 0 ? "+" : "";
      this.figure.querySelector(`output.${side}`).textContent = `${name} ${sign}${value ?? "?"}`;
    });
  }
}

// A few round numbers that span these values and zero.
/** @param {number[]} values */
function roundMarks(values) {
  const [least, most] = [Math.min(0, ...values), Math.max(1, ...values)];
  const power = 10 ** Math.max(0, Math.floor(Math.log10((most - least) / 4)));
  const gap = [1, 2, 5, 10].map((each) => each * power).find((each) => 4 * each >= most - least);
  const [first, last] = [Math.floor(least / gap), Math.ceil(most / gap)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * gap);
}
