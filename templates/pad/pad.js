// Taps and keys, which change the draft and move the camera.
"use strict";

const PROMPT = byId("prompt").textContent;
byId("plain").hidden = true;
byId("pad").hidden = false;

Camera.SCENE = innerWidth < 600 ? 54 : 72;
const draft = new Draft();
const table = new Table();
const camera = new NumberingCamera(tapAt);
/** @type {Hex} */
let cursor = null;
let typed = "";

/** @param {number} course */
function begin(course) {
  draft.change({ course });
  draft.pick(null);
  showScene();
}

// As many of some hexes as the screen can show large enough to tap.
/** @param {Hex[]} hexes */
function busiest(hexes) {
  const room = [camera.width, camera.height].map(
    (pixels) => (pixels / 2 / NumberingCamera.LEGIBLE - 1.3) * game.hexSize,
  );
  /** @param {Hex} middle */
  const around = (middle) =>
    hexes.filter((hex) =>
      room.every((most, axis) => Math.abs(centre(hex)[axis] - centre(middle)[axis]) <= most),
    );
  const middles = game.focus ? [game.focus] : hexes;
  return middles.map(around).reduce((best, each) => (each.length > best.length ? each : best));
}

// Of a reinforcement's ways on to the map, the one that ends nearest to the enemy, or else to a friend.
/** @param {Map<Hex, Way>} ways */
function wayToFront(ways) {
  const onMap = [...UNITS.values()].filter(({ hex }) => hex);
  const enemies = onMap.filter(({ own }) => !own);
  const front = game.focus
    ? [game.focus]
    : distinct((enemies.length ? enemies : onMap).map(({ hex }) => hex));
  /** @param {Way} way */
  const gap = ({ path }) => Math.min(99, ...front.map((hex) => distance(hex, path.at(-1))));
  return [...ways.values()]
    .map((way) => ({ way, gap: gap(way) }))
    .sort((one, other) => one.gap - other.gap)[0]?.way;
}

function showScene() {
  const units = draft.movers();
  const ranges = (draft.course ? [draft.course] : menu.courses)
    .flatMap(({ goings }) => goings)
    .filter(({ unit, byAir }) => !UNITS.get(unit).hex && !byAir)
    .map(({ range }) => range);
  const entries = distinct(ranges).map((range) => wayToFront(rangeOf(range))?.path.at(-1));
  const offered = draft.course?.goings.length
    ? []
    : (draft.course?.choices ?? []).flatMap(({ area }) => [...areaOf(area)]);
  const placed = draft.state.placed.map(({ hex }) => hex);
  const scenes = [
    [game.focus, ...units.map((id) => draft.at.get(id)), ...entries, ...offered, ...placed],
    [...draft.at.values()],
    [hexAt(camera) ?? Object.keys(game.hexes)[0]],
  ];
  const scene = scenes
    .map((hexes) => distinct(hexes.filter((hex) => game.hexes[hex])))
    .find((hexes) => hexes.length);
  camera.show(busiest(scene));
}

// Near enough to tap: the surroundings of the objective, of the unit, or of where it could reach the front.
function showRange() {
  const start = draft.attack?.target ?? draft.hex ?? wayToFront(draft.destinations())?.path.at(-1);
  if (!start) return;
  const near = Object.keys(game.hexes).filter((hex) => distance(hex, start) <= 2);
  camera.chosen = null;
  if (camera.zoom * game.hexSize < NumberingCamera.LEGIBLE)
    camera.glide({ x: centre(start)[0], y: centre(start)[1], zoom: 52 / game.hexSize });
  else camera.show(near);
}

/** @param {Point} point */
function tapAt(point) {
  /** @param {Offer} offer */
  const away = ({
    choice: {
      bridge: [x, y],
    },
  }) => Math.hypot(x - point.x, y - point.y);
  const [bridge] = bridgeOffers()
    .filter((offer) => away(offer) < 0.25 * game.hexSize)
    .sort((one, other) => away(one) - away(other));
  cursor = null;
  if (bridge) draft.change({ entries: bridge.entries });
  else tap(hexAt(point));
  render();
}

/** @param {Hex} hex */
function tap(hex) {
  byId("pad").dataset.tab = "work";
  const own = hex ? draft.ownAt(hex) : [];
  if (!hex || (hex === draft.hex && !draft.doubt)) return draft.pick(null);
  if (destinations.has(hex)) {
    const rivals = draft.setup ? own : own.filter((id) => draft.isReady(id));
    if (rivals.length && draft.doubt !== hex) {
      draft.doubt = hex;
      return;
    }
    return draft.setup ? draft.place({ hex }) : draft.move(hex);
  }
  if (targetsOfPicked().includes(hex)) return draft.aim(hex, draft.going[0].activity);
  if (draft.attack && !draft.attack.target && menu.objectives[hex]) return draft.aim(hex);
  const counter = draft.state.placed.find((each) => each.hex === hex);
  if (counter) return draft.pickCounter(counter);
  const going = draft.going;
  if (
    going.length &&
    going.every(({ range }) => rangeOf(range).has(hex)) &&
    !own.some((id) => draft.isReady(id))
  ) {
    draft.refusal = draft.ledger.hindrance(going, hex);
    return;
  }
  if (!draft.course) activateAt(own);
  draft.pickStack(hex);
  const [only, ...others] = draft.choices(hex);
  if (draft.picked.length) showRange();
  else if (
    only &&
    !others.length &&
    !only.choice.quiet &&
    !only.choice.when.match(/first|last/) &&
    draft.change({ entries: only.entries })
  )
    draft.pick(null);
}

// Their own formation, or else the first under which they can act.
/** @param {UnitId[]} ids */
function activateAt(ids) {
  /** @param {Course} course */
  const own = ({ opening }) => ids.some((id) => opening.split(" ")[1] === UNITS.get(id).formation);
  /** @param {Course} course */
  const serves = ({ goings }) => goings.some(({ unit, needs }) => ids.includes(unit) && !needs);
  const course = [own, serves]
    .map((test) => menu.courses.findIndex(test))
    .find((index) => index >= 0);
  if (course !== undefined) draft.change({ course });
}

/** @param {Hex} hex */
function moveCursor(hex) {
  if (!game.hexes[hex]) return;
  cursor = hex;
  camera.show([hex]);
  preview(hex);
  const cost = destinations.get(hex)?.cost;
  const units = [...draft.at].filter(([, at]) => at === hex).map(([id]) => id);
  byId("spoken").textContent = [
    hex,
    game.hexes[hex][2],
    ...units,
    cost && `${cost} movement points`,
  ]
    .filter(Boolean)
    .join(", ");
}

// Up and down zigzag, so as to keep to one column.
/** @param {number} across @param {number} down */
function step(across, down) {
  const from = cursor ?? draft.hex ?? hexAt(camera) ?? Object.keys(game.hexes)[0];
  const [x, y] = centre(from);
  const lean = down && (Math.floor(Number(from) / 100) % 2 ? 0.5 : -0.5);
  moveCursor(
    cursor || draft.hex
      ? hexAt({ x: x + (across + lean) * game.hexSize, y: y + 0.866 * down * game.hexSize })
      : from,
  );
}

async function copy() {
  getSelection().selectAllChildren(byId("orders"));
  const copied =
    document.execCommand("copy") ||
    (await navigator.clipboard?.writeText(byId("orders").textContent).then(
      () => true,
      () => false,
    ));
  byId("copy").textContent = copied ? "Copied" : "Now press Ctrl+C";
}

/** @param {() => void} act */
function drawn(act) {
  return () => {
    act();
    render();
  };
}

/** @satisfies {Partial<Record<keyof Elements, () => void>>} */
const BUTTONS = {
  closer: () => camera.zoomBy(1.4),
  farther: () => camera.zoomBy(1 / 1.4),
  whole: () => camera.showAll(),
  undo: drawn(() => draft.undo()),
  review: () => (byId("pad").dataset.tab = "mail"),
  resume: () => (byId("pad").dataset.tab = "work"),
  check: renderOrders,
  closed: renderOrders,
  copy,
};
/** @type {Record<string, () => void>} */
const KEYS = {
  "+": BUTTONS.closer,
  "=": BUTTONS.closer,
  "-": BUTTONS.farther,
  u: BUTTONS.undo,
  escape: drawn(() => draft.pick(null)),
  m: () => byId("surface").focus(),
};
/** @type {Record<string, () => void>} */
const MAP_KEYS = {
  arrowleft: () => step(-1, 0),
  arrowright: () => step(1, 0),
  arrowup: () => step(0, -1),
  arrowdown: () => step(0, 1),
  enter: drawn(() => tap(cursor)),
};

for (const [id, act] of Object.entries(BUTTONS)) {
  document.getElementById(id).addEventListener("click", act);
}

document.addEventListener("keydown", (event) => {
  const [key, held] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  const digit = () => {
    typed = (typed + key).slice(-4);
    byId("surface").focus();
    if (!game.hexes[typed]) return;
    moveCursor(typed);
    typed = "";
  };
  const onMap = event.target === byId("surface") && MAP_KEYS[key];
  const act = held ? key === "z" && BUTTONS.undo : /^\d$/.test(key) ? digit : onMap || KEYS[key];
  if (!act || event.altKey) return;
  event.preventDefault();
  act();
});

byId("surface").addEventListener("pointermove", (event) => {
  if (event.pointerType === "mouse" && destinations.size)
    preview(hexAt(camera.point(...camera.spot(event))));
});

drawGround();
render();
showScene();
