"use strict";
// Sorts and filters the grid. Without this script the page still shows everything.

const grid = document.getElementById("grid");
const body = grid.tBodies[0];
const search = document.getElementById("search");
const outcome = document.getElementById("outcome");
const headings = [...grid.querySelector(".headings").cells];
const rows = [...body.rows];

const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const names = new Map(rows.map((row) => [row, fold(row.dataset.names)]));
// The histogram's bar or the failure group that is pressed.
let picked = null;

function filter() {
  const words = fold(search.value).split(/\s+/);
  const tags = [outcome.value, picked?.dataset.tag].filter(Boolean);
  let shown = 0;
  for (const row of rows) {
    const own = row.dataset.tags.split(" ");
    row.hidden = !(words.every((word) => names.get(row).includes(word)) && tags.every((tag) => own.includes(tag)));
    shown += !row.hidden;
  }
  document.getElementById("shown").textContent = `${shown} of ${rows.length}`;
}

function pick(button) {
  picked?.setAttribute("aria-pressed", "false");
  picked = picked === button ? null : button;
  picked?.setAttribute("aria-pressed", "true");
  filter();
}

// Failures sort before passes, and blanks before every mark.
function sortKey(heading, cell) {
  const text = cell.textContent.trim();
  if (heading.classList.contains("score")) return text === "–" ? -1 : Number(text);
  if (heading.classList.contains("test")) return cell.className === "AC" ? "z" : cell.className || "y";
  return text;
}

function sort(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const collator = new Intl.Collator(undefined, { numeric: true });
  const order = (left, right) => (typeof left === "number" ? left - right : collator.compare(left, right));
  const column = heading.cellIndex;
  const keyed = rows.map((row) => [sortKey(heading, row.cells[column]), row]);
  keyed.sort((left, right) => sign * order(left[0], right[0]));
  body.replaceChildren(...keyed.map(([, row]) => row));
}

search.addEventListener("input", filter);
outcome.addEventListener("change", filter);
document.getElementById("clear").addEventListener("click", () => {
  search.value = outcome.value = "";
  pick(null);
});
for (const button of document.querySelectorAll("[data-tag]")) {
  button.addEventListener("click", () => pick(button));
}
for (const heading of headings) {
  heading.querySelector("button").addEventListener("click", () => sort(heading));
}

body.addEventListener("click", ({ target }) => {
  const cell = target.closest("td");
  if (cell) location.href = cell.parentElement.querySelector("a").href + (headings[cell.cellIndex].dataset.anchor ?? "");
});
body.addEventListener("mouseover", ({ target }) => {
  const heading = target.tagName === "TD" && headings[target.cellIndex];
  if (heading?.title) target.title = `${heading.title}: ${target.className || "not run"}`;
});

document.addEventListener("keydown", (event) => {
  const row = event.target.closest("#grid tbody tr");
  const step = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  if (event.key === "/" && event.target !== search) {
    search.focus();
  } else if (event.key === "ArrowDown" && event.target === search) {
    body.querySelector("tr:not([hidden]) a")?.focus();
  } else if (row && step) {
    let next = row[step];
    while (next?.hidden) next = next[step];
    next?.querySelector("a").focus();
  } else {
    return;
  }
  event.preventDefault();
});

// A browser puts the fields' values back after the Back button, later than this script runs.
window.addEventListener("pageshow", filter);
