// Which step is shown, and to whom: the controls, the keys, and the address of the moment.
"use strict";

/** @type {Now} */
const now = { viewer: null, frames: [], index: 0, number: 1, following: true, playing: null };
const table = new Table();
const camera = new Camera((point) => table.pickAt(point));
const charts = [...document.querySelectorAll("figure")].map((each) => new Chart(each, seek));

/** @param {Frame} frame */
function linkTo(frame) {
  return `#step=${frame.number}&view=${now.viewer}`;
}

/** @param {string} selector @param {(data: DOMStringMap) => boolean} pressed */
function press(selector, pressed) {
  for (const button of /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll(selector)
  )) {
    button.setAttribute("aria-pressed", `${pressed(button.dataset)}`);
  }
}

/** @param {number} index */
function show(index) {
  const last = now.frames.length - 1;
  now.index = clamp(index, 0, last);
  const frame = now.frames[now.index];
  table.show(frame);
  showStep(frame, linkTo(frame), now.index === last);
  for (const chart of charts) chart.show(now.index);
  byId("clock").textContent = phaseInWords(frame);
  byId("slider").value = `${now.index}`;
  byId("slider").setAttribute("aria-valuetext", `Step ${frame.number}. ${phaseInWords(frame)}`);
  for (const button of [byId("earlier"), byId("previous")]) {
    button.setAttribute("aria-disabled", `${now.index === 0}`);
  }
  for (const button of [byId("later"), byId("next")]) {
    button.setAttribute("aria-disabled", `${now.index === last}`);
  }
  // Browsers limit how often the address may change, so it waits for the stepping to rest.
  clearTimeout(now.noting);
  now.noting = setTimeout(() => history.replaceState(null, "", linkTo(frame)), 150);
}

/** @param {number} index */
function go(index) {
  show(index);
  now.number = now.frames[now.index].number;
  if (now.following) camera.show(now.frames[now.index].scene);
}

/** @param {number} index */
function seek(index) {
  play(false);
  go(index);
}

/** @param {boolean} forward */
function seekTurn(forward) {
  const starts = [0, ...turnStarts(now.frames), now.frames.length - 1];
  const beyond = starts.filter((index) => (forward ? index > now.index : index < now.index));
  seek(beyond.at(forward ? 0 : -1) ?? now.index);
}

// A side that did not see the present step is shown the last that it did see.
/** @param {string} viewer */
function viewAs(viewer) {
  if (!Object.hasOwn(game.reels, viewer)) return;
  const frames = game.reels[viewer];
  Object.assign(now, { viewer, frames });
  press("[data-viewer]", (data) => data.viewer === viewer);
  byId("slider").max = `${frames.length - 1}`;
  /** @param {number} index */
  const tick = (index) => {
    const mark = html("span", {}, `${turnOf(frames[index])}`);
    mark.style.left = `${(100 * index) / (frames.length - 1)}%`;
    return mark;
  };
  refill(byId("ticks"), turnStarts(frames).map(tick));
  for (const chart of charts) chart.draw(frames);
  showChat(frames, linkTo);
  show(frames.filter((frame) => frame.number <= now.number).length - 1);
}

/** @param {boolean} on */
function play(on) {
  clearInterval(now.playing);
  const last = () => now.index === now.frames.length - 1;
  if (on) go(last() ? 0 : now.index + 1);
  now.playing = on ? setInterval(() => (last() ? play(false) : go(now.index + 1)), 1600) : null;
  byId("play").setAttribute("aria-pressed", `${on}`);
  byId("play")
    .querySelector("path")
    .setAttribute("d", on ? "M8 5v14M16 5v14" : "M8 5v14l11-7z");
}

/** @param {boolean} on */
function follow(on) {
  now.following = on;
  byId("follow").setAttribute("aria-pressed", `${on}`);
  if (!on) return;
  camera.chosen = null;
  const seen = now.frames.slice(0, now.index + 1);
  camera.show(
    seen
      .map((frame) => frame.scene)
      .filter((scene) => scene.length)
      .at(-1) ?? [],
  );
}

/** @param {string} name */
function openTab(name) {
  press("[data-tab]", (data) => data.tab === name);
  for (const section of byId("panel").querySelectorAll("section")) {
    section.hidden = section.id !== `tab-${name}`;
  }
}

function obeyAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const viewers = [asked.get("view"), "full", ...Object.keys(game.reels)];
  now.number = Number(asked.get("step")) || 1;
  play(false);
  viewAs(viewers.find((viewer) => Object.hasOwn(game.reels, viewer)));
  follow(now.following);
}

/** @satisfies {Partial<Record<keyof Elements, () => void>>} */
const BUTTONS = {
  earlier: () => seekTurn(false),
  previous: () => seek(now.index - 1),
  play: () => play(!now.playing),
  next: () => seek(now.index + 1),
  later: () => seekTurn(true),
  closer: () => camera.zoomBy(1.4),
  farther: () => camera.zoomBy(1 / 1.4),
  whole: () => camera.showAll(),
  follow: () => follow(!now.following),
};

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  arrowleft: (event) => BUTTONS[event.shiftKey ? "earlier" : "previous"](),
  arrowright: (event) => BUTTONS[event.shiftKey ? "later" : "next"](),
  home: () => seek(0),
  end: () => seek(Infinity),
  " ": BUTTONS.play,
  n: () => viewAs("nato"),
  f: () => viewAs("full"),
  p: () => viewAs("pact"),
  "+": BUTTONS.closer,
  "=": BUTTONS.closer,
  "-": BUTTONS.farther,
  0: BUTTONS.whole,
  escape: () => table.pick(null),
};

/** @param {Event} event */
const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

document.addEventListener("click", (event) => {
  const button = targetOf(event).closest("button");
  if (!button) return;
  const { viewer, tab } = button.dataset;
  if (viewer) viewAs(viewer);
  if (tab) openTab(tab);
  BUTTONS[/** @type {keyof typeof BUTTONS} */ (button.id)]?.();
  // After a click with the mouse, Space should play, not press this button again.
  if (event.detail) button.blur();
});

// A hex number in the story picks its hex, and the words around it show all the hexes they name.
byId("tab-step").addEventListener("click", (event) => {
  const { hex } = targetOf(event).dataset;
  const links = targetOf(event).closest(".story p")?.querySelectorAll("a");
  if (!links?.length) return;
  event.preventDefault();
  table.pick(hex ?? null);
  camera.chosen = null;
  camera.show(hex ? [hex] : [...links].map((link) => link.dataset.hex));
});

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  const pressesButton = event.key === " " && targetOf(event).closest("button, summary");
  if (!action || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
});

byId("slider").addEventListener("input", () => seek(Number(byId("slider").value)));
addEventListener("hashchange", obeyAddress);
showKey();
openTab("step");
obeyAddress();
