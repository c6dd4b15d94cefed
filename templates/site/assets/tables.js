// Sorting and filtering the lists of games, tournaments and standings.
"use strict";

const collator = new Intl.Collator(undefined, { numeric: true });

/** @param {HTMLElement} one @param {HTMLElement} other */
function compareCells(one, other) {
  if (one.dataset.number && other.dataset.number)
    return Number(one.dataset.number) - Number(other.dataset.number);
  /** @param {HTMLElement} cell */
  const text = (cell) => cell.dataset.sort ?? cell.textContent.trim();
  return collator.compare(text(one), text(other));
}

/** @param {HTMLTableCellElement} head */
function sortBy(head) {
  const rows = head.closest("table").tBodies[0];
  const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of head.closest("tr").cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  /** @param {HTMLTableRowElement} row */
  const cell = (row) => row.cells[head.cellIndex];
  rows.append(...[...rows.rows].sort((one, other) => sign * compareCells(cell(one), cell(other))));
}

/** @param {HTMLFormElement} form */
function filter(form) {
  const { words, scenario, outcome } = /** @type {Record<string, string>} */ (
    Object.fromEntries(new FormData(form))
  );
  const wanted = words.toLowerCase().split(/\s+/);
  for (const section of document.querySelectorAll("section")) {
    const rows = [...(section.querySelector("tbody")?.rows ?? [])];
    for (const row of rows) {
      const text = `${row.textContent} ${row.dataset.words ?? ""}`.toLowerCase();
      row.hidden = !(
        wanted.every((word) => text.includes(word)) &&
        (!scenario || row.dataset.scenario.split("\n").includes(scenario)) &&
        (!outcome || row.dataset.outcome === outcome)
      );
    }
    const shown = rows.filter((row) => !row.hidden).length;
    section.querySelector("output").value =
      shown < rows.length ? `${shown} of ${rows.length}` : `${shown}`;
    section.querySelector(".nothing").toggleAttribute("hidden", shown > 0);
  }
}

for (const head of /** @type {NodeListOf<HTMLTableCellElement>} */ (
  document.querySelectorAll("thead th")
)) {
  head.addEventListener("click", () => sortBy(head));
}
const filters = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
if (filters) {
  filters.addEventListener("input", () => filter(filters));
  filters.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pageshow", () => filter(filters));
}
