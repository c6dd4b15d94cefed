// The orders so far, what is picked, and what could be done next. It knows nothing of the page.
"use strict";

/** @param {Going} going */
const modeOf = (going) => going.activity + (going.byAir ? " by air" : "");

class Draft {
  /** @type {Hex} */
  hex;
  /** @type {UnitId[]} */
  picked;
  /** @type {string} */
  mode;
  /** @type {Placed} */
  counter;
  /** @type {Hex} */
  doubt;
  /** @type {string} */
  refusal;

  constructor() {
    /** @type {DraftState[]} */
    this.history = [];
    this.adopt({
      course: menu.courses[0].opening ? null : 0,
      entries: [],
      placed: Setup.offered(),
      answer: null,
    });
    this.pick(null);
  }

  /** @param {DraftState} state */
  adopt(state) {
    this.state = state;
    this.course = menu.courses[state.course];
    this.ledger = this.course && new Ledger(this.course, state.entries);
    this.setup = menu.deployment && new Setup(state.placed);
    this.attack = state.entries.find((entry) => entry.open);
  }

  /** @param {Entry[]} entries */
  conflictIn(entries) {
    return new Ledger(this.course, entries).conflict;
  }

  // False if it cannot be done, and `refusal` then says why.
  /** @param {Partial<DraftState>} changes */
  change(changes) {
    this.refusal = changes.entries && this.conflictIn(changes.entries);
    if (this.refusal) return false;
    this.history.push(this.state);
    this.adopt({ ...this.state, answer: null, ...changes });
    return true;
  }

  undo() {
    if (this.history.length) this.adopt(this.history.pop());
    this.pick(null);
  }

  /** @param {boolean} closed */
  lines(closed) {
    if (this.state.answer !== null) return menu.answers[this.state.answer];
    const lines = (this.setup ?? this.ledger)?.lines() ?? [];
    return lines.length && closed && this.course.closing ? [...lines, this.course.closing] : lines;
  }

  get at() {
    return (
      (this.setup ?? this.ledger)?.at ??
      new Map([...UNITS.values()].map(({ id, hex }) => [id, hex]))
    );
  }

  // Picking

  /** @param {Hex} hex @param {UnitId[]} ids @param {string} mode */
  pick(hex, ids = [], mode = this.mode) {
    this.hex = hex;
    this.picked = ids;
    this.counter = this.doubt = this.refusal = null;
    const open = this.modes()
      .filter(({ conflict }) => !conflict)
      .map(({ name }) => name);
    this.mode = open.includes(mode) ? mode : (open[0] ?? this.modes()[0]?.name);
  }

  // The first that can move, and those that can go with it.
  /** @param {Hex} hex */
  pickStack(hex) {
    const [first, ...others] = this.ownAt(hex).filter((id) => this.isReady(id));
    this.pick(hex, first ? [first] : []);
    for (const id of others) {
      const goings = this.goings([...this.picked, id], this.mode);
      if (goings && !this.conflictIn(this.withMove(goings))) this.picked.push(id);
    }
  }

  /** @param {Hex} hex */
  ownAt(hex) {
    return [...UNITS.values()]
      .filter(({ id, own }) => own && this.at.get(id) === hex)
      .map(({ id }) => id);
  }

  // Moving

  /** @param {UnitId[]} ids @param {string} mode */
  goings(ids, mode) {
    const found = ids.map((id) =>
      this.course.goings.findIndex((going) => going.unit === id && modeOf(going) === mode),
    );
    return ids.length && !found.includes(-1) ? found : null;
  }

  /** @param {UnitId[]} ids @returns {Mode[]} */
  modes(ids = this.picked) {
    /** @param {Going} going */
    const fits = (going) =>
      going.unit === ids[0] && (!this.attack || going.activity === this.attack.attack);
    return (this.course?.goings.filter(fits).map(modeOf) ?? [])
      .filter((name) => this.goings(ids, name))
      .map((name) => ({ name, conflict: this.conflictIn(this.withMove(this.goings(ids, name))) }));
  }

  /** @param {UnitId} id */
  isReady(id) {
    return !this.ledger?.taken[id] && this.modes([id]).some(({ conflict }) => !conflict);
  }

  // Before an opening is chosen, those that any would let move.
  movers() {
    if (!this.course)
      return distinct(menu.courses.flatMap(({ goings }) => goings.map(({ unit }) => unit)));
    const posts = menu.objectives[this.attack?.target]?.posts;
    /** @param {Going} going */
    const near = (going) => !posts || this.postsOf(going, this.attack.target).length;
    const goings = this.course.goings.filter(
      (going) => (!this.attack || going.activity === this.attack.attack) && near(going),
    );
    return distinct(goings.map(({ unit }) => unit)).filter((id) => this.isReady(id));
  }

  /** @param {Going} going @param {Hex} target */
  postsOf({ unit, range }, target) {
    const hexes = Object.keys(menu.objectives[target].posts[unit] ?? {});
    return hexes.filter((hex) => hex === UNITS.get(unit).hex || rangeOf(range).has(hex));
  }

  /** @param {Entry} changes @param {string} [activity] @returns {Entry[]} */
  withAttack(changes, activity) {
    const attack = this.attack ?? {
      attack: activity,
      target: null,
      moves: [],
      riders: [],
      advance: [],
      open: true,
    };
    return [...this.state.entries.filter((entry) => entry !== attack), { ...attack, ...changes }];
  }

  /** @param {number[]} goings @param {Hex} [hex] @returns {Entry[]} */
  withMove(goings, hex) {
    const { attack, activity } = this.course.goings[goings[0]];
    if (!attack) return [...this.state.entries, { goings, hex }];
    return this.withAttack(
      { moves: [...(this.attack?.moves ?? []), { goings, hex }], advance: [] },
      activity,
    );
  }

  // The picked units' goings, if they are free to go.
  get going() {
    const goings = this.course && this.goings(this.picked, this.mode);
    return goings && !this.conflictIn(this.withMove(goings))
      ? goings.map((index) => this.course.goings[index])
      : [];
  }

  // Where they can all end, with the dearest of their ways there.
  destinations() {
    const goings = this.going;
    const ranges = goings.map(({ range }) => rangeOf(range));
    /** @param {Hex} hex */
    const open = (hex) =>
      ranges.every((range) => range.has(hex)) && !this.ledger.hindrance(goings, hex);
    /** @param {Hex} hex */
    const dearest = (hex) =>
      ranges.map((range) => range.get(hex)).sort((one, other) => other.cost - one.cost)[0];
    return new Map([...(ranges[0]?.keys() ?? [])].filter(open).map((hex) => [hex, dearest(hex)]));
  }

  /** @param {Hex} [hex] */
  move(hex) {
    if (this.change({ entries: this.withMove(this.goings(this.picked, this.mode), hex) }))
      this.pick(null);
  }

  /** @param {UnitId} id */
  without(id) {
    /** @param {Entry} move */
    const keeps = (move) => !move.goings?.some((index) => this.course.goings[index].unit === id);
    /** @param {Entry} entry */
    const pared = (entry) =>
      !entry.attack || entry.moves.every(keeps)
        ? entry
        : { ...entry, moves: entry.moves.filter(keeps), advance: [] };
    return this.state.entries.filter(keeps).map(pared);
  }

  // Attacking

  // The kinds of attack that some unit could begin on a hex, each with what stands in its way.
  /** @param {Hex} hex @returns {Mode[]} */
  attacksOn(hex) {
    if (!this.course || !menu.objectives[hex] || this.attack) return [];
    const able = [...this.course.goings.entries()].filter(
      ([, going]) => going.attack && this.postsOf(going, hex).length,
    );
    return distinct(able.map(([, { activity }]) => activity)).map((name) => {
      const conflicts = able
        .filter(([, going]) => going.activity === name)
        .map(([index]) => this.conflictIn(this.withMove([index])));
      return { name, conflict: conflicts.every(Boolean) ? conflicts[0] : null };
    });
  }

  /** @param {Hex} target @param {string} [activity] */
  aim(target, activity) {
    const ids = this.going[0]?.activity === activity ? this.picked : [];
    if (this.change({ entries: this.withAttack({ target, riders: [], advance: [] }, activity) })) {
      this.pick(ids.length ? this.hex : null, ids);
    }
  }

  finishAttack() {
    const entries = this.withAttack({ open: false }).filter(
      (entry) => !entry.attack || entry.moves.length,
    );
    if (this.change({ entries })) this.pick(null, [], null);
  }

  // Those of the open attack that stand next to its objective.
  /** @returns {[id: UnitId, strength: number, advances: number][]} */
  firers() {
    const { posts } = menu.objectives[this.attack.target];
    const ids = this.attack.moves.flatMap(({ goings }) =>
      goings.map((index) => this.course.goings[index].unit),
    );
    return ids
      .filter((id) => posts[id]?.[this.at.get(id)])
      .map((id) => [id, ...posts[id][this.at.get(id)]]);
  }

  // Other choices

  // Each that can be made in a hex or, with none, each that needs no hex picked.
  /** @param {Hex} hex */
  choices(hex) {
    /** @param {Choice} choice */
    const fits = (choice) =>
      choice.when !== "in an attack" && (hex ? areaOf(choice.area).has(hex) : !isOneOfMany(choice));
    return [...(this.course?.choices.entries() ?? [])]
      .filter(([, choice]) => fits(choice))
      .map(([index]) => this.offer(index, hex));
  }

  // A choice, and the entries if it is made or unmade. It takes the place of a rival in its row.
  /** @param {number} index @param {Hex} tapped @returns {Offer} */
  offer(index, tapped) {
    const choice = this.course.choices[index];
    const hex = isOneOfMany(choice)
      ? tapped
      : choice.lands
        ? [...areaOf(choice.area)][0]
        : undefined;
    const others = this.state.entries.filter(
      (entry) => entry.choice !== index || entry.hex !== hex,
    );
    if (others.length < this.state.entries.length) return { choice, chosen: true, entries: others };
    /** @param {Choice} other */
    const isRival = (other) =>
      other?.row === choice.row &&
      Object.keys(other.takes).some(
        (name) => name in choice.takes && !(name in this.course.limits) && !name.includes("{"),
      );
    const entries = [
      ...others.filter((entry) => !isRival(this.course.choices[entry.choice])),
      { choice: index, hex },
    ];
    return { choice, chosen: false, entries, conflict: this.conflictIn(entries) };
  }

  // Setting up

  /** @param {Placed} counter */
  pickCounter(counter) {
    this.pick(counter?.hex ?? null);
    this.counter = counter;
  }

  /** @param {Partial<Placed>} changes */
  place(changes) {
    const counter = { ...this.counter, ...changes };
    const known = this.state.placed.some(({ id }) => id === counter.id);
    const placed = known
      ? this.state.placed.map((each) => (each.id === counter.id ? counter : each))
      : [...this.state.placed, counter];
    if (counter.hex || known) this.change({ placed: placed.filter(({ hex }) => hex) });
    this.pickCounter("hex" in changes ? null : counter);
  }
}
