// The panel's buttons for what is picked. Each function gives elements.
"use strict";

/** @type {Record<string, string>} */
const MODES = {
  march: "March",
  hasty: "Hasty attack",
  assault: "Assault",
  reserve: "Reserve move",
  reaction: "React",
};
const MOST_HEXES_LISTED = 24;
const MOST_BUTTONS_SHOWN = 12;

/** @param {string} mode */
const modeInWords = (mode) => mode.replace(/^\w+/, (activity) => MODES[activity]);

// One that has a conflict stays within reach, and says what it is when pressed.
/** @param {Content} words @param {() => void} act @param {ButtonOptions} options */
function button(words, act, { pressed, conflict, kind = "" } = {}) {
  const element = html("button", { type: "button", class: kind }, words);
  if (pressed !== undefined) element.setAttribute("aria-pressed", `${pressed}`);
  if (conflict) filled(element, { "aria-disabled": true, title: conflict }, []);
  element.addEventListener("click", () => {
    if (conflict) draft.refusal = conflict;
    else act();
    render();
  });
  return element;
}

/** @param {string} heading @param {Content[]} buttons @param {boolean} folded */
function row(heading, buttons, folded = false) {
  const all = buttons.filter(Boolean);
  if (!all.length) return null;
  const group = html("div", { class: "buttons", role: "group", "aria-label": heading }, all);
  if (!folded) return html("div", { class: "row" }, html("h3", {}, heading), group);
  return html("details", { "data-name": heading }, html("summary", {}, heading), group);
}

/** @param {string} words @param {string} [note] */
function title(words, note) {
  return html("h2", {}, words, note && html("small", {}, ` ${note}`));
}

/** @param {string} words */
const hint = (words) => html("p", { class: "hint" }, words);

/**
 * @param {UnitId} id
 * @param {() => void} act
 * @param {ButtonOptions} [options]
 * @param {number} steps
 */
function counterButton(id, act, options, steps = UNITS.get(id).steps) {
  const words = [html("b", {}, id), html("small", {}, steps ? counted(steps, "step") : "dummy")];
  return filled(
    button(words, act, { kind: "counter", ...options }),
    { title: options?.conflict ?? game.counters[id].kind, "data-unit": id },
    [],
  );
}

/** @param {Offer[]} offers */
function choiceRows(offers) {
  /** @param {Offer} offer */
  const toggle = ({ choice, chosen, entries, conflict }) =>
    button(choice.button, () => draft.change({ entries }), { pressed: chosen, conflict });
  return distinct(offers.map(({ choice }) => choice.row)).map((name) => {
    const some = offers.filter(({ choice }) => choice.row === name);
    return row(
      name,
      some.map(toggle),
      some.length > MOST_BUTTONS_SHOWN || (some[0].choice.when === "last" && !draft.hex),
    );
  });
}

function moverRows() {
  /** @param {UnitId} id */
  const pick = (id) =>
    counterButton(id, () => {
      draft.pick(draft.at.get(id), [id]);
      showRange();
    });
  const movers = draft.movers();
  const waiting = movers.filter((id) => !draft.at.get(id));
  const there = movers.filter((id) => draft.at.get(id));
  return [
    row(draft.attack ? "Can join" : "Can move", there.map(pick), there.length > MOST_BUTTONS_SHOWN),
    row("Waiting to enter", waiting.map(pick)),
  ];
}

function answerRow() {
  /** @param {string[]} lines @param {number} index */
  const answer = (lines, index) => {
    const words = lines.length > 1 ? `The referee's offer (${lines.length} lines)` : lines[0];
    return button(
      words,
      () => draft.change({ answer: draft.state.answer === index ? null : index }),
      {
        pressed: draft.state.answer === index,
      },
    );
  };
  const fresh = !draft.state.entries.length && !draft.course?.opening && !draft.setup;
  /** @param {string[]} lines */
  const opens = (lines) => menu.courses.some(({ opening }) => opening === lines[0]);
  return (
    fresh &&
    row(
      "Ready answers",
      menu.answers.map((lines, index) => lines.length && !opens(lines) && answer(lines, index)),
    )
  );
}

function openingPanel() {
  /** @param {Course} course @param {number} index */
  const open = ({ opening }, index) => button(opening, () => begin(index), { kind: "main" });
  return [
    title(PROMPT),
    hint("Choose a formation here, or tap its HQ or any of its units."),
    row("Formations", menu.courses.map(open)),
    answerRow(),
  ];
}

function idlePanel() {
  const hexes = [...offeredHexes().keys()];
  /** @param {Hex} hex */
  const go = (hex) =>
    button(hex, () => {
      tap(hex);
      camera.show([hex]);
    });
  const hints = [
    draft.movers().length && "Tap a ringed unit to move it.",
    hexes.length && "Tap a marked hex to act there.",
    bridgeOffers().length && "Tap a ringed bridge to choose it.",
    byId("prompt").dataset.hint,
  ];
  return [
    title(draft.course.opening ? "What next?" : PROMPT, draft.course.opening),
    hints.some(Boolean) && hint(hints.filter(Boolean).join(" ")),
    moverRows(),
    hexes.length <= MOST_HEXES_LISTED && row("Marked hexes", hexes.map(go)),
    choiceRows(draft.choices(null)),
    answerRow(),
  ];
}

function attackPanel() {
  const { attack, target, moves, riders, advance } = draft.attack;
  /**
   * @param {string} words
   * @param {"advance" | "riders"} key
   * @param {(UnitId | number)[]} list
   * @param {UnitId | number} item
   */
  const toggle = (words, key, list, item) => {
    const entries = draft.withAttack({
      [key]: list.includes(item) ? list.filter((each) => each !== item) : [...list, item],
    });
    return button(words, () => draft.change({ entries }), {
      pressed: list.includes(item),
      conflict: draft.conflictIn(entries),
    });
  };
  const extras = [...draft.course.choices.entries()].filter(
    ([, { when }]) => when === "in an attack",
  );
  const finish = button(moves.length ? "Finish attack" : "Cancel", () => draft.finishAttack(), {
    kind: moves.length ? "main" : "",
  });
  return [
    html(
      "div",
      { class: "head" },
      title(target ? `${MODES[attack]} on ${target}` : MODES[attack]),
      finish,
    ),
    target
      ? odds()
      : hint("It has no objective yet. Tap a marked enemy to give it one, or finish it as a move."),
    moverRows(),
    target &&
      moves.length && [
        row(
          "Advance if it falls",
          draft
            .firers()
            .filter(([, , advances]) => advances)
            .map(([id]) => toggle(id, "advance", advance, id)),
        ),
        row(
          "Also",
          extras.map(([index, { button: words }]) => toggle(words, "riders", riders, index)),
        ),
        hint(
          "Unless you say otherwise, your standing orders or the referee call the guns and pick who advances.",
        ),
      ],
  ];
}

function odds() {
  const { chances, guessed } = menu.objectives[draft.attack.target];
  const strength = Math.floor(sum(draft.firers().map(([, fire]) => fire)));
  if (!strength) return hint("Tap a ringed unit, then the hex to attack from.");
  const [kills, chance] = chances[Math.min(strength, chances.length - 1)];
  /** @param {number | string} number @param {string} words */
  const figure = (number, words) =>
    html("span", {}, html("b", {}, `${number}`), html("small", {}, words));
  return [
    html(
      "p",
      { id: "odds" },
      figure(strength, "fire"),
      chances.at(-1)[0] > 0 && figure(kills.toFixed(1), "mean kills"),
      figure(`${Math.round(100 * chance)}%`, "to clear it"),
    ),
    hint(
      `Before guns, masking, reaction and the defender's fire${guessed ? "; his steps are guessed" : ""}. A check gives fuller odds.`,
    ),
  ];
}

function unitPanel() {
  const { picked, hex, attack } = draft;
  const beside = draft.ownAt(hex).filter((id) => picked.includes(id) || (hex && draft.isReady(id)));
  const waiting = hex
    ? []
    : draft
        .movers()
        .filter(
          (id) => !draft.at.get(id) && UNITS.get(id).contingent === UNITS.get(picked[0]).contingent,
        );
  /** @param {UnitId} id */
  const toggle = (id) => {
    const ids = picked.includes(id) ? picked.filter((each) => each !== id) : [...picked, id];
    return counterButton(id, () => draft.pick(ids.length ? hex : null, ids), {
      pressed: picked.includes(id),
    });
  };
  /** @param {Mode} mode */
  const mode = ({ name, conflict }) =>
    button(
      modeInWords(name),
      () => {
        draft.pick(hex, picked, name);
        showRange();
      },
      { pressed: name === draft.mode && !conflict, conflict },
    );
  const [going, group] = [draft.going, distinct([...beside, ...waiting]).sort()];
  const inPlace =
    attack?.target &&
    going.length &&
    picked.every((id) => menu.objectives[attack.target].posts[id]?.[hex]);
  const exits = going.length && going.every(({ exit }) => exit);
  return [
    html(
      "div",
      { class: "head" },
      title(picked.join(", "), picked.length === 1 && game.counters[picked[0]].kind),
      button("Back", () => draft.pick(null)),
    ),
    row("Mission", [
      ...draft.modes().map(mode),
      inPlace && button("Fire from here", () => draft.move(), { kind: "main" }),
      going[0]?.stay && button("Stay here", () => draft.move()),
      exits && button("Leave the map", () => draft.move(OFF)),
    ]),
    group.length > 1 && row("Who goes", group.map(toggle)),
    hint(
      !going.length
        ? "These cannot go together now."
        : attack?.target
          ? "Tap a green hex to attack from. It shows the fire strength from there."
          : `Tap a hex to go there${going[0].attack ? ", or a marked enemy to attack it" : ""}. Numbers are movement points; orange routes risk fire, mines or gas.`,
    ),
    hex && choiceRows(draft.choices(hex)),
  ];
}

function hexPanel() {
  const { hex } = draft;
  /** @param {Mode} mode */
  const attack = ({ name, conflict }) =>
    button(MODES[name], () => draft.aim(hex, name), { conflict, kind: "main" });
  const ordered = draft
    .ownAt(hex)
    .filter(
      (id) =>
        draft.course && JSON.stringify(draft.without(id)) !== JSON.stringify(draft.state.entries),
    );
  /** @param {UnitId} id */
  const takeBack = (id) =>
    button(id, () => draft.change({ entries: draft.without(id) }) && draft.pick(null));
  const stuck = draft
    .ownAt(hex)
    .filter((id) => !ordered.includes(id))
    .map((id) => draft.modes([id])[0]?.conflict)
    .filter(Boolean);
  const notes = game.markers[0].filter(([at]) => `${at}` === hex).map(([, meaning]) => meaning);
  return [
    html(
      "div",
      { class: "head" },
      title(hex, [game.hexes[hex][2], ...notes].join(" · ")),
      button("Back", () => draft.pick(null)),
    ),
    row("Attack", draft.attacksOn(hex).map(attack)),
    draft.attack && row("The open attack", [button("Finish attack", () => draft.finishAttack())]),
    choiceRows(draft.choices(hex)),
    row("Take back the move of", ordered.map(takeBack)),
    distinct(stuck).map((reason) => hint(`${reason}.`)),
    html("div", { class: "stack" }, (table.frame.stacks[hex] ?? []).map(describedCounter)),
  ];
}

// A hex with friends in it was tapped: to go there, or to pick them?
function doubtPanel() {
  const hex = draft.doubt;
  const [ids, go] = draft.counter
    ? [[draft.counter.id], () => draft.place({ hex })]
    : [draft.picked, () => draft.move(hex)];
  const instead = () => {
    draft.pick(null);
    tap(hex);
  };
  const buttons = [
    button(`Move ${ids.join(", ")} here`, go, { kind: "main" }),
    button(`Pick ${draft.ownAt(hex).join(", ")}`, instead),
  ];
  return [title(hex, game.hexes[hex][2]), row("Your units are there", buttons)];
}

function setupPanel() {
  const { setup } = draft;
  /** @param {Placed} counter */
  const pick = (counter) =>
    counter &&
    counterButton(
      counter.id,
      () => {
        draft.pickCounter(counter);
        camera.show(counter.hex ? [counter.hex] : setup.hexesFor(counter));
      },
      {},
      counter.steps,
    );
  return [
    title(PROMPT),
    hint(
      "The referee's offer is on the map. Tap a counter to move it, split it or add a dummy. The referee places any steps that are left.",
    ),
    row(
      "Still to place",
      setup.supplies.map((_, supply) => pick(setup.spare(supply))),
    ),
    row("Placed", setup.placed.map(pick), setup.placed.length > MOST_BUTTONS_SHOWN),
    setup.placed.length &&
      row("Start afresh", [button("Take all off the map", () => draft.change({ placed: [] }))]),
  ];
}

function counterPanel() {
  const { setup, counter } = draft;
  const { id, supply, steps, hex } = counter;
  /** @param {string} words @param {number} to */
  const load = (words, to) => {
    const conflict = setup.canCarry({ ...counter, steps: to })
      ? hex && setup.crowding({ ...counter, steps: to }, hex)
      : `${id} cannot carry ${counted(to, "step")}`;
    return button(words, () => draft.place({ steps: to }), { conflict });
  };
  /** @param {Placed} spare */
  const next = (spare) =>
    hex &&
    spare &&
    button(spare.steps ? `Put ${counted(spare.steps, "step")} on ${spare.id}` : "Add a dummy", () =>
      draft.pickCounter(spare),
    );
  const stack = setup.placed.filter((each) => hex && each.hex === hex);
  /** @param {Placed} each */
  const other = (each) =>
    counterButton(each.id, () => draft.pickCounter(each), { pressed: each.id === id }, each.steps);
  return [
    html(
      "div",
      { class: "head" },
      title(id, game.counters[id].kind),
      button("Back", () => draft.pick(null)),
    ),
    stack.length > 1 && row("In this hex", stack.map(other)),
    row(steps ? counted(steps, "step") : "A dummy", [
      steps > 0 && load("One fewer", steps - 1),
      load("One more", steps + 1),
      next(setup.spare(supply)),
      next(setup.spare(supply, true)),
      hex && button("Take off", () => draft.place({ hex: null })),
    ]),
    hint("Tap a tinted hex to put it there."),
  ];
}

function panel() {
  if (draft.doubt) return doubtPanel();
  if (draft.counter) return counterPanel();
  if (draft.picked.length) return unitPanel();
  if (draft.hex) return hexPanel();
  if (draft.setup) return setupPanel();
  if (!draft.course) return openingPanel();
  return draft.attack ? attackPanel() : idlePanel();
}
