// The orders so far, what is picked, and what could be done next. It knows nothing of the page.
"use strict";

const modeOf = (going) => going.activity + (going.byAir ? " by air" : "");

class Draft {
  constructor() {
    this.history = [];
    this.adopt({
      course: menu.courses[0].opening ? null : 0,
      entries: [],
      placed: Setup.offered(),
      answer: null,
    });
    this.pick(null);
  }

  adopt(state) {
    this.state = state;
    this.course = menu.courses[state.course];
    this.ledger = this.course && new Ledger(this.course, state.entries);
    this.setup = menu.deployment && new Setup(state.placed);
    this.attack = state.entries.find((entry) => entry.open);
  }

  conflictIn(entries) {
    return new Ledger(this.course, entries).conflict;
  }

  // False if it cannot be done, and `refusal` then says why.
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

  lines(closed) {
    if (this.state.answer !== null) return menu.answers[this.state.answer];
    const lines = (this.setup ?? this.ledger)?.lines() ?? [];
    return lines.length && closed && this.course.closing ? [...lines, this.course.closing] : lines;
  }

  get at() {
    return (this.setup ?? this.ledger)?.at ?? new Map([...UNITS.values()].map(({ id, hex }) => [id, hex]));
  }

  // Picking

  pick(hex, ids = [], mode = this.mode) {
    Object.assign(this, { hex, picked: ids, counter: null, doubt: null, refusal: null });
    const open = this.modes()
      .filter(({ conflict }) => !conflict)
      .map(({ name }) => name);
    this.mode = open.includes(mode) ? mode : (open[0] ?? this.modes()[0]?.name);
  }

  // The first that can move, and those that can go with it.
  pickStack(hex) {
    const [first, ...others] = this.ownAt(hex).filter((id) => this.isReady(id));
    this.pick(hex, first ? [first] : []);
    for (const id of others) {
      const goings = this.goings([...this.picked, id], this.mode);
      if (goings && !this.conflictIn(this.withMove(goings))) this.picked.push(id);
    }
  }

  ownAt(hex) {
    return [...UNITS.values()].filter(({ id, own }) => own && this.at.get(id) === hex).map(({ id }) => id);
  }

  // Moving

  goings(ids, mode) {
    const found = ids.map((id) =>
      this.course.goings.findIndex((going) => going.unit === id && modeOf(going) === mode),
    );
    return ids.length && !found.includes(-1) ? found : null;
  }

  modes(ids = this.picked) {
    const fits = (going) => going.unit === ids[0] && (!this.attack || going.activity === this.attack.attack);
    return (this.course?.goings.filter(fits).map(modeOf) ?? [])
      .filter((name) => this.goings(ids, name))
      .map((name) => ({ name, conflict: this.conflictIn(this.withMove(this.goings(ids, name))) }));
  }

  isReady(id) {
    return !this.ledger?.taken[id] && this.modes([id]).some(({ conflict }) => !conflict);
  }

  // Before an opening is chosen, those that any would let move.
  movers() {
    if (!this.course) return distinct(menu.courses.flatMap(({ goings }) => goings.map(({ unit }) => unit)));
    const posts = menu.objectives[this.attack?.target]?.posts;
    const near = (going) => !posts || this.postsOf(going, this.attack.target).length;
    const goings = this.course.goings.filter(
      (going) => (!this.attack || going.activity === this.attack.attack) && near(going),
    );
    return distinct(goings.map(({ unit }) => unit)).filter((id) => this.isReady(id));
  }

  postsOf({ unit, range }, target) {
    const hexes = Object.keys(menu.objectives[target].posts[unit] ?? {});
    return hexes.filter((hex) => hex === UNITS.get(unit).hex || rangeOf(range).has(hex));
  }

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
    const open = (hex) => ranges.every((range) => range.has(hex)) && !this.ledger.hindrance(goings, hex);
    const dearest = (hex) =>
      ranges.map((range) => range.get(hex)).sort((one, other) => other.cost - one.cost)[0];
    return new Map([...(ranges[0]?.keys() ?? [])].filter(open).map((hex) => [hex, dearest(hex)]));
  }

  move(hex) {
    if (this.change({ entries: this.withMove(this.goings(this.picked, this.mode), hex) })) this.pick(null);
  }

  without(id) {
    const keeps = (move) => !move.goings?.some((index) => this.course.goings[index].unit === id);
    const pared = (entry) =>
      !entry.attack || entry.moves.every(keeps)
        ? entry
        : { ...entry, moves: entry.moves.filter(keeps), advance: [] };
    return this.state.entries.filter(keeps).map(pared);
  }

  // Attacking

  // The kinds of attack that some unit could begin on a hex, each with what stands in its way.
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

  aim(target, activity) {
    const ids = this.going[0]?.activity === activity ? this.picked : [];
    if (this.change({ entries: this.withAttack({ target, riders: [], advance: [] }, activity) })) {
      this.pick(ids.length ? this.hex : null, ids);
    }
  }

  finishAttack() {
    const entries = this.withAttack({ open: false }).filter((entry) => !entry.attack || entry.moves.length);
    if (this.change({ entries })) this.pick(null, [], null);
  }

  // Those of the open attack that stand next to its objective.
  firers() {
    const { posts } = menu.objectives[this.attack.target];
    const ids = this.attack.moves.flatMap(({ goings }) =>
      goings.map((index) => this.course.goings[index].unit),
    );
    return ids.filter((id) => posts[id]?.[this.at.get(id)]).map((id) => [id, ...posts[id][this.at.get(id)]]);
  }

  // Other choices

  // Each that can be made in a hex or, with none, each that needs no hex picked.
  choices(hex) {
    const fits = (choice) =>
      choice.when !== "in an attack" && (hex ? areaOf(choice.area).has(hex) : !isOneOfMany(choice));
    return [...(this.course?.choices.entries() ?? [])]
      .filter(([, choice]) => fits(choice))
      .map(([index]) => this.offer(index, hex));
  }

  // A choice, and the entries if it is made or unmade. It takes the place of a rival in its row.
  offer(index, tapped) {
    const choice = this.course.choices[index];
    const hex = isOneOfMany(choice) ? tapped : choice.lands ? [...areaOf(choice.area)][0] : undefined;
    const others = this.state.entries.filter((entry) => entry.choice !== index || entry.hex !== hex);
    if (others.length < this.state.entries.length) return { choice, chosen: true, entries: others };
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

  pickCounter(counter) {
    this.pick(counter?.hex ?? null);
    this.counter = counter;
  }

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
