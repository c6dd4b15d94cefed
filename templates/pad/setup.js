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

  constructor(placed) {
    Object.assign(this, menu.deployment, { placed });
    this.at = new Map([...UNITS.values(), ...placed].map(({ id, hex }) => [id, hex]));
  }

  left(supply) {
    return (
      this.supplies[supply].steps -
      sum(this.placed.filter((each) => each.supply === supply).map(({ steps }) => steps))
    );
  }

  // A counter that is not on the map, for as many of a supply's steps as it can take, or a dummy.
  spare(supply, dummy) {
    const { counters, loads } = this.supplies[supply];
    const id = counters.find((each) => !this.at.get(each));
    const steps = dummy ? 0 : loads.findLast((load) => load && load <= this.left(supply));
    return id && this.canCarry({ id, supply, steps }) ? { id, supply, steps } : null;
  }

  canCarry({ id, supply, steps }) {
    const others = new Setup(this.placed.filter((each) => each.id !== id));
    if (!this.supplies[supply].loads.includes(steps)) return false;
    return steps
      ? steps <= others.left(supply)
      : others.placed.filter((each) => !each.steps).length < this.dummies;
  }

  stack(hex) {
    return [
      ...[...UNITS.values()].filter((unit) => unit.own && unit.hex === hex),
      ...this.placed.filter((each) => each.hex === hex),
    ];
  }

  crowding(counter, hex) {
    return crowding(hex, [...this.stack(hex).filter(({ id }) => id !== counter.id), counter]);
  }

  hexesFor(counter) {
    const areas = distinct(this.layouts.map((layout) => layout[this.supplies[counter.supply].contingent]));
    const hexes = distinct(areas.flatMap((area) => [...areaOf(area)]));
    return hexes.filter((hex) => this.tethered(counter, hex) && !this.crowding(counter, hex));
  }

  tethered({ supply }, hex) {
    const [anchors, within] = this.supplies[supply].near ?? [[]];
    const hexes = anchors.map((id) => this.at.get(id));
    return !hexes.length || !hexes.every(Boolean) || hexes.some((anchor) => distance(anchor, hex) <= within);
  }

  // What must be put right before it can be sent.
  get flaw() {
    const stray = this.placed.find((each) => !this.tethered(each, each.hex));
    if (stray) return `${stray.id} is too far from ${this.supplies[stray.supply].near[0].join(" or ")}.`;
    const holds = (layout) =>
      this.placed.every(({ supply, hex }) => areaOf(layout[this.supplies[supply].contingent]).has(hex));
    return this.layouts.some(holds)
      ? null
      : "Each formation must set up whole in one of its areas, and some in one of their own.";
  }

  lines() {
    const line = ({ id, hex, steps }) =>
      filledIn(steps ? this.place : this.placeDummy, { units: id, hex, steps });
    const rest = this.supplies.some((_, supply) => this.left(supply) > 0);
    return [...this.placed.map(line), ...(rest ? [this.placeRest] : [])];
  }
}
