// A deployment: for each counter that is placed, its {id, supply, hex, steps}.
"use strict";

class Setup {
  static offered() {
    return (menu.deployment?.offered ?? []).map(([id, supply, hex, steps]) => ({
      id,
      supply,
      hex: `${hex}`,
      steps,
    }));
  }

  /** @param {Placed[]} placed */
  constructor(placed) {
    this.placed = placed;
    this.supplies = menu.deployment.supplies;
    this.at = new Map([...UNITS.values(), ...placed].map(({ id, hex }) => [id, hex]));
  }

  /** @param {number} supply */
  left(supply) {
    return (
      this.supplies[supply].steps -
      sum(this.placed.filter((each) => each.supply === supply).map(({ steps }) => steps))
    );
  }

  // A counter that is not on the map, for as many of a supply's steps as it can take, or a dummy.
  /** @param {number} supply @param {boolean} [dummy] @returns {Placed} */
  spare(supply, dummy) {
    const { counters, loads } = this.supplies[supply];
    const id = counters.find((each) => !this.at.get(each));
    const steps = dummy ? 0 : loads.findLast((load) => load && load <= this.left(supply));
    return id && this.canCarry({ id, supply, steps }) ? { id, supply, steps } : null;
  }

  /** @param {Placed} placed */
  canCarry({ id, supply, steps }) {
    const others = new Setup(this.placed.filter((each) => each.id !== id));
    if (!this.supplies[supply].loads.includes(steps)) return false;
    return steps
      ? steps <= others.left(supply)
      : others.placed.filter((each) => !each.steps).length < menu.deployment.dummies;
  }

  /** @param {Hex} hex */
  stack(hex) {
    return [
      ...[...UNITS.values()].filter((unit) => unit.own && unit.hex === hex),
      ...this.placed.filter((each) => each.hex === hex),
    ];
  }

  /** @param {Placed} counter @param {Hex} hex */
  crowding(counter, hex) {
    return crowding(hex, [...this.stack(hex).filter(({ id }) => id !== counter.id), counter]);
  }

  /** @param {Placed} counter */
  hexesFor(counter) {
    const areas = distinct(
      menu.deployment.layouts.map((layout) => layout[this.supplies[counter.supply].contingent]),
    );
    const hexes = distinct(areas.flatMap((area) => [...areaOf(area)]));
    return hexes.filter((hex) => this.tethered(counter, hex) && !this.crowding(counter, hex));
  }

  /** @param {Placed} placed @param {Hex} hex */
  tethered({ supply }, hex) {
    const [anchors, within] = this.supplies[supply].near ?? [[], 0];
    const hexes = anchors.map((id) => this.at.get(id));
    return (
      !hexes.length ||
      !hexes.every(Boolean) ||
      hexes.some((anchor) => distance(anchor, hex) <= within)
    );
  }

  // What must be put right before it can be sent.
  get flaw() {
    const stray = this.placed.find((each) => !this.tethered(each, each.hex));
    if (stray)
      return `${stray.id} is too far from ${this.supplies[stray.supply].near[0].join(" or ")}.`;
    /** @param {Deployment["layouts"][0]} layout */
    const holds = (layout) =>
      this.placed.every(({ supply, hex }) =>
        areaOf(layout[this.supplies[supply].contingent]).has(hex),
      );
    return menu.deployment.layouts.some(holds)
      ? null
      : "Each formation must set up whole in one of its areas, and some in one of their own.";
  }

  lines() {
    /** @param {Placed} placed */
    const line = ({ id, hex, steps }) =>
      filledIn(steps ? menu.deployment.place : menu.deployment.placeDummy, {
        units: id,
        hex,
        steps,
      });
    const rest = this.supplies.some((_, supply) => this.left(supply) > 0);
    return [...this.placed.map(line), ...(rest ? [menu.deployment.placeRest] : [])];
  }
}
