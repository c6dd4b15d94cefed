// The frames of a replay, and its turns.
"use strict";

const SIDES = { nato: "NATO", pact: "Pact" };

// A frame comes with the stacks that changed. Give each all of them.
for (const frames of Object.values(game.reels)) {
  let stacks = {};
  for (const frame of frames) frame.stacks = stacks = { ...stacks, ...frame.stacks };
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
