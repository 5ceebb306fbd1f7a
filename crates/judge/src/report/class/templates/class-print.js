"use strict";
// Paper is narrower than the grid, so for printing the grid is cut into tables that each have the
// names, and as many of one problem's tests as fit.
/* global classList, element */

{
  /** What fits beside the names on A4 and on Letter, upright. */
  const MOST_TESTS = 26;
  const paper = element("#paper", HTMLElement);
  const headings = element("#grid .headings", HTMLTableRowElement);

  /**
   * A table of these columns of the rows that are shown.
   * @param {string} caption
   * @param {number[]} columns
   */
  const table = (caption, columns) => {
    const copy = (/** @type {HTMLTableRowElement} */ row) => {
      const line = document.createElement("tr");
      line.append(...columns.map((column) => row.cells[column].cloneNode(true)));
      return line;
    };
    const made = document.createElement("table");
    const head = made.createTHead();
    // A caption would not be repeated on each sheet of paper.
    const title = head.insertRow().insertCell();
    Object.assign(title, { className: "caption", colSpan: columns.length, textContent: caption });
    const folders = head.insertRow();
    for (const column of columns) {
      const name = headings.cells[column].dataset.folder ?? "";
      const last = folders.cells[folders.cells.length - 1];
      if (last?.textContent === name) last.colSpan += 1;
      else Object.assign(folders.insertCell(), { className: name && "folder", textContent: name });
    }
    head.append(copy(headings), copy(element("#grid .rates", HTMLTableRowElement)));
    const rows = [...element("#grid tbody", HTMLTableSectionElement).rows];
    made.createTBody().append(...rows.filter((row) => !row.hidden).map(copy));
    return made;
  };

  window.addEventListener("beforeprint", () => {
    const results = [...headings.cells].filter((cell) => cell.matches(".result")).map((cell) => cell.cellIndex);
    const tables = results.flatMap((result, problem) => {
      const count = (results[problem + 1] ?? headings.cells.length) - result - 1;
      const parts = Math.max(Math.ceil(count / MOST_TESTS), 1);
      return Array.from({ length: parts }, (_, part) => {
        const [from, to] = [part, part + 1].map((edge) => Math.ceil((count * edge) / parts));
        const tests = Array.from({ length: to - from }, (_, test) => result + 1 + from + test);
        const which = parts > 1 ? `, tests ${from + 1} to ${to} of ${count}` : "";
        return table(classList.problems[problem] + which, [0, 1, result, ...tests]);
      });
    });
    paper.replaceChildren(...tables);
  });
  window.addEventListener("afterprint", () => paper.replaceChildren());
}
