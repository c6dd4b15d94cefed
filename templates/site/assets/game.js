// The game's data, and the making of elements. Text only ever goes in as text.
"use strict";

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("data").textContent);
const SIDES = { nato: "NATO", pact: "Pact" };

// A frame comes with the stacks that changed. Give each all of them.
for (const frames of Object.values(game.reels)) {
  let stacks = {};
  for (const frame of frames) frame.stacks = stacks = { ...stacks, ...frame.stacks };
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(byId("table").namespaceURI, tag), attributes, children);
}

function refill(element, ...children) {
  element.replaceChildren();
  return filled(element, {}, children);
}

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

function phaseInWords({ turn, phase }) {
  if (phase === "setup") return "Set-up";
  if (phase === "over") return "Game over";
  const [day, time, night] = game.turns[turn - 1];
  const name = phase === "decontamination" ? "bookkeeping" : phase;
  const when = `day ${day}, ${time}${night ? ", night" : ""}`;
  return `Turn ${turn} of ${game.turns.length} · ${when} · ${name}`;
}

// The set-up counts as turn 0.
function turnOf(frame) {
  return frame.phase === "setup" ? 0 : frame.turn;
}

// The indexes of the frames with which a turn begins.
function turnStarts(frames) {
  return [...frames.keys()].filter((i) => i && turnOf(frames[i]) !== turnOf(frames[i - 1]));
}
