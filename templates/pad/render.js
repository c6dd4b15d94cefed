// Draws the whole page from the draft.
"use strict";

/** @type {Map<Hex, Way>} */
let destinations = new Map();

// The hexes where a choice can be made or an attack aimed, each with its mark.
function offeredHexes() {
  /** @type {Map<Hex, Mark>} */
  const marks = new Map();
  for (const { quiet, bridge, area, when } of draft.attack ? [] : (draft.course?.choices ?? [])) {
    if (!quiet && !bridge)
      for (const hex of areaOf(area))
        marks.set(hex, { kind: when === "first" ? "strike" : "offered" });
  }
  const aimless = draft.attack && !draft.attack.target;
  for (const hex of Object.keys(menu.objectives)) {
    if (aimless || draft.attacksOn(hex).some(({ conflict }) => !conflict))
      marks.set(hex, { kind: "target" });
  }
  return marks;
}

function targetsOfPicked() {
  const going = draft.attack?.target ? [] : draft.going;
  return Object.keys(menu.objectives).filter((hex) =>
    going.some((each) => each.attack && draft.postsOf(each, hex).length),
  );
}

/** @param {Hex} hex @param {Way} way @returns {Mark} */
function destinationMark(hex, { cost, risky }) {
  const posts = menu.objectives[draft.attack?.target]?.posts;
  const low = draft.ownAt(hex).length > 0;
  if (posts && draft.picked.some((id) => posts[id]?.[hex])) {
    return {
      kind: risky ? "post risky" : "post",
      label: `${sum(draft.picked.map((id) => posts[id]?.[hex]?.[0] ?? 0))}`,
      low,
    };
  }
  return { kind: risky ? "reach risky" : "reach", label: cost && !posts && !low && inPoints(cost) };
}

function marks() {
  const busy = draft.picked.length || draft.counter;
  /** @type {Map<Hex, Mark>} */
  const all = busy
    ? new Map(targetsOfPicked().map((hex) => [hex, { kind: "target" }]))
    : offeredHexes();
  /** @param {Hex[]} hexes @param {string} kind */
  const mark = (hexes, kind) => {
    for (const hex of hexes) if (game.hexes[hex]) all.set(hex, { kind });
  };
  if (!all.has(game.focus)) mark([game.focus], "focus");
  if (!busy)
    mark(
      draft.movers().map((id) => draft.at.get(id)),
      "ready",
    );
  mark(
    draft.state.entries.map((entry) => (entry.goings ? null : (entry.target ?? entry.hex))),
    "chosen",
  );
  for (const [hex, way] of destinations) all.set(hex, destinationMark(hex, way));
  mark([draft.doubt ?? draft.hex], "picked");
  return all;
}

function bridgeOffers() {
  return draft.picked.length
    ? []
    : draft.choices(null).filter(({ choice, conflict }) => choice.bridge && !conflict);
}

function stacks() {
  /** @type {Frame["stacks"]} */
  const all = {};
  for (const { id, steps } of UNITS.values()) {
    const hex = draft.at.get(id);
    const load = draft.setup?.placed.find((each) => each.id === id)?.steps ?? steps;
    if (!game.hexes[hex]) continue;
    all[hex] ??= [];
    all[hex].push(faceOf(id, load, Boolean(draft.ledger?.taken[id])));
  }
  return all;
}

function renderMap() {
  destinations = draft.counter
    ? new Map(draft.setup.hexesFor(draft.counter).map((hex) => [hex, {}]))
    : draft.destinations();
  table.show({ ...game.frame, stacks: stacks() });
  drawMarks(
    marks(),
    bridgeOffers().map(({ choice, chosen }) => ({ at: choice.bridge, chosen })),
  );
  /** @param {Entry} entry */
  const fires = (entry) =>
    (entry.target ? entry.moves.flatMap((move) => draft.ledger.goingsOf(move)) : [])
      .map(({ unit }) => [draft.at.get(unit), entry.target])
      .filter(([from, to]) => distance(from, to) === 1);
  refill(
    byId("routes"),
    (draft.ledger?.routes ?? []).map(({ hexes, byAir }) =>
      arrow(hexes, byAir ? "flight" : "route"),
    ),
  );
  refill(
    byId("fires"),
    draft.state.entries.flatMap(fires).map((pair) => arrow(pair, "fire")),
  );
  preview(cursor);
}

function renderOrders() {
  const lines = draft.lines(byId("closed").checked);
  const mail = byId("check").checked && lines.length ? ["check", ...lines] : lines;
  const link = `${game.link}${encodeURIComponent(mail.map((line) => `${line}\r\n`).join(""))}`;
  const [fits, flaw] = [link.length <= game.longestLink, draft.setup?.flaw];
  byId("orders").textContent = mail.join("\n");
  byId("count").textContent = `${lines.length || ""}`;
  byId("closing").hidden = !draft.course?.closing || draft.state.answer !== null;
  byId("flaw").textContent = flaw ?? "";
  byId("long").hidden = fits;
  byId("copy").textContent = "Copy";
  byId("copy").disabled = !lines.length;
  byId("send").textContent = fits ? "Open in mail" : "Open an empty reply";
  if (lines.length && !flaw) byId("send").href = fits ? link : game.link;
  else byId("send").removeAttribute("href");
  byId("undo").disabled = !draft.history.length;
  const paid =
    draft.course && [...draft.course.goings, ...draft.course.choices].some(({ price }) => price);
  /** @param {[string, number]} source */
  const source = ([name, left]) => html("span", {}, `${name} `, html("b", {}, `${left}`));
  refill(
    byId("points"),
    paid && [
      "Command points:",
      Object.entries(draft.ledger.points)
        .filter(([name]) => game.points[name])
        .map(source),
    ],
  );
}

// The focus stays on the button that had it, or else at the head of the panel.
function renderPanel() {
  const element = byId("choices");
  /** @param {Element} each */
  const name = (each) => `${each.closest("[role=group]")?.ariaLabel} ${each.textContent}`;
  const focused = element.contains(document.activeElement) && name(document.activeElement);
  const unfolded = [...element.querySelectorAll("details")]
    .filter((each) => each.open)
    .map((each) => each.dataset.name);
  const heading = element.querySelector("h2")?.textContent;
  refill(element, panel());
  for (const each of element.querySelectorAll("details"))
    each.open = unfolded.includes(each.dataset.name);
  if (heading !== element.querySelector("h2").textContent) byId("work").scrollTop = 0;
  if (focused)
    (
      [...element.querySelectorAll("button")].find((each) => name(each) === focused) ?? element
    ).focus({
      preventScroll: true,
    });
}

function render() {
  renderMap();
  renderPanel();
  renderOrders();
  byId("refusal").textContent = draft.refusal ? `${draft.refusal}.` : "";
  draft.refusal = null;
}

/** @param {Hex} hex */
function preview(hex) {
  const path = destinations.get(hex)?.path;
  refill(byId("preview"), path && arrow([draft.hex, ...path].filter(Boolean), "route"));
  const ring =
    cursor && svg("use", { href: "#hexagon", x: centre(cursor)[0], y: centre(cursor)[1] });
  refill(byId("cursor"), ring);
}
