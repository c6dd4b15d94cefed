// Presses the pad's buttons and taps its marked hexes at random. Gives each mail that it could send.
(/** @type {number[]} */ [seed, mails, taps]) => {
  /** @template T @param {T[]} things */
  const any = (things) => {
    seed = (seed * 48271) % 2147483647;
    return things[seed % things.length];
  };
  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
  const written = new Set();
  for (let mail = 0; mail < mails; mail += 1) {
    while (!byId("undo").disabled) byId("undo").click();
    for (let turn = 0; turn < taps; turn += 1) {
      const kinds = [".post", ".post", ".reach", ".ready", ".target", ".offered", ".strike"];
      const hexes = kinds.map((kind) => all(`#marks ${kind}`));
      const buttons = all("#choices button:not([aria-disabled])");
      const target = any(any([...hexes, buttons, buttons].filter((some) => some.length)) ?? []);
      if (target?.dataset.hex)
        tapAt({ x: centre(target.dataset.hex)[0], y: centre(target.dataset.hex)[1] });
      else target?.click();
      if (turn % 10 === 9 && byId("send").href) written.add(byId("orders").textContent);
    }
  }
  return [...written];
};
