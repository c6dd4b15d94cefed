// Sorting and filtering the lists of games, tournaments and standings.
"use strict";

const collator = new Intl.Collator(undefined, { numeric: true });

function compareCells(one, other) {
  if (one.dataset.number && other.dataset.number) return one.dataset.number - other.dataset.number;
  const text = (cell) => cell.dataset.sort ?? cell.textContent.trim();
  return collator.compare(text(one), text(other));
}

function sortBy(head) {
  const rows = head.closest("table").tBodies[0];
  const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const cell = (row) => row.cells[head.cellIndex];
  rows.append(...[...rows.rows].sort((one, other) => sign * compareCells(cell(one), cell(other))));
}

function filter(form) {
  const { words, scenario, outcome } = Object.fromEntries(new FormData(form));
  const wanted = words.toLowerCase().split(/\s+/);
  for (const section of document.querySelectorAll("section")) {
    const rows = [...section.querySelectorAll("tbody tr")];
    for (const row of rows) {
      const text = `${row.textContent} ${row.dataset.words ?? ""}`.toLowerCase();
      row.hidden = !(
        wanted.every((word) => text.includes(word)) &&
        (!scenario || row.dataset.scenario.split("\n").includes(scenario)) &&
        (!outcome || row.dataset.outcome === outcome)
      );
    }
    const shown = rows.filter((row) => !row.hidden).length;
    section.querySelector("output").value = shown < rows.length ? `${shown} of ${rows.length}` : shown;
    section.querySelector(".nothing").hidden = shown > 0;
  }
}

for (const head of document.querySelectorAll("thead th")) {
  head.addEventListener("click", () => sortBy(head));
}
const filters = document.getElementById("filters");
if (filters) {
  filters.addEventListener("input", () => filter(filters));
  filters.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pageshow", () => filter(filters));
}
