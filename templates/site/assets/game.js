// The frames of a replay, and its turns.
"use strict";

const SIDES = { nato: "NATO", pact: "Pact" };

// A frame comes with the stacks that changed. Give each all of them.
for (const frames of Object.values(game.reels)) {
  /** @type {Frame["stacks"]} */
  let stacks = {};
  for (const frame of frames) frame.stacks = stacks = { ...stacks, ...frame.stacks };
}

/** @param {Frame} frame */
function phaseInWords({ turn, phase }) {
  if (phase === "setup") return "Set-up";
  if (phase === "over") return "Game over";
  const [day, time, night] = game.turns[turn - 1];
  const name = phase === "decontamination" ? "bookkeeping" : phase;
  const when = `day ${day}, ${time}${night ? ", night" : ""}`;
  return `Turn ${turn} of ${game.turns.length} · ${when} · ${name}`;
}

// The set-up counts as turn 0.
/** @param {Frame} frame */
function turnOf(frame) {
  return frame.phase === "setup" ? 0 : frame.turn;
}

// The indexes of the frames with which a turn begins.
/** @param {Frame[]} frames */
function turnStarts(frames) {
  return [...frames.keys()].filter((i) => i && turnOf(frames[i]) !== turnOf(frames[i - 1]));
}
