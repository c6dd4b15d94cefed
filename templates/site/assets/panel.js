// The words beside the map: a step's story, orders and dice; the chat; the key.
"use strict";

const ROLES = {
  ...SIDES,
  moderator: "Moderator",
  host: "Host",
  referee: "Referee",
  watcher: "Watcher",
};

// On a low panel the orders start folded, so that the story is in sight.
let ordersOpen = byId("panel").clientHeight > 500;

// Orders between backticks become code, and hex numbers links that show the hex.
/** @param {string} text */
function marked(text) {
  /** @param {string} word */
  const hexLink = (word) =>
    /^\d{4}$/.test(word) && Number(word) in game.hexes
      ? html("a", { href: "#", class: "hex", "data-hex": Number(word) }, word)
      : word;
  return text
    .split("`")
    .map((part, index) =>
      index % 2 ? html("code", {}, part) : part.split(/\b(\d{4})\b/).map(hexLink),
    );
}

/** @param {number} number */
function storyLine(number) {
  const [kind, lead, text, details] = game.lines[number];
  return html(
    kind === "heading" ? "h4" : "p",
    { class: kind },
    lead && [html("b", { class: "fight" }, lead.replace(/\.$/, "")), " "],
    marked(text),
    details.map((detail) => html("small", {}, marked(detail))),
  );
}

/** @param {Deed} deed */
function speaker({ role, name }) {
  return name ? `${name} (${ROLES[role]})` : ROLES[role];
}

/** @param {Deed} deed */
function deedInWords(deed) {
  switch (deed.kind) {
    case "start":
      return "The game begins";
    case "orders":
      return `${SIDES[deed.side]} orders`;
    case "rollback":
      return "Play was rolled back";
    case "correction":
      return "The position was corrected";
    case "dice_jump":
      return `The dice went on from roll ${deed.to}, after a restore`;
    case "chat":
      return `${speaker(deed)} says`;
    default:
      return `${speaker(deed)}: ${deed.act}`;
  }
}

/** @param {Deed} deed */
function remark({ detail, text }) {
  return [detail && html("p", {}, detail), text && html("blockquote", {}, text)];
}

/** @param {Deed} deed */
function ordersOf({ text, by_computer: byComputer }) {
  if (text == null)
    return html("p", { class: "quiet" }, "The other side does not see these orders.");
  const lines = text.split("\n").length;
  const note = `${lines} line${lines === 1 ? "" : "s"}${byComputer ? ", by the computer" : ""}`;
  const orders = html(
    "details",
    {},
    html("summary", {}, "As written ", html("small", {}, note)),
    html("pre", {}, text),
  );
  orders.open = ordersOpen;
  orders.addEventListener("toggle", () => (ordersOpen = orders.open));
  return orders;
}

/** @param {Roll[]} rolls */
function diceOf(rolls) {
  /** @param {Roll} roll */
  const die = ([stream, number, value]) =>
    html("li", { class: stream, title: `Roll ${number} of the ${stream} stream` }, `${value}`);
  const secret = rolls.some(([stream]) => stream !== "public");
  return [
    html("h3", {}, "Dice"),
    html("ol", { class: "dice" }, rolls.map(die)),
    secret && html("p", { class: "quiet" }, "A coloured die was rolled in secret for that side."),
  ];
}

/** @param {Frame} frame */
function timeOf(frame) {
  const words = new Date(frame.at).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return html("time", { datetime: frame.at }, words);
}

/** @param {Frame} frame @param {string} link @param {boolean} isLast */
function showStep(frame, link, isLast) {
  const { deed } = frame;
  const anchor = html(
    "a",
    { href: link, id: "link", title: "A link to this moment" },
    `Step ${frame.number}`,
  );
  const ending = (isLast || frame.phase === "over") && [
    ...byId("result").cloneNode(true).childNodes,
  ];
  refill(
    byId("tab-step"),
    html("h2", { class: deed.side ?? deed.role ?? "" }, deedInWords(deed)),
    html("p", { class: "quiet" }, anchor, " · ", timeOf(frame)),
    ending && html("p", { class: "ending" }, ending),
    deed.role && remark(deed),
    deed.kind === "orders" && ordersOf(deed),
    frame.story.length && [
      html("h3", {}, "What happened"),
      html("div", { class: "story" }, frame.story.map(storyLine)),
    ],
    frame.rolls.length && diceOf(frame.rolls),
    deed.kind === "start" && html("p", {}, "Go on with the buttons, the slider or the arrow keys."),
  );
  byId("tab-step").scrollTop = 0;
}

/** @param {Frame[]} frames @param {(frame: Frame) => string} linkTo */
function showChat(frames, linkTo) {
  /** @param {Frame} frame */
  const entry = (frame) =>
    html(
      "article",
      {},
      html("h2", { class: frame.deed.role ?? "" }, deedInWords(frame.deed)),
      html(
        "p",
        { class: "quiet" },
        html("a", { href: linkTo(frame) }, `Step ${frame.number}`),
        " · ",
        timeOf(frame),
      ),
      remark(frame.deed),
    );
  const entries = frames.filter(({ deed }) => !["start", "orders"].includes(deed.kind)).map(entry);
  refill(
    byId("tab-chat"),
    entries.length ? entries : html("p", { class: "quiet" }, "Nothing was said."),
  );
}

function showKey() {
  /** @param {[string, number]} entry */
  const sign = ([meaning, number]) =>
    html(
      "li",
      {},
      html("span", {}, html("img", { src: game.pictures[number][2], alt: "" })),
      meaning,
    );
  refill(
    byId("signs"),
    Object.entries({ ...game.key, ...game.flags })
      .sort()
      .map(sign),
  );
  byId("terrain").src = game.pictures[game.terrain][2];
}
