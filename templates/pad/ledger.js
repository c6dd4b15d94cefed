// Adds up what the entries of a draft take from the menu, and writes their lines.
//
// A move is {goings, hex}: with no hex its units stay, and with OFF they leave the map. A choice is
// {choice, hex}. An attack is {attack, target, moves, riders, advance, open}.
"use strict";

class Conflict extends Error {}

/** @param {unknown} holds @param {string} reason */
function insist(holds, reason) {
  if (!holds) throw new Conflict(reason);
}

class Ledger {
  /** @param {Course} course @param {Entry[]} entries */
  constructor(course, entries) {
    this.course = course;
    this.at = new Map([...UNITS.values()].map(({ id, hex }) => [id, hex]));
    this.points = { ...game.points };
    /** @type {Takes} */
    this.taken = {};
    /** @type {Record<string, Mission>} */
    this.missionOf = {};
    /** @type {Set<string>} */
    this.fought = new Set();
    /** @type {Going[]} */
    this.marchers = [];
    /** @type {[at: Hex, radius: number][]} */
    this.fouled = [];
    /** @type {(Going & { hexes: Hex[] })[]} */
    this.routes = [];
    /** @type {Line[]} */
    this.written = [];
    this.beginMission();
    /** @param {Entry} entry */
    const rank = (entry) =>
      ({ first: -1, any: 0, "in an attack": 0, last: 1 })[course.choices[entry.choice]?.when] ?? 0;
    try {
      for (const entry of [...entries].sort((one, other) => rank(one) - rank(other)))
        this.enter(entry);
      this.pay(entries.map((entry) => course.choices[entry.choice]?.price).filter(Boolean));
    } catch (error) {
      if (!(error instanceof Conflict)) throw error;
      this.conflict = error.message;
    }
  }

  /** @param {Entry} entry */
  enter(entry) {
    if (entry.attack) return this.attack(entry);
    if (!entry.goings) return this.choose(entry.choice, entry.hex);
    const goings = this.goingsOf(entry);
    this.enlist(goings);
    this.marchers.push(...goings);
    for (const { regiment } of goings)
      this.checkLeads(this.marchers.filter((each) => regiment && each.regiment === regiment));
    const starts = distinct(this.marchers.map(({ unit }) => UNITS.get(unit).hex));
    insist(!this.course.oneStart || starts.length === 1, "They must all start in one hex");
    this.move(goings, entry.hex);
  }

  /** @param {Entry} move */
  goingsOf(move) {
    return move.goings.map((index) => this.course.goings[index]);
  }

  beginMission() {
    /** @type {Mission} */
    this.mission = { paid: {}, entered: 0 };
  }

  /** @param {Takes} takes @param {Hex} [hex] */
  take(takes, hex) {
    for (const [pattern, amount] of Object.entries(takes)) {
      const name = filledIn(pattern, { hex });
      const limit = this.course.limits[name];
      this.taken[name] = (this.taken[name] ?? 0) + amount;
      insist(
        this.taken[name] <= (limit ?? 1),
        limit === undefined ? "An earlier order stands in the way" : `Not enough ${name}`,
      );
    }
  }

  /** @param {Going[]} goings */
  enlist(goings) {
    for (const { unit, takes, regiment } of goings) {
      insist(!this.taken[unit], `${unit} has its orders`);
      this.take(takes);
      if (!regiment) continue;
      this.missionOf[regiment] ??= this.mission;
      insist(this.missionOf[regiment] === this.mission, `${regiment} has had its mission`);
    }
    const paying = goings.filter(({ price }) => price);
    this.pay(
      distinct(paying.map(({ unit }) => this.at.get(unit))).map((hex) => this.bill(hex, paying)),
    );
    this.anyMission = true;
  }

  // What the mission still owes for those in one hex. An HQ that has moved may be out of range.
  /** @param {Hex} hex @param {Going[]} goings @returns {Price} */
  bill(hex, goings) {
    const here = goings.filter(({ unit }) => this.at.get(unit) === hex);
    if (!hex) this.mission.entered += sum(here.map(({ unit }) => UNITS.get(unit).steps));
    const lots = hex ? 1 : Math.max(1, Math.ceil(this.mission.entered / menu.entryLot));
    const paid = this.mission.paid[hex] ?? 0;
    this.mission.paid[hex] = Math.max(paid, ...here.map(({ price }) => lots * price[0]));
    /** @param {string} source */
    const serves = (source) => {
      const [hq, at] = [UNITS.get(source), this.at.get(source)];
      return !hq || hq.hex === at || (hex && at !== OFF && distance(at, hex) <= hq.range);
    };
    const shared = here[0].price[1].filter((source) =>
      here.every(({ price }) => price[1].includes(source)),
    );
    return [this.mission.paid[hex] - paid, shared.filter(serves)];
  }

  // Each point comes from its first source that has one, if need be by moving another point on.
  /** @param {Price[]} prices */
  pay(prices) {
    /** @type {Owed[]} */
    const wanted = prices.flatMap(([points, sources]) =>
      Array.from({ length: points }, () => ({ sources })),
    );
    /** @param {Owed} point @param {Set<string>} tried @returns {string} */
    const find = (point, tried) => {
      const free = point.sources.find((source) => this.points[source] > 0);
      if (free) this.points[free] -= 1;
      /** @param {string} source */
      const swap = (source) =>
        !tried.has(source) &&
        tried.add(source) &&
        wanted.some((other) => other.from === source && find(other, tried));
      const source = free ?? point.sources.find(swap);
      if (source) point.from = source;
      return source;
    };
    insist(
      wanted.every((point) => find(point, new Set())),
      "Not enough command points",
    );
  }

  // A lead for each regiment, such that every unit is kept by one.
  /** @param {Going[]} goings */
  leadsFor(goings) {
    const regiments = distinct(goings.map(({ regiment }) => regiment)).filter(
      (id) => this.course.leads[id],
    );
    /** @type {(id: string) => (lead: Lead) => boolean} */
    const kept = (id) => (lead) =>
      goings.every(({ unit, regiment }) => regiment !== id || lead.keeps.includes(unit));
    const ways = regiments.reduce(
      (some, id) =>
        some.flatMap((way) => this.course.leads[id].filter(kept(id)).map((lead) => [...way, lead])),
      /** @type {Lead[][]} */ ([[]]),
    );
    const others = regiments.length ? goings.filter(({ regiment }) => !regiment) : [];
    return ways.find((way) =>
      others.every(({ unit }) => way.some((lead) => lead.keeps.includes(unit))),
    );
  }

  /** @param {Going[]} goings */
  checkLeads(goings) {
    insist(this.leadsFor(goings), "Too far from the regiment's lead unit");
  }

  /** @param {Hex} hex */
  stack(hex) {
    return [...UNITS.values()].filter(({ id, own }) => own && this.at.get(id) === hex);
  }

  /** @param {Hex} hex @param {UnitId[]} ids */
  crowding(hex, ids) {
    return crowding(hex, distinct([...this.stack(hex), ...ids.map((id) => UNITS.get(id))]));
  }

  // Why they cannot end in a hex of their range now; or nothing. A friend who fought may be gone.
  /** @param {Going[]} goings @param {Hex} hex */
  hindrance(goings, hex) {
    /** @param {Unit} unit */
    const stays = ({ id, formation }) => !this.fought.has(id) && !this.fought.has(formation);
    const joining = goings.some(({ range }) => menu.ranges[range].joins.includes(Number(hex)));
    if (joining && !this.stack(hex).some(stays))
      return `${hex} is open only while a friend stays there`;
    const path = goings.flatMap(({ range }) => rangeOf(range).get(hex).path);
    if (this.fouled.some(([at, radius]) => path.some((step) => distance(at, step) <= radius))) {
      return "The route crosses your new mines or gas";
    }
    return this.crowding(
      hex,
      goings.map(({ unit }) => unit),
    );
  }

  /** @param {Going[]} goings @param {Hex} hex */
  move(goings, hex) {
    const [first, units] = [goings[0], goings.map(({ unit }) => unit)];
    if (!hex && first.stay) this.written.push({ order: first.stay, units });
    if (!hex) return;
    if (hex !== OFF) {
      const hindrance = this.hindrance(goings, hex);
      insist(!hindrance, hindrance);
      this.routes.push({
        hexes: [this.at.get(first.unit), ...rangeOf(first.range).get(hex).path].filter(Boolean),
        ...first,
      });
    }
    for (const id of units) this.at.set(id, hex);
    this.written.push({
      order: hex === OFF ? first.exit : first.order,
      hex,
      units,
      marchers: first.attack ? [] : goings,
    });
  }

  /** @param {Entry} entry */
  attack({ target, moves, riders, advance }) {
    const goings = moves.flatMap((move) => this.goingsOf(move));
    if (!goings.length) return;
    const [units, regiments] = [
      goings.map(({ unit }) => unit),
      goings.map(({ regiment }) => regiment),
    ];
    this.beginMission();
    this.enlist(goings);
    for (const { unit, needs } of goings) {
      insist(
        !needs || needs.some((id) => units.includes(id)),
        `${unit} can only join an attack that others have begun`,
      );
    }
    for (const pair of this.course.apart) {
      insist(
        !pair.every((id) => regiments.includes(id)),
        `${pair.join(" and ")} cannot share this attack`,
      );
    }
    this.checkLeads(goings);
    this.written.push({ order: goings[0].attack[target ? 0 : 1], hex: target, units });
    for (const move of moves) this.move(this.goingsOf(move), move.hex);
    for (const rider of riders) this.choose(rider, target);
    if (advance.length) this.advance(advance, target);
    for (const name of [...units, ...regiments]) this.fought.add(name);
    this.beginMission();
  }

  // In a mixed stack some may be masked, so the page leaves that to the referee.
  /** @param {UnitId[]} ids @param {Hex} target */
  advance(ids, target) {
    this.take({ "advance {hex}": 1 }, target);
    const crowded = crowding(
      target,
      ids.map((id) => UNITS.get(id)),
    );
    insist(!crowded, crowded);
    const formations = ids.map((id) =>
      distinct(this.stack(this.at.get(id)).map(({ formation }) => formation)),
    );
    insist(
      formations.every((each) => each.length === 1),
      "It is in a mixed stack",
    );
    this.written.push({ order: menu.advance, units: ids });
  }

  /** @param {number} index @param {Hex} hex */
  choose(index, hex) {
    const { order, unit, takes, lineTakes, hqs, lands, fouls, needsMission } =
      this.course.choices[index];
    insist(!needsMission || this.anyMission, "It needs a march or an attack first");
    this.take(takes, hex);
    let line =
      order.includes("{units}") &&
      this.written.find((each) => each.order === order && each.hex === hex);
    if (!line) {
      line = { order, hex, units: [] };
      this.written.push(line);
      if (lineTakes) this.take({ [lineTakes]: 1 }, hex);
    }
    line.units.push(unit);
    if (hqs) line.hqs = hqs.filter((hq) => line.hqs?.includes(hq) ?? true);
    insist(line.hqs?.length !== 0, "No one HQ directs all of those guns");
    if (fouls !== undefined) this.fouled.push([hex, fouls]);
    if (!lands) return;
    const crowded = UNITS.has(unit) && this.crowding(hex, [unit]);
    insist(!crowded, crowded);
    this.at.set(unit, hex);
  }

  lines() {
    const named = distinct(this.written.flatMap(({ units }) => units));
    const led = new Set();
    /** @param {Going} going */
    const leadLine = ({ regiment }) =>
      regiment &&
      !led.has(regiment) &&
      led.add(regiment) &&
      this.leadsFor(this.marchers.filter((each) => each.regiment === regiment))[0]?.order;
    const lines = this.written.flatMap((line) => [
      filledIn(line.order, line),
      ...(line.marchers ?? []).map(leadLine),
    ]);
    return [this.course.opening, ...named.map((id) => menu.forms[id]), ...lines].filter(Boolean);
  }
}
